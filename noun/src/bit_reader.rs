//! The bits of a jam, and the numbers in them.

use crate::CueError;

/// What `+mat` wrote.
pub enum Number {
    /// Of fewer than 64 bits.
    Short(u64),
    Long {
        from: u64,
    },
}

/// The input, which reads as zeros past its end.
#[derive(Clone, Copy)]
pub struct Bits<'jam> {
    bytes: &'jam [u8],
}

impl Bits<'_> {
    /// How many bits one load is sure to give.
    pub const GLIMPSE: u64 = 57;

    pub fn new(bytes: &[u8]) -> Bits<'_> {
        Bits { bytes }
    }

    #[inline(always)]
    pub fn len(self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    /// At least [`Bits::GLIMPSE`] of the bits that start at `at`, unless the end is near.
    #[inline(always)]
    pub fn glimpse(self, at: u64) -> Option<u64> {
        let chunk = self.bytes.get((at / 8) as usize..)?.first_chunk()?;
        Some(u64::from_le_bytes(*chunk) >> (at % 8))
    }

    /// The 64 bits that start at `at`.
    #[inline(always)]
    pub fn window(self, at: u64) -> u64 {
        let from = (at / 8) as usize;
        let chunk = match self.bytes.get(from..from + 16) {
            Some(chunk) => u128::from_le_bytes(chunk.try_into().expect("16 bytes")),
            None => self.last_chunk(from),
        };
        (chunk >> (at % 8)) as u64
    }

    #[cold]
    fn last_chunk(self, from: usize) -> u128 {
        self.bytes.iter().skip(from).rev().fold(0, |chunk, &byte| chunk << 8 | u128::from(byte))
    }

    /// The `len` bits, fewer than 64, that start at `at`.
    #[inline(always)]
    pub fn field(self, at: u64, len: u64) -> u64 {
        self.window(at) & ((1 << len) - 1)
    }

    /// The number after the `tag` bits at `start`, and where it ends.
    pub fn number(self, start: u64, tag: u64) -> Result<(Number, u64), CueError> {
        let zeros = u64::from(self.window(start + tag).trailing_zeros());
        if zeros == 64 && start + tag + 64 <= self.len() {
            return Err(CueError::BadLength(start));
        }
        let (prefix, len) = length(zeros.min(63), self.window(start + tag + zeros + 1));
        let from = start + tag + prefix;
        if from + len > self.len() {
            return Err(CueError::Truncated(start));
        }
        let number =
            if len < 64 { Number::Short(self.field(from, len)) } else { Number::Long { from } };
        Ok((number, from + len))
    }
}

/// The size and value of a length: `zeros` 0s and a 1, then its bits but the top one, from `rest`.
#[inline(always)]
pub fn length(zeros: u64, rest: u64) -> (u64, u64) {
    let top = 1 << zeros >> 1;
    ((2 * zeros).max(1), top | rest & (top.max(1) - 1))
}
