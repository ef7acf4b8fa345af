//! Hoon's sets and maps. A treap is fixed by its keys, so each is built whole, from its items.

use std::cmp::Ordering;

use fletch_noun::Noun;
use fletch_noun::order::{Key, Rank};
use smallvec::SmallVec;

use crate::Store;

impl Store {
    /// The set of `items`.
    pub fn set(&self, items: &[Noun]) -> Noun {
        match *items {
            // This needs no mug, which for a type may be a long walk.
            [only] => self.noun((only, (), ())),
            _ => self.treap(items.iter().map(|&item| (item, item))),
        }
    }

    /// The map of `pairs`. Of two with one key, the later counts.
    pub fn map(&self, pairs: &[(Noun, Noun)]) -> Noun {
        self.treap(pairs.iter().rev().map(|&(key, value)| (key, self.cons(key, value))))
    }

    /// The items of a set, or the `[key value]` cells of a map, in the order of `+tap`.
    pub fn tap(&self, mut treap: Noun) -> impl Iterator<Item = Noun> {
        let mut above = SmallVec::<[(Noun, Noun); 16]>::new();
        std::iter::from_fn(move || {
            while let Some([item, left, right]) = self.fields(treap) {
                above.push((item, left));
                treap = right;
            }
            let item;
            (item, treap) = above.pop()?;
            Some(item)
        })
    }

    /// `+get:by`
    pub fn get(&self, mut map: Noun, key: Noun) -> Option<Noun> {
        let key = Key::new(self, key);
        loop {
            let [pair, left, right] = self.fields(map)?;
            let (here, value) = self.cell(pair)?;
            map = match key.gor(self, Key::new(self, here)) {
                Ordering::Equal => return Some(value),
                Ordering::Less => left,
                Ordering::Greater => right,
            };
        }
    }

    /// The treap of `[key item]` entries. Of two with one key, the earlier counts.
    fn treap(&self, entries: impl Iterator<Item = (Noun, Noun)>) -> Noun {
        let mut entries: SmallVec<[(Key, Noun); 8]> =
            entries.map(|(key, item)| (Key::new(self, key), item)).collect();
        entries.sort_by(|a, b| a.0.gor(self, b.0));
        entries.dedup_by_key(|entry| entry.0.noun);
        // The nodes on the way to the rightmost so far, each with its finished left side.
        let mut spine = SmallVec::<[(Rank, Noun, Noun); 8]>::new();
        for (key, item) in entries {
            let (rank, mut left) = (key.rank(), Noun::ZERO);
            while let Some(&(_, item, its_left)) =
                spine.last().filter(|last| rank.mor(self, last.0).is_lt())
            {
                left = self.tuple(&[item, its_left, left]);
                spine.pop();
            }
            spine.push((rank, item, left));
        }
        spine
            .iter()
            .rev()
            .fold(Noun::ZERO, |right, &(_, item, left)| self.tuple(&[item, left, right]))
    }
}
