//! Atoms of any size, as little-endian words.
#![allow(unsafe_code)]

use std::ops::Deref;
use std::slice;

use crate::layout::INDIRECT_TAG;
use crate::{Heap, Noun, OutOfMemory};

const _: () = assert!(cfg!(target_endian = "little"), "atoms are read as both words and bytes");

/// The meta word and the length.
pub(crate) const ATOM_HEADER_BYTES: u64 = 16;

/// An atom's words, least significant first. The last is never zero, so 0 has none.
#[derive(Clone, Copy, Debug)]
pub struct Words<'heap>(Storage<'heap>);

#[derive(Clone, Copy, Debug)]
enum Storage<'heap> {
    Direct([u64; 1]),
    Indirect(&'heap [u64]),
}

impl Deref for Words<'_> {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        match &self.0 {
            Storage::Direct(word) => &word[..usize::from(word[0] != 0)],
            Storage::Indirect(words) => words,
        }
    }
}

impl Words<'_> {
    /// The number of significant bits.
    #[inline]
    pub fn bit_len(&self) -> u64 {
        self.last().map_or(0, |top| self.len() as u64 * 64 - u64::from(top.leading_zeros()))
    }

    /// The bytes, least significant first, without high zeros.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the words hold at least this many bytes, and any byte is a valid `u8`.
        unsafe { slice::from_raw_parts(self.as_ptr().cast(), self.bit_len().div_ceil(8) as usize) }
    }
}

impl Heap {
    /// The words of `noun`, if it is an atom.
    #[inline(always)]
    pub fn words(&self, noun: Noun) -> Option<Words<'_>> {
        match noun.as_direct() {
            Some(value) => Some(Words(Storage::Direct([value]))),
            None if noun.is_cell() => None,
            None => Some(Words(Storage::Indirect(self.indirect_words(noun)))),
        }
    }

    /// The words of `noun`, if it is an atom of 2^63 or more.
    #[inline(always)]
    pub fn large_words(&self, noun: Noun) -> Option<&[u64]> {
        (noun.is_atom() && !noun.is_direct()).then(|| self.indirect_words(noun))
    }

    #[inline(always)]
    pub(crate) fn indirect_words(&self, atom: Noun) -> &[u64] {
        debug_assert!(atom.is_atom() && !atom.is_direct() && atom != Noun::NONE);
        let header = self.word(atom.offset());
        // SAFETY: an indirect atom is its header and then that many words, which never change.
        unsafe { slice::from_raw_parts(header.add(2), *header.add(1) as usize) }
    }

    /// The value of `noun`, if it is an atom below 2^64.
    #[inline]
    pub fn as_u64(&self, noun: Noun) -> Option<u64> {
        noun.as_direct()
            .or_else(|| <[u64; 1]>::try_from(&*self.words(noun)?).ok().map(|[word]| word))
    }

    /// The value of `noun`, if it is an atom below 2^128.
    #[inline]
    pub fn as_u128(&self, noun: Noun) -> Option<u128> {
        let words = self.words(noun).filter(|words| words.len() <= 2)?;
        Some(words.iter().rev().fold(0, |high, &word| high << 64 | u128::from(word)))
    }

    /// The atom `value`.
    #[inline]
    pub fn atom(&self, value: u64) -> Result<Noun, OutOfMemory> {
        if value <= Noun::DIRECT_MAX {
            Ok(Noun::direct(value))
        } else {
            self.atom_from_words(&[value])
        }
    }

    /// The atom with these words, least significant first.
    pub fn atom_from_words(&self, words: &[u64]) -> Result<Noun, OutOfMemory> {
        self.build_atom(words.len(), |out| out.copy_from_slice(words))
    }

    /// The atom with these bytes, least significant first.
    pub fn atom_from_bytes(&self, bytes: &[u8]) -> Result<Noun, OutOfMemory> {
        self.build_atom(bytes.len().div_ceil(8), |out| {
            // SAFETY: `out` is freshly allocated, and has room for every byte.
            unsafe {
                out.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
            }
        })
    }

    /// The atom that `fill` writes into `len` zeroed words. High zeros are trimmed afterwards.
    #[inline]
    pub fn build_atom(
        &self,
        len: usize,
        fill: impl FnOnce(&mut [u64]),
    ) -> Result<Noun, OutOfMemory> {
        let bytes = (len as u64).saturating_mul(8).saturating_add(ATOM_HEADER_BYTES);
        let offset = self.allocate(bytes)?;
        let header = self.word(offset);
        // SAFETY: just allocated, and nothing else refers to it yet.
        let words = unsafe {
            header.write_bytes(0, len + 2);
            slice::from_raw_parts_mut(header.add(2), len)
        };
        fill(words);
        let len = words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1);
        let (atom, end) = match words[..len] {
            [] => (Noun::ZERO, offset),
            [word] if word <= Noun::DIRECT_MAX => (Noun::direct(word), offset),
            _ => (Noun(offset | INDIRECT_TAG), offset + ATOM_HEADER_BYTES + len as u64 * 8),
        };
        // SAFETY: the length word of the same allocation.
        unsafe { *header.add(1) = len as u64 };
        if self.mark().0 == offset + bytes {
            self.header().top.set(end);
        }
        Ok(atom)
    }

    /// One more than `noun`, if it is an atom.
    pub fn increment(&self, noun: Noun) -> Result<Option<Noun>, OutOfMemory> {
        if let Some(value) = noun.as_direct() {
            return self.atom(value + 1).map(Some);
        }
        let Some(words) = self.words(noun) else { return Ok(None) };
        let sum = self.build_atom(words.len() + 1, |out| {
            out[..words.len()].copy_from_slice(&words);
            let carried = words.iter().take_while(|&&word| word == u64::MAX).count();
            out[..carried].fill(0);
            out[carried] += 1;
        });
        sum.map(Some)
    }
}
