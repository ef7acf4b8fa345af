//! What the base field and its extension have in common.

use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use crate::Belt;

/// A field that contains the base field.
pub trait Field:
    Copy
    + Debug
    + Eq
    + Send
    + Sync
    + From<Belt>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<Output = Self>
    + Mul<Belt, Output = Self>
{
    /// The identity of addition.
    const ZERO: Self;
    /// The identity of multiplication.
    const ONE: Self;
    /// The number of base elements in one of these.
    const DEGREE: usize;

    /// The whole elements that `belts` make up.
    fn from_belts(belts: &[Belt]) -> &[Self];
    /// The same, to be changed.
    fn from_belts_mut(belts: &mut [Belt]) -> &mut [Self];
    /// The base elements that make up `elements`.
    fn as_belts(elements: &[Self]) -> &[Belt];
    /// The same, to be changed.
    fn as_belts_mut(elements: &mut [Self]) -> &mut [Belt];

    /// The reciprocal. Zero has none.
    fn inverse(self) -> Option<Self>;

    /// This to the power of `exponent`, whose least significant word is first.
    fn pow(self, exponent: &[u64]) -> Self {
        let bits =
            exponent.iter().rev().flat_map(|word| (0..64).rev().map(move |at| word >> at & 1));
        bits.skip_while(|&bit| bit == 0).fold(Self::ONE, |power, bit| match bit {
            0 => power * power,
            _ => power * power * self,
        })
    }

    /// One, this, its square and so on.
    fn powers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::ONE), move |&power| Some(power * self))
    }
}
