//! The NockApp host.
//!
//! A [`Kernel`] applies events and gives their effects as nouns; it touches no file. [`perform`]
//! carries out the standard effects. Whatever fails becomes a [`Crash`] that a person can read.

mod call;
mod crash;
mod effects;
mod export;
pub mod files;
mod kernel;
mod tank;
mod trace;

pub use call::{evaluate, kick, slam};
pub use crash::Crash;
pub use effects::{Reaction, perform};
pub use export::{ExportError, ExportedState};
pub use kernel::{Kernel, Poke, Poked};
pub use tank::render_tank;
pub use trace::{Frame, Trace};
