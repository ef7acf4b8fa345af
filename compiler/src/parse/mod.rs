//! The parser: `+vast`, as recursive descent over bytes.
//!
//! Each rule tries what its arm tries, in the same order. That alone gives Hoon's trees, its spots
//! and the positions of its errors. Expressions that took work are remembered, so trying one again
//! after backtracking costs nothing.

#[macro_use]
mod scanner;

mod cores;
mod docs;
mod header;
mod irregular;
mod lines;
mod literal;
mod markdown;
mod paragraph;
mod paths;
mod quoted;
mod runes;
mod sail;
mod specs;
mod tree;
mod wings;

use fletch_noun::Noun;

pub use header::{Import, Imports, Rune};
pub(crate) use literal::spell_atom;
pub use tree::MAX_DEPTH;

use crate::{Result, Store};
use scanner::Scanner;
use tree::Parser;

/// The settings of `+vang`.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// The path that spots name, and that `%` and `=` in a path stand for. It is interned.
    pub path: Noun,
    /// Whether each expression is wrapped in its spot.
    pub debug: bool,
    /// Whether doc comments are kept.
    pub docs: bool,
}

/// `+vest`: the one expression that is the whole of `text`.
pub fn ream(store: &Store, text: &[u8], dialect: Dialect) -> Result {
    Parser::start(store, text, dialect).whole(Parser::tall)
}

/// The imports at the top of a file. The rest of it is not read.
pub fn imports(text: &[u8]) -> Result<Imports> {
    let mut scanner = Scanner::new(text, ());
    let imports = scanner.header();
    match scanner.stray_import() {
        true => Err(scanner.syntax_error()),
        false => Ok(imports),
    }
}

/// The `%tssg` of the expressions that follow a file's imports, as hoonc's `+pile-rule` gives it.
pub fn file(store: &Store, text: &[u8], dialect: Dialect) -> Result {
    body(Parser::start(store, text, dialect))
}

/// The same, with [placed names](crate::placed).
pub(crate) fn file_with_places(store: &Store, text: &[u8], dialect: Dialect) -> Result {
    let mut parser = Parser::start(store, text, dialect);
    parser.places = true;
    body(parser)
}

fn body(parser: Parser) -> Result {
    parser.whole(|p| {
        p.header();
        p.tagged("tssg", |p| p.list(Parser::gap, Parser::tall))
    })
}
