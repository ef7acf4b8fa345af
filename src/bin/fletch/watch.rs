//! `fletch serve --watch`: upgrading a running kernel whenever its source is saved.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fletch::{Directory, Handle, Mode, Program, Tree, log};

use crate::session::{Session, complain};
use crate::{Stop, args, build, watchdog};

/// Looking at the files this often works however they are saved, and on any file system.
const INTERVAL: Duration = Duration::from_millis(50);

/// What differs after any change to a file. One that is not there has none.
type Stamp = Option<(u64, u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
}

/// A kernel's source, with the stamp that each file had just before the last build read it.
pub struct Source<'a> {
    entry: &'a Path,
    flags: &'a args::Compiling,
    tree: Directory,
    stamps: Mutex<BTreeMap<PathBuf, Stamp>>,
}

impl Tree for Source<'_> {
    fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.note(self.tree.path(key));
        self.tree.read(key)
    }

    fn list(&self) -> Vec<String> {
        self.tree.list()
    }

    fn try_list(&self) -> io::Result<Vec<String>> {
        self.tree.try_list()
    }

    fn name(&self, key: &str) -> String {
        self.tree.name(key)
    }
}

impl<'a> Source<'a> {
    pub fn new(entry: &'a Path, flags: &'a args::Compiling) -> Source<'a> {
        Source { entry, flags, tree: Directory::around(entry), stamps: Mutex::default() }
    }

    fn stamps(&self) -> std::sync::MutexGuard<'_, BTreeMap<PathBuf, Stamp>> {
        self.stamps.lock().expect("no holder panics")
    }

    fn note(&self, path: PathBuf) {
        self.stamps().entry(path).or_insert_with_key(|path| stamp(path));
    }

    fn current(&self) -> BTreeMap<PathBuf, Stamp> {
        self.stamps().keys().map(|path| (path.clone(), stamp(path))).collect()
    }

    pub fn build(&self, session: &Session) -> Result<Program, Stop> {
        let named = || [self.entry].into_iter().chain(self.flags.prelude.as_deref());
        self.stamps().clear();
        named().for_each(|path| self.note(path.into()));
        let built = build::one(session, self.entry, (&self.tree, self), Mode::Standard, self.flags);
        watchdog::guard_none();
        let artifact = built?;
        // The rest were read only for the tree's hash, and the kernel itself may write to them.
        let inputs = Vec::from_iter(artifact.inputs.iter().map(|key| self.tree.path(key)));
        self.stamps().retain(|path, stamp| {
            stamp.is_none() || inputs.contains(path) || named().any(|it| it == path)
        });
        Ok(Program::from_jam(self.entry, artifact.jam))
    }

    /// Upgrades `app` after each change, until it stops. A `+load` gets no more than `patience`.
    pub fn watch(&self, session: &Session, app: &Handle, patience: Duration) {
        let mut last_seen = self.current();
        while app.sleep(INTERVAL).is_ok() {
            // A save may take several steps, so the files must have stood still since the last look.
            let is_still = std::mem::replace(&mut last_seen, self.current()) == last_seen;
            if !is_still || last_seen == *self.stamps() {
                continue;
            }
            let start = Instant::now();
            let upgrade = |program| Ok(app.start_upgrade(program).wait_within(patience)?);
            match self.build(session).and_then(upgrade) {
                Ok(()) => log(format_args!("reloaded in {:.0?}", start.elapsed())),
                Err(_) if watchdog::reason().is_some() => return,
                Err(failure) => {
                    complain(failure);
                    log("the old kernel is still serving");
                }
            }
        }
    }
}
