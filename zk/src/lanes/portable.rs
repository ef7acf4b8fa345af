//! Vectors of one word, for any processor.

use std::hint::select_unpredictable;

use super::Lanes;

#[derive(Clone, Copy)]
pub struct Word(u64);

impl Lanes for Word {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(word: u64) -> Word {
        Word(word)
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Word {
        Word(words[0])
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self.0;
    }

    #[inline(always)]
    fn add(self, other: Word) -> Word {
        Word(self.0.wrapping_add(other.0))
    }

    #[inline(always)]
    fn sub(self, other: Word) -> Word {
        Word(self.0.wrapping_sub(other.0))
    }

    #[inline(always)]
    fn and(self, other: Word) -> Word {
        Word(self.0 & other.0)
    }

    #[inline(always)]
    fn or(self, other: Word) -> Word {
        Word(self.0 | other.0)
    }

    #[inline(always)]
    fn xor(self, other: Word) -> Word {
        Word(self.0 ^ other.0)
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Word {
        Word(self.0 << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Word {
        Word(self.0 >> bits)
    }

    #[inline(always)]
    fn mul_halves(self, other: Word) -> Word {
        Word(self.low().0 * other.low().0)
    }

    #[inline(always)]
    fn add_if_less(self, addend: Word, a: Word, b: Word) -> Word {
        select_unpredictable(a.0 < b.0, self.add(addend), self)
    }

    #[inline(always)]
    fn zip(self, other: Word) -> (Word, Word) {
        (self, other)
    }

    #[inline(always)]
    fn unzip(self, other: Word) -> (Word, Word) {
        (self, other)
    }

    #[inline(always)]
    fn float_add(self, other: Word) -> Word {
        Word((f64::from_bits(self.0) + f64::from_bits(other.0)).to_bits())
    }

    #[inline(always)]
    fn float_sub(self, other: Word) -> Word {
        Word((f64::from_bits(self.0) - f64::from_bits(other.0)).to_bits())
    }

    #[inline(always)]
    fn float_mul(self, other: Word) -> Word {
        Word((f64::from_bits(self.0) * f64::from_bits(other.0)).to_bits())
    }

    #[inline(always)]
    fn mul_wide(self, other: Word) -> (Word, Word) {
        let product = u128::from(self.0) * u128::from(other.0);
        (Word(product as u64), Word((product >> 64) as u64))
    }
}
