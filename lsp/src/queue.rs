//! What the compiler's thread does next, and stopping what it does now.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fletch_compiler::build::{self, Progress};
use fletch_vm::{Failure, Interrupter, SetupError, Vm};
use lsp_server::{Request, RequestId};
use lsp_types::request::{CodeLensRequest, References, Rename, Request as _};

use crate::files::{FileId, Open};

#[derive(Clone)]
pub enum Job {
    /// Publish the diagnostics of this file.
    Check(FileId),
    /// Answer a request, which may be about a file.
    Answer(Request, Option<FileId>),
}

/// The requests that may compile every file of a tree.
const SEARCHES: [&str; 2] = [References::METHOD, Rename::METHOD];

/// Somebody waits for an answer, less patiently than for a search, and nobody for a lens. The least
/// goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Answer,
    Search,
    Check,
    Lens,
}

impl Job {
    fn rank(&self) -> Rank {
        match self {
            Job::Answer(request, _) if request.method == CodeLensRequest::METHOD => Rank::Lens,
            Job::Answer(request, _) if SEARCHES.contains(&&*request.method) => Rank::Search,
            Job::Answer(..) => Rank::Answer,
            Job::Check(_) => Rank::Check,
        }
    }

    fn yields_to(&self, other: &Job) -> bool {
        match (self, other) {
            // The request needs that very check.
            (Job::Check(file), Job::Answer(_, Some(about))) if file == about => false,
            _ => other.rank() < self.rank(),
        }
    }
}

/// Why the running job is to stop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    /// One file has taken too long. The job may go on to others.
    Overdue,
    /// It is to be done again later.
    Postponed,
    /// It has been answered already.
    Withdrawn,
}

#[derive(Default)]
struct State {
    open: Arc<Open>,
    waiting: VecDeque<Job>,
    running: Option<Job>,
    stop: Option<Stop>,
    deadline: Option<Instant>,
    /// The VM of each [`Watch`].
    vms: Vec<Option<Interrupter>>,
    is_closed: bool,
}

impl State {
    fn stop(&mut self, stop: Stop) {
        if self.running.is_some() {
            self.stop = self.stop.max(Some(stop));
            self.vms.iter().flatten().for_each(Interrupter::interrupt);
        }
    }
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    /// The longest that one file may take to compile.
    pub patience: Duration,
}

impl Queue {
    pub fn new(patience: Duration) -> Queue {
        Queue { state: Mutex::default(), changed: Condvar::new(), patience }
    }

    /// Checks `first`, and then all else that is `open`, since it may import that.
    pub fn update(&self, open: Open, first: Option<FileId>) {
        self.change(|state| {
            let others = open.buffers.keys().filter(|&id| Some(id) != first.as_ref()).cloned();
            // A file that was closed still needs its diagnostics taken away.
            state
                .waiting
                .retain(|job| !matches!(job, Job::Check(id) if open.buffers.contains_key(id)));
            state.waiting.extend(first.clone().into_iter().chain(others).map(Job::Check));
            state.open = open.into();
            if state.running.as_ref().is_some_and(|job| job.rank() > Rank::Search) {
                state.stop(Stop::Postponed);
            }
        });
    }

    pub fn push(&self, job: Job) {
        self.change(|state| {
            if state.running.as_ref().is_some_and(|running| running.yields_to(&job)) {
                state.stop(Stop::Postponed);
            }
            state.waiting.push_back(job);
        });
    }

    /// Takes back the requests that are `unwanted`. The caller must answer them.
    pub fn withdraw(&self, unwanted: impl Fn(&RequestId) -> bool) -> Vec<Request> {
        let request = |job: &Job| match job {
            Job::Answer(request, _) if unwanted(&request.id) => Some(request.clone()),
            _ => None,
        };
        self.change(|state| {
            let running = state.running.as_ref().filter(|_| state.stop != Some(Stop::Withdrawn));
            let mut withdrawn = Vec::from_iter(running.and_then(request));
            if !withdrawn.is_empty() {
                state.stop(Stop::Withdrawn);
            }
            state.waiting.retain(|job| request(job).map(|it| withdrawn.push(it)).is_none());
            withdrawn
        })
    }

    pub fn close(&self) {
        self.change(|state| {
            state.is_closed = true;
            state.stop(Stop::Withdrawn);
        });
    }

    /// Waits for a job, and gives it with what is open as it starts.
    pub fn next(&self) -> Option<(Job, Arc<Open>)> {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state = self.changed.wait_while(self.lock(), is_idle).expect("no holder panics");
        let first = (0..state.waiting.len()).min_by_key(|&index| state.waiting[index].rank());
        state.running = first.filter(|_| !state.is_closed).and_then(|it| state.waiting.remove(it));
        Some((state.running.clone()?, state.open.clone()))
    }

    /// Ends the running job, and says whether its outcome is still wanted.
    pub fn finish(&self) -> bool {
        self.change(|state| {
            let (job, stop) = (state.running.take(), state.stop.take());
            state.deadline = None;
            if stop == Some(Stop::Postponed) {
                state.waiting.extend(job);
            }
            stop <= Some(Stop::Overdue)
        })
    }

    /// Whether the running job is to stop altogether. If only a file was overdue, it may go on.
    pub fn must_stop(&self) -> bool {
        let mut state = self.lock();
        state.stop.take_if(|&mut stop| stop == Stop::Overdue);
        state.deadline = None;
        state.stop.is_some()
    }

    /// Interrupts each step that passes its deadline, until the queue is closed.
    pub fn keep_time(&self) {
        let mut state = self.lock();
        while !state.is_closed {
            if state.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                state.stop(Stop::Overdue);
            }
            let left = state.deadline.map_or(Duration::MAX, |it| it - Instant::now().min(it));
            state = self.changed.wait_timeout(state, left).expect("no holder panics").0;
        }
    }

    /// `host`, for one checker, with its VM under this queue's control.
    pub fn watch<'a>(&'a self, host: &'a dyn build::Host) -> Watch<'a> {
        let vms = &mut self.lock().vms;
        vms.push(None);
        Watch { queue: self, host, slot: vms.len() - 1 }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.lock());
        self.changed.notify_all();
        outcome
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

pub struct Watch<'a> {
    queue: &'a Queue,
    host: &'a dyn build::Host,
    slot: usize,
}

impl build::Host for Watch<'_> {
    fn vm(&self) -> Result<Vm, SetupError> {
        // An interrupter keeps its VM's memory mapped.
        self.queue.lock().vms[self.slot] = None;
        self.host.vm().inspect(|vm| self.queue.lock().vms[self.slot] = Some(vm.interrupter()))
    }

    fn trace(&self, vm: &mut Vm, failure: Failure) -> Vec<String> {
        self.host.trace(vm, failure)
    }

    /// A checker forgets the interrupts that came before a step, so they are made again.
    fn progress(&self, _: Progress) {
        self.queue.change(|state| {
            state.deadline = Instant::now().checked_add(self.queue.patience);
            if let Some(stop) = state.stop {
                state.stop(stop);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use lsp_types::request::HoverRequest;

    use super::*;

    #[test]
    fn a_rename_makes_way_for_a_hover_and_is_then_done_again() {
        let queue = Queue::new(Duration::MAX);
        let ask = |id: i32, method: &str| {
            queue.push(Job::Answer(Request::new(id.into(), method.into(), ()), None));
        };
        let starts =
            |method| matches!(queue.next(), Some((Job::Answer(it, _), _)) if it.method == method);
        ask(1, Rename::METHOD);
        assert!(starts(Rename::METHOD) && !queue.must_stop());
        ask(2, HoverRequest::METHOD);
        assert!(queue.must_stop() && !queue.finish());
        assert!(starts(HoverRequest::METHOD) && queue.finish());
        assert!(starts(Rename::METHOD) && queue.finish());
    }
}
