//! The points of y^2 = x^3 + x + u + 395, and their multiples.

use std::iter::successors;
use std::ops::{Add, Neg};
use std::sync::LazyLock;

use super::Sextic;
use crate::Belt;

/// The prime order of the generator, least significant word first.
pub const ORDER: [u64; 4] =
    [0xd443_623e_aed4_accf, 0x327a_a723_3015_7722, 0x563f_bf0f_990a_37b5, 0x7af2_599b_3b3f_22d0];

const CONSTANT_TERM: Sextic = Sextic::wrapping([395, 1, 0, 0, 0, 0]);

/// For each hexadecimal place of a 256-bit scalar, the generator's multiple for each digit there.
static GENERATOR_TABLE: LazyLock<Vec<[Jacobian; 16]>> = LazyLock::new(|| {
    let first = Jacobian::from(Point::GENERATOR).multiples();
    successors(Some(first), |row| Some(row[8].doubled().multiples())).take(64).collect()
});

/// A point of the curve, other than the identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    x: Sextic,
    y: Sextic,
}

impl Point {
    /// The point whose multiples are public keys.
    pub const GENERATOR: Point = Point {
        x: Sextic::wrapping([
            2754611494552410273,
            8599518745794843693,
            10526511002404673680,
            4830863958577994148,
            375185138577093320,
            12938930721685970739,
        ]),
        y: Sextic::wrapping([
            15384029202802550068,
            2774812795997841935,
            14375303400746062753,
            10708493419890101954,
            13187678623570541764,
            9990732138772505951,
        ]),
    };

    /// The point with these coordinates, if it is on the curve.
    pub fn new([x, y]: [Sextic; 2]) -> Option<Point> {
        (y.squared() == (x.squared() + Sextic::ONE) * x + CONSTANT_TERM).then_some(Point { x, y })
    }

    /// Its x and y.
    pub fn coordinates(self) -> [Sextic; 2] {
        [self.x, self.y]
    }

    /// The coefficients of x, and then of y.
    pub fn belts(self) -> impl Iterator<Item = Belt> {
        self.x.0.into_iter().chain(self.y.0)
    }

    /// Whether it is a multiple of the generator.
    pub fn is_in_subgroup(self) -> bool {
        self == Point::GENERATOR || self.scaled(&ORDER).is_identity()
    }

    /// Its multiple by `scalar`, whose least significant word is first. `None` is the identity.
    pub fn times(self, scalar: &[u64]) -> Option<Point> {
        self.scaled(scalar).affine()
    }

    pub(super) fn scaled(self, scalar: &[u64]) -> Jacobian {
        let digits = scalar.iter().flat_map(|word| (0..16).map(move |at| word >> (4 * at) & 15));
        if self == Point::GENERATOR && scalar.len() <= ORDER.len() {
            let terms = digits.zip(&*GENERATOR_TABLE).map(|(digit, row)| row[digit as usize]);
            return terms.fold(Jacobian::IDENTITY, Add::add);
        }
        let multiples = Jacobian::from(self).multiples();
        digits.rev().fold(Jacobian::IDENTITY, |sum, digit| {
            sum.doubled().doubled().doubled().doubled() + multiples[digit as usize]
        })
    }
}

impl Neg for Point {
    type Output = Point;

    fn neg(self) -> Point {
        Point { y: -self.y, ..self }
    }
}

/// The point (x / z^2, y / z^3), whose sums need no division. The identity has a zero for z.
#[derive(Clone, Copy)]
pub(super) struct Jacobian {
    x: Sextic,
    y: Sextic,
    z: Sextic,
}

impl From<Point> for Jacobian {
    fn from(Point { x, y }: Point) -> Jacobian {
        Jacobian { x, y, z: Sextic::ONE }
    }
}

impl Jacobian {
    const IDENTITY: Jacobian = Jacobian { x: Sextic::ONE, y: Sextic::ONE, z: Sextic::ZERO };

    fn is_identity(&self) -> bool {
        self.z == Sextic::ZERO
    }

    /// `None` is the identity.
    pub fn affine(self) -> Option<Point> {
        let scale = self.z.inverse()?;
        let square = scale.squared();
        Some(Point { x: self.x * square, y: self.y * square * scale })
    }

    /// Its multiples by 0 to 15.
    fn multiples(self) -> [Jacobian; 16] {
        let mut multiples = [Jacobian::IDENTITY; 16];
        for at in 1..16 {
            multiples[at] =
                if at % 2 == 0 { multiples[at / 2].doubled() } else { multiples[at - 1] + self };
        }
        multiples
    }

    /// The identity and a point of order two need no case of their own: each gives a zero for z.
    fn doubled(self) -> Jacobian {
        let Jacobian { x, y, z } = self;
        let (xx, yy2) = (x.squared(), y.squared().doubled());
        let slope = xx.doubled() + xx + z.squared().squared();
        let scaled_x = (x * yy2).doubled();
        let new_x = slope.squared() - scaled_x.doubled();
        let new_y = slope * (scaled_x - new_x) - yy2.squared().doubled();
        Jacobian { x: new_x, y: new_y, z: (y * z).doubled() }
    }
}

impl Add for Jacobian {
    type Output = Jacobian;

    fn add(self, other: Jacobian) -> Jacobian {
        if self.is_identity() || other.is_identity() {
            return if self.is_identity() { other } else { self };
        }
        let rescale = |point: Jacobian, z: Sextic| {
            let square = z.squared();
            (point.x * square, point.y * square * z)
        };
        let ((x, y), (other_x, other_y)) = (rescale(self, other.z), rescale(other, self.z));
        let (run, rise) = (other_x - x, other_y - y);
        // Opposite points have a run of zero too, and rightly get a zero for z.
        if run == Sextic::ZERO && rise == Sextic::ZERO {
            return self.doubled();
        }
        let square = run.squared();
        let (cube, scaled_x) = (square * run, square * x);
        let new_x = rise.squared() - cube - scaled_x.doubled();
        Jacobian { x: new_x, y: rise * (scaled_x - new_x) - y * cube, z: self.z * other.z * run }
    }
}
