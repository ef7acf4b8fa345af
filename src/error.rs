//! What can go wrong.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use fletch_compiler::build;
use fletch_kernel::files::FileError;
use fletch_kernel::{Crash, KernelError};
use fletch_noun::{CueError, OutOfMemory, ParseError};
use fletch_value::ShapeError;
use fletch_vm::SetupError;

use crate::settings::with_other_switches;

/// Any failure, with a message fit to show.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The VM could not be made.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A computation gave no product.
    #[error(transparent)]
    Crash(#[from] Crash),
    /// A kernel could not be started, upgraded, imported or kept on disk.
    #[error(transparent)]
    Kernel(KernelError),
    /// The app has stopped, and this says why if it was for a failure. After one, a poke that was
    /// waiting may or may not have been applied.
    #[error("the app has stopped{}", .0.as_ref().map(|why| format!(": {why}")).unwrap_or_default())]
    Stopped(Option<String>),
    /// A driver failed.
    #[error(transparent)]
    Driver(Box<dyn std::error::Error + Send + Sync>),
    /// A noun does not have the shape that was asked for.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// Some bytes are not a jam.
    #[error(transparent)]
    Cue(#[from] CueError),
    /// Some text is not a noun.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A file or directory does not hold what it should.
    #[error("{}: {problem}", path.display())]
    Invalid {
        /// Which one.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// Hoon was to be built, and there is no compiler to build it with.
    #[error("building Hoon needs a Nockchain checkout: give --nockchain DIR or set NOCKCHAIN_DIR")]
    NoCheckout,
    /// The compiler refused the program. It gave its reasons here, or else in its log.
    #[error("the build failed{0}")]
    Rejected(fletch_kernel::Trace),
    /// The native compiler refused the program. This is its report, which starts with `error`.
    #[error("{0}")]
    Hoon(String),
    /// Vases, types or syntax of two [`Hoon`](crate::Hoon) sessions were used together.
    #[error("these belong to different Hoon sessions")]
    OtherSession,
    /// The system refused a file, a thread or a socket.
    #[error(transparent)]
    System(std::io::Error),
}

impl Error {
    pub(crate) fn invalid(path: &Path, problem: impl Display) -> Error {
        Error::Invalid { path: path.into(), problem: problem.to_string() }
    }
}

impl From<build::Error> for Error {
    fn from(error: build::Error) -> Error {
        match error {
            build::Error::Fault(fault) => Error::Crash(fault.into()),
            build::Error::Setup(error) => Error::Setup(error),
            build::Error::Rejected(report) => Error::Hoon(report),
            build::Error::Io(error) => Error::System(error),
        }
    }
}

impl From<KernelError> for Error {
    fn from(error: KernelError) -> Error {
        match error {
            KernelError::Crash(crash) => Error::Crash(crash),
            KernelError::Setup(error) => Error::Setup(with_other_switches(error)),
            error => Error::Kernel(error),
        }
    }
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Error {
        Error::Crash(error.into())
    }
}
