//! The parts of a ship's name: its syllables, and the cipher that scrambles its number.

use fletch_aura::ship::{fein, fynd};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal};

use crate::bit_string::window;
use crate::operands::{unit, words};

pub static FAMILY: Family = family!("ships",
    "k.138/one/two/tri/ob" {
        "fein" [6] Pure => on_word(fein),
        "fynd" [6] Pure => on_word(fynd),
    },
    // The core holds the prefixes at axis 60 of each gate, and the suffixes at 61.
    "k.138/one/two/tri/qua/po" {
        "ins" [6, 60] Pure => index_of,
        "ind" [6, 61] Pure => index_of,
        "tos" [6, 60] Pure => syllable_at,
        "tod" [6, 61] Pure => syllable_at,
    }
);

fn syllable(table: &[u64], index: u64) -> Noun {
    Noun::direct(window(table, 24 * index) & 0xff_ffff)
}

fn syllable_at(heap: &Heap, [index, table]: [Noun; 2]) -> JetResult {
    let index = index.as_direct().filter(|&index| index < 256).ok_or(Refusal::Decline)?;
    Ok(syllable(&words(heap, table)?, index))
}

fn index_of(heap: &Heap, [wanted, table]: [Noun; 2]) -> JetResult {
    let table = words(heap, table)?;
    let syllables = table.bytes().as_chunks().0.first_chunk::<256>().ok_or(Refusal::Decline)?;
    let is_wanted =
        |&[a, b, c]: &[u8; 3]| Noun::direct(u32::from_le_bytes([a, b, c, 0]).into()) == wanted;
    unit(heap, syllables.iter().position(is_wanted).map(|at| Noun::direct(at as u64)))
}

/// Applies `cipher` to a number of up to 64 bits. Longer ones keep their names.
fn on_word(cipher: fn(u64) -> u64) -> impl Fn(&Heap, [Noun; 1]) -> JetResult {
    move |heap, [ship]| match *words(heap, ship)? {
        [word] => Ok(heap.atom(cipher(word))?),
        _ => Ok(ship),
    }
}
