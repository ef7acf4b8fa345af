//! Arithmetic, axes, bits and hashes, against `ibig` and published vectors.

use fletch_noun::Noun;
use ibig::{UBig, ubig};

use crate::bench::{Bench, small};

#[test]
fn arithmetic_agrees_with_ibig() {
    let mut bench = Bench::new(1);
    for round in 0..6000 {
        let words = if round % 40 == 0 { 700 } else { [1, 2, 4, 12][round % 4] };
        let (a, b) = (bench.number(words), bench.number(words));
        let args = [bench.atom(&a), bench.atom(&b)];
        let check = |name, expected: UBig| bench.check(name, &args, bench.atom(&expected));
        check("add", &a + &b);
        check("mul", &a * &b);
        check("max", (&a).max(&b).clone());
        check("min", (&a).min(&b).clone());
        check("con", &a | &b);
        check("dis", &a & &b);
        check("mix", &a ^ &b);
        for (name, truth) in [("lth", a < b), ("lte", a <= b), ("gth", a > b), ("gte", a >= b)] {
            bench.check(name, &args, Noun::flag(truth));
        }
        bench.check("mul", &[args[0], args[0]], bench.atom(&(&a * &a)));
        bench.check("dec", &[bench.atom(&(&a + 1u8))], args[0]);
        if a >= b {
            check("sub", &a - &b);
        }
        if b != ubig!(0) {
            check("div", &a / &b);
            check("mod", &a % &b);
            // A remainder just below the divisor makes quotient digits hard to guess.
            let most = &b - 1u8;
            let dividend = bench.atom(&(&a * &b + &most));
            bench.check("dvr", &[dividend, args[1]], bench.cell(args[0], bench.atom(&most)));
        }
    }
}

#[test]
fn powers_and_roots_agree_with_ibig() {
    let mut bench = Bench::new(2);
    for _ in 0..1000 {
        let (a, exponent) = (bench.number(8), bench.rng.usize(..12));
        bench.check("pow", &[bench.atom(&a), small(exponent)], bench.atom(&a.pow(exponent)));
        for rest in [ubig!(0), a.clone(), &a * 2u8] {
            let expected = bench.cell(bench.atom(&a), bench.atom(&rest));
            bench.check("sqt", &[bench.atom(&(&a * &a + &rest))], expected);
        }
    }
}

#[test]
fn axes_agree_with_their_binary_digits() {
    let mut bench = Bench::new(3);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| format!("{:b}", bench.number(2) + 2u8));
        let axis = |digits: &str| bench.atom(&UBig::from_str_radix(digits, 2).unwrap());
        bench.check("cap", &[axis(&a)], axis(&a[..2]));
        bench.check("mas", &[axis(&a)], axis(&format!("1{}", &a[2..])));
        bench.check("peg", &[axis(&a), axis(&b)], axis(&format!("{a}{}", &b[1..])));
    }
}

fn low(number: &UBig, bits: usize) -> UBig {
    number % (ubig!(1) << bits)
}

fn blocks(number: &UBig, width: usize) -> Vec<UBig> {
    (0..number.bit_len()).step_by(width).map(|at| low(&(number >> at), width)).collect()
}

fn join<'a>(fields: impl DoubleEndedIterator<Item = (usize, &'a UBig)>) -> UBig {
    fields.rev().fold(ubig!(0), |high, (width, field)| high << width | low(field, width))
}

#[test]
fn bit_operations_agree_with_shifts_and_masks() {
    let mut bench = Bench::new(4);
    for round in 0..4000 {
        let [a, b, c] = [(); 3].map(|()| bench.number(1 + round % 5));
        let log = bench.rng.usize(..9);
        let [m, n] = [(); 2].map(|()| bench.rng.usize(..(200 >> log) + 3));
        let (bloq, size) = (small(log), 1 << log);
        let bite = bench.cell(bloq, small(m));
        let [x, y, z] = [&a, &b, &c].map(|number| bench.atom(number));
        let check = |name, args: &[Noun], value: UBig| bench.check(name, args, bench.atom(&value));
        let met = |number: &UBig| number.bit_len().div_ceil(size);

        check("bex", &[small(m)], ubig!(1) << m);
        check("lsh", &[bite, x], &a << (m * size));
        check("lsh", &[bloq, x], &a << size);
        check("rsh", &[bite, x], &a >> (m * size));
        check("end", &[bite, x], low(&a, m * size));
        check("cut", &[bloq, small(m), small(n), x], low(&(&a >> (m * size)), n * size));
        check("met", &[bloq, x], met(&a).into());
        check("xeb", &[x], a.bit_len().into());
        check("cat", &[bloq, x, y], &b << (met(&a) * size) | &a);
        check("fil", &[bloq, small(m), x], join((0..m).map(|_| (size, &a))));
        let above = &a >> ((m + n) * size);
        let sewn = [(m * size, &a), (n * size, &b), (above.bit_len(), &above)];
        check("sew", &[bloq, small(m), small(n), y, x], join(sewn.into_iter()));

        let (numbers, list) = ([&a, &b, &c], bench.list([x, y, z]));
        check("rap", &[bloq, list], join(numbers.iter().map(|&item| (met(item) * size, item))));
        check("rep", &[bite, list], join(numbers.iter().map(|&item| (m * size, item))));
        let sized = bench.list([(m, x), (n, y)].map(|(len, atom)| bench.cell(small(len), atom)));
        check("can", &[bloq, sized], join([(m * size, &a), (n * size, &b)].into_iter()));

        let ripped = |width| bench.list(blocks(&a, width).iter().map(|block| bench.atom(block)));
        bench.check("rip", &[bench.cell(bloq, small(m + 1)), x], ripped((m + 1) * size));
        bench.check("trip", &[x], ripped(8));
        let mut parts = blocks(&a, size);
        check("swp", &[bloq, x], join(parts.iter().rev().map(|part| (size, part))));
        parts.resize(m, ubig!(0));
        check("rev", &[bloq, small(m), x], join(parts.iter().rev().map(|part| (size, part))));
    }
}

#[test]
fn mat_is_how_jam_writes_an_atom_and_rub_reads_it() {
    let mut bench = Bench::new(5);
    for _ in 0..1000 {
        let number = bench.number(4);
        let atom = bench.atom(&number);
        let jam = bench.call("jam", &[atom]);
        let size = bench.call("dec", &[bench.call("xeb", &[jam])]);
        bench.check("mat", &[atom], bench.cell(size, bench.call("rsh", &[small(0), jam])));
        bench.check("rub", &[small(1), jam], bench.cell(size, atom));
        bench.check("cue", &[jam], atom);
    }
}

#[test]
fn hashes_match_published_vectors() {
    let bench = Bench::new(0);
    let number = |hex: &str| bench.atom(&UBig::from_str_radix(hex, 16).unwrap());
    let digest = |hex: &str| bench.call("swp", &[small(3), number(hex)]);
    let abc = bench.cord("abc");
    let sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    bench.check("shax", &[abc], digest(sha256));
    bench.check("shay", &[small(3), bench.cord("abcdef")], digest(sha256));
    let zeros = "66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925";
    bench.check("shay", &[small(32), Noun::ZERO], digest(zeros));
    bench.check("shas", &[digest(sha256), abc], digest(zeros));
    let sha512 = "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
                  2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f";
    bench.check("shal", &[small(3), abc], digest(sha512));
    let sha1 = "a9993e364706816aba3e25717850c26c9cd0d89d";
    bench.check("sha1", &[small(3), bench.cord("cba")], number(sha1));
    bench.expect("muk", &["0x9747b28c", "13", "'Hello, world!'"], "0x24884cba");
}

#[test]
fn scrambling_ships_can_be_undone() {
    let mut bench = Bench::new(6);
    // The first planet is ~dapnep-ronmyl.
    bench.expect("fein", &["0x1.0000"], "0x423e.60bf");
    for _ in 0..5000 {
        let number = bench.number(2);
        let ship = bench.atom(&number);
        bench.check("fynd", &[bench.call("fein", &[ship])], ship);
    }
}
