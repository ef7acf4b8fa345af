//! Owned nouns.
//!
//! A [`Value`] belongs to no heap and no thread. [`to_noun`] and [`from_noun`] copy it into a heap
//! and out of one, and keep what is shared shared. Parsing, printing, jam, cue and the mug are the
//! heap's, run on a copy.

mod convert;
mod copy;
mod scratch;
mod value;

pub use convert::{FromValue, ShapeError};
pub use copy::{Copies, from_noun, to_noun};
pub use value::Value;
