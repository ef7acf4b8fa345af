//! Fingerprints: hashes of all the code that a registered core can reach.
//!
//! A library is hashed once. The batteries of its doors and gates are constants within it, so each
//! is told by its number there.

use fletch_noun::{Heap, Noun, Table};

/// The low two bits of a word of the hashed text say what it is. The others are its operand.
const CELL: u32 = 0;
const SMALL: u32 = 1;
/// The noun of that number. Cells and indirect atoms are numbered from 1, as they are first met.
const EARLIER: u32 = 2;
/// An atom of that many 64-bit words, which follow.
const WIDE: u32 = 3;

/// The text is hashed whenever there is this much, which is enough for BLAKE3's widest vectors.
const BATCH_BYTES: usize = 32 << 10;

/// The code of a core and of all that it lies within, hashed.
pub(crate) struct Library {
    hash: blake3::Hash,
    numbers: Table<u32>,
}

impl Library {
    /// Hashes the interned `code`, in time linear in its graph.
    pub fn new(heap: &Heap, code: Noun) -> Library {
        let (mut hasher, mut text) = (blake3::Hasher::new(), Vec::with_capacity(2 * BATCH_BYTES));
        let (mut numbers, mut count) = (Table::new(heap, 0), 0);
        let (mut noun, mut tails) = (code, Vec::new());
        let put = |text: &mut Vec<u8>, kind: u32, operand: u32| {
            text.extend_from_slice(&(operand << 2 | kind).to_le_bytes());
        };
        loop {
            if let Some(value @ ..0x4000_0000) = noun.as_direct() {
                put(&mut text, SMALL, value as u32);
            } else if !noun.is_direct() && numbers[noun] != 0 {
                put(&mut text, EARLIER, numbers[noun]);
            } else {
                if !noun.is_direct() {
                    count += 1;
                    numbers[noun] = count;
                }
                if let Some((head, tail)) = heap.cell(noun) {
                    put(&mut text, CELL, 0);
                    tails.push(tail);
                    noun = head;
                    continue;
                }
                let words = heap.words(noun).expect("it is not a cell");
                put(&mut text, WIDE, words.len() as u32);
                words.iter().for_each(|word| text.extend_from_slice(&word.to_le_bytes()));
            }
            if text.len() >= BATCH_BYTES {
                hasher.update(&text[..BATCH_BYTES]);
                text.drain(..BATCH_BYTES);
            }
            let Some(tail) = tails.pop() else { break };
            noun = tail;
        }
        Library { hash: hasher.update(&text).finalize(), numbers }
    }

    /// The first 32 hexadecimal digits of the hash of the library and of `cores`. Those lead out to
    /// it, each a battery and its parent's axis. There is none unless the library holds them all.
    pub fn fingerprint(&self, cores: &[(Noun, Noun)]) -> Option<String> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.hash.as_bytes());
        for &(battery, axis) in cores {
            let number = self.numbers.get(battery).filter(|&&number| number != 0)?;
            hasher.update(&number.to_le_bytes()).update(&axis.as_direct()?.to_le_bytes());
        }
        Some(hasher.finalize().to_hex()[..32].into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fingerprint(before: &str, library: &str, battery: &str) -> Option<String> {
        let heap = Heap::new(1 << 30).unwrap();
        let intern = |text| heap.intern(heap.parse(text).unwrap()).unwrap();
        intern(before);
        Library::new(&heap, intern(library)).fingerprint(&[(intern(battery), Noun::direct(7))])
    }

    #[test]
    fn it_depends_on_the_code_and_on_nothing_else() {
        let library = "[[0 1] [4 0 1] 0x1.0000.0000 0x1.0000.0000.0000.0000]";
        let usual = fingerprint("0", library, "[4 0 1]");
        assert!(usual.is_some());
        assert_eq!(fingerprint("[[9 9] 4 0 1]", library, "[4 0 1]"), usual);
        assert_ne!(fingerprint("0", library, "[0 1]"), usual);
        for (old, new) in [("[0 1] ", "[0 2] "), ("0x1.0000.0000 ", "0 "), ("0000]", "0001]")] {
            assert_ne!(fingerprint("0", &library.replace(old, new), "[4 0 1]"), usual);
        }
        for stranger in ["[9 9]", "[8 8]", "5"] {
            assert_eq!(fingerprint("[9 9]", library, stranger), None);
        }
    }
}
