//! The base field: the integers modulo the Goldilocks prime, 2^64 - 2^32 + 1.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::{CheckedBitPattern, NoUninit, Zeroable};

use crate::Field;

/// 2^64, in the field. 2^96 is -1.
const WRAP: u64 = u32::MAX as u64;

/// An element of the base field, always below the modulus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, NoUninit, Zeroable)]
#[repr(transparent)]
pub struct Belt(u64);

#[allow(unsafe_code)]
// SAFETY: a belt is a `u64`, and any below the modulus is valid.
unsafe impl CheckedBitPattern for Belt {
    type Bits = u64;

    #[inline(always)]
    fn is_valid_bit_pattern(&word: &u64) -> bool {
        word < Belt::MODULUS
    }
}

impl Belt {
    /// The prime.
    pub const MODULUS: u64 = WRAP.wrapping_neg();
    /// Its powers are every element but zero.
    pub const GENERATOR: Belt = Belt(7);

    /// `word`, if it is below the modulus.
    #[inline(always)]
    pub const fn new(word: u64) -> Option<Belt> {
        if word < Belt::MODULUS { Some(Belt(word)) } else { None }
    }

    /// `words`, if all are below the modulus.
    #[inline]
    pub fn from_words(words: &[u64]) -> Option<&[Belt]> {
        bytemuck::checked::try_cast_slice(words).ok()
    }

    /// The same, to be changed.
    #[inline]
    pub fn from_words_mut(words: &mut [u64]) -> Option<&mut [Belt]> {
        bytemuck::checked::try_cast_slice_mut(words).ok()
    }

    /// The values of `belts`.
    #[inline]
    pub fn as_words(belts: &[Belt]) -> &[u64] {
        bytemuck::cast_slice(belts)
    }

    /// The residue of `word`.
    #[inline(always)]
    pub const fn wrapping(word: u64) -> Belt {
        Belt(if word >= Belt::MODULUS { word - Belt::MODULUS } else { word })
    }

    /// The residue of `wide`.
    #[inline(always)]
    pub const fn reduce(wide: u128) -> Belt {
        let (low, high) = (wide as u64, (wide >> 64) as u64);
        let (difference, borrow) = low.overflowing_sub(high >> 32);
        let difference = difference.wrapping_sub(WRAP * borrow as u64);
        let (sum, carry) = difference.overflowing_add((high & WRAP) * WRAP);
        Belt::wrapping(sum.wrapping_add(WRAP * carry as u64))
    }

    /// The value.
    #[inline(always)]
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The element whose order is `order`, if that is a power of two up to 2^32.
    pub fn root_of_unity(order: u64) -> Option<Belt> {
        (order.is_power_of_two() && order <= 1 << 32)
            .then(|| Belt::GENERATOR.pow(&[(Belt::MODULUS - 1) / order]))
    }
}

impl Field for Belt {
    const ZERO: Belt = Belt(0);
    const ONE: Belt = Belt(1);
    const DEGREE: usize = 1;

    #[inline(always)]
    fn from_belts(belts: &[Belt]) -> &[Belt] {
        belts
    }

    #[inline(always)]
    fn from_belts_mut(belts: &mut [Belt]) -> &mut [Belt] {
        belts
    }

    #[inline(always)]
    fn as_belts(elements: &[Belt]) -> &[Belt] {
        elements
    }

    #[inline(always)]
    fn as_belts_mut(elements: &mut [Belt]) -> &mut [Belt] {
        elements
    }

    /// The power p - 2, which in binary is 31 ones, a zero and 32 ones.
    fn inverse(self) -> Option<Belt> {
        let append = |high: Belt, bits, low| (0..bits).fold(high, |x, _| x * x) * low;
        let ones3 = append(append(self, 1, self), 1, self);
        let ones6 = append(ones3, 3, ones3);
        let ones12 = append(ones6, 6, ones6);
        let ones31 = append(append(append(ones12, 12, ones12), 6, ones6), 1, self);
        (self != Belt::ZERO).then(|| append(append(ones31, 32, ones31), 1, self))
    }
}

impl Add for Belt {
    type Output = Belt;

    #[inline(always)]
    fn add(self, other: Belt) -> Belt {
        self - Belt(Belt::MODULUS - other.0)
    }
}

impl Sub for Belt {
    type Output = Belt;

    /// Also right where `other` is the modulus itself, which addition relies on.
    #[inline(always)]
    fn sub(self, other: Belt) -> Belt {
        let (difference, borrow) = self.0.overflowing_sub(other.0);
        Belt(std::hint::select_unpredictable(borrow, difference.wrapping_sub(WRAP), difference))
    }
}

impl Neg for Belt {
    type Output = Belt;

    #[inline(always)]
    fn neg(self) -> Belt {
        Belt::ZERO - self
    }
}

impl Mul for Belt {
    type Output = Belt;

    #[inline(always)]
    fn mul(self, other: Belt) -> Belt {
        Belt::reduce(u128::from(self.0) * u128::from(other.0))
    }
}
