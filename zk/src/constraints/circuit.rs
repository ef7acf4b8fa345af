//! Straight-line programs over the columns of a row.

use rayon::prelude::*;

use crate::lanes::{Belts, Kernel, Lanes, MAX_WIDTH, Sum};
use crate::{Belt, Field, Tuning};

/// The rows that a thread takes at a time.
const BLOCK: usize = 128;
/// The operations on single elements that repay waking other threads.
const SHARED_WORK: usize = 1 << 20;
/// The rows between two chances to give up.
const ROUND: usize = 1 << 14;

/// Names an operation, and the value that it makes.
pub(super) type Register = u32;

/// Reads only the registers of earlier operations.
#[derive(Clone, Copy)]
pub(super) enum Op {
    One,
    Input(u32),
    Product(Register, Register),
    /// The summands from the first index up to the second.
    Sum(u32, u32),
}

/// Polynomials in the columns of a row.
pub struct Circuit {
    pub(super) ops: Vec<Op>,
    pub(super) summands: Vec<(Belt, Register)>,
    pub(super) outputs: Vec<Register>,
}

impl Circuit {
    /// The circuit whose outputs are these weighted sums of the present ones.
    pub(super) fn mix(mut self, sums: &[Vec<(Belt, usize)>]) -> Circuit {
        let first = self.ops.len() as Register;
        for sum in sums {
            let start = self.summands.len() as u32;
            self.summands.extend(sum.iter().map(|&(weight, at)| (weight, self.outputs[at])));
            self.ops.push(Op::Sum(start, self.summands.len() as u32));
        }
        Circuit { outputs: (first..self.ops.len() as Register).collect(), ..self }
    }

    /// The outputs for one row, if it has every column that is read.
    pub fn evaluate<F: Field>(&self, row: &[F]) -> Option<Vec<F>> {
        let mut values: Vec<F> = Vec::with_capacity(self.ops.len());
        for &op in &self.ops {
            values.push(match op {
                Op::One => F::ONE,
                Op::Input(column) => *row.get(column as usize)?,
                Op::Product(a, b) => values[a as usize] * values[b as usize],
                Op::Sum(start, end) => self.summands[start as usize..end as usize]
                    .iter()
                    .fold(F::ZERO, |sum, &(weight, from)| sum + values[from as usize] * weight),
            });
        }
        Some(self.outputs.iter().map(|&from| values[from as usize]).collect())
    }

    /// A column for each output, if `columns`, each of `len` rows, has every one that is read. It
    /// gives up when `proceed` says so.
    pub fn tabulate(
        &self,
        columns: &[Belt],
        len: usize,
        tuning: Tuning,
        proceed: &dyn Fn() -> bool,
    ) -> Option<Vec<Vec<Belt>>> {
        let width = columns.len().checked_div(len)?;
        if self.ops.iter().any(|&op| matches!(op, Op::Input(column) if column as usize >= width)) {
            return None;
        }
        let is_shared =
            tuning.threads && (self.ops.len() + self.summands.len()) * len > SHARED_WORK;
        let run = |first| tuning.vectors.run(Block { circuit: self, columns, len, first });
        let mut outputs = vec![Vec::new(); self.outputs.len()];
        for round in (0..len).step_by(ROUND) {
            proceed().then_some(())?;
            let firsts = round..len.min(round + ROUND);
            let blocks: Vec<_> = if is_shared {
                firsts.into_par_iter().step_by(BLOCK).map(run).collect()
            } else {
                firsts.step_by(BLOCK).map(run).collect()
            };
            for block in blocks {
                for (output, part) in outputs.iter_mut().zip(block) {
                    output.extend(&part[..BLOCK.min(len - output.len())]);
                }
            }
        }
        Some(outputs)
    }
}

/// A circuit's run on the block of rows that starts at `first`.
struct Block<'a> {
    circuit: &'a Circuit,
    columns: &'a [Belt],
    len: usize,
    first: usize,
}

impl Kernel for Block<'_> {
    type Output = Vec<[Belt; BLOCK]>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Block { circuit: Circuit { ops, summands, outputs }, columns, len, first } = self;
        let zero = Belts::<L>::splat(Belt::ZERO);
        let mut values = vec![zero; ops.len()];
        let mut block = vec![[Belt::ZERO; BLOCK]; outputs.len()];
        for row in (first..len.min(first + BLOCK)).step_by(L::WIDTH) {
            for (register, &op) in ops.iter().enumerate() {
                values[register] = match op {
                    Op::One => Belts::splat(Belt::ONE),
                    Op::Input(column) => load(&columns[column as usize * len + row..]),
                    Op::Product(a, b) => values[a as usize] * values[b as usize],
                    Op::Sum(start, end) => {
                        let mut sum = Sum::new(zero);
                        for &(weight, from) in &summands[start as usize..end as usize] {
                            sum = sum.add_product(values[from as usize], Belts::splat(weight));
                        }
                        sum.total()
                    }
                };
            }
            for (output, &from) in block.iter_mut().zip(outputs) {
                values[from as usize].store(&mut output[row - first..]);
            }
        }
        block
    }
}

/// A vector from the front of `belts`. Lanes past the end of a column are never looked at.
#[inline(always)]
fn load<L: Lanes>(belts: &[Belt]) -> Belts<L> {
    if belts.len() >= L::WIDTH {
        return Belts::load(belts);
    }
    let mut padded = [Belt::ZERO; MAX_WIDTH];
    padded[..belts.len()].copy_from_slice(belts);
    Belts::load(&padded)
}
