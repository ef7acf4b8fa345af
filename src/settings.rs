//! Wiring a VM together.

use std::io::Write;
use std::time::Duration;

use fletch_compiler::{build, ut};
use fletch_kernel::{Setup, Trace, Wiring, render_tank};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Config, Console, Engine, SetupError, Vm};

use crate::Error;

const SHARED_SYNCS: &str = "shared-syncs";

/// How Nock is run, by a [`Machine`](crate::Machine), an [`App`](crate::App) or the compiler.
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
    /// The families and paths of the only jets for which to do that, if not for all.
    pub only_checked: Vec<String>,
}

#[doc(hidden)]
impl Wiring for Settings {
    type Error = Error;

    fn vm(&self) -> Result<Vm, Error> {
        Ok(Vm::new(self.config()).map_err(with_other_switches)?)
    }

    fn setup(&self) -> Setup {
        let settings = self.clone();
        Setup::new(move || settings.config())
    }

    fn config(&self) -> Config {
        self.config_with(|line| log(line))
    }

    fn shares_syncs(&self) -> bool {
        !self.disabled.iter().any(|name| name == SHARED_SYNCS)
    }
}

impl Settings {
    /// A VM's parts, with the lines that Nock prints going to `console`.
    pub(crate) fn config_with(&self, console: impl Fn(&str) + Send + 'static) -> Config {
        let defaults = Config::default();
        let is_others = |name: &str| other_switches().any(|switch| switch == name);
        Config {
            engine: self.engine,
            memory: self.memory.unwrap_or(defaults.memory),
            jets: [&[&fletch_compiler::jets::FAMILY], fletch_jets::HOON, fletch_jets::ZKVM]
                .concat(),
            pins: fletch_jets::PINS,
            switches: fletch_jets::SWITCHES,
            native: Some(Box::new(fletch_jit::Cranelift::new())),
            console: Box::new(Lines(console)),
            disabled: self.disabled.iter().filter(|name| !is_others(name)).cloned().collect(),
            check_jets: self.check_jets,
            only_checked: self.only_checked.clone(),
            ..defaults
        }
    }
}

/// `error`, with the compiler's and the host's switches added to any list of those that there are.
pub(crate) fn with_other_switches(error: SetupError) -> SetupError {
    match error {
        SetupError::UnknownSwitch { name, known } => {
            let known = other_switches().fold(known, |known, more| known + ", " + more);
            SetupError::UnknownSwitch { name, known }
        }
        error => error,
    }
}

fn other_switches() -> impl Iterator<Item = &'static str> {
    ut::SWITCHES
        .iter()
        .copied()
        .chain(build::SWITCHES)
        .chain(crate::vase::SWITCHES)
        .chain([SHARED_SYNCS])
}

/// Writes a line to standard error. A log that nobody reads is no reason to stop.
pub fn log(line: impl std::fmt::Display) {
    _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

struct Lines<F>(F);

impl<F: Fn(&str) + Send> Console for Lines<F> {
    fn slog(&mut self, heap: &Heap, _priority: u64, tank: Noun) {
        self.0(&render_tank(heap, tank).unwrap_or_else(|| heap.print(tank, 1000).text));
    }

    fn bout(&mut self, elapsed: Duration) {
        self.0(&format!("took {elapsed:.1?}"));
    }

    fn trace(&mut self, heap: &Heap, trace: Noun) {
        self.0(&format!("trace:{}", Trace::read(heap, trace)));
    }
}
