//! `+jam` and `+cue`, and the length-prefixed atoms that they are made of.

use fletch_noun::{CueError, Heap, Noun, OutOfMemory};
use fletch_vm::Refusal::Decline;
use fletch_vm::{Family, JetResult};

use crate::bit_string::{Piece, assemble, low_mask, window};
use crate::operands::{direct, words};

pub static FAMILY: Family = family!("serial",
    "k.138/one/two" {
        "cue" [6] Pure => cue,
        "jam" [6] Pure => jam,
        "mat" [6] Pure => mat,
        "rub" [12, 13] Pure => rub,
    }
);

fn jam(heap: &Heap, [noun]: [Noun; 1]) -> JetResult {
    Ok(heap.atom_from_words(&heap.jam(noun)?)?)
}

fn cue(heap: &Heap, [atom]: [Noun; 1]) -> JetResult {
    // The Hoon accepts some of what `Heap::cue` refuses, such as data after the end.
    heap.cue(words(heap, atom)?.bytes()).map_err(|error| match error {
        CueError::OutOfMemory(_) => OutOfMemory.into(),
        _ => Decline,
    })
}

/// As many zeros as the atom's length has bits, a one, that length less its top bit, and the atom.
fn mat(heap: &Heap, [atom]: [Noun; 1]) -> JetResult {
    let atom = words(heap, atom)?;
    let len = atom.bit_len();
    let Some(top) = len.checked_ilog2().map(u64::from) else {
        return Ok(heap.cons(Noun::direct(1), Noun::direct(1))?);
    };
    let (zeros, prefix) = (top + 1, [(len & low_mask(top)) << 1 | 1]);
    let pieces = [Piece::whole(&prefix[..]).at(zeros), Piece::whole(&*atom).at(2 * zeros)];
    Ok(heap.cons(Noun::direct(2 * zeros + len), assemble(heap, pieces)?)?)
}

fn rub(heap: &Heap, [from, atom]: [Noun; 2]) -> JetResult {
    let (from, atom) = (direct(from)?, words(heap, atom)?);
    let (size, value) = match u64::from(window(&atom, from).trailing_zeros()) {
        0 => (1, Noun::ZERO),
        zeros @ 1..63 => {
            let len = 1 << (zeros - 1) | window(&atom, from + zeros + 1) & low_mask(zeros - 1);
            (2 * zeros + len, Piece::whole(atom).skip(from + 2 * zeros).take(len).build(heap)?)
        }
        _ => return Err(Decline),
    };
    Ok(heap.cons(Noun::direct(size), value)?)
}
