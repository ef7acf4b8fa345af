//! Nouns through their public interface.

mod arena;
mod graphs;
mod jam;
mod mug;
mod text;

use fastrand::Rng;
use fletch_noun::{Heap, Noun};

fn heap() -> Heap {
    Heap::new(4 << 30).unwrap()
}

fn random_atom(heap: &Heap, rng: &mut Rng) -> Noun {
    let bits = [0, 1, 2, 3, 5, 8, 11, 32, 62, 63, 64, 65, 128, 200][rng.usize(..14)];
    // Few distinct values of each size, so that repeats are common.
    let mut digits = Rng::with_seed(rng.u64(..3));
    let words: Vec<u64> = (0..bits)
        .step_by(64)
        .map(|done: u32| (digits.u64(..) | 1 << 63) >> (64 - (bits - done).min(64)))
        .collect();
    heap.atom_from_words(&words).unwrap()
}

/// A small noun in which some parts are shared and others are equal but separate.
fn random_noun(heap: &Heap, rng: &mut Rng) -> Noun {
    let mut made = vec![random_atom(heap, rng)];
    for _ in 0..rng.usize(..24) {
        let [head, tail] = [(); 2].map(|()| match rng.u8(..4) {
            0 => random_atom(heap, rng),
            1 => made[made.len() - 1],
            _ => made[rng.usize(..made.len())],
        });
        made.extend((0..rng.u8(1..3)).map(|_| heap.cons(head, tail).unwrap()));
    }
    made[made.len() - 1]
}

fn jam_bytes(heap: &Heap, noun: Noun) -> Vec<u8> {
    heap.jam(noun).unwrap().into_iter().flat_map(u64::to_le_bytes).collect()
}
