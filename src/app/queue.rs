//! The work that waits for a kernel, and the back-pressure on those who send it.
//!
//! The kernel's thread never waits for a driver to take an effect, since that driver may be
//! waiting for the kernel. Instead, while some driver is far behind, it takes work only from the
//! one that is furthest behind. That driver is then either served or catching up.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::Duration;

use fletch_vm::Interrupter;

use super::driver::{Effect, MOST_BEHIND};
use super::worker::Work;
use crate::Error;

/// With this many jobs waiting, a thread that has one among them waits to add another.
const MOST_JOBS: usize = 4096;

/// Names a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(u64);

struct Job {
    ticket: Ticket,
    sender: ThreadId,
    work: Work,
}

/// Whether a driver takes the effects with a tag.
pub type Wants = fn(&str) -> bool;

/// The way to one driver.
#[derive(Clone)]
pub struct Outlet {
    pub thread: ThreadId,
    pub wants: Wants,
    pub effects: flume::Sender<Effect>,
}

/// Why an app stopped.
#[derive(Default)]
struct Ending {
    status: u8,
    failure: Option<Error>,
    /// The failure's message, for everyone else who asks.
    reason: Option<String>,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    last: Ticket,
    running: Option<Ticket>,
    is_cancelled: bool,
    interrupter: Option<Interrupter>,
    outlets: Arc<Vec<Outlet>>,
    ending: Option<Ending>,
    kernel_waits: bool,
    senders_wait: bool,
}

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    for_kernel: Condvar,
    for_senders: Condvar,
    for_sleepers: Condvar,
}

const UNPOISONED: &str = "nothing panics while it holds the queue";

impl State {
    /// The place of the job to do next.
    fn next(&self) -> Option<usize> {
        let live = self.outlets.iter().filter(|outlet| !outlet.effects.is_disconnected());
        let backlogs = live.map(|outlet| (outlet.effects.len(), outlet.thread));
        match backlogs.max_by_key(|&(len, _)| len).filter(|&(len, _)| len > MOST_BEHIND) {
            Some((_, laggard)) => self.jobs.iter().position(|job| job.sender == laggard),
            None => (!self.jobs.is_empty()).then_some(0),
        }
    }

    /// Interrupts the running job, if there is one.
    fn interrupt(&mut self) {
        self.is_cancelled = self.running.is_some();
        self.interrupter.iter().filter(|_| self.is_cancelled).for_each(Interrupter::interrupt);
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect(UNPOISONED)
    }

    /// Adds `work`, or drops it if the app has stopped.
    pub fn push(&self, work: Work) -> Ticket {
        let (sender, mut state) = (thread::current().id(), self.lock());
        while state.jobs.len() >= MOST_JOBS && state.jobs.iter().any(|job| job.sender == sender) {
            state.senders_wait = true;
            state = self.for_senders.wait(state).expect(UNPOISONED);
        }
        state.last.0 += 1;
        let ticket = state.last;
        if state.ending.is_none() {
            state.jobs.push_back(Job { ticket, sender, work });
            self.wake_kernel(state);
        }
        ticket
    }

    /// Has the kernel's thread look again at how far behind the drivers are.
    pub fn reconsider(&self) {
        self.wake_kernel(self.lock());
    }

    fn wake_kernel(&self, mut state: MutexGuard<'_, State>) {
        let waits = std::mem::take(&mut state.kernel_waits);
        drop(state);
        if waits {
            self.for_kernel.notify_one();
        }
    }

    /// Waits until there is work to take, or for `patience`. False means that the app has stopped.
    pub fn wait(&self, patience: Duration) -> bool {
        let mut state = self.lock();
        let is_idle = |state: &mut State| {
            state.kernel_waits = state.ending.is_none() && state.next().is_none();
            state.kernel_waits
        };
        (state, _) =
            self.for_kernel.wait_timeout_while(state, patience, is_idle).expect(UNPOISONED);
        state.ending.is_none()
    }

    /// Names the VM that jobs run in from now on. An upgrade changes that in the middle of one.
    pub fn watch(&self, interrupter: Interrupter) {
        let mut state = self.lock();
        state.interrupter = Some(interrupter);
        if state.is_cancelled {
            state.interrupt();
        }
    }

    /// The next work, which can be cancelled until [`Queue::finish`].
    pub fn take(&self) -> Option<Work> {
        let mut state = self.lock();
        let place = state.next()?;
        let Job { ticket, sender, work } = state.jobs.remove(place)?;
        state.running = Some(ticket);
        // Senders are woken in bulk, but a driver that the kernel may be waiting for at once.
        let is_drivers = || state.outlets.iter().any(|outlet| outlet.thread == sender);
        if state.senders_wait && (state.jobs.len() <= MOST_JOBS / 2 || is_drivers()) {
            state.senders_wait = false;
            self.for_senders.notify_all();
        }
        Some(work)
    }

    /// Ends the running job, so that a late cancellation touches no other.
    pub fn finish(&self) {
        let mut state = self.lock();
        state.running = None;
        if std::mem::take(&mut state.is_cancelled) {
            state.interrupter.iter().for_each(Interrupter::withdraw);
        }
    }

    /// Interrupts whichever job is running.
    pub fn cancel_running(&self) {
        self.lock().interrupt();
    }

    /// Interrupts the job if it is running, and gives its work back if it has not begun.
    pub fn cancel(&self, ticket: Ticket) -> Option<Work> {
        let mut state = self.lock();
        if state.running == Some(ticket) {
            state.interrupt();
        }
        let place = state.jobs.iter().position(|job| job.ticket == ticket)?;
        self.for_senders.notify_all();
        state.jobs.remove(place).map(|job| job.work)
    }

    pub fn connect(&self, outlet: Outlet) {
        Arc::make_mut(&mut self.lock().outlets).push(outlet);
    }

    /// Gives each of `effects` to every driver that wants it.
    pub fn broadcast(&self, effects: impl Iterator<Item = Effect>) {
        // A driver that this wakes may poke at once, and must not find the queue locked.
        let outlets = self.lock().outlets.clone();
        for effect in effects {
            let tag = effect.noun.tagged().map_or("", |(tag, _)| tag);
            for outlet in outlets.iter().filter(|outlet| (outlet.wants)(tag)) {
                // A driver that has returned wants no more.
                _ = outlet.effects.send(effect.clone());
            }
        }
    }

    /// Tells the drivers that there will be no more effects, and lets go of the VM's memory.
    pub fn disconnect(&self) {
        let mut state = self.lock();
        (state.outlets, state.interrupter) = (Arc::default(), None);
    }

    /// Refuses all further work. The first status stands, and so does the first failure.
    pub fn stop(&self, outcome: Result<u8, Error>) {
        let mut state = self.lock();
        let status = *outcome.as_ref().unwrap_or(&1);
        let ending = state.ending.get_or_insert_with(|| Ending { status, ..Ending::default() });
        if let (None, Err(failure)) = (&ending.reason, outcome) {
            (ending.reason, ending.failure) = (Some(failure.to_string()), Some(failure));
        }
        state.interrupt();
        let refused = std::mem::take(&mut state.jobs);
        drop(state);
        drop(refused);
        for waiters in [&self.for_kernel, &self.for_senders, &self.for_sleepers] {
            waiters.notify_all();
        }
    }

    pub fn has_stopped(&self) -> bool {
        self.lock().ending.is_some()
    }

    /// Waits for `time`, and says whether the app is still running.
    pub fn sleep(&self, time: Duration) -> bool {
        let is_running = |state: &mut State| state.ending.is_none();
        let waited = self.for_sleepers.wait_timeout_while(self.lock(), time, is_running);
        waited.expect(UNPOISONED).0.ending.is_none()
    }

    /// The error for work that was refused, or whose outcome could not be made durable.
    pub fn refusal(&self) -> Error {
        Error::Stopped(self.lock().ending.as_ref().and_then(|ending| ending.reason.clone()))
    }

    /// The exit status, or the failure that stopped the app.
    pub fn outcome(&self) -> Result<u8, Error> {
        let mut state = self.lock();
        let ending = state.ending.get_or_insert_default();
        ending.failure.take().map_or(Ok(ending.status), Err)
    }
}
