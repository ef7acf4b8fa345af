//! Finding where two nouns differ.

use fletch_compiler::first_difference;
use fletch_compiler::ty::NOUN;
use fletch_noun::{Heap, Noun};

use crate::{ream, with_compiler};

#[test]
fn the_first_axis_that_differs_is_found() {
    let heap = Heap::new(1 << 26).unwrap();
    let axis = |left, right| {
        first_difference(&heap, heap.parse(left).unwrap(), heap.parse(right).unwrap())
            .map(|it| it.axis())
    };
    assert_eq!(axis("[[1 0x1.0000.0000.0000.0000] 3]", "[[1 0x1.0000.0000.0000.0000] 3]"), None);
    assert_eq!(axis("1", "2").as_deref(), Some("1"));
    assert_eq!(axis("[[1 2] 3]", "[[1 9] 4]").as_deref(), Some("5"));
    assert_eq!(axis("[[1 2] 3 4]", "[[1 2] 3 4 5]").as_deref(), Some("7"));
}

#[test]
fn deep_and_shared_nouns_are_compared_as_graphs() {
    let heap = Heap::new(1 << 30).unwrap();
    let ending_in = |last| {
        let huge = (0..200).fold(Noun::ZERO, |half, _| heap.cons(half, half).unwrap());
        (0..300_000).fold(Noun::direct(last), |tail, _| heap.cons(huge, tail).unwrap())
    };
    assert_eq!(first_difference(&heap, ending_in(1), ending_in(1)), None);
    let difference = first_difference(&heap, ending_in(1), ending_in(2)).unwrap();
    assert_eq!((difference.path.len(), difference.parts), (300_000, [1, 2].map(Noun::direct)));
    let text = difference.display(&heap).to_string();
    assert!(text.starts_with("first difference at axis +>+>") && text.len() < 1_500, "{text}");
}

#[test]
fn the_nearest_spot_is_named_in_syntax_and_in_formulas() {
    with_compiler(|ut| {
        let store = ut.store();
        let trees = [":-  1\n[2 +(3)]", ":-  1\n[2 +(4)]"]
            .map(|text| ream(store, Some("a.hoon"), text).unwrap());
        let formulas = trees.map(|hoon| ut.mint(NOUN, NOUN, hoon).unwrap().1);
        for [left, right] in [trees, formulas] {
            let text = first_difference(store, left, right).unwrap().display(store).to_string();
            assert!(text.contains("in the code of /a.hoon:2:6\n  left:  3, in "), "{text}");
        }
    });
}
