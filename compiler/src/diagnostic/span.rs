//! Places in source text.

use std::fmt;

use fletch_noun::{Heap, Noun};

/// A line and a column. Both count from 1, and columns count bytes.
pub type Position = (u64, u64);

/// A `$spot`, as plain data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// The file's path as spots have it, such as `/apps/miner.hoon`. The prelude's is empty.
    pub path: String,
    /// Where it starts.
    pub start: Position,
    /// Just past its end.
    pub end: Position,
}

impl Span {
    /// The one character at `position`.
    pub fn at(path: impl Into<String>, position: Position) -> Span {
        Span { path: path.into(), start: position, end: position }
    }

    /// Reads `spot`, if it is one.
    pub fn read(heap: &Heap, spot: Noun) -> Option<Span> {
        let [knots, start, end] = heap.fields(spot)?;
        let position = |pair| {
            let (line, column) = heap.cell(pair)?;
            line.as_direct().zip(column.as_direct())
        };
        let (start, end, mut path) = (position(start)?, position(end)?, Vec::new());
        for knot in heap.items(knots) {
            path.push(b'/');
            path.extend(heap.words(knot)?.bytes());
        }
        Some(Span { path: String::from_utf8_lossy(&path).into_owned(), start, end })
    }

    /// Whether all of `other` is in this one.
    pub fn contains(&self, other: &Span) -> bool {
        self.path == other.path && self.start <= other.start && other.end <= self.end
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "the prelude" } else { &self.path };
        write!(f, "{}:{}:{}", super::render::printable(path), self.start.0, self.start.1)
    }
}
