//! The arms that extend the prover's tables with columns that depend on challenges.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult};
use fletch_zk::trace::compute::{self, CONS, Step};
use fletch_zk::trace::memory::{self, BASE_WIDTH, Row};
use fletch_zk::trace::{Fingerprint, FirstRound, Point, SecondRound};
use fletch_zk::{Belt, Felt, Field};

use super::convert::{belt, felt, felt_noun, list_of, pack, unpack};
use super::summaries::Summaries;
use crate::limits::afford;
use crate::operands::{direct, pair, uncons};

pub static FAMILY: Family = family!("tables",
    [UTILS "constraint-util"] {
        "build-tree-data" [12, 13] Pure => build_tree_data,
    },
    [PEN "compute-table-v0-v1/funcs"] {
        "extend" [12, 26, 27] Pure => extend_compute,
        "mega-extend" [12, 26, 27] Pure => mega_extend_compute,
    },
    [PEN "compute-table-v2/funcs"] {
        "extend" [12, 26, 27] Pure => extend_compute,
        "mega-extend" [12, 26, 27] Pure => mega_extend_compute,
    },
    [PEN "memory-table-v0-v1/funcs"] {
        "extend" [12, 26, 27] Pure => extend_memory::<true>,
        "mega-extend" [12, 26, 27] Pure => mega_extend_memory::<true>,
    },
    [PEN "memory-table-v2/funcs"] {
        "extend" [12, 26, 27] Pure => extend_memory::<false>,
        "mega-extend" [12, 26, 27] Pure => mega_extend_memory::<false>,
    }
);

/// More than is needed outside the heap for a row of either table.
const ROW_BYTES: u64 = 4096;

/// Fingerprints nouns, each shared part once.
struct Fingerprinter<'a> {
    heap: &'a Heap,
    point: Point,
    known: Summaries<Fingerprint>,
}

impl Fingerprinter<'_> {
    fn new(heap: &Heap, point: Point) -> Fingerprinter<'_> {
        Fingerprinter { heap, point, known: Summaries::new(1) }
    }

    fn each<const N: usize>(&mut self, nouns: [Noun; N]) -> Result<[Fingerprint; N], Refusal> {
        let mut fingerprints = [Fingerprint::EMPTY; N];
        for (fingerprint, noun) in fingerprints.iter_mut().zip(nouns) {
            *fingerprint = self.of(noun)?;
        }
        Ok(fingerprints)
    }

    fn of(&mut self, tree: Noun) -> Result<Fingerprint, Refusal> {
        let Fingerprinter { heap, point, known } = self;
        let leaf = |leaf| Ok(point.leaf(belt(heap, leaf)?));
        known.of(heap, tree, leaf, |left, right| point.fork(left, right))
    }
}

fn build_tree_data(heap: &Heap, [tree, point]: [Noun; 2]) -> JetResult {
    let point = Point::new(felt(heap, point)?).ok_or(Decline)?;
    let Fingerprint { size, dyck, leaf } = Fingerprinter::new(heap, point).of(tree)?;
    Ok(heap.tuple(&[
        felt_noun(heap, size)?,
        felt_noun(heap, dyck)?,
        felt_noun(heap, leaf)?,
        tree,
    ])?)
}

/// A round of challenges, from the list of their coefficients.
fn challenges<T>(heap: &Heap, list: Noun, round: fn(&[Felt]) -> Option<T>) -> Result<T, Refusal> {
    let belts = list_of(heap, list, belt)?;
    round(Felt::from_belts(&belts)).filter(|_| belts.len() % Felt::DEGREE == 0).ok_or(Decline)
}

/// The number of rows in a `$table-mary`.
fn height(heap: &Heap, table: Noun) -> Result<usize, Refusal> {
    let [_header, _width, height, _cells] = heap.fields(table).ok_or(Decline)?;
    let height =
        Some(direct(height)?).filter(|height| (1..1 << 32).contains(height)).ok_or(Decline)?;
    afford(heap, height, ROW_BYTES)?;
    Ok(height as usize)
}

/// A table's name, and the base field columns of each of its three stages.
struct Header(&'static str, [usize; 3]);

impl Header {
    const COMPUTE: Header =
        Header("compute", [11, 3 * compute::EXTENDED_WIDTH, 3 * compute::MEGA_WIDTH]);

    const fn memory(has_subject: bool) -> Header {
        let extended = memory::EXTENDED_WIDTH + has_subject as usize;
        Header("memory", [BASE_WIDTH, 3 * extended, 3 * memory::MEGA_WIDTH])
    }

    /// The `$table-mary` with these rows of a `stage`.
    fn table(self, heap: &Heap, stage: usize, rows: Option<Vec<Felt>>) -> JetResult {
        let (Header(name, widths), rows) = (self, rows.ok_or(Decline)?);
        let (cells, number) = (Felt::as_belts(&rows), |it: usize| Noun::direct(it as u64));
        let counts = [widths[0], widths[1], widths[2], widths.iter().sum(), 1].map(number);
        let header =
            heap.prepend(&[Noun::term(name), heap.atom(Belt::MODULUS)?], heap.tuple(&counts)?)?;
        let [width, height] = [widths[stage], cells.len() / widths[stage]].map(number);
        Ok(heap.tuple(&[header, width, height, pack(heap, cells)?])?)
    }
}

/// The steps in a `$fock-return`, if there are at most `height`.
///
/// Its queue gives the subject, formula and product of each, then whatever else its operation made.
fn steps(heap: &Heap, run: Noun, point: Point, height: usize) -> Result<Vec<Step>, Refusal> {
    let (mut queue, _) = pair(heap, run)?;
    let (mut trees, mut steps) = (Fingerprinter::new(heap, point), Vec::new());
    while uncons(heap, queue)?.is_some() {
        let mut next = || pair(heap, queue).map(|(item, rest)| (item, queue = rest).0);
        let [subject, formula, product] = [next()?, next()?, next()?];
        let (head, tail) = pair(heap, formula)?;
        let op = if head.is_cell() { CONS } else { direct(head)? };
        let mut splits = vec![(head, tail)];
        for _ in 0..usize::from(matches!(op, 2 | 5..=8)) + usize::from(op == 6) {
            splits.push(pair(heap, splits[splits.len() - 1].1)?);
        }
        let (b, c) = splits[splits.len().min(2) - 1];
        let needs = match op {
            0 | 1 => vec![],
            2 => {
                let [first, second] = [next()?, next()?];
                vec![[subject, b, first], [subject, c, second], [first, second, product]]
            }
            3 | 4 => vec![[subject, tail, next()?]],
            5 | CONS => vec![[subject, b, next()?], [subject, c, next()?]],
            6 => vec![[subject, next()?, next()?], [subject, b, next()?]],
            7 => next().map(|first| vec![[first, c, product], [subject, b, first]])?,
            8 => vec![[next()?, c, product], [subject, b, next()?]],
            _ => return Err(Decline),
        };
        if steps.len() == height {
            return Err(Decline);
        }
        let splits = splits.into_iter().map(|(head, tail)| trees.each([head, tail]));
        steps.push(Step {
            op,
            splits: splits.collect::<Result<_, _>>()?,
            call: trees.each([subject, formula, product])?,
            needs: needs.into_iter().map(|call| trees.each(call)).collect::<Result<_, _>>()?,
            reads: op == 0 && tail != Noun::direct(1),
        });
    }
    Ok(steps)
}

fn extend_compute(heap: &Heap, [table, drawn, run]: [Noun; 3]) -> JetResult {
    let (height, drawn) = (height(heap, table)?, challenges(heap, drawn, FirstRound::new)?);
    let steps = steps(heap, run, drawn.point, height)?;
    Header::COMPUTE.table(heap, 1, compute::extend(&steps, height))
}

fn mega_extend_compute(heap: &Heap, [table, drawn, run]: [Noun; 3]) -> JetResult {
    let (height, drawn) = (height(heap, table)?, challenges(heap, drawn, SecondRound::new)?);
    let steps = steps(heap, run, drawn.first.point, height)?;
    Header::COMPUTE.table(heap, 2, compute::mega_extend(&steps, height, &drawn))
}

/// The subject and the formula of a `$fock-return`.
fn roots(heap: &Heap, run: Noun) -> Result<[Noun; 2], Refusal> {
    let [_queue, _reads, _decodes, subject, formula] = heap.fields(run).ok_or(Decline)?;
    Ok([subject, formula])
}

fn extend_memory<const HAS_SUBJECT: bool>(
    heap: &Heap,
    [table, drawn, run]: [Noun; 3],
) -> JetResult {
    let (height, drawn) = (height(heap, table)?, challenges(heap, drawn, FirstRound::new)?);
    let (roots, mut trees) = (roots(heap, run)?, Fingerprinter::new(heap, drawn.point));
    let (mut cells, mut forks) =
        (Vec::from_iter(roots.into_iter().filter(|it| it.is_cell())), Vec::new());
    // One fork too many is enough to be refused.
    while let Some(&cell) = cells.get(forks.len()).filter(|_| forks.len() <= height) {
        let (head, tail) = pair(heap, cell)?;
        cells.extend([head, tail].into_iter().filter(|half| half.is_cell()));
        forks.push(trees.each([cell, head, tail])?);
    }
    let subject = if roots[0].is_cell() { forks[0][0] } else { Fingerprint::default() };
    let subject = HAS_SUBJECT.then(|| subject.compress(drawn.subject));
    Header::memory(HAS_SUBJECT).table(heap, 1, memory::extend(&forks, height, subject))
}

fn mega_extend_memory<const HAS_SUBJECT: bool>(
    heap: &Heap,
    [table, drawn, run]: [Noun; 3],
) -> JetResult {
    let (height, drawn) = (height(heap, table)?, challenges(heap, drawn, SecondRound::new)?);
    let [_, width, _, cells] = heap.fields(table).ok_or(Decline)?;
    let (width, header @ Header(_, [base, extended, _])) =
        (direct(width)?, Header::memory(HAS_SUBJECT));
    if (width as usize) < base + extended || height < 2 {
        return Err(Decline);
    }
    let cells = unpack(heap, cells, width.saturating_mul(height as u64))?;
    let fingerprints = base + 3 * usize::from(HAS_SUBJECT);
    let rows = cells.chunks(width as usize).map(|row| {
        let felts = Felt::from_belts(&row[fingerprints..base + extended]);
        Some(Row::new(row.first_chunk()?, felts.first_chunk()?))
    });
    let (rows, [subject, _]) =
        (rows.collect::<Option<Vec<_>>>().ok_or(Decline)?, roots(heap, run)?);
    let compressed = if HAS_SUBJECT {
        Felt([0, 1, 2].map(|at| cells[base + at]))
    } else {
        Fingerprinter::new(heap, drawn.first.point).of(subject)?.compress(drawn.first.subject)
    };
    let roots = 1 + usize::from(subject.is_cell());
    header.table(heap, 2, memory::mega_extend(&rows, roots, compressed, &drawn))
}
