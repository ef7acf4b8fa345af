//! A tree as its leaves and its Dyck word, which has a 0 before each head and a 1 before each tail.

use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal, check_interrupt};

use super::convert::belt;
use crate::limits::Scratch;

pub static FAMILY: Family = family!("shapes",
    [MISC "shape"] {
        "dyck" [6] Pure => dyck,
        "leaf-sequence" [6] Pure => leaf_sequence,
        "num-of-leaves" [6] Pure => num_of_leaves,
    }
);

/// What a walk from left to right meets.
#[derive(Clone, Copy)]
pub enum Mark {
    /// A letter of the Dyck word.
    Letter(bool),
    Leaf(Noun),
}

/// Walks `tree` as a tree, however much of it is shared.
#[inline(always)]
pub fn walk(
    heap: &Heap,
    mut tree: Noun,
    mut meet: impl FnMut(Mark) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut tails = Scratch::new();
    loop {
        while let Some((head, tail)) = heap.cell(tree) {
            meet(Mark::Letter(false))?;
            if head.is_cell() {
                check_interrupt(heap)?;
                tails.push(heap, tail)?;
                tree = head;
            } else {
                meet(Mark::Leaf(head))?;
                meet(Mark::Letter(true))?;
                tree = tail;
            }
        }
        meet(Mark::Leaf(tree))?;
        let Some(tail) = tails.pop() else { return Ok(()) };
        meet(Mark::Letter(true))?;
        tree = tail;
    }
}

/// Whether every leaf of `tree` is in the base field.
pub fn is_based(heap: &Heap, tree: Noun) -> Result<bool, Refusal> {
    let based = walk(heap, tree, |mark| match mark {
        Mark::Leaf(leaf) => belt(heap, leaf).map(drop),
        Mark::Letter(_) => Ok(()),
    });
    if based == Err(Refusal::Decline) { Ok(false) } else { based.map(|()| true) }
}

/// The list of what `pick` makes of the marks of `tree`.
fn listing(heap: &Heap, tree: Noun, pick: impl Fn(Mark) -> Option<Noun>) -> JetResult {
    let mut items = Scratch::new();
    walk(heap, tree, |mark| Ok(pick(mark).map_or(Ok(()), |item| items.push(heap, item))?))?;
    Ok(heap.list(&items)?)
}

fn dyck(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    listing(heap, tree, |mark| match mark {
        Mark::Letter(letter) => Some(Noun::direct(letter.into())),
        Mark::Leaf(_) => None,
    })
}

fn leaf_sequence(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    listing(heap, tree, |mark| if let Mark::Leaf(leaf) = mark { Some(leaf) } else { None })
}

fn num_of_leaves(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    let mut leaves = 0;
    walk(heap, tree, |mark| {
        leaves += u64::from(matches!(mark, Mark::Leaf(_)));
        Ok(())
    })?;
    Ok(Noun::direct(leaves))
}
