//! Writing the tree form. A part goes on one line if it fits, and else has a line for each operand.

use std::fmt::Write;

use fletch_noun::{Heap, Noun};
use ibig::UBig;
use smallvec::smallvec;

use crate::forms::{Form, Kind, Operands, RAW};

const WIDTH: usize = 76;

/// A longer atom is written in hexadecimal, which takes only linear time.
const MOST_DECIMAL_BYTES: usize = 2048;

/// `noun` as a formula in the tree form, unless that takes more than `limit` bytes.
pub fn tree_text(heap: &Heap, noun: Noun, limit: usize) -> Option<String> {
    let mut writer = Writer { heap, text: String::new() };
    // Each open part, the indent of its operands, and how many brackets follow its last.
    let mut open: Vec<(Part, usize, usize)> = Vec::new();
    let (mut next, mut indent, mut closers) = ((Kind::Formula, noun), 0, 0);
    loop {
        let start = writer.text.len();
        if writer.wide(next, start + WIDTH.saturating_sub(indent + closers)).is_none() {
            writer.text.truncate(start);
            open.extend(writer.begin(next).map(|part| (part, indent + 2, closers + 1)));
        }
        loop {
            if writer.text.len() >= limit {
                return None;
            }
            let Some((part, inside, after_last)) = open.last_mut() else {
                return Some(writer.text + "\n");
            };
            let Some(operand) = part.next(heap) else {
                writer.text.push(part.closer);
                open.pop();
                continue;
            };
            (next, indent) = (operand, *inside);
            closers = if part.is_finished() { *after_last } else { 0 };
            match part.follows_bracket() {
                true => writer.text.push(' '),
                false => writer.text.extend(["\n", &" ".repeat(indent)]),
            }
            break;
        }
    }
}

/// What is between a pair of brackets.
struct Part {
    operands: Operands,
    taken: usize,
    /// What is left of a tuple of data, which comes after the operands.
    rest: Option<Noun>,
    closer: char,
}

impl Part {
    fn next(&mut self, heap: &Heap) -> Option<(Kind, Noun)> {
        self.taken += 1;
        self.operands.get(self.taken - 1).copied().or_else(|| {
            let rest = self.rest?;
            self.rest = heap.tail(rest);
            Some((Kind::Data, heap.head(rest).unwrap_or(rest)))
        })
    }

    fn is_finished(&self) -> bool {
        self.taken >= self.operands.len() && self.rest.is_none()
    }

    /// Whether the operand that was just taken is the first thing in a cell.
    fn follows_bracket(&self) -> bool {
        self.taken == 1 && self.closer == ']'
    }
}

struct Writer<'heap> {
    heap: &'heap Heap,
    text: String,
}

impl Writer<'_> {
    /// Writes a part on one line, and gives up once the text passes `end`. Each level of this
    /// recursion writes something, so a line's width bounds it.
    fn wide(&mut self, (kind, noun): (Kind, Noun), end: usize) -> Option<()> {
        let least = self.heap.words(noun).map_or(1, |atom| atom.bytes().len());
        (self.text.len() + least <= end).then_some(())?;
        if let Some(mut part) = self.begin((kind, noun)) {
            while let Some(operand) = part.next(self.heap) {
                if !part.follows_bracket() {
                    self.text.push(' ');
                }
                self.wide(operand, end)?;
            }
            self.text.push(part.closer);
        }
        (self.text.len() <= end).then_some(())
    }

    /// Writes an atom, or else the opening of a part.
    fn begin(&mut self, (kind, noun): (Kind, Noun)) -> Option<Part> {
        let (name, operands, rest) = match (kind, self.heap.cell(noun)) {
            (Kind::Formula, Some((head, tail))) if head.is_cell() => {
                (None, smallvec![(kind, head), (kind, tail)], None)
            }
            (Kind::Formula, _) => match Form::of(self.heap, noun) {
                Some((form, operands)) if form.is_in_trees() => (Some(form.name), operands, None),
                _ => (Some(RAW), smallvec![(Kind::Data, noun)], None),
            },
            (_, Some(_)) => (None, Operands::new(), Some(noun)),
            (_, None) => {
                self.atom(self.heap.words(noun)?.bytes());
                return None;
            }
        };
        self.text.extend(name.map_or(["[", ""], |name| ["(%", name]));
        Some(Part { operands, taken: 0, rest, closer: if name.is_some() { ')' } else { ']' } })
    }

    fn atom(&mut self, bytes: &[u8]) {
        let is_plain = |&byte: &u8| matches!(byte, b' '..=b'~') && byte != b'\'';
        if bytes.len() > 1 && bytes.iter().all(is_plain) {
            self.text.extend(["'", &String::from_utf8_lossy(bytes), "'"]);
        } else if bytes.len() > MOST_DECIMAL_BYTES {
            _ = write!(self.text, "{:#x}", UBig::from_le_bytes(bytes));
        } else {
            let digits = UBig::from_le_bytes(bytes).to_string();
            for (index, digit) in digits.char_indices() {
                if index > 0 && (digits.len() - index).is_multiple_of(3) {
                    self.text.push('.');
                }
                self.text.push(digit);
            }
        }
    }
}
