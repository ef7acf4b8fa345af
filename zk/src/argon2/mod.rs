//! Argon2, the memory-hard hash of RFC 9106, with which a wallet stretches its entropy.
//!
//! Most of its time would go in waiting for memory. So a thread takes turns among its lanes, and
//! fetches what one will read next while it works on another.

mod block;
mod fill;

use blake2b_simd::Params as Blake2b;
use rayon::prelude::*;

use self::block::Block;
use self::fill::{Slice, Turns};
use crate::Tuning;

/// The lanes wait for each other this many times in each pass.
const SLICES: usize = 4;

/// What chooses the blocks that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The data.
    D = 0,
    /// A counter.
    I = 1,
    /// A counter for the first half of a pass, and then the data.
    Id = 2,
}

/// The parameters of a hash.
#[derive(Clone, Copy, Debug)]
pub struct Argon2 {
    /// How blocks are chosen.
    pub variant: Variant,
    /// 0x10 or 0x13.
    pub version: u32,
    /// How many parts of the memory may be filled at once.
    pub lanes: u32,
    /// The memory, in blocks of a kibibyte.
    pub blocks: u32,
    /// How many times the memory is filled.
    pub passes: u32,
    /// The bytes in the hash.
    pub len: u32,
}

impl Argon2 {
    /// Whether the standard allows these parameters.
    pub fn is_valid(&self) -> bool {
        matches!(self.version, 0x10 | 0x13)
            && (1..1 << 24).contains(&self.lanes)
            && self.blocks >= 8 * self.lanes
            && self.passes >= 1
            && self.len >= 4
    }

    /// The bytes of memory that [`Argon2::hash`] needs.
    pub fn memory(&self) -> usize {
        SLICES * self.lanes as usize * self.segment_len() * size_of::<Block>()
    }

    /// The hash of a message, a salt, a key and associated data, each shorter than 4 GiB.
    ///
    /// `memory` must be aligned to 64 bytes. `proceed` is asked before each slice.
    pub fn hash<E>(
        &self,
        inputs: [&[u8]; 4],
        memory: &mut [u8],
        tuning: Tuning,
        mut proceed: impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        // Each slice lies together, so that it can be written while the others are read.
        let (memory, seed) = (bytemuck::cast_slice_mut::<u8, Block>(memory), self.seed(inputs));
        let (lanes, segment_len) = (self.lanes as usize, self.segment_len());
        for (segment, lane) in memory.chunks_mut(segment_len).zip(0..self.lanes) {
            for (block, column) in segment.iter_mut().zip(0u32..2) {
                let input = [seed.as_bytes(), &column.to_le_bytes(), &lane.to_le_bytes()].concat();
                let bytes = stretch(&input, size_of::<Block>());
                *block = Block::new(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
            }
        }
        let threads = if tuning.threads { rayon::current_num_threads() } else { 1 };
        let share = lanes.div_ceil(threads);
        for (pass, index) in (0..self.passes).flat_map(|pass| (0..SLICES).map(move |at| (pass, at)))
        {
            proceed()?;
            let (earlier, rest) = memory.split_at_mut(index * lanes * segment_len);
            let (current, later) = rest.split_at_mut(lanes * segment_len);
            let slice = Slice { argon2: self, pass, index, segment_len, earlier, later };
            let fill = |(nth, segments)| {
                tuning.vectors.run(Turns { slice: &slice, first_lane: nth * share, segments })
            };
            match share == lanes {
                true => fill((0, current)),
                false => current.par_chunks_mut(share * segment_len).enumerate().for_each(fill),
            }
        }
        let ends = memory.rchunks(segment_len).take(lanes).map(|segment| &segment[segment_len - 1]);
        let words = (0..Block::WORDS).map(|at| ends.clone().fold(0, |sum, end| sum ^ end.word(at)));
        Ok(stretch(&Vec::from_iter(words.flat_map(u64::to_le_bytes)), self.len as usize))
    }

    /// The blocks that one lane has in one slice.
    fn segment_len(&self) -> usize {
        (self.blocks / self.lanes) as usize / SLICES
    }

    /// The standard's H0.
    fn seed(&self, inputs: [&[u8]; 4]) -> blake2b_simd::Hash {
        let Argon2 { variant, version, lanes, blocks, passes, len } = *self;
        let mut state = Blake2b::new().to_state();
        let numbers = [lanes, len, blocks, passes, version, variant as u32];
        state.update(numbers.map(u32::to_le_bytes).as_flattened());
        for input in inputs {
            state.update(&(input.len() as u32).to_le_bytes()).update(input);
        }
        state.finalize()
    }
}

/// The standard's H': a hash of any length, from the first halves of a chain of hashes.
fn stretch(input: &[u8], len: usize) -> Vec<u8> {
    let hash = |input: &[u8], wanted: usize| Blake2b::new().hash_length(wanted.min(64)).hash(input);
    let mut link = hash(&[&(len as u32).to_le_bytes(), input].concat(), len);
    let mut output = Vec::with_capacity(len);
    while len - output.len() > 64 {
        output.extend(&link.as_bytes()[..32]);
        link = hash(link.as_bytes(), len - output.len());
    }
    output.extend(link.as_bytes());
    output
}
