//! `+play`: the type of an expression, with nothing checked.

use fletch_noun::Noun;

use super::battery::{Coil, DRY, Definition, IRON, LEAD, WET, ZINC};
use super::{Ut, crash};
use crate::Result;
use crate::ast::Hoon;
use crate::ty::{NOUN, Type, VOID};

impl Ut<'_> {
    /// `+play`
    pub fn play(&mut self, subject: Noun, hoon: Noun) -> Result {
        self.leniently(|ut| {
            ut.cached(
                |caches| &mut caches.play,
                (subject, hoon, ut.context),
                |ut| ut.infer(subject, hoon),
            )
        })
    }

    /// The same, for an expression that is unlikely to be played on this subject again.
    pub(super) fn play_uncached(&mut self, subject: Noun, hoon: Noun) -> Result {
        self.leniently(|ut| ut.infer(subject, hoon))
    }

    fn infer(&mut self, subject: Noun, hoon: Noun) -> Result {
        let store = self.store;
        store.check()?;
        let core = |name, polarity, chapters| {
            Definition { name, polarity, chapters }.core_type(
                store,
                subject,
                Coil::unknown_battery(store),
            )
        };
        Ok(match store.view(hoon)? {
            Hoon::Cell(head, tail) | Hoon::Zpmc(head, tail) => {
                store.cell_type(self.infer(subject, head)?, self.infer(subject, tail)?)
            }
            Hoon::Brcn(name, chapters) => core(name, DRY, chapters),
            Hoon::Brpt(name, chapters) => core(name, WET, chapters),
            Hoon::Cnts(wing, changes) => self.play_changes(subject, wing, changes)?,
            Hoon::Dtkt(spec, _) | Hoon::Zpgl(spec, _) => {
                self.infer(subject, store.noun(Hoon::Kttr(spec)))?
            }
            Hoon::Dtls(_) => self.any_atom,
            Hoon::Rock(aura, noun) => self.constant_type(aura, noun)?,
            Hoon::Sand(aura, noun) => self.literal_type(aura, noun)?,
            Hoon::Tune(tool) => self.face(tool, subject),
            Hoon::Dttr(..) | Hoon::Zpts(_) => NOUN,
            Hoon::Dtts(..) | Hoon::Dtwt(_) | Hoon::Fits(..) | Hoon::Wthx(..) => self.flag,
            Hoon::Hand(ty, _) => ty,
            Hoon::Ktbr(core) => self.infer(subject, core).and_then(|ty| self.wrap(ty, IRON))?,
            Hoon::Ktpm(core) => self.infer(subject, core).and_then(|ty| self.wrap(ty, ZINC))?,
            Hoon::Ktwt(core) => self.infer(subject, core).and_then(|ty| self.wrap(ty, LEAD))?,
            Hoon::Ktls(inner, _)
            | Hoon::Ktsg(inner)
            | Hoon::Sgzp(_, inner)
            | Hoon::Sggr(_, inner)
            | Hoon::Zpcm(inner, _) => self.infer(subject, inner)?,
            Hoon::Note(note, body) => {
                store.hint_type(store.cons(subject, note), self.infer(subject, body)?)
            }
            Hoon::Tsgr(first, body) => {
                self.infer(subject, first).and_then(|subject| self.infer(subject, body))?
            }
            Hoon::Tscm(namespace, body) => self.infer(self.busk(subject, namespace), body)?,
            Hoon::Wtcl(test, yes, no) => {
                let subjects = (self.chip(subject, true, test)?, self.chip(subject, false, test)?);
                let mut arm = |subject, hoon| {
                    if subject == VOID { Ok(VOID) } else { self.infer(subject, hoon) }
                };
                store.fork_type(&[arm(subjects.0, yes)?, arm(subjects.1, no)?])
            }
            Hoon::Dbug(spot, body) => {
                self.infer(subject, body).map_err(|failure| failure.within(spot))?
            }
            Hoon::Lost(_) | Hoon::Zpzp(_) => VOID,
            Hoon::Zppt(wings, yes, no) => self
                .feel(subject, wings)
                .and_then(|found| self.infer(subject, if found { yes } else { no }))?,
            _ => self.expand(hoon, "play-open").and_then(|opened| self.infer(subject, opened))?,
        })
    }

    /// `+busk`: `subject`, with the names in `namespace` exposed.
    pub(super) fn busk(&self, subject: Noun, namespace: Noun) -> Noun {
        self.store.noun(("face", ((), [namespace]), subject))
    }

    /// The type of a `%rock`.
    pub(super) fn constant_type(&mut self, aura: Noun, noun: Noun) -> Result {
        let store = self.store;
        store.check()?;
        Ok(match store.cell(noun) {
            Some((head, tail)) => store
                .noun(Type::Cell(self.constant_type(aura, head)?, self.constant_type(aura, tail)?)),
            None => store.noun(("atom", aura, Some(noun))),
        })
    }

    /// The type of a `%sand`.
    pub(super) fn literal_type(&mut self, aura: Noun, noun: Noun) -> Result {
        const NULL: Noun = Noun::term("n");
        const FLAG: Noun = Noun::term("f");
        match (aura, noun) {
            _ if noun.is_cell() => self.constant_type(aura, noun),
            (NULL, Noun::ZERO) => self.constant_type(aura, noun),
            (FLAG, Noun::YES | Noun::NO) => Ok(self.flag),
            (NULL | FLAG, _) => crash("bad-literal"),
            _ => Ok(self.store.noun(Type::Atom(aura, Noun::ZERO))),
        }
    }
}
