//! Hoon's `+jam`: a noun as bits, with each repeat written as a reference to its first occurrence.
//!
//! Repeats are found by numbering distinct nouns from the leaves up. A cell is written hopefully,
//! and taken back if its two numbers have been seen together before. Mugs would not do: those of a
//! long, uniform list fall into a cycle, and telling its tails apart is then quadratic.

use rustc_hash::FxHashMap;

use crate::layout::CELL_BYTES;
use crate::{Heap, Noun, OutOfMemory};

impl Heap {
    /// The words of the atom that `+jam` makes of `noun`, least significant first.
    pub fn jam(&self, mut noun: Noun) -> Result<Vec<u64>, OutOfMemory> {
        let mut jam = Jam::new(self);
        let mut open = Vec::new();
        loop {
            let mut key = if let Some(value) = noun.as_direct() {
                jam.write_direct(value)?;
                Key(noun.bits())
            } else if let Some(id) = jam.visited.get(noun) {
                jam.write_reference(id)?
            } else if let Some(head) = self.head(noun) {
                let start = jam.out.len();
                self.push_scratch(&mut open, OpenCell { cell: noun, start, head: Key::NONE })?;
                jam.out.write(0b01, 2)?;
                noun = head;
                continue;
            } else {
                jam.write_indirect(noun)?
            };
            noun = loop {
                match open.last_mut() {
                    None => return jam.out.finish(),
                    Some(OpenCell { cell, head: head @ Key::NONE, .. }) => {
                        *head = key;
                        break self.tail(*cell).expect("only cells are opened");
                    }
                    Some(&mut cell) => {
                        key = jam.close(cell, key)?;
                        open.pop();
                    }
                }
            };
        }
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
    cell: Noun,
    start: u64,
    head: Key,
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

    fn write_indirect(&mut self, atom: Noun) -> Result<Key, OutOfMemory> {
        let (words, new) = (self.heap.indirect_words(atom), self.next_id()?);
        let id = *self.indirect_atoms.entry(words).or_insert(new);
        self.visited.set(atom, id);
        if id != new {
            return self.write_reference(id);
        }
        let distinct = Distinct { halves: (Key::NONE, Key::NONE), start: self.out.len() };
        self.heap.push_scratch(&mut self.distinct, distinct)?;
        let (&top, rest) = words.split_last().expect("an indirect atom has words");
        self.out.write_length(ATOM, rest.len() as u64 * 64 + u64::from(bit_len(top)))?;
        rest.iter().try_for_each(|&word| self.out.write(word, 64))?;
        self.out.write(top, bit_len(top))?;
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
        self.visited.set(open.cell, id);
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

/// The id of each reference met so far. Neighbours in the heap are neighbours here too.
#[derive(Default)]
struct Visited {
    places: FxHashMap<u64, usize>,
    pages: Vec<[Id; Visited::PAGE as usize]>,
}

impl Visited {
    const PAGE: u64 = 64;

    /// Nothing in the heap is smaller than a cell, so no two references share an entry.
    #[inline(always)]
    fn locate(noun: Noun) -> (u64, usize) {
        let index = noun.offset() / CELL_BYTES;
        (index / Visited::PAGE, (index % Visited::PAGE) as usize)
    }

    #[inline(always)]
    fn get(&self, noun: Noun) -> Option<Id> {
        let (page, entry) = Visited::locate(noun);
        Some(self.pages[*self.places.get(&page)?][entry]).filter(|&id| id != 0)
    }

    #[inline(always)]
    fn set(&mut self, noun: Noun, id: Id) {
        let (page, entry) = Visited::locate(noun);
        let place = *self.places.entry(page).or_insert_with(|| {
            self.pages.push([0; _]);
            self.pages.len() - 1
        });
        self.pages[place][entry] = id;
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
        self.write(tag | 1 << (tag_len + zeros), tag_len + zeros + 1)?;
        self.write(len & !(1 << top), top)
    }

    #[inline(always)]
    fn write_number(&mut self, tag: Tag, value: u64) -> Result<(), OutOfMemory> {
        self.write_length(tag, bit_len(value).into())?;
        self.write(value, bit_len(value))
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
