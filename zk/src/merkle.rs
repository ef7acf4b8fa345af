//! Merkle trees over the rows of a table, laid out as heaps.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::lanes::MAX_WIDTH;
use crate::tip5::{Digest, RATE, Tip5};
use crate::{Belt, Tuning};

/// The permutations that a thread is given at a time.
const PIECE: usize = 512;

/// The tree over `table`, whose rows have `width` elements, as its digests: the root, and then each
/// level from left to right. A row is hashed as an array whose items have `step` elements, which is
/// 1 for base elements and 3 for extension field elements.
///
/// # Panics
/// If the number of rows is not a power of two.
pub fn build_heap(tuning: Tuning, table: &[Belt], width: usize, step: usize) -> Vec<Belt> {
    let rows = table.len() / width;
    assert!(rows.is_power_of_two(), "a Merkle heap is a full tree");
    let mut heap = vec![Digest::default(); 2 * rows - 1];
    let (mut above, mut level) = heap.split_at_mut(rows - 1);
    fill_with_rows(tuning, level, table, width, step);
    while !above.is_empty() {
        let parents;
        (above, parents) = above.split_at_mut(above.len() / 2);
        let children = level.as_chunks().0;
        in_pieces(tuning, parents, 1, |first, piece| {
            Tip5::new(tuning).hash_pairs(piece, |index, _| children[first + index]);
        });
        level = parents;
    }
    Vec::from_iter(heap.into_iter().map(|digest| digest.0)).into_flattened()
}

/// Fills `digests` with the hash of each row of `table`, as that of a `%mary`.
fn fill_with_rows(
    tuning: Tuning,
    digests: &mut [Digest],
    table: &[Belt],
    width: usize,
    step: usize,
) {
    let tip5 = Tip5::new(tuning);
    let [step, len] = tip5.array_header(step, width / step);
    in_pieces(tuning, digests, width / RATE + 3, |first, piece| {
        tip5.hash_each(piece, &table[first * width..][..piece.len() * width], width);
        tip5.hash_pairs(piece, |_, elements| [len, elements]);
        tip5.hash_pairs(piece, |_, array| [step, array]);
    });
}

/// Gives `fill` each piece of `digests` with the index of its first. One takes `cost` permutations.
fn in_pieces(
    tuning: Tuning,
    digests: &mut [Digest],
    cost: usize,
    fill: impl Fn(usize, &mut [Digest]) + Sync,
) {
    let len = PIECE.div_ceil(cost).next_multiple_of(MAX_WIDTH);
    if tuning.threads && digests.len() >= 4 * len {
        digests.par_chunks_mut(len).enumerate().for_each(|(at, piece)| fill(at * len, piece));
    } else {
        fill(0, digests);
    }
}

/// The digest at `axis` of a heap, where the root is 1.
pub fn node(heap: &[Belt], axis: u64) -> Option<Digest> {
    heap.as_chunks().0.get(usize::try_from(axis.checked_sub(1)?).ok()?).copied().map(Digest)
}

/// The axes of the digests that prove the one at `axis`, from its sibling upwards.
pub fn siblings(axis: u64) -> impl DoubleEndedIterator<Item = u64> {
    (0..axis.checked_ilog2().unwrap_or(0)).map(move |level| (axis >> level) ^ 1)
}

/// A claim that a tree has a leaf.
#[derive(Clone, Copy, Debug)]
pub struct Opening<'a> {
    /// The leaf.
    pub leaf: Digest,
    /// Where it is.
    pub axis: u64,
    /// The digests of its [`siblings`].
    pub path: &'a [Digest],
    /// The root of the tree.
    pub root: Digest,
}

impl Opening<'_> {
    /// Whether the claim is true.
    pub fn holds(&self, tip5: Tip5) -> bool {
        let climb = |node, level| {
            let [left, right] = self.children(level, node);
            tip5.hash_pair(left, right)
        };
        self.fits() && (0..self.path.len()).fold(self.leaf, climb) == self.root
    }

    fn fits(&self) -> bool {
        self.axis.checked_ilog2().is_some_and(|depth| depth as usize == self.path.len())
    }

    /// `node`, which is that many levels above the leaf, and its sibling, from left to right.
    fn children(&self, level: usize, node: Digest) -> [Digest; 2] {
        if self.axis >> level & 1 == 0 {
            [node, self.path[level]]
        } else {
            [self.path[level], node]
        }
    }
}

/// Whether every claim is true. They climb side by side, which is faster than asking each.
pub fn all_hold(tuning: Tuning, openings: &[Opening]) -> bool {
    if !openings.iter().all(Opening::fits) {
        return false;
    }
    let mut openings = Vec::from_iter(openings);
    openings.sort_by_key(|opening| Reverse(opening.path.len()));
    let mut nodes = Vec::from_iter(openings.iter().map(|opening| opening.leaf));
    for level in 0..openings.first().map_or(0, |deepest| deepest.path.len()) {
        let climbing = &mut nodes[..openings.partition_point(|it| it.path.len() > level)];
        Tip5::new(tuning).hash_pairs(climbing, |index, node| openings[index].children(level, node));
    }
    openings.iter().zip(nodes).all(|(opening, top)| top == opening.root)
}
