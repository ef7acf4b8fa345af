//! Looking inside types, and rebuilding them.

use fletch_noun::{Noun, Path, Side};
use smallvec::SmallVec;

use super::battery::{Coil, GOLD, IRON, LEAD, ZINC};
use super::{Context, Seen, Ut, crash};
use crate::axis::{HEAD, TAIL};
use crate::ty::{NOUN, Type, VOID};
use crate::{Problem, Result};

/// `$vial`: what is to be done with a part of a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// `%read`
    Read,
    /// `%rite`
    Write,
    /// `%both`
    Both,
    /// `%free`, which no variance forbids.
    Free,
}

impl Access {
    /// `+peel`: whether a core of this variance allows it to the sample, and to the context.
    pub(super) fn allowed(self, variance: Noun) -> (bool, bool) {
        match self {
            _ if variance == GOLD => (true, true),
            Access::Free => (true, true),
            Access::Both => (false, false),
            Access::Read => (variance == ZINC, false),
            Access::Write => (variance == IRON, false),
        }
    }
}

impl Ut<'_> {
    /// `+repo`: the type that `ty` stands for.
    pub fn repo(&mut self, ty: Noun) -> Result {
        match self.view(ty)? {
            Type::Core(payload, _) => Ok(self.store.noun(Type::Cell(NOUN, payload))),
            Type::Face(_, inner) | Type::Hint(_, inner) => Ok(inner),
            Type::Hold(subject, hoon) => self.cached(
                |caches| &mut caches.rest,
                (ty, self.context.strict),
                |ut| ut.rest(subject, hoon),
            ),
            Type::Bare(NOUN) => Ok(self.store.fork_type(&[self.any_atom, self.any_cell])),
            _ => crash("repo-fltt"),
        }
    }

    /// `+rest`
    #[inline(never)]
    fn rest(&mut self, subject: Noun, hoon: Noun) -> Result {
        let leg = self.store.cons(subject, hoon);
        if self.is_expanding(leg) {
            return crash("rest-loop");
        }
        let expanding = self.store.cons(leg, self.context.expanding);
        let ty = self
            .within(Context { expanding, ..self.context }, |ut| ut.play_uncached(subject, hoon))?;
        Ok(self.store.fork_type(&[ty]))
    }

    pub(super) fn is_expanding(&self, leg: Noun) -> bool {
        self.store.items(self.context.expanding).any(|other| other == leg)
    }

    /// `+peek`: the type at `axis`.
    pub(super) fn peek(&mut self, ty: Noun, access: Access, axis: Noun) -> Result {
        let store = self.store;
        self.peek_along(ty, access, store.steps(axis)?, Seen::NONE)
    }

    fn peek_along(&mut self, ty: Noun, access: Access, path: Path, holds: Seen) -> Result {
        let mut rest = path.clone();
        let Some(side) = rest.next() else { return Ok(ty) };
        match self.view(ty)? {
            Type::Bare(_) => Ok(ty),
            Type::Atom(..) => Ok(VOID),
            Type::Cell(head, tail) => {
                self.peek_along(side.of((head, tail)), access, rest, Seen::NONE)
            }
            Type::Core(..) if side == Side::Head => Ok(NOUN),
            Type::Core(payload, coil) => {
                let (sample, context) = access.allowed(Coil::read(self.store, coil)?.variance);
                let visible = if rest
                    .clone()
                    .next()
                    .map_or(sample && context, |side| side.of((sample, context)))
                {
                    payload
                } else if access == Access::Read {
                    let mut part = |allowed, axis| {
                        if allowed { self.peek(payload, access, axis) } else { Ok(NOUN) }
                    };
                    let (sample, context) = (part(sample, HEAD)?, part(context, TAIL)?);
                    self.store.cell_type(sample, context)
                } else {
                    return crash("payload-block");
                };
                self.peek_along(visible, access, rest, Seen::NONE)
            }
            Type::Face(_, inner) | Type::Hint(_, inner) => {
                self.peek_along(inner, access, path, holds)
            }
            Type::Fork(set) => {
                self.map_fork(set, |ut, member| ut.peek_along(member, access, path.clone(), holds))
            }
            Type::Hold(..) => self.through_hold(ty, holds, |ut, inner, holds| {
                ut.peek_along(inner, access, path, holds)
            }),
        }
    }

    /// What `then` makes of the type that `hold` stands for, or void if it is inside itself.
    pub(super) fn through_hold(
        &mut self,
        hold: Noun,
        holds: Seen,
        then: impl FnOnce(&mut Self, Noun, Seen) -> Result,
    ) -> Result {
        holds
            .visit(hold, |holds| self.repo(hold).and_then(|inner| then(self, inner, holds)))
            .unwrap_or(Ok(VOID))
    }

    /// `+wrap`: `ty`, with the cores in it given `variance`.
    pub(super) fn wrap(&mut self, ty: Noun, variance: Noun) -> Result {
        let store = self.store;
        Ok(match self.view(ty)? {
            Type::Bare(_) | Type::Atom(..) => ty,
            Type::Cell(head, tail) => {
                store.cell_type(self.wrap(head, variance)?, self.wrap(tail, variance)?)
            }
            Type::Core(payload, coil) => match Coil::read(store, coil)? {
                coil if coil.variance == GOLD || variance == LEAD => {
                    store.noun(("core", payload, Coil { variance, ..coil }))
                }
                _ => return crash("wrap"),
            },
            Type::Face(tool, inner) => store.face_type(tool, self.wrap(inner, variance)?),
            Type::Fork(set) => self.map_fork(set, |ut, member| ut.wrap(member, variance))?,
            Type::Hint(note, inner) => store.hint_type(note, self.wrap(inner, variance)?),
            Type::Hold(..) => {
                self.repo(ty).and_then(|inner| self.deeper(|ut| ut.wrap(inner, variance)))?
            }
        })
    }

    /// Runs `recur` in a frame of its own. Hoon's compiler can loop for ever on a type that expands
    /// to itself; as a tail call, so would ours, instead of reaching the limit on its stack.
    #[inline(always)]
    pub(crate) fn deeper<T>(&mut self, recur: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = recur(self)?;
        self.store.check().map(|()| result)
    }

    /// `+burp`: `ty`, without the batteries that are not finished.
    pub fn burp(&mut self, ty: Noun) -> Result {
        let store = self.store;
        let view = self.view(ty)?;
        if matches!(view, Type::Bare(_) | Type::Atom(..)) {
            return Ok(ty);
        }
        let rebuild = |ut: &mut Self| {
            Ok(match view {
                Type::Bare(_) | Type::Atom(..) => ty,
                Type::Cell(head, tail) => store.noun(Type::Cell(ut.burp(head)?, ut.burp(tail)?)),
                Type::Core(payload, coil) => {
                    let coil = Coil::read(store, coil)?;
                    let is_finished = store.head(coil.battery) == Some(store.noun(("full", ())));
                    let battery =
                        if is_finished { coil.battery } else { Coil::unknown_battery(store) };
                    store.noun((
                        "core",
                        ut.burp(payload)?,
                        Coil { context: ut.burp(coil.context)?, battery, ..coil },
                    ))
                }
                Type::Face(tool, inner) => store.noun(Type::Face(tool, ut.burp(inner)?)),
                Type::Fork(set) => {
                    let members = store
                        .tap(set)
                        .map(|member| ut.burp(member))
                        .collect::<Result<SmallVec<[_; 8]>>>()?;
                    store.noun(Type::Fork(store.set(&members)))
                }
                Type::Hint(hint, inner) => {
                    let (subject, note) = store.cell(hint).ok_or(Problem::Malformed)?;
                    store.hint_type(store.cons(ut.burp(subject)?, note), ut.burp(inner)?)
                }
                Type::Hold(subject, hoon) => store.noun(Type::Hold(ut.burp(subject)?, hoon)),
            })
        };
        self.cached(|caches| &mut caches.burp, ty, rebuild)
    }
}
