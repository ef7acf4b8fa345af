//! Hoon's 31-bit hash, cached in each cell and indirect atom.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use crate::{Heap, Noun};

const ATOM_SEED: u32 = 0xcafe_babe;
const CELL_SEED: u32 = 0xdead_beef;

/// Below this depth the walk is a plain recursion, which is faster than a work list.
const RECURSION_LIMIT: u32 = 127;

/// At every so many levels, a noun is taken for a list, and its tails are followed in a loop.
const STEPS_BEFORE_LIST: u32 = 16;

#[inline(always)]
fn scramble(block: u32) -> u32 {
    block.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593)
}

#[inline(always)]
fn absorb(state: u32, block: u32) -> u32 {
    (state ^ scramble(block)).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
}

#[inline(always)]
fn finish(state: u32, partial_block: u32, len: u32) -> u32 {
    let hash = state ^ scramble(partial_block) ^ len;
    let hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    let hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    hash ^ hash >> 16
}

/// The 32-bit MurmurHash3 of `bytes`.
pub fn murmur3(seed: u32, bytes: &[u8]) -> u32 {
    let (blocks, rest) = bytes.as_chunks();
    let state = blocks.iter().fold(seed, |state, &block| absorb(state, u32::from_le_bytes(block)));
    let partial = rest.iter().rev().fold(0, |block, &byte| block << 8 | u32::from(byte));
    finish(state, partial, bytes.len() as u32)
}

/// [`murmur3`] of the significant bytes of `word`.
#[inline(always)]
fn murmur3_word(seed: u32, word: u64) -> u32 {
    murmur3_last_word(seed, 0, word)
}

/// The same, where `seed` has absorbed `earlier` bytes already.
#[inline(always)]
fn murmur3_last_word(seed: u32, earlier: u32, word: u64) -> u32 {
    let len = (71 - word.leading_zeros()) / 8;
    let (low, high) = (word as u32, (word >> 32) as u32);
    if len == 8 {
        return finish(absorb(absorb(seed, low), high), 0, earlier.wrapping_add(len));
    }
    let state = select_unpredictable(len < 4, seed, absorb(seed, low));
    finish(state, select_unpredictable(len < 4, low, high), earlier.wrapping_add(len))
}

#[inline(always)]
fn to_31_bits(hash: u32) -> u32 {
    (hash >> 31) ^ (hash & 0x7fff_ffff)
}

/// Folds a hash to 31 bits, trying the next seed while that gives zero.
#[inline(always)]
fn fold(seed: u32, last_resort: u32, hash: impl Fn(u32) -> u32) -> u32 {
    (seed..seed + 8).map(|seed| to_31_bits(hash(seed))).find(|&mug| mug != 0).unwrap_or(last_resort)
}

/// The mug that comes of `word`, given its `hash` under the first seed if it `is_usual`.
#[inline(always)]
fn usually(is_usual: bool, hash: u32, (seed, last_resort): (u32, u32), word: u64) -> u32 {
    #[cold]
    #[inline(never)]
    fn in_general(seed: u32, last_resort: u32, word: u64) -> u32 {
        fold(seed, last_resort, |seed| murmur3_word(seed, word))
    }
    match to_31_bits(hash) {
        mug if is_usual && mug != 0 => mug,
        _ => in_general(seed, last_resort, word),
    }
}

#[inline(always)]
fn mug_of_direct(value: u64) -> u32 {
    usually(true, murmur3_word(ATOM_SEED, value), (ATOM_SEED, 0x7fff), value)
}

/// The mug of an atom that is itself a mug, and so nearly always has four bytes.
#[inline(always)]
pub fn mug_of_mug(mug: u32) -> u32 {
    usually(mug >> 24 != 0, finish(absorb(ATOM_SEED, mug), 0, 4), (ATOM_SEED, 0x7fff), mug.into())
}

/// The mug of the atom with these bytes, least significant first.
pub fn mug_of_bytes(bytes: &[u8]) -> u32 {
    let len = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    fold(ATOM_SEED, 0x7fff, |seed| murmur3(seed, &bytes[..len]))
}

/// The mug of a cell whose halves have these mugs.
#[inline(always)]
pub fn mug_of_cell(head: u32, tail: u32) -> u32 {
    let both = u64::from(tail) << 32 | u64::from(head);
    let hash = finish(absorb(absorb(CELL_SEED, head), tail), 0, 8);
    usually(tail >> 24 != 0, hash, (CELL_SEED, 0xfffe), both)
}

/// The mug in a meta word that is not a link, or 0.
#[inline(always)]
pub(crate) fn cached(meta: u64) -> u32 {
    meta as u32 >> 1
}

impl Heap {
    /// The `+mug` of `noun`.
    #[inline(always)]
    pub fn mug(&self, noun: Noun) -> u32 {
        self.mug_within(noun, RECURSION_LIMIT)
    }

    #[inline(always)]
    fn mug_within(&self, noun: Noun, depth: u32) -> u32 {
        if let Some(value) = noun.as_direct() {
            return mug_of_direct(value);
        }
        let (noun, meta) = self.follow(noun);
        match cached(meta) {
            0 => self.compute_mug(noun, meta, depth),
            mug => mug,
        }
    }

    fn compute_mug(&self, noun: Noun, meta: u64, depth: u32) -> u32 {
        let mug = match self.cell(noun) {
            Some(_) if depth.is_multiple_of(STEPS_BEFORE_LIST) => {
                return self.compute_long_mug(noun, depth);
            }
            Some((head, tail)) => {
                mug_of_cell(self.mug_within(head, depth - 1), self.mug_within(tail, depth - 1))
            }
            None => self.mug_of_indirect(noun),
        };
        self.set_meta(noun, meta | u64::from(mug) << 1);
        mug
    }

    #[inline(never)]
    fn mug_of_indirect(&self, atom: Noun) -> u32 {
        let (&top, rest) = self.indirect_words(atom).split_last().expect("it has words");
        fold(ATOM_SEED, 0x7fff, |seed| {
            let both = |state, &word: &u64| absorb(absorb(state, word as u32), (word >> 32) as u32);
            murmur3_last_word(
                rest.iter().fold(seed, both),
                (rest.len() as u32).wrapping_mul(8),
                top,
            )
        })
    }

    /// The items of a list do not wait for each other, so the processor mugs several at once.
    #[inline(never)]
    fn compute_long_mug(&self, mut list: Noun, depth: u32) -> u32 {
        if depth == 0 {
            return self.compute_deep_mug(list);
        }
        let mut cells = SmallVec::<[_; 32]>::new();
        while let Some((head, tail)) = self.cell(list).filter(|_| self.meta(list) as u32 == 0) {
            cells.push((list, self.mug_within(head, depth - 1)));
            list = tail;
        }
        cells.iter().rfold(self.mug_within(list, depth - 1), |tail, &(cell, head)| {
            let mug = mug_of_cell(head, tail);
            self.set_meta(cell, self.meta(cell) | u64::from(mug) << 1);
            mug
        })
    }

    #[inline(never)]
    fn compute_deep_mug(&self, root: Noun) -> u32 {
        let lacks_mug = |noun: &Noun| noun.is_cell() && cached(self.follow(*noun).1) == 0;
        let mut pending = SmallVec::<[Noun; 64]>::from_slice(&[root]);
        while let Some(&cell) = pending.last() {
            let (head, tail) = self.cell(self.oldest(cell)).expect("only cells are pending");
            match [head, tail].into_iter().find(lacks_mug) {
                Some(child) => pending.push(child),
                None => {
                    self.mug_within(cell, 1);
                    pending.pop();
                }
            }
        }
        self.mug(root)
    }
}
