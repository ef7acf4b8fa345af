//! Tests on nouns: their code, and what each outcome says of the subject.

use fletch_noun::Noun;

use super::nest::aura_fits;
use super::{Seen, Ut, crash};
use crate::Result;
use crate::ast::Hoon;
use crate::axis::{HEAD, TAIL};
use crate::ty::{NOUN, Type, VOID};

type Pairs<'a> = Seen<'a, (Noun, Noun)>;

impl Ut<'_> {
    /// `+chip`: the subject, given that `test` came out as `outcome`.
    pub(super) fn chip(&mut self, subject: Noun, outcome: bool, test: Noun) -> Result {
        let store = self.store;
        store.check()?;
        match (store.view(test)?, outcome) {
            (Hoon::Wtts(spec, wing), _) => {
                let tested = self.play_example(subject, spec)?;
                self.narrow(subject, wing, &mut |ut, ty| {
                    if outcome { ut.fuse(ty, tested) } else { ut.crop(ty, tested) }
                })
            }
            (Hoon::Wthx(skin, wing), _) => self
                .narrow(subject, wing, &mut |ut, ty| ut.narrow_by_skin(subject, ty, skin, outcome)),
            (Hoon::Wtpm(tests), true) | (Hoon::Wtbr(tests), false) => store
                .items(tests)
                .try_fold(subject, |subject, test| self.chip(subject, outcome, test)),
            _ => match self.open(test)? {
                opened if opened == test => Ok(subject),
                opened => self.chip(subject, outcome, opened),
            },
        }
    }

    /// `+fish`: the formula that tests whether the noun at `axis` is of type `ty`.
    pub(super) fn fish(&mut self, ty: Noun, axis: Noun) -> Result {
        self.cached(
            |caches| &mut caches.fish,
            (ty, axis, self.context.strict),
            |ut| ut.fish_within(ty, axis, Seen::NONE),
        )
    }

    fn fish_within(&mut self, ty: Noun, axis: Noun, holds: Seen) -> Result {
        let store = self.store;
        Ok(match self.view(ty)? {
            Type::Bare(bare) => store.quote(Noun::flag(bare == NOUN)),
            Type::Atom(_, constant) => match store.tail(constant) {
                None => store.flip(store.noun((3, 0, axis))),
                Some(atom) => store.noun((5, (1, atom), 0, axis)),
            },
            Type::Cell(head, tail) => {
                let head = self.fish_within(head, store.peg(axis, HEAD)?, holds)?;
                let tail = self.fish_within(tail, store.peg(axis, TAIL)?, holds)?;
                store.flan(store.noun((3, 0, axis)), store.flan(head, tail))
            }
            Type::Core(..) => return crash("fish-core"),
            Type::Face(_, inner) | Type::Hint(_, inner) => self.fish_within(inner, axis, holds)?,
            Type::Fork(set) => {
                let tests = store
                    .tap(set)
                    .map(|member| self.fish_within(member, axis, holds))
                    .collect::<Result<Vec<_>>>()?;
                tests
                    .into_iter()
                    .rev()
                    .fold(store.quote(Noun::NO), |rest, test| store.flor(test, rest))
            }
            Type::Hold(..) => {
                let expand = |holds: Seen| {
                    self.repo(ty).and_then(|inner| self.fish_within(inner, axis, holds))
                };
                holds.visit(ty, expand).unwrap_or_else(|| crash("fish-loop"))?
            }
        })
    }

    /// Such a pair is not worth remembering, and a `?-` has one for each two of its cases.
    fn are_atoms(&self, a: Noun, b: Noun) -> bool {
        [a, b].map(|ty| self.store.head(ty)) == [Some(const { Noun::term("atom") }); 2]
    }

    /// `+fuse`: the part of `ty` that is also in `other`.
    pub(super) fn fuse(&mut self, ty: Noun, other: Noun) -> Result {
        if self.are_atoms(ty, other) {
            return self.fuse_within(ty, other, Seen::NONE);
        }
        self.cached(
            |caches| &mut caches.fuse,
            (ty, other, self.context.strict),
            |ut| ut.fuse_within(ty, other, Seen::NONE),
        )
    }

    fn fuse_within(&mut self, ty: Noun, other: Noun, pairs: Pairs) -> Result {
        if ty == other || other == NOUN {
            return Ok(ty);
        }
        let store = self.store;
        Ok(match (self.view(ty)?, self.view(other)?) {
            (Type::Atom(aura, constant), Type::Atom(other_aura, other_constant)) => {
                let aura = if aura_fits(store, other_aura, aura) { aura } else { other_aura };
                match (constant, other_constant) {
                    (Noun::ZERO, constant) | (constant, Noun::ZERO) => {
                        store.noun(Type::Atom(aura, constant))
                    }
                    _ if constant == other_constant => store.noun(Type::Atom(aura, constant)),
                    _ => VOID,
                }
            }
            (Type::Atom(..), Type::Cell(..)) => VOID,
            (Type::Cell(head, tail), Type::Cell(other_head, other_tail)) => store.cell_type(
                self.fuse_within(head, other_head, pairs)?,
                self.fuse_within(tail, other_tail, pairs)?,
            ),
            (Type::Atom(..) | Type::Cell(..), _) => self.fuse_within(other, ty, pairs)?,
            (Type::Core(..), _) => {
                self.repo(ty).and_then(|cell| self.fuse_within(cell, other, pairs))?
            }
            (Type::Face(tool, inner), _) => {
                store.face_type(tool, self.fuse_within(inner, other, pairs)?)
            }
            (Type::Fork(set), _) => {
                self.map_fork(set, |ut, member| ut.fuse_within(member, other, pairs))?
            }
            (Type::Hint(note, inner), _) => {
                store.hint_type(note, self.fuse_within(inner, other, pairs)?)
            }
            (Type::Hold(..), _) => {
                let expand = |pairs: Pairs| {
                    self.repo(ty).and_then(|inner| self.fuse_within(inner, other, pairs))
                };
                pairs.visit((ty, other), expand).unwrap_or_else(|| crash("fuse-loop"))?
            }
            (Type::Bare(NOUN), _) => other,
            (Type::Bare(_), _) => VOID,
        })
    }

    /// `+crop`: `ty` without `other`, as nearly as a type can say.
    pub(super) fn crop(&mut self, ty: Noun, other: Noun) -> Result {
        if self.are_atoms(ty, other) {
            return self.crop_within(ty, other, Seen::NONE);
        }
        self.cached(
            |caches| &mut caches.crop,
            (ty, other, self.context.strict),
            |ut| ut.crop_within(ty, other, Seen::NONE),
        )
    }

    fn crop_within(&mut self, ty: Noun, other: Noun, pairs: Pairs) -> Result {
        if ty == other || other == NOUN || ty == VOID {
            return Ok(VOID);
        }
        let store = self.store;
        Ok(match (self.view(ty)?, self.view(other)?) {
            (_, Type::Bare(_)) => ty,
            (Type::Face(tool, inner), _) => {
                store.face_type(tool, self.crop_within(inner, other, pairs)?)
            }
            (Type::Fork(set), _) => {
                self.map_fork(set, |ut, member| ut.crop_within(member, other, pairs))?
            }
            (Type::Hint(note, inner), _) => {
                store.hint_type(note, self.crop_within(inner, other, pairs)?)
            }
            (Type::Hold(..), _) => {
                let expand = |pairs: Pairs| {
                    self.repo(ty).and_then(|inner| self.crop_within(inner, other, pairs))
                };
                pairs.visit((ty, other), expand).unwrap_or_else(|| crash("crop-loop"))?
            }
            (Type::Bare(_), _) => {
                self.repo(ty).and_then(|inner| self.crop_within(inner, other, pairs))?
            }
            (Type::Atom(_, constant), Type::Atom(_, cropped))
                if cropped == Noun::ZERO || cropped == constant =>
            {
                VOID
            }
            (Type::Cell(head, tail), Type::Cell(other_head, other_tail))
                if self.nest(other_head, head)? =>
            {
                store.cell_type(head, self.crop_within(tail, other_tail, pairs)?)
            }
            (_, Type::Atom(..) | Type::Cell(..) | Type::Core(..)) => ty,
            (_, Type::Fork(set)) => {
                store.tap(set).try_fold(ty, |ty, member| self.crop_within(ty, member, pairs))?
            }
            (_, Type::Face(..) | Type::Hint(..) | Type::Hold(..)) => {
                let inner = self.repo(other)?;
                self.deeper(|ut| ut.crop_within(ty, inner, pairs))?
            }
        })
    }
}
