//! Arithmetic and comparison on atoms of any size.

use std::cmp::Ordering;

use fletch_noun::{Heap, Noun, Words};
use fletch_vm::{Family, JetResult, Refusal};

use crate::bit_string::Piece;
use crate::limits::{Scratch, afford};
use crate::operands::{count, words};
use crate::{big, limbs};

pub static FAMILY: Family = family!("arithmetic",
    "k.138/one" {
        "add" [12, 13] Inline(Add) => add,
        "dec" [6] Inline(Dec) => dec,
        "div" [12, 13] Inline(Div) => div,
        "dvr" [12, 13] Pure => dvr,
        "gte" [12, 13] Inline(Gte) => ordered(Ordering::is_ge),
        "gth" [12, 13] Inline(Gth) => ordered(Ordering::is_gt),
        "lte" [12, 13] Inline(Lte) => ordered(Ordering::is_le),
        "lth" [12, 13] Inline(Lth) => ordered(Ordering::is_lt),
        "max" [12, 13] Inline(Max) => max,
        "min" [12, 13] Inline(Min) => min,
        "mod" [12, 13] Inline(Mod) => modulo,
        "mul" [12, 13] Inline(Mul) => mul,
        "sub" [12, 13] Inline(Sub) => sub,
    },
    "k.138/one/two" {
        "pow" [12, 13] Pure => pow,
        "sqt" [6] Pure => sqt,
    }
);

/// Up to this many words, schoolbook methods beat `ibig`'s by more than its conversions cost.
const SCHOOLBOOK_WORDS: usize = 192;

/// `+sub` counts its first argument down before it crashes. Up to here that is quick.
const QUICK_UNDERFLOW: u64 = 1 << 10;

#[inline(always)]
fn both_direct(a: Noun, b: Noun) -> Option<(u64, u64)> {
    a.as_direct().zip(b.as_direct())
}

/// Compares two atoms.
#[inline(always)]
pub fn compare(heap: &Heap, a: Noun, b: Noun) -> Result<Ordering, Refusal> {
    match both_direct(a, b) {
        Some((a, b)) => Ok(a.cmp(&b)),
        None => Ok(limbs::compare(&words(heap, a)?, &words(heap, b)?)),
    }
}

fn ordered(test: impl Fn(Ordering) -> bool) -> impl Fn(&Heap, [Noun; 2]) -> JetResult {
    move |heap, [a, b]| Ok(Noun::flag(test(compare(heap, a, b)?)))
}

fn max(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    Ok(if compare(heap, a, b)?.is_gt() { a } else { b })
}

fn min(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    Ok(if compare(heap, a, b)?.is_lt() { a } else { b })
}

fn add(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    if let Some((a, b)) = both_direct(a, b) {
        return Ok(heap.atom(a + b)?);
    }
    let (a, b) = (words(heap, a)?, words(heap, b)?);
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    Ok(heap.build_atom(long.len() + 1, |sum| {
        sum[..long.len()].copy_from_slice(&long);
        limbs::add(sum, &short);
    })?)
}

fn dec(heap: &Heap, [a]: [Noun; 1]) -> JetResult {
    sub(heap, [a, Noun::direct(1)])
}

fn sub(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    if compare(heap, a, b)?.is_lt() {
        return Err(if count(a)? > QUICK_UNDERFLOW { Refusal::Crash } else { Refusal::Decline });
    }
    if let Some((a, b)) = both_direct(a, b) {
        return Ok(Noun::direct(a - b));
    }
    let (a, b) = (words(heap, a)?, words(heap, b)?);
    Ok(heap.build_atom(a.len(), |difference| {
        difference.copy_from_slice(&a);
        limbs::subtract(difference, &b);
    })?)
}

fn mul(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    if let Some(product) = both_direct(a, b).and_then(|(a, b)| a.checked_mul(b)) {
        return Ok(heap.atom(product)?);
    }
    let is_square = a == b;
    let (a, b) = (words(heap, a)?, words(heap, b)?);
    if a.len().min(b.len()) > SCHOOLBOOK_WORDS {
        return big::multiply(heap, a.bytes(), b.bytes());
    }
    Ok(heap.build_atom(a.len() + b.len(), |product| {
        if is_square { limbs::square(product, &a) } else { limbs::multiply(product, &a, &b) }
    })?)
}

fn div(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    Ok(divide::<true, false>(heap, a, b)?.0)
}

fn modulo(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    Ok(divide::<false, true>(heap, a, b)?.1)
}

fn dvr(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    let (quotient, remainder) = divide::<true, true>(heap, a, b)?;
    Ok(heap.cons(quotient, remainder)?)
}

/// The quotient and the remainder. One that is not asked for may be given as 0.
#[inline(always)]
fn divide<const QUOTIENT: bool, const REMAINDER: bool>(
    heap: &Heap,
    a: Noun,
    b: Noun,
) -> Result<(Noun, Noun), Refusal> {
    match both_direct(a, b) {
        _ if b == Noun::ZERO => Err(Refusal::Decline),
        Some((a, b)) => Ok((Noun::direct(a / b), Noun::direct(a % b))),
        None if compare(heap, a, b)?.is_lt() => Ok((Noun::ZERO, a)),
        None => long_divide(heap, &words(heap, a)?, &words(heap, b)?, QUOTIENT, REMAINDER),
    }
}

fn long_divide(
    heap: &Heap,
    a: &Words,
    b: &Words,
    wants_quotient: bool,
    wants_remainder: bool,
) -> Result<(Noun, Noun), Refusal> {
    if b.len().min(a.len() - b.len()) > SCHOOLBOOK_WORDS {
        return big::divide(heap, a.bytes(), b.bytes());
    }
    let shift = u64::from(b[b.len() - 1].leading_zeros());
    let mut scratch = Scratch::new();
    scratch.resize(heap, a.len() + 1 + b.len(), 0)?;
    let (work, divisor) = scratch.split_at_mut(a.len() + 1);
    Piece::whole(*a).at(shift).write(work);
    Piece::whole(*b).at(shift).write(divisor);
    limbs::divide(work, divisor);
    let (remainder, quotient) = work.split_at(b.len());
    let quotient = if wants_quotient { heap.atom_from_words(quotient)? } else { Noun::ZERO };
    let remainder = Piece::whole(if wants_remainder { remainder } else { &[] });
    Ok((quotient, remainder.skip(shift).build(heap)?))
}

fn pow(heap: &Heap, [base, exponent]: [Noun; 2]) -> JetResult {
    let (base_bits, exponent) = (words(heap, base)?.bit_len(), count(exponent)?);
    if exponent == 0 {
        return Ok(Noun::direct(1));
    }
    // If the last multiplication cannot fit, the long wait for the others is spared.
    afford(heap, base_bits.saturating_sub(1).saturating_mul(exponent) / 8, big::WORKING_SPACE)?;
    (0..exponent.ilog2()).rev().try_fold(base, |power, bit| {
        let square = mul(heap, [power, power])?;
        if exponent >> bit & 1 == 0 { Ok(square) } else { mul(heap, [square, base]) }
    })
}

fn sqt(heap: &Heap, [a]: [Noun; 1]) -> JetResult {
    let root = match a.as_direct() {
        Some(a) => Noun::direct(a.isqrt()),
        None => big::root(heap, words(heap, a)?.bytes())?,
    };
    Ok(heap.cons(root, sub(heap, [a, mul(heap, [root, root])?])?)?)
}
