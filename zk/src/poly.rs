//! Polynomials over either field, as slices of coefficients with the constant first.

use crate::{Belt, Felt, Field, Vectors, ntt, slices};

/// A factor or divisor with no more terms than this is faster without transforms.
const FEW_TERMS: usize = 24;

/// `polynomial` without its high zeros.
pub fn trim<F: Field>(polynomial: &[F]) -> &[F] {
    &polynomial[..polynomial.iter().rposition(|&it| it != F::ZERO).map_or(0, |top| top + 1)]
}

/// The degree, where that of zero is zero.
pub fn degree<F: Field>(polynomial: &[F]) -> usize {
    trim(polynomial).len().saturating_sub(1)
}

/// The value at `point`.
pub fn value<F: Field>(polynomial: &[F], point: F) -> F {
    polynomial.iter().rfold(F::ZERO, |value, &coefficient| value * point + coefficient)
}

/// The value of a base polynomial at a point of the extension. It is Horner's rule on runs of
/// coefficients, so that most products are of base elements and need no reduction.
pub fn lifted_value(polynomial: &[Belt], point: Felt) -> Felt {
    const RUN: usize = 32;
    let (mut powers, mut stride) = ([[Belt::ZERO; RUN]; 3], Felt::ONE);
    for at in 0..polynomial.len().min(RUN) {
        powers.iter_mut().zip(stride.0).for_each(|(powers, part)| powers[at] = part);
        stride = stride * point;
    }
    polynomial.chunks(RUN).rfold(Felt::ZERO, |value, run| {
        value * stride + Felt(powers.each_ref().map(|powers| slices::dot(run, powers)))
    })
}

/// Turns `p(x)` into `p(scale * x)`.
pub fn shift<F: Field>(polynomial: &mut [F], scale: F) {
    polynomial.iter_mut().zip(scale.powers()).for_each(|(it, power)| *it = *it * power);
}

/// [`ntt::evaluate`], over either field and on the subgroup itself.
pub fn evaluate<F: Field>(vectors: Vectors, coefficients: &[F], values: &mut [F]) {
    by_parts(coefficients, values, |from, to| ntt::evaluate(vectors, from, Belt::ONE, to));
}

/// [`ntt::interpolate`], over either field and on the subgroup itself.
pub fn interpolate<F: Field>(vectors: Vectors, values: &[F], coefficients: &mut [F]) {
    by_parts(values, coefficients, |from, to| ntt::interpolate(vectors, from, Belt::ONE, to));
}

/// Applies a map that is linear over the base field to each part of the elements.
fn by_parts<F: Field>(from: &[F], to: &mut [F], map: impl Fn(&[Belt], &mut [Belt])) {
    if F::DEGREE == 1 {
        return map(F::as_belts(from), F::as_belts_mut(to));
    }
    let mut mapped = vec![Belt::ZERO; to.len()];
    for part in 0..F::DEGREE {
        let parts = F::as_belts(from).chunks_exact(F::DEGREE).map(|element| element[part]);
        map(&Vec::from_iter(parts), &mut mapped);
        for (element, &belt) in F::as_belts_mut(to).chunks_exact_mut(F::DEGREE).zip(&mapped) {
            element[part] = belt;
        }
    }
}

/// The product of two polynomials that are not empty, with any high zeros that theirs give it.
pub fn multiply<F: Field>(vectors: Vectors, a: &[F], b: &[F]) -> Vec<F> {
    let len = a.len() + b.len() - 1;
    if a.len().min(b.len()) <= FEW_TERMS {
        let mut product = vec![F::ZERO; len];
        for (power, &a) in a.iter().enumerate() {
            product[power..].iter_mut().zip(b).for_each(|(sum, &b)| *sum = *sum + a * b);
        }
        return product;
    }
    let [mut values, mut product] = [a, b].map(|factor| {
        let mut values = vec![F::ZERO; len.next_power_of_two()];
        evaluate(vectors, factor, &mut values);
        values
    });
    values.iter_mut().zip(&product).for_each(|(a, &b)| *a = *a * b);
    interpolate(vectors, &values, &mut product);
    product.truncate(len);
    product
}

/// The quotient and remainder, without high zeros. Nothing is divisible by zero.
pub fn divide<F: Field>(vectors: Vectors, dividend: &[F], divisor: &[F]) -> Option<[Vec<F>; 2]> {
    let (mut rest, divisor) = (trim(dividend).to_vec(), trim(divisor));
    let (lead, lower) = divisor.split_last()?;
    let (scale, len) = (lead.inverse()?, rest.len().saturating_sub(lower.len()));
    let terms = Vec::from_iter(lower.iter().copied().enumerate().filter(|term| term.1 != F::ZERO));
    let mut quotient = vec![F::ZERO; len];
    if terms.len().min(len) <= FEW_TERMS {
        for power in (0..len).rev() {
            quotient[power] = rest[power + lower.len()] * scale;
            for &(at, term) in &terms {
                rest[power + at] = rest[power + at] - quotient[power] * term;
            }
        }
    } else {
        // Backwards, the quotient is the start of a quotient of power series.
        let [over, under] = [&rest, divisor].map(|it| Vec::from_iter(it.iter().rev().copied()));
        quotient = multiply(vectors, &over[..len], &reciprocal(vectors, &under, scale, len));
        quotient.truncate(len);
        quotient.reverse();
        let multiple = multiply(vectors, &quotient, divisor);
        rest.iter_mut().zip(multiple).for_each(|(rest, multiple)| *rest = *rest - multiple);
    }
    rest.truncate(trim(&rest[..lower.len().min(rest.len())]).len());
    Some([quotient, rest])
}

/// The first `len` terms of the reciprocal of `series`, by Newton's method from the `first`.
fn reciprocal<F: Field>(vectors: Vectors, series: &[F], first: F, len: usize) -> Vec<F> {
    let mut terms = vec![first];
    while terms.len() < len {
        let (known, wanted) = (terms.len(), len.min(2 * terms.len()));
        let mut near_one = multiply(vectors, &series[..wanted.min(series.len())], &terms);
        near_one.resize(wanted, F::ZERO);
        let correction = multiply(vectors, &near_one[known..], &terms);
        terms.extend(correction[..wanted - known].iter().map(|&term| -term));
    }
    terms
}
