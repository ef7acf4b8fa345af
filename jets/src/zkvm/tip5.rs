//! The arms of `+tip5`, and those for the Montgomery form in which it keeps its state.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm, check_interrupt};
use fletch_zk::tip5::{Digest, RATE, Sponge, Tip5, from_montgomery, to_montgomery};
use fletch_zk::{Belt, Felt, Field};

use super::convert::{belt, belt_noun, felt, felt_noun, items, list_of, listing};
use super::digests::{digest, digest_noun, exactly, listed};
use super::hasher::{self, Hasher, hash_belts};
use super::tuning;
use crate::limits::{Scratch, afford};
use crate::operands::{direct, pair, words};

pub static FAMILY: Family = family!("tip5",
    ZEKE {
        "montify" [6] Pure => |heap, [x]: [Noun; 1]| belt_noun(heap, to_montgomery(belt(heap, x)?)),
        "montiply" [12, 13] Pure => |heap, [a, b]: [Noun; 2]| {
            belt_noun(heap, from_montgomery(belt(heap, a)? * belt(heap, b)?))
        },
        "mont-reduction" [6] Pure => mont_reduction,
    },
    [MISC "tip5-lib"] {
        "permutation" [6] Calling => permutation,
        "hash-10" [6] Calling => hash_10,
        "hash-varlen" [6] Calling => |vm: &Vm, [list]: [Noun; 1]| {
            listed(vm.heap(), &hash_list(vm, list)?.0)
        },
        "hash-belts-list" [6] Calling => |vm: &Vm, [list]: [Noun; 1]| {
            digest_noun(vm.heap(), hash_list(vm, list)?)
        },
        "hash-ten-cell" [12, 13] Calling => |vm, [left, right]: [Noun; 2]| {
            hashing(vm, |hasher| hasher.pair(digest(hasher.heap, left)?, digest(hasher.heap, right)?))
        },
        "hash-noun-varlen" [6] Calling => |vm, [tree]: [Noun; 1]| hashing(vm, |it| it.tree(tree)),
        "hash-hashable" [6] Calling => |vm, [tree]: [Noun; 1]| hashing(vm, |it| it.hashable(tree)),
        "hash-felt" [6] Calling => hash_felt,
        "hash-pairs" [6] Calling => hash_pairs,
        "digest-to-atom" [6] Pure => |heap, [tuple]: [Noun; 1]| digest_atom(heap, digest(heap, tuple)?),
        "list-to-tuple" [6] Pure => |heap: &Heap, [list]: [Noun; 1]| {
            Ok(heap.tuple(&some_items(heap, list)?)?)
        },
        "atom-to-digest" [6] Pure => atom_to_digest,
    },
    [MISC "tip5-lib/sponge"] {
        "absorb" [6, 7] Calling => absorb,
        "permute" [14] Calling => permutation,
        "squeeze" [3] Calling => |vm, [door]: [Noun; 1]| {
            drawing(vm, door, |heap, sponge| listed(heap, &sponge.squeeze()))
        },
    },
    [MISC "tip5-lib/tog"] {
        "belts" [6, 7] Calling => belts,
        "felt" [3] Calling => |vm, [door]: [Noun; 1]| {
            drawing(vm, door, |heap, sponge| felt_noun(heap, sponge.felt()))
        },
        "felts" [6, 7] Calling => felts,
        "index" [6, 7] Calling => index,
        "indices" [12, 26, 27, 7] Calling => indices,
    }
);

/// More indices than this are left to the Hoon, which can be interrupted.
const MOST_INDICES: u64 = 1 << 16;

/// The `$noun-digest` that `hash` computes.
#[inline(always)]
pub fn hashing(
    vm: &mut Vm,
    hash: impl FnOnce(&mut Hasher) -> Result<Digest, Refusal>,
) -> JetResult {
    let mut hasher = Hasher::new(vm);
    digest_noun(hasher.heap, hash(&mut hasher)?)
}

fn tip5(vm: &Vm) -> Tip5 {
    Tip5::new(tuning(vm))
}

fn mont_reduction(heap: &Heap, [wide]: [Noun; 1]) -> JetResult {
    let wide = match *words(heap, wide)? {
        [] => 0,
        [low] => u128::from(low),
        [low, high] if high < Belt::MODULUS => u128::from(high) << 64 | u128::from(low),
        _ => return Err(Decline),
    };
    belt_noun(heap, from_montgomery(Belt::reduce(wide)))
}

fn permutation(vm: &Vm, [state]: [Noun; 1]) -> JetResult {
    let mut state = exactly(vm.heap(), state)?;
    tip5(vm).permute(&mut state);
    listed(vm.heap(), &state)
}

fn hash_10(vm: &Vm, [list]: [Noun; 1]) -> JetResult {
    listed(vm.heap(), &tip5(vm).hash_10(&exactly::<RATE>(vm.heap(), list)?).0)
}

fn hash_list(vm: &Vm, list: Noun) -> Result<Digest, Refusal> {
    hash_belts(vm.heap(), tip5(vm), &list_of(vm.heap(), list, belt)?)
}

fn hash_felt(vm: &Vm, [atom]: [Noun; 1]) -> JetResult {
    let Felt([a, b, c]) = felt(vm.heap(), atom)?;
    let padded = Digest([a, b, c, Belt::ZERO, Belt::ZERO]);
    digest_noun(vm.heap(), tip5(vm).hash_pair(padded, Digest::default()))
}

/// The items of a list that is not empty.
fn some_items(heap: &Heap, list: Noun) -> Result<Scratch<Noun>, Refusal> {
    Some(items(heap, list)?).filter(|items| !items.is_empty()).ok_or(Decline)
}

fn hash_pairs(vm: &Vm, [list]: [Noun; 1]) -> JetResult {
    let (heap, tip5, items) = (vm.heap(), tip5(vm), some_items(vm.heap(), list)?);
    let (pairs, odd_one) = items.as_chunks();
    pairs.iter().rev().try_fold(heap.list(odd_one)?, |rest, &[left, right]| {
        check_interrupt(heap)?;
        let parent = tip5.hash_pair(Digest(exactly(heap, left)?), Digest(exactly(heap, right)?));
        Ok(heap.cons(listed(heap, &parent.0)?, rest)?)
    })
}

/// The number whose digits are those of `digest`, with the field's modulus as its base.
fn digest_atom(heap: &Heap, digest: Digest) -> JetResult {
    Ok(heap.atom_from_words(&digest.to_number())?)
}

fn atom_to_digest(heap: &Heap, [atom]: [Noun; 1]) -> JetResult {
    digest_noun(heap, Digest::from_number(&words(heap, atom)?).ok_or(Decline)?)
}

/// What `step` makes of the sponge that is the sample of `door`, and the door with the state after.
#[inline(always)]
fn advance<T>(
    vm: &Vm,
    door: Noun,
    step: impl FnOnce(&Heap, &mut Sponge) -> Result<T, Refusal>,
) -> Result<(T, Noun), Refusal> {
    let heap = vm.heap();
    let (battery, payload) = pair(heap, door)?;
    let (state, context) = pair(heap, payload)?;
    let mut sponge = Sponge { tip5: tip5(vm), state: exactly(heap, state)? };
    let product = step(heap, &mut sponge)?;
    Ok((product, heap.tuple(&[battery, listed(heap, &sponge.state)?, context])?))
}

fn drawing(vm: &Vm, door: Noun, draw: impl FnOnce(&Heap, &mut Sponge) -> JetResult) -> JetResult {
    let (drawn, door) = advance(vm, door, draw)?;
    Ok(vm.heap().cons(drawn, door)?)
}

fn absorb(vm: &Vm, [list, door]: [Noun; 2]) -> JetResult {
    Ok(advance(vm, door, |heap, sponge| hasher::absorb(heap, sponge, &list_of(heap, list, belt)?))?
        .1)
}

/// Draws base elements. A draw always wastes the rest of a block, even a whole one.
fn draw(heap: &Heap, sponge: &mut Sponge, count: u64) -> Result<Vec<Belt>, Refusal> {
    afford(heap, count, size_of::<Belt>() as u64)?;
    let mut belts = Vec::with_capacity(count as usize + RATE);
    for _ in 0..=count as usize / RATE {
        check_interrupt(heap)?;
        belts.extend(sponge.squeeze());
    }
    belts.truncate(count as usize);
    Ok(belts)
}

fn belts(vm: &Vm, [count, door]: [Noun; 2]) -> JetResult {
    drawing(vm, door, |heap, sponge| listed(heap, &draw(heap, sponge, direct(count)?)?))
}

fn felts(vm: &Vm, [count, door]: [Noun; 2]) -> JetResult {
    drawing(vm, door, |heap, sponge| {
        let belts = draw(heap, sponge, direct(count)?.saturating_mul(Felt::DEGREE as u64))?;
        listing(heap, Felt::from_belts(&belts).iter().map(|&felt| felt_noun(heap, felt)))
    })
}

fn index(vm: &Vm, [size, door]: [Noun; 2]) -> JetResult {
    let size = size.as_direct().filter(|&size| size > 0).ok_or(Decline)?;
    drawing(vm, door, |_, sponge| Ok(Noun::direct(sponge.index(size))))
}

fn indices(vm: &Vm, [count, size, reduced_size, door]: [Noun; 4]) -> JetResult {
    let count = count.as_direct().filter(|&count| count <= MOST_INDICES).ok_or(Decline)?;
    drawing(vm, door, |heap, sponge| {
        let indices = sponge.indices(count as usize, direct(size)?, direct(reduced_size)?);
        listing(heap, indices.ok_or(Decline)?.into_iter().map(|index| Ok(Noun::direct(index))))
    })
}
