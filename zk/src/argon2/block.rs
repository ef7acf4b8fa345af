//! A block of Argon2's memory, and the steps that make one from two others.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, MAX_WIDTH};

/// Eight rows of sixteen words, in the order of [`place`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block([u64; Block::WORDS]);

/// Where word `j` of a row is kept. One vector holds the same word of several rows, and the even
/// and odd words make two squares. Transposing both does the same for the two-word columns.
#[inline(always)]
const fn place(row: usize, j: usize) -> usize {
    j % 2 * 64 + j / 2 * 8 + row
}

impl Block {
    pub const ZERO: Block = Block([0; Block::WORDS]);
    pub const WORDS: usize = 128;

    /// The block that starts with `words`, and has zeros after them.
    pub fn new(words: impl IntoIterator<Item = u64>) -> Block {
        let mut block = Block::ZERO;
        for (at, word) in words.into_iter().enumerate() {
            block.0[place(at / 16, at % 16)] = word;
        }
        block
    }

    /// The word that the standard numbers `at`.
    #[inline(always)]
    pub fn word(&self, at: usize) -> u64 {
        self.0[place(at / 16, at % 16)]
    }

    /// Starts to bring it into the cache.
    #[inline(always)]
    pub fn prefetch<L: Lanes>(&self) {
        for line in 0..Block::WORDS / 8 {
            L::prefetch(&self.0[8 * line]);
        }
    }

    /// Makes this the exclusive or of `a` and `b`, and also of what it was, if that is `kept`.
    #[inline(always)]
    fn combine<L: Lanes>(&mut self, [a, b]: [&Block; 2], kept: bool) {
        for step in 0..Block::WORDS / L::WIDTH {
            let at = step * L::WIDTH;
            let sum = L::load(&a.0[at..]).xor(L::load(&b.0[at..]));
            if kept { sum.xor(L::load(&self.0[at..])) } else { sum }.store(&mut self.0[at..]);
        }
    }

    /// Makes this the mixture of the rows of `input`, and then of the columns.
    #[inline(always)]
    fn permute<L: Lanes>(&mut self, input: &Block, spare: &mut Block) {
        spare.mix_rows::<L>(input);
        self.transpose::<L>(spare);
        spare.mix_rows::<L>(self);
        self.transpose::<L>(spare);
    }

    #[inline(always)]
    fn mix_rows<L: Lanes>(&mut self, input: &Block) {
        for step in 0..8 / L::WIDTH {
            let (row, mut v) = (step * L::WIDTH, [L::splat(0); 16]);
            for (j, word) in v.iter_mut().enumerate() {
                *word = L::load(&input.0[place(row, j)..]);
            }
            mix(&mut v, [0, 4, 8, 12]);
            mix(&mut v, [1, 5, 9, 13]);
            mix(&mut v, [2, 6, 10, 14]);
            mix(&mut v, [3, 7, 11, 15]);
            mix(&mut v, [0, 5, 10, 15]);
            mix(&mut v, [1, 6, 11, 12]);
            mix(&mut v, [2, 7, 8, 13]);
            mix(&mut v, [3, 4, 9, 14]);
            for (j, word) in v.iter().enumerate() {
                word.store(&mut self.0[place(row, j)..]);
            }
        }
    }

    /// Transposes each square of `input`, a tile of vectors at a time.
    #[inline(always)]
    fn transpose<L: Lanes>(&mut self, input: &Block) {
        let tiles = 8 / L::WIDTH;
        for tile in 0..2 * tiles * tiles {
            let square = tile / (tiles * tiles) * 64;
            let (down, across) = (tile / tiles % tiles * L::WIDTH, tile % tiles * L::WIDTH);
            let mut rows = [L::splat(0); MAX_WIDTH];
            for (at, row) in rows[..L::WIDTH].iter_mut().enumerate() {
                *row = L::load(&input.0[square + (down + at) * 8 + across..]);
            }
            // Each riffle moves one bit of a word's row number into its column number.
            for _ in 0..L::WIDTH.ilog2() {
                let before = rows;
                for at in 0..L::WIDTH / 2 {
                    (rows[2 * at], rows[2 * at + 1]) = before[at].zip(before[at + L::WIDTH / 2]);
                }
            }
            for (at, row) in rows[..L::WIDTH].iter().enumerate() {
                row.store(&mut self.0[square + (across + at) * 8 + down..]);
            }
        }
    }
}

/// Room to work out the standard's G, which makes a block from two others.
#[derive(Clone, Copy, Zeroable)]
pub struct Compressor {
    sum: Block,
    mixed: Block,
    spare: Block,
}

impl Compressor {
    #[inline(always)]
    pub fn absorb<L: Lanes>(&mut self, inputs: [&Block; 2]) {
        self.sum.combine::<L>(inputs, false);
        self.mixed.permute::<L>(&self.sum, &mut self.spare);
    }

    /// Writes the result over `target`, or combines the two if that is `kept`.
    #[inline(always)]
    pub fn emit<L: Lanes>(&self, target: &mut Block, kept: bool) {
        target.combine::<L>([&self.mixed, &self.sum], kept);
    }
}

/// BLAKE2b's mixing of four words, with a product added to each sum.
#[inline(always)]
fn mix<L: Lanes>(v: &mut [L; 16], [a, b, c, d]: [usize; 4]) {
    for (sum, addend, target, bits) in [(a, b, d, 32), (c, d, b, 24), (a, b, d, 16), (c, d, b, 63)]
    {
        let product = v[sum].mul_halves(v[addend]);
        v[sum] = v[sum].add(v[addend]).add(product.add(product));
        let mixed = v[target].xor(v[sum]);
        v[target] = mixed.shr(bits).or(mixed.shl(64 - bits));
    }
}
