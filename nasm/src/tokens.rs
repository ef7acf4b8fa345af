//! The words and marks of the text, and where in it a problem lies.

use std::borrow::Cow;

use fletch_noun::{Heap, Noun, OutOfMemory, ParseError};
use ibig::UBig;

/// Converting a longer decimal would take time out of proportion. Hexadecimal has no limit.
const MOST_DECIMAL_DIGITS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'text> {
    /// A bracket, `=`, `=>` or `_`.
    Mark(&'text str),
    /// With any sigil: `in`, `.name`, `%inc`, `#let`, `:subject`, `@root`.
    Word(&'text str),
    /// A number, or a cord with its quotes.
    Atom(&'text str),
    /// `@7`, without the `@`.
    Label(&'text str),
    End,
}

/// A fault, and the byte that it is blamed on if that is not the latest token's first.
pub struct Problem(Option<usize>, String);

pub type Result<T> = std::result::Result<T, Problem>;

impl From<OutOfMemory> for Problem {
    fn from(error: OutOfMemory) -> Problem {
        Problem(None, error.to_string())
    }
}

pub fn problem<T>(text: impl Into<String>) -> Result<T> {
    Err(Problem(None, text.into()))
}

pub fn problem_at<T>(at: usize, text: impl Into<String>) -> Result<T> {
    Err(Problem(Some(at), text.into()))
}

/// Enough of a user's `word` to know it by.
pub fn quoted(word: &str) -> String {
    let more = if word.chars().nth(40).is_some() { "..." } else { "" };
    format!("`{}{more}`", word.chars().take(40).collect::<String>().escape_debug())
}

pub struct Tokens<'text> {
    text: &'text str,
    /// Where the latest token starts and ends.
    pub start: usize,
    end: usize,
}

impl<'text> Tokens<'text> {
    pub fn new(text: &'text str) -> Self {
        Tokens { text: text.strip_prefix('\u{feff}').unwrap_or(text), start: 0, end: 0 }
    }

    pub fn peek(&self) -> Result<Token<'text>> {
        Tokens { ..*self }.next()
    }

    pub fn next(&mut self) -> Result<Token<'text>> {
        let bytes = self.text.as_bytes();
        let run = |from: usize, is_in: fn(u8) -> bool| {
            from + bytes[from..].iter().take_while(|&&byte| is_in(byte)).count()
        };
        let mut start = self.end;
        loop {
            match bytes.get(start) {
                Some(b' ' | b'\t' | b'\n' | b'\r') => start += 1,
                Some(b';') => start = run(start, |byte| byte != b'\n' && byte != b'\r'),
                _ => break,
            }
        }
        self.start = start;
        let word_end = || run(start + 1, |it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
        let (token, end): (fn(&'text str) -> Token<'text>, _) = match bytes[start..] {
            [] => (|_| Token::End, start),
            [b'@', b'0'..=b'9', ..] => {
                (|text| Token::Label(&text[1..]), run(start + 1, |it| it.is_ascii_digit()))
            }
            [b'=', b'>', ..] => (Token::Mark, start + 2),
            [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'=' | b'_', ..] => (Token::Mark, start + 1),
            [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                (Token::Atom, run(start + 2, |it| it.is_ascii_hexdigit() || b"._".contains(&it)))
            }
            [b'0'..=b'9', ..] => {
                (Token::Atom, run(start, |it| it.is_ascii_digit() || b"._".contains(&it)))
            }
            [b'\'', ..] => match run(start + 1, |byte| byte != b'\'') {
                close if close < bytes.len() => (Token::Atom, close + 1),
                _ => return problem_at(start, "this quote is never closed"),
            },
            [b'.' | b'%' | b'#' | b':' | b'@', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]
            | [b'a'..=b'z' | b'A'..=b'Z', ..] => (Token::Word, word_end()),
            [b':', b':', ..] => return problem_at(start, "a comment starts with `;`"),
            _ => {
                let stray = self.text[start..].chars().next().unwrap_or_default();
                return problem_at(start, format!("unexpected {stray:?}"));
            }
        };
        self.end = end;
        Ok(token(&self.text[start..end]))
    }

    /// Takes the next token if it is `token`.
    pub fn eat(&mut self, token: Token) -> Result<bool> {
        Ok(self.peek()? == token && self.next()? == token)
    }

    /// Takes the next token, which must be `token`, known to people as `name`.
    pub fn expect(&mut self, token: Token, name: &str) -> Result<()> {
        if self.next()? == token { Ok(()) } else { self.expected(name) }
    }

    /// Refuses the latest token.
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        match &self.text[self.start..self.end] {
            "" => problem(format!("expected {what}, but the text ends")),
            found => problem(format!("expected {what}, found {}", quoted(found))),
        }
    }

    pub fn locate(&self, Problem(at, problem): Problem) -> ParseError {
        let before = with_plain_line_ends(&self.text[..at.unwrap_or(self.start)]);
        ParseError::after(&before, problem)
    }
}

fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text.into(),
    }
}

/// The value of a [`Token::Atom`].
pub fn atom(heap: &Heap, text: &str) -> Result<Noun> {
    if let Ok(value) = text.parse() {
        return Ok(heap.atom(value)?);
    }
    if let Some(cord) = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return Ok(heap.atom_from_bytes(with_plain_line_ends(cord).as_bytes())?);
    }
    let (radix, digits) = text.strip_prefix("0x").map_or((10, text), |digits| (16, digits));
    let digits = digits.replace(['.', '_'], "");
    if radix == 10 && digits.len() > MOST_DECIMAL_DIGITS {
        return problem(format!(
            "a decimal may have {MOST_DECIMAL_DIGITS} digits; use hexadecimal"
        ));
    }
    let value = UBig::from_str_radix(&digits, radix).expect("the token holds only digits");
    Ok(heap.atom_from_bytes(&value.to_le_bytes())?)
}
