//! What can go wrong with a kernel.

use std::io;

use fletch_noun::{CueError, OutOfMemory};
use fletch_vm::{Fault, SetupError};

use crate::{Crash, ExportError};

/// Why a [`Kernel`](crate::Kernel) did not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KernelError {
    /// A computation gave no product.
    #[error(transparent)]
    Crash(#[from] Crash),
    /// A VM could not be made.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The kernel's bytes are not a jam.
    #[error(transparent)]
    Jam(CueError),
    /// The new kernel's `+load` did not take the state. The old kernel still has it.
    #[error("the new kernel cannot load the state, so the old kernel is kept: {0}")]
    Upgrade(Crash),
    /// The file to import is not a saved state.
    #[error(transparent)]
    Import(#[from] ExportError),
    /// The writer refused an exported state.
    #[error("cannot write the exported state: {0}")]
    Export(io::Error),
    /// The data directory could not be used.
    #[error(transparent)]
    Storage(io::Error),
    /// An earlier failure, which this describes, has stopped the kernel. Its data directory still
    /// holds every event that was synced.
    #[error("the kernel has stopped: {0}")]
    Stopped(String),
}

impl From<Fault> for KernelError {
    fn from(fault: Fault) -> KernelError {
        KernelError::Crash(fault.into())
    }
}

impl From<OutOfMemory> for KernelError {
    fn from(error: OutOfMemory) -> KernelError {
        KernelError::Crash(error.into())
    }
}
