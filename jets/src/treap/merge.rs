//! The union and the intersection of two treaps.
//!
//! At each step the Hoon builds a node only to take it apart again, and works out its key's orders
//! afresh. These take the same steps, but keep such a node in registers until it is wanted.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::hint::select_unpredictable;

use fletch_noun::{Heap, Noun};
use fletch_vm::{JetResult, Refusal};

use super::{Node, Order, Treaps};

/// The root of a tree that may not have been built.
struct Top<O: Order> {
    whole: Noun,
    left: Noun,
    right: Noun,
    key: O::Key,
    rank: O::Rank,
}

impl<O: Order> Top<O> {
    #[inline(always)]
    fn child(&self, is_right: bool) -> Noun {
        select_unpredictable(is_right, self.right, self.left)
    }

    /// The same root, with another child.
    #[inline(always)]
    fn with(&self, is_right: bool, child: Noun) -> Top<O> {
        let left = select_unpredictable(is_right, self.left, child);
        Top { left, right: select_unpredictable(is_right, child, self.right), ..*self }
    }

    #[inline(always)]
    fn build(&self, heap: &Heap) -> JetResult {
        Node::read(heap, self.whole)?.with_children(heap, self.left, self.right)
    }
}

/// Which of two roots ranks higher, and whether the other's key belongs to its right.
enum Meeting {
    Same,
    FirstAbove(bool),
    SecondAbove(bool),
}

impl<const MAP: bool, O: Order> Treaps<'_, MAP, O> {
    #[inline(always)]
    fn top(&mut self, whole: Noun) -> Result<Top<O>, Refusal> {
        let node = Node::read(self.heap, whole)?;
        self.heap.prefetch_node(node.left);
        self.heap.prefetch_node(node.right);
        let key = self.key_in(node)?;
        let rank = self.order.rank(self.heap, key)?;
        Ok(Top { whole, left: node.left, right: node.right, key, rank })
    }

    #[inline(always)]
    fn meet(&self, a: &Top<O>, b: &Top<O>) -> Result<Meeting, Refusal> {
        let side = O::gor(self.heap, b.key, a.key)?;
        if side == Equal {
            return Ok(Meeting::Same);
        }
        Ok(match O::mor(self.heap, a.rank, b.rank)? {
            Greater => Meeting::SecondAbove(side == Less),
            _ => Meeting::FirstAbove(side == Greater),
        })
    }

    /// The items of either tree. Where both have a key, the item is that of `b`.
    #[inline(always)]
    pub fn union(&mut self, a: Noun, b: Noun) -> JetResult {
        // Only `+in` has this test, and only where it starts.
        if !MAP && self.heap.equal(a, b) { Ok(a) } else { self.merge(a, b) }
    }

    #[inline(always)]
    fn merge(&mut self, a: Noun, b: Noun) -> JetResult {
        if b == O::EMPTY || (a == O::EMPTY && b.is_cell()) {
            return Ok(if b == O::EMPTY { a } else { b });
        }
        self.deeper(|walk| {
            let (a, b) = (walk.top(a)?, walk.top(b)?);
            walk.merge_tops(a, b)
        })
    }

    /// The lower root and its nearer child go into a child of the higher. Its other child is next.
    fn merge_tops(&mut self, mut a: Top<O>, mut b: Top<O>) -> JetResult {
        let heap = self.heap;
        loop {
            match self.meet(&a, &b)? {
                Meeting::Same => {
                    b.left = self.merge(a.left, b.left)?;
                    b.right = self.merge(a.right, b.right)?;
                    return b.build(heap);
                }
                meeting @ (Meeting::FirstAbove(is_right) | Meeting::SecondAbove(is_right)) => {
                    let is_first = matches!(meeting, Meeting::FirstAbove(_));
                    let (above, below) = if is_first { (&mut a, &mut b) } else { (&mut b, &mut a) };
                    let (child, near) = (above.child(is_right), below.with(!is_right, O::EMPTY));
                    let child = match child == O::EMPTY {
                        true => near.build(heap)?,
                        false => self.deeper(|walk| {
                            let child = walk.top(child)?;
                            let (a, b) = if is_first { (child, near) } else { (near, child) };
                            walk.merge_tops(a, b)
                        })?,
                    };
                    *above = above.with(is_right, child);
                    match below.child(!is_right) {
                        far if far == O::EMPTY => return above.build(heap),
                        far => *below = self.top(far)?,
                    }
                }
            }
        }
    }

    /// The items of `b` whose keys are also in `a`.
    #[inline(always)]
    pub fn intersection(&mut self, a: Noun, b: Noun) -> JetResult {
        if a == O::EMPTY || b == O::EMPTY {
            return Ok(O::EMPTY);
        }
        let (a, b) = (self.top(a)?, self.top(b)?);
        self.deeper(|walk| walk.intersect_tops(&a, &b))
    }

    /// The intersection of `top` and `tree`. `TOP_FIRST` says which of them is `a`.
    #[inline(always)]
    fn intersect_with<const TOP_FIRST: bool>(&mut self, top: &Top<O>, tree: Noun) -> JetResult {
        if tree == O::EMPTY {
            return Ok(O::EMPTY);
        }
        let other = self.top(tree)?;
        let (a, b) = if TOP_FIRST { (top, &other) } else { (&other, top) };
        self.deeper(|walk| walk.intersect_tops(a, b))
    }

    fn intersect_tops(&mut self, a: &Top<O>, b: &Top<O>) -> JetResult {
        let (near, far) = match self.meet(a, b)? {
            Meeting::Same => {
                let left = self.intersection(a.left, b.left)?;
                let right = self.intersection(a.right, b.right)?;
                return Top { left, right, ..*b }.build(self.heap);
            }
            Meeting::FirstAbove(is_right) => (
                self.intersect_with::<false>(&b.with(!is_right, O::EMPTY), a.child(is_right))?,
                self.intersect_with::<true>(a, b.child(!is_right))?,
            ),
            Meeting::SecondAbove(is_right) => (
                self.intersect_with::<true>(&a.with(!is_right, O::EMPTY), b.child(is_right))?,
                self.intersect_with::<false>(b, a.child(!is_right))?,
            ),
        };
        self.union(near, far)
    }
}
