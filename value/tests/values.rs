//! Values against the heap's nouns, and on nouns that are very deep or very shared.

use std::collections::HashSet;

use fletch_noun::Heap;
use fletch_value::{Value, from_noun, to_noun};

fn value(text: &str) -> Value {
    text.parse().unwrap()
}

#[test]
fn rust_values_convert_both_ways() {
    macro_rules! check {
        ($type:ty, $rust:expr, $text:expr) => {
            let (rust, noun): ($type, _) = ($rust, value($text));
            assert_eq!(noun.to::<$type>().as_ref(), Ok(&rust));
            assert_eq!(Value::from(rust), noun);
        };
    }
    check!(u16, 65535, "0xffff");
    check!(u64, u64::MAX, "0xffff.ffff.ffff.ffff");
    check!(u128, 1 << 64, "0x1.0000.0000.0000.0000");
    check!((bool, bool, ()), (true, false, ()), "[%.y %.n ~]");
    check!(&str, "a cord, é", "'a cord, é'");
    check!(Vec<u8>, vec![0, 1, 2], "0x2.0100");
    check!(Vec<Option<u32>>, vec![None, Some(7)], "[~ [~ 7] ~]");
    check!(Option<Option<String>>, Some(None), "[~ ~]");
    assert_eq!(Value::from(vec![1u8, 0, 0, 0, 0, 0, 0, 0, 0, 0]), value("1"));
}

#[test]
fn a_wrong_shape_says_what_was_expected() {
    let errors = [
        value("0x1.0000").to::<u16>().unwrap_err(),
        value("2").to::<bool>().unwrap_err(),
        value("0xff").to::<&str>().unwrap_err(),
        value("[1 2]").to::<Option<u64>>().unwrap_err(),
        value("[1 2]").to::<Vec<u64>>().unwrap_err(),
        value("[1 2]").to::<(u64, u64, u64)>().unwrap_err(),
    ];
    let expected = [
        "an atom that fits in a u16",
        "%.y or %.n",
        "a cord of UTF-8",
        "a unit",
        "a list",
        "a cell",
    ];
    assert_eq!(errors.map(|error| error.expected), expected);
}

#[test]
fn random_graphs_agree_with_the_heap() {
    let heap = Heap::new(1 << 30).unwrap();
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pairs = Vec::new();
        for count in 0..60 {
            pairs.push(if count < 4 || random.u8(..8) == 0 {
                let bytes: Vec<_> = (0..random.usize(..12)).map(|_| random.u8(..2) * 255).collect();
                (heap.atom_from_bytes(&bytes).unwrap(), Value::from(bytes))
            } else {
                let [head, tail]: [&(_, _); 2] = [0, 0].map(|_| &pairs[random.usize(..count)]);
                (heap.cons(head.0, tail.0).unwrap(), Value::cell(&head.1, &tail.1))
            });
        }
        for (noun, value) in &pairs {
            assert!(heap.equal(*noun, to_noun(&heap, value).unwrap()));
            assert_eq!(&from_noun(&heap, *noun), value);
            assert_eq!(&Value::cue(&value.jam()).unwrap(), value);
            assert_eq!((heap.mug(*noun), heap.print(*noun, 99)), (value.mug(), value.print(99)));
            let (other_noun, other) = &pairs[random.usize(..pairs.len())];
            assert_eq!(value == other, heap.equal(*noun, *other_noun));
        }
    }
}

#[test]
fn shared_subtrees_stay_shared() {
    let tower = |leaf: u64| (0..200).fold(Value::from(leaf), |half, _| Value::cell(&half, &half));
    let copy = Value::cue(&tower(1).jam()).unwrap();
    assert!(copy == tower(1) && Value::cell(&copy, 1u64) != Value::cell(tower(1), 2u64));
    assert_eq!(HashSet::from([copy, tower(1), tower(2)]).len(), 2);
    assert!(tower(1).to_string().ends_with("..."));
}

#[test]
fn ten_million_levels_need_no_stack() {
    let zigzag = |deep, level: u64| match level % 2 {
        0 => Value::cell(deep, level),
        _ => Value::cell(level, deep),
    };
    let deep = (0..10_000_000).fold(Value::NULL, zigzag);
    let heap = Heap::new(1 << 30).unwrap();
    let copy = from_noun(&heap, to_noun(&heap, &deep).unwrap());
    assert!(std::thread::spawn(move || deep == copy).join().unwrap());
}
