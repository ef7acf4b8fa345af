//! MurmurHash3 and the SHA family.

use fletch_noun::{Heap, Noun, murmur3};
use fletch_vm::{Family, JetResult, Refusal};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::bit_string::window;
use crate::bits::mix;
use crate::limits::{Scratch, afford};
use crate::operands::{count, words};

pub static FAMILY: Family = family!("hashes",
    "k.138/one/two" {
        "muk" [12, 26, 27] Pure => muk,
    },
    "k.138/one/two/tri" {
        "shal" [12, 13] Pure => sized::<Sha512>,
        "shas" [12, 13] Pure => shas,
        "shax" [6] Pure => shax,
        "shay" [12, 13] Pure => sized::<Sha256>,
        "sha/sha1" [12, 13] Pure => sha1,
    }
);

/// The low `len` bytes of `atom`, with any high zeros.
pub fn padded(heap: &Heap, atom: &[u8], len: u64) -> Result<Scratch<u8>, Refusal> {
    let mut bytes = Scratch::new();
    bytes.resize(heap, len as usize, 0)?;
    let len = atom.len().min(bytes.len());
    bytes[..len].copy_from_slice(&atom[..len]);
    Ok(bytes)
}

fn muk(heap: &Heap, [seed, len, key]: [Noun; 3]) -> JetResult {
    let (seed, len, key) = (window(&words(heap, seed)?, 0) as u32, count(len)?, words(heap, key)?);
    let key_len = key.bytes().len() as u64;
    // The Hoon pads the last, partial block with zeros, but crashes for want of a whole one.
    if len < key_len || len / 4 > key_len.div_ceil(4) || len > u32::MAX.into() {
        return Err(Refusal::Decline);
    }
    Ok(Noun::direct(murmur3(seed, &padded(heap, key.bytes(), len)?).into()))
}

fn byte_len(heap: &Heap, atom: Noun) -> Result<u64, Refusal> {
    Ok(words(heap, atom)?.bytes().len() as u64)
}

/// The digest of the low `len` bytes of `message`.
fn sized<Hash: Digest>(heap: &Heap, [len, message]: [Noun; 2]) -> JetResult {
    let (len, message) = (count(len)?, words(heap, message)?);
    let bytes = &message.bytes()[..message.bytes().len().min(len as usize)];
    let zeros = len - bytes.len() as u64;
    // The Hoon builds the padded message, so it has no answer for one that does not fit.
    afford(heap, zeros, 1)?;
    let mut hash = Hash::new_with_prefix(bytes);
    for done in (0..zeros).step_by(256) {
        hash.update(&[0; 256][..(zeros - done).min(256) as usize]);
    }
    Ok(heap.atom_from_bytes(&hash.finalize())?)
}

fn shax(heap: &Heap, [message]: [Noun; 1]) -> JetResult {
    sized::<Sha256>(heap, [Noun::direct(byte_len(heap, message)?), message])
}

fn shas(heap: &Heap, [salt, message]: [Noun; 2]) -> JetResult {
    let len = Noun::direct(byte_len(heap, salt)?.max(32));
    sized::<Sha256>(heap, [len, mix(heap, [salt, shax(heap, [message])?])?])
}

/// Unlike the others, this reads its message and writes its digest most significant byte first.
fn sha1(heap: &Heap, [len, message]: [Noun; 2]) -> JetResult {
    let mut message = padded(heap, words(heap, message)?.bytes(), count(len)?)?;
    message.reverse();
    let mut digest = Sha1::digest(&*message);
    digest.reverse();
    // The Hoon turns its state round with `+rip`, which loses any final words that are zero.
    let lost = digest.chunks(4).take_while(|word| *word == [0; 4]).count();
    Ok(heap.atom_from_bytes(&digest[4 * lost..])?)
}
