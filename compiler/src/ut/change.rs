//! `%=`: a wing, with changes to what it names.

use fletch_noun::{Noun, Path, Side};
use smallvec::SmallVec;

use super::find::Port;
use super::structure::Access;
use super::{Seen, Typed, Ut, crash};
use crate::Result;
use crate::ty::{NOUN, Type, VOID};

/// What `+take` does to the type at the end of its vein.
type Replace<'f, 'a> = &'f mut dyn FnMut(&mut Ut<'a>, Noun) -> Result;

impl<'a> Ut<'a> {
    /// `+play:et`
    pub(super) fn play_changes(&mut self, subject: Noun, wing: Noun, changes: Noun) -> Result {
        let store = self.store;
        let mut port = self.find(subject, Access::Read, wing)?;
        for change in store.items(changes) {
            let [part, hoon] = store.parts(change)?;
            let ty = self.play_uncached(subject, hoon)?;
            self.change(&mut port, part, ty)?;
        }
        self.product_type(subject, &port)
    }

    /// `+mint:et`
    pub(super) fn mint_changes(
        &mut self,
        subject: Noun,
        goal: Noun,
        wing: Noun,
        changes: Noun,
    ) -> Result<Typed> {
        let store = self.store;
        let mut port = self.find(subject, Access::Read, wing)?;
        let mut edits = SmallVec::<[(Noun, Noun); 4]>::new();
        for change in store.items(changes) {
            let [part, hoon] = store.parts(change)?;
            let (ty, formula) = self.mint(subject, NOUN, hoon)?;
            edits.push((self.change(&mut port, part, ty)?, formula));
        }
        let formula = match &port {
            Port::Synthetic((_, formula)) => *formula,
            Port::Leg(vein, _) => store.hike(self.tend(vein)?, &edits)?,
            Port::Arm(vein, axis, _) => {
                store.noun((9, *axis, store.hike(self.tend(vein)?, &edits)?))
            }
        };
        let ty = self.product_type(subject, &port)?;
        Ok((self.nice(goal, ty)?, formula))
    }

    /// `+mull:et`
    pub(super) fn mull_changes(
        &mut self,
        subjects: (Noun, Noun),
        goal: Noun,
        wing: Noun,
        changes: Noun,
    ) -> Result<(Noun, Noun)> {
        let (store, (subject, formal)) = (self.store, subjects);
        let mut ports =
            (self.find(subject, Access::Read, wing)?, self.find(formal, Access::Read, wing)?);
        match &ports {
            (Port::Synthetic(_), Port::Synthetic(_)) | (Port::Leg(..), Port::Leg(..)) => {}
            (Port::Arm(_, axis, _), Port::Arm(_, formal_axis, _)) if axis == formal_axis => {}
            _ => return crash("mull-bonk"),
        }
        for change in store.items(changes) {
            let [part, hoon] = store.parts(change)?;
            let types = self.mull(subject, NOUN, formal, hoon)?;
            if self.change(&mut ports.0, part, types.0)?
                != self.change(&mut ports.1, part, types.1)?
            {
                return crash("mull-bonk");
            }
        }
        let ty = self.product_type(subject, &ports.0)?;
        let formal_ty = self.leniently(|ut| ut.product_type(subject, &ports.1))?;
        Ok((self.nice(goal, ty)?, formal_ty))
    }

    fn product_type(&mut self, subject: Noun, port: &Port) -> Result {
        match port {
            Port::Synthetic((ty, _)) | Port::Leg(_, ty) => Ok(*ty),
            Port::Arm(_, _, feet) => self.fire(subject, feet),
        }
    }

    /// `+toss`: gives `wing`, within what `port` names, the type `ty`. The result is its axis.
    fn change(&mut self, port: &mut Port, wing: Noun, ty: Noun) -> Result {
        match port {
            Port::Synthetic(_) => crash("change-synthetic"),
            Port::Leg(_, whole) => self.tack(whole, wing, ty),
            Port::Arm(_, _, feet) => {
                let axis = self.tack(&mut feet[0].core, wing, ty)?;
                for foot in &mut feet[1..] {
                    if self.tack(&mut foot.core, wing, ty)? != axis {
                        return crash("mate");
                    }
                }
                Ok(axis)
            }
        }
    }

    /// `+tack`
    fn tack(&mut self, whole: &mut Noun, wing: Noun, ty: Noun) -> Result {
        let (Port::Leg(vein, _) | Port::Arm(vein, ..)) = self.find(*whole, Access::Write, wing)?
        else {
            return crash("tack");
        };
        *whole = self.take(*whole, &vein, &mut |_, _| Ok(ty))?;
        self.tend(&vein)
    }

    /// `subject`, with what `narrow` makes of the type of `wing`, if that is a part of it.
    pub(super) fn narrow(&mut self, subject: Noun, wing: Noun, narrow: Replace<'_, 'a>) -> Result {
        let vein = match self.find(subject, Access::Both, wing)? {
            Port::Leg(vein, _) | Port::Arm(vein, ..) => vein,
            Port::Synthetic(_) => return Ok(subject),
        };
        self.take(subject, &vein, narrow)
    }

    /// `+take`
    fn take(&mut self, ty: Noun, vein: &[Option<Noun>], replace: Replace<'_, 'a>) -> Result {
        let store = self.store;
        match *vein {
            [] => replace(self, ty),
            [Some(axis), ref rest @ ..] => {
                self.take_along(ty, store.steps(axis)?, rest, replace, Seen::NONE)
            }
            [None, ref rest @ ..] => match self.view(ty)? {
                Type::Face(tool, inner) => {
                    Ok(store.face_type(tool, self.take(inner, rest, replace)?))
                }
                Type::Hint(note, inner) => {
                    Ok(store.hint_type(note, self.take(inner, vein, replace)?))
                }
                Type::Fork(set) => self.map_fork(set, |ut, member| ut.take(member, vein, replace)),
                Type::Hold(..) => {
                    self.repo(ty).and_then(|inner| self.deeper(|ut| ut.take(inner, vein, replace)))
                }
                _ => self.take(ty, rest, replace),
            },
        }
    }

    fn take_along(
        &mut self,
        ty: Noun,
        path: Path,
        vein: &[Option<Noun>],
        replace: Replace<'_, 'a>,
        holds: Seen,
    ) -> Result {
        let (store, mut rest) = (self.store, path.clone());
        let Some(side) = rest.next() else { return self.take(ty, vein, replace) };
        Ok(match self.view(ty)? {
            Type::Bare(NOUN) => self.take_along(self.any_cell, path, vein, replace, holds)?,
            Type::Bare(_) | Type::Atom(..) => VOID,
            Type::Cell(head, tail) => {
                let half = self.take_along(side.of((head, tail)), rest, vein, replace, holds)?;
                match side.replace((head, tail), half) {
                    halves if halves == (head, tail) && head != VOID && tail != VOID => ty,
                    (head, tail) => store.cell_type(head, tail),
                }
            }
            Type::Core(..) if side == Side::Head => {
                self.repo(ty).and_then(|cell| self.take_along(cell, path, vein, replace, holds))?
            }
            Type::Core(payload, coil) => {
                store.core_type(self.take_along(payload, rest, vein, replace, holds)?, coil)
            }
            Type::Face(tool, inner) => {
                store.face_type(tool, self.take_along(inner, path, vein, replace, holds)?)
            }
            Type::Hint(note, inner) => {
                store.hint_type(note, self.take_along(inner, path, vein, replace, holds)?)
            }
            Type::Fork(set) => self.map_fork(set, |ut, member| {
                ut.take_along(member, path.clone(), vein, replace, holds)
            })?,
            Type::Hold(..) => self.through_hold(ty, holds, |ut, inner, holds| {
                ut.take_along(inner, path, vein, replace, holds)
            })?,
        })
    }
}
