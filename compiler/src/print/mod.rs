//! `+us`: values and types as tanks, exactly as `+sell` and `+skol` make them.
//!
//! A type is first boiled down to a `wine`, which names its cycles and its lists, trees and units.
//! Where Hoon's printer would crash or never end, this one prints the value as a plain noun, or cuts
//! it short with `...`.

mod types;
mod values;
mod wine;

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::Fault;

pub(crate) use self::wine::MOST_WINES;
use self::wine::{Cellar, Wine};
use crate::ut::Ut;
use crate::{Problem, Result};

/// About how much text one tank holds.
pub const MOST_TEXT: usize = 1 << 20;

/// How deep one nests.
pub const MOST_DEPTH: usize = 10_000;

/// How many parts are looked at. Most of that is for the options of unions that do not match.
const MOST_STEPS: usize = 20 << 20;

/// `+sell`: the tank of `value`, whose type is `ty`, on the heap's stack. `prelude` is the type of
/// the standard library, whose `$type` has a form of its own.
pub fn sell(ut: &mut Ut, prelude: Noun, ty: Noun, value: Noun) -> Result {
    let mut printer = Printer::new(ut, prelude)?;
    let typed = unless_unprintable(printer.distil(ty))?;
    let tank = match typed {
        Some(wine) => printer.attempt(|printer| printer.whole_value(wine, value))?,
        None => None,
    };
    let tank = tank.map_or_else(|| printer.noun(value), Ok)?;
    Ok(tank.noun(ut.store()).map_err(Fault::from)?)
}

/// `+skol`: the tank of the type `ty`, on the heap's stack.
pub fn skol(ut: &mut Ut, prelude: Noun, ty: Noun) -> Result {
    let mut printer = Printer::new(ut, prelude)?;
    let wine = printer.distil(ty)?;
    let tank = printer.whole_type(wine)?;
    Ok(tank.noun(ut.store()).map_err(Fault::from)?)
}

/// Nothing, in place of any failure that is the type's own fault.
fn unless_unprintable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(failure) if !matches!(failure.problem(), Problem::Fault(_)) => Ok(None),
        result => result.map(Some),
    }
}

struct Printer<'u, 'a> {
    ut: &'u mut Ut<'a>,
    /// The type of `$type`, if the prelude has one.
    type_of_types: Option<Noun>,
    cellar: Cellar,
    /// How many more bytes may be written.
    room: usize,
    steps: usize,
    depth: usize,
    /// Whether the `...` that ends the tank has been written.
    is_cut: bool,
}

enum Tank {
    Cord(Vec<u8>),
    Leaf(Vec<u8>),
    /// Its separator, opener, closer and items.
    Rose(&'static str, Vec<u8>, &'static str, Vec<Tank>),
    /// Two tanks, and what joins them.
    Palm(&'static str, Box<[Tank; 2]>),
}

impl<'u, 'a> Printer<'u, 'a> {
    fn new(ut: &'u mut Ut<'a>, prelude: Noun) -> Result<Self> {
        let example = ut.store().noun(("kttr", "like", ["type"], ()));
        let type_of_types = unless_unprintable(ut.play(prelude, example))?;
        let cellar = Cellar::default();
        let (room, steps) = (MOST_TEXT, MOST_STEPS);
        Ok(Printer { ut, type_of_types, cellar, room, steps, depth: 0, is_cut: false })
    }

    /// What `print` makes one level further in, or `...` if there is no room for it.
    fn nested<T: From<Tank>>(&mut self, print: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.ut.store().check()?;
        self.is_cut = self.room == 0 || self.steps == 0;
        if self.is_cut || self.depth == MOST_DEPTH {
            return Ok(self.leaf("...").into());
        }
        (self.steps, self.depth) = (self.steps - 1, self.depth + 1);
        let printed = print(self);
        self.depth -= 1;
        printed
    }

    /// Takes no room for what `print` wrote, if it gives nothing in the end.
    fn attempt(
        &mut self,
        print: impl FnOnce(&mut Self) -> Result<Option<Tank>>,
    ) -> Result<Option<Tank>> {
        let room = self.room;
        let tank = print(self)?;
        if tank.is_none() {
            self.steps = self.steps.saturating_sub(room - self.room);
            self.room = room;
        }
        Ok(tank)
    }

    fn leaf(&mut self, text: impl Into<Vec<u8>>) -> Tank {
        Tank::Leaf(self.fit(text.into()))
    }

    /// As much of `text` as there is room for, with some to spare so that a word is seldom split.
    fn fit(&mut self, mut text: Vec<u8>) -> Vec<u8> {
        const SPARE: usize = 100;
        if text.len() > self.room + SPARE {
            text.truncate(self.room);
            text.extend(b"...");
            self.is_cut = true;
        }
        self.room = self.room.saturating_sub(text.len() + 1);
        text
    }

    fn rose(&mut self, open: impl Into<Vec<u8>>, items: Vec<Tank>, close: &'static str) -> Tank {
        self.room = self.room.saturating_sub(close.len());
        Tank::Rose(" ", self.fit(open.into()), close, items)
    }

    fn palm(&mut self, label: impl Into<Vec<u8>>, joint: &'static str, tank: Tank) -> Tank {
        Tank::Palm(joint, Box::new([self.leaf(label), tank]))
    }

    /// The bytes of an atom, as far as they could be shown. A cell has none.
    fn bytes(&self, atom: Noun) -> Option<Vec<u8>> {
        let words = self.ut.store().words(atom)?;
        Some(words.bytes()[..words.bytes().len().min(2 * MOST_TEXT)].to_vec())
    }

    fn name(&self, term: Noun) -> Result<Vec<u8>> {
        self.bytes(term).ok_or_else(|| Problem::Malformed.into())
    }

    fn wine(&self, id: wine::Id) -> Wine {
        self.cellar[id]
    }
}

impl Tank {
    fn noun(&self, heap: &Heap) -> std::result::Result<Noun, OutOfMemory> {
        let list = |items: &[Tank]| {
            items.iter().try_rfold(Noun::ZERO, |rest, item| heap.cons(item.noun(heap)?, rest))
        };
        let tape = |text: &str| heap.tape(text.as_bytes());
        match self {
            Tank::Cord(text) => heap.atom_from_bytes(text),
            Tank::Leaf(text) => heap.cons(Noun::term("leaf"), heap.tape(text)?),
            Tank::Rose(joint, open, close, items) => {
                let style = heap.tuple(&[tape(joint)?, heap.tape(open)?, tape(close)?])?;
                heap.tuple(&[Noun::term("rose"), style, list(items)?])
            }
            Tank::Palm(joint, items) => {
                let style = heap.tuple(&[tape(joint)?, Noun::ZERO, Noun::ZERO, Noun::ZERO])?;
                heap.tuple(&[Noun::term("palm"), style, list(&**items)?])
            }
        }
    }
}
