//! Base 58, a digit at a time.

use super::*;

const DIGITS: &[u8] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

#[test]
fn digits_are_remainders() {
    let mut bench = Bench::new(6);
    for _ in 0..500 {
        let number = bench.number(14);
        let (mut rest, mut tape) = (number.clone(), Noun::ZERO);
        while rest != 0u8.into() {
            tape = bench.cell(bench.word(DIGITS[&rest % 58usize].into()), tape);
            rest /= 58u8;
        }
        bench.check("en-base58", &[bench.atom(&number)], tape);
        let padded = bench.cell(bench.cord("1"), tape);
        for tape in [tape, padded].into_iter().filter(|tape| tape.is_cell()) {
            bench.check("de-base58", &[tape], bench.atom(&number));
        }
    }
}

#[test]
fn what_is_not_digits_is_left_to_the_hoon() {
    let bench = Bench::new(0);
    for byte in 0..600 {
        let is_digit = DIGITS.iter().any(|&digit| u64::from(digit) == byte);
        let answer = bench.try_call("de-base58", &[bench.list([bench.word(byte)])]);
        assert_eq!(answer.err(), (!is_digit).then_some(Refusal::Decline), "{byte}");
    }
    for tape in ["~", "'2'", "['2' '2']", "[['2' 0] 0]"] {
        bench.expect("de-base58", &[tape], "declines");
    }
    bench.expect("en-base58", &["[1 2]"], "declines");
}
