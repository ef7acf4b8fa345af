//! Merkle trees over the rows of a table, laid out as heaps.

use crate::tip5::{Digest, Tip5};
use crate::{Belt, Tuning};

/// The tree over `table`, whose rows have `width` elements, as its digests: the root, and then each
/// level from left to right. A row is hashed as an array whose items have `step` elements, which is
/// 1 for base elements and 3 for extension field elements.
///
/// # Panics
/// If the number of rows is not a power of two.
pub fn build_heap(tuning: Tuning, table: &[Belt], width: usize, step: usize) -> Vec<Belt> {
    let (tip5, rows) = (Tip5::new(tuning), table.len() / width);
    assert!(rows.is_power_of_two(), "a Merkle heap is a full tree");
    let mut heap = vec![Digest::default(); rows - 1];
    heap.extend(table.chunks_exact(width).map(|row| tip5.hash_array(step, row)));
    for node in (0..rows - 1).rev() {
        heap[node] = tip5.hash_pair(heap[2 * node + 1], heap[2 * node + 2]);
    }
    heap.iter().flat_map(|digest| digest.0).collect()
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
        let climb = |node, (level, &sibling)| match self.axis >> level & 1 {
            0 => tip5.hash_pair(node, sibling),
            _ => tip5.hash_pair(sibling, node),
        };
        self.fits() && self.path.iter().enumerate().fold(self.leaf, climb) == self.root
    }

    fn fits(&self) -> bool {
        self.axis.checked_ilog2().is_some_and(|depth| depth as usize == self.path.len())
    }
}

/// Whether every claim is true. This is faster than asking each.
pub fn all_hold(tuning: Tuning, openings: &[Opening]) -> bool {
    openings.iter().all(|opening| opening.holds(Tip5::new(tuning)))
}

/// The [`Tip5::hash_array`] of each row of `table`, whose rows have `width` elements.
pub fn hash_rows(tuning: Tuning, table: &[Belt], width: usize, step: usize) -> Vec<Digest> {
    table.chunks_exact(width).map(|row| Tip5::new(tuning).hash_array(step, row)).collect()
}
