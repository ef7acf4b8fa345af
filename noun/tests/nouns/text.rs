use fastrand::Rng;
use fletch_noun::Noun;

use crate::{heap, random_noun};

#[test]
fn every_form_is_read() {
    let heap = heap();
    for (text, plain) in [
        ("[1 2.000 2000 0xff 0x1.0000 ~]", "[1 2000 2000 255 65536 0]"),
        ("[%tas %$ %12 %.y %.n & |]", "[7561588 0 12 0 1 0 1]"),
        (r"['a' '' '\0a' '\'\\' 'é' '] ::']", "[97 0 10 23591 43459 976887901]"),
        (r#"["hi" ""]"#, "[[104 105 0] 0]"),
        ("[/a/b /a/ /]", "[[97 98 0] [97 0] 0]"),
        ("[[1 2][3 [4 5]]]", "[[1 2] 3 4 5]"),
        ("18.446.744.073.709.551.616", "18446744073709551616"),
        ("0x8000000000000000", "9223372036854775808"),
        (":: one\n[1 :: two ]\n\t2::three\n]\n:: end", "[1 2]"),
        ("\u{feff}:: saved on Windows\r\n[1\r\n2]\r\n", "[1 2]"),
    ] {
        assert_eq!(heap.print(heap.parse(text).unwrap(), 100).text, plain, "{text}");
    }
}

#[test]
fn faults_are_placed_and_named() {
    let heap = heap();
    for (text, message) in [
        (" :: nothing", "1:12: expected a noun"),
        ("[1\n  [2 3", "2:3: this '[' is never closed"),
        ("[1 2]]", "1:6: this ']' closes nothing"),
        ("[1 [2]]", "1:4: a cell needs at least two items"),
        ("1 2", "1:3: text follows the noun"),
        ("1.5", "1:1: dots in this number must part groups of 3"),
        ("0.500", "1:1: dots in this number"),
        ("[1, 2]", "1:2: a number cannot hold ','"),
        ("0x", "1:1: this number has no digits"),
        ("%Tas", "1:1: a term has only"),
        ("['é' 'open\n']", "1:6: this quote is not closed"),
        (r"'a\né'", "1:3: an escape is"),
        ("~[1 2]", "1:1: a list is written"),
        ("[1 ‘a’]", "1:4: \"‘a’\" is not a noun"),
        ("@x.jam", "1:1: a file cannot be named here"),
        (&"9".repeat((1 << 20) + 1), "1:1: a decimal may have 1048576 digits"),
    ] {
        let error = heap.parse(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn files_come_from_the_callback() {
    let heap = heap();
    let load = |name: &str| match name {
        "dir/a.jam" => Ok(Noun::direct(7)),
        _ => Err(format!("no {name}")),
    };
    assert_eq!(heap.print(heap.parse_with("[1 @dir/a.jam]", load).unwrap(), 9).text, "[1 7]");
    assert_eq!(heap.parse_with("[@b 1]", load).unwrap_err().to_string(), "1:2: no b");
}

#[test]
fn printing_round_trips_or_gives_a_bounded_prefix() {
    let (heap, mut rng) = (heap(), Rng::with_seed(4));
    for _ in 0..1000 {
        let noun = random_noun(&heap, &mut rng);
        let whole = heap.print(noun, 1 << 24);
        assert!(whole.complete && heap.equal(heap.parse(&whole.text).unwrap(), noun));
        assert_eq!(heap.print(noun, whole.text.len()), whole);
        let limit = rng.usize(..whole.text.len());
        let cut = heap.print(noun, limit);
        let prefix = cut.text.strip_suffix("...").unwrap();
        assert!(!cut.complete && prefix.len() <= limit && whole.text.starts_with(prefix));
    }
}
