//! The low-level side of the `fletch` library's types.
//!
//! A [`Noun`] can be used after it is freed, or with the wrong heap, so that library gives none
//! out. Its own command and tests reach them through these traits, which it does not export.

use fletch_noun::{Heap, Noun};
use fletch_vm::{Config, Vm};

use crate::{KernelError, Setup};

/// Settings, from which VMs are made.
pub trait Wiring {
    /// Why one could not be.
    type Error;

    /// A fresh VM that logs to standard error.
    fn vm(&self) -> Result<Vm, Self::Error>;

    /// What [`Wiring::vm`] would use, for those who would change more.
    fn config(&self) -> Config;

    /// What a [`Kernel`](crate::Kernel) needs in order to make such VMs.
    fn setup(&self) -> Setup;

    /// Whether events that wait together share a sync.
    fn shares_syncs(&self) -> bool;
}

/// A program, which can be put in any heap.
pub trait Load {
    /// Why it could not be.
    type Error;

    /// The noun.
    fn load(&self, heap: &Heap) -> Result<Noun, Self::Error>;

    /// The same noun, for one that is about to be run.
    fn load_code(&self, heap: &Heap) -> Result<Noun, Self::Error>;

    /// Whether `noun`, which is what was loaded, is meant as a formula rather than a trap.
    fn is_formula(&self, heap: &Heap, noun: Noun) -> bool;

    /// Gives the noun's jam to `start`, which boots, opens or upgrades a [`Kernel`](crate::Kernel).
    fn as_kernel<T>(
        &self,
        start: impl FnOnce(&[u8]) -> Result<T, KernelError>,
    ) -> Result<T, Self::Error>;
}

/// A VM, or a safe wrapper of one.
pub trait HasVm {
    /// The VM.
    fn vm_mut(&mut self) -> &mut Vm;
}

impl HasVm for Vm {
    fn vm_mut(&mut self) -> &mut Vm {
        self
    }
}
