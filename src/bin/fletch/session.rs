//! What every command shares: its settings, its VM, and how it ends.

use std::cell::Cell;
use std::path::Path;

use fletch::{Checkout, Crash, Error, Fault, Hoonc, Mode, Prelude, Program, Settings, log};
use fletch_kernel::{KernelError, Setup, Wiring};
use fletch_noun::{Budget, Heap};
use fletch_vm::{Config, Stage, Vm};

use crate::args::{Compiling, Profiling, Shared};
use crate::{Stop, asm, build, output, profile, watchdog};

pub struct Session {
    pub flags: Shared,
    pub settings: Settings,
    /// The line that last named a toolchain.
    pub announced: Cell<String>,
    profiling: Option<Profiling>,
    /// Whether the profile or the listings could not be written.
    failed: Cell<bool>,
    vm: Option<Vm>,
}

impl Session {
    pub fn start(flags: Shared) -> Session {
        watchdog::start(flags.timeout);
        let settings = Settings {
            engine: flags.engine.unwrap_or_default(),
            memory: flags.memory,
            disabled: flags.disable.clone(),
            check_jets: flags.check_jets.is_some(),
            only_checked: flags.check_jets.clone().unwrap_or_default(),
        };
        let (announced, failed) = Default::default();
        Session { flags, settings, announced, profiling: None, failed, vm: None }
    }

    /// Has the command's own VM profiled. Any build that comes first is not.
    pub fn profile(&mut self, profiling: Profiling) -> Result<(), Stop> {
        output::check_file(&profiling.flame_graph, &["hoon", "nock", "nasm", "jam"], "a picture")?;
        self.profiling = Some(profiling);
        Ok(())
    }

    fn config(&self) -> impl Fn() -> Config + Send + 'static {
        let (settings, profile) = (self.settings.clone(), self.profiling.is_some());
        let list = self.flags.emit;
        move || {
            let mut config = Config { profile, list, ..settings.config() };
            // Otherwise, what is listed would depend on what got hot in time.
            config.disabled.extend(list.map(|_| "interpret-first".into()));
            if list == Some(Stage::Native) {
                config.jit_threshold = 0;
            }
            config
        }
    }

    /// A fresh VM, in place of any earlier one.
    pub fn vm(&mut self) -> Result<&mut Vm, Error> {
        self.vm = None;
        let vm = Vm::new(self.config()()).map_err(KernelError::Setup)?;
        let vm = self.vm.insert(vm);
        watchdog::guard(vm.interrupter());
        Ok(vm)
    }

    /// A heap, for a command that runs nothing.
    pub fn heap(&self) -> Result<Heap, Error> {
        let limit = self.flags.memory.unwrap_or_else(Budget::default_limit);
        Heap::new(limit).map_err(Error::System)
    }

    /// What a kernel needs in order to run under these settings and the watchdog.
    pub fn setup(&self) -> Setup {
        Setup { watch: Box::new(watchdog::guard), ..Setup::new(self.config()) }
    }

    /// Prints the VM's counters if they were asked for, and drops it.
    pub fn retire_vm(&mut self) {
        self.report_stats();
        self.vm = None;
    }

    /// The compiler, on a fresh VM, from the checkout that goes with `entry`.
    pub fn hoonc(&mut self, entry: &Path, prelude: Prelude) -> Result<Hoonc<'_>, Error> {
        let checkout = Checkout::find(self.flags.nockchain.as_deref(), entry)?;
        Hoonc::boot(self.vm()?, &checkout, prelude)
    }

    /// The trap in `file`, which is built first if it is Hoon.
    pub fn program(&self, file: &Path, mode: Mode, flags: &Compiling) -> Result<Program, Stop> {
        Ok(match build::is_hoon(file) {
            true => Program::from_jam(file, build::artifact(self, file, mode, flags)?),
            false => Program::read(file)?,
        })
    }

    /// Says what is left to say, and gives the exit status.
    pub fn finish(&self, outcome: Result<u8, Stop>) -> u8 {
        self.report_stats();
        outcome.map_err(complain).map_or(1, |status| status.max(self.failed.get().into()))
    }

    fn report_stats(&self) {
        self.vm.iter().for_each(|vm| self.report_stats_of(vm));
    }

    /// Prints the listings, the counters and the profile of `vm`, if they were asked for.
    pub fn report_stats_of(&self, vm: &Vm) {
        if let Some(Err(stop)) = self.flags.emit.map(|_| asm::emit(vm)) {
            complain(stop);
            self.failed.set(true);
        }
        if self.flags.stats {
            log(output::stats(&vm.stats()));
        }
        if let Some(Err(problem)) = self.profiling.as_ref().map(|it| profile::report(vm, it)) {
            log(format_args!("error: {problem}"));
            self.failed.set(true);
        }
    }
}

/// Says why something stopped.
pub fn complain(stop: Stop) {
    match stop {
        Stop::OutputClosed => {}
        Stop::Message(message) => log(format_args!("error: {message}")),
        Stop::Error(error) => log(report(&error)),
    }
}

/// All that is to be said of `error`, which starts with that word.
pub fn report(error: &Error) -> String {
    match error {
        Error::Hoon(report) => report.clone(),
        Error::Crash(crash) => format!("error: {}", describe(crash)),
        error => format!("error: {error}"),
    }
}

/// A crash's message, with what only the command line knows of its cause.
pub fn describe(crash: &Crash) -> String {
    match (&crash.fault, watchdog::reason()) {
        (Fault::Interrupted, Some(reason)) => format!("{reason}{}", crash.trace),
        (Fault::OutOfMemory, _) => {
            format!("{crash}; --memory sets the limit, of which code and types get at most 2 GiB")
        }
        _ => crash.to_string(),
    }
}
