//! Singles and doubles on the processor, in every rounding mode.
//!
//! The processor only rounds to nearest. But the error of that rounding can be found exactly, and
//! its sign says whether another mode wants the neighbouring float. Each function gives `None` for
//! what it leaves to software: NaN, and the ends of the range.

use fletch_aura::float::Rounding;

/// An operation on two floats. A root ignores the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Root,
}

impl Operation {
    #[inline(always)]
    fn nearest(self, a: f64, b: f64) -> f64 {
        match self {
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a * b,
            Operation::Divide => a / b,
            Operation::Root => a.sqrt(),
        }
    }

    /// A number with the sign of the exact result less `nearest`, if no step overflows or underflows.
    #[inline(always)]
    fn error(self, a: f64, b: f64, nearest: f64) -> f64 {
        // Knuth's two-sum.
        let of_sum = |b: f64| {
            let from_b = nearest - a;
            (a - (nearest - from_b)) + (b - from_b)
        };
        match self {
            Operation::Add => of_sum(b),
            Operation::Subtract => of_sum(-b),
            Operation::Multiply => a.mul_add(b, -nearest),
            Operation::Divide => (-nearest).mul_add(b, a) * 1f64.copysign(b),
            Operation::Root => (-nearest).mul_add(nearest, a),
        }
    }

    /// [`Operation::nearest`], with the sign that `rounding` gives to a sum of zero.
    #[inline(always)]
    fn signed(self, a: f64, b: f64, rounding: Rounding) -> f64 {
        let is_sum = matches!(self, Operation::Add | Operation::Subtract);
        if is_sum && rounding == Rounding::Down {
            -self.nearest(-a, -b)
        } else {
            self.nearest(a, b)
        }
    }
}

/// What to add to the bits of a rounded float, given the sign of its error.
#[inline(always)]
fn step(is_negative: bool, error: f64, rounding: Rounding) -> i32 {
    let away = (i32::from(error > 0.0) - i32::from(error < 0.0)) * (1 - 2 * i32::from(is_negative));
    let rounds_away =
        (rounding != Rounding::ToZero) & ((rounding == Rounding::Down) == is_negative);
    (away + i32::from(rounds_away)) >> 1
}

/// Whether `value` is zero, or so near 1 that products and their errors are normal numbers.
#[inline(always)]
fn is_moderate(value: f64) -> bool {
    (value == 0.0) | (1e-120..1e120).contains(&value.abs())
}

/// The bits of the result, from those of two doubles.
#[inline(always)]
pub fn double(operation: Operation, a: u64, b: u64, rounding: Rounding) -> Option<u64> {
    let (a, b) = (f64::from_bits(a), f64::from_bits(b));
    let result = Some(operation.signed(a, b, rounding)).filter(|result| !result.is_nan())?;
    if rounding == Rounding::Nearest {
        return Some(result.to_bits());
    }
    (is_moderate(a) & is_moderate(b)).then(|| {
        let step = step(result.is_sign_negative(), operation.error(a, b, result), rounding);
        result.to_bits().wrapping_add_signed(step.into())
    })
}

/// The same for singles. Doubles have enough bits that rounding twice gives the nearest single.
#[inline(always)]
pub fn single(operation: Operation, a: u32, b: u32, rounding: Rounding) -> Option<u32> {
    let (a, b) = (f32::from_bits(a).into(), f32::from_bits(b).into());
    let double = operation.signed(a, b, rounding);
    let result = Some(double as f32).filter(|result| result.is_finite())?;
    if rounding == Rounding::Nearest {
        return Some(result.to_bits());
    }
    let error = double - f64::from(result);
    let error = if error == 0.0 { operation.error(a, b, double) } else { error };
    Some(result.to_bits().wrapping_add_signed(step(result.is_sign_negative(), error, rounding)))
}
