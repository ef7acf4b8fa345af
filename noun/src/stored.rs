//! A cell or indirect atom as a file holds it, in an image or the arena: with its mug, and no note.

use crate::intern::ATOM_NOTE;
use crate::layout::{CELL_TAG, INDIRECT_TAG, TAG_MASK};
use crate::{Heap, Noun};

/// What the first three words of a stored noun say of it. None has fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    /// A cell, whose halves are its second and third words.
    Cell,
    /// An atom that takes this many words, those three included.
    Atom(u64),
}

impl Stored {
    /// Reads the start of a noun.
    #[inline(always)]
    pub fn of([meta, length, _]: [u64; 3]) -> Stored {
        match (meta >> 32) as u32 {
            ATOM_NOTE => Stored::Atom(length.saturating_add(2).max(3)),
            _ => Stored::Cell,
        }
    }

    /// How many words it takes.
    #[inline(always)]
    pub fn words(self) -> u64 {
        match self {
            Stored::Cell => 3,
            Stored::Atom(words) => words,
        }
    }

    /// The offset that `word` refers to, unless it is a direct atom.
    #[inline(always)]
    pub fn target(word: u64) -> Option<u64> {
        (word & 1 == 1).then_some(word & !TAG_MASK)
    }

    /// The noun that a stored `word` is, in the heap that has its file.
    pub fn noun(word: u64) -> Noun {
        Noun(word)
    }

    #[inline(always)]
    pub(crate) fn at(self, offset: u64) -> Noun {
        Noun(offset | if self == Stored::Cell { CELL_TAG } else { INDIRECT_TAG })
    }
}

impl Heap {
    /// Gives `write` the stored form of `noun`, with these `halves` if it is a cell.
    #[inline(always)]
    pub(crate) fn store<E>(
        &self,
        noun: Noun,
        halves: Option<(Noun, Noun)>,
        write: &mut impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<Stored, E> {
        let mug = u64::from(self.mug(noun)) << 1;
        if let Some((head, tail)) = halves {
            return write(&[mug, head.0, tail.0]).map(|()| Stored::Cell);
        }
        let words = self.indirect_words(noun);
        write(&[u64::from(ATOM_NOTE) << 32 | mug, words.len() as u64])?;
        write(words).map(|()| Stored::Atom(2 + words.len() as u64))
    }
}
