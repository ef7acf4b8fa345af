//! The Nock virtual machine.
//!
//! A formula starts in the reference interpreter. Called again, it is analysed and run as register
//! bytecode; once hot, it is handed to a [`NativeCompiler`]. All three tiers call the same routines,
//! and call each other freely, tail calls included. Jets and the native compiler are plugged in.

mod bytecode;
mod config;
mod fault;
mod hints;
mod jet;
mod jet_call;
mod listing;
mod machine;
mod memo;
pub mod native;
pub mod profile;
mod reference;
mod registrations;
mod routine;
mod safe_point;
mod shortcut;
mod stats;
mod tier;
mod virtualise;

pub use config::{Config, Console, Engine, SWITCHES, SetupError};
pub use fault::{Failure, Fault};
pub use fletch_ska::{BlockOp, FieldArm, FloatArm, FloatOp, Lowering, Pin, Prim};
pub use jet::{Body, Family, Jet, JetResult, Refusal, Shortcut};
pub use listing::{Listing, Stage};
pub use machine::Vm;
pub use native::NativeCompiler;
pub use profile::Activity;
pub use safe_point::{Interrupter, check_interrupt, stack_pointer};
pub use stats::Stats;
pub use virtualise::{Handler, Tone};
