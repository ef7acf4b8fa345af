//! Starting an app.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use fletch_kernel::{Kernel, Load, Poke, Setup, Wiring, harmless};

use super::queue::{Outlet, Wants};
use super::worker::{Senses, Worker};
use super::{App, Console, Driver, DriverResult, Effects, Handle, Wire};
use crate::{Error, Program, Settings, Value, log};

type Run = Box<dyn FnOnce(&Handle, Effects) -> DriverResult + Send>;

/// An [`App`] that has not started yet.
///
/// With a fixed clock and fixed entropy, the same pokes always give the same effects:
///
/// ```
/// use std::time::SystemTime;
///
/// use fletch::{App, Compiler, Mode, Origin};
///
/// let kernel = Compiler::default().program(&Origin::BuiltIn, "examples/counter.hoon", Mode::Standard)?;
/// let app = App::builder(kernel)
///     .clock(|| SystemTime::UNIX_EPOCH)
///     .entropy(|| 4)
///     .console(|line| println!("counter: {line}"))
///     .start()?;
/// assert_eq!(app.poke("sys", ("add", 40u64))?, ["[%count 40]".parse()?]);
/// # Ok::<(), fletch::Error>(())
/// ```
#[must_use = "nothing runs until `start`"]
pub struct Builder {
    program: Program,
    data_dir: Option<PathBuf>,
    settings: Settings,
    senses: Senses,
    console: Console,
    first_pokes: Vec<(Wire, Value)>,
    drivers: Vec<(Wants, Run)>,
}

impl Builder {
    pub(super) fn new(program: Program) -> Builder {
        Builder {
            program,
            data_dir: None,
            settings: Settings::default(),
            senses: Senses { clock: Box::new(SystemTime::now), entropy: Box::new(Poke::entropy) },
            console: Arc::new(|line| log(harmless(line))),
            first_pokes: Vec::new(),
            drivers: Vec::new(),
        }
    }

    /// Keeps the state in `directory`, which is made if need be. If it holds the state of another
    /// kernel, this one's `+load` takes that over; the directory is backed up first, unless the two
    /// have the same [path](Program::path). By default, the state is only in memory.
    pub fn data_dir(self, directory: impl Into<PathBuf>) -> Builder {
        Builder { data_dir: Some(directory.into()), ..self }
    }

    /// Sets the engine, the memory limit and the switches.
    pub fn settings(self, settings: Settings) -> Builder {
        Builder { settings, ..self }
    }

    /// Sets where each event's `now` comes from. The default is the system's clock.
    pub fn clock(mut self, clock: impl FnMut() -> SystemTime + Send + 'static) -> Builder {
        self.senses.clock = Box::new(clock);
        self
    }

    /// Sets where each event's `eny` comes from. The default is the system's entropy.
    pub fn entropy(mut self, entropy: impl FnMut() -> u64 + Send + 'static) -> Builder {
        self.senses.entropy = Box::new(entropy);
        self
    }

    /// Sets who gets the lines that the kernel prints and that drivers log. By default they go to
    /// standard error, with control characters escaped.
    pub fn console(self, console: impl Fn(&str) + Send + Sync + 'static) -> Builder {
        Builder { console: Arc::new(console), ..self }
    }

    /// Adds an event that comes before any driver's, on every start. A crash goes to the console.
    pub fn first_poke(mut self, wire: impl Into<Wire>, cause: impl Into<Value>) -> Builder {
        self.first_pokes.push((wire.into(), cause.into()));
        self
    }

    /// Adds a driver. There are none by default, so effects are only returned.
    pub fn driver<D: Driver>(mut self, driver: D) -> Builder {
        self.drivers.push((D::wants, Box::new(|app, effects| driver.run(app, effects))));
        self
    }

    /// Boots or resumes the kernel, and then starts the drivers.
    pub fn start(self) -> Result<App, Error> {
        let Builder { program, data_dir, settings, senses, console, first_pokes, drivers } = self;
        let handle = Handle { queue: Arc::default(), console, last_stats: Arc::default() };
        let mut app = App { handle, threads: Vec::new() };
        // Each gate opens when its sender is dropped.
        let ((report, booted), (go, gate)) = (flume::bounded(1), flume::bounded::<()>(0));
        app.spawn("kernel", move |app| {
            let shares_syncs = data_dir.is_some() && settings.shares_syncs();
            let setup = Setup { file: Some(program.path().into()), ..setup(settings, app) };
            let kernel = { program }.as_kernel(|jam| match data_dir {
                Some(directory) => Kernel::open(setup, Some(jam), &directory),
                None => Kernel::boot(setup, jam),
            })?;
            // No event is applied until every driver is there to get its effects.
            _ = (report.send(()), gate.recv());
            let worker = Worker::new(kernel, senses, app.queue.clone());
            worker.run(shares_syncs, |stats| _ = app.last_stats.set(stats))
        })?;
        if booted.recv().is_err() {
            return Err(app.wait().expect_err("the kernel's thread failed"));
        }
        let mut starts = Vec::new();
        for (wants, run) in drivers {
            let ((sender, receiver), (start, gate)) = (flume::unbounded(), flume::bounded::<()>(0));
            let effects = Effects::new(receiver, app.queue.clone());
            let thread = app.spawn("driver", move |app| {
                _ = gate.recv();
                run(app, effects).map_err(|it| it.downcast().map_or_else(Error::Driver, |it| *it))
            })?;
            app.queue.connect(Outlet { thread, wants, effects: sender });
            starts.push(start);
        }
        drop(go);
        first_pokes.into_iter().for_each(|(wire, cause)| app.send(wire, cause));
        drop(starts);
        Ok(app)
    }
}

fn setup(settings: Settings, app: &Handle) -> Setup {
    let (console, queue, app) = (app.console.clone(), app.queue.clone(), app.clone());
    Setup {
        watch: Box::new(move |interrupter| queue.watch(interrupter)),
        warn: Box::new(move |warning| app.log(format_args!("warning: {warning}"))),
        ..Setup::new(move || {
            let console = console.clone();
            settings.config_with(move |line| console(line))
        })
    }
}
