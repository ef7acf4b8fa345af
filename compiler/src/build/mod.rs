//! The build driver: from a tree of Hoon files to hoonc's artifacts.
//!
//! A build finds the files that its entries import (`plan`), takes what it can from the `cache`,
//! and hands the rest (`board`) to threads that each have a heap of their own (`worker`). A file
//! is compiled against nothing but its imports' types, with empty memo tables, so neither the cache
//! nor the order of the work can change a byte. A [`Session`] is such a thread's state, and may
//! outlast one build.

mod board;
mod cache;
mod check;
mod parcel;
mod plan;
mod report;
mod session;
mod shared;
mod target;
mod toolchain;
mod traps;
mod tree;
mod worker;

use std::io;
use std::num::NonZero;
use std::time::Duration;

use fletch_noun::OutOfMemory;
use fletch_vm::{Fault, SetupError, Vm};

pub use self::cache::{Cache, Key, Usage};
pub use self::check::{Checked, Checker, Name, Origin, Report, fingerprint};
pub use self::plan::{Plan, import_keys};
pub use self::session::{Loaded, Luggage, Session};
pub use self::toolchain::Toolchain;
pub use self::traps::SAMPLE_TREE;
pub use self::tree::{Entry, Tree, clean, defect};

use self::board::Role;
use self::session::Known;
use self::shared::Shared;
use self::target::Target;
use self::worker::Worker;
use crate::Workspace;

/// What [`Builder::disabled`] can name, besides [`ut::SWITCHES`](crate::ut::SWITCHES).
pub const SWITCHES: [&str; 4] =
    ["cache-artifacts", "cache-files", "cache-toolchain", "cache-names"];

/// What an artifact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A trap that calls the entry, which must be a gate, with a hash of the tree. Kernels are so.
    Standard,
    /// A trap that gives the entry's product, whatever it is.
    Arbitrary,
    /// `[%noun [1 formula] 0]`: the entry's formula, without the subject that it runs on.
    Dynock,
    /// The same, with the entry's type in place of `%noun`.
    DynockTyped,
}

/// Why a build gave nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Some Hoon is at fault. This is the whole report, which starts with `error`.
    #[error("{0}")]
    Rejected(String),
    /// Memory ran out, or the build was interrupted.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// A VM could not be made.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A file could not be read, or a thread could not be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Error {
        Fault::OutOfMemory.into()
    }
}

/// A step of a build, for those who watch.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// This many steps are to come.
    Planned(usize),
    /// One has started.
    Started(Step<'a>),
    /// One has finished, after this long.
    Finished(Step<'a>, Duration),
}

/// What is done, and to the file with which key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Step<'a> {
    Compile(&'a str),
    Evaluate(&'a str),
    Link(&'a str),
}

/// What a build needs of the program that it is part of.
pub trait Host: Sync {
    /// A fresh VM, for one thread of the build.
    fn vm(&self) -> Result<Vm, SetupError>;
    /// How some Hoon crashed when it was run, a line for each frame.
    fn trace(&self, vm: &mut Vm, failure: fletch_vm::Failure) -> Vec<String>;
    /// Called from any thread.
    fn progress(&self, progress: Progress);
}

/// What one entry was built to.
#[derive(Debug)]
pub struct Artifact {
    /// The jam, padded as hoonc writes it.
    pub jam: Vec<u8>,
    /// The keys of the files that it depends on.
    pub inputs: Vec<String>,
    /// Whether it is in [`Mode::Standard`], and the type of its product could be a kernel's.
    pub may_be_kernel: bool,
}

/// How to build.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    /// The program that the build is part of.
    pub host: &'a dyn Host,
    /// Where earlier results are, and new ones go.
    pub cache: Option<&'a Cache>,
    /// The most threads to compile on.
    pub threads: NonZero<usize>,
    /// Whether formulas carry the places of their source.
    pub debug: bool,
    /// The caches to switch off. Other names are ignored.
    pub disabled: &'a [String],
}

impl Builder<'_> {
    /// The artifact of each of `entries`.
    pub fn build(
        &self,
        toolchain: &Toolchain,
        tree: &dyn Tree,
        entries: &[Entry],
        mode: Mode,
    ) -> Result<Vec<Artifact>, Error> {
        let plan = Plan::new(tree, entries, toolchain.key(), self.debug)?;
        let targets: Vec<_> = (entries.iter().zip(&plan.entries))
            .map(|(entry, found)| Target::new(tree, &plan, entry, found, mode))
            .collect::<Result<_, _>>()?;
        let cache = self.cache_unless("cache-artifacts");
        let mut jams = Vec::new();
        for target in &targets {
            jams.push(cache.map(|it| target.key().map(|key| it.get(key))).transpose()?.flatten());
        }
        let missing = targets.iter().zip(&jams).filter(|(_, jam)| jam.is_none());
        let missing: Vec<_> = missing.map(|(target, _)| target).collect();
        let mut made = self.make(toolchain, &plan, &missing)?.into_iter();
        let finish = |(target, cached): (&Target, Option<Vec<u8>>)| {
            let is_new = cached.is_none();
            let mut jam = cached.or_else(|| made.next()).expect("each that was missing is made");
            if let Some(cache) = cache.filter(|_| is_new) {
                cache.put(target.key()?, &jam);
            }
            let may_be_kernel = jam.pop() == Some(true.into());
            Ok(Artifact { jam, inputs: target.inputs.clone(), may_be_kernel })
        };
        targets.iter().zip(jams).map(finish).collect()
    }

    fn cache_unless(&self, switch: &str) -> Option<&Cache> {
        self.cache.filter(|_| !self.disabled.iter().any(|name| name == switch))
    }

    /// Reads all that `entry` imports, for a [`Session`] of `toolchain`.
    pub fn plan(
        &self,
        toolchain: &Toolchain,
        tree: &dyn Tree,
        entry: &Entry,
    ) -> Result<Plan, Error> {
        Ok(Plan::new(tree, std::slice::from_ref(entry), toolchain.key(), self.debug)?)
    }

    /// Each of `targets`, as [`Worker::link`] gives it. The tree is hashed meanwhile.
    fn make(
        &self,
        toolchain: &Toolchain,
        plan: &Plan,
        targets: &[&Target],
    ) -> Result<Vec<Vec<u8>>, Error> {
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        let wanted =
            plan.wanted(targets.iter().map(|it| (it.found.file, it.mode == Mode::Standard)));
        let known = vec![Known::default(); plan.files.len()];
        let shared = Shared::new(self, toolchain, plan, wanted, &known, targets.len());
        let lead = |workspace: Workspace, news| {
            let mut session = Session::open(toolchain, workspace, self.disabled)?;
            let mut worker = Worker::new(&shared, &mut session, news);
            worker.work(Role::Lead)?;
            targets.iter().map(|target| worker.link(target)).collect()
        };
        shared.with_helpers(
            || targets.iter().for_each(|target| _ = target.hash()),
            |news| Workspace::run(&mut self.host.vm()?, |workspace| lead(workspace, news))?,
        )
    }
}
