//! Hoon's sets and maps. A treap is fixed by its keys, so it may be built whole, from its
//! items, or be edited in any order.

use std::cmp::Ordering;

use fletch_noun::order::{Key, Rank};
use fletch_noun::{Noun, Side};
use smallvec::SmallVec;

use crate::{Result, Store};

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

    /// `+put:in`.
    pub(crate) fn with(&self, set: Noun, item: Noun) -> Result {
        self.check()?;
        let Some([here, left, right]) = self.fields(set) else { return Ok(self.set(&[item])) };
        let (side, below) = match Key::new(self, item).gor(self, Key::new(self, here)) {
            Ordering::Equal => return Ok(set),
            Ordering::Less => (Side::Head, left),
            Ordering::Greater => (Side::Tail, right),
        };
        let below = self.with(below, item)?;
        let [top, its_left, its_right] = self.parts(below)?;
        Ok(match (side, self.outranks(here, top)) {
            (Side::Head, true) => self.noun((here, below, right)),
            (Side::Tail, true) => self.noun((here, left, below)),
            (Side::Head, false) => self.noun((top, its_left, here, its_right, right)),
            (Side::Tail, false) => self.noun((top, (here, left, its_left), its_right)),
        })
    }

    /// `+del:in`
    pub(crate) fn without(&self, set: Noun, item: Noun) -> Result {
        self.check()?;
        let Some([here, left, right]) = self.fields(set) else { return Ok(set) };
        Ok(match Key::new(self, item).gor(self, Key::new(self, here)) {
            Ordering::Equal => self.join(left, right)?,
            Ordering::Less => self.noun((here, self.without(left, item)?, right)),
            Ordering::Greater => self.noun((here, left, self.without(right, item)?)),
        })
    }

    /// The union of two sets, where all of `low` comes before all of `high`.
    fn join(&self, low: Noun, high: Noun) -> Result {
        self.check()?;
        Ok(match (self.fields(low), self.fields(high)) {
            (None, _) => high,
            (_, None) => low,
            (Some([item, left, right]), Some([other, _, _])) if self.outranks(item, other) => {
                self.noun((item, left, self.join(right, high)?))
            }
            (_, Some([item, left, right])) => self.noun((item, self.join(low, left)?, right)),
        })
    }

    /// `+mor`
    fn outranks(&self, a: Noun, b: Noun) -> bool {
        let rank = |item| Key::new(self, item).rank();
        rank(a).mor(self, rank(b)).is_lt()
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

#[cfg(test)]
mod tests {
    use fletch_noun::Heap;

    use super::*;

    #[test]
    fn an_edited_set_is_the_one_that_is_built_whole() {
        let store = Store::new(Heap::new(1 << 30).unwrap(), usize::MAX);
        let (mut rng, mut items, mut set) = (fastrand::Rng::with_seed(1), Vec::new(), Noun::ZERO);
        for _ in 0..2000 {
            let item = store.noun((rng.u64(..20), rng.u64(..5)));
            if rng.bool() {
                items.push(item);
                set = store.with(set, item).unwrap();
            } else {
                items.retain(|&other| other != item);
                set = store.without(set, item).unwrap();
            }
            assert_eq!(set, store.set(&items));
        }
    }
}
