//! The doors `+rh`, `+rs`, `+rd` and `+rq`: exact arithmetic, and then one rounding.
//!
//! Hoon departs from IEEE 754 in three ways. There is one NaN. Overflow gives infinity in every
//! rounding mode. A fused multiply-add that rounds to zero takes its sign from the mode.

use std::cmp::Ordering;
use std::ops::Deref;

use fletch_aura::float::{Format, Real, Rounding, Size};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal};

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

const HALF: Door = Door(Format::HALF);
const SINGLE: Door = Door(Format::SINGLE);
const DOUBLE: Door = Door(Format::DOUBLE);
const QUAD: Door = Door(Format::QUAD);

/// The arms for one format.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Door(Format);

impl Deref for Door {
    type Target = Format;

    fn deref(&self) -> &Format {
        &self.0
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

fn rounding(mode: Noun) -> Result<Rounding, Refusal> {
    match mode.as_direct().and_then(|mode| u8::try_from(mode).ok()) {
        Some(b'n') => Ok(Rounding::Nearest),
        Some(b'u') => Ok(Rounding::Up),
        Some(b'd') => Ok(Rounding::Down),
        Some(b'z') => Ok(Rounding::ToZero),
        _ => Err(Refusal::Decline),
    }
}

impl Door {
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
        Ok(Real { negative, size: self.size(bits) })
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
        move |heap, [a, b, mode]| match (self, rounding(mode)?) {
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

    fn fma(self, heap: &Heap, [a, b, c, mode]: [Noun; 4]) -> JetResult {
        let product = self.real(heap, a)?.times(self.real(heap, b)?);
        self.finish_sum(heap, product, self.real(heap, c)?, rounding(mode)?)
    }

    fn sqt(self, heap: &Heap, [a, mode]: [Noun; 2]) -> JetResult {
        self.finish(heap, root(self.real(heap, a)?, self.spare_digits()), rounding(mode)?)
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

fn root(real: Real, precision: usize) -> Real {
    let size = match real.size {
        Size::Zero => Size::Zero,
        _ if real.negative => Size::Nan,
        Size::Finite { digits, scale } => {
            let shift = 2 * precision + (scale & 1) as usize;
            let square = digits << shift;
            let root = square_root(&square);
            let remainder = square - &root * &root;
            Size::truncated(root, (scale - shift as i64) / 2, remainder)
        }
        special => special,
    };
    Real { size, ..real }
}
