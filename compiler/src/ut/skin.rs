//! `+ar`: testing a noun against a skin, for `?#`.

use fletch_noun::Noun;
use fletch_noun::order::depth_order;

use super::nest::aura_fits;
use super::structure::Access;
use super::{Context, Seen, Ut, crash};
use crate::ast::Skin;
use crate::axis::{HEAD, TAIL};
use crate::ty::{NOUN, Type, VOID};
use crate::{Limit, Problem, Result};

/// A skin, with its shorthands spelled out and its wrappers taken off.
#[derive(Clone, Copy)]
enum Pattern {
    Any,
    Nothing,
    Flag,
    /// An atom of this aura, and with this value if one is given.
    Atom(Noun, Option<Noun>),
    Cell(Noun, Noun),
    Help(Noun, Noun),
    Name(Noun, Noun),
    Over(Noun, Noun),
    Spec(Noun, Noun),
    Wash,
}

impl Ut<'_> {
    fn pattern(&self, skin: Noun) -> Result<Pattern> {
        const CELL: Noun = Noun::term("cell");
        const FLAG: Noun = Noun::term("flag");
        const NULL: Noun = Noun::term("null");
        let store = self.store;
        store.check()?;
        Ok(match store.view(skin)? {
            Skin::Term(_) | Skin::Placed(..) => {
                Pattern::Spec(store.noun(("like", [skin], ())), self.any_skin())
            }
            Skin::Base(NOUN) => Pattern::Any,
            Skin::Base(VOID) => Pattern::Nothing,
            Skin::Base(CELL) => Pattern::Cell(self.any_skin(), self.any_skin()),
            Skin::Base(FLAG) => Pattern::Flag,
            Skin::Base(NULL) => Pattern::Atom(Noun::term("n"), Some(Noun::ZERO)),
            Skin::Base(atom) => Pattern::Atom(store.tail(atom).ok_or(Problem::Malformed)?, None),
            Skin::Leaf(aura, atom) => Pattern::Atom(aura, Some(atom)),
            Skin::Cell(head, tail) => Pattern::Cell(head, tail),
            Skin::Dbug(_, inner) => self.pattern(inner)?,
            Skin::Help(help, inner) => Pattern::Help(help, inner),
            Skin::Name(name, inner) => Pattern::Name(name, inner),
            Skin::Over(wing, inner) => Pattern::Over(wing, inner),
            Skin::Spec(spec, inner) => Pattern::Spec(spec, inner),
            Skin::Wash(_) => Pattern::Wash,
        })
    }

    fn any_skin(&self) -> Noun {
        self.store.noun(Skin::Base(NOUN))
    }

    /// Runs `infer` as `~(arm ut subject)` does.
    fn afresh<T>(&mut self, infer: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context::FRESH, infer)
    }

    /// `+fish:ar`: the formula that tests the noun at `axis`, of type `ty`.
    pub(super) fn fish_skin(&mut self, subject: Noun, ty: Noun, skin: Noun, axis: Noun) -> Result {
        let store = self.store;
        let [yes, no] = [Noun::YES, Noun::NO].map(|flag| store.quote(flag));
        let (any_atom, any_cell, flag) = (self.any_atom, self.any_cell, self.flag);
        let is = |ut: &mut Self, need| ut.afresh(|ut| ut.nest(need, ty));
        Ok(match self.pattern(skin)? {
            Pattern::Any | Pattern::Wash => yes,
            Pattern::Nothing => no,
            Pattern::Flag if is(self, flag)? => yes,
            Pattern::Flag => {
                let is_atom =
                    self.fish_skin(subject, ty, store.noun(("base", "atom", "")), axis)?;
                store.flan(
                    is_atom,
                    store.flor(store.noun((5, (0, axis), yes)), store.noun((5, (0, axis), no))),
                )
            }
            Pattern::Atom(_, None) if is(self, any_atom)? => yes,
            Pattern::Atom(_, None) if is(self, any_cell)? => no,
            Pattern::Atom(_, None) => store.flip(store.noun((3, 0, axis))),
            Pattern::Atom(_, value) if is(self, store.noun(("atom", "", value)))? => yes,
            Pattern::Atom(_, Some(atom)) => store.noun((5, (1, atom), 0, axis)),
            Pattern::Cell(..) if is(self, any_atom)? => no,
            Pattern::Cell(head, tail) => {
                let is_cell = if is(self, any_cell)? { yes } else { store.noun((3, 0, axis)) };
                let mut half = |skin, side| {
                    let half = self.peek(ty, Access::Free, side)?;
                    self.fish_skin(subject, half, skin, store.peg(axis, side)?)
                };
                store.flan(is_cell, store.flan(half(head, HEAD)?, half(tail, TAIL)?))
            }
            Pattern::Help(_, inner) | Pattern::Name(_, inner) => {
                self.fish_skin(subject, ty, inner, axis)?
            }
            Pattern::Over(wing, inner) => {
                let (subject, part) = self.find_leg(subject, wing)?;
                self.fish_skin(subject, ty, inner, store.peg(axis, part)?)?
            }
            Pattern::Spec(spec, inner) => {
                self.afresh(|ut| {
                    ut.play_example(subject, spec).and_then(|need| ut.require_nest(need, ty))
                })?;
                self.fish_skin(subject, ty, inner, axis)?
            }
        })
    }

    /// `+gain:ar` if the skin matched, and `+lose:ar` if it did not.
    pub(super) fn narrow_by_skin(
        &mut self,
        subject: Noun,
        ty: Noun,
        skin: Noun,
        matched: bool,
    ) -> Result {
        let store = self.store;
        let flag = |truth: bool| store.noun(("leaf", "f", truth));
        let narrow = |ut: &mut Self, ty, skin| ut.narrow_by_skin(subject, ty, skin, matched);
        Ok(match (self.pattern(skin)?, matched) {
            (Pattern::Any, true) if !self.afresh(|ut| ut.nest(VOID, ty))? => ty,
            (Pattern::Any, _) | (Pattern::Nothing, true) => VOID,
            (Pattern::Nothing | Pattern::Wash, false) => ty,
            // Hoon's compiler never finishes.
            (Pattern::Wash, true) => return Err(Limit::Endless.into()),
            (Pattern::Flag, true) => {
                store.fork_type(&[narrow(self, ty, flag(true))?, narrow(self, ty, flag(false))?])
            }
            (Pattern::Flag, false) => {
                narrow(self, ty, flag(true)).and_then(|rest| narrow(self, rest, flag(false)))?
            }
            (Pattern::Atom(aura, value), _) => {
                self.narrow_members(ty, matched, Seen::NONE, &mut |ut, member| {
                    ut.narrow_to_atom(member, aura, value, matched)
                })?
            }
            // Hoon drops faces here even where the skin did not match.
            (Pattern::Cell(head, tail), _) => {
                self.narrow_members(ty, true, Seen::NONE, &mut |ut, member| {
                    ut.narrow_to_cell(subject, member, [head, tail], matched)
                })?
            }
            (Pattern::Help(help, inner), true) => {
                store.hint_type(store.noun((subject, "help", help)), narrow(self, ty, inner)?)
            }
            (Pattern::Name(name, inner), true) => {
                narrow(self, ty, inner).map(|ty| self.face(name, ty))?
            }
            (Pattern::Help(_, inner) | Pattern::Name(_, inner), false) => narrow(self, ty, inner)?,
            (Pattern::Over(wing, inner), _) => {
                let subject = self.afresh(|ut| ut.play(subject, store.noun(("wing", wing))))?;
                self.narrow_by_skin(subject, ty, inner, matched)?
            }
            (Pattern::Spec(spec, inner), _) => {
                let need = self.afresh(|ut| ut.play_example(subject, spec))?;
                let have = narrow(self, ty, inner)?;
                self.afresh(|ut| {
                    ut.require_nest(need, have)?;
                    if matched { ut.fuse(ty, need) } else { ut.crop(ty, need) }
                })?
            }
        })
    }

    /// Applies `narrow` to each noun, atom, cell or core type that `ty` comes to.
    fn narrow_members(
        &mut self,
        ty: Noun,
        drops_faces: bool,
        holds: Seen,
        narrow: &mut dyn FnMut(&mut Self, Noun) -> Result,
    ) -> Result {
        let store = self.store;
        match self.view(ty)? {
            Type::Bare(VOID) => Ok(VOID),
            Type::Face(_, inner) if drops_faces => {
                self.narrow_members(inner, drops_faces, holds, narrow)
            }
            Type::Face(tool, inner) => {
                Ok(store.face_type(tool, self.narrow_members(inner, drops_faces, holds, narrow)?))
            }
            Type::Hint(note, inner) => {
                Ok(store.hint_type(note, self.narrow_members(inner, drops_faces, holds, narrow)?))
            }
            Type::Fork(set) => self
                .map_fork(set, |ut, member| ut.narrow_members(member, drops_faces, holds, narrow)),
            Type::Hold(..) => self.through_hold(ty, holds, |ut, inner, holds| {
                ut.narrow_members(inner, drops_faces, holds, narrow)
            }),
            _ => narrow(self, ty),
        }
    }

    fn narrow_to_atom(
        &mut self,
        ty: Noun,
        aura: Noun,
        value: Option<Noun>,
        matched: bool,
    ) -> Result {
        let (store, wanted) = (self.store, self.store.noun(value));
        Ok(match (self.view(ty)?, matched) {
            (Type::Bare(_), true) => store.noun(Type::Atom(aura, wanted)),
            (Type::Atom(_, constant), true)
                if value.is_some() && constant.is_cell() && constant != wanted =>
            {
                VOID
            }
            (Type::Atom(have, _), true) if !aura_fits(store, aura, have) => {
                return crash("atom-mismatch");
            }
            (Type::Atom(have, constant), true) => {
                let aura = std::cmp::max_by(aura, have, |&a, &b| depth_order(store, a, b));
                store.noun(Type::Atom(aura, if value.is_some() { wanted } else { constant }))
            }
            (_, true) => VOID,
            (Type::Bare(_), false) if value.is_none() => self.any_cell,
            (Type::Atom(_, constant), false) if value.is_none() || constant == wanted => VOID,
            (_, false) => ty,
        })
    }

    fn narrow_to_cell(
        &mut self,
        subject: Noun,
        ty: Noun,
        [head_skin, tail_skin]: [Noun; 2],
        matched: bool,
    ) -> Result {
        let (store, view) = (self.store, self.view(ty)?);
        let narrow = |ut: &mut Self, ty, skin| ut.narrow_by_skin(subject, ty, skin, matched);
        let (head, tail) = match (view, matched) {
            (Type::Bare(_), false) if [head_skin, tail_skin] == [self.any_skin(); 2] => {
                return Ok(self.any_atom);
            }
            (Type::Bare(_) | Type::Atom(..), false) => return Ok(ty),
            (Type::Cell(head, tail), false) => {
                let (other_head, other_tail) =
                    (narrow(self, head, head_skin)?, narrow(self, tail, tail_skin)?);
                let cells = [(other_head, other_tail), (other_head, tail), (head, other_tail)];
                return Ok(store.fork_type(&cells.map(|(head, tail)| store.cell_type(head, tail))));
            }
            (Type::Cell(head, tail), _) => (head, tail),
            (Type::Core(payload, _), _) => (payload, NOUN),
            (Type::Bare(_), _) => (NOUN, NOUN),
            _ => return Ok(VOID),
        };
        Ok(match (narrow(self, head, head_skin)?, view) {
            (VOID, _) => VOID,
            (payload, Type::Core(_, coil)) if tail_skin == NOUN => {
                store.noun(Type::Core(payload, coil))
            }
            (head, _) => store.cell_type(head, narrow(self, tail, tail_skin)?),
        })
    }
}
