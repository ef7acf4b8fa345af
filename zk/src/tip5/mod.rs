//! The Tip5 permutation with seven rounds, and the hashes that Nockchain builds on it.

mod batch;
mod constants;
mod permutation;
mod sponge;

use std::array;
use std::cmp::Ordering;

pub use constants::ROUND_CONSTANTS;
pub use sponge::Sponge;

use crate::{Belt, Field, Tuning, Vectors};

/// The elements in the state.
pub const WIDTH: usize = 16;
/// How many of them take input, and give output.
pub const RATE: usize = 10;
const ROUNDS: usize = 7;

/// What is permuted. Its elements are in Montgomery form.
pub type State = [Belt; WIDTH];

/// 2^64, which is one in Montgomery form.
const RADIX: Belt = Belt::reduce(1 << 64);

/// `x` times 2^64.
#[inline(always)]
pub fn to_montgomery(x: Belt) -> Belt {
    x * RADIX
}

/// `x` over 2^64. That is -2^32 times `x`, since 2^96 is -1.
#[inline(always)]
pub fn from_montgomery(x: Belt) -> Belt {
    -Belt::reduce(u128::from(x.get()) << 32)
}

/// A hash. Digests are ordered as numbers whose digits these are, the least significant first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Digest(pub [Belt; Digest::LEN]);

impl Digest {
    /// The elements in a digest.
    pub const LEN: usize = 5;

    /// The number, as words with the least significant first.
    pub fn to_number(self) -> [u64; Digest::LEN] {
        self.0.iter().rev().fold([0; Digest::LEN], |number, digit| {
            let mut carry = u128::from(digit.get());
            number.map(|word| {
                let sum = u128::from(word) * u128::from(Belt::MODULUS) + carry;
                carry = sum >> 64;
                sum as u64
            })
        })
    }

    /// The digest for a number, unless it has too many digits.
    pub fn from_number(words: &[u64]) -> Option<Digest> {
        let mut number = [0; Digest::LEN];
        number.get_mut(..words.len())?.copy_from_slice(words);
        let digits = array::from_fn(|_| {
            number.iter_mut().rev().fold(Belt::ZERO, |remainder, word| {
                let wide = u128::from(remainder.get()) << 64 | u128::from(*word);
                *word = (wide / u128::from(Belt::MODULUS)) as u64;
                Belt::reduce(wide)
            })
        });
        (number == [0; Digest::LEN]).then_some(Digest(digits))
    }

    #[inline(always)]
    fn of(state: &State) -> Digest {
        Digest(array::from_fn(|at| from_montgomery(state[at])))
    }
}

impl Ord for Digest {
    #[inline]
    fn cmp(&self, other: &Digest) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl PartialOrd for Digest {
    #[inline]
    fn partial_cmp(&self, other: &Digest) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The hash functions, on the fastest permutation that a [`Tuning`] allows.
#[derive(Clone, Copy, Debug)]
pub struct Tip5 {
    vectors: Vectors,
}

impl Tip5 {
    /// The functions for `tuning`.
    #[inline]
    pub fn new(tuning: Tuning) -> Tip5 {
        Tip5 { vectors: tuning.vectors }
    }

    /// Applies the permutation.
    #[inline(never)]
    pub fn permute(self, state: &mut State) {
        self.vectors.run(permutation::One(state))
    }

    /// The hash of exactly ten elements.
    pub fn hash_10(self, input: &[Belt; RATE]) -> Digest {
        let mut state = array::from_fn(|at| input.get(at).map_or(RADIX, |&x| to_montgomery(x)));
        self.permute(&mut state);
        Digest::of(&state)
    }

    /// The hash of two digests, as in a Merkle tree.
    #[inline]
    pub fn hash_pair(self, left: Digest, right: Digest) -> Digest {
        self.hash_10(&array::from_fn(|at| [left, right][at / Digest::LEN].0[at % Digest::LEN]))
    }

    /// The hash of any number of elements.
    pub fn hash_varlen(self, input: &[Belt]) -> Digest {
        let mut sponge = Sponge::new(self);
        sponge.absorb(input);
        sponge.digest()
    }

    /// The hash of a tree that is one leaf.
    pub fn hash_leaf(self, leaf: Belt) -> Digest {
        self.hash_varlen(&[Belt::ONE, leaf])
    }

    /// The digests that tell the shape of an array.
    pub fn array_header(self, step: usize, len: usize) -> [Digest; 2] {
        [step, len].map(|count| self.hash_leaf(Belt::wrapping(count as u64)))
    }
}
