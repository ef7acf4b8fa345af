//! The digests of the small messages that were hashed last.
//!
//! A `z-map` hashes every key that a search passes, and a kernel hashes the same names and locks
//! many times over. An entry holds its whole message, so a collision only evicts.

use fletch_vm::Refusal;
use fletch_zk::Belt;
use fletch_zk::tip5::Digest;

/// The most elements that a message in the cache may have.
pub const LONGEST: usize = 18;

const INDEX_BITS: u32 = 15;

/// Three cache lines: the kind of the message or 0, its digest, and its elements.
type Entry = [u64; 1 + Digest::LEN + LONGEST];

#[derive(Default)]
pub struct DigestCache {
    entries: Vec<Entry>,
}

impl DigestCache {
    /// The digest of `message`, from `hash` unless it is known. `kind`, which is not 0, must settle
    /// the length of the message and how it is hashed.
    #[inline(always)]
    pub fn get(
        &mut self,
        kind: u64,
        message: &[u64],
        hash: impl FnOnce() -> Result<Digest, Refusal>,
    ) -> Result<Digest, Refusal> {
        if self.entries.is_empty() {
            self.entries = vec![[0; _]; 1 << INDEX_BITS];
        }
        let mixed = message.iter().fold(kind, |sum, &word| sum.rotate_left(23).wrapping_add(word));
        let index = (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS);
        let [held_kind, rest @ ..] = &mut self.entries[index as usize];
        let (digest, held) = rest.split_first_chunk_mut().expect("an entry has a digest");
        let held = &mut held[..message.len()];
        if *held_kind != kind || held.iter().zip(message).any(|(a, b)| a != b) {
            (*digest, *held_kind) = (hash()?.0.map(Belt::get), kind);
            held.copy_from_slice(message);
        }
        Ok(Digest(digest.map(Belt::wrapping)))
    }
}
