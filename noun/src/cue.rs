//! Hoon's `+cue`: a noun from its jam.
#![allow(unsafe_code)]

use crate::layout::{CELL_BYTES, CELL_TAG};
use crate::{Heap, Noun, OutOfMemory};

/// A jam of this many bytes fits the code space, even at four bits a cell.
const LARGEST_CODE: usize = 32 << 20;

/// Why some bytes are not a jam. Positions count bits from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CueError {
    /// There are no bytes, or only zeros.
    #[error("the jam is empty")]
    Empty,
    /// The bytes end inside a noun.
    #[error("the jam is truncated or corrupt: it ends inside the noun at bit {0}")]
    Truncated(u64),
    /// A length has more than 64 bits.
    #[error("the jam is truncated or corrupt: the length at bit {0} is impossible")]
    BadLength(u64),
    /// A back-reference leads somewhere other than the start of a finished noun.
    #[error("the jam is corrupt: the back-reference at bit {0} leads to no earlier noun")]
    BadReference(u64),
    /// Something other than zeros follows the noun.
    #[error("the jam is corrupt: more data follows its end at bit {0}")]
    TrailingData(u64),
    /// The noun does not fit.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl Heap {
    /// The noun that `jam` spells. Any number of zero bytes may follow it.
    pub fn cue(&self, jam: &[u8]) -> Result<Noun, CueError> {
        let mark = self.mark();
        // After an error, no handle to anything above the mark is left.
        self.decode(jam, OnStack(self)).inspect_err(|_| self.header().top.set(mark.0))
    }

    /// The same, for a program, which running would intern anyway. Unless it is too large to be all
    /// code, it goes straight to the code space, where it stays even after an error.
    pub fn cue_code(&self, jam: &[u8]) -> Result<Noun, CueError> {
        if jam.len() > LARGEST_CODE {
            return self.cue(jam);
        }
        self.decode(jam, InCodeSpace { heap: self, cells: Vec::new() })
    }

    fn decode(&self, jam: &[u8], space: impl Space) -> Result<Noun, CueError> {
        let last = jam.iter().rposition(|&byte| byte != 0).ok_or(CueError::Empty)?;
        let bits = Bits { bytes: jam, len: jam.len() as u64 * 8 };
        let mut seen = Seen::new(space, bits);
        // Each unfinished cell's place, and its head once that is known.
        let mut open: Vec<(u64, Noun)> = Vec::new();
        let mut at = 0;
        loop {
            let start = at;
            if start >= bits.len {
                return Err(CueError::Truncated(start));
            }
            let window = bits.glimpse(start);
            let mut noun = if window & 3 == 1 {
                seen.mark(start);
                self.push_scratch(&mut open, (seen.space.open()?, Noun::NONE))?;
                at += 2;
                continue;
            } else if window & 1 == 0 {
                let number;
                (number, at) = bits.number(start, 1, window)?;
                seen.mark(start);
                match number {
                    Number::Short(value) => Noun::direct(value),
                    Number::Long { from } => {
                        let atom = seen.space.atom(|| self.cue_long_atom(bits, from, at - from))?;
                        self.push_scratch(&mut seen.long_atoms, (start, atom))?;
                        atom
                    }
                }
            } else {
                let number;
                (number, at) = bits.number(start, 2, window)?;
                let earlier = if let Number::Short(to) = number { seen.get(to) } else { None };
                earlier.ok_or(CueError::BadReference(start))?
            };
            loop {
                match open.last_mut() {
                    Some((_, head @ Noun::NONE)) => break *head = noun,
                    Some(&mut (place, head)) => {
                        // SAFETY: the place is from `open`.
                        noun = unsafe { seen.space.close(place, head, noun)? };
                        open.pop();
                    }
                    None if at > last as u64 * 8 + u64::from(jam[last].ilog2()) => return Ok(noun),
                    None => return Err(CueError::TrailingData(at)),
                }
            }
        }
    }

    fn cue_long_atom(&self, bits: Bits, from: u64, len: u64) -> Result<Noun, OutOfMemory> {
        self.build_atom(len.div_ceil(64) as usize, |words| {
            for (word, done) in words.iter_mut().zip((0..).step_by(64)) {
                *word = match len - done {
                    64.. => bits.window(from + done),
                    rest => bits.field(from + done, rest),
                };
            }
        })
    }
}

/// Where the nouns go. A cell is given a place as it starts, and the places of cells lie in a row
/// unless a long atom comes between.
trait Space {
    /// The distance between places.
    const STRIDE: u64;

    fn next_place(&self) -> u64;

    fn open(&mut self) -> Result<u64, OutOfMemory>;

    /// # Safety
    /// `place` must be from [`Space::open`].
    unsafe fn close(&mut self, place: u64, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory>;

    /// The cell at `place`, if it has been closed.
    fn get(&self, place: u64) -> Option<Noun>;

    /// The atom that `build` leaves on the stack.
    fn atom(&self, build: impl FnOnce() -> Result<Noun, OutOfMemory>) -> Result<Noun, OutOfMemory>;
}

/// A place is the cell's offset.
struct OnStack<'heap>(&'heap Heap);

impl Space for OnStack<'_> {
    const STRIDE: u64 = CELL_BYTES;

    #[inline(always)]
    fn next_place(&self) -> u64 {
        self.0.mark().0
    }

    #[inline(always)]
    fn open(&mut self) -> Result<u64, OutOfMemory> {
        let offset = self.0.allocate(CELL_BYTES)?;
        // SAFETY: just allocated. No handle to it gets out until it is written again.
        unsafe { self.0.write_cell(offset, 0, Noun::NONE, Noun::NONE) };
        Ok(offset)
    }

    #[inline(always)]
    unsafe fn close(&mut self, offset: u64, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        // SAFETY: this is the room that was allocated when the cell was opened.
        Ok(unsafe { self.0.write_cell(offset, 0, head, tail) })
    }

    #[inline(always)]
    fn get(&self, offset: u64) -> Option<Noun> {
        Some(Noun(offset | CELL_TAG)).filter(|&cell| self.0.head(cell) != Some(Noun::NONE))
    }

    fn atom(&self, build: impl FnOnce() -> Result<Noun, OutOfMemory>) -> Result<Noun, OutOfMemory> {
        build()
    }
}

/// A place is an index into `cells`, which holds 0 until the cell is closed.
struct InCodeSpace<'heap> {
    heap: &'heap Heap,
    cells: Vec<u32>,
}

impl Space for InCodeSpace<'_> {
    const STRIDE: u64 = 1;

    #[inline(always)]
    fn next_place(&self) -> u64 {
        self.cells.len() as u64
    }

    #[inline(always)]
    fn open(&mut self) -> Result<u64, OutOfMemory> {
        self.heap.push_scratch(&mut self.cells, 0).map(|()| self.next_place() - 1)
    }

    #[inline(always)]
    unsafe fn close(&mut self, index: u64, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        let cell = self.heap.intern_cell(head, tail)?;
        self.cells[index as usize] = cell.0 as u32;
        Ok(cell)
    }

    #[inline(always)]
    fn get(&self, index: u64) -> Option<Noun> {
        Some(Noun(self.cells[index as usize].into())).filter(|cell| cell.is_cell())
    }

    fn atom(&self, build: impl FnOnce() -> Result<Noun, OutOfMemory>) -> Result<Noun, OutOfMemory> {
        let mark = self.heap.mark();
        let atom = self.heap.intern(build()?);
        self.heap.header().top.set(mark.0);
        atom
    }
}

/// What `+mat` wrote.
enum Number {
    /// Of fewer than 64 bits.
    Short(u64),
    Long {
        from: u64,
    },
}

/// The input, which reads as zeros past its end.
#[derive(Clone, Copy)]
struct Bits<'jam> {
    bytes: &'jam [u8],
    len: u64,
}

impl Bits<'_> {
    /// At least 57 of the bits that start at `at`, in one load.
    #[inline(always)]
    fn glimpse(self, at: u64) -> u64 {
        let from = (at / 8) as usize;
        match self.bytes.get(from..from + 8) {
            Some(chunk) => u64::from_le_bytes(chunk.try_into().expect("8 bytes")) >> (at % 8),
            None => self.window(at),
        }
    }

    /// The 64 bits that start at `at`.
    #[inline(always)]
    fn window(self, at: u64) -> u64 {
        let from = (at / 8) as usize;
        let chunk = match self.bytes.get(from..from + 16) {
            Some(chunk) => u128::from_le_bytes(chunk.try_into().expect("16 bytes")),
            None => self.last_chunk(from),
        };
        (chunk >> (at % 8)) as u64
    }

    #[cold]
    fn last_chunk(self, from: usize) -> u128 {
        self.bytes.iter().skip(from).rev().fold(0, |chunk, &byte| chunk << 8 | u128::from(byte))
    }

    /// The `len` bits, fewer than 64, that start at `at`.
    #[inline(always)]
    fn field(self, at: u64, len: u64) -> u64 {
        self.window(at) & ((1 << len) - 1)
    }

    /// The number after the `tag` bits at `start`, whose glimpse is `window`, and where it ends.
    #[inline(always)]
    fn number(self, start: u64, tag: u64, window: u64) -> Result<(Number, u64), CueError> {
        // Nearly every number has fewer than 32 bits, and so lies within the glimpse.
        let zeros = u64::from((window >> tag | 1 << 6).trailing_zeros());
        let (prefix, len) = length(zeros, window >> (tag + zeros + 1));
        let end = start + tag + prefix + len;
        if zeros == 6 || end > self.len {
            return self.long_number(start, tag);
        }
        Ok((Number::Short(window >> (tag + prefix) & ((1 << len) - 1)), end))
    }

    #[inline(never)]
    fn long_number(self, start: u64, tag: u64) -> Result<(Number, u64), CueError> {
        let zeros = u64::from(self.window(start + tag).trailing_zeros());
        if zeros == 64 && start + tag + 64 <= self.len {
            return Err(CueError::BadLength(start));
        }
        let (prefix, len) = length(zeros.min(63), self.window(start + tag + zeros + 1));
        let from = start + tag + prefix;
        if from + len > self.len {
            return Err(CueError::Truncated(start));
        }
        let number =
            if len < 64 { Number::Short(self.field(from, len)) } else { Number::Long { from } };
        Ok((number, from + len))
    }
}

/// The size and value of a length: `zeros` 0s and a 1, then its bits but the top one, from `rest`.
#[inline(always)]
fn length(zeros: u64, rest: u64) -> (u64, u64) {
    let top = 1 << zeros >> 1;
    ((2 * zeros).max(1), top | rest & (top.max(1) - 1))
}

/// The nouns that a back-reference may name, found by position without hashing.
///
/// A long atom is the last noun to start in its block, so the places of the block's cells lie in a
/// row. A cell starts with a 1 and an atom with a 0, so the marks and the
/// input together tell which of them is meant. Short atoms are simply read again.
struct Seen<'a, S> {
    space: S,
    bits: Bits<'a>,
    blocks: Vec<Block>,
    long_atoms: Vec<(u64, Noun)>,
}

/// What is known of 64 bits of input.
#[derive(Clone, Copy)]
struct Block {
    starts: u64,
    first_cell: u64,
}

impl<'a, S: Space> Seen<'a, S> {
    fn new(space: S, bits: Bits<'a>) -> Self {
        let blocks = Vec::with_capacity(bits.len.div_ceil(64) as usize);
        Seen { space, bits, blocks, long_atoms: Vec::new() }
    }

    /// Notes that the next noun to be allocated starts at `at`, past all earlier marks.
    #[inline(always)]
    fn mark(&mut self, at: u64) {
        let index = (at / 64) as usize;
        while self.blocks.len() <= index {
            self.blocks.push(Block { starts: 0, first_cell: self.space.next_place() });
        }
        self.blocks[index].starts |= 1 << (at % 64);
    }

    /// The finished noun that starts at `at`.
    #[inline(always)]
    fn get(&self, at: u64) -> Option<Noun> {
        let bit = 1 << (at % 64);
        let block = self.blocks.get((at / 64) as usize).filter(|block| block.starts & bit != 0)?;
        let cell_starts = block.starts & self.bits.glimpse(at & !63);
        if cell_starts & bit != 0 {
            let earlier = u64::from((cell_starts & (bit - 1)).count_ones());
            return self.space.get(block.first_cell + earlier * S::STRIDE);
        }
        match self.bits.number(at, 1, self.bits.glimpse(at)).ok()?.0 {
            Number::Short(value) => Some(Noun::direct(value)),
            Number::Long { .. } => {
                let place = self.long_atoms.binary_search_by_key(&at, |&(start, _)| start).ok()?;
                Some(self.long_atoms[place].1)
            }
        }
    }
}
