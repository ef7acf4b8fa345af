//! Atoms of any size, as little-endian words.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;
use std::ops::Deref;
use std::slice;

use crate::layout::INDIRECT_TAG;
use crate::{Heap, Noun, OutOfMemory};

const _: () = assert!(cfg!(target_endian = "little"), "atoms are read as both words and bytes");

/// The meta word and the length.
pub(crate) const ATOM_HEADER_BYTES: u64 = 16;

/// So many words are zeroed in line, whether or not an atom needs them all.
const FEW_WORDS: usize = 10;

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
    ///
    /// A hash or a double is as often indirect as direct, so this does not branch on that.
    #[inline(always)]
    pub fn as_u128(&self, noun: Noun) -> Option<u128> {
        if noun.is_cell() {
            return None;
        }
        let stand_in = [0, 1, noun.0 >> 1];
        let header =
            select_unpredictable(noun.is_direct(), stand_in.as_ptr(), self.word(noun.offset()));
        // SAFETY: either is a header and then as many words as that says, which is at least one.
        let (len, low, top) = unsafe {
            let len = *header.add(1) as usize;
            (len, *header.add(2), *header.add(1 + len))
        };
        let high = select_unpredictable(len == 2, top, 0);
        (len <= 2).then_some(u128::from(high) << 64 | u128::from(low))
    }

    /// The atom `value`, without a branch on its size.
    #[inline(always)]
    pub fn wide_atom(&self, value: u128) -> Result<Noun, OutOfMemory> {
        let (low, high) = (value as u64, (value >> 64) as u64);
        let (len, is_direct) = (1 + u64::from(high != 0), high | low >> 63 == 0);
        let offset = self.allocate(ATOM_HEADER_BYTES + 16)?;
        // SAFETY: just allocated.
        unsafe { self.word(offset).cast::<[u64; 4]>().write([0, len, low, high]) };
        let used = select_unpredictable(is_direct, 0, ATOM_HEADER_BYTES + 8 * len);
        self.header().top.set(offset + used);
        Ok(Noun(select_unpredictable(is_direct, low << 1, offset | INDIRECT_TAG)))
    }

    /// The atom `value`.
    #[inline]
    pub fn atom(&self, value: u64) -> Result<Noun, OutOfMemory> {
        if value <= Noun::DIRECT_MAX {
            Ok(Noun::direct(value))
        } else {
            self.wide_atom(value.into())
        }
    }

    /// The atom with these words, least significant first.
    pub fn atom_from_words(&self, words: &[u64]) -> Result<Noun, OutOfMemory> {
        self.build_atom_from(words, words.len(), |_| {})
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
        self.build_atom_from(&[], len, fill)
    }

    /// The same, where the words start as `low` and then zeros.
    ///
    /// # Panics
    /// If `low` has more than `len` words.
    #[inline(always)]
    pub fn build_atom_from(
        &self,
        low: &[u64],
        len: usize,
        fill: impl FnOnce(&mut [u64]),
    ) -> Result<Noun, OutOfMemory> {
        assert!(low.len() <= len);
        let bytes = (len.max(FEW_WORDS) as u64).saturating_mul(8).saturating_add(ATOM_HEADER_BYTES);
        let offset = self.allocate(bytes)?;
        let header = self.word(offset);
        // SAFETY: just allocated, and nothing else refers to it yet.
        let words = unsafe {
            header.write_bytes(0, 2 + FEW_WORDS);
            if len > FEW_WORDS && len > low.len() {
                header.add(2 + low.len()).write_bytes(0, len - low.len());
            }
            header.add(2).copy_from_nonoverlapping(low.as_ptr(), low.len());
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
        let sum = self.build_atom_from(&words, words.len() + 1, |out| {
            let carried = words.iter().take_while(|&&word| word == u64::MAX).count();
            out[..carried].fill(0);
            out[carried] += 1;
        });
        sum.map(Some)
    }
}
