//! Jets: native code that stands in for hinted arms of hoon-138 and of Nockchain's libraries.
//!
//! A jet gives exactly what its Hoon gives, or declines and leaves the answer to the Nock. So it
//! reads at least what the Hoon reads, and declines on any shape it did not expect. It also
//! declines where the Hoon crashes, which keeps the Hoon's own trace.
//! The Nock of `+bend` departs from its own source, and there the jet follows the source.
//!
//! Arms that compile to a few instructions, such as `+need` and `+cell`, have no jet: inlining them
//! is faster than any call.

#[macro_use]
mod table;

mod arithmetic;
mod axes;
mod big;
mod bit_string;
mod bits;
mod compiler;
mod compiler_memo;
mod containers;
mod floats;
mod hardware_floats;
mod hashes;
mod limbs;
mod limits;
mod lists;
mod operands;
mod order;
mod parsers;
mod serial;
mod ships;
mod text;
mod traversals;
mod treap;
mod virtualisation;
mod x86;
mod zkvm;

use fletch_vm::Family;
pub use zkvm::{PINS, ZKVM};

/// The names that turn off the tuned paths of the jets.
pub const SWITCHES: &[&str] =
    &["vectors", "avx512", "threads", "digest-cache", "constraint-cache", "divisor-cache"];

/// Every jet for hoon-138.
pub static HOON: &[&Family] = &[
    &arithmetic::FAMILY,
    &axes::FAMILY,
    &bits::FAMILY,
    &order::FAMILY,
    &hashes::FAMILY,
    &lists::FAMILY,
    &serial::FAMILY,
    &containers::SETS,
    &containers::MAPS,
    &compiler::FAMILY,
    &compiler_memo::FAMILY,
    &virtualisation::FAMILY,
    &text::FAMILY,
    &ships::FAMILY,
    &floats::FAMILY,
    &traversals::FAMILY,
    &parsers::FAMILY,
];
