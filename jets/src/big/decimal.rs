//! Conversion to and from base 10^19, by halves.

use fletch_vm::Refusal;

use super::Calculator;
use crate::limbs::{self, trim};

/// The decimal digits that one word can hold.
pub const DIGITS_IN_WORD: usize = 19;
const BASE: u64 = 10u64.pow(DIGITS_IN_WORD as u32);

/// So many places are converted one at a time.
const FEW_PLACES: usize = 32;

impl Calculator<'_> {
    /// The places of `number` in base 10^19, lowest first, without high zeros.
    pub fn to_decimal(self, number: &[u64]) -> Result<Vec<u64>, Refusal> {
        self.afford(number.len())?;
        let mut places = vec![0; (64 * number.len()).div_ceil(BASE.ilog2() as usize)];
        let powers = self.powers(places.len())?;
        self.split(number.to_vec(), &powers, &mut places)?;
        places.truncate(trim(&places).len());
        Ok(places)
    }

    /// The number with these places.
    pub fn decimal_value(self, places: &[u64]) -> Result<Vec<u64>, Refusal> {
        self.afford(places.len())?;
        self.join(places, &self.powers(places.len())?)
    }

    /// The base to the power of 1, 2, 4 and so on, as far as halving so many places needs.
    fn powers(self, places: usize) -> Result<Vec<Vec<u64>>, Refusal> {
        let mut powers = vec![vec![BASE]];
        while places > FEW_PLACES && 1 << powers.len() < places {
            let last = &powers[powers.len() - 1];
            powers.push(self.product(last, last)?);
        }
        Ok(powers)
    }

    fn split(
        self,
        mut number: Vec<u64>,
        powers: &[Vec<u64>],
        places: &mut [u64],
    ) -> Result<(), Refusal> {
        if places.len() <= FEW_PLACES {
            // Each division leaves its remainder below its quotient, which is where that belongs.
            number.resize(places.len() + 1, 0);
            for at in 0..places.len() {
                limbs::divide(&mut number[at..], &[BASE], None);
            }
            places.copy_from_slice(&number[..places.len()]);
            return Ok(());
        }
        let level = (places.len() - 1).ilog2() as usize;
        let [quotient, remainder] = self.quotient(&number, &powers[level])?;
        let (low, high) = places.split_at_mut(1 << level);
        self.split(remainder, powers, low)?;
        self.split(quotient, powers, high)
    }

    fn join(self, places: &[u64], powers: &[Vec<u64>]) -> Result<Vec<u64>, Refusal> {
        if places.len() <= FEW_PLACES {
            let mut number = vec![0u64; places.len()];
            for (len, &place) in places.iter().rev().enumerate() {
                let mut carry = place;
                for word in &mut number[..=len] {
                    (*word, carry) = word.carrying_mul(BASE, carry);
                }
            }
            return Ok(number);
        }
        let level = (places.len() - 1).ilog2() as usize;
        let (low, high) = places.split_at(1 << level);
        let mut number = self.product(&self.join(high, powers)?, &powers[level])?;
        number.resize(places.len(), 0);
        limbs::add(&mut number, &self.join(low, powers)?);
        Ok(number)
    }
}
