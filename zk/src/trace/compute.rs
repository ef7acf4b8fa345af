//! The compute table: a row for each formula that is evaluated, then padding.

use super::{Fingerprint, SecondRound, inverse_or_zero};
use crate::{Felt, Field};

/// The extension field columns that [`extend`] gives.
pub const EXTENDED_WIDTH: usize = 55;
/// Those that [`mega_extend`] gives.
pub const MEGA_WIDTH: usize = 6;

/// The operation that makes a cell of two products.
pub const CONS: u64 = 9;

/// A subject, a formula and its product.
pub type Call = [Fingerprint; 3];

/// One evaluation of a formula.
pub struct Step {
    /// The Nock operation, or [`CONS`].
    pub op: u64,
    /// The evaluation itself.
    pub call: Call,
    /// Those that it needs, at most three.
    pub needs: Vec<Call>,
    /// The formula's head and tail, then those of that tail, as far as the operation has parts.
    pub splits: Vec<[Fingerprint; 2]>,
    /// Whether it reads a proper part of the subject.
    pub reads: bool,
}

impl Step {
    fn need(&self, at: usize) -> Call {
        self.needs.get(at).copied().unwrap_or([Fingerprint::EMPTY; 3])
    }

    fn split(&self, at: usize) -> [Fingerprint; 2] {
        self.splits.get(at).copied().unwrap_or([Fingerprint::EMPTY; 2])
    }

    /// The inverse that shows something about this operation not to be zero.
    fn witness(&self, challenges: &SecondRound) -> Option<Felt> {
        let ([subject, _, product], [.., first], [.., second]) =
            (self.call, self.need(0), self.need(1));
        match self.op {
            0 => inverse_or_zero(self.split(0)[1].leaf - Felt::ONE),
            3 => inverse_or_zero(challenges.first.point.value - first.size),
            5 => {
                let [first, second] =
                    [first, second].map(|it| it.compress(challenges.first.subject));
                (first - second + Felt::ONE - product.leaf).hoon_inverse()
            }
            8 => (subject.size * second.size).hoon_inverse(),
            CONS => (first.size * second.size).hoon_inverse(),
            _ => Some(Felt::ONE),
        }
    }
}

/// The rows of fingerprints, padded to `height`.
pub fn extend(steps: &[Step], height: usize) -> Option<Vec<Felt>> {
    let mut rows = Vec::with_capacity(height * EXTENDED_WIDTH);
    (steps.len() <= height).then_some(())?;
    for step in steps {
        let calls = [step.call, step.need(0), step.need(1), step.need(2)];
        let splits = [0, 1, 2].map(|at| step.split(at));
        let trees = calls.as_flattened().iter().chain(splits.as_flattened());
        rows.extend(trees.flat_map(|tree| [tree.size, tree.leaf, tree.dyck]));
        rows.push((splits[0][0].size * splits[1][0].size * splits[1][1].size).hoon_inverse()?);
    }
    rows.resize(height * EXTENDED_WIDTH, Felt::ZERO);
    Some(rows)
}

/// The rows of running totals: the stack of calls still owed, and the two multisets.
pub fn mega_extend(steps: &[Step], height: usize, challenges: &SecondRound) -> Option<Vec<Felt>> {
    let counter = challenges.counter;
    let compress = |call: Call| {
        let weighted = call.iter().zip(challenges.head);
        weighted.fold(Felt::ZERO, |sum, (tree, by)| sum + tree.compress(challenges.tree) * by)
    };
    let mut rows = Vec::with_capacity(height * MEGA_WIDTH);
    let (mut line, mut top, mut stack) =
        (counter, counter, counter * compress(steps.first()?.call));
    let (mut decodes, mut reads) = (Felt::ZERO, Felt::ZERO);
    for step in steps {
        rows.extend([line, step.witness(challenges)?, top, stack, decodes, reads]);
        stack = stack - compress(step.call) * line;
        line = line * counter;
        for &call in &step.needs {
            top = top * counter;
            stack = stack + compress(call) * top;
        }
        if step.op == 8 {
            // The Hoon advances twice here.
            top = top * counter * counter;
        }
        let [subject, mut whole, product] = step.call;
        for &[head, tail] in &step.splits {
            decodes = decodes + challenges.decode(whole, head, tail)?;
            whole = tail;
        }
        if step.reads {
            let place = challenges.place(product, step.split(0)[1].leaf);
            reads = reads + challenges.read(subject.compress(challenges.first.subject), place)?;
        }
    }
    let back = counter.hoon_inverse()?;
    (steps.len() < height).then_some(())?;
    for _ in steps.len()..height {
        rows.extend([line, (counter - line).hoon_inverse()?, top, stack, decodes, reads]);
        line = line * back;
    }
    Some(rows)
}
