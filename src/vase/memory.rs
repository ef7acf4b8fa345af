//! Keeping a session's memory flat.
//!
//! A handle reaches its noun through a [`Held`], so nouns may move between jobs. The heap's stack
//! is swept when enough has been put on it. Interned nouns and compiled code are never freed, so
//! when they have doubled, what is held is packed and the session moves to a fresh VM.

use std::sync::{Arc, Mutex, Weak};

use fletch_compiler::build::{Luggage, Session};
use fletch_compiler::{Problem, Store};
use fletch_noun::{Heap, Mark, Noun};
use fletch_vm::{Fault, Vm};

use super::thread::lock;
use crate::{Crash, Error};

/// Less garbage than this is not worth a sweep.
const LEAST_SWEPT: u64 = 4 << 20;

/// Less growth than this is not worth a fresh VM.
const LEAST_GROWTH: u64 = 4 << 20;

/// The tables that go with interned nouns take several times their size, so they may grow by only
/// this fraction of the memory limit.
const GROWTHS_PER_LIMIT: u64 = 16;

/// A noun that outlives the job that made it. Only the session's thread reads it.
#[derive(Clone)]
pub(super) struct Held(Arc<Mutex<Noun>>);

impl Held {
    /// Where it is during this job.
    pub fn get(&self) -> Noun {
        *lock(&self.0)
    }
}

pub(super) struct Memory {
    held: Vec<Weak<Mutex<Noun>>>,
    /// How many of them were alive when they were last counted.
    alive: usize,
    /// The stack below this is the toolchain's.
    floor: Mark,
    /// The bytes that had been allocated at the last sweep, and those that outlived it.
    swept_at: u64,
    survivors: u64,
    /// [`Vm::lasting_bytes`] on moving in and after the last job, and the most that a job has added.
    settled: u64,
    latest: u64,
    largest_step: u64,
}

/// All that is held, on its way to another VM.
pub(super) struct Removal {
    held: Vec<Held>,
    luggage: Luggage,
}

impl Memory {
    pub fn move_in(session: &mut Session, arrival: Option<Removal>) -> Result<Memory, Error> {
        let mut held = Vec::new();
        if let Some(arrival) = arrival {
            for (place, noun) in arrival.held.iter().zip(session.unpack(&arrival.luggage)?) {
                *lock(&place.0) = noun;
                held.push(Arc::downgrade(&place.0));
            }
        }
        let vm = session.ut.vm();
        Ok(Memory {
            alive: held.len(),
            held,
            floor: vm.heap().mark(),
            swept_at: vm.heap().collector_stats().allocated_bytes,
            survivors: 0,
            settled: vm.lasting_bytes(),
            latest: vm.lasting_bytes(),
            largest_step: 0,
        })
    }

    pub fn hold(&mut self, noun: Noun) -> Held {
        if self.held.len() > 2 * self.alive + 64 {
            self.survey();
        }
        let held = Arc::new(Mutex::new(noun));
        self.held.push(Arc::downgrade(&held));
        Held(held)
    }

    /// Forgets what nothing holds any more, and gives the rest.
    fn survey(&mut self) -> Vec<Held> {
        self.held.retain(|held| held.strong_count() > 0);
        self.alive = self.held.len();
        self.held.iter().filter_map(Weak::upgrade).map(Held).collect()
    }

    /// Frees the stack of all that is not held, if that is worth doing. A failure loses it all.
    pub fn sweep(&mut self, vm: &mut Vm) -> Result<(), Error> {
        let before = vm.heap().collector_stats();
        if before.allocated_bytes - self.swept_at < LEAST_SWEPT + self.survivors {
            return Ok(());
        }
        let held = self.survey();
        let mut nouns: Vec<_> = held.iter().map(Held::get).collect();
        let limit = overdraw(vm.heap());
        #[allow(unsafe_code)]
        // SAFETY: between jobs, every noun of the session is interned, held, or below the floor.
        let swept = unsafe { vm.sweep(self.floor, &mut nouns) };
        vm.heap().budget().set_limit(limit);
        swept.map_err(Crash::from)?;
        held.iter().zip(nouns).for_each(|(place, noun)| *lock(&place.0) = noun);
        let after = vm.heap().collector_stats();
        self.swept_at = after.allocated_bytes;
        self.survivors = after.copied_bytes - before.copied_bytes;
        Ok(())
    }

    /// Whether the VM has outgrown what it needs. One job may add as much as it likes, since a
    /// fresh VM would only have to do it again. `extra` bytes are kept outside the VM.
    pub fn is_overgrown(&mut self, vm: &Vm, extra: u64) -> bool {
        let size = vm.lasting_bytes() + extra;
        self.largest_step = self.largest_step.max(size.saturating_sub(self.latest));
        self.latest = size;
        let most = vm.heap().budget().limit() / GROWTHS_PER_LIMIT;
        let growth = LEAST_GROWTH + self.settled + self.survivors + 2 * self.largest_step;
        // What is on the stack now will be interned then, and has to fit.
        size > self.settled + growth.min(most) && self.survivors < 2 * most
    }

    /// Packs all that is held. After a failure it is still here, and the VM may double again.
    pub fn move_out(&mut self, session: &mut Session) -> Result<Removal, Error> {
        let (held, store) = (self.survey(), session.ut.store());
        let limit = overdraw(store);
        let luggage = session.pack(&Vec::from_iter(held.iter().map(Held::get)));
        store.budget().set_limit(limit);
        self.settled = self.latest;
        Ok(Removal { held, luggage: luggage? })
    }
}

/// Whether `store` has run out of memory, after which it makes nothing more.
pub(super) fn is_exhausted(store: &Store) -> bool {
    store.check().is_err_and(|failure| *failure.problem() == Problem::Fault(Fault::OutOfMemory))
}

/// Allows the copy that freeing memory needs, and gives the limit to go back to.
fn overdraw(heap: &Heap) -> u64 {
    let limit = heap.budget().limit();
    heap.budget().set_limit(limit.saturating_mul(2));
    limit
}
