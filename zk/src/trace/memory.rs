//! The memory table: a row for each fork of the subject and the formula, breadth first.

use super::{Fingerprint, SecondRound, inverse_or_zero};
use crate::{Belt, Felt, Field};

/// The base field columns that need no challenge.
pub const BASE_WIDTH: usize = 14;
/// The extension field columns that [`extend`] gives, without the subject's.
pub const EXTENDED_WIDTH: usize = 10;
/// Those that [`mega_extend`] gives.
pub const MEGA_WIDTH: usize = 8;

/// A tree, its left half and its right half.
pub type Fork = [Fingerprint; 3];

/// The rows of fingerprints, padded to `height`. Each starts with the compressed `subject`, in the
/// versions of the protocol that have a column for it.
pub fn extend(forks: &[Fork], height: usize, subject: Option<Felt>) -> Option<Vec<Felt>> {
    let padding = std::iter::repeat_n(Fork::default(), height.checked_sub(forks.len())?);
    let mut rows = Vec::with_capacity(height * (EXTENDED_WIDTH + 1));
    for fork in forks.iter().copied().chain(padding) {
        rows.extend(subject);
        rows.extend(fork.iter().flat_map(|tree| [tree.size, tree.dyck, tree.leaf]));
        let [whole, left, right] = fork.map(|tree| tree.size - Felt::ONE);
        rows.push((whole * left * right).hoon_inverse()?);
    }
    Some(rows)
}

/// What [`mega_extend`] needs of the earlier columns.
pub struct Row {
    fork: Fork,
    /// Where the fork is in the subject, or 0 in the formula.
    axis: Belt,
    /// Whether each half is a leaf.
    is_leaf: [bool; 2],
    decodes: Belt,
    /// How often the fork and each half are read.
    reads: [Belt; 3],
}

impl Row {
    /// From the base columns, and the fingerprints that [`extend`] gave.
    pub fn new(base: &[Belt; BASE_WIDTH], fingerprints: &[Felt; 9]) -> Row {
        let [_, axis, _, _, _, _, left, right, _, _, decodes, reads @ ..] = *base;
        let fork = [0, 3, 6].map(|at| {
            let [size, dyck, leaf] = [0, 1, 2].map(|part| fingerprints[at + part]);
            Fingerprint { size, dyck, leaf }
        });
        Row { fork, axis, is_leaf: [left, right].map(|flag| flag == Belt::ZERO), decodes, reads }
    }

    /// The fork and its halves, each at its axis, unless those leave the field.
    fn places(&self, challenges: &SecondRound) -> Option<[Felt; 3]> {
        let left = self.axis.get().checked_mul(2)?;
        let axes = [self.axis, Belt::new(left)?, Belt::new(left + u64::from(left != 0))?];
        Some([0, 1, 2].map(|at| challenges.place(self.fork[at], axes[at].into())))
    }
}

/// The rows of running totals: the queue of forks still owed, and the two multisets. The first
/// `roots` rows are owed from the start.
pub fn mega_extend(
    rows: &[Row],
    roots: usize,
    subject: Felt,
    challenges: &SecondRound,
) -> Option<Vec<Felt>> {
    let SecondRound { counter, tree: [j, k, l], head: [m, n, o], tail: [w, x, _], .. } =
        *challenges;
    let (mut line, mut last, mut queue) = (counter, Felt::ONE, Felt::ZERO);
    for root in rows.get(..roots)? {
        last = last * counter;
        queue = queue + last * root.places(challenges)?[0];
    }
    let (mut decodes, mut reads) = (Felt::ZERO, Felt::ZERO);
    let mut totals = Vec::with_capacity(rows.len() * MEGA_WIDTH);
    for row in rows {
        let inverse = inverse_or_zero(queue)?;
        let first = j * line + k * last + l * queue + m * inverse;
        let second = n * line + o * last + w * queue + x * inverse;
        let check = first * second * (first + second) * inverse;
        totals.extend([line, last, queue, inverse, queue * inverse, decodes, reads, check]);

        let ([whole, left, right], places) = (row.fork, row.places(challenges)?);
        decodes = decodes + challenges.decode(whole, left, right)? * row.decodes;
        reads = reads + challenges.read(subject, places[0])? * row.reads[0];
        queue = queue - places[0] * line;
        line = line * counter;
        for (half, &place) in places.iter().enumerate().skip(1) {
            if row.is_leaf[half - 1] {
                reads = reads + challenges.read(subject, place)? * row.reads[half];
            } else {
                last = last * counter;
                queue = queue + last * place;
            }
        }
    }
    Some(totals)
}
