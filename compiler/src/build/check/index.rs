//! The names in a file, and what the compiler took each to mean.

use std::sync::Arc;

use fletch_noun::{Noun, mug_of_bytes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Store;
use crate::diagnostic::Position;
use crate::ut::{Binder, Sighting};

/// A place where a file binds a name or looks one up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// Where it starts. The face of `=mold` has no text of its own, and is at the `=`.
    pub at: Position,
    /// How it is spelled.
    pub spelling: Arc<str>,
    /// Where it is bound, which may be here. There is one for each form of a fork that it is found
    /// in, and none if the compiler did not come to it or did not find it.
    pub origins: Vec<Origin>,
    /// Whether the compiler has looked it up, whether or not it found it.
    pub is_sought: bool,
}

/// Where a name is bound.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// At this place in the file with this key.
    File(Arc<str>, Position),
    /// As an arm of the prelude, in the core with this [`fingerprint`].
    Prelude(u64),
    /// As a face with no place: one of the prelude's, or one that a wet gate has put on again.
    Unknown,
}

/// Tells the cores of a prelude apart by the names of their arms, in any order.
pub fn fingerprint<'a>(arms: impl Iterator<Item = &'a [u8]>) -> u64 {
    arms.filter(|name| !matches!(name, [] | [b'$'])).map(|it| u64::from(mug_of_bytes(it))).sum()
}

/// The types that go with a [`Name`].
#[derive(Clone, Copy)]
pub(super) struct Types {
    pub subject: Option<Noun>,
    pub named: Option<Noun>,
}

/// Turns what was observed into plain data, sharing what repeats.
pub(super) struct Indexer<'a> {
    store: &'a Store,
    texts: FxHashMap<Noun, Arc<str>>,
    cores: FxHashMap<Noun, u64>,
}

impl<'a> Indexer<'a> {
    pub fn new(store: &'a Store) -> Indexer<'a> {
        Indexer { store, texts: FxHashMap::default(), cores: FxHashMap::default() }
    }

    /// Every placed name in the syntax trees `pending`, in the order of the text.
    pub fn index(
        &mut self,
        mut pending: Vec<Noun>,
        sightings: &FxHashMap<Noun, Sighting>,
    ) -> (Vec<Name>, Vec<Types>) {
        let (store, mut seen, mut names) = (self.store, FxHashSet::default(), Vec::new());
        while let Some(noun) = pending.pop() {
            let Some((head, tail)) = store.cell(noun).filter(|_| seen.insert(noun)) else {
                continue;
            };
            if let Some((_, at)) = self.place(noun) {
                let sighting = sightings.get(&noun);
                let binders = sighting.iter().flat_map(|it| &it.binders);
                let mut origins: Vec<_> = binders.map(|&binder| self.origin(binder)).collect();
                origins.sort();
                let (subject, named) = sighting.map_or((None, None), |it| (it.subject, it.ty));
                let spelling = self.text(store.unplaced(noun));
                names.push((
                    Name { at, spelling, origins, is_sought: subject.is_some() },
                    Types { subject, named },
                ));
            } else {
                pending.extend([head, tail]);
            }
        }
        names.sort_by_key(|(name, _)| name.at);
        names.into_iter().unzip()
    }

    pub fn origin(&mut self, binder: Binder) -> Origin {
        let store = self.store;
        match binder {
            Binder::Face => Origin::Unknown,
            Binder::Placed(name) => self
                .place(name)
                .map_or(Origin::Unknown, |(key, at)| Origin::File(self.text(key), at)),
            Binder::Arm(chapters) => {
                Origin::Prelude(*self.cores.entry(chapters).or_insert_with(|| {
                    let names: Vec<_> =
                        store.arms_among(chapters).flat_map(|arm| store.words(arm.0)).collect();
                    fingerprint(names.iter().map(|name| name.bytes()))
                }))
            }
        }
    }

    /// A name, or the key that a path stands for.
    pub fn text(&mut self, noun: Noun) -> Arc<str> {
        let store = self.store;
        let word = |atom| {
            store.words(atom).map(|words| String::from_utf8_lossy(words.bytes()).into_owned())
        };
        let key = || store.items(noun).flat_map(word).flat_map(|knot| ["/".into(), knot]).collect();
        self.texts.entry(noun).or_insert_with(|| word(noun).unwrap_or_else(key).into()).clone()
    }

    fn place(&self, name: Noun) -> Option<(Noun, Position)> {
        let [path, line, column] = self.store.fields(self.store.placed(name)?.0)?;
        Some((path, line.as_direct().zip(column.as_direct())?))
    }
}
