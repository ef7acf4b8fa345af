//! Hoon's `+jam`: a noun as bits, with each repeat written as a reference to its first occurrence.
//!
//! Repeats are found by numbering distinct nouns from the leaves up. A cell is written hopefully,
//! and taken back if its two numbers have been seen together before. Mugs would not do: those of a
//! long, uniform list fall into a cycle, and telling its tails apart is then quadratic.

use rustc_hash::FxHashMap;

use crate::layout::CELL_BYTES;
use crate::{Heap, Noun, OutOfMemory, Table};

impl Heap {
    /// The words of the atom that `+jam` makes of `noun`, least significant first.
    pub fn jam(&self, mut noun: Noun) -> Result<Vec<u64>, OutOfMemory> {
        let mut jam = Jam::new(self);
        let mut open = Vec::new();
        loop {
            let mut key = if let Some(value) = noun.as_direct() {
                jam.write_direct(value)?;
                Key(noun.bits())
            } else {
                let visit = jam.visited.place(noun);
                match (jam.visited.ids[visit], self.cell(noun)) {
                    (0, Some((head, tail))) => {
                        let cell = OpenCell { visit, start: jam.out.len(), head: Key::NONE, tail };
                        self.push_scratch(&mut open, cell)?;
                        jam.out.write(0b01, 2)?;
                        noun = head;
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
        let (root, mut jam) = (self.intern(noun)?, Jam::new(self));
        // One more than the bit at which each noun starts.
        let mut starts = Table::new(self, 0u32);
        // A noun seldom takes more than a word, and room that is not used is never touched.
        jam.out.words.reserve((self.interned_bytes() / CELL_BYTES) as usize);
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
                jam.out.write(0b01, 2)?;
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
    halves: (Key, Key),
    start: u64,
}

struct Jam<'heap> {
    heap: &'heap Heap,
    out: BitWriter<'heap>,
    visited: Visited,
    /// By id, less one.
    distinct: Vec<Distinct>,
    /// Only the cells that do not come right after their later half in `distinct`.
    cells: FxHashMap<(Key, Key), Id>,
    indirect_atoms: FxHashMap<&'heap [u64], Id>,
    /// The starts of those direct atoms that are longer than a reference to them.
    direct_atoms: FxHashMap<u64, u64>,
}

impl<'heap> Jam<'heap> {
    fn new(heap: &'heap Heap) -> Self {
        Jam {
            heap,
            out: BitWriter { heap, words: Vec::new(), partial: 0, filled: 0 },
            visited: Visited::default(),
            distinct: Vec::new(),
            cells: FxHashMap::default(),
            indirect_atoms: FxHashMap::default(),
            direct_atoms: FxHashMap::default(),
        }
    }

    #[inline(always)]
    fn write_direct(&mut self, value: u64) -> Result<(), OutOfMemory> {
        // No atom that can repeat starts before bit 2, so one below 4 is never worth a reference.
        if value >= 4 {
            let start = self.out.len();
            if let Some(&first) = self.direct_atoms.get(&value) {
                return self.out.write_number(REFERENCE, first);
            } else if bit_len(value) > bit_len(start) {
                self.direct_atoms.insert(value, start);
            }
        }
        self.out.write_number(ATOM, value)
    }

    fn write_indirect(&mut self, atom: Noun, visit: usize) -> Result<Key, OutOfMemory> {
        let (words, new) = (self.heap.indirect_words(atom), self.next_id()?);
        let id = *self.indirect_atoms.entry(words).or_insert(new);
        self.visited.ids[visit] = id;
        if id != new {
            return self.write_reference(id);
        }
        let distinct = Distinct { halves: (Key::NONE, Key::NONE), start: self.out.len() };
        self.heap.push_scratch(&mut self.distinct, distinct)?;
        self.out.write_words(words)?;
        Ok(Key::of(id))
    }

    #[inline(always)]
    fn write_reference(&mut self, id: Id) -> Result<Key, OutOfMemory> {
        self.out.write_number(REFERENCE, self.distinct[id as usize - 1].start)?;
        Ok(Key::of(id))
    }

    /// Numbers a cell whose halves are written, and replaces it by a reference if it is a repeat.
    #[inline(always)]
    fn close(&mut self, open: OpenCell, tail: Key) -> Result<Key, OutOfMemory> {
        let (halves, new) = ((open.head, tail), self.next_id()?);
        let later_half = open.head.id().max(tail.id());
        let id = match self.distinct.get(later_half) {
            None => new,
            Some(next) if next.halves == halves => later_half as Id + 1,
            Some(_) => *self.cells.entry(halves).or_insert(new),
        };
        self.visited.ids[open.visit] = id;
        if id != new {
            self.out.rewind(open.start);
            return self.write_reference(id);
        }
        self.heap.push_scratch(&mut self.distinct, Distinct { halves, start: open.start })?;
        Ok(Key::of(id))
    }

    #[inline(always)]
    fn next_id(&self) -> Result<Id, OutOfMemory> {
        Id::try_from(self.distinct.len() + 1).map_err(|_| OutOfMemory)
    }
}

/// The id of each reference met so far, or 0. Neighbours in the heap are neighbours here too.
#[derive(Default)]
struct Visited {
    pages: FxHashMap<u64, usize>,
    last_page: Option<(u64, usize)>,
    ids: Vec<Id>,
}

impl Visited {
    const PAGE: u64 = 64;

    /// Where `ids` has the id of `noun`.
    #[inline(always)]
    fn place(&mut self, noun: Noun) -> usize {
        // Nothing in the heap is smaller than a cell, so no two references share an index.
        let index = noun.offset() / CELL_BYTES;
        let start = match self.last_page {
            Some((page, start)) if page == index / Visited::PAGE => start,
            _ => self.turn_to(index / Visited::PAGE),
        };
        start + (index % Visited::PAGE) as usize
    }

    fn turn_to(&mut self, page: u64) -> usize {
        let start = *self.pages.entry(page).or_insert(self.ids.len());
        if start == self.ids.len() {
            self.ids.extend([0; Visited::PAGE as usize]);
        }
        self.last_page = Some((page, start));
        start
    }
}

/// The bits that say what a number stands for, and how many they are.
type Tag = (u64, u32);

const ATOM: Tag = (0b0, 1);
const REFERENCE: Tag = (0b11, 2);

fn bit_len(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

struct BitWriter<'heap> {
    heap: &'heap Heap,
    words: Vec<u64>,
    partial: u64,
    filled: u32,
}

impl BitWriter<'_> {
    fn len(&self) -> u64 {
        self.words.len() as u64 * 64 + u64::from(self.filled)
    }

    /// Appends `value`, which fits in `len` bits.
    #[inline(always)]
    fn write(&mut self, value: u64, len: u32) -> Result<(), OutOfMemory> {
        self.partial |= value << self.filled;
        if self.filled + len >= 64 {
            self.heap.push_scratch(&mut self.words, self.partial)?;
            self.partial = value.unbounded_shr(64 - self.filled);
        }
        self.filled = (self.filled + len) % 64;
        Ok(())
    }

    /// Appends a tag and the prefix that `+mat` gives a number of `len` bits.
    #[inline(always)]
    fn write_length(&mut self, (tag, tag_len): Tag, len: u64) -> Result<(), OutOfMemory> {
        let zeros = bit_len(len);
        let top = zeros.saturating_sub(1);
        let (marker, low) = (tag_len + zeros, len & !(1 << top));
        if marker + top < 64 {
            return self.write(tag | (low << 1 | 1) << marker, marker + 1 + top);
        }
        self.write(tag | 1 << marker, marker + 1)?;
        self.write(low, top)
    }

    #[inline(always)]
    fn write_number(&mut self, tag: Tag, value: u64) -> Result<(), OutOfMemory> {
        self.write_length(tag, bit_len(value).into())?;
        self.write(value, bit_len(value))
    }

    /// Appends the indirect atom with these `words`.
    fn write_words(&mut self, words: &[u64]) -> Result<(), OutOfMemory> {
        let (&top, rest) = words.split_last().expect("an indirect atom has words");
        self.write_length(ATOM, rest.len() as u64 * 64 + u64::from(bit_len(top)))?;
        rest.iter().try_for_each(|&word| self.write(word, 64))?;
        self.write(top, bit_len(top))
    }

    /// Takes back all but the first `len` bits.
    fn rewind(&mut self, len: u64) {
        let whole = (len / 64) as usize;
        self.filled = (len % 64) as u32;
        self.partial = self.words.get(whole).unwrap_or(&self.partial) & ((1 << self.filled) - 1);
        self.words.truncate(whole);
    }

    fn finish(mut self) -> Result<Vec<u64>, OutOfMemory> {
        if self.filled > 0 {
            self.heap.push_scratch(&mut self.words, self.partial)?;
        }
        Ok(self.words)
    }
}
