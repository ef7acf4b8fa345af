//! The curve by chords and tangents, and signatures by their definition.

use std::array;

use fletch_zk::tip5::Tip5;
use fletch_zk::{Belt, Tuning, cheetah};
use ibig::{UBig, ubig};

use super::*;

type Element = [u64; 6];
/// `None` is the identity.
type Point = Option<[Element; 2]>;

const ONE: Element = [1, 0, 0, 0, 0, 0];

fn order() -> UBig {
    ubig!(_0x7af2599b3b3f22d0563fbf0f990a37b5327aa72330157722d443623eaed4accf)
}

fn generator() -> Point {
    Some(cheetah::Point::GENERATOR.coordinates().map(|it| it.0.map(Belt::get)))
}

/// `a + scale * b`.
fn plus(a: Element, scale: u64, b: Element) -> Element {
    array::from_fn(|at| add(a[at], mul(scale, b[at])))
}

fn minus(a: Element, b: Element) -> Element {
    plus(a, P - 1, b)
}

/// `a` times 1, u, u^2 and so on.
fn shifts(a: Element) -> [Element; 6] {
    let mut next = a;
    array::from_fn(|_| {
        let [a, b, c, d, e, f] = next;
        std::mem::replace(&mut next, [mul(7, f), a, b, c, d, e])
    })
}

fn times(a: Element, b: Element) -> Element {
    shifts(a).into_iter().zip(b).fold([0; 6], |sum, (shifted, scale)| plus(sum, scale, shifted))
}

/// By elimination. Each row is an element and its quotient by `b`, and the first ends up as 1.
fn over(a: Element, b: Element) -> Element {
    let mut rows: Vec<_> = shifts(b).into_iter().zip(shifts(ONE)).collect();
    for at in (1..6).rev() {
        let pivot = rows.remove(rows.iter().position(|row| row.0[at] != 0).unwrap());
        let inverse = pow(pivot.0[at], P - 2);
        for row in &mut rows {
            let scale = mul(P - row.0[at], inverse);
            *row = (plus(row.0, scale, pivot.0), plus(row.1, scale, pivot.1));
        }
    }
    times(a, plus([0; 6], pow(rows[0].0[0], P - 2), rows[0].1))
}

fn sum(p: Point, q: Point) -> Point {
    let (Some([x, y]), Some([x2, y2])) = (p, q) else { return p.or(q) };
    let slope = match x == x2 {
        true if plus(y, 1, y2) == [0; 6] => return None,
        true => over(plus(ONE, 3, times(x, x)), plus(y, 1, y)),
        false => over(minus(y2, y), minus(x2, x)),
    };
    let x3 = minus(minus(times(slope, slope), x), x2);
    Some([x3, minus(times(slope, minus(x, x3)), y)])
}

fn multiple(scalar: &UBig, point: Point) -> Point {
    let bits = (0..scalar.bit_len()).rev();
    bits.fold(None, |total, at| sum(sum(total, total), point.filter(|_| scalar.bit(at))))
}

fn power(base: Element, exponent: &UBig) -> Element {
    let bits = (0..exponent.bit_len()).rev();
    bits.fold(ONE, |it, at| times(times(it, it), if exponent.bit(at) { base } else { ONE }))
}

/// A point of the curve with this x, by Tonelli and Shanks. Hardly any is in the subgroup.
fn lift(x: Element) -> Point {
    let square = plus(times(plus(times(x, x), 1, ONE), x), 1, [395, 1, 0, 0, 0, 0]);
    let odd = (UBig::from(P).pow(6) - 1u8) >> 33;
    let log_order = |it| (0..).find(|&log| power(it, &(ubig!(1) << log)) == ONE).unwrap();
    let (mut root, mut error) = (power(square, &((&odd + 1u8) >> 1)), power(square, &odd));
    let unit = power([0, 1, 0, 0, 0, 0], &odd);
    while error != ONE {
        let fix = power(unit, &(ubig!(1) << 32usize.checked_sub(log_order(error))?));
        (root, error) = (times(root, fix), times(error, times(fix, fix)));
    }
    Some([x, root])
}

fn words(point: Point) -> Vec<u64> {
    point.unwrap_or([[0; 6], ONE]).concat()
}

fn hash(parts: &[&[u64]]) -> UBig {
    let digest =
        Tip5::new(Tuning::default()).hash_varlen(Belt::from_words(&parts.concat()).unwrap());
    let terms = (0..4).map(|at| UBig::from(P).pow(at) * digest.0[at].get());
    terms.fold(ubig!(0), |sum, term| sum + term) % order()
}

fn limbs(number: &UBig) -> [u64; 8] {
    array::from_fn(|at| (number >> (32 * at) & u32::MAX).into())
}

impl Bench {
    fn word_tuple(&self, words: &[u64]) -> Noun {
        self.heap.tuple(&Vec::from_iter(words.iter().map(|&word| self.word(word)))).unwrap()
    }

    fn point(&self, point: Point) -> Noun {
        let words = words(point);
        let [x, y] = [&words[..6], &words[6..]].map(|half| self.word_tuple(half));
        self.heap.tuple(&[x, y, Noun::flag(point.is_none())]).unwrap()
    }

    fn curve_point(&mut self) -> Point {
        std::iter::repeat_with(|| lift(array::from_fn(|_| self.belt()))).flatten().next()
    }

    /// Checks `sign`, and gives the arguments of `verify` with the signature still as numbers.
    fn signed(&mut self, secret: &UBig) -> ([Noun; 2], [UBig; 2]) {
        let message: [u64; 5] = array::from_fn(|_| self.belt());
        let key = multiple(secret, generator());
        let nonce = hash(&[&words(key), &message, &limbs(secret)]);
        let challenge = hash(&[&words(multiple(&nonce, generator())), &words(key), &message]);
        let response = (nonce + &challenge * secret) % order();
        let args = [self.list(limbs(secret).map(|it| self.word(it))), self.word_tuple(&message)];
        self.check("affine/sign", &args, self.cell(self.atom(&challenge), self.atom(&response)));
        ([self.point(key), args[1]], [challenge, response])
    }
}

#[test]
fn division_undoes_multiplication() {
    let (mut bench, mut answered) = (Bench::new(7), 0);
    for _ in 0..1000 {
        let [a, b]: [Element; 2] = array::from_fn(|_| array::from_fn(|_| bench.belt()));
        let args = [times(a, b), b].map(|it| bench.word_tuple(&it));
        if bench.try_call("f6-div", &args).is_ok() {
            bench.check("f6-div", &args, bench.word_tuple(&a));
            answered += 1;
        }
    }
    assert!(answered > 700, "{answered}");
    // The Hoon crashes on the first two, and is wrong about the third.
    for divisor in ["[0 0 0 0 0 0]", "[1 2 3 4 5 0xffff.ffff.0000.0001]", "[1 2 3 4 0 6]", "1"] {
        bench.expect("f6-div", &["[1 0 0 0 0 0]", divisor], "declines");
    }
}

#[test]
fn multiples_are_repeated_sums() {
    let mut bench = Bench::new(2);
    let edges = [ubig!(0), ubig!(1), ubig!(16), order() - 1u8, order(), order() + 1u8];
    // These make the sum so far meet the next term, or its opposite.
    let meetings = [order() + 2u8, order() * 16u8 + 30u8, order() + 30u8, order() * 2u8];
    for base in
        [generator(), sum(generator(), generator()), multiple(&(order() / 7u8), generator())]
    {
        let random: Vec<_> = (0..8).map(|_| bench.number(6)).collect();
        for scalar in edges.iter().chain(&meetings).chain(&random) {
            let args = [bench.atom(scalar), bench.point(base)];
            bench.check("ch-scal", &args, bench.point(multiple(scalar, base)));
        }
    }
}

#[test]
fn only_the_subgroup_is_serialised_or_scaled() {
    let mut bench = Bench::new(3);
    let packed = |bench: &Bench, point, rest: &[u64]| {
        bench.heap.atom_from_words(&[&words(point), rest].concat()).unwrap()
    };
    for _ in 0..8 {
        let key = multiple(&(bench.number(4) % (order() - 1u8) + 1u8), generator());
        bench.check("ser-a-pt", &[bench.point(key)], packed(&bench, key, &[1]));
        for rest in [&[1][..], &[], &[P, 5]] {
            bench.check("de-a-pt", &[packed(&bench, key, rest)], bench.point(key));
        }
        let stray = bench.curve_point();
        let args = [Noun::direct(2), bench.point(stray)];
        assert_eq!(bench.try_call("ch-scal", &args), Err(Refusal::Decline));
        assert_eq!(bench.try_call("ser-a-pt", &[bench.point(stray)]), Err(Refusal::Decline));
        assert_eq!(
            bench.try_call("de-a-pt", &[packed(&bench, stray, &[1])]),
            Err(Refusal::Decline)
        );
    }
    bench.expect("de-a-pt", &["0"], "declines");
    bench.check_needs_belt("de-a-pt", &[Noun::ZERO], 0);
}

#[test]
fn a_signature_holds_until_any_part_changes() {
    let mut bench = Bench::new(4);
    for secret in [ubig!(1), order() - 1u8, bench.number(3) + 2u8] {
        let ([key, message], [challenge, response]) = bench.signed(&secret);
        let valid = [key, message, bench.atom(&challenge), bench.atom(&response)];
        bench.check("affine/verify", &valid, Noun::flag(true));
        let stray = bench.curve_point();
        let mut changes = vec![(0, bench.point(stray)), (1, bench.word_tuple(&[1, 2, 3, 4, 5]))];
        for (at, part) in [(2, &challenge), (3, &response)] {
            let wrong = [ubig!(0), order(), part + 1u8, part + order(), part + (ubig!(1) << 256)];
            changes.extend(wrong.map(|it| (at, bench.atom(&it))));
        }
        for (at, part) in changes {
            let mut args = valid;
            args[at] = part;
            bench.check("affine/verify", &args, Noun::flag(false));
        }
    }
}

#[test]
fn a_batch_holds_if_all_of_it_does_on_any_threads() {
    for switches in [&[][..], &["threads", "vectors"]] {
        let mut bench = Bench::without(switches, 5);
        let ([key, message], parts) = bench.signed(&ubig!(77));
        let whole = parts.each_ref().map(|part| bench.atom(part));
        let split = parts.each_ref().map(|part| bench.word_tuple(&limbs(part)));
        for (name, [challenge, response]) in
            [("schnorr/affine/batch-verify", whole), ("belt-schnorr/affine/batch-verify", split)]
        {
            let valid = bench.heap.tuple(&[key, message, challenge, response]).unwrap();
            let forged = bench.heap.tuple(&[key, message, response, challenge]).unwrap();
            for (len, at) in [(0, 0), (1, 0), (1, 1), (9, 9), (9, 4), (260, 259)] {
                let batch = bench.list((0..len).map(|it| if it == at { forged } else { valid }));
                bench.check(name, &[batch], Noun::flag(at == len));
            }
            for misshapen in [bench.cell(valid, valid), bench.list([valid, key])] {
                assert_eq!(bench.try_call(name, &[misshapen]), Err(Refusal::Decline));
            }
        }
    }
}

#[test]
fn what_is_no_point_or_no_key_is_left_to_the_hoon() {
    let (bench, one) = (Bench::new(0), Noun::direct(1));
    let (message, [x, y]) = (bench.word_tuple(&[0; 5]), generator().unwrap());
    let outside = [P, x[1], x[2], x[3], x[4], x[5]];
    let points = [None, Some([x, x]), Some([outside, y])].map(|point| bench.point(point));
    let flagged = bench.heap.edit(bench.point(generator()), Noun::direct(7), Noun::ZERO).unwrap();
    for point in points.into_iter().chain([flagged.unwrap(), one, message]) {
        assert_eq!(bench.try_call("ch-scal", &[one, point]), Err(Refusal::Decline));
        assert_eq!(bench.try_call("ser-a-pt", &[point]), Err(Refusal::Decline));
        let args = [point, message, one, one];
        assert_eq!(bench.try_call("affine/verify", &args), Err(Refusal::Decline));
    }
    for secret in ["~", "[0 0]", "[0x1.0000.0000 0]", "[1 1]", "[0 0 0 0 0 0 0 0x7af2.599c 0]"] {
        bench.expect("affine/sign", &[secret, "[1 2 3 4 5]"], "declines");
    }
    for message in ["[1 2 3 4]", "[1 2 3 4 5 6]", "[1 2 3 4 0xffff.ffff.0000.0001]"] {
        bench.expect("affine/sign", &["[1 0]", message], "declines");
    }
}
