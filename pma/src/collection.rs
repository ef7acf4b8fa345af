//! A collection of the arena, which runs beside the events.

use std::io::ErrorKind;
use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::Error;
use crate::copy::Survey;
use crate::directory::Directory;
use crate::disk::DiskFile;
use crate::error::doing;
use crate::format::{Extent, Kind, Root};
use crate::segment::{Appender, Segment};

/// The collector leaves what events have appended to their own thread, once it is this little.
const LAST_PIECE_BYTES: u64 = 1 << 20;
/// Or once it has tried this often to catch up.
const MOST_PIECES: u32 = 16;

/// Set when the work is no longer wanted.
#[derive(Default)]
pub(crate) struct Cancel(AtomicBool);

impl Cancel {
    /// Fails if the work on `file` should end.
    #[inline(always)]
    pub fn check(&self, file: &DiskFile) -> Result<(), Error> {
        match self.0.load(Relaxed) {
            true => Err(doing("collect", &file.path)(ErrorKind::Interrupted.into())),
            false => Ok(()),
        }
    }
}

/// When a survey is followed by a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Copy {
    IfWorthwhile,
    Always,
}

/// What a collection found, and made.
pub(crate) struct Outcome {
    pub live_bytes: u64,
    pub replica: Option<Replica>,
}

/// A new arena, which has all that is live in the old one up to some commit.
pub(crate) struct Replica {
    survey: Survey,
    target: Appender,
    copied: Extent,
}

impl Replica {
    /// Copies the rest of `arena`. Gives the new arena, which is durable, and `root` as it is there.
    pub fn complete(&mut self, arena: &Segment, root: u64) -> Result<(Segment, u64), Error> {
        Ok((self.catch_up(arena, &Cancel::default())?, self.survey.translate(root)?))
    }

    fn catch_up(&mut self, arena: &Segment, cancel: &Cancel) -> Result<Segment, Error> {
        let copied = std::mem::replace(&mut self.copied, arena.extent);
        self.survey.copy_more((arena, copied), &mut self.target, cancel)?;
        self.target.sync()
    }
}

struct Shared {
    /// The arena as of the latest commit.
    arena: Mutex<Segment>,
    cancel: Cancel,
}

impl Shared {
    fn arena(&self) -> Segment {
        self.arena.lock().expect("no holder panics").clone()
    }
}

pub(crate) struct Collection {
    shared: Arc<Shared>,
    worker: Option<JoinHandle<Result<Outcome, Error>>>,
    /// The arena's length at the start.
    pub first_len: u64,
}

impl Collection {
    /// Starts on what `root` reaches. No noun that it does not reach may be referred to again.
    pub fn start(
        directory: &Arc<Directory>,
        root: Root,
        arena: Segment,
        copy: Copy,
    ) -> Result<Collection, Error> {
        let shared = Arc::new(Shared { arena: arena.clone().into(), cancel: Cancel::default() });
        let work = {
            let (directory, shared) = (directory.clone(), shared.clone());
            move || collect(&directory, &root, arena, copy, &shared)
        };
        let worker = thread::Builder::new().name("collector".into()).spawn(work);
        let worker = Some(worker.map_err(doing("collect", &directory.path))?);
        Ok(Collection { shared, worker, first_len: root.arena.len })
    }

    /// Tells the collector of a commit.
    pub fn extend(&self, arena: &Segment) {
        self.shared.arena.lock().expect("no holder panics").extent = arena.extent;
    }

    /// Whether [`Collection::wait`] would not wait.
    pub fn is_finished(&self) -> bool {
        self.worker.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Blocks until the collector has nothing left to do.
    pub fn wait(mut self) -> Result<Outcome, Error> {
        let worker = self.worker.take().expect("only this and dropping take it");
        worker.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl Drop for Collection {
    fn drop(&mut self) {
        self.shared.cancel.0.store(true, Relaxed);
        self.worker.take().map(JoinHandle::join);
    }
}

fn collect(
    directory: &Directory,
    root: &Root,
    arena: Segment,
    copy: Copy,
    shared: &Shared,
) -> Result<Outcome, Error> {
    let mut survey = Survey::take(directory, (None, arena), root.noun, &shared.cancel)?;
    let live_bytes = survey.live_bytes();
    if copy == Copy::IfWorthwhile && live_bytes > root.arena.len / 3 * 2 {
        return Ok(Outcome { live_bytes, replica: None });
    }
    let generation = root.arena.generation + 1;
    let mut target = Appender::create(directory, Kind::Arena, root.header.identity, generation)?;
    directory.sync()?;
    survey.copy(&mut target, &shared.cancel)?;
    let mut replica = Replica { survey, target, copied: root.arena };
    for _ in 0..MOST_PIECES {
        replica.catch_up(&shared.arena(), &shared.cancel)?;
        if shared.arena().extent.len - replica.copied.len <= LAST_PIECE_BYTES {
            break;
        }
    }
    Ok(Outcome { live_bytes, replica: Some(replica) })
}
