//! `+mint`: the type of an expression, and its formula.

use fletch_noun::Noun;

use super::battery::{DRY, Definition, IRON, LEAD, WET, ZINC};
use super::find::Port;
use super::structure::Access;
use super::{Typed, Ut, crash};
use crate::ast::Hoon;
use crate::axis::ROOT;
use crate::desugar::tape_front;
use crate::ty::{NOUN, VOID};
use crate::{Problem, Result};

/// The kelvin version that `.^` passes with its type.
const HOON_VERSION: u64 = 138;

impl Ut<'_> {
    /// `+mint`: compiles `hoon` for a subject of type `subject`. Its product must nest under `goal`.
    pub fn mint(&mut self, subject: Noun, goal: Noun, hoon: Noun) -> Result<Typed> {
        let key = ([subject, goal, hoon], self.context.strict);
        self.cached(
            |caches| &mut caches.mint,
            key,
            |ut| ut.deeper(|ut| ut.compile(subject, goal, hoon)),
        )
    }

    fn formula(&mut self, subject: Noun, goal: Noun, hoon: Noun) -> Result {
        Ok(self.compile(subject, goal, hoon)?.1)
    }

    fn compile(&mut self, subject: Noun, goal: Noun, hoon: Noun) -> Result<Typed> {
        let store = self.store;
        store.check()?;
        let (ty, formula) = match store.view(hoon)? {
            Hoon::Dbug(spot, body) => {
                let (ty, formula) =
                    self.compile(subject, goal, body).map_err(|failure| failure.within(spot))?;
                return Ok((ty, store.noun((11, ("spot", 1, spot), formula))));
            }
            Hoon::Zpzp(_) => return Ok((VOID, store.crash())),
            Hoon::Lost(_) if subject == VOID || !self.context.strict => {
                return Ok((VOID, store.crash()));
            }
            _ if subject == VOID => {
                return if self.context.strict {
                    crash("mint-vain")
                } else {
                    Ok((VOID, store.crash()))
                };
            }
            Hoon::Lost(tested) => {
                return Err(Problem::Lost { missing: self.play(subject, tested)? }.into());
            }

            // These check their own product against the goal, or have no need to.
            Hoon::Cnts(wing, changes) => return self.mint_changes(subject, goal, wing, changes),
            Hoon::Hand(ty, formula) => return Ok((ty, formula)),
            Hoon::Tune(tool) => return Ok((self.face(tool, subject), store.slot_of(ROOT))),
            Hoon::Ktsg(body) => return self.blow(subject, goal, body),
            Hoon::Sgzp(_, body) => return self.compile(subject, goal, body),
            Hoon::Tscm(namespace, body) => {
                return self.compile(self.busk(subject, namespace), goal, body);
            }
            Hoon::Wtcl(test, yes, no) => return self.conditional(subject, goal, test, yes, no),
            Hoon::Dtkt(spec, path) => {
                let (ty, _) = self.compile(subject, goal, store.noun(Hoon::Kttr(spec)))?;
                return Ok((
                    ty,
                    store.noun((12, (1, HOON_VERSION, ty), self.formula(subject, NOUN, path)?)),
                ));
            }
            Hoon::Ktls(example, body) => {
                let ty = self.play(subject, example).and_then(|ty| self.nice(goal, ty))?;
                let Some((bytes, rest)) = tape_front(store, example, body) else {
                    return Ok((ty, self.formula(subject, ty, body)?));
                };
                let prepend = |rest, &byte| store.autocons(store.quote(byte), rest);
                return Ok((ty, bytes.iter().rfold(self.formula(subject, ty, rest)?, prepend)));
            }
            Hoon::Note(note, body) => {
                let (ty, formula) = self.compile(subject, goal, body)?;
                return Ok((store.hint_type(store.cons(subject, note), ty), formula));
            }
            Hoon::Sggr(hint, body) => {
                let (ty, formula) = self.compile(subject, goal, body)?;
                let hint = match store.cell(hint) {
                    Some((tag, clue)) => store.cons(tag, self.formula(subject, NOUN, clue)?),
                    None => hint,
                };
                return Ok((ty, store.noun((11, hint, formula))));
            }
            Hoon::Tsgr(first, body) => {
                let (subject, first) = self.compile(subject, NOUN, first)?;
                let (ty, body) = self.compile(subject, goal, body)?;
                return Ok((ty, store.comb(first, body)?));
            }
            Hoon::Zppt(wings, yes, no) => {
                return self
                    .feel(subject, wings)
                    .and_then(|found| self.compile(subject, goal, if found { yes } else { no }));
            }

            Hoon::Cell(head, tail) => {
                let (head, tail) =
                    (self.compile(subject, NOUN, head)?, self.compile(subject, NOUN, tail)?);
                (store.cell_type(head.0, tail.0), store.autocons(head.1, tail.1))
            }
            Hoon::Brcn(name, chapters) => {
                self.grow(subject, goal, Definition { name, polarity: DRY, chapters })?
            }
            Hoon::Brpt(name, chapters) => {
                self.grow(subject, goal, Definition { name, polarity: WET, chapters })?
            }
            Hoon::Dtls(atom) => {
                (self.any_atom, store.noun((4, self.formula(subject, self.any_atom, atom)?)))
            }
            Hoon::Dttr(a, b) => (
                NOUN,
                store.noun((2, self.formula(subject, NOUN, a)?, self.formula(subject, NOUN, b)?)),
            ),
            Hoon::Dtts(a, b) => (
                self.flag,
                store.noun((5, self.formula(subject, NOUN, a)?, self.formula(subject, NOUN, b)?)),
            ),
            Hoon::Dtwt(noun) => (self.flag, store.noun((3, self.formula(subject, NOUN, noun)?))),
            Hoon::Sand(aura, noun) => (self.literal_type(aura, noun)?, store.quote(noun)),
            Hoon::Rock(aura, noun) => (self.constant_type(aura, noun)?, store.quote(noun)),
            Hoon::Ktbr(core) => self.with_variance(subject, goal, core, IRON)?,
            Hoon::Ktpm(core) => self.with_variance(subject, goal, core, ZINC)?,
            Hoon::Ktwt(core) => self.with_variance(subject, goal, core, LEAD)?,
            Hoon::Wthx(skin, wing) => {
                let (ty, axis) = self.find_leg(subject, store.noun(((true, ROOT), wing)))?;
                (self.flag, self.fish_skin(subject, ty, skin, axis)?)
            }
            Hoon::Fits(example, wing) => (self.flag, self.type_test(subject, example, wing)?),
            Hoon::Zpcm(example, quoted) => (self.play(subject, example)?, store.quote(quoted)),
            Hoon::Zpmc(example, body) => {
                let (ty, formula) = self.compile(subject, NOUN, body)?;
                let (type_of_type, _) = self.compile(subject, NOUN, example)?;
                (
                    store.cell_type(type_of_type, ty),
                    store.autocons(store.quote(self.burp(ty)?), formula),
                )
            }
            Hoon::Zpgl(spec, vase) => self.unvase(subject, spec, vase)?,
            Hoon::Zpts(body) => {
                (NOUN, store.quote(self.leniently(|ut| ut.formula(subject, goal, body))?))
            }
            _ => {
                return self
                    .expand(hoon, "mint-open")
                    .and_then(|opened| self.compile(subject, goal, opened));
            }
        };
        Ok((self.nice(goal, ty)?, formula))
    }

    /// `+grow:mint`
    fn grow(&mut self, subject: Noun, goal: Noun, core: Definition) -> Result<Typed> {
        let (ty, battery) = self.mine(subject, goal, core)?;
        Ok((ty, self.store.noun((battery, 0, ROOT))))
    }

    fn with_variance(
        &mut self,
        subject: Noun,
        goal: Noun,
        core: Noun,
        variance: Noun,
    ) -> Result<Typed> {
        let (ty, formula) = self.compile(subject, goal, core)?;
        Ok((self.wrap(ty, variance)?, formula))
    }

    /// `+blow`: an expression, as a constant if its value can be found now.
    fn blow(&mut self, subject: Noun, goal: Noun, hoon: Noun) -> Result<Typed> {
        let (ty, formula) = self.mint(subject, goal, hoon)?;
        Ok((ty, self.fold(subject, formula)?.map_or(formula, |value| self.store.quote(value))))
    }

    fn conditional(
        &mut self,
        subject: Noun,
        goal: Noun,
        test: Noun,
        yes: Noun,
        no: Noun,
    ) -> Result<Typed> {
        let store = self.store;
        let tested = self.formula(subject, self.flag, test)?;
        let subjects = (self.chip(subject, true, test)?, self.chip(subject, false, test)?);
        let (yes, no) = (self.compile(subjects.0, goal, yes)?, self.compile(subjects.1, goal, no)?);
        // A test whose outcome is known is still made, since it may crash.
        let formula = match subjects {
            (VOID, VOID) => store.crash(),
            (VOID, _) => store.noun((11, ("toss", tested), no.1)),
            (_, VOID) => store.noun((11, ("toss", tested), yes.1)),
            _ => store.cond(tested, yes.1, no.1),
        };
        Ok((store.fork_type(&[yes.0, no.0]), formula))
    }

    /// The formula for `%fits`.
    fn type_test(&mut self, subject: Noun, example: Noun, wing: Noun) -> Result {
        let tested = self.play(subject, example)?;
        match self.find(subject, Access::Read, wing)? {
            Port::Leg(vein, _) => self.fish(tested, self.tend(&vein)?),
            port => Ok(self.store.noun((7, self.fine(subject, port)?.1, self.fish(tested, ROOT)?))),
        }
    }

    /// `!<`
    fn unvase(&mut self, subject: Noun, spec: Noun, vase: Noun) -> Result<Typed> {
        let store = self.store;
        let (bunt, part) =
            (store.noun(Hoon::Kttr(spec)), |vase, axis: u64| store.noun(("tsgr", vase, "", axis)));
        let nests =
            ("cncl", ("limb", "levi"), [part(store.noun(Hoon::Zpgr(bunt)), 2), part(vase, 2)]);
        let checked = store.noun(("wtcl", nests, part(vase, 3), "zpzp", ()));
        Ok((self.play(subject, bunt)?, self.formula(subject, NOUN, checked)?))
    }
}
