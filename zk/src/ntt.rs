//! Number-theoretic transforms: between a polynomial's coefficients and its values on a coset.
//!
//! The coset of `len` points with some `offset` is `offset * ω^i` in order of `i`, where `ω` is
//! [`Belt::root_of_unity`]. So `len` must be a power of two up to 2^32, or these functions panic.

use std::sync::OnceLock;

use crate::lanes::{Belts, Kernel, Lanes, MAX_WIDTH};
use crate::{Belt, Field, Tuning, Vectors, slices};

/// So many elements fit in the first-level cache, with their twiddles.
const BLOCK: usize = 2048;

/// Fills `values` with those of a polynomial that has no more coefficients than that.
pub fn evaluate(vectors: Vectors, coefficients: &[Belt], offset: Belt, values: &mut [Belt]) {
    assert!(values.len().is_power_of_two() && coefficients.len() <= values.len());
    if offset != Belt::ONE {
        let mut shifted = coefficients.to_vec();
        slices::scale_by_powers(vectors, &mut shifted, Belt::ONE, offset);
        return evaluate(vectors, &shifted, Belt::ONE, values);
    }
    // The stages that would combine each coefficient with zeros only repeat it.
    let len = coefficients.len().next_power_of_two();
    let repeats = values.len() / len;
    let coefficient = |at| coefficients.get(reverse(at, len)).copied().unwrap_or_default();
    if repeats == 1 {
        values.iter_mut().enumerate().for_each(|(at, value)| *value = coefficient(at));
    } else {
        values.chunks_mut(repeats).enumerate().for_each(|(at, run)| run.fill(coefficient(at)));
    }
    let vectors = if values.len() < 2 * MAX_WIDTH { Vectors::Portable } else { vectors };
    vectors.run(Stages { values, done: repeats });
}

/// Fills `coefficients` with those of the polynomial that has `values`, and then zeros.
///
/// # Panics
/// If `offset` is zero.
pub fn interpolate(vectors: Vectors, values: &[Belt], offset: Belt, coefficients: &mut [Belt]) {
    evaluate(vectors, values, Belt::ONE, coefficients);
    coefficients[1..].reverse();
    // A power of two divides p - 1, so its inverse is -(p - 1) / len.
    let share = -Belt::wrapping((Belt::MODULUS - 1) / coefficients.len() as u64);
    let ratio = if offset == Belt::ONE { Some(offset) } else { offset.inverse() };
    slices::scale_by_powers(vectors, coefficients, share, ratio.expect("a coset has no zero"));
}

/// Fills `values` with those of each polynomial in turn, `len` for each.
pub fn evaluate_each(
    tuning: Tuning,
    polynomials: &[&[Belt]],
    offset: Belt,
    len: usize,
    values: &mut [Belt],
) {
    tuning.share(values.len(), values.chunks_mut(len).zip(polynomials), |(values, polynomial)| {
        evaluate(tuning.vectors, polynomial, offset, values);
    });
}

/// Fills `coefficients` with `len` for each column of `table`, whose rows are the first values on
/// the subgroup of `len` points. The other values are zero.
pub fn interpolate_columns(tuning: Tuning, table: &[Belt], len: usize, coefficients: &mut [Belt]) {
    let width = coefficients.len() / len;
    tuning.share(coefficients.len(), coefficients.chunks_mut(len).enumerate(), |(at, out)| {
        let column = Vec::from_iter(table.iter().skip(at).step_by(width).copied());
        interpolate(tuning.vectors, &column, Belt::ONE, out);
    });
}

/// Fills `table` with a row for each point of a coset, and a column for each of the `polynomials`,
/// of which there is at least one.
///
/// The coset is split into the smallest that hold a polynomial. Each is transformed in cache with a
/// polynomial in each lane, so the table is written once and never transposed.
pub fn evaluate_as_columns(
    tuning: Tuning,
    polynomials: &[&[Belt]],
    offset: Belt,
    table: &mut [Belt],
) {
    let (size, width) = (table.len(), polynomials.len());
    let len = polynomials.iter().fold(1, |len, it| it.len().max(len)).next_power_of_two();
    let mut panels = vec![[Belt::ZERO; MAX_WIDTH]; width.div_ceil(MAX_WIDTH) * len];
    for (column, polynomial) in polynomials.iter().enumerate() {
        for (power, &coefficient) in polynomial.iter().enumerate() {
            panels[column / MAX_WIDTH * len + reverse(power, len)][column % MAX_WIDTH] =
                coefficient;
        }
    }
    let count = size / width / len;
    let mut cosets = Vec::from_iter((0..count).map(|_| Vec::with_capacity(len)));
    for (at, row) in table.chunks_exact_mut(width).enumerate() {
        cosets[at % count].push(row);
    }
    let offsets = root(size / width).powers().map(|power| offset * power);
    tuning.share(size, cosets.into_iter().zip(offsets), |(rows, offset)| {
        tuning.vectors.run(Panels { panels: &panels, offset, rows });
    });
}

fn root(order: usize) -> Belt {
    Belt::root_of_unity(order as u64).expect("a coset's size is a power of two up to 2^32")
}

/// The first half of the subgroup of `2 * half` points.
fn twiddles(half: usize) -> &'static [Belt] {
    static LEVELS: [OnceLock<Vec<Belt>>; 32] = [const { OnceLock::new() }; 32];
    LEVELS[half.ilog2() as usize].get_or_init(|| root(2 * half).powers().take(half).collect())
}

/// `index`, which is below the power of two `len`, with its bits in reverse order.
#[inline(always)]
fn reverse(index: usize, len: usize) -> usize {
    index.reverse_bits().rotate_left(len.trailing_zeros())
}

/// The powers of two from `from`, which is one of them, up to but not including `to`.
#[inline(always)]
fn doublings(from: usize, to: usize) -> impl Iterator<Item = usize> {
    (from.trailing_zeros()..to.trailing_zeros()).map(|bits| 1 << bits)
}

#[inline(always)]
fn butterfly<L: Lanes>(even: Belts<L>, odd: Belts<L>, twiddle: Belts<L>) -> (Belts<L>, Belts<L>) {
    let turned = odd * twiddle;
    (even + turned, even - turned)
}

/// Merges transforms of `done` points each, in bit-reversed order, into one.
struct Stages<'a> {
    values: &'a mut [Belt],
    done: usize,
}

impl Kernel for Stages<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Stages { values, done } = self;
        if done < L::WIDTH {
            merge_within_vectors::<L>(values, done);
        }
        let (done, block_len) = (done.max(L::WIDTH), values.len().min(BLOCK));
        for block in values.chunks_exact_mut(block_len) {
            for half in doublings(done, block_len) {
                merge::<L>(block, half);
            }
        }
        for half in doublings(done.max(block_len), values.len()) {
            merge::<L>(values, half);
        }
    }
}

/// One stage: merges neighbouring transforms of `half` points.
#[inline(always)]
fn merge<L: Lanes>(values: &mut [Belt], half: usize) {
    let twiddles = twiddles(half);
    for pair in values.chunks_exact_mut(2 * half) {
        let (evens, odds) = pair.split_at_mut(half);
        for at in (0..half).step_by(L::WIDTH) {
            let (even, odd, twiddle) = (&mut evens[at..], &mut odds[at..], &twiddles[at..]);
            let (sum, difference) =
                butterfly::<L>(Belts::load(even), Belts::load(odd), Belts::load(twiddle));
            sum.store(even);
            difference.store(odd);
        }
    }
}

/// The stages whose transforms are shorter than a vector. Unzipping two vectors rotates the bits
/// of each element's index, so it parts them by each low bit in turn, and at last restores them.
#[inline(always)]
fn merge_within_vectors<L: Lanes>(values: &mut [Belt], done: usize) {
    let mut spread = [[Belt::ZERO; MAX_WIDTH]; MAX_WIDTH];
    for half in doublings(1, L::WIDTH) {
        for (lane, twiddle) in spread[half][..L::WIDTH].iter_mut().enumerate() {
            *twiddle = twiddles(half)[lane * half / L::WIDTH];
        }
    }
    for pair in values.chunks_exact_mut(2 * L::WIDTH) {
        let (first, second) = pair.split_at_mut(L::WIDTH);
        let (mut even, mut odd) = Belts::<L>::load(first).unzip(Belts::load(second));
        for half in doublings(1, L::WIDTH) {
            (even, odd) = match half {
                _ if half < done => (even, odd),
                1 => (even + odd, even - odd),
                _ => butterfly(even, odd, Belts::load(&spread[half])),
            };
            (even, odd) = even.unzip(odd);
        }
        even.store(first);
        odd.store(second);
    }
}

/// Fills the `rows` of one coset. A panel has the coefficients of several polynomials side by side,
/// in bit-reversed order.
struct Panels<'a> {
    panels: &'a [[Belt; MAX_WIDTH]],
    offset: Belt,
    rows: Vec<&'a mut [Belt]>,
}

impl Kernel for Panels<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let (len, width) = (self.rows.len(), self.rows[0].len());
        // Merging two transforms on a coset twists each twiddle by a power of the offset.
        let mut twisted = vec![Belt::ZERO; len];
        for half in doublings(1, len) {
            let twist = Belts::<L>::splat(self.offset.pow(&[(len / half / 2) as u64]));
            slices::map(
                &mut twisted[half..2 * half],
                twiddles(half),
                #[inline(always)]
                |_, twiddle| twiddle * twist,
            );
        }
        let mut work = Vec::with_capacity(width.div_ceil(L::WIDTH) * len);
        for column in (0..width).step_by(L::WIDTH) {
            let start = work.len();
            for row in &self.panels[column / MAX_WIDTH * len..][..len] {
                work.push(Belts::<L>::load(&row[column % MAX_WIDTH..]));
            }
            for half in doublings(1, len) {
                for pair in work[start..].chunks_exact_mut(2 * half) {
                    for (at, &twiddle) in twisted[half..2 * half].iter().enumerate() {
                        (pair[at], pair[half + at]) =
                            butterfly(pair[at], pair[half + at], Belts::splat(twiddle));
                    }
                }
            }
        }
        // The rows are far apart, so each is written whole.
        for (at, row) in self.rows.iter_mut().enumerate() {
            for (panel, part) in row.chunks_mut(L::WIDTH).enumerate() {
                work[panel * len + at].store_some(part);
            }
        }
    }
}
