//! An image: the code space as words, from which another heap can be given the same one.
//!
//! It has every mug and no notes. The interner's table is no part of it, so that its hash function
//! is free to change.
#![allow(unsafe_code)]

use std::slice;

use crate::layout::CODE_START;
use crate::{Heap, Noun, OutOfMemory, Stored};

impl Heap {
    /// Gives `write` the code space as it is now. From here on, the arena may refer to that much.
    pub fn write_image<E>(&self, mut write: impl FnMut(&[u64]) -> Result<(), E>) -> Result<(), E> {
        self.state.arena.borrow_mut().image_end = CODE_START + self.interned_bytes();
        self.interned_nouns(self.interned_bytes())
            .try_for_each(|noun| self.store(noun, self.cell(noun), &mut write).map(drop))
    }

    /// Makes the `len` bytes that `read` supplies the code space.
    ///
    /// # Safety
    /// If `read` succeeds, they must be what [`Heap::write_image`] gave.
    ///
    /// # Panics
    /// If anything has been interned.
    pub unsafe fn read_image<E: From<OutOfMemory>>(
        &self,
        len: u64,
        read: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        assert_eq!(self.interned_bytes(), 0);
        self.state.code.grant(self.mapping(), self.budget(), len)?;
        // SAFETY: these bytes were just granted, and hold no noun yet.
        read(unsafe { slice::from_raw_parts_mut(self.word(CODE_START).cast(), len as usize) })?;
        let is_distinct = self.state.interner.borrow_mut().adopt(self, len)?;
        assert!(is_distinct, "an image holds each noun once");
        self.state.arena.borrow_mut().image_end = CODE_START + len;
        Ok(())
    }

    /// Every cell in the code space, oldest first.
    pub fn interned_cells(&self) -> impl Iterator<Item = Noun> {
        self.interned_nouns(self.interned_bytes()).filter(|noun| noun.is_cell())
    }

    /// The nouns in the first `len` bytes of the code space, oldest first.
    pub(crate) fn interned_nouns(&self, len: u64) -> impl Iterator<Item = Noun> {
        let mut offset = CODE_START;
        std::iter::from_fn(move || {
            (offset < CODE_START + len).then(|| {
                // SAFETY: a noun starts here, and none is smaller than three words.
                let stored = Stored::of(unsafe { *self.word(offset).cast() });
                let next = offset + stored.words() * 8;
                stored.at(std::mem::replace(&mut offset, next))
            })
        })
    }
}
