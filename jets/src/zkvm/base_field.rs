//! The arms for single elements of the base field.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::Decline;
use fletch_vm::{Family, JetResult};
use fletch_zk::{Belt, Field};

use super::convert::{belt, belt_noun};
use crate::operands::{direct, words};

pub static FAMILY: Family = family!("base-field",
    ZEKE {
        "based" [6] Field(Based) => based,
        "badd" [12, 13] Field(Badd) => |heap, args| binary(heap, args, |a, b| Some(a + b)),
        "bsub" [12, 13] Field(Bsub) => |heap, args| binary(heap, args, |a, b| Some(a - b)),
        "bmul" [12, 13] Field(Bmul) => |heap, args| binary(heap, args, |a, b| Some(a * b)),
        "bdiv" [12, 13] Pure => |heap, args| binary(heap, args, |a, b| Some(a * b.inverse()?)),
        "bneg" [6] Field(Bneg) => |heap, [a]: [Noun; 1]| belt_noun(heap, -belt(heap, a)?),
        "binv" [6] Pure => |heap, [a]: [Noun; 1]| binary(heap, [a, a], |a, _| a.inverse()),
        "bpow" [12, 13] Pure => bpow,
        "ordered-root" [6] Pure => ordered_root,
    }
);

#[inline(always)]
fn binary(heap: &Heap, [a, b]: [Noun; 2], op: impl Fn(Belt, Belt) -> Option<Belt>) -> JetResult {
    belt_noun(heap, op(belt(heap, a)?, belt(heap, b)?).ok_or(Decline)?)
}

fn based(heap: &Heap, [atom]: [Noun; 1]) -> JetResult {
    atom.is_atom().then(|| Noun::flag(belt(heap, atom).is_ok())).ok_or(Decline)
}

fn bpow(heap: &Heap, [base, exponent]: [Noun; 2]) -> JetResult {
    belt_noun(heap, belt(heap, base)?.pow(&words(heap, exponent)?))
}

fn ordered_root(heap: &Heap, [order]: [Noun; 1]) -> JetResult {
    belt_noun(heap, Belt::root_of_unity(direct(order)?).ok_or(Decline)?)
}
