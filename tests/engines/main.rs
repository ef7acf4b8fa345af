//! The three engines against each other, and against what Nock and `+mink` prescribe.

#[path = "../common/formulas.rs"]
mod formulas;

mod agreement;
mod budgets;
mod field;
mod floats;
mod machine;
mod semantics;
