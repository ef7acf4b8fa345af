//! A running kernel: a core, the VM that it lives in, and its events.
#![allow(unsafe_code)]

use std::io::{self, Write};
use std::path::Path;

use fletch_noun::{Heap, Mark, Noun};
use fletch_vm::{Fault, Vm};

use crate::arms::broken_contract;
use crate::{Core, Crash, ExportedState, KernelError, Poke, Setup, export};

const LEAST_RECLAIMED: u64 = 256 << 10;

/// An event that the kernel accepted.
#[derive(Debug)]
pub struct Poked {
    /// The list of effects. None may be acted on until [`Kernel::sync`] has succeeded.
    pub effects: Noun,
    /// How the poke crashed, if it did. What was accepted is then the crash event.
    pub crash: Option<Crash>,
}

/// A kernel, in memory or in a data directory.
///
/// A host pokes it with the events that are waiting, calls [`sync`](Kernel::sync), acts on their
/// effects, and then calls [`reclaim`](Kernel::reclaim).
pub struct Kernel {
    setup: Setup,
    vm: Vm,
    core: Core,
    hash: [u8; 32],
    floor: Mark,
    /// The count of bytes ever allocated at which the stack is next swept.
    sweep_at: u64,
    stopped: Option<String>,
}

impl Kernel {
    /// Starts, in memory and at event 0, the kernel whose jammed trap is `jam`.
    pub fn boot(setup: Setup, jam: &[u8]) -> Result<Kernel, KernelError> {
        let (vm, core) = start(&setup, jam)?;
        let (floor, hash) = (vm.heap().mark(), blake3::hash(jam).into());
        Ok(Kernel { setup, vm, core, hash, floor, sweep_at: 0, stopped: None })
    }

    /// Resumes the kernel in the data `directory`. If `jam` is another kernel, it is upgraded to
    /// that one; and if the directory is missing or empty, `jam` starts there.
    pub fn open(_: Setup, _jam: Option<&[u8]>, _directory: &Path) -> Result<Kernel, KernelError> {
        Err(KernelError::Storage(io::Error::other("data directories are not supported yet")))
    }

    /// The heap that holds the kernel, its causes and its effects.
    pub fn heap(&self) -> &Heap {
        self.vm.heap()
    }

    /// The VM that it runs in.
    pub fn vm(&self) -> &Vm {
        &self.vm
    }

    /// The number of the last event accepted.
    pub fn event(&self) -> u64 {
        self.core.event
    }

    /// The BLAKE3 hash of the kernel's jam.
    pub fn hash(&self) -> [u8; 32] {
        self.hash
    }

    /// The state, as `+load` takes it.
    pub fn state(&self) -> Option<Noun> {
        self.core.state(self.heap())
    }

    /// The kernel's answer for `path`: `~` if unknown, `[~ ~]` if empty, or else `[~ ~ value]`. It
    /// sees every event accepted, synced or not.
    pub fn peek(&mut self, path: Noun) -> Result<Noun, KernelError> {
        self.check_running()?;
        Ok(self.core.peek(&mut self.vm, path)?)
    }

    /// Applies `poke`, and queues it for [`sync`](Kernel::sync). If it crashes, the crash event is
    /// applied in its place.
    ///
    /// An error means that nothing changed: the poke was interrupted, both crashed, or the kernel
    /// has stopped.
    pub fn poke(&mut self, poke: Poke) -> Result<Poked, KernelError> {
        self.check_running()?;
        let (step, crash) = match self.core.poke(&mut self.vm, poke) {
            Ok(step) => (step, None),
            Err(crash) if crash.fault == Fault::Interrupted => return Err(crash.into()),
            Err(crash) => match self.core.report(&mut self.vm, poke, &crash) {
                Ok(step) => (step, Some(crash)),
                Err(second) if second.fault == Fault::Interrupted => return Err(second.into()),
                Err(_) => return Err(crash.into()),
            },
        };
        self.core = step.next;
        Ok(Poked { effects: step.effects, crash })
    }

    /// Makes every accepted event durable. No noun moves. After an error the kernel has stopped.
    pub fn sync(&mut self) -> Result<(), KernelError> {
        self.check_running()
    }

    /// Frees what earlier events left behind, when there is enough to be worth it. After an error
    /// the kernel has stopped.
    ///
    /// # Safety
    /// No noun of [`Kernel::heap`] from before the call may be used after it.
    pub unsafe fn reclaim(&mut self) -> Result<(), KernelError> {
        self.check_running()?;
        let before = self.heap().collector_stats();
        if before.allocated_bytes < self.sweep_at {
            return Ok(());
        }
        let roots = std::slice::from_mut(&mut self.core.noun);
        // SAFETY: the caller has given up everything but the core.
        if let Err(fault) = unsafe { self.vm.sweep(self.floor, roots) } {
            (self.core.noun, self.stopped) = (Noun::ZERO, Some(fault.to_string()));
            return Err(fault.into());
        }
        // Waiting until as much again is allocated makes the copying linear in the events' work.
        let live = self.heap().collector_stats().copied_bytes - before.copied_bytes;
        self.sweep_at = before.allocated_bytes + live.max(LEAST_RECLAIMED);
        Ok(())
    }

    /// Hands the state to the `+load` of the kernel `jam`, which then takes over, durably. If that
    /// fails, the old kernel goes on.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`].
    pub unsafe fn upgrade(&mut self, jam: &[u8]) -> Result<(), KernelError> {
        self.check_running()?;
        let upgrade = || {
            let state = self.jammed_state()?;
            let (mut vm, core) = start(&self.setup, jam)?;
            let floor = vm.heap().mark();
            let state = vm.heap().cue(bytemuck::cast_slice(&state)).map_err(KernelError::Jam)?;
            let core = core.load(&mut vm, state, self.event()).map_err(KernelError::Upgrade)?;
            Ok::<_, KernelError>((vm, core, floor))
        };
        (self.vm, self.core, self.floor) =
            upgrade().inspect_err(|_| (self.setup.watch)(self.vm.interrupter()))?;
        (self.hash, self.sweep_at) = (blake3::hash(jam).into(), 0);
        Ok(())
    }

    /// Syncs, and writes the state as NockVM exports it.
    pub fn export(&mut self, out: impl Write) -> Result<(), KernelError> {
        self.sync()?;
        export::write(out, &self.hash, self.event(), &self.jammed_state()?)
            .map_err(KernelError::Export)
    }

    /// Replaces the state and the event number, durably and through `+load`, by those in `file`:
    /// one of NockVM's exported states or checkpoints. If the kernel refuses it, nothing changes.
    pub fn import(&mut self, file: &[u8]) -> Result<(), KernelError> {
        self.check_running()?;
        let saved = ExportedState::read(file)?;
        let state = saved.state(self.heap())?;
        self.core = self.core.load(&mut self.vm, state, saved.event)?;
        Ok(())
    }

    /// Syncs, and leaves the data directory with nothing to replay. Dropping a kernel instead
    /// loses only the events that were not synced.
    pub fn close(mut self) -> Result<(), KernelError> {
        self.sync()
    }

    fn jammed_state(&self) -> Result<Vec<u64>, KernelError> {
        let state = self.state().ok_or_else(|| broken_contract("the kernel has no state"))?;
        Ok(self.heap().jam(state)?)
    }

    fn check_running(&self) -> Result<(), KernelError> {
        self.stopped.clone().map_or(Ok(()), |why| Err(KernelError::Stopped(why)))
    }
}

/// A fresh VM, and the kernel `jam` in it.
fn start(setup: &Setup, jam: &[u8]) -> Result<(Vm, Core), KernelError> {
    let mut vm = setup.vm()?;
    let trap = vm.heap().cue_code(jam).map_err(KernelError::Jam)?;
    let core = Core::boot(&mut vm, trap)?;
    Ok((vm, core))
}
