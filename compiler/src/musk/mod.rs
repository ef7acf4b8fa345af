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

/// The partial values so far, and what is remembered of them.
pub(crate) struct Musk {
    partials: Partials,
    /// By type, for those that lead to no hold. Every file's subject has the types of all that it
    /// imports at any depth, so these outlast a file.
    plain: Cache<Noun, Partial>,
    /// For the others: by type, context, and the list of holds that it was inside if that mattered.
    values: Cache<(Noun, Context, Noun), Partial>,
    /// By subject and formula.
    calls: Cache<(Partial, Noun), Option<Partial>>,
    /// How often `+bran` has met a hold, and one inside itself.
    holds: u64,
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
            holds: 0,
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
        let subject = self.bran(subject, Noun::ZERO)?;
        match self.call(subject, formula)? {
            Some(product) => self.abet(product),
            None => Ok(None),
        }
    }

    /// `+bran`: what is known of every noun of type `ty`, inside the list of `holds`.
    fn bran(&mut self, ty: Noun, holds: Noun) -> Result<Partial> {
        let (store, view) = (self.store, self.view(ty)?);
        match view {
            Type::Bare(_) | Type::Fork(_) => return Ok(Partial::Unknown),
            Type::Atom(_, constant) => {
                return Ok(store.tail(constant).map_or(Partial::Unknown, Partial::Known));
            }
            Type::Face(_, inner) | Type::Hint(_, inner) => return self.bran(inner, holds),
            _ => {}
        }
        if let Some(value) = self.musk.plain.get(&ty) {
            return Ok(value);
        }
        let holds_met = self.musk.holds;
        // A type that leads to no cycle cannot lead to a hold that it is inside.
        let key = |holds| (ty, self.context, holds);
        let (anywhere, just_here) = (key(Noun::NONE), key(holds));
        if let Some(value) = self.musk.values.get(&anywhere) {
            self.musk.holds += 1;
            return Ok(value);
        }
        if let Some(value) = self.musk.values.get(&just_here) {
            self.musk.holds += 1;
            self.musk.cycles += 1;
            return Ok(value);
        }
        let cycles = self.musk.cycles;
        self.musk.holds += u64::from(matches!(view, Type::Hold(..)));
        let value = match view {
            Type::Cell(head, tail) => {
                let (head, tail) = (self.bran(head, holds)?, self.bran(tail, holds)?);
                self.musk.partials.combine(store, head, tail)
            }
            Type::Core(payload, coil) => {
                let battery = self.musk.partials.read(store, Coil::read(store, coil)?.battery)?;
                let payload = self.bran(payload, holds)?;
                self.musk.partials.combine(store, battery, payload)
            }
            _ if store.items(holds).any(|hold| hold == ty) => {
                self.musk.cycles += 1;
                Partial::Unknown
            }
            _ => self.repo(ty).and_then(|inner| self.bran(inner, store.cons(ty, holds)))?,
        };
        match (self.musk.holds == holds_met, self.musk.cycles == cycles) {
            (true, _) => self.musk.plain.put(self.store, ty, value),
            (_, true) => self.musk.values.put(self.store, anywhere, value),
            _ => self.musk.values.put(self.store, just_here, value),
        }
        Ok(value)
    }
}
