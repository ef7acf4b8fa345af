//! Watching what [placed names](crate::placed) resolve to.
//!
//! What a placed name binds keeps the place: a face in a `%hint` around it, an arm as the operand
//! of a `~!` around its body, and an alias in place of the `~` of its unit. Hoon ignores all three.

use fletch_noun::Noun;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Ut;
use super::battery::Coil;
use super::structure::Access;
use crate::ast::Hoon;
use crate::axis::HEAD;
use crate::ty::{NOUN, Type, VOID};
use crate::{Failure, Problem, Result};

/// The most parts of a subject whose names are listed.
const MOST_TYPES: usize = 20_000;

/// What a name was found to stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binder {
    /// What this placed name binds.
    Placed(Noun),
    /// An arm with no place, among these chapters.
    Arm(Noun),
    /// A face or an alias with no place.
    Face,
}

/// What is known of one placed name.
#[derive(Default)]
pub(crate) struct Sighting {
    /// A name that is being bound has itself. One that is sought in a fork may have several.
    pub binders: SmallVec<[Binder; 1]>,
    /// The type that it was sought in.
    pub subject: Option<Noun>,
    /// The type of what it names.
    pub ty: Option<Noun>,
    /// Whether it was seen where it stands, and not while a call was being looked into.
    is_direct: bool,
}

/// What has been seen of the file that is being compiled.
#[derive(Default)]
pub(crate) struct Observer {
    /// The path of that file.
    path: Noun,
    pub sightings: FxHashMap<Noun, Sighting>,
    /// Those of the arms that were passed over.
    pub failures: Vec<Failure>,
}

impl Ut<'_> {
    /// Runs `compile`, watching the names of the file at `path` and passing over arms that fail.
    pub(crate) fn observe<T>(
        &mut self,
        path: Noun,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> (T, Observer) {
        self.observer = Some(Observer { path, ..Observer::default() });
        (compile(self), self.observer.take().unwrap_or_default())
    }

    /// The record of `name`, if it is one that is watched and this is a sight of it worth having.
    pub(super) fn sight(&mut self, name: Noun) -> Option<&mut Sighting> {
        let observer = self.observer.as_mut()?;
        self.store.head(self.store.placed(name)?.0).filter(|&path| path == observer.path)?;
        let is_direct = [self.context.expanding, self.context.checking] == [Noun::ZERO; 2];
        let sighting = observer.sightings.entry(name).or_default();
        if is_direct && !sighting.is_direct {
            *sighting = Sighting { is_direct, ..Sighting::default() };
        }
        (is_direct == sighting.is_direct).then_some(sighting)
    }

    /// Notes that `name` stands for what `binder` binds.
    #[cold]
    pub(super) fn resolved(&mut self, name: Noun, binder: Binder) {
        if let Some(sighting) = self.sight(name)
            && !sighting.binders.contains(&binder)
        {
            sighting.binders.push(binder);
        }
    }

    /// Notes the type of what `name` names.
    #[cold]
    pub(super) fn typed(&mut self, name: Noun, ty: Noun) {
        if let Some(sighting) = self.sight(name) {
            sighting.ty.get_or_insert(ty);
        }
    }

    fn bound(&mut self, name: Noun, ty: Noun) {
        self.resolved(name, Binder::Placed(name));
        self.typed(name, ty);
    }

    /// `+face`, where `tool` may be a placed name or hold one.
    #[inline(always)]
    pub(crate) fn face(&mut self, tool: Noun, ty: Noun) -> Noun {
        if tool.is_atom() { self.store.face_type(tool, ty) } else { self.rich_face(tool, ty) }
    }

    #[inline(never)]
    fn rich_face(&mut self, tool: Noun, ty: Noun) -> Noun {
        let store = self.store;
        if let Some((_, name)) = store.placed(tool) {
            self.bound(tool, ty);
            return store.hint_type(store.cons(NOUN, tool), store.face_type(name, ty));
        }
        let face = store.face_type(tool, ty);
        if self.observer.is_some() && face != VOID {
            let aliases = store.tap(store.head(tool).unwrap_or_default());
            for [_, name, alias] in aliases.filter_map(|alias| store.fields(alias)) {
                self.bound(name, store.noun(Type::Hold(face, alias)));
            }
        }
        face
    }

    /// Notes an arm of `core` that has been compiled, and gives its `formula`. Where a build
    /// would fail, an observer takes the failure, and the arm crashes.
    #[cold]
    pub(super) fn observed_arm(&mut self, core: Noun, hoon: Noun, formula: Result) -> Result {
        let (store, mut formula) = (self.store, formula);
        if let Binder::Placed(name) = self.arm_binder(Noun::ZERO, hoon) {
            self.bound(name, store.noun(Type::Hold(core, hoon)));
            // Under `!.` an arm has no other spot.
            if let Some((path, at)) = store.placed(name).and_then(|it| store.cell(it.0)) {
                formula = formula.map_err(|failure| failure.within(store.noun((path, at, at))));
            }
        }
        let path = self.observer.as_ref().map(|observer| observer.path);
        let is_here = |it: &Failure| it.spots().iter().any(|&spot| store.head(spot) == path);
        let is_fatal =
            |it: &Failure| matches!(it.problem(), Problem::Fault(_) | Problem::TooDeep(_));
        match (formula, &mut self.observer) {
            (Err(failure), Some(observer)) if !is_fatal(&failure) && is_here(&failure) => {
                observer.failures.push(failure);
                Ok(self.store.crash())
            }
            (formula, _) => formula,
        }
    }

    /// What binds the arm among `chapters` whose body is `hoon`.
    pub(super) fn arm_binder(&self, chapters: Noun, mut hoon: Noun) -> Binder {
        // A door puts its aliases around each of its arms.
        while let Ok(Hoon::Tstr(_, _, body)) = self.store.view(hoon) {
            hoon = body;
        }
        match self.store.view(hoon) {
            Ok(Hoon::Sgzp(name, _)) if self.store.placed(name).is_some() => Binder::Placed(name),
            _ => Binder::Arm(chapters),
        }
    }

    /// What binds an alias, given the unit of its expression.
    pub(super) fn alias_binder(&self, unit: Noun) -> Binder {
        self.store.head(unit).filter(|name| name.is_cell()).map_or(Binder::Face, Binder::Placed)
    }

    /// The placed name, the name and the type of the face directly inside a `%hint`, if that
    /// hint is its place.
    pub(super) fn placed_face(&self, hint: Noun, inner: Noun) -> Option<[Noun; 3]> {
        let placed = self.store.tail(hint)?;
        let (_, name) = self.store.placed(placed)?;
        let Ok(Type::Face(face, ty)) = self.store.view(inner) else { return None };
        (face == name).then_some([placed, name, ty])
    }

    /// The names that a limb can find in `subject`, nearest first. A name may come more than once.
    pub(crate) fn scope(&mut self, subject: Noun) -> Vec<(Noun, Binder)> {
        let store = self.store;
        let (mut names, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![subject]);
        while let Some(ty) = pending.pop() {
            if seen.len() == MOST_TYPES || !seen.insert(ty) {
                continue;
            }
            match store.view(ty) {
                Ok(Type::Cell(head, tail)) => pending.extend([tail, head]),
                Ok(Type::Fork(members)) => pending.extend(store.tap(members)),
                Ok(Type::Hold(..)) => pending.extend(self.repo(ty)),
                Ok(Type::Hint(hint, inner)) => match self.placed_face(hint, inner) {
                    Some([placed, name, _]) => names.push((name, Binder::Placed(placed))),
                    None => pending.push(inner),
                },
                Ok(Type::Face(name, _)) if name.is_atom() => names.push((name, Binder::Face)),
                Ok(Type::Face(tune, inner)) => {
                    let [aliases, namespaces] = store.fields(tune).unwrap_or_default();
                    let aliases = store.tap(aliases).filter_map(|alias| store.cell(alias));
                    names.extend(aliases.map(|(name, unit)| (name, self.alias_binder(unit))));
                    pending.push(inner);
                    pending.extend(store.items(namespaces).flat_map(|it| self.play(inner, it)));
                }
                Ok(Type::Core(payload, coil)) => {
                    let Ok(coil) = Coil::read(store, coil) else { continue };
                    let arms = store.arms_among(coil.chapters);
                    names.extend(arms.map(|arm| (arm.0, self.arm_binder(coil.chapters, arm.1))));
                    match Access::Read.allowed(coil.variance) {
                        (true, true) => pending.push(payload),
                        (true, false) => pending.extend(self.peek(payload, Access::Read, HEAD)),
                        (false, _) => {}
                    }
                }
                _ => {}
            }
        }
        names
    }
}
