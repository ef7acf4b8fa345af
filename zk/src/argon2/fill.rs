//! Filling one slice of the memory.

use bytemuck::Zeroable;

use super::block::{Block, Compressor};
use super::{Argon2, SLICES, Variant};
use crate::lanes::{Kernel, Lanes};

/// This many lanes in turn hide the wait for memory.
const GROUP: usize = 4;

/// How far ahead the blocks to be overwritten are fetched. The processor does not see them coming.
const LOOKAHEAD: usize = 4;

/// The slice that is being filled, and the others, which any lane may read meanwhile.
pub struct Slice<'a> {
    pub argon2: &'a Argon2,
    pub pass: u32,
    pub index: usize,
    pub segment_len: usize,
    pub earlier: &'a [Block],
    pub later: &'a [Block],
}

/// The filling of neighbouring lanes' segments, a block of each in turn.
pub struct Turns<'a> {
    pub slice: &'a Slice<'a>,
    pub first_lane: usize,
    pub segments: &'a mut [Block],
}

/// Where a block is: its lane, its slice, and its place in their segment.
type Place = (usize, usize, usize);

/// A lane's progress through its segment.
struct Cursor<'a> {
    lane: usize,
    segment: &'a mut [Block],
    /// The block that the next is made from, besides the one before it.
    source: Place,
    /// The numbers that choose sources, where a counter gives them.
    choices: Block,
}

impl Kernel for Turns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (slice, mut compressor) = (self.slice, Compressor::zeroed());
        for (nth, group) in self.segments.chunks_mut(GROUP * slice.segment_len).enumerate() {
            let segments = group.chunks_mut(slice.segment_len).zip(self.first_lane + GROUP * nth..);
            let mut cursors = Vec::from_iter(segments.map(|(segment, lane)| Cursor {
                lane,
                segment,
                source: (0, 0, 0),
                choices: Block::ZERO,
            }));
            for at in slice.first_place()..=slice.segment_len {
                for cursor in &mut cursors {
                    if at > slice.first_place() {
                        slice.make::<L>(cursor, at - 1, &mut compressor);
                    }
                    if at < slice.segment_len {
                        slice.choose::<L>(cursor, at, &mut compressor);
                    }
                }
            }
        }
    }
}

impl Slice<'_> {
    fn is_first(&self) -> bool {
        (self.pass, self.index) == (0, 0)
    }

    /// Each lane's first two blocks come from the seed.
    fn first_place(&self) -> usize {
        if self.is_first() { 2 } else { 0 }
    }

    /// In the slice that is being filled, a lane only ever reads its own `segment`.
    #[inline(always)]
    fn block<'a>(&'a self, segment: &'a [Block], (lane, slice, at): Place) -> &'a Block {
        let offset = |slice| (slice * self.argon2.lanes as usize + lane) * self.segment_len + at;
        match slice.checked_sub(self.index) {
            None => &self.earlier[offset(slice)],
            Some(0) => &segment[at],
            Some(ahead) => &self.later[offset(ahead - 1)],
        }
    }

    #[inline(always)]
    fn previous<'a>(&'a self, cursor: &'a Cursor, at: usize) -> &'a Block {
        let place = match at {
            0 => (cursor.lane, (self.index + SLICES - 1) % SLICES, self.segment_len - 1),
            _ => (cursor.lane, self.index, at - 1),
        };
        self.block(cursor.segment, place)
    }

    #[inline(always)]
    fn make<L: Lanes>(&self, cursor: &mut Cursor, at: usize, compressor: &mut Compressor) {
        let source = self.block(cursor.segment, cursor.source);
        compressor.absorb::<L>([self.previous(cursor, at), source]);
        compressor.emit::<L>(&mut cursor.segment[at], self.pass > 0 && self.argon2.version == 0x13);
    }

    /// Finds the source of the block `at`, and starts to fetch it.
    #[inline(always)]
    fn choose<L: Lanes>(&self, cursor: &mut Cursor, at: usize, compressor: &mut Compressor) {
        let is_counted = match self.argon2.variant {
            Variant::D => false,
            Variant::I => true,
            Variant::Id => self.pass == 0 && self.index < SLICES / 2,
        };
        if is_counted && (at == self.first_place() || at.is_multiple_of(Block::WORDS)) {
            cursor.choices = self.counter(cursor.lane, at);
            for _ in 0..2 {
                compressor.absorb::<L>([&cursor.choices, &Block::ZERO]);
                compressor.emit::<L>(&mut cursor.choices, false);
            }
        }
        let choice = match is_counted {
            true => cursor.choices.word(at % Block::WORDS),
            false => self.previous(cursor, at).word(0),
        };
        cursor.source = self.source(cursor.lane, at, choice);
        self.block(cursor.segment, cursor.source).prefetch::<L>();
        if let Some(target) = cursor.segment.get(at + LOOKAHEAD) {
            target.prefetch::<L>();
        }
    }

    fn counter(&self, lane: usize, at: usize) -> Block {
        let Argon2 { variant, passes, .. } = *self.argon2;
        let (blocks, count) = (self.argon2.memory() / size_of::<Block>(), at / Block::WORDS + 1);
        let (pass, passes) = (self.pass as usize, passes as usize);
        let numbers = [pass, lane, self.index, blocks, passes, variant as usize, count];
        Block::new(numbers.map(|number| number as u64))
    }

    /// The high half of `choice` picks a lane, and the low half one of its recent blocks.
    #[inline(always)]
    fn source(&self, own_lane: usize, at: usize, choice: u64) -> Place {
        let chosen_lane = ((choice >> 32) as u32 % self.argon2.lanes) as usize;
        let lane = if self.is_first() { own_lane } else { chosen_lane };
        let (oldest, slices) =
            if self.pass == 0 { (0, self.index) } else { (self.index + 1, SLICES - 1) };
        let finished = slices * self.segment_len;
        let candidates =
            if lane == own_lane { finished + at - 1 } else { finished - usize::from(at == 0) };
        let fraction = u64::from(choice as u32).pow(2) >> 32;
        let nth = candidates - 1 - ((candidates as u64 * fraction) >> 32) as usize;
        (lane, (oldest + nth / self.segment_len) % SLICES, nth % self.segment_len)
    }
}
