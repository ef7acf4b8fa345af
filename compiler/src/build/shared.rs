//! What the threads of a build share, and how they are started.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Instant;

use super::board::{Board, Role};
use super::plan::{FileId, Kind, Plan, Want};
use super::session::{Known, Session};
use super::worker::Worker;
use super::{Builder, Cache, Error, Progress, Step, Toolchain};
use crate::Workspace;

pub(super) struct Shared<'a> {
    pub builder: &'a Builder<'a>,
    toolchain: &'a Toolchain,
    cache: Option<&'a Cache>,
    helpers: usize,
    pub plan: &'a Plan,
    pub board: Board<'a>,
    /// Each file's type and formula, once it is compiled.
    pub parcels: Vec<OnceLock<Vec<u8>>>,
    /// Each evaluated file's product, if the cache had it.
    pub values: Vec<OnceLock<Vec<u8>>>,
    /// Whether anyone else has a use for new parcels of each kind.
    pub packs_files: bool,
    pub packs_values: bool,
}

/// Something new for the cache.
pub(super) enum News {
    Compiled(FileId),
    Evaluated(FileId, Vec<u8>),
}

impl<'a> Shared<'a> {
    /// Takes from the cache what is `wanted` and not `known` to the leading thread.
    pub fn new(
        builder: &'a Builder<'a>,
        toolchain: &'a Toolchain,
        plan: &'a Plan,
        wanted: Vec<Option<Want>>,
        known: &[Known],
        links: usize,
    ) -> Shared<'a> {
        // A parcel is of no use without those of its imports, and helpers start with none.
        let held = || known.iter().filter(|known| known.compiled.is_some());
        let cache = builder.cache_unless("cache-files").filter(|_| held().all(|it| it.is_shelved));
        let most_threads = if held().next().is_some() { 1 } else { builder.threads.get() };

        let slots = || plan.files.iter().map(|_| OnceLock::new()).collect::<Vec<_>>();
        let (parcels, values) = (slots(), slots());
        let fetch = |slot: &OnceLock<_>, key| slot.set(cache?.get(key)?).ok();
        let mut steps = 0;
        for (id, file) in plan.files.iter().enumerate().filter(|(id, _)| wanted[*id].is_some()) {
            if file.kind != Kind::Data && known[id].compiled.is_none() {
                steps += usize::from(fetch(&parcels[id], file.key).is_none());
            }
            let is_evaluated = file.kind == Kind::Evaluated && wanted[id] == Some(Want::Product);
            if is_evaluated && known[id].value.is_none() {
                steps += usize::from(fetch(&values[id], file.value_key()).is_none());
            }
        }
        builder.host.progress(Progress::Planned(steps + links));
        let helpers = most_threads.min(steps).saturating_sub(1);
        let is_cached = |id: FileId| known[id].compiled.is_some() || parcels[id].get().is_some();
        Shared {
            builder,
            toolchain,
            cache,
            helpers,
            plan,
            board: Board::new(plan, wanted, is_cached),
            parcels,
            values,
            packs_files: cache.is_some() || helpers > 0,
            packs_values: cache.is_some(),
        }
    }

    /// Runs `lead` on this thread, beside the helpers and one that does a `chore` and then writes
    /// the cache.
    pub fn with_helpers<T>(
        &self,
        chore: impl FnOnce() + Send,
        lead: impl FnOnce(Sender<News>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let vms = (0..self.helpers).map(|_| self.builder.host.vm());
        let mut vms = vms.collect::<Result<Vec<_>, _>>()?;
        thread::scope(|scope| {
            let (sender, news) = mpsc::channel();
            thread::Builder::new().spawn_scoped(scope, || {
                chore();
                news.into_iter().for_each(|news| self.keep(news));
            })?;
            for (vm, news) in vms.iter_mut().zip(std::iter::repeat(sender.clone())) {
                // The leading thread can do without the others, but not they without it.
                _ = Workspace::spawn(scope, vm, |workspace| {
                    let mut session =
                        Session::open(self.toolchain, workspace, self.builder.disabled)?;
                    Worker::new(self, &mut session, news).work(Role::Help)
                });
            }
            lead(sender).inspect_err(|_| _ = self.board.close())
        })
    }

    fn keep(&self, news: News) {
        let (Some(cache), files) = (self.cache, &self.plan.files) else { return };
        match news {
            News::Compiled(id) => cache.put(files[id].key, self.parcel(id)),
            News::Evaluated(id, value) => cache.put(files[id].value_key(), &value),
        }
    }

    pub fn parcel(&self, id: FileId) -> &[u8] {
        self.parcels[id].get().expect("the board waits for a file to be compiled")
    }

    pub fn step<T>(&self, step: Step, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let start = Instant::now();
        self.builder.host.progress(Progress::Started(step));
        work().inspect(|_| self.builder.host.progress(Progress::Finished(step, start.elapsed())))
    }
}
