//! Nouns and the memory they live in.
//!
//! A [`Noun`] is one word: a small atom, or an offset into a [`Heap`]. Everything here works on
//! nouns as graphs, and nothing recurses on the native stack without a bound.

mod arena;
mod atom;
mod aura;
mod axis;
mod bit_reader;
mod bit_writer;
mod collect;
mod cue;
mod equal;
pub mod formula;
mod heap;
mod image;
pub mod index;
mod intern;
mod jam;
pub mod layout;
mod memory;
mod mug;
mod node;
mod noun;
pub mod order;
mod parse;
mod print;
mod scratch;
mod stored;
mod table;

pub use atom::Words;
pub use aura::aura_fits;
pub use axis::{Path, Side};
pub use collect::CollectorStats;
pub use cue::CueError;
pub use heap::{Heap, Mark};
pub use intern::WEAK_HASH_MASK;
pub use memory::{Budget, Growth, Mapping, OutOfMemory, Region};
pub use mug::{mug_of_bytes, mug_of_cell, mug_of_mug, murmur3};
pub use noun::Noun;
pub use parse::ParseError;
pub use print::Printed;
pub use stored::Stored;
pub use table::Table;
