//! What a checker's heap holds from one check to the next, and compiling a file in it.

use std::collections::{HashMap, HashSet};

use fletch_noun::Noun;
use fletch_vm::Fault;

use super::Report;
use super::index::{Indexer, Types};
use crate::build::parcel::{ParcelId, Shelf};
use crate::build::plan::{File, Kind, Plan};
use crate::build::traps::{Aspect, Traps};
use crate::build::{Error, Key, Session, Toolchain, toolchain, tree};
use crate::diagnostic::{Diagnostic, Source};
use crate::parse::{self, Dialect};
use crate::ut::Ut;
use crate::{Failure, Problem, Workspace};

/// The most errors that are given for one file.
const MOST_ERRORS: usize = 50;

/// What a heap holds of a compiled file.
#[derive(Default)]
pub(super) struct Held {
    pub ty: Option<Noun>,
    pub parcel: Option<ParcelId>,
    /// Its subject, and the types of its names, if it was compiled in this heap.
    pub compiled: Option<(Noun, Vec<Types>)>,
}

/// The nouns that outlast a check, and all that is known of their heap.
pub(super) struct Resident {
    pub shelf: Shelf,
    last_parcel: ParcelId,
    pub traps: Traps,
    pub prelude: Noun,
    pub files: HashMap<Key, Held>,
    /// The bytes that compiling has taken, and how many of those the latest file took.
    pub spent: u64,
    pub latest: u64,
}

impl Resident {
    pub fn open(
        toolchain: &Toolchain,
        workspace: Workspace,
        disabled: &[String],
    ) -> Result<Resident, Error> {
        let Session { shelf, traps, prelude: [prelude, _], .. } =
            Session::open(toolchain, workspace, disabled)?;
        let (last_parcel, files) = (toolchain::PARCEL, HashMap::new());
        Ok(Resident { shelf, last_parcel, traps, prelude, files, spent: 0, latest: 0 })
    }

    /// A place on the shelf for a file that imports `closure`, and its basis, if that is there.
    pub fn shelve(&mut self, closure: &[Key]) -> Option<(ParcelId, Vec<ParcelId>)> {
        let imports = closure.iter().map(|key| self.files.get(key)?.parcel);
        let basis = [Some(toolchain::PARCEL)].into_iter().chain(imports).collect::<Option<_>>()?;
        self.last_parcel += 1;
        Some((self.last_parcel, basis))
    }

    /// The report on `file`, and whether it has a type.
    pub fn compile(
        &mut self,
        ut: &mut Ut,
        plan: &Plan,
        file: &File,
    ) -> Result<(Report, bool), Fault> {
        let store = ut.store();
        let used = || store.budget().limit() - store.budget().remaining() - store.table_bytes();
        let (before, path) = (used(), tree::path(store, &file.path));
        let (mut trees, mut subject, mut parses) = (Vec::new(), self.prelude, false);
        let (minted, mut observer) = ut.observe(path, |ut| {
            let mut imports = self.traps.empty_type(store);
            let written = parse::imports(&file.source.text).unwrap_or_default();
            for (import, (_, id)) in written.iter().zip(&file.imports) {
                let mut ty = match &plan.files[*id] {
                    File { kind: Kind::Data, .. } => self.traps.data_type,
                    File { key, .. } => self.files[key].ty.expect("it was fetched"),
                };
                if let Some(face) = &import.face {
                    let face = store.place(path, (import.line, import.column), store.noun(&**face));
                    ty = ut.face(*trees.push_mut(face), ty);
                }
                imports =
                    Aspect::Type.pair(store, &self.traps, imports, ty).map_err(Fault::from)?;
            }
            subject =
                Aspect::Type.pair(store, &self.traps, imports, subject).map_err(Fault::from)?;
            let dialect = Dialect { path, debug: true, docs: false };
            let hoon = parse::file_with_places(store, &file.source.text, dialect)?;
            parses = true;
            toolchain::mint(ut, subject, *trees.push_mut(hoon))
        });
        let ty = minted.map(|[ty, _]| ty).map_err(|failure| observer.failures.push(failure)).ok();
        let errors = explain(ut, observer.failures, &file.path, &file.source);
        self.latest = used().saturating_sub(before);
        self.spent += self.latest;
        let errors = errors?;
        fault(store.check())?;
        let (names, types) = Indexer::new(store).index(trees, &observer.sightings);
        let held = self.files.entry(file.key).or_default();
        (held.ty, held.compiled) = (ty, Some((subject, types)));
        Ok((Report { errors, names: parses.then_some(names) }, ty.is_some()))
    }
}

/// One diagnostic for each place that `failures` arose in, in the order of the text.
fn explain(
    ut: &mut Ut,
    failures: Vec<Failure>,
    path: &str,
    source: &Source,
) -> Result<Vec<Diagnostic>, Fault> {
    let (mut places, mut errors) = (HashSet::new(), Vec::new());
    for failure in failures {
        if let Problem::Fault(fault) = failure.problem() {
            return Err(*fault);
        }
        if errors.len() < MOST_ERRORS && places.insert(failure.spots().first().copied()) {
            errors.push(Diagnostic::new(ut, &failure).in_file(path).with_cause(source));
        }
    }
    errors.sort_by_key(|error| {
        error.spans.iter().find(|span| span.path == path).map(|span| span.start)
    });
    Ok(errors)
}

/// The fault, if any, that a store has met.
pub(super) fn fault(checked: crate::Result<()>) -> Result<(), Fault> {
    match checked.as_ref().map_err(Failure::problem) {
        Err(Problem::Fault(fault)) => Err(*fault),
        _ => Ok(()),
    }
}
