//! Hoon's four total orders on nouns.

use std::cmp::Ordering;

use crate::{Heap, Noun, Words, mug_of_mug};

/// A noun with its mug, by which `+gor` sorts it.
#[derive(Clone, Copy)]
pub struct Key {
    /// The noun.
    pub noun: Noun,
    mug: u32,
}

/// A noun with the mug of its mug, by which `+mor` sorts it.
#[derive(Clone, Copy)]
pub struct Rank(Key);

impl Key {
    /// The key of `noun`.
    #[inline(always)]
    pub fn new(heap: &Heap, noun: Noun) -> Key {
        Key { noun, mug: heap.mug(noun) }
    }

    /// The key in a node of a set or a `MAP`.
    #[inline(always)]
    pub fn in_node<const MAP: bool>(heap: &Heap, node: Noun) -> Option<Key> {
        let (mug, item) = (heap.key_mug::<MAP>(node)?, heap.head(node)?);
        Some(Key { noun: if MAP { heap.head(item)? } else { item }, mug })
    }

    /// The noun's mug.
    #[inline(always)]
    pub fn mug(self) -> u32 {
        self.mug
    }

    /// The order of `+gor`, in which only equal nouns tie.
    #[inline(always)]
    pub fn gor(self, heap: &Heap, other: Key) -> Ordering {
        match self.mug.cmp(&other.mug) {
            Ordering::Equal if self.noun != other.noun => depth_order(heap, self.noun, other.noun),
            order => order,
        }
    }

    /// The rank of the same noun.
    #[inline(always)]
    pub fn rank(self) -> Rank {
        Rank(Key { mug: mug_of_mug(self.mug), ..self })
    }
}

impl Rank {
    /// The order of `+mor`, in which only equal nouns tie.
    #[inline(always)]
    pub fn mor(self, heap: &Heap, other: Rank) -> Ordering {
        self.0.gor(heap, other.0)
    }
}

/// The order of `+dor`.
#[inline(never)]
pub fn depth_order(heap: &Heap, a: Noun, b: Noun) -> Ordering {
    by_first_difference(heap, a, b, |a, b| {
        a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
    })
}

/// The order of `+aor`.
pub fn alphabetical(heap: &Heap, a: Noun, b: Noun) -> Ordering {
    by_first_difference(heap, a, b, |a, b| a.bytes().cmp(b.bytes()))
}

/// Orders two nouns by the leftmost place where they differ. An atom comes before a cell.
#[inline(always)]
fn by_first_difference(
    heap: &Heap,
    mut a: Noun,
    mut b: Noun,
    atom_order: impl Fn(Words, Words) -> Ordering,
) -> Ordering {
    // Each step into the heads repeats a failed comparison. Once mugs are cached, that is instant.
    const HEADS_BEFORE_MUGGING: u64 = 8;
    if heap.equal(a, b) {
        return Ordering::Equal;
    }
    let mut heads = 0;
    while let Some(((a_head, a_tail), (b_head, b_tail))) = heap.cell(a).zip(heap.cell(b)) {
        if (heads < HEADS_BEFORE_MUGGING || heap.mug(a_head) == heap.mug(b_head))
            && heap.equal(a_head, b_head)
        {
            (a, b) = (a_tail, b_tail);
        } else {
            (a, b, heads) = (a_head, b_head, heads + 1);
        }
    }
    match heap.words(a).zip(heap.words(b)) {
        Some((a, b)) => atom_order(a, b),
        None => a.is_cell().cmp(&b.is_cell()),
    }
}
