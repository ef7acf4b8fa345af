//! `$seminoun`, interned.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use crate::axis::ROOT;
use crate::{Problem, Result, Store};

/// A partly known noun. Equal ones are `==`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Partial {
    Known(Noun),
    Unknown,
    /// An index into [`Partials`].
    Compound(u64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Compound {
    /// A cell that is neither wholly known nor wholly unknown.
    Cell(Partial, Partial),
    /// The part at `axis` of a battery that `gate` can compile.
    Lazy { axis: Noun, gate: Noun },
}

#[derive(Default)]
pub(super) struct Partials {
    /// Each, with whether compiling some arm could tell more of it.
    compounds: Vec<(Compound, bool)>,
    ids: FxHashMap<Compound, u64>,
    /// The bytes that the memory budget knows of.
    charged: usize,
}

impl Partials {
    pub fn len(&self) -> usize {
        self.compounds.len()
    }

    pub fn clear(&mut self, store: &Store) {
        store.resize_table(std::mem::take(self).charged, 0);
    }

    pub fn get(&self, id: u64) -> Compound {
        self.compounds[id as usize].0
    }

    pub fn is_pending(&self, partial: Partial) -> bool {
        matches!(partial, Partial::Compound(id) if self.compounds[id as usize].1)
    }

    pub fn intern(&mut self, store: &Store, compound: Compound) -> Partial {
        let pending = match compound {
            Compound::Cell(head, tail) => self.is_pending(head) || self.is_pending(tail),
            Compound::Lazy { axis, .. } => axis != ROOT,
        };
        let bytes = self.compounds.capacity() * size_of::<(Compound, bool)>()
            + self.ids.capacity() * size_of::<(Compound, u64)>();
        if bytes != self.charged {
            store.resize_table(std::mem::replace(&mut self.charged, bytes), bytes);
        }
        Partial::Compound(*self.ids.entry(compound).or_insert_with(|| {
            self.compounds.push((compound, pending));
            self.compounds.len() as u64 - 1
        }))
    }

    /// `+combine`
    pub fn combine(&mut self, store: &Store, head: Partial, tail: Partial) -> Partial {
        match (head, tail) {
            (Partial::Known(head), Partial::Known(tail)) => Partial::Known(store.cons(head, tail)),
            (Partial::Unknown, Partial::Unknown) => Partial::Unknown,
            _ => self.intern(store, Compound::Cell(head, tail)),
        }
    }

    /// The value of a `$seminoun`.
    pub fn read(&mut self, store: &Store, seminoun: Noun) -> Result<Partial> {
        let [mask, data] = store.parts(seminoun)?;
        self.read_masked(store, mask, data)
    }

    fn read_masked(&mut self, store: &Store, mask: Noun, data: Noun) -> Result<Partial> {
        const FULL: Noun = Noun::term("full");
        const HALF: Noun = Noun::term("half");
        const LAZY: Noun = Noun::term("lazy");
        store.check()?;
        match store.parts(mask)? {
            [FULL, Noun::ZERO] => Ok(Partial::Known(data)),
            [FULL, _] => Ok(Partial::Unknown),
            [LAZY, thunk] => store
                .parts(thunk)
                .map(|[axis, gate]| self.intern(store, Compound::Lazy { axis, gate })),
            [HALF, masks] => {
                let ([head_mask, tail_mask], [head, tail]) =
                    (store.parts(masks)?, store.parts(data)?);
                let (head, tail) = (
                    self.read_masked(store, head_mask, head)?,
                    self.read_masked(store, tail_mask, tail)?,
                );
                Ok(self.combine(store, head, tail))
            }
            _ => Err(Problem::Malformed.into()),
        }
    }
}
