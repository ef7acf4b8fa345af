//! Finding where two nouns differ.

use fletch_compiler::difference::{Comparison, Options, compare, find_spots};
use fletch_compiler::ty::NOUN;
use fletch_noun::{Heap, Noun};

use crate::{ream, with_compiler};

const IGNORING: Options = Options { ignore_spots: true, most: 5 };

fn compared(heap: &Heap, nouns: [Noun; 2]) -> Option<Comparison> {
    compare(heap, nouns, Options::default()).unwrap()
}

fn report(left: &str, right: &str, options: Options) -> String {
    let heap = Heap::new(1 << 26).unwrap();
    let nouns = [left, right].map(|text| heap.parse(text).unwrap());
    compare(&heap, nouns, options).unwrap().map(|it| it.to_string()).unwrap_or_default()
}

#[test]
fn differences_are_shown_by_axis_among_their_neighbours() {
    for (left, right, expected) in [
        ("[[1 0x1.0000.0000.0000.0000] 3]", "[[1 0x1.0000.0000.0000.0000] 3]", ""),
        ("1000", "[1 2]", "axis 1\n  - 1.000\n  + [1 2]"),
        (
            "[[1 2] 3]",
            "[[1 9] 4]",
            "axis 5\n  - [1 2]\n  + [1 9]\n\naxis 3\n  - [[1 2] 3]\n  + [[1 9] 4]",
        ),
        (
            "[1 2 3 4 %ab 6]",
            "[1 2 3 4 %cd 6]",
            "axis 31\n  - [... 2 3 4 [%ab 6]]\n  + [... 2 3 4 [%cd 6]]",
        ),
        ("['it\\'s' 0]", "['its a' 0]", "axis 2\n  - ['it\\'s' 0]\n  + ['its a' 0]"),
    ] {
        assert_eq!(report(left, right, Options::default()), expected);
    }
    let [left, right] = ["a", "b"].map(|odd| format!("'{0}{odd}{0}'", "-".repeat(500)));
    let expected =
        format!("+ '...{}b{}...' (1001 bytes; byte 500 differs)", "-".repeat(16), "-".repeat(15));
    assert!(report(&left, &right, Options::default()).ends_with(&expected));
    let one = Options { most: 1, ..Options::default() };
    assert!(report("[1 2 3]", "[4 5 6]", one).ends_with("+ [4 5 6]\n\nand 2 more"));
}

#[test]
fn deep_and_shared_nouns_are_compared_as_graphs() {
    let heap = Heap::new(1 << 30).unwrap();
    let doubled =
        |leaf| (0..200).fold(Noun::direct(leaf), |half, _| heap.cons(half, half).unwrap());
    let ending_in = |last| {
        let huge = doubled(0);
        (0..300_000).fold(Noun::direct(last), |tail, _| heap.cons(huge, tail).unwrap())
    };
    assert_eq!(compared(&heap, [ending_in(1), ending_in(1)]), None);
    for options in [Options::default(), IGNORING] {
        let text = compare(&heap, [1, 2].map(ending_in), options).unwrap().unwrap().to_string();
        assert!(text.contains("f... (300000 steps)\n") && text.len() < 1_500, "{text}");
    }
    assert_eq!(compared(&heap, [1, 2].map(doubled)).unwrap().differences.len(), 2);
}

/// Every row of one noun meets every row of the other, which is 90,000 pairs of lists.
#[test]
fn parts_that_meet_in_every_pairing_are_not_all_opened() {
    let heap = Heap::new(1 << 30).unwrap();
    let row = |at: u64| heap.list(&[Noun::direct(at); 100]).unwrap();
    let rows = [0..300, 300..600].map(|range| Vec::from_iter(range.map(row)));
    let left = Vec::from_iter((0..90_000).map(|at| rows[0][at / 300]));
    let right = Vec::from_iter((0..90_000).map(|at| rows[1][at % 300]));
    let found = compared(&heap, [left, right].map(|it| heap.list(&it).unwrap())).unwrap();
    assert!(found.others < 90_000 + 4 * 600 * 100, "{}", found.others);
}

#[test]
fn the_nearest_spot_is_named_in_syntax_and_in_formulas() {
    with_compiler(|ut| {
        let store = ut.store();
        let trees = [3, 4].map(|n| format!(":-  +({n})\n[2 +({n})]"));
        let trees = trees.map(|text| ream(store, Some("a.hoon"), &text).unwrap());
        let formulas = trees.map(|hoon| ut.mint(NOUN, NOUN, hoon).unwrap().1);
        for nouns in [trees, formulas] {
            let found = compared(store, nouns).unwrap().differences;
            let places = found.iter().map(|it| it.spot.as_ref().unwrap().to_string());
            assert_eq!(Vec::from_iter(places), ["/a.hoon:1:7", "/a.hoon:2:6"]);

            let (sightings, others) = find_spots(store, nouns[0], ("a.hoon", 2), 2).unwrap();
            assert_eq!((sightings[0].spot.start, sightings[1].spot.start), ((2, 1), (2, 2)));
            assert_eq!((sightings[0].is_syntax, others), (nouns == trees, 2));
            assert_eq!(find_spots(store, nouns[0], ("hoon", 2), 2).unwrap(), (vec![], 0));
        }
    });
}

#[test]
fn spots_may_be_ignored_and_still_name_the_place() {
    let at = |line: u64, body: &str| format!("[11 [%spot 1 /a [{line} 1] {line} 9] {body}]");
    let moved = "/a:1:1\n  axis 1\n  - /a:1:1 to 1:9\n  + /a:2:1 to 2:9";
    assert_eq!(report(&at(1, "1 5"), &at(2, "1 5"), Options::default()), moved);
    assert_eq!(report(&at(1, "1 5"), &at(2, &at(3, "1 5")), IGNORING), "");
    let changed = "/a:1:1\n  axis 15\n  - [1 5]\n  + [1 6]";
    assert_eq!(report(&at(1, "1 5"), "[1 6]", IGNORING), changed);
    assert_eq!(report("[1 5]", &at(1, "1 6"), IGNORING), "axis 3\n  - [1 5]\n  + [1 6]");
}
