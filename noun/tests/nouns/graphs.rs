//! Nouns that are far too large as trees, or far too deep for the native stack.

use fletch_noun::{Heap, Noun};

use crate::{heap, jam_bytes};

const DEEP: usize = 10_000_000;

/// A noun that differs with its `seed`, and shares nothing with one built before.
type Build = fn(&Heap, Noun) -> Noun;

const SHARED: Build = |heap, seed| (0..200).fold(seed, |noun, _| heap.cons(noun, noun).unwrap());
const DEEP_HEADS: Build =
    |heap, seed| (0..DEEP).fold(seed, |noun, _| heap.cons(noun, Noun::ZERO).unwrap());
const DEEP_TAILS: Build = |heap, seed| {
    (0..DEEP as u64).fold(seed, |noun, item| heap.cons(Noun::direct(item), noun).unwrap())
};

#[allow(unsafe_code)]
fn survives_everything(build: Build) {
    let mut heap = heap();
    let floor = heap.mark();
    let [noun, twin, other] = [0, 0, 1].map(|seed| build(&heap, Noun::direct(seed)));
    let size = heap.collector_stats().allocated_bytes / 3;
    assert!(!heap.equal(noun, other));
    assert!(heap.equal(noun, twin));

    let mut roots = [twin, noun];
    // SAFETY: only the roots are used afterwards.
    unsafe { heap.collect(floor, &mut [&mut roots]).unwrap() };
    assert_eq!(roots[0], roots[1], "nouns found equal are merged");
    assert_eq!(heap.collector_stats().copied_bytes, size);

    let cued = heap.cue(&jam_bytes(&heap, roots[0])).unwrap();
    assert_eq!(heap.mug(cued), heap.mug(roots[0]));
    let interned = heap.intern(roots[0]).unwrap();
    assert!(interned.is_interned());
    assert_eq!(heap.interned_bytes(), size);
    assert!(heap.equal(cued, interned));
    assert_eq!(heap.intern(cued), Ok(interned));

    let printed = heap.print(interned, 1000);
    assert!(!printed.complete && printed.text.len() <= 1003);
}

#[test]
fn a_tree_of_2_to_the_200_leaves() {
    survives_everything(SHARED);
}

#[test]
fn ten_million_heads() {
    survives_everything(DEEP_HEADS);
}

#[test]
fn ten_million_tails() {
    survives_everything(DEEP_TAILS);
}

#[test]
fn ten_million_brackets() {
    let heap = heap();
    let noun = DEEP_HEADS(&heap, Noun::ZERO);
    let printed = heap.print(noun, usize::MAX);
    assert_eq!(printed.text.len(), 4 * DEEP + 1);
    assert!(heap.equal(heap.parse(&printed.text).unwrap(), noun));
}
