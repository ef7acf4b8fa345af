//! The arms for single elements of the extension field, and their twins for `$pelt`s.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult};
use fletch_zk::{Felt, Field};

use super::convert::{belt, felt, felt_noun};
use super::digests::{exactly, listed};
use crate::operands::{uncons, words};

pub static FAMILY: Family = family!("extension-field",
    EXT_FIELD {
        "fadd" [12, 13] Pure => add,
        "fsub" [12, 13] Pure => sub,
        "fmul" [12, 13] Pure => mul,
        "fdiv" [12, 13] Pure => |heap, args| binary(heap, args, |a, b| Some(a * b.hoon_inverse()?)),
        "fneg" [6] Pure => neg,
        "finv" [6] Pure => inv,
        "fpow" [12, 13] Pure => pow,
        "frep" [6] Pure => |heap, [list]: [Noun; 1]| felt_noun(heap, Felt(exactly(heap, list)?)),
        "frip" [6] Pure => |heap, [a]: [Noun; 1]| listed(heap, &felt(heap, a)?.0),
    },
    PROOF {
        "padd" [12, 13] Pure => add,
        "psub" [12, 13] Pure => sub,
        "pmul" [12, 13] Pure => mul,
        "pneg" [6] Pure => neg,
        "pinv" [6] Pure => inv,
        "ppow" [12, 13] Pure => pow,
        "pelt-lift" [6] Pure => |heap, [a]: [Noun; 1]| felt_noun(heap, belt(heap, a)?.into()),
        "pscal" [12, 13] Pure => |heap, [scale, a]: [Noun; 2]| {
            felt_noun(heap, felt(heap, a)? * belt(heap, scale)?)
        },
        "print-pelt" [12, 13] Pure => print,
        "compress-pelt" [12, 13] Pure => |heap, lists| felt_noun(heap, dot(heap, lists)?),
    }
);

#[inline(always)]
fn binary(heap: &Heap, [a, b]: [Noun; 2], op: impl Fn(Felt, Felt) -> Option<Felt>) -> JetResult {
    felt_noun(heap, op(felt(heap, a)?, felt(heap, b)?).ok_or(Decline)?)
}

fn add(heap: &Heap, args: [Noun; 2]) -> JetResult {
    binary(heap, args, |a, b| Some(a + b))
}

fn sub(heap: &Heap, args: [Noun; 2]) -> JetResult {
    binary(heap, args, |a, b| Some(a - b))
}

fn mul(heap: &Heap, args: [Noun; 2]) -> JetResult {
    binary(heap, args, |a, b| Some(a * b))
}

fn neg(heap: &Heap, [a]: [Noun; 1]) -> JetResult {
    felt_noun(heap, -felt(heap, a)?)
}

fn inv(heap: &Heap, [a]: [Noun; 1]) -> JetResult {
    felt_noun(heap, felt(heap, a)?.hoon_inverse().ok_or(Decline)?)
}

fn pow(heap: &Heap, [base, exponent]: [Noun; 2]) -> JetResult {
    felt_noun(heap, felt(heap, base)?.pow(&words(heap, exponent)?))
}

fn print(heap: &Heap, [pelt, rest]: [Noun; 2]) -> JetResult {
    let [a, b, c] = felt(heap, pelt)?.0.map(|part| heap.atom(part.get()));
    Ok(heap.prepend(&[a?, b?, c?], rest)?)
}

/// The sum of the products of two lists of the same length.
fn dot(heap: &Heap, [mut left, mut right]: [Noun; 2]) -> Result<Felt, Refusal> {
    let mut sum = Felt::ZERO;
    loop {
        match (uncons(heap, left)?, uncons(heap, right)?) {
            (Some(a), Some(b)) => {
                (sum, left, right) = (sum + felt(heap, a.0)? * felt(heap, b.0)?, a.1, b.1);
            }
            (None, None) => return Ok(sum),
            _ => return Err(Decline),
        }
    }
}
