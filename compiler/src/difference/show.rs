//! Differences as text. Nouns are written much as Hoon would, and cut to fit a line.

use std::fmt::{self, Display, Formatter};

use fletch_noun::{Heap, Noun, Side};

use super::{Comparison, ITEMS_BEFORE, Sighting};
use crate::diagnostic::Span;

/// How much is written of an axis, of an atom, of a differing part and of each of its neighbours.
const SHOWN_STEPS: usize = 4096;
const SHOWN_BYTES: usize = 32;
const PART_WIDTH: usize = 56;
const NEIGHBOUR_WIDTH: usize = 16;

/// The way from the root of a noun to a part. It is shown as a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis(pub Vec<Side>);

impl Display for Axis {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let number = |first: u64, sides: &[Side]| {
            sides.iter().fold(first, |axis, &side| axis << 1 | u64::from(side == Side::Tail))
        };
        let steps = self.0.len();
        if steps < 64 {
            return write!(f, "{}", number(1, &self.0));
        }
        let (first, rest) = self.0.split_at(steps % 4);
        write!(f, "{:#x}", number(1, first))?;
        rest.chunks(4).take(SHOWN_STEPS / 4).try_for_each(|it| write!(f, "{:x}", number(0, it)))?;
        if rest.len() > SHOWN_STEPS {
            write!(f, "... ({steps} steps)")?;
        }
        Ok(())
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        for super::Difference { axis, spot, sides: [left, right] } in &self.differences {
            match spot {
                Some(spot) => write!(f, "{gap}{spot}\n  axis {axis}")?,
                None => write!(f, "{gap}axis {axis}")?,
            }
            write!(f, "\n  - {left}\n  + {right}")?;
            gap = "\n\n";
        }
        match self.others {
            0 => Ok(()),
            others => write!(f, "{gap}and {others} more"),
        }
    }
}

impl Display for Sighting {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let what = if self.is_syntax { "syntax" } else { "code" };
        write!(f, "{}: {what} at axis {}", extent(&self.spot), self.axis)
    }
}

pub(super) fn extent(span: &Span) -> String {
    format!("{span} to {}:{}", span.end.0, span.end.1)
}

/// Each of two `parts`, within the `cells` of the tuple around it, which run from the inside out.
pub(super) fn sides(heap: &Heap, parts: [Noun; 2], cells: &[([Noun; 2], Side)]) -> [String; 2] {
    let differing = match parts.map(|part| heap.words(part)) {
        [Some(left), Some(right)] => atoms([left.bytes(), right.bytes()]),
        _ => parts.map(|part| brief(heap, part, PART_WIDTH)),
    };
    [0, 1].map(|at| {
        let half = |(nouns, _): &([Noun; 2], Side)| heap.cell(nouns[at]).expect("it was opened");
        let before = cells.iter().filter(|cell| cell.1 == Side::Tail);
        let mut items: Vec<_> = before.map(|it| brief(heap, half(it).0, NEIGHBOUR_WIDTH)).collect();
        if items.len() > ITEMS_BEFORE {
            items.splice(ITEMS_BEFORE.., ["...".into()]);
        }
        items.reverse();
        items.push(differing[at].clone());
        if let Some(cell) = cells.first().filter(|cell| cell.1 == Side::Head) {
            items.extend(tuple(heap, half(cell).1, NEIGHBOUR_WIDTH));
        }
        if cells.is_empty() { items.concat() } else { format!("[{}]", items.join(" ")) }
    })
}

/// `noun` in about `width` columns. The width shrinks at each level, which bounds the recursion.
fn brief(heap: &Heap, noun: Noun, width: usize) -> String {
    match heap.words(noun) {
        Some(words) => {
            let as_text = is_text(words.bytes());
            atom(words.bytes(), 0, if as_text { width.max(16) } else { width.max(16) / 2 }, as_text)
        }
        None => format!("[{}]", tuple(heap, noun, width.saturating_sub(2)).join(" ")),
    }
}

fn tuple(heap: &Heap, noun: Noun, mut width: usize) -> Vec<String> {
    let mut items = Vec::new();
    for rest in std::iter::successors(Some(noun), |&rest| heap.tail(rest)) {
        if width == 0 {
            items.push("...".into());
            break;
        }
        // One item leaves some room for the next.
        let item = brief(heap, heap.head(rest).unwrap_or(rest), width * 2 / 3);
        width = width.saturating_sub(item.len() + 1);
        items.push(item);
    }
    items
}

/// Two unequal atoms in the same style, from near the first byte at which they differ.
fn atoms(both: [&[u8]; 2]) -> [String; 2] {
    let same = both[0].iter().zip(both[1]).take_while(|(a, b)| a == b).count();
    let from = if same < SHOWN_BYTES { 0 } else { same - SHOWN_BYTES / 2 };
    let as_text = both.iter().all(|bytes| is_text(bytes) || bytes.is_empty());
    both.map(|bytes| match bytes.len() {
        0 => "0".into(),
        len if len > SHOWN_BYTES => {
            format!(
                "{} ({len} bytes; byte {same} differs)",
                atom(bytes, from, SHOWN_BYTES, as_text)
            )
        }
        _ => atom(bytes, from, SHOWN_BYTES, as_text),
    })
}

/// An atom, or `most` of its bytes, starting at `from`.
fn atom(bytes: &[u8], from: usize, most: usize, as_text: bool) -> String {
    let shown = &bytes[from..bytes.len().min(from + most)];
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    let (low, high) = (dots(from > 0), dots(from + shown.len() < bytes.len()));
    if as_text && is_term(bytes) {
        format!("%{}", bytes.escape_ascii())
    } else if as_text {
        let escaped = String::from_utf8_lossy(shown).replace('\\', r"\\").replace('\'', r"\'");
        format!("'{low}{}{high}'", escaped.replace('\n', r"\0a"))
    } else if bytes.len() <= 8 {
        let digits = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)).to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join(".")
    } else {
        let digits: String = shown.iter().rev().map(|byte| format!("{byte:02x}")).collect();
        format!("0x{high}{digits}{low}")
    }
}

/// Short atoms are often printable by chance, so more is asked of them.
fn is_text(bytes: &[u8]) -> bool {
    match bytes.len() {
        ..3 => is_term(bytes),
        3 => is_term(bytes) || bytes.iter().all(u8::is_ascii_alphabetic),
        _ => bytes.iter().all(|it| matches!(it, b' '..=b'~' | b'\n')),
    }
}

pub(super) fn is_term(bytes: &[u8]) -> bool {
    matches!(bytes, [b'a'..=b'z', _, ..])
        && bytes.len() <= SHOWN_BYTES
        && bytes.iter().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
