//! Seeded constraints and runs, and the text of their nouns. The conformance tests use them too.

use fastrand::Rng;

const P: u64 = 0xffff_ffff_0000_0001;

/// The columns, the challenges and the terminals that a constraint may read.
pub const SYMBOLS: usize = 4;

pub type Triple = [u64; 3];

/// An element of the base field, now and then at an edge of it.
pub fn belt(rng: &mut Rng) -> u64 {
    [0, 1, 1 << 63, P - 1].get(rng.usize(..16)).copied().unwrap_or(rng.u64(..P))
}

pub fn belts(rng: &mut Rng, len: usize) -> Vec<u64> {
    (0..len).map(|_| belt(rng)).collect()
}

/// Only their constants are ever at an edge. A jet declines to invert some elements with a zero
/// coefficient, since the Hoon's `+finv` is wrong for them.
pub fn felts(rng: &mut Rng, len: usize) -> Vec<Triple> {
    (0..len).map(|_| [belt(rng), rng.u64(1..P), rng.u64(1..P)]).collect()
}

pub fn packed(words: &[u64]) -> String {
    words.iter().rev().fold("0x1".into(), |text, word| format!("{text}{word:016x}"))
}

pub fn bpoly(words: &[u64]) -> String {
    format!("[{} {}]", words.len(), packed(words))
}

pub fn fpoly(felts: &[Triple]) -> String {
    format!("[{} {}]", felts.len(), packed(felts.as_flattened()))
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: String = items.into_iter().map(|item| item.to_string() + " ").collect();
    if items.is_empty() { "0".into() } else { format!("[{items}0]") }
}

/// A coefficient, and the type, index and exponent of each factor.
pub type Term = (u64, Vec<[u64; 3]>);

fn polynomial(rng: &mut Rng, least: usize, dependencies: usize) -> Vec<Term> {
    let factor = |rng: &mut Rng| match rng.u64(..5) {
        4 if dependencies > 0 => [4, rng.u64(..dependencies as u64), rng.u64(1..3)],
        0 => [0, 0, 0],
        kind => [kind % 3 + 1, rng.u64(..SYMBOLS as u64), rng.u64(1..3).pow(rng.u32(1..3))],
    };
    let term = |rng: &mut Rng| (belt(rng), (0..rng.usize(1..5)).map(|_| factor(rng)).collect());
    let terms: Vec<Term> = (0..rng.usize(least..5)).map(|_| term(rng)).collect();
    if least > 0 && terms.iter().all(|term| term.0 == 0) { vec![(1, vec![[0; 3]])] } else { terms }
}

/// The Hoon only walks a polynomial's map, so any tree will do.
fn tree(terms: &[Term]) -> String {
    let Some(((coefficient, factors), rest)) = terms.split_first() else { return "0".into() };
    let words = factors.iter().map(|[kind, index, exponent]| kind | index << 3 | exponent << 13);
    let (left, right) = rest.split_at(rest.len() / 2);
    format!("[[{} {coefficient}] {} {}]", bpoly(&Vec::from_iter(words)), tree(left), tree(right))
}

pub struct Constraint {
    pub dependencies: Vec<Vec<Term>>,
    pub outputs: Vec<Vec<Term>>,
    /// What is claimed for each output. It need not be true.
    pub degrees: Vec<u64>,
}

impl Constraint {
    pub fn new(rng: &mut Rng) -> Constraint {
        let inner = if rng.bool() { 0 } else { rng.usize(1..3) };
        let outer = if inner == 0 { 1 } else { rng.usize(..3) };
        Constraint {
            dependencies: (0..inner).map(|_| polynomial(rng, 1, 0)).collect(),
            outputs: (0..outer).map(|_| polynomial(rng, 0, inner)).collect(),
            degrees: (0..outer).map(|_| rng.u64(1..5)).collect(),
        }
    }

    pub fn text(&self) -> String {
        let trees = |polynomials: &[Vec<Term>]| list(polynomials.iter().map(|it| tree(it)));
        match self.dependencies.len() {
            0 => format!("[%mega {}]", tree(&self.outputs[0])),
            _ => format!("[%comp {} {}]", trees(&self.dependencies), trees(&self.outputs)),
        }
    }
}

pub struct Table {
    pub height: usize,
    pub step: u64,
    /// Those for the boundary, rows, transitions and the terminal, and the extra ones.
    pub constraints: [Vec<Constraint>; 5],
    pub weights: Vec<u64>,
    pub terminals: Vec<u64>,
    /// The prover's values of each column.
    pub columns: Vec<u64>,
    /// The verifier's.
    pub values: Vec<Triple>,
}

/// What a composition polynomial is made from.
pub struct System {
    pub tables: Vec<Table>,
    /// The prover's values of a column.
    pub len: usize,
    pub challenges: Vec<u64>,
    pub point: Triple,
    pub is_extra: bool,
}

impl System {
    /// One or two tables, of at most 2^`most` rows.
    pub fn new(rng: &mut Rng, most: u32) -> System {
        let heights = [1 << rng.u32(..=most), 1 << rng.u32(2..=most)];
        let heights = &heights[rng.usize(..2)..];
        let len = 4 * heights.iter().max().unwrap();
        let table = |rng: &mut Rng, height| Table {
            height,
            step: rng.u64(1..P),
            constraints: [(); 5]
                .map(|()| (0..rng.usize(..3)).map(|_| Constraint::new(rng)).collect()),
            weights: belts(rng, 40),
            terminals: belts(rng, SYMBOLS),
            columns: belts(rng, SYMBOLS * len),
            values: felts(rng, SYMBOLS),
        };
        let tables = heights.iter().map(|&height| table(rng, height)).collect();
        let (challenges, point) = (belts(rng, SYMBOLS), felts(rng, 1)[0]);
        System { tables, len, challenges, point, is_extra: rng.bool() }
    }

    fn list(&self, item: impl Fn(&Table) -> String) -> String {
        list(self.tables.iter().map(item))
    }

    fn map(&self, value: impl Fn(&Table) -> String) -> String {
        let entries = self.tables.iter().enumerate().rev();
        entries
            .fold("0".into(), |left, (key, table)| format!("[[{key} {}] {left} 0]", value(table)))
    }

    /// The heights, the constraints, their counts, the weights, the terminals and the challenges.
    fn parts(&self) -> [String; 6] {
        let by_kind = |part: &dyn Fn(&[Constraint]) -> String| {
            self.map(|table| {
                format!("[{}]", table.constraints.each_ref().map(|it| part(it)).join(" "))
            })
        };
        let data = |it: &Constraint| format!("[{} {}]", it.text(), list(&it.degrees));
        [
            self.list(|table| table.height.to_string()),
            by_kind(&|constraints| list(constraints.iter().map(data))),
            by_kind(&|all| all.iter().map(|it| it.degrees.len()).sum::<usize>().to_string()),
            self.map(|table| bpoly(&table.weights)),
            self.list(|table| bpoly(&table.terminals)),
            bpoly(&self.challenges),
        ]
    }

    /// The sample of `+compute-composition-poly`.
    pub fn for_prover(&self) -> String {
        let [heights, constraints, counts, weights, terminals, challenges] = self.parts();
        let steps = bpoly(&Vec::from_iter(self.tables.iter().map(|table| table.step)));
        let (columns, flag) = (self.list(|table| bpoly(&table.columns)), u8::from(!self.is_extra));
        format!(
            "[{steps} {heights} {columns} {constraints} {counts} {weights} {challenges} {terminals} {flag}]"
        )
    }

    /// The sample of `+eval-composition-poly`.
    pub fn for_verifier(&self) -> String {
        let [heights, constraints, counts, weights, terminals, challenges] = self.parts();
        let values =
            fpoly(&Vec::from_iter(self.tables.iter().flat_map(|table| table.values.clone())));
        let (point, flag) = (packed(&self.point), u8::from(!self.is_extra));
        let widths = self.list(|_| (SYMBOLS / 2).to_string());
        format!(
            "[{values} {heights} {constraints} {counts} {terminals} {weights} {challenges} {point} {widths} {flag}]"
        )
    }
}

/// What `+evaluate-deep` is given.
pub struct Spot {
    /// The height of each table, and its part of the row.
    pub tables: Vec<(u64, Vec<u64>)>,
    pub pieces: Vec<u64>,
    pub claims: Vec<Triple>,
    pub piece_claims: Vec<Triple>,
    pub weights: Vec<Triple>,
    pub index: u64,
    /// The root of unity, and the two points of the claims.
    pub points: Vec<Triple>,
}

impl Spot {
    pub fn new(rng: &mut Rng) -> Spot {
        let table = |rng: &mut Rng, width| (1 << rng.u32(..33), belts(rng, width));
        let (widths, pieces) = ([rng.usize(1..4), rng.usize(..4)], rng.usize(..5));
        let claims = 4 * (widths[0] + widths[1]);
        Spot {
            tables: widths.map(|width| table(rng, width)).into(),
            pieces: belts(rng, pieces),
            claims: felts(rng, claims),
            piece_claims: felts(rng, pieces),
            weights: felts(rng, claims + pieces),
            index: rng.u64(..1 << 20),
            points: felts(rng, 3),
        }
    }

    pub fn text(&self) -> String {
        let Spot { tables, pieces, claims, piece_claims, weights, index, points } = self;
        let fields = [
            fpoly(claims),
            fpoly(piece_claims),
            list(tables.iter().flat_map(|table| &table.1)),
            list(pieces),
            pieces.len().to_string(),
            fpoly(weights),
            list(tables.iter().map(|table| table.0)),
            list(tables.iter().map(|table| table.1.len())),
            packed(&points[0]),
            index.to_string(),
            packed(&points[1]),
            packed(&points[2]),
        ];
        format!("[{}]", fields.join(" "))
    }
}

/// A noun whose atoms are in the field.
pub fn noun(rng: &mut Rng, depth: u32) -> String {
    if rng.u32(..=depth) == 0 {
        return belt(rng).to_string();
    }
    format!("[{} {}]", noun(rng, depth - 1), noun(rng, depth - 1))
}

/// A `$fock-return` of under 8 steps and 16 forks. It has the right shape, though it is no true run.
pub fn run(rng: &mut Rng) -> String {
    let mut queue = Vec::new();
    for _ in 0..rng.usize(1..8) {
        let op = rng.usize(..11);
        let head = if op == 10 { format!("[{} 0]", noun(rng, 1)) } else { op.to_string() };
        let parts = (0..[1, 1, 2, 1, 1, 2, 3, 2, 2, 1, 1][op]).map(|_| noun(rng, 1));
        let formula = format!("[{head} {}]", Vec::from_iter(parts).join(" "));
        let formula = if op == 0 && rng.bool() { "[0 1]".into() } else { formula };
        queue.extend([noun(rng, 2), formula, noun(rng, 2)]);
        queue.extend((0..[0, 0, 2, 1, 1, 2, 3, 1, 2, 2, 2][op]).map(|_| noun(rng, 2)));
    }
    format!("[{} 0 0 {} {}]", list(queue), noun(rng, 3), noun(rng, 3))
}

/// The rows of a memory table that has been extended once. They describe no true tree.
pub fn memory_rows(rng: &mut Rng, height: usize, width: usize) -> Vec<u64> {
    let cell = |at| match at % width {
        1 => rng.u64(..3) * rng.u64(..P / 4),
        6 | 7 => rng.u64(..2),
        _ => belt(rng),
    };
    (0..height * width).map(cell).collect()
}
