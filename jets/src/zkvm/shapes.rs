//! A tree as its leaves and its Dyck word, which has a 0 before each head and a 1 before each tail.

use fletch_noun::layout::CELL_BYTES;
use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, check_interrupt};

use super::convert::belt;
use super::summaries::Summaries;
use crate::limits::{Scratch, afford};

pub static FAMILY: Family = family!("shapes",
    [MISC "shape"] {
        "dyck" [6] Pure => dyck,
        "leaf-sequence" [6] Pure => leaf_sequence,
        "num-of-leaves" [6] Pure => num_of_leaves,
    }
);

/// A walk that has passed this many cells finds out how far it has to go.
const LONG_WALK: u64 = 1 << 16;

/// A subtree of fewer cells is quicker to count again than to remember.
const WORTH_REMEMBERING: u32 = 64;

/// What a walk from left to right meets.
#[derive(Clone, Copy)]
pub enum Mark {
    /// A letter of the Dyck word.
    Letter(bool),
    Leaf(Noun),
}

/// Walks `whole` as a tree, however much of it is shared, if there is room for a list of its leaves.
#[inline(always)]
pub fn walk(
    heap: &Heap,
    whole: Noun,
    mut meet: impl FnMut(Mark) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let (mut tree, mut tails, mut cells) = (whole, Scratch::new(), 0);
    loop {
        while let Some((head, tail)) = heap.cell(tree) {
            cells += 1;
            if cells == LONG_WALK {
                afford(heap, leaves(heap, whole)?, CELL_BYTES)?;
            }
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
    let is_belt = |leaf| Ok(belt(heap, leaf).is_ok());
    Summaries::new(WORTH_REMEMBERING).of(heap, tree, is_belt, |head, tail| head && tail)
}

/// The number of leaves, or `u64::MAX` for that many or more.
#[inline(never)]
fn leaves(heap: &Heap, tree: Noun) -> Result<u64, Refusal> {
    Summaries::new(WORTH_REMEMBERING).of(heap, tree, |_| Ok(1), u64::saturating_add)
}

/// The list of what `pick` makes of the marks of `tree`.
fn flattened(heap: &Heap, tree: Noun, pick: impl Fn(Mark) -> Option<Noun>) -> JetResult {
    let mut items = Scratch::new();
    walk(heap, tree, |mark| Ok(pick(mark).map_or(Ok(()), |item| items.push(heap, item))?))?;
    Ok(heap.list(&items)?)
}

fn dyck(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    flattened(heap, tree, |mark| match mark {
        Mark::Letter(letter) => Some(Noun::direct(letter.into())),
        Mark::Leaf(_) => None,
    })
}

fn leaf_sequence(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    flattened(heap, tree, |mark| if let Mark::Leaf(leaf) = mark { Some(leaf) } else { None })
}

fn num_of_leaves(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    match leaves(heap, tree)? {
        u64::MAX => Err(Decline),
        count => Ok(heap.atom(count)?),
    }
}
