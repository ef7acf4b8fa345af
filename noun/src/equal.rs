//! Structural equality that remembers its answers.
//!
//! Two nouns found equal are linked, the younger to the older, so no pair is walked twice. That
//! makes equality linear on graphs, and the collector later drops the younger copy.

use smallvec::SmallVec;

use crate::layout::{CELL_TAG, CODE_END, TAG_MASK};
use crate::mug::cached;
use crate::{Heap, Noun};

/// Below this depth the walk is a plain recursion, which is faster than a work list.
const RECURSION_LIMIT: u32 = 128;

/// What can be told of two nouns without looking inside cells.
enum Glance {
    Decided(bool),
    Cells(Noun, Noun),
}

impl Heap {
    /// Whether `a` and `b` are the same noun.
    #[inline(always)]
    pub fn equal(&self, a: Noun, b: Noun) -> bool {
        self.equal_within(a, b, RECURSION_LIMIT)
    }

    #[inline(always)]
    fn equal_within(&self, a: Noun, b: Noun, depth: u32) -> bool {
        a == b || (a.0 & b.0 & 1 == 1 && self.references_equal(a, b, depth))
    }

    /// Recurs on heads only. Along a list, the processor would mispredict most of the returns.
    fn references_equal(&self, a: Noun, b: Noun, depth: u32) -> bool {
        let first = match self.glance(a, b) {
            Glance::Decided(answer) => return answer,
            Glance::Cells(a, b) if depth == 0 => return self.deep_cells_equal(a, b),
            Glance::Cells(a, b) => (a, b),
        };
        let (mut cells, mut passed) = (first, 0);
        loop {
            let [heads, (a, b)] = self.halves(cells.0, cells.1);
            if !self.equal_within(heads.0, heads.1, depth - 1) {
                return false;
            } else if a == b {
                break;
            } else if a.is_direct() || b.is_direct() {
                return false;
            }
            match self.glance(a, b) {
                Glance::Decided(true) => break,
                Glance::Decided(false) => return false,
                Glance::Cells(a, b) => (cells, passed) = ((a, b), passed + 1),
            }
        }
        cells = first;
        for _ in 0..passed {
            let (a, b) = self.link(cells.0, cells.1);
            cells = self.halves(a, b)[1];
        }
        self.link(cells.0, cells.1);
        true
    }

    #[inline(never)]
    fn deep_cells_equal(&self, a: Noun, b: Noun) -> bool {
        let mut pending = SmallVec::<[(Noun, Noun); 32]>::from_slice(&[(a, b)]);
        'pending: while let Some(&(a, b)) = pending.last() {
            for (a, b) in self.halves(a, b).into_iter().filter(|(a, b)| a != b) {
                if a.is_direct() || b.is_direct() {
                    return false;
                }
                match self.glance(a, b) {
                    Glance::Decided(true) => {}
                    Glance::Decided(false) => return false,
                    Glance::Cells(a, b) => {
                        pending.push((a, b));
                        continue 'pending;
                    }
                }
            }
            self.link(a, b);
            pending.pop();
        }
        true
    }

    /// Looks at two references that are not the same word.
    #[inline(always)]
    fn glance(&self, a: Noun, b: Noun) -> Glance {
        // Most often they are cells that were just made. Those in the arena all have their mugs.
        let either = a.0 | b.0;
        if self.meta(a) | self.meta(b) == 0 && either & TAG_MASK == CELL_TAG && either >= CODE_END {
            return Glance::Cells(a, b);
        }
        let ((a, a_meta), (b, b_meta)) = (self.follow(a), self.follow(b));
        let (a_mug, b_mug) = (cached(a_meta), cached(b_meta));
        if a == b {
            Glance::Decided(true)
        } else if (a_mug != b_mug && a_mug != 0 && b_mug != 0)
            || a.is_cell() != b.is_cell()
            || (a.0 | b.0) < CODE_END
        {
            Glance::Decided(false)
        } else if a.0.max(b.0) < self.state.stack_start {
            Glance::Decided(self.equal_in_arena(a, b))
        } else if a.is_cell() {
            Glance::Cells(a, b)
        } else {
            let equal = self.indirect_words(a) == self.indirect_words(b);
            if equal {
                self.link(a, b);
            }
            Glance::Decided(equal)
        }
    }

    #[inline(always)]
    fn halves(&self, a: Noun, b: Noun) -> [(Noun, Noun); 2] {
        let (a, b) = self.cell(a).zip(self.cell(b)).expect("both are cells");
        [(a.0, b.0), (a.1, b.1)]
    }

    /// Records that two references are equal, and gives the ends of their earlier links. The
    /// younger must be on the stack.
    #[inline(always)]
    pub(crate) fn link(&self, a: Noun, b: Noun) -> (Noun, Noun) {
        let (a, b) = (self.follow(a), self.follow(b));
        let ((older, older_meta), (younger, younger_meta)) =
            if a.0.0 < b.0.0 { (a, b) } else { (b, a) };
        if younger_meta != 0 && cached(older_meta) == 0 {
            self.set_meta(older, older_meta | u64::from(younger_meta as u32));
        }
        self.set_meta(younger, older.0);
        (a.0, b.0)
    }
}
