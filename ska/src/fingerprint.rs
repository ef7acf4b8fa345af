//! Fingerprints: hashes of all the code that a registered core can reach.

use fletch_noun::{Heap, Noun, OutOfMemory};

/// The BLAKE3 hash of a core's own code and of its parent's fingerprint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint(blake3::Hash);

impl Fingerprint {
    /// That of the interned `code`, which lies within `parent`.
    pub fn new(
        heap: &Heap,
        code: Noun,
        parent: Option<Fingerprint>,
    ) -> Result<Fingerprint, OutOfMemory> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(parent.as_ref().map_or(&[0; 32], |parent| parent.0.as_bytes()));
        hasher.update(&Vec::from_iter(
            heap.jam_interned(code)?.iter().flat_map(|word| word.to_le_bytes()),
        ));
        Ok(Fingerprint(hasher.finalize()))
    }

    /// Whether `digits` are its first 32 in hexadecimal.
    pub fn is(self, digits: &str) -> bool {
        self.0.to_hex()[..32] == *digits
    }
}
