//! Where two nouns differ, and the source that each place came from.
//!
//! Both nouns are interned, so equal parts are passed over by comparing words, and only what
//! differs is walked. One edit shows up in many parts of an artifact: its syntax, its code, and
//! every type that holds either. So differences are gathered by place, and ranked.

mod show;
mod spots;

use fletch_noun::{Heap, Noun, OutOfMemory, Side, Table};
use rustc_hash::{FxHashMap, FxHashSet};

pub use show::Axis;
pub use spots::{Sighting, find_spots};

use crate::diagnostic::Span;
use spots::{Bare, Spotted};

/// Pairing each part with every other would be quadratic. So once both of a pair have been opened
/// this often, it is reported whole.
const MOST_OPENINGS: u8 = 4;

/// A pair is opened only once, unless it is this few steps under a spot: the same small edit may
/// have been made on several lines.
const NEAR: u32 = 4;

/// How many of the items before a difference are shown with it.
const ITEMS_BEFORE: usize = 3;

/// How to compare.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to look through `%spot` hints and `%dbug` wrappers.
    pub ignore_spots: bool,
    /// The most differences to describe.
    pub most: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { ignore_spots: false, most: 5 }
    }
}

/// How two unequal nouns differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// The most telling differences: those in source that has not moved come first.
    pub differences: Vec<Difference>,
    /// How many others were found.
    pub others: usize,
}

/// One place at which two nouns are unequal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Where it is in the first noun.
    pub axis: Axis,
    /// The innermost spot of the first noun that it is in.
    pub spot: Option<Span>,
    /// Each noun's part there, in readable form, among its neighbours.
    pub sides: [String; 2],
}

/// Compares two nouns of `heap`, in time that follows their size as graphs, and interns them.
pub fn compare(
    heap: &Heap,
    nouns: [Noun; 2],
    options: Options,
) -> Result<Option<Comparison>, OutOfMemory> {
    let nouns = [heap.intern(nouns[0])?, heap.intern(nouns[1])?];
    let mut walk = Walk {
        heap,
        bare: options.ignore_spots.then(|| Bare::new(heap, nouns)).transpose()?,
        openings: Table::new(heap, [0; 2]),
        met: FxHashSet::default(),
        opened: Vec::new(),
        findings: Vec::new(),
        by_place: FxHashMap::default(),
    };
    let mut pending = vec![Pair { nouns, above: None, spotted: None, depth: 0 }];
    while let Some(pair) = pending.pop() {
        walk.visit(pair, &mut pending)?;
    }
    walk.findings.sort_by_key(|finding| finding.rank);
    let shown = walk.findings.iter().take(options.most);
    let differences = shown.map(|finding| walk.describe(finding)).collect();
    let others = walk.findings.len().saturating_sub(options.most);
    Ok((!walk.findings.is_empty()).then_some(Comparison { differences, others }))
}

/// Two parts that correspond.
#[derive(Clone, Copy)]
struct Pair {
    nouns: [Noun; 2],
    /// The pair that this is in, as an index of `Walk::opened`, and the way from there.
    above: Option<(u32, Step)>,
    /// The innermost pair around it whose first noun has a spot, and the steps from that.
    spotted: Option<u32>,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Half(Side),
    /// Into what the first noun's spot is on.
    Body,
    /// The first noun stays, while the second sheds a spot.
    Stay,
}

/// The lower, the likelier to be an edit and not the echo of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Under spots that start at the same place.
    Syntax,
    /// The same in a formula, by the depth below the spot: a large constant may be a type.
    Code(u32),
    /// Under spots that start at different places.
    Moved,
    /// The spots themselves.
    Spot,
    Unplaced,
    /// A pair that was not opened.
    Whole,
}

struct Finding {
    pair: Pair,
    rank: Rank,
}

struct Walk<'heap> {
    heap: &'heap Heap,
    /// Present if spots are ignored.
    bare: Option<Bare>,
    openings: Table<[u8; 2]>,
    met: FxHashSet<[Noun; 2]>,
    opened: Vec<Pair>,
    findings: Vec<Finding>,
    /// The index of the finding for each spot, or for each file whose spots differ.
    by_place: FxHashMap<Noun, usize>,
}

impl Walk<'_> {
    fn visit(&mut self, pair: Pair, pending: &mut Vec<Pair>) -> Result<(), OutOfMemory> {
        let (heap, [left, right]) = (self.heap, pair.nouns);
        if left == right || self.bare.as_ref().is_some_and(|bare| bare.of(left) == bare.of(right)) {
            return Ok(());
        }
        let wrappers = pair.nouns.map(|noun| Spotted::read(heap, noun));
        let (step, inside) = match (wrappers, self.bare.is_some()) {
            ([Some(a), Some(b)], ignored) if ignored || a.is_syntax == b.is_syntax => {
                (Step::Body, [a.body, b.body])
            }
            ([Some(a), None], true) => (Step::Body, [a.body, right]),
            ([None, Some(b)], true) => (Step::Stay, [left, b.body]),
            ([None, None], _) if let Some(heads) = self.comparable_heads(pair.nouns) => {
                (Step::Half(Side::Head), heads)
            }
            _ => return self.found(pair),
        };
        if self.met.contains(&pair.nouns) {
            if step != Step::Half(Side::Head) || pair.spotted.is_none() || pair.depth >= NEAR {
                return Ok(());
            }
        } else if self.may_open(pair.nouns) {
            self.met.insert(pair.nouns);
        } else {
            let place = self.spots_around(pair)[0].map(|it| it.spot);
            return self.record(Finding { pair, rank: Rank::Whole }, place);
        }
        let index = u32::try_from(self.opened.len()).map_err(|_| OutOfMemory)?;
        heap.push_scratch(&mut self.opened, pair)?;
        let (spotted, depth) = match step {
            Step::Body => (Some(index), 0),
            _ => (pair.spotted, pair.depth + 1),
        };
        let below = |step, nouns| Pair { nouns, above: Some((index, step)), spotted, depth };
        if let (Step::Half(_), Some(tails)) = (step, heap.tail(left).zip(heap.tail(right))) {
            heap.push_scratch(pending, below(Step::Half(Side::Tail), tails.into()))?;
        }
        if let ([Some(a), Some(b)], None) = (wrappers, &self.bare)
            && a.spot != b.spot
        {
            self.record(Finding { pair, rank: Rank::Spot }, Some(a.file))?;
        }
        heap.push_scratch(pending, below(step, inside))
    }

    /// The heads of two cells, unless they are different tags, whose tails mean different things.
    fn comparable_heads(&self, [left, right]: [Noun; 2]) -> Option<[Noun; 2]> {
        let heads = [self.heap.head(left)?, self.heap.head(right)?];
        let is_tag =
            |&head: &Noun| self.heap.words(head).is_some_and(|it| show::is_term(it.bytes()));
        (heads[0] == heads[1] || !heads.iter().all(is_tag)).then_some(heads)
    }

    fn may_open(&mut self, nouns: [Noun; 2]) -> bool {
        let mut is_fresh = |side: usize| {
            let count = nouns[side].is_cell().then(|| &mut self.openings[nouns[side]][side]);
            count.filter(|count| **count < MOST_OPENINGS).map(|count| *count += 1).is_some()
        };
        is_fresh(0) | is_fresh(1)
    }

    fn spots_around(&self, pair: Pair) -> [Option<Spotted>; 2] {
        let Some(index) = pair.spotted else { return [None; 2] };
        self.opened[index as usize].nouns.map(|noun| Spotted::read(self.heap, noun))
    }

    fn found(&mut self, pair: Pair) -> Result<(), OutOfMemory> {
        let spots = self.spots_around(pair);
        let rank = match spots {
            [None, _] => Rank::Unplaced,
            [Some(a), Some(b)] if (a.file, a.start) != (b.file, b.start) => Rank::Moved,
            [Some(a), _] if a.is_syntax => Rank::Syntax,
            [Some(_), _] => Rank::Code(pair.depth),
        };
        self.record(Finding { pair, rank }, spots[0].map(|it| it.spot))
    }

    /// Keeps the best finding for each `place`.
    fn record(&mut self, finding: Finding, place: Option<Noun>) -> Result<(), OutOfMemory> {
        let new = self.findings.len();
        let index = place.map_or(new, |place| *self.by_place.entry(place).or_insert(new));
        match self.findings.get_mut(index) {
            Some(old) if finding.rank < old.rank => *old = finding,
            Some(_) => {}
            None => self.heap.push_scratch(&mut self.findings, finding)?,
        }
        Ok(())
    }

    fn describe(&self, &Finding { pair, rank }: &Finding) -> Difference {
        let up = |pair: &Pair| pair.above.map(|(index, step)| (self.opened[index as usize], step));
        let way = std::iter::successors(up(&pair), |(pair, _)| up(pair));
        let mut sides = Vec::new();
        for (_, step) in way.clone() {
            match step {
                Step::Half(side) => sides.push(side),
                Step::Body => sides.extend([Side::Tail; 2]),
                Step::Stay => {}
            }
        }
        let axis = Axis(sides.into_iter().rev().collect());
        let span = |it: Option<Spotted>| Span::read(self.heap, it?.spot);
        if rank == Rank::Spot {
            let spans = pair.nouns.map(|noun| span(Spotted::read(self.heap, noun)));
            let sides = spans.each_ref().map(|it| it.iter().map(show::extent).collect());
            return Difference { axis, spot: spans[0].clone(), sides };
        }
        // The cells of the tuple that the parts are items of, from the inside out.
        let mut cells = Vec::new();
        for (pair, step) in way.take(ITEMS_BEFORE + 2) {
            match step {
                Step::Half(side) if side == Side::Tail || cells.is_empty() => {
                    cells.push((pair.nouns, side));
                }
                _ => break,
            }
        }
        let own = Spotted::read(self.heap, pair.nouns[0]);
        let spot = span(own.or(self.spots_around(pair)[0]));
        Difference { axis, spot, sides: show::sides(self.heap, pair.nouns, &cells) }
    }
}
