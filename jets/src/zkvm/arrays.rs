//! Packed arrays, and the lists that they are made from.
//!
//! A row of a `$mary` is handed about as a packed atom of its own, except that a row of one word is
//! that bare word. Arms that only read do not look at the other rows, nor ask what is in the field.

use std::ops::Range;

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult};
use fletch_zk::{Belt, slices};

use super::convert::{belt, items, list_of, listing, pack_words, unpack, unpack_words};
use super::shapes::is_based;
use crate::bits::rip;
use crate::limits::afford_cells;
use crate::operands::{direct, pair, words};

pub static FAMILY: Family = family!("arrays",
    ZEKE {
        "range" [6] Pure => range,
        "based-noun" [6] Pure => |heap, [tree]: [Noun; 1]| is_based(heap, tree).map(Noun::flag),
        "rip-correct" [12, 13] Pure => |heap: &Heap, [bite, atom]: [Noun; 2]| match atom {
            Noun::ZERO => Ok(heap.list(&[atom])?),
            _ => rip(heap, [bite, atom]),
        },
        "init-bpoly" [6] Pure => init_bpoly,
        "bpoly-to-list" [6] Pure => |heap, [bpoly]: [Noun; 1]| match pair(heap, bpoly)? {
            (Noun::ZERO, _) => Err(Decline),
            (len, data) => Mary::new(heap, [Noun::direct(1), len, data])?.list(heap),
        },
        "mary-to-list" [6] Pure => |heap, [mary]: [Noun; 1]| Mary::read(heap, mary)?.list(heap),
        "do-init-mary" [12, 13] Pure => |heap, [step, rows]: [Noun; 2]| {
            stack(heap, direct(step)?, &items(heap, rows)?)
        },
        "zing-bpolys" [6] Pure => |heap, [list]: [Noun; 1]| zing(heap, list, 1),
        "zing-fpolys" [6] Pure => |heap, [list]: [Noun; 1]| zing(heap, list, 3),
        "transpose-bpolys" [6] Pure => |heap, [mary]: [Noun; 1]| {
            transpose(heap, [Noun::direct(1), mary])
        },
    },
    [ZEKE "mary-utils"] {
        "fet" [6, 30] Pure => fet,
        "lift-elt" [6, 30] Pure => lift,
    },
    [ZEKE "ave"] {
        "snag" [6, 30] Pure => |heap, [index, mary]: [Noun; 2]| {
            item(heap, Mary::read(heap, mary)?.row(index)?)
        },
        "snag-as-bpoly" [6, 30] Pure => |heap, [index, mary]: [Noun; 2]| {
            let row = Mary::read(heap, mary)?.row(index)?;
            Ok(heap.cons(Noun::direct(row.len() as u64), pack_words(heap, &[row])?)?)
        },
        "swag" [12, 13, 30] Pure => swag,
        "weld" [6, 30] Pure => weld,
        "weld-step" [6, 30] Pure => weld_step,
        "snoc" [6, 30] Pure => snoc,
        "zero-extend" [6, 30] Pure => zero_extend,
        "transpose" [6, 30] Pure => transpose,
    },
    EXT_FIELD {
        "init-fpoly" [6] Pure => |heap, [list]: [Noun; 1]| {
            Ok(pair(heap, stack(heap, 3, &items(heap, list)?)?)?.1)
        },
    }
);

/// A `$mary` whose words may be outside the field.
#[derive(Clone, Copy)]
struct Mary<'heap> {
    step: usize,
    len: usize,
    words: &'heap [u64],
}

impl<'heap> Mary<'heap> {
    fn read(heap: &'heap Heap, mary: Noun) -> Result<Self, Refusal> {
        Mary::new(heap, heap.fields(mary).ok_or(Decline)?)
    }

    fn new(heap: &'heap Heap, [step, len, data]: [Noun; 3]) -> Result<Self, Refusal> {
        let (step, len) = (direct(step)?, direct(len)?);
        let words = unpack_words(heap, data, step.saturating_mul(len))?;
        (step != 0).then_some(Mary { step: step as usize, len: len as usize, words }).ok_or(Decline)
    }

    /// These, if they are all in the field.
    fn checked(self) -> Result<Self, Refusal> {
        Belt::from_words(self.words).map(|_| self).ok_or(Decline)
    }

    fn list(self, heap: &Heap) -> JetResult {
        listing(heap, self.words.chunks_exact(self.step).map(|row| item(heap, row)))
    }

    fn rows(self, rows: Range<usize>) -> &'heap [u64] {
        &self.words[rows.start * self.step..rows.end * self.step]
    }

    fn row(self, index: Noun) -> Result<&'heap [u64], Refusal> {
        let index = direct(index)? as usize;
        (index < self.len).then(|| self.rows(index..index + 1)).ok_or(Decline)
    }
}

/// The `$mary` whose rows of `step` words are in `parts`.
fn joined(heap: &Heap, step: usize, parts: &[&[u64]]) -> JetResult {
    let len = parts.iter().map(|part| part.len()).sum::<usize>() / step;
    let [step, len] = [step, len].map(|count| Noun::direct(count as u64));
    Ok(heap.tuple(&[step, len, pack_words(heap, parts)?])?)
}

/// The `$mary` of `len` rows of `step` words, which start as zeros and which `fill` writes.
fn filled(heap: &Heap, step: usize, len: usize, fill: impl FnOnce(&mut [u64])) -> JetResult {
    let size = step.saturating_mul(len);
    let data = heap.build_atom(size.saturating_add(1), |words| {
        fill(&mut words[..size]);
        words[size] = 1;
    })?;
    Ok(heap.tuple(&[heap.atom(step as u64)?, heap.atom(len as u64)?, data])?)
}

/// The atom for one row.
fn item(heap: &Heap, row: &[u64]) -> JetResult {
    if let &[word] = row { Ok(heap.atom(word)?) } else { pack_words(heap, &[row]) }
}

/// The `$mary` of `rows`, of which there must be some, all in the field. A row of one word may be
/// packed or bare.
fn stack(heap: &Heap, step: u64, rows: &[Noun]) -> JetResult {
    let is_row = |&row| (step == 1 && belt(heap, row).is_ok()) || unpack(heap, row, step).is_ok();
    if step == 0 || rows.is_empty() || !rows.iter().all(is_row) {
        return Err(Decline);
    }
    filled(heap, step as usize, rows.len(), |words| {
        for (out, &row) in words.chunks_exact_mut(step as usize).zip(rows) {
            let row = heap.words(row).expect("a row is an atom");
            out.iter_mut().zip(row.iter()).for_each(|(out, &word)| *out = word);
        }
    })
}

fn zing(heap: &Heap, polynomials: Noun, degree: u64) -> JetResult {
    let len = direct(pair(heap, pair(heap, polynomials)?.0)?.0)?;
    let rows = list_of(heap, polynomials, |heap, polynomial| Ok(pair(heap, polynomial)?.1))?;
    stack(heap, len.saturating_mul(degree), &rows)
}

fn init_bpoly(heap: &Heap, [list]: [Noun; 1]) -> JetResult {
    let words = list_of(heap, list, |heap, item| heap.as_u64(item).ok_or(Decline))?;
    let words: &[u64] = if words.is_empty() { &[0] } else { &words };
    Ok(heap.cons(Noun::direct(words.len() as u64), pack_words(heap, &[words])?)?)
}

fn range(heap: &Heap, [bounds]: [Noun; 1]) -> JetResult {
    let (from, to) = heap.cell(bounds).unwrap_or((Noun::ZERO, bounds));
    let range = direct(from)?..direct(to)?;
    if range.is_empty() && bounds.is_cell() {
        return Err(Decline);
    }
    afford_cells(heap, range.end - range.start)?;
    listing(heap, range.map(|number| Ok(Noun::direct(number))))
}

fn fet(heap: &Heap, [atom, step]: [Noun; 2]) -> JetResult {
    let (words, step) = (words(heap, atom)?, direct(step)?);
    let len = words.len().max(1) as u64;
    Ok(Noun::flag((len == step + 1 || (len, step) == (1, 1)) && Belt::from_words(&words).is_some()))
}

fn lift(heap: &Heap, [atom, step]: [Noun; 2]) -> JetResult {
    let word = heap.as_u64(atom).ok_or(Decline)?;
    match direct(step)? as usize {
        0 => Err(Decline),
        1 => Ok(atom),
        step => Ok(heap.build_atom(step + 1, |words| (words[0], words[step]) = (word, 1))?),
    }
}

/// An empty slice is left to the Hoon, which gives a row of zeros for it.
fn swag(heap: &Heap, [from, len, mary]: [Noun; 3]) -> JetResult {
    let (mary, from) = (Mary::read(heap, mary)?, direct(from)? as usize);
    let rows = from..mary.len.min(from + direct(len)? as usize);
    if rows.is_empty() { Err(Decline) } else { joined(heap, mary.step, &[mary.rows(rows)]) }
}

fn weld(heap: &Heap, [back, front]: [Noun; 2]) -> JetResult {
    let front = Mary::read(heap, front)?;
    let back = Mary::read(heap, back)?.checked()?;
    if front.step != back.step {
        return Err(Decline);
    }
    joined(heap, front.step, &[front.words, back.words])
}

fn weld_step(heap: &Heap, [right, left]: [Noun; 2]) -> JetResult {
    let left = Mary::read(heap, left)?.checked()?;
    let right = Mary::read(heap, right)?.checked()?;
    // A bare word on the right leaves each welded row without a last word, and the Hoon crashes.
    if left.len != right.len || right.step == 1 {
        return Err(Decline);
    }
    let step = left.step + right.step;
    filled(heap, step, left.len, |words| {
        for (at, row) in words.chunks_exact_mut(step).enumerate() {
            row[..left.step].copy_from_slice(left.rows(at..at + 1));
            row[left.step..].copy_from_slice(right.rows(at..at + 1));
        }
    })
}

fn snoc(heap: &Heap, [last, mary]: [Noun; 2]) -> JetResult {
    let mary = Mary::read(heap, mary)?;
    if mary.step == 1 {
        return joined(heap, 1, &[mary.words, &[belt(heap, last)?.get()]]);
    }
    joined(heap, mary.step, &[mary.words, Belt::as_words(unpack(heap, last, mary.step as u64)?)])
}

fn zero_extend(heap: &Heap, [more, mary]: [Noun; 2]) -> JetResult {
    let mary = Mary::read(heap, mary)?;
    filled(heap, mary.step, mary.len + direct(more)? as usize, |words| {
        words[..mary.words.len()].copy_from_slice(mary.words);
    })
}

fn transpose(heap: &Heap, [size, mary]: [Noun; 2]) -> JetResult {
    let (mary, size) = (Mary::read(heap, mary)?, direct(size)? as usize);
    if mary.len == 0 || !mary.step.is_multiple_of(size) {
        return Err(Decline);
    }
    let width = mary.step / size;
    filled(heap, mary.len * size, width, |words| slices::transpose(mary.words, width, size, words))
}
