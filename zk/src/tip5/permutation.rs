//! The permutation: of one state across the lanes of a vector, and of a state in each lane.
//!
//! A round substitutes each element, multiplies the state by a circulant matrix, and adds constants.
//! The matrix has 16-bit entries, so it is applied to the low and the high halves of the words
//! apart, and no sum reaches 2^52.

use std::hint::black_box;

use super::constants::{COLUMN, LOOKED_UP, LOOKUP, ROUND_CONSTANTS};
use super::{State, WIDTH};
use crate::Belt;
use crate::lanes::{Belts, Kernel, Lanes, MAX_WIDTH};

/// A loop of at most 16 turns, written out. Left to itself, the compiler keeps the state in memory.
macro_rules! unrolled {
    (for $at:ident in 0..$end:expr, $body:block) => {
        unrolled!($at $end, $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($at:ident $end:expr, $body:block $($turn:literal)*) => {$(
        if const { $turn < $end } {
            let $at: usize = $turn;
            $body
        }
    )*};
}

/// Permutes one state, as soon as can be.
pub struct One<'a>(pub &'a mut State);

/// Permutes several states, whose first elements are together, and then their second.
pub struct Several<'a>(pub &'a mut [[Belt; MAX_WIDTH]; WIDTH]);

/// Words that are loaded as vectors, none of which straddles two cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

/// The columns of the matrix.
const COLUMNS: &Aligned<[[u64; WIDTH]; WIDTH]> = &{
    let (mut columns, mut at) = ([COLUMN; WIDTH], 0);
    while at < WIDTH {
        columns[at].rotate_right(at);
        at += 1;
    }
    Aligned(columns)
};

impl Kernel for One<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        if const { L::WIDTH == 1 } {
            permute_lanes::<L>(self.0, 1)
        } else {
            permute_across::<L>(self.0)
        }
    }
}

impl Kernel for Several<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for lane in (0..MAX_WIDTH).step_by(L::WIDTH) {
            permute_lanes::<L>(&mut self.0.as_flattened_mut()[lane..], MAX_WIDTH);
        }
    }
}

/// Permutes a state whose elements are spread over the lanes of a few vectors.
#[inline(always)]
fn permute_across<L: Lanes>(belts: &mut State) {
    let mut state = [L::splat(0); WIDTH];
    unrolled!(for part in 0..WIDTH / L::WIDTH, {
        state[part] = Belts::load(&belts[part * L::WIDTH..]).get();
    });
    for constants in &ROUND_CONSTANTS {
        let mut halves = Aligned([[0; WIDTH]; 2]);
        let mut powers = seventh_powers(&state);
        let looked_up = L::load(&[!0, !0, !0, !0, 0, 0, 0, 0]);
        powers[0] = look_up(state[0]).and(looked_up).or(powers[0].and(L::splat(!0).sub(looked_up)));
        unrolled!(for part in 0..WIDTH / L::WIDTH, {
            let x = powers[part];
            x.low().store(&mut halves.0[0][part * L::WIDTH..]);
            x.shr(32).store(&mut halves.0[1][part * L::WIDTH..]);
        });
        // A word is spread over the lanes for nothing as it is loaded, but not from a register.
        let [low, high] = &black_box(&halves).0;
        // The even columns and the odd have sums of their own, to keep the multipliers busy.
        let mut sums = [[[L::splat(0); 2]; 2]; WIDTH];
        unrolled!(for part in 0..WIDTH / L::WIDTH, {
            let constant = L::load(&constants[part * L::WIDTH..]);
            sums[part][0] = [constant.low(), constant.shr(32)];
        });
        unrolled!(for from in 0..WIDTH, {
            unrolled!(for part in 0..WIDTH / L::WIDTH, {
                let column = L::load(&COLUMNS.0[from][part * L::WIDTH..]);
                let sum = &mut sums[part][from % 2];
                sum[0] = sum[0].add_small_product(column, L::splat(low[from]));
                sum[1] = sum[1].add_small_product(column, L::splat(high[from]));
            });
        });
        unrolled!(for part in 0..WIDTH / L::WIDTH, {
            let [even, odd] = sums[part];
            state[part] = recombine(even[0].add(odd[0]), even[1].add(odd[1]));
        });
    }
    unrolled!(for part in 0..WIDTH / L::WIDTH, {
        Belts::wrapping(state[part]).store(&mut belts[part * L::WIDTH..]);
    });
}

/// Permutes a state in each lane. Their elements are `stride` apart in `belts`.
#[inline(always)]
fn permute_lanes<L: Lanes>(belts: &mut [Belt], stride: usize) {
    let mut state = [L::splat(0); WIDTH];
    unrolled!(for at in 0..WIDTH, { state[at] = Belts::load(&belts[at * stride..]).get() });
    for addends in &ADDENDS {
        let (mut low, mut high) = (state, state);
        let powers = seventh_powers(&state);
        unrolled!(for at in 0..WIDTH, {
            let x = if at < LOOKED_UP { look_up(state[at]) } else { powers[at] };
            (low[at], high[at]) = (centre(x.low()), centre(x.shr(32)));
        });
        mix(&mut low);
        mix(&mut high);
        unrolled!(for at in 0..WIDTH, {
            let [to_low, to_high] = addends[at];
            state[at] = recombine(settle(low[at], to_low), settle(high[at], to_high));
        });
    }
    unrolled!(for at in 0..WIDTH, { Belts::wrapping(state[at]).store(&mut belts[at * stride..]) });
}

#[inline(always)]
fn look_up<L: Lanes>(x: L) -> L {
    Belts::wrapping(x).get().substitute(&LOOKUP)
}

/// The compiler drops those that are not used.
#[inline(always)]
fn seventh_powers<L: Lanes>(x: &[L; WIDTH]) -> [L; WIDTH] {
    let squares = products(x, x);
    products(&products(&squares, x), &products(&squares, &squares))
}

/// Each step is taken for all the elements, since a processor sees only a few products ahead.
#[inline(always)]
fn products<L: Lanes>(a: &[L; WIDTH], b: &[L; WIDTH]) -> [L; WIDTH] {
    let (mut low, mut high) = (*a, *b);
    unrolled!(for at in 0..WIDTH, { (low[at], high[at]) = a[at].mul_wide(b[at]) });
    unrolled!(for at in 0..WIDTH, { low[at] = low[at].fold(high[at]) });
    low
}

/// A word that equals `low + 2^32 * high` in the field. Both are below 2^52.
#[inline(always)]
fn recombine<L: Lanes>(low: L, high: L) -> L {
    let wrap = L::splat(u32::MAX.into());
    let small = low.add_small_product(high.shr(32), wrap);
    let sum = small.add(high.shl(32));
    sum.add_if_less(wrap, sum, small)
}

// Lanes mix their states in floating point, which has signs and a fused product where integer
// vectors have neither. Every value is an integer below 2^53, so none is rounded.

/// The float that is `half` less 2^31. The sign makes room for one more bit in the sums.
#[inline(always)]
fn centre<L: Lanes>(half: L) -> L {
    const UNIT: f64 = (1u64 << 52) as f64;
    half.or(float(UNIT)).float_sub(float(UNIT + (1u64 << 31) as f64))
}

/// For each half of each round constant, the float that [`settle`] adds. It undoes [`centre`], and
/// its 2^54 leaves a quarter of the rest of the sum in the bits of the fraction.
const ADDENDS: [[[f64; 2]; WIDTH]; ROUND_CONSTANTS.len()] = {
    let (mut addends, mut base, mut at) = ([[[0.0; 2]; WIDTH]; _], 1 << 52, 0);
    while at < WIDTH {
        (base, at) = (base + (COLUMN[at] << 31), at + 1);
    }
    at = 0;
    while at < WIDTH * addends.len() {
        let constant = ROUND_CONSTANTS[at / WIDTH][at % WIDTH];
        let [low, high] = [base + (constant as u32 as u64), base + (constant >> 32)];
        (addends[at / WIDTH][at % WIDTH], at) = ([4.0 * low as f64, 4.0 * high as f64], at + 1);
    }
    addends
};

/// A product of [`mix`] as an integer, with half of a round constant added.
#[inline(always)]
fn settle<L: Lanes>(mixed: L, addend: f64) -> L {
    mixed.float_add(float(addend)).and(L::splat((1 << 52) - 1))
}

#[inline(always)]
fn float<L: Lanes>(value: f64) -> L {
    L::splat(value.to_bits())
}

/// Four times the product with the matrix, which is a product of polynomials modulo x^16 - 1. That
/// is (x^4 - 1)(x^4 + 1)(x^8 + 1), and working modulo each factor takes 96 products, not 256.
#[inline(always)]
fn mix<L: Lanes>(x: &mut [L; WIDTH]) {
    butterflies::<L, 8>(x);
    butterflies::<L, 4>(x);
    convolve::<L, 4>(x, &const { residue(1.0, 1.0) });
    convolve::<L, 4>(&mut x[4..], &const { residue(-1.0, 1.0) });
    convolve::<L, 8>(&mut x[8..], &const { residue(-1.0, 2.0) });
    butterflies::<L, 4>(x);
    butterflies::<L, 8>(x);
}

/// Replaces the first `N` and the next `N` by their sums and their differences.
#[inline(always)]
fn butterflies<L: Lanes, const N: usize>(x: &mut [L]) {
    unrolled!(for at in 0..N, {
        (x[at], x[at + N]) = (x[at].float_add(x[at + N]), x[at].float_sub(x[at + N]));
    });
}

/// The matrix that multiplies by `scale` times the column, modulo x^N - `wrap`.
const fn residue<const N: usize>(wrap: f64, scale: f64) -> [[f64; N]; N] {
    let (mut matrix, mut at) = ([[0.0; N]; N], 0);
    while at < N * WIDTH {
        let (from, power) = (at / WIDTH, at / WIDTH + at % WIDTH);
        let sign = if power / N % 2 == 1 { wrap } else { 1.0 };
        matrix[power % N][from] += sign * scale * COLUMN[at % WIDTH] as f64;
        at += 1;
    }
    matrix
}

#[inline(always)]
fn convolve<L: Lanes, const N: usize>(x: &mut [L], matrix: &[[f64; N]]) {
    let mut sums = [x[0]; WIDTH];
    unrolled!(for from in 0..N, {
        unrolled!(for to in 0..N, {
            let entry = float(matrix[to][from]);
            sums[to] = match from {
                0 => x[from].float_mul(entry),
                _ => sums[to].float_add_product(x[from], entry),
            };
        });
    });
    unrolled!(for to in 0..N, { x[to] = sums[to] });
}
