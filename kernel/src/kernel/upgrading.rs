//! Replacing a running kernel. The new one gets a VM of its own, so the old one is never touched.

use fletch_noun::Noun;
use fletch_pma::Successor;

use super::{Kernel, Machine};
use crate::durable::Durable;
use crate::{ExportedState, KernelError};

impl Kernel {
    /// Hands the state to the `+load` of the kernel `jam`, which then takes over, durably. If that
    /// fails, the old kernel goes on, unless it was the disk that failed as the two were swapped.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`].
    pub unsafe fn upgrade(&mut self, jam: &[u8]) -> Result<(), KernelError> {
        self.change_to(jam, None)
    }

    /// The same, but the new kernel is given the state in `file`, as [`Kernel::import`] takes it.
    ///
    /// # Safety
    /// As for [`Kernel::reclaim`].
    pub unsafe fn replace(&mut self, jam: &[u8], file: &[u8]) -> Result<(), KernelError> {
        self.change_to(jam, Some(ExportedState::read(file)?))
    }

    fn change_to(&mut self, jam: &[u8], saved: Option<ExportedState>) -> Result<(), KernelError> {
        self.or_stop(Kernel::commit)?;
        let outcome = self.successor(jam, saved).and_then(|(machine, files)| {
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
