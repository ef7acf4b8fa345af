//! Single elements of the base field.

use super::*;

#[test]
fn arithmetic_is_that_of_residues() {
    let mut bench = Bench::new(1);
    for _ in 0..3000 {
        let (a, b) = (bench.belt(), bench.belt());
        let args = [a, b].map(|value| bench.word(value));
        let check = |name, args: &[Noun], expected| bench.check(name, args, bench.word(expected));
        check("badd", &args, add(a, b));
        check("bsub", &args, add(a, P - b));
        check("bmul", &args, mul(a, b));
        check("bpow", &args, pow(a, b));
        check("bneg", &args[..1], (P - a) % P);
        check("based", &args[..1], 0);
        if b != 0 {
            check("binv", &args[1..], pow(b, P - 2));
            check("bdiv", &args, mul(a, pow(b, P - 2)));
        }
    }
}

#[test]
fn what_is_outside_the_field_is_left_to_the_hoon() {
    let (bench, one) = (Bench::new(0), Noun::direct(1));
    for name in ["badd", "bsub", "bmul", "bdiv"] {
        bench.check_needs_belt(name, &[one, one], 0);
        bench.check_needs_belt(name, &[one, one], 1);
    }
    for name in ["bneg", "binv", "bpow", "ordered-root"] {
        bench.check_needs_belt(name, &[one, one], 0);
    }
    bench.expect("based", &["0xffff.ffff.0000.0001"], "1");
    bench.expect("based", &["0x1.0000.0000.0000.0000"], "1");
    bench.expect("based", &["[0 0]"], "declines");
    bench.expect("binv", &["0"], "declines");
    bench.expect("bdiv", &["1", "0"], "declines");
}

#[test]
fn a_root_has_exactly_its_order() {
    let bench = Bench::new(0);
    for order in (1..=32).map(|bits| 1 << bits) {
        let root = bench.heap.as_u64(bench.call("ordered-root", &[bench.word(order)])).unwrap();
        assert_eq!(pow(root, order / 2), P - 1);
    }
    for order in ["0", "3", "0x2.0000.0000"] {
        bench.expect("ordered-root", &[order], "declines");
    }
}
