//! One thread of a build: it compiles files, and the leading one also runs and links them.

use std::sync::mpsc::Sender;

use fletch_noun::Noun;

use super::board::{Job, Role};
use super::parcel::ParcelId;
use super::plan::{FileId, Kind};
use super::session::{Known, Session, parcels_at};
use super::shared::{News, Shared};
use super::target::Target;
use super::traps::Aspect;
use super::{Error, Mode, Step, report, toolchain, tree};
use crate::Store;
use crate::parse::{self, Dialect};
use crate::ty::{NOUN, VOID};

pub(super) struct Worker<'a, 'w> {
    shared: &'a Shared<'a>,
    news: Sender<News>,
    store: &'w Store,
    session: &'a mut Session<'w>,
    /// Each file's place in the session.
    places: Vec<usize>,
    /// The trap of each file that has been linked.
    linked: Vec<Option<Noun>>,
}

impl<'a, 'w> Worker<'a, 'w> {
    pub fn new(shared: &'a Shared<'a>, session: &'a mut Session<'w>, news: Sender<News>) -> Self {
        let (store, places) = (session.ut.store(), session.places(shared.plan));
        Worker { shared, news, store, session, linked: vec![None; places.len()], places }
    }

    /// Does `role`'s share of the work. The leading thread is told if a file has failed.
    pub fn work(&mut self, role: Role) -> Result<(), Error> {
        let mut last = None;
        while let Some(job) = self.shared.board.next(role, last) {
            let outcome = match job {
                Job::Compile(id) => self.compile(id),
                Job::Run(id) => self.value(id).map(drop),
            };
            last = Some((job, outcome));
        }
        match role {
            Role::Lead => self.shared.board.close().map_or(Ok(()), Err),
            Role::Help => Ok(()),
        }
    }

    fn known(&mut self, id: FileId) -> &mut Known {
        &mut self.session.known[self.places[id]]
    }

    fn file_parcel(&self, id: FileId) -> ParcelId {
        parcels_at(self.places[id])[0]
    }

    /// The parcels that a file's own is packed against.
    fn basis(&self, id: FileId) -> Vec<ParcelId> {
        let plan = self.shared.plan;
        let imports = plan.closure(&plan.files[id]).iter().map(|&it| self.file_parcel(it));
        std::iter::once(toolchain::PARCEL).chain(imports).collect()
    }

    fn compile(&mut self, id: FileId) -> Result<(), Error> {
        let (shared, store) = (self.shared, self.store);
        let file = &shared.plan.files[id];
        shared.step(Step::Compile(&file.path), || {
            let subject = self.subject(id, Aspect::Type)?;
            let path = tree::path(store, &file.path);
            let dialect = Dialect { path, debug: shared.builder.debug, docs: false };
            let compiled = parse::file(store, &file.source.text, dialect)
                .and_then(|hoon| toolchain::mint(&mut self.session.ut, subject, hoon))
                .map_err(|failure| {
                    report::failure(
                        &mut self.session.ut,
                        &failure,
                        (&file.path, &file.source),
                        &shared.plan.files,
                    )
                })?;
            self.known(id).compiled = Some(compiled);
            if shared.packs_files {
                let (own, basis) = (self.file_parcel(id), self.basis(id));
                let parcel = self.session.shelf.pack(store, own, &basis, &compiled);
                self.known(id).is_shelved = true;
                shared.parcels[id].get_or_init(|| parcel);
                _ = self.news.send(News::Compiled(id));
            }
            Ok(())
        })
    }

    /// The type and formula of a file that has been compiled, here or elsewhere.
    pub fn compiled(&mut self, id: FileId) -> Result<[Noun; 2], Error> {
        if let Some(compiled) = self.known(id).compiled {
            return Ok(compiled);
        }
        let shared = self.shared;
        let closure = shared.plan.closure(&shared.plan.files[id]);
        closure.iter().try_for_each(|&it| self.compiled(it).map(drop))?;
        let (own, basis) = (self.file_parcel(id), self.basis(id));
        let roots = self.session.shelf.unpack(self.store, own, &basis, shared.parcel(id))?;
        self.known(id).is_shelved = true;
        Ok(*self.known(id).compiled.insert(roots))
    }

    pub fn subject(&mut self, id: FileId, aspect: Aspect) -> Result<Noun, Error> {
        let (store, traps) = (self.store, self.session.traps);
        let (mut imports, prelude) = match aspect {
            Aspect::Type => (traps.empty_type(store), self.session.prelude[0]),
            Aspect::Value => (Noun::ZERO, self.session.prelude[1]),
            Aspect::Trap => (traps.empty, traps.prelude),
        };
        for &(ref face, import) in &self.shared.plan.files[id].imports {
            let mut part = match aspect {
                Aspect::Type if self.shared.plan.files[import].kind == Kind::Data => {
                    traps.data_type
                }
                Aspect::Type => self.compiled(import)?[0],
                Aspect::Value => self.value(import)?,
                Aspect::Trap => self.trap(import)?,
            };
            if let Some(face) = face {
                part = aspect.face(store, &traps, store.atom_from_bytes(face.as_bytes())?, part)?;
            }
            imports = aspect.pair(store, &traps, imports, part)?;
        }
        Ok(aspect.pair(store, &traps, imports, prelude)?)
    }

    /// The product of a file.
    fn value(&mut self, id: FileId) -> Result<Noun, Error> {
        if let Some(value) = self.known(id).value {
            return Ok(value);
        }
        let (file, heap) = (&self.shared.plan.files[id], &**self.store);
        let value = match file.kind {
            Kind::Hoon => self.run(id)?,
            Kind::Evaluated => self.evaluate(id)?,
            Kind::Data => {
                let bytes = &file.source.text;
                let len = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                heap.cons(Noun::direct(len as u64), heap.atom_from_bytes(bytes)?)?
            }
        };
        Ok(*self.known(id).value.insert(value))
    }

    fn run(&mut self, id: FileId) -> Result<Noun, Error> {
        let (subject, [_, formula]) = (self.subject(id, Aspect::Value)?, self.compiled(id)?);
        let (file, vm) = (&self.shared.plan.files[id], self.session.ut.vm());
        // Whatever else prints will do so again when the artifact is run.
        let product = match file.kind {
            Kind::Evaluated => vm.run(subject, formula),
            _ => vm.muted(|vm| vm.run(subject, formula)),
        };
        product
            .map_err(|failure| report::crash(self.shared.builder.host, vm, failure, &file.source))
    }

    /// The product of a file under `/dat`, from the cache or for it.
    fn evaluate(&mut self, id: FileId) -> Result<Noun, Error> {
        let (shared, store) = (self.shared, self.store);
        let basis = [self.basis(id), vec![self.file_parcel(id)]].concat();
        let [_, own] = parcels_at(self.places[id]);
        self.compiled(id)?;
        if let Some(parcel) = shared.values[id].get() {
            let roots = self.session.shelf.unpack(store, own, &basis, parcel);
            return roots.map(|[value]| value);
        }
        shared.step(Step::Evaluate(&shared.plan.files[id].path), || {
            let value = store.intern(self.run(id)?)?;
            if shared.packs_values {
                let parcel = self.session.shelf.pack(store, own, &basis, &[value]);
                _ = self.news.send(News::Evaluated(id, parcel));
            }
            Ok(value)
        })
    }

    fn trap(&mut self, id: FileId) -> Result<Noun, Error> {
        if let Some(trap) = self.linked[id] {
            return Ok(trap);
        }
        let (heap, traps) = (&**self.store, self.session.traps);
        let trap = match self.shared.plan.files[id].kind {
            Kind::Hoon => traps.file(heap, self.compiled(id)?, self.subject(id, Aspect::Trap)?),
            Kind::Evaluated => heap.tuple(&[traps.value, self.compiled(id)?[0], self.value(id)?]),
            Kind::Data => heap.tuple(&[traps.data, traps.data_type, self.value(id)?]),
        };
        Ok(*self.linked[id].insert(trap?))
    }

    /// The jam of `target`, and then a byte that says whether it may be a kernel.
    pub fn link(&mut self, target: &Target) -> Result<Vec<u8>, Error> {
        self.shared.step(Step::Link(&target.entry.key), || self.jam(target))
    }

    fn jam(&mut self, target: &Target) -> Result<Vec<u8>, Error> {
        let (heap, traps) = (&**self.store, self.session.traps);
        let id = target.found.file;
        let [ty, formula] = self.compiled(id)?;
        let dynock = |ty| heap.tuple(&[ty, heap.cons(Noun::direct(1), formula)?, Noun::ZERO]);
        let mut may_be_kernel = false;
        let artifact = match target.mode {
            Mode::Standard => {
                let product = self.kernel_type(id, ty)?;
                // The head of the poke arm's formula.
                may_be_kernel =
                    !matches!(self.session.ut.part(product, Noun::direct(46)), Ok(VOID));
                traps.kernel(heap, product, self.trap(id)?, target.hash()?)
            }
            Mode::Arbitrary => heap.cons(traps.arbitrary, self.trap(id)?),
            Mode::Dynock => dynock(NOUN),
            Mode::DynockTyped => dynock(ty),
        };
        let words = heap.jam_interned(artifact?)?;
        Ok(words.iter().flat_map(|word| word.to_le_bytes()).chain([may_be_kernel.into()]).collect())
    }

    /// `+shot`: the type of what a `gate` gives for the tree's hash.
    fn kernel_type(&mut self, id: FileId, gate: Noun) -> Result<Noun, Error> {
        let subject = self.store.noun(("cell", gate, self.session.traps.hash_type));
        let call = self.store.noun(("cnsg", [""], ("", 2), [("", 3)]));
        let minted = toolchain::mint(&mut self.session.ut, subject, call);
        let source = &self.shared.plan.files[id].source;
        minted.map(|[ty, _]| ty).map_err(|failure| report::not_a_kernel(&failure, source))
    }
}
