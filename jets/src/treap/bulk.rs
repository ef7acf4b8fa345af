//! Making a whole treap at once. A sound treap's shape depends only on its keys, so where the Hoon
//! takes one item after another, these list the items in order and build each node once. They check
//! that the trees they are given are sound, which is worth it only for a tree that is not much
//! larger than what is done to it.

use std::cmp::Ordering::{Equal, Less};
use std::hint::select_unpredictable;

use fletch_noun::order::{Key, Rank, depth_order};
use fletch_noun::{Heap, Noun, mug_of_mug};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{JetResult, check_interrupt};

use super::{ByMug, Node, Order, Treaps, search};
use crate::limits::Scratch;

/// Fewer items than this are quicker to take one by one.
const FEWEST_ITEMS: usize = 12;

/// The most items that a tree may have for each that is put in it, or for each of another tree's.
const MOST_PER_PUT: usize = 3;
const MOST_PER_MERGED: usize = 8;

/// An item, or a node that has it. A node that ends up with the same children is used again.
#[derive(Clone, Copy)]
enum Source {
    Item(Noun),
    Node(Noun),
}

type Entries = Scratch<(Key, Source)>;

/// A walk from left to right, which declines a tree that is not sound.
struct Listing<'heap, const MAP: bool> {
    heap: &'heap Heap,
    /// The tree to go down next, and its parent's rank.
    next: (Noun, Option<Rank>),
    /// The nodes that wait for their left sides, each with its right.
    waiting: Scratch<(Noun, Key, Rank, Noun)>,
    entries: Entries,
}

impl<'heap, const MAP: bool> Listing<'heap, MAP> {
    fn new(heap: &'heap Heap, tree: Noun) -> Self {
        Listing { heap, next: (tree, None), waiting: Scratch::new(), entries: Scratch::new() }
    }

    /// Goes on until it has listed more than `most` nodes, and says whether it ended first.
    fn ends_within(&mut self, most: usize) -> Result<bool, Refusal> {
        let (heap, (mut tree, mut parent)) = (self.heap, self.next);
        while self.entries.len() <= most {
            while let Some(node) = Node::root(heap, tree)? {
                heap.prefetch_node(node.right);
                let key = Key::in_node::<MAP>(heap, tree).ok_or(Decline)?;
                let rank = key.rank();
                if parent.is_some_and(|parent| parent.mor(heap, rank).is_ge()) {
                    return Err(Decline);
                }
                self.waiting.push(heap, (tree, key, rank, node.right))?;
                (tree, parent) = (node.left, Some(rank));
            }
            let Some((node, key, rank, right)) = self.waiting.pop() else {
                self.next = (tree, parent);
                return Ok(true);
            };
            if self.entries.last().is_some_and(|last| last.0.gor(heap, key).is_ge()) {
                return Err(Decline);
            }
            self.entries.push(heap, (key, Source::Node(node)))?;
            (tree, parent) = (right, Some(rank));
        }
        self.next = (tree, parent);
        Ok(false)
    }
}

/// `tree` with each of `items` put in turn.
pub fn put_all<const MAP: bool>(heap: &Heap, tree: Noun, items: &[Noun]) -> JetResult {
    if items.len() >= FEWEST_ITEMS {
        let mut listing = Listing::<MAP>::new(heap, tree);
        if listing.ends_within(items.len() * MOST_PER_PUT) == Ok(true) {
            let entries = &mut listing.entries;
            for &item in items {
                entries.push(heap, (Treaps::<MAP>::new(heap).key(item)?, Source::Item(item)))?;
            }
            let indices = sorted::<MAP>(heap, entries)?;
            return rebuild(heap, indices.iter().map(|&index| entries[index as usize]));
        }
    }
    items.iter().try_fold(tree, |tree, &item| search::put::<MAP>(heap, tree, item))
}

/// The items of either tree, if `IS_UNION`, and else of both. Where both have a key, the item is
/// that of `b`.
pub fn combine<const MAP: bool, const IS_UNION: bool>(heap: &Heap, a: Noun, b: Noun) -> JetResult {
    // A root has the least of its tree's ranks, so a high one is a sign of a small tree.
    let seems_large = |tree| {
        let rank = heap.key_mug::<MAP>(tree).map(mug_of_mug);
        rank.is_some_and(|rank| (rank as usize) < (1 << 31) / FEWEST_ITEMS)
    };
    if a != b && seems_large(a) && seems_large(b) {
        let (mut a, mut b) = (Listing::<MAP>::new(heap, a), Listing::new(heap, b));
        if list_both(&mut a, &mut b) == Ok(true) {
            return rebuild(heap, merged::<IS_UNION>(heap, &a.entries, &b.entries));
        }
    }
    let mut walk = Treaps::<MAP>::new(heap);
    if IS_UNION { walk.union(a, b) } else { walk.intersection(a, b) }
}

/// Lists two trees, unless one proves much the larger.
fn list_both<const MAP: bool>(a: &mut Listing<MAP>, b: &mut Listing<MAP>) -> Result<bool, Refusal> {
    let mut most = FEWEST_ITEMS;
    while !a.ends_within(most)? && !b.ends_within(most)? {
        most *= 2;
    }
    b.ends_within(most)?;
    let most = a.entries.len().min(b.entries.len()) * MOST_PER_MERGED;
    Ok(a.ends_within(most)? && b.ends_within(most)?)
}

fn merged<'a, const IS_UNION: bool>(
    heap: &'a Heap,
    mut a: &'a [(Key, Source)],
    mut b: &'a [(Key, Source)],
) -> impl Iterator<Item = (Key, Source)> {
    std::iter::from_fn(move || {
        while let Some((first, second)) = a.first().zip(b.first()) {
            let order = first.0.gor(heap, second.0);
            (a, b) = (&a[usize::from(order.is_le())..], &b[usize::from(order.is_ge())..]);
            if IS_UNION || order == Equal {
                return Some(*select_unpredictable(order == Less, first, second));
            }
        }
        a.split_off_first().or_else(|| b.split_off_first()).copied().filter(|_| IS_UNION)
    })
}

fn rebuild(heap: &Heap, entries: impl Iterator<Item = (Key, Source)>) -> JetResult {
    build(heap, ByMug, entries, |source, left, right| match source {
        Source::Item(item) => Ok(heap.tuple(&[item, left, right])?),
        Source::Node(node) => Node::read(heap, node)?.with_children(heap, left, right),
    })
}

/// The indices of `keyed` in the order of `+gor`. Of equal keys a `MAP` has the last, and a set
/// the first.
fn sorted<const MAP: bool>(heap: &Heap, keyed: &[(Key, Source)]) -> Result<Scratch<u32>, Refusal> {
    let (mut by_mug, mut indices) = (Scratch::new(), Scratch::new());
    for (index, (key, _)) in (0..u32::try_from(keyed.len()).map_err(|_| Decline)?).zip(keyed) {
        by_mug.push(heap, u64::from(key.mug()) << 32 | u64::from(index))?;
    }
    by_mug.sort_unstable();
    let noun = |entry: &u64| keyed[*entry as u32 as usize].0.noun;
    for ties in by_mug.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
        if ties.len() > 1 {
            check_interrupt(heap)?;
            ties.sort_by(|a, b| depth_order(heap, noun(a), noun(b)));
        }
        for equals in ties.chunk_by(|a, b| heap.equal(noun(a), noun(b))) {
            indices.push(heap, equals[if MAP { equals.len() - 1 } else { 0 }] as u32)?;
        }
    }
    Ok(indices)
}

/// The treap of items whose keys differ, and are in order from left to right. `node` makes each
/// node, of an item and its children.
pub fn build<O: Order, T: Copy>(
    heap: &Heap,
    mut order: O,
    items: impl Iterator<Item = (O::Key, T)>,
    node: impl Fn(T, Noun, Noun) -> JetResult,
) -> JetResult {
    // The nodes that still lack a right child, from the root down, each with its left one.
    let mut spine = Scratch::new();
    let close = |spine: &mut Scratch<(O::Rank, T, Noun)>, under: Option<O::Rank>| {
        let mut tree = O::EMPTY;
        while let Some(&(rank, item, left)) = spine.last() {
            if let Some(under) = under
                && O::mor(heap, rank, under)?.is_lt()
            {
                break;
            }
            tree = node(item, left, tree)?;
            spine.pop();
        }
        Ok::<_, Refusal>(tree)
    };
    for (key, item) in items {
        let rank = order.rank(heap, key)?;
        let left = close(&mut spine, Some(rank))?;
        spine.push(heap, (rank, item, left))?;
    }
    close(&mut spine, None)
}
