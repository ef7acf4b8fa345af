//! Names that know where they were written.
//!
//! For an editor, the parser can put `[%place [path line column] name]` wherever a name is bound or
//! looked up. Expansion moves it about as it would the name, and [`ut`](crate::ut) takes the place
//! off as it uses it. A build has no such names, so nothing here can change its bytes.

use fletch_noun::Noun;

use crate::Store;

/// The tag of a placed name.
pub(crate) const PLACE: Noun = Noun::term("place");

impl Store {
    /// `name`, as written at this line and column of the file whose spots have `path`.
    pub(crate) fn place(&self, path: Noun, (line, column): (u64, u64), name: Noun) -> Noun {
        self.noun((PLACE, (path, line, column), name))
    }

    /// The `[path line column]` and the name of `noun`, if it is a placed name.
    #[inline(always)]
    pub(crate) fn placed(&self, noun: Noun) -> Option<(Noun, Noun)> {
        self.cell(noun).filter(|cell| cell.0 == PLACE).and_then(|cell| self.cell(cell.1))
    }

    /// `name`, without its place if it has one.
    #[inline(always)]
    pub(crate) fn unplaced(&self, name: Noun) -> Noun {
        self.placed(name).map_or(name, |(_, name)| name)
    }
}
