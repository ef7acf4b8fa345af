//! Arithmetic and comparison on atoms of any size.

use std::cmp::Ordering;

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::{Family, JetResult, Refusal, Vm};

use crate::big::{self, Means, RecentDivisors};
use crate::bit_string::Piece;
use crate::bits::shift_left;
use crate::limbs::{self, FEW_WORDS};
use crate::limits::{Scratch, afford};
use crate::operands::{both_wide, count, words};

pub static FAMILY: Family = family!("arithmetic",
    "k.138/one" {
        "add" [12, 13] Inline(Add) => add,
        "dec" [6] Inline(Dec) => dec,
        "div" [12, 13] Tuned(Inline(Div)) => div,
        "dvr" [12, 13] Tuned(Division) => dvr,
        "gte" [12, 13] Inline(Gte) => ordered(Ordering::is_ge),
        "gth" [12, 13] Inline(Gth) => ordered(Ordering::is_gt),
        "lte" [12, 13] Inline(Lte) => ordered(Ordering::is_le),
        "lth" [12, 13] Inline(Lth) => ordered(Ordering::is_lt),
        "max" [12, 13] Inline(Max) => max,
        "min" [12, 13] Inline(Min) => min,
        "mod" [12, 13] Tuned(Inline(Mod)) => modulo,
        "mul" [12, 13] Tuned(Inline(Mul)) => mul,
        "sub" [12, 13] Inline(Sub) => sub,
    },
    "k.138/one/two" {
        "pow" [12, 13] Tuned(Call) => pow,
        "sqt" [6] Tuned(Call) => sqt,
    }
);

/// `+sub` counts its first argument down before it crashes. Up to here that is quick.
const QUICK_UNDERFLOW: u64 = 1 << 10;

/// Compares two atoms.
#[inline(always)]
pub fn compare(heap: &Heap, a: Noun, b: Noun) -> Result<Ordering, Refusal> {
    if let Some((a, b)) = a.as_direct().zip(b.as_direct()) {
        return Ok(a.cmp(&b));
    }
    match both_wide(heap, a, b) {
        Some((a, b)) => Ok(a.cmp(&b)),
        None => Ok(limbs::compare(&words(heap, a)?, &words(heap, b)?)),
    }
}

fn ordered(test: impl Fn(Ordering) -> bool) -> impl Fn(&Heap, [Noun; 2]) -> JetResult {
    move |heap, [a, b]| Ok(Noun::flag(test(compare(heap, a, b)?)))
}

fn max(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    Ok(if compare(heap, a, b)?.is_gt() { a } else { b })
}

fn min(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    Ok(if compare(heap, a, b)?.is_lt() { a } else { b })
}

pub fn add(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    if let Some(sum) = both_wide(heap, a, b).and_then(|(a, b)| a.checked_add(b)) {
        return Ok(heap.wide_atom(sum)?);
    }
    let (a, b) = (words(heap, a)?, words(heap, b)?);
    let (long, short) = if a.len() < b.len() { (&*b, &*a) } else { (&*a, &*b) };
    Ok(heap.build_atom_from(long, long.len() + 1, |sum| _ = limbs::add(sum, short))?)
}

pub fn dec(heap: &Heap, [a]: [Noun; 1]) -> JetResult {
    sub(heap, [a, Noun::direct(1)])
}

fn sub(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    if let Some(difference) = both_wide(heap, a, b).and_then(|(a, b)| a.checked_sub(b)) {
        return Ok(heap.wide_atom(difference)?);
    }
    let (whole, part) = (words(heap, a)?, words(heap, b)?);
    if limbs::compare(&whole, &part).is_lt() {
        return Err(if count(a)? > QUICK_UNDERFLOW { Refusal::Crash } else { Refusal::Decline });
    }
    Ok(heap.build_atom_from(&whole, whole.len(), |rest| _ = limbs::subtract(rest, &part))?)
}

#[inline]
fn mul(vm: &mut Vm, [a, b]: [Noun; 2]) -> JetResult {
    match both_wide(vm.heap(), a, b) {
        Some((a, b)) if (a | b) >> 64 == 0 => Ok(vm.heap().wide_atom(a * b)?),
        _ => long_multiply(vm, a, b),
    }
}

#[inline(never)]
fn long_multiply(vm: &Vm, a: Noun, b: Noun) -> JetResult {
    let heap = vm.heap();
    let (a, b) = (words(heap, a)?, words(heap, b)?);
    let mut outcome = Ok(());
    let product = heap.build_atom(a.len() + b.len(), |product| {
        if a.len().max(b.len()) <= FEW_WORDS {
            limbs::multiply(product, &a, &b, None);
        } else {
            outcome = Means::of(vm).on(heap).multiply(product, &a, &b);
        }
    })?;
    outcome.map(|()| product)
}

/// A result of division.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Quotient,
    Remainder,
}

fn div(vm: &mut Vm, atoms: [Noun; 2]) -> JetResult {
    divide(vm, atoms, [Part::Quotient]).map(|[quotient]| quotient)
}

fn modulo(vm: &mut Vm, atoms: [Noun; 2]) -> JetResult {
    divide(vm, atoms, [Part::Remainder]).map(|[remainder]| remainder)
}

fn dvr(vm: &mut Vm, atoms: [Noun; 2]) -> JetResult {
    let [quotient, remainder] = divide(vm, atoms, [Part::Quotient, Part::Remainder])?;
    Ok(vm.heap().cons(quotient, remainder)?)
}

/// The atom that `make` gives for each of `parts`.
#[inline(always)]
fn each<const N: usize>(
    parts: [Part; N],
    make: impl Fn(Part) -> Result<Noun, OutOfMemory>,
) -> Result<[Noun; N], Refusal> {
    let mut atoms = [Noun::ZERO; N];
    for (atom, part) in atoms.iter_mut().zip(parts) {
        *atom = make(part)?;
    }
    Ok(atoms)
}

#[inline(always)]
fn divide<const N: usize>(
    vm: &mut Vm,
    [a, b]: [Noun; 2],
    parts: [Part; N],
) -> Result<[Noun; N], Refusal> {
    if b == Noun::ZERO {
        return Err(Refusal::Decline);
    }
    let Some((a, b)) = both_wide(vm.heap(), a, b) else { return long_divide(vm, [a, b], parts) };
    let (quotient, remainder) =
        if b & (b - 1) == 0 { (a >> b.trailing_zeros(), a & (b - 1)) } else { (a / b, a % b) };
    each(parts, |part| {
        vm.heap().wide_atom(if part == Part::Quotient { quotient } else { remainder })
    })
}

#[inline(never)]
fn long_divide<const N: usize>(
    vm: &mut Vm,
    [dividend, divisor]: [Noun; 2],
    parts: [Part; N],
) -> Result<[Noun; N], Refusal> {
    let is_long = words(vm.heap(), divisor)?.len() > FEW_WORDS;
    let means = if is_long { Means::of(vm) } else { Means::PORTABLE };
    let (heap, recent) = if is_long && vm.is_enabled("divisor-cache") {
        let (heap, recent) = vm.jet_data::<RecentDivisors>();
        (heap, Some(recent))
    } else {
        (vm.heap(), None)
    };
    let (a, b) = (words(heap, dividend)?, words(heap, divisor)?);
    if limbs::compare(&a, &b).is_lt() {
        return each(parts, |part| Ok(if part == Part::Quotient { Noun::ZERO } else { dividend }));
    }
    if let [low @ .., top] = &*b
        && top.is_power_of_two()
        && low.iter().all(|&word| word == 0)
    {
        let (a, bits) = (Piece::whole(&*a), b.bit_len() - 1);
        return each(parts, |part| {
            if part == Part::Quotient { a.skip(bits) } else { a.take(bits) }.build(heap)
        });
    }
    // A zero on top, if the division needs that, costs it another step.
    let len = a.len() + usize::from(a[a.len() - 1] >= b[b.len() - 1]);
    let mut work = Scratch::new();
    work.resize(heap, len, 0)?;
    work[..a.len()].copy_from_slice(&a);
    means.on(heap).divide(&mut work, &b, recent)?;
    let (remainder, quotient) = work.split_at(b.len());
    each(parts, |part| {
        heap.atom_from_words(if part == Part::Quotient { quotient } else { remainder })
    })
}

fn pow(vm: &mut Vm, [base, exponent]: [Noun; 2]) -> JetResult {
    let heap = vm.heap();
    let (whole, exponent) = (words(heap, base)?, count(exponent)?);
    if exponent == 0 || whole.is_empty() {
        return Ok(Noun::direct((exponent == 0).into()));
    }
    // Factors of two are put back by one shift.
    let low = whole.iter().take_while(|&&word| word == 0).count();
    let zeros = 64 * low as u64 + u64::from(whole[low].trailing_zeros());
    // If the last multiplication cannot fit, the long wait for the others is spared.
    afford(heap, (whole.bit_len() - zeros - 1).saturating_mul(exponent) / 8, big::WORKING_SPACE)?;
    let odd = Piece::whole(whole).skip(zeros).build(heap)?;
    let power = (0..exponent.ilog2()).rev().try_fold(odd, |power, bit| {
        let square = mul(vm, [power, power])?;
        if exponent >> bit & 1 == 0 { Ok(square) } else { mul(vm, [square, odd]) }
    })?;
    shift_left(vm.heap(), power, zeros.saturating_mul(exponent))
}

fn sqt(vm: &mut Vm, [a]: [Noun; 1]) -> JetResult {
    let heap = vm.heap();
    let (root, rest) = match heap.as_u128(a) {
        Some(a) => {
            let root = a.isqrt();
            (heap.wide_atom(root)?, heap.wide_atom(a - root * root)?)
        }
        None => {
            let [root, rest] = Means::of(vm).on(heap).root(&words(heap, a)?)?;
            (heap.atom_from_words(&root)?, heap.atom_from_words(&rest)?)
        }
    };
    Ok(heap.cons(root, rest)?)
}
