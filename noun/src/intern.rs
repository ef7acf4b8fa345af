//! The code space: nouns that never move, each held once, so that equality is a word compare.
#![allow(unsafe_code)]

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::atom::ATOM_HEADER_BYTES;
use crate::heap::State;
use crate::layout::{CELL_BYTES, CODE_START, INDIRECT_TAG};
use crate::mug::mug_of_cell;
use crate::{Heap, Noun, OutOfMemory};

const FIRST_CAPACITY: usize = 1 << 12;

/// An open-addressed set of everything in the code space, keyed by a hash that is never 0.
#[derive(Default)]
pub(crate) struct Interner {
    slots: Vec<Slot>,
    len: usize,
    used_bytes: u64,
}

/// Vacant while its key is 0.
#[derive(Clone, Copy, Default)]
struct Slot {
    key: u32,
    word: u32,
}

impl Interner {
    /// The slot of the noun with `key` that `matches`, or else the vacant one where it belongs.
    #[inline(always)]
    fn probe(&self, key: u32, matches: impl Fn(Noun) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut index = key as usize & mask;
        loop {
            let slot = self.slots[index];
            if slot.key == 0 || (slot.key == key && matches(Noun(slot.word.into()))) {
                return index;
            }
            index = (index + 1) & mask;
        }
    }

    #[cold]
    fn grow(&mut self, heap: &Heap) -> Result<(), OutOfMemory> {
        let capacity = (self.slots.len() * 4).max(FIRST_CAPACITY);
        heap.budget().charge(((capacity - self.slots.len()) * size_of::<Slot>()) as u64)?;
        for slot in std::mem::replace(&mut self.slots, vec![Slot::default(); capacity]) {
            if slot.key != 0 {
                let index = self.probe(slot.key, |_| false);
                self.slots[index] = slot;
            }
        }
        Ok(())
    }

    /// The interned noun with `key` that `matches`. If there is none, `write` makes it in `bytes`.
    #[inline(always)]
    fn find_or_add(
        &mut self,
        heap: &Heap,
        (key, mug): (u32, u32),
        bytes: u64,
        matches: impl Fn(Noun) -> bool,
        write: impl FnOnce(u64, u64) -> Noun,
    ) -> Result<Noun, OutOfMemory> {
        if self.len * 4 >= self.slots.len() * 3 {
            self.grow(heap)?;
        }
        let index = self.probe(key, matches);
        if self.slots[index].key == 0 {
            let State { code, mapping, budget, .. } = &*heap.state;
            if self.used_bytes + bytes > code.granted() {
                code.grant(mapping, budget, self.used_bytes + bytes)?;
            }
            let noun = write(CODE_START + self.used_bytes, u64::from(mug) << 1);
            self.slots[index] = Slot { key, word: noun.0 as u32 };
            self.used_bytes += bytes;
            self.len += 1;
        }
        Ok(Noun(self.slots[index].word.into()))
    }

    fn cell(&mut self, heap: &Heap, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        let mug = mug_of_cell(heap.mug(head), heap.mug(tail));
        let matches = |other| heap.cell(other) == Some((head, tail));
        // SAFETY: `find_or_add` gives an offset with room for the bytes asked for.
        let write = |offset, meta| unsafe { heap.write_cell(offset, meta, head, tail) };
        // Not the mug: those of a long, uniform list fall into a cycle.
        let key = (FxBuildHasher.hash_one((head, tail)) as u32).max(1);
        self.find_or_add(heap, (key, mug), CELL_BYTES, matches, write)
    }

    fn atom(&mut self, heap: &Heap, atom: Noun) -> Result<Noun, OutOfMemory> {
        let words = heap.indirect_words(atom);
        let matches = |other: Noun| other.is_atom() && heap.indirect_words(other) == words;
        // SAFETY: `find_or_add` gives an offset with room for the bytes asked for.
        let write = |offset, meta| unsafe {
            heap.word(offset).cast::<[u64; 2]>().write([meta, words.len() as u64]);
            heap.word(offset + ATOM_HEADER_BYTES)
                .copy_from_nonoverlapping(words.as_ptr(), words.len());
            Noun(offset | INDIRECT_TAG)
        };
        let bytes = ATOM_HEADER_BYTES + size_of_val(words) as u64;
        let mug = heap.mug(atom);
        self.find_or_add(heap, (mug, mug), bytes, matches, write)
    }
}

impl Heap {
    /// The copy of `noun` in the code space. `noun` is linked to it, so asking again is cheap.
    pub fn intern(&self, noun: Noun) -> Result<Noun, OutOfMemory> {
        let noun = self.oldest(noun);
        if noun.is_interned() {
            return Ok(noun);
        }
        let mut interner = self.state.interner.borrow_mut();
        let mut pending = vec![noun];
        while let Some(&next) = pending.last() {
            let twin =
                match self.cell(next).map(|(head, tail)| (self.oldest(head), self.oldest(tail))) {
                    None => interner.atom(self, next)?,
                    Some((head, tail)) if head.is_interned() && tail.is_interned() => {
                        interner.cell(self, head, tail)?
                    }
                    Some((head, tail)) => {
                        pending.push(if head.is_interned() { tail } else { head });
                        continue;
                    }
                };
            self.set_meta(next, twin.0);
            pending.pop();
        }
        Ok(self.oldest(noun))
    }

    /// The cell `[head tail]` in the code space.
    pub fn intern_cell(&self, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        let (head, tail) = (self.intern(head)?, self.intern(tail)?);
        self.state.interner.borrow_mut().cell(self, head, tail)
    }

    /// The size of everything in the code space.
    pub fn interned_bytes(&self) -> u64 {
        self.state.interner.borrow().used_bytes
    }
}
