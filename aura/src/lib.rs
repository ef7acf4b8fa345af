//! What Hoon's atoms mean, as far as both the jets and the compiler's parser need to know.

pub mod digit;
pub mod float;
pub mod ship;
