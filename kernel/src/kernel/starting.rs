//! The ways in which a kernel starts: by booting, or from a data directory.

use std::path::Path;
use std::time::Instant;

use fletch_noun::Noun;
use fletch_pma::{Damage, Snapshot, Store};
use fletch_vm::Fault;

use super::{Kernel, Machine};
use crate::arms::broken_contract;
use crate::durable::Durable;
use crate::{Core, Crash, ExportedState, KernelError, Setup, StorageError, kick};

impl Machine {
    /// A fresh VM with the kernel `jam`, interned, and an empty stack.
    pub(super) fn boot(setup: &Setup, jam: &[u8], arena_span: u64) -> Result<Machine, KernelError> {
        let mut vm = setup.vm(arena_span)?;
        let floor = vm.heap().mark();
        let trap = vm.heap().cue_code(jam).map_err(KernelError::Jam)?;
        vm.heap().head(trap).filter(|it| it.is_cell()).ok_or(KernelError::NotAKernel)?;
        let product = kick(&mut vm, trap)?;
        let mut core = Core::new(vm.heap(), product).ok_or(KernelError::NotAKernel)?;
        core.noun = vm.heap().intern(core.noun)?;
        let mut machine = Machine { vm, core, floor, sweep_at: 0 };
        // SAFETY: nothing else is used again.
        unsafe { machine.sweep_now()? };
        Ok(machine)
    }

    /// A fresh VM with all that `store` has: its snapshot, and then the events in its log.
    fn resume(setup: &Setup, mut store: Store) -> Result<(Machine, Durable), KernelError> {
        let mut vm = setup.vm(store.span())?;
        let (floor, records) = (vm.heap().mark(), store.load(vm.heap())?);
        let (core, registrations) = Durable::kept(&store, vm.heap());
        vm.restore_registrations(registrations)?;
        let (mut durable, start) = (Durable::new(store, &vm), Instant::now());
        let mut machine = Machine { vm, core, floor, sweep_at: 0 };
        for record in records {
            machine.replay(&record).map_err(|crash| match crash.fault {
                Fault::Interrupted => KernelError::Crash(crash),
                _ => KernelError::Replay(machine.core.event.saturating_add(1), crash),
            })?;
            // SAFETY: only the core is used again, and not after an error.
            unsafe { machine.sweep()? };
        }
        durable.busy = start.elapsed();
        Ok((machine, durable))
    }

    fn replay(&mut self, record: &[u8]) -> Result<(), Crash> {
        let heap = self.vm.heap();
        let number = |job: Noun| heap.as_u64(heap.head(job)?);
        let job = match heap.cue(record) {
            Ok(job) if number(job) == Some(self.core.event.saturating_add(1)) => job,
            Ok(_) => return Err(broken_contract("the log has another event in its place")),
            Err(error) => return Err(broken_contract(&error.to_string())),
        };
        self.core = self.vm.muted(|vm| self.core.apply(vm, job))?.next;
        Ok(())
    }

    /// Takes over the `saved` state and its event number.
    pub(super) fn load(&mut self, saved: ExportedState) -> Result<(), KernelError> {
        let state = saved.state(self.vm.heap())?;
        self.core = self.core.load(&mut self.vm, state, saved.event)?;
        Ok(())
    }
}

impl Kernel {
    /// Starts, in memory and at event 0, the kernel whose jammed trap is `jam`.
    pub fn boot(setup: Setup, jam: &[u8]) -> Result<Kernel, KernelError> {
        let (machine, hash) = (Machine::boot(&setup, jam, 0)?, blake3::hash(jam).into());
        Ok(Kernel { setup, machine, hash, durable: None, stopped: None })
    }

    /// Resumes the kernel in the data `directory`. If `jam` is another kernel, it is upgraded to
    /// that one; and if the directory is missing or empty, `jam` starts there.
    pub fn open(setup: Setup, jam: Option<&[u8]>, directory: &Path) -> Result<Kernel, KernelError> {
        let store = match (Store::open(directory, &setup.storage, Damage::Refuse), jam) {
            (Err(StorageError::Vacant(_)), Some(jam)) => {
                return Kernel::create(setup, jam, None, directory);
            }
            (store, _) => store?,
        };
        let mut kernel = Kernel::recover(setup, store)?;
        if let Some(jam) = jam.filter(|jam| blake3::hash(jam) != kernel.hash) {
            kernel.take_over(jam, directory)?;
        }
        kernel.label();
        Ok(kernel)
    }

    /// The kernel `jam` with the state in `directory`, but in memory: the directory keeps its own
    /// kernel and state, whatever is done with this one.
    pub fn visit(setup: Setup, jam: &[u8], directory: &Path) -> Result<Kernel, KernelError> {
        let store = Store::open(directory, &setup.storage, Damage::Refuse)?;
        store.settle()?;
        let mut kernel = Kernel::detached(setup, store)?;
        if blake3::hash(jam) != kernel.hash {
            // SAFETY: nobody has a noun of this kernel yet.
            unsafe { kernel.upgrade(jam)? };
        }
        Ok(kernel)
    }

    /// Resumes the kernel that `store` has, and makes what was found there durable.
    fn recover(setup: Setup, store: Store) -> Result<Kernel, KernelError> {
        let hash = store.snapshot().kernel_hash;
        let (machine, mut durable) = Machine::resume(&setup, store)?;
        durable.store.recover()?;
        Ok(Kernel { setup, machine, hash, durable: Some(durable), stopped: None })
    }

    /// Starts `jam` in a `directory` that is missing or empty: at event 0, or else from what is
    /// `saved`, as [`Kernel::import`] takes it. If the kernel refuses that, nothing is written.
    pub fn create(
        setup: Setup,
        jam: &[u8],
        saved: Option<&[u8]>,
        directory: &Path,
    ) -> Result<Kernel, KernelError> {
        let saved = saved.map(ExportedState::read).transpose()?;
        let mut machine = Machine::boot(&setup, jam, Store::FIRST_SPAN)?;
        saved.map(|saved| machine.load(saved)).transpose()?;
        let (Machine { vm, core, .. }, hash) = (&mut machine, blake3::hash(jam).into());
        let noun = Durable::keepsake(vm, *core)?;
        let snapshot = Snapshot { noun, event: core.event, kernel_hash: hash };
        let store = Store::create(directory, &setup.storage, vm.heap(), snapshot)?;
        (*core, _) = Durable::kept(&store, vm.heap());
        let durable = Some(Durable::new(store, vm));
        let kernel = Kernel { setup, machine, hash, durable, stopped: None };
        kernel.label();
        Ok(kernel)
    }

    /// The kernel in `directory`, but in memory: nothing is written there, now or by later events.
    /// Every checksum is verified first. With [`Damage::Salvage`], it is as it was before the first
    /// event that the log has lost.
    pub fn read(setup: Setup, directory: &Path, damage: Damage) -> Result<Kernel, KernelError> {
        let store = Store::open(directory, &setup.storage, damage)?;
        store.verify()?;
        Kernel::detached(setup, store)
    }

    /// Resumes the kernel that `store` has, and lets go of the store.
    fn detached(setup: Setup, store: Store) -> Result<Kernel, KernelError> {
        let hash = store.snapshot().kernel_hash;
        let (machine, _) = Machine::resume(&setup, store)?;
        Ok(Kernel { setup, machine, hash, durable: None, stopped: None })
    }
}
