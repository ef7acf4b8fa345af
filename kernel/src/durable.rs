//! A kernel's data directory: what is kept there, and when.
//!
//! The store's noun is `[core registrations]`, and each record is the jam of a poke's argument.

use std::time::Duration;

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_pma::{Error, Store};
use fletch_vm::Vm;

use crate::{Core, Setup};

/// Events are committed once they hold this much, or this fraction of the memory limit.
const MOST_UNCOMMITTED_BYTES: u64 = 32 << 20;
const LIMIT_PER_UNCOMMITTED_BYTE: u64 = 8;

pub(crate) struct Durable {
    pub store: Store,
    /// How many registrations the snapshot has.
    registered: usize,
    /// How long the events since the snapshot took to compute.
    pub busy: Duration,
}

impl Durable {
    /// Takes over a `store` whose snapshot has all the registrations of `vm`.
    pub fn new(store: Store, vm: &Vm) -> Durable {
        Durable { store, registered: vm.registration_count(), busy: Duration::ZERO }
    }

    /// What a store is to keep of `core`.
    pub fn keepsake(vm: &Vm, core: Core) -> Result<Noun, OutOfMemory> {
        vm.heap().cons(core.noun, vm.save_registrations()?)
    }

    /// The core and the registrations in the snapshot of `store`.
    pub fn kept(store: &Store, heap: &Heap) -> (Core, Noun) {
        let snapshot = store.snapshot();
        let (noun, registrations) = heap.cell(snapshot.noun).unwrap_or_default();
        (Core { noun, event: snapshot.event }, registrations)
    }

    /// Queues the event whose argument was `job`.
    pub fn queue(&mut self, heap: &Heap, job: Noun) -> Result<(), OutOfMemory> {
        if self.store.log_has_room() {
            self.store.queue(bytemuck::cast_slice(&heap.jam(job)?));
        }
        Ok(())
    }

    /// Whether enough has happened to be worth a commit.
    pub fn commit_due(&self, heap: &Heap, setup: &Setup) -> bool {
        let most = MOST_UNCOMMITTED_BYTES.min(heap.budget().limit() / LIMIT_PER_UNCOMMITTED_BYTE);
        self.busy >= setup.replay_time || heap.stack_bytes() >= most || self.store.needs_tending()
    }

    /// Makes `core` durable, and gives its copy in the arena.
    pub fn commit(&mut self, vm: &Vm, core: Core) -> Result<Core, Error> {
        let (heap, (kept, registrations)) = (vm.heap(), Durable::kept(&self.store, vm.heap()));
        let noun = match (vm.registration_count() == self.registered, core.noun == kept.noun) {
            (true, true) => self.store.snapshot().noun,
            (true, false) => heap.cons(core.noun, registrations)?,
            (false, _) => Durable::keepsake(vm, core)?,
        };
        self.store.commit(heap, noun, core.event)?;
        (self.registered, self.busy) = (vm.registration_count(), Duration::ZERO);
        Ok(Durable::kept(&self.store, heap).0)
    }
}
