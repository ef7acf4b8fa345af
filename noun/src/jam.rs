//! Hoon's `+jam`: a noun as bits, with each repeat written as a reference to its first occurrence.
//!
//! Repeats are found by numbering distinct nouns from the leaves up. A cell is written hopefully,
//! and taken back if its two numbers have been seen together before. Mugs would not do: those of a
//! long, uniform list fall into a cycle, and telling its tails apart is then quadratic.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bit_writer::{ATOM, BitWriter, CELL, REFERENCE, Tag, bit_len};
use crate::index::{Index, scattered};
use crate::layout::CELL_BYTES;
use crate::{Heap, Noun, OutOfMemory, Table};

impl Heap {
    /// The words of the atom that `+jam` makes of `noun`, least significant first.
    pub fn jam(&self, mut noun: Noun) -> Result<Vec<u64>, OutOfMemory> {
        let mut jam = Jam::new(self, 0);
        let mut open = Vec::new();
        loop {
            let mut key = if let Some(value) = noun.as_direct() {
                jam.write_direct(value)?;
                Key(noun.bits())
            } else {
                let visit = jam.visited.place(noun);
                match (jam.visited.ids[visit], self.cell(noun)) {
                    (0, Some((head, tail))) if head.is_direct() && tail.is_direct() => {
                        jam.write_leaf(head, tail, visit)?
                    }
                    (0, Some((head, tail))) => {
                        let mut cell =
                            OpenCell { visit, start: jam.out.len(), head: Key::NONE, tail };
                        if let Some(value) = head.as_direct() {
                            jam.write_direct_after(CELL, value)?;
                            (cell.head, noun) = (Key(head.0), tail);
                        } else {
                            jam.out.write(CELL)?;
                            noun = head;
                        }
                        self.push_scratch(&mut open, cell)?;
                        continue;
                    }
                    (0, None) => jam.write_indirect(noun, visit)?,
                    (id, _) => jam.write_reference(id)?,
                }
            };
            noun = loop {
                match open.last_mut() {
                    None => return jam.out.finish(),
                    Some(OpenCell { head: head @ Key::NONE, tail, .. }) => {
                        *head = key;
                        break *tail;
                    }
                    Some(&mut cell) => {
                        key = jam.close(cell, key)?;
                        open.pop();
                    }
                }
            };
        }
    }

    /// The same, by way of interning `noun`. An interned noun has no repeat but itself, so nothing
    /// is numbered or taken back. This is for large nouns that are mostly interned already.
    pub fn jam_interned(&self, noun: Noun) -> Result<Vec<u64>, OutOfMemory> {
        let root = self.intern(noun)?;
        // A noun seldom takes more than a word.
        let mut jam = Jam::new(self, (self.interned_bytes() / CELL_BYTES) as usize);
        // One more than the bit at which each noun starts.
        let mut starts = Table::new(self, 0u32);
        let mut pending = vec![root];
        while let Some(mut noun) = pending.pop() {
            loop {
                if let Some(value) = noun.as_direct() {
                    break jam.write_direct(value)?;
                }
                let start = &mut starts[noun];
                if let Some(earlier) = start.checked_sub(1) {
                    break jam.out.write_number(REFERENCE, earlier.into())?;
                }
                let Ok(here) = u32::try_from(jam.out.len() + 1) else { return self.jam(root) };
                *start = here;
                let Some((head, tail)) = self.cell(noun) else {
                    break jam.out.write_words(self.indirect_words(noun))?;
                };
                jam.out.write(CELL)?;
                self.push_scratch(&mut pending, tail)?;
                noun = head;
            }
        }
        jam.out.finish()
    }
}

/// Counts distinct cells and indirect atoms from 1, in the order in which they are finished.
type Id = u32;

/// Equal for equal nouns: a direct atom's own word, or an [`Id`] with the low bit set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key(u64);

impl Key {
    const NONE: Key = Key(1);

    fn of(id: Id) -> Key {
        Key(u64::from(id) << 1 | 1)
    }

    /// The id, or 0 for a direct atom.
    fn id(self) -> usize {
        (self.0 >> 1) as usize * (self.0 & 1) as usize
    }
}

#[derive(Clone, Copy)]
struct OpenCell {
    visit: usize,
    start: u64,
    head: Key,
    tail: Noun,
}

struct Distinct {
    /// For an atom, [`Key::NONE`] and its word.
    halves: (Key, Key),
    start: u64,
}

struct Jam<'heap> {
    heap: &'heap Heap,
    out: BitWriter<'heap>,
    visited: Visited,
    /// By id, less one.
    distinct: Vec<Distinct>,
    /// The id of each indirect atom, and of each cell that does not come right after its
    /// later half in `distinct`.
    ids: Index,
    /// The starts of those direct atoms that are longer than a reference to them.
    direct_atoms: FxHashMap<u64, u64>,
    /// No smaller atom is among them.
    least_repeated: u64,
}

impl<'heap> Jam<'heap> {
    fn new(heap: &'heap Heap, words: usize) -> Self {
        Jam {
            heap,
            out: BitWriter::new(heap, words),
            visited: Visited::default(),
            distinct: Vec::new(),
            ids: Index::default(),
            direct_atoms: FxHashMap::default(),
            least_repeated: u64::MAX,
        }
    }

    #[inline(always)]
    fn write_direct(&mut self, value: u64) -> Result<(), OutOfMemory> {
        self.write_direct_after((0, 0), value)
    }

    /// Writes `front` and then a direct atom, in one go.
    #[inline(always)]
    fn write_direct_after(&mut self, (front, len): Tag, value: u64) -> Result<(), OutOfMemory> {
        let start = self.out.len() + u64::from(len);
        let after_front = |(tag, tag_len): Tag| (front | tag << len, len + tag_len);
        if value >= self.least_repeated || value > start {
            if let Some(&first) = self.direct_atoms.get(&value) {
                return self.out.write_number(after_front(REFERENCE), first);
            } else if bit_len(value) > bit_len(start) {
                self.direct_atoms.insert(value, start);
                self.least_repeated = self.least_repeated.min(value);
            }
        }
        self.out.write_number(after_front(ATOM), value)
    }

    #[inline(always)]
    fn write_indirect(&mut self, atom: Noun, visit: usize) -> Result<Key, OutOfMemory> {
        let (heap, new) = (self.heap, self.next_id()?);
        let words = heap.indirect_words(atom);
        let id = self.id_or(new, FxBuildHasher.hash_one(words), |(none, other)| {
            none == Key::NONE && heap.indirect_words(Noun(other.0)) == words
        })?;
        self.visited.ids[visit] = id;
        if id != new {
            return self.write_reference(id);
        }
        let distinct = Distinct { halves: (Key::NONE, Key(atom.0)), start: self.out.len() };
        heap.push_scratch(&mut self.distinct, distinct)?;
        self.out.write_words(words)?;
        Ok(Key::of(id))
    }

    #[inline(always)]
    fn write_reference(&mut self, id: Id) -> Result<Key, OutOfMemory> {
        self.out.write_number(REFERENCE, self.distinct[id as usize - 1].start)?;
        Ok(Key::of(id))
    }

    /// Writes a cell of two direct atoms. Whether it is a repeat is known beforehand.
    #[inline(always)]
    fn write_leaf(&mut self, head: Noun, tail: Noun, visit: usize) -> Result<Key, OutOfMemory> {
        let (id, is_new) = self.number((Key(head.0), Key(tail.0)), visit, self.out.len())?;
        if !is_new {
            return self.write_reference(id);
        }
        self.write_direct_after(CELL, head.0 >> 1)?;
        self.write_direct(tail.0 >> 1)?;
        Ok(Key::of(id))
    }

    /// Numbers a cell whose halves are written, and replaces it by a reference if it is a repeat.
    #[inline(always)]
    fn close(&mut self, open: OpenCell, tail: Key) -> Result<Key, OutOfMemory> {
        let (id, is_new) = self.number((open.head, tail), open.visit, open.start)?;
        if is_new {
            return Ok(Key::of(id));
        }
        self.out.rewind(open.start);
        self.write_reference(id)
    }

    /// The id of the cell that is written from `start`, and whether it is the first with it.
    #[inline(always)]
    fn number(
        &mut self,
        halves: (Key, Key),
        visit: usize,
        start: u64,
    ) -> Result<(Id, bool), OutOfMemory> {
        let (new, later_half) = (self.next_id()?, halves.0.id().max(halves.1.id()));
        let id = match self.distinct.get(later_half) {
            None => new,
            Some(next) if next.halves == halves => later_half as Id + 1,
            Some(_) => self.id_or(new, FxBuildHasher.hash_one(halves), |other| other == halves)?,
        };
        self.visited.ids[visit] = id;
        if id == new {
            self.heap.push_scratch(&mut self.distinct, Distinct { halves, start })?;
        }
        Ok((id, id == new))
    }

    /// The id of the noun with `hash` whose halves `matches` accepts. If there is none, it will be `new`.
    #[inline(always)]
    fn id_or(
        &mut self,
        new: Id,
        hash: u64,
        matches: impl Fn((Key, Key)) -> bool,
    ) -> Result<Id, OutOfMemory> {
        if self.ids.is_full() {
            let remaining = self.heap.budget().remaining();
            self.ids.grow(|bytes| if bytes <= remaining { Ok(()) } else { Err(OutOfMemory) })?;
        }
        let is_same = |id| matches(self.distinct[id as usize - 1].halves);
        let place = self.ids.find(scattered(hash), is_same);
        if place.number != 0 {
            return Ok(place.number);
        }
        self.ids.set(place, new);
        Ok(new)
    }

    #[inline(always)]
    fn next_id(&self) -> Result<Id, OutOfMemory> {
        let id = self.distinct.len() + 1;
        if id < Id::MAX as usize { Ok(id as Id) } else { Err(OutOfMemory) }
    }
}

/// The id of each reference met so far, or 0. Neighbours in the heap are neighbours here too.
#[derive(Default)]
struct Visited {
    /// Where each page starts in `ids`.
    pages: FxHashMap<u64, usize>,
    /// Some of those, by their low bits. No noun is in page 0.
    recent: [(u64, usize); 16],
    ids: Vec<Id>,
}

impl Visited {
    const PAGE: u64 = 64;

    /// Where `ids` has the id of `noun`.
    #[inline(always)]
    fn place(&mut self, noun: Noun) -> usize {
        // Nothing in the heap is smaller than a cell, so no two references share an index.
        let index = noun.offset() / CELL_BYTES;
        let page = index / Visited::PAGE;
        let start = match self.recent[page as usize % self.recent.len()] {
            (recent, start) if recent == page => start,
            _ => self.turn_to(page),
        };
        start + (index % Visited::PAGE) as usize
    }

    #[inline(never)]
    fn turn_to(&mut self, page: u64) -> usize {
        let start = *self.pages.entry(page).or_insert(self.ids.len());
        if start == self.ids.len() {
            self.ids.extend([0; Visited::PAGE as usize]);
        }
        self.recent[page as usize % self.recent.len()] = (page, start);
        start
    }
}
