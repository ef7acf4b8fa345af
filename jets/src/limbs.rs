//! Schoolbook arithmetic on little-endian words, straight from and into the heap.

use std::array;
use std::cmp::Ordering;

/// Adds or subtracts two words and a carry.
trait Step: Fn(u64, u64, bool) -> (u64, bool) + Copy {}

impl<F: Fn(u64, u64, bool) -> (u64, bool) + Copy> Step for F {}

#[inline(always)]
fn widening_mul(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[inline(always)]
fn split(wide: u128) -> (u64, u64) {
    ((wide >> 64) as u64, wide as u64)
}

/// Compares two numbers that have no high zero words.
#[inline]
pub fn compare(a: &[u64], b: &[u64]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

/// Adds `b` to `a`, which is no shorter, and gives the carry out of the top.
pub fn add(a: &mut [u64], b: &[u64]) -> bool {
    ripple(a, b, u64::carrying_add)
}

/// Takes `b` from `a`, which is no shorter, and gives the borrow out of the top.
pub fn subtract(a: &mut [u64], b: &[u64]) -> bool {
    ripple(a, b, u64::borrowing_sub)
}

#[inline(always)]
fn ripple(a: &mut [u64], b: &[u64], step: impl Step) -> bool {
    let (low, high) = a.split_at_mut(b.len());
    let mut carry = false;
    for (a, &b) in low.iter_mut().zip(b) {
        (*a, carry) = step(*a, b, carry);
    }
    carry
        && high.iter_mut().all(|a| {
            (*a, carry) = step(*a, 0, true);
            carry
        })
}

/// Applies `step`, an addition or a subtraction, to the low words of `total` and `a * factor`. Gives
/// the word that is carried out of them.
#[inline(always)]
fn ripple_product(total: &mut [u64], a: &[u64], factor: u64, step: impl Step) -> u64 {
    let (blocks, rest) = a.as_chunks::<4>();
    let (total_blocks, total_rest) = total[..a.len()].as_chunks_mut();
    let mut carry = 0;
    for (total, a) in total_blocks.iter_mut().zip(blocks) {
        carry = ripple_block(total, a, factor, carry, step);
    }
    for (total, a) in total_rest.iter_mut().zip(rest) {
        carry = ripple_block(array::from_mut(total), array::from_ref(a), factor, carry, step);
    }
    carry
}

/// Multiplying clobbers the carry flag, so all of a block's products come before its two ripples.
#[inline(always)]
fn ripple_block<const N: usize>(
    total: &mut [u64; N],
    a: &[u64; N],
    factor: u64,
    mut above: u64,
    step: impl Step,
) -> u64 {
    let halves = a.map(|a| split(widening_mul(a, factor)));
    let (mut product, mut carry) = ([0; N], false);
    for (word, (high, low)) in product.iter_mut().zip(halves) {
        (*word, carry) = low.carrying_add(above, carry);
        above = high;
    }
    above += u64::from(carry);
    carry = false;
    for (total, word) in total.iter_mut().zip(product) {
        (*total, carry) = step(*total, word, carry);
    }
    above + u64::from(carry)
}

#[inline(always)]
fn add_product(sum: &mut [u64], a: &[u64], factor: u64) -> u64 {
    ripple_product(sum, a, factor, u64::carrying_add)
}

/// Writes `a * b` to `out`, which is zeroed and as long as both together.
pub fn multiply(out: &mut [u64], a: &[u64], b: &[u64]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    for (row, &factor) in short.iter().enumerate() {
        out[row + long.len()] = add_product(&mut out[row..], long, factor);
    }
}

/// Writes `a * a` to `out`, which is zeroed and twice as long. Each cross product is made once.
pub fn square(out: &mut [u64], a: &[u64]) {
    for (row, &factor) in a.iter().enumerate() {
        out[row + a.len()] = add_product(&mut out[2 * row + 1..], &a[row + 1..], factor);
    }
    let (mut shifted_out, mut carry) = (0, false);
    for ([low, high], &word) in out.as_chunks_mut().0.iter_mut().zip(a) {
        let doubled = join(*high, *low) << 1 | shifted_out;
        shifted_out = u128::from(*high >> 63);
        let sum;
        (sum, carry) = doubled.carrying_add(widening_mul(word, word), carry);
        (*high, *low) = split(sum);
    }
}

/// A word with its top bit set, and the means to divide by it with two multiplications.
///
/// This is algorithm 4 of Möller and Granlund, "Improved division by invariant integers".
#[derive(Clone, Copy)]
struct Reciprocal {
    divisor: u64,
    inverse: u64,
}

impl Reciprocal {
    fn of(divisor: u64) -> Reciprocal {
        Reciprocal { divisor, inverse: (join(!divisor, u64::MAX) / u128::from(divisor)) as u64 }
    }

    /// The quotient and remainder of two words, of which `high` is below the divisor.
    #[inline(always)]
    fn divide(self, high: u64, low: u64) -> (u64, u64) {
        let (guess, fraction) = split(widening_mul(self.inverse, high) + join(high, low));
        let mut quotient = guess.wrapping_add(1);
        let mut rest = low.wrapping_sub(quotient.wrapping_mul(self.divisor));
        if rest > fraction {
            (quotient, rest) = (quotient.wrapping_sub(1), rest.wrapping_add(self.divisor));
        }
        if rest >= self.divisor { (quotient + 1, rest - self.divisor) } else { (quotient, rest) }
    }
}

/// Divides in place, by Knuth's algorithm D. The remainder is left in the low `divisor.len()` words
/// of `work`, and the quotient above it.
///
/// The top bit of `divisor` must be set, and its top word must exceed that of `work`.
pub fn divide(work: &mut [u64], divisor: &[u64]) {
    let len = divisor.len();
    let top = Reciprocal::of(divisor[len - 1]);
    for at in (0..work.len() - len).rev() {
        let window = &mut work[at..=at + len];
        if let [low, high] = window {
            (*high, *low) = top.divide(*high, *low);
            continue;
        }
        let mut digit = estimate([window[len], window[len - 1], window[len - 2]], top, divisor);
        if ripple_product(window, divisor, digit, u64::borrowing_sub) > window[len] {
            add(&mut window[..len], divisor);
            digit -= 1;
        }
        window[len] = digit;
    }
}

/// The next word of the quotient, or one more, from the top words of the remainder.
#[inline(always)]
fn estimate([high, middle, low]: [u64; 3], top: Reciprocal, divisor: &[u64]) -> u64 {
    let (mut digit, mut rest) = if high == top.divisor {
        (u64::MAX, middle.checked_add(top.divisor))
    } else {
        let (digit, rest) = top.divide(high, middle);
        (digit, Some(rest))
    };
    while let Some(word) = rest
        && widening_mul(digit, divisor[divisor.len() - 2]) > join(word, low)
    {
        (digit, rest) = (digit - 1, word.checked_add(top.divisor));
    }
    digit
}
