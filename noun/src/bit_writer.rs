//! Writing the bits of a jam.

use std::hint::select_unpredictable;

use crate::{Heap, OutOfMemory};

/// The bits that say what a number stands for, and how many they are.
pub type Tag = (u64, u32);

pub const ATOM: Tag = (0b0, 1);
pub const CELL: Tag = (0b01, 2);
pub const REFERENCE: Tag = (0b11, 2);

pub fn bit_len(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// The prefix that `+mat` gives a number of `len` bits, and its length. `len` is below 2^32.
#[inline(always)]
const fn prefix(len: u64) -> (u64, u32) {
    let zeros = u64::BITS - len.leading_zeros();
    let top = zeros.saturating_sub(1);
    (((len & !(1 << top)) << 1 | 1) << zeros, zeros + 1 + top)
}

/// The [`prefix`] for each length that a word can have.
const PREFIXES: [(u16, u8); 65] = {
    let (mut prefixes, mut len) = ([(0, 0); _], 0);
    while len < prefixes.len() {
        prefixes[len] = (prefix(len as u64).0 as u16, prefix(len as u64).1 as u8);
        len += 1;
    }
    prefixes
};

pub struct BitWriter<'heap> {
    heap: &'heap Heap,
    /// What is written, and then room for more.
    words: Vec<u64>,
    /// The last word, so far. `words` need not have it.
    partial: u64,
    len: u64,
}

impl<'heap> BitWriter<'heap> {
    /// A writer with address space for `words`, which is not touched until it is needed.
    pub fn new(heap: &'heap Heap, words: usize) -> Self {
        BitWriter { heap, words: Vec::with_capacity(words), partial: 0, len: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// Appends `value`, which fits in `len` bits. When a word fills cannot be foreseen, so the last
    /// is stored every time.
    #[inline(always)]
    pub fn write(&mut self, (value, len): (u64, u32)) -> Result<(), OutOfMemory> {
        let (index, filled) = ((self.len / 64) as usize, (self.len % 64) as u32);
        let word = self.partial | value << filled;
        match self.words.get_mut(index) {
            Some(place) => *place = word,
            None => self.extend(word)?,
        }
        let spilled = value >> 1 >> (63 - filled);
        self.partial = select_unpredictable(filled + len >= 64, spilled, word);
        self.len += u64::from(len);
        Ok(())
    }

    /// Appends `word`, and some room.
    #[cold]
    fn extend(&mut self, word: u64) -> Result<(), OutOfMemory> {
        self.heap.push_scratch(&mut self.words, word)?;
        self.words.resize(self.words.capacity().min(self.words.len() + 512), 0);
        Ok(())
    }

    #[inline(always)]
    pub fn write_number(&mut self, (tag, tag_len): Tag, value: u64) -> Result<(), OutOfMemory> {
        let len = bit_len(value);
        let (prefix, prefix_len) = PREFIXES[len as usize];
        let (front, front_len) =
            (tag | u64::from(prefix) << tag_len, tag_len + u32::from(prefix_len));
        if front_len + len <= 64 {
            return self.write((front | value << front_len, front_len + len));
        }
        self.write((front, front_len))?;
        self.write((value, len))
    }

    /// Appends the indirect atom with these `words`.
    #[inline(always)]
    pub fn write_words(&mut self, words: &[u64]) -> Result<(), OutOfMemory> {
        let (&top, rest) = words.split_last().expect("an indirect atom has words");
        let len = rest.len() as u64 * 64 + u64::from(bit_len(top));
        // The tag is one more zero in front of the prefix, which may be longer than a word.
        let low_len = bit_len(len) - 1;
        let (marker, low) = (4 << low_len, len - (1 << low_len));
        if low_len < 30 {
            self.write((marker | low << (low_len + 3), 2 * low_len + 3))?;
        } else {
            self.write((marker, low_len + 3))?;
            self.write((low, low_len))?;
        }
        for &word in rest {
            self.write((word, 64))?;
        }
        self.write((top, bit_len(top)))
    }

    /// Takes back all but the first `len` bits.
    #[inline(always)]
    pub fn rewind(&mut self, len: u64) {
        let is_last = len / 64 == self.len / 64;
        let word = select_unpredictable(is_last, self.partial, self.words[(len / 64) as usize]);
        (self.partial, self.len) = (word & ((1 << (len % 64)) - 1), len);
    }

    pub fn finish(mut self) -> Result<Vec<u64>, OutOfMemory> {
        self.write((0, 0))?;
        self.words.truncate(self.len.div_ceil(64) as usize);
        Ok(self.words)
    }
}
