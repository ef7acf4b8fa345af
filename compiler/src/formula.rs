//! Building Nock, with exactly Hoon's peepholes.

use fletch_noun::{Noun, Side};

use crate::axis::{ROOT, Steps};
use crate::{Result, Store};

const SLOT: Noun = Noun::direct(0);
const QUOTE: Noun = Noun::direct(1);
const EVAL: Noun = Noun::direct(2);
const HINT: Noun = Noun::direct(11);

impl Store {
    /// `[0 axis]`
    pub(crate) fn slot_of(&self, axis: Noun) -> Noun {
        self.cons(SLOT, axis)
    }

    /// `[1 noun]`
    pub(crate) fn quote(&self, noun: Noun) -> Noun {
        self.cons(QUOTE, noun)
    }

    /// `[0 0]`
    pub(crate) fn crash(&self) -> Noun {
        self.slot_of(Noun::ZERO)
    }

    fn operand(&self, opcode: Noun, formula: Noun) -> Option<Noun> {
        self.cell(formula).and_then(|(head, operand)| (head == opcode).then_some(operand))
    }

    fn known_flag(&self, formula: Noun) -> Option<bool> {
        self.operand(QUOTE, formula)?.as_flag()
    }

    fn is_crash(&self, formula: Noun) -> bool {
        self.operand(SLOT, formula) == Some(Noun::ZERO)
    }

    /// `+cove`: the axis that a formula reads, under any hints.
    pub(crate) fn cove(&self, mut formula: Noun) -> Option<Noun> {
        while let Some([HINT, _, body]) = self.fields(formula) {
            formula = body;
        }
        self.operand(SLOT, formula)
    }

    /// `+comb`: `second`, on the product of `first`.
    pub(crate) fn comb(&self, first: Noun, second: Noun) -> Result {
        let slot = |formula| self.operand(SLOT, formula);
        if let Some(outer) = slot(first).filter(|&axis| axis != Noun::ZERO) {
            if let Some(inner) = slot(second).filter(|&axis| axis != Noun::ZERO) {
                return Ok(self.slot_of(self.peg(outer, inner)?));
            }
            if let Some([EVAL, subject, formula]) = self.fields(second)
                && let Some((subject, formula)) = slot(subject).zip(slot(formula))
            {
                return Ok(self.noun((
                    EVAL,
                    (SLOT, self.peg(outer, subject)?),
                    SLOT,
                    self.peg(outer, formula)?,
                )));
            }
        } else if let Some([pushed, SLOT, ROOT]) =
            self.fields(first).filter(|parts| parts[0].is_cell())
        {
            return Ok(self.noun((8, pushed, second)));
        } else if slot(second) == Some(ROOT) {
            return Ok(first);
        }
        Ok(self.noun((7, first, second)))
    }

    /// `+cond`
    pub(crate) fn cond(&self, test: Noun, yes: Noun, no: Noun) -> Noun {
        match self.known_flag(test) {
            Some(true) => yes,
            Some(false) => no,
            None if self.is_crash(test) => test,
            None => self.noun((6, test, yes, no)),
        }
    }

    /// `+cons`
    pub(crate) fn autocons(&self, head: Noun, tail: Noun) -> Noun {
        match self.operand(QUOTE, head).zip(self.operand(QUOTE, tail)) {
            Some((head, tail)) => self.quote(self.cons(head, tail)),
            None => self.cons(head, tail),
        }
    }

    /// `+flip`
    pub(crate) fn flip(&self, test: Noun) -> Noun {
        self.cond(test, self.quote(Noun::NO), self.quote(Noun::YES))
    }

    /// `+flan`
    pub(crate) fn flan(&self, a: Noun, b: Noun) -> Noun {
        self.absorb(false, a, b).unwrap_or_else(|| self.noun((6, a, b, QUOTE, false)))
    }

    /// `+flor`
    pub(crate) fn flor(&self, a: Noun, b: Noun) -> Noun {
        self.absorb(true, a, b).unwrap_or_else(|| self.noun((6, a, (QUOTE, true), b)))
    }

    /// Whichever of two tests will do for both, where the answer `decisive` from either settles it.
    fn absorb(&self, decisive: bool, a: Noun, b: Noun) -> Option<Noun> {
        let prevails = |this, other| {
            self.known_flag(this) == Some(decisive)
                || self.known_flag(other) == Some(!decisive)
                || self.is_crash(this)
        };
        if a == b || prevails(a, b) { Some(a) } else { prevails(b, a).then_some(b) }
    }

    /// `+hike`: the noun at `axis`, with each `[axis formula]` change. Siblings become one edit.
    pub(crate) fn hike(&self, axis: Noun, changes: &[(Noun, Noun)]) -> Result {
        let mut edits: Vec<(Steps, Noun)> = Vec::new();
        for &(axis, mut formula) in changes.iter().rev() {
            let mut steps: Steps = self.steps(axis)?.collect();
            while !edits.iter().any(|(other, _)| !other.is_empty() && steps.starts_with(other)) {
                edits.retain(|(other, _)| !other.starts_with(&steps));
                let is_sibling = |other: &Steps| {
                    other.len() == steps.len() && other.starts_with(&steps[..steps.len() - 1])
                };
                let Some(sibling) = edits.iter().position(|(other, _)| is_sibling(other)) else {
                    edits.push((steps, formula));
                    break;
                };
                let sibling = edits.swap_remove(sibling).1;
                formula = match steps.pop() {
                    Some(Side::Head) => self.autocons(formula, sibling),
                    _ => self.autocons(sibling, formula),
                };
            }
        }
        edits.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        Ok(edits.iter().fold(self.slot_of(axis), |target, (steps, part)| {
            self.noun((10, (self.axis(steps), *part), target))
        }))
    }
}
