//! Many hashes at once, one in each lane.

use std::array;

use super::permutation::Several;
use super::{Digest, RADIX, RATE, Tip5, WIDTH, from_montgomery, to_montgomery};
use crate::lanes::MAX_WIDTH;
use crate::{Belt, Field};

/// With fewer hashes than this, most lanes would be idle, and one at a time is faster.
const FEWEST: usize = 4;

#[repr(align(64))]
struct States([[Belt; MAX_WIDTH]; WIDTH]);

impl States {
    #[inline(always)]
    fn overwrite(&mut self, lane: usize, from: usize, input: &[Belt]) {
        self.0[from..].iter_mut().zip(input).for_each(|(row, &x)| row[lane] = to_montgomery(x));
    }

    #[inline(always)]
    fn digest(&self, lane: usize) -> Digest {
        Digest(array::from_fn(|at| from_montgomery(self.0[at][lane])))
    }
}

impl Tip5 {
    #[inline(never)]
    fn permute_several(self, states: &mut States) {
        self.vectors.run(Several(&mut states.0))
    }

    /// Replaces each of `digests` by the [hash](Tip5::hash_pair) of the two that `pair` gives for
    /// its index and its value.
    pub fn hash_pairs(self, digests: &mut [Digest], pair: impl Fn(usize, Digest) -> [Digest; 2]) {
        for (first, batch) in (0..).step_by(MAX_WIDTH).zip(digests.chunks_mut(MAX_WIDTH)) {
            if batch.len() < FEWEST {
                for (index, digest) in (first..).zip(batch) {
                    let [left, right] = pair(index, *digest);
                    *digest = self.hash_pair(left, right);
                }
                return;
            }
            let mut states = States([[RADIX; _]; _]);
            for (lane, &digest) in batch.iter().enumerate() {
                let [left, right] = pair(first + lane, digest);
                states.overwrite(lane, 0, &left.0);
                states.overwrite(lane, Digest::LEN, &right.0);
            }
            self.permute_several(&mut states);
            batch.iter_mut().enumerate().for_each(|(lane, digest)| *digest = states.digest(lane));
        }
    }

    /// Fills `digests` with the [hash](Tip5::hash_varlen) of each row of `table`.
    pub fn hash_each(self, digests: &mut [Digest], table: &[Belt], width: usize) {
        for (batch, rows) in digests.chunks_mut(MAX_WIDTH).zip(table.chunks(MAX_WIDTH * width)) {
            let rows = rows.chunks_exact(width);
            if batch.len() < FEWEST {
                return batch
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(it, row)| *it = self.hash_varlen(row));
            }
            let mut states = States([[Belt::ZERO; _]; _]);
            for start in (0..=width).step_by(RATE) {
                let len = RATE.min(width - start);
                if len < RATE {
                    states.0[len..RATE].fill([Belt::ZERO; _]);
                    states.0[len] = [RADIX; _];
                }
                for (lane, row) in rows.clone().enumerate() {
                    states.overwrite(lane, 0, &row[start..start + len]);
                }
                self.permute_several(&mut states);
            }
            batch.iter_mut().enumerate().for_each(|(lane, digest)| *digest = states.digest(lane));
        }
    }
}
