//! Cores: their types, the layout of their arms, and compiling them.

use std::sync::Arc;
use std::sync::OnceLock;

use fletch_noun::Noun;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Context, Typed, Ut, crash};
use crate::axis::ROOT;
use crate::ty::{NOUN, Type};
use crate::{IntoNoun, Result, Store};

pub const GOLD: Noun = Noun::term("gold");
pub const IRON: Noun = Noun::term("iron");
pub const LEAD: Noun = Noun::term("lead");
pub const ZINC: Noun = Noun::term("zinc");
pub const DRY: Noun = Noun::term("dry");
pub const WET: Noun = Noun::term("wet");

/// `$coil`: all of a core's type but that of its payload.
#[derive(Clone, Copy)]
pub struct Coil {
    pub name: Noun,
    pub polarity: Noun,
    pub variance: Noun,
    /// The type of the payload that the arms were compiled for.
    pub context: Noun,
    /// A `$seminoun`.
    pub battery: Noun,
    /// A map from name to `[docs arms]`.
    pub chapters: Noun,
}

impl Coil {
    #[inline]
    pub fn read(store: &Store, coil: Noun) -> Result<Coil> {
        let [garb, context, battery, chapters] = store.parts(coil)?;
        let [name, polarity, variance] = store.parts(garb)?;
        Ok(Coil { name, polarity, variance, context, battery, chapters })
    }

    /// The type of the core as it was defined.
    pub fn formal(self, store: &Store) -> Noun {
        store.noun(("core", self.context, Coil { variance: GOLD, ..self }))
    }

    /// The bunt of `$seminoun`.
    pub fn unknown_battery(store: &Store) -> Noun {
        store.noun((("full", (), (), ()), ()))
    }
}

impl IntoNoun for Coil {
    fn into_noun(self, store: &Store) -> Noun {
        store.noun((
            (self.name, self.polarity, self.variance),
            self.context,
            self.battery,
            self.chapters,
        ))
    }
}

/// A core as it is written: `|%` or `|@`.
#[derive(Clone, Copy)]
pub struct Definition {
    pub name: Noun,
    pub polarity: Noun,
    pub chapters: Noun,
}

impl Definition {
    pub fn core_type(self, store: &Store, subject: Noun, battery: Noun) -> Noun {
        let Definition { name, polarity, chapters } = self;
        store.core_type(
            subject,
            store.noun(Coil {
                name,
                polarity,
                variance: GOLD,
                context: subject,
                battery,
                chapters,
            }),
        )
    }
}

/// An arm, and its axis in the battery.
#[derive(Clone, Copy)]
pub struct Arm {
    pub axis: Noun,
    pub hoon: Noun,
}

/// A core's arms, indexed.
pub struct Arms {
    all: Vec<Arm>,
    by_name: FxHashMap<Noun, Arm>,
    /// `tal`: the Hoon map from axis to hoon.
    by_axis: OnceLock<Noun>,
}

/// The item at the root of a treap and its subtrees, which is how they lie in a battery.
fn node(store: &Store, treap: Noun) -> Result<([Noun; 2], SmallVec<[Noun; 2]>)> {
    store.check()?;
    let [item, left, right] = store.parts(treap)?;
    Ok((store.parts(item)?, [left, right].into_iter().filter(|&side| side != Noun::ZERO).collect()))
}

/// Calls `each` with the key, value and axis of every item of a map that lies at `axis`.
fn lay_out(
    store: &Store,
    map: Noun,
    axis: Noun,
    each: &mut dyn FnMut([Noun; 2], Noun) -> Result<()>,
) -> Result<()> {
    if map == Noun::ZERO {
        return Ok(());
    }
    let (item, subtrees) = node(store, map)?;
    let axes: &[u64] = [&[1][..], &[2, 3], &[2, 6, 7]][subtrees.len()];
    each(item, store.peg(axis, Noun::direct(axes[0]))?)?;
    let mut below = subtrees.iter().zip(&axes[1..]);
    below.try_for_each(|(&subtree, &inner)| {
        lay_out(store, subtree, store.peg(axis, Noun::direct(inner))?, each)
    })
}

/// What `each` makes of the items of a map, laid out the same way.
fn assemble(store: &Store, map: Noun, each: &mut dyn FnMut([Noun; 2]) -> Result) -> Result {
    if map == Noun::ZERO {
        return Ok(map);
    }
    let (item, subtrees) = node(store, map)?;
    let mut parts = SmallVec::<[Noun; 3]>::from_slice(&[each(item)?]);
    for subtree in subtrees {
        parts.push(assemble(store, subtree, each)?);
    }
    Ok(store.tuple(&parts))
}

/// The parts of a `%lazy` gate that are code of Hoon's compiler, which are never run here.
#[derive(Default)]
pub struct Template {
    gate_battery: Noun,
    laze_battery: Noun,
    ut_battery: Noun,
    library: Noun,
}

impl Template {
    pub fn new(store: &Store, gate: Option<Noun>) -> Template {
        match gate.and_then(|gate| store.fields(gate)) {
            Some([gate_battery, _, _, _, laze_battery, _, ut_battery, _, _, library]) => {
                Template { gate_battery, laze_battery, ut_battery, library }
            }
            None => Template::default(),
        }
    }
}

impl Ut<'_> {
    fn arms(&mut self, chapters: Noun) -> Result<Arc<Arms>> {
        let store = self.store;
        self.cached(
            |caches| &mut caches.arms,
            chapters,
            |_| {
                let mut arms = Arms {
                    all: Vec::new(),
                    by_name: FxHashMap::default(),
                    by_axis: OnceLock::new(),
                };
                lay_out(store, chapters, ROOT, &mut |[_, chapter], axis| {
                    lay_out(
                        store,
                        store.parts::<2>(chapter)?[1],
                        axis,
                        &mut |[name, hoon], axis| {
                            arms.all.push(Arm { axis, hoon });
                            arms.by_name.entry(name).or_insert(Arm { axis, hoon });
                            Ok(())
                        },
                    )
                })?;
                Ok(Arc::new(arms))
            },
        )
    }

    /// The name and hoon of the one arm of a gate or trap.
    fn only_arm(&self, chapters: Noun) -> Option<(Noun, Noun)> {
        let only = |map| {
            self.store
                .fields(map)
                .and_then(|[item, left, right]| ([left, right] == [Noun::ZERO; 2]).then_some(item))
        };
        let [_name, _docs, arms] = self.store.fields(only(chapters)?)?;
        self.store.cell(only(arms)?)
    }

    /// `+loot`
    pub(super) fn arm_named(&mut self, chapters: Noun, name: Noun) -> Result<Option<Arm>> {
        match self.only_arm(chapters) {
            Some((only, hoon)) => Ok((only == name).then_some(Arm { axis: ROOT, hoon })),
            None => Ok(self.arms(chapters)?.by_name.get(&name).copied()),
        }
    }

    /// `+laze`: the battery of a core that is being compiled.
    fn lazy_battery(&mut self, subject: Noun, core: Definition) -> Result {
        let store = self.store;
        let by_axis = match self.only_arm(core.chapters) {
            Some((_, hoon)) => store.noun(((ROOT, hoon), (), ())),
            None => {
                let arms = self.arms(core.chapters)?;
                *arms.by_axis.get_or_init(|| {
                    store.map(&Vec::from_iter(arms.all.iter().map(|arm| (arm.axis, arm.hoon))))
                })
            }
        };
        let Template { gate_battery, laze_battery, ut_battery, library } = self.lazy_gate;
        let set = |list| store.set(&SmallVec::<[Noun; 8]>::from_iter(store.items(list)));
        let context =
            (set(self.context.expanding), set(self.context.checking), self.context.strict);
        let laze = (
            laze_battery,
            (core.name, core.polarity, core.chapters),
            (ut_battery, subject, context, library),
        );
        Ok(store.noun((("lazy", ROOT, (gate_battery, (), by_axis, "hemp-141", laze)), ())))
    }

    /// What a `%lazy` gate gives for `axis`: the formula of the arm there, if there is one.
    pub(crate) fn resolve_lazy(&mut self, gate: Noun, axis: Noun) -> Result<Option<Noun>> {
        let store = self.store;
        let [gate_battery, _, closure] = store.parts(gate)?;
        let [by_axis, _, _, sample, _, subject, context, _] = store.parts(closure)?;
        let Some(hoon) = store.get(by_axis, axis) else { return Ok(None) };
        let ([name, polarity, chapters], [expanding, checking, strict]) =
            (store.parts(sample)?, store.parts(context)?);
        let list = |set| store.list(&Vec::from_iter(store.tap(set)));
        let context = Context {
            expanding: list(expanding),
            checking: list(checking),
            strict: strict == Noun::YES,
        };
        let battery = store.noun((("lazy", ROOT, gate_battery, axis, closure), ()));
        let core = Definition { name, polarity, chapters }.core_type(store, subject, battery);
        self.within(context, |ut| ut.hemp(core, polarity, NOUN, hoon)).map(Some)
    }

    /// `+hemp`
    fn hemp(&mut self, core: Noun, polarity: Noun, goal: Noun, hoon: Noun) -> Result {
        let strict = self.context.strict && polarity == DRY;
        Ok(self.within(Context { strict, ..self.context }, |ut| ut.mint(core, goal, hoon))?.1)
    }

    /// `+mine`: the type of a core, and the formula for its battery.
    pub(super) fn mine(&mut self, subject: Noun, goal: Noun, core: Definition) -> Result<Typed> {
        let store = self.store;
        let count = |map| store.tap(map).count();
        let interface = self.interface(goal, count(core.chapters))?;
        let unfinished = core.core_type(store, subject, self.lazy_battery(subject, core)?);
        let battery = assemble(store, core.chapters, &mut |[name, chapter]| {
            let arms = store.parts::<2>(chapter)?[1];
            let expected = match interface.map(|(ty, chapters)| (ty, store.get(chapters, name))) {
                None => None,
                Some((_, None)) => return crash("unexpected-chapter"),
                Some((ty, Some(chapter))) => Some((ty, store.parts::<2>(chapter)?[1])),
            };
            if expected.is_some_and(|(_, expected)| count(expected) != count(arms)) {
                return crash("core-number-of-arms");
            }
            assemble(store, arms, &mut |[name, hoon]| {
                let goal = match expected.map(|(ty, arms)| (ty, store.get(arms, name))) {
                    None => NOUN,
                    Some((_, None)) => return crash("unexpected-arm"),
                    Some((ty, Some(example))) => self.play(ty, example)?,
                };
                let formula = self.hemp(unfinished, core.polarity, goal, hoon);
                if self.observer.is_some() {
                    self.observed_arm(unfinished, hoon, formula)
                } else {
                    formula
                }
            })
        })?;
        Ok((
            core.core_type(store, subject, store.noun((("full", ()), battery))),
            store.quote(battery),
        ))
    }

    /// `+core-check` and `+chapters-check`: the type and chapters that `goal` wants of a core, if
    /// it is one core.
    fn interface(&mut self, goal: Noun, chapter_count: usize) -> Result<Option<(Noun, Noun)>> {
        let store = self.store;
        match self.view(goal)? {
            Type::Bare(NOUN) => Ok(None),
            Type::Bare(_) | Type::Atom(..) => crash("core-nice"),
            Type::Cell(head, _) => self.require_nest(head, NOUN).map(|()| None),
            Type::Core(payload, coil) => match Coil::read(store, coil)? {
                coil if store.tap(coil.chapters).count() != chapter_count => {
                    crash("core-number-of-chapters")
                }
                coil => Ok(Some((
                    store.noun(("core", payload, Coil { variance: GOLD, ..coil })),
                    coil.chapters,
                ))),
            },
            Type::Fork(set) => store
                .tap(set)
                .try_for_each(|member| self.interface(member, chapter_count).map(drop))
                .map(|()| None),
            Type::Face(..) | Type::Hint(..) | Type::Hold(..) => {
                let inner = self.repo(goal)?;
                self.deeper(|ut| ut.interface(inner, chapter_count))
            }
        }
    }

    /// `+mile`: checks a core's dry arms against both subjects, and gives both its types.
    pub(super) fn mile(
        &mut self,
        subject: Noun,
        formal: Noun,
        core: Definition,
    ) -> Result<(Noun, Noun)> {
        let (store, battery) = (self.store, self.lazy_battery(subject, core)?);
        let (actual, formal) =
            (core.core_type(store, subject, battery), core.core_type(store, formal, battery));
        if core.polarity == DRY {
            match self.only_arm(core.chapters) {
                Some((_, hoon)) => self.mull(actual, NOUN, formal, hoon).map(drop)?,
                None => self
                    .arms(core.chapters)?
                    .all
                    .iter()
                    .try_for_each(|arm| self.mull(actual, NOUN, formal, arm.hoon).map(drop))?,
            }
        }
        Ok((actual, formal))
    }
}
