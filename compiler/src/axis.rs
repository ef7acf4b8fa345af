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
        match fletch_vm::Prim::Peg.apply(outer, inner) {
            Some(axis) => Ok(axis),
            None => Ok(self.axis(&self.steps(outer)?.chain(self.steps(inner)?).collect::<Steps>())),
        }
    }
}
