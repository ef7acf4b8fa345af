//! `+dish`: a value as a tank. Each function gives nothing if the value is not of the type.

use fletch_noun::Noun;
use fletch_vm::Fault;

use super::wine::{Id, Wine};
use super::{MOST_TEXT, Printer, Tank, unless_unprintable};
use crate::Result;
use crate::parse::spell_atom;
use crate::ut::Seen;

/// A number of more bytes than this would hardly fit, and takes long to put in decimal.
const LARGEST_NUMBER: usize = MOST_TEXT / 4;

type Printed = Result<Option<Tank>>;

impl Printer<'_, '_> {
    pub(super) fn whole_value(&mut self, id: Id, value: Noun) -> Printed {
        self.nested(|printer| printer.value(id, value, Seen::NONE))
    }

    /// `cycles` are those that have been entered without going further into the value.
    fn value(&mut self, id: Id, value: Noun, cycles: Seen<usize>) -> Printed {
        let store = self.ut.store();
        store.check()?;
        self.steps = self.steps.saturating_sub(1);
        match self.wine(id) {
            Wine::Noun => self.noun(value).map(Some),
            Wine::Void => Ok(None),
            Wine::Type => {
                let ty = store.intern(value).map_err(Fault::from)?;
                let tank = self.distil(ty).and_then(|wine| self.whole_type(wine));
                Ok(unless_unprintable(tank)?.map(|tank| self.palm("#t/", "", tank)))
            }
            Wine::Atom { aura } => {
                let aura = self.name(aura)?;
                Ok(self.bytes(value).map(|atom| self.leaf(self.atom(&aura, &atom))))
            }
            Wine::Constant { atom, .. } if !store.equal(atom, value) => Ok(None),
            Wine::Constant { aura, atom } => {
                let aura = self.name(aura)?;
                let mark: &[u8] =
                    if matches!(without_size(&aura), b"n" | b"tas") { b"" } else { b"%" };
                let text = self.atom(without_size(&aura), &self.name(atom)?);
                Ok(Some(self.leaf([mark, &text].concat())))
            }
            Wine::Tape => Ok(self.tape(value)),
            Wine::Path => {
                let knots = self.items(value, |printer, knot| Ok(printer.bare(knot)))?;
                Ok(knots.map(|knots| Tank::Rose("/", "/".into(), "", knots)))
            }
            Wine::Cords => {
                let cords = self.items(value, |printer, cord| Ok(printer.bare(cord)))?;
                Ok(cords.map(|cords| self.rose("<|", cords, "|>")))
            }
            Wine::Tapes => {
                let tapes = self.items(value, |printer, tape| Ok(printer.tape(tape)))?;
                Ok(tapes.map(|tapes| self.rose("<<", tapes, ">>")))
            }
            Wine::List(..) | Wine::Unit(..) if value == Noun::ZERO => Ok(Some(self.leaf("~"))),
            Wine::List(_, of) => {
                let items = self.items(value, |it, item| it.value(of, item, Seen::NONE))?;
                Ok(items.map(|items| self.rose("~[", items, "]")))
            }
            Wine::Unit(_, of) => {
                let Some((Noun::ZERO, item)) = store.cell(value) else { return Ok(None) };
                let items = self.whole_value(of, item)?.map(|item| vec![self.leaf("~"), item]);
                Ok(items.map(|items| self.rose("[", items, "]")))
            }
            Wine::Tree(_, of) => self.tree(of, value),
            Wine::Cell(head, tail) => self.tuple(head, tail, value),
            Wine::Core { .. } => self.whole_type(id).map(Some),
            Wine::Face(name, inner) => {
                let name = self.name(name)?;
                let inner = self.nested(|printer| printer.value(inner, value, cycles))?;
                Ok(inner.map(|inner| self.palm(name, "=", inner)))
            }
            Wine::Named(_, inner) => self.value(inner, value, cycles),
            Wine::Fork(fork) => {
                for index in 0..self.cellar.forks[fork].len() {
                    let option = self.cellar.forks[fork][index];
                    if let Some(tank) = self.attempt(|it| it.value(option, value, cycles))? {
                        return Ok(Some(tank));
                    }
                }
                Ok(None)
            }
            Wine::Cycle { index, .. } => {
                let Some(inner) = self.cellar.cycles[index] else { return Ok(None) };
                cycles.visit(index, |cycles| self.value(inner, value, cycles)).unwrap_or(Ok(None))
            }
        }
    }

    /// A noun of no known type.
    pub(super) fn noun(&mut self, mut noun: Noun) -> Result<Tank> {
        if let Some(atom) = self.bytes(noun) {
            return Ok(self.leaf(self.literal(b"ud", &atom)));
        }
        let mut fields = Vec::new();
        while !self.is_cut {
            let cell = self.ut.store().cell(noun);
            let field = cell.map_or(noun, |(head, _)| head);
            fields.push(self.nested(|printer| printer.noun(field))?);
            let Some((_, rest)) = cell else { break };
            noun = rest;
        }
        Ok(self.rose("[", fields, "]"))
    }

    fn tuple(&mut self, head: Id, tail: Id, mut value: Noun) -> Printed {
        let (mut next, mut fields) = (Some((head, tail)), Vec::new());
        let mut last = tail;
        while let Some((head, tail)) = next.filter(|_| !self.is_cut) {
            let Some((field, rest)) = self.ut.store().cell(value) else { return Ok(None) };
            let Some(field) = self.whole_value(head, field)? else { return Ok(None) };
            fields.push(field);
            next = if let Wine::Cell(head, tail) = self.wine(tail) {
                Some((head, tail))
            } else {
                None
            };
            (last, value) = (tail, rest);
        }
        if !self.is_cut {
            let Some(field) = self.whole_value(last, value)? else { return Ok(None) };
            fields.push(field);
        }
        Ok(Some(self.rose("[", fields, "]")))
    }

    fn items(
        &mut self,
        mut list: Noun,
        mut print: impl FnMut(&mut Self, Noun) -> Printed,
    ) -> Result<Option<Vec<Tank>>> {
        let mut tanks = Vec::new();
        while list != Noun::ZERO && !self.is_cut {
            let Some((item, rest)) = self.ut.store().cell(list) else { return Ok(None) };
            let Some(tank) = self.nested(|printer| print(printer, item))? else { return Ok(None) };
            tanks.push(tank);
            list = rest;
        }
        Ok(Some(tanks))
    }

    fn tree(&mut self, of: Id, mut tree: Noun) -> Printed {
        let (mut tanks, mut above) = (Vec::new(), Vec::new());
        while !self.is_cut {
            while tree != Noun::ZERO {
                let Some([item, left, right]) = self.ut.store().fields(tree) else {
                    return Ok(None);
                };
                above.push((item, right));
                tree = left;
            }
            let Some((item, right)) = above.pop() else { break };
            let Some(tank) = self.whole_value(of, item)? else { return Ok(None) };
            tanks.push(tank);
            tree = right;
        }
        Ok(Some(self.rose("{", tanks, "}")))
    }

    /// An atom's bytes, as they are.
    fn bare(&mut self, atom: Noun) -> Option<Tank> {
        self.bytes(atom).map(|text| self.leaf(text))
    }

    fn tape(&mut self, mut tape: Noun) -> Option<Tank> {
        let mut text = vec![b'"'];
        while tape != Noun::ZERO && text.len() <= 2 * MOST_TEXT {
            let item;
            (item, tape) = self.ut.store().cell(tape)?;
            match item.as_direct().and_then(|item| u8::try_from(item).ok()) {
                Some(byte) => escape(byte, b"\"{", &mut text),
                None => text.extend(self.bytes(item)?),
            }
            self.steps = self.steps.saturating_sub(1);
        }
        text.push(b'"');
        Some(self.leaf(text))
    }

    fn atom(&self, aura: &[u8], atom: &[u8]) -> Vec<u8> {
        match without_size(aura) {
            b"" => self.literal(b"ud", atom),
            b"tas" if atom.is_empty() => b"%$".into(),
            b"tas" => [b"%", atom].concat(),
            b"t" => {
                let mut text = vec![b'\''];
                atom.iter().for_each(|&byte| escape(byte, b"'", &mut text));
                [text, vec![b'\'']].concat()
            }
            _ => self.literal(aura, atom),
        }
    }

    /// `+rend:co`, or hexadecimal where that crashes.
    pub(super) fn literal(&self, aura: &[u8], atom: &[u8]) -> Vec<u8> {
        if atom.len() > LARGEST_NUMBER && !aura.starts_with(b"t") {
            return b"...".into();
        }
        spell_atom(aura, atom).or_else(|| spell_atom(b"", atom)).unwrap_or_default()
    }
}

/// An aura without the capitals at its end.
fn without_size(aura: &[u8]) -> &[u8] {
    &aura[..aura.iter().rposition(|letter| !letter.is_ascii_uppercase()).map_or(0, |at| at + 1)]
}

/// `+dash` of one byte, where those in `special` take a backslash.
fn escape(byte: u8, special: &[u8], text: &mut Vec<u8>) {
    match byte {
        ..b' ' => text.extend(format!("\\{byte:02x}").bytes()),
        _ if byte == b'\\' || special.contains(&byte) => text.extend([b'\\', byte]),
        _ => text.push(byte),
    }
}
