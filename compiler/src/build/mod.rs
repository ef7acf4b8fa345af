//! The build driver: from a tree of Hoon files to hoonc's artifacts.
//!
//! A build finds the files that its entries import (`plan`), takes what it can from the `cache`,
//! and hands the rest (`board`) to threads that each have a heap of their own (`worker`). A file
//! is compiled against nothing but its imports' types, with empty memo tables, so neither the cache
//! nor the order of the work can change a byte.

mod board;
mod cache;
mod parcel;
mod plan;
mod report;
mod target;
mod toolchain;
mod traps;
mod tree;
mod worker;

use std::num::NonZero;
use std::sync::{OnceLock, mpsc};
use std::time::Duration;
use std::{io, thread};

use fletch_noun::OutOfMemory;
use fletch_vm::{Fault, SetupError, Vm};

pub use self::cache::{Cache, Key, Usage};
pub use self::toolchain::Toolchain;
pub use self::traps::SAMPLE_TREE;
pub use self::tree::{Entry, Tree, clean, defect};

use self::board::{Board, Role};
use self::plan::{Kind, Plan};
use self::target::Target;
use self::worker::{News, Shared, Worker};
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
            .collect();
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
            let jam = cached.or_else(|| made.next()).expect("each that was missing is made");
            if let Some(cache) = cache.filter(|_| is_new) {
                cache.put(target.key()?, &jam);
            }
            Ok(Artifact { jam, inputs: target.inputs.clone() })
        };
        targets.iter().zip(jams).map(finish).collect()
    }

    fn cache_unless(&self, switch: &str) -> Option<&Cache> {
        self.cache.filter(|_| !self.disabled.iter().any(|name| name == switch))
    }

    /// The jams of `targets`. The calling thread hashes the tree and writes the cache meanwhile.
    fn make(
        &self,
        toolchain: &Toolchain,
        plan: &Plan,
        targets: &[&Target],
    ) -> Result<Vec<Vec<u8>>, Error> {
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        let cache = self.cache_unless("cache-files");
        let slots = || plan.files.iter().map(|_| OnceLock::new()).collect::<Vec<_>>();
        let (parcels, values) = (slots(), slots());
        let wanted =
            plan.wanted(targets.iter().map(|it| (it.found.file, it.mode == Mode::Standard)));
        let fetch = |slot: &OnceLock<_>, key| slot.set(cache?.get(key)?).ok();
        let (mut compilations, mut evaluations) = (0, 0);
        for (id, file) in plan.files.iter().enumerate().filter(|(id, _)| wanted[*id].is_some()) {
            if file.kind != Kind::Data && fetch(&parcels[id], file.key).is_none() {
                compilations += 1;
            }
            if file.kind == Kind::Evaluated && fetch(&values[id], file.value_key()).is_none() {
                evaluations += 1;
            }
        }
        self.host.progress(Progress::Planned(compilations + evaluations + targets.len()));
        let threads = self.threads.get().min(compilations + evaluations).max(1);
        let board = Board::new(plan, wanted, |id| parcels[id].get().is_some());
        let shared = Shared {
            builder: self,
            toolchain,
            plan,
            board,
            parcels,
            values,
            packs_files: cache.is_some() || threads > 1,
            packs_values: cache.is_some(),
        };
        let mut vms = (0..threads).map(|_| self.host.vm()).collect::<Result<Vec<_>, _>>()?;
        thread::scope(|scope| {
            let (shared, (sender, news)) = (&shared, mpsc::channel());
            let mut workers = vms.iter_mut().zip(std::iter::repeat_n(sender, threads));
            let spawn = |(vm, sender), role| {
                let work = move |it: Workspace| Worker::work(shared, it, sender, role, targets);
                Workspace::spawn(scope, vm, work)
            };
            let leader = spawn(workers.next().expect("there is a thread"), Role::Lead)?;
            workers.for_each(|worker| _ = spawn(worker, Role::Help));
            targets.iter().for_each(|target| _ = target.hash());
            for (news, cache) in news.into_iter().filter_map(|news| Some((news, cache?))) {
                match news {
                    News::Compiled(id) => cache.put(plan.files[id].key, shared.parcel(id)),
                    News::Evaluated(id, value) => cache.put(plan.files[id].value_key(), &value),
                }
            }
            leader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
