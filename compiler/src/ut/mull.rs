//! `+mull`: checking that a wet arm's code, compiled for its formal subject, suits an actual one.

use fletch_noun::Noun;

use super::battery::{DRY, Definition, IRON, LEAD, WET, ZINC};
use super::{Ut, crash};
use crate::Result;
use crate::ast::Hoon;
use crate::axis::ROOT;
use crate::desugar::tape_front;
use crate::ty::{NOUN, VOID};

/// An actual type, and the formal one beside it.
type Both = (Noun, Noun);

impl Ut<'_> {
    /// `+mull`
    pub(super) fn mull(
        &mut self,
        subject: Noun,
        goal: Noun,
        formal: Noun,
        hoon: Noun,
    ) -> Result<Both> {
        let key = ([subject, goal, formal, hoon], self.context.strict);
        self.cached(|caches| &mut caches.mull, key, |ut| ut.compare((subject, formal), goal, hoon))
    }

    fn compare(&mut self, subjects: Both, goal: Noun, hoon: Noun) -> Result<Both> {
        let (store, (subject, formal)) = (self.store, subjects);
        store.check()?;
        if subject == VOID {
            return crash("mull-none");
        }
        let same = |ty| (ty, ty);
        let cells = |heads: Both, tails: Both| {
            (store.cell_type(heads.0, tails.0), store.cell_type(heads.1, tails.1))
        };
        let (ty, formal_ty) = match store.view(hoon)? {
            // These check their own product against the goal, or have no need to.
            Hoon::Dbug(spot, body) => {
                return self.compare(subjects, goal, body).map_err(|failure| failure.within(spot));
            }
            Hoon::Cnts(wing, changes) => return self.mull_changes(subjects, goal, wing, changes),
            Hoon::Hand(ty, _) => return Ok(same(ty)),
            Hoon::Tune(tool) => {
                return Ok((self.face(tool, subject), self.face(tool, formal)));
            }
            Hoon::Ktsg(body) | Hoon::Sgzp(_, body) | Hoon::Sggr(_, body) => {
                return self.compare(subjects, goal, body);
            }
            Hoon::Ktbr(core) => return self.compare_wrapped(subjects, goal, core, IRON),
            Hoon::Ktpm(core) => return self.compare_wrapped(subjects, goal, core, ZINC),
            Hoon::Ktwt(core) => return self.compare_wrapped(subjects, goal, core, LEAD),
            Hoon::Tsgr(first, body) => {
                return self
                    .compare(subjects, NOUN, first)
                    .and_then(|subjects| self.compare(subjects, goal, body));
            }
            Hoon::Tscm(namespace, body) => {
                return self.compare(
                    (self.busk(subject, namespace), self.busk(formal, namespace)),
                    goal,
                    body,
                );
            }
            Hoon::Dtkt(spec, path) => {
                self.compare(subjects, NOUN, path)?;
                return self.compare(subjects, goal, store.noun(Hoon::Kttr(spec)));
            }
            Hoon::Ktls(example, body) => {
                let types = self.play_both(subjects, example)?;
                self.nice(goal, types.0)?;
                let body = tape_front(store, example, body).map_or(body, |(_, rest)| rest);
                return self.compare(subjects, types.0, body).map(|_| types);
            }
            Hoon::Note(note, body) => {
                let types = self.compare(subjects, goal, body)?;
                return Ok((
                    store.hint_type(store.cons(subject, note), types.0),
                    store.hint_type(store.cons(formal, note), types.1),
                ));
            }
            Hoon::Zppt(wings, yes, no) => {
                return match (self.feel(subject, wings)?, self.feel(formal, wings)?) {
                    (true, true) => self.compare(subjects, goal, yes),
                    (false, false) => self.compare(subjects, goal, no),
                    _ => crash("mull-bonk-f"),
                };
            }

            Hoon::Cell(head, tail) => {
                cells(self.compare(subjects, NOUN, head)?, self.compare(subjects, NOUN, tail)?)
            }
            Hoon::Brcn(name, chapters) => {
                self.mile(subject, formal, Definition { name, polarity: DRY, chapters })?
            }
            Hoon::Brpt(name, chapters) => {
                self.mile(subject, formal, Definition { name, polarity: WET, chapters })?
            }
            Hoon::Dtls(atom) => {
                self.compare(subjects, self.any_atom, atom).map(|_| same(self.any_atom))?
            }
            Hoon::Dttr(a, b) => self
                .compare(subjects, NOUN, a)
                .and_then(|_| self.compare(subjects, NOUN, b))
                .map(|_| same(NOUN))?,
            Hoon::Dtts(a, b) => self
                .compare(subjects, NOUN, a)
                .and_then(|_| self.compare(subjects, NOUN, b))
                .map(|_| same(self.flag))?,
            Hoon::Dtwt(noun) => self.compare(subjects, NOUN, noun).map(|_| same(self.flag))?,
            Hoon::Sand(aura, noun) => same(self.literal_type(aura, noun)?),
            Hoon::Rock(aura, noun) => same(self.constant_type(aura, noun)?),
            Hoon::Wtcl(test, yes, no) => {
                self.compare(subjects, self.flag, test)?;
                let (yes, no) = (
                    self.compare_arm(subjects, goal, (test, true), yes)?,
                    self.compare_arm(subjects, goal, (test, false), no)?,
                );
                (store.fork_type(&[yes.0, no.0]), store.fork_type(&[yes.1, no.1]))
            }
            Hoon::Fits(example, wing) => {
                let tested = self.play_both(subjects, example)?;
                if self.wing_test(subject, tested.0, wing)?
                    != self.wing_test(formal, tested.1, wing)?
                {
                    return crash("mull-bonk-a");
                }
                same(self.flag)
            }
            Hoon::Wthx(_, wing) => {
                let wing = store.noun(((true, ROOT), wing));
                let (new, old) = (self.find_leg(subject, wing)?, self.find_leg(formal, wing)?);
                if new.1 != old.1 {
                    return crash("mull-bonk-x");
                }
                self.require_nest(old.0, new.0).map(|()| same(self.flag))?
            }
            Hoon::Zpcm(example, _) => self.play_both(subjects, example)?,
            Hoon::Lost(_) if self.context.strict => return crash("mull-skip"),
            Hoon::Lost(_) | Hoon::Zpzp(_) => same(VOID),
            Hoon::Zpts(_) => same(NOUN),
            Hoon::Zpmc(example, body) => {
                let values = self.compare(subjects, NOUN, body)?;
                cells(self.play_both(subjects, example)?, values)
            }
            Hoon::Zpgl(spec, _) => same(self.play(subject, store.noun(Hoon::Kttr(spec)))?),
            _ => {
                return self
                    .expand(hoon, "mull-open")
                    .and_then(|opened| self.compare(subjects, goal, opened));
            }
        };
        Ok((self.nice(goal, ty)?, formal_ty))
    }

    fn play_both(&mut self, (subject, formal): Both, hoon: Noun) -> Result<Both> {
        Ok((self.play(subject, hoon)?, self.play(formal, hoon)?))
    }

    fn compare_wrapped(
        &mut self,
        subjects: Both,
        goal: Noun,
        core: Noun,
        variance: Noun,
    ) -> Result<Both> {
        let types = self.compare(subjects, goal, core)?;
        Ok((self.wrap(types.0, variance)?, self.wrap(types.1, variance)?))
    }

    /// One arm of a `?:`. It must not be reachable only with the actual subject: it has no code.
    fn compare_arm(
        &mut self,
        (subject, formal): Both,
        goal: Noun,
        (test, outcome): (Noun, bool),
        arm: Noun,
    ) -> Result<Both> {
        match (self.chip(subject, outcome, test)?, self.chip(formal, outcome, test)?) {
            (VOID, VOID) => Ok((VOID, VOID)),
            (VOID, formal) => Ok((VOID, self.play(formal, arm)?)),
            (_, VOID) => crash(if outcome { "mull-bonk-b" } else { "mull-bonk-c" }),
            subjects => self.compare(subjects, goal, arm),
        }
    }

    /// The axis of `wing`, and the formula that tests it for the type `tested`.
    fn wing_test(&mut self, subject: Noun, tested: Noun, wing: Noun) -> Result<(Noun, Noun)> {
        let (_, formula) = self.mint(subject, NOUN, self.store.noun(Hoon::Wing(wing)))?;
        let Some(axis) = self.store.cove(formula) else { return crash("cove") };
        Ok((axis, self.fish(tested, axis)?))
    }
}
