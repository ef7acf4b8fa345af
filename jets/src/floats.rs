//! The doors `+rh`, `+rs`, `+rd` and `+rq`: exact arithmetic, and then one rounding.
//!
//! Hoon departs from IEEE 754 in three ways. There is one NaN. Overflow gives infinity in every
//! rounding mode. A fused multiply-add that rounds to zero takes its sign from the mode.

use std::cmp::Ordering;

use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal};
use ibig::UBig;
use ibig::ops::DivRem;

use self::Operation::{Add, Divide, Multiply, Subtract};
use crate::big::square_root;
use crate::bit_string::window;
use crate::operands::words;

/// Lists the same arms for each door. The door's sample, at axis 30, is the rounding mode.
macro_rules! doors {
    ($($path:literal $format:ident),*) => {
        family!("floats" $(, $path {
            "add" [12, 13, 30] Pure => $format.binary(Add),
            "sub" [12, 13, 30] Pure => $format.binary(Subtract),
            "mul" [12, 13, 30] Pure => $format.binary(Multiply),
            "div" [12, 13, 30] Pure => $format.binary(Divide),
            "fma" [12, 26, 27, 30] Pure => |heap, args| $format.fma(heap, args),
            "sqt" [6, 30] Pure => |heap, args| $format.sqt(heap, args),
            "lth" [12, 13, 30] Pure => $format.ordered(Ordering::is_lt),
            "lte" [12, 13, 30] Pure => $format.ordered(Ordering::is_le),
            "equ" [12, 13, 30] Pure => $format.ordered(Ordering::is_eq),
            "gte" [12, 13, 30] Pure => $format.ordered(Ordering::is_ge),
            "gth" [12, 13, 30] Pure => $format.ordered(Ordering::is_gt),
        })*)
    };
}

pub static FAMILY: Family = doors!(
    "k.138/one/two/tri/rh" HALF,
    "k.138/one/two/tri/rs" SINGLE,
    "k.138/one/two/tri/rd" DOUBLE,
    "k.138/one/two/tri/rq" QUAD
);

const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10 };
const SINGLE: Format = Format { exponent_bits: 8, fraction_bits: 23 };
const DOUBLE: Format = Format { exponent_bits: 11, fraction_bits: 52 };
const QUAD: Format = Format { exponent_bits: 15, fraction_bits: 112 };

#[derive(Clone, Copy, PartialEq, Eq)]
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
}

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounding {
    Nearest,
    Up,
    Down,
    ToZero,
}

impl Rounding {
    fn read(mode: Noun) -> Result<Rounding, Refusal> {
        match mode.as_direct().and_then(|mode| u8::try_from(mode).ok()) {
            Some(b'n') => Ok(Rounding::Nearest),
            Some(b'u') => Ok(Rounding::Up),
            Some(b'd') => Ok(Rounding::Down),
            Some(b'z') => Ok(Rounding::ToZero),
            _ => Err(Refusal::Decline),
        }
    }
}

/// A number that has not been rounded.
struct Real {
    negative: bool,
    size: Size,
}

enum Size {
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
    fn sign(self) -> u128 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn infinity(self) -> u128 {
        self.sign() - (1 << self.fraction_bits)
    }

    fn nan(self) -> u128 {
        self.infinity() | 1 << (self.fraction_bits - 1)
    }

    /// The scale of subnormal numbers.
    fn least_scale(self) -> i64 {
        2 - (1 << (self.exponent_bits - 1)) - i64::from(self.fraction_bits)
    }

    /// The sign and the other bits of a float. The Hoon ignores any above its width.
    fn read(self, heap: &Heap, atom: Noun) -> Result<(bool, u128), Refusal> {
        let atom = words(heap, atom)?;
        let bits = u128::from(window(&atom, 64)) << 64 | u128::from(window(&atom, 0));
        Ok((bits & self.sign() != 0, bits & (self.sign() - 1)))
    }

    fn write(self, heap: &Heap, negative: bool, size: u128) -> JetResult {
        let sign = if negative { self.sign() } else { 0 };
        let bits = if size > self.infinity() { self.nan() } else { sign | size };
        Ok(u64::try_from(bits)
            .map_or_else(|_| heap.atom_from_bytes(&bits.to_le_bytes()), |word| heap.atom(word))?)
    }

    fn real(self, heap: &Heap, atom: Noun) -> Result<Real, Refusal> {
        let (negative, bits) = self.read(heap, atom)?;
        let size = match bits.cmp(&self.infinity()) {
            Ordering::Greater => Size::Nan,
            Ordering::Equal => Size::Infinite,
            Ordering::Less if bits == 0 => Size::Zero,
            Ordering::Less => {
                // Leaving 1 in the exponent field restores the hidden bit.
                let steps = (bits >> self.fraction_bits).saturating_sub(1);
                let digits = UBig::from(bits - (steps << self.fraction_bits));
                Size::Finite { digits, scale: self.least_scale() + steps as i64 }
            }
        };
        Ok(Real { negative, size })
    }

    /// The bits of `real`, without its sign.
    fn round(self, real: &Real, rounding: Rounding) -> u128 {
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

    fn finish(self, heap: &Heap, real: Real, rounding: Rounding) -> JetResult {
        self.write(heap, real.negative, self.round(&real, rounding))
    }

    fn finish_sum(self, heap: &Heap, a: Real, b: Real, rounding: Rounding) -> JetResult {
        let zero_is_negative = rounding == Rounding::Down;
        let same_sign = a.negative == b.negative;
        let real = match (&a.size, &b.size) {
            (Size::Finite { digits: x, scale: x_scale }, Size::Finite { digits: y, scale }) => {
                let (x, y) = (
                    x << (x_scale - scale).max(0) as usize,
                    y << (scale - x_scale).max(0) as usize,
                );
                let (negative, digits) = match x.cmp(&y) {
                    _ if same_sign => (a.negative, x + y),
                    Ordering::Equal => return self.write(heap, zero_is_negative, 0),
                    Ordering::Greater => (a.negative, x - y),
                    Ordering::Less => (b.negative, y - x),
                };
                let sum =
                    Real { negative, size: Size::Finite { digits, scale: *x_scale.min(scale) } };
                let size = self.round(&sum, rounding);
                let negative = if size == 0 { zero_is_negative } else { sum.negative };
                return self.write(heap, negative, size);
            }
            (Size::Infinite, Size::Infinite) if !same_sign => Real { size: Size::Nan, ..a },
            (Size::Zero, Size::Zero) if !same_sign => Real { negative: zero_is_negative, ..a },
            (Size::Nan, _) | (_, Size::Zero) | (Size::Infinite, Size::Finite { .. }) => a,
            _ => b,
        };
        self.finish(heap, real, rounding)
    }

    /// The processor's answer, for the formats and the mode that it has. Doubles have enough bits
    /// that rounding twice gives the right single.
    #[inline(always)]
    fn in_hardware(self, heap: &Heap, operation: Operation, [a, b]: [Noun; 2]) -> JetResult {
        let widen = |atom| {
            let bits = window(&words(heap, atom)?, 0);
            let single = || f32::from_bits(bits as u32).into();
            Ok::<f64, Refusal>(if self == DOUBLE { f64::from_bits(bits) } else { single() })
        };
        let (a, b) = (widen(a)?, widen(b)?);
        let result = match operation {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
        };
        let size = result.abs();
        let size = if self == DOUBLE { size.to_bits() } else { (size as f32).to_bits().into() };
        self.write(heap, result.is_sign_negative(), u128::from(size))
    }

    #[inline(always)]
    fn binary(self, operation: Operation) -> impl Fn(&Heap, [Noun; 3]) -> JetResult {
        move |heap, [a, b, mode]| match (self, Rounding::read(mode)?) {
            (SINGLE | DOUBLE, Rounding::Nearest) => self.in_hardware(heap, operation, [a, b]),
            (_, rounding) => self.in_software(heap, operation, [a, b], rounding),
        }
    }

    fn in_software(
        self,
        heap: &Heap,
        operation: Operation,
        [a, b]: [Noun; 2],
        rounding: Rounding,
    ) -> JetResult {
        let (a, b) = (self.real(heap, a)?, self.real(heap, b)?);
        match operation {
            Add => self.finish_sum(heap, a, b, rounding),
            Subtract => self.finish_sum(heap, a, Real { negative: !b.negative, ..b }, rounding),
            Multiply => self.finish(heap, a.times(b), rounding),
            Divide => self.finish(heap, a.over(b, self.spare_digits()), rounding),
        }
    }

    /// Enough digits to round by.
    fn spare_digits(self) -> usize {
        self.fraction_bits as usize + 3
    }

    fn fma(self, heap: &Heap, [a, b, c, mode]: [Noun; 4]) -> JetResult {
        let product = self.real(heap, a)?.times(self.real(heap, b)?);
        self.finish_sum(heap, product, self.real(heap, c)?, Rounding::read(mode)?)
    }

    fn sqt(self, heap: &Heap, [a, mode]: [Noun; 2]) -> JetResult {
        self.finish(heap, self.real(heap, a)?.root(self.spare_digits()), Rounding::read(mode)?)
    }

    /// A comparison, which fails if either side is NaN.
    fn ordered(self, test: fn(Ordering) -> bool) -> impl Fn(&Heap, [Noun; 3]) -> JetResult {
        move |heap, [a, b, _mode]| {
            let place = |(negative, size): (bool, u128)| {
                (size <= self.infinity()).then_some(size as i128 * if negative { -1 } else { 1 })
            };
            let places = place(self.read(heap, a)?).zip(place(self.read(heap, b)?));
            Ok(Noun::flag(places.is_some_and(|(a, b)| test(a.cmp(&b)))))
        }
    }
}

impl Size {
    /// A result that was cut short after `digits`, leaving `remainder`.
    fn truncated(digits: UBig, scale: i64, remainder: UBig) -> Size {
        Size::Finite { digits: digits << 1 | u8::from(remainder.bit_len() > 0), scale: scale - 1 }
    }
}

impl Real {
    fn times(self, other: Real) -> Real {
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

    fn over(self, other: Real, precision: usize) -> Real {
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

    fn root(self, precision: usize) -> Real {
        let size = match self.size {
            Size::Zero => Size::Zero,
            _ if self.negative => Size::Nan,
            Size::Finite { digits, scale } => {
                let shift = 2 * precision + (scale & 1) as usize;
                let square = digits << shift;
                let root = square_root(&square);
                let remainder = square - &root * &root;
                Size::truncated(root, (scale - shift as i64) / 2, remainder)
            }
            special => special,
        };
        Real { size, ..self }
    }
}
