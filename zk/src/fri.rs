//! FRI, which shows that a codeword has low degree by committing to it and folding it, in rounds.

use crate::tip5::Digest;
use crate::{Belt, Felt, Field, Tuning, merkle, slices};

/// How a proof is made.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// How many times longer a codeword is than its polynomial.
    pub expansion: usize,
    /// How many places are opened.
    pub checks: usize,
    /// How many times shorter each round makes the codeword.
    pub folding: usize,
}

impl Parameters {
    /// The number of rounds for a codeword of `len` values, if it can be folded that often.
    pub fn rounds(self, len: usize) -> Option<u32> {
        if self.folding < 2 || !self.folding.is_power_of_two() {
            return None;
        }
        let least = self.expansion.max(self.checks.saturating_mul(4));
        let lens = std::iter::successors(Some(len), |len| Some(len / self.folding));
        let rounds = lens.take_while(|&len| len > least).count().checked_sub(1)?.max(1) as u32;
        (self.folding.checked_pow(rounds)? <= len).then_some(rounds)
    }

    /// Does one round to the values on the coset of `offset`, and gives the new offset.
    ///
    /// Each halving takes `even(x^2) + x * odd(x^2)` to `2 * (even + challenge * odd)`.
    pub fn fold(self, values: &mut Vec<Felt>, offset: Belt, challenge: Felt) -> Option<Belt> {
        let mut ratio = Belt::root_of_unity(values.len() as u64)?.inverse()?;
        let mut first = challenge * offset.inverse()?;
        for _ in 0..self.folding.ilog2() {
            let half = values.len() / 2;
            let (front, back) = values.split_at_mut(half);
            let mut factor = first;
            for (a, &b) in front.iter_mut().zip(&*back) {
                (*a, factor) = (*a + b + (*a - b) * factor, factor * ratio);
            }
            values.truncate(half);
            (first, ratio) = (first * first, ratio * ratio);
        }
        let share = Belt::wrapping(self.folding as u64).inverse()?;
        values.iter_mut().for_each(|value| *value = *value * share);
        Some(offset.pow(&[self.folding as u64]))
    }
}

/// A codeword in a Merkle tree, each of whose leaves has the values that fold into one.
pub struct Layer {
    leaves: Vec<Felt>,
    folding: usize,
    tree: Vec<Belt>,
}

impl Layer {
    /// Commits to `values`, whose number is a power of two and at least `folding`.
    pub fn commit(tuning: Tuning, values: &[Felt], folding: usize) -> Layer {
        let mut leaves = vec![Felt::ZERO; values.len()];
        slices::transpose(values, values.len() / folding, 1, &mut leaves);
        let width = folding * Felt::DEGREE;
        let tree = merkle::build_heap(tuning, Felt::as_belts(&leaves), width, Felt::DEGREE);
        Layer { leaves, folding, tree }
    }

    /// The commitment.
    pub fn root(&self) -> Digest {
        self.node(1)
    }

    /// The leaf into which the first codeword's value at `index` was folded, and its path.
    pub fn open(&self, index: usize) -> (&[Felt], Vec<Digest>) {
        let count = self.leaves.len() / self.folding;
        let path = merkle::siblings((count + index % count) as u64).map(|axis| self.node(axis));
        (&self.leaves[index % count * self.folding..][..self.folding], path.collect())
    }

    fn node(&self, axis: u64) -> Digest {
        merkle::node(&self.tree, axis).expect("the axis is within the tree")
    }
}
