//! A fast Nock runtime for Nockchain kernels.
//!
//! [`Settings`] makes a [`Vm`] with the jets and the JIT plugged in. On it, [`evaluate`], [`kick`]
//! and [`slam`] run Nock, [`Kernel`] hosts a NockApp, and [`Hoonc`] runs Nockchain's compiler.
//! [`Compiler`] builds the same bytes natively.
//!
//! ```
//! let mut vm = fletch::Settings::default().vm()?;
//! let subject = vm.heap().parse("[40 41]")?;
//! let formula = vm.heap().parse("[4 0 3]")?;
//! let product = fletch::evaluate(&mut vm, subject, formula)?;
//! assert_eq!(product.as_direct(), Some(42));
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
pub use fletch_kernel::{
    Crash, Frame, Kernel, KernelError, Poke, Poked, Setup, Trace, evaluate, files, harmless, kick,
    slam,
};
pub use fletch_noun::{CueError, Heap, Noun, ParseError, Printed};
pub use fletch_value::{FromValue, ShapeError, Value};
pub use fletch_vm::{Engine, Fault, Interrupter, Stats, Vm};
pub use hoonc::{Hoonc, Prelude};
pub use machine::Machine;
pub use program::{Program, parse_noun};
pub use settings::{Settings, log};
pub use sources::Sources;
pub use vase::{Access, Hoon, IntoSyntax, Syntax, Tank, Trap, Type, Vase};

/// Data directories, for tools that look into one or tune how it works.
pub mod storage {
    pub use fletch_pma::{
        Damage, Disk, Error as StorageError, FORMAT, Info, Options, Store, SystemDisk,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../docs/kernels.md")]
struct KernelsManual;
