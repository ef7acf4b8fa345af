//! The polynomials that a valid trace makes zero, compiled so that they share their products.
//!
//! A constraint arrives multiplied out, as a sum of terms. Most of a term is the same in every row:
//! its coefficient, its challenges and its terminals. So a [`Program`] has two parts. The first runs
//! once for a proof, and adds up the terms that differ only in those. The second is a [`Circuit`],
//! which runs for each row and makes each product of columns once, from a shorter one.

mod circuit;
mod compile;
mod composition;
mod opening;

pub use circuit::Circuit;
pub use compile::{Builder, Monomial, Product, Program, Symbol};
pub use composition::{Group, Kind, Table, compose, compose_at};
pub use opening::Openings;
