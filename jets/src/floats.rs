//! The doors `+rh`, `+rs`, `+rd` and `+rq`: exact arithmetic, and then one rounding.
//!
//! Hoon departs from IEEE 754 in three ways. There is one NaN. Overflow gives infinity in every
//! rounding mode. A fused multiply-add that rounds to zero takes its sign from the mode.

use std::cmp::Ordering;
use std::ops::Deref;

use fletch_aura::float::{Format, Real, Rounding, Size};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, FloatArm, FloatOp, JetResult, Refusal};
use ibig::UBig;

use self::Operation::{Add, Divide, Multiply, Root, Subtract};
use crate::big::Means;
use crate::bit_string::Piece;
use crate::hardware_floats::{Operation, double, single};
use crate::limbs::join;
use crate::operands::{both_wide, words};

/// Lists the same arms for each door. The door's sample, at axis 30, is the rounding mode.
macro_rules! doors {
    ($($path:literal $format:ident),*) => {
        family!("floats" $(, $path {
            "add" [12, 13, 30] Float($format.arm(FloatOp::Add)) => |heap, args| $format.apply(heap, Add, args),
            "sub" [12, 13, 30] Float($format.arm(FloatOp::Sub)) => |heap, args| $format.apply(heap, Subtract, args),
            "mul" [12, 13, 30] Float($format.arm(FloatOp::Mul)) => |heap, args| $format.apply(heap, Multiply, args),
            "div" [12, 13, 30] Float($format.arm(FloatOp::Div)) => |heap, args| $format.apply(heap, Divide, args),
            "fma" [12, 26, 27, 30] Pure => |heap, args| $format.fma(heap, args),
            "sqt" [6, 30] Float($format.arm(FloatOp::Sqt)) => |heap, [a, mode]: [Noun; 2]| $format.apply(heap, Root, [a, a, mode]),
            "lth" [12, 13, 30] Float($format.arm(FloatOp::Lth)) => $format.ordered(Ordering::is_lt),
            "lte" [12, 13, 30] Float($format.arm(FloatOp::Lte)) => $format.ordered(Ordering::is_le),
            "equ" [12, 13, 30] Float($format.arm(FloatOp::Equ)) => $format.ordered(Ordering::is_eq),
            "gte" [12, 13, 30] Float($format.arm(FloatOp::Gte)) => $format.ordered(Ordering::is_ge),
            "gth" [12, 13, 30] Float($format.arm(FloatOp::Gth)) => $format.ordered(Ordering::is_gt),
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

#[inline(always)]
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
    const fn arm(self, op: FloatOp) -> FloatArm {
        FloatArm { op, bits: self.0.sign().ilog2() as u8 + 1 }
    }

    /// The sign and the other bits of a float. The Hoon ignores any above its width.
    #[inline(always)]
    fn read(self, heap: &Heap, atom: Noun) -> Result<(bool, u128), Refusal> {
        let bits = match heap.as_u128(atom) {
            Some(bits) => bits,
            None => words(heap, atom).map(|words| join(words[1], words[0]))?,
        };
        Ok((bits & self.sign() != 0, bits & (self.sign() - 1)))
    }

    #[inline(always)]
    fn write(self, heap: &Heap, negative: bool, size: u128) -> JetResult {
        let sign = if negative { self.sign() } else { 0 };
        let bits = if size > self.infinity() { self.nan() } else { sign | size };
        Ok(heap.wide_atom(bits)?)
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

    #[inline(always)]
    fn apply(self, heap: &Heap, operation: Operation, [a, b, mode]: [Noun; 3]) -> JetResult {
        let rounding = rounding(mode)?;
        let bits = match (self, both_wide(heap, a, b)) {
            (SINGLE, Some((a, b))) => {
                single(operation, a as u32, b as u32, rounding).map(u64::from)
            }
            (DOUBLE, Some((a, b))) => double(operation, a as u64, b as u64, rounding),
            _ => None,
        };
        match bits {
            Some(bits) => Ok(heap.wide_atom(bits.into())?),
            None => self.in_software(heap, operation, [a, b], rounding),
        }
    }

    #[inline(never)]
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
            Root => self.finish(heap, root(heap, a, self.spare_digits())?, rounding),
        }
    }

    fn fma(self, heap: &Heap, [a, b, c, mode]: [Noun; 4]) -> JetResult {
        let product = self.real(heap, a)?.times(self.real(heap, b)?);
        self.finish_sum(heap, product, self.real(heap, c)?, rounding(mode)?)
    }

    /// A comparison, which fails if either side is NaN.
    #[inline(always)]
    fn ordered(self, test: impl Fn(Ordering) -> bool) -> impl Fn(&Heap, [Noun; 3]) -> JetResult {
        move |heap, [a, b, _mode]| {
            let place = |(negative, size): (bool, u128)| {
                (size <= self.infinity()).then_some(size as i128 * if negative { -1 } else { 1 })
            };
            let places = place(self.read(heap, a)?).zip(place(self.read(heap, b)?));
            Ok(Noun::flag(places.is_some_and(|(a, b)| test(a.cmp(&b)))))
        }
    }
}

fn root(heap: &Heap, real: Real, precision: usize) -> Result<Real, Refusal> {
    let size = match real.size {
        Size::Zero => Size::Zero,
        _ if real.negative => Size::Nan,
        Size::Finite { digits, scale } => {
            let shift = 2 * precision + (scale & 1) as usize;
            let digits = u128::try_from(digits).expect("no wider than the format");
            let square =
                Piece::whole(&[digits as u64, (digits >> 64) as u64][..]).at(shift as u64).to_vec();
            let [root, remainder] = Means::PORTABLE
                .on(heap)
                .root(&square)?
                .map(|words| words.iter().rfold(UBig::from(0u8), |high, &word| high << 64 | word));
            Size::truncated(root, (scale - shift as i64) / 2, remainder)
        }
        special => special,
    };
    Ok(Real { size, ..real })
}
