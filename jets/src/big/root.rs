//! Square roots.

use fletch_vm::Refusal;

use super::Calculator;
use crate::bit_string::{Piece, window};
use crate::limbs::{self, trim};

impl Calculator<'_> {
    /// The square root of `a` rounded down, and what remains of `a`. None has high zeros.
    pub fn root(self, a: &[u64]) -> Result<[Vec<u64>; 2], Refusal> {
        self.afford(a.len())?;
        let mut root = self.near_root(a)?;
        loop {
            let mut rest = a.to_vec();
            let square = self.product(&root, &root)?;
            if square.len() <= rest.len() && !limbs::subtract(&mut rest, &square) {
                return Ok([root, rest].map(|words| trim(&words).to_vec()));
            }
            limbs::subtract(&mut root, &[1]);
        }
    }

    /// That root, or a little more.
    fn near_root(self, a: &[u64]) -> Result<Vec<u64>, Refusal> {
        if a.len() <= 2 {
            return Ok(vec![limbs::join(window(a, 64), window(a, 0)).isqrt() as u64]);
        }
        // The root of the top half is good to half the bits, and one Newton step doubles that.
        let whole = Piece::whole(a);
        let shift = whole.bit_len() / 4 - 2;
        let mut guess = self.near_root(&whole.skip(2 * shift).to_vec())?;
        guess.push(0);
        limbs::add(&mut guess, &[1]);
        let [mut sum, _] = self.quotient(&whole.skip(shift).to_vec(), trim(&guess))?;
        let guess = Piece::whole(&*guess).at(shift).to_vec();
        sum.resize(sum.len().max(guess.len()) + 1, 0);
        limbs::add(&mut sum, &guess);
        Ok(Piece::whole(sum).skip(1).to_vec())
    }
}
