//! Element-by-element work on slices of base field elements.

use crate::lanes::{Belts, Kernel, Lanes, MAX_WIDTH};
use crate::{Belt, Field, Vectors};

/// Replaces `values` by `op` of themselves and `others`, of which there are at least as many.
#[inline(always)]
pub fn map<L: Lanes>(
    values: &mut [Belt],
    others: &[Belt],
    mut op: impl FnMut(Belts<L>, Belts<L>) -> Belts<L>,
) {
    for (values, others) in values.chunks_mut(L::WIDTH).zip(others.chunks(L::WIDTH)) {
        op(Belts::load_some(values), Belts::load_some(others)).store_some(values);
    }
}

/// Multiplies each of `values` by the one of `factors` at its place.
pub fn multiply(vectors: Vectors, values: &mut [Belt], factors: &[Belt]) {
    struct Multiply<'a>(&'a mut [Belt], &'a [Belt]);

    impl Kernel for Multiply<'_> {
        type Output = ();

        #[inline(always)]
        fn run<L: Lanes>(self) {
            map::<L>(self.0, self.1, std::ops::Mul::mul);
        }
    }
    vectors.run(Multiply(&mut values[..factors.len()], factors));
}

/// Adds `scale` times each of `terms` to the one of `sums` at its place.
pub fn add_scaled(vectors: Vectors, sums: &mut [Belt], scale: Belt, terms: &[Belt]) {
    struct AddScaled<'a>(&'a mut [Belt], Belt, &'a [Belt]);

    impl Kernel for AddScaled<'_> {
        type Output = ();

        #[inline(always)]
        fn run<L: Lanes>(self) {
            let scale = Belts::<L>::splat(self.1);
            map(
                self.0,
                self.2,
                #[inline(always)]
                |sum, term| sum + scale * term,
            );
        }
    }
    vectors.run(AddScaled(&mut sums[..terms.len()], scale, terms));
}

/// Multiplies `values` by `first`, `first * ratio`, `first * ratio^2` and so on.
pub fn scale_by_powers(vectors: Vectors, values: &mut [Belt], first: Belt, ratio: Belt) {
    struct ScaleByPowers<'a>(&'a mut [Belt], Belt, Belt);

    impl Kernel for ScaleByPowers<'_> {
        type Output = ();

        #[inline(always)]
        fn run<L: Lanes>(self) {
            let ScaleByPowers(values, first, ratio) = self;
            let mut powers = [Belt::ONE; MAX_WIDTH + 1];
            (0..L::WIDTH).for_each(|at| powers[at + 1] = powers[at] * ratio);
            let mut scale = Belts::<L>::load(&powers) * Belts::splat(first);
            for values in values.chunks_mut(L::WIDTH) {
                (Belts::load_some(values) * scale).store_some(values);
                if ratio != Belt::ONE {
                    scale = scale * Belts::splat(powers[L::WIDTH]);
                }
            }
        }
    }
    vectors.run(ScaleByPowers(values, first, ratio));
}

/// The sum of the products of `a` and `b`, as far as the shorter goes.
#[inline(always)]
pub fn dot(a: &[Belt], b: &[Belt]) -> Belt {
    let (sum, carries) = a.iter().zip(b).fold((0u128, 0u64), |(sum, carries), (a, b)| {
        let (sum, carry) = sum.overflowing_add(u128::from(a.get()) * u128::from(b.get()));
        (sum, carries + u64::from(carry))
    });
    // 2^128 is -2^32.
    Belt::reduce(sum) - Belt::reduce(u128::from(carries) << 32)
}

/// Fills `turned` with the columns of `table`, whose rows have `width` items of `size` words.
pub fn transpose<T: Copy>(table: &[T], width: usize, size: usize, turned: &mut [T]) {
    // A band of rows stays in cache while each of its columns is copied.
    const BAND: usize = 64;
    let (row_len, column_len) = (width * size, table.len() / width);
    for (at, band) in table.chunks(BAND * row_len).enumerate() {
        for (column, out) in turned.chunks_exact_mut(column_len).enumerate() {
            for part in 0..size {
                let places = out[at * BAND * size + part..].iter_mut().step_by(size);
                for (place, row) in places.zip(band.chunks_exact(row_len)) {
                    *place = row[column * size + part];
                }
            }
        }
    }
}
