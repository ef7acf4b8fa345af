//! The Cheetah curve and its signatures. Points off the curve, and the identity, are the Hoon's.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm, check_interrupt};
use fletch_zk::cheetah::{self, Point, Sextic, Signature, Signed};
use fletch_zk::{Belt, Field};

use super::convert::{belt, belt_noun, pack};
use super::digests::prepend;
use super::tuning;
use crate::limits::Scratch;
use crate::operands::{direct, fields, fold, words};

pub static FAMILY: Family = family!("cheetah",
    [MISC "cheetah"] {
        "f6-div" [12, 13] Pure => divide,
        "curve/affine/ch-scal" [12, 13] Pure => scale,
        "ser-a-pt" [6] Pure => serialise,
        "de-a-pt" [6] Pure => deserialise,
        "schnorr/affine/sign" [12, 13] Calling => sign,
        "schnorr/affine/verify" [12, 26, 54, 55] Calling => verify,
        "schnorr/affine/batch-verify" [6] Calling => |vm, batch| verify_all(vm, batch, scalar),
        "belt-schnorr/affine/batch-verify" [6] Calling => |vm, batch| verify_all(vm, batch, limbs),
    }
);

/// A scalar of more words than this is left to the Nock, which can be interrupted.
const LONGEST_SCALAR: usize = 1024;

/// How many signatures are verified between checks for an interrupt.
const BATCH_STEP: usize = 256;

type ScalarReader = fn(&Heap, Noun) -> Result<[u64; 4], Refusal>;

fn belts<const N: usize>(heap: &Heap, tuple: Noun) -> Result<[Belt; N], Refusal> {
    let mut belts = [Belt::ZERO; N];
    for (slot, atom) in belts.iter_mut().zip(fields::<N>(heap, tuple)?) {
        *slot = belt(heap, atom)?;
    }
    Ok(belts)
}

fn point(heap: &Heap, point: Noun) -> Result<Point, Refusal> {
    let [x, y, is_identity] = fields(heap, point)?;
    let point = Point::new([Sextic(belts(heap, x)?), Sextic(belts(heap, y)?)]);
    point.filter(|_| is_identity == Noun::flag(false)).ok_or(Decline)
}

fn sextic_noun(heap: &Heap, Sextic([rest @ .., last]): Sextic) -> JetResult {
    prepend(heap, &rest, belt_noun(heap, last)?)
}

/// `None` is the identity.
fn point_noun(heap: &Heap, point: Option<Point>) -> JetResult {
    let [x, y] = point.map_or([Sextic::ZERO, Sextic::ONE], Point::coordinates);
    Ok(heap.tuple(&[sextic_noun(heap, x)?, sextic_noun(heap, y)?, Noun::flag(point.is_none())])?)
}

fn limb(atom: Noun) -> Result<u32, Refusal> {
    direct(atom)?.try_into().map_err(|_| Decline)
}

/// An atom as part of a signature, where all from 2^256 up are alike in being out of range.
fn scalar(heap: &Heap, atom: Noun) -> Result<[u64; 4], Refusal> {
    let words = words(heap, atom)?;
    let word = |at| if words.len() > 4 { u64::MAX } else { words.get(at).copied().unwrap_or(0) };
    Ok(std::array::from_fn(word))
}

/// The same from eight limbs. The Hoon joins them with `+rap`, so a limb of zero takes no room.
fn limbs(heap: &Heap, tuple: Noun) -> Result<[u64; 4], Refusal> {
    let (limbs, mut words) = (fields::<8>(heap, tuple)?, [0; 4]);
    for (at, atom) in limbs.into_iter().filter(|&atom| atom != Noun::ZERO).enumerate() {
        words[at / 2] |= u64::from(limb(atom)?) << (at % 2 * 32);
    }
    Ok(words)
}

fn signed(heap: &Heap, parts: [Noun; 4], read: ScalarReader) -> Result<Signed, Refusal> {
    let [key, message, challenge, response] = parts;
    let signature =
        Signature { challenge: read(heap, challenge)?, response: read(heap, response)? };
    Ok(Signed { key: point(heap, key)?, message: belts(heap, message)?, signature })
}

fn divide(heap: &Heap, [dividend, divisor]: [Noun; 2]) -> JetResult {
    let divisor = Some(Sextic(belts(heap, divisor)?)).filter(|&divisor| is_regular(divisor));
    let inverse = divisor.and_then(Sextic::inverse).ok_or(Decline)?;
    sextic_noun(heap, Sextic(belts(heap, dividend)?) * inverse)
}

/// Whether Euclid's algorithm, on u^6 - 7 and `divisor`, meets only quotients of two terms. The Hoon
/// inverts by it, and gets a wrong answer if a quotient's constant is zero.
fn is_regular(divisor: Sextic) -> bool {
    // Highest terms first, and scaled at will, since only zeros matter.
    let cancel = |a: [Belt; 6], b: [Belt; 6]| {
        std::array::from_fn(
            |at| if at < 5 { a[at + 1] * b[0] - b[at + 1] * a[0] } else { Belt::ZERO },
        )
    };
    let mut b = divisor.0;
    b.reverse();
    let mut half_divided =
        std::array::from_fn(|at| if at < 5 { b[at + 1] } else { b[0] * Belt::wrapping(7) });
    (0..5).all(|_| {
        let has_two_terms = b[0] != Belt::ZERO && half_divided[0] != Belt::ZERO;
        let remainder = cancel(half_divided, b);
        (half_divided, b) = (cancel(b, remainder), remainder);
        has_two_terms
    })
}

/// Outside the subgroup, a point that meets an irregular divisor is easily made. So those are left
/// to the Hoon.
fn scale(heap: &Heap, [scalar, base]: [Noun; 2]) -> JetResult {
    let (scalar, base) = (words(heap, scalar)?, in_subgroup(point(heap, base)?)?);
    if scalar.len() > LONGEST_SCALAR {
        return Err(Decline);
    }
    // `+in-g` asks what has just been worked out.
    point_noun(heap, if *scalar == cheetah::ORDER { None } else { base.times(&scalar) })
}

fn in_subgroup(point: Point) -> Result<Point, Refusal> {
    point.is_in_subgroup().then_some(point).ok_or(Decline)
}

fn serialise(heap: &Heap, [key]: [Noun; 1]) -> JetResult {
    let key = in_subgroup(point(heap, key)?)?;
    pack(heap, key.coordinates().map(|it| it.0).as_flattened())
}

/// The Hoon ignores all but the first twelve words.
fn deserialise(heap: &Heap, [atom]: [Noun; 1]) -> JetResult {
    let words = words(heap, atom)?;
    let belts = words.get(..12).and_then(Belt::from_words).ok_or(Decline)?;
    let key = Point::new([0, 1].map(|half| Sextic(belts.as_chunks().0[half]))).ok_or(Decline)?;
    point_noun(heap, Some(in_subgroup(key)?))
}

fn sign(vm: &mut Vm, [key, message]: [Noun; 2]) -> JetResult {
    let (heap, mut secret) = (vm.heap(), Scratch::new());
    fold(heap, key, (), |(), atom| Ok(secret.push(heap, limb(atom)?)?))?;
    let Signature { challenge, response } =
        cheetah::sign(&secret, belts(heap, message)?, tuning(vm)).ok_or(Decline)?;
    Ok(heap.cons(heap.atom_from_words(&challenge)?, heap.atom_from_words(&response)?)?)
}

fn verify(vm: &mut Vm, parts: [Noun; 4]) -> JetResult {
    Ok(Noun::flag(signed(vm.heap(), parts, scalar)?.is_valid(tuning(vm))))
}

fn verify_all(vm: &mut Vm, [list]: [Noun; 1], read: ScalarReader) -> JetResult {
    let (heap, mut batch) = (vm.heap(), Scratch::new());
    fold(heap, list, (), |(), item| {
        Ok(batch.push(heap, signed(heap, fields(heap, item)?, read)?)?)
    })?;
    for step in batch.chunks(BATCH_STEP) {
        check_interrupt(heap)?;
        if !cheetah::all_valid(step, tuning(vm)) {
            return Ok(Noun::flag(false));
        }
    }
    Ok(Noun::flag(true))
}
