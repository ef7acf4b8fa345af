//! The sponge, and the generator of challenges that squeezes it.

use std::array;
use std::collections::HashSet;

use super::{Digest, RADIX, RATE, State, Tip5, WIDTH, from_montgomery, to_montgomery};
use crate::{Belt, Felt, Field};

/// A sponge. Its draws are those of the Hoon's `+tog`.
#[derive(Clone, Copy, Debug)]
pub struct Sponge {
    /// The permutation.
    pub tip5: Tip5,
    /// The state.
    pub state: State,
}

impl Sponge {
    /// A sponge that has absorbed nothing.
    #[inline]
    pub fn new(tip5: Tip5) -> Sponge {
        Sponge { tip5, state: [Belt::ZERO; WIDTH] }
    }

    /// Absorbs a whole message, which is padded with a one and then zeros.
    pub fn absorb(&mut self, message: &[Belt]) {
        let (blocks, rest) = message.as_chunks();
        blocks.iter().for_each(|block| self.absorb_block(block));
        self.state[..RATE].fill(Belt::ZERO);
        self.overwrite(rest);
        self.state[rest.len()] = RADIX;
        self.tip5.permute(&mut self.state);
    }

    /// Absorbs part of a message, whose end is still to be given to [`absorb`](Sponge::absorb).
    #[inline]
    pub fn absorb_block(&mut self, block: &[Belt; RATE]) {
        self.overwrite(block);
        self.tip5.permute(&mut self.state);
    }

    #[inline(always)]
    fn overwrite(&mut self, input: &[Belt]) {
        self.state.iter_mut().zip(input).for_each(|(slot, &x)| *slot = to_montgomery(x));
    }

    /// The hash of what has been absorbed.
    #[inline]
    pub fn digest(&self) -> Digest {
        Digest::of(&self.state)
    }

    /// The next block of output.
    pub fn squeeze(&mut self) -> [Belt; RATE] {
        let output = array::from_fn(|at| from_montgomery(self.state[at]));
        self.tip5.permute(&mut self.state);
        output
    }

    /// Draws one extension field element.
    pub fn felt(&mut self) -> Felt {
        let [a, b, c, ..] = self.squeeze();
        Felt([a, b, c])
    }

    /// Draws a number below `size`, which must not be zero.
    pub fn index(&mut self, size: u64) -> u64 {
        self.squeeze()[0].get() % size
    }

    /// Draws `count` numbers below `size` that differ modulo `reduced_size`, if there are so many.
    pub fn indices(&mut self, count: usize, size: u64, reduced_size: u64) -> Option<Vec<u64>> {
        if count as u64 > size.min(reduced_size) {
            return None;
        }
        let (mut indices, mut residues) = (Vec::new(), HashSet::new());
        while indices.len() < count {
            let index = self.index(size);
            if residues.insert(index % reduced_size) {
                indices.push(index);
            }
        }
        Some(indices)
    }
}
