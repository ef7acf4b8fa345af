//! Transforms, against evaluation at each point.

use super::*;

#[test]
fn transforms_evaluate_and_interpolate() {
    for (seed, parts) in (0..42).zip([1, 3].into_iter().cycle()) {
        let mut bench = Bench::without(TUNINGS[seed / 2 % 3], seed as u64);
        let len = 1 << (seed / 6);
        let (p, offset) = (bench.terms(parts, len), bench.general(parts));
        let (few, by) = (bench.rng.usize(1..=len), bench.rng.usize(1..len.max(2)));
        let noun = |p: &[Element]| bench.polynomial(parts, p);
        let check = |names: [&str; 2], args: &[Noun], expected: &[Element]| {
            bench.check_strictly(names[parts / 3], args, noun(expected));
        };
        let (on_subgroup, at) = (values(&p, ONE, len), bench.scalar(parts, offset));
        check(["bp-fft", "fp-fft"], &[noun(&p)], &on_subgroup);
        check(["bp-ifft", "ifft"], &[noun(&on_subgroup)], &p);
        check(
            ["bp-coseword", "coseword"],
            &[noun(&p[..few]), at, small(len)],
            &values(&p[..few], offset, len),
        );
        check(
            ["bp-intercosate", "intercosate"],
            &[at, small(len), noun(&values(&p, offset, len))],
            &p,
        );
        let shifted = Vec::from_iter((0..len).map(|at| times(p[at], power(offset, at))));
        check(["bp-shift", "shift"], &[noun(&p), at], &shifted);
        let root = [pow(pow(7, 11), (P - 1) / len as u64), 0, 0];
        let at_powers = Vec::from_iter((0..len).map(|at| value(&p, power(root, at))));
        check(["bp-ntt", "fp-ntt"], &[noun(&p), bench.scalar(parts, root)], &at_powers);
        if len > 1 {
            check(
                ["bp-shift-by-unity", "shift-by-unity"],
                &[noun(&p), small(by)],
                &[&p[by..], &p[..by]].concat(),
            );
        }
    }
}

#[test]
fn a_domain_must_be_a_subgroup_that_fits() {
    let bench = Bench::new(0);
    let coseword = |order| {
        bench.try_call("bp-coseword", &[bench.polynomial(1, &[ONE; 3]), small(7), small(order)])
    };
    for order in [0, 2, 6, 1 << 33] {
        assert_eq!(coseword(order), Err(Refusal::Decline));
    }
    assert_eq!(coseword(1 << 32), Err(Refusal::Fault(fletch_vm::Fault::OutOfMemory)));
}
