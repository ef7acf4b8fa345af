//! The names of arms, as far as a running program's own nouns tell them.
//!
//! An artifact holds the type of each file, and so the syntax of every arm: with its spot, if it
//! was built with them, and else beside its formula. No source is needed.

mod batteries;

use std::collections::VecDeque;

use fletch_noun::{Heap, Noun};
use rustc_hash::{FxHashMap, FxHashSet};

use self::batteries::Arm;

/// How many layers may lie around an arm's spot.
const MOST_WRAPPERS: usize = 64;

/// A line and a column.
type Position = [u64; 2];

/// The names for what is in one heap's code space.
pub struct ArmNames<'heap> {
    heap: &'heap Heap,
    /// By the path of a file: the extent and name of each arm, outer arms first.
    extents: FxHashMap<Noun, Vec<([Position; 2], String)>>,
    /// For code that has no spots: each cell's place in `names`, unless several arms have it.
    owners: FxHashMap<Noun, Option<usize>>,
    names: Vec<String>,
}

/// Where in the source some code is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Whereabouts {
    /// The arm, as a wing such as `put:by`.
    pub arm: Option<String>,
    /// The file's path, and the line.
    pub line: Option<(String, u64)>,
}

impl<'heap> ArmNames<'heap> {
    /// Reads all that is interned in `heap`. `labelled` has the batteries that `%fast` has named.
    pub fn read<'a>(heap: &'heap Heap, labelled: impl Iterator<Item = (Noun, &'a str)>) -> Self {
        let label =
            |path: &str| path.rsplit('/').find(|&it| it != "fun").unwrap_or(path).to_owned();
        let mut outermost = Vec::new();
        let (extents, owners, names) = Default::default();
        let mut this = ArmNames { heap, extents, owners, names };
        for cell in heap.interned_cells() {
            this.note_extent(cell);
            outermost.extend(this.arms_of(cell).into_iter().flatten());
        }
        for arms in this.extents.values_mut() {
            arms.sort_by(|([a, a_end], _), ([b, b_end], _)| a.cmp(b).then(b_end.cmp(a_end)));
            arms.dedup();
        }
        let mut formulas = this.name_all(outermost);
        formulas.extend(labelled.map(|(battery, path)| (battery, label(path))));
        let arms = FxHashMap::from_iter(formulas.iter().map(|(formula, name)| (*formula, &**name)));
        formulas.iter().for_each(|(formula, name)| this.claim(*formula, name, &arms));
        this
    }

    /// Where the code is that lies in the arm `formula` and under `spot`. Either may be 0.
    pub fn find(&self, formula: Noun, spot: Noun) -> Whereabouts {
        let Some((path, [start, end])) = self.extent(spot) else {
            return Whereabouts {
                arm: self.owners.get(&formula).and_then(|&it| Some(self.names[it?].clone())),
                line: None,
            };
        };
        let arms = self.extents.get(&path).into_iter().flatten().rev();
        let around = arms.filter(|([from, to], _)| *from <= start && end <= *to);
        let wing = Vec::from_iter(around.take(2).map(|(_, name)| &**name)).join(":");
        let file =
            self.heap.items(path).filter_map(|knot| self.text(knot)).map(|it| format!("/{it}"));
        Whereabouts {
            arm: Some(wing).filter(|it| !it.is_empty()),
            line: Some((file.collect(), start[0])),
        }
    }

    /// The outermost spot in `formula`, if it starts with one, and else 0.
    pub fn first_spot(&self, formula: Noun) -> Noun {
        let hint = self.heap.fields(formula).filter(|&[op, _, _]| op == Noun::direct(11));
        match hint.and_then(|[_, hint, _]| self.heap.fields(hint)) {
            Some([tag, _, spot]) if tag == Noun::term("spot") => spot,
            _ => Noun::ZERO,
        }
    }

    fn text(&self, atom: Noun) -> Option<String> {
        let words = self.heap.words(atom).filter(|words| (1..=32).contains(&words.len()))?;
        Some(String::from_utf8_lossy(words.bytes()).into())
    }

    fn extent(&self, spot: Noun) -> Option<(Noun, [Position; 2])> {
        let [path, start, end] = self.heap.fields(spot)?;
        let position =
            |pair| self.heap.cell(pair).and_then(|(a, b)| Some([a.as_direct()?, b.as_direct()?]));
        Some((path, [position(start)?, position(end)?]))
    }

    /// Takes `node` for one of a map from names to syntax, if it looks like one.
    fn note_extent(&mut self, node: Noun) -> Option<()> {
        let heap = self.heap;
        let [item, _, _] = heap.fields(node)?;
        let (name, hoon) = heap.cell(item).filter(|(name, _)| name.is_atom())?;
        let wrapped =
            std::iter::successors(Some(hoon), |&it| self.unwrap(it)).take(MOST_WRAPPERS).last();
        let [_, spot, _] = heap.fields(wrapped?).filter(|it| it[0] == Noun::term("dbug"))?;
        let (path, extent) = self.extent(spot)?;
        let name = self.text(name).filter(|_| self.is_arms(node))?;
        self.extents.entry(path).or_default().push((extent, name));
        Some(())
    }

    /// What is inside one of the layers that the parser puts around an arm: for its comment, its
    /// door's aliases, or its being a mold.
    fn unwrap(&self, syntax: Noun) -> Option<Noun> {
        let layers = [("ktcl", 1), ("note", 2), ("name", 2), ("gist", 2), ("tstr", 3)];
        let tag = self.heap.head(syntax)?;
        let (_, fields) = layers.into_iter().find(|layer| Noun::term(layer.0) == tag)?;
        (0..fields).try_fold(syntax, |rest, _| self.heap.tail(rest))
    }

    /// Whether the subtrees of `node` could be those of a map of arms.
    fn is_arms(&self, node: Noun) -> bool {
        let is_tree = |tree| {
            let name = self.heap.fields::<3>(tree).and_then(|[item, ..]| self.heap.head(item));
            tree == Noun::ZERO || name.is_some_and(Noun::is_atom)
        };
        self.heap.fields(node).is_some_and(|[_, left, right]| is_tree(left) && is_tree(right))
    }

    /// The arms of `ty`, if it is the type of a finished core.
    fn arms_of(&self, ty: Noun) -> Option<Vec<Arm>> {
        let heap = self.heap;
        let [_, _, _, _, battery, chapters] =
            heap.fields(ty).filter(|it| it[0] == Noun::term("core"))?;
        let (stencil, battery) = heap.cell(battery)?;
        heap.cell(stencil).filter(|&it| it == (Noun::term("full"), Noun::ZERO))?;
        batteries::arms(heap, chapters, battery)
    }

    /// The formula and wing of each of `outermost`, and of the arms in those that have no spots.
    fn name_all(&self, outermost: Vec<Arm>) -> Vec<(Noun, String)> {
        let mut waiting = VecDeque::from_iter(outermost.into_iter().map(|arm| (arm, Noun::ZERO)));
        let (mut seen, mut named) = (FxHashSet::default(), Vec::new());
        while let Some((arm, outer)) = waiting.pop_front() {
            if !seen.insert(arm.formula) {
                continue;
            }
            let wing = Vec::from_iter([arm.name, outer].into_iter().filter_map(|it| self.text(it)));
            named.push((arm.formula, wing.join(":")));
            if self.first_spot(arm.formula) == Noun::ZERO {
                let inner = batteries::arms_within(self.heap, arm);
                waiting.extend(inner.into_iter().map(|inner| (inner, arm.name)));
            }
        }
        named
    }

    /// Gives `name` to the cells of `formula`, but for those of the other `arms` within it.
    fn claim(&mut self, formula: Noun, name: &str, arms: &FxHashMap<Noun, &str>) {
        if self.owners.contains_key(&formula) {
            return;
        }
        let mut waiting = vec![(formula, Some(self.names.len()).filter(|_| !name.is_empty()))];
        while let Some((noun, owner)) = waiting.pop() {
            // The gate that is labelled `put` belongs to `put:by`.
            let is_other = |other: &&str| name.split(':').next() != Some(other);
            let is_anothers = noun != formula && arms.get(&noun).is_some_and(is_other);
            let Some((head, tail)) = self.heap.cell(noun).filter(|_| !is_anothers) else {
                continue;
            };
            // What a macro makes under a spot may be just what it makes in the standard library.
            let owner = match self.owners.get(&noun) {
                None => owner.filter(|_| self.first_spot(noun) == Noun::ZERO),
                Some(&other) if other.is_some() && other != owner => None,
                Some(_) => continue,
            };
            self.owners.insert(noun, owner);
            waiting.extend([(head, owner), (tail, owner)]);
        }
        self.names.push(name.into());
    }
}
