//! The one-word handle to a noun.

use std::fmt;

use crate::layout::{CELL_TAG, CODE_END, INDIRECT_TAG, TAG_MASK};

/// An atom below 2^63, or a reference to a cell or larger atom in a [`Heap`](crate::Heap).
///
/// `==` compares words. That is noun equality whenever either side is a direct atom; otherwise use
/// [`Heap::equal`](crate::Heap::equal). A handle means something only to the heap that made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
#[repr(transparent)]
pub struct Noun(pub(crate) u64);

impl Noun {
    /// The atom 0, which is also `~`.
    pub const ZERO: Noun = Noun::direct(0);
    /// The loobean `%.y`.
    pub const YES: Noun = Noun::direct(0);
    /// The loobean `%.n`.
    pub const NO: Noun = Noun::direct(1);
    /// A word that is no noun. Compiled code uses it for "failed" and "not found".
    pub const NONE: Noun = Noun(INDIRECT_TAG);
    /// The largest atom that fits in the handle itself.
    pub const DIRECT_MAX: u64 = u64::MAX >> 1;

    /// The atom `value`, which must not exceed [`Noun::DIRECT_MAX`].
    #[inline(always)]
    pub const fn direct(value: u64) -> Noun {
        debug_assert!(value <= Noun::DIRECT_MAX);
        Noun(value << 1)
    }

    /// The atom that spells `text`, which is at most eight ASCII characters.
    pub const fn term(text: &str) -> Noun {
        assert!(text.len() <= 8 && text.is_ascii());
        let (mut value, mut at) = (0, text.len());
        while at > 0 {
            at -= 1;
            value = value << 8 | text.as_bytes()[at] as u64;
        }
        Noun::direct(value)
    }

    /// The loobean for `truth`.
    #[inline(always)]
    pub const fn flag(truth: bool) -> Noun {
        Noun::direct(!truth as u64)
    }

    /// The value, if this is an atom below 2^63.
    #[inline(always)]
    pub const fn as_direct(self) -> Option<u64> {
        if self.is_direct() { Some(self.0 >> 1) } else { None }
    }

    /// The truth value, if this is a loobean.
    #[inline(always)]
    pub const fn as_flag(self) -> Option<bool> {
        match self {
            Noun::YES => Some(true),
            Noun::NO => Some(false),
            _ => None,
        }
    }

    /// Whether this is an atom below 2^63.
    #[inline(always)]
    pub const fn is_direct(self) -> bool {
        self.0 & 1 == 0
    }

    /// Whether this is a cell.
    #[inline(always)]
    pub const fn is_cell(self) -> bool {
        self.0 & TAG_MASK == CELL_TAG
    }

    /// Whether this is an atom of any size.
    #[inline(always)]
    pub const fn is_atom(self) -> bool {
        !self.is_cell()
    }

    /// Whether this word is the only interned spelling of its noun. Such a noun never moves.
    #[inline(always)]
    pub const fn is_interned(self) -> bool {
        self.is_direct() || self.0 < CODE_END
    }

    /// The word, as [`layout`](crate::layout) describes it.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(crate) const fn offset(self) -> u64 {
        self.0 & !TAG_MASK
    }
}

impl fmt::Debug for Noun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_direct() {
            Some(value) => write!(f, "{value}"),
            None if *self == Noun::NONE => write!(f, "none"),
            None if self.is_cell() => write!(f, "cell@{:x}", self.offset()),
            None => write!(f, "atom@{:x}", self.offset()),
        }
    }
}
