//! The extension field: polynomials over the base field, modulo x^3 - x + 1.

use std::array;
use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::TransparentWrapper;

use crate::slices::dot;
use crate::{Belt, Field};

/// An element of the extension field: its coefficients, the constant first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, TransparentWrapper)]
#[repr(transparent)]
pub struct Felt(pub [Belt; 3]);

impl Felt {
    /// The reciprocal, unless there is none or the Hoon would give something else.
    ///
    /// `+finv` runs Euclid's algorithm with `+bpdvr`, which spoils any quotient whose constant is
    /// zero. That befalls about one element in 2^63.
    pub fn hoon_inverse(self) -> Option<Felt> {
        let spoiled = match self.0 {
            [_, Belt::ZERO, c] => c != Belt::ZERO,
            [a, b, Belt::ZERO] => a == b || a == -b,
            [a, b, c] => {
                let (slope, constant) = (b * b - (a + c) * c, c * c + a * b);
                slope != Belt::ZERO && b * slope == c * constant
            }
        };
        if spoiled { None } else { self.inverse() }
    }
}

impl Field for Felt {
    const ZERO: Felt = Felt([Belt::ZERO; 3]);
    const ONE: Felt = Felt([Belt::ONE, Belt::ZERO, Belt::ZERO]);
    const DEGREE: usize = 3;

    #[inline(always)]
    fn from_belts(belts: &[Belt]) -> &[Felt] {
        Felt::wrap_slice(belts.as_chunks().0)
    }

    #[inline(always)]
    fn from_belts_mut(belts: &mut [Belt]) -> &mut [Felt] {
        Felt::wrap_slice_mut(belts.as_chunks_mut().0)
    }

    #[inline(always)]
    fn as_belts(elements: &[Felt]) -> &[Belt] {
        Felt::peel_slice(elements).as_flattened()
    }

    #[inline(always)]
    fn as_belts_mut(elements: &mut [Felt]) -> &mut [Belt] {
        Felt::peel_slice_mut(elements).as_flattened_mut()
    }

    /// Cramer's rule, on the matrix that multiplies by this element.
    fn inverse(self) -> Option<Felt> {
        let Felt([a, b, c]) = self;
        let diagonal = a + c;
        let cofactors =
            [diagonal * diagonal - (b - c) * b, (b - c) * c - b * diagonal, b * b - diagonal * c];
        let determinant = a * cofactors[0] - c * cofactors[1] - b * cofactors[2];
        Some(Felt(cofactors) * determinant.inverse()?)
    }
}

impl From<Belt> for Felt {
    #[inline(always)]
    fn from(constant: Belt) -> Felt {
        Felt([constant, Belt::ZERO, Belt::ZERO])
    }
}

impl Add for Felt {
    type Output = Felt;

    #[inline(always)]
    fn add(self, other: Felt) -> Felt {
        Felt(array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

impl Sub for Felt {
    type Output = Felt;

    #[inline(always)]
    fn sub(self, other: Felt) -> Felt {
        Felt(array::from_fn(|at| self.0[at] - other.0[at]))
    }
}

impl Neg for Felt {
    type Output = Felt;

    #[inline(always)]
    fn neg(self) -> Felt {
        Felt::ZERO - self
    }
}

impl Mul<Belt> for Felt {
    type Output = Felt;

    #[inline(always)]
    fn mul(self, scale: Belt) -> Felt {
        Felt(array::from_fn(|at| self.0[at] * scale))
    }
}

impl Mul for Felt {
    type Output = Felt;

    #[inline(always)]
    fn mul(self, Felt([d, e, f]): Felt) -> Felt {
        // The matrix that multiplies by the other element, so that each row is reduced only once.
        let rows = [[d, -f, -e], [e, d + f, e - f], [f, e, d + f]];
        Felt([dot(&self.0, &rows[0]), dot(&self.0, &rows[1]), dot(&self.0, &rows[2])])
    }
}
