//! Floats, against the processor's.

use fletch_noun::Noun;

use crate::bench::Bench;

const MODES: [Noun; 4] = [Noun::term("n"), Noun::term("u"), Noun::term("d"), Noun::term("z")];

fn single(bench: &mut Bench) -> f32 {
    let rng = &mut bench.rng;
    let exponent = [0, 1, 120, 127, 128, 254, 255, rng.u32(..256)][rng.usize(..8)];
    let fraction = [0, 1, 0x7f_ffff, rng.u32(..1 << 23), rng.u32(..8) << 20][rng.usize(..5)];
    f32::from_bits(rng.u32(..2) << 31 | exponent << 23 | fraction)
}

fn atom(value: f32) -> Noun {
    Noun::direct(if value.is_nan() { 0x7fc0_0000 } else { value.to_bits().into() })
}

#[test]
fn singles_rounded_to_nearest_agree_with_the_processor() {
    let mut bench = Bench::new(10);
    for _ in 0..20_000 {
        let [a, b, c] = [(); 3].map(|()| single(&mut bench));
        let [x, y, z] = [a, b, c].map(|value| Noun::direct(value.to_bits().into()));
        for (name, value) in [("add", a + b), ("sub", a - b), ("mul", a * b), ("div", a / b)] {
            bench.check(&format!("rs/{name}"), &[x, y, MODES[0]], atom(value));
        }
        bench.check("rs/sqt", &[x, MODES[0]], atom(a.sqrt()));
        if a.mul_add(b, c) != 0.0 {
            bench.check("rs/fma", &[x, y, z, MODES[0]], atom(a.mul_add(b, c)));
        }
        for (name, truth) in
            [("lth", a < b), ("lte", a <= b), ("equ", a == b), ("gte", a >= b), ("gth", a > b)]
        {
            bench.check(&format!("rs/{name}"), &[x, y, MODES[0]], Noun::flag(truth));
        }
    }
}

#[test]
fn directed_rounding_gives_the_neighbours_of_the_exact_product() {
    let mut bench = Bench::new(11);
    for _ in 0..20_000 {
        let [a, b] = [(); 2].map(|()| single(&mut bench));
        let (exact, near) = (f64::from(a) * f64::from(b), a * b);
        if exact.abs() < f32::MAX.into() {
            let up = if f64::from(near) < exact { near.next_up() } else { near };
            let down = if f64::from(near) > exact { near.next_down() } else { near };
            for (mode, value) in
                MODES[1..].iter().zip([up, down, if exact > 0.0 { down } else { up }])
            {
                bench.check("rs/mul", &[atom(a), atom(b), *mode], atom(value));
            }
        }
    }
}

/// The Hoon ignores bits above a float's width, and a jet that meets many works in software.
#[test]
fn the_processor_agrees_with_software_in_every_mode() {
    let mut bench = Bench::new(12);
    for round in 0..20_000 {
        let (door, exponent_bits, fraction_bits) = [("rs", 8, 23), ("rd", 11, 52)][round % 2];
        let [a, b] = [(); 2].map(|()| {
            let (rng, top, one) = (&mut bench.rng, (1 << exponent_bits) - 1, 1 << fraction_bits);
            let near = top / 2 + rng.u64(..60) - 30;
            let exponent =
                [0, 1, top - 1, top, rng.u64(..top), top / 2, near, near][rng.usize(..8)];
            let fraction =
                [0, 1, one - 1, rng.u64(..one), rng.u64(..8) * (one / 8)][rng.usize(..5)];
            (rng.u64(..2) << exponent_bits | exponent) << fraction_bits | fraction
        });
        let [x, y] = [a, b].map(|bits| bench.heap.atom(bits).unwrap());
        let long = bench.heap.atom_from_words(&[a, 0, 1]).unwrap();
        let mode = MODES[bench.rng.usize(..4)];
        for arm in ["add", "sub", "mul", "div"] {
            let name = format!("{door}/{arm}");
            bench.check(&name, &[x, y, mode], bench.call(&name, &[long, y, mode]));
        }
        let name = format!("{door}/sqt");
        bench.check(&name, &[x, mode], bench.call(&name, &[long, mode]));
    }
}

#[test]
fn each_width_has_its_own_third() {
    let bench = Bench::new(0);
    bench.expect("rh/div", &["0x3c00", "0x4200", "%u"], "0x3556");
    bench.expect(
        "rd/div",
        &["0x3ff0000000000000", "0x4008000000000000", "%n"],
        "0x3fd5555555555555",
    );
    let quad = |top: &str, digit: &str| format!("0x{top}{}", digit.repeat(27));
    bench.expect("rq/div", &[&quad("3fff0", "0"), &quad("40008", "0"), "%z"], &quad("3ffd5", "5"));
}

#[test]
fn hoon_wins_where_it_departs_from_ieee() {
    let bench = Bench::new(0);
    bench.expect("rh/add", &["0x7bff", "0x7bff", "%z"], "0x7c00");
    bench.expect("rh/add", &["0xfe01", "0", "%n"], "0x7e00");
    // -1.5 and +1 times the least subnormal sum to a tie between it and zero.
    bench.expect("rh/fma", &["0xbe00", "1", "1", "%n"], "0");
}
