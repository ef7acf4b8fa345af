//! Merkle trees, which are kept as heaps of digests.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};
use fletch_zk::merkle::{self, Opening};
use fletch_zk::tip5::{Digest, Tip5};
use fletch_zk::{Belt, Tuning};

use super::convert::{self, list_of, pack};
use super::digests::{digest, digest_noun};
use super::tuning;
use crate::limits::afford;
use crate::operands::direct;

pub static FAMILY: Family = family!("merkle",
    [MISC "tip5-lib"] {
        "snag-as-digest" [12, 13] Pure => |heap, [mary, index]: [Noun; 2]| {
            digest_noun(heap, node(heap, mary, direct(index)? + 1)?)
        },
    },
    [MISC "merkle"] {
        "bp-build-merk-heap" [6] Calling => build::<1>,
        "build-merk-heap" [6] Calling => build::<3>,
        "build-merk-proof" [24, 25, 13] Pure => build_proof,
        "verify-merk-proof" [12, 26, 54, 55] Calling => verify,
    }
);

/// The `[depth merk-heap]` over a table, which is as [`merkle::build_heap`] takes it.
pub fn tree_noun(
    heap: &Heap,
    tuning: Tuning,
    table: &[Belt],
    width: usize,
    step: usize,
) -> JetResult {
    let rows = table.len().checked_div(width).filter(|rows| rows.is_power_of_two());
    let rows = rows.filter(|_| width >= step).ok_or(Decline)? as u64;
    afford(heap, 2 * rows, size_of::<Digest>() as u64)?;
    let nodes = merkle::build_heap(tuning, table, width, step);
    let root = digest_noun(heap, merkle::node(&nodes, 1).expect("a tree has a root"))?;
    let [depth, step, len] =
        [u64::from(rows.ilog2()) + 1, Digest::LEN as u64, 2 * rows - 1].map(Noun::direct);
    Ok(heap.tuple(&[depth, root, step, len, pack(heap, &nodes)?])?)
}

fn build<const STEP: usize>(vm: &Vm, [mary]: [Noun; 1]) -> JetResult {
    let (width, table) = convert::mary(vm.heap(), mary)?;
    tree_noun(vm.heap(), tuning(vm), table, width, STEP)
}

/// The digest at `axis` of a heap. It reads no other, since a proof needs few of them.
fn node(heap: &Heap, mary: Noun, axis: u64) -> Result<Digest, Refusal> {
    let [step, len, data] = heap.fields(mary).ok_or(Decline)?;
    if direct(step)? != Digest::LEN as u64 || axis > direct(len)? {
        return Err(Decline);
    }
    let nodes = heap.large_words(data).ok_or(Decline)?.as_chunks::<{ Digest::LEN }>().0;
    let belts = nodes.get(axis as usize - 1).and_then(|words| Belt::from_words(words));
    belts.and_then(|belts| merkle::node(belts, 1)).ok_or(Decline)
}

fn build_proof(heap: &Heap, [root, mary, axis]: [Noun; 3]) -> JetResult {
    let axis = axis.as_direct().filter(|&axis| axis > 0).ok_or(Decline)?;
    let path = merkle::siblings(axis).rev().try_fold(Noun::ZERO, |path, sibling| {
        Ok::<_, Refusal>(heap.cons(digest_noun(heap, node(heap, mary, sibling)?)?, path)?)
    })?;
    Ok(heap.cons(root, path)?)
}

fn verify(vm: &Vm, [leaf, axis, root, path]: [Noun; 4]) -> JetResult {
    let heap = vm.heap();
    let (leaf, root, path) =
        (digest(heap, leaf)?, digest(heap, root)?, list_of(heap, path, digest)?);
    let opening = Opening { leaf, axis: direct(axis)?, path: &path, root };
    Ok(Noun::flag(opening.holds(Tip5::new(tuning(vm)))))
}
