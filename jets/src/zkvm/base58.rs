//! Atoms in base 58, with Bitcoin's alphabet.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::Decline;
use fletch_vm::{Family, JetResult};

use crate::operands::{direct, fold, words};

pub static FAMILY: Family = family!("base58",
    ZEKE {
        "en-base58" [6] Pure => encode,
        "de-base58" [6] Pure => decode,
    }
);

/// The work is quadratic, so input of more bytes is left to the Nock, which can be interrupted.
const LONGEST: usize = 4096;

fn encode(heap: &Heap, [atom]: [Noun; 1]) -> JetResult {
    let words = words(heap, atom)?;
    if words.bytes().len() > LONGEST {
        return Err(Decline);
    }
    let digits = bs58::encode(Vec::from_iter(words.bytes().iter().rev().copied())).into_vec();
    Ok(heap.tape(&digits)?)
}

fn decode(heap: &Heap, [tape]: [Noun; 1]) -> JetResult {
    let digits = fold(heap, tape, Vec::new(), |mut digits, digit| {
        digits.push(u8::try_from(direct(digit)?).map_err(|_| Decline)?);
        (digits.len() <= LONGEST).then_some(digits).ok_or(Decline)
    })?;
    if digits.is_empty() {
        return Err(Decline);
    }
    let mut bytes = bs58::decode(digits).into_vec().map_err(|_| Decline)?;
    bytes.reverse();
    Ok(heap.atom_from_bytes(&bytes)?)
}
