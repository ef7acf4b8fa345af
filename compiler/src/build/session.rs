//! A toolchain in use on one thread, with the files that have been compiled there.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use super::board::Role;
use super::parcel::Shelf;
use super::plan::{FileId, Plan, Want};
use super::shared::Shared;
use super::toolchain::PARCEL;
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

    /// Compiles what the entry of `plan` imports, and gives the type of the entry's subject.
    /// No file is run.
    pub fn subject_type(&mut self, builder: &Builder, plan: &Plan) -> Result<Noun, Error> {
        let entry = plan.entries[0].file;
        let wanted = (0..plan.files.len()).map(|id| (id != entry).then_some(Want::Formula));
        self.work(builder, plan, wanted.collect(), |worker| worker.subject(entry, Aspect::Type))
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
        let mut place = |key| {
            let next = self.places.len();
            *self.places.entry(key).or_insert(next)
        };
        let places = plan.files.iter().map(|file| place(file.key)).collect();
        self.known.resize(self.places.len(), Known::default());
        places
    }
}
