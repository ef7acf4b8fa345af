//! Vectors of field elements.

use std::ops::{Add, Mul, Neg, Sub};

use super::{LOW_HALF, Lanes, MAX_WIDTH};
use crate::Belt;

/// A base field element in each lane, always below the modulus.
#[derive(Clone, Copy)]
pub struct Belts<L>(L);

impl<L: Lanes> Belts<L> {
    /// `belt` in every lane.
    #[inline(always)]
    pub fn splat(belt: Belt) -> Self {
        Belts(L::splat(belt.get()))
    }

    /// The first `WIDTH` of `belts`.
    #[inline(always)]
    pub fn load(belts: &[Belt]) -> Self {
        Belts(L::load(Belt::as_words(belts)))
    }

    /// Overwrites the first `WIDTH` of `belts`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn store(self, belts: &mut [Belt]) {
        // SAFETY: a belt is a transparent `u64`, and these words are below the modulus.
        self.0.store(unsafe { &mut *(std::ptr::from_mut(belts) as *mut [u64]) });
    }

    /// As many of `belts` as there are lanes for, and then zeros.
    #[inline(always)]
    pub fn load_some(belts: &[Belt]) -> Self {
        if belts.len() >= L::WIDTH {
            return Self::load(belts);
        }
        let mut padded = [Belt::default(); MAX_WIDTH];
        padded[..belts.len()].copy_from_slice(belts);
        Self::load(&padded)
    }

    /// Overwrites as many of `belts` as there are lanes for.
    #[inline(always)]
    pub fn store_some(self, belts: &mut [Belt]) {
        if belts.len() >= L::WIDTH {
            return self.store(belts);
        }
        let mut padded = [Belt::default(); MAX_WIDTH];
        self.store(&mut padded);
        belts.copy_from_slice(&padded[..belts.len()]);
    }

    /// The residues of `words`.
    #[inline(always)]
    pub fn wrapping(words: L) -> Self {
        Belts(words.add_if_less(L::splat(LOW_HALF), L::splat(Belt::MODULUS - 1), words))
    }

    /// The values.
    #[inline(always)]
    pub fn get(self) -> L {
        self.0
    }

    /// As [`Lanes::zip`].
    #[inline(always)]
    pub fn zip(self, other: Self) -> (Self, Self) {
        let (first, second) = self.0.zip(other.0);
        (Belts(first), Belts(second))
    }

    /// As [`Lanes::unzip`].
    #[inline(always)]
    pub fn unzip(self, other: Self) -> (Self, Self) {
        let (even, odd) = self.0.unzip(other.0);
        (Belts(even), Belts(odd))
    }
}

impl<L: Lanes> Add for Belts<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.sub(Belts(L::splat(Belt::MODULUS).sub(other.0)))
    }
}

impl<L: Lanes> Sub for Belts<L> {
    type Output = Self;

    /// Also right where `other` is the modulus itself, which addition relies on.
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Belts(self.0.sub(other.0).add_if_less(L::splat(Belt::MODULUS), self.0, other.0))
    }
}

impl<L: Lanes> Neg for Belts<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Belts(L::splat(0)) - self
    }
}

impl<L: Lanes> Mul for Belts<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Belts::wrapping(self.0.mul_fold(other.0))
    }
}

/// A sum of fewer than 2^32 products, which is reduced only once.
#[derive(Clone, Copy)]
pub struct Sum<L> {
    low: L,
    high: L,
    /// How often `high` overflowed.
    top: L,
}

impl<L: Lanes> Sum<L> {
    /// A sum that starts at `first`.
    #[inline(always)]
    pub fn new(first: Belts<L>) -> Self {
        Sum { low: first.0, high: L::splat(0), top: L::splat(0) }
    }

    /// Adds `a * b`.
    #[inline(always)]
    pub fn add_product(self, a: Belts<L>, b: Belts<L>) -> Self {
        let (one, (low, high)) = (L::splat(1), a.0.mul_wide(b.0));
        let sum = self.low.add(low);
        // The high word of a product has room for a carry.
        let high = self.high.add(high.add_if_less(one, sum, low));
        Sum { low: sum, high, top: self.top.add_if_less(one, high, self.high) }
    }

    /// The sum in the field, where 2^128 is -2^32.
    #[inline(always)]
    pub fn total(self) -> Belts<L> {
        Belts::wrapping(self.low.fold(self.high)) - Belts(self.top.shl(32))
    }
}
