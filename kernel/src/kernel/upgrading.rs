//! Replacing a running kernel. The new one gets a VM of its own, so the old one is never touched.

use std::path::Path;

use fletch_noun::Noun;
use fletch_pma::{Store, Successor};

use super::{Kernel, Machine};
use crate::durable::Durable;
use crate::{ExportedState, KernelError, StorageError};

impl Kernel {
    /// Hands the state to the `+load` of the kernel `jam`, which then takes over, durably. If that
    /// fails, the old kernel goes on, unless it was the disk that failed as the two were swapped.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`].
    pub unsafe fn upgrade(&mut self, jam: &[u8]) -> Result<(), KernelError> {
        self.change_to(jam, None, |_| Ok(()))
    }

    /// The same, but the new kernel is given the state in `file`, as [`Kernel::import`] takes it.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`].
    pub unsafe fn replace(&mut self, jam: &[u8], file: &[u8]) -> Result<(), KernelError> {
        self.change_to(jam, Some(ExportedState::read(file)?), |store| store.set_label(None))
    }

    /// Upgrades a kernel that has just been found in `directory`. A `jam` from another file may be
    /// another program, named by mistake, and Hoon's `+load` does not check what it is given.
    pub(super) fn take_over(&mut self, jam: &[u8], directory: &Path) -> Result<(), KernelError> {
        let (label, event, mut backup) = (self.setup.label(), self.event(), None);
        self.change_to(jam, None, |store| {
            if label.is_some_and(|label| !store.has_label(&label)) {
                backup = (event > 0).then(|| store.back_up()).transpose()?;
                store.set_label(None)?;
            }
            Ok(())
        })?;
        let kept = backup.map(|name| {
            let backup = directory.join(name).display().to_string();
            format!("\n  If that is a mistake, {backup} is the data directory as it was. If not, delete it.")
        });
        (self.setup.warn)(&format!(
            "{} had another kernel; this one took over its state at event {event}{}",
            directory.display(),
            kept.unwrap_or_default()
        ));
        Ok(())
    }

    /// Has the data directory remember the kernel's file.
    pub(super) fn label(&self) {
        if let Some((Durable { store, .. }, label)) = self.durable.as_ref().zip(self.setup.label())
            && !store.has_label(&label)
        {
            // To go without one costs only a backup that was not needed.
            _ = store.set_label(Some(&label));
        }
    }

    /// Once the new kernel has the state, `before_switch` is given the old one's store.
    fn change_to(
        &mut self,
        jam: &[u8],
        saved: Option<ExportedState>,
        before_switch: impl FnOnce(&Store) -> Result<(), StorageError>,
    ) -> Result<(), KernelError> {
        self.or_stop(Kernel::commit)?;
        let outcome = self.successor(jam, saved).and_then(|(machine, files)| {
            self.durable.as_ref().map(|durable| before_switch(&durable.store)).transpose()?;
            self.or_stop(|kernel| kernel.adopt(machine, files, blake3::hash(jam).into()))
        });
        (self.setup.watch)(self.vm().interrupter());
        let untidy = self.durable.as_mut().and_then(|durable| durable.store.tidy().err());
        self.warn(untidy);
        outcome
    }

    /// The kernel `jam` with the `saved` state or else this one's, and its files if this one has a data
    /// directory.
    fn successor(
        &mut self,
        jam: &[u8],
        saved: Option<ExportedState>,
    ) -> Result<(Machine, Option<Successor>), KernelError> {
        let state = if saved.is_some() { Noun::ZERO } else { self.machine.state()? };
        let event = self.event();
        let load = |next: &mut Machine, state: Noun| {
            if let Some(saved) = saved {
                return next.load(saved);
            }
            next.core = next.core.load(&mut next.vm, state, event).map_err(KernelError::Upgrade)?;
            Ok::<_, KernelError>(())
        };
        let Some(Durable { store, .. }) = &mut self.durable else {
            let mut next = Machine::boot(&self.setup, jam, 0)?;
            let jammed = self.heap().jam(state)?;
            let state = next.vm.heap().cue(bytemuck::cast_slice(&jammed));
            return load(&mut next, state.map_err(KernelError::Jam)?).map(|()| (next, None));
        };
        let mut next = Machine::boot(&self.setup, jam, store.span())?;
        // Interned now, they are in the code file and take no room in the arena.
        next.vm.save_registrations()?;
        let mut files = store.prepare(next.vm.heap(), state)?;
        load(&mut next, files.noun)?;
        files.add(next.vm.heap(), Durable::keepsake(&next.vm, next.core)?)?;
        Ok((next, Some(files)))
    }

    fn adopt(
        &mut self,
        mut machine: Machine,
        files: Option<Successor>,
        hash: [u8; 32],
    ) -> Result<(), KernelError> {
        if let Some((Durable { mut store, .. }, files)) = self.durable.take().zip(files) {
            store.adopt(files, machine.core.event, hash)?;
            (machine.core, _) = Durable::kept(&store, machine.vm.heap());
            self.durable = Some(Durable::new(store, &machine.vm));
        }
        (self.machine, self.hash) = (machine, hash);
        Ok(())
    }
}
