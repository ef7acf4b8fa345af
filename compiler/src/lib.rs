//! A native compiler for hoon-138.
//!
//! Syntax, types and formulas are the very nouns that Hoon's compiler would make, all interned in a
//! [`Store`]. So equality is a word compare, memo keys are exact, and nothing is converted on its
//! way to the engine or into an artifact.

#[macro_use]
mod tagged;

mod arm_names;
pub mod ast;
mod axis;
pub mod build;
pub mod desugar;
pub mod diagnostic;
pub mod difference;
mod failure;
mod formula;
pub mod jets;
mod musk;
pub mod parse;
mod placed;
#[path = "../prelude/mod.rs"]
pub mod prelude;
pub mod print;
mod store;
mod treap;
pub mod ty;
pub mod ut;
mod workspace;

pub use arm_names::{ArmNames, Whereabouts};
pub use failure::{Failure, Limit, Problem, Result};
pub use store::{IntoNoun, Store};
pub use workspace::Workspace;
