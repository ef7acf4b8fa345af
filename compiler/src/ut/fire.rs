//! The product of an arm.

use fletch_noun::Noun;
use smallvec::SmallVec;

use super::battery::{Coil, GOLD, WET};
use super::{Context, Ut, crash};
use crate::Result;
use crate::axis::ROOT;
use crate::ty::{NOUN, Type};

/// An arm, and the type of the core that it is pulled from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Foot {
    pub core: Noun,
    pub polarity: Noun,
    pub hoon: Noun,
}

/// One foot for each member of a fork.
pub(super) type Feet = SmallVec<[Foot; 1]>;

impl Ut<'_> {
    /// `+fire`
    pub(super) fn fire(&mut self, subject: Noun, feet: &[Foot]) -> Result {
        match *feet {
            [Foot { core, polarity: WET, hoon }]
                if self.store.cell(hoon) == Some((Noun::ZERO, ROOT)) =>
            {
                Ok(core)
            }
            [foot] => self.fire_one(subject, foot),
            _ => {
                let holds = feet
                    .iter()
                    .map(|&foot| self.fire_one(subject, foot))
                    .collect::<Result<Vec<_>>>()?;
                Ok(self.store.fork_type(&holds))
            }
        }
    }

    fn fire_one(&mut self, subject: Noun, Foot { core, polarity, hoon }: Foot) -> Result {
        let store = self.store;
        let Type::Core(payload, coil_noun) = self.view(core)? else { return crash("fire-core") };
        let coil = Coil::read(store, coil_noun)?;
        let is_pristine = payload == coil.context && coil.variance == GOLD;
        let formal = if is_pristine { core } else { coil.formal(store) };
        if polarity != WET {
            self.nice(coil.context, payload)?;
            return Ok(store.noun(Type::Hold(formal, hoon)));
        }
        let actual = store.noun(Type::Core(self.redo(payload, coil.context)?, coil_noun));
        if self.context.strict {
            let call = store.noun((subject, formal, hoon));
            if !store.items(self.context.checking).any(|other| other == call) {
                let checking = store.cons(call, self.context.checking);
                self.within(Context { checking, ..self.context }, |ut| {
                    ut.mull(actual, NOUN, formal, hoon)
                })?;
            }
        }
        Ok(store.noun(Type::Hold(actual, hoon)))
    }
}
