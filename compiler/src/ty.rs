//! Types, and the constructors that keep them in normal form.

use fletch_noun::Noun;
use smallvec::SmallVec;

use crate::Store;

tagged! {
    /// `$type`. Its two atoms are [`NOUN`] and [`VOID`].
    pub enum Type {
        atom Bare;
        "atom" Atom(aura, constant),
        "cell" Cell(head, tail),
        "core" Core(payload, coil),
        "face" Face(tool, ty),
        "fork" Fork(set),
        "hint" Hint(note, ty),
        "hold" Hold(subject, hoon),
    }
}

/// The type of every noun.
pub const NOUN: Noun = Noun::term("noun");
/// The type of no noun.
pub const VOID: Noun = Noun::term("void");

/// A fork of more members than this is edited, and not built again, to gain or lose a few. Each case
/// of a `?-` does that.
pub(crate) const WIDE_FORK: usize = 24;
pub(crate) const FEW_MEMBERS: usize = 4;

impl Store {
    /// `+cell`
    pub fn cell_type(&self, head: Noun, tail: Noun) -> Noun {
        if head == VOID || tail == VOID { VOID } else { self.noun(Type::Cell(head, tail)) }
    }

    /// `+core`
    pub fn core_type(&self, payload: Noun, coil: Noun) -> Noun {
        if payload == VOID { VOID } else { self.noun(Type::Core(payload, coil)) }
    }

    /// The name and hoon of each arm in a core's `chapters`.
    pub(crate) fn arms_among(&self, chapters: Noun) -> impl Iterator<Item = (Noun, Noun)> {
        let maps = self.tap(chapters).filter_map(|chapter| self.fields(chapter));
        maps.flat_map(|[_name, _help, arms]| self.tap(arms)).filter_map(|arm| self.cell(arm))
    }

    /// `+face`
    pub fn face_type(&self, tool: Noun, ty: Noun) -> Noun {
        if ty == VOID { VOID } else { self.noun(Type::Face(tool, ty)) }
    }

    /// `+hint`
    pub fn hint_type(&self, note: Noun, ty: Noun) -> Noun {
        if ty == VOID || ty == NOUN { ty } else { self.noun(Type::Hint(note, ty)) }
    }

    /// `+fork`
    pub fn fork_type(&self, types: &[Noun]) -> Noun {
        let mut distinct = types.iter().copied().filter(|&ty| ty != VOID);
        let Some(first) = distinct.next() else { return VOID };
        let is_lone = |set| matches!(self.fields(set), Some([_, Noun::ZERO, Noun::ZERO]));
        if distinct.all(|ty| ty == first)
            && !matches!(self.view(first), Ok(Type::Fork(set)) if is_lone(set))
        {
            return first;
        }
        let (mut members, mut wide) = (SmallVec::<[Noun; 16]>::new(), None);
        for &ty in types.iter().filter(|&&ty| ty != VOID) {
            match self.view(ty) {
                Ok(Type::Fork(set)) if wide.is_none() && self.tap(set).nth(WIDE_FORK).is_some() => {
                    wide = Some(set)
                }
                Ok(Type::Fork(set)) => members.extend(self.tap(set)),
                _ => members.push(ty),
            }
        }
        let edit = |set| members.iter().try_fold(set, |set, &ty| self.with(set, ty)).ok();
        let set =
            wide.filter(|_| members.len() <= FEW_MEMBERS).and_then(edit).unwrap_or_else(|| {
                members.extend(wide.into_iter().flat_map(|set| self.tap(set)));
                self.set(&members)
            });
        self.head(set).filter(|_| is_lone(set)).unwrap_or_else(|| self.noun(Type::Fork(set)))
    }
}
