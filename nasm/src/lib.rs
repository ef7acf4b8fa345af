//! Nock assembly: the nockasm notation, to nouns and back.
//!
//! The tree form is for people, and has names and macros. The DAG form writes each distinct part
//! once, so it can hold a kernel. Either gives back exactly the noun that it was made from.
//!
//! ```
//! let heap = fletch_noun::Heap::new(1 << 24)?;
//! let formula = fletch_nasm::assemble(&heap, ":subject {.a .b} (%inc .b)")?;
//! assert_eq!(heap.print(formula, 80).text, "[4 0 3]");
//! assert_eq!(fletch_nasm::disassemble(&heap, formula)?, "(%inc (%slot 3))\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dag;
mod expand;
mod forms;
mod scope;
mod tokens;
mod tree;

use fletch_noun::{Heap, Noun, OutOfMemory, ParseError};

pub use dag::dag_text;
pub use tree::tree_text;

use crate::tokens::{Token, Tokens};

/// The most text that [`disassemble`] writes as a tree.
const LARGEST_TREE: usize = 1 << 20;

/// The noun that `text` spells, in either form.
pub fn assemble(heap: &Heap, text: &str) -> Result<Noun, ParseError> {
    let mut tokens = Tokens::new(text);
    let noun = match tokens.peek() {
        Ok(Token::Word(dag::HEADER)) => dag::read(heap, &mut tokens),
        _ => expand::program(heap, &mut tokens),
    };
    noun.map_err(|problem| tokens.locate(problem))
}

/// Whether `text` starts by naming the parts of its subject, and so is meant as a formula.
pub fn declares_subject(text: &str) -> bool {
    matches!(Tokens::new(text).peek(), Ok(Token::Word(expand::SUBJECT)))
}

/// `noun`, read as a formula: in the tree form if that is small, and otherwise in the DAG form.
pub fn disassemble(heap: &Heap, noun: Noun) -> Result<String, OutOfMemory> {
    tree_text(heap, noun, LARGEST_TREE).map_or_else(|| dag_text(heap, noun), Ok)
}
