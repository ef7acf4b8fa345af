//! The columns of the prover's tables that depend on the verifier's challenges.
//!
//! Every function gives nothing where it needs a [`Felt::hoon_inverse`] and there is none.

pub mod compute;
pub mod memory;

use crate::{Belt, Felt, Field};

/// A binary tree with base elements for leaves, as three polynomials at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    /// The point, to the power of the number of leaves.
    pub size: Felt,
    /// Its coefficients are the tree's Dyck word.
    pub dyck: Felt,
    /// Its coefficients are the leaves.
    pub leaf: Felt,
}

impl Fingerprint {
    /// That of a tree with no leaves.
    pub const EMPTY: Fingerprint =
        Fingerprint { size: Felt::ONE, dyck: Felt::ZERO, leaf: Felt::ZERO };

    /// Its parts in one element.
    pub fn compress(self, [size, dyck, leaf]: [Felt; 3]) -> Felt {
        self.size * size + self.dyck * dyck + self.leaf * leaf
    }
}

/// The point at which trees are fingerprinted.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    value: Felt,
    inverse: Felt,
}

impl Point {
    /// `value`, if it can be inverted.
    pub fn new(value: Felt) -> Option<Point> {
        Some(Point { value, inverse: value.hoon_inverse()? })
    }

    /// The fingerprint of a leaf.
    pub fn leaf(self, leaf: Belt) -> Fingerprint {
        Fingerprint { size: self.value, dyck: Felt::ZERO, leaf: leaf.into() }
    }

    /// The fingerprint of a fork. Its Dyck word is 0, the left word, 1 and the right word, and a
    /// word has two letters for each leaf but the first.
    pub fn fork(self, left: Fingerprint, right: Fingerprint) -> Fingerprint {
        let half_word = right.size * self.inverse;
        Fingerprint {
            size: left.size * right.size,
            dyck: (left.dyck * self.value + Felt::ONE) * half_word * half_word + right.dyck,
            leaf: left.leaf * right.size + right.leaf,
        }
    }
}

/// What the verifier draws after the first commitment.
#[derive(Clone, Copy, Debug)]
pub struct FirstRound {
    /// Weights that compress the subject of a computation.
    pub subject: [Felt; 3],
    /// Where trees are fingerprinted.
    pub point: Point,
}

impl FirstRound {
    /// From the 14 challenges, most of which the tables leave unused.
    pub fn new(challenges: &[Felt]) -> Option<FirstRound> {
        let &[a, b, c, .., alf] = <&[Felt; 14]>::try_from(challenges).ok()?;
        Some(FirstRound { subject: [a, b, c], point: Point::new(alf)? })
    }
}

/// What the verifier has drawn after the second commitment.
#[derive(Clone, Copy, Debug)]
pub struct SecondRound {
    /// The earlier challenges.
    pub first: FirstRound,
    /// Weights that compress any tree.
    tree: [Felt; 3],
    /// Weights for the head of a formula. They also weigh the three trees of a call.
    head: [Felt; 3],
    /// Weights for the tail of a formula.
    tail: [Felt; 3],
    /// Its powers number the rows, and the entries of a key-value store.
    counter: Felt,
    /// The pole of the multiset of reads from the subject.
    read_pole: Felt,
    /// The pole of the multiset of formulas that are taken apart.
    decode_pole: Felt,
}

impl SecondRound {
    /// From the 26 challenges of both rounds.
    pub fn new(challenges: &[Felt]) -> Option<SecondRound> {
        let (first, second) = challenges.split_last_chunk()?;
        let [j, k, l, m, n, o, w, x, y, counter, read_pole, decode_pole] = *second;
        let (first, tree, head, tail) = (FirstRound::new(first)?, [j, k, l], [m, n, o], [w, x, y]);
        Some(SecondRound { first, tree, head, tail, counter, read_pole, decode_pole })
    }

    /// `tree` at `axis`, in one element.
    fn place(&self, tree: Fingerprint, axis: Felt) -> Felt {
        tree.compress(self.tree) + self.head[0] * axis
    }

    /// What taking `whole` apart adds to its multiset.
    fn decode(&self, whole: Fingerprint, head: Fingerprint, tail: Fingerprint) -> Option<Felt> {
        let item = whole.compress(self.tree) + head.compress(self.head) + tail.compress(self.tail);
        (self.decode_pole - item).hoon_inverse()
    }

    /// What reading a `place` from the compressed `subject` adds to its multiset.
    fn read(&self, subject: Felt, place: Felt) -> Option<Felt> {
        (self.read_pole - subject - place).hoon_inverse()
    }
}

fn inverse_or_zero(element: Felt) -> Option<Felt> {
    if element == Felt::ZERO { Some(element) } else { element.hoon_inverse() }
}
