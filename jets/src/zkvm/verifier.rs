//! The verifier's checks on the rows that a proof opens.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::Decline;
use fletch_vm::{Family, JetResult, Vm};
use fletch_zk::constraints::Openings;
use fletch_zk::merkle::{Opening, all_hold};
use fletch_zk::{Belt, Felt, Field};

use super::convert::{belt, felt, felt_noun, fpoly, list_of};
use super::digests::digest;
use super::tuning;
use crate::limits::Scratch;
use crate::operands::{direct, fold, pair, uncons};

pub static FAMILY: Family = family!("verifier",
    VERIFIER {
        "evaluate-deep" [6] Pure => evaluate_deep,
        "verify-merk-proofs" [12, 13] Calling => verify_merk_proofs,
    }
);

fn evaluate_deep(heap: &Heap, [sample]: [Noun; 1]) -> JetResult {
    let [
        claims,
        piece_claims,
        row,
        pieces,
        count,
        weights,
        heights,
        widths,
        root,
        index,
        first,
        second,
    ] = heap.fields(sample).ok_or(Decline)?;
    let (row, pieces, count) =
        (list_of(heap, row, belt)?, list_of(heap, pieces, belt)?, direct(count)?);
    let (first, second) = (felt(heap, first)?, felt(heap, second)?);
    let here = felt(heap, root)?.pow(&[direct(index)?]) * Belt::GENERATOR;
    let mut openings = Openings::new(fpoly(heap, claims)?, fpoly(heap, weights)?);
    let mut total = Felt::ZERO;
    for point in [first, second] {
        fold(heap, heights, (&row[..], widths), |(row, widths), height| {
            let (width, widths) = pair(heap, widths)?;
            let (row, rest) = row.split_at_checked(direct(width)? as usize).ok_or(Decline)?;
            for point in [point, point * Belt::root_of_unity(direct(height)?).ok_or(Decline)?] {
                total = total + openings.slope(row, here - point).ok_or(Decline)?;
            }
            Ok((rest, widths))
        })?;
    }
    openings.turn_to(fpoly(heap, piece_claims)?);
    let pieces = pieces.get(..count as usize).ok_or(Decline)?;
    felt_noun(heap, total + openings.slope(pieces, here - first.pow(&[count])).ok_or(Decline)?)
}

/// The Hoon shuffles the claims with its entropy, which changes only how soon it meets a false one.
fn verify_merk_proofs(vm: &mut Vm, [mut list, entropy]: [Noun; 2]) -> JetResult {
    let heap = vm.heap();
    let (mut claims, mut siblings) = (Scratch::new(), Scratch::new());
    while let Some((claim, rest)) = uncons(heap, list)? {
        let [leaf, axis, root, path] = heap.fields(claim).ok_or(Decline)?;
        let start = siblings.len();
        fold(heap, path, (), |(), item| Ok(siblings.push(heap, digest(heap, item)?)?))?;
        let (leaf, root) = (digest(heap, leaf)?, digest(heap, root)?);
        claims.push(heap, (leaf, direct(axis)?, start..siblings.len(), root))?;
        list = rest;
    }
    if entropy.is_cell() {
        return Err(Decline);
    }
    let openings = claims.iter().cloned();
    let openings = openings.map(|(leaf, axis, path, root)| Opening {
        leaf,
        axis,
        path: &siblings[path],
        root,
    });
    Ok(Noun::flag(all_hold(tuning(vm), &Vec::from_iter(openings))))
}
