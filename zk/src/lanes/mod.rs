//! Field arithmetic on vectors, written once for every instruction set.
//!
//! A [`Kernel`] is generic over [`Lanes`], and [`Vectors::run`] calls the copy of it that was
//! compiled for the widest vectors allowed. Only what is inlined into [`Kernel::run`] gets those
//! instructions, so it and everything generic that it calls, closures too, must be
//! `#[inline(always)]`.

mod arithmetic;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use arithmetic::{Belts, Sum};

use crate::Vectors;

/// Every [`Lanes::WIDTH`] divides this.
pub const MAX_WIDTH: usize = 8;

const LOW_HALF: u64 = u32::MAX as u64;

/// A vector of 64-bit words. Operations work lane by lane, and wrap.
pub trait Lanes: Copy + Send + Sync {
    /// The number of lanes.
    const WIDTH: usize;

    /// `word` in every lane.
    fn splat(word: u64) -> Self;
    /// The first `WIDTH` of `words`.
    fn load(words: &[u64]) -> Self;
    /// Overwrites the first `WIDTH` of `words`.
    fn store(self, words: &mut [u64]);
    /// The sum.
    fn add(self, other: Self) -> Self;
    /// The difference.
    fn sub(self, other: Self) -> Self;
    /// The bits that are in both.
    fn and(self, other: Self) -> Self;
    /// The bits that are in either.
    fn or(self, other: Self) -> Self;
    /// The bits that are in one but not the other.
    fn xor(self, other: Self) -> Self;
    /// Shifts left by fewer than 64 bits.
    fn shl(self, bits: u32) -> Self;
    /// Shifts right by fewer than 64 bits.
    fn shr(self, bits: u32) -> Self;
    /// The product of the low halves.
    fn mul_halves(self, other: Self) -> Self;
    /// Adds `addend` in the lanes where `a` is below `b`.
    fn add_if_less(self, addend: Self, a: Self, b: Self) -> Self;
    /// The lanes of both, taken in turn.
    fn zip(self, other: Self) -> (Self, Self);
    /// The even lanes of both, and the odd ones: undoes [`Lanes::zip`].
    fn unzip(self, other: Self) -> (Self, Self);

    /// The sum, where each lane has the bits of an `f64`.
    fn float_add(self, other: Self) -> Self;
    /// The difference of floats.
    fn float_sub(self, other: Self) -> Self;
    /// The product of floats.
    fn float_mul(self, other: Self) -> Self;

    /// Adds the product of floats `a * b`, which must be exact.
    #[inline(always)]
    fn float_add_product(self, a: Self, b: Self) -> Self {
        self.float_add(a.float_mul(b))
    }

    /// Hints that `word` is about to be read.
    #[inline(always)]
    fn prefetch(_word: &u64) {}

    /// The low halves.
    #[inline(always)]
    fn low(self) -> Self {
        self.and(Self::splat(LOW_HALF))
    }

    /// The low halves of these, under the low halves of `high`.
    #[inline(always)]
    fn join(self, high: Self) -> Self {
        self.low().or(high.shl(32))
    }

    /// Adds `a * b`, where both are below 2^32 and their product is below 2^52.
    #[inline(always)]
    fn add_small_product(self, a: Self, b: Self) -> Self {
        self.add(a.mul_halves(b))
    }

    /// Replaces each byte by its entry in `table`.
    #[inline(always)]
    fn substitute(self, table: &[u8; 256]) -> Self {
        let mut words = [0; MAX_WIDTH];
        self.store(&mut words);
        for byte in bytemuck::cast_slice_mut::<u64, u8>(&mut words[..Self::WIDTH]) {
            *byte = table[usize::from(*byte)];
        }
        Self::load(&words)
    }

    /// The low and high words of the whole product.
    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let (self_high, other_high) = (self.shr(32), other.shr(32));
        let bottom = self.mul_halves(other);
        let first = self_high.mul_halves(other).add(bottom.shr(32));
        let second = self.mul_halves(other_high).add(first.low());
        let top = self_high.mul_halves(other_high).add(first.shr(32)).add(second.shr(32));
        (bottom.join(second), top)
    }

    /// A word that equals `self + 2^64 * high` in the field, though it may be past the modulus.
    #[inline(always)]
    fn fold(self, high: Self) -> Self {
        let (wrap, top) = (Self::splat(LOW_HALF), high.shr(32));
        let difference = self.sub(top).add_if_less(Self::splat(crate::Belt::MODULUS), self, top);
        let middle = high.mul_halves(wrap);
        let sum = difference.add(middle);
        sum.add_if_less(wrap, sum, middle)
    }

    /// A word that equals the product in the field, though it may be past the modulus.
    #[inline(always)]
    fn mul_fold(self, other: Self) -> Self {
        let (low, high) = self.mul_wide(other);
        low.fold(high)
    }
}

/// A computation that works at any width.
pub trait Kernel {
    /// What it gives.
    type Output;

    /// Does it with vectors of type `L`. Mark this `#[inline(always)]`.
    fn run<L: Lanes>(self) -> Self::Output;
}

impl Vectors {
    /// Runs `kernel` on the widest vectors that this allows and the processor has.
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        return x86::run(self, kernel);
        #[cfg(not(target_arch = "x86_64"))]
        kernel.run::<portable::Word>()
    }
}
