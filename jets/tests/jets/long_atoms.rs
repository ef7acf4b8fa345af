//! Each method of long arithmetic, with each set of instructions, against `ibig`.

use ibig::{UBig, ubig};

use crate::bench::Bench;

fn benches(seed: u64) -> [Bench; 3] {
    [&[][..], &["avx512"], &["vectors", "divisor-cache"]].map(|off| Bench::without(off, seed))
}

/// A number of just so many words: random, or in runs of those that make carries go far.
fn number(bench: &mut Bench, len: usize) -> UBig {
    let (rng, mut bytes) = (&mut bench.rng, vec![0; 8 * len]);
    let run = [1, 8, 52, 8 * len][rng.usize(..4)];
    let kinds = rng.usize(1..6);
    for run in bytes.chunks_mut(run) {
        match rng.usize(..kinds) {
            0 => run.fill(0xff),
            1 => run.fill(0),
            _ => rng.fill(run),
        }
    }
    let top = ubig!(1) << (64 * len - 1);
    (UBig::from_le_bytes(&bytes) | top) >> [0, 63, rng.usize(..64)][rng.usize(..3)]
}

/// A length from 1 to `most`, as likely to be small as large.
fn length(bench: &mut Bench, most: usize) -> usize {
    (most as f64).powf(bench.rng.f64()).round() as usize
}

fn check_product(bench: &mut Bench, lengths: [usize; 2]) {
    let [a, b] = lengths.map(|len| number(bench, len));
    let [x, y] = [&a, &b].map(|number| bench.atom(number));
    bench.check("mul", &[x, y], bench.atom(&(&a * &b)));
    bench.check("mul", &[y, y], bench.atom(&(&b * &b)));
}

#[test]
fn products_of_every_shape() {
    for mut bench in benches(20) {
        for round in 0..600 {
            let lengths = [(); 2].map(|()| length(&mut bench, [40, 1200][round % 2]));
            check_product(&mut bench, lengths);
        }
        for lengths in [[416, 255], [417, 255], [512, 256], [511, 256], [12_000, 9000]] {
            check_product(&mut bench, lengths);
        }
    }
}

/// All ones give each column of a transform its greatest sum.
#[test]
fn no_column_of_a_transform_overflows() {
    for bench in benches(0) {
        for bits in [25 << 14, (25 << 14) + 64, 24 << 16] {
            let ones = bench.atom(&((ubig!(1) << bits) - 1u8));
            let square = (ubig!(1) << (2 * bits)) - (ubig!(2) << bits) + 1u8;
            bench.check("mul", &[ones, ones], bench.atom(&square));
        }
    }
}

/// Each divisor comes back often enough to have its reciprocal kept, between some others.
#[test]
fn quotients_of_every_shape() {
    for mut bench in benches(21) {
        for round in 0..120 {
            let most = [12, 80, 1200][round % 3];
            let divisors = Vec::from_iter((0..1 + round % 5).map(|_| {
                let len = length(&mut bench, most);
                number(&mut bench, len)
            }));
            for divisor in divisors.iter().cycle().take(6 * divisors.len()) {
                let words = divisor.bit_len().div_ceil(64);
                let len = [words, length(&mut bench, 3 * words)][bench.rng.usize(..2)];
                let (quotient, rest) = (number(&mut bench, len), number(&mut bench, words));
                let rest = match bench.rng.usize(..3) {
                    0 => ubig!(0),
                    1 => divisor - 1u8,
                    _ => rest % divisor,
                };
                let args = [bench.atom(&(&quotient * divisor + &rest)), bench.atom(divisor)];
                bench.check("dvr", &args, bench.cell(bench.atom(&quotient), bench.atom(&rest)));
            }
        }
    }
}

#[test]
fn powers_of_two_divide_by_shifts() {
    let mut bench = Bench::new(22);
    for bits in 0..400 {
        let (a, b) = (bench.number(7), ubig!(1) << bits);
        let expected = bench.cell(bench.atom(&(&a / &b)), bench.atom(&(&a % &b)));
        bench.check("dvr", &[bench.atom(&a), bench.atom(&b)], expected);
    }
}

#[test]
fn roots_and_decimal_digits() {
    for mut bench in benches(23) {
        for _ in 0..60 {
            let len = length(&mut bench, 1500);
            let a = number(&mut bench, len);
            for rest in [ubig!(0), &a * 2u8] {
                let expected = bench.cell(bench.atom(&a), bench.atom(&rest));
                bench.check("sqt", &[bench.atom(&(&a * &a + &rest))], expected);
            }
            let power = ubig!(10).pow(19 * len);
            for a in [a, &power - 1u8, power] {
                let digits = a.to_string();
                let groups = Vec::from_iter(digits.as_bytes().rchunks(3).rev());
                let text = bench.heap.atom_from_bytes(&groups.join(&b'.')).unwrap();
                let (aura, atom) = (bench.cord("ud"), bench.atom(&a));
                bench.check("scot", &[aura, atom], text);
                bench.check("slaw", &[aura, text], bench.unit(Some(atom)));
            }
        }
    }
}
