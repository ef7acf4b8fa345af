//! The NockApp host.
//!
//! A [`Kernel`] applies events and gives their effects as nouns, in memory or in a data directory.
//! [`effects`] carries out the standard effects. Whatever fails becomes a [`Crash`] that a person
//! can read.

mod arms;
mod batch;
mod call;
mod crash;
mod durable;
pub mod effects;
mod error;
mod export;
pub mod files;
mod kernel;
mod seams;
mod setup;
mod tank;
mod trace;

pub use arms::{Core, Poke, Step};
pub use batch::Batch;
pub use call::{evaluate, kick, slam};
pub use crash::Crash;
pub use error::KernelError;
pub use export::{ExportError, ExportedState};
pub use fletch_pma::Error as StorageError;
pub use kernel::{Kernel, Poked};
pub use seams::{HasVm, Load, Wiring};
pub use setup::Setup;
pub use tank::{Layout, harmless, render_tank, render_tank_as};
pub use trace::{Frame, Trace};
