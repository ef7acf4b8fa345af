//! The kernel's thread. It owns the heap, and no noun of that outlives the job that made it.
#![allow(unsafe_code)]

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use fletch_kernel::{Batch, Kernel, Load, Poke, Poked, files};
use fletch_value::{from_noun, to_noun};

use super::driver::Effect;
use super::queue::Queue;
use crate::{Crash, Error, Fault, Program, Stats, Value};

/// How often an idle kernel looks at a collection that only it can finish.
const IDLE_TURN: Duration = Duration::from_millis(100);

/// A job, which is given no worker if it was cancelled before it began.
pub type Work = Box<dyn FnOnce(Option<&mut Worker>) -> Reply + Send>;
/// Tells a job's sender how it went.
pub type Reply = Box<dyn FnOnce()>;

/// Where events get their time and entropy.
pub struct Senses {
    pub clock: Box<dyn FnMut() -> SystemTime + Send>,
    pub entropy: Box<dyn FnMut() -> u64 + Send>,
}

pub struct Worker {
    kernel: Kernel,
    senses: Senses,
    queue: Arc<Queue>,
    /// The effects of the events that are not yet durable.
    held: Vec<Effect>,
}

/// Ends the drivers' effects, however the kernel's thread ends.
struct Farewell(Arc<Queue>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}

impl Worker {
    pub fn new(kernel: Kernel, senses: Senses, queue: Arc<Queue>) -> Worker {
        Worker { kernel, senses, queue, held: Vec::new() }
    }

    /// Does the queue's work until the app stops, and gives the final counters to `report`.
    pub fn run(mut self, shares_syncs: bool, report: impl FnOnce(Stats)) -> Result<(), Error> {
        let (farewell, mut replies) = (Farewell(self.queue.clone()), Vec::new());
        while self.queue.wait(if self.kernel.is_collecting() { IDLE_TURN } else { Duration::MAX }) {
            if let Err(failure) = self.run_batch(Batch::begin(shares_syncs), &mut replies) {
                // Only now are the replies dropped, so that their senders can be told why.
                self.queue.stop(Err(failure));
                return Ok(());
            }
        }
        drop(farewell);
        report(self.stats());
        Ok(self.kernel.close()?)
    }

    fn run_batch(&mut self, batch: Batch, replies: &mut Vec<Reply>) -> Result<(), Error> {
        while let Some(work) = self.queue.take() {
            replies.push(work(Some(self)));
            self.queue.finish();
            if batch.is_full() {
                break;
            }
        }
        self.kernel.sync()?;
        self.queue.broadcast(self.held.drain(..));
        replies.drain(..).for_each(|reply| reply());
        // SAFETY: no job is running.
        Ok(unsafe { self.kernel.reclaim() }?)
    }

    /// Does `work`. If stopping the app cancels it, it is refused like the work that was waiting.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Worker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        work(self).map_err(|error| match error {
            Error::Crash(Crash { fault: Fault::Interrupted, .. }) if self.queue.has_stopped() => {
                self.queue.refusal()
            }
            error => error,
        })
    }

    pub fn poke(&mut self, wire: &Value, cause: &Value) -> Result<Vec<Value>, Error> {
        let heap = self.kernel.heap();
        let (wire, cause) = (to_noun(heap, wire)?, to_noun(heap, cause)?);
        let (now, entropy) = (Poke::date((self.senses.clock)()), (self.senses.entropy)());
        let Poked { effects, crash } = self.kernel.poke(Poke { wire, cause, now, entropy })?;
        let effects: Vec<_> = from_noun(self.kernel.heap(), effects).items().cloned().collect();
        let after_crash = crash.is_some();
        self.held.extend(effects.iter().map(|noun| Effect { noun: noun.clone(), after_crash }));
        crash.map_or(Ok(effects), |crash| Err(crash.into()))
    }

    pub fn peek(&mut self, path: &Value) -> Result<Value, Error> {
        let answer = self.kernel.peek(to_noun(self.kernel.heap(), path)?)?;
        Ok(from_noun(self.kernel.heap(), answer))
    }

    pub fn event(&self) -> u64 {
        self.kernel.event()
    }

    pub fn stats(&self) -> Stats {
        self.kernel.vm().stats()
    }

    pub fn export(&mut self, path: &Path) -> Result<(), Error> {
        Ok(self.kernel.export_to(path)?)
    }

    pub fn import(&mut self, path: &Path) -> Result<(), Error> {
        Ok(self.kernel.import(&files::read_state(path)?)?)
    }

    pub fn upgrade(&mut self, program: &Program) -> Result<(), Error> {
        // SAFETY: this job holds no noun.
        program.as_kernel(|jam| unsafe { self.kernel.upgrade(jam) })
    }
}
