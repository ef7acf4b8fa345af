//! The work that passes between the VM's thread and the worker.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fletch_ska::FuncId;
use fletch_ska::ssa::Function;
use rustc_hash::FxHashMap;

use crate::abi::{Place, Shape};
use crate::assembler::Assembler;
use crate::lower::{Links, lower};
use crate::stubs::Stubs;

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    /// Whether [`State::output`] holds anything, to be read without the lock.
    has_output: AtomicBool,
}

#[derive(Default)]
struct State {
    waiting: FxHashMap<FuncId, Job>,
    busy: bool,
    closed: bool,
    output: Output,
}

struct Job {
    function: Function,
    size: usize,
    /// How often the VM has come asking for it.
    demand: usize,
}

/// What the worker has finished.
#[derive(Default)]
pub struct Output {
    /// The code that follows on all that was taken before.
    pub bytes: Vec<u8>,
    pub functions: Vec<(FuncId, Place)>,
    pub listings: Vec<(FuncId, String)>,
    pub stubs: Option<Stubs>,
    pub time: Duration,
}

impl Queue {
    pub fn submit(&self, function: Function) {
        self.lock().waiting.insert(function.id, Job { size: function.size(), function, demand: 1 });
        self.changed.notify_all();
    }

    pub fn hurry(&self, function: FuncId) {
        if let Some(job) = self.lock().waiting.get_mut(&function) {
            job.demand += 1;
        }
    }

    /// What has been finished, if anything; with `wait`, once that is everything.
    pub fn take(&self, wait: bool) -> Option<Output> {
        if wait {
            drop(
                self.wait_until(|state| state.closed || (state.waiting.is_empty() && !state.busy)),
            );
        }
        self.has_output.load(Ordering::Relaxed).then(|| {
            let mut state = self.lock();
            self.has_output.store(false, Ordering::Relaxed);
            std::mem::take(&mut state.output)
        })
    }

    pub fn close(&self) {
        self.lock().closed = true;
        self.changed.notify_all();
    }

    /// Compiles until the queue is closed, and closes it if that proves impossible.
    pub fn work(&self, lists: bool) {
        struct CloseOnExit<'a>(&'a Queue);
        impl Drop for CloseOnExit<'_> {
            fn drop(&mut self) {
                self.0.close();
            }
        }
        let _close = CloseOnExit(self);
        let Some(mut assembler) = Assembler::new(lists) else { return };
        let Some(stubs) = Stubs::assemble(&mut assembler) else { return };
        let mut links = Links { stubs, functions: FxHashMap::default() };
        while let Some(function) = self.next_job() {
            let started = Instant::now();
            let place = assembler.assemble(
                Shape::function(function.params().len()),
                |code, params, place| {
                    lower(code, params, place, &function, &links);
                },
            );
            let compiled = place.map(|place| (function.id, place));
            links.functions.extend(compiled);
            let mut state = self.lock();
            state.busy = false;
            state.output.bytes.extend(assembler.take());
            state.output.functions.extend(compiled);
            state.output.listings.extend(assembler.listing().map(|text| (function.id, text)));
            state.output.stubs = Some(stubs);
            state.output.time += started.elapsed();
            self.has_output.store(true, Ordering::Relaxed);
            self.changed.notify_all();
        }
    }

    /// The function with the most demand for its size.
    fn next_job(&self) -> Option<Function> {
        let mut state = self.wait_until(|state| state.closed || !state.waiting.is_empty());
        let urgency = |job: &Job| (job.demand << 16) / (job.size + 64);
        let (&id, _) =
            state.waiting.iter().max_by_key(|(_, job)| urgency(job)).filter(|_| !state.closed)?;
        state.busy = true;
        state.waiting.remove(&id).map(|job| job.function)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until(&self, done: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        self.changed
            .wait_while(self.lock(), |state| !done(state))
            .unwrap_or_else(PoisonError::into_inner)
    }
}
