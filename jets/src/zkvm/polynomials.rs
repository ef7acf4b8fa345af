//! Arithmetic on `$bpoly`s and `$fpoly`s. Each jet keeps or drops high zeros as its Hoon does.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};
use fletch_zk::poly::{self, degree, trim};
use fletch_zk::{Belt, Felt, Field, slices};

use super::convert::{
    Element, belt, felt, felt_noun, list_of, listing, poly_noun, poly_with, polynomial,
};
use super::tuning;
use crate::limits::{afford, afford_cells};
use crate::operands::direct;

pub static FAMILY: Family = family!("polynomials",
    ZEKE {
        "bpadd" [12, 13] Pure => |heap, args| combine::<Belt>(heap, args, |a, b| a + b),
        "bpsub" [12, 13] Pure => |heap, args| combine::<Belt>(heap, args, |a, b| a - b),
        "bpneg" [6] Pure => |heap, [p]: [Noun; 1]| map::<Belt, _>(heap, p, |a| -a),
        "bpscal" [12, 13] Pure => scale::<Belt>,
        "bpmul" [12, 13] Calling => bpmul,
        "bp-hadamard" [12, 13] Calling => hadamard,
        "bpdvr" [12, 13] Calling => bpdvr,
        "bpeval" [12, 13] Pure => value::<Belt>,
        "bp-is-zero" [6] Pure => |heap, [p]: [Noun; 1]| {
            Ok(Noun::flag(trim(polynomial::<Belt>(heap, p)?).is_empty()))
        },
        "bp-decompose" [12, 13] Pure => decompose,
    },
    EXT_FIELD {
        "fpadd" [12, 13] Pure => |heap, args| combine::<Felt>(heap, args, |a, b| a + b),
        "fpsub" [12, 13] Pure => |heap, args| combine::<Felt>(heap, args, |a, b| a - b),
        "fpneg" [6] Pure => |heap, [p]: [Noun; 1]| map::<Felt, _>(heap, p, |a| -a),
        "fpscal" [12, 13] Pure => scale::<Felt>,
        "fpmul" [12, 13] Calling => fpmul,
        "fpdiv" [12, 13] Calling => fpdiv,
        "fpeval" [12, 13] Pure => value::<Felt>,
        "bpeval-lift" [12, 13] Pure => |heap, [p, point]: [Noun; 2]| {
            felt_noun(heap, poly::lifted_value(polynomial(heap, p)?, felt(heap, point)?))
        },
        "bpoly-to-fpoly" [6] Pure => |heap, [p]: [Noun; 1]| map::<Belt, _>(heap, p, Felt::from),
        "lift-to-fpoly" [6] Pure => lift_list,
    }
);

/// Transforms take room for about this many copies of their operands.
const WORKING_COPIES: u64 = 12;

/// Two polynomials that there is room to multiply or divide.
fn operands<F: Field>(heap: &Heap, [a, b]: [Noun; 2]) -> Result<[&[F]; 2], Refusal> {
    let (a, b) = (polynomial(heap, a)?, polynomial(heap, b)?);
    afford(heap, WORKING_COPIES, (size_of_val(a) + size_of_val(b)) as u64)?;
    Ok([a, b])
}

/// The polynomial with these coefficients, where none stands for the one coefficient zero.
fn nonempty<F: Field>(heap: &Heap, coefficients: &[F]) -> JetResult {
    if coefficients.is_empty() {
        poly_noun(heap, &[F::ZERO])
    } else {
        poly_noun(heap, coefficients)
    }
}

fn map<F: Field, G: Field>(heap: &Heap, p: Noun, op: impl Fn(F) -> G) -> JetResult {
    let p = polynomial(heap, p)?;
    poly_with(heap, p.len(), |out| out.iter_mut().zip(p).for_each(|(out, &a)| *out = op(a)))
}

fn combine<F: Field>(heap: &Heap, [p, q]: [Noun; 2], op: impl Fn(F, F) -> F) -> JetResult {
    let (p, q) = (polynomial(heap, p)?, polynomial(heap, q)?);
    poly_with(heap, p.len().max(q.len()), |out| {
        out[..p.len()].copy_from_slice(p);
        out.iter_mut().zip(q).for_each(|(out, &b)| *out = op(*out, b));
    })
}

fn scale<F: Element>(heap: &Heap, [scale, p]: [Noun; 2]) -> JetResult {
    let scale = F::read(heap, scale)?;
    map(heap, p, |a: F| a * scale)
}

fn value<F: Element>(heap: &Heap, [p, point]: [Noun; 2]) -> JetResult {
    poly::value(polynomial(heap, p)?, F::read(heap, point)?).noun(heap)
}

fn lift_list(heap: &Heap, [list]: [Noun; 1]) -> JetResult {
    let felts = list_of(heap, list, |heap, item| belt(heap, item).map(Felt::from))?;
    if felts.is_empty() { Err(Decline) } else { poly_noun(heap, &felts) }
}

fn hadamard(vm: &Vm, [p, q]: [Noun; 2]) -> JetResult {
    let (p, q) = (polynomial(vm.heap(), p)?, polynomial(vm.heap(), q)?);
    if p.len() != q.len() {
        return Err(Decline);
    }
    poly_with(vm.heap(), p.len(), |out| {
        out.copy_from_slice(p);
        slices::multiply(tuning(vm).vectors, out, q);
    })
}

fn bpmul(vm: &Vm, args: [Noun; 2]) -> JetResult {
    match operands::<Belt>(vm.heap(), args)? {
        [[Belt::ZERO], _] | [_, [Belt::ZERO]] => poly_noun(vm.heap(), &[Belt::ZERO]),
        [p, q] => poly_noun(vm.heap(), &poly::multiply(tuning(vm).vectors, p, q)),
    }
}

fn fpmul(vm: &Vm, args: [Noun; 2]) -> JetResult {
    let [p, q] = operands::<Felt>(vm.heap(), args)?;
    // Only the Hoon's way for large factors drops high zeros.
    let [p, q] = if degree(p) + degree(q) < 8 { [p, q] } else { [p, q].map(trim) };
    if p.is_empty() || q.is_empty() {
        return Err(Decline);
    }
    poly_noun(vm.heap(), &poly::multiply(tuning(vm).vectors, p, q))
}

fn bpdvr(vm: &Vm, args: [Noun; 2]) -> JetResult {
    let (heap, [p, q]) = (vm.heap(), operands::<Belt>(vm.heap(), args)?);
    let [mut quotient, rest] = poly::divide(tuning(vm).vectors, p, q).ok_or(Decline)?;
    if degree(q) == 0 {
        quotient.resize(p.len(), Belt::ZERO);
    } else {
        // The Hoon stops as soon as the remainder is small, and so loses the quotient's low zeros.
        quotient.drain(..quotient.iter().take_while(|&&it| it == Belt::ZERO).count());
    }
    Ok(heap.cons(nonempty(heap, &quotient)?, nonempty(heap, &rest)?)?)
}

/// Declines unless `+fpdiv` would rightly make `p` monic.
pub fn check_monic(p: &[Felt]) -> Result<(), Refusal> {
    trim(p).last().is_none_or(|lead| lead.hoon_inverse().is_some()).then_some(()).ok_or(Decline)
}

fn fpdiv(vm: &Vm, args: [Noun; 2]) -> JetResult {
    let [p, q] = operands::<Felt>(vm.heap(), args)?;
    let [quotient, _] = poly::divide(tuning(vm).vectors, p, q).ok_or(Decline)?;
    check_monic(p).and(check_monic(q))?;
    // The Hoon works backwards, and may lose low zeros that the dividend and quotient share.
    if p[0] == Felt::ZERO && quotient.first() == Some(&Felt::ZERO) {
        return Err(Decline);
    }
    nonempty(vm.heap(), &quotient)
}

/// The `count` polynomials `p_i` for which `p(x)` is the sum of `x^i * p_i(x^count)`.
fn decompose(heap: &Heap, [p, count]: [Noun; 2]) -> JetResult {
    let (p, count) = (trim(polynomial::<Belt>(heap, p)?), direct(count)? as usize);
    if count == 0 {
        return Err(Decline);
    }
    afford_cells(heap, count as u64)?;
    let piece = |first| Vec::from_iter(p.iter().skip(first).step_by(count).copied());
    listing(heap, (0..count).map(|first| nonempty(heap, &piece(first))))
}
