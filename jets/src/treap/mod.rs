//! The treaps behind `+in`, `+by` and Nockchain's copies of them: search trees by one order, such
//! as `+gor`, and heaps by another, such as `+mor`.
//!
//! Each operation takes the same steps as its Hoon, so the two agree even on a tree that is out of
//! order. A subtree that comes out unchanged is reused.

pub mod bulk;
mod merge;
pub mod search;

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::hint::select_unpredictable;

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{JetResult, check_interrupt};

use crate::operands::pair;
use fletch_noun::order::{Key, Rank};

/// Bounds the native recursion. A well-formed treap of a billion keys is about 80 deep.
pub const DEPTH_LIMIT: u32 = 512;

/// The two orders of a kind of treap.
pub trait Order {
    /// The tree with no items.
    const EMPTY: Noun = Noun::ZERO;
    /// A noun, with what it is sorted by.
    type Key: Copy;
    /// A noun, with what decides how near the root it is.
    type Rank: Copy;

    fn key(&mut self, heap: &Heap, noun: Noun) -> Result<Self::Key, Refusal>;
    /// The key in a node of a set or a `MAP`.
    #[inline(always)]
    fn key_in<const MAP: bool>(&mut self, heap: &Heap, node: Node) -> Result<Self::Key, Refusal> {
        self.key(heap, if MAP { pair(heap, node.item)?.0 } else { node.item })
    }
    fn rank(&mut self, heap: &Heap, key: Self::Key) -> Result<Self::Rank, Refusal>;
    /// The order from left to right, in which only equal nouns tie.
    fn gor(heap: &Heap, a: Self::Key, b: Self::Key) -> Result<Ordering, Refusal>;
    /// The order from the root down. It is `Greater` just where the Hoon's test fails, even if
    /// that is for equal nouns.
    fn mor(heap: &Heap, a: Self::Rank, b: Self::Rank) -> Result<Ordering, Refusal>;
}

/// The orders of hoon-138.
pub struct ByMug;

impl Order for ByMug {
    type Key = Key;
    type Rank = Rank;

    #[inline(always)]
    fn key(&mut self, heap: &Heap, noun: Noun) -> Result<Key, Refusal> {
        Ok(Key::new(heap, noun))
    }

    #[inline(always)]
    fn key_in<const MAP: bool>(&mut self, heap: &Heap, node: Node) -> Result<Key, Refusal> {
        Key::in_node::<MAP>(heap, node.whole).ok_or(Decline)
    }

    #[inline(always)]
    fn rank(&mut self, _: &Heap, key: Key) -> Result<Rank, Refusal> {
        Ok(key.rank())
    }

    #[inline(always)]
    fn gor(heap: &Heap, a: Key, b: Key) -> Result<Ordering, Refusal> {
        Ok(a.gor(heap, b))
    }

    #[inline(always)]
    fn mor(heap: &Heap, a: Rank, b: Rank) -> Result<Ordering, Refusal> {
        Ok(a.mor(heap, b))
    }
}

/// A tree that is not empty, taken apart.
#[derive(Clone, Copy)]
pub struct Node {
    whole: Noun,
    pub item: Noun,
    pub left: Noun,
    pub right: Noun,
}

impl Node {
    /// The root of `tree`, unless it is `~`.
    #[inline(always)]
    pub fn root(heap: &Heap, tree: Noun) -> Result<Option<Node>, Refusal> {
        if tree == Noun::ZERO { Ok(None) } else { Node::read(heap, tree).map(Some) }
    }

    #[inline(always)]
    fn read(heap: &Heap, whole: Noun) -> Result<Node, Refusal> {
        let [item, left, right] = heap.fields(whole).ok_or(Decline)?;
        Ok(Node { whole, item, left, right })
    }

    /// The child on the side where keys in that `order` to this one belong.
    #[inline(always)]
    pub fn toward(self, order: Ordering) -> Noun {
        select_unpredictable(order == Less, self.left, self.right)
    }

    /// The tree with another child [`toward`](Node::toward) that side.
    #[inline(always)]
    pub fn with_child(self, heap: &Heap, order: Ordering, child: Noun) -> JetResult {
        if child == self.toward(order) {
            return Ok(self.whole);
        }
        let left = select_unpredictable(order == Less, child, self.left);
        let right = select_unpredictable(order == Less, self.right, child);
        Ok(heap.with_children(self.whole, left, right)?)
    }

    #[inline(always)]
    fn with_children(self, heap: &Heap, left: Noun, right: Noun) -> JetResult {
        if (left, right) == (self.left, self.right) {
            return Ok(self.whole);
        }
        Ok(heap.with_children(self.whole, left, right)?)
    }

    /// The tree with another item at its root.
    #[inline(always)]
    pub fn with_item(self, heap: &Heap, item: Noun) -> JetResult {
        Ok(heap.cons(item, pair(heap, self.whole)?.1)?)
    }
}

/// One walk over treaps. The items of a map are `[key value]`, and those of a set are just keys.
pub struct Treaps<'heap, const MAP: bool, O = ByMug> {
    pub heap: &'heap Heap,
    order: O,
    depth: u32,
}

/// A walk over the treaps of `+in`.
pub type Sets<'heap> = Treaps<'heap, false>;

/// A walk over the treaps of `+by`.
pub type Maps<'heap> = Treaps<'heap, true>;

impl<'heap, const MAP: bool> Treaps<'heap, MAP> {
    /// Starts a walk.
    #[inline(always)]
    pub fn new(heap: &'heap Heap) -> Self {
        Treaps::ordered(heap, ByMug)
    }
}

impl<'heap, const MAP: bool, O: Order> Treaps<'heap, MAP, O> {
    /// Starts a walk over treaps that are in `order`.
    #[inline(always)]
    pub fn ordered(heap: &'heap Heap, order: O) -> Self {
        Treaps { heap, order, depth: 0 }
    }

    /// The root of `tree`, unless it is empty.
    #[inline(always)]
    pub fn root(&self, tree: Noun) -> Result<Option<Node>, Refusal> {
        if tree == O::EMPTY { Ok(None) } else { Node::read(self.heap, tree).map(Some) }
    }

    /// Takes a recursive step. Sharing can make a walk far longer than its trees are large.
    #[inline(always)]
    fn deeper<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if self.depth == DEPTH_LIMIT {
            return Err(Decline);
        }
        check_interrupt(self.heap)?;
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// The key that is `noun`.
    #[inline(always)]
    pub fn probe(&mut self, noun: Noun) -> Result<O::Key, Refusal> {
        self.order.key(self.heap, noun)
    }

    /// The key of an item.
    #[inline(always)]
    fn key(&mut self, item: Noun) -> Result<O::Key, Refusal> {
        self.probe(if MAP { pair(self.heap, item)?.0 } else { item })
    }

    #[inline(always)]
    fn key_in(&mut self, node: Node) -> Result<O::Key, Refusal> {
        self.order.key_in::<MAP>(self.heap, node)
    }

    #[inline(always)]
    fn rank(&mut self, node: Node) -> Result<O::Rank, Refusal> {
        let key = self.key_in(node)?;
        self.order.rank(self.heap, key)
    }

    /// The order of two keys from left to right.
    pub fn gor(&mut self, [a, b]: [Noun; 2]) -> Result<Ordering, Refusal> {
        O::gor(self.heap, self.probe(a)?, self.probe(b)?)
    }

    /// The order of two keys from the root down.
    pub fn mor(&mut self, [a, b]: [Noun; 2]) -> Result<Ordering, Refusal> {
        let (heap, a, b) = (self.heap, self.probe(a)?, self.probe(b)?);
        O::mor(heap, self.order.rank(heap, a)?, self.order.rank(heap, b)?)
    }

    /// Where `key` belongs in relation to `node`.
    #[inline(always)]
    pub fn locate(&mut self, key: O::Key, node: Node) -> Result<Ordering, Refusal> {
        O::gor(self.heap, key, self.key_in(node)?)
    }

    /// The item with that key.
    #[inline(always)]
    pub fn get(&mut self, mut tree: Noun, key: Noun) -> Result<Option<Noun>, Refusal> {
        if tree == O::EMPTY {
            return Ok(None);
        }
        let key = self.probe(key)?;
        while let Some(node) = self.root(tree)? {
            match self.locate(key, node)? {
                Equal => return Ok(Some(node.item)),
                order => tree = node.toward(order),
            }
        }
        Ok(None)
    }

    /// `tree` with `item` in it.
    #[inline]
    pub fn put(&mut self, tree: Noun, item: Noun) -> JetResult {
        let key = self.key(item)?;
        let mut rank = self.order.rank(self.heap, key)?;
        self.insert(tree, key, item, &mut rank)
    }

    /// `top` starts as the rank of `key`, and ends as that of the product's root.
    fn insert(&mut self, tree: Noun, key: O::Key, item: Noun, top: &mut O::Rank) -> JetResult {
        let heap = self.heap;
        let Some(node) = self.root(tree)? else {
            return Ok(heap.tuple(&[item, O::EMPTY, O::EMPTY])?);
        };
        let here = self.key_in(node)?;
        let side = match O::gor(heap, key, here)? {
            Equal if MAP && !heap.equal(item, node.item) => return node.with_item(heap, item),
            Equal => return Ok(tree),
            side => side,
        };
        let rank = self.order.rank(heap, here)?;
        let child = self.deeper(|walk| walk.insert(node.toward(side), key, item, top))?;
        if O::mor(heap, rank, *top)?.is_le() {
            *top = rank;
            return node.with_child(heap, side, child);
        }
        let child = Node::read(heap, child)?;
        let sunk = node.with_child(heap, side, child.toward(side.reverse()))?;
        child.with_child(heap, side.reverse(), sunk)
    }

    /// `tree` without `key`.
    pub fn delete(&mut self, tree: Noun, key: O::Key) -> JetResult {
        let Some(node) = self.root(tree)? else { return Ok(O::EMPTY) };
        match self.locate(key, node)? {
            Equal => self.join(node.left, node.right),
            side => {
                let child = self.deeper(|walk| walk.delete(node.toward(side), key))?;
                node.with_child(self.heap, side, child)
            }
        }
    }

    /// One tree from two, where every key of `left` comes before those of `right`.
    fn join(&mut self, left: Noun, right: Noun) -> JetResult {
        if left == O::EMPTY || (right == O::EMPTY && left.is_cell()) {
            return Ok(if left == O::EMPTY { right } else { left });
        }
        let heap = self.heap;
        let (low, high) = (Node::read(heap, left)?, Node::read(heap, right)?);
        if O::mor(heap, self.rank(low)?, self.rank(high)?)?.is_le() {
            low.with_child(heap, Greater, self.deeper(|walk| walk.join(low.right, right))?)
        } else {
            high.with_child(heap, Less, self.deeper(|walk| walk.join(left, high.left))?)
        }
    }

    /// The trees of the keys before `key`, and of those after it.
    pub fn split(&mut self, tree: Noun, key: O::Key) -> Result<(Noun, Noun), Refusal> {
        let heap = self.heap;
        let Some(node) = self.root(tree)? else { return Ok((O::EMPTY, O::EMPTY)) };
        let side = self.locate(key, node)?;
        if side == Equal {
            return Ok((node.left, node.right));
        }
        let (before, after) = self.deeper(|walk| walk.split(node.toward(side), key))?;
        Ok(match side {
            Less => (before, node.with_child(heap, side, after)?),
            _ => (node.with_child(heap, side, before)?, after),
        })
    }

    /// `a` without the keys of `b`.
    pub fn difference(&mut self, a: Noun, b: Noun) -> JetResult {
        let Some(b) = self.root(b)? else { return Ok(a) };
        let key = self.key_in(b)?;
        let (before, after) = self.split(a, key)?;
        let left = self.deeper(|walk| walk.difference(before, b.left))?;
        let right = self.deeper(|walk| walk.difference(after, b.right))?;
        self.join(left, right)
    }

    /// Whether `tree` is well formed, with every key between the bounds.
    pub fn is_sound(
        &mut self,
        tree: Noun,
        above: Option<O::Key>,
        below: Option<O::Key>,
    ) -> Result<bool, Refusal> {
        let heap = self.heap;
        let Some(node) = self.root(tree)? else { return Ok(true) };
        let key = self.key_in(node)?;
        for (bound, side) in [(below, Less), (above, Greater)] {
            if let Some(bound) = bound
                && O::gor(heap, key, bound)? != side
            {
                return Ok(false);
            }
        }
        let rank = self.order.rank(heap, key)?;
        for (child, above, below) in [(node.left, above, Some(key)), (node.right, Some(key), below)]
        {
            if let Some(root) = self.root(child)?
                && !(O::mor(heap, rank, self.rank(root)?)?.is_lt()
                    && self.deeper(|walk| walk.is_sound(child, above, below))?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Folds `step` over the items from left to right, with each root at `root`'s turn.
    pub fn fold<T>(
        &mut self,
        mut tree: Noun,
        root: Turn,
        mut state: T,
        step: &mut impl FnMut(T, Noun) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        while let Some(node) = self.root(tree)? {
            self.heap.prefetch_node(node.right);
            if root == Turn::First {
                state = step(state, node.item)?;
            }
            state = self.deeper(|walk| match node.left {
                left if left == O::EMPTY => Ok(state),
                left => walk.fold(left, root, state, step),
            })?;
            if root == Turn::Between {
                state = step(state, node.item)?;
            }
            tree = node.right;
        }
        Ok(state)
    }
}

/// When a node's own item is visited, in relation to its two children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    First,
    Between,
}
