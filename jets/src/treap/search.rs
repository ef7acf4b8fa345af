//! Finding, adding and removing one key in a treap that is ordered by mugs.
//!
//! Which way a search turns is a coin toss, so these go down without branching on it, and then copy
//! the path from its foot. They leave to the [walk](Treaps) whatever is unusual: two mugs
//! that tie, a path that is very long, or one whose ranks are out of order.

use std::hint::select_unpredictable;

use fletch_noun::{Heap, Noun, mug_of_mug};
use fletch_vm::JetResult;
use fletch_vm::Refusal::{self, Decline};

use super::{Node, Treaps};
use crate::operands::pair;

/// A path among a billion keys has about 40 nodes.
const LONGEST_PATH: usize = 64;

#[inline(always)]
fn key_of<const MAP: bool>(heap: &Heap, item: Noun) -> JetResult {
    Ok(if MAP { pair(heap, item)?.0 } else { item })
}

/// Where a search stopped.
enum End {
    Empty,
    Found(Node),
    /// At another key with the same mug, or because the visitor said so.
    Unusual,
}

/// Goes down toward `key`, whose mug is `mug`. `pass` is given each node above the end, the mug of
/// its key and whether the way on is to the right, and says whether to go on.
#[inline(always)]
fn descend<const MAP: bool>(
    heap: &Heap,
    mut tree: Noun,
    (key, mug): (Noun, u32),
    mut pass: impl FnMut(Noun, u32, bool) -> bool,
) -> Result<End, Refusal> {
    while let Some(node) = Node::root(heap, tree)? {
        let here = heap.key_mug::<MAP>(tree).ok_or(Decline)?;
        if here == mug {
            let is_found = heap.equal(key, key_of::<MAP>(heap, node.item)?);
            return Ok(if is_found { End::Found(node) } else { End::Unusual });
        }
        if !pass(tree, here, mug > here) {
            return Ok(End::Unusual);
        }
        tree = select_unpredictable(mug > here, node.right, node.left);
        heap.prefetch_node(tree);
    }
    Ok(End::Empty)
}

/// The nodes that a search passed.
struct Path<'nodes> {
    nodes: &'nodes mut [Noun; LONGEST_PATH],
    len: usize,
    /// A bit for each, the last lowest, which is set if the search went right.
    turns: u64,
}

impl<'nodes> Path<'nodes> {
    #[inline(always)]
    fn new(nodes: &'nodes mut [Noun; LONGEST_PATH]) -> Self {
        Path { nodes, len: 0, turns: 0 }
    }

    /// Adds a node, if there is room.
    #[inline(always)]
    fn push(&mut self, node: Noun, went_right: bool) -> bool {
        let Some(place) = self.nodes.get_mut(self.len) else { return false };
        (*place, self.len, self.turns) = (node, self.len + 1, self.turns << 1 | went_right as u64);
        true
    }

    /// Takes off the last node, and gives its copy with `child` on the side that the search took.
    #[inline(always)]
    fn copy_last(&mut self, heap: &Heap, child: Noun) -> JetResult {
        let went_right = self.turns & 1 == 1;
        (self.len, self.turns) = (self.len - 1, self.turns >> 1);
        let node = self.nodes[self.len % LONGEST_PATH];
        let [_, left, right] = heap.fields(node).ok_or(Decline)?;
        let left = select_unpredictable(went_right, left, child);
        Ok(heap.with_children(node, left, select_unpredictable(went_right, child, right))?)
    }

    /// The whole tree, with `foot` where the path ends.
    #[inline(always)]
    fn rebuild(mut self, heap: &Heap, mut foot: Noun) -> JetResult {
        while self.len > 0 {
            foot = self.copy_last(heap, foot)?;
        }
        Ok(foot)
    }
}

/// The item with that key.
#[inline(always)]
pub fn get<const MAP: bool>(heap: &Heap, tree: Noun, key: Noun) -> Result<Option<Noun>, Refusal> {
    if tree == Noun::ZERO {
        return Ok(None);
    }
    match descend::<MAP>(heap, tree, (key, heap.mug(key)), |_, _, _| true)? {
        End::Empty => Ok(None),
        End::Found(node) => Ok(Some(node.item)),
        End::Unusual => walk::<MAP, _>(heap, |walk| walk.get(tree, key)),
    }
}

/// `tree` with `item` in it.
pub fn put<const MAP: bool>(heap: &Heap, tree: Noun, item: Noun) -> JetResult {
    let key = key_of::<MAP>(heap, item)?;
    let mug = heap.mug(key);
    let rank = mug_of_mug(mug);
    let mut nodes = [Noun::ZERO; _];
    let (mut path, mut last_rank, mut outranking) = (Path::new(&mut nodes), 0, 0);
    let end = descend::<MAP>(heap, tree, (key, mug), |node, mug, went_right| {
        let here = mug_of_mug(mug);
        outranking += usize::from(here < rank);
        std::mem::replace(&mut last_rank, here) < here
            && here != rank
            && path.push(node, went_right)
    })?;
    let foot = match end {
        End::Found(node) if last_rank < rank => {
            if !MAP || heap.equal(pair(heap, item)?.1, pair(heap, node.item)?.1) {
                return Ok(tree);
            }
            node.with_item(heap, item)?
        }
        End::Empty => {
            // The nodes that the item rises past are dealt to its two sides.
            let (mut left, mut right) = (Noun::ZERO, Noun::ZERO);
            while path.len > outranking {
                let is_before = path.turns & 1 == 1;
                let node = path.copy_last(heap, select_unpredictable(is_before, left, right))?;
                left = select_unpredictable(is_before, node, left);
                right = select_unpredictable(is_before, right, node);
            }
            heap.tuple(&[item, left, right])?
        }
        _ => return walk::<MAP, _>(heap, |walk| walk.put(tree, item)),
    };
    path.rebuild(heap, foot)
}

/// `tree` without `key`.
pub fn delete<const MAP: bool>(heap: &Heap, tree: Noun, key: Noun) -> JetResult {
    let mut nodes = [Noun::ZERO; _];
    let mut path = Path::new(&mut nodes);
    let pass = |node, _, went_right| path.push(node, went_right);
    match descend::<MAP>(heap, tree, (key, heap.mug(key)), pass)? {
        End::Empty => Ok(tree),
        End::Found(node) => {
            path.rebuild(heap, Treaps::<MAP>::new(heap).join(node.left, node.right)?)
        }
        End::Unusual => {
            walk::<MAP, _>(heap, |walk| walk.probe(key).and_then(|key| walk.delete(tree, key)))
        }
    }
}

#[cold]
#[inline(never)]
fn walk<const MAP: bool, T>(heap: &Heap, operation: impl FnOnce(&mut Treaps<MAP>) -> T) -> T {
    operation(&mut Treaps::new(heap))
}
