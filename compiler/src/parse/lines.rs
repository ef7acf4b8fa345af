//! From offsets to lines and columns.

use std::cell::{Cell, OnceCell};

/// `$hair`: a line and a column, each counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The lines of a text, which are found when the first position is asked for.
pub struct Lines<'a> {
    text: &'a [u8],
    /// Where the text starts.
    pub origin: Position,
    /// Markdown can leave Hoon's count of columns too high. This is the offset where that last
    /// happened, and the excess, which lasts to the end of that line.
    skew: (usize, usize),
    starts: OnceCell<Vec<usize>>,
    /// The line that was last asked about, which the next question is likely to be about too.
    recent: Cell<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Lines<'a> {
        let origin = Position { line: 1, column: 1 };
        Lines { text, origin, skew: (0, 0), starts: OnceCell::new(), recent: Cell::new(0) }
    }

    #[inline]
    pub fn position(&self, offset: usize) -> Position {
        let starts = self.starts.get_or_init(|| {
            let ends = self.text.iter().enumerate().filter(|&(_, &byte)| byte == b'\n');
            [0].into_iter().chain(ends.map(|(end, _)| end + 1)).chain([usize::MAX]).collect()
        });
        let mut index = self.recent.get();
        index += usize::from(offset >= starts[index + 1]);
        if !(starts[index]..starts[index + 1]).contains(&offset) {
            index = starts.partition_point(|&start| start <= offset) - 1;
        }
        self.recent.set(index);
        let first = if index == 0 { self.origin.column } else { 1 };
        let skew = if (starts[index]..=offset).contains(&self.skew.0) { self.skew.1 } else { 0 };
        Position { line: self.origin.line + index, column: first + offset - starts[index] + skew }
    }

    /// Counts `columns` too many from `offset` to the end of its line.
    pub fn skew(&mut self, offset: usize, columns: usize) {
        let counted = self.position(offset).column + columns;
        self.skew = (0, 0);
        self.skew = (offset, counted - self.position(offset).column);
    }
}
