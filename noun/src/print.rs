//! Nouns as text: decimal atoms in brackets, within a size bound.

use std::fmt::{self, Write};

use ibig::UBig;

use crate::{Heap, Noun};

/// A printed noun.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// The text. It ends in `...` if it is not `complete`.
    pub text: String,
    /// Whether the whole noun is there, so that [`Heap::parse`] would give it back.
    pub complete: bool,
}

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Heap {
    /// `noun` as text, cut short at the last whole atom or bracket within `limit` bytes.
    pub fn print(&self, noun: Noun, limit: usize) -> Printed {
        let mut text = String::new();
        let complete = self.print_within(noun, limit, &mut text).is_some();
        if !complete {
            text.push_str("...");
        }
        Printed { text, complete }
    }

    fn print_within(&self, mut noun: Noun, limit: usize, text: &mut String) -> Option<()> {
        // What is left of each open tuple, or nothing if its last item is being printed.
        let mut open = Vec::new();
        loop {
            while let Some((head, tail)) = self.cell(noun) {
                (text.len() < limit).then(|| text.push('['))?;
                open.push(Some(tail));
                noun = head;
            }
            self.print_atom(noun, limit, text)?;
            noun = loop {
                let Some(rest) = open.pop() else { return Some(()) };
                (text.len() < limit).then(|| text.push(if rest.is_some() { ' ' } else { ']' }))?;
                if let Some(rest) = rest {
                    open.push(self.tail(rest));
                    break self.head(rest).unwrap_or(rest);
                }
            };
        }
    }

    fn print_atom(&self, atom: Noun, limit: usize, text: &mut String) -> Option<()> {
        let (words, start) = (self.words(atom)?, text.len());
        match atom.as_direct() {
            Some(value) => write!(text, "{value}").ok()?,
            // Ten bits make more than three digits, so this one need not be converted to be refused.
            None if words.bit_len() / 10 * 3 > (limit - start) as u64 => return None,
            None => write!(text, "{}", UBig::from_le_bytes(words.bytes())).ok()?,
        }
        if text.len() > limit {
            text.truncate(start);
            return None;
        }
        Some(())
    }
}
