//! The DEEP polynomial: a weighted sum of quotients by `x - point`, without their remainders.

use crate::{Belt, Felt, Field, Vectors, poly, slices};

/// The sum so far. It has as many coefficients as its longest quotient, and at least one.
pub struct Deep {
    vectors: Vectors,
    sum: Vec<Felt>,
}

impl Deep {
    /// Zero.
    pub fn new(vectors: Vectors) -> Deep {
        Deep { vectors, sum: vec![Felt::ZERO] }
    }

    /// Adds the quotient of one polynomial.
    pub fn add(&mut self, polynomial: &[Felt], weight: Felt, point: Felt) {
        let weighted = poly::trim(polynomial).iter().map(|&coefficient| coefficient * weight);
        self.add_quotient(weighted, point);
    }

    /// Adds the quotient of each column. Division is linear, so they are weighted first and divided
    /// only once.
    pub fn add_columns(&mut self, columns: &[&[Belt]], weights: &[Felt], point: Felt) {
        let len = columns.iter().map(|column| poly::trim(column).len()).max().unwrap_or(0);
        let mut parts = [(); 3].map(|()| vec![Belt::ZERO; len]);
        for (column, weight) in columns.iter().zip(weights) {
            for (sums, scale) in parts.iter_mut().zip(weight.0) {
                slices::add_scaled(self.vectors, sums, scale, &column[..len.min(column.len())]);
            }
        }
        self.add_quotient((0..len).map(|at| Felt(parts.each_ref().map(|part| part[at]))), point);
    }

    /// The sum.
    pub fn coefficients(&self) -> &[Felt] {
        &self.sum
    }

    fn add_quotient(
        &mut self,
        dividend: impl DoubleEndedIterator<Item = Felt> + ExactSizeIterator,
        point: Felt,
    ) {
        self.sum.resize(self.sum.len().max(dividend.len().saturating_sub(1)), Felt::ZERO);
        let mut term = Felt::ZERO;
        for (sum, coefficient) in self.sum.iter_mut().zip(dividend.skip(1)).rev() {
            term = term * point + coefficient;
            *sum = *sum + term;
        }
    }
}
