//! A bit for each word of a file, and the number of set bits before any of them.
//!
//! They are kept in a mapped file, so that the system can page them out like the arena itself.

use std::ops::Range;

use memmap2::MmapMut;

use crate::Error;
use crate::collection::Cancel;
use crate::directory::{Directory, MARKS};
use crate::error::doing;
use crate::segment::CHUNK_WORDS;

/// 64 marks, and how many are set in the blocks before.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Block {
    bits: u64,
    earlier: u64,
}

/// The memory for [`Marks`].
pub(crate) struct MarkFile(MmapMut);

impl MarkFile {
    /// Room for `count` marks, none of them set.
    #[allow(unsafe_code)]
    pub fn new(directory: &Directory, count: u64, cancel: &Cancel) -> Result<MarkFile, Error> {
        let file = directory.create(MARKS)?;
        directory.remove(MARKS)?;
        // Taking the room now makes a full disk an error here, and not a signal later.
        let len = (count / 64 + 1) * size_of::<Block>() as u64;
        let zeros = vec![0; (len as usize).min(CHUNK_WORDS * 8)];
        for offset in (0..len).step_by(zeros.len()) {
            cancel.check(&file)?;
            file.write(offset, &zeros[..zeros.len().min((len - offset) as usize)])?;
        }
        // SAFETY: the file has no name, so nothing else can change it.
        unsafe { MmapMut::map_mut(&file.file) }.map(MarkFile).map_err(doing("map", &file.path))
    }

    pub fn marks(&mut self) -> Marks<'_> {
        Marks(bytemuck::cast_slice_mut(&mut self.0))
    }
}

pub(crate) struct Marks<'file>(&'file mut [Block]);

impl Marks<'_> {
    #[inline(always)]
    pub fn get(&self, index: u64) -> bool {
        self.0[(index / 64) as usize].bits >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, index: u64) {
        self.0[(index / 64) as usize].bits |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn set_all(&mut self, Range { mut start, end }: Range<u64>) {
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.0[(start / 64) as usize].bits |= u64::MAX >> (64 - count) << (start % 64);
            start += count;
        }
    }

    /// The highest set mark below `index`.
    #[inline(always)]
    pub fn before(&self, index: u64) -> Option<u64> {
        let mut block = (index / 64) as usize;
        let mut bits = self.0[block].bits & ((1 << (index % 64)) - 1);
        while bits == 0 {
            block = block.checked_sub(1)?;
            bits = self.0[block].bits;
        }
        Some(block as u64 * 64 + u64::from(bits.ilog2()))
    }

    /// How many marks are set. From here on, [`Marks::rank`] works.
    pub fn count(&mut self) -> u64 {
        self.0.iter_mut().fold(0, |earlier, block| {
            block.earlier = earlier;
            earlier + u64::from(block.bits.count_ones())
        })
    }

    /// How many marks below `index` are set.
    #[inline(always)]
    pub fn rank(&self, index: u64) -> u64 {
        let Block { bits, earlier } = self.0[(index / 64) as usize];
        earlier + u64::from((bits & ((1 << (index % 64)) - 1)).count_ones())
    }
}
