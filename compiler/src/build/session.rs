//! A toolchain in use on one thread, with the files that have been compiled there.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use super::board::Role;
use super::parcel::{ParcelId, Shelf};
use super::plan::{FileId, Plan, Want};
use super::shared::Shared;
use super::toolchain::{self, PARCEL};
use super::traps::{Aspect, Traps};
use super::worker::Worker;
use super::{Builder, Error, Key, Toolchain};
use crate::Workspace;
use crate::ut::Ut;

/// A toolchain, ready for use on one thread. It compiles a file again only if that file, or one
/// that it imports, has changed. All the nouns that it gives are interned.
pub struct Session<'w> {
    /// Its compiler.
    pub ut: Ut<'w>,
    /// The prelude's type and value.
    pub prelude: [Noun; 2],
    pub(super) shelf: Shelf,
    pub(super) traps: Traps,
    pub(super) known: Vec<Known>,
    toolchain: &'w Toolchain,
    /// Each file's index in `known`.
    places: FxHashMap<Key, usize>,
}

/// What one heap has of a file.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    pub compiled: Option<[Noun; 2]>,
    pub value: Option<Noun>,
    /// Whether the shelf has the parcel of `compiled`.
    pub is_shelved: bool,
}

/// A file that is ready to run.
#[derive(Clone, Copy, Debug)]
pub struct Loaded {
    /// The type of its product.
    pub ty: Noun,
    /// What makes that.
    pub formula: Noun,
    /// The products of its imports, and the prelude.
    pub subject: Noun,
}

/// Nouns on their way to another session of the same toolchain, whose own nouns they only refer to.
pub struct Luggage {
    nouns: Vec<u8>,
    /// The `%fast` registrations of the code in them, without which it would lose its jets.
    registrations: Vec<u8>,
}

impl<'w> Session<'w> {
    /// Unpacks `toolchain`, with the caches in `disabled` off.
    pub fn open(
        toolchain: &'w Toolchain,
        workspace: Workspace<'w>,
        disabled: &[String],
    ) -> Result<Session<'w>, Error> {
        let (store, mut shelf) = (workspace.store, Shelf::default());
        let traps = Traps::from_roots(shelf.unpack(store, PARCEL, &[], &toolchain.parcel)?);
        let mut prelude = [traps.empty_type(store), Noun::ZERO];
        if let Some([ty, formula]) = traps.compiled_prelude(store) {
            // Running it registers its jets, without which folding constants is unaffordable.
            let value = workspace.vm.muted(|vm| vm.run(Noun::ZERO, formula));
            prelude = [ty, store.intern(value.map_err(|failure| failure.fault)?)?];
        }
        let lazy_gate = Some(traps.lazy_gate).filter(|gate| gate.is_cell());
        let ut = Ut::new(workspace, lazy_gate, disabled);
        let (known, places) = Default::default();
        Ok(Session { ut, prelude, shelf, traps, known, toolchain, places })
    }

    /// Compiles the entry of `plan`, and compiles and runs what it imports.
    pub fn load(&mut self, builder: &Builder, plan: &Plan) -> Result<Loaded, Error> {
        let entry = plan.entries[0].file;
        let want = |id: FileId| Some(if id == entry { Want::Formula } else { Want::Product });
        self.work(builder, plan, (0..plan.files.len()).map(want).collect(), |worker| {
            let [ty, formula] = worker.compiled(entry)?;
            Ok(Loaded { ty, formula, subject: worker.subject(entry, Aspect::Value)? })
        })
        .and_then(|it| Ok(Loaded { subject: self.ut.store().intern(it.subject)?, ..it }))
    }

    /// The type and formula of `hoon`, which owe nothing to what was compiled before.
    pub fn mint(&mut self, subject: Noun, hoon: Noun) -> crate::Result<[Noun; 2]> {
        toolchain::mint(&mut self.ut, subject, hoon)
    }

    /// Packs `nouns`, which need not be interned.
    pub fn pack(&mut self, nouns: &[Noun]) -> Result<Luggage, Error> {
        let (heap, [first, second]) = (&**self.ut.store(), self.spare_parcels());
        let saved = self.ut.vm().save_registrations()?;
        let nouns = self.shelf.pack(heap, first, &[PARCEL], &[heap.intern(heap.list(nouns)?)?]);
        let is_packed = |battery| self.shelf.has(&[PARCEL, first], battery);
        let mut kept = Vec::from_iter(heap.items(saved));
        kept.retain(|&registration| heap.head(registration).is_some_and(is_packed));
        let registrations = heap.intern(heap.list(&kept)?)?;
        let registrations = self.shelf.pack(heap, second, &[PARCEL, first], &[registrations]);
        Ok(Luggage { nouns, registrations })
    }

    /// The nouns that another session packed.
    pub fn unpack(&mut self, luggage: &Luggage) -> Result<Vec<Noun>, Error> {
        let (heap, [first, second]) = (&**self.ut.store(), self.spare_parcels());
        let [nouns] = self.shelf.unpack(heap, first, &[PARCEL], &luggage.nouns)?;
        let [saved] = self.shelf.unpack(heap, second, &[PARCEL, first], &luggage.registrations)?;
        self.ut.vm().restore_registrations(saved)?;
        Ok(heap.items(nouns).collect())
    }

    /// The parcels of a place that no file will have.
    fn spare_parcels(&mut self) -> [ParcelId; 2] {
        self.known.push(Known::default());
        parcels_at(self.known.len() - 1)
    }

    fn work<T>(
        &mut self,
        builder: &Builder,
        plan: &Plan,
        wanted: Vec<Option<Want>>,
        finish: impl FnOnce(&mut Worker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let places = self.places(plan);
        let known: Vec<_> = places.iter().map(|&place| self.known[place]).collect();
        let shared = Shared::new(builder, self.toolchain, plan, wanted, &known, 0);
        let lead = |news| {
            let mut worker = Worker::new(&shared, self, news);
            worker.work(Role::Lead).and_then(|()| finish(&mut worker))
        };
        let result = shared.with_helpers(|| {}, lead);
        // Whoever owns the VM may now free its stack.
        for place in places {
            let value = &mut self.known[place].value;
            *value = value.and_then(|value| self.ut.store().intern(value).ok());
        }
        result
    }

    /// The index in `known` of each file of `plan`.
    pub(super) fn places(&mut self, plan: &Plan) -> Vec<usize> {
        let Session { places, known, .. } = self;
        let mut add = || {
            known.push(Known::default());
            known.len() - 1
        };
        plan.files.iter().map(|file| *places.entry(file.key).or_insert_with(&mut add)).collect()
    }
}

/// The parcels of the file at `place`: that of its type and formula, and that of its product.
pub(super) fn parcels_at(place: usize) -> [ParcelId; 2] {
    [1, 2].map(|offset| PARCEL + offset + 2 * place)
}
