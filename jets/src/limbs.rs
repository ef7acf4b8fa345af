//! Schoolbook arithmetic on little-endian words, straight from and into the heap.

use std::cmp::Ordering;
use std::hint::{cold_path, select_unpredictable};
use std::{array, ptr};

use crate::x86::Adx;

/// The longest operand whose loops are unrolled.
pub const FEW_WORDS: usize = 6;

/// From so many words, a square repays the extra pass that doubles its cross products.
const SQUARE_WORDS: usize = 17;

/// Evaluates `$body` in a copy that knows the length of `$words`, if that is at most [`FEW_WORDS`].
/// Such a copy is better off without `$adx`.
macro_rules! unrolled {
    ($words:ident, $adx:ident => $body:expr) => { unrolled!($words, $adx => $body, 1 2 3 4 5 6) };
    ($words:ident, $adx:ident => $body:expr, $($len:literal)*) => {
        match $words.len() {
            $($len => {
                let ($words, $adx) = (&$words[..$len], None);
                $body
            })*
            _ => $body,
        }
    };
}

/// Adds or subtracts two words and a carry.
trait Step: Fn(u64, u64, bool) -> (u64, bool) + Copy {}

impl<F: Fn(u64, u64, bool) -> (u64, bool) + Copy> Step for F {}

#[inline(always)]
fn widening_mul(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// The number with these two words.
#[inline(always)]
pub fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[inline(always)]
fn split(wide: u128) -> (u64, u64) {
    ((wide >> 64) as u64, wide as u64)
}

/// `words`, without high zeros.
#[inline]
pub fn trim(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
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

/// `a + b` without high zeros, in `out`. That is zeroed and longer than `a`, which is no shorter
/// than `b`.
pub fn sum<'out>(out: &'out mut [u64], a: &[u64], b: &[u64]) -> &'out [u64] {
    out[..a.len()].copy_from_slice(a);
    add(out, b);
    trim(out)
}

/// Takes `b` from `a`, which is no shorter, and gives the borrow out of the top.
pub fn subtract(a: &mut [u64], b: &[u64]) -> bool {
    ripple(a, b, u64::borrowing_sub)
}

#[inline(always)]
fn ripple(a: &mut [u64], b: &[u64], step: impl Step) -> bool {
    let (low, high) = a.split_at_mut(b.len());
    let mut carry = false;
    let mut run = |a: &mut [u64], b: &[u64]| {
        for (a, &b) in a.iter_mut().zip(b) {
            (*a, carry) = step(*a, b, carry);
        }
    };
    // The carry stays in its flag only between the tests of a loop.
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (low.as_chunks_mut::<8>(), b.as_chunks::<8>());
    a_blocks.iter_mut().zip(b_blocks).for_each(|(a, b)| run(a, b));
    run(a_rest, b_rest);
    carry
        && high.iter_mut().all(|a| {
            (*a, carry) = step(*a, 0, true);
            carry
        })
}

/// Adds `a * factor` to the low words of `total`, or subtracts it. Gives the word that is carried
/// out of them.
#[inline(always)]
fn row<const SUBTRACTS: bool>(total: &mut [u64], a: &[u64], factor: u64, adx: Option<Adx>) -> u64 {
    let step = |a: u64, b, carry| {
        if SUBTRACTS { a.borrowing_sub(b, carry) } else { a.carrying_add(b, carry) }
    };
    let (rest, blocks) = a.as_rchunks::<4>();
    let (total_rest, total_blocks) = total[..a.len()].as_rchunks_mut();
    let mut carry = 0;
    for at in 0..rest.len() {
        carry =
            ripple_block(array::from_mut(&mut total_rest[at]), &[rest[at]], factor, carry, step);
    }
    match adx.filter(|_| !blocks.is_empty()) {
        Some(adx) if SUBTRACTS => adx.subtract_product(total_blocks, blocks, factor, carry),
        Some(adx) => adx.add_product(total_blocks, blocks, factor, carry),
        None => {
            for at in 0..blocks.len() {
                carry = ripple_block(&mut total_blocks[at], &blocks[at], factor, carry, step);
            }
            carry
        }
    }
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
    let mut halves = [(0, 0); N];
    for at in 0..N {
        halves[at] = split(widening_mul(a[at], factor));
    }
    let (mut product, mut carry) = ([0; N], false);
    for at in 0..N {
        let (high, low) = halves[at];
        (product[at], carry) = low.carrying_add(above, carry);
        above = high;
    }
    above += u64::from(carry);
    carry = false;
    for at in 0..N {
        (total[at], carry) = step(total[at], product[at], carry);
    }
    above + u64::from(carry)
}

/// Writes `a * b` to `out`, which is zeroed and as long as both together.
pub fn multiply(out: &mut [u64], a: &[u64], b: &[u64], adx: Option<Adx>) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if ptr::eq(a, b) && a.len() >= SQUARE_WORDS {
        return square(out, a, adx);
    }
    unrolled!(long, adx => for (at, &factor) in short.iter().enumerate() {
        out[at + long.len()] = row::<false>(&mut out[at..], long, factor, adx);
    })
}

/// Writes `a * a` to `out`, which is zeroed and twice as long. Each cross product is made once.
fn square(out: &mut [u64], a: &[u64], adx: Option<Adx>) {
    for (at, &factor) in a.iter().enumerate() {
        out[at + a.len()] = row::<false>(&mut out[2 * at + 1..], &a[at + 1..], factor, adx);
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

/// The top word of `high` and `low`, once they are shifted left.
#[inline(always)]
fn funnel(high: u64, low: u64, shift: u32) -> u64 {
    split(join(high, low) << (shift % 64)).0
}

/// A word with its top bit set, and the means to divide by it with two multiplications.
///
/// This and [`WideReciprocal`] are algorithms 4 to 6 of Möller and Granlund, "Improved division by
/// invariant integers".
#[derive(Clone, Copy)]
struct Reciprocal {
    divisor: u64,
    inverse: u64,
}

impl Reciprocal {
    #[inline]
    fn of(divisor: u64) -> Reciprocal {
        Reciprocal { divisor, inverse: (join(!divisor, u64::MAX) / u128::from(divisor)) as u64 }
    }

    /// The quotient and remainder of two words, of which `high` is below the divisor.
    #[inline(always)]
    fn divide(self, high: u64, low: u64) -> (u64, u64) {
        let (guess, fraction) = split(widening_mul(self.inverse, high) + join(high, low));
        let rest = low.wrapping_sub(guess.wrapping_add(1).wrapping_mul(self.divisor));
        let (quotient, rest) = select_unpredictable(
            rest > fraction,
            (guess, rest.wrapping_add(self.divisor)),
            (guess.wrapping_add(1), rest),
        );
        if rest >= self.divisor {
            cold_path();
            return (quotient + 1, rest - self.divisor);
        }
        (quotient, rest)
    }
}

/// The same for a divisor of two words.
#[derive(Clone, Copy)]
struct WideReciprocal {
    divisor: u128,
    inverse: u64,
}

impl WideReciprocal {
    #[inline]
    fn of(high: u64, low: u64) -> WideReciprocal {
        // The inverse of the high word is too large by one for each time that the divisor must be
        // taken from their product, to bring that below 2^192.
        let inverse = Reciprocal::of(high).inverse;
        let (rest, over) = high.wrapping_mul(inverse).overflowing_add(low);
        let excess = u64::from(over) + u64::from(over & (rest >= high));
        let (inverse, rest) = (inverse - excess, rest.wrapping_sub(high.wrapping_mul(excess)));
        let (divisor, (carried, below)) = (join(high, low), split(widening_mul(inverse, low)));
        let (rest, over) = rest.overflowing_add(carried);
        let excess = u64::from(over) + u64::from(over & (join(rest, below) >= divisor));
        WideReciprocal { divisor, inverse: inverse - excess }
    }

    /// The quotient of three words, or the largest word if that is less.
    #[inline(always)]
    fn divide(self, [high, middle, low]: [u64; 3]) -> u64 {
        if join(high, middle) >= self.divisor {
            cold_path();
            return u64::MAX;
        }
        let (guess, fraction) = split(widening_mul(self.inverse, high) + join(high, middle));
        let taken = self.divisor.wrapping_mul(guess.into()).wrapping_add(self.divisor);
        let rest = join(middle, low).wrapping_sub(taken);
        let (quotient, rest) = select_unpredictable(
            split(rest).0 >= fraction,
            (guess, rest.wrapping_add(self.divisor)),
            (guess.wrapping_add(1), rest),
        );
        if rest >= self.divisor {
            cold_path();
            return quotient + 1;
        }
        quotient
    }
}

/// Divides in place. The remainder is left in the low `divisor.len()` words of `work`, and the
/// quotient above it.
///
/// The top word of `divisor` must exceed that of `work`.
pub fn divide(work: &mut [u64], divisor: &[u64], adx: Option<Adx>) {
    unrolled!(divisor, adx => match *divisor {
        [word] => divide_by_word(work, word),
        _ => divide_by_words(work, divisor, adx),
    })
}

fn divide_by_word(work: &mut [u64], divisor: u64) {
    let shift = divisor.leading_zeros();
    let reciprocal = Reciprocal::of(divisor << shift);
    let mut rest = work[work.len() - 1] << shift;
    for at in (1..work.len()).rev() {
        let (high, low) = (rest | funnel(0, work[at - 1], shift), work[at - 1] << shift);
        (work[at], rest) = reciprocal.divide(high, low);
    }
    work[0] = rest >> shift;
}

/// Knuth's algorithm D, but only the words that a digit is estimated from are shifted.
#[inline(always)]
fn divide_by_words(work: &mut [u64], divisor: &[u64], adx: Option<Adx>) {
    let (len, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    let shifted = |words: &[u64], at: usize| {
        funnel(words[at], at.checked_sub(1).map_or(0, |below| words[below]), shift)
    };
    let top = WideReciprocal::of(shifted(divisor, len - 1), shifted(divisor, len - 2));
    for at in (0..work.len() - len).rev() {
        let window = &mut work[at..][..=len];
        // This is the digit, or one more.
        let mut digit =
            top.divide([shifted(window, len), shifted(window, len - 1), shifted(window, len - 2)]);
        if row::<true>(window, divisor, digit, adx) > window[len] {
            add(&mut window[..len], divisor);
            digit -= 1;
        }
        window[len] = digit;
    }
}
