//! Between polynomials and their values on subgroups and cosets.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};
use fletch_zk::{Belt, Felt, Field, ntt, poly};

use super::convert::{Element, belt, mary, mary_with, poly_with, polynomial};
use super::tuning;
use crate::limits::afford;
use crate::operands::direct;

pub static FAMILY: Family = family!("transforms",
    EXT_FIELD {
        "bp-ntt" [12, 13] Calling => ntt_with_root::<Belt>,
        "fp-ntt" [12, 13] Calling => ntt_with_root::<Felt>,
        "bp-fft" [6] Calling => fft::<Belt>,
        "fp-fft" [6] Calling => fft::<Felt>,
        "bp-ifft" [6] Calling => |vm, [values]: [Noun; 1]| interpolant(vm, values, Belt::ONE),
        "ifft" [6] Calling => |vm, [values]: [Noun; 1]| interpolant(vm, values, Felt::ONE),
        "bp-shift" [12, 13] Pure => shift::<Belt>,
        "shift" [12, 13] Pure => shift::<Felt>,
        "bp-shift-by-unity" [12, 13] Pure => rotate::<Belt>,
        "shift-by-unity" [12, 13] Pure => rotate::<Felt>,
        "bp-coseword" [12, 26, 27] Calling => coseword::<Belt>,
        "coseword" [12, 26, 27] Calling => coseword::<Felt>,
        "bp-intercosate" [12, 26, 27] Calling => intercosate::<Belt>,
        "intercosate" [12, 26, 27] Calling => intercosate::<Felt>,
        "turn-coseword" [12, 26, 27] Calling => turn_coseword,
        "interpolate-table" [12, 13] Calling => |vm, [table, len]: [Noun; 2]| {
            interpolate_table(vm, table, direct(len)?)
        },
    }
);

/// `order`, if a subgroup has so many points and they are at least `least`.
pub fn subgroup(order: u64, least: usize) -> Result<usize, Refusal> {
    let exists = order.is_power_of_two() && order <= 1 << 32;
    (exists && order >= least as u64).then_some(order as usize).ok_or(Decline)
}

/// The rows of a `$mary` that has some, as polynomials.
pub fn rows(heap: &Heap, polynomials: Noun) -> Result<Vec<&[Belt]>, Refusal> {
    let (step, belts) = mary(heap, polynomials)?;
    afford(heap, (belts.len() / step) as u64, size_of::<&[Belt]>() as u64)?;
    (!belts.is_empty()).then(|| belts.chunks_exact(step).collect()).ok_or(Decline)
}

/// A polynomial with a coefficient for each point of a subgroup.
fn full<F: Field>(heap: &Heap, p: Noun) -> Result<&[F], Refusal> {
    polynomial(heap, p).and_then(|p| subgroup(p.len() as u64, 1).map(|_| p))
}

fn fft<F: Field>(vm: &Vm, [p]: [Noun; 1]) -> JetResult {
    let p = full::<F>(vm.heap(), p)?;
    poly_with(vm.heap(), p.len(), |values| poly::evaluate(tuning(vm).vectors, p, values))
}

/// Any root of the right order is an odd power of the usual one, and only reorders the values.
fn ntt_with_root<F: Element>(vm: &Vm, [p, root]: [Noun; 2]) -> JetResult {
    let (p, root) = (full::<F>(vm.heap(), p)?, F::read(vm.heap(), root)?);
    let usual = Belt::root_of_unity(p.len() as u64).ok_or(Decline)?;
    let exponent = usual.powers().take(p.len()).position(|power| F::from(power) == root);
    let exponent = exponent.filter(|exponent| exponent % 2 == 1 || p.len() == 1).ok_or(Decline)?;
    poly_with(vm.heap(), p.len(), |out| {
        let mut values = vec![F::ZERO; p.len()];
        poly::evaluate(tuning(vm).vectors, p, &mut values);
        out.iter_mut().enumerate().for_each(|(at, out)| *out = values[at * exponent % p.len()]);
    })
}

fn shift<F: Element>(heap: &Heap, [p, scale]: [Noun; 2]) -> JetResult {
    let (p, scale) = (polynomial(heap, p)?, F::read(heap, scale)?);
    poly_with(heap, p.len(), |out| {
        out.copy_from_slice(p);
        poly::shift(out, scale);
    })
}

fn rotate<F: Field>(heap: &Heap, [values, by]: [Noun; 2]) -> JetResult {
    let values = polynomial::<F>(heap, values)?;
    match values.split_at_checked(direct(by)? as usize) {
        Some((front @ [_, ..], back @ [_, ..])) => poly_with(heap, values.len(), |out| {
            out[..back.len()].copy_from_slice(back);
            out[back.len()..].copy_from_slice(front);
        }),
        _ => Err(Decline),
    }
}

fn coseword<F: Element>(vm: &Vm, [p, offset, order]: [Noun; 3]) -> JetResult {
    let (p, offset) = (polynomial(vm.heap(), p)?, F::read(vm.heap(), offset)?);
    poly_with(vm.heap(), subgroup(direct(order)?, p.len())?, |values| {
        let mut shifted = p.to_vec();
        poly::shift(&mut shifted, offset);
        poly::evaluate(tuning(vm).vectors, &shifted, values);
    })
}

fn intercosate<F: Element>(vm: &Vm, [offset, order, values]: [Noun; 3]) -> JetResult {
    if vm.heap().head(values) != Some(order) {
        return Err(Decline);
    }
    interpolant(vm, values, F::read(vm.heap(), offset)?.hoon_inverse().ok_or(Decline)?)
}

/// The polynomial that has `values` on a subgroup, with its variable multiplied by `scale`.
fn interpolant<F: Field>(vm: &Vm, values: Noun, scale: F) -> JetResult {
    let values = full(vm.heap(), values)?;
    poly_with(vm.heap(), values.len(), |p| {
        poly::interpolate(tuning(vm).vectors, values, p);
        if scale != F::ONE {
            poly::shift(p, scale);
        }
    })
}

fn turn_coseword(vm: &Vm, [polynomials, offset, order]: [Noun; 3]) -> JetResult {
    codewords(vm, &rows(vm.heap(), polynomials)?, belt(vm.heap(), offset)?, direct(order)?)
}

/// The size of the coset of `order` points, if it has room for each of the `polynomials`.
pub fn domain(polynomials: &[&[Belt]], order: u64) -> Result<usize, Refusal> {
    subgroup(order, polynomials.iter().map(|it| it.len()).max().ok_or(Decline)?)
}

/// The `$mary` whose rows are the values of the `polynomials` on a coset.
pub fn codewords(vm: &Vm, polynomials: &[&[Belt]], offset: Belt, order: u64) -> JetResult {
    let len = domain(polynomials, order)?;
    mary_with(vm.heap(), len, polynomials.len(), |values| {
        ntt::evaluate_each(tuning(vm), polynomials, offset, len, values);
    })
}

/// The `$mary` whose rows are the polynomials through the columns of `table`.
pub fn interpolate_table(vm: &Vm, table: Noun, order: u64) -> JetResult {
    let (width, table) = mary(vm.heap(), table)?;
    if table.is_empty() {
        return Err(Decline);
    }
    let len = subgroup(order, table.len() / width)?;
    mary_with(vm.heap(), len, width, |out| ntt::interpolate_columns(tuning(vm), table, len, out))
}
