//! When the arena is collected, and how a store moves to the copy.

use std::thread;

use fletch_noun::Heap;

use super::{Store, map};
use crate::Error;
use crate::collection::{Collection, Copy, Outcome};
use crate::format::Root;

/// A state may shrink without the arena growing. So each commit also pays for surveying this much.
const SURVEYED_BYTES_PER_COMMIT: u64 = 256 << 10;

/// An arena of this size is collected in a fraction of a second.
const QUICKLY_COLLECTED_BYTES: u64 = 64 << 20;

/// Why a collection came to nothing.
enum Failure {
    /// The old arena is still in use, and as good as it was.
    Setback(Error),
    Fatal(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Damaged(..) => Failure::Fatal(error),
            _ => Failure::Setback(error),
        }
    }
}

impl Store {
    /// Whether [`Store::tend`] has anything to do.
    pub fn needs_tending(&self) -> bool {
        let Root { arena, epoch, live_bytes, surveyed_epoch, .. } = self.root;
        match &self.collection {
            Some(running) => {
                let outrun = arena.len > running.first_len / 2 * 3 + self.slack_bytes;
                outrun || running.is_finished()
            }
            None if arena.len <= self.slack_bytes.max(self.retry_at) => false,
            None => {
                arena.len - self.slack_bytes > 2 * live_bytes
                    || arena.len / SURVEYED_BYTES_PER_COMMIT < epoch - surveyed_epoch
            }
        }
    }

    /// Whether a collection has been started, and not finished.
    pub fn is_collecting(&self) -> bool {
        self.collection.is_some()
    }

    /// Starts or finishes a collection, if that is due. Gives the error of one that failed and left
    /// the store as it was.
    ///
    /// # Safety
    /// Nothing may have been queued since the last commit. Afterwards the only nouns of `heap` that
    /// may be used are interned ones and the [`snapshot`](Store::snapshot), and after an error not
    /// that.
    pub unsafe fn tend(&mut self, heap: &Heap) -> Result<Option<Error>, Error> {
        let step = match self.collection {
            _ if !self.needs_tending() => Ok(()),
            None => self.start(heap, Copy::IfWorthwhile),
            // SAFETY: the caller's promise.
            Some(_) => unsafe { self.finish(heap) },
        };
        self.outlive(step)
    }

    /// Collects the whole arena now.
    ///
    /// # Safety
    /// As for [`Store::tend`].
    pub unsafe fn collect(&mut self, heap: &Heap) -> Result<Option<Error>, Error> {
        let started = self.cancel().map_err(Failure::from);
        let started = started.and_then(|()| self.start(heap, Copy::Always));
        // SAFETY: the caller's promise.
        let step = started.and_then(|()| unsafe { self.finish(heap) });
        self.outlive(step)
    }

    /// Ends any collection, before the store is dropped. One that is due is carried out only if it
    /// is quick or long overdue, so that a kernel which never runs for long is collected too.
    ///
    /// # Safety
    /// As for [`Store::tend`].
    pub unsafe fn wind_up(&mut self, heap: &Heap) -> Result<Option<Error>, Error> {
        let Root { arena, live_bytes, .. } = self.root;
        let is_quick = arena.len <= QUICKLY_COLLECTED_BYTES
            || self.collection.as_ref().is_some_and(Collection::is_finished);
        if !is_quick && arena.len <= 3 * live_bytes + self.slack_bytes {
            return Ok(self.cancel().err());
        }
        let started = match self.collection {
            None if !self.needs_tending() => return Ok(None),
            None => self.start(heap, Copy::IfWorthwhile),
            Some(_) => Ok(()),
        };
        // SAFETY: the caller's promise.
        let step = started.and_then(|()| unsafe { self.finish(heap) });
        self.outlive(step)
    }

    /// Stops any collection, and removes what it has made.
    pub(super) fn cancel(&mut self) -> Result<(), Error> {
        self.collection = None;
        self.remove_strays()
    }

    fn start(&mut self, heap: &Heap, copy: Copy) -> Result<(), Failure> {
        assert!(self.log.is_unused());
        heap.forget_arena_links();
        let collection = Collection::start(&self.directory, self.root, self.arena.clone(), copy)?;
        self.collection = Some(collection);
        Ok(())
    }

    /// # Safety
    /// As for [`Store::tend`].
    unsafe fn finish(&mut self, heap: &Heap) -> Result<(), Failure> {
        assert!(self.log.is_unused());
        let Outcome { live_bytes, replica } = self.collection.take().expect("one began").wait()?;
        let root = Root { live_bytes, surveyed_epoch: self.root.epoch + 1, ..self.root };
        self.retry_at = 0;
        let Some(mut replica) = replica else { return self.switch(root).map_err(Failure::Fatal) };
        let (arena, noun) = replica.complete(&self.arena, root.noun)?;
        self.switch(Root { noun, arena: arena.extent, ..root }).map_err(Failure::Fatal)?;
        // SAFETY: the caller's promise.
        unsafe { map(heap, &arena) }.map_err(Failure::Fatal)?;
        let old = std::mem::replace(&mut self.arena, arena);
        self.remove_strays()?;
        // The system frees a file as it is last closed, which takes seconds for a large one.
        _ = thread::Builder::new().spawn(move || drop((old, replica)));
        Ok(())
    }

    fn outlive(&mut self, step: Result<(), Failure>) -> Result<Option<Error>, Error> {
        match step {
            Ok(()) => Ok(None),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Setback(error)) => {
                self.retry_at = self.root.arena.len / 4 * 5;
                // The first error is the one to tell of, and the next opening removes what is left.
                _ = self.cancel();
                Ok(Some(error))
            }
        }
    }
}
