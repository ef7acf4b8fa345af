//! The code space: nouns that never move, each held once, so that equality is a word compare.
//!
//! Nouns are added children first, so most cells lie right after their younger half. Such a cell is
//! found by looking there. Only the others, about one in four, need a place in the hash table.
#![allow(unsafe_code)]

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::atom::ATOM_HEADER_BYTES;
use crate::heap::State;
use crate::layout::{CELL_BYTES, CELL_TAG, CODE_START, INDIRECT_TAG};
use crate::memory::prefetch;
use crate::{Heap, Noun, OutOfMemory};

const FIRST_CAPACITY: usize = 1 << 10;

/// How many nouns are indexed at a time, so that their cache misses overlap.
const PREFETCHED: usize = 64;

/// The few bits, spread over the word, that are left of a hash that is weakened for a test.
pub const WEAK_HASH_MASK: u32 = 0x8888_8888;

/// The note of every interned atom, which tells it from a cell when only its place is known.
pub(crate) const ATOM_NOTE: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Interner {
    /// An open-addressed set, keyed by a hash that is never 0.
    slots: Vec<Slot>,
    len: usize,
    /// The bits of a hash that count.
    hash_mask: u32,
    /// Where the next noun goes.
    end: u64,
}

/// Vacant while its key is 0.
#[derive(Clone, Copy, Default)]
struct Slot {
    key: u32,
    word: u32,
}

impl Default for Interner {
    fn default() -> Interner {
        Interner {
            slots: vec![Slot::default(); FIRST_CAPACITY],
            len: 0,
            hash_mask: u32::MAX,
            end: CODE_START,
        }
    }
}

/// What to do about a noun that is not in the code space.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Absent {
    Add,
    GiveUp,
}

/// The interned noun, unless it was absent and not added.
type Found = Result<Option<Noun>, OutOfMemory>;

/// The place right after the younger half that is a cell, or 0.
#[inline(always)]
fn after_halves(head: Noun, tail: Noun) -> u64 {
    let end_of = |half: Noun| if half.is_cell() { half.offset() + CELL_BYTES } else { 0 };
    end_of(head).max(end_of(tail))
}

/// Not the mug, which is dearer, and falls into a cycle along a long, uniform list.
#[inline(always)]
fn hash_of_cell(halves: (Noun, Noun)) -> u32 {
    FxBuildHasher.hash_one(halves) as u32
}

/// The cell of these halves, if it lies right after the younger. That place must be in use.
#[inline(always)]
fn neighbour(heap: &Heap, (head, tail): (Noun, Noun)) -> Option<Noun> {
    let next = Noun(Some(after_halves(head, tail)).filter(|&place| place != 0)? | CELL_TAG);
    let matches = heap.cell(next) == Some((head, tail));
    (matches && (heap.follow(next).1 >> 32) as u32 != ATOM_NOTE).then_some(next)
}

fn is_same_atom(heap: &Heap, other: Noun, atom: Noun) -> bool {
    other.is_atom() && heap.indirect_words(other) == heap.indirect_words(atom)
}

/// Adds nouns to the code space without looking for their twins.
pub(crate) struct Distinct<'heap> {
    pub heap: &'heap Heap,
    interner: &'heap mut Interner,
}

impl Distinct<'_> {
    /// The cell of two direct atoms or nouns that were added here.
    #[inline(always)]
    pub fn add_cell(&mut self, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        self.interner.add_cell(self.heap, head, tail)
    }

    pub fn add_atom(&mut self, atom: Noun) -> Result<Noun, OutOfMemory> {
        if atom.is_direct() { Ok(atom) } else { self.interner.add_atom(self.heap, atom) }
    }
}

impl Interner {
    /// Indexes the `len` bytes that were put in an empty code space, and says whether each noun is
    /// there only once. If not, the code space is left empty.
    pub fn adopt(&mut self, heap: &Heap, len: u64) -> Result<bool, OutOfMemory> {
        // Which nouns need the table cannot be foreseen, so they are picked out with no branch.
        let (mut apart, mut count) = (vec![0u32; (len / CELL_BYTES) as usize + 1], 0);
        for noun in heap.interned_nouns(len) {
            let (head, tail) = heap.cell(noun).unwrap_or_default();
            apart[count] = noun.0 as u32;
            count += usize::from(after_halves(head, tail) != noun.offset());
        }
        self.resize(heap, (count * 2).next_power_of_two().max(self.slots.len()))?;
        for batch in apart[..count].chunks(PREFETCHED) {
            let mut slots = [Slot::default(); PREFETCHED];
            for (slot, &word) in slots.iter_mut().zip(batch) {
                let (noun, halves) = (Noun(word.into()), heap.cell(Noun(word.into())));
                let key = self.key(halves.map_or_else(|| heap.mug(noun), hash_of_cell));
                *slot = Slot { key, word };
                prefetch(&self.slots[key as usize & (self.slots.len() - 1)]);
                prefetch(heap.word(halves.map_or(0, |(head, tail)| after_halves(head, tail))));
            }
            if !slots[..batch.len()].iter().all(|&slot| self.insert_if_new(heap, slot)) {
                self.slots.fill(Slot::default());
                return Ok(false);
            }
        }
        (self.len, self.end) = (count, CODE_START + len);
        Ok(true)
    }

    /// Puts `slot` in the table, and says whether its noun was found to have no twin.
    #[inline(always)]
    fn insert_if_new(&mut self, heap: &Heap, slot: Slot) -> bool {
        let noun = Noun(slot.word.into());
        let halves = heap.cell(noun);
        let index = self.probe(slot.key, |other| match halves {
            Some(_) => heap.cell(other) == halves,
            None => is_same_atom(heap, other, noun),
        });
        let was_vacant = std::mem::replace(&mut self.slots[index], slot).key == 0;
        was_vacant && halves.and_then(|halves| neighbour(heap, halves)).is_none()
    }

    #[inline(always)]
    fn cell(&mut self, heap: &Heap, head: Noun, tail: Noun, absent: Absent) -> Found {
        let add = |interner: &mut Interner| interner.add_cell(heap, head, tail);
        let add = (absent == Absent::Add).then_some(add);
        if after_halves(head, tail) == self.end {
            return add.map(|add| add(self)).transpose();
        }
        if let Some(twin) = neighbour(heap, (head, tail)) {
            return Ok(Some(twin));
        }
        let matches = |other| heap.cell(other) == Some((head, tail));
        self.find(heap, hash_of_cell((head, tail)), matches, add)
    }

    fn atom(&mut self, heap: &Heap, atom: Noun, absent: Absent) -> Found {
        let add = |interner: &mut Interner| interner.add_atom(heap, atom);
        let matches = |other| is_same_atom(heap, other, atom);
        self.find(heap, heap.mug(atom), matches, (absent == Absent::Add).then_some(add))
    }

    #[inline(always)]
    fn add_cell(&mut self, heap: &Heap, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        let offset = self.allocate(heap, CELL_BYTES)?;
        // SAFETY: just allocated.
        Ok(unsafe { heap.write_cell(offset, 0, head, tail) })
    }

    fn add_atom(&mut self, heap: &Heap, atom: Noun) -> Result<Noun, OutOfMemory> {
        let words = heap.indirect_words(atom);
        let offset = self.allocate(heap, ATOM_HEADER_BYTES + size_of_val(words) as u64)?;
        let meta = u64::from(ATOM_NOTE) << 32 | u64::from(heap.mug(atom)) << 1;
        // SAFETY: just allocated.
        unsafe {
            heap.word(offset).cast::<[u64; 2]>().write([meta, words.len() as u64]);
            heap.word(offset + ATOM_HEADER_BYTES)
                .copy_from_nonoverlapping(words.as_ptr(), words.len());
        }
        Ok(Noun(offset | INDIRECT_TAG))
    }

    #[inline(always)]
    fn allocate(&mut self, heap: &Heap, bytes: u64) -> Result<u64, OutOfMemory> {
        let State { code, mapping, budget, .. } = &*heap.state;
        let needed = self.end + bytes - CODE_START;
        if needed > code.granted() {
            code.grant(mapping, budget, needed)?;
        }
        Ok(std::mem::replace(&mut self.end, CODE_START + needed))
    }

    /// The noun in the table with `hash` that `matches`. If there is none, `add` may make it.
    #[inline(always)]
    fn find(
        &mut self,
        heap: &Heap,
        hash: u32,
        matches: impl Fn(Noun) -> bool,
        add: Option<impl FnOnce(&mut Interner) -> Result<Noun, OutOfMemory>>,
    ) -> Found {
        let key = self.key(hash);
        let index = self.probe(key, matches);
        let (0, Some(add)) = (self.slots[index].key, add) else {
            return Ok(Some(self.slots[index])
                .filter(|slot| slot.key != 0)
                .map(|slot| Noun(slot.word.into())));
        };
        if self.len * 8 >= self.slots.len() * 5 {
            self.resize(heap, self.slots.len() * 4)?;
        }
        let noun = add(self)?;
        self.insert(Slot { key, word: noun.0 as u32 });
        self.len += 1;
        Ok(Some(noun))
    }

    #[inline(always)]
    fn key(&self, hash: u32) -> u32 {
        (hash & self.hash_mask).max(1)
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot) {
        let index = self.probe(slot.key, |_| false);
        self.slots[index] = slot;
    }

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
    fn resize(&mut self, heap: &Heap, capacity: usize) -> Result<(), OutOfMemory> {
        heap.budget().charge(((capacity - self.slots.len()) * size_of::<Slot>()) as u64)?;
        for slot in std::mem::replace(&mut self.slots, vec![Slot::default(); capacity]) {
            if slot.key != 0 {
                self.insert(slot);
            }
        }
        Ok(())
    }
}

impl Heap {
    /// The copy of `noun` in the code space. `noun` is linked to it, so asking again is cheap.
    #[inline]
    pub fn intern(&self, noun: Noun) -> Result<Noun, OutOfMemory> {
        let noun = self.oldest(noun);
        if noun.is_interned() {
            Ok(noun)
        } else {
            Ok(self.twin(noun, Absent::Add)?.expect("it was added"))
        }
    }

    /// The copy of `noun` in the code space, if there is one already.
    #[inline]
    pub fn find_interned(&self, noun: Noun) -> Option<Noun> {
        if noun.is_interned() {
            Some(noun)
        } else {
            self.twin(noun, Absent::GiveUp).expect("nothing is added")
        }
    }

    fn twin(&self, mut noun: Noun, absent: Absent) -> Found {
        let mut interner = self.state.interner.borrow_mut();
        // The cells above `noun`, each with its interned head, or NONE while `noun` is in that head.
        let mut above = SmallVec::<[(Noun, Noun); 32]>::new();
        loop {
            noun = self.oldest(noun);
            if !noun.is_interned() {
                if let Some(head) = self.head(noun) {
                    above.push((noun, Noun::NONE));
                    noun = head;
                    continue;
                }
                let Some(twin) = interner.atom(self, noun, absent)? else { return Ok(None) };
                self.set_any_meta(std::mem::replace(&mut noun, twin), twin.0);
            }
            loop {
                match above.last_mut() {
                    None => return Ok(Some(noun)),
                    Some((cell, head @ Noun::NONE)) => {
                        break *head = std::mem::replace(
                            &mut noun,
                            self.tail(*cell).expect("only cells are above"),
                        );
                    }
                    Some(&mut (cell, head)) => {
                        let Some(twin) = interner.cell(self, head, noun, absent)? else {
                            return Ok(None);
                        };
                        match self.is_in_arena(cell) {
                            true => self.set_arena_meta(cell, twin.0),
                            false => _ = self.link(cell, twin),
                        }
                        above.pop();
                        noun = twin;
                    }
                }
            }
        }
    }

    /// The cell `[head tail]` in the code space.
    #[inline]
    pub fn intern_cell(&self, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        let (head, tail) = (self.intern(head)?, self.intern(tail)?);
        Ok(self
            .state
            .interner
            .borrow_mut()
            .cell(self, head, tail, Absent::Add)?
            .expect("it was added"))
    }

    /// What `make` gives, if the code space was empty and no two nouns that it adds are equal.
    /// Otherwise the code space is left as it was.
    pub(crate) fn intern_distinct<E: From<OutOfMemory>>(
        &self,
        make: impl FnOnce(&mut Distinct) -> Result<Noun, E>,
    ) -> Result<Option<Noun>, E> {
        let interner = &mut *self.state.interner.borrow_mut();
        if interner.end != CODE_START {
            return Ok(None);
        }
        let made = make(&mut Distinct { heap: self, interner });
        let len = std::mem::replace(&mut interner.end, CODE_START) - CODE_START;
        let noun = made?;
        Ok(interner.adopt(self, len)?.then_some(noun))
    }

    /// Makes the code space a copy of that of `other`, notes and all. What that has interned so far
    /// is then the same word in both.
    ///
    /// # Panics
    /// If anything has been interned.
    pub fn copy_code_space(&self, other: &Heap) -> Result<(), OutOfMemory> {
        assert_eq!(self.interned_bytes(), 0);
        let (source, len) = (other.state.interner.borrow(), other.interned_bytes());
        self.state.code.grant(self.mapping(), self.budget(), len)?;
        self.budget().charge((size_of::<Slot>() * (source.slots.len() - FIRST_CAPACITY)) as u64)?;
        // SAFETY: these bytes are in use there, and were just granted here. An interned noun refers
        // only to others, by their offsets.
        unsafe { self.word(CODE_START).copy_from(other.word(CODE_START), len as usize / 8) };
        *self.state.interner.borrow_mut() = source.clone();
        Ok(())
    }

    /// Makes the interner's hashes collide often, to test that none is trusted.
    ///
    /// # Panics
    /// If anything has been interned.
    pub fn weaken_hashes(&self) {
        assert_eq!(self.interned_bytes(), 0);
        self.state.interner.borrow_mut().hash_mask = WEAK_HASH_MASK;
    }

    /// The size of everything in the code space.
    pub fn interned_bytes(&self) -> u64 {
        self.state.interner.borrow().end - CODE_START
    }
}
