//! Addressing within a noun. Axes have any size.

use smallvec::SmallVec;

use crate::{Heap, Noun, OutOfMemory, Words};

/// One step down from a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// To the head.
    Head,
    /// To the tail.
    Tail,
}

impl Side {
    /// The half of a pair on this side.
    #[inline(always)]
    pub fn of<T>(self, (head, tail): (T, T)) -> T {
        if self == Side::Head { head } else { tail }
    }

    /// `pair`, with the half on this side replaced.
    #[inline(always)]
    pub fn replace<T>(self, (head, tail): (T, T), half: T) -> (T, T) {
        if self == Side::Head { (half, tail) } else { (head, half) }
    }
}

/// The steps from the root of a noun to an axis.
#[derive(Clone, Debug)]
pub struct Path<'heap> {
    axis: Words<'heap>,
    remaining: u64,
}

impl Iterator for Path<'_> {
    type Item = Side;

    #[inline(always)]
    fn next(&mut self) -> Option<Side> {
        self.remaining = self.remaining.checked_sub(1)?;
        let bit = self.axis[(self.remaining / 64) as usize] >> (self.remaining % 64) & 1;
        Some(if bit == 0 { Side::Head } else { Side::Tail })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

impl ExactSizeIterator for Path<'_> {}

impl Heap {
    /// The steps to `axis`, unless it is 0 or a cell.
    #[inline(always)]
    pub fn path(&self, axis: Noun) -> Option<Path<'_>> {
        let axis = self.words(axis)?;
        Some(Path { remaining: axis.bit_len().checked_sub(1)?, axis })
    }

    /// The part of `noun` at `axis`, if there is one.
    #[inline]
    pub fn slot(&self, noun: Noun, axis: Noun) -> Option<Noun> {
        self.path(axis)?.try_fold(noun, |noun, side| Some(side.of(self.cell(noun)?)))
    }

    /// `noun` with `part` at `axis`, if it has that axis.
    pub fn edit(
        &self,
        mut noun: Noun,
        axis: Noun,
        part: Noun,
    ) -> Result<Option<Noun>, OutOfMemory> {
        let Some(path) = self.path(axis) else { return Ok(None) };
        let mut above = SmallVec::<[(Side, (Noun, Noun)); 16]>::new();
        for side in path {
            let Some(cell) = self.cell(noun) else { return Ok(None) };
            above.push((side, cell));
            noun = side.of(cell);
        }
        let edited = above.iter().rev().try_fold(part, |part, &(side, cell)| {
            let (head, tail) = side.replace(cell, part);
            self.cons(head, tail)
        });
        edited.map(Some)
    }
}
