//! Digests and sponge states, to and from nouns.

use fletch_noun::{Heap, Noun};
use fletch_vm::JetResult;
use fletch_vm::Refusal::{self, Decline};
use fletch_zk::tip5::Digest;
use fletch_zk::{Belt, Field};

use super::convert::{belt, belt_noun};
use crate::operands::pair;

/// The `$noun-digest` `tuple`.
#[inline]
pub fn digest(heap: &Heap, tuple: Noun) -> Result<Digest, Refusal> {
    let [a, b, c, d, e] = heap.fields(tuple).ok_or(Decline)?;
    Ok(Digest([belt(heap, a)?, belt(heap, b)?, belt(heap, c)?, belt(heap, d)?, belt(heap, e)?]))
}

/// The `$noun-digest` for `digest`.
#[inline]
pub fn digest_noun(heap: &Heap, Digest([rest @ .., last]): Digest) -> JetResult {
    prepend(heap, &rest, belt_noun(heap, last)?)
}

/// The elements of a list that has exactly `N`, such as a sponge's state.
#[inline]
pub fn exactly<const N: usize>(heap: &Heap, mut list: Noun) -> Result<[Belt; N], Refusal> {
    let mut belts = [Belt::ZERO; N];
    for slot in &mut belts {
        let (item, rest) = pair(heap, list)?;
        (*slot, list) = (belt(heap, item)?, rest);
    }
    if list == Noun::ZERO { Ok(belts) } else { Err(Decline) }
}

/// The list of `belts`.
#[inline]
pub fn listed(heap: &Heap, belts: &[Belt]) -> JetResult {
    prepend(heap, belts, Noun::ZERO)
}

/// `belts`, followed by `rest`.
#[inline(always)]
pub fn prepend(heap: &Heap, belts: &[Belt], rest: Noun) -> JetResult {
    belts.iter().rev().try_fold(rest, |tail, &head| Ok(heap.cons(belt_noun(heap, head)?, tail)?))
}
