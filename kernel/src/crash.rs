//! A failed computation, explained.

use std::fmt;

use fletch_noun::{Noun, OutOfMemory};
use fletch_vm::{Failure, Fault, Vm};

use crate::Trace;

/// Why a computation gave no product. It outlives the VM that it happened in.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Crash {
    /// The kind of failure.
    pub fault: Fault,
    /// Where it happened.
    pub trace: Trace,
}

impl Crash {
    /// Renders the trace of `failure`, running its `%mean` traps unless it was interrupted.
    #[doc(hidden)]
    pub fn explain(vm: &mut Vm, failure: Failure) -> Crash {
        let Failure { mut fault, trace } = failure;
        let trace = Trace::outline(vm.heap(), trace).render(|trap| {
            if matches!(fault, Fault::Interrupted) {
                return None;
            }
            match vm.run(trap, vm.heap().head(trap)?) {
                Ok(tank) => crate::render_tank(vm.heap(), tank),
                Err(Failure { fault: Fault::Interrupted, .. }) => {
                    fault = Fault::Interrupted;
                    None
                }
                Err(_) => None,
            }
        });
        Crash { fault, trace }
    }

    /// The term by which a kernel is told of this kind of failure.
    pub(crate) fn mote(&self) -> Noun {
        Noun::term(match self.fault {
            Fault::Exit => "exit",
            Fault::Blocked(_) => "fail",
            Fault::OutOfMemory | Fault::TooDeep => "meme",
            Fault::Interrupted => "intr",
            Fault::JetMismatch(_) => "jest",
        })
    }
}

impl From<Fault> for Crash {
    fn from(fault: Fault) -> Crash {
        Crash { fault, trace: Trace::default() }
    }
}

impl From<OutOfMemory> for Crash {
    fn from(_: OutOfMemory) -> Crash {
        Fault::OutOfMemory.into()
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fault {
            Fault::Exit => write!(f, "crashed"),
            fault => write!(f, "{fault}"),
        }?;
        write!(f, "{}", self.trace)
    }
}
