//! Moving a store to another heap, whose code space holds another kernel.

use fletch_noun::{Heap, Noun, Stored};

use super::{Store, append, fits, map, write_code};
use crate::Error;
use crate::collection::Cancel;
use crate::copy::Survey;
use crate::format::{Kind, Root};
use crate::segment::{Appender, Segment};

/// The files of a new kernel, which the root does not name yet.
pub struct Successor {
    code: Segment,
    arena: Segment,
    /// What was carried over, or added since, as a noun of the new heap.
    pub noun: Noun,
}

impl Successor {
    /// Adds `noun`, which is of the new `heap`, to the new arena.
    pub fn add(&mut self, heap: &Heap, noun: Noun) -> Result<(), Error> {
        (self.arena, self.noun) = append(heap, Appender::after(self.arena.clone()), noun)?;
        fits(heap, &self.arena)
    }
}

impl Store {
    /// Writes the code space of a new `heap`, which has had no arena, and gives it an arena with a
    /// copy of `carried`, which is part of the snapshot. Even after an error, the store is as it was.
    pub fn prepare(&mut self, heap: &Heap, carried: Noun) -> Result<Successor, Error> {
        self.cancel()?;
        let (identity, generation) = (self.root.header.identity, self.root.arena.generation + 1);
        let (source, never) = ((Some(self.code.clone()), self.arena.clone()), Cancel::default());
        let code = write_code(&self.directory, identity, generation, heap)?;
        let mut survey = Survey::take(&self.directory, source, carried.bits(), &never)?;
        let mut arena = Appender::create(&self.directory, Kind::Arena, identity, generation)?;
        survey.copy(&mut arena, &never)?;
        let arena = arena.sync()?;
        self.directory.sync()?;
        // SAFETY: there was no arena before.
        unsafe { map(heap, &arena)? };
        Ok(Successor { code, arena, noun: Stored::noun(survey.translate(carried.bits())?) })
    }

    /// Makes the noun of `successor` the snapshot, durably, as of `event` and for the kernel with this hash.
    ///
    /// # Panics
    /// If anything has been queued since the last commit.
    pub fn adopt(
        &mut self,
        successor: Successor,
        event: u64,
        kernel_hash: [u8; 32],
    ) -> Result<(), Error> {
        assert!(self.log.is_unused());
        let Successor { code, arena, noun } = successor;
        self.switch(Root {
            noun: noun.bits(),
            event,
            code: code.extent,
            arena: arena.extent,
            live_bytes: arena.extent.len,
            surveyed_epoch: self.root.epoch + 1,
            kernel_hash,
            ..self.root
        })?;
        (self.code, self.arena, self.retry_at) = (code, arena, 0);
        Ok(())
    }

    /// Removes the old kernel's files after [`Store::adopt`], or those of a successor that failed.
    /// An error leaves the store usable.
    pub fn tidy(&mut self) -> Result<(), Error> {
        self.cancel()
    }
}
