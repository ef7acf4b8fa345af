//! The permutation in general registers.

use std::array;

use super::constants::{COLUMN, LOOKED_UP, LOOKUP, ROUND_CONSTANTS};
use super::{State, WIDTH};
use crate::Belt;

pub fn permute(state: &mut State) {
    for constants in &ROUND_CONSTANTS {
        let (mut low, mut high) = ([0; WIDTH], [0; WIDTH]);
        for (at, &x) in state.iter().enumerate() {
            let word = if at < LOOKED_UP { look_up(x.get()) } else { seventh_power(x).get() };
            (low[at], high[at]) = (i64::from(word as u32), (word >> 32) as i64);
        }
        let (low, high) = (mix(low), mix(high));
        for (at, x) in state.iter_mut().enumerate() {
            let sum = low[at] as u128 + ((high[at] as u128) << 32) + u128::from(constants[at]);
            *x = Belt::reduce(sum & ((1 << 96) - 1));
        }
    }
}

#[inline(always)]
fn look_up(word: u64) -> u64 {
    u64::from_le_bytes(word.to_le_bytes().map(|byte| LOOKUP[usize::from(byte)]))
}

#[inline(always)]
fn seventh_power(x: Belt) -> Belt {
    let square = x * x;
    (square * x) * (square * square)
}

#[inline(always)]
fn mix(x: [i64; WIDTH]) -> [i64; WIDTH] {
    #[inline(always)]
    fn fold<const N: usize>(x: &[i64]) -> ([i64; N], [i64; N]) {
        (array::from_fn(|at| x[at] + x[at + N]), array::from_fn(|at| x[at] - x[at + N]))
    }
    #[inline(always)]
    fn convolve<const N: usize>(x: [i64; N], c: [i64; N], wrap: i64) -> [i64; N] {
        let mut sums = [0; N];
        for i in 0..N {
            for j in 0..N {
                sums[i] += x[j] * c[(N + i - j) % N] * if j > i { wrap } else { 1 };
            }
        }
        sums
    }
    #[inline(always)]
    fn unfold<const N: usize>(sum: &[i64], difference: &[i64]) -> [i64; N] {
        let half = N / 2;
        array::from_fn(|at| (sum[at % half] + difference[at % half] * [1, -1][at / half]) >> 1)
    }
    let ((x8, x8n), (c8, c8n)) = (fold::<8>(&x), fold::<8>(&COLUMN));
    let ((x4, x4n), (c4, c4n)) = (fold::<4>(&x8), fold::<4>(&c8));
    let cyclic: [i64; 8] = unfold(&convolve(x4, c4, 1), &convolve(x4n, c4n, -1));
    unfold(&cyclic, &convolve(x8n, c8n, -1))
}
