//! Subtyping, and its opposite.

use fletch_noun::Noun;
use rustc_hash::FxHashSet;

use super::battery::{Coil, GOLD, IRON, LEAD, WET};
use super::structure::Access;
use super::{Seen, Ut};
use crate::axis::HEAD;
use crate::ty::{NOUN, Type, VOID};
use crate::{Result, Store};

/// `gil`: the pairs that are taken to nest while they are being checked.
type Assumed = FxHashSet<(Noun, Noun)>;

/// `seg` and `reg`: the holds expanded on each side since the last cell.
#[derive(Clone, Copy)]
struct Holds<'a> {
    need: Seen<'a>,
    have: Seen<'a>,
}

const NO_HOLDS: Holds = Holds { need: Seen::NONE, have: Seen::NONE };

/// `+fitz`: whether an atom of aura `have` will do for one of aura `need`.
pub(super) fn aura_fits(store: &Store, need: Noun, have: Noun) -> bool {
    need == have
        || store
            .words(need)
            .zip(store.words(have))
            .is_some_and(|(need, have)| fletch_noun::aura_fits(need.bytes(), have.bytes()))
}

impl Ut<'_> {
    /// `+nest`: whether every noun of type `have` is one of type `need`.
    #[inline]
    pub fn nest(&mut self, need: Noun, have: Noun) -> Result<bool> {
        self.dext(need, have, NO_HOLDS, &mut Assumed::default())
    }

    #[inline(always)]
    fn dext(
        &mut self,
        need: Noun,
        have: Noun,
        holds: Holds,
        assumed: &mut Assumed,
    ) -> Result<bool> {
        if need == have || need == NOUN {
            Ok(true)
        } else {
            self.dext_remembered(need, have, holds, assumed)
        }
    }

    fn dext_remembered(
        &mut self,
        need: Noun,
        have: Noun,
        holds: Holds,
        assumed: &mut Assumed,
    ) -> Result<bool> {
        let (store, views) = (self.store, (self.view(need)?, self.view(have)?));
        if let (Type::Atom(aura, constant), Type::Atom(have_aura, have_constant)) = views {
            return Ok((constant == Noun::ZERO || constant == have_constant)
                && aura_fits(store, aura, have_aura));
        }
        let key = (need, have, self.context.strict);
        if let Some(nests) = self.caches.nest.get(&key) {
            return Ok(nests);
        }
        let nests = match views {
            (Type::Cell(head, tail), Type::Cell(have_head, have_tail)) => {
                self.dext(head, have_head, NO_HOLDS, assumed)?
                    && self.dext(tail, have_tail, NO_HOLDS, assumed)?
            }
            (Type::Core(payload, coil), Type::Core(have_payload, have_coil))
                if coil == have_coil =>
            {
                self.dext(payload, have_payload, holds, assumed)?
            }
            (Type::Core(..), Type::Core(..)) => self.cores_nest(need, have, holds, assumed)?,
            (Type::Face(_, inner) | Type::Hint(_, inner), _) => {
                self.dext(inner, have, holds, assumed)?
            }
            (
                Type::Fork(set),
                Type::Bare(NOUN) | Type::Atom(..) | Type::Cell(..) | Type::Core(..),
            ) => !all(store.tap(set), |member| Ok(!self.dext(member, have, holds, assumed)?))?,
            (Type::Hold(..), _) => {
                let expand = |need_holds: Seen| {
                    assuming(assumed, (need, have), |assumed| {
                        let inner = self.repo(need)?;
                        self.dext(
                            inner,
                            have,
                            Holds { need: need_holds, have: holds.have },
                            assumed,
                        )
                    })
                };
                holds.need.visit(need, expand).unwrap_or(Ok(false))?
            }
            // `+sint`
            (_, Type::Bare(bare)) => bare == VOID,
            (_, Type::Atom(..) | Type::Cell(..)) => false,
            (_, Type::Core(..) | Type::Face(..) | Type::Hint(..)) => {
                self.repo(have).and_then(|inner| self.dext(need, inner, holds, assumed))?
            }
            (_, Type::Fork(set)) => {
                all(store.tap(set), |member| self.dext(need, member, holds, assumed))?
            }
            (_, Type::Hold(..)) => {
                let expand = |have_holds: Seen| {
                    assuming(assumed, (need, have), |assumed| {
                        let inner = self.repo(have)?;
                        self.dext(
                            need,
                            inner,
                            Holds { need: holds.need, have: have_holds },
                            assumed,
                        )
                    })
                };
                holds.have.visit(have, expand).unwrap_or(Ok(true))?
            }
        };
        // A yes may rest on the holds on one side, and a no on those on the other.
        if if nests { holds.have.is_empty() } else { holds.need.is_empty() } {
            self.caches.nest.put(store, key, nests);
        }
        Ok(nests)
    }

    #[inline(never)]
    fn cores_nest(
        &mut self,
        need: Noun,
        have: Noun,
        holds: Holds,
        assumed: &mut Assumed,
    ) -> Result<bool> {
        let store = self.store;
        let ([_, payload, coil], [_, have_payload, have_coil]) =
            (store.parts(need)?, store.parts(have)?);
        let (coil, have_coil) = (Coil::read(store, coil)?, Coil::read(store, have_coil)?);
        let payloads_fit = coil.polarity == have_coil.polarity
            && self.meet(coil.context, payload, holds, assumed)?
            && self.dext(have_coil.context, have_payload, holds, assumed)?
            && self.deem(coil, have_coil, holds, assumed)?;
        if !payloads_fit || coil.polarity == WET {
            return Ok(payloads_fit && coil.chapters == have_coil.chapters);
        }
        assuming(assumed, (need, have), |assumed| {
            let (need, have) = (coil.formal(store), have_coil.formal(store));
            maps_agree(store, coil.chapters, have_coil.chapters, &mut |chapter, have_chapter| {
                let (arms, have_arms) =
                    (store.parts::<2>(chapter)?[1], store.parts::<2>(have_chapter)?[1]);
                maps_agree(store, arms, have_arms, &mut |arm, have_arm| {
                    let (need, have) = (self.play(need, arm)?, self.play(have, have_arm)?);
                    self.dext(need, have, holds, assumed)
                })
            })
        })
    }

    fn meet(&mut self, a: Noun, b: Noun, holds: Holds, assumed: &mut Assumed) -> Result<bool> {
        Ok(self.dext(a, b, holds, assumed)? && self.dext(b, a, holds, assumed)?)
    }

    /// `+deem`: whether two cores' contexts are as alike as their variance asks.
    fn deem(
        &mut self,
        need: Coil,
        have: Coil,
        holds: Holds,
        assumed: &mut Assumed,
    ) -> Result<bool> {
        let (outer, inner, access) = match need.variance {
            LEAD => return Ok(true),
            variance if variance != have.variance && have.variance != GOLD => return Ok(false),
            GOLD => return self.meet(need.context, have.context, holds, assumed),
            IRON => (have, need, Access::Write),
            _ => (need, have, Access::Read),
        };
        let (outer, inner) =
            (self.peek(outer.context, access, HEAD)?, self.peek(inner.context, access, HEAD)?);
        self.dext(outer, inner, holds, assumed)
    }

    /// `+miss`: whether two types have no noun in common.
    pub(super) fn miss(&mut self, a: Noun, b: Noun) -> Result<bool> {
        self.cached(
            |caches| &mut caches.miss,
            (a, b, self.context.strict),
            |ut| ut.disjoint(a, b, &mut Assumed::default()),
        )
    }

    fn disjoint(&mut self, a: Noun, b: Noun, assumed: &mut Assumed) -> Result<bool> {
        let store = self.store;
        let view = match self.view(a)? {
            _ if a == b => return self.nest(VOID, a),
            Type::Bare(VOID) => return Ok(true),
            Type::Bare(_) => return self.nest(VOID, b),
            Type::Fork(set) => {
                return all(store.tap(set), |member| self.disjoint(member, b, assumed));
            }
            Type::Face(_, inner) | Type::Hint(_, inner) => return self.disjoint(inner, b, assumed),
            Type::Hold(..) => {
                let pair = if a.bits() < b.bits() { (a, b) } else { (b, a) };
                return assuming(assumed, pair, |assumed| {
                    self.repo(a).and_then(|inner| self.disjoint(inner, b, assumed))
                });
            }
            Type::Core(..) => Type::Cell(NOUN, NOUN),
            view => view,
        };
        match (view, self.view(b)?) {
            (Type::Atom(_, a), Type::Atom(_, b)) => Ok(a != b && a.is_cell() && b.is_cell()),
            (Type::Cell(a_head, a_tail), Type::Cell(b_head, b_tail)) => Ok(self
                .disjoint(a_head, b_head, assumed)?
                || self.disjoint(a_tail, b_tail, assumed)?),
            (_, Type::Atom(..) | Type::Cell(..)) => Ok(true),
            _ => self.disjoint(b, store.noun(view), assumed),
        }
    }
}

fn all(
    items: impl Iterator<Item = Noun>,
    mut holds: impl FnMut(Noun) -> Result<bool>,
) -> Result<bool> {
    for item in items {
        if !holds(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// True if `pair` is assumed already, and otherwise what `check` says with it assumed.
#[inline(always)]
fn assuming(
    assumed: &mut Assumed,
    pair: (Noun, Noun),
    check: impl FnOnce(&mut Assumed) -> Result<bool>,
) -> Result<bool> {
    if !assumed.insert(pair) {
        return Ok(true);
    }
    let nests = check(assumed);
    assumed.remove(&pair);
    nests
}

/// `+deep`: whether two maps have the same keys, and values that `agree`.
fn maps_agree(
    store: &Store,
    a: Noun,
    b: Noun,
    agree: &mut dyn FnMut(Noun, Noun) -> Result<bool>,
) -> Result<bool> {
    if a == Noun::ZERO || b == Noun::ZERO {
        return Ok(a == b);
    }
    store.check()?;
    let ([a_item, a_left, a_right], [b_item, b_left, b_right]) = (store.parts(a)?, store.parts(b)?);
    let ([a_key, a_value], [b_key, b_value]) = (store.parts(a_item)?, store.parts(b_item)?);
    Ok(a_key == b_key
        && maps_agree(store, a_left, b_left, agree)?
        && maps_agree(store, a_right, b_right, agree)?
        && agree(a_value, b_value)?)
}
