//! A fast Nock runtime for Nockchain kernels.
//!
//! | To | Use |
//! |---|---|
//! | make nouns and take them apart | [`Value`] |
//! | run a kernel, in memory or on disk | [`App`], with any [`drivers`] |
//! | evaluate Nock, or run a trap | [`Machine`] |
//! | compile and run Hoon text, with its types | [`Hoon`] and [`Vase`] |
//! | build Hoon | [`Compiler`], or [`Hoonc`] to run Nockchain's own compiler |
//!
//! ```
//! use fletch::{App, Compiler, Mode, Origin};
//!
//! let kernel = Compiler::default().program(&Origin::BuiltIn, "examples/counter.hoon", Mode::Standard)?;
//! let app = App::builder(kernel).start()?;
//! let effects = app.poke("sys", ("add", 42u64))?;
//! assert_eq!(effects[0].to::<(&str, u64)>()?, ("count", 42));
//! # Ok::<(), fletch::Error>(())
//! ```

mod app;
mod checkout;
mod compiler;
mod directory;
pub mod drivers;
mod error;
mod hoonc;
mod machine;
mod program;
mod settings;
mod sources;
mod vase;

pub use app::{App, Builder, Driver, DriverResult, Effect, Effects, Handle, Pending, Wire};
pub use checkout::Checkout;
pub use compiler::{Compiler, Observer, Origin};
pub use directory::Directory;
pub use error::Error;
pub use fletch_compiler::build::{
    Artifact, Cache, Entry, Mode, Progress, Step, Toolchain, Tree, Usage,
};
pub use fletch_kernel::files::FileError;
pub use fletch_kernel::{Crash, ExportError, Frame, KernelError, StorageError, Trace};
pub use fletch_noun::{CueError, ParseError, Printed};
pub use fletch_value::{FromValue, ShapeError, Value};
pub use fletch_vm::{Engine, Fault, Interrupter, SetupError, Stats};
pub use hoonc::{Hoonc, Prelude};
pub use machine::Machine;
pub use program::Program;
pub use settings::{Settings, log};
pub use sources::Sources;
pub use vase::{Access, Hoon, IntoSyntax, Syntax, Tank, Trap, Type, Vase};

#[cfg(doctest)]
#[doc = include_str!("../docs/kernels.md")]
#[doc = include_str!("../docs/hoon.md")]
struct Manual;
