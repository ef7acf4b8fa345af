//! A quick look at a formula, without its subject, that guides its callers: whether to inline it,
//! and which cells of its subject to pass in pieces. It is advice; no result depends on it.

use fletch_noun::formula::{Hint, Op};
use fletch_noun::{Heap, Noun, Side};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

const MOST_STEPS: u32 = 20_000;
const DEEPEST: u32 = 400;

/// How many operations are inspected to tell a battery from data.
const BATTERY_SAMPLE: usize = 64;

/// Whether `noun` looks like code: well formed as far as is inspected, and computing something.
pub(crate) fn is_battery(heap: &Heap, noun: Noun) -> bool {
    inspect(heap, noun, &mut { BATTERY_SAMPLE }) == Some(true)
}

/// Whether the last of the tails of `noun` is a formula. That tells a battery from a core, whose
/// own battery may be all that [`is_battery`] inspects.
pub(crate) fn ends_in_formula(heap: &Heap, noun: Noun) -> bool {
    let tails = std::iter::successors(Some(noun), |&noun| heap.tail(noun));
    let mut ops = tails.take(DEEPEST as usize).map(|tail| (tail, Op::decode(heap, tail)));
    ops.find(|(_, op)| !matches!(op, Op::Cons { .. }))
        .is_some_and(|(last, _)| inspect(heap, last, &mut { BATTERY_SAMPLE }).is_some())
}

/// Whether a formula computes anything, unless it is malformed.
fn inspect(heap: &Heap, formula: Noun, fuel: &mut usize) -> Option<bool> {
    let Some(left) = fuel.checked_sub(1) else { return Some(false) };
    *fuel = left;
    match Op::decode(heap, formula) {
        Op::Crash => (heap.cell(formula)? == (Noun::ZERO, Noun::ZERO)).then_some(false),
        Op::Slot { .. } | Op::Quote(_) => Some(false),
        Op::Cons { head, tail } => Some(inspect(heap, head, fuel)? | inspect(heap, tail, fuel)?),
        op => op
            .operands()
            .try_for_each(|operand| inspect(heap, operand, fuel).map(drop))
            .map(|()| true),
    }
}

/// What a formula does, in outline.
pub(crate) struct Survey {
    /// Its operations, apart from trace hints and the cores it quotes.
    pub size: u32,
    /// Whether it calls the arm at axis 2 of its own battery.
    pub recursive: bool,
    /// Whether its product is a core with a quoted battery.
    pub makes_core: bool,
    /// Whether its product may hold a core of its subject's, as a door's arms often do.
    pub hands_back_core: bool,
    uses: Vec<Use>,
}

/// A part of the subject, in a [`Survey`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place(u32);

#[derive(Clone, Copy, Default)]
struct Use {
    halves: Option<(Place, Place)>,
    whole: bool,
    tested: bool,
    edited: bool,
}

impl Place {
    pub const SUBJECT: Place = Place(1);
    const UNTOUCHED: Place = Place(0);
}

impl Survey {
    pub fn of(heap: &Heap, formula: Noun) -> Survey {
        let survey = Survey {
            size: 0,
            recursive: false,
            makes_core: false,
            hands_back_core: false,
            uses: vec![Use::default(); 2],
        };
        let mut walk = Walk {
            heap,
            survey,
            pairs: Vec::new(),
            traps: FxHashSet::default(),
            steps: 0,
            aside: 0,
        };
        let product = walk.eval(formula, Origin::Subject(Place::SUBJECT), 0);
        walk.survey.makes_core = matches!(walk.half(product, Side::Head), Origin::Quoted(head) if is_battery(heap, head));
        walk.survey.hands_back_core = walk.may_be_core(product, 5);
        walk.consume(product);
        walk.survey
    }

    pub fn halves(&self, place: Place) -> (Place, Place) {
        self.uses[place.0 as usize].halves.unwrap_or((Place::UNTOUCHED, Place::UNTOUCHED))
    }

    /// Whether the formula treats this place as a tuple, rather than as one noun.
    pub fn takes_apart(&self, place: Place) -> bool {
        let Use { halves, whole, tested, edited } = self.uses[place.0 as usize];
        halves.is_some() && !tested && (edited || !whole)
    }
}

/// Where a noun came from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Subject(Place),
    Quoted(Noun),
    Pair(usize),
    /// The product of an arm that is not a gate's, such as a door's `this`.
    Pulled,
    Computed,
}

struct Walk<'heap> {
    heap: &'heap Heap,
    survey: Survey,
    /// Each pair's halves, and whether they have been consumed.
    pairs: Vec<((Origin, Origin), bool)>,
    traps: FxHashSet<Noun>,
    steps: u32,
    /// How many local traps the walk is inside. They do not count towards the size.
    aside: u32,
}

impl Walk<'_> {
    fn eval(&mut self, formula: Noun, subject: Origin, depth: u32) -> Origin {
        if !self.spend(1) || depth > DEEPEST {
            self.survey.size = MOST_STEPS;
            return Origin::Computed;
        }
        let depth = depth + 1;
        let op = Op::decode(self.heap, formula);
        if let Op::Hint { tag, clue, body } = op
            && matches!(Hint::classify(tag, clue.is_some()), Hint::Trace | Hint::Fast)
        {
            return self.eval(body, subject, depth);
        }
        self.survey.size += u32::from(self.aside == 0);
        match op {
            Op::Quote(noun) => Origin::Quoted(noun),
            Op::Slot { axis } => self.slot(subject, axis),
            Op::Cons { head, tail } => {
                let halves = (self.eval(head, subject, depth), self.eval(tail, subject, depth));
                self.pair(halves)
            }
            Op::Compose { subject: first, body } => {
                let subject = self.eval(first, subject, depth);
                self.eval(body, subject, depth)
            }
            Op::Push { value, body } => {
                let value = self.eval(value, subject, depth);
                let subject = self.pair((value, subject));
                self.eval(body, subject, depth)
            }
            Op::If { test, yes, no } => {
                self.eval(test, subject, depth);
                match (self.eval(yes, subject, depth), self.eval(no, subject, depth)) {
                    (other, Origin::Computed) => other,
                    (other, kept) => {
                        self.consume(other);
                        kept
                    }
                }
            }
            Op::Edit { target, part, axis } => {
                let (target, part) =
                    (self.eval(target, subject, depth), self.eval(part, subject, depth));
                self.consume(part);
                self.edit(target, axis, part)
            }
            Op::Arm { core, axis } => {
                let core = self.eval(core, subject, depth);
                self.call(core, axis, depth);
                if axis == Noun::direct(2) { Origin::Computed } else { Origin::Pulled }
            }
            Op::Hint { clue, body, .. } => {
                clue.map(|clue| self.eval(clue, subject, depth));
                self.eval(body, subject, depth)
            }
            _ => {
                for operand in op.operands() {
                    let operand = self.eval(operand, subject, depth);
                    self.consume(operand);
                    if let (Origin::Subject(place), Op::IsCell(_) | Op::Equal(..)) = (operand, op) {
                        self.use_of(place).tested = true;
                    }
                }
                Origin::Computed
            }
        }
    }

    fn call(&mut self, core: Origin, axis: Noun, depth: u32) {
        match self.slot(core, axis) {
            Origin::Quoted(arm) => {
                if self.traps.insert(arm) {
                    self.aside += 1;
                    let product = self.eval(arm, core, depth);
                    self.consume(product);
                    self.aside -= 1;
                }
            }
            Origin::Subject(arm) if arm == self.survey.halves(Place::SUBJECT).0 => {
                self.survey.recursive = true;
            }
            _ => self.consume(core),
        }
    }

    fn slot(&mut self, origin: Origin, axis: Noun) -> Origin {
        match self.heap.path(axis).filter(|path| self.spend(path.len() / 8)) {
            Some(path) => path.fold(origin, |origin, side| self.half(origin, side)),
            None => Origin::Computed,
        }
    }

    fn edit(&mut self, mut target: Origin, axis: Noun, part: Origin) -> Origin {
        let Some(path) = self.heap.path(axis).filter(|path| self.spend(path.len() / 8)) else {
            return target;
        };
        let mut above = SmallVec::<[_; 16]>::new();
        for side in path {
            if let Origin::Subject(place) = target {
                self.use_of(place).edited = true;
            }
            let halves = (self.half(target, Side::Head), self.half(target, Side::Tail));
            above.push((side, halves));
            target = side.of(halves);
        }
        above.iter().rev().fold(part, |part, &(side, halves)| self.pair(side.replace(halves, part)))
    }

    fn half(&mut self, origin: Origin, side: Side) -> Origin {
        match origin {
            Origin::Pair(index) => side.of(self.pairs[index].0),
            Origin::Quoted(noun) => {
                self.heap.cell(noun).map_or(Origin::Computed, |cell| Origin::Quoted(side.of(cell)))
            }
            Origin::Pulled | Origin::Computed => Origin::Computed,
            Origin::Subject(place) => {
                if self.use_of(place).halves.is_none() {
                    let first = self.survey.uses.len() as u32;
                    self.survey.uses.extend([Use::default(); 2]);
                    self.use_of(place).halves = Some((Place(first), Place(first + 1)));
                }
                Origin::Subject(side.of(self.survey.halves(place)))
            }
        }
    }

    fn may_be_core(&self, origin: Origin, depth: u32) -> bool {
        match origin {
            Origin::Pulled => true,
            Origin::Subject(place) => {
                let tail =
                    |&cell: &Place| self.survey.uses[cell.0 as usize].halves.map(|halves| halves.1);
                std::iter::successors(Some(Place::SUBJECT), tail).any(|spine| spine == place)
            }
            Origin::Pair(index) => {
                let (head, tail) = self.pairs[index].0;
                depth > 0 && [head, tail].into_iter().any(|half| self.may_be_core(half, depth - 1))
            }
            Origin::Quoted(_) | Origin::Computed => false,
        }
    }

    /// Notes that `origin` is needed as one noun.
    fn consume(&mut self, origin: Origin) {
        let mut pending = SmallVec::<[Origin; 16]>::from_slice(&[origin]);
        while let Some(origin) = pending.pop() {
            match origin {
                Origin::Subject(place) => self.use_of(place).whole = true,
                Origin::Pair(index) if !self.pairs[index].1 => {
                    self.pairs[index].1 = true;
                    pending.extend(<[Origin; 2]>::from(self.pairs[index].0));
                }
                _ => {}
            }
        }
    }

    fn pair(&mut self, halves: (Origin, Origin)) -> Origin {
        self.pairs.push((halves, false));
        Origin::Pair(self.pairs.len() - 1)
    }

    fn use_of(&mut self, place: Place) -> &mut Use {
        &mut self.survey.uses[place.0 as usize]
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps.min(MOST_STEPS as usize) as u32);
        self.steps < MOST_STEPS
    }
}
