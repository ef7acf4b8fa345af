//! The list arms that take no gate.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, check_interrupt};

use crate::limits::{Scratch, afford_cells};
use crate::operands::{count, fold, gather, pair, recursive, uncons, unit};

pub static FAMILY: Family = family!("lists",
    "k.138/one/two" {
        "fand" [12, 13] Pure => fand,
        "find" [12, 13] Pure => find,
        "flop" [6] Pure => flop,
        "into" [12, 26, 27] Pure => into,
        "lent" [6] Pure => |heap, [list]: [Noun; 1]| length(heap, list).map(Noun::direct),
        "oust" [24, 25, 13] Pure => oust,
        "reap" [12, 13] Pure => reap,
        "rear" [6] Pure => recursive(rear),
        "scag" [12, 13] Pure => scag,
        "slag" [12, 13] Pure => slag,
        "snag" [12, 13] Pure => snag,
        "snap" [12, 26, 27] Pure => snap,
        "snip" [6] Pure => recursive(snip),
        "weld" [12, 13] Pure => weld,
        "welp" [12, 13] Pure => recursive(weld),
        "zing" [6] Pure => recursive(zing),
    }
);

fn length(heap: &Heap, list: Noun) -> Result<u64, Refusal> {
    fold(heap, list, 0, |len, _| Ok(len + 1))
}

/// What follows the first `len` items of `list`, each of which is shown to `visit`.
#[inline(always)]
fn advance(
    heap: &Heap,
    mut list: Noun,
    len: u64,
    mut visit: impl FnMut(Noun) -> Result<(), Refusal>,
) -> JetResult {
    for _ in 0..len {
        let Some((item, rest)) = uncons(heap, list)? else { break };
        visit(item)?;
        list = rest;
    }
    Ok(list)
}

fn skip(heap: &Heap, list: Noun, len: u64) -> JetResult {
    advance(heap, list, len, |_| Ok(()))
}

/// `list`, with what follows its first `len` items passed through `change`.
#[inline(always)]
fn splice(heap: &Heap, list: Noun, len: u64, change: impl FnOnce(Noun) -> JetResult) -> JetResult {
    let mut front = Scratch::new();
    let rest = advance(heap, list, len, |item| Ok(front.push(heap, item)?))?;
    let changed = change(rest)?;
    Ok(if changed == rest { list } else { heap.prepend(&front, changed)? })
}

fn weld(heap: &Heap, [front, back]: [Noun; 2]) -> JetResult {
    splice(heap, front, u64::MAX, |_| Ok(back))
}

fn scag(heap: &Heap, [len, list]: [Noun; 2]) -> JetResult {
    splice(heap, list, count(len)?, |_| Ok(Noun::ZERO))
}

fn snip(heap: &Heap, [list]: [Noun; 1]) -> JetResult {
    splice(heap, list, length(heap, list)?.saturating_sub(1), |_| Ok(Noun::ZERO))
}

fn oust(heap: &Heap, [index, len, list]: [Noun; 3]) -> JetResult {
    splice(heap, list, count(index)?, |rest| skip(heap, rest, count(len)?))
}

fn snap(heap: &Heap, [list, index, item]: [Noun; 3]) -> JetResult {
    splice(heap, list, count(index)?, |rest| Ok(heap.cons(item, skip(heap, rest, 1)?)?))
}

fn into(heap: &Heap, [list, index, item]: [Noun; 3]) -> JetResult {
    splice(heap, list, count(index)?, |rest| Ok(heap.cons(item, rest)?))
}

fn slag(heap: &Heap, [len, list]: [Noun; 2]) -> JetResult {
    skip(heap, list, count(len)?)
}

fn snag(heap: &Heap, [index, list]: [Noun; 2]) -> JetResult {
    Ok(pair(heap, slag(heap, [index, list])?)?.0)
}

fn rear(heap: &Heap, [list]: [Noun; 1]) -> JetResult {
    fold(heap, list, None, |_, item| Ok(Some(item)))?.ok_or(Decline)
}

pub fn flop(heap: &Heap, [list]: [Noun; 1]) -> JetResult {
    fold(heap, list, Noun::ZERO, |reversed, item| Ok(heap.cons(item, reversed)?))
}

fn reap(heap: &Heap, [len, item]: [Noun; 2]) -> JetResult {
    afford_cells(heap, count(len)?)?;
    Ok((0..count(len)?).try_fold(Noun::ZERO, |list, _| heap.cons(item, list))?)
}

fn zing(heap: &Heap, [lists]: [Noun; 1]) -> JetResult {
    let mut front = Scratch::new();
    let last = fold(heap, lists, Noun::ZERO, |earlier, list| {
        gather(heap, earlier, &mut front).map(|()| list)
    })?;
    // The Hoon copies the last list too, so that must be proper even though it is shared here.
    length(heap, last)?;
    afford_cells(heap, front.len() as u64)?;
    Ok(heap.prepend(&front, last)?)
}

/// A scan for the places where one list occurs in another.
struct Search<'heap> {
    heap: &'heap Heap,
    needle: Noun,
    rest: Noun,
    index: u64,
}

impl<'heap> Search<'heap> {
    fn new(heap: &'heap Heap, [needle, haystack]: [Noun; 2]) -> Self {
        Search { heap, needle, rest: haystack, index: 0 }
    }

    /// The index of the next occurrence. An empty needle occurs nowhere.
    fn next(&mut self) -> Result<Option<Noun>, Refusal> {
        let heap = self.heap;
        let (mut needle, mut haystack) = (self.needle, self.rest);
        while needle != Noun::ZERO && haystack != Noun::ZERO {
            check_interrupt(heap)?;
            let (wanted, item);
            ((wanted, needle), (item, haystack)) = (pair(heap, needle)?, pair(heap, haystack)?);
            let matches = heap.equal(wanted, item);
            if !matches || needle == Noun::ZERO {
                (self.rest, self.index) = (pair(heap, self.rest)?.1, self.index + 1);
                if matches {
                    return Ok(Some(Noun::direct(self.index - 1)));
                }
                (needle, haystack) = (self.needle, self.rest);
            }
        }
        Ok(None)
    }
}

fn find(heap: &Heap, lists: [Noun; 2]) -> JetResult {
    unit(heap, Search::new(heap, lists).next()?)
}

fn fand(heap: &Heap, lists: [Noun; 2]) -> JetResult {
    let (mut search, mut found) = (Search::new(heap, lists), Scratch::new());
    while let Some(index) = search.next()? {
        found.push(heap, index)?;
    }
    Ok(heap.list(&found)?)
}
