//! The extension field and polynomials over both fields, against schoolbook arithmetic.

mod arrays;
mod prover;
mod transforms;

use super::*;
use crate::bench::small;

/// An element of the extension field. One of the base field has only a first part.
type Element = [u64; 3];

const ZERO: Element = [0; 3];
const ONE: Element = [1, 0, 0];
const TUNINGS: [&[&str]; 4] = [&[], &["avx512"], &["vectors"], &["threads"]];

fn plus(a: Element, b: Element) -> Element {
    [0, 1, 2].map(|at| add(a[at], b[at]))
}

fn negative(a: Element) -> Element {
    a.map(|part| (P - part) % P)
}

/// Horner's rule in x, where x^3 is x - 1.
fn times(a: Element, b: Element) -> Element {
    b.iter().rfold(ZERO, |[low, middle, high], &scale| {
        plus([(P - high) % P, add(low, high), middle], a.map(|part| mul(part, scale)))
    })
}

fn power(base: Element, exponent: usize) -> Element {
    (0..exponent).fold(ONE, |power, _| times(power, base))
}

fn value(p: &[Element], point: Element) -> Element {
    p.iter().rfold(ZERO, |value, &coefficient| plus(times(value, point), coefficient))
}

fn sum(p: &[Element], q: &[Element]) -> Vec<Element> {
    let at = |p: &[Element], at: usize| p.get(at).copied().unwrap_or(ZERO);
    (0..p.len().max(q.len())).map(|power| plus(at(p, power), at(q, power))).collect()
}

fn product(p: &[Element], q: &[Element]) -> Vec<Element> {
    let mut product = vec![ZERO; p.len() + q.len() - 1];
    for (i, j) in (0..p.len()).flat_map(|i| (0..q.len()).map(move |j| (i, j))) {
        product[i + j] = plus(product[i + j], times(p[i], q[j]));
    }
    product
}

/// The values of `p` on a coset of `len` points.
fn values(p: &[Element], offset: Element, len: usize) -> Vec<Element> {
    let root = pow(7, (P - 1) / len as u64);
    (0..len).map(|at| value(p, times(offset, [pow(root, at as u64), 0, 0]))).collect()
}

/// In each of these, `parts` is 1 for the base field and 3 for its extension.
impl Bench {
    fn element(&mut self, parts: usize) -> Element {
        [0, 1, 2].map(|at| if at < parts { self.belt() } else { 0 })
    }

    /// An element with nothing special about it.
    fn general(&mut self, parts: usize) -> Element {
        [0, 1, 2].map(|at| if at < parts { self.rng.u64(1..P) } else { 0 })
    }

    /// A polynomial of exactly `len` terms, whose constant is not zero.
    fn terms(&mut self, parts: usize, len: usize) -> Vec<Element> {
        let is_end = |at| at == 0 || at == len - 1;
        (0..len)
            .map(|at| if is_end(at) { self.general(parts) } else { self.element(parts) })
            .collect()
    }

    fn packing(&self, words: impl IntoIterator<Item = u64>) -> Noun {
        self.heap.atom_from_words(&Vec::from_iter(words.into_iter().chain([1]))).unwrap()
    }

    fn scalar(&self, parts: usize, element: Element) -> Noun {
        if parts == 1 { self.word(element[0]) } else { self.packing(element) }
    }

    fn polynomial(&self, parts: usize, p: &[Element]) -> Noun {
        self.cell(small(p.len()), self.packing(p.iter().flat_map(|it| it[..parts].to_vec())))
    }

    /// The `$mary` with these rows of base elements.
    fn matrix(&self, rows: &[Vec<Element>]) -> Noun {
        let data = self.packing(rows.iter().flatten().map(|element| element[0]));
        self.cell(small(rows[0].len()), self.cell(small(rows.len()), data))
    }

    /// Checks a call, and that it declines if any one argument has a shape that none may have.
    #[track_caller]
    fn check_strictly(&self, name: &str, args: &[Noun], expected: Noun) {
        self.check(name, args, expected);
        let pair = self.cell(small(1), small(2));
        for position in 0..args.len() {
            let mut args = args.to_vec();
            args[position] = self.cell(pair, pair);
            assert_eq!(self.try_call(name, &args), Err(Refusal::Decline), "{name} {position}");
        }
    }
}

fn transposed(rows: &[Vec<Element>]) -> Vec<Vec<Element>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

#[test]
fn elements_are_polynomials_modulo_a_cubic() {
    let mut bench = Bench::new(1);
    for _ in 0..500 {
        let (a, b, c, scale) = (bench.element(3), bench.element(3), bench.general(3), bench.belt());
        let exponent = bench.rng.usize(..20);
        let [x, y, z] = [a, b, c].map(|it| bench.packing(it));
        let check = |names: &str, args: &[Noun], expected: Element| {
            names
                .split(' ')
                .for_each(|name| bench.check_strictly(name, args, bench.packing(expected)));
        };
        check("fadd padd", &[x, y], plus(a, b));
        check("fsub psub", &[x, y], plus(a, negative(b)));
        check("fmul pmul", &[x, y], times(a, b));
        check("fneg pneg", &[x], negative(a));
        check("fpow ppow", &[x, small(exponent)], power(a, exponent));
        check("fdiv", &[bench.packing(times(a, c)), z], a);
        check("pscal", &[bench.word(scale), x], times(a, [scale, 0, 0]));
        check("pelt-lift", &[bench.word(scale)], [scale, 0, 0]);
        check("compress-pelt", &[bench.list([x, y]), bench.list([y, z])], times(b, plus(a, c)));
        for name in ["finv", "pinv"] {
            check("fmul", &[z, bench.call(name, &[z])], ONE);
        }
        let parts = bench.list(a.map(|part| bench.word(part)));
        check("frep", &[parts], a);
        bench.check_strictly("frip", &[x], parts);
        bench.check("print-pelt", &[x, Noun::ZERO], parts);
    }
}

#[test]
fn what_is_no_element_or_has_no_inverse_in_the_hoon_is_declined() {
    let bench = Bench::new(0);
    let declines =
        |name, args: &[Noun]| assert_eq!(bench.try_call(name, args), Err(Refusal::Decline));
    for words in [&[1, P, 1][..], &[1, 1, P + 1], &[1, 1], &[1, 1, 1, 1]] {
        let bad = bench.packing(words.iter().copied());
        declines("fneg", &[bad]);
        declines("fpneg", &[bench.cell(small(1), bad)]);
        declines("bpneg", &[bench.cell(small(3), bad)]);
    }
    for spoiled in [ZERO, [5, 0, 7], [5, 5, 0], [P - 5, 5, 0]] {
        declines("finv", &[bench.packing(spoiled)]);
    }
}

#[test]
fn polynomials_add_multiply_and_divide() {
    for (seed, parts) in (0..120).zip([1, 3].into_iter().cycle()) {
        let mut bench = Bench::without(TUNINGS[seed / 2 % 3], seed as u64);
        let [p, q] = [(); 2].map(|()| {
            let len = bench.rng.usize(2..70);
            bench.terms(parts, len)
        });
        let (rest, x, lifted) =
            (bench.terms(parts, q.len() - 1), bench.element(parts), bench.element(3));
        let noun = |p: &[Element]| bench.polynomial(parts, p);
        let (both, point) = ([noun(&p), noun(&q)], bench.scalar(parts, x));
        let check = |name: &str, args: &[Noun], expected| {
            bench.check_strictly(&format!("{}p{name}", ["b", "f"][parts / 3]), args, expected);
        };
        check("add", &both, noun(&sum(&p, &q)));
        check("sub", &both, noun(&sum(&p, &product(&q, &[negative(ONE)]))));
        check("neg", &both[..1], noun(&product(&p, &[negative(ONE)])));
        check("mul", &both, noun(&product(&p, &q)));
        check("scal", &[point, both[0]], noun(&product(&p, &[x])));
        check("eval", &[both[0], point], bench.scalar(parts, value(&p, x)));
        let division = [noun(&sum(&product(&p, &q), &rest)), both[1]];
        if parts == 3 {
            check("div", &division, both[0]);
            continue;
        }
        check("dvr", &division, bench.cell(both[0], noun(&rest)));
        check("eval-lift", &[both[0], bench.packing(lifted)], bench.packing(value(&p, lifted)));
        check("oly-to-fpoly", &both[..1], bench.polynomial(3, &p));
        check("-is-zero", &both[..1], Noun::flag(false));
        check("-is-zero", &[noun(&vec![ZERO; p.len()])], Noun::flag(true));
        check("-hadamard", &[both[0]; 2], noun(&Vec::from_iter(p.iter().map(|&a| times(a, a)))));
        let piece = |first| noun(&Vec::from_iter(p.iter().skip(first).step_by(2).copied()));
        check("-decompose", &[both[0], small(2)], bench.list([piece(0), piece(1)]));
        let list = bench.list(p.iter().map(|it| bench.word(it[0])));
        bench.check_strictly("lift-to-fpoly", &[list], bench.polynomial(3, &p));
    }
}

#[test]
fn a_quotient_loses_its_low_zeros_as_in_the_hoon() {
    let bench = Bench::new(0);
    let [x, square, one, zero] =
        [&[ZERO, ONE][..], &[ZERO, ZERO, ONE], &[ONE], &[ZERO]].map(|p| bench.polynomial(1, p));
    bench.check("bpdvr", &[square, x], bench.cell(one, zero));
    assert_eq!(bench.try_call("bpdvr", &[x, zero]), Err(Refusal::Decline));
}
