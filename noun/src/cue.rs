//! Hoon's `+cue`: a noun from its jam.

use crate::{Heap, Noun, OutOfMemory};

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
        let last = jam.iter().rposition(|&byte| byte != 0).ok_or(CueError::Empty)?;
        let bits = Bits { bytes: jam, len: jam.len() as u64 * 8 };
        let mut seen = Seen::new(bits);
        // Each unfinished cell's place in `seen.cells`, and its head once that is known.
        let mut open: Vec<(usize, Noun)> = Vec::new();
        let mut at = 0;
        loop {
            let start = at;
            if start >= bits.len {
                return Err(CueError::Truncated(start));
            }
            let window = bits.window(start);
            let mut noun = if window & 3 == 1 {
                self.push_scratch(&mut open, (seen.cells.len(), Noun::NONE))?;
                seen.mark(start);
                self.push_scratch(&mut seen.cells, Noun::NONE)?;
                at += 2;
                continue;
            } else if window & 1 == 0 {
                let (from, len) = bits.extent(start, 1, window)?;
                at = from + len;
                seen.mark(start);
                if len < 64 {
                    Noun::direct(bits.field(from, len))
                } else {
                    let atom = self.cue_long_atom(bits, from, len)?;
                    self.push_scratch(&mut seen.long_atoms, (start, atom))?;
                    atom
                }
            } else {
                let (from, len) = bits.extent(start, 2, window)?;
                at = from + len;
                let earlier = if len < 64 { seen.get(bits.field(from, len)) } else { None };
                earlier.ok_or(CueError::BadReference(start))?
            };
            loop {
                match open.last_mut() {
                    Some((_, head @ Noun::NONE)) => break *head = noun,
                    Some(&mut (place, head)) => {
                        noun = self.cons(head, noun)?;
                        seen.cells[place] = noun;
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

/// The input, which reads as zeros past its end.
#[derive(Clone, Copy)]
struct Bits<'jam> {
    bytes: &'jam [u8],
    len: u64,
}

impl Bits<'_> {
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

    /// The position and length of the number that `+mat` wrote after the `tag` bits at `start`,
    /// where the input reads as `window`.
    #[inline(always)]
    fn extent(self, start: u64, tag: u64, window: u64) -> Result<(u64, u64), CueError> {
        let zeros = u64::from((window >> tag).trailing_zeros());
        let (from, top) = (start + tag + zeros + 1, zeros.saturating_sub(1));
        let low = match zeros {
            0..32 => window >> (tag + zeros + 1),
            32..64 => self.window(from),
            _ if start + 64 > self.len => return Err(CueError::Truncated(start)),
            _ => return Err(CueError::BadLength(start)),
        };
        let len = u64::from(zeros != 0) << top | low & ((1 << top) - 1);
        if from + top + len > self.len {
            return Err(CueError::Truncated(start));
        }
        Ok((from + top, len))
    }
}

/// The nouns that a back-reference may name, found by position without hashing.
///
/// A cell starts with a 1 and an atom with a 0, so the marks and the input together count the cells
/// before any position. Short atoms are simply read again.
struct Seen<'jam> {
    bits: Bits<'jam>,
    blocks: Vec<Block>,
    cells: Vec<Noun>,
    long_atoms: Vec<(u64, Noun)>,
}

/// What is known of 64 bits of input.
#[derive(Clone, Copy)]
struct Block {
    starts: u64,
    cells_before: usize,
}

impl<'jam> Seen<'jam> {
    fn new(bits: Bits<'jam>) -> Self {
        let blocks = Vec::with_capacity(bits.len.div_ceil(64) as usize);
        Seen { bits, blocks, cells: Vec::new(), long_atoms: Vec::new() }
    }

    /// Notes that a noun starts at `at`, which is past all earlier marks.
    #[inline(always)]
    fn mark(&mut self, at: u64) {
        let index = (at / 64) as usize;
        while self.blocks.len() <= index {
            self.blocks.push(Block { starts: 0, cells_before: self.cells.len() });
        }
        self.blocks[index].starts |= 1 << (at % 64);
    }

    /// The finished noun that starts at `at`.
    #[inline(always)]
    fn get(&self, at: u64) -> Option<Noun> {
        let bit = 1 << (at % 64);
        let block = self.blocks.get((at / 64) as usize).filter(|block| block.starts & bit != 0)?;
        let cell_starts = block.starts & self.bits.window(at & !63);
        if cell_starts & bit != 0 {
            let place = block.cells_before + (cell_starts & (bit - 1)).count_ones() as usize;
            return Some(self.cells[place]).filter(|&cell| cell != Noun::NONE);
        }
        match self.bits.extent(at, 1, self.bits.window(at)).ok()? {
            (from, len @ 0..64) => Some(Noun::direct(self.bits.field(from, len))),
            _ => {
                let place = self.long_atoms.binary_search_by_key(&at, |&(start, _)| start).ok()?;
                Some(self.long_atoms[place].1)
            }
        }
    }
}
