//! Nouns from text, such as `[1 2.000 0xff %tas 'cord' "tape" /a/path ~ @FILE]`.

use ibig::UBig;

use crate::{Heap, Noun, OutOfMemory};

/// Converting a longer decimal would take time out of proportion. Hexadecimal has no limit.
const MOST_DECIMAL_DIGITS: usize = 1 << 20;

/// Why some text is not a noun.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {problem}")]
pub struct ParseError {
    /// The line of the fault, from 1.
    pub line: usize,
    /// Its column in characters, from 1.
    pub column: usize,
    /// What is wrong there.
    pub problem: String,
}

impl ParseError {
    /// A `problem` at the place that follows the text `before`.
    pub fn after(before: &str, problem: String) -> ParseError {
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        ParseError { line, column, problem }
    }
}

impl Heap {
    /// The noun that `text` spells. `@FILE` is refused.
    pub fn parse(&self, text: &str) -> Result<Noun, ParseError> {
        self.parse_with(text, |_| Err("a file cannot be named here".into()))
    }

    /// The noun that `text` spells, where `@FILE` stands for whatever `load` gives for `FILE`.
    pub fn parse_with(
        &self,
        text: &str,
        mut load: impl FnMut(&str) -> Result<Noun, String>,
    ) -> Result<Noun, ParseError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut parser = Parser { heap: self, load: &mut load, rest: text, token: text };
        parser.noun().map_err(|Problem(problem)| {
            ParseError::after(&text[..text.len() - parser.token.len()], problem)
        })
    }
}

struct Problem(String);

impl From<OutOfMemory> for Problem {
    fn from(error: OutOfMemory) -> Problem {
        Problem(error.to_string())
    }
}

fn problem<T>(text: impl Into<String>) -> Result<T, Problem> {
    Err(Problem(text.into()))
}

struct Parser<'a> {
    heap: &'a Heap,
    load: &'a mut dyn FnMut(&str) -> Result<Noun, String>,
    rest: &'a str,
    /// The text from the token that a problem would be blamed on.
    token: &'a str,
}

impl<'a> Parser<'a> {
    fn noun(&mut self) -> Result<Noun, Problem> {
        let mut items = Vec::new();
        // Where each open bracket's items start, and the text from that bracket.
        let mut open = Vec::new();
        while let Some(first) = self.next_token() {
            if first != ']' && open.is_empty() && !items.is_empty() {
                return problem("text follows the noun; a cell needs brackets, as in [1 2]");
            }
            let item = match first {
                '[' => {
                    self.heap.push_scratch(&mut open, (items.len(), self.token))?;
                    self.rest = &self.rest[1..];
                    continue;
                }
                ']' => {
                    let Some((start, bracket)) = open.pop() else {
                        return problem("this ']' closes nothing");
                    };
                    if items.len() < start + 2 {
                        self.token = bracket;
                        return problem("a cell needs at least two items");
                    }
                    self.rest = &self.rest[1..];
                    let cell = self.heap.tuple(&items[start..])?;
                    items.truncate(start);
                    cell
                }
                '\'' => self.heap.atom_from_bytes(&self.quoted(b'\'')?)?,
                '"' => self.heap.tape(&self.quoted(b'"')?)?,
                _ => self.word()?,
            };
            self.heap.push_scratch(&mut items, item)?;
        }
        if let Some((_, bracket)) = open.pop() {
            self.token = bracket;
            return problem("this '[' is never closed");
        }
        items.pop().map_or_else(|| problem("expected a noun"), Ok)
    }

    /// Skips spaces and comments, and gives the character after them.
    fn next_token(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with("::") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        self.token = self.rest;
        self.rest.chars().next()
    }

    fn word(&mut self) -> Result<Noun, Problem> {
        let ends = |&(at, c): &(usize, char)| {
            c.is_whitespace() || c == '[' || c == ']' || self.rest[at..].starts_with("::")
        };
        let len = self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at);
        let word;
        (word, self.rest) = self.rest.split_at(len);
        let in_term = |c: &u8| c.is_ascii_lowercase() || c.is_ascii_digit() || *c == b'-';
        match word.as_bytes() {
            b"~" if self.rest.starts_with('[') => problem("a list is written [1 2 ~]"),
            b"~" | b"%$" | b"%.y" | b"&" => Ok(Noun::ZERO),
            b"%.n" | b"|" => Ok(Noun::NO),
            [b'0'..=b'9', ..] => self.number(word),
            [b'%', b'0'..=b'9', ..] => self.number(&word[1..]),
            [b'%', term @ ..] if !term.is_empty() && term.iter().all(in_term) => {
                Ok(self.heap.atom_from_bytes(term)?)
            }
            [b'%', ..] => problem("a term has only a-z, 0-9 and '-'; other text goes in 'quotes'"),
            [b'/', ..] => {
                let knots = word[1..].split_terminator('/');
                let knots = knots.map(|knot| self.heap.atom_from_bytes(knot.as_bytes()));
                Ok(self.heap.list(&knots.collect::<Result<Vec<_>, _>>()?)?)
            }
            [b'@', _, ..] => (self.load)(&word[1..]).map_err(Problem),
            _ => problem(format!(
                "{:?} is not a noun; expected a number, %term, 'cord', \"tape\", /path, ~, @FILE or [",
                word.chars().take(24).collect::<String>()
            )),
        }
    }

    fn number(&self, word: &str) -> Result<Noun, Problem> {
        let (radix, group, body) = match word.strip_prefix("0x") {
            Some(body) => (16, 4, body),
            None => (10, 3, word),
        };
        if let Some(stray) = body.chars().find(|&c| c != '.' && !c.is_digit(radix)) {
            return problem(format!("a number cannot hold {stray:?}"));
        }
        if let Ok(value) = u64::from_str_radix(body, radix) {
            return Ok(self.heap.atom(value)?);
        }
        // A dot is never a decimal point, so 1.5 must not pass for 15.
        let grouped = body.split_once('.').is_none_or(|(first, rest)| {
            (1..=group).contains(&first.len())
                && !first.starts_with('0')
                && rest.split('.').all(|digits| digits.len() == group)
        });
        if !grouped {
            return problem(format!("dots in this number must part groups of {group} digits"));
        }
        let digits = body.replace('.', "");
        if radix == 10 && digits.len() > MOST_DECIMAL_DIGITS {
            return problem(format!(
                "a decimal may have {MOST_DECIMAL_DIGITS} digits; use hexadecimal or @FILE"
            ));
        }
        match UBig::from_str_radix(&digits, radix) {
            Ok(value) => Ok(self.heap.atom_from_bytes(&value.to_le_bytes())?),
            Err(_) => problem("this number has no digits"),
        }
    }

    /// The bytes between a pair of `quote`s on one line, with Hoon's escapes undone.
    fn quoted(&mut self, quote: u8) -> Result<Vec<u8>, Problem> {
        let (mut bytes, mut at) = (Vec::new(), 1);
        loop {
            let (byte, len) = match self.rest.as_bytes()[at..] {
                [] | [b'\n' | b'\r', ..] => return problem("this quote is not closed on its line"),
                [b'\\', escaped @ (b'\\' | b'\'' | b'"'), ..] => (escaped, 2),
                [b'\\', ..] => {
                    let hex = self.rest.get(at + 1..at + 3).filter(|hex| !hex.starts_with('+'));
                    let Some(byte) = hex.and_then(|hex| u8::from_str_radix(hex, 16).ok()) else {
                        self.token = &self.rest[at..];
                        return problem(r"an escape is \\, a quote, or two hex digits as in \0a");
                    };
                    (byte, 3)
                }
                [byte, ..] if byte == quote => {
                    self.rest = &self.rest[at + 1..];
                    return Ok(bytes);
                }
                [byte, ..] => (byte, 1),
            };
            bytes.push(byte);
            at += len;
        }
    }
}

impl Heap {
    /// The list of `bytes`, which Hoon calls a tape.
    pub fn tape(&self, bytes: &[u8]) -> Result<Noun, OutOfMemory> {
        let mut bytes = bytes.iter().rev();
        bytes.try_fold(Noun::ZERO, |rest, &byte| self.cons(Noun::direct(byte.into()), rest))
    }
}
