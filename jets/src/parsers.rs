//! Parser combinators. A rule is a gate from a nail, `[hair tape]`, to an [`Edge`].
//!
//! Most are gates made by other gates, so their parameters lie in the maker's sample, at axis 30.

use std::ops::ControlFlow::{Break, Continue};

use fletch_noun::formula::Op;
use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};

use crate::arithmetic::compare;
use crate::operands::{fold, pair, uncons};
use crate::treap::Node;

pub static FAMILY: Family = family!("parsers",
    "k.138/one/two/tri/qua" {
        "pfix" [12, 13] HigherOrder => sequence(|_, _, second| Ok(second)),
        "plug" [12, 13] HigherOrder => sequence(both),
        "pose" [12, 13] HigherOrder => pose,
        "sfix" [12, 13] HigherOrder => sequence(|_, first, _| Ok(first)),
        "cold/fun" [6, 60, 61] HigherOrder => mapped(|_, constant, _| Ok(constant)),
        "comp/fun" [12, 13, 30] HigherOrder => comp,
        "cook/fun" [6, 60, 61] HigherOrder => mapped(|vm, gate, value| Ok(vm.slam(gate, value)?)),
        "easy/fun" [6, 30] HigherOrder => easy,
        "glue/fun" [12, 13, 30] HigherOrder => glue,
        "here/fun" [6, 60, 61] HigherOrder => here,
        "just/fun" [6, 30] HigherOrder => just,
        "mask/fun" [6, 30] HigherOrder => mask,
        "shim/fun" [6, 60, 61] HigherOrder => shim,
        "stag/fun" [6, 60, 61] HigherOrder => mapped(both),
        "stew/fun" [6, 14] HigherOrder => stew,
        // The source lets its gate answer `~`, and the Hoon parser relies on that. But the compiler
        // drops that branch, since the default gate never does, so the Nock crashes. Like NockVM's,
        // this jet follows the source, and every engine takes it.
        "bend/fun" [12, 13, 30] Calling => bend,
        // The Hoon parses the first item a second time, for a default sample that it never uses.
        // That is exponential where repetitions nest, so every engine takes this jet.
        "stir/fun" [6, 60, 122, 123] Calling => stir,
    }
);

/// What a rule gives: the farthest place it looked at, and on success a value and the nail after it.
#[derive(Clone, Copy)]
struct Edge {
    whole: Noun,
    hair: Noun,
    outcome: Noun,
    success: Option<(Noun, Noun)>,
}

impl Edge {
    fn read(heap: &Heap, whole: Noun) -> Result<Edge, Refusal> {
        let (hair, outcome) = pair(heap, whole)?;
        let success = uncons(heap, outcome)?.map(|(_, parsed)| pair(heap, parsed)).transpose()?;
        Ok(Edge { whole, hair, outcome, success })
    }
}

fn parse(vm: &mut Vm, rule: Noun, nail: Noun) -> Result<Edge, Refusal> {
    let edge = vm.slam(rule, nail)?;
    Edge::read(vm.heap(), edge)
}

fn success(heap: &Heap, hair: Noun, value: Noun, nail: Noun) -> JetResult {
    Ok(heap.tuple(&[hair, Noun::ZERO, value, nail])?)
}

fn failure(heap: &Heap, hair: Noun) -> JetResult {
    Ok(heap.cons(hair, Noun::ZERO)?)
}

/// The later of two places, each `[line column]`.
#[inline(always)]
fn farther(heap: &Heap, a: Noun, b: Noun) -> JetResult {
    let ((a_line, a_column), (b_line, b_column)) = (pair(heap, a)?, pair(heap, b)?);
    let order = compare(heap, a_line, b_line)?.then(compare(heap, a_column, b_column)?);
    Ok(if order.is_gt() { a } else { b })
}

fn sample(heap: &Heap, gate: Noun) -> JetResult {
    heap.slot(gate, Noun::direct(6)).ok_or(Decline)
}

fn both(vm: &mut Vm, head: Noun, tail: Noun) -> JetResult {
    Ok(vm.heap().cons(head, tail)?)
}

/// Goes on from `first` with `rest`, and joins their values with `combine`.
fn then(
    vm: &mut Vm,
    first: Noun,
    rest: impl FnOnce(&mut Vm, Noun) -> JetResult,
    combine: impl FnOnce(&mut Vm, Noun, Noun) -> JetResult,
) -> JetResult {
    let first = Edge::read(vm.heap(), first)?;
    let Some((first_value, nail)) = first.success else { return Ok(first.whole) };
    let second = rest(vm, nail)?;
    let second = Edge::read(vm.heap(), second)?;
    let hair = farther(vm.heap(), first.hair, second.hair)?;
    let Some((second_value, nail)) = second.success else { return failure(vm.heap(), hair) };
    let value = combine(vm, first_value, second_value)?;
    success(vm.heap(), hair, value, nail)
}

fn sequence(
    combine: impl Fn(&mut Vm, Noun, Noun) -> JetResult,
) -> impl Fn(&mut Vm, [Noun; 2]) -> JetResult {
    move |vm, [first, rule]| then(vm, first, |vm, nail| Ok(vm.slam(rule, nail)?), &combine)
}

fn slam_pair(vm: &mut Vm, gate: Noun, head: Noun, tail: Noun) -> JetResult {
    Ok(vm.slam(gate, vm.heap().cons(head, tail)?)?)
}

fn comp(vm: &mut Vm, [first, rule, gate]: [Noun; 3]) -> JetResult {
    sequence(|vm, first, second| slam_pair(vm, gate, first, second))(vm, [first, rule])
}

fn glue(vm: &mut Vm, [first, rule, separator]: [Noun; 3]) -> JetResult {
    // The Hoon reaches into both rules even when it runs neither.
    sample(vm.heap(), rule).and(sample(vm.heap(), separator))?;
    let rest = |vm: &mut Vm, nail| {
        let separator = vm.slam(separator, nail)?;
        sequence(|_, _, second| Ok(second))(vm, [separator, rule])
    };
    then(vm, first, rest, both)
}

fn bend(vm: &mut Vm, [first, rule, gate]: [Noun; 3]) -> JetResult {
    let first = Edge::read(vm.heap(), first)?;
    let Some((first_value, nail)) = first.success else { return Ok(first.whole) };
    let second = parse(vm, rule, nail)?;
    let hair = farther(vm.heap(), first.hair, second.hair)?;
    if let Some((second_value, nail)) = second.success {
        let joined = slam_pair(vm, gate, first_value, second_value)?;
        if let Some((_, value)) = uncons(vm.heap(), joined)? {
            return success(vm.heap(), hair, value, nail);
        }
    }
    Ok(vm.heap().cons(hair, first.outcome)?)
}

fn pose(vm: &mut Vm, [first, rule]: [Noun; 2]) -> JetResult {
    let first = Edge::read(vm.heap(), first)?;
    if first.success.is_some() {
        return Ok(first.whole);
    }
    let second = parse(vm, rule, sample(vm.heap(), rule)?)?;
    Ok(vm.heap().cons(farther(vm.heap(), first.hair, second.hair)?, second.outcome)?)
}

/// Runs `rule`, and passes its value and the nail after it through `change`.
fn map_value(
    vm: &mut Vm,
    rule: Noun,
    nail: Noun,
    change: impl FnOnce(&mut Vm, Noun, Noun) -> JetResult,
) -> JetResult {
    let edge = parse(vm, rule, nail)?;
    let Some((value, nail)) = edge.success else { return Ok(edge.whole) };
    let value = change(vm, value, nail)?;
    success(vm.heap(), edge.hair, value, nail)
}

/// A rule whose value is `change` of its parameter and another rule's value.
fn mapped(
    change: fn(&mut Vm, Noun, Noun) -> JetResult,
) -> impl Fn(&mut Vm, [Noun; 3]) -> JetResult {
    move |vm, [nail, parameter, rule]| {
        map_value(vm, rule, nail, |vm, value, _| change(vm, parameter, value))
    }
}

fn here(vm: &mut Vm, [nail, gate, rule]: [Noun; 3]) -> JetResult {
    map_value(vm, rule, nail, |vm, value, after| {
        let heap = vm.heap();
        let span = heap.cons(pair(heap, nail)?.0, pair(heap, after)?.0)?;
        slam_pair(vm, gate, span, value)
    })
}

fn easy(vm: &mut Vm, [nail, value]: [Noun; 2]) -> JetResult {
    success(vm.heap(), pair(vm.heap(), nail)?.0, value, nail)
}

/// Takes the next character, if `accepts` does.
fn character(
    heap: &Heap,
    nail: Noun,
    accepts: impl FnOnce(Noun) -> Result<bool, Refusal>,
) -> JetResult {
    let (hair, tape) = pair(heap, nail)?;
    let Some((next, rest)) = uncons(heap, tape)? else { return failure(heap, hair) };
    if !accepts(next)? {
        return failure(heap, hair);
    }
    let (line, column) = pair(heap, hair)?;
    let after = |atom| heap.increment(atom)?.ok_or(Decline);
    let hair = match next.as_direct() {
        Some(10) => heap.cons(after(line)?, Noun::direct(1))?,
        _ => heap.cons(line, after(column)?)?,
    };
    success(heap, hair, next, heap.cons(hair, rest)?)
}

fn is_between(heap: &Heap, atom: Noun, low: Noun, high: Noun) -> Result<bool, Refusal> {
    Ok(compare(heap, atom, low)?.is_ge() && compare(heap, atom, high)?.is_le())
}

fn just(vm: &mut Vm, [nail, wanted]: [Noun; 2]) -> JetResult {
    character(vm.heap(), nail, |next| Ok(vm.heap().equal(next, wanted)))
}

fn mask(vm: &mut Vm, [nail, wanted]: [Noun; 2]) -> JetResult {
    let heap = vm.heap();
    character(heap, nail, |next| {
        fold(heap, wanted, false, |found, wanted| Ok(found || heap.equal(next, wanted)))
    })
}

fn shim(vm: &mut Vm, [nail, low, high]: [Noun; 3]) -> JetResult {
    character(vm.heap(), nail, |next| is_between(vm.heap(), next, low, high))
}

/// Chooses a rule by the next character, from a search tree of characters and ranges.
fn stew(vm: &mut Vm, [nail, mut choices]: [Noun; 2]) -> JetResult {
    let heap = vm.heap();
    let (hair, tape) = pair(heap, nail)?;
    let Some((next, _)) = uncons(heap, tape)? else { return failure(heap, hair) };
    while let Some(node) = Node::root(heap, choices)? {
        let (range, rule) = pair(heap, node.item)?;
        let (low, high) = heap.cell(range).unwrap_or((range, range));
        if is_between(heap, next, low, high)? {
            return Ok(vm.slam(rule, nail)?);
        }
        choices = node.toward(compare(heap, next, low)?);
    }
    failure(heap, hair)
}

/// Whether `gate` gives back its pair, as the one that `+star` folds with does.
fn only_conses(heap: &Heap, gate: Noun) -> bool {
    let takes = |formula, axis| Op::decode(heap, formula) == Op::Slot { axis: Noun::direct(axis) };
    let halves = heap.fields(gate).and_then(|[battery, _, _]| heap.cell(battery));
    halves.is_some_and(|(head, tail)| takes(head, 12) && takes(tail, 13))
}

/// Runs `rule` until it fails, and folds `gate` over the values from the last to the first.
fn stir(vm: &mut Vm, [nail, start, gate, rule]: [Noun; 4]) -> JetResult {
    // No hair is nearer than this, and it ties only with itself.
    let origin = vm.heap().cons(Noun::ZERO, Noun::ZERO)?;
    let [hair, values, nail] =
        vm.fold([origin, Noun::ZERO, nail], |vm, [hair, values, nail]| {
            let edge = parse(vm, rule, nail)?;
            let hair = farther(vm.heap(), hair, edge.hair)?;
            Ok(match edge.success {
                Some((value, nail)) => Continue([hair, vm.heap().cons(value, values)?, nail]),
                None => Break([hair, values, nail]),
            })
        })?;
    let conses = only_conses(vm.heap(), gate);
    let [_, value] = vm.fold([values, start], |vm, [values, folded]| {
        Ok(match vm.heap().cell(values) {
            Some((value, rest)) if conses => Continue([rest, vm.heap().cons(value, folded)?]),
            Some((value, rest)) => Continue([rest, slam_pair(vm, gate, value, folded)?]),
            None => Break([values, folded]),
        })
    })?;
    success(vm.heap(), hair, value, nail)
}
