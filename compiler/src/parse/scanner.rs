//! A place in the text, the ways to combine rules, and white space.
//!
//! A rule gives `None` when it fails, and stays where it got stuck. Only [`Scanner::attempt`] goes
//! back, and it notes how far the rule came. The furthest such place is where a syntax error is.

use std::ops::{Deref, DerefMut, Range, RangeInclusive};

use smallvec::{SmallVec, smallvec};

use super::lines::{Lines, Position};
use crate::{Failure, Problem};

/// `+pose`: the first of the rules that succeeds.
macro_rules! choice {
    ($scanner:expr, $($rule:expr),+ $(,)?) => {
        None$(.or_else(|| $scanner.attempt($rule)))+
    };
}

/// A short list, as most are.
pub type Items<T> = SmallVec<[T; 4]>;

/// Reads `text`, with whatever `State` its rules share.
pub struct Scanner<'a, State> {
    pub text: &'a [u8],
    pub at: usize,
    pub furthest: Furthest,
    pub lines: Lines<'a>,
    /// The spaces that start each line of the block being read, and are no part of it.
    pub margin: usize,
    /// The margin of the block that this one is in.
    outer_margin: usize,
    /// Where an earlier block has put its margin, which is the second field, on every empty line.
    padded: (Range<usize>, usize),
    state: State,
}

/// How far any rule has come.
#[derive(Clone, Copy, Default)]
pub struct Furthest {
    offset: usize,
    /// Blocks and markdown can name positions that no offset has.
    position: Position,
}

impl<State> Deref for Scanner<'_, State> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl<State> DerefMut for Scanner<'_, State> {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

impl From<Position> for Failure {
    fn from(Position { line, column }: Position) -> Failure {
        Problem::Syntax { line: line as u64, column: column as u64 }.into()
    }
}

/// `+prn`
pub fn is_printable(byte: u8) -> bool {
    byte >= b' ' && byte != 0x7f
}

/// Whether `byte` may continue a `+sym`.
pub fn is_plain(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')
}

/// `+alp`
pub fn is_wordlike(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-'
}

impl<'a, State> Scanner<'a, State> {
    pub fn new(text: &'a [u8], state: State) -> Self {
        let (furthest, lines) = (Furthest::default(), Lines::new(text));
        Scanner {
            text,
            at: 0,
            furthest,
            lines,
            margin: 0,
            outer_margin: 0,
            padded: (0..0, 0),
            state,
        }
    }

    /// The position that a spot would have here.
    #[inline]
    pub fn position(&self) -> Position {
        let Position { line, column } = self.lines.position(self.at);
        Position { line, column: column.saturating_sub(self.margin).max(1) }
    }

    /// The furthest position that any rule has come to, counting the margin.
    pub fn reach(&self) -> Position {
        self.lines.position(self.at.max(self.furthest.offset)).max(self.furthest.position)
    }

    /// Notes that a rule came as far as `position`, which counts the margin.
    pub fn reached(&mut self, position: Position) {
        self.furthest.position = self.furthest.position.max(position);
    }

    pub fn syntax_error(&self) -> Failure {
        self.reach().into()
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.at]
    }

    /// The next byte. The end reads as 0, which no rule takes.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    #[inline(always)]
    pub fn ahead(&self, distance: usize) -> u8 {
        self.text.get(self.at + distance).copied().unwrap_or(0)
    }

    /// Passes `byte` if it is next.
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.byte(byte).is_some()
    }

    /// `+just`
    #[inline(always)]
    pub fn byte(&mut self, byte: u8) -> Option<()> {
        self.byte_if(|next| next == byte).map(drop)
    }

    #[inline(always)]
    pub fn byte_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = *self.text.get(self.at).filter(|&&byte| wanted(byte))?;
        self.at += 1;
        Some(byte)
    }

    /// `+jest`
    #[inline(always)]
    pub fn exactly(&mut self, bytes: &[u8]) -> Option<()> {
        bytes.iter().try_for_each(|&byte| self.byte(byte))
    }

    /// Passes `bytes` if they are all next.
    #[inline(always)]
    pub fn eat_all(&mut self, bytes: &[u8]) -> bool {
        self.attempt(|s| s.exactly(bytes)).is_some()
    }

    #[inline(always)]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let len = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    /// The same, but at least one byte.
    pub fn take_some(&mut self, wanted: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        Some(self.take_while(wanted)).filter(|taken| !taken.is_empty())
    }

    /// `+stun` of one class of bytes.
    pub fn take(
        &mut self,
        count: RangeInclusive<usize>,
        wanted: impl Fn(u8) -> bool,
    ) -> Option<&'a [u8]> {
        let start = self.at;
        while self.at - start < *count.end() && self.byte_if(&wanted).is_some() {}
        count.contains(&(self.at - start)).then(|| self.since(start))
    }

    /// Passes any number of `byte`, and counts them.
    #[inline(always)]
    pub fn count(&mut self, byte: u8) -> usize {
        self.take_while(|next| next == byte).len()
    }

    /// Goes back to `start` from a rule that failed.
    #[inline(always)]
    pub fn retreat(&mut self, start: usize) {
        self.furthest.offset = self.furthest.offset.max(self.at);
        self.at = start;
    }

    /// `+punt`: `rule`, or else nothing is passed.
    #[inline(always)]
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = rule(self);
        if result.is_none() {
            self.retreat(start);
        }
        result
    }

    /// Whether `rule` would succeed, as `+less` and `+simu` ask. They forget how far a success came.
    #[inline]
    pub fn sees<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        let before = (self.at, self.furthest);
        let seen = self.attempt(rule).is_some();
        if seen {
            (self.at, self.furthest) = before;
        }
        seen
    }

    /// `+star`, for a rule that keeps its own results.
    #[inline(always)]
    pub fn repeat(&mut self, mut rule: impl FnMut(&mut Self) -> Option<()>) {
        while self.attempt(&mut rule).is_some() {}
    }

    /// `+star`
    pub fn star<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Option<T>) -> Items<T> {
        std::iter::from_fn(|| self.attempt(&mut rule)).collect()
    }

    /// `+plus`
    pub fn plus<T>(&mut self, rule: impl FnMut(&mut Self) -> Option<T>) -> Option<Items<T>> {
        self.most(|_| Some(()), rule)
    }

    /// `+most`
    #[inline]
    pub fn most<T>(
        &mut self,
        separator: impl Fn(&mut Self) -> Option<()>,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Items<T>> {
        let mut items: Items<T> = smallvec![item(self)?];
        self.repeat(|s| {
            separator(s)?;
            item(s).map(|next| items.push(next))
        });
        Some(items)
    }

    /// `+more`
    pub fn more<T>(
        &mut self,
        separator: impl Fn(&mut Self) -> Option<()>,
        item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Items<T> {
        self.attempt(|s| s.most(separator, item)).unwrap_or_default()
    }

    /// `rule`, after `prefix`.
    #[inline(always)]
    pub fn after<T>(
        &mut self,
        prefix: &[u8],
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.exactly(prefix)?;
        rule(self)
    }

    /// `+ifix`
    #[inline(always)]
    pub fn within<T>(
        &mut self,
        &[open, close]: &[u8; 2],
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let inside = self.after(&[open], rule)?;
        self.byte(close).map(|()| inside)
    }

    /// `+sym`
    #[inline]
    pub fn symbol(&mut self) -> Option<&'a [u8]> {
        self.peek().is_ascii_lowercase().then(|| self.take_while(is_plain))
    }

    #[inline(always)]
    pub fn ace(&mut self) -> Option<()> {
        self.byte(b' ')
    }

    pub fn comma(&mut self) -> Option<()> {
        self.exactly(b", ")
    }

    /// The end of a line. In a block, that takes in the margin of the next.
    #[inline(always)]
    pub fn newline(&mut self) -> Option<()> {
        if self.margin == 0 {
            return self.byte(b'\n');
        }
        let line = self.rest().strip_prefix(b"\n")?;
        let spaces = line.iter().take(self.margin).take_while(|&&byte| byte == b' ').count();
        let is_empty = line.get(spaces) == Some(&b'\n')
            && [0, self.outer_margin].contains(&spaces)
            && self.padding(self.at + 1 + spaces).is_none_or(|padding| padding >= self.margin);
        (spaces == self.margin || is_empty).then(|| self.at += 1 + spaces)
    }

    fn padding(&self, offset: usize) -> Option<usize> {
        self.padded.0.contains(&offset).then_some(self.padded.1)
    }

    /// The spaces that a block inside this one has left on the line that starts here.
    pub fn leftover_spaces(&self) -> usize {
        let padding = self.padding(self.at).filter(|_| self.peek() == b'\n');
        padding.map_or(0, |padding| padding.saturating_sub(self.margin))
    }

    /// `+iny` and `+inde`: `rule`, on lines that are indented as far as this place is.
    pub fn block<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (start, margins, padded) =
            (self.at, (self.outer_margin, self.margin), self.padded.clone());
        (self.outer_margin, self.margin) = (self.margin, self.margin + self.position().column - 1);
        if padded.1 == self.margin {
            self.padded = Default::default();
        }
        let result = rule(self);
        self.padded = padded;
        let reach = self.at.max(self.furthest.offset);
        if result.is_some() {
            self.pad();
        } else if reach > start && self.text.get(reach - 1..=reach) == Some(b"\n\n") {
            self.reached(Position { column: self.margin + 1, ..self.lines.position(reach) });
        }
        (self.outer_margin, self.margin) = margins;
        result
    }

    /// Hoon strips the margin from all the following lines that have it, and then puts it back on
    /// even the empty ones. Such a line is too short for a later block with a wider margin.
    fn pad(&mut self) {
        if self.margin > 0 && !self.padded.0.contains(&self.at) {
            let start = self.at;
            self.take_while(is_printable);
            while self.newline().is_some() {
                self.take_while(is_printable);
            }
            self.padded = (start..self.at + 1, self.margin);
            self.at = start;
        }
    }

    /// The rest of a line, and its end.
    pub fn line(&mut self) -> Option<&'a [u8]> {
        let line = self.take_while(is_printable);
        self.newline().map(|()| line)
    }

    /// `+vul`
    pub fn comment(&mut self) -> Option<()> {
        self.after(b"::", Self::line).map(drop)
    }

    /// `+gaw`
    pub fn blanks(&mut self) {
        self.blanks_with(Self::comment);
    }

    #[inline(always)]
    fn blanks_with(&mut self, comment: impl Fn(&mut Self) -> Option<()>) {
        loop {
            self.count(b' ');
            let passed = match self.peek() {
                b'\n' => self.newline(),
                b':' => self.attempt(&comment),
                _ => None,
            };
            if passed.is_none() {
                return;
            }
        }
    }

    /// `+gap`
    pub fn gap(&mut self) -> Option<()> {
        self.gap_with(Self::comment)
    }

    /// A gap, with only what `comment` takes for comments.
    #[inline(always)]
    pub fn gap_with(&mut self, comment: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        let spaced = self.eat(b' ');
        match self.peek() {
            b' ' if spaced => {}
            b'\n' => self.newline()?,
            _ => comment(self)?,
        }
        self.blanks_with(comment);
        Some(())
    }

    /// `+gay`
    pub fn optional_gap(&mut self) {
        self.attempt(Self::gap);
    }

    /// `+dog`, `+dof` and `+doh`: a mark inside a literal, after which the line may be broken.
    pub fn joint(&mut self, mark: &[u8]) -> Option<()> {
        self.exactly(mark).map(|()| self.optional_gap())
    }

    /// `+gon`: `\` and `/` may break a line inside a literal.
    pub fn continuation(&mut self) -> Option<()> {
        self.attempt(|s| s.joint(b"\\").and_then(|()| s.byte(b'/')));
        Some(())
    }

    /// A gap and `==`.
    pub fn terminator(&mut self) -> Option<()> {
        self.gap()?;
        self.exactly(b"==")
    }
}
