//! Wiring a VM together.

use std::io::Write;
use std::time::Duration;

use fletch_compiler::{build, ut};
use fletch_kernel::{Setup, Trace, render_tank};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Config, Console, Engine, SetupError, Vm};

use crate::Error;

/// How to make a VM.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What runs the Nock.
    pub engine: Engine,
    /// The most memory to use, in bytes. By default, three quarters of the machine's.
    pub memory: Option<u64>,
    /// The optimisations, jet families and jets to switch off.
    pub disabled: Vec<String>,
    /// Whether to run each jet's Nock too, and fail if they differ.
    pub check_jets: bool,
}

impl Settings {
    /// A fresh VM that logs to standard error.
    pub fn vm(&self) -> Result<Vm, Error> {
        Ok(Vm::new(self.config()).map_err(with_compiler_switches)?)
    }

    /// What a [`Kernel`](crate::Kernel) needs in order to make such VMs.
    pub fn setup(&self) -> Setup {
        let settings = self.clone();
        Setup::new(move || settings.config())
    }

    /// What [`Settings::vm`] would use, for those who would change more.
    pub fn config(&self) -> Config {
        let defaults = Config::default();
        let is_compilers = |name: &str| compiler_switches().any(|switch| switch == name);
        Config {
            engine: self.engine,
            memory: self.memory.unwrap_or(defaults.memory),
            jets: [fletch_jets::HOON, fletch_jets::ZKVM].concat(),
            pins: fletch_jets::PINS,
            switches: fletch_jets::SWITCHES,
            native: Some(Box::new(fletch_jit::Cranelift::new())),
            console: Box::new(StandardError),
            disabled: self.disabled.iter().filter(|name| !is_compilers(name)).cloned().collect(),
            check_jets: self.check_jets,
            ..defaults
        }
    }
}

/// `error`, with the compiler's switches added to any list of those that there are.
pub(crate) fn with_compiler_switches(error: SetupError) -> SetupError {
    match error {
        SetupError::UnknownSwitch { name, known } => {
            let known = compiler_switches().fold(known, |known, more| known + ", " + more);
            SetupError::UnknownSwitch { name, known }
        }
        error => error,
    }
}

fn compiler_switches() -> impl Iterator<Item = &'static str> {
    ut::SWITCHES.iter().copied().chain(build::SWITCHES)
}

/// Writes a line to standard error. A log that nobody reads is no reason to stop.
pub fn log(line: impl std::fmt::Display) {
    _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

struct StandardError;

impl Console for StandardError {
    fn slog(&mut self, heap: &Heap, _priority: u64, tank: Noun) {
        log(render_tank(heap, tank).unwrap_or_else(|| heap.print(tank, 1000).text));
    }

    fn bout(&mut self, elapsed: Duration) {
        log(format_args!("took {elapsed:.1?}"));
    }

    fn trace(&mut self, heap: &Heap, trace: Noun) {
        log(format_args!("trace:{}", Trace::read(heap, trace)));
    }
}
