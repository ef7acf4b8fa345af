//! The standard drivers, which speak in NockApp's noun shapes.
//!
//! ```no_run
//! use fletch::{App, Program};
//! use fletch::drivers::{Exit, Files, Http};
//!
//! let http = Http::bind("127.0.0.1:8080")?;
//! let app = App::builder(Program::read("app.jam")?).data_dir("data");
//! let app = app.driver(http).driver(Files).driver(Exit);
//! std::process::exit(app.start()?.wait()?.into());
//! # Ok::<(), fletch::Error>(())
//! ```

#[cfg(feature = "http")]
mod http;
mod markdown;

use std::time::{Duration, Instant};

use fletch_kernel::effects::{self, FileReply};
#[cfg(feature = "http")]
pub use http::Http;
pub use markdown::Markdown;

use crate::{Driver, DriverResult, Effects, Error, Handle, Value};

/// Stops the app on `[%exit code]`. The status is 1 if the code is above 255, or if it is 0 and
/// comes from a crash event.
#[derive(Clone, Copy, Debug)]
pub struct Exit;

impl Driver for Exit {
    fn wants(tag: &str) -> bool {
        tag == "exit"
    }

    fn run(self, app: &Handle, effects: Effects) -> DriverResult {
        for effect in effects {
            if let Some(status) = effects::exit_status(&effect.noun) {
                app.stop(status.max(effect.after_crash.into()));
            }
        }
        Ok(())
    }
}

/// Carries out `%file` effects, and pokes each answer back. A file is replaced in one step, and
/// only a `.jam` is padded.
#[derive(Clone, Copy, Debug)]
pub struct Files;

impl Driver for Files {
    fn wants(tag: &str) -> bool {
        tag == "file"
    }

    fn run(self, app: &Handle, effects: Effects) -> DriverResult {
        for reply in effects.filter_map(|effect| effects::perform_file(&effect.noun)) {
            let FileReply { wire, cause, failed_writes } = reply;
            failed_writes.iter().for_each(|failure| app.log(format_args!("error: {failure}")));
            app.send(wire, cause);
        }
        Ok(())
    }
}

/// Pokes one cause on the wire `timer`: at once, and then at intervals. Ticks never pile up
/// behind a slow event.
#[derive(Clone, Debug)]
pub struct Timer {
    period: Duration,
    cause: Value,
}

impl Timer {
    /// A timer that pokes `cause` every `period`.
    pub fn new(period: Duration, cause: impl Into<Value>) -> Timer {
        Timer { period, cause: cause.into() }
    }
}

impl Driver for Timer {
    fn wants(_: &str) -> bool {
        false
    }

    fn run(self, app: &Handle, _: Effects) -> DriverResult {
        loop {
            let tick = Instant::now();
            match app.poke("timer", &self.cause) {
                Ok(_) | Err(Error::Stopped(_)) => {}
                Err(error) => app.log(format_args!("error: timer: {error}")),
            }
            app.sleep(self.period.saturating_sub(tick.elapsed()))?;
        }
    }
}
