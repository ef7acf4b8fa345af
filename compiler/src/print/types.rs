//! `+dial`: a type as a tank.

use fletch_noun::Noun;
use rustc_hash::FxHashSet;

use super::wine::{Id, Wine};
use super::{Printer, Tank};
use crate::diagnostic::arms;
use crate::ut::Coil;
use crate::{Problem, Result};

/// The cycles that have been spelled out.
type Shown = FxHashSet<usize>;

impl Printer<'_, '_> {
    pub(super) fn whole_type(&mut self, id: Id) -> Result<Tank> {
        self.ty(id, &mut Shown::default())
    }

    fn ty(&mut self, id: Id, shown: &mut Shown) -> Result<Tank> {
        self.nested(|printer| printer.open_type(id, shown))
    }

    fn open_type(&mut self, id: Id, shown: &mut Shown) -> Result<Tank> {
        Ok(match self.wine(id) {
            Wine::Noun => self.leaf("*"),
            Wine::Void => self.leaf("#!"),
            Wine::Type => self.leaf("#t"),
            Wine::Path => self.leaf("/"),
            Wine::Tape => self.leaf("\"\""),
            Wine::Cords => self.leaf("*''"),
            Wine::Tapes => self.leaf("*\"\""),
            Wine::Atom { aura } => self.leaf([b"@", &self.name(aura)?[..]].concat()),
            Wine::Constant { aura, atom } => {
                let text = self.literal(&self.name(aura)?, &self.name(atom)?);
                self.leaf([b"%", &text[..]].concat())
            }
            Wine::Cell(head, tail) => {
                let fields = self.types(self.cellar.fields(head, tail), shown)?;
                self.rose("[", fields, "]")
            }
            Wine::Fork(fork) => {
                let options = self.types(self.cellar.forks[fork].clone(), shown)?;
                self.rose("?(", options, ")")
            }
            Wine::Core { .. } => {
                let (mut layers, mut inner) = (Vec::new(), id);
                while let Wine::Core { coil, payload } = self.wine(inner) {
                    let label = self.core_label(coil)?;
                    layers.push(self.leaf(label));
                    inner = payload;
                }
                layers.push(self.ty(inner, shown)?);
                self.rose("<", layers, ">")
            }
            Wine::Face(name, inner) => {
                let inner = self.ty(inner, shown)?;
                self.palm(self.name(name)?, "=", inner)
            }
            Wine::Cycle { index, number } => {
                let number = self.literal(b"ud", &number.to_le_bytes());
                match self.cellar.cycles[index].filter(|_| shown.insert(index)) {
                    Some(inner) => {
                        let inner = self.ty(inner, shown)?;
                        self.palm([b"^#", &number[..]].concat(), ".", inner)
                    }
                    None => self.leaf([b"#", &number[..]].concat()),
                }
            }
            Wine::List(faces, item) | Wine::Tree(faces, item) | Wine::Unit(faces, item) => {
                let item = self.ty(item, shown)?;
                self.rose([&self.name(faces)?[..], b"("].concat(), vec![item], ")")
            }
            Wine::Named(stud, _) => {
                let text = self.stud(stud)?;
                Tank::Cord(self.fit(text))
            }
        })
    }

    /// A cycle is spelled out at its last mention, so these are done from the right.
    fn types(&mut self, mut ids: Vec<Id>, shown: &mut Shown) -> Result<Vec<Tank>> {
        let mut tanks = Vec::new();
        while let Some(id) = ids.pop().filter(|_| !self.is_cut) {
            tanks.push(self.ty(id, shown)?);
        }
        tanks.reverse();
        Ok(tanks)
    }

    /// The number of arms, the variance, and three letters from the mug of the arms' syntax.
    fn core_label(&mut self, coil: Noun) -> Result<Vec<u8>> {
        let store = self.ut.store();
        let Coil { variance, chapters, .. } = Coil::read(store, coil)?;
        let mut label = self.literal(b"ud", &arms(store, coil).count().to_le_bytes());
        label.push(match &self.name(variance)?[..] {
            b"gold" => b'.',
            b"iron" => b'|',
            b"lead" => b'?',
            _ => b'&',
        });
        let mug = store.mug(chapters);
        label.extend([1, 26, 26 * 26].map(|unit| b'a' + (mug / unit % 26) as u8));
        Ok(label)
    }

    fn stud(&self, stud: Noun) -> Result<Vec<u8>> {
        let store = self.ut.store();
        let Some((authority, path)) = store.cell(stud) else {
            return Ok([b"#", &self.name(stud)?[..]].concat());
        };
        let knots = store.items(path).map(|knot| self.bytes(knot).ok_or(Problem::Malformed));
        let path = knots.collect::<std::result::Result<Vec<_>, _>>()?.join(&b'/');
        Ok([b"#", &self.name(authority)?[..], b"+/", &path].concat())
    }
}
