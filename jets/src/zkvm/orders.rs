//! The orders of Nockchain's maps and sets.

use std::cmp::Ordering::{self, Equal, Greater};

use fletch_noun::order::depth_order;
use fletch_noun::{Heap, Noun};
use fletch_vm::Fault;
use fletch_vm::Refusal::{self, Crash, Decline};
use fletch_zk::tip5::Digest;

use super::digests::digest;
use super::hasher::Hasher;
use crate::operands::{fold, pair, uncons};
use crate::treap::Order;

/// `+gor-tip` and `+mor-tip`: by a key's hash, and by the hash of two copies of that.
pub struct ByTip<'vm>(pub Hasher<'vm>);

/// A noun with one of those hashes.
#[derive(Clone, Copy)]
pub struct Tipped(Digest, Noun);

impl Order for ByTip<'_> {
    type Key = Tipped;
    type Rank = Tipped;

    /// The Hoon need not hash every key that a jet does, so it need not fail on a bad or vast one.
    #[inline]
    fn key(&mut self, _: &Heap, noun: Noun) -> Result<Tipped, Refusal> {
        match self.0.tree(noun) {
            Err(Crash | Refusal::Fault(Fault::OutOfMemory)) => Err(Decline),
            tip => Ok(Tipped(tip?, noun)),
        }
    }

    #[inline]
    fn rank(&mut self, _: &Heap, Tipped(tip, noun): Tipped) -> Result<Tipped, Refusal> {
        Ok(Tipped(self.0.pair(tip, tip)?, noun))
    }

    #[inline]
    fn gor(heap: &Heap, a: Tipped, b: Tipped) -> Result<Ordering, Refusal> {
        Ok(a.0.cmp(&b.0).then_with(|| depth_order(heap, a.1, b.1)))
    }

    #[inline]
    fn mor(heap: &Heap, a: Tipped, b: Tipped) -> Result<Ordering, Refusal> {
        Self::gor(heap, a, b)
    }
}

/// `+gor-hip` and `+mor-hip`, for a map or a set. The greater key comes first: by its digests as
/// numbers, and by those numbers with their digits reversed.
pub struct ByDigest<const MAP: bool>;

/// A digest, or a list of any number but one: its first digest, and the list of the rest.
#[derive(Clone, Copy)]
pub struct Hashed(Option<Digest>, Noun);

impl Hashed {
    #[inline(always)]
    fn of_list(heap: &Heap, list: Noun) -> Result<Hashed, Refusal> {
        Ok(match uncons(heap, list)? {
            Some((first, rest)) => Hashed(Some(digest(heap, first)?), rest),
            None => Hashed(None, list),
        })
    }

    /// The same, if it is well formed to its end, so that no comparison declines.
    pub fn checked(self, heap: &Heap) -> Result<Hashed, Refusal> {
        fold(heap, self.1, self, |key, item| digest(heap, item).map(|_| key))
    }

    #[inline(always)]
    fn descending<T: Ord>(
        mut self,
        mut other: Hashed,
        heap: &Heap,
        by: impl Fn(Digest) -> T,
    ) -> Result<Ordering, Refusal> {
        loop {
            let order = other.0.map(&by).cmp(&self.0.map(&by));
            if order != Equal || self.0.is_none() {
                return Ok(order);
            }
            (self, other) = (Hashed::of_list(heap, self.1)?, Hashed::of_list(heap, other.1)?);
        }
    }
}

impl<const MAP: bool> Order for ByDigest<MAP> {
    const EMPTY: Noun = Noun::term(if MAP { "hmap" } else { "hset" });
    type Key = Hashed;
    type Rank = Hashed;

    #[inline(always)]
    fn key(&mut self, heap: &Heap, noun: Noun) -> Result<Hashed, Refusal> {
        match pair(heap, noun)? {
            (head, _) if head.is_atom() => Ok(Hashed(Some(digest(heap, noun)?), Noun::ZERO)),
            (_, rest) if rest.is_cell() => Hashed::of_list(heap, noun),
            _ => Err(Decline),
        }
    }

    #[inline(always)]
    fn rank(&mut self, _: &Heap, key: Hashed) -> Result<Hashed, Refusal> {
        Ok(key)
    }

    #[inline(always)]
    fn gor(heap: &Heap, a: Hashed, b: Hashed) -> Result<Ordering, Refusal> {
        a.descending(b, heap, |digest| digest)
    }

    #[inline(always)]
    fn mor(heap: &Heap, a: Hashed, b: Hashed) -> Result<Ordering, Refusal> {
        Ok(a.descending(b, heap, |digest| digest.0)?.then(Greater))
    }
}
