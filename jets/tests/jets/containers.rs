//! Sets and maps, against sorted maps and the one treap that each set of keys has.

use std::collections::BTreeMap;

use fletch_noun::Noun;
use fletch_vm::Refusal;

use crate::bench::{Bench, small};

/// Values by key number.
type Model = BTreeMap<usize, usize>;

struct Door<'bench> {
    bench: &'bench Bench,
    name: &'static str,
}

impl Door<'_> {
    fn key(&self, key: usize) -> Noun {
        match key % 3 {
            0 => small(key),
            1 => self.bench.cell(small(key), small(1)),
            _ => self.bench.heap.atom_from_words(&[1, key as u64]).unwrap(),
        }
    }

    fn item(&self, (key, value): (usize, usize)) -> Noun {
        if self.name == "by" { self.bench.cell(self.key(key), small(value)) } else { self.key(key) }
    }

    fn mug(&self, key: usize) -> usize {
        self.bench.heap.mug(self.key(key)) as usize
    }

    fn sorted(&self, model: &Model, keep: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
        let mut entries: Vec<_> = model.clone().into_iter().filter(|&(key, _)| keep(key)).collect();
        entries.sort_by_cached_key(|&(key, _)| self.mug(key));
        entries
    }

    fn tree_where(&self, model: &Model, keep: impl Fn(usize) -> bool) -> Noun {
        self.build(&self.sorted(model, keep))
    }

    fn tree(&self, model: &Model) -> Noun {
        self.tree_where(model, |_| true)
    }

    fn build(&self, sorted: &[(usize, usize)]) -> Noun {
        let rank = |&at: &usize| self.bench.heap.mug(small(self.mug(sorted[at].0)));
        let Some(root) = (0..sorted.len()).min_by_key(rank) else { return Noun::ZERO };
        let children =
            self.bench.cell(self.build(&sorted[..root]), self.build(&sorted[root + 1..]));
        self.bench.cell(self.item(sorted[root]), children)
    }

    #[track_caller]
    fn check(&self, arm: &str, args: &[Noun], expected: Noun) {
        self.bench.check(&format!("{}/{arm}", self.name), args, expected);
    }
}

#[test]
fn treaps_agree_with_sorted_maps() {
    let mut bench = Bench::new(8);
    for round in 0..600 {
        let [a, b]: [Model; 2] = [(); 2].map(|()| {
            (0..bench.rng.usize(..30))
                .map(|_| (bench.rng.usize(..40), bench.rng.usize(..3)))
                .collect()
        });
        let (key, value) = (bench.rng.usize(..40), bench.rng.usize(..3));
        let door = Door { bench: &bench, name: ["in", "by"][round % 2] };
        let (x, y, k) = (door.tree(&a), door.tree(&b), door.key(key));

        let union = door.tree(&a.clone().into_iter().chain(b.clone()).collect());
        door.check("uni", &[y, x], union);
        door.check("gas", &[bench.list(b.iter().map(|(&k, &v)| door.item((k, v)))), x], union);
        door.check("int", &[y, x], door.tree_where(&b, |key| a.contains_key(&key)));
        door.check("dif", &[y, x], door.tree_where(&a, |key| !b.contains_key(&key)));
        door.check("del", &[k, x], door.tree_where(&a, |other| other != key));
        let before = door.tree_where(&a, |other| door.mug(other) < door.mug(key));
        let after = door.tree_where(&a, |other| door.mug(other) > door.mug(key));
        door.check("bif", &[k, x], bench.cell(before, after));
        door.check("has", &[k, x], Noun::flag(a.contains_key(&key)));
        door.check("wyt", &[x], small(a.len()));
        let items = door.sorted(&a, |_| true).into_iter().rev().map(|entry| door.item(entry));
        door.check("tap", &[Noun::ZERO, x], bench.list(items));
        door.check("apt", &[Noun::ZERO, Noun::ZERO, x], Noun::YES);
        if let Some([item, left, right]) = bench.heap.fields(x).filter(|_| a.len() > 1) {
            let mirrored = bench.cell(item, bench.cell(right, left));
            door.check("apt", &[Noun::ZERO, Noun::ZERO, mirrored], Noun::NO);
        }

        let with_entry = door.tree(&a.clone().into_iter().chain([(key, value)]).collect());
        if door.name == "in" {
            door.check("put", &[k, x], with_entry);
        } else {
            door.check("put", &[k, small(value), x], with_entry);
            door.check("get", &[k, x], bench.unit(a.get(&key).copied().map(small)));
            door.check("key", &[Noun::ZERO, x], Door { name: "in", ..door }.tree(&a));
        }
    }
}

#[test]
fn an_unchanged_tree_is_not_copied() {
    let bench = Bench::new(0);
    let set = bench.call("in/gas", &[bench.list((0..100).map(small)), Noun::ZERO]);
    let mark = bench.heap.mark();
    assert_eq!(bench.call("in/put", &[small(50), set]), set);
    assert_eq!(bench.call("in/del", &[small(100), set]), set);
    assert_eq!(bench.heap.mark(), mark);
}

#[test]
fn a_tree_too_deep_to_walk_is_left_to_the_nock() {
    let bench = Bench::new(0);
    let node = |left| bench.cell(small(1), bench.cell(left, Noun::ZERO));
    let deep = (0..1_000_000).fold(Noun::ZERO, |tree, _| node(tree));
    assert_eq!(bench.try_call("wyt", &[deep]), Err(Refusal::Decline));
    assert_eq!(bench.try_call("tap", &[Noun::ZERO, deep]), Err(Refusal::Decline));
    assert_eq!(bench.try_call("dif", &[deep, Noun::ZERO]), Err(Refusal::Decline));
}

#[test]
fn orders_take_linear_time_on_deep_nouns() {
    let bench = Bench::new(0);
    let [a, b] =
        [1, 2].map(|leaf| (0..300_000).fold(small(leaf), |head, _| bench.cell(head, small(0))));
    for name in ["aor", "dor"] {
        assert_eq!([bench.call(name, &[a, b]), bench.call(name, &[b, a])], [Noun::YES, Noun::NO]);
    }
}
