//! What can go wrong with a kernel.

use std::io;

use fletch_noun::{CueError, OutOfMemory};
use fletch_vm::{Fault, SetupError};

use crate::{Crash, ExportError, StorageError};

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
    /// The jam is of some other noun.
    #[error("not a kernel, which is a trap that gives a core with load, peek and poke arms")]
    NotAKernel,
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
    Storage(StorageError),
    /// The event of this number is in the log, and failed when it was applied again.
    #[error("cannot replay event {0} from the log: {1}")]
    Replay(u64, Crash),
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

impl From<StorageError> for KernelError {
    fn from(error: StorageError) -> KernelError {
        match error {
            StorageError::OutOfMemory(error) => error.into(),
            error => KernelError::Storage(error),
        }
    }
}

impl From<OutOfMemory> for KernelError {
    fn from(error: OutOfMemory) -> KernelError {
        KernelError::Crash(error.into())
    }
}
