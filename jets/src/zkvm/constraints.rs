//! The arms that evaluate constraints, for the prover and for the verifier.
//!
//! `+mpeval` and `+mp-substitute-mega` have no jets, since only the `-ultra` arms call them.

use std::sync::Arc;

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm, check_interrupt};
use fletch_zk::constraints::{Circuit, Group, Kind, Table, compose, compose_at};
use fletch_zk::{Belt, Felt};

use super::convert::{belt_noun, bpoly, bpoly_noun, felt, felt_noun, fpoly, items};
use super::programs::{Compiled, compiled};
use super::tuning;
use crate::limits::afford;
use crate::operands::{direct, pair};
use crate::treap::Maps;

pub static FAMILY: Family = family!("constraints",
    EXT_FIELD {
        "mpeval-ultra" [12, 26, 54, 110, 111] Pure => mpeval_ultra,
        "mp-substitute-ultra" [12, 26, 54, 110, 111] Calling => mp_substitute_ultra,
    },
    STARK {
        "compute-composition-poly" [6] Calling => compute_composition_poly,
    },
    VERIFIER {
        "eval-composition-poly" [6] Calling => eval_composition_poly,
    }
);

/// The values that the prover has of a column, for each of its rows.
const BLOWUP: u64 = 4;

/// The kind of each list in a `$constraints`. The last is that of the extra constraints.
const KINDS: [Kind; 5] = [Kind::Boundary, Kind::Row, Kind::Transition, Kind::Terminal, Kind::Row];

fn bind(
    heap: &Heap,
    compiled: &Compiled,
    [challenges, terminals]: [Noun; 2],
) -> Result<Circuit, Refusal> {
    compiled.program.bind(bpoly(heap, challenges)?, bpoly(heap, terminals)?).ok_or(Decline)
}

fn mpeval_ultra(heap: &Heap, [field, constraint, row, symbols @ ..]: [Noun; 5]) -> JetResult {
    let circuit = bind(heap, &Compiled::one(heap, constraint)?, symbols)?;
    let values: Result<Vec<_>, _> = if field == Noun::term("base") {
        let values = circuit.evaluate(bpoly(heap, row)?).ok_or(Decline)?;
        values.into_iter().map(|value| belt_noun(heap, value)).collect()
    } else {
        let values = circuit.evaluate(fpoly(heap, row)?).ok_or(Decline)?;
        values.into_iter().map(|value| felt_noun(heap, value)).collect()
    };
    Ok(heap.list(&values?)?)
}

fn mp_substitute_ultra(
    vm: &mut Vm,
    [constraint, columns, height, symbols @ ..]: [Noun; 5],
) -> JetResult {
    let heap = vm.heap();
    let (compiled, len) =
        (Compiled::one(heap, constraint)?, direct(height)?.saturating_mul(BLOWUP));
    if compiled.has_empty_factor {
        return Err(Decline);
    }
    let (circuit, columns) = (bind(heap, &compiled, symbols)?, bpoly(heap, columns)?);
    afford(heap, len, 16 * compiled.is_empty.len().max(1) as u64)?;
    let outputs = until_interrupted(heap, |proceed| {
        circuit.tabulate(columns, len as usize, tuning(vm), proceed)
    })?;
    let outputs = outputs.iter().zip(compiled.is_empty);
    let outputs = outputs
        .map(|(output, is_empty)| bpoly_noun(heap, if is_empty { &output[..1] } else { output }));
    Ok(heap.list(&outputs.collect::<Result<Vec<_>, _>>()?)?)
}

fn until_interrupted<T>(
    heap: &Heap,
    work: impl FnOnce(&dyn Fn() -> bool) -> Option<T>,
) -> Result<T, Refusal> {
    let product = work(&|| check_interrupt(heap).is_ok());
    check_interrupt(heap)?;
    product.ok_or(Decline)
}

/// What the prover and the verifier are both told of a table.
struct Layout {
    height: u64,
    /// A program for each kind of constraint, and the number of weights that are set aside for it.
    groups: Vec<(Arc<Compiled>, usize)>,
    weights: Noun,
    terminals: Noun,
}

impl Layout {
    /// That of every table.
    fn all(
        vm: &mut Vm,
        [heights, constraints, counts, weights, terminals, is_extra]: [Noun; 6],
    ) -> Result<Vec<Layout>, Refusal> {
        let (heights, terminals) = (items(vm.heap(), heights)?, items(vm.heap(), terminals)?);
        let kinds = KINDS.len() - usize::from(!is_extra.as_flag().ok_or(Decline)?);
        let mut layouts = Vec::new();
        for (at, &height) in heights.iter().enumerate() {
            let heap = vm.heap();
            let entry = |map| {
                let entry = Maps::new(heap).get(map, Noun::direct(at as u64))?;
                entry.and_then(|entry| heap.tail(entry)).ok_or(Decline)
            };
            let by_kind = |map| heap.fields::<5>(entry(map)?).ok_or(Decline);
            let (lists, counts, weights) =
                (by_kind(constraints)?, by_kind(counts)?, entry(weights)?);
            let groups = (0..kinds)
                .map(|kind| Ok((compiled(vm, lists[kind])?, direct(counts[kind])? as usize)));
            layouts.push(Layout {
                height: direct(height)?,
                groups: groups.collect::<Result<_, Refusal>>()?,
                weights,
                terminals: *terminals.get(at).ok_or(Decline)?,
            });
        }
        Ok(layouts)
    }

    fn table<'a, F>(
        &'a self,
        heap: &'a Heap,
        step: Belt,
        columns: &'a [F],
    ) -> Result<Table<'a, F>, Refusal> {
        let (mut rest, _) = bpoly(heap, self.weights)?.as_chunks();
        let mut groups = Vec::new();
        for ((compiled, count), kind) in self.groups.iter().zip(KINDS) {
            let weights;
            (weights, rest) = rest.split_at_checked(*count).ok_or(Decline)?;
            groups.push(Group {
                kind,
                program: &compiled.program,
                degrees: &compiled.degrees,
                weights,
            });
        }
        Ok(Table {
            height: self.height,
            step,
            columns,
            terminals: bpoly(heap, self.terminals)?,
            groups,
        })
    }
}

fn compute_composition_poly(vm: &mut Vm, [sample]: [Noun; 1]) -> JetResult {
    let [steps, heights, traces, constraints, counts, weights, challenges, terminals, is_extra] =
        vm.heap().fields(sample).ok_or(Decline)?;
    let layouts = Layout::all(vm, [heights, constraints, counts, weights, terminals, is_extra])?;
    let heap = vm.heap();
    let (steps, traces) = (bpoly(heap, steps)?, items(heap, traces)?);
    let mut programs = layouts.iter().flat_map(|layout| &layout.groups);
    if [steps.len(), traces.len()] != [layouts.len(); 2]
        || programs.any(|(it, _)| it.has_empty_factor)
    {
        return Err(Decline);
    }
    let tables = layouts.iter().zip(steps).zip(traces.iter());
    let tables =
        tables.map(|((layout, &step), &trace)| layout.table(heap, step, bpoly(heap, trace)?));
    let tables: Vec<_> = tables.collect::<Result<_, _>>()?;
    let tallest = layouts.iter().map(|layout| layout.height).max().ok_or(Decline)?;
    let len = tallest.next_power_of_two().saturating_mul(BLOWUP);
    if tables.iter().any(|table| (table.columns.len() as u64) < len) {
        return Err(Decline);
    }
    afford(heap, len, 512)?;
    let challenges = bpoly(heap, challenges)?;
    let product = until_interrupted(heap, |proceed| {
        compose(&tables, challenges, len as usize, tuning(vm), proceed)
    })?;
    bpoly_noun(heap, &product)
}

fn eval_composition_poly(vm: &mut Vm, [sample]: [Noun; 1]) -> JetResult {
    let [
        values,
        heights,
        constraints,
        counts,
        terminals,
        weights,
        challenges,
        point,
        widths,
        is_extra,
    ] = vm.heap().fields(sample).ok_or(Decline)?;
    let layouts = Layout::all(vm, [heights, constraints, counts, weights, terminals, is_extra])?;
    let heap = vm.heap();
    let (mut values, mut widths, mut tables) = (fpoly(heap, values)?, widths, Vec::new());
    for layout in &layouts {
        let (width, columns): (_, &[Felt]);
        (width, widths) = pair(heap, widths)?;
        (columns, values) = values.split_at_checked(2 * direct(width)? as usize).ok_or(Decline)?;
        let step = Belt::root_of_unity(layout.height).ok_or(Decline)?;
        tables.push(layout.table(heap, step, columns)?);
    }
    felt_noun(
        heap,
        compose_at(&tables, bpoly(heap, challenges)?, felt(heap, point)?).ok_or(Decline)?,
    )
}
