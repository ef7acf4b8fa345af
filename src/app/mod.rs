//! A kernel on a thread of its own, with its drivers on theirs.

mod builder;
mod driver;
mod handle;
mod queue;
mod worker;

use std::ops::Deref;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

pub use builder::Builder;
pub use driver::{Driver, DriverResult, Effect, Effects};
pub use handle::{Handle, Pending, Wire};

use crate::{Error, Program};

type Console = Arc<dyn Fn(&str) + Send + Sync>;

/// A running NockApp: a kernel and its drivers. A process may have any number.
///
/// It has all the methods of its [`Handle`]. Dropping it closes it.
///
/// ```
/// use fletch::{App, Program, Value};
///
/// let app = App::builder(Program::read("examples/counter.nock")?).start()?;
/// assert_eq!(app.poke("sys", "inc")?, ["[%count 1]".parse()?]);
///
/// let count: Option<Option<u64>> = app.peek(Value::list(["count"]))?.to()?;
/// assert_eq!(count, Some(Some(1)));
/// app.close()?;
/// # Ok::<(), fletch::Error>(())
/// ```
pub struct App {
    handle: Handle,
    threads: Vec<JoinHandle<()>>,
}

impl App {
    /// Prepares to run the kernel in `program`.
    pub fn builder(program: Program) -> Builder {
        Builder::new(program)
    }

    /// A handle for another thread. It does not keep the app running.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Waits until the app has been stopped, its drivers have returned and its data directory is
    /// free. Gives the status from [`Handle::stop`], or the failure of the disk or of a driver.
    pub fn wait(mut self) -> Result<u8, Error> {
        self.join();
        self.queue.outcome()
    }

    /// Stops the app, and waits for that.
    pub fn close(self) -> Result<(), Error> {
        self.stop(0);
        self.wait().map(drop)
    }

    /// Runs `work` on a new thread. Its failure stops the app, so that nobody waits for it in vain.
    fn spawn(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&Handle) -> Result<(), Error> + Send + 'static,
    ) -> Result<thread::ThreadId, Error> {
        let app = self.handle();
        let run = move || match panic::catch_unwind(AssertUnwindSafe(|| work(&app))) {
            Ok(Ok(()) | Err(Error::Stopped(_))) => {}
            Ok(Err(failure)) => app.queue.stop(Err(failure)),
            Err(_) => app.queue.stop(Err(Error::Driver(format!("the {name} panicked").into()))),
        };
        let thread = thread::Builder::new().name(name.into()).spawn(run).map_err(Error::System)?;
        let id = thread.thread().id();
        self.threads.push(thread);
        Ok(id)
    }

    fn join(&mut self) {
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

impl Deref for App {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.stop(0);
        self.join();
    }
}
