//! The composition polynomial: every constraint, weighted, raised to one degree, and divided by what
//! vanishes on the rows where it must hold.

use super::{Circuit, Program};
use crate::{Belt, Felt, Field, Tuning, ntt};

/// The rows on which a constraint holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The first.
    Boundary,
    /// All.
    Row,
    /// All but the last.
    Transition,
    /// The last.
    Terminal,
}

impl Kind {
    /// The degree that the protocol ascribes to the quotient of a constraint of `degree`.
    fn quotient_degree(self, degree: u64, height: u64) -> Option<u64> {
        let last = height.checked_sub(1)?;
        match self {
            Kind::Transition => degree.checked_sub(1)?.checked_mul(last),
            _ if height == 1 => Some(0),
            Kind::Row if degree == 1 => Some(0),
            Kind::Row => degree.checked_mul(last)?.checked_sub(height),
            Kind::Boundary | Kind::Terminal => degree.checked_mul(last)?.checked_sub(1),
        }
    }
}

/// Constraints of one kind.
pub struct Group<'a> {
    /// Where they hold.
    pub kind: Kind,
    /// Has an output for each.
    pub program: &'a Program,
    /// The degree of each.
    pub degrees: &'a [u64],
    /// For each, its weight when raised in degree, and its weight as it is.
    pub weights: &'a [[Belt; 2]],
}

/// A table of the trace, whose columns are known by values in `F`.
pub struct Table<'a, F> {
    /// Its rows.
    pub height: u64,
    /// The root of unity that steps from a row to the next.
    pub step: Belt,
    /// The values of the columns, one column after another.
    pub columns: &'a [F],
    /// What the prover claims for its ends.
    pub terminals: &'a [Belt],
    /// Its constraints.
    pub groups: Vec<Group<'a>>,
}

/// The degree to which every quotient is raised.
fn degree_bound<F>(tables: &[Table<F>]) -> Option<u64> {
    let mut most = 0;
    for table in tables {
        for group in &table.groups {
            for &degree in group.degrees {
                most = most.max(group.kind.quotient_degree(degree, table.height)?);
            }
        }
    }
    Some(most.checked_next_power_of_two().filter(|_| most > 0)? - 1)
}

impl Group<'_> {
    /// A circuit, and for each of its outputs the power of x that multiplies it. The first output
    /// is what is not raised.
    fn weighted<F>(
        &self,
        table: &Table<F>,
        challenges: &[Belt],
        bound: u64,
    ) -> Option<(Circuit, Vec<u64>)> {
        let (mut powers, mut sums) = (vec![0], vec![vec![]]);
        for (output, &degree) in self.degrees.iter().enumerate() {
            let [raised, plain] = *self.weights.get(output)?;
            let power = bound.checked_sub(self.kind.quotient_degree(degree, table.height)?)?;
            let at = (1..powers.len()).find(|&at| powers[at] == power).unwrap_or_else(|| {
                powers.push(power);
                sums.push(vec![]);
                sums.len() - 1
            });
            sums[0].push((plain, output));
            sums[at].push((raised, output));
        }
        Some((self.program.bind(challenges, table.terminals)?.mix(&sums), powers))
    }
}

/// The value of the composition polynomial at `point`, given that of each column there.
pub fn compose_at(tables: &[Table<Felt>], challenges: &[Belt], point: Felt) -> Option<Felt> {
    let (bound, mut total) = (degree_bound(tables)?, Felt::ZERO);
    for table in tables {
        let last_row = point - table.step.inverse()?.into();
        let every_row = (point.pow(&[table.height]) - Felt::ONE).hoon_inverse()?;
        for group in &table.groups {
            let (circuit, powers) = group.weighted(table, challenges, bound)?;
            let values = circuit.evaluate(table.columns)?;
            let raised = values.iter().zip(powers).map(|(&value, by)| value * point.pow(&[by]));
            let reciprocal = match group.kind {
                Kind::Boundary => (point - Felt::ONE).hoon_inverse()?,
                Kind::Row => every_row,
                Kind::Transition => every_row * last_row,
                Kind::Terminal => last_row.hoon_inverse()?,
            };
            total = total + raised.fold(Felt::ZERO, |sum, term| sum + term) * reciprocal;
        }
    }
    Some(total)
}

/// The coefficients of the composition polynomial, given each column at the `len` roots of unity of
/// that order. Remainders are dropped. It gives up when `proceed` says so.
pub fn compose(
    tables: &[Table<Belt>],
    challenges: &[Belt],
    len: usize,
    tuning: Tuning,
    proceed: &dyn Fn() -> bool,
) -> Option<Vec<Belt>> {
    let (bound, mut total) = (degree_bound(tables)?, vec![Belt::ZERO]);
    // So that no polynomial is much longer than a column.
    (Belt::root_of_unity(len as u64).is_some() && bound / 16 <= len as u64).then_some(())?;
    for table in tables {
        let (height, last_root) = (table.height as usize, table.step.inverse()?);
        for group in table.groups.iter().filter(|group| !group.degrees.is_empty()) {
            let (circuit, powers) = group.weighted(table, challenges, bound)?;
            let outputs = circuit.tabulate(table.columns, len, tuning, proceed)?;
            let (mut sum, mut terms) = (Vec::new(), vec![Belt::ZERO; len]);
            for (at, (values, power)) in outputs.into_iter().zip(powers).enumerate() {
                ntt::interpolate(tuning.vectors, &values, Belt::ONE, &mut terms);
                // The Hoon raises by prefixing a polynomial of zeros, which is never empty.
                add_shifted(&mut sum, &terms, power.max(at.min(1) as u64) as usize);
            }
            let quotient = match group.kind {
                Kind::Boundary => quotient(&mut sum, 1, Belt::ONE),
                Kind::Terminal => quotient(&mut sum, 1, last_root),
                Kind::Row => quotient(&mut sum, height, Belt::ONE),
                Kind::Transition => {
                    let scaled = Vec::from_iter(sum.iter().map(|&term| -term * last_root));
                    sum.insert(0, Belt::ZERO);
                    add_shifted(&mut sum, &scaled, 0);
                    quotient(&mut sum, height, Belt::ONE)
                }
            };
            add_shifted(&mut total, quotient, 0);
        }
    }
    Some(total)
}

/// Adds x^`power` times `terms` to `sum`.
fn add_shifted(sum: &mut Vec<Belt>, terms: &[Belt], power: usize) {
    sum.resize(sum.len().max(power + terms.len()), Belt::ZERO);
    for (sum, &term) in sum[power..].iter_mut().zip(terms) {
        *sum = *sum + term;
    }
}

/// Divides by x^`degree` - `constant`. Zeros are dropped from both ends, since the Hoon's division
/// stops as soon as nothing is left to divide.
fn quotient(dividend: &mut [Belt], degree: usize, constant: Belt) -> &[Belt] {
    let quotient = dividend.get_mut(degree..).unwrap_or_default();
    for at in (degree..quotient.len()).rev() {
        quotient[at - degree] = quotient[at - degree] + quotient[at] * constant;
    }
    let is_term = |&coefficient: &Belt| coefficient != Belt::ZERO;
    match (quotient.iter().position(is_term), quotient.iter().rposition(is_term)) {
        (Some(first), Some(last)) => &quotient[first..=last],
        _ => &[],
    }
}
