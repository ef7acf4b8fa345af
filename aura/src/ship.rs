//! The cipher that scrambles a ship's number.

use fletch_noun::murmur3;

/// The number of the first planet. Those below it keep their names.
const PLANETS: u64 = 0x1_0000;

/// A planet is split into two digits, with these bases. They take turns in the Feistel rounds.
const BASES: [u64; 2] = [0xffff, 0x1_0000];

const ROUND_SEEDS: [u32; 4] = [0xb76d_5eed, 0xee28_1300, 0x85bc_ae01, 0x4b38_7af7];

/// `+fein`: the number that the name of `ship` spells.
pub fn fein(ship: u64) -> u64 {
    on_planet(ship, scramble)
}

/// `+fynd`: the ship whose name spells `number`.
pub fn fynd(number: u64) -> u64 {
    on_planet(number, unscramble)
}

/// Applies `cipher` to the planet in the low half of `word`.
fn on_planet(word: u64, cipher: fn(u64) -> u64) -> u64 {
    match (word & 0xffff_ffff).checked_sub(PLANETS) {
        Some(planet) => word & !0xffff_ffff | (PLANETS + cipher(planet)),
        None => word,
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
