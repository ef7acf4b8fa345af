//! The prover's tables, with every tree walked afresh.

use fletch_zk::{Belt, Felt, Field};

use super::constraints::{felt_text, to_felt};
use super::inputs::*;
use super::*;

/// The size, the Dyck word and the leaves.
type Print = [Felt; 3];

const NOTHING: Print = [Felt::ONE, Felt::ZERO, Felt::ZERO];

fn lift(word: u64) -> Felt {
    Belt::wrapping(word).into()
}

fn dot(a: &[Felt], b: &[Felt]) -> Felt {
    a.iter().zip(b).fold(Felt::ZERO, |sum, (&a, &b)| sum + a * b)
}

fn over(felt: Felt) -> Felt {
    felt.inverse().unwrap_or(Felt::ZERO)
}

fn spell(bench: &Bench, noun: Noun, word: &mut Vec<u64>, leaves: &mut Vec<u64>) {
    let Some((head, tail)) = bench.heap.cell(noun) else {
        return leaves.push(bench.heap.as_u64(noun).unwrap());
    };
    for (letter, half) in [(0, head), (1, tail)] {
        word.push(letter);
        spell(bench, half, word, leaves);
    }
}

fn print(bench: &Bench, noun: Noun, point: Felt) -> Print {
    let (mut word, mut leaves) = (Vec::new(), Vec::new());
    spell(bench, noun, &mut word, &mut leaves);
    let horner = |words: &[u64]| words.iter().fold(Felt::ZERO, |sum, &it| sum * point + lift(it));
    [point.pow(&[leaves.len() as u64]), horner(&word), horner(&leaves)]
}

#[test]
fn a_tree_is_three_polynomials() {
    let mut bench = Bench::new(1);
    for _ in 0..200 {
        let (tree, point) = (noun(&mut bench.rng, 5), felts(&mut bench.rng, 1)[0]);
        let parts = print(&bench, bench.heap.parse(&tree).unwrap(), to_felt(point)).map(felt_text);
        bench.expect(
            "build-tree-data",
            &[&tree, &packed(&point)],
            &format!("[{} {tree}]", parts.join(" ")),
        );
    }
    for (leaf, point) in
        [(P, [1, 2, 3]), (P + 1, [1, 2, 3]), (1, [0; 3]), (1, [1, P, 3]), (1, [1, 0, 3])]
    {
        bench.expect("build-tree-data", &[&format!("[1 {leaf}]"), &packed(&point)], "declines");
    }
}

#[test]
fn a_deep_and_shared_tree_is_walked_once() {
    let (bench, point) = (Bench::new(2), Belt::wrapping(3));
    let tree = (0..100_000).fold(Noun::ZERO, |tree, _| bench.cell(tree, tree));
    let data =
        bench.call("build-tree-data", &[tree, bench.heap.parse(&packed(&[3, 0, 0])).unwrap()]);
    let size = (0..100_000).fold(point, |size, _| size * size);
    let size = bench.heap.parse(&felt_text(size.into())).unwrap();
    assert!(bench.heap.equal(bench.heap.head(data).unwrap(), size));
}

/// A run, and the challenges of both rounds.
struct Trial {
    bench: Bench,
    run: String,
    drawn: Vec<Felt>,
}

impl Trial {
    fn new(seed: u64) -> Trial {
        let mut bench = Bench::new(seed);
        let (run, drawn) = (run(&mut bench.rng), felts(&mut bench.rng, 26));
        Trial { bench, run, drawn: drawn.into_iter().map(to_felt).collect() }
    }

    /// The challenges that the Hoon calls by these letters, with `*`, `B` and `G` for the Greek.
    fn named(&self, letters: &str) -> Vec<Felt> {
        letters
            .chars()
            .map(|it| self.drawn["abcdefgpqrstu*jklmnowxyzBG".find(it).unwrap()])
            .collect()
    }

    fn print(&self, noun: Noun) -> Print {
        print(&self.bench, noun, self.named("*")[0])
    }

    fn fields(&self) -> [Noun; 5] {
        self.bench.heap.fields(self.bench.heap.parse(&self.run).unwrap()).unwrap()
    }

    /// Checks an arm, whose product has the `header` and `rows`.
    #[track_caller]
    fn check(&self, name: &str, table: &str, header: &str, rows: &[Vec<Felt>]) {
        let words =
            |felts: &[Felt]| Vec::from_iter(felts.iter().flat_map(|it| it.0.map(Belt::get)));
        let drawn = list(words(&self.drawn[..if name.ends_with("mega-extend") { 26 } else { 14 }]));
        let cells = packed(&words(&rows.concat()));
        let expected = format!("[{header} {} {} {cells}]", 3 * rows[0].len(), rows.len());
        self.bench.expect(name, &[table, &drawn, &self.run], &expected);
        for drawn in [format!("[1 {drawn}]"), format!("[{P}{}", &drawn[drawn.find(' ').unwrap()..])]
        {
            self.bench.expect(name, &[table, &drawn, &self.run], "declines");
        }
        self.bench.expect(name, &["[0 1 0 0]", &drawn, &self.run], "declines");
        self.bench.expect(name, &[table, &drawn, "[[0 0] 0]"], "declines");
    }

    /// Each row's operation and its 18 trees.
    fn steps(&self) -> Vec<(u64, Vec<Print>)> {
        // Which trees are the calls that an operation makes. Digits take from the queue.
        const CALLS: [&str; 10] =
            ["", "", "sb0sc101e", "st0", "st0", "sb0sc1", "s01sb2", "0cesb0", "0cesb1", "sh0st1"];
        let (heap, mut steps) = (&self.bench.heap, Vec::new());
        let mut queue = &Vec::from_iter(heap.items(self.fields()[0]))[..];
        while let [subject, formula, product, rest @ ..] = queue {
            let op = heap.head(*formula).unwrap().as_direct().unwrap_or(9);
            let tree = |name: char| match (name.to_digit(10), name) {
                (Some(at), _) => rest[at as usize],
                (_, 's') => *subject,
                (_, 'e') => *product,
                _ => heap
                    .slot(
                        *formula,
                        Noun::direct([1, 2, 3, 6, 7, 14, 15]["fhtbcyn".find(name).unwrap()]),
                    )
                    .unwrap(),
            };
            let (calls, parts) = (CALLS[op as usize], [2, 2, 4, 2, 2, 4, 6, 4, 4, 2][op as usize]);
            let names = format!("sfe{calls:.<9}{:.<6}", &"htbcyn"[..parts]);
            let trees =
                names.chars().map(|it| if it == '.' { NOTHING } else { self.print(tree(it)) });
            steps.push((op, trees.collect()));
            queue = &rest["012".chars().filter(|&digit| calls.contains(digit)).count()..];
        }
        steps
    }

    fn decode(&self, trees: [Print; 3]) -> Felt {
        over(self.named("G")[0] - dot(trees.as_flattened(), &self.named("jklmnowxy")))
    }

    fn place(&self, tree: Print, axis: Felt) -> Felt {
        dot(&[&tree[..], &[axis]].concat(), &self.named("jklm"))
    }
}

#[test]
fn the_compute_table() {
    let (table, header) = ("[0 11 9 0]", format!("[%compute {P} 11 165 18 194 1]"));
    for seed in 0..40 {
        let trial = Trial::new(seed);
        let (steps, [z, alf, pole]) = (trial.steps(), [0, 1, 2].map(|at| trial.named("z*B")[at]));
        let mut extended = Vec::from_iter(steps.iter().map(|(_, trees)| {
            let parts = trees.iter().flat_map(|&[size, dyck, leaf]| [size, leaf, dyck]);
            Vec::from_iter(parts.chain([over(trees[12][0] * trees[14][0] * trees[15][0])]))
        }));
        extended.resize(9, vec![Felt::ZERO; 55]);

        let call = |trees: &[Print]| {
            dot(&[0, 1, 2].map(|at| dot(&trees[at], &trial.named("jkl"))), &trial.named("mno"))
        };
        let (mut mega, mut top, mut stack) = (Vec::new(), 1, z * call(&steps[0].1));
        let (mut decodes, mut reads, abc) = (Felt::ZERO, Felt::ZERO, trial.named("abc"));
        for (line, (op, trees)) in (1..).zip(&steps) {
            let witness = over(match op {
                0 => trees[13][2] - Felt::ONE,
                3 => alf - trees[5][0],
                5 => dot(&trees[5], &abc) - dot(&trees[8], &abc) + Felt::ONE - trees[2][2],
                8 => trees[0][0] * trees[8][0],
                9 => trees[5][0] * trees[8][0],
                _ => Felt::ONE,
            });
            mega.push(vec![z.pow(&[line]), witness, z.pow(&[top]), stack, decodes, reads]);
            stack = stack - call(trees) * z.pow(&[line]);
            for at in (1..4).filter(|&at| trees[3 * at] != NOTHING) {
                stack = stack + call(&trees[3 * at..]) * z.pow(&[top + at as u64]);
            }
            top += [0, 0, 3, 1, 1, 2, 2, 2, 4, 2][*op as usize];
            for (whole, at) in
                [(1, 12), (13, 14), (15, 16)].into_iter().filter(|it| trees[it.1] != NOTHING)
            {
                decodes = decodes + trial.decode([trees[whole], trees[at], trees[at + 1]]);
            }
            if *op == 0 && trees[13] != trial.print(Noun::direct(1)) {
                reads =
                    reads + over(pole - dot(&trees[0], &abc) - trial.place(trees[2], trees[13][2]));
            }
        }
        // Padding counts back down, and must not reach the first line.
        let short = format!("[0 11 {} 0]", steps.len() * 2);
        for line in (2..=steps.len() as u64 + 1).rev().map(|line| z.pow(&[line])) {
            mega.push(vec![line, over(z - line), z.pow(&[top]), stack, decodes, reads]);
        }
        for version in ["v0-v1", "v2"] {
            trial.check(
                &format!("compute-table-{version}/funcs/extend"),
                table,
                &header,
                &extended,
            );
            trial.check(
                &format!("compute-table-{version}/funcs/mega-extend"),
                &short,
                &header,
                &mega,
            );
        }
    }
}

#[test]
fn the_memory_table() {
    for (seed, &(version, extra)) in (0..40).zip([("v0-v1", 3), ("v2", 0)].iter().cycle()) {
        let mut trial = Trial::new(seed);
        let width = 44 + extra;
        let cells = memory_rows(&mut trial.bench.rng, 5, width);
        let header = format!("[%memory {P} 14 {} 24 {} 1]", 30 + extra, 68 + extra);
        let (heap, [.., subject, formula]) = (&trial.bench.heap, trial.fields());
        let compressed = dot(&trial.print(subject), &trial.named("abc"));

        let (mut level, mut forks) = (vec![subject, formula], Vec::new());
        while !level.is_empty() {
            let split = |noun| heap.cell(noun).map(|(head, tail)| [noun, head, tail]);
            let found = Vec::from_iter(level.into_iter().filter_map(split));
            forks.extend(found.iter().map(|fork| fork.map(|noun| trial.print(noun))));
            level = found.iter().flat_map(|fork| &fork[1..]).copied().collect();
        }
        forks.resize(16, [[Felt::ZERO; 3]; 3]);
        let first = [if subject.is_cell() { compressed } else { Felt::ZERO }];
        let extended = Vec::from_iter(forks.iter().map(|fork| {
            let product =
                fork.iter().fold(Felt::ONE, |product, tree| product * (tree[0] - Felt::ONE));
            [&first[..extra / 3], fork.as_flattened(), &[over(product)]].concat()
        }));
        trial.check(
            &format!("memory-table-{version}/funcs/extend"),
            "[0 14 16 0]",
            &header,
            &extended,
        );

        let felt = |row: &[u64], at: usize| to_felt([row[at], row[at + 1], row[at + 2]]);
        let tree =
            |row: &[u64], half: usize| [0, 3, 6].map(|at| felt(row, 14 + extra + 9 * half + at));
        let place = |row: &[u64], half: usize| {
            let axis = if half == 0 || row[1] == 0 { row[1] } else { 2 * row[1] + half as u64 - 1 };
            trial.place(tree(row, half), lift(axis))
        };
        let input = if extra > 0 { felt(&cells, 14) } else { compressed };
        let (z, pole) = (trial.named("z")[0], trial.named("B")[0]);
        let roots = cells.chunks(width).take(1 + usize::from(subject.is_cell()));
        let mut owed = Vec::from_iter(roots.map(|row| place(row, 0)));
        let (mut paid, mut mega, mut decodes, mut reads) = (vec![], vec![], Felt::ZERO, Felt::ZERO);
        let powers = Vec::from_iter(z.powers().skip(1).take(16));
        for row in cells.chunks(width) {
            let queue = dot(&owed, &powers) - dot(&paid, &powers);
            let state = [powers[paid.len()], powers[owed.len() - 1], queue, over(queue)];
            let [a, b] = ["jklm", "nowx"].map(|names| dot(&state, &trial.named(names)));
            let rest = [queue * over(queue), decodes, reads, a * b * (a + b) * over(queue)];
            mega.push([state, rest].concat());
            paid.push(place(row, 0));
            decodes = decodes + trial.decode([0, 1, 2].map(|half| tree(row, half))) * lift(row[10]);
            for half in 0..3 {
                if half > 0 && row[5 + half] != 0 {
                    owed.push(place(row, half));
                } else {
                    reads = reads + over(pole - input - place(row, half)) * lift(row[11 + half]);
                }
            }
        }
        let table = format!("[0 {width} 5 {}]", packed(&cells));
        trial.check(&format!("memory-table-{version}/funcs/mega-extend"), &table, &header, &mega);
    }
}
