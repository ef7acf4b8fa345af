//! Checking files again and again as they are edited: no file is run, and nothing is linked.
//!
//! A [`Checker`] keeps the types of imports in one heap from check to check. A heap never frees
//! them, nor what was made on the way, so once enough is waste it packs the imports into parcels
//! and starts another.

mod index;
mod resident;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fletch_noun::Noun;
use fletch_vm::{Fault, Vm};

use self::index::{Indexer, Types};
pub use self::index::{Name, Origin, fingerprint};
use self::resident::{Resident, fault};
use super::plan::{File, Obstacle, Plan};
use super::{Builder, Entry, Error, Key, Progress, Step, Toolchain, Tree};
use crate::diagnostic::{self, Diagnostic};
use crate::ut::Ut;
use crate::{Workspace, parse};

/// How much of a heap may be waste. Starting another takes about as long as making this much.
const MOST_WASTE: u64 = 96 << 20;

/// What compiling one file showed.
#[derive(Debug, Default)]
pub struct Report {
    /// An arm that fails does not stop the others from being checked.
    pub errors: Vec<Diagnostic>,
    /// In the order of the text. There are none if it does not parse.
    pub names: Option<Vec<Name>>,
}

/// The outcome of [`Checker::check`].
#[derive(Clone, Debug)]
pub struct Checked {
    /// The entry's own.
    pub report: Arc<Report>,
    /// For each of the entry's imports that has an error at any depth: the line and column that
    /// import it, and the first such error.
    pub broken_imports: Vec<(diagnostic::Position, Diagnostic)>,
    /// The key of each import, in the order of the header, unless the entry has no names.
    pub imports: Vec<String>,
    key: Option<Key>,
}

/// A compiled file.
struct Unit {
    report: Arc<Report>,
    imports: Vec<Key>,
    /// The Hoon that it imports at any depth, each after its own imports.
    closure: Vec<Key>,
    /// Whether it has a type, so that what imports it can be compiled.
    has_type: bool,
    /// Whether anything has imported it, so that its type is worth packing.
    is_imported: bool,
    parcel: Option<Vec<u8>>,
}

/// Checks files against one toolchain, and answers questions about their names.
///
/// Its VMs come from the builder's host, which hears when each step starts. An interrupt counts
/// from then, and leaves the checker as good as before.
pub struct Checker<'a> {
    builder: Builder<'a>,
    toolchain: Toolchain,
    toolchain_key: Key,
    heap: Option<(Vm, Resident)>,
    units: HashMap<Key, Unit>,
    /// By the name of an entry, the last version of it that parsed. Only these and their imports
    /// are kept.
    latest: HashMap<String, Key>,
}

impl<'a> Checker<'a> {
    /// A checker that has compiled nothing yet.
    pub fn new(builder: Builder<'a>, toolchain: Toolchain) -> Checker<'a> {
        let (toolchain_key, units, latest) = (toolchain.key(), HashMap::new(), HashMap::new());
        Checker { builder, toolchain, toolchain_key, heap: None, units, latest }
    }

    /// Checks `entry`, compiling only what has changed. With `wants_types`, [`Checker::describe`]
    /// and [`Checker::scope`] can be asked about it afterwards.
    pub fn check(
        &mut self,
        tree: &dyn Tree,
        entry: &Entry,
        wants_types: bool,
    ) -> Result<Checked, Error> {
        let plan = match self.plan(tree, entry) {
            Ok(plan) => plan,
            Err(Obstacle::Unreadable(error)) => return Err(error.into()),
            Err(Obstacle::Rejected(rejection)) => {
                let (report, broken_imports) = match rejection.through {
                    Some(import) => (Report::default(), vec![(import, rejection.diagnostic)]),
                    None => {
                        (Report { errors: vec![rejection.diagnostic], names: None }, Vec::new())
                    }
                };
                return Ok(Checked {
                    report: report.into(),
                    broken_imports,
                    imports: Vec::new(),
                    key: None,
                });
            }
        };
        if self.builder.disabled.iter().any(|name| name == "cache-files") {
            self.heap = None;
            self.units.clear();
        }
        let file = &plan.files[plan.entries[0].file];
        for import in plan.closure(file).iter().map(|&id| &plan.files[id]) {
            if !self.units.contains_key(&import.key) {
                self.renew_if_wasteful(u64::MAX);
                self.compile(&plan, import)?;
            }
            self.units.entry(import.key).and_modify(|unit| unit.is_imported = true);
        }
        if !self.units.contains_key(&file.key) || wants_types && self.compiled(file.key).is_none() {
            self.renew_if_wasteful(MOST_WASTE);
            self.compile(&plan, file)?;
        }
        let report = self.units[&file.key].report.clone();
        let first_error = |id: &usize| self.units.get(&plan.files[*id].key)?.report.errors.first();
        let written = parse::imports(&file.source.text).unwrap_or_default();
        let broken_imports = (written.iter().zip(&file.imports))
            .filter_map(|(import, (_, id))| {
                let error =
                    plan.closure(&plan.files[*id]).iter().chain([id]).find_map(first_error)?;
                Some(((import.line, import.column), error.clone()))
            })
            .collect();
        // Nothing falls out of use when a file is checked for the first time, or as it was.
        if report.names.is_none()
            || self.latest.insert(entry.name.clone(), file.key).is_some_and(|old| old != file.key)
        {
            self.drop_unused(&plan);
        }
        let imports = file.imports.iter().map(|&(_, id)| plan.files[id].path.clone()).collect();
        Ok(Checked { report, broken_imports, imports, key: Some(file.key) })
    }

    /// Whether the types of `checked` are still at hand.
    pub fn has_types(&self, checked: &Checked) -> bool {
        checked.key.and_then(|key| self.compiled(key)).is_some()
    }

    /// The type of each of the names with these indices, in about `width` bytes of Hoon. For one
    /// that is marked as a mold, it is the type of the mold's product.
    pub fn describe(
        &mut self,
        checked: &Checked,
        names: &[(usize, bool)],
        width: usize,
    ) -> Result<Vec<Option<String>>, Error> {
        let types = checked.key.and_then(|key| self.compiled(key)).map_or(&[][..], |it| &it.1);
        let types: Vec<_> = names
            .iter()
            .map(|&(index, is_mold)| Some((types.get(index)?.named?, is_mold)))
            .collect();
        self.ask(|ut| {
            let product = ut.store().noun(("limb", ""));
            let mut describe = |(ty, is_mold)| {
                let ty = if is_mold { ut.play(ty, product).ok()? } else { ty };
                Some(diagnostic::describe_within(ut, ty, width))
            };
            types.into_iter().map(|it| it.and_then(&mut describe)).collect()
        })
    }

    /// All that could have been found in place of the first of `names` that was sought, nearest
    /// first. If none was, it is what the imports and the prelude give.
    pub fn scope(
        &mut self,
        checked: &Checked,
        names: &[usize],
    ) -> Result<Vec<(Arc<str>, Origin)>, Error> {
        let compiled = checked.key.and_then(|key| self.compiled(key));
        let subject = compiled.map(|(outer, types)| {
            names.iter().find_map(|&it| types.get(it)?.subject).unwrap_or(*outer)
        });
        let prelude = self.load()?.1.prelude;
        self.ask(|ut| {
            let (mut indexer, mut seen) = (Indexer::new(ut.store()), HashSet::from([Noun::ZERO]));
            let names =
                ut.scope(subject.unwrap_or(prelude)).into_iter().filter(|it| seen.insert(it.0));
            names.map(|(name, binder)| (indexer.text(name), indexer.origin(binder))).collect()
        })
    }

    /// Lets go of the heap, as after a panic in it. What was not packed is compiled again.
    pub fn abandon(&mut self) {
        self.heap = None;
    }

    fn plan(&self, tree: &dyn Tree, entry: &Entry) -> Result<Plan, Obstacle> {
        Plan::new(tree, std::slice::from_ref(entry), self.toolchain_key, true)
    }

    fn compiled(&self, key: Key) -> Option<&(Noun, Vec<Types>)> {
        self.heap.as_ref()?.1.files.get(&key)?.compiled.as_ref()
    }

    fn drop_unused(&mut self, plan: &Plan) {
        let mut used: HashSet<Key> = plan.files.iter().map(|file| file.key).collect();
        let mut pending = Vec::from_iter(self.latest.values());
        while let Some(key) = pending.pop() {
            if let Some(unit) = self.units.get(key).filter(|_| used.insert(*key)) {
                pending.extend(&unit.imports);
            }
        }
        self.units.retain(|key, _| used.contains(key));
        if let Some((_, resident)) = &mut self.heap {
            resident.files.retain(|key, _| used.contains(key));
        }
    }

    fn load(&mut self) -> Result<&mut (Vm, Resident), Error> {
        if self.heap.is_none() {
            let mut vm = self.builder.host.vm()?;
            let open = |it: Workspace| Resident::open(&self.toolchain, it, self.builder.disabled);
            let resident = Workspace::run(&mut vm, open);
            self.heap = Some((vm, resident??));
        }
        Ok(self.heap.as_mut().expect("it was loaded"))
    }

    /// Runs `work` as one step, with a compiler that has empty memo tables.
    fn step<T: Send>(
        &mut self,
        path: &str,
        work: impl FnOnce(&mut Ut, &mut Resident) -> T + Send,
    ) -> Result<T, Error> {
        let builder = self.builder;
        let (vm, resident) = self.load()?;
        vm.interrupter().withdraw();
        builder.host.progress(Progress::Started(Step::Compile(path)));
        let outcome = Workspace::run(vm, |workspace| {
            let lazy_gate = Some(resident.traps.lazy_gate).filter(|gate| gate.is_cell());
            let mut ut = Ut::new(workspace, lazy_gate, builder.disabled);
            let product = work(&mut ut, resident);
            fault(ut.store().check()).map(|()| product)
        });
        Ok(outcome?.inspect_err(|&fault| self.recover(fault))?)
    }

    fn recover(&mut self, fault: Fault) {
        if fault == Fault::OutOfMemory {
            self.abandon();
        }
    }

    fn ask<T: Send>(&mut self, question: impl FnOnce(&mut Ut) -> T + Send) -> Result<T, Error> {
        self.step("", |ut, _| question(ut))
    }

    fn compile(&mut self, plan: &Plan, file: &File) -> Result<(), Error> {
        let closure: Vec<_> = plan.closure(file).iter().map(|&id| plan.files[id].key).collect();
        let (mut report, mut has_type) = (Report::default(), false);
        if closure.iter().all(|key| self.units[key].has_type) {
            for &id in plan.closure(file) {
                self.fetch(plan, &plan.files[id])?;
            }
            let foreign: Vec<_> =
                closure.iter().map(|key| self.units[key].report.clone()).collect();
            let compiled =
                self.step(&file.path, |ut, resident| resident.compile(ut, plan, file))?;
            (report, has_type) = compiled.inspect_err(|&fault| self.recover(fault))?;
            // An import's error comes up again wherever the type of its broken arm is needed.
            let is_foreign = |error: &Diagnostic| {
                foreign
                    .iter()
                    .flat_map(|it| &it.errors)
                    .any(|it| it.spans.first() == error.spans.first())
            };
            report.errors.retain(|error| !is_foreign(error));
        }
        let imports = file.imports.iter().map(|&(_, id)| plan.files[id].key).collect();
        let unit = Unit {
            report: report.into(),
            imports,
            closure,
            has_type,
            is_imported: false,
            parcel: None,
        };
        self.units.entry(file.key).or_insert(unit);
        Ok(())
    }

    /// Puts the type of `file` in the heap, which has those of its imports.
    fn fetch(&mut self, plan: &Plan, file: &File) -> Result<(), Error> {
        self.load()?;
        let ((vm, resident), unit) =
            (self.heap.as_mut().expect("it was loaded"), &self.units[&file.key]);
        if resident.files.get(&file.key).is_some_and(|held| {
            held.ty.is_some() && (held.parcel.is_some() || unit.parcel.is_none())
        }) {
            return Ok(());
        }
        let Some(parcel) = &unit.parcel else { return self.compile(plan, file) };
        let (id, basis) = resident.shelve(&unit.closure).expect("imports are packed first");
        let [ty] = resident.shelf.unpack(vm.heap(), id, &basis, parcel)?;
        let held = resident.files.entry(file.key).or_default();
        (held.ty, held.parcel) = (Some(ty), Some(id));
        Ok(())
    }

    /// Packs the imports and drops the heap, if it has more than `most_waste` or little room left.
    fn renew_if_wasteful(&mut self, most_waste: u64) {
        let is_wasteful = |(vm, Resident { spent, latest, .. }): &mut (Vm, Resident)| {
            *spent - *latest > most_waste || *spent > vm.heap().budget().remaining()
        };
        let Some((vm, mut resident)) = self.heap.take_if(is_wasteful) else { return };
        let mut unpacked: Vec<_> = self
            .units
            .iter_mut()
            .filter(|(_, unit)| unit.is_imported && unit.parcel.is_none())
            .collect();
        unpacked.sort_by_key(|(_, unit)| unit.closure.len());
        for (key, unit) in unpacked {
            let ty = resident.files.get(key).and_then(|held| held.ty);
            if let Some((ty, (id, basis))) = ty.zip(resident.shelve(&unit.closure)) {
                unit.parcel = Some(resident.shelf.pack(vm.heap(), id, &basis, &[ty]));
                resident.files.entry(*key).or_default().parcel = Some(id);
            }
        }
    }
}
