//! What a driver is, and how effects reach one.

use std::sync::Arc;

use super::Handle;
use super::queue::Queue;
use crate::Value;

/// While a driver has more effects than this waiting, the kernel takes only that driver's events.
pub(super) const MOST_BEHIND: usize = 1024;

/// How a driver ends. An error stops the app, which reports it.
pub type DriverResult = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// Connects a kernel to the world, from a thread of its own: effects come out, and pokes go in.
///
/// A driver is given every effect that it wants, in order, once its event is durable. One that
/// falls behind slows the kernel down, and may still poke from its own thread.
///
/// ```
/// use fletch::{App, DriverResult, Effects, Handle, Program};
///
/// fn count_to_three(app: &Handle, effects: Effects) -> DriverResult {
///     app.poke("sys", "inc")?;
///     for effect in effects {
///         match effect.noun.to::<(&str, u64)>() {
///             Ok(("count", 3)) => app.stop(0),
///             Ok(("count", _)) => app.send("sys", "inc"),
///             _ => {}
///         }
///     }
///     Ok(())
/// }
///
/// let app = App::builder(Program::read("examples/counter.nock")?).driver(count_to_three).start()?;
/// assert_eq!(app.wait()?, 0);
/// # Ok::<(), fletch::Error>(())
/// ```
pub trait Driver: Send + 'static {
    /// Whether it takes the effects with this tag, which is empty for an effect that has none.
    /// By default it takes all.
    fn wants(_tag: &str) -> bool {
        true
    }

    /// Does its work. It must return soon after `effects` end, and may return sooner.
    fn run(self, app: &Handle, effects: Effects) -> DriverResult;
}

impl<F: FnOnce(&Handle, Effects) -> DriverResult + Send + 'static> Driver for F {
    fn run(self, app: &Handle, effects: Effects) -> DriverResult {
        self(app, effects)
    }
}

/// One item of an event's list of effects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// The effect itself.
    pub noun: Value,
    /// Whether it comes from the crash event that took the place of a poke.
    pub after_crash: bool,
}

/// The effects for one driver. They end once the app has stopped and all have been taken.
pub struct Effects {
    receiver: flume::Receiver<Effect>,
    /// Dropped after the receiver, so that the kernel finds it gone.
    alarm: Alarm,
}

struct Alarm(Arc<Queue>);

impl Drop for Alarm {
    fn drop(&mut self) {
        self.0.reconsider();
    }
}

impl Effects {
    pub(super) fn new(receiver: flume::Receiver<Effect>, queue: Arc<Queue>) -> Effects {
        Effects { receiver, alarm: Alarm(queue) }
    }

    /// [`Iterator::next`], for a driver that is asynchronous. Dropping the future loses nothing.
    pub async fn next_async(&mut self) -> Option<Effect> {
        self.receiver.recv_async().await.ok().inspect(|_| self.taken())
    }

    fn taken(&self) {
        if self.receiver.len() >= MOST_BEHIND {
            self.alarm.0.reconsider();
        }
    }
}

impl Iterator for Effects {
    type Item = Effect;

    fn next(&mut self) -> Option<Effect> {
        self.receiver.recv().ok().inspect(|_| self.taken())
    }
}
