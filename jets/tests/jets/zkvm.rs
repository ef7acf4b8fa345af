//! The jets for Nockchain's libraries, against the textbook definitions.

mod argon2;
mod base58;
mod base_field;
mod cheetah;
mod constraints;
mod inputs;
mod merkle;
mod polynomials;
mod tables;
mod tip5;
mod zoon;

use fletch_noun::Noun;
use fletch_vm::Refusal;

use crate::bench::Bench;

/// The base field's modulus.
const P: u64 = 0xffff_ffff_0000_0001;

fn add(a: u64, b: u64) -> u64 {
    ((u128::from(a) + u128::from(b)) % u128::from(P)) as u64
}

fn mul(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(P)) as u64
}

fn pow(base: u64, exponent: u64) -> u64 {
    (0..64)
        .rev()
        .fold(1, |power, at| mul(mul(power, power), [1, base][(exponent >> at & 1) as usize]))
}

impl Bench {
    /// An element of the base field, often at an edge of it, of a half word or of a direct atom.
    fn belt(&mut self) -> u64 {
        let edges = [0, 1, 2, (1 << 32) - 1, 1 << 32, (1 << 63) - 1, 1 << 63, P - 2, P - 1];
        edges.get(self.rng.usize(..18)).copied().unwrap_or(self.rng.u64(..P))
    }

    fn word(&self, value: u64) -> Noun {
        self.heap.atom(value).unwrap()
    }

    /// Checks that the jet declines when the argument at `position` is outside the base field.
    #[track_caller]
    fn check_needs_belt(&self, name: &str, args: &[Noun], position: usize) {
        let wide = self.heap.atom_from_words(&[0, 1]).unwrap();
        for bad in [self.word(P), self.word(P + 1), wide, self.cell(Noun::ZERO, Noun::ZERO)] {
            let mut args = args.to_vec();
            args[position] = bad;
            assert_eq!(self.try_call(name, &args), Err(Refusal::Decline), "{name}");
        }
    }
}
