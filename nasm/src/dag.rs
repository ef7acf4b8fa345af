//! The DAG form: a numbered line for each distinct part, which refers only to earlier lines.
//!
//! ```text
//! :nockasm-dag 1
//! @0 slot 1
//! @1 inc @0
//! @2 cell @1 @1
//! @root @2
//! ```

use std::fmt::Write;

use fletch_noun::{Heap, Noun, OutOfMemory, Table};
use ibig::UBig;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::forms::{Form, Kind, Operands, RAW};
use crate::tokens::{self, Token, Tokens, atom, problem, quoted};

pub const HEADER: &str = ":nockasm-dag";

/// `noun` as a formula in the DAG form. It is interned on the way, to find its repeats.
pub fn dag_text(heap: &Heap, noun: Noun) -> Result<String, OutOfMemory> {
    let root = (Kind::Formula, heap.intern(noun)?);
    let mut labels = Labels { large: Table::new(heap, [0; 2]), small: FxHashMap::default() };
    let (mut text, mut count) = (format!("{HEADER} 1\n"), 0);
    let mut pending = vec![root];
    while let Some(&node) = pending.last() {
        let (name, operands) = line(heap, node);
        let is_unwritten = |&(kind, noun): &_| kind != Kind::Axis && *labels.of((kind, noun)) == 0;
        if let Some(operand) = operands.iter().copied().find(is_unwritten) {
            heap.push_scratch(&mut pending, operand)?;
            continue;
        }
        text.push('@');
        decimal(&mut text, count.into());
        text.extend([" ", name]);
        for (kind, noun) in operands {
            text.push_str(if kind == Kind::Axis { " " } else { " @" });
            match (kind, heap.as_u64(noun)) {
                (Kind::Axis, Some(value)) => decimal(&mut text, value),
                (Kind::Axis, None) => {
                    let words = heap.words(noun).expect("an axis is an atom");
                    _ = write!(text, "{:#x}", UBig::from_le_bytes(words.bytes()));
                }
                _ => decimal(&mut text, (*labels.of((kind, noun)) - 1).into()),
            }
        }
        text.push('\n');
        if text.len() as u64 > heap.budget().remaining() {
            return Err(OutOfMemory);
        }
        count += 1;
        *labels.of(node) = count;
        pending.pop();
    }
    Ok(text + &format!("@root @{}\n", count - 1))
}

/// The kind of line for a noun, and its operands. Those of [`Kind::Axis`] are written in place.
fn line(heap: &Heap, (kind, noun): (Kind, Noun)) -> (&'static str, Operands) {
    match (kind, heap.cell(noun)) {
        (Kind::Formula, Some((head, tail))) if head.is_cell() => {
            ("cell", smallvec![(kind, head), (kind, tail)])
        }
        (Kind::Formula, _) => match Form::of(heap, noun) {
            Some((form, operands)) => (form.name, operands),
            None => (RAW, smallvec![(Kind::Data, noun)]),
        },
        (_, Some((head, tail))) => ("cell", smallvec![(Kind::Data, head), (Kind::Data, tail)]),
        (_, None) => ("atom", smallvec![(Kind::Axis, noun)]),
    }
}

/// One more than each noun's label as data and as a formula, or 0.
struct Labels {
    large: Table<[u32; 2]>,
    small: FxHashMap<Noun, [u32; 2]>,
}

impl Labels {
    fn of(&mut self, (kind, noun): (Kind, Noun)) -> &mut u32 {
        let both = match noun.is_direct() {
            true => self.small.entry(noun).or_default(),
            false => &mut self.large[noun],
        };
        &mut both[usize::from(kind == Kind::Formula)]
    }
}

fn decimal(text: &mut String, value: u64) {
    text.push_str(itoa::Buffer::new().format(value));
}

pub fn read(heap: &Heap, tokens: &mut Tokens) -> tokens::Result<Noun> {
    tokens.next()?;
    tokens.expect(Token::Atom("1"), "version 1 of the DAG form")?;
    let mut reader = Reader { heap, tokens, nodes: Vec::new() };
    loop {
        let label = match reader.tokens.next()? {
            Token::Label(digits) => label(digits)?,
            Token::Word("@root") => break,
            _ => return reader.tokens.expected("a label, such as `@7`, or `@root`"),
        };
        if let Some((last, _)) = reader.nodes.last().filter(|last| last.0 >= label) {
            return problem(format!("labels must increase, and this one follows @{last}"));
        }
        let noun = reader.node()?;
        heap.push_scratch(&mut reader.nodes, (label, noun))?;
    }
    let root = reader.operand()?;
    tokens.expect(Token::End, "nothing after the root")?;
    Ok(root)
}

struct Reader<'a, 'text> {
    heap: &'a Heap,
    tokens: &'a mut Tokens<'text>,
    /// In the order of their labels.
    nodes: Vec<(usize, Noun)>,
}

impl Reader<'_, '_> {
    fn node(&mut self) -> tokens::Result<Noun> {
        match self.tokens.next()? {
            Token::Word("cell") => {
                let (head, tail) = (self.operand()?, self.operand()?);
                Ok(self.heap.cons(head, tail)?)
            }
            Token::Word("atom") => self.operand_of(Kind::Axis),
            Token::Word(RAW) => self.operand(),
            Token::Word(name) if let Some(form) = Form::named(name) => {
                let operands = form.kinds.iter().map(|&kind| self.operand_of(kind));
                let operands = operands.collect::<Result<SmallVec<[_; 3]>, _>>()?;
                Ok(form.build(self.heap, &operands)?)
            }
            _ => self.tokens.expected("`atom`, `cell`, `nock` or an operation such as `inc`"),
        }
    }

    fn operand_of(&mut self, kind: Kind) -> tokens::Result<Noun> {
        match (kind, self.operand()?) {
            (Kind::Axis, noun) if noun.is_cell() => self.tokens.expected("an atom"),
            (Kind::Formula, noun) if noun.is_atom() => self.tokens.expected("a formula's label"),
            (_, noun) => Ok(noun),
        }
    }

    fn operand(&mut self) -> tokens::Result<Noun> {
        let label = match self.tokens.next()? {
            Token::Atom(text) => return atom(self.heap, text),
            Token::Label(digits) => label(digits)?,
            _ => return self.tokens.expected("a label or an atom"),
        };
        // Unless the text has been edited, a label is the number of its line.
        let index = match self.nodes.get(label) {
            Some(node) if node.0 == label => Ok(label),
            _ => self.nodes.binary_search_by_key(&label, |node| node.0),
        };
        index
            .map(|at| self.nodes[at].1)
            .or_else(|_| problem(format!("no earlier line is @{label}")))
    }
}

fn label(digits: &str) -> tokens::Result<usize> {
    digits.parse().or_else(|_| problem(format!("the label {} is too large", quoted(digits))))
}
