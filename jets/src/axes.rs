//! Tree addressing.

use fletch_noun::{Heap, Noun, Side, Words};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult};

use crate::bit_string::{Piece, assemble, low_mask};
use crate::operands::words;

pub static FAMILY: Family = family!("axes",
    "k.138/one" {
        "cap" [6] Inline(Cap) => cap,
        "mas" [6] Inline(Mas) => mas,
        "peg" [12, 13] Inline(Peg) => peg,
    }
);

/// The words of an axis, and how many steps it is from the root.
fn with_depth(heap: &Heap, axis: Noun) -> Result<(Words<'_>, u64), Refusal> {
    let axis = words(heap, axis)?;
    Ok((axis, axis.bit_len().checked_sub(1).ok_or(Decline)?))
}

fn cap(heap: &Heap, [axis]: [Noun; 1]) -> JetResult {
    let first: Side = heap.path(axis).and_then(|mut path| path.next()).ok_or(Decline)?;
    Ok(Noun::direct(first.of((2, 3))))
}

fn mas(heap: &Heap, [axis]: [Noun; 1]) -> JetResult {
    if let Some(axis @ 2..) = axis.as_direct() {
        let depth = u64::from(axis.ilog2()) - 1;
        return Ok(Noun::direct(1 << depth | axis & low_mask(depth)));
    }
    let (axis, depth) = with_depth(heap, axis)?;
    let depth = depth.checked_sub(1).ok_or(Decline)?;
    Ok(assemble(heap, [Piece::whole(&*axis).take(depth), Piece::whole(&[1][..]).at(depth)])?)
}

/// Axis `inner` within axis `outer`, if neither is 0 and the whole is a direct atom.
#[inline(always)]
pub fn peg_direct(outer: u64, inner: u64) -> Option<u64> {
    let depth = inner.checked_ilog2()?;
    (outer.checked_ilog2()? + depth < 63).then(|| ((outer - 1) << depth) + inner)
}

#[inline]
fn peg(heap: &Heap, [outer, inner]: [Noun; 2]) -> JetResult {
    let direct = outer.as_direct().zip(inner.as_direct());
    if let Some(axis) = direct.and_then(|(outer, inner)| peg_direct(outer, inner)) {
        return Ok(Noun::direct(axis));
    }
    let ((outer, _), (inner, depth)) = (with_depth(heap, outer)?, with_depth(heap, inner)?);
    Ok(assemble(heap, [Piece::whole(inner).take(depth), Piece::whole(outer).at(depth)])?)
}
