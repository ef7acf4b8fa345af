//! Utilities of the Hoon compiler: building forks, and finding arms.

use std::cmp::Ordering::{Equal, Less};

use fletch_noun::order::Key;
use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, check_interrupt};

use crate::axes::peg_direct;
use crate::operands::{fold, pair, words};
use crate::treap::{Maps, Node, Sets};

pub static FAMILY: Family = family!("compiler",
    "k.138/one/two/tri/qua/pen" {
        "fitz" [12, 13] Pure => fitz,
        "fork" [6] Pure => fork,
        "look" [12, 13] Pure => look,
        "loot" [12, 13] Pure => loot,
    }
);

const VOID: Noun = Noun::term("void");
const FORK: Noun = Noun::term("fork");

/// The tail of `noun`, if it is a cell with that head.
#[inline(always)]
fn tagged(heap: &Heap, tag: Noun, noun: Noun) -> Option<Noun> {
    heap.cell(noun).and_then(|(head, tail)| (head == tag).then_some(tail))
}

fn fork(heap: &Heap, [types]: [Noun; 1]) -> JetResult {
    let set = fold(heap, types, Noun::ZERO, |set, item| match tagged(heap, FORK, item) {
        Some(members) => Sets::new(heap).union(set, members),
        None if item == VOID => Ok(set),
        None => Sets::new(heap).put(set, item),
    })?;
    Ok(match Node::root(heap, set)? {
        None => VOID,
        Some(Node { item, left: Noun::ZERO, right: Noun::ZERO, .. }) => item,
        Some(_) => heap.cons(FORK, set)?,
    })
}

/// Whether an atom of aura `have` may be used as one of aura `want`.
fn fitz(heap: &Heap, [want, have]: [Noun; 2]) -> JetResult {
    Ok(Noun::flag(fletch_noun::aura_fits(words(heap, want)?.bytes(), words(heap, have)?.bytes())))
}

/// Where a battery puts the item and the children of a node. Empty children take no room.
fn layout(node: Node, axis: u64) -> Result<[u64; 3], Refusal> {
    let within = |inner| peg_direct(axis, inner).ok_or(Decline);
    Ok(match (node.left, node.right) {
        (Noun::ZERO, Noun::ZERO) => [axis; 3],
        (Noun::ZERO, _) | (_, Noun::ZERO) => [within(2)?, within(3)?, within(3)?],
        _ => [within(2)?, within(6)?, within(7)?],
    })
}

/// The axis and the source of the arm called `name`, among `arms` laid out at `axis`.
#[inline(always)]
fn find_arm(
    heap: &Heap,
    name: Key,
    mut arms: Noun,
    mut axis: u64,
) -> Result<Option<(u64, Noun)>, Refusal> {
    while let Some(node) = Node::root(heap, arms)? {
        let [here, left, right] = layout(node, axis)?;
        (arms, axis) = match Maps::new(heap).locate(name, node)? {
            Equal => return Ok(Some((here, pair(heap, node.item)?.1))),
            Less => (node.left, left),
            _ => (node.right, right),
        };
    }
    Ok(None)
}

/// As [`find_arm`], in whichever of `chapters` has it first. The axes bound the recursion.
fn find_in_chapters(
    heap: &Heap,
    name: Key,
    chapters: Noun,
    axis: u64,
) -> Result<Option<(u64, Noun)>, Refusal> {
    let Some(node) = Node::root(heap, chapters)? else { return Ok(None) };
    let ([_title, _doc, arms], [here, left, right]) =
        (heap.fields(node.item).ok_or(Decline)?, layout(node, axis)?);
    check_interrupt(heap)?;
    if let found @ Some(_) = find_arm(heap, name, arms, here)? {
        return Ok(found);
    }
    match find_in_chapters(heap, name, node.left, left)? {
        None => find_in_chapters(heap, name, node.right, right),
        found => Ok(found),
    }
}

fn arm_unit(heap: &Heap, arm: Option<(u64, Noun)>) -> JetResult {
    let Some((axis, source)) = arm else { return Ok(Noun::ZERO) };
    Ok(heap.tuple(&[Noun::ZERO, Noun::direct(axis), source])?)
}

fn look(heap: &Heap, [name, arms]: [Noun; 2]) -> JetResult {
    arm_unit(heap, find_arm(heap, Key::new(heap, name), arms, 1)?)
}

fn loot(heap: &Heap, [name, chapters]: [Noun; 2]) -> JetResult {
    arm_unit(heap, find_in_chapters(heap, Key::new(heap, name), chapters, 1)?)
}
