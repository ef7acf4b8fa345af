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

/// The arms of `+in` and `+by`, a step at a time, for trees that no model of their keys describes.
impl Door<'_> {
    fn key_of(&self, item: Noun) -> Noun {
        if self.name == "by" { self.bench.heap.head(item).unwrap() } else { item }
    }

    fn holds(&self, order: &str, a: Noun, b: Noun) -> bool {
        self.bench.call(order, &[self.key_of(a), self.key_of(b)]) == Noun::YES
    }

    /// The field of `node` in which `item` belongs: 0, if it has the same key.
    fn side(&self, item: Noun, [here, ..]: [Noun; 3]) -> usize {
        let is_same = self.bench.heap.equal(self.key_of(item), self.key_of(here));
        if is_same { 0 } else { 2 - usize::from(self.holds("gor", item, here)) }
    }

    fn with(&self, mut node: [Noun; 3], field: usize, value: Noun) -> Noun {
        node[field] = value;
        self.bench.heap.tuple(&node).unwrap()
    }

    fn put(&self, tree: Noun, item: Noun) -> Noun {
        let Some(node) = self.bench.heap.fields(tree) else {
            return self.with([Noun::ZERO; 3], 0, item);
        };
        let side @ 1.. = self.side(item, node) else { return self.with(node, 0, item) };
        let tree = self.put(node[side], item);
        let child: [Noun; 3] = self.bench.heap.fields(tree).unwrap();
        match self.holds("mor", node[0], child[0]) {
            true => self.with(node, side, tree),
            false => self.with(child, 3 - side, self.with(node, side, child[3 - side])),
        }
    }

    /// `+uni`, or else `+int`.
    fn combine(&self, is_union: bool, trees: [Noun; 2]) -> Noun {
        let nodes = trees.map(|tree| self.bench.heap.fields::<3>(tree));
        let [Some(a), Some(b)] = nodes else {
            return if is_union { trees[usize::from(nodes[0].is_none())] } else { Noun::ZERO };
        };
        if self.side(b[0], a) == 0 {
            let [left, right] = [1, 2].map(|side| self.combine(is_union, [a[side], b[side]]));
            return self.with([b[0], left, right], 0, b[0]);
        }
        let is_first = self.holds("mor", a[0], b[0]);
        let (high, low) = if is_first { (a, b) } else { (b, a) };
        let step =
            |high, low| self.combine(is_union, if is_first { [high, low] } else { [low, high] });
        let side = self.side(low[0], high);
        let near = step(high[side], self.with(low, 3 - side, Noun::ZERO));
        if is_union {
            return step(self.with(high, side, near), low[3 - side]);
        }
        self.combine(true, [near, step(self.with(high, 0, high[0]), low[3 - side])])
    }
}

/// Two atoms whose mugs have the same `hash`. Unless that is the identity, the mugs differ.
fn tie(bench: &Bench, hash: impl Fn(u32) -> u32) -> [Noun; 2] {
    let mut seen = BTreeMap::new();
    let mut pairs = (1..).map(|n: usize| small(n * 0x1_0000_0003)).filter_map(|atom| {
        let mug = bench.heap.mug(atom);
        let (other, its_mug) = seen.insert(hash(mug), (atom, mug))?;
        (its_mug != mug || hash(mug) == mug).then_some([other, atom])
    });
    pairs.next().unwrap()
}

#[test]
fn treaps_take_the_hoons_steps_among_ties_and_disorder() {
    let bench = Bench::new(0);
    let mut rng = fastrand::Rng::with_seed(9);
    let ties = [tie(&bench, |mug| mug), tie(&bench, |mug| bench.heap.mug(small(mug as usize)))];
    // Every item is a cell, so a tree can be walked both as a set and as a map.
    let mut trees = vec![Noun::ZERO];
    for round in 0..4000 {
        let door = Door { bench: &bench, name: ["in", "by"][round / 500 % 2] };
        let mut item = || {
            let key = ties.as_flattened().get(rng.usize(..20)).copied();
            bench.cell(key.unwrap_or_else(|| door.key(rng.usize(..30))), small(rng.usize(..2)))
        };
        let items: Vec<Noun> = (0..round % 20 + 1).map(|_| item()).collect();
        let [a, b] = [(); 2].map(|()| trees[rng.usize(..trees.len())]);
        let (key, value) = bench.heap.cell(items[0]).unwrap();
        let put_args: &[Noun] = if door.name == "by" { &[key, value, a] } else { &[items[0], a] };
        door.check("put", put_args, door.put(a, items[0]));
        let gassed = items.iter().fold(a, |tree, &item| door.put(tree, item));
        door.check("gas", &[bench.list(items.clone()), a], gassed);
        door.check("uni", &[b, a], door.combine(true, [a, b]));
        door.check("int", &[b, a], door.combine(false, [a, b]));
        let damaged = bench.heap.fields(gassed).map(|node| door.with(node, 0, items[0]));
        trees.truncate(20);
        trees.insert(0, [Noun::ZERO, gassed, gassed, damaged.unwrap()][rng.usize(..4)]);
    }
}

#[test]
fn a_node_that_knows_its_key_has_no_note() {
    let bench = Bench::new(0);
    let map = bench.call("by/put", &[small(1), small(2), Noun::ZERO]);
    let check = || bench.check("by/get", &[small(1), map], bench.unit(Some(small(2))));
    check();
    assert_eq!(bench.heap.note(map), 0);
    bench.heap.set_note(map, 7);
    check();
    assert_eq!(bench.heap.note(map), 7);
}

#[test]
fn a_union_shares_the_nodes_that_it_can() {
    let bench = Bench::new(0);
    let set = |len| bench.call("in/gas", &[bench.list((0..len).map(small)), Noun::ZERO]);
    let (most, all) = (set(900), set(1000));
    assert_eq!(bench.call("in/uni", &[all, most]), all);
    assert_eq!(bench.call("in/int", &[most, all]), most);
}

#[test]
fn a_set_that_is_made_at_once_has_no_spare_nodes() {
    let bench = Bench::new(0);
    let (list, node_bytes) = (bench.list((0..1000).map(small)), 48);
    let before = bench.heap.stack_bytes();
    bench.call("in/gas", &[list, Noun::ZERO]);
    assert_eq!(bench.heap.stack_bytes() - before, 1000 * node_bytes);
}
