//! `+musk`: constant folding, by running a formula on what the subject's type says of its value.
//!
//! It stays abstract only while the subject has holes. A call whose core is wholly known runs on
//! the engine, with jets. No limit ever decides a fold: reaching one fails the compilation.

mod eval;
mod partial;

use fletch_noun::Noun;

use self::partial::{Partial, Partials};
use crate::ty::Type;
use crate::ut::{Cache, Coil, Context, Ut};
use crate::{Result, Store};

/// With more partial values than this, the next file starts with none.
const MOST_KEPT: usize = 1 << 16;

/// The outermost holds in a type. What it says of a value depends on nothing else that can change.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    None,
    /// With what that says.
    One(Noun, Partial),
    Several,
}

impl Holds {
    fn and(self, other: Holds) -> Holds {
        match (self, other) {
            (Holds::None, holds) | (holds, Holds::None) => holds,
            _ if self == other => self,
            _ => Holds::Several,
        }
    }
}

/// The partial values so far, and what is remembered of them.
pub(crate) struct Musk {
    partials: Partials,
    /// By type, for those that rest on one hold at most, which is usually the prelude. A file's
    /// subject has the types of all that it imports at any depth, so these outlast a file.
    plain: Cache<Noun, (Partial, Holds)>,
    /// For the others: by type, context, and the list of holds that it was inside if that mattered.
    values: Cache<(Noun, Context, Noun), Partial>,
    /// By subject and formula.
    calls: Cache<(Partial, Noun), Option<Partial>>,
    /// How often `+bran` has met a hold inside itself.
    cycles: u64,
    /// The lazy arms that are being compiled.
    resolving: Vec<Partial>,
}

impl Musk {
    pub fn new(disabled: &[String]) -> Musk {
        Musk {
            partials: Partials::default(),
            values: Cache::new("cache-bran", disabled),
            calls: Cache::new("cache-fold", disabled),
            plain: Cache::new("cache-bran", disabled),
            cycles: 0,
            resolving: Vec::new(),
        }
    }

    pub fn forget(&mut self, store: &Store) {
        if self.partials.len() > MOST_KEPT {
            self.partials.clear(store);
            self.plain.clear(store);
        }
        self.values.clear(store);
        self.calls.clear(store);
    }
}

impl Ut<'_> {
    /// `+apex`: the product of `formula`, if it is the same for every noun of type `subject`.
    pub(crate) fn fold(&mut self, subject: Noun, formula: Noun) -> Result<Option<Noun>> {
        let (subject, _) = self.bran(subject, Noun::ZERO)?;
        match self.call(subject, formula)? {
            Some(product) => self.abet(product),
            None => Ok(None),
        }
    }

    /// `+bran`: what is known of every noun of type `ty`, inside the list of `holds`.
    fn bran(&mut self, ty: Noun, holds: Noun) -> Result<(Partial, Holds)> {
        let (store, view) = (self.store, self.view(ty)?);
        match view {
            Type::Bare(_) | Type::Fork(_) => return Ok((Partial::Unknown, Holds::None)),
            Type::Atom(_, constant) => {
                let value = store.tail(constant).map_or(Partial::Unknown, Partial::Known);
                return Ok((value, Holds::None));
            }
            Type::Face(_, inner) | Type::Hint(_, inner) => return self.bran(inner, holds),
            _ => {}
        }
        // Its hold is expanded again, so this file's tables fill as if nothing had been kept.
        match self.musk.plain.get(&ty) {
            Some((_, Holds::One(hold, value))) if self.bran(hold, holds)?.0 != value => {}
            Some(known) => return Ok(known),
            None => {}
        }
        let is_hold = matches!(view, Type::Hold(..));
        let whole = |value| (value, if is_hold { Holds::One(ty, value) } else { Holds::Several });
        // A type that leads to no cycle cannot lead to a hold that it is inside.
        let key = |holds| (ty, self.context, holds);
        let (anywhere, just_here) = (key(Noun::NONE), key(holds));
        if let Some(value) = self.musk.values.get(&anywhere) {
            return Ok(whole(value));
        }
        if let Some(value) = self.musk.values.get(&just_here) {
            self.musk.cycles += 1;
            return Ok(whole(value));
        }
        let cycles = self.musk.cycles;
        let (value, met) = match view {
            Type::Cell(head, tail) => {
                let (head, tail) = (self.bran(head, holds)?, self.bran(tail, holds)?);
                (self.musk.partials.combine(store, head.0, tail.0), head.1.and(tail.1))
            }
            Type::Core(payload, coil) => {
                let battery = self.musk.partials.read(store, Coil::read(store, coil)?.battery)?;
                let (payload, met) = self.bran(payload, holds)?;
                (self.musk.partials.combine(store, battery, payload), met)
            }
            _ if store.items(holds).any(|hold| hold == ty) => {
                self.musk.cycles += 1;
                whole(Partial::Unknown)
            }
            _ => whole(self.repo(ty).and_then(|inner| self.bran(inner, store.cons(ty, holds)))?.0),
        };
        match (self.musk.cycles == cycles, is_hold || met == Holds::Several) {
            (true, false) => self.musk.plain.put(store, ty, (value, met)),
            (true, true) => self.musk.values.put(store, anywhere, value),
            (false, _) => self.musk.values.put(store, just_here, value),
        }
        Ok((value, met))
    }
}
