//! `+redo`: giving the sample of a wet call the faces that the arm was written for.

use fletch_noun::Noun;
use smallvec::{SmallVec, smallvec};

use super::structure::Access;
use super::{Seen, Ut, crash};
use crate::Result;
use crate::axis::{HEAD, TAIL};
use crate::ty::Type;

/// A stack of faces, outermost first.
type Faces = SmallVec<[Noun; 2]>;

/// The formal type, and the faces that have been taken off it.
#[derive(Clone)]
struct Formal {
    ty: Noun,
    /// `wec`: a stack for each way through the forks so far.
    faces: SmallVec<[Faces; 1]>,
}

impl Formal {
    fn new(ty: Noun) -> Formal {
        Formal { ty, faces: smallvec![Faces::new()] }
    }
}

impl Ut<'_> {
    /// `+redo`
    pub(super) fn redo(&mut self, actual: Noun, formal: Noun) -> Result {
        let key = (actual, formal, self.context.strict);
        self.cached(
            |caches| &mut caches.redo,
            key,
            |ut| ut.reface(actual, &[], Formal::new(formal), Seen::NONE),
        )
    }

    /// `+dext:redo`, where `faces` have been taken off `ty`.
    fn reface(
        &mut self,
        ty: Noun,
        faces: &[Noun],
        formal: Formal,
        pairs: Seen<(Noun, Noun)>,
    ) -> Result {
        let store = self.store;
        if ty == formal.ty
            || matches!(self.view(formal.ty)?, Type::Bare(_) | Type::Atom(..) | Type::Core(..))
        {
            return self.put_faces(ty, faces, &formal);
        }
        match self.view(ty)? {
            Type::Bare(_) | Type::Atom(..) | Type::Core(..) => {
                let formal = self.take_faces(ty, formal, true)?;
                self.put_faces(ty, faces, &formal)
            }
            Type::Cell(head, tail) => {
                let formal = self.take_faces(ty, formal, true)?;
                let mut half = |ty, axis| {
                    let formal = Formal::new(self.peek(formal.ty, Access::Free, axis)?);
                    self.reface(ty, &[], formal, pairs)
                };
                let cell = store.noun(Type::Cell(half(head, HEAD)?, half(tail, TAIL)?));
                self.put_faces(cell, faces, &formal)
            }
            Type::Face(face, inner) => self.reface(
                inner,
                &Faces::from_iter(faces.iter().copied().chain([face])),
                formal,
                pairs,
            ),
            Type::Hint(note, inner) => {
                Ok(store.hint_type(note, self.reface(inner, faces, formal, pairs)?))
            }
            Type::Fork(set) => {
                self.map_fork(set, |ut, member| ut.reface(member, faces, formal.clone(), pairs))
            }
            Type::Hold(subject, hoon) => {
                let formal = self.take_faces(ty, formal, false)?;
                let is_expanding = self.is_expanding(store.cons(subject, hoon));
                if is_expanding || pairs.has((ty, formal.ty)) {
                    let formal = self.take_faces(ty, formal, is_expanding)?;
                    return self.put_faces(ty, faces, &formal);
                }
                let inner = self.repo(ty)?;
                let refaced = pairs
                    .with((ty, formal.ty), |pairs| self.reface(inner, faces, formal, pairs))?;
                Ok(if refaced == inner { ty } else { refaced })
            }
        }
    }

    /// `+sint:redo`: unwraps the formal type, dropping the members of forks that `actual` misses.
    fn take_faces(
        &mut self,
        actual: Noun,
        mut formal: Formal,
        through_holds: bool,
    ) -> Result<Formal> {
        let store = self.store;
        formal.ty = match self.view(formal.ty)? {
            Type::Hint(_, inner) => inner,
            Type::Face(face, inner) => {
                formal.faces.iter_mut().for_each(|faces| faces.push(face));
                inner
            }
            Type::Hold(..) if through_holds => self.repo(formal.ty)?,
            Type::Fork(set) => {
                let (mut types, mut faces) =
                    (SmallVec::<[Noun; 4]>::new(), SmallVec::<[Faces; 1]>::new());
                for member in SmallVec::<[Noun; 8]>::from_iter(store.tap(set)).into_iter().rev() {
                    if !self.miss(actual, member)? {
                        let member = self.take_faces(
                            actual,
                            Formal { ty: member, ..formal.clone() },
                            through_holds,
                        )?;
                        types.push(member.ty);
                        for stack in member.faces {
                            if !faces.contains(&stack) {
                                faces.push(stack);
                            }
                        }
                    }
                }
                return Ok(Formal { ty: store.fork_type(&types), faces });
            }
            _ => return Ok(formal),
        };
        self.deeper(|ut| ut.take_faces(actual, formal, through_holds))
    }

    /// `+done:redo`: `ty` inside its own `faces`, inside the formal ones. Where the innermost formal
    /// faces are the outermost of its own, they are put on once.
    fn put_faces(&mut self, ty: Noun, faces: &[Noun], formal: &Formal) -> Result {
        let outer = match &formal.faces[..] {
            [] => return Ok(ty),
            [outer] => outer,
            _ => return crash("redo-match"),
        };
        let shared = (0..=faces.len().min(outer.len()))
            .rfind(|&len| outer.ends_with(&faces[..len]))
            .unwrap_or(0);
        Ok(outer
            .iter()
            .chain(&faces[shared..])
            .rev()
            .fold(ty, |ty, &face| self.store.face_type(face, ty)))
    }
}
