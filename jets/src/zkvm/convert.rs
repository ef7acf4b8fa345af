//! Field elements and their arrays, to and from nouns. A reader declines anything but the form
//! that the Hoon itself makes.
//!
//! An array is packed into an atom, a word for each base element, with a last word of 1 that keeps
//! high zeros from being lost.

use fletch_noun::{Heap, Noun};
use fletch_vm::JetResult;
use fletch_vm::Refusal::{self, Decline};
use fletch_zk::{Belt, Felt, Field};

use crate::limits::Scratch;
use crate::operands::{direct, fold, pair};

/// The base field element `atom`.
#[inline(always)]
pub fn belt(heap: &Heap, atom: Noun) -> Result<Belt, Refusal> {
    heap.as_u64(atom).and_then(Belt::new).ok_or(Decline)
}

/// The atom for `belt`.
#[inline(always)]
pub fn belt_noun(heap: &Heap, belt: Belt) -> JetResult {
    Ok(heap.atom(belt.get())?)
}

/// The words that `atom` packs, if there are `len` of them. They may be outside the field.
#[inline]
pub fn unpack_words(heap: &Heap, atom: Noun, len: u64) -> Result<&[u64], Refusal> {
    let words = match heap.large_words(atom) {
        Some([words @ .., 1]) => words,
        None if atom == Noun::direct(1) => &[],
        _ => return Err(Decline),
    };
    (words.len() as u64 == len).then_some(words).ok_or(Decline)
}

/// The elements that `atom` packs, if there are `len` of them.
#[inline]
pub fn unpack(heap: &Heap, atom: Noun, len: u64) -> Result<&[Belt], Refusal> {
    Belt::from_words(unpack_words(heap, atom, len)?).ok_or(Decline)
}

/// The atom that packs the words of each of `parts`.
#[inline(always)]
pub fn pack_words(heap: &Heap, parts: &[&[u64]]) -> JetResult {
    Ok(heap.build_atom(parts.iter().map(|part| part.len()).sum::<usize>() + 1, |mut words| {
        for part in parts {
            words.split_off_mut(..part.len()).expect("there is room").copy_from_slice(part);
        }
        words[0] = 1;
    })?)
}

/// The atom that packs `belts`.
#[inline(always)]
pub fn pack(heap: &Heap, belts: &[Belt]) -> JetResult {
    pack_words(heap, &[Belt::as_words(belts)])
}

/// The extension field element `atom`.
#[inline]
pub fn felt(heap: &Heap, atom: Noun) -> Result<Felt, Refusal> {
    unpack(heap, atom, 3)?.try_into().map(Felt).map_err(|_| Decline)
}

/// The atom for `felt`.
#[inline]
pub fn felt_noun(heap: &Heap, felt: Felt) -> JetResult {
    pack(heap, &felt.0)
}

/// The coefficients of a `$bpoly`. There may be none.
#[inline]
pub fn bpoly(heap: &Heap, bpoly: Noun) -> Result<&[Belt], Refusal> {
    let (len, data) = pair(heap, bpoly)?;
    unpack(heap, data, direct(len)?)
}

/// The `$bpoly` with these coefficients.
pub fn bpoly_noun(heap: &Heap, belts: &[Belt]) -> JetResult {
    Ok(heap.cons(Noun::direct(belts.len() as u64), pack(heap, belts)?)?)
}

/// The coefficients of an `$fpoly`. There may be none.
#[inline]
pub fn fpoly(heap: &Heap, fpoly: Noun) -> Result<&[Felt], Refusal> {
    let (len, data) = pair(heap, fpoly)?;
    unpack(heap, data, direct(len)?.saturating_mul(3)).map(Felt::from_belts)
}

/// The atom that packs `len` elements, which start as zeros and which `fill` writes in place.
fn pack_with(heap: &Heap, len: usize, fill: impl FnOnce(&mut [Belt])) -> JetResult {
    Ok(heap.build_atom(len.saturating_add(1), |words| {
        fill(Belt::from_words_mut(&mut words[..len]).expect("zero is in the field"));
        words[len] = 1;
    })?)
}

/// The `$bpoly` or `$fpoly` of `len` coefficients, which start as zeros and which `fill` writes.
pub fn poly_with<F: Field>(heap: &Heap, len: usize, fill: impl FnOnce(&mut [F])) -> JetResult {
    let size = len.saturating_mul(F::DEGREE);
    let data = pack_with(heap, size, |belts| fill(F::from_belts_mut(belts)))?;
    Ok(heap.cons(Noun::direct(len as u64), data)?)
}

/// The `$bpoly` or `$fpoly` with these coefficients.
pub fn poly_noun<F: Field>(heap: &Heap, coefficients: &[F]) -> JetResult {
    Ok(heap.cons(Noun::direct(coefficients.len() as u64), pack(heap, F::as_belts(coefficients))?)?)
}

/// The step of a `$mary`, which is not zero, and the elements of all its rows.
pub fn mary(heap: &Heap, mary: Noun) -> Result<(usize, &[Belt]), Refusal> {
    let [step, len, data] = heap.fields(mary).ok_or(Decline)?;
    let (step, len) = (direct(step)?, direct(len)?);
    let belts = unpack(heap, data, step.saturating_mul(len))?;
    (step != 0).then_some((step as usize, belts)).ok_or(Decline)
}

/// The `$mary` of `len` rows of `step` elements, which start as zeros and which `fill` writes.
pub fn mary_with(
    heap: &Heap,
    step: usize,
    len: usize,
    fill: impl FnOnce(&mut [Belt]),
) -> JetResult {
    let data = pack_with(heap, step.saturating_mul(len), fill)?;
    Ok(heap.tuple(&[Noun::direct(step as u64), Noun::direct(len as u64), data])?)
}

/// The coefficients of a `$bpoly` or `$fpoly` that has some.
#[inline]
pub fn polynomial<F: Field>(heap: &Heap, polynomial: Noun) -> Result<&[F], Refusal> {
    let (len, data) = pair(heap, polynomial)?;
    let belts = unpack(heap, data, direct(len)?.saturating_mul(F::DEGREE as u64))?;
    (!belts.is_empty()).then(|| F::from_belts(belts)).ok_or(Decline)
}

/// What `read` makes of each item of a list.
#[inline]
pub fn list_of<T>(
    heap: &Heap,
    list: Noun,
    read: impl Fn(&Heap, Noun) -> Result<T, Refusal>,
) -> Result<Scratch<T>, Refusal> {
    let mut items = Scratch::new();
    fold(heap, list, (), |(), item| Ok(items.push(heap, read(heap, item)?)?))?;
    Ok(items)
}

/// The items of a list.
#[inline]
pub fn items(heap: &Heap, list: Noun) -> Result<Scratch<Noun>, Refusal> {
    list_of(heap, list, |_, item| Ok(item))
}

/// The list of `items`.
#[inline]
pub fn listing(heap: &Heap, mut items: impl DoubleEndedIterator<Item = JetResult>) -> JetResult {
    items.try_rfold(Noun::ZERO, |list, item| Ok(heap.cons(item?, list)?))
}

/// An element of either field, for the jets that the two share.
pub trait Element: Field {
    /// The element `atom`.
    fn read(heap: &Heap, atom: Noun) -> Result<Self, Refusal>;
    /// Its atom.
    fn noun(self, heap: &Heap) -> JetResult;

    /// Its reciprocal, if it has one and the Hoon finds it.
    fn hoon_inverse(self) -> Option<Self> {
        self.inverse()
    }
}

impl Element for Belt {
    fn read(heap: &Heap, atom: Noun) -> Result<Belt, Refusal> {
        belt(heap, atom)
    }

    fn noun(self, heap: &Heap) -> JetResult {
        belt_noun(heap, self)
    }
}

impl Element for Felt {
    fn read(heap: &Heap, atom: Noun) -> Result<Felt, Refusal> {
        felt(heap, atom)
    }

    fn noun(self, heap: &Heap) -> JetResult {
        felt_noun(heap, self)
    }

    fn hoon_inverse(self) -> Option<Felt> {
        Felt::hoon_inverse(self)
    }
}
