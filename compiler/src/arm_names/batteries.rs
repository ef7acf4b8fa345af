//! Which formula is which arm.

use fletch_noun::{Heap, Noun};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub name: Noun,
    syntax: Noun,
    pub formula: Noun,
}

/// The arms of a core with these `chapters`, if `battery` has their shape.
pub(super) fn arms(heap: &Heap, chapters: Noun, battery: Noun) -> Option<Vec<Arm>> {
    let mut arms = Vec::new();
    for (chapter, battery) in lay_out(heap, chapters, battery)? {
        for (arm, formula) in lay_out(heap, heap.fields::<3>(chapter)?[2], battery)? {
            let (name, syntax) = heap.cell(arm).filter(|_| formula.is_cell())?;
            arms.push(Arm { name, syntax, formula });
        }
    }
    Some(arms)
}

/// The arms of the cores that `outer` makes, as `+by` makes `+put`. No type holds their batteries,
/// so each core in the syntax takes the constant in the formula that best has its shape.
pub(super) fn arms_within(heap: &Heap, outer: Arm) -> Vec<Arm> {
    let cores = cores(heap, outer.syntax);
    let batteries = if cores.is_empty() { Vec::new() } else { constants(heap, outer.formula) };
    // What is left of a larger battery looks like a cell of formulas, and a sample like a crash.
    let is_doubtful = |arm: &&Arm| {
        heap.cell(arm.formula).is_some_and(|it| it.0.is_cell() || it == (Noun::ZERO, Noun::ZERO))
    };
    let doubts = |arms: &Vec<Arm>| arms.iter().filter(is_doubtful).count();
    let best = |chapters| {
        let mut fits = Vec::from_iter(batteries.iter().filter_map(|&it| arms(heap, chapters, it)));
        fits.sort_by_cached_key(doubts);
        let is_tie = matches!(&fits[..], [first, second, ..] if doubts(first) == doubts(second));
        fits.into_iter().next().filter(|_| !is_tie)
    };
    cores.into_iter().filter_map(best).flatten().collect()
}

/// The chapters of each outermost `|%`, `|@` and `|_` in `syntax`.
fn cores(heap: &Heap, syntax: Noun) -> Vec<Noun> {
    let runes = [("brcn", 2), ("brpt", 2), ("brcb", 3)].map(|(tag, at)| (Noun::term(tag), at));
    let (mut waiting, mut seen, mut cores) = (vec![syntax], FxHashSet::default(), Vec::new());
    while let Some(noun) = waiting.pop() {
        let Some((head, tail)) = heap.cell(noun).filter(|_| seen.insert(noun)) else { continue };
        match runes.iter().find(|rune| rune.0 == head) {
            Some(&(_, at)) => cores.extend((0..at).try_fold(noun, |rest, _| heap.tail(rest))),
            None => waiting.extend([head, tail]),
        }
    }
    cores
}

/// The constants of `formula`, and those of any that could be code themselves.
fn constants(heap: &Heap, formula: Noun) -> Vec<Noun> {
    let (mut waiting, mut seen, mut constants) = (vec![formula], FxHashSet::default(), Vec::new());
    while let Some(noun) = waiting.pop() {
        let Some((head, tail)) = heap.cell(noun).filter(|_| seen.insert(noun)) else { continue };
        constants.extend((head == Noun::direct(1)).then_some(tail));
        match head.as_direct() {
            Some(1..=8) => waiting.push(tail),
            Some(9..=11) => waiting.extend(heap.tail(tail)),
            Some(_) => {}
            None => waiting.extend([head, tail]),
        }
    }
    constants
}

/// Each item of `map` with its part of `battery`, unless there are more than a core could have.
fn lay_out(heap: &Heap, map: Noun, battery: Noun) -> Option<Vec<(Noun, Noun)>> {
    let (mut waiting, mut items) = (vec![(map, battery)], Vec::new());
    while let Some((map, battery)) = waiting.pop() {
        let [item, left, right] = heap.fields(map).filter(|_| items.len() < 1 << 16)?;
        let mut parts = Vec::from_iter([left, right].into_iter().filter(|&it| it != Noun::ZERO));
        let mut rest = battery;
        let mut next = |is_last: bool| match is_last {
            true => Some(rest),
            false => heap.cell(rest).map(|(head, tail)| (rest = tail, head).1),
        };
        items.push((item, next(parts.is_empty())?));
        while !parts.is_empty() {
            waiting.push((parts.remove(0), next(parts.is_empty())?));
        }
    }
    Some(items)
}
