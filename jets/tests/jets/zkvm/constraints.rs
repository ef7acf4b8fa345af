//! Constraints, a term and a row at a time.

use fletch_zk::{Belt, Felt, Field};

use super::inputs::*;
use super::*;

pub fn to_felt(triple: Triple) -> Felt {
    Felt(triple.map(Belt::wrapping))
}

pub fn felt_text(felt: Felt) -> String {
    packed(&felt.0.map(Belt::get))
}

impl Bench {
    /// Checks that the jet declines when any one atom of the sample is made a cell, unless the
    /// product does not depend on it.
    #[track_caller]
    pub fn check_damage(&self, name: &str, args: &[&str]) {
        let parse = |text: &&str| self.heap.parse(text).unwrap();
        let nouns = Vec::from_iter(args.iter().map(parse));
        let (product, mut declined) = (self.call(name, &nouns), 0);
        for (position, text) in args.iter().enumerate() {
            for (at, _) in
                text.match_indices(' ').filter(|(at, _)| !text[at + 1..].starts_with('['))
            {
                let end = text[at + 1..].find([' ', ']']).unwrap() + at + 1;
                let mut nouns = nouns.clone();
                nouns[position] = parse(&&*format!("{} [0 0]{}", &text[..at], &text[end..]));
                match self.try_call(name, &nouns) {
                    Ok(other) => {
                        assert!(self.heap.equal(product, other), "{name} at {at} of {text}")
                    }
                    Err(refusal) => declined += (assert_eq!(refusal, Refusal::Decline), 1).1,
                }
            }
        }
        assert!(declined > 0, "{name}");
    }
}

fn evaluate<F: Field>(
    constraint: &Constraint,
    row: &[F],
    challenges: &[u64],
    terminals: &[u64],
) -> Vec<F> {
    let lift = |word| F::from(Belt::wrapping(word));
    let sum = |terms: &Vec<Term>, inner: &[F]| {
        terms.iter().fold(F::ZERO, |sum, (coefficient, factors)| {
            sum + factors.iter().fold(lift(*coefficient), |product, &[kind, index, exponent]| {
                let at = index as usize;
                let base = match kind {
                    0 => F::ONE,
                    1 => row[at],
                    2 => lift(challenges[at]),
                    3 => lift(terminals[at]),
                    _ => inner[at],
                };
                (0..exponent).fold(product, |product, _| product * base)
            })
        })
    };
    let inner = Vec::from_iter(constraint.dependencies.iter().map(|terms| sum(terms, &[])));
    constraint.outputs.iter().map(|terms| sum(terms, &inner)).collect()
}

/// A column for each output.
fn tabulate(
    constraint: &Constraint,
    columns: &[u64],
    challenges: &[u64],
    terminals: &[u64],
) -> Vec<Vec<u64>> {
    let len = columns.len() / SYMBOLS;
    let row = |at| Vec::from_iter(columns[at..].iter().step_by(len).map(|&it| Belt::wrapping(it)));
    let rows =
        Vec::from_iter((0..len).map(|at| evaluate(constraint, &row(at), challenges, terminals)));
    (0..constraint.outputs.len()).map(|at| rows.iter().map(|row| row[at].get()).collect()).collect()
}

#[test]
fn a_constraint_at_a_point() {
    let mut bench = Bench::new(1);
    for _ in 0..300 {
        let rng = &mut bench.rng;
        let (constraint, row) = (Constraint::new(rng), felts(rng, SYMBOLS));
        let [base, challenges, terminals] = [(); 3].map(|()| belts(rng, SYMBOLS));
        let texts = [constraint.text(), bpoly(&challenges), bpoly(&terminals)];
        let check = |field, row: String, values: String| {
            bench.expect("mpeval-ultra", &[field, &texts[0], &row, &texts[1], &texts[2]], &values);
        };
        let lifted = Vec::from_iter(base.iter().map(|&word| Belt::wrapping(word)));
        let values = evaluate(&constraint, &lifted, &challenges, &terminals);
        check("%base", bpoly(&base), list(values.into_iter().map(Belt::get)));
        let lifted = Vec::from_iter(row.iter().copied().map(to_felt));
        let values = evaluate(&constraint, &lifted, &challenges, &terminals);
        check("%ext", fpoly(&row), list(values.into_iter().map(felt_text)));
    }
}

#[test]
fn a_constraint_that_the_hoon_cannot_evaluate_is_declined() {
    let (bench, values) = (Bench::new(2), bpoly(&[5]));
    let check = |factors: &[u64], coefficient: u64, expected: &str| {
        let constraint = format!("[%mega [{} {coefficient}] 0 0]", bpoly(factors));
        bench.expect("mpeval-ultra", &["%base", &constraint, &values, &values, &values], expected);
    };
    check(&[1 | 2 << 13], P - 1, &format!("[{} 0]", P - 25));
    check(&[1 | 2 << 13], P, "declines");
    check(&[1 | 2 << 13], P + 1, "declines");
    for kind in 1..8 {
        check(&[kind | 1 << 3 | 1 << 13], 1, "declines");
    }
    // These are past what a monomial can hold, and must not be mistaken for others.
    check(&[1 | 32 << 13], 1, "declines");
    check(&[1 | 1 << 13; 9], 1, "declines");
    check(&[1 | 1 << 13; 8], 1, "[390625 0]");
}

#[test]
fn a_constraint_on_every_row_at_each_tuning() {
    for switches in [&[][..], &["avx512"], &["vectors"], &["threads"]] {
        let mut bench = Bench::without(switches, 3);
        for height in [1, 1, 2, 3, 5, 8, 33, 70] {
            let rng = &mut bench.rng;
            let (constraint, columns) = (Constraint::new(rng), belts(rng, 4 * height * SYMBOLS));
            let [challenges, terminals] = [(); 2].map(|()| belts(rng, SYMBOLS));
            let outputs = tabulate(&constraint, &columns, &challenges, &terminals);
            let outputs = outputs.iter().zip(&constraint.outputs).map(|(column, terms)| {
                bpoly(if terms.iter().all(|term| term.0 == 0) { &[0] } else { column })
            });
            let args = [
                constraint.text(),
                bpoly(&columns),
                height.to_string(),
                bpoly(&challenges),
                bpoly(&terminals),
            ];
            bench.expect("mp-substitute-ultra", &args.each_ref().map(|it| &**it), &list(outputs));
        }
    }
}

/// Enough work to be shared among threads, and rows for more than one round.
#[test]
fn threads_keep_the_rows_in_order() {
    for switches in [&[][..], &["threads"]] {
        let mut bench = Bench::without(switches, 4);
        let (len, ones) = (20_004, bpoly(&[1]));
        let powers = (1..=30).map(|exponent| (1, vec![[1, 0, exponent]]));
        let constraint =
            Constraint { dependencies: vec![], outputs: vec![powers.collect()], degrees: vec![] };
        let column = belts(&mut bench.rng, len);
        let sums = column.iter().map(|&x| (0..30).fold(0, |sum, _| mul(add(sum, 1), x)));
        let [column, sums] = [column.clone(), sums.collect()].map(|words| {
            let packed = bench.heap.atom_from_words(&[&words[..], &[1]].concat()).unwrap();
            bench.cell(Noun::direct(len as u64), packed)
        });
        let [constraint, ones] = [constraint.text(), ones].map(|it| bench.heap.parse(&it).unwrap());
        let args = [constraint, column, Noun::direct(len as u64 / 4), ones, ones];
        bench.check("mp-substitute-ultra", &args, bench.list([sums]));
    }
}

/// The lists of constraints that count, with their kinds.
fn groups<'a>(
    system: &System,
    table: &'a Table,
) -> impl Iterator<Item = (usize, &'a Vec<Constraint>)> + use<'a> {
    table.constraints.iter().enumerate().take(if system.is_extra { 5 } else { 4 })
}

fn quotient_degree(kind: usize, degree: u64, height: usize) -> u64 {
    let (height, whole) = (height as u64, degree * (height as u64 - 1));
    match kind {
        _ if height == 1 => 0,
        0 | 3 => whole - 1,
        2 => whole - (height - 1),
        _ => whole.saturating_sub(height),
    }
}

/// Nothing where the Hoon's arithmetic on degrees would crash.
fn degree_bound(system: &System) -> Option<u64> {
    let mut most = 0;
    for table in &system.tables {
        for (kind, constraints) in groups(system, table) {
            for &degree in constraints.iter().flat_map(|it| &it.degrees) {
                most = most.max(quotient_degree(kind, degree, table.height));
            }
        }
    }
    (most > 0 && !most.is_power_of_two()).then(|| most.next_power_of_two() - 1)
}

fn value_at_point(system: &System) -> Option<Felt> {
    let (bound, x, mut total) = (degree_bound(system)?, to_felt(system.point), Felt::ZERO);
    for table in &system.tables {
        let row = Vec::from_iter(table.values.iter().copied().map(to_felt));
        let last = x - Belt::wrapping(pow(7, P - 1 - (P - 1) / table.height as u64)).into();
        let all = x.pow(&[table.height as u64]) - Felt::ONE;
        let mut weights = table.weights.iter().map(|&word| Belt::wrapping(word));
        for (kind, constraints) in groups(system, table) {
            let zerofier = [x - Felt::ONE, all, all * last.inverse()?, last, all][kind];
            for constraint in constraints {
                let values = evaluate(constraint, &row, &system.challenges, &table.terminals);
                for (value, &degree) in values.into_iter().zip(&constraint.degrees) {
                    let raised = x.pow(&[bound - quotient_degree(kind, degree, table.height)]);
                    let weight = raised * weights.next()? + weights.next()?.into();
                    total = total + value * weight * zerofier.inverse()?;
                }
            }
        }
    }
    Some(total)
}

fn add_term(sum: &mut Vec<u64>, power: usize, coefficient: u64) {
    sum.resize(sum.len().max(power + 1), 0);
    sum[power] = add(sum[power], coefficient);
}

/// Long division by x^`degree` - `constant`, which like the Hoon's stops when nothing is left.
fn divide(mut rest: Vec<u64>, degree: usize, constant: u64) -> Vec<u64> {
    let mut quotient = Vec::new();
    while rest.last() == Some(&0) {
        rest.pop();
    }
    while rest.iter().skip(degree).any(|&coefficient| coefficient != 0) {
        let (top, at) = (rest.pop().unwrap(), rest.len() - degree);
        add_term(&mut rest, at, mul(top, constant));
        quotient.insert(0, top);
    }
    quotient
}

fn coefficients(system: &System) -> Option<Vec<u64>> {
    let (bound, len, mut total) = (degree_bound(system)?, system.len as u64, vec![0]);
    let (back, scale) = (pow(7, P - 1 - (P - 1) / len), pow(len, P - 2));
    for table in &system.tables {
        let (last, mut weights) = (pow(table.step, P - 2), table.weights.chunks(2));
        for (kind, constraints) in groups(system, table) {
            let mut sum = Vec::new();
            for constraint in constraints {
                let outputs =
                    tabulate(constraint, &table.columns, &system.challenges, &table.terminals);
                for (values, &degree) in outputs.iter().zip(&constraint.degrees) {
                    let shift = (bound - quotient_degree(kind, degree, table.height)).max(1);
                    let weights = weights.next()?;
                    for power in 0..system.len {
                        let x = pow(back, power as u64);
                        let term =
                            mul(scale, values.iter().rfold(0, |sum, &it| add(mul(sum, x), it)));
                        add_term(&mut sum, power + shift as usize, mul(term, weights[0]));
                        add_term(&mut sum, power, mul(term, weights[1]));
                    }
                }
            }
            if kind == 2 {
                for (power, term) in std::mem::take(&mut sum).into_iter().enumerate() {
                    add_term(&mut sum, power + 1, term);
                    add_term(&mut sum, power, mul(term, P - last));
                }
            }
            let (degree, constant) = match kind {
                0 => (1, 1),
                3 => (1, last),
                _ => (table.height, 1),
            };
            for (power, term) in divide(sum, degree, constant).into_iter().enumerate() {
                add_term(&mut total, power, term);
            }
        }
    }
    Some(total)
}

/// There are more lists here than a VM remembers, and each is used twice.
#[test]
fn the_composition_polynomial_with_and_without_the_cache() {
    for switches in [&[][..], &["constraint-cache", "vectors"]] {
        let (mut bench, mut products) = (Bench::without(switches, 5), 0);
        for _ in 0..60 {
            let system = System::new(&mut bench.rng, 3);
            let expected = [
                coefficients(&system).map(|it| bpoly(&it)),
                value_at_point(&system).map(felt_text),
            ];
            products += usize::from(expected[0].is_some());
            let [whole, value] = expected.map(|text| text.unwrap_or("declines".into()));
            bench.expect("compute-composition-poly", &[&system.for_prover()], &whole);
            bench.expect("eval-composition-poly", &[&system.for_verifier()], &value);
        }
        assert!(products > 30);
        assert_eq!(
            bench.heap.interned_bytes() > Bench::new(0).heap.interned_bytes(),
            switches.is_empty()
        );
    }
}

#[test]
fn an_ill_shaped_system_is_declined() {
    let mut bench = Bench::new(6);
    let mut systems = std::iter::repeat_with(|| System::new(&mut bench.rng, 2));
    let mut system =
        systems.find(|system| system.is_extra && degree_bound(system).is_some()).unwrap();
    bench.check_damage("compute-composition-poly", &[&system.for_prover()]);
    bench.check_damage("eval-composition-poly", &[&system.for_verifier()]);
    system.point = [1, 0, 0];
    bench.expect("eval-composition-poly", &[&system.for_verifier()], "declines");
    for height in [0, 1 << 40, usize::MAX >> 1] {
        system.tables[0].height = height;
        bench.expect("compute-composition-poly", &[&system.for_prover()], "declines");
    }
}

#[test]
fn the_deep_polynomial_at_a_spot() {
    let mut bench = Bench::new(7);
    for round in 0..100 {
        let spot = Spot::new(&mut bench.rng);
        let [root, first, second] = [0, 1, 2].map(|at| to_felt(spot.points[at]));
        let mut opened = Vec::new();
        for point in [first, second] {
            for (height, row) in &spot.tables {
                let next = point * Belt::wrapping(pow(7, (P - 1) / height));
                opened.extend(
                    [point, next].iter().flat_map(|&at| row.iter().map(move |&it| (it, at))),
                );
            }
        }
        opened.extend(spot.pieces.iter().map(|&it| (it, first.pow(&[spot.pieces.len() as u64]))));
        let claims = spot.claims.iter().chain(&spot.piece_claims).zip(&spot.weights);
        let here = root.pow(&[spot.index]) * Belt::wrapping(7);
        let total =
            claims.zip(opened).fold(Felt::ZERO, |total, ((&claim, &weight), (value, at))| {
                total
                    + to_felt(weight)
                        * (to_felt([value, 0, 0]) - to_felt(claim))
                        * (here - at).inverse().unwrap()
            });
        bench.expect("evaluate-deep", &[&spot.text()], &felt_text(total));
        if round < 5 {
            bench.check_damage("evaluate-deep", &[&spot.text()]);
        }
    }
}

#[test]
fn openings_hold_only_if_each_does() {
    let mut bench = Bench::new(8);
    for _ in 0..40 {
        let (count, false_one) = (bench.rng.usize(..12), bench.rng.usize(..24));
        let claims = Vec::from_iter((0..count).map(|at| {
            let depth = bench.rng.u32(..5);
            let axis = bench.rng.u64(1 << depth..2 << depth);
            let digests = Vec::from_iter((0..=depth).map(|_| belts(&mut bench.rng, 5)));
            let tuple = |words: &Vec<u64>| {
                bench.heap.tuple(&Vec::from_iter(words.iter().map(|&it| bench.word(it))))
            };
            let digests = Vec::from_iter(digests.iter().map(|words| tuple(words).unwrap()));
            let root =
                digests[1..].iter().enumerate().fold(digests[0], |node, (level, &sibling)| {
                    let halves =
                        if axis >> level & 1 == 0 { [node, sibling] } else { [sibling, node] };
                    bench.call("hash-ten-cell", &halves)
                });
            let axis = Noun::direct(if at == false_one { axis * 2 } else { axis });
            bench.heap.tuple(&[digests[0], axis, root, bench.list(digests[1..].to_vec())]).unwrap()
        }));
        let claims = bench.list(claims);
        bench.check("verify-merk-proofs", &[claims, bench.word(P)], Noun::flag(false_one >= count));
    }
    let claim = |word| format!("[[[1 2 3 4 {word}] 1 [1 2 3 4 {word}] 0] 0]");
    bench.expect("verify-merk-proofs", &[&claim(P), "0"], "declines");
    bench.check_damage("verify-merk-proofs", &[&claim(P - 1), "0"]);
}
