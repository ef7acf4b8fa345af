//! A running kernel: a core, the VM that it lives in, and its events.
#![allow(unsafe_code)]

mod starting;
mod upgrading;

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use fletch_noun::{Heap, Mark, Noun};
use fletch_pma::{Info, Store};
use fletch_vm::{Fault, Vm};

use crate::arms::broken_contract;
use crate::durable::Durable;
use crate::{Core, Crash, ExportedState, KernelError, Poke, Setup, StorageError, export, files};

const LEAST_SWEPT: u64 = 256 << 10;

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
    machine: Machine,
    hash: [u8; 32],
    durable: Option<Durable>,
    stopped: Option<String>,
}

/// A VM, and the one core that is kept in it.
struct Machine {
    vm: Vm,
    core: Core,
    /// The bottom of the stack.
    floor: Mark,
    /// The count of bytes ever allocated at which the stack is next worth sweeping.
    sweep_at: u64,
}

impl Machine {
    /// Frees all of the stack but the core, if that is worth it.
    ///
    /// # Safety
    /// No other noun of the stack may be used afterwards. After an error, nor may the core.
    unsafe fn sweep(&mut self) -> Result<(), Fault> {
        let before = self.vm.heap().collector_stats();
        if before.allocated_bytes >= self.sweep_at {
            // SAFETY: the caller's promise.
            unsafe { self.vm.sweep(self.floor, std::slice::from_mut(&mut self.core.noun))? };
            // Waiting until as much again is allocated makes the copying linear in the events' work.
            self.sweep_at = before.allocated_bytes + self.vm.heap().stack_bytes().max(LEAST_SWEPT);
        }
        Ok(())
    }

    /// Frees all of the stack but the core.
    ///
    /// # Safety
    /// As for [`Machine::sweep`].
    unsafe fn sweep_now(&mut self) -> Result<(), Fault> {
        self.sweep_at = 0;
        // SAFETY: the caller's promise.
        unsafe { self.sweep() }
    }

    fn state(&self) -> Result<Noun, Crash> {
        self.core.state(self.vm.heap()).ok_or_else(|| broken_contract("the kernel has no state"))
    }
}

/// One of the ways in which a store looks after its arena.
type Chore = unsafe fn(&mut Store, &Heap) -> Result<Option<StorageError>, StorageError>;

impl Kernel {
    /// The heap that holds the kernel, its causes and its effects.
    pub fn heap(&self) -> &Heap {
        self.machine.vm.heap()
    }

    /// The VM that it runs in.
    pub fn vm(&self) -> &Vm {
        &self.machine.vm
    }

    /// The number of the last event accepted.
    pub fn event(&self) -> u64 {
        self.machine.core.event
    }

    /// The BLAKE3 hash of the kernel's jam.
    pub fn hash(&self) -> [u8; 32] {
        self.hash
    }

    /// The state, as `+load` takes it. A kernel that has stopped has none.
    pub fn state(&self) -> Option<Noun> {
        self.machine.state().ok()
    }

    /// The figures of its data directory, if it has one.
    pub fn storage(&self) -> Option<Info> {
        self.durable.as_ref().map(|durable| durable.store.info())
    }

    /// Whether the arena is being collected. Only [`reclaim`](Kernel::reclaim) finishes that, so a
    /// host with no events to apply should still call it now and then.
    pub fn is_collecting(&self) -> bool {
        self.durable.as_ref().is_some_and(|durable| durable.store.is_collecting())
    }

    /// The kernel's answer for `path`: `~` if unknown, `[~ ~]` if empty, or else `[~ ~ value]`. It
    /// sees every event accepted, synced or not.
    pub fn peek(&mut self, path: Noun) -> Result<Noun, KernelError> {
        self.check_running()?;
        Ok(self.machine.core.peek(&mut self.machine.vm, path)?)
    }

    /// Applies `poke`, and queues it for [`sync`](Kernel::sync). If it crashes, the crash event is
    /// applied in its place.
    ///
    /// An error means that nothing changed: the poke was interrupted, both crashed, or the kernel
    /// has stopped.
    pub fn poke(&mut self, poke: Poke) -> Result<Poked, KernelError> {
        self.check_running()?;
        let (Machine { vm, core, .. }, start) = (&mut self.machine, Instant::now());
        let (step, crash) = match core.poke(vm, poke) {
            Ok(step) => (step, None),
            Err(crash) if crash.fault == Fault::Interrupted => return Err(crash.into()),
            Err(crash) => match core.report(vm, poke, &crash) {
                Ok(step) => (step, Some(crash)),
                Err(second) if second.fault == Fault::Interrupted => return Err(second.into()),
                Err(_) => return Err(crash.into()),
            },
        };
        if let Some(durable) = &mut self.durable {
            durable.busy += start.elapsed();
            durable.queue(vm.heap(), step.job)?;
        }
        *core = step.next;
        Ok(Poked { effects: step.effects, crash })
    }

    /// Makes every accepted event durable. No noun moves. After an error the kernel has stopped.
    pub fn sync(&mut self) -> Result<(), KernelError> {
        self.or_stop(|kernel| match &mut kernel.durable {
            Some(durable) if durable.store.log_has_room() => Ok(durable.store.sync()?),
            _ => kernel.commit(),
        })
    }

    /// Frees what earlier events left behind, when there is enough to be worth it, and looks after
    /// the data directory. After an error the kernel has stopped.
    ///
    /// # Safety
    /// No noun of [`Kernel::heap`] from before the call may be used after it.
    pub unsafe fn reclaim(&mut self) -> Result<(), KernelError> {
        self.or_stop(|kernel| {
            let is_due = |durable: &Durable| durable.commit_due(kernel.heap(), &kernel.setup);
            // SAFETY: the caller's promise.
            unsafe {
                match kernel.durable.as_ref().is_some_and(is_due) {
                    true => kernel.run_chore(Store::tend).map(|setback| kernel.warn(setback)),
                    false => Ok(kernel.machine.sweep()?),
                }
            }
        })
    }

    /// Collects the arena now, and waits for that. If there is no room for the copy, this fails and
    /// the kernel goes on.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`].
    pub unsafe fn collect(&mut self) -> Result<(), KernelError> {
        // SAFETY: the caller's promise.
        let setback = self.or_stop(|kernel| unsafe { kernel.run_chore(Store::collect) })?;
        setback.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Syncs, and writes the state as NockVM exports it.
    pub fn export(&mut self, out: impl Write) -> Result<(), KernelError> {
        self.sync()?;
        let jam = self.heap().jam(self.machine.state()?)?;
        export::write(out, &self.hash, self.event(), &jam).map_err(KernelError::Export)
    }

    /// Syncs, and writes that export to `path`, unless it is a file of a data directory's own.
    pub fn export_to(&mut self, path: &Path) -> Result<(), KernelError> {
        if Store::owns(path) {
            let refusal = format!("{} is part of a data directory", path.display());
            return Err(KernelError::Export(io::Error::other(refusal)));
        }
        let mut exported = Vec::new();
        self.export(&mut exported)?;
        files::write_state(path, &exported)
            .map_err(|why| KernelError::Export(io::Error::other(why)))
    }

    /// Replaces the state and the event number, durably and through `+load`, by those in `file`:
    /// one of NockVM's exported states or checkpoints. If the kernel refuses it, nothing changes.
    pub fn import(&mut self, file: &[u8]) -> Result<(), KernelError> {
        self.check_running()?;
        self.machine.load(ExportedState::read(file)?)?;
        self.or_stop(Kernel::commit)
    }

    /// Syncs, and leaves the data directory with nothing to replay. Dropping a kernel instead
    /// loses only the events that were not synced.
    pub fn close(mut self) -> Result<(), KernelError> {
        // SAFETY: the heap ends here.
        let setback = self.or_stop(|kernel| unsafe { kernel.run_chore(Store::wind_up) })?;
        self.warn(setback);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), KernelError> {
        if let Some(durable) = &mut self.durable {
            self.machine.core = durable.commit(&self.machine.vm, self.machine.core)?;
        }
        Ok(())
    }

    /// Commits, empties the stack and runs `chore`. Gives the error of one that did no harm.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`], and after an error the kernel must stop.
    unsafe fn run_chore(&mut self, chore: Chore) -> Result<Option<StorageError>, KernelError> {
        self.commit()?;
        let Some(Durable { store, .. }) = &mut self.durable else { return Ok(None) };
        // SAFETY: the caller has given up all but the core, which is read again from the snapshot.
        let setback = unsafe {
            self.machine.sweep_now()?;
            chore(store, self.machine.vm.heap())?
        };
        (self.machine.core, _) = Durable::kept(store, self.machine.vm.heap());
        Ok(setback)
    }

    fn warn(&self, setback: Option<StorageError>) {
        if let Some(error) = setback {
            (self.setup.warn)(&format!("disk space could not be reclaimed: {error}"));
        }
    }

    /// Does `work`, whose failure would leave the kernel ahead of its disk, or without its core.
    fn or_stop<T>(
        &mut self,
        work: impl FnOnce(&mut Kernel) -> Result<T, KernelError>,
    ) -> Result<T, KernelError> {
        self.check_running()?;
        work(self).inspect_err(|error| {
            (self.machine.core.noun, self.durable) = (Noun::ZERO, None);
            self.stopped = Some(error.to_string());
        })
    }

    fn check_running(&self) -> Result<(), KernelError> {
        self.stopped.clone().map_or(Ok(()), |why| Err(KernelError::Stopped(why)))
    }
}
