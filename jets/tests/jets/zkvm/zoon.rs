//! Maps and sets that are ordered by hashes, against the one treap that each set of keys has.

use std::collections::BTreeMap;

use super::tip5::{Digest, TUNINGS, hash_pair};
use super::*;
use crate::bench::small;

const KEYS: usize = 24;

/// The value at each key, by the key's place from left to right.
type Model = BTreeMap<usize, usize>;

/// One door, and some keys for it.
struct Door {
    name: &'static str,
    empty: Noun,
    /// From left to right, each with what sorts it from the root down.
    keys: Vec<(Noun, Vec<u64>)>,
}

fn number(digest: &Digest) -> impl Iterator<Item = u64> {
    digest.iter().rev().copied()
}

/// Keys that are digests or lists of them, and that often start alike.
fn names(bench: &mut Bench) -> Vec<(Noun, Vec<Digest>)> {
    let common = [bench.draw(), [0; 5], [P - 1, 0, 0, 0, 1], [1, 0, 0, 0, P - 1]];
    let mut names = BTreeMap::new();
    while names.len() < KEYS {
        let name = Vec::from_iter((0..bench.rng.u8(1..4)).map(|_| common[bench.rng.usize(..4)]));
        let digests = Vec::from_iter(name.iter().map(|&digest| bench.digest(digest)));
        names.insert(name, if let [one] = digests[..] { one } else { bench.list(digests) });
    }
    names.into_iter().map(|(name, noun)| (noun, name)).collect()
}

impl Door {
    fn new(bench: &Bench, name: &'static str, keys: &[(Noun, Vec<Digest>)]) -> Door {
        // Inverting the digits, and ending with a large one, puts the greater and longer first.
        let descending = |digits: Vec<u64>| digits.iter().map(|it| P - it).chain([P + 1]).collect();
        let sorters = |(key, digests): &(Noun, Vec<Digest>)| -> (Vec<u64>, _) {
            if name.starts_with('h') {
                let numbers = digests.iter().flat_map(number).collect();
                return (descending(numbers), (*key, descending(digests.concat())));
            }
            let tip = bench.hash_tree(*key);
            (number(&tip).collect(), (*key, number(&hash_pair(tip, tip)).collect()))
        };
        let empty = bench.cord(
            [("h-by", "hmap"), ("h-in", "hset")]
                .iter()
                .find(|it| it.0 == name)
                .map_or("", |it| it.1),
        );
        Door {
            name,
            empty,
            keys: BTreeMap::from_iter(keys.iter().map(sorters)).into_values().collect(),
        }
    }

    fn is_map(&self) -> bool {
        self.name.ends_with("by")
    }

    fn item(&self, bench: &Bench, place: usize, value: Noun) -> Noun {
        if self.is_map() { bench.cell(self.keys[place].0, value) } else { self.keys[place].0 }
    }

    fn treap(&self, bench: &Bench, items: &[(usize, Noun)]) -> Noun {
        let Some(root) = (0..items.len()).min_by_key(|&at| &self.keys[items[at].0].1) else {
            return self.empty;
        };
        let children =
            bench.cell(self.treap(bench, &items[..root]), self.treap(bench, &items[root + 1..]));
        bench.cell(self.item(bench, items[root].0, items[root].1), children)
    }

    /// The tree for the part of `model` whose places pass `test`.
    fn part(&self, bench: &Bench, model: &Model, test: impl Fn(usize) -> bool) -> Noun {
        let items = model.iter().filter(|item| test(*item.0)).map(|(&at, &it)| (at, small(it)));
        self.treap(bench, &Vec::from_iter(items))
    }

    fn tree(&self, bench: &Bench, model: &Model) -> Noun {
        self.part(bench, model, |_| true)
    }

    /// The tree for the same keys and values as `items`, whose places are those of `other`.
    fn copy(&self, bench: &Bench, other: &Door, items: &[(usize, Noun)]) -> Noun {
        let place = |at: usize| self.keys.iter().position(|key| key.0 == other.keys[at].0).unwrap();
        let items = BTreeMap::from_iter(items.iter().map(|&(at, value)| (place(at), value)));
        self.treap(bench, &Vec::from_iter(items))
    }

    fn check_arms(&self, bench: &mut Bench) {
        let [a, b] = [(); 2].map(|()| model(bench));
        let (at, bench) = (bench.rng.usize(..KEYS), &*bench);
        let (key, tree, other) = (self.keys[at].0, self.tree(bench, &a), self.tree(bench, &b));
        let check = |arm: &str, args: &[Noun], expected| {
            bench.check(&format!("{}/{arm}", self.name), &[args, &[tree]].concat(), expected);
        };
        let both = Model::from_iter(a.clone().into_iter().chain(b.clone()));
        let with = self.tree(bench, &Model::from_iter(a.clone().into_iter().chain([(at, 2)])));
        let without = self.part(bench, &a, |place| place != at);
        let halves = [self.part(bench, &a, |it| it < at), self.part(bench, &a, |it| it > at)];
        let items = bench.list(b.iter().map(|(&at, &value)| self.item(bench, at, small(value))));

        check("has", &[key], Noun::flag(a.contains_key(&at)));
        check("del", &[key], without);
        check("bif", &[key], bench.cell(halves[0], halves[1]));
        check("uni", &[other], self.tree(bench, &both));
        check("gas", &[items], self.tree(bench, &both));
        check("int", &[other], self.part(bench, &b, |place| a.contains_key(&place)));
        check("dif", &[other], self.part(bench, &a, |place| !b.contains_key(&place)));
        let value = a.get(&at).map(|&value| small(value));
        if self.name.starts_with('z') {
            let axis = bench.heap.tail(bench.call(&format!("{}/dig", self.name), &[key, tree]));
            let found = axis.map(|axis| bench.heap.slot(tree, axis).unwrap());
            let item = value.map(|value| self.item(bench, at, value));
            assert!(bench.heap.equal(bench.unit(found), bench.unit(item)));
        }
        if !self.is_map() {
            return check("put", &[key], with);
        }
        check("put", &[key, small(2)], with);
        check("mar", &[key, bench.unit(Some(small(2)))], with);
        check("mar", &[key, bench.unit(None)], without);
        check("get", &[key], bench.unit(value));
        check("gut", &[key, small(9)], value.unwrap_or(small(9)));
        let got = bench.try_call(&format!("{}/got", self.name), &[key, tree]);
        assert_eq!(got, value.ok_or(Refusal::Decline));
    }
}

fn model(bench: &mut Bench) -> Model {
    (0..bench.rng.usize(..KEYS)).map(|_| (bench.rng.usize(..KEYS), bench.rng.usize(..3))).collect()
}

#[test]
fn each_arm_gives_the_treap_of_its_items() {
    for (seed, switches) in (0..).zip(TUNINGS) {
        let mut bench = Bench::without(switches, seed);
        let names = names(&mut bench);
        let trees = Vec::from_iter((1..=KEYS).map(|leaves| (bench.bush(leaves), vec![])));
        for (name, keys) in [("z-in", &trees), ("z-by", &trees), ("h-in", &names), ("h-by", &names)]
        {
            let door = Door::new(&bench, name, keys);
            (0..40).for_each(|_| door.check_arms(&mut bench));
        }
    }
}

#[test]
fn only_the_orders_of_zoon_hold_of_equal_keys() {
    let mut bench = Bench::new(4);
    let names = names(&mut bench);
    for (door, suffix) in [("z-in", "tip"), ("h-in", "hip")] {
        let keys = Door::new(&bench, door, &names).keys;
        for (a, b) in (0..KEYS).flat_map(|a| (0..KEYS).map(move |b| (a, b))) {
            let (args, tie) = ([keys[a].0, keys[b].0], a == b && suffix == "tip");
            bench.check(&format!("gor-{suffix}"), &args, Noun::flag(tie || a < b));
            bench.check(&format!("mor-{suffix}"), &args, Noun::flag(tie || keys[a].1 < keys[b].1));
            bench.check("dor-tip", &args, bench.call("dor", &args));
        }
    }
}

#[test]
fn a_conversion_keeps_the_items() {
    let mut bench = Bench::new(5);
    let names = names(&mut bench);
    let [z_in, z_by, h_in, h_by] =
        ["z-in", "z-by", "h-in", "h-by"].map(|it| Door::new(&bench, it, &names));
    for _ in 0..30 {
        let (outer, inner) = (model(&mut bench), [(); 3].map(|()| model(&mut bench)));
        for (from, to, flat, nested) in [
            (&z_in, &h_in, "zh-silt", &["zh-jult"][..]),
            (&z_by, &h_by, "zh-molt", &["zh-milt", "zh-balmilt"]),
        ] {
            let trees = inner.each_ref().map(|model| {
                let items = Vec::from_iter(model.iter().map(|(&at, &value)| (at, small(value))));
                [from.treap(&bench, &items), to.copy(&bench, from, &items)]
            });
            bench.check(flat, &[trees[0][0]], trees[0][1]);
            let [before, after] = [0, 1]
                .map(|side| Vec::from_iter(outer.iter().map(|(&at, &it)| (at, trees[it][side]))));
            for name in nested {
                bench.check(name, &[z_by.treap(&bench, &before)], h_by.copy(&bench, &z_by, &after));
            }
        }
    }
}

#[test]
fn a_bad_key_or_tree_is_left_to_the_hoon() {
    let bench = Bench::new(0);
    for (name, args) in [
        ("z-in/put", &["P", "[1 0 0]"][..]),
        ("z-in/has", &["1", "[[2 P] 0 0]"]),
        ("z-by/get", &["1", "[1 0 0]"]),
        ("z-by/del", &["1", "%ztree"]),
        ("gor-tip", &["P", "P"]),
        ("h-in/put", &["[[1 2 3 4 5] 0]", "%hset"]),
        ("h-in/put", &["[1 2 3 4 P]", "%hset"]),
        ("h-in/put", &["[1 2 3 4 5]", "%hmap"]),
        ("h-by/put", &["[1 2 3 4]", "0", "%hmap"]),
        ("h-by/uni", &["0", "%hmap"]),
        ("mor-hip", &["[[1 2 3 4 5] 6 0]", "[[1 2 3 4 5] 7 0]"]),
        ("zh-silt", &["[[1 2 3 4 5] 0 [1 2 3 4 5] 0 0]"]),
        ("zh-silt", &["[[[1 2 3 4 5] 6 0] 0 0]"]),
        ("zh-milt", &["[[[1 2 3 4 5] 1] 0 0]"]),
    ] {
        let args = Vec::from_iter(args.iter().map(|arg| arg.replace('P', &P.to_string())));
        bench.expect(name, &Vec::from_iter(args.iter().map(String::as_str)), "declines");
    }
}
