//! Wings as text, and the names that an unknown one may have meant.

use std::collections::VecDeque;

use fletch_noun::Noun;
use rustc_hash::FxHashSet;

use super::types::{MOST_ITEMS, arms, word};
use crate::Store;
use crate::ty::Type;
use crate::ut::Ut;

/// The most parts of a subject that are searched for names.
const MOST_TYPES: usize = 20_000;
const MOST_SUGGESTIONS: usize = 3;

/// How many matches `limb` skips, and the name that it looks for. An axis or a comma has no name.
pub(super) fn limb_name(store: &Store, limb: Noun) -> Option<(u64, Noun)> {
    let limb = store.unplaced(limb);
    match store.fields(limb) {
        _ if limb.is_atom() => Some((0, limb)),
        Some([Noun::NO, skips, name]) => {
            skips.as_direct().zip(store.tail(name).map(|name| store.unplaced(name)))
        }
        _ => None,
    }
}

/// `limbs` as they are written.
pub(super) fn wing_text(store: &Store, limbs: &[Noun]) -> String {
    let text = |&limb: &Noun| match (limb_name(store, limb), store.cell(limb)) {
        (Some((skips, name)), _) => {
            "^".repeat(skips.min(MOST_ITEMS as u64) as usize) + &word(store, name)
        }
        (None, Some((Noun::YES, axis))) => format!("+{}", store.print(axis, 24)),
        (None, _) => ",".into(),
    };
    let more = (limbs.len() > MOST_ITEMS).then(|| "..".into());
    limbs.iter().take(MOST_ITEMS).map(text).chain(more).collect::<Vec<_>>().join(".")
}

/// The names in a subject, nearest first.
#[derive(Default)]
pub(super) struct Names {
    /// Those that a limb finds.
    pub visible: Vec<Noun>,
    /// Those that are one face further in, each with that face.
    pub enclosed: Vec<(Noun, Noun)>,
    /// Those in the sample of a core whose variance hides it.
    pub hidden: Vec<Noun>,
}

/// Where a part of the subject is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    Visible,
    Under(Noun),
    Hidden,
}

impl Names {
    pub fn of(ut: &mut Ut, subject: Noun) -> Names {
        let store = ut.store();
        let (mut names, mut seen) = (Names::default(), FxHashSet::default());
        let mut waiting = VecDeque::from([(subject, Reach::Visible)]);
        while let Some((ty, reach)) = waiting.pop_front() {
            if seen.len() == MOST_TYPES || !seen.insert((ty, reach)) {
                continue;
            }
            let mut visit = |ty| waiting.push_back((ty, reach));
            match store.view(ty) {
                Ok(Type::Cell(head, tail)) => [head, tail].into_iter().for_each(visit),
                Ok(Type::Fork(options)) => store.tap(options).for_each(visit),
                Ok(Type::Hint(_, inner)) => visit(inner),
                Ok(Type::Hold(..)) => ut.repo(ty).into_iter().for_each(visit),
                Ok(Type::Face(name, inner)) if name.is_atom() => {
                    names.add(name, reach);
                    waiting
                        .extend((reach == Reach::Visible).then_some((inner, Reach::Under(name))));
                }
                Ok(Type::Face(tune, inner)) => {
                    let aliases = store.tap(store.head(tune).unwrap_or_default());
                    aliases
                        .filter_map(|alias| store.head(alias))
                        .for_each(|name| names.add(name, reach));
                    visit(inner);
                }
                Ok(Type::Core(payload, coil)) => {
                    arms(store, coil).for_each(|(name, _)| names.add(name, reach));
                    let is_gold = store.slot(coil, Noun::direct(11)) == Some(Noun::term("gold"));
                    // What is behind the arms of an enclosed core is mostly the subject over again.
                    if reach == Reach::Visible {
                        waiting.push_back((payload, if is_gold { reach } else { Reach::Hidden }));
                    }
                }
                _ => {}
            }
        }
        names
    }

    fn add(&mut self, name: Noun, reach: Reach) {
        match reach {
            Reach::Visible => self.visible.push(name),
            Reach::Under(face) => self.enclosed.push((name, face)),
            Reach::Hidden => self.hidden.push(name),
        }
    }

    /// The wings that `name` is likeliest to be a mistake for.
    pub fn near(&self, store: &Store, name: Noun) -> Vec<String> {
        let wanted = word(store, name);
        let enclosed = self.enclosed.iter().filter(|it| it.0 == name);
        let enclosed = enclosed.map(|&(name, face)| wing_text(store, &[name, face]));
        let mut similar: Vec<_> = (self.visible.iter())
            .filter(|&&other| other != name && other != Noun::ZERO)
            .map(|&other| word(store, other))
            .map(|other| (strsim::osa_distance(&wanted, &other), other))
            .filter(|(distance, _)| *distance <= (wanted.len() / 3).max(1))
            .collect();
        similar.sort_by_key(|it| it.0);
        let mut seen = FxHashSet::default();
        let wings = enclosed.chain(similar.into_iter().map(|it| it.1));
        wings.filter(|wing| seen.insert(wing.clone())).take(MOST_SUGGESTIONS).collect()
    }
}

/// The names that a limb finds in `subject`, nearest first.
pub fn visible_names(ut: &mut Ut, subject: Noun) -> Vec<Noun> {
    let (mut names, mut seen) = (Names::of(ut, subject).visible, FxHashSet::default());
    names.retain(|&name| name != Noun::ZERO && seen.insert(name));
    names
}
