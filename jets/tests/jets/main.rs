//! Jets against simple models, and against answers worked out from the Hoon.

mod atoms;
mod bench;
mod containers;
mod floats;
mod gates;
mod hoon_answers;
mod interrupts;
mod lists;
mod long_atoms;
mod text;
mod zkvm;
