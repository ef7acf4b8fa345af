use std::collections::HashSet;

use fastrand::Rng;
use fletch_noun::{Heap, Noun, mug_of_cell, murmur3};

use crate::{heap, random_noun};

#[test]
fn mugs_are_hoons() {
    let heap = heap();
    for (text, mug) in [
        ("0", 0x79ff_04e8),
        ("1", 0x715c_2a60),
        ("0x1.0000.0000.0000.0000", 0x26a7_107f),
        ("[0 0]", 0x192f_5588),
        ("[1 2]", 0x6a36_c1d9),
    ] {
        assert_eq!(heap.mug(heap.parse(text).unwrap()), mug, "{text}");
    }
}

/// NockVM gives 0x7fff here, because it tries the same seed again.
#[test]
fn a_zero_hash_moves_to_the_next_seed() {
    let heap = heap();
    assert_eq!(heap.mug(heap.atom(0x6ddb_5cd6).unwrap()), 0x0429_ceea);
}

#[test]
fn atoms_of_every_length_hash_their_bytes() {
    let heap = heap();
    let bytes: Vec<u8> = (0x71..0x91).collect();
    for len in 0..=bytes.len() {
        let hash = murmur3(0xcafe_babe, &bytes[..len]);
        let atom = heap.atom_from_bytes(&bytes[..len]).unwrap();
        assert_eq!(heap.mug(atom), (hash >> 31) ^ (hash & 0x7fff_ffff), "{len} bytes");
    }
}

/// Checks the mug that each cell of a tree has kept against those of its halves.
fn check_cells(heap: &Heap, noun: Noun, seen: &mut HashSet<Noun>) {
    if let Some((head, tail)) = heap.cell(noun).filter(|_| seen.insert(noun)) {
        assert_eq!(heap.mug(noun), mug_of_cell(heap.mug(head), heap.mug(tail)));
        check_cells(heap, head, seen);
        check_cells(heap, tail, seen);
    }
}

#[test]
fn lists_of_shared_and_linked_items_have_the_mugs_of_their_parts() {
    let (heap, mut rng) = (heap(), Rng::with_seed(2));
    for _ in 0..200 {
        let (mut list, mut item) = (Noun::ZERO, Noun::ZERO);
        for _ in 0..rng.usize(..200) {
            let other = random_noun(&heap, &mut rng);
            heap.equal(item, other);
            item = [item, list, other, other][rng.usize(..4)];
            list = heap.cons(item, list).unwrap();
        }
        check_cells(&heap, list, &mut HashSet::new());
    }
}
