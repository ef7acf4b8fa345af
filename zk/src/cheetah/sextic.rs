//! The curve's field: polynomials over the base field, modulo u^6 - 7.

use std::array;
use std::ops::{Add, Mul, Neg, Sub};

use crate::{Belt, Field};

/// u^6.
const SEVEN: Belt = Belt::wrapping(7);

/// The powers of u^(p-1), which is a sixth root of unity in the base field.
const SIXTH_ROOTS: Sextic = Sextic::wrapping([
    1,
    0xffff_fffe_0000_0002,
    0xffff_fffe_0000_0001,
    0xffff_ffff_0000_0000,
    0xffff_ffff,
    0x1_0000_0000,
]);

/// An element of the sextic field: its coefficients, the constant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sextic(pub [Belt; 6]);

impl Sextic {
    /// The identity of addition.
    pub const ZERO: Sextic = Sextic([Belt::ZERO; 6]);
    /// The identity of multiplication.
    pub const ONE: Sextic = Sextic::wrapping([1, 0, 0, 0, 0, 0]);

    pub(super) const fn wrapping([a, b, c, d, e, f]: [u64; 6]) -> Sextic {
        let belt = Belt::wrapping;
        Sextic([belt(a), belt(b), belt(c), belt(d), belt(e), belt(f)])
    }

    #[inline(always)]
    pub(super) fn doubled(self) -> Sextic {
        self + self
    }

    /// The 21 distinct products of a square, in place of 36.
    pub(super) fn squared(self) -> Sextic {
        let [a, b, c, d, e, f] = self.0;
        let [a2, b2, c2, d2, e2] = [a, b, c, d, e].map(|belt| belt + belt);
        let [d7, e7, f7] = [d, e, f].map(|belt| belt * SEVEN);
        Sextic([
            dot([a, b2, c2, d], [a, f7, e7, d7]),
            dot([a2, c2, d2], [b, f7, e7]),
            dot([a2, b, d2, e], [c, b, f7, e7]),
            dot([a2, b2, e2], [d, c, f7]),
            dot([a2, b2, c, f], [e, d, c, f7]),
            dot([a2, b2, c2], [f, e, d]),
        ])
    }

    /// The product of the other five conjugates, over the norm.
    pub fn inverse(self) -> Option<Sextic> {
        let two = self.conjugate(1) * self.conjugate(2);
        let five = two * two.conjugate(2) * self.conjugate(5);
        Some(five * (five * self).0[0].inverse()?)
    }

    /// This to the power of p^`times`.
    fn conjugate(self, times: usize) -> Sextic {
        Sextic(array::from_fn(|at| self.0[at] * SIXTH_ROOTS.0[at * times % 6]))
    }
}

/// A sum of a few products, with one reduction.
#[inline(always)]
fn dot<const N: usize>(left: [Belt; N], right: [Belt; N]) -> Belt {
    let (mut sum, mut carries) = (0u128, 0);
    for at in 0..N {
        let carry;
        (sum, carry) =
            sum.overflowing_add(u128::from(left[at].get()) * u128::from(right[at].get()));
        carries += u64::from(carry);
    }
    // 2^128 is -2^32.
    Belt::reduce(sum) - Belt::wrapping(carries << 32)
}

impl Add for Sextic {
    type Output = Sextic;

    #[inline(always)]
    fn add(self, other: Sextic) -> Sextic {
        Sextic(array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

impl Sub for Sextic {
    type Output = Sextic;

    #[inline(always)]
    fn sub(self, other: Sextic) -> Sextic {
        Sextic(array::from_fn(|at| self.0[at] - other.0[at]))
    }
}

impl Neg for Sextic {
    type Output = Sextic;

    #[inline(always)]
    fn neg(self) -> Sextic {
        Sextic::ZERO - self
    }
}

impl Mul<Belt> for Sextic {
    type Output = Sextic;

    #[inline(always)]
    fn mul(self, scale: Belt) -> Sextic {
        Sextic(self.0.map(|belt| belt * scale))
    }
}

impl Mul for Sextic {
    type Output = Sextic;

    fn mul(self, Sextic([a, b, c, d, e, f]): Sextic) -> Sextic {
        let [b7, c7, d7, e7, f7] = [b, c, d, e, f].map(|belt| belt * SEVEN);
        Sextic([
            dot(self.0, [a, f7, e7, d7, c7, b7]),
            dot(self.0, [b, a, f7, e7, d7, c7]),
            dot(self.0, [c, b, a, f7, e7, d7]),
            dot(self.0, [d, c, b, a, f7, e7]),
            dot(self.0, [e, d, c, b, a, f7]),
            dot(self.0, [f, e, d, c, b, a]),
        ])
    }
}
