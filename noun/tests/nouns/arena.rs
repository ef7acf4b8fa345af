//! Nouns that have been through an image and an arena, into another heap.
#![allow(unsafe_code)]

use std::error::Error;
use std::io::Write;

use fastrand::Rng;
use fletch_noun::{Heap, Noun};

use crate::{jam_bytes, random_noun};

type Failure = Box<dyn Error>;

fn heap() -> Heap {
    Heap::with_arena(4 << 30, 1 << 30).unwrap()
}

/// A fresh heap with the code space that `old` has now, and the noun that `build` then makes.
fn moved(old: &Heap, build: impl FnOnce() -> Noun) -> (Heap, Noun) {
    let bytes = |words: &[u64]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let (mut image, mut arena) = (Vec::new(), Vec::new());
    let into = |words: &mut Vec<u64>, more: &[u64]| {
        words.extend(more);
        Ok::<_, Failure>(())
    };
    old.write_image(|more| into(&mut image, more)).unwrap();
    let (new, mut file) = (heap(), tempfile::tempfile().unwrap());
    // SAFETY: the new heap is given exactly what the old one wrote, and only it uses the root.
    unsafe {
        let root = old.append_to_arena(build(), 0, |more| into(&mut arena, more)).unwrap();
        file.write_all(&bytes(&arena)).unwrap();
        let read = |space: &mut [u8]| {
            space.copy_from_slice(&bytes(&image));
            Ok::<_, Failure>(())
        };
        new.read_image(image.len() as u64 * 8, read).unwrap();
        new.map_arena(&file).unwrap();
        (new, root)
    }
}

#[test]
fn stored_nouns_behave_as_any_others() {
    let (old, mut rng) = (heap(), Rng::with_seed(0));
    let mut some = |heap: &Heap| random_noun(heap, &mut Rng::with_seed(rng.u64(..60)));
    let mut nouns: Vec<Noun> = (0..30).map(|_| old.intern(some(&old)).unwrap()).collect();
    let (new, root) = moved(&old, || {
        nouns.extend((0..30).map(|_| old.intern(some(&old)).unwrap()));
        nouns.extend((0..200).map(|_| some(&old)));
        old.list(&nouns).unwrap()
    });
    let (image_bytes, stored) = (new.interned_bytes(), Vec::from_iter(new.items(root)));
    for (index, (&before, &after)) in nouns.iter().zip(&stored).enumerate() {
        assert_eq!(
            (jam_bytes(&old, before), old.mug(before)),
            (jam_bytes(&new, after), new.mug(after))
        );
        for (&other_before, &other_after) in nouns.iter().zip(&stored) {
            assert_eq!(new.equal(after, other_after), old.equal(before, other_before));
        }
        let fresh = new.cue(&jam_bytes(&old, before)).unwrap();
        assert_eq!(new.intern(fresh), new.intern(after));
        assert!(index >= 30 || new.interned_bytes() == image_bytes, "the image is indexed");
    }
    assert_eq!(new.note(root), 0);
    new.set_note(root, 7);
    assert_eq!(new.note(root), 7);
}

#[test]
fn equality_in_the_arena_is_linear_on_graphs_and_does_not_recurse() {
    let builds: [fn(&Heap, Noun) -> Noun; 3] = [
        |heap, seed| (0..200).fold(seed, |noun, _| heap.cons(noun, noun).unwrap()),
        |heap, seed| (0..1 << 20).fold(seed, |noun, _| heap.cons(noun, Noun::ZERO).unwrap()),
        |heap, seed| (0..1 << 20).fold(seed, |noun, _| heap.cons(Noun::ZERO, noun).unwrap()),
    ];
    for build in builds {
        let old = heap();
        let three = || old.tuple(&[0, 0, 1].map(|seed| build(&old, Noun::direct(seed)))).unwrap();
        let (new, root) = moved(&old, three);
        let [noun, twin, other] = new.fields(root).unwrap();
        assert!(noun != twin && !new.equal(noun, other));
        assert!((0..100_000).all(|_| new.equal(noun, twin)));
        assert!(new.equal(build(&new, Noun::ZERO), twin));
    }
}
