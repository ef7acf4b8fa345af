//! The parts of a ship's name: its syllables, and the cipher that scrambles its number.

use fletch_noun::{Heap, Noun, murmur3};
use fletch_vm::{Family, JetResult, Refusal};

use crate::bit_string::window;
use crate::operands::{unit, words};

pub static FAMILY: Family = family!("ships",
    "k.138/one/two/tri/ob" {
        "fein" [6] Pure => on_planet(scramble),
        "fynd" [6] Pure => on_planet(unscramble),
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
    unit(heap, (0..256).find(|&at| syllable(&table, at) == wanted).map(Noun::direct))
}

/// The number of the first planet. Those below it keep their names.
const PLANETS: u64 = 0x1_0000;

/// A planet is split into two digits, with these bases. They take turns in the Feistel rounds.
const BASES: [u64; 2] = [0xffff, 0x1_0000];

const ROUND_SEEDS: [u32; 4] = [0xb76d_5eed, 0xee28_1300, 0x85bc_ae01, 0x4b38_7af7];

/// Applies `cipher` to the planet in the low half of a number of up to 64 bits.
fn on_planet(cipher: fn(u64) -> u64) -> impl Fn(&Heap, [Noun; 1]) -> JetResult {
    move |heap, [ship]| match *words(heap, ship)? {
        [word] if word & 0xffff_ffff >= PLANETS => {
            Ok(heap
                .atom(word & !0xffff_ffff | (PLANETS + cipher((word & 0xffff_ffff) - PLANETS)))?)
        }
        _ => Ok(ship),
    }
}

/// What a round adds to one digit, given the other, and the base of the sum.
fn round_key(round: usize, digit: u64) -> (u64, u64) {
    let base = BASES[round % 2];
    (u64::from(murmur3(ROUND_SEEDS[round], &(digit as u16).to_le_bytes())) % base, base)
}

fn scramble(planet: u64) -> u64 {
    let small = BASES[0];
    let (left, right) = (0..4).fold((planet % small, planet / small), |(left, right), round| {
        let (key, base) = round_key(round, right);
        (right, (left + key) % base)
    });
    if right == small { right * small + left } else { left * small + right }
}

fn unscramble(planet: u64) -> u64 {
    let small = BASES[0];
    let (high, low) = (planet / small, planet % small);
    let digits = if high == small { (low, high) } else { (high, low) };
    let (left, right) = (0..4).rev().fold(digits, |(left, right), round| {
        let (key, base) = round_key(round, left);
        ((right + base - key) % base, left)
    });
    right * small + left
}
