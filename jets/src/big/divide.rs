//! Division by Barrett's method: the quotient is read off a product with the divisor's reciprocal.

use fletch_vm::Refusal;

use super::Calculator;
use crate::limbs::{self, trim};

/// A reciprocal is worth making once the divisor and the quotient both have so many words.
const BARRETT_WITH_WORDS: usize = 700;
const BARRETT_WITH_IFMA: usize = 32;
/// One that is already made is worth using from so many.
const KNOWN_WITH_WORDS: usize = 500;
const KNOWN_WITH_IFMA: usize = 8;

/// A reciprocal that is kept takes a product of two remainders, or a sum of those, in one step.
const SPARE_WORDS: usize = 4;

/// The last few divisors, so that one which keeps coming back is inverted once.
#[derive(Default)]
pub struct RecentDivisors {
    entries: [Entry; 4],
    oldest: usize,
}

#[derive(Default)]
struct Entry {
    divisor: Vec<u64>,
    uses: u8,
    reciprocal: Vec<u64>,
}

impl RecentDivisors {
    const MOST_WORDS: usize = 1 << 12;
    /// A `+div` and then a `+mod` is no habit.
    const USES_BEFORE_INVERTING: u8 = 2;

    /// The reciprocal of `divisor`, if that has been used often enough.
    fn reciprocal(&mut self, with: Calculator, divisor: &[u64]) -> Result<Option<&[u64]>, Refusal> {
        let at = self.entries.iter().position(|entry| entry.divisor == divisor);
        let entry = &mut self.entries[at.unwrap_or(self.oldest)];
        if at.is_none() {
            divisor.clone_into(&mut entry.divisor);
            entry.reciprocal.clear();
            (entry.uses, self.oldest) = (0, (self.oldest + 1) % 4);
        }
        if entry.uses < Self::USES_BEFORE_INVERTING {
            entry.uses += 1;
            return Ok(None);
        }
        if entry.reciprocal.is_empty() {
            entry.reciprocal = with.reciprocal(divisor, divisor.len() + SPARE_WORDS)?;
        }
        Ok(Some(&entry.reciprocal))
    }
}

impl Calculator<'_> {
    /// The quotient and the remainder, without high zeros. `divisor` has none, and is not zero.
    pub fn quotient(self, dividend: &[u64], divisor: &[u64]) -> Result<[Vec<u64>; 2], Refusal> {
        let mut work = [dividend, &[0]].concat();
        work.resize(work.len().max(divisor.len()), 0);
        self.divide(&mut work, divisor, None)?;
        let (remainder, quotient) = work.split_at(divisor.len());
        Ok([quotient, remainder].map(|words| trim(words).to_vec()))
    }

    /// Divides in place, as [`limbs::divide`] does.
    pub fn divide(
        self,
        work: &mut [u64],
        divisor: &[u64],
        recent: Option<&mut RecentDivisors>,
    ) -> Result<(), Refusal> {
        let (len, quotient_len) = (divisor.len(), work.len() - divisor.len());
        let (known_from, barrett_from) = match self.means.ifma {
            Some(_) => (KNOWN_WITH_IFMA, BARRETT_WITH_IFMA),
            None => (KNOWN_WITH_WORDS, BARRETT_WITH_WORDS),
        };
        if len.min(quotient_len) >= known_from
            && let Some(recent) = recent.filter(|_| len <= RecentDivisors::MOST_WORDS)
            && let Some(reciprocal) = recent.reciprocal(self, divisor)?
        {
            return self.barrett(work, divisor, reciprocal);
        }
        if len.min(quotient_len) < barrett_from {
            limbs::divide(work, divisor, self.means.adx);
            return Ok(());
        }
        self.afford(len)?;
        // Two steps cost less than a reciprocal of twice the length would.
        let reciprocal = self.reciprocal(divisor, quotient_len.div_ceil(2).min(len) + 2)?;
        self.barrett(work, divisor, &reciprocal)
    }

    /// `2^(64 * (divisor.len() - 1 + len)) / divisor` in `len` words, too small by at most 3.
    fn reciprocal(self, divisor: &[u64], len: usize) -> Result<Vec<u64>, Refusal> {
        // Leaving out the low words of the divisor adds less than 1 to the quotient.
        let top = &divisor[divisor.len().saturating_sub(len + 2)..];
        let mut work = vec![u64::MAX; top.len() + len];
        work[top.len() + len - 1] = 0;
        self.divide(&mut work, top, None)?;
        work.drain(..top.len());
        limbs::subtract(&mut work, &[1]);
        Ok(work)
    }

    /// Takes as many words of the quotient at each step as `reciprocal` is good for.
    fn barrett(self, work: &mut [u64], divisor: &[u64], reciprocal: &[u64]) -> Result<(), Refusal> {
        let (len, stride) = (divisor.len(), reciprocal.len() - 2);
        let mut spare = vec![0; stride + 1 + len + 1];
        let (quotient, multiple) = spare.split_at_mut(stride + 1);
        let mut left = work.len() - len;
        while left > 0 {
            let window = &mut work[left.saturating_sub(stride)..left + len];
            left = left.saturating_sub(stride);
            let used = trim(window).len();
            if used < len {
                continue;
            }
            // With a word more of each than is needed, this is the quotient or, rarely, one less.
            let quotient = &mut quotient[..used - len + 1];
            let factors = [&window[len - 2..used], &reciprocal[stride + 1 - quotient.len()..]];
            self.multiply_part(quotient, factors, quotient.len() + 2)?;
            self.multiply_part(multiple, [quotient, divisor], 0)?;
            let remainder = &mut window[..=len];
            limbs::subtract(remainder, multiple);
            if limbs::compare(trim(remainder), divisor).is_ge() {
                limbs::subtract(remainder, divisor);
                limbs::add(quotient, &[1]);
            }
            let quotient = trim(quotient);
            window[len + quotient.len()..].fill(0);
            window[len..len + quotient.len()].copy_from_slice(quotient);
        }
        Ok(())
    }
}
