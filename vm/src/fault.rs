//! The ways a computation can end without a product.

use fletch_noun::{Noun, OutOfMemory};

/// Why a computation stopped. Only the first two are facts about the Nock, which `+mink` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The Nock crashed.
    #[error("crash")]
    Exit,
    /// A scry handler had no answer yet for this path.
    #[error("blocked on a scry")]
    Blocked(Noun),
    /// The memory limit was reached.
    #[error("out of memory")]
    OutOfMemory,
    /// The calls nested past a limit that the caller set.
    #[error("the recursion is too deep")]
    TooDeep,
    /// An [`Interrupter`](crate::Interrupter) ended it.
    #[error("interrupted")]
    Interrupted,
    /// The jet with this path disagreed with its Nock.
    #[error("the jet {0} disagrees with its Nock")]
    JetMismatch(&'static str),
}

impl From<OutOfMemory> for Fault {
    fn from(_: OutOfMemory) -> Fault {
        Fault::OutOfMemory
    }
}

/// How a top-level computation failed.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    /// Why it stopped.
    pub fault: Fault,
    /// For a crash, the `(list [tag clue])` that `+mink` would give, innermost first. It is `~` for
    /// other faults, and when the trace does not fit in memory.
    pub trace: Noun,
}

impl From<OutOfMemory> for Failure {
    fn from(_: OutOfMemory) -> Failure {
        Failure { fault: Fault::OutOfMemory, trace: Noun::ZERO }
    }
}
