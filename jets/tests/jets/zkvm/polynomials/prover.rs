//! The prover's steps, against their definitions on coefficients.

use fletch_zk::tip5::{Sponge, Tip5};
use fletch_zk::{Belt, Tuning};

use super::*;

const GENERATOR: Element = [7, 0, 0];

impl Bench {
    fn columns(&mut self, width: usize, len: usize) -> Vec<Vec<Element>> {
        (0..width).map(|_| self.terms(1, len)).collect()
    }
}

fn each(columns: &[Vec<Element>], offset: Element, len: usize) -> Vec<Vec<Element>> {
    columns.iter().map(|column| values(column, offset, len)).collect()
}

#[test]
fn columns_are_interpolated_extended_and_committed_to() {
    // The last is large enough for threads.
    for (tuning, len) in
        TUNINGS.into_iter().flat_map(|it| [(it, 8), (it, 64)]).chain([(TUNINGS[0], 8192)])
    {
        let mut bench = Bench::without(tuning, len as u64);
        let tables = [bench.columns(3, 8), bench.columns(10, 2)];
        let traces =
            tables.each_ref().map(|it| bench.matrix(&transposed(&each(it, ONE, it[0].len()))));
        let polynomials = tables.each_ref().map(|table| bench.matrix(table));
        let (codewords, list) = (each(&tables.concat(), GENERATOR, len), bench.list(polynomials));
        bench.check_strictly("interpolate-table", &[traces[0], small(8)], polynomials[0]);
        bench.check_strictly(
            "turn-coseword",
            &[polynomials[0], small(7), small(len)],
            bench.matrix(&codewords[..3]),
        );
        bench.check_strictly(
            "compute-lde",
            &[list, small(len), small(13)],
            bench.matrix(&codewords),
        );
        let joined = bench.polynomial(1, &each(&tables[1], ONE, len).concat());
        bench.check_strictly(
            "precompute-ntts",
            &[polynomials[1], small(len / 4), small(4)],
            joined,
        );
        let rows = bench.matrix(&transposed(&codewords));
        let expected =
            bench.cell(list, bench.cell(rows, bench.call("bp-build-merk-heap", &[rows])));
        bench.check_strictly(
            "compute-codeword-commitments",
            &[bench.list(traces), small(len), small(13)],
            expected,
        );
    }
}

#[test]
fn the_deep_polynomial_is_a_weighted_sum_of_quotients() {
    for (seed, tuning) in TUNINGS.into_iter().enumerate() {
        let mut bench = Bench::without(tuning, seed as u64);
        let tables = [bench.columns(3, 19), bench.columns(2, 4)];
        let pieces = [bench.terms(3, 7 * seed + 1), bench.terms(3, 5)];
        let (weights, omicrons) = (bench.terms(3, 22), bench.terms(3, 2));
        let points = [bench.general(3), bench.general(3)];

        let mut divisions = Vec::new();
        for point in points {
            for (table, &omicron) in tables.iter().zip(&omicrons) {
                for point in [point, times(point, omicron)] {
                    divisions.extend(table.iter().map(|column| (column, point)));
                }
            }
        }
        divisions.extend(pieces.iter().map(|piece| (piece, power(points[0], 2))));
        let expected =
            divisions.iter().zip(&weights).fold(vec![], |total, ((p, point), &weight)| {
                let quotient = (1..p.len()).map(|from| times(weight, value(&p[from..], *point)));
                sum(&total, &Vec::from_iter(quotient))
            });
        let noun = |p: &Vec<Element>| bench.polynomial(3, p);
        let tables = bench.list(tables.iter().map(|table| bench.matrix(table)));
        let (any, pieces) = (noun(&weights), bench.list(pieces.iter().map(noun)));
        let [point, other] = points.map(|point| bench.packing(point));
        let args = [tables, any, pieces, any, noun(&weights), noun(&omicrons), point, other];
        bench.check_strictly("compute-deep", &args, noun(&expected));
    }
}

#[test]
fn fri_commits_folds_and_opens() {
    const LEN: usize = 256;
    for (tuning, (folding, rounds)) in TUNINGS.into_iter().zip([(2, 4), (4, 2), (8, 1), (4, 2)]) {
        let mut bench = Bench::without(tuning, folding as u64);
        let (mut p, mut offset, mut len) = (bench.terms(3, 64), GENERATOR, LEN);
        let (bench, heap) = (&bench, &bench.heap);
        let omega = bench.word(pow(7, (P - 1) / LEN as u64));
        let input = heap.tuple(&[small(7), omega, small(LEN), small(4), small(2), small(folding)]);
        let args = [
            bench.polynomial(3, &values(&p, offset, len)),
            heap.parse("[2 0 0 0]").unwrap(),
            input.unwrap(),
        ];

        let (mut objects, mut hashes, mut layers) = (vec![], vec![], vec![]);
        let mut sponge = Sponge::new(Tip5::new(Tuning::default()));
        let mut push = |tag, body| {
            objects.push(bench.cell(bench.cord(tag), body));
            hashes.push(bench.call("hash-proof-data", &objects[objects.len() - 1..]));
            let hash: [Noun; 5] = heap.fields(hashes[hashes.len() - 1]).unwrap();
            sponge.absorb(&hash.map(|part| Belt::wrapping(heap.as_u64(part).unwrap())));
            sponge
        };
        for _ in 0..rounds {
            let runs =
                Vec::from_iter(values(&p, offset, len).chunks(len / folding).map(<[_]>::to_vec));
            let leaves = Vec::from_iter(transposed(&runs).iter().map(|it| bench.polynomial(3, it)));
            let tree = bench.call(
                "build-merk-heap",
                &[bench.call("zing-fpolys", &[bench.list(leaves.clone())])],
            );
            let [_depth, root, nodes] = heap.fields(tree).unwrap();
            let challenge = push("m-root", root).felt().0.map(Belt::get);
            p = p.chunks(folding).map(|run| value(run, challenge)).collect();
            (offset, len) = (power(offset, folding), len / folding);
            layers.push((leaves, root, nodes));
        }
        let last = bench.polynomial(3, &values(&p, offset, len));
        let indices = push("codeword", last).indices(2, LEN as u64, len as u64).unwrap();
        for (leaves, root, nodes) in layers {
            for at in indices.iter().map(|&index| index as usize % leaves.len()) {
                let opening =
                    bench.call("build-merk-proof", &[root, nodes, small(leaves.len() + at)]);
                push("m-path", bench.cell(leaves[at], heap.tail(opening).unwrap()));
            }
        }
        let indices = bench.list(indices.into_iter().map(Noun::direct));
        let expected = [indices, small(0), bench.list(objects), bench.list(hashes), small(0)];
        bench.check_strictly("fri-door/prove", &args, heap.tuple(&expected).unwrap());
    }
}
