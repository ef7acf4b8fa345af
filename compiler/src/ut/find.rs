//! Resolving wings.

use fletch_noun::{Noun, Side};
use smallvec::{SmallVec, smallvec};

use super::battery::Coil;
use super::fire::{Feet, Foot};
use super::structure::Access;
use super::{Binder, Seen, Typed, Ut, crash};
use crate::axis::{HEAD, ROOT, Steps};
use crate::placed::PLACE;
use crate::ty::{NOUN, Type, VOID};
use crate::{Problem, Result, desugar};

/// `$vein`, from the root: the axes on the way to a part, and `None` for each face that is passed.
pub(super) type Vein = SmallVec<[Option<Noun>; 4]>;

/// `$port`: what a wing names.
pub(super) enum Port {
    /// A part of the subject, and its type.
    Leg(Vein, Noun),
    /// An arm, at this axis of the core.
    Arm(Vein, Noun, Feet),
    /// An expression, reached through an alias or a namespace.
    Synthetic(Typed),
}

/// `$pony`: how a search ended.
enum Found {
    Port(Port),
    /// With nothing, and this many matches still to skip.
    Missing(u64),
    /// In a type that has no values.
    Void,
}

/// The search for one limb.
struct Search<'a> {
    access: Access,
    /// With no name, any part will do.
    name: Option<Noun>,
    /// The same with its place, if it has one and an observer wants to know what it finds.
    watched: Option<Noun>,
    /// `lon`, as it was at the start.
    vein: &'a [Option<Noun>],
    /// `axe`
    steps: Steps,
    /// How many namespace faces have been passed.
    tunes: usize,
}

impl Ut<'_> {
    /// `+find`
    pub(super) fn find(&mut self, subject: Noun, access: Access, wing: Noun) -> Result<Port> {
        match self.fond(subject, access, wing)? {
            Found::Port(port) => Ok(port),
            Found::Missing(_) | Found::Void => Err(Problem::Find { wing, subject }.into()),
        }
    }

    /// `+fend`, of `wing` as a leg: its type and axis.
    pub(super) fn find_leg(&mut self, subject: Noun, wing: Noun) -> Result<(Noun, Noun)> {
        match self.find(subject, Access::Read, wing)? {
            Port::Leg(vein, ty) => Ok((ty, self.tend(&vein)?)),
            _ => crash("fend-fragment"),
        }
    }

    /// `+feel`: whether all of a path of wings exists.
    pub(super) fn feel(&mut self, mut subject: Noun, wings: Noun) -> Result<bool> {
        for wing in Vec::from_iter(self.store.items(wings)).into_iter().rev() {
            let Found::Port(port) = self.fond(subject, Access::Free, wing)? else {
                return Ok(false);
            };
            subject = self.fine(subject, port)?.0;
        }
        Ok(true)
    }

    /// `+fine`: the value of a port.
    pub(super) fn fine(&mut self, subject: Noun, port: Port) -> Result<Typed> {
        let store = self.store;
        Ok(match port {
            Port::Synthetic(typed) => typed,
            Port::Leg(vein, ty) => (ty, store.slot_of(self.tend(&vein)?)),
            Port::Arm(vein, axis, feet) => {
                (self.fire(subject, &feet)?, store.noun((9, axis, 0, self.tend(&vein)?)))
            }
        })
    }

    /// `+tend`
    pub(super) fn tend(&self, vein: &Vein) -> Result {
        vein.iter().flatten().try_fold(ROOT, |outer, &inner| self.store.peg(outer, inner))
    }

    /// `+fond`
    fn fond(&mut self, subject: Noun, access: Access, wing: Noun) -> Result<Found> {
        let store = self.store;
        let Some((limb, outer)) = store.cell(wing) else {
            return Ok(Found::Port(Port::Leg(Vein::new(), subject)));
        };
        store.check()?;
        let (mut vein, ty) = match self.fond(subject, access, outer)? {
            Found::Void => return Err(Problem::Find { wing, subject }.into()),
            Found::Missing(skip) => return Ok(Found::Missing(skip)),
            Found::Port(Port::Synthetic((ty, formula))) => {
                let (ty, inner) = self.mint(ty, NOUN, store.noun(("wing", [limb])))?;
                return Ok(Found::Port(Port::Synthetic((ty, store.comb(formula, inner)?))));
            }
            Found::Port(Port::Leg(vein, ty)) => (vein, ty),
            Found::Port(Port::Arm(vein, _, feet)) => (
                vein,
                store.fork_type(&SmallVec::<[Noun; 2]>::from_iter(
                    feet.iter().map(|foot| foot.core),
                )),
            ),
        };
        let (skip, name) = match store.cell(limb) {
            None | Some((PLACE, _)) => (0, Some(limb)),
            Some((Noun::YES, axis)) => {
                vein.push(Some(axis));
                return Ok(Found::Port(Port::Leg(vein, self.peek(ty, access, axis)?)));
            }
            Some((_, by_name)) => {
                let [skip, name] = store.parts(by_name)?;
                (skip.as_direct().ok_or(Problem::Malformed)?, store.tail(name))
            }
        };
        let mut search =
            Search { access, name, watched: None, vein: &vein, steps: Steps::new(), tunes: 0 };
        match name {
            Some(placed) if placed.is_cell() => self.seek_placed(&mut search, placed, ty, skip),
            _ => self.seek(&mut search, ty, skip, Seen::NONE),
        }
    }

    #[cold]
    fn seek_placed(
        &mut self,
        search: &mut Search,
        placed: Noun,
        ty: Noun,
        skip: u64,
    ) -> Result<Found> {
        search.name = Some(self.store.unplaced(placed));
        let Some(sighting) = self.sight(placed) else {
            return self.seek(search, ty, skip, Seen::NONE);
        };
        sighting.subject.get_or_insert(ty);
        search.watched = Some(placed);
        let found = self.seek(search, ty, skip, Seen::NONE)?;
        match &found {
            Found::Port(Port::Leg(_, ty) | Port::Synthetic((ty, _))) => self.typed(placed, *ty),
            Found::Port(Port::Arm(_, _, feet)) => {
                self.typed(placed, self.store.noun(Type::Hold(feet[0].core, feet[0].hoon)));
            }
            Found::Missing(_) | Found::Void => {}
        }
        Ok(found)
    }

    /// Tells an observer what the search has come to.
    #[inline(always)]
    fn report(&mut self, search: &Search, binder: impl FnOnce(&Self) -> Binder) {
        if let Some(placed) = search.watched {
            self.resolved(placed, binder(self));
        }
    }

    fn seek(&mut self, search: &mut Search, ty: Noun, skip: u64, holds: Seen) -> Result<Found> {
        let store = self.store;
        match (self.view(ty)?, search.name) {
            (Type::Bare(VOID), _) => Ok(Found::Void),
            (Type::Hint(hint, face), Some(name))
                if search.watched.is_some()
                    && skip == 0
                    && let Some([placed, found, inner]) = self.placed_face(hint, face)
                    && found == name =>
            {
                self.report(search, |_| Binder::Placed(placed));
                Ok(self.here(search, inner, skip))
            }
            (Type::Hint(_, inner), _) => self.seek(search, inner, skip, holds),
            (Type::Hold(..), _) => {
                let found = holds.visit(ty, |holds| {
                    self.repo(ty).and_then(|inner| self.seek(search, inner, skip, holds))
                });
                found.unwrap_or(Ok(Found::Void))
            }
            (Type::Fork(set), _) => self.seek_in_fork(search, set, skip, holds),
            (Type::Face(_, inner), None) => Ok(self.here(search, inner, skip)),
            (_, None) => Ok(self.here(search, ty, skip)),
            (Type::Face(face, inner), Some(name)) if face == name => {
                if skip == 0 {
                    self.report(search, |_| Binder::Face);
                }
                Ok(self.here(search, inner, skip))
            }
            (Type::Face(tune, inner), Some(name)) if tune.is_cell() => {
                self.seek_in_tune(search, name, [ty, tune, inner], skip, holds)
            }
            (Type::Bare(_) | Type::Atom(..) | Type::Face(..), _) => Ok(Found::Missing(skip)),
            (Type::Cell(head, tail), Some(name)) if self.hides(head, name) => {
                // Each `=/` makes such a cell, so a run of them is passed in a loop.
                let (depth, mut rest) = (search.steps.len(), tail);
                while let Type::Cell(head, tail) = store.view(rest)?
                    && self.hides(head, name)
                {
                    search.steps.push(Side::Tail);
                    rest = tail;
                }
                let found = self.seek_below(search, &[Side::Tail], rest, skip, holds);
                search.steps.truncate(depth);
                found
            }
            (Type::Cell(head, tail), _) => {
                match self.seek_below(search, &[Side::Head], head, skip, holds)? {
                    Found::Missing(skip) => {
                        self.seek_below(search, &[Side::Tail], tail, skip, holds)
                    }
                    found => Ok(found),
                }
            }
            (Type::Core(payload, coil), Some(name)) => {
                let coil = Coil::read(store, coil)?;
                let skip = match (self.arm_named(coil.chapters, name)?, skip) {
                    (None, _) => skip,
                    (Some(_), 1..) => skip - 1,
                    (Some(arm), 0) => {
                        self.report(search, |ut| ut.arm_binder(coil.chapters, arm.hoon));
                        let feet =
                            smallvec![Foot { core: ty, polarity: coil.polarity, hoon: arm.hoon }];
                        return Ok(Found::Port(Port::Arm(
                            self.vein_to(search),
                            store.peg(HEAD, arm.axis)?,
                            feet,
                        )));
                    }
                };
                match search.access.allowed(coil.variance) {
                    (false, _) => Ok(Found::Missing(skip)),
                    (true, true) => self.seek_below(search, &[Side::Tail], payload, skip, holds),
                    (true, false) => {
                        let sample = self.peek(payload, search.access, HEAD)?;
                        self.seek_below(search, &[Side::Tail, Side::Head], sample, skip, holds)
                    }
                }
            }
        }
    }

    /// Whether `ty` is a plain face other than `name`, in which a search for that finds nothing.
    #[inline(always)]
    fn hides(&self, ty: Noun, name: Noun) -> bool {
        const FACE: Noun = Noun::term("face");
        matches!(self.store.fields(ty), Some([FACE, face, _]) if face != name && face.is_atom())
    }

    #[inline(always)]
    fn seek_below(
        &mut self,
        search: &mut Search,
        steps: &[Side],
        ty: Noun,
        skip: u64,
        holds: Seen,
    ) -> Result<Found> {
        let depth = search.steps.len();
        steps.iter().for_each(|&side| search.steps.push(side));
        let found = self.seek(search, ty, skip, holds);
        search.steps.truncate(depth);
        found
    }

    fn vein_to(&self, search: &Search) -> Vein {
        let mut vein = Vein::from_slice(search.vein);
        vein.extend(std::iter::repeat_n(None, search.tunes));
        vein.push(Some(self.store.axis(&search.steps)));
        vein
    }

    fn here(&self, search: &Search, ty: Noun, skip: u64) -> Found {
        if skip > 0 {
            return Found::Missing(skip - 1);
        }
        let mut vein = self.vein_to(search);
        vein.push(None);
        Found::Port(Port::Leg(vein, ty))
    }

    #[inline(never)]
    fn seek_in_fork(
        &mut self,
        search: &mut Search,
        set: Noun,
        skip: u64,
        holds: Seen,
    ) -> Result<Found> {
        let store = self.store;
        let mut all = Found::Void;
        let mut types = SmallVec::<[Noun; 8]>::new();
        for member in store.tap(set) {
            // `+twin`: every member must have the name in the same place.
            let found = self.seek(search, member, skip, holds)?;
            if let Found::Port(Port::Leg(_, ty) | Port::Synthetic((ty, _))) = found {
                types.push(ty);
            }
            match (&mut all, found) {
                (_, Found::Void) => {}
                (Found::Void, found) => all = found,
                (Found::Missing(a), Found::Missing(b)) if *a == b => {}
                (Found::Port(Port::Synthetic((_, a))), Found::Port(Port::Synthetic((_, b))))
                    if *a == b => {}
                (Found::Port(Port::Leg(a, _)), Found::Port(Port::Leg(b, _))) if *a == b => {}
                (
                    Found::Port(Port::Arm(a, a_axis, feet)),
                    Found::Port(Port::Arm(b, b_axis, more)),
                ) if (&*a, *a_axis) == (&b, b_axis) => {
                    for foot in more {
                        if !feet.contains(&foot) {
                            feet.push(foot);
                        }
                    }
                }
                _ => return crash("find-fork"),
            }
        }
        if let Found::Port(Port::Leg(_, ty) | Port::Synthetic((ty, _))) = &mut all
            && types.iter().any(|other| other != ty)
        {
            *ty = store.fork_type(&types);
        }
        Ok(all)
    }

    /// Searches a face that holds aliases and namespaces, and then the type inside it.
    #[inline(never)]
    fn seek_in_tune(
        &mut self,
        search: &mut Search,
        name: Noun,
        face: [Noun; 3],
        mut skip: u64,
        holds: Seen,
    ) -> Result<Found> {
        let (store, [ty, tune, inner]) = (self.store, face);
        let [aliases, mut namespaces] = store.parts(tune)?;
        let unit = store.get(aliases, name);
        match unit.map(|unit| store.tail(unit)) {
            None => {}
            Some(None) => (skip, namespaces) = (skip + 1, Noun::ZERO),
            Some(Some(_)) if skip > 0 => skip -= 1,
            Some(Some(alias)) => {
                self.report(search, |ut| ut.alias_binder(unit.unwrap_or_default()));
                return self.follow_alias(search, ty, name, alias).map(Found::Port);
            }
        }
        for namespace in store.items(namespaces) {
            let (namespace, formula) = self.mint(inner, NOUN, namespace)?;
            let mut within = Search { vein: &[], steps: Steps::new(), tunes: 0, ..*search };
            match self.seek(&mut within, namespace, skip, Seen::NONE)? {
                Found::Void => return Ok(Found::Void),
                Found::Missing(left) => skip = left,
                Found::Port(port) => {
                    let (found, part) = self.fine(ty, port)?;
                    let formula = store.comb(store.slot_of(store.axis(&search.steps)), formula)?;
                    return Ok(Found::Port(Port::Synthetic((found, store.comb(formula, part)?))));
                }
            }
        }
        search.tunes += 1;
        let found = self.seek(search, inner, skip, holds);
        search.tunes -= 1;
        found
    }

    /// `+fund`, for the alias of that name in the face `subject`.
    fn follow_alias(
        &mut self,
        search: &Search,
        subject: Noun,
        name: Noun,
        alias: Noun,
    ) -> Result<Port> {
        let store = self.store;
        // A hold may lead back through an alias once and then stop, so only a third time is a loop.
        if self.aliases.iter().filter(|&&other| other == (subject, alias)).count() > 1 {
            let name =
                store.words(name).map(|name| String::from_utf8_lossy(name.bytes()).into_owned());
            return Err(Problem::Message(format!(
                "the alias `{}` is defined in terms of itself",
                name.unwrap_or_default()
            ))
            .into());
        }
        self.aliases.push((subject, alias));
        let port = desugar::reek(store, alias).and_then(|wing| match wing {
            Some(wing) => self.find(subject, search.access, wing),
            None => self.mint(subject, NOUN, alias).map(Port::Synthetic),
        });
        self.aliases.pop();
        let mut port = port?;
        match &mut port {
            Port::Leg(vein, _) | Port::Arm(vein, ..) => {
                vein.insert_many(0, self.vein_to(search).into_iter().chain([None]))
            }
            Port::Synthetic((_, formula)) => {
                *formula = store.comb(store.slot_of(store.axis(&search.steps)), *formula)?
            }
        }
        Ok(port)
    }
}
