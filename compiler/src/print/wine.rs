//! `+dole` and `+doge`: a type as the printer sees it.

use std::ops::Index;

use fletch_noun::Noun;
use fletch_noun::order::alphabetical;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::ty::{NOUN, Type};
use crate::{Limit, Result};

/// A type that has not come round to itself after this many parts is taken never to do so.
pub(crate) const MOST_WINES: usize = 1 << 21;

/// A wine's place in the [`Cellar`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Id(usize);

/// `$wine`, with parts shared as they are in the type.
#[derive(Clone, Copy)]
pub(super) enum Wine {
    Noun,
    Void,
    Type,
    Path,
    Tape,
    Cords,
    Tapes,
    Atom {
        aura: Noun,
    },
    Constant {
        aura: Noun,
        atom: Noun,
    },
    /// A cell whose tail is a cell is printed as one tuple.
    Cell(Id, Id),
    Core {
        coil: Noun,
        payload: Id,
    },
    Face(Noun, Id),
    /// The options at this index in the cellar.
    Fork(usize),
    /// The recursive type at this index in the cellar, and the number that it is shown by.
    Cycle {
        index: usize,
        number: usize,
    },
    /// Each has the one-letter faces of its parts, as a cord.
    List(Noun, Id),
    Tree(Noun, Id),
    Unit(Noun, Id),
    /// A type with a `$stud`.
    Named(Noun, Id),
}

#[derive(Default)]
pub(super) struct Cellar {
    wines: Vec<Wine>,
    pub forks: Vec<Vec<Id>>,
    /// What each cycle stands for, once that is known.
    pub cycles: Vec<Option<Id>>,
}

impl Index<Id> for Cellar {
    type Output = Wine;

    fn index(&self, id: Id) -> &Wine {
        &self.wines[id.0]
    }
}

/// The state of one `+dole`.
#[derive(Default)]
struct Still {
    /// The holds that are being expanded.
    open: FxHashSet<Noun>,
    /// Those that have been met inside themselves, each with its [`Wine::Cycle`].
    cycles: FxHashMap<Noun, Wine>,
    /// How often a cycle has been found or finished. A wine is good only until the next time.
    changes: usize,
    made: FxHashMap<Noun, (usize, Id)>,
}

impl Printer<'_, '_> {
    /// `+dole`
    pub(super) fn distil(&mut self, ty: Noun) -> Result<Id> {
        self.distil_part(&mut Still::default(), ty)
    }

    fn distil_part(&mut self, still: &mut Still, ty: Noun) -> Result<Id> {
        let changes = still.changes;
        if let Some(&(_, id)) = still.made.get(&ty).filter(|made| made.0 == changes) {
            return Ok(id);
        }
        if self.cellar.wines.len() >= MOST_WINES {
            return Err(Limit::PrintedType.into());
        }
        let wine = self.plain_wine(still, ty)?;
        let wine = self.cellar.recognise(wine);
        let id = Id(self.cellar.wines.len());
        self.cellar.wines.push(wine);
        still.made.insert(ty, (changes, id));
        Ok(id)
    }

    /// A quick sign that `ty` is not `$type`. Expanding that takes the mug of the whole prelude.
    fn admits_types(&mut self, ty: Noun) -> Result<bool> {
        let store = self.ut.store();
        let [noun, cell] = ["noun", "cell"].map(|tag| store.noun(("atom", "tas", Some(tag))));
        let pair = store.cell_type(cell, store.cell_type(noun, noun));
        Ok(self.ut.nest(ty, noun)? && self.ut.nest(ty, pair)?)
    }

    fn plain_wine(&mut self, still: &mut Still, ty: Noun) -> Result<Wine> {
        let (store, view) = (self.ut.store(), self.ut.view(ty)?);
        if let Some(types) = self.type_of_types
            && self.admits_types(ty)?
            && self.ut.nest(ty, types)?
            && self.ut.nest(types, ty)?
        {
            return Ok(Wine::Type);
        }
        Ok(match view {
            Type::Bare(NOUN) => Wine::Noun,
            Type::Bare(_) => Wine::Void,
            Type::Atom(aura, constant) => match store.tail(constant) {
                Some(atom) => Wine::Constant { aura, atom },
                None => Wine::Atom { aura },
            },
            Type::Cell(head, tail) => {
                Wine::Cell(self.distil_part(still, head)?, self.distil_part(still, tail)?)
            }
            Type::Core(payload, coil) => {
                Wine::Core { coil, payload: self.distil_part(still, payload)? }
            }
            Type::Face(name, inner) => match self.distil_part(still, inner)? {
                inner if name.is_atom() => Wine::Face(name, inner),
                inner => self.wine(inner),
            },
            Type::Hint(hint, inner) => {
                match (store.fields(hint), self.distil_part(still, inner)?) {
                    (Some([_, tag, stud]), inner) if tag == Noun::term("know") => {
                        Wine::Named(stud, inner)
                    }
                    (_, inner) => self.wine(inner),
                }
            }
            Type::Fork(set) => {
                let mut options = Vec::from_iter(store.tap(set));
                options.sort_by(|&a, &b| alphabetical(store, a, b));
                // Cycles are numbered as they are found, from the last option to the first.
                let wines = options.into_iter().rev().map(|it| self.distil_part(still, it));
                let mut wines = wines.collect::<Result<Vec<_>>>()?;
                wines.reverse();
                self.cellar.forks.push(wines);
                Wine::Fork(self.cellar.forks.len() - 1)
            }
            Type::Hold(..) => self.hold(still, ty)?,
        })
    }

    fn hold(&mut self, still: &mut Still, hold: Noun) -> Result<Wine> {
        if let Some(&cycle) = still.cycles.get(&hold) {
            return Ok(cycle);
        }
        if !still.open.insert(hold) {
            let (index, number) = (self.cellar.cycles.len(), still.cycles.len() + 1);
            self.cellar.cycles.push(None);
            still.changes += 1;
            return Ok(*still.cycles.entry(hold).or_insert(Wine::Cycle { index, number }));
        }
        let inner = self.ut.repo(hold).and_then(|inner| self.distil_part(still, inner))?;
        still.open.remove(&hold);
        let Some(&cycle @ Wine::Cycle { index, .. }) = still.cycles.get(&hold) else {
            return Ok(self.wine(inner));
        };
        self.cellar.cycles[index] = Some(inner);
        still.changes += 1;
        Ok(cycle)
    }
}

impl Cellar {
    /// `+doge`: `wine` as a unit, list, tree or text, if it has that shape.
    fn recognise(&self, wine: Wine) -> Wine {
        let container = match wine {
            Wine::Fork(fork) => self.unit(&self.forks[fork]),
            Wine::Cycle { index, .. } => self.list_or_tree(index),
            _ => None,
        };
        let wine = container.unwrap_or(wine);
        let Wine::List(_, item) = wine else { return wine };
        match self[item] {
            Wine::Atom { aura } if aura == Noun::term("ta") => Wine::Path,
            Wine::Atom { aura } if aura == Noun::term("t") => Wine::Cords,
            Wine::Atom { aura } if aura == Noun::term("tD") => Wine::Tape,
            Wine::Tape => Wine::Tapes,
            _ => wine,
        }
    }

    fn unit(&self, options: &[Id]) -> Option<Wine> {
        let &[empty, full] = options else { return None };
        let Wine::Cell(null, item) = self[full] else { return None };
        let (letter, item) = self.lettered(item)?;
        (self.is_null(empty) && self.is_null(null)).then(|| Wine::Unit(Noun::direct(letter), item))
    }

    fn list_or_tree(&self, cycle: usize) -> Option<Wine> {
        let Wine::Fork(fork) = self[self.cycles[cycle]?] else { return None };
        let full = match self.forks[fork][..] {
            [null, full] | [full, null] if self.is_null(null) => full,
            _ => return None,
        };
        let Wine::Cell(item, rest) = self[full] else { return None };
        let (first, item) = self.lettered(item)?;
        let recurs = |part| {
            let (letter, inner) = self.lettered(part)?;
            matches!(self[inner], Wine::Cycle { index, .. } if index == cycle).then_some(letter)
        };
        Some(match self[rest] {
            Wine::Cell(left, right) => {
                Wine::Tree(Noun::direct(first | recurs(left)? << 8 | recurs(right)? << 16), item)
            }
            _ => Wine::List(Noun::direct(first | recurs(rest)? << 8), item),
        })
    }

    /// The letter and the inside of a face that has one letter.
    fn lettered(&self, id: Id) -> Option<(u64, Id)> {
        let Wine::Face(name, inner) = self[id] else { return None };
        Some((name.as_direct().filter(|letter| (1..=0xff).contains(letter))?, inner))
    }

    fn is_null(&self, id: Id) -> bool {
        matches!(self[id], Wine::Constant { aura, atom: Noun::ZERO } if aura == Noun::term("n"))
    }

    /// The fields of the tuple that starts with the cell of `head` and `tail`.
    pub fn fields(&self, head: Id, mut tail: Id) -> Vec<Id> {
        let mut fields = vec![head];
        while let Wine::Cell(field, rest) = self[tail] {
            fields.push(field);
            tail = rest;
        }
        fields.push(tail);
        fields
    }
}
