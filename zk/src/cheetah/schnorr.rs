//! Schnorr signatures of Tip5 digests, with a nonce derived from the key and the message.

use ibig::UBig;
use rayon::prelude::*;

use super::curve::ORDER;
use super::{Point, Sextic};
use crate::tip5::Tip5;
use crate::{Belt, Tuning};

/// Fewer signatures than this do not repay waking threads.
const SHARED_BATCH: usize = 4;

/// A number below 2^256, least significant word first.
type Scalar = [u64; 4];

/// A signature. A valid one has both parts above zero and below the generator's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The hash of the nonce's point, the public key and the message.
    pub challenge: Scalar,
    /// The nonce, plus the challenge times the secret key.
    pub response: Scalar,
}

/// The claim that a key signed a message.
#[derive(Clone, Copy, Debug)]
pub struct Signed {
    /// The public key.
    pub key: Point,
    /// The digest that was signed.
    pub message: [Belt; 5],
    /// The evidence.
    pub signature: Signature,
}

/// Signs `message` with the key whose 32-bit limbs are `secret`, least significant first.
///
/// Gives nothing if the key, or a number derived from it, is out of range.
pub fn sign(secret: &[u32], message: [Belt; 5], tuning: Tuning) -> Option<Signature> {
    let number =
        UBig::from_le_bytes(&Vec::from_iter(secret.iter().flat_map(|it| it.to_le_bytes())));
    let key = Point::GENERATOR.times(&scalar(&number)?)?;
    let limbs = secret.iter().map(|&limb| Belt::wrapping(limb.into()));
    let nonce = hash(tuning, key.belts().chain(message).chain(limbs));
    let commitment = Point::GENERATOR.times(&scalar(&nonce)?)?;
    let challenge = hash(tuning, commitment.belts().chain(key.belts()).chain(message));
    let response = (nonce + &challenge * number) % big(&ORDER);
    Some(Signature { challenge: scalar(&challenge)?, response: scalar(&response)? })
}

impl Signed {
    /// Whether the claim holds.
    pub fn is_valid(&self, tuning: Tuning) -> bool {
        let Signed { key, message, signature: Signature { challenge, response } } = *self;
        if !is_in_range(&challenge) || !is_in_range(&response) {
            return false;
        }
        let commitment = (Point::GENERATOR.scaled(&response) + (-key).scaled(&challenge)).affine();
        let [x, y] = commitment.map_or([Sextic::ZERO, Sextic::ONE], Point::coordinates);
        hash(tuning, x.0.into_iter().chain(y.0).chain(key.belts()).chain(message))
            == big(&challenge)
    }
}

/// Whether every claim holds.
pub fn all_valid(batch: &[Signed], tuning: Tuning) -> bool {
    if tuning.threads && batch.len() >= SHARED_BATCH {
        batch.par_iter().all(|it| it.is_valid(tuning))
    } else {
        batch.iter().all(|it| it.is_valid(tuning))
    }
}

/// The first four elements of the digest as digits in base p, modulo the generator's order.
fn hash(tuning: Tuning, input: impl Iterator<Item = Belt>) -> UBig {
    let digest = Tip5::new(tuning).hash_varlen(&Vec::from_iter(input));
    let digits = digest.0[..4].iter().rev();
    digits.fold(UBig::from(0u8), |sum, digit| sum * Belt::MODULUS + digit.get()) % big(&ORDER)
}

fn is_in_range(scalar: &Scalar) -> bool {
    *scalar != [0; 4] && scalar.iter().rev().lt(ORDER.iter().rev())
}

fn big(scalar: &Scalar) -> UBig {
    UBig::from_le_bytes(scalar.map(u64::to_le_bytes).as_flattened())
}

/// `number`, if it is in range.
fn scalar(number: &UBig) -> Option<Scalar> {
    let (bytes, mut padded) = (number.to_le_bytes(), [[0; 8]; 4]);
    padded.as_flattened_mut().get_mut(..bytes.len())?.copy_from_slice(&bytes);
    Some(padded.map(u64::from_le_bytes)).filter(is_in_range)
}
