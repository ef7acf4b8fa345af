//! The verifier's side of the DEEP polynomial, which ties claimed values to committed columns.

use std::slice;

use crate::{Belt, Felt, Field};

/// Values that the prover claims for columns, and their weights, both in the order of the claims.
pub struct Openings<'a> {
    claims: slice::Iter<'a, Felt>,
    weights: slice::Iter<'a, Felt>,
}

impl<'a> Openings<'a> {
    /// Starts at the first claim.
    pub fn new(claims: &'a [Felt], weights: &'a [Felt]) -> Self {
        Openings { claims: claims.iter(), weights: weights.iter() }
    }

    /// Goes on with other claims, and the rest of the weights.
    pub fn turn_to(&mut self, claims: &'a [Felt]) {
        self.claims = claims.iter();
    }

    /// The weighted sum of slopes from the next claims to the values in `row`, which were taken
    /// `distance` away from them.
    pub fn slope(&mut self, row: &[Belt], distance: Felt) -> Option<Felt> {
        let rise = row.iter().try_fold(Felt::ZERO, |sum, &value| {
            Some(sum + *self.weights.next()? * (Felt::from(value) - *self.claims.next()?))
        })?;
        Some(rise * distance.hoon_inverse()?)
    }
}
