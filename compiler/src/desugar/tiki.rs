//! `+ah`: the `?` runes, which test a wing, applied to any expression.

use fletch_noun::Noun;

use super::{axis_limb, turn, unpushed};
use crate::{Result, Store};

/// `$tiki`: what a `?` rune tests, and the name, if any, that its branches know it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiki {
    /// `[%& name wing]`
    Wing(Option<Noun>, Noun),
    /// `[%| name hoon]`, whose product is pushed onto the subject.
    Value(Option<Noun>, Noun),
}

impl Tiki {
    /// `+wthp:ah`, where `cases` is a list of `[spec hoon]`.
    pub fn wthp(self, store: &Store, cases: Noun) -> Result {
        Ok(self.bind(store, store.noun(("wthp", self.wing(store), self.cases(store, cases)?))))
    }

    /// `+wtls:ah`, where `cases` is a list of `[spec hoon]`.
    pub fn wtls(self, store: &Store, default: Noun, cases: Noun) -> Result {
        let (default, cases) = (self.branch(store, default), self.cases(store, cases)?);
        Ok(self.bind(store, store.noun(("wtls", self.wing(store), default, cases))))
    }

    /// `+wtkt:ah`
    pub fn wtkt(self, store: &Store, cell: Noun, atom: Noun) -> Noun {
        self.fork(store, "wtkt", cell, atom)
    }

    /// `+wtpt:ah`
    pub fn wtpt(self, store: &Store, atom: Noun, cell: Noun) -> Noun {
        self.fork(store, "wtpt", atom, cell)
    }

    /// `+wtsg:ah`
    pub fn wtsg(self, store: &Store, null: Noun, other: Noun) -> Noun {
        self.fork(store, "wtsg", null, other)
    }

    /// `+wthx:ah`
    pub fn wthx(self, store: &Store, skin: Noun) -> Noun {
        self.test(store, "wthx", skin)
    }

    /// `+wtts:ah`
    pub fn wtts(self, store: &Store, spec: Noun) -> Noun {
        self.test(store, "wtts", spec)
    }

    fn fork(self, store: &Store, rune: &str, yes: Noun, no: Noun) -> Noun {
        let (yes, no) = (self.branch(store, yes), self.branch(store, no));
        self.bind(store, store.noun((rune, self.wing(store), yes, no)))
    }

    /// `+teal` and `+tele` keep the pushed value out of the pattern's sight.
    fn test(self, store: &Store, rune: &str, pattern: Noun) -> Noun {
        let pattern = match self {
            Tiki::Wing(..) => pattern,
            Tiki::Value(..) => store.noun(("over", [axis_limb(3)], pattern)),
        };
        self.bind(store, store.noun((rune, pattern, self.wing(store))))
    }

    fn cases(self, store: &Store, cases: Noun) -> Result {
        turn(store, cases, |case| {
            let [spec, body] = store.parts(case)?;
            Ok((spec, self.branch(store, body)))
        })
    }

    /// `+blue`
    fn branch(self, store: &Store, body: Noun) -> Noun {
        match self {
            Tiki::Value(None, _) => store.noun(unpushed(body)),
            _ => body,
        }
    }

    /// `+gray`
    fn bind(self, store: &Store, body: Noun) -> Noun {
        match self {
            Tiki::Wing(None, _) => body,
            Tiki::Wing(Some(name), wing) => store.noun(("tstr", (name, ()), ("wing", wing), body)),
            Tiki::Value(None, value) => store.noun(("tsls", value, body)),
            Tiki::Value(Some(name), value) => store.noun(("tsls", ("ktts", name, value), body)),
        }
    }

    /// `+puce`
    fn wing(self, store: &Store) -> Noun {
        match self {
            Tiki::Wing(None, wing) => wing,
            Tiki::Wing(Some(name), _) => store.noun([name]),
            Tiki::Value(..) => store.noun([axis_limb(2)]),
        }
    }
}
