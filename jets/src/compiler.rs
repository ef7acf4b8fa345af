//! Utilities of the Hoon compiler: building formulas and forks, and finding arms.

use std::cmp::Ordering::{Equal, Less};

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, check_interrupt};
use smallvec::SmallVec;

use crate::axes::{peg, peg_direct};
use crate::operands::{direct, fold, pair, words};
use crate::treap::{Maps, Node, Sets};
use fletch_noun::order::Key;

pub static FAMILY: Family = family!("compiler",
    "k.138/one/two/tri/qua/pen" {
        "comb" [12, 13] Pure => comb,
        "cond" [12, 26, 27] Pure => cond,
        "fitz" [12, 13] Pure => fitz,
        "flan" [12, 13] Pure => connective(Noun::NO),
        "flip" [6] Pure => flip,
        "flor" [12, 13] Pure => connective(Noun::YES),
        "fork" [6] Pure => fork,
        "hike" [12, 13] Pure => hike,
        "look" [12, 13] Pure => look,
        "loot" [12, 13] Pure => loot,
    }
);

const VOID: Noun = Noun::term("void");
const FORK: Noun = Noun::term("fork");

const SLOT: Noun = Noun::direct(0);
const CONSTANT: Noun = Noun::direct(1);
const EVALUATE: Noun = Noun::direct(2);
const BRANCH: Noun = Noun::direct(6);
const COMPOSE: Noun = Noun::direct(7);
const PUSH: Noun = Noun::direct(8);
const EDIT: Noun = Noun::direct(10);

/// The tail of `noun`, if it is a cell with that head.
#[inline(always)]
fn tagged(heap: &Heap, tag: Noun, noun: Noun) -> Option<Noun> {
    heap.cell(noun).and_then(|(head, tail)| (head == tag).then_some(tail))
}

fn is_constant(heap: &Heap, formula: Noun, value: Noun) -> bool {
    tagged(heap, CONSTANT, formula) == Some(value)
}

fn is_crash(heap: &Heap, formula: Noun) -> bool {
    tagged(heap, SLOT, formula) == Some(Noun::ZERO)
}

fn is_identity(heap: &Heap, formula: Noun) -> bool {
    tagged(heap, SLOT, formula) == Some(Noun::direct(1))
}

fn comb(heap: &Heap, [first, second]: [Noun; 2]) -> JetResult {
    let slot = |formula| tagged(heap, SLOT, formula);
    if let Some(outer) = slot(first).filter(|&axis| axis != Noun::ZERO) {
        let within = |inner| Ok::<_, Refusal>(heap.cons(SLOT, peg(heap, [outer, inner])?)?);
        if let Some(inner) = slot(second).filter(|&axis| axis != Noun::ZERO) {
            return within(inner);
        }
        if let Some([EVALUATE, subject, formula]) = heap.fields(second)
            && let Some((subject, formula)) = slot(subject).zip(slot(formula))
        {
            return Ok(heap.tuple(&[EVALUATE, within(subject)?, within(formula)?])?);
        }
    } else if let Some((pushed, rest)) = heap.cell(first)
        && pushed.is_cell()
        && is_identity(heap, rest)
    {
        return Ok(heap.tuple(&[PUSH, pushed, second])?);
    } else if is_identity(heap, second) {
        return Ok(first);
    }
    Ok(heap.tuple(&[COMPOSE, first, second])?)
}

/// The formula for both `head` and `tail`.
fn cons(heap: &Heap, head: Noun, tail: Noun) -> JetResult {
    Ok(match tagged(heap, CONSTANT, head).zip(tagged(heap, CONSTANT, tail)) {
        Some((head, tail)) => heap.tuple(&[CONSTANT, head, tail]),
        None => heap.cons(head, tail),
    }?)
}

fn cond(heap: &Heap, [test, yes, no]: [Noun; 3]) -> JetResult {
    Ok(match heap.cell(test) {
        Some((CONSTANT, Noun::YES)) => yes,
        Some((CONSTANT, Noun::NO)) => no,
        _ if is_crash(heap, test) => test,
        _ => heap.tuple(&[BRANCH, test, yes, no])?,
    })
}

fn flip(heap: &Heap, [test]: [Noun; 1]) -> JetResult {
    cond(heap, [test, heap.cons(CONSTANT, Noun::NO)?, heap.cons(CONSTANT, Noun::YES)?])
}

/// Builds an "and" or an "or": the test that is `decisive` as soon as either of its parts is.
fn connective(decisive: Noun) -> impl Fn(&Heap, [Noun; 2]) -> JetResult {
    let neutral = Noun::flag(decisive == Noun::NO);
    move |heap, [a, b]| {
        let overrides = |one, other| {
            is_constant(heap, one, decisive)
                || is_constant(heap, other, neutral)
                || is_crash(heap, one)
        };
        if overrides(a, b) || heap.equal(a, b) {
            return Ok(a);
        }
        if overrides(b, a) {
            return Ok(b);
        }
        let decided = heap.cons(CONSTANT, decisive)?;
        let (yes, no) = if decisive == Noun::YES { (decided, b) } else { (b, decided) };
        Ok(heap.tuple(&[BRANCH, a, yes, no])?)
    }
}

/// The formula that makes `edits`, a list of `[axis formula]`, to the noun at `axis`.
fn hike(heap: &Heap, [axis, edits]: [Noun; 2]) -> JetResult {
    let is_inside =
        |inner: u64, outer: u64| inner > outer && inner >> (inner.ilog2() - outer.ilog2()) == outer;
    let mut kept = SmallVec::<[(u64, Noun); 8]>::new();
    fold(heap, edits, (), |(), edit| {
        let (at, mut formula) = pair(heap, edit)?;
        let mut at @ 1.. = direct(at)? else { return Err(Decline) };
        check_interrupt(heap)?;
        // An earlier edit wins, unless it is to the whole noun.
        while !kept.iter().any(|&(other, _)| other != 1 && (other == at || is_inside(at, other))) {
            kept.retain(|&mut (other, _)| other != at && !is_inside(other, at));
            let Some(sibling) = kept.iter().position(|&(other, _)| other == at ^ 1) else {
                kept.push((at, formula));
                break;
            };
            let sibling = kept.swap_remove(sibling).1;
            let (head, tail) = if at % 2 == 0 { (formula, sibling) } else { (sibling, formula) };
            (at, formula) = (at / 2, cons(heap, head, tail)?);
        }
        Ok(())
    })?;
    kept.sort_unstable_by_key(|&(at, _)| at);
    kept.iter().try_fold(heap.cons(SLOT, axis)?, |target, &(at, formula)| {
        Ok(heap.tuple(&[EDIT, heap.cons(Noun::direct(at), formula)?, target])?)
    })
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
