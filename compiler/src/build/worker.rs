//! One thread of a build: it compiles files, and the leading one also runs and links them.

use std::sync::OnceLock;
use std::sync::mpsc::Sender;
use std::time::Instant;

use fletch_noun::Noun;

use super::board::{Board, Job, Role};
use super::parcel::{ParcelId, Shelf};
use super::plan::{FileId, Kind, Plan};
use super::target::Target;
use super::toolchain::{self, Session, Toolchain};
use super::traps::{Aspect, Traps};
use super::{Builder, Error, Mode, Progress, Step, report, tree};
use crate::parse::{self, Dialect};
use crate::ty::NOUN;
use crate::ut::Ut;
use crate::{Store, Workspace};

/// What all the threads of a build can see.
pub(super) struct Shared<'a> {
    pub builder: &'a Builder<'a>,
    pub toolchain: &'a Toolchain,
    pub plan: &'a Plan,
    pub board: Board<'a>,
    /// Each file's type and formula, once it is compiled.
    pub parcels: Vec<OnceLock<Vec<u8>>>,
    /// Each evaluated file's product, if the cache had it.
    pub values: Vec<OnceLock<Vec<u8>>>,
    /// Whether anyone else has a use for new parcels of each kind.
    pub packs_files: bool,
    pub packs_values: bool,
}

impl Shared<'_> {
    pub fn parcel(&self, id: FileId) -> &[u8] {
        self.parcels[id].get().expect("the board waits for a file to be compiled")
    }

    fn step<T>(&self, step: Step, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let start = Instant::now();
        self.builder.host.progress(Progress::Started(step));
        work().inspect(|_| self.builder.host.progress(Progress::Finished(step, start.elapsed())))
    }

    /// The parcels that a file's own is packed against.
    fn basis(&self, id: FileId) -> Vec<ParcelId> {
        let imports = self.plan.files[id].closure.iter().map(|&import| file_parcel(import));
        std::iter::once(toolchain::PARCEL).chain(imports).collect()
    }
}

fn file_parcel(id: FileId) -> ParcelId {
    toolchain::PARCEL + 1 + 2 * id
}

fn value_parcel(id: FileId) -> ParcelId {
    file_parcel(id) + 1
}

/// Something new for the cache.
pub(super) enum News {
    Compiled(FileId),
    Evaluated(FileId, Vec<u8>),
}

pub(super) struct Worker<'a, 'w> {
    shared: &'a Shared<'a>,
    news: Sender<News>,
    store: &'w Store,
    ut: Ut<'w>,
    shelf: Shelf,
    traps: Traps,
    /// The prelude's type and value.
    prelude: [Noun; 2],
    /// What this heap has of each file.
    known: Vec<Known>,
}

#[derive(Clone, Copy, Default)]
struct Known {
    compiled: Option<[Noun; 2]>,
    value: Option<Noun>,
    trap: Option<Noun>,
}

impl<'a, 'w> Worker<'a, 'w> {
    /// Does `role`'s share of the work. The leading thread gives the jams of `targets`.
    pub fn work(
        shared: &'a Shared<'a>,
        workspace: Workspace<'w>,
        news: Sender<News>,
        role: Role,
        targets: &[&Target],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let store = workspace.store;
        let Session { ut, shelf, traps, prelude } =
            match Session::open(shared.toolchain, workspace, shared.builder.disabled) {
                Ok(session) => session,
                Err(error) => {
                    // The leading thread can do without the others, but not they without it.
                    if role == Role::Lead {
                        shared.board.close();
                    }
                    return Err(error);
                }
            };
        let known = vec![Known::default(); shared.plan.files.len()];
        let mut worker = Worker { shared, news, store, ut, shelf, traps, prelude, known };
        let mut last = None;
        while let Some(job) = shared.board.next(role, last) {
            let outcome = match job {
                Job::Compile(id) => worker.compile(id),
                Job::Run(id) => worker.value(id).map(drop),
            };
            last = Some((job, outcome));
        }
        if role == Role::Help {
            return Ok(Vec::new());
        }
        shared.board.close().map_or(Ok(()), Err)?;
        let link = |it: &&Target| shared.step(Step::Link(&it.entry.key), || worker.link(it));
        targets.iter().map(link).collect()
    }

    fn compile(&mut self, id: FileId) -> Result<(), Error> {
        let (shared, store) = (self.shared, self.store);
        let file = &shared.plan.files[id];
        shared.step(Step::Compile(&file.path), || {
            let subject = self.subject(id, Aspect::Type)?;
            let path = tree::path(store, &file.path);
            let dialect = Dialect { path, debug: shared.builder.debug, docs: false };
            let compiled = parse::file(store, &file.source.text, dialect)
                .and_then(|hoon| toolchain::mint(&mut self.ut, subject, hoon))
                .map_err(|failure| {
                    report::failure(
                        &mut self.ut,
                        &failure,
                        (&file.path, &file.source),
                        &shared.plan.files,
                    )
                })?;
            self.known[id].compiled = Some(compiled);
            if shared.packs_files {
                let parcel = self.shelf.pack(store, file_parcel(id), &shared.basis(id), &compiled);
                shared.parcels[id].get_or_init(|| parcel);
                _ = self.news.send(News::Compiled(id));
            }
            Ok(())
        })
    }

    /// The type and formula of a file that has been compiled, here or elsewhere.
    fn compiled(&mut self, id: FileId) -> Result<[Noun; 2], Error> {
        if let Some(compiled) = self.known[id].compiled {
            return Ok(compiled);
        }
        let shared = self.shared;
        shared.plan.files[id].closure.iter().try_for_each(|&it| self.compiled(it).map(drop))?;
        let roots =
            self.shelf.unpack(self.store, file_parcel(id), &shared.basis(id), shared.parcel(id));
        Ok(*self.known[id].compiled.insert(roots?))
    }

    fn subject(&mut self, id: FileId, aspect: Aspect) -> Result<Noun, Error> {
        let (store, traps) = (self.store, self.traps);
        let (mut imports, prelude) = match aspect {
            Aspect::Type => (traps.empty_type(store), self.prelude[0]),
            Aspect::Value => (Noun::ZERO, self.prelude[1]),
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
        if let Some(value) = self.known[id].value {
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
        Ok(*self.known[id].value.insert(value))
    }

    fn run(&mut self, id: FileId) -> Result<Noun, Error> {
        let (subject, [_, formula]) = (self.subject(id, Aspect::Value)?, self.compiled(id)?);
        let (file, vm) = (&self.shared.plan.files[id], self.ut.vm());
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
        let basis = [shared.basis(id), vec![file_parcel(id)]].concat();
        self.compiled(id)?;
        if let Some(parcel) = shared.values[id].get() {
            let roots = self.shelf.unpack(store, value_parcel(id), &basis, parcel);
            return roots.map(|[value]| value);
        }
        shared.step(Step::Evaluate(&shared.plan.files[id].path), || {
            let value = store.intern(self.run(id)?)?;
            if shared.packs_values {
                let parcel = self.shelf.pack(store, value_parcel(id), &basis, &[value]);
                _ = self.news.send(News::Evaluated(id, parcel));
            }
            Ok(value)
        })
    }

    fn trap(&mut self, id: FileId) -> Result<Noun, Error> {
        if let Some(trap) = self.known[id].trap {
            return Ok(trap);
        }
        let (heap, traps) = (&**self.store, self.traps);
        let trap = match self.shared.plan.files[id].kind {
            Kind::Hoon => traps.file(heap, self.compiled(id)?, self.subject(id, Aspect::Trap)?),
            Kind::Evaluated => heap.tuple(&[traps.value, self.compiled(id)?[0], self.value(id)?]),
            Kind::Data => heap.tuple(&[traps.data, traps.data_type, self.value(id)?]),
        };
        Ok(*self.known[id].trap.insert(trap?))
    }

    fn link(&mut self, target: &Target) -> Result<Vec<u8>, Error> {
        let (heap, traps) = (&**self.store, self.traps);
        let id = target.found.file;
        let [ty, formula] = self.compiled(id)?;
        let dynock = |ty| heap.tuple(&[ty, heap.cons(Noun::direct(1), formula)?, Noun::ZERO]);
        let artifact = match target.mode {
            Mode::Standard => {
                let product = self.kernel_type(id, ty)?;
                traps.kernel(heap, product, self.trap(id)?, target.hash()?)
            }
            Mode::Arbitrary => heap.cons(traps.arbitrary, self.trap(id)?),
            Mode::Dynock => dynock(NOUN),
            Mode::DynockTyped => dynock(ty),
        };
        Ok(heap.jam_interned(artifact?)?.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    /// `+shot`: the type of what a `gate` gives for the tree's hash.
    fn kernel_type(&mut self, id: FileId, gate: Noun) -> Result<Noun, Error> {
        let subject = self.store.noun(("cell", gate, self.traps.hash_type));
        let call = self.store.noun(("cnsg", [""], ("", 2), [("", 3)]));
        let minted = toolchain::mint(&mut self.ut, subject, call);
        let source = &self.shared.plan.files[id].source;
        minted.map(|[ty, _]| ty).map_err(|failure| report::not_a_kernel(&failure, source))
    }
}
