//! Printing and parsing, against `ibig`'s digits and worked examples.

use crate::bench::Bench;

#[test]
fn numbers_print_as_grouped_digits_and_parse_back() {
    let mut bench = Bench::new(9);
    for round in 0..2000 {
        let (aura, prefix, radix, group) =
            [("ub", "0b", 2, 4), ("ud", "", 10, 3), ("ux", "0x", 16, 4), ("uv", "0v", 32, 5)]
                [round % 4];
        let number = bench.number(4);
        let digits = number.in_radix(radix).to_string();
        let groups: Vec<&[u8]> = digits.as_bytes().rchunks(group).rev().collect();
        let text = format!("{prefix}{}", str::from_utf8(&groups.join(&b'.')).unwrap());
        let (aura, atom) = (bench.cord(aura), bench.atom(&number));
        bench.check("scot", &[aura, atom], bench.cord(&text));
        bench.check("scow", &[aura, atom], bench.heap.tape(text.as_bytes()).unwrap());
        bench.check("slaw", &[aura, bench.cord(&text)], bench.unit(Some(atom)));
    }
}

#[test]
fn examples_print_and_parse_back() {
    let bench = Bench::new(0);
    for (aura, atom, text) in [
        ("%uw", "0xf.ffbe.40a1", "'0w~.~LA2x'"),
        ("%sd", "0", "'--0'"),
        ("%sd", "1999", "'-1.000'"),
        ("%sx", "0x2.0000.0000.0000.0000", "'--0x1.0000.0000.0000.0000'"),
        ("%tas", "%a-1", "'a-1'"),
        ("%ta", "'a.b_~'", "'~.a.b_~'"),
        ("%t", "'Hi, a.b~'", "'~~~48.i~2c..a~.b~~'"),
    ] {
        bench.expect("scot", &[aura, atom], text);
        bench.expect("slaw", &[aura, text], &format!("[0 {atom}]"));
    }
}

#[test]
fn other_spellings_are_refused_or_left_to_the_nock() {
    let bench = Bench::new(0);
    for text in ["0", "'1000'", "'01'", "'.100'", "'1.00'", "'1. 000'", "'1a'"] {
        bench.expect("slaw", &["%ud", text], "declines");
    }
    for text in ["'-0'", "'1'", "'-'", "'---1'"] {
        bench.expect("slaw", &["%sd", text], "declines");
    }
    bench.expect("slaw", &["%tas", "'1a'"], "0");
    bench.expect("slaw", &["%ta", "'~.A'"], "0");
    bench.expect("scot", &["%da", "0"], "declines");
}
