//! Hoon's `+cue`: a noun from its jam.
//!
//! The time goes on branches that cannot be foreseen. So each step takes a whole *spine*: the cells
//! that start in a row, each the head of the one before, and the leaf that is the head of the last.

use crate::bit_reader::{Bits, Number, length};
use crate::intern::Distinct;
use crate::{Heap, Noun, OutOfMemory};

/// A jam of this many bytes fits the code space, even at four bits a cell.
const LARGEST_CODE: usize = 32 << 20;

/// The tags of as many cells as a word holds.
const CELL_TAGS: u64 = 0x5555_5555_5555_5555;

/// About how many bits of a program's jam there are for each cell or atom.
const BITS_PER_NOUN: u64 = 12;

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
        self.decode(jam, &mut OnStack(self)).inspect_err(|_| self.header().top.set(mark.0))
    }

    /// The same, for a program, which running would intern anyway. Unless it is too large to be all
    /// code, it goes straight to the code space, where it may stay even after an error.
    pub fn cue_code(&self, jam: &[u8]) -> Result<Noun, CueError> {
        if jam.len() > LARGEST_CODE {
            return self.cue(jam);
        }
        // `+jam` never writes a cell twice, so the search for each one's twin can wait.
        match self.intern_distinct(|space| self.decode(jam, space))? {
            Some(noun) => Ok(noun),
            None => self.decode(jam, &mut InCodeSpace(self)),
        }
    }

    fn decode(&self, jam: &[u8], space: &mut impl Space) -> Result<Noun, CueError> {
        let last = jam.iter().rposition(|&byte| byte != 0).ok_or(CueError::Empty)?;
        let bits = Bits::new(jam);
        let mut seen = Seen::new(self, bits.len())?;
        let (mut open, mut at) = (Vec::<Open>::new(), 0);
        loop {
            let outermost = seen.count;
            seen.make_room(self)?;
            let Spine { cells, leaf, end } = match seen.short_spine(bits, at) {
                Some(spine) => spine,
                None => self.any_spine(bits, at, &mut seen, space)?,
            };
            at = end;
            if cells > 0 {
                let innermost = outermost + cells - 1;
                self.push_scratch(&mut open, Open { outermost, innermost, head: leaf })?;
                continue;
            }
            let mut noun = leaf;
            loop {
                let Some(spine) = open.last_mut() else {
                    let is_all = at > last as u64 * 8 + u64::from(jam[last].ilog2());
                    return if is_all { Ok(noun) } else { Err(CueError::TrailingData(at)) };
                };
                noun = space.cell(spine.head, noun)?;
                seen.nouns[spine.innermost] = noun;
                if spine.innermost > spine.outermost {
                    (spine.innermost, spine.head) = (spine.innermost - 1, noun);
                    break;
                }
                open.pop();
            }
        }
    }

    /// The spine at `at`, however long, and wherever it ends.
    #[inline(never)]
    fn any_spine(
        &self,
        bits: Bits,
        mut at: u64,
        seen: &mut Seen,
        space: &mut impl Space,
    ) -> Result<Spine, CueError> {
        let mut cells = 0;
        while at < bits.len() && bits.window(at) & 3 == 1 {
            seen.note(at, 1, 1);
            seen.make_room(self)?;
            (cells, at) = (cells + 1, at + 2);
        }
        if at >= bits.len() {
            return Err(CueError::Truncated(at));
        }
        let is_reference = bits.window(at) & 1;
        let (number, end) = bits.number(at, 1 + is_reference)?;
        let leaf = match number {
            Number::Short(to) if is_reference == 1 => seen.get(to),
            Number::Long { .. } if is_reference == 1 => None,
            Number::Short(value) => Some(Noun::direct(value)),
            Number::Long { from } => Some(space.atom(|| self.cue_long_atom(bits, from, end))?),
        };
        let leaf = leaf.ok_or(CueError::BadReference(at))?;
        if is_reference == 0 {
            seen.nouns[seen.count] = leaf;
            seen.note(at, 1, 1);
        }
        Ok(Spine { cells, leaf, end })
    }

    fn cue_long_atom(&self, bits: Bits, from: u64, end: u64) -> Result<Noun, OutOfMemory> {
        self.build_atom((end - from).div_ceil(64) as usize, |words| {
            for (word, at) in words.iter_mut().zip((from..).step_by(64)) {
                *word = match end - at {
                    64.. => bits.window(at),
                    rest => bits.field(at, rest),
                };
            }
        })
    }
}

/// Cells that start in a row, if any, and the atom or back-reference after them.
struct Spine {
    cells: usize,
    leaf: Noun,
    end: u64,
}

/// The cells of a spine that are unfinished, by their numbers, with the head of the innermost.
struct Open {
    outermost: usize,
    innermost: usize,
    head: Noun,
}

type Made = Result<Noun, OutOfMemory>;

/// Where the nouns go.
trait Space {
    fn cell(&mut self, head: Noun, tail: Noun) -> Made;

    /// The atom that `build` leaves on the stack.
    fn atom(&mut self, build: impl FnOnce() -> Made) -> Made;
}

struct OnStack<'heap>(&'heap Heap);

impl Space for OnStack<'_> {
    #[inline(always)]
    fn cell(&mut self, head: Noun, tail: Noun) -> Made {
        self.0.cons(head, tail)
    }

    fn atom(&mut self, build: impl FnOnce() -> Made) -> Made {
        build()
    }
}

struct InCodeSpace<'heap>(&'heap Heap);

impl Space for InCodeSpace<'_> {
    #[inline(always)]
    fn cell(&mut self, head: Noun, tail: Noun) -> Made {
        self.0.intern_cell(head, tail)
    }

    fn atom(&mut self, build: impl FnOnce() -> Made) -> Made {
        let mark = self.0.mark();
        let atom = self.0.intern(build()?);
        self.0.header().top.set(mark.0);
        atom
    }
}

impl Space for Distinct<'_> {
    #[inline(always)]
    fn cell(&mut self, head: Noun, tail: Noun) -> Made {
        self.add_cell(head, tail)
    }

    fn atom(&mut self, build: impl FnOnce() -> Made) -> Made {
        let (heap, mark) = (self.heap, self.heap.mark());
        let atom = self.add_atom(build()?);
        heap.header().top.set(mark.0);
        atom
    }
}

/// The nouns that a back-reference may name. They are numbered in the order in which they start,
/// so one is found from its position by counting, without hashing.
struct Seen {
    blocks: Vec<Block>,
    /// [`Noun::NONE`] for a cell that is unfinished, and past the first `count`.
    nouns: Vec<Noun>,
    count: usize,
}

/// For 64 bits of input: a bit for each noun that starts there, and how many have by its end.
type Block = [u64; 2];

impl Seen {
    /// The most nouns that start in a short spine.
    const SHORT: usize = 8;

    fn new(heap: &Heap, bits: u64) -> Result<Seen, OutOfMemory> {
        let mut nouns = Vec::new();
        let likely = (bits / BITS_PER_NOUN).min(heap.budget().remaining() / 16);
        nouns.try_reserve(likely as usize + Seen::SHORT).map_err(|_| OutOfMemory)?;
        Ok(Seen { blocks: vec![[0; 2]; bits.div_ceil(64) as usize], nouns, count: 0 })
    }

    #[inline(always)]
    fn make_room(&mut self, heap: &Heap) -> Result<(), OutOfMemory> {
        if self.count + Seen::SHORT > self.nouns.len() { self.extend(heap) } else { Ok(()) }
    }

    #[cold]
    fn extend(&mut self, heap: &Heap) -> Result<(), OutOfMemory> {
        let len = self.count + Seen::SHORT + self.count.min(1024);
        if len > self.nouns.capacity() {
            heap.grow_scratch(&mut self.nouns)?;
        }
        self.nouns.resize(len, Noun::NONE);
        Ok(())
    }

    /// The spine at `at`, if it is well formed, lies within one load, and starts in one block.
    #[inline(always)]
    fn short_spine(&mut self, bits: Bits, at: u64) -> Option<Spine> {
        let window = bits.glimpse(at)?;
        let tags =
            u64::from(((window ^ CELL_TAGS) | 1 << (2 * Seen::SHORT - 2)).trailing_zeros()) & !1;
        let (cells, rest) = (tags / 2, window >> tags);
        let is_reference = rest & 1;
        let number = rest >> 1 >> is_reference;
        let zeros = u64::from((number | 1 << 7).trailing_zeros());
        let (prefix, len) = length(zeros, number >> (zeros + 1));
        let size = tags + 1 + is_reference + prefix + len;
        if size > Bits::GLIMPSE || rest & 3 == 1 || at % 64 + tags >= 64 {
            return None;
        }
        let value = number >> prefix & ((1 << len) - 1);
        let starts = CELL_TAGS & ((1 << (tags + 1 - is_reference)) - 1);
        let leaf = if is_reference == 1 {
            self.get(value)?
        } else {
            self.nouns[self.count + cells as usize] = Noun::direct(value);
            Noun::direct(value)
        };
        self.note(at, starts, (cells + 1 - is_reference) as usize);
        Some(Spine { cells: cells as usize, leaf, end: at + size })
    }

    /// Numbers the `count` nouns that start at `at` plus the bits of `starts`, all in one block.
    #[inline(always)]
    fn note(&mut self, at: u64, starts: u64, count: usize) {
        self.count += count;
        let block = &mut self.blocks[(at / 64) as usize];
        *block = [block[0] | starts << (at % 64), self.count as u64];
    }

    /// The finished noun that starts at `at`.
    #[inline(always)]
    fn get(&self, at: u64) -> Option<Noun> {
        let &[starts, count] = self.blocks.get((at / 64) as usize)?;
        let from_here = Some(starts >> (at % 64)).filter(|starts| starts & 1 == 1)?;
        let noun = self.nouns[(count - u64::from(from_here.count_ones())) as usize];
        Some(noun).filter(|&noun| noun != Noun::NONE)
    }
}
