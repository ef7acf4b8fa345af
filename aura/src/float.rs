//! The four binary formats of IEEE 754: exact numbers, and their rounding to bits.

use std::cmp::Ordering;

use ibig::UBig;
use ibig::ops::DivRem;

/// The widths of a float's fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
}

/// Which way a number goes that lies between two floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    /// To the nearer, or else to the even one.
    Nearest,
    /// To the greater.
    Up,
    /// To the lesser.
    Down,
    /// To the one nearer zero.
    ToZero,
}

/// A number that has not been rounded.
pub struct Real {
    /// Its sign.
    pub negative: bool,
    /// The rest of it.
    pub size: Size,
}

/// A number without a sign.
#[allow(missing_docs)]
pub enum Size {
    Nan,
    Zero,
    /// `digits * 2^scale`. A result that is not exact has spare digits, and the last is set.
    Finite {
        digits: UBig,
        scale: i64,
    },
    Infinite,
}

impl Format {
    /// `@rh`
    pub const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10 };
    /// `@rs`
    pub const SINGLE: Format = Format { exponent_bits: 8, fraction_bits: 23 };
    /// `@rd`
    pub const DOUBLE: Format = Format { exponent_bits: 11, fraction_bits: 52 };
    /// `@rq`
    pub const QUAD: Format = Format { exponent_bits: 15, fraction_bits: 112 };

    /// The digits of a normal number, the hidden one included.
    pub fn precision(self) -> usize {
        self.fraction_bits as usize + 1
    }

    /// The sign bit.
    #[inline]
    pub const fn sign(self) -> u128 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// The bits of infinity.
    #[inline]
    pub fn infinity(self) -> u128 {
        self.sign() - (1 << self.fraction_bits)
    }

    /// The bits of Hoon's one NaN.
    #[inline]
    pub fn nan(self) -> u128 {
        self.infinity() | 1 << (self.fraction_bits - 1)
    }

    /// The scale of subnormal numbers.
    #[inline]
    pub fn least_scale(self) -> i64 {
        2 - (1 << (self.exponent_bits - 1)) - i64::from(self.fraction_bits)
    }

    /// The number that `bits` stand for. They have no sign.
    #[inline]
    pub fn size(self, bits: u128) -> Size {
        match bits.cmp(&self.infinity()) {
            Ordering::Greater => Size::Nan,
            Ordering::Equal => Size::Infinite,
            Ordering::Less if bits == 0 => Size::Zero,
            Ordering::Less => {
                // Leaving 1 in the exponent field restores the hidden bit.
                let steps = (bits >> self.fraction_bits).saturating_sub(1);
                let digits = UBig::from(bits - (steps << self.fraction_bits));
                Size::Finite { digits, scale: self.least_scale() + steps as i64 }
            }
        }
    }

    /// The bits of `real`, without its sign.
    #[inline]
    pub fn round(self, real: &Real, rounding: Rounding) -> u128 {
        let (digits, scale) = match &real.size {
            Size::Nan => return self.nan(),
            Size::Zero => return 0,
            Size::Infinite => return self.infinity(),
            Size::Finite { digits, scale } => (digits, *scale),
        };
        let excess = digits.bit_len() as i64 - i64::from(self.fraction_bits) - 1;
        let excess = excess.max(self.least_scale() - scale);
        let steps = (scale + excess - self.least_scale()) as u128;
        let (kept, increment) = match excess.unsigned_abs() as usize {
            missing if excess <= 0 => (digits << missing, false),
            dropped => {
                let (half, lowest) = (digits.bit(dropped - 1), digits.trailing_zeros());
                let below_half = lowest < Some(dropped - 1);
                let increment = match (rounding, real.negative) {
                    (Rounding::Nearest, _) => half && (below_half || digits.bit(dropped)),
                    (Rounding::Up, false) | (Rounding::Down, true) => half || below_half,
                    _ => false,
                };
                (digits >> dropped, increment)
            }
        };
        // The hidden bit, and any carry into it, add themselves to the exponent field.
        let kept = u128::try_from(kept).expect("no wider than the format") + u128::from(increment);
        let steps = steps.min(self.infinity() >> self.fraction_bits);
        ((steps << self.fraction_bits) + kept).min(self.infinity())
    }

    /// Enough digits to round by.
    #[inline]
    pub fn spare_digits(self) -> usize {
        self.fraction_bits as usize + 3
    }
}

impl Size {
    /// A result that was cut short after `digits`, leaving `remainder`.
    #[inline]
    pub fn truncated(digits: UBig, scale: i64, remainder: UBig) -> Size {
        Size::Finite { digits: digits << 1 | u8::from(remainder.bit_len() > 0), scale: scale - 1 }
    }
}

impl Real {
    /// The exact product.
    #[inline]
    pub fn times(self, other: Real) -> Real {
        let size = match (self.size, other.size) {
            (Size::Finite { digits: a, scale: a_scale }, Size::Finite { digits: b, scale }) => {
                Size::Finite { digits: a * b, scale: a_scale + scale }
            }
            (Size::Finite { .. }, special) | (special, Size::Finite { .. }) => special,
            (Size::Zero, Size::Zero) => Size::Zero,
            (Size::Infinite, Size::Infinite) => Size::Infinite,
            _ => Size::Nan,
        };
        Real { negative: self.negative != other.negative, size }
    }

    /// The quotient, to at least `precision` digits.
    #[inline]
    pub fn over(self, other: Real, precision: usize) -> Real {
        let size = match (self.size, other.size) {
            (Size::Finite { digits: a, scale: a_scale }, Size::Finite { digits: b, scale }) => {
                let shift = precision + b.bit_len();
                let (quotient, remainder) = (a << shift).div_rem(b);
                Size::truncated(quotient, a_scale - scale - shift as i64, remainder)
            }
            (Size::Nan, _) | (_, Size::Nan) => Size::Nan,
            (Size::Zero, Size::Zero) | (Size::Infinite, Size::Infinite) => Size::Nan,
            (Size::Zero, _) | (_, Size::Infinite) => Size::Zero,
            _ => Size::Infinite,
        };
        Real { negative: self.negative != other.negative, size }
    }
}
