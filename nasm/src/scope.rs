//! The names of the subject's parts.

use fletch_noun::{Heap, Noun};
use ibig::UBig;
use rustc_hash::FxHashMap;

use crate::tokens::{Result, Token, Tokens, problem, problem_at, quoted};

/// Each use of a name spells out the way to it, so without a bound a text could square in size.
const MOST_STEPS: usize = 10_000;

pub struct Scope<'a> {
    heap: &'a Heap,
    /// Each name's axis, and the value of `pushed` at which it had that axis.
    names: FxHashMap<&'a str, (Noun, usize)>,
    /// How many values the macros around this place have put in front of the subject.
    pushed: usize,
}

impl<'a> Scope<'a> {
    pub fn new(heap: &'a Heap) -> Self {
        Scope { heap, names: FxHashMap::default(), pushed: 0 }
    }

    /// Reads what follows `:subject`, and binds its names.
    pub fn declare(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        // A leaf of the shape is an index into this, whose first entry is for `_`.
        let mut leaves = vec![None];
        let (mut items, mut open) = (Vec::new(), Vec::new());
        while !open.is_empty() || items.is_empty() {
            let item = match (tokens.next()?, open.last()) {
                (Token::Mark("{"), _) => {
                    self.heap.push_scratch(&mut open, items.len())?;
                    continue;
                }
                (Token::Mark("}"), Some(&start)) if start < items.len() => {
                    open.pop();
                    self.heap.tuple(items.drain(start..).as_slice())?
                }
                (Token::Mark("_"), _) => Noun::ZERO,
                (Token::Word(name), _) if name.starts_with('.') => {
                    self.heap.push_scratch(&mut leaves, Some((name, tokens.start)))?;
                    Noun::direct(leaves.len() as u64 - 1)
                }
                _ => return tokens.expected("a `.name`, `_` or `{` in the subject"),
            };
            self.heap.push_scratch(&mut items, item)?;
        }
        let mut pending = vec![(items[0], UBig::from(1u8))];
        while let Some((shape, axis)) = pending.pop() {
            check_depth(&axis)?;
            if let Some((head, tail)) = self.heap.cell(shape) {
                pending.extend([(tail, (&axis << 1) + 1u8), (head, axis << 1)]);
            } else if let Some((name, at)) = shape.as_direct().and_then(|it| leaves[it as usize]) {
                self.bind(name, at, self.heap.atom_from_bytes(&axis.to_le_bytes())?)?;
            }
        }
        Ok(())
    }

    /// Enters the body of an opcode 8.
    pub fn push(&mut self) {
        self.pushed += 1;
    }

    /// Leaves it, and forgets the `name` that its value had.
    pub fn pop(&mut self, name: Option<&str>) {
        self.pushed -= 1;
        name.map(|name| self.names.remove(name));
    }

    /// Gives `axis` the `name` that is written at byte `at`.
    pub fn bind(&mut self, name: &'a str, at: usize, axis: Noun) -> Result<()> {
        match self.names.insert(name, (axis, self.pushed)) {
            Some(_) => problem_at(at, format!("{} already names something here", quoted(name))),
            None => Ok(()),
        }
    }

    /// Where `name` is now.
    pub fn axis(&self, name: &str) -> Result<Noun> {
        let Some(&(axis, then)) = self.names.get(name) else {
            return problem(format!("no `:subject` or `#let` names {}", quoted(name)));
        };
        let axis = UBig::from_le_bytes(self.heap.words(axis).expect("an axis is an atom").bytes());
        // One step to the tail for each value pushed since, and then the old steps.
        let tails = (UBig::from(1u8) << (self.pushed - then)) - 1u8;
        let axis = (tails << axis.bit_len()) + axis;
        check_depth(&axis)?;
        Ok(self.heap.atom_from_bytes(&axis.to_le_bytes())?)
    }
}

fn check_depth(axis: &UBig) -> Result<()> {
    match axis.bit_len() - 1 {
        ..=MOST_STEPS => Ok(()),
        _ => problem(format!("a named part may be at most {MOST_STEPS} steps into the subject")),
    }
}
