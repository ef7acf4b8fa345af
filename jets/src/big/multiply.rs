//! Multiplication: by rows, by Karatsuba's three half products, or by transforms.

use std::ptr;

use fletch_vm::{Refusal, check_interrupt};
use fletch_zk::{Belt, ntt, slices};

use super::Calculator;
use crate::bit_string::{low_mask, window};
use crate::limbs::{self, trim};
use crate::limits::afford;
use crate::x86::Ifma;

/// The lengths of the shorter operand at which each method takes over from the one before.
struct Thresholds {
    karatsuba: usize,
    transform: usize,
}

const WITH_WORDS: Thresholds = Thresholds { karatsuba: 48, transform: 1500 };
const WITH_IFMA: Thresholds = Thresholds { karatsuba: 256, transform: 8000 };

/// With fewer products of words than this, or a shorter operand, vectors cost more than they save.
const IFMA_PRODUCTS: usize = 56;
const IFMA_WORDS: usize = 4;

/// A transform cannot be interrupted, and its roots of unity are kept for good. Karatsuba's method
/// splits a product that needs more points.
const MOST_POINTS: usize = 1 << 22;

impl Calculator<'_> {
    /// `a * b`, without high zeros.
    pub fn product(self, a: &[u64], b: &[u64]) -> Result<Vec<u64>, Refusal> {
        self.afford(a.len() + b.len())?;
        let mut product = vec![0; a.len() + b.len()];
        self.multiply(&mut product, a, b)?;
        product.truncate(trim(&product).len());
        Ok(product)
    }

    /// Writes `a * b` to `out`, which is zeroed and as long as both together. It is quicker if they
    /// are the same slice.
    pub fn multiply(self, out: &mut [u64], a: &[u64], b: &[u64]) -> Result<(), Refusal> {
        let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
        let ifma = self.means.ifma.filter(|_| short.len() >= IFMA_WORDS);
        let from = if ifma.is_some() { WITH_IFMA } else { WITH_WORDS };
        match ifma.filter(|_| long.len() * short.len() >= IFMA_PRODUCTS) {
            _ if short.len() >= from.karatsuba => {
                return self.multiply_long(out, long, short, from);
            }
            None => limbs::multiply(out, long, short, self.means.adx),
            Some(ifma) if long.len() <= Ifma::MOST_WORDS => ifma.multiply(out, long, short, 0),
            Some(_) => return self.in_pieces(out, long, short, Ifma::MOST_WORDS),
        }
        Ok(())
    }

    /// Fills `out` with the words of `a * b` that follow the first `skipped`. If any are skipped,
    /// the number in `out` may be one too small.
    #[inline]
    pub(super) fn multiply_part(
        self,
        out: &mut [u64],
        [a, b]: [&[u64]; 2],
        skipped: usize,
    ) -> Result<(), Refusal> {
        match self.means.ifma {
            Some(ifma) if a.len().max(b.len()) <= Ifma::MOST_WORDS => {
                ifma.multiply(out, a, b, skipped)
            }
            _ => {
                let mut whole = vec![0; a.len() + b.len()];
                self.multiply(&mut whole, a, b)?;
                out.copy_from_slice(&whole[skipped..][..out.len()]);
            }
        }
        Ok(())
    }

    fn multiply_long(
        self,
        out: &mut [u64],
        long: &[u64],
        short: &[u64],
        from: Thresholds,
    ) -> Result<(), Refusal> {
        check_interrupt(self.heap)?;
        self.afford(short.len())?;
        if short.len() >= from.transform
            && let Some(transform) = Transform::of(long.len(), short.len())
            && afford(self.heap, transform.points as u64, Transform::BYTES_A_POINT).is_ok()
        {
            self.by_transform(out, long, short, transform);
            Ok(())
        } else if short.len() <= long.len().div_ceil(2) {
            self.in_pieces(out, long, short, short.len())
        } else {
            self.karatsuba(out, long, short)
        }
    }

    /// Multiplies `short` by each `len` words of `long` in turn.
    fn in_pieces(
        self,
        out: &mut [u64],
        long: &[u64],
        short: &[u64],
        len: usize,
    ) -> Result<(), Refusal> {
        let mut product = Vec::new();
        for (index, piece) in long.chunks(len).enumerate() {
            check_interrupt(self.heap)?;
            product.clear();
            product.resize(piece.len() + short.len(), 0);
            self.multiply(&mut product, piece, short)?;
            limbs::add(&mut out[index * len..], &product);
        }
        Ok(())
    }

    fn karatsuba(self, out: &mut [u64], a: &[u64], b: &[u64]) -> Result<(), Refusal> {
        let half = a.len().div_ceil(2);
        let ((a_low, a_high), (b_low, b_high)) = (a.split_at(half), b.split_at(half));
        let (low, high) = out.split_at_mut(2 * half);
        self.multiply(low, a_low, b_low)?;
        self.multiply(high, a_high, b_high)?;

        let mut spare = vec![0; 4 * (half + 1)];
        let (sums, middle) = spare.split_at_mut(2 * (half + 1));
        let (a_sum, b_sum) = sums.split_at_mut(half + 1);
        let a_sum = limbs::sum(a_sum, a_low, a_high);
        let b_sum = if ptr::eq(a, b) { a_sum } else { limbs::sum(b_sum, b_low, b_high) };
        self.multiply(&mut middle[..a_sum.len() + b_sum.len()], a_sum, b_sum)?;
        limbs::subtract(middle, low);
        limbs::subtract(middle, high);
        limbs::add(&mut out[half..], trim(middle));
        Ok(())
    }

    /// Multiplies the operands as polynomials over the zkVM's field, and then carries.
    fn by_transform(self, out: &mut [u64], a: &[u64], b: &[u64], transform: Transform) {
        let (Transform { bits, points }, vectors) = (transform, self.means.vectors);
        let values_of = |words: &[u64]| {
            let digit = |index| Belt::wrapping(window(words, index * bits) & low_mask(bits));
            let digits = Vec::from_iter((0..(64 * words.len() as u64).div_ceil(bits)).map(digit));
            let mut values = vec![Belt::default(); points];
            ntt::evaluate(vectors, &digits, Belt::wrapping(1), &mut values);
            values
        };
        let mut values = values_of(a);
        let mut other = if ptr::eq(a, b) { values.clone() } else { values_of(b) };
        slices::multiply(vectors, &mut values, &other);
        ntt::interpolate(vectors, &values, Belt::wrapping(1), &mut other);

        let (mut columns, mut pending, mut place) = (other.iter(), 0u128, 0);
        for word in out {
            while place < 64 {
                let column = u128::from(columns.next().map_or(0, |column| column.get()));
                (pending, place) = (pending + (column << place), place + bits);
            }
            *word = pending as u64;
            (pending, place) = (pending >> 64, place - 64);
        }
    }
}

/// How operands are cut into the coefficients of polynomials.
#[derive(Clone, Copy)]
struct Transform {
    /// The width of a coefficient.
    bits: u64,
    points: usize,
}

impl Transform {
    /// Two lists of values, one of digits, and the roots of unity.
    const BYTES_A_POINT: u64 = 32;

    /// The widest coefficients for which no column of the product reaches the field's modulus.
    fn of(long_words: usize, short_words: usize) -> Option<Transform> {
        let digits = |words: usize, bits: u64| (64 * words).div_ceil(bits as usize);
        let bits =
            (16..32).rev().find(|&bits| digits(short_words, bits) <= 1 << (64 - 2 * bits))?;
        let points = (digits(long_words, bits) + digits(short_words, bits)).next_power_of_two();
        (points <= MOST_POINTS).then_some(Transform { bits, points })
    }
}
