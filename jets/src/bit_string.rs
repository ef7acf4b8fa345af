//! Atoms as strings of bits: cutting pieces out of them, and assembling new ones from pieces.
//!
//! Positions and lengths saturate. A string reads as zeros past its end, so a huge count is harmless
//! unless a set bit really has to go that far, and then the atom does not fit in memory.

use std::ops::Deref;

use fletch_noun::{Heap, Noun, OutOfMemory};

/// The low `len` bits of a word set, or all of them.
#[inline(always)]
pub fn low_mask(len: u64) -> u64 {
    if len < 64 { (1 << len) - 1 } else { u64::MAX }
}

/// The 64 bits of `words` that start at bit `from`.
#[inline(always)]
pub fn window(words: &[u64], from: u64) -> u64 {
    let word = |index: u64| u128::from(words.get(index as usize).copied().unwrap_or(0));
    ((word(from / 64 + 1) << 64 | word(from / 64)) >> (from % 64)) as u64
}

/// A run of bits from one string, and its position in another.
#[derive(Clone, Copy)]
pub struct Piece<Words> {
    source: Words,
    from: u64,
    len: u64,
    to: u64,
}

impl<Words: Deref<Target = [u64]>> Piece<Words> {
    /// All of `source`, at position 0.
    #[inline(always)]
    pub fn whole(source: Words) -> Self {
        Piece { from: 0, len: source.len() as u64 * 64, to: 0, source }
    }

    /// Without its first `bits`.
    #[inline(always)]
    pub fn skip(self, bits: u64) -> Self {
        let bits = bits.min(self.len);
        Piece { from: self.from + bits, len: self.len - bits, ..self }
    }

    /// Only its first `bits`.
    #[inline(always)]
    pub fn take(self, bits: u64) -> Self {
        Piece { len: self.len.min(bits), ..self }
    }

    /// Placed at `position`.
    #[inline(always)]
    pub fn at(self, position: u64) -> Self {
        Piece { to: position, ..self }
    }

    /// The length, not counting high zeros.
    #[inline]
    pub fn bit_len(&self) -> u64 {
        let mut len = self.len;
        while len > 0 {
            let below = len.saturating_sub(64);
            match window(&self.source, self.from + below) & low_mask(len - below) {
                0 => len = below,
                top => return below + u64::from(top.ilog2()) + 1,
            }
        }
        0
    }

    /// The number of words that [`Piece::write`] needs.
    #[inline]
    pub fn reach(&self) -> usize {
        match self.bit_len() {
            0 => 0,
            len => self.to.saturating_add(len).div_ceil(64) as usize,
        }
    }

    /// Sets the bits of `out` that are set in the piece.
    #[inline]
    pub fn write(&self, out: &mut [u64]) {
        let Some([first, rest @ ..]) = out.get_mut((self.to / 64) as usize..) else { return };
        let (source, offset) = (&*self.source, self.to % 64);
        *first |= (window(source, self.from) & low_mask(self.len)) << offset;
        let done = 64 - offset;
        if self.len <= done {
            return;
        }
        // Whole words from between two of the source need no masks, so their loop is vectorised.
        let (from, whole) = (self.from + done, ((self.len - done) / 64) as usize);
        let (source_words, shift) = (&source[(from / 64) as usize..], from % 64);
        let whole = whole.min(rest.len()).min(source_words.len() - 1);
        let (middle, last) = rest.split_at_mut(whole);
        for ((word, low), high) in middle.iter_mut().zip(source_words).zip(&source_words[1..]) {
            *word |= low >> shift | high << 1 << (63 - shift);
        }
        let mut done = done + 64 * whole as u64;
        for word in last.iter_mut().take((self.len - done).div_ceil(64) as usize) {
            *word |= window(source, self.from + done) & low_mask(self.len - done);
            done += 64;
        }
    }

    /// The words of just this piece, without high zeros.
    pub fn to_vec(&self) -> Vec<u64> {
        let mut words = vec![0; self.reach()];
        self.write(&mut words);
        words
    }

    /// The atom that holds just this piece.
    #[inline]
    pub fn build(self, heap: &Heap) -> Result<Noun, OutOfMemory> {
        if self.to == 0 && self.len <= 64 {
            return heap.atom(window(&self.source, self.from) & low_mask(self.len));
        }
        heap.build_atom(self.reach(), |out| self.write(out))
    }
}

/// The atom that holds `pieces`.
#[inline]
pub fn assemble<Words: Deref<Target = [u64]>>(
    heap: &Heap,
    pieces: impl IntoIterator<Item = Piece<Words>> + Clone,
) -> Result<Noun, OutOfMemory> {
    let len = pieces.clone().into_iter().map(|piece| piece.reach()).max().unwrap_or(0);
    heap.build_atom(len, |out| pieces.into_iter().for_each(|piece| piece.write(out)))
}
