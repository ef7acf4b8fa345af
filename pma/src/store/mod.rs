//! A data directory in use: opening it, logging to it, and committing.
#![allow(unsafe_code)]

mod backup;
mod tending;
mod upgrade;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use fletch_noun::{Heap, Noun, Stored};

use crate::collection::Collection;
use crate::directory::{DRAFT_ROOT, Directory, LOG, ROOT, is_ours};
use crate::disk::DiskFile;
use crate::error::doing;
use crate::format::{HEADER_BYTES, Header, Kind, Root, SECTOR_BYTES};
use crate::log::Log;
use crate::segment::{Appender, Segment};
use crate::{Disk, Error, SystemDisk};

pub use upgrade::Successor;

/// An arena up to this size is verified on each start, which takes a few milliseconds.
const VERIFIED_BYTES: u64 = 16 << 20;

/// The address space for an arena to grow into: a multiple of its size, and this much more.
const SPAN_PER_BYTE: u64 = 4;
const LEAST_SPAN: u64 = 256 << 30;
const MOST_SPAN: u64 = 64 << 40;

/// How a store works.
#[derive(Clone)]
pub struct Options {
    /// What it reads and writes through.
    pub disk: Arc<dyn Disk>,
    /// The length of a new directory's log.
    pub log_bytes: u32,
    /// How far past twice its live size the arena may grow before it is collected.
    pub slack_bytes: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { disk: Arc::new(SystemDisk), log_bytes: 1 << 20, slack_bytes: 8 << 20 }
    }
}

/// What to do about a damaged log, or one damaged copy of the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    /// Fail.
    Refuse,
    /// Give what comes before the damage. Such a store must only be read.
    Salvage,
}

/// What a store keeps.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    /// The noun.
    pub noun: Noun,
    /// The number of the last event that it reflects.
    pub event: u64,
    /// Whose it is.
    pub kernel_hash: [u8; 32],
}

/// A data directory's figures. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The BLAKE3 hash of the kernel's jam.
    pub kernel_hash: [u8; 32],
    /// The number of the last event in the arena.
    pub committed_event: u64,
    /// How many later events the log had when it was opened, if they have yet to be replayed.
    pub logged_events: u64,
    /// The size of the kernel's code.
    pub code_bytes: u64,
    /// The size of the arena.
    pub arena_bytes: u64,
    /// How much of the arena was live when it was last surveyed.
    pub live_bytes: u64,
    /// The size of the log, which is fixed.
    pub log_bytes: u64,
}

impl Info {
    /// The number of the last event that is on disk, for a store that has only been opened.
    pub fn event(&self) -> u64 {
        self.committed_event.saturating_add(self.logged_events)
    }
}

/// A data directory, held by this process.
///
/// After an error from a method that writes, what is durable is unknown, and the store must be
/// dropped. Opening it again finds everything that was synced or committed.
pub struct Store {
    /// First, so that its thread has ended before anything else is dropped.
    collection: Option<Collection>,
    directory: Arc<Directory>,
    root_file: DiskFile,
    /// As it is on disk, but for the figures of a later survey.
    root: Root,
    code: Segment,
    arena: Segment,
    log: Log,
    records: Vec<Vec<u8>>,
    slack_bytes: u64,
    /// After a collection has failed, no other starts while the arena is smaller than this.
    retry_at: u64,
}

impl Store {
    /// The [`Heap::arena_span`] for a new store.
    pub const FIRST_SPAN: u64 = LEAST_SPAN;

    /// Holds the directory at `path`, and verifies its root and log. Nothing is opened for writing
    /// until [`Store::recover`].
    pub fn open(path: &Path, options: &Options, damage: Damage) -> Result<Store, Error> {
        let directory = Directory::hold(path, options.disk.clone())?;
        if !directory.has_root()? {
            return Err(Error::Vacant(path.into()));
        }
        Store::read(directory, options, damage)
    }

    /// Makes a directory at `path` that holds the code space of `heap`, and `snapshot`. The
    /// arena is mapped into `heap`, which must have had none.
    pub fn create(
        path: &Path,
        options: &Options,
        heap: &Heap,
        snapshot: Snapshot,
    ) -> Result<Store, Error> {
        let directory = Directory::make(path, options.disk.clone())?;
        if directory.has_root()? {
            return Err(Error::Occupied(path.into()));
        }
        // The draft stays while anything else does, or the rest would look like a damaged store.
        directory.remove_all_but(&[DRAFT_ROOT])?;
        directory.sync()?;
        directory.remove_all_but(&[])?;
        let draft = directory.create(DRAFT_ROOT)?;
        directory.sync()?;

        let identity = getrandom::u64().map_err(io::Error::other).map_err(doing("create", path))?;
        let log_bytes = (options.log_bytes as usize).max(1).next_multiple_of(SECTOR_BYTES) as u64;
        Log::create(&directory.create(LOG)?, identity, log_bytes)?;
        let code = write_code(&directory, identity, 1, heap)?;
        let arena = Appender::create(&directory, Kind::Arena, identity, 1)?;
        let (arena, noun) = append(heap, arena, snapshot.noun)?;
        let root = Root {
            header: Header::new(Kind::Root, identity, 0),
            epoch: 1,
            event: snapshot.event,
            noun: noun.bits(),
            code: code.extent,
            arena: arena.extent,
            log_bytes,
            live_bytes: arena.extent.len,
            surveyed_epoch: 1,
            kernel_hash: snapshot.kernel_hash,
        };
        root.write(&draft)?;
        directory.sync()?;
        directory.rename(DRAFT_ROOT, ROOT)?;
        directory.sync()?;

        let mut store = Store::read(directory, options, Damage::Refuse)?;
        store.open_to_write()?;
        // SAFETY: there was no arena before.
        unsafe { map(heap, &store.arena) }.map(|()| store)
    }

    fn read(directory: Directory, options: &Options, damage: Damage) -> Result<Store, Error> {
        let root_file = directory.open(ROOT)?;
        let root = Root::read(&root_file, damage)?;
        let (log, records) = Log::open(directory.open(LOG)?, &root, damage)?;
        Ok(Store {
            collection: None,
            code: Segment::open(&directory, Kind::Code, root.header.identity, root.code)?,
            arena: Segment::open(&directory, Kind::Arena, root.header.identity, root.arena)?,
            directory: directory.into(),
            root_file,
            root,
            log,
            records,
            slack_bytes: options.slack_bytes,
            retry_at: 0,
        })
    }

    fn open_to_write(&mut self) -> Result<(), Error> {
        self.root_file = self.directory.open_to_write(ROOT)?;
        self.log.file = self.directory.open_to_write(LOG)?;
        self.arena.file = self.directory.open_to_write(&self.arena.name())?.into();
        Ok(())
    }

    /// Whether a store that is there has a use for the name of the file at `path`.
    pub fn owns(path: &Path) -> bool {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = path.file_name().and_then(|name| name.to_str());
        name.is_some_and(is_ours) && [ROOT, LOG].iter().all(|it| path.with_file_name(it).is_file())
    }

    /// The figures.
    pub fn info(&self) -> Info {
        Info {
            kernel_hash: self.root.kernel_hash,
            committed_event: self.root.event,
            logged_events: self.records.len() as u64,
            code_bytes: self.root.code.len,
            arena_bytes: self.root.arena.len,
            live_bytes: self.root.live_bytes,
            log_bytes: self.root.log_bytes,
        }
    }

    /// Verifies what opening did not: every byte of the code and the arena.
    pub fn verify(&self) -> Result<(), Error> {
        self.code.verify().and_then(|()| self.arena.verify())
    }

    /// The [`Heap::arena_span`] that this store needs.
    pub fn span(&self) -> u64 {
        (self.root.arena.len.saturating_mul(SPAN_PER_BYTE).saturating_add(LEAST_SPAN))
            .min(MOST_SPAN)
    }

    /// Gives an unused `heap` the code and the arena. Gives the log's records, oldest first.
    pub fn load(&mut self, heap: &Heap) -> Result<Vec<Vec<u8>>, Error> {
        if self.root.arena.len <= VERIFIED_BYTES {
            self.arena.verify()?;
        }
        // SAFETY: the checksums say that these are the files that were written, and there was no
        // arena before.
        unsafe {
            heap.read_image(self.root.code.len - HEADER_BYTES, |to| self.code.read_nouns(to))?;
            map(heap, &self.arena)?;
        }
        Ok(std::mem::take(&mut self.records))
    }

    /// Makes what was found on opening durable, and removes what an interrupted process left. This
    /// must come before any other write.
    pub fn recover(&mut self) -> Result<(), Error> {
        self.open_to_write()?;
        // After a failed sync, the system may show a root that it will never write.
        self.root.write(&self.root_file)?;
        self.sync_names_and_log()?;
        if self.arena.file.len()? > self.root.arena.len {
            self.arena.file.truncate(self.root.arena.len)?;
        }
        self.remove_strays()
    }

    /// Syncs what was found on opening, without writing, for one who only reads. A read-only file
    /// system may refuse, having nothing that it could sync.
    pub fn settle(&self) -> Result<(), Error> {
        let refusals = [ErrorKind::ReadOnlyFilesystem, ErrorKind::InvalidInput];
        match self.root_file.sync().and_then(|()| self.sync_names_and_log()) {
            Err(Error::Io { cause, .. }) if refusals.contains(&cause.kind()) => Ok(()),
            synced => synced,
        }
    }

    /// An earlier process may have been killed between a write and its sync.
    fn sync_names_and_log(&self) -> Result<(), Error> {
        self.directory.sync()?;
        if self.log.is_unused() { Ok(()) } else { self.log.file.sync() }
    }

    /// What was last committed, as a noun of the heap that has this store's arena.
    pub fn snapshot(&self) -> Snapshot {
        let Root { noun, event, kernel_hash, .. } = self.root;
        Snapshot { noun: Stored::noun(noun), event, kernel_hash }
    }

    /// Whether [`Store::sync`] can make the queued records durable. If not, only a commit can.
    pub fn log_has_room(&self) -> bool {
        self.log.has_room()
    }

    /// Adds an event's record to the next batch.
    pub fn queue(&mut self, record: &[u8]) {
        self.log.queue(record);
    }

    /// Makes the queued records durable, with one write and one sync.
    ///
    /// # Panics
    /// Unless the log has room.
    pub fn sync(&mut self) -> Result<(), Error> {
        assert!(self.log_has_room());
        self.log.write_batch()
    }

    /// Makes `noun` the snapshot, durably, and empties the log. No noun of `heap` moves.
    pub fn commit(&mut self, heap: &Heap, noun: Noun, event: u64) -> Result<(), Error> {
        if (noun.bits(), event) == (self.root.noun, self.root.event) && self.log.is_unused() {
            return Ok(());
        }
        let (arena, noun) = append(heap, Appender::after(self.arena.clone()), noun)?;
        self.arena = arena;
        self.switch(Root { noun: noun.bits(), event, arena: self.arena.extent, ..self.root })?;
        self.collection.iter().for_each(|collection| collection.extend(&self.arena));
        fits(heap, &self.arena)
    }

    /// Makes `root` durable, as the next epoch.
    fn switch(&mut self, root: Root) -> Result<(), Error> {
        let root = Root { epoch: self.root.epoch + 1, ..root };
        root.write(&self.root_file)?;
        self.root = root;
        self.log.restart(root.epoch);
        Ok(())
    }

    /// Only for when the root is known to be durable, and no collection is running.
    fn remove_strays(&self) -> Result<(), Error> {
        self.directory.remove_all_but(&[ROOT, LOG, &self.code.name(), &self.arena.name()])
    }
}

fn write_code(
    directory: &Directory,
    identity: u64,
    generation: u64,
    heap: &Heap,
) -> Result<Segment, Error> {
    let mut code = Appender::create(directory, Kind::Code, identity, generation)?;
    heap.write_image(|words| code.push(words))?;
    code.sync()
}

/// Gives `arena` with `noun` durably added, and the copy of `noun` there.
fn append(heap: &Heap, mut arena: Appender, noun: Noun) -> Result<(Segment, Noun), Error> {
    // SAFETY: the copy is handed on only once it is written, and an error ends the store's use.
    let copy = unsafe { heap.append_to_arena(noun, arena.len(), |words| arena.push(words))? };
    Ok((arena.sync()?, copy))
}

/// # Safety
/// No noun of an earlier arena of `heap` may be used afterwards, nor any that refers to one.
unsafe fn map(heap: &Heap, arena: &Segment) -> Result<(), Error> {
    fits(heap, arena)?;
    // SAFETY: the caller's promise. Committed bytes are never written again.
    unsafe { heap.map_arena(&arena.file.file) }.map_err(doing("map", &arena.file.path))
}

fn fits(heap: &Heap, arena: &Segment) -> Result<(), Error> {
    if arena.extent.len <= heap.arena_span() { Ok(()) } else { Err(Error::Outgrown) }
}
