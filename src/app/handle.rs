//! What any thread can ask of a running kernel.

use std::fmt::Display;
use std::path::Path;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use fletch_vm::Fault;
use flume::r#async::RecvFut;

use super::Console;
use super::queue::{Queue, Ticket};
use super::worker::{Work, Worker};
use crate::{Error, Program, Stats, Value};

/// Where an event comes from. The text `"miner/mined"` gives `[%poke %miner 1 %mined ~]`, and a
/// [`Value`] is taken as it is.
#[derive(Clone, Debug)]
pub struct Wire(Value);

impl From<&str> for Wire {
    fn from(text: &str) -> Wire {
        Wire(fletch_kernel::effects::wire(text))
    }
}

impl From<Value> for Wire {
    fn from(wire: Value) -> Wire {
        Wire(wire)
    }
}

/// A way to a running [`App`](crate::App), which is cheap to clone and can be used from any thread.
///
/// The kernel does one thing at a time, and each thread's requests in order. No answer is given
/// until all that came before it is durable. After the app has stopped, every request fails with
/// [`Error::Stopped`].
#[derive(Clone)]
pub struct Handle {
    pub(super) queue: Arc<Queue>,
    pub(super) console: Console,
    pub(super) last_stats: Arc<OnceLock<Stats>>,
}

impl Handle {
    /// Applies an event, and gives its effects. Drivers get them too.
    ///
    /// A poke that crashes gives [`Error::Crash`]. Unless it was cancelled, the kernel then gets
    /// the crash event in its place, whose effects go only to the drivers.
    pub fn poke(
        &self,
        wire: impl Into<Wire>,
        cause: impl Into<Value>,
    ) -> Result<Vec<Value>, Error> {
        self.start_poke(wire, cause).wait()
    }

    /// [`Handle::poke`], without waiting for it. Events that wait together share one sync. This
    /// blocks only while thousands are waiting.
    ///
    /// ```
    /// # let app = fletch::App::builder(fletch::Program::read("examples/counter.nock")?).start()?;
    /// let pokes: Vec<_> = (0..100).map(|_| app.start_poke("sys", "inc")).collect();
    /// for (before, poke) in pokes.into_iter().enumerate() {
    ///     assert_eq!(poke.wait()?, [("count", before + 1).into()]);
    /// }
    /// # Ok::<(), fletch::Error>(())
    /// ```
    pub fn start_poke(
        &self,
        wire: impl Into<Wire>,
        cause: impl Into<Value>,
    ) -> Pending<Vec<Value>> {
        let (Wire(wire), cause) = (wire.into(), cause.into());
        self.start(move |worker| worker.poke(&wire, &cause))
    }

    /// [`Handle::start_poke`], for a sender that wants no answer. A crash goes to the console.
    pub fn send(&self, wire: impl Into<Wire>, cause: impl Into<Value>) {
        let (Wire(wire), cause, app) = (wire.into(), cause.into(), self.clone());
        self.queue.push(Box::new(move |worker| {
            match worker.map(|worker| worker.attempt(|worker| worker.poke(&wire, &cause))) {
                None | Some(Ok(_) | Err(Error::Stopped(_))) => {}
                Some(Err(error)) => app.log(format_args!("error: {error}")),
            }
            Box::new(|| {})
        }));
    }

    /// The kernel's answer for `path`: `~` if it is unknown, `[~ ~]` if it has no value, and
    /// otherwise `[~ ~ value]`. An `Option<Option<T>>` reads all three.
    pub fn peek(&self, path: impl Into<Value>) -> Result<Value, Error> {
        self.start_peek(path).wait()
    }

    /// [`Handle::peek`], without waiting for it.
    pub fn start_peek(&self, path: impl Into<Value>) -> Pending<Value> {
        let path = path.into();
        self.start(move |worker| worker.peek(&path))
    }

    /// The number of the last event that the kernel accepted.
    pub fn event(&self) -> Result<u64, Error> {
        self.start(|worker| Ok(worker.event())).wait()
    }

    /// The work that the kernel has done since it was started or upgraded. After a clean stop,
    /// these are the final counts.
    pub fn stats(&self) -> Result<Stats, Error> {
        let stats = self.start(|worker| Ok(worker.stats())).wait();
        stats.or_else(|error| self.last_stats.get().cloned().ok_or(error))
    }

    /// Writes the state to the file `path`, in the form that NockVM exports and loads.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref().to_owned();
        self.start(move |worker| worker.export(&path)).wait()
    }

    /// Replaces the state by the one in the file `path`, an exported state or a checkpoint, which
    /// goes through the kernel's `+load`. If that fails, nothing changes.
    pub fn import(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref().to_owned();
        self.start(move |worker| worker.import(&path)).wait()
    }

    /// Changes to the kernel in `program`, whose `+load` takes over the state. If that fails, the
    /// old kernel goes on.
    pub fn upgrade(&self, program: Program) -> Result<(), Error> {
        self.start_upgrade(program).wait()
    }

    /// [`Handle::upgrade`], without waiting for it.
    pub fn start_upgrade(&self, program: Program) -> Pending<()> {
        self.start(move |worker| worker.upgrade(&program))
    }

    /// Interrupts whatever the kernel is computing now, if anything. That changes no state.
    pub fn cancel(&self) {
        self.queue.cancel_running();
    }

    /// Stops the app, with `status` for [`App::wait`](crate::App::wait) to give. What is running
    /// is cancelled and what waits is refused. Drivers still get the effects of finished events.
    pub fn stop(&self, status: u8) {
        self.queue.stop(Ok(status));
    }

    /// Waits for `time`, but fails as soon as the app stops.
    pub fn sleep(&self, time: Duration) -> Result<(), Error> {
        if self.queue.sleep(time) { Ok(()) } else { Err(self.queue.refusal()) }
    }

    /// Writes a line to the app's console.
    pub fn log(&self, line: impl Display) {
        (self.console)(&line.to_string());
    }

    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Worker) -> Result<T, Error> + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = flume::bounded(1);
        let work: Work = Box::new(move |worker| {
            let outcome = match worker {
                Some(worker) => worker.attempt(work),
                None => Err(Error::Crash(Fault::Interrupted.into())),
            };
            Box::new(move || _ = reply.send(outcome))
        });
        let (ticket, queue) = (self.queue.push(work), self.queue.clone());
        Pending { future: answer.clone().into_recv_async(), answer, ticket, queue }
    }
}

/// A request that has been sent. Wait for it, or `.await` it on any runtime. Dropping it does not
/// cancel it.
#[must_use = "it holds the outcome, and `Handle::send` logs a crash instead"]
pub struct Pending<T: 'static> {
    answer: flume::Receiver<Result<T, Error>>,
    future: RecvFut<'static, Result<T, Error>>,
    ticket: Ticket,
    queue: Arc<Queue>,
}

impl<T> Pending<T> {
    /// Waits for the outcome.
    pub fn wait(self) -> Result<T, Error> {
        self.answer.recv().unwrap_or_else(|_| Err(self.queue.refusal()))
    }

    /// Waits for the outcome, and cancels the request if that takes longer than `time`.
    pub fn wait_within(self, time: Duration) -> Result<T, Error> {
        self.answer.recv_timeout(time).unwrap_or_else(|_| {
            self.cancel();
            self.wait()
        })
    }

    /// Makes the request fail with [`Fault::Interrupted`], unless it is already done.
    pub fn cancel(&self) {
        if let Some(work) = self.queue.cancel(self.ticket) {
            work(None)();
        }
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let answer = Pin::new(&mut self.future).poll(context);
        answer.map(|answer| answer.unwrap_or_else(|_| Err(self.queue.refusal())))
    }
}
