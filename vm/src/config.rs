//! How a VM is set up.

use std::io;
use std::time::Duration;

use fletch_noun::{Budget, Heap, Noun};
use fletch_ska::{Options, Pin};

use crate::jet_call::JetState;
use crate::{Family, Jet, NativeCompiler, Stage};

/// The highest tier that a VM may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The plain interpreter, against which the others are checked.
    Reference,
    /// Analysis and register bytecode.
    Bytecode,
    /// Native code as well, where the machine allows it.
    #[default]
    Jit,
}

/// Where the printing hints go. By default, nowhere.
#[allow(unused_variables)]
pub trait Console: Send {
    /// A `%slog` hint.
    fn slog(&mut self, heap: &Heap, priority: u64, tank: Noun) {}
    /// The body of a `%bout` hint has finished.
    fn bout(&mut self, elapsed: Duration) {}
    /// A `%hela` hint. The trace is empty unless a crash is being traced.
    fn trace(&mut self, heap: &Heap, trace: Noun) {}
}

impl Console for () {}

/// The optimisations that [`Config::disabled`] can name, besides jet families and jet paths.
pub const SWITCHES: [&str; 11] = [
    "inline",
    "unroll",
    "registerise",
    "specialise",
    "foresee",
    "inline-jets",
    "wide-words",
    "interpret-first",
    "background-jit",
    "full-hashes",
    "jets",
];

/// Everything that a [`Vm`](crate::Vm) is made from.
pub struct Config {
    /// The highest tier.
    pub engine: Engine,
    /// The memory limit, in bytes.
    pub memory: u64,
    /// The address space to reserve for an arena, in bytes.
    pub arena_span: u64,
    /// The jets.
    pub jets: Vec<&'static Family>,
    /// The doors whose samples those jets take for granted.
    pub pins: &'static [Pin],
    /// Further names that may be disabled, of which jets ask [`Vm::is_enabled`](crate::Vm::is_enabled).
    pub switches: &'static [&'static str],
    /// The back end for [`Engine::Jit`]. Without one, bytecode runs everything.
    pub native: Option<Box<dyn NativeCompiler>>,
    /// Where the printing hints go.
    pub console: Box<dyn Console>,
    /// The [`SWITCHES`], jet families and jet paths to turn off.
    pub disabled: Vec<String>,
    /// Whether to run each jet's Nock beside it.
    pub check_jets: bool,
    /// The families and paths of the only jets for which to do that, if not for all.
    pub only_checked: Vec<String>,
    /// Whether to sample where the time goes, for [`Vm::profile`](crate::Vm::profile).
    pub profile: bool,
    /// The stage at which to keep the text of each function, for [`Vm::listings`](crate::Vm::listings).
    pub list: Option<Stage>,
    /// Whether to collect at every safe point. For tests.
    pub stress: bool,
    /// The calls and repeats after which a function is hot. At 0, no bytecode ever runs.
    pub jit_threshold: u32,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            engine: Engine::default(),
            memory: Budget::default_limit(),
            arena_span: 0,
            jets: Vec::new(),
            pins: &[],
            switches: &[],
            native: None,
            console: Box::new(()),
            disabled: Vec::new(),
            check_jets: false,
            only_checked: Vec::new(),
            profile: false,
            list: None,
            stress: false,
            jit_threshold: 400,
        }
    }
}

/// Why a VM could not be made.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// A name in [`Config::disabled`] means nothing.
    #[error("`{name}` is not a jet's path, nor one of: {known}")]
    UnknownSwitch {
        /// The name.
        name: String,
        /// The switches and families that there are.
        known: String,
    },
    /// The system refused the address space, or the limit is too small to start in.
    #[error("cannot set up memory: {0}")]
    Memory(#[from] io::Error),
}

impl Config {
    pub(crate) fn enabled(&self, name: &str) -> bool {
        !self.disabled.iter().any(|disabled| disabled == name)
    }

    pub(crate) fn check_switches(&self) -> Result<(), SetupError> {
        let families = || self.jets.iter().map(|family| family.name);
        let paths = || self.jets.iter().flat_map(|family| family.jets).map(|jet| jet.path);
        let check = |given: &[String], names: Vec<&str>| {
            let is_known = |name: &str| names.contains(&name) || paths().any(|path| path == name);
            match given.iter().find(|name| !is_known(name)) {
                None => Ok(()),
                Some(name) => {
                    Err(SetupError::UnknownSwitch { name: name.clone(), known: names.join(", ") })
                }
            }
        };
        check(
            &self.disabled,
            SWITCHES.iter().chain(self.switches).copied().chain(families()).collect(),
        )?;
        check(&self.only_checked, families().collect())
    }

    pub(crate) fn enabled_jets(&self) -> Vec<JetState> {
        let families =
            self.jets.iter().filter(|family| self.enabled("jets") && self.enabled(family.name));
        let jets = families.flat_map(|family| family.jets.iter().map(|jet| (family.name, jet)));
        let state = |(family, jet): (&str, &'static Jet)| {
            let is_named = self.only_checked.iter().any(|name| name == family || name == jet.path);
            JetState::new(jet, self.check_jets && (is_named || self.only_checked.is_empty()))
        };
        jets.filter(|(_, jet)| self.enabled(jet.path)).map(state).collect()
    }

    pub(crate) fn analysis_options(&self) -> Options {
        Options {
            inline: self.enabled("inline"),
            unroll: self.enabled("unroll"),
            registerise: self.enabled("registerise"),
            specialise: self.enabled("specialise"),
            foresee: self.enabled("foresee"),
            inline_jets: self.enabled("inline-jets") && !self.check_jets,
            interpret_first: self.enabled("interpret-first"),
        }
    }
}
