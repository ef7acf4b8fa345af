//! Axes of any size, as the steps that they stand for.

use fletch_noun::{Noun, Path, Side};
use smallvec::SmallVec;

use crate::{Problem, Result, Store};

/// The steps from the root to an axis.
pub type Steps = SmallVec<[Side; 64]>;

pub const ROOT: Noun = Noun::direct(1);
pub const HEAD: Noun = Noun::direct(2);
pub const TAIL: Noun = Noun::direct(3);

impl Store {
    /// The steps to `axis`, which Hoon's compiler needs to be more than 0.
    #[inline]
    pub(crate) fn steps(&self, axis: Noun) -> Result<Path<'_>> {
        self.path(axis).ok_or_else(|| Problem::Crash("axis-zero").into())
    }

    /// The axis that `steps` lead to.
    pub(crate) fn axis(&self, steps: &[Side]) -> Noun {
        if steps.len() < 63 {
            return Noun::direct(steps.iter().fold(1, |axis, &side| axis << 1 | side.of((0, 1))));
        }
        let mut words = SmallVec::<[u64; 4]>::from_elem(0, steps.len() / 64 + 1);
        for (bit, side) in steps.iter().rev().chain([&Side::Tail]).enumerate() {
            words[bit / 64] |= side.of((0, 1)) << (bit % 64);
        }
        self.keep(self.atom_from_words(&words))
    }

    /// `+peg`
    #[inline]
    pub(crate) fn peg(&self, outer: Noun, inner: Noun) -> Result {
        fletch_vm::Prim::Peg.apply(outer, inner).map_or_else(|| self.wide_peg(outer, inner), Ok)
    }

    /// It works by words, since every field of a long tuple needs one.
    fn wide_peg(&self, outer: Noun, inner: Noun) -> Result {
        let (_, steps) = (self.steps(outer)?, self.steps(inner)?.len());
        let (high, low) = self.words(outer).zip(self.words(inner)).ok_or(Problem::Malformed)?;
        let (at, shift) = (steps / 64, steps % 64);
        let mut words = SmallVec::<[u64; 4]>::from_slice(&low);
        words.resize(at + high.len() + 1, 0);
        words[at] ^= 1 << shift;
        for (index, &word) in high.iter().enumerate() {
            let wide = u128::from(word) << shift;
            words[at + index] |= wide as u64;
            words[at + index + 1] |= (wide >> 64) as u64;
        }
        Ok(self.keep(self.atom_from_words(&words)))
    }
}
