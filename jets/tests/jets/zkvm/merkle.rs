//! Merkle heaps and their proofs.

use fletch_zk::merkle::{Opening, all_hold};
use fletch_zk::{Belt, Tuning, tip5};

use super::tip5::{Digest, TUNINGS, hash_array, hash_pair};
use super::*;
use crate::bench::small;

/// The digest at each axis. There is none at 0.
fn tree(table: &[u64], width: usize, step: usize) -> Vec<Digest> {
    let mut nodes = vec![[0; 5]; table.len() / width];
    nodes.extend(table.chunks(width).map(|row| hash_array(step, row)));
    for axis in (1..nodes.len() / 2).rev() {
        nodes[axis] = hash_pair(nodes[2 * axis], nodes[2 * axis + 1]);
    }
    nodes
}

fn path(nodes: &[Digest], axis: usize) -> Vec<Digest> {
    if axis == 1 { vec![] } else { [vec![nodes[axis ^ 1]], path(nodes, axis / 2)].concat() }
}

impl Bench {
    fn rows(&self, width: usize, table: &[u64]) -> Noun {
        self.cell(small(width), self.cell(small(table.len() / width), self.sealed(table)))
    }
}

#[test]
fn a_heap_has_each_level_in_turn() {
    let shapes = [(1, 1), (3, 2), (9, 4), (10, 8), (11, 16), (20, 8), (30, 32), (3, 1024)];
    let mut benches = TUNINGS.map(|switches| Bench::without(switches, 1));
    for (width, rows) in shapes {
        let table = benches[0].message(width * rows);
        for (name, step) in [("bp-build-merk-heap", 1), ("build-merk-heap", 3)] {
            let nodes = (width >= step).then(|| tree(&table, width, step));
            for bench in &benches {
                let args = [bench.rows(width, &table)];
                let Some(nodes) = &nodes else {
                    assert_eq!(bench.try_call(name, &args), Err(Refusal::Decline));
                    continue;
                };
                let heap = bench.cell(bench.digest(nodes[1]), bench.rows(5, &nodes[1..].concat()));
                bench.check(name, &args, bench.cell(small(rows.ilog2() as usize + 1), heap));
            }
        }
    }
}

#[test]
fn threads_build_the_same_heap() {
    let table = Bench::new(2).message(8192);
    let roots = [&[][..], &["threads"]].map(|switches| {
        let bench = Bench::without(switches, 0);
        bench.heap.mug(bench.call("bp-build-merk-heap", &[bench.rows(1, &table)]))
    });
    assert_eq!(roots[0], roots[1]);
}

#[test]
fn a_path_proves_only_its_own_leaf() {
    let mut bench = Bench::new(3);
    let nodes = tree(&bench.message(16), 1, 1);
    let (root, heap) = (bench.digest(nodes[1]), bench.rows(5, &nodes[1..].concat()));
    for axis in 1..32 {
        let leaf = bench.digest(nodes[axis]);
        let path = bench.list(path(&nodes, axis).into_iter().map(|node| bench.digest(node)));
        bench.check("snag-as-digest", &[heap, small(axis - 1)], leaf);
        bench.check("build-merk-proof", &[root, heap, small(axis)], bench.cell(root, path));
        for other in 0..32 {
            let args = [leaf, small(other), root, path];
            bench.check("verify-merk-proof", &args, Noun::flag(other == axis));
        }
    }
    let outside = bench.digest([0, 0, P, 0, 0]);
    for (name, args) in [
        ("snag-as-digest", &[heap, small(31)][..]),
        ("build-merk-proof", &[root, heap, small(0)]),
        ("build-merk-proof", &[root, heap, small(32)]),
        ("verify-merk-proof", &[outside, small(1), outside, small(0)]),
        ("bp-build-merk-heap", &[bench.rows(1, &[1, 2, 3])]),
        ("bp-build-merk-heap", &[bench.rows(1, &[1, P])]),
        ("bp-build-merk-heap", &[bench.rows(1, &[])]),
    ] {
        assert_eq!(bench.try_call(name, args), Err(Refusal::Decline), "{name}");
    }
}

#[test]
fn one_false_opening_spoils_a_batch() {
    let nodes = tree(&Bench::new(4).message(16), 1, 1);
    let digest = |node: Digest| tip5::Digest(node.map(Belt::wrapping));
    let paths =
        Vec::from_iter((1..32).map(|it| Vec::from_iter(path(&nodes, it).into_iter().map(digest))));
    let openings = Vec::from_iter((1..).zip(&paths).map(|(axis, path)| Opening {
        leaf: digest(nodes[axis]),
        axis: axis as u64,
        path,
        root: digest(nodes[1]),
    }));
    assert!(all_hold(Tuning::default(), &openings));
    for at in 0..openings.len() {
        let mut spoiled = openings.clone();
        spoiled[at].axis ^= 1;
        assert!(!all_hold(Tuning::default(), &spoiled));
    }
}
