//! The prover's large steps on the polynomials of a trace.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm, check_interrupt};
use fletch_zk::deep::Deep;
use fletch_zk::{Belt, Felt, Field, ntt};

use super::convert::{
    felt, fpoly, items, list_of, mary, mary_with, poly_noun, poly_with, polynomial,
};
use super::merkle::tree_noun;
use super::polynomials::check_monic;
use super::transforms::{codewords, domain, interpolate_table, rows};
use super::tuning;
use crate::limits::afford;
use crate::operands::{direct, fold, pair};

pub static FAMILY: Family = family!("prover",
    STARK {
        "compute-codeword-commitments" [12, 26, 27] Calling => commit,
        "compute-lde" [12, 26, 27] Calling => |vm: &Vm, [tables, order, width]: [Noun; 3]| {
            codewords(vm, &columns(vm.heap(), tables, width)?, Belt::GENERATOR, direct(order)?)
        },
        "precompute-ntts" [12, 26, 27] Calling => precompute_ntts,
        "compute-deep" [12, 26, 54, 110, 222, 446, 894, 895] Calling => compute_deep,
    }
);

/// The polynomials of all the `tables`, if there are `width` of them.
fn columns(heap: &Heap, tables: Noun, width: Noun) -> Result<Vec<&[Belt]>, Refusal> {
    let columns = fold(heap, tables, Vec::new(), |mut columns, table| {
        afford(heap, columns.len() as u64, 2 * size_of::<&[Belt]>() as u64)?;
        columns.extend(rows(heap, table)?);
        Ok(columns)
    })?;
    (columns.len() as u64 == direct(width)?).then_some(columns).ok_or(Decline)
}

fn commit(vm: &Vm, [tables, order, width]: [Noun; 3]) -> JetResult {
    let heap = vm.heap();
    let polynomials = heap.list(&list_of(heap, tables, |heap, table| {
        let height = direct(pair(heap, pair(heap, table)?.1)?.0)?;
        interpolate_table(vm, table, height.next_power_of_two())
    })?)?;
    let columns = columns(heap, polynomials, width)?;
    let (width, len) = (columns.len(), domain(&columns, direct(order)?)?);
    let codewords = mary_with(heap, width, len, |table| {
        ntt::evaluate_as_columns(tuning(vm), &columns, Belt::GENERATOR, table);
    })?;
    check_interrupt(heap)?;
    let tree = tree_noun(heap, tuning(vm), mary(heap, codewords)?.1, width, 1)?;
    vm.settle()?;
    Ok(heap.tuple(&[polynomials, codewords, tree])?)
}

fn precompute_ntts(vm: &Vm, [polynomials, height, factor]: [Noun; 3]) -> JetResult {
    let polynomials = rows(vm.heap(), polynomials)?;
    let len = domain(&polynomials, direct(height)?.saturating_mul(direct(factor)?))?;
    poly_with(vm.heap(), len.saturating_mul(polynomials.len()), |values| {
        ntt::evaluate_each(tuning(vm), &polynomials, Belt::ONE, len, values);
    })
}

/// The openings go only into remainders, which are dropped, so it is enough that they are there.
fn compute_deep(vm: &Vm, args: [Noun; 8]) -> JetResult {
    let heap = vm.heap();
    let [tables, openings, pieces, piece_openings, weights, omicrons, point, other_point] = args;
    let (tables, pieces) = (items(heap, tables)?, items(heap, pieces)?);
    let (mut weights, omicrons) = (fpoly(heap, weights)?, fpoly(heap, omicrons)?);
    let (mut openings, point) = (fpoly(heap, openings)?, felt(heap, point)?);
    // The Hoon's division by `x` alone loses low zeros.
    let nonzero = |point| (point != Felt::ZERO).then_some(point).ok_or(Decline);

    let mut deep = Deep::new(tuning(vm).vectors);
    for point in [point, felt(heap, other_point)?] {
        for (at, &table) in tables.iter().enumerate() {
            let columns = rows(heap, table)?;
            for point in [point, point * *omicrons.get(at).ok_or(Decline)?] {
                openings.split_off(..columns.len()).ok_or(Decline)?;
                let weights = weights.split_off(..columns.len()).ok_or(Decline)?;
                deep.add_columns(&columns, weights, nonzero(point)?);
                check_interrupt(heap)?;
            }
        }
    }
    if weights.len().min(fpoly(heap, piece_openings)?.len()) < pieces.len() {
        return Err(Decline);
    }
    let point = nonzero(point.pow(&[pieces.len() as u64]))?;
    for (&piece, &weight) in pieces.iter().zip(weights) {
        let piece = polynomial(heap, piece)?;
        check_monic(piece)?;
        deep.add(piece, weight, point);
    }
    poly_noun(heap, deep.coefficients())
}
