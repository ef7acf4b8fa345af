//! Hoon inside the process.
//!
//! The compiler needs a deep stack, and its nouns live in a VM, so a session has a `thread` of its
//! own. The public types are handles that send it jobs, which are done at the `desk`. Between jobs
//! it frees `memory`, by moving what the handles hold.

mod desk;
mod handles;
mod hoon;
mod memory;
mod syntax;
mod tank;
mod thread;
mod ty;

pub use fletch_compiler::ut::Access;
pub use handles::{Trap, Vase};
pub use hoon::Hoon;
pub use syntax::{IntoSyntax, Syntax};
pub use tank::Tank;
pub use ty::Type;

/// The switch for remembering compilations and copies.
const MEMO: &str = "cache-vases";
/// The switch for moving to a fresh VM.
const RENEWAL: &str = "renewal";

pub(crate) const SWITCHES: [&str; 2] = [MEMO, RENEWAL];
