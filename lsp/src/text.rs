//! A file's text, and the three ways to name a place in it: a byte offset, the compiler's line and
//! byte column, and the protocol's line and UTF-16 column.

use std::ops::Range;
use std::sync::OnceLock;

use fletch_compiler::build::clean;
use fletch_compiler::diagnostic::Position;

use crate::outline::{self, Arm};

/// Text as the compiler reads it: with no byte-order mark, and with LF for CRLF.
pub struct Text {
    pub bytes: Vec<u8>,
    line_starts: Vec<usize>,
    /// Whether the editor counts a byte-order mark at the start of the first line.
    has_mark: bool,
    arms: OnceLock<Vec<Arm>>,
}

pub fn is_in_name(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')
}

impl Text {
    /// An editor's buffer.
    pub fn sent(text: &str) -> Text {
        Text { has_mark: text.starts_with('\u{feff}'), ..Text::saved(text.as_bytes()) }
    }

    /// A file, whose byte-order mark an editor would hide.
    pub fn saved(bytes: &[u8]) -> Text {
        let bytes = clean(bytes);
        let ends = bytes.iter().enumerate().filter(|(_, byte)| matches!(byte, b'\n' | b'\r'));
        let line_starts = [0].into_iter().chain(ends.map(|(end, _)| end + 1)).collect();
        Text { bytes, line_starts, has_mark: false, arms: OnceLock::new() }
    }

    /// This text with `edits` made, which are in order.
    pub fn edited(&self, edits: &[(Range<usize>, String)]) -> Text {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for (range, new) in edits {
            bytes.extend([&self.bytes[copied..range.start], new.as_bytes()].concat());
            copied = range.end;
        }
        Text::saved(&[&bytes, &self.bytes[copied..]].concat())
    }

    /// In the order of the text.
    pub fn arms(&self) -> &[Arm] {
        self.arms.get_or_init(|| outline::arms(&self.bytes))
    }

    /// The arm whose name starts at `offset`.
    pub fn arm_at(&self, offset: usize) -> Option<&Arm> {
        let index = self.arms().binary_search_by_key(&offset, |arm| arm.name_range.start);
        Some(&self.arms()[index.ok()?])
    }

    /// Whether `name` is anywhere in it, other than inside a longer name.
    pub fn spells(&self, name: &str) -> bool {
        let words = self.bytes.split(|&byte| !is_in_name(byte));
        words
            .filter_map(|word| word.strip_suffix(name.as_bytes()))
            .any(|before| !before.iter().any(u8::is_ascii_lowercase))
    }

    /// The line with this index, without its end. Past the last, it is empty.
    pub fn line(&self, index: usize) -> Range<usize> {
        let start = self.line_starts.get(index).map_or(self.bytes.len(), |&start| start);
        start..self.line_starts.get(index + 1).map_or(self.bytes.len(), |next| next - 1)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    pub fn offset(&self, (line, column): Position) -> usize {
        let line = self.line(line.saturating_sub(1) as usize);
        line.end.min(line.start + column.saturating_sub(1) as usize)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        (line as u64 + 1, (offset - self.line_starts[line]) as u64 + 1)
    }

    pub fn offset_of_cursor(&self, cursor: lsp_types::Position) -> usize {
        let line = self.line(cursor.line as usize);
        let mut units = self.hidden_units(cursor.line as usize);
        let is_there = |&offset: &usize| {
            let own = utf16_units(self.bytes[offset]);
            units += own;
            own > 0 && units > cursor.character
        };
        line.clone().find(is_there).unwrap_or(line.end)
    }

    pub fn range(&self, range: Range<usize>) -> lsp_types::Range {
        let cursor = |offset| {
            let line = self.line_of(offset);
            let before = self.bytes[self.line_starts[line]..offset].iter().copied();
            let character = self.hidden_units(line) + before.map(utf16_units).sum::<u32>();
            lsp_types::Position { line: line as u32, character }
        };
        lsp_types::Range { start: cursor(range.start), end: cursor(range.end) }
    }

    fn hidden_units(&self, line: usize) -> u32 {
        (line == 0 && self.has_mark).into()
    }
}

/// The UTF-16 length of the character that starts with `byte`, or 0 if none does.
fn utf16_units(byte: u8) -> u32 {
    match byte {
        0x80..0xc0 => 0,
        0xf0.. => 2,
        _ => 1,
    }
}

/// What two versions of a text share at either end.
#[derive(Clone, Copy)]
pub struct Drift {
    prefix: usize,
    /// Where the shared end starts in the older, and in the newer.
    suffixes: [usize; 2],
}

impl Drift {
    pub fn between(old: &[u8], new: &[u8]) -> Drift {
        let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
        let shared = ends.take_while(|(a, b)| a == b).count();
        Drift { prefix, suffixes: [old.len() - shared, new.len() - shared] }
    }

    /// Where a `range` of the older text is now, unless it was changed.
    pub fn forward(self, range: Range<usize>) -> Option<Range<usize>> {
        let [old, new] = self.suffixes;
        match () {
            _ if range.end <= self.prefix => Some(range),
            _ => (range.start >= old).then(|| range.start - old + new..range.end - old + new),
        }
    }

    /// Where an `offset` of the newer text was, or else where the change starts.
    pub fn back(self, offset: usize) -> usize {
        let [old, new] = self.suffixes;
        if offset >= new { offset - new + old } else { offset.min(self.prefix) }
    }
}
