//! The table of functions, which grows as analysis names new ones.

use std::sync::Arc;

use fletch_noun::{Heap, Noun, OutOfMemory};
use rustc_hash::FxHashMap;

use crate::build::{Builder, Built};
use crate::ids::SockId;
use crate::sock::{Part, Socks};
use crate::ssa::{Entry, Function, Routine};
use crate::survey::{Survey, ends_in_formula, is_battery};
use crate::{FuncId, Registry, RoutineId, Sites, verify};

/// The most operands that a call or a routine can have.
pub const MAX_ARGS: usize = 16;

/// How often a formula is interpreted before it is given entries of its own.
const INTERPRETED_CALLS: u32 = 2;

/// Compiled code is never freed, so a program that keeps making formulas must call each of them
/// more often before it is compiled: once more for every this many that have been.
const FRESH_FORMULAS_PER_CALL: u32 = 64;

/// Past this many functions, a formula that has none is always interpreted.
const MOST_FUNCTIONS: usize = 1 << 20;

/// An interned formula's note is the first of its four entries. Until it has any, the note counts its calls,
/// in steps of four, among this many functions that all interpret their operands.
const INTERPRETER_ENTRIES: u32 = 4 * (INTERPRETED_CALLS + 1);

/// How many analyses may wait on one another to learn a product.
const DEEPEST_FORESIGHT: u32 = 4;

/// The optimisations that analysis may make.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Inline small arms, and those that make cores.
    pub inline: bool,
    /// Inline a small arm's calls to itself, one level deep.
    pub unroll: bool,
    /// Pass the subject in pieces.
    pub registerise: bool,
    /// Specialise a callee to the gates that it is given.
    pub specialise: bool,
    /// Analyse an arm early if it may give back a core, so that calls on that core are direct.
    pub foresee: bool,
    /// Do small-atom arithmetic without calling its jet.
    pub inline_jets: bool,
    /// Interpret a formula's first few calls.
    pub interpret_first: bool,
}

/// The analysis done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnalysisStats {
    /// Functions analysed.
    pub functions: u64,
    /// Their instructions and exits.
    pub instructions: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// Stands for any formula that has no entries yet.
    Interpreter(Entry),
    /// One link of a formula's inline cache. It checks the subject against what it saw on its
    /// first call, and passes any other to the link of the next rank.
    Entry { formula: Noun, entry: Entry, rank: u32 },
    /// A formula on a subject of known shape.
    Direct { formula: Noun, shape: Arc<[Part]>, traced: bool },
}

struct Declaration {
    source: Source,
    arity: usize,
    /// A bit for each parameter that the body may read.
    read_params: u32,
    /// What is known of its product, once its analysis has begun.
    product: Option<SockId>,
    /// Its body, if that was made before it ran.
    early: Option<Function>,
}

/// Every function and routine that analysis has named, with all that it has learned.
pub struct Program {
    /// The registered cores.
    pub registry: Registry,
    /// If there are any, what is analysed keeps its site known.
    pub sites: Option<Sites>,
    pub(crate) options: Options,
    pub(crate) socks: Socks,
    /// The socks of cores that are code through and through.
    pub(crate) static_cores: FxHashMap<Noun, SockId>,
    functions: Vec<Declaration>,
    direct: FxHashMap<Source, FuncId>,
    variants: FxHashMap<Noun, u32>,
    batteries: FxHashMap<Noun, bool>,
    surveys: FxHashMap<Noun, Arc<Survey>>,
    routines: Vec<Routine>,
    routine_ids: FxHashMap<Routine, RoutineId>,
    /// How many formulas were interned in order to be compiled.
    fresh_formulas: u32,
    /// How many analyses are waiting on another.
    foresight: u32,
    stats: AnalysisStats,
}

impl Program {
    /// A program with no formulas yet.
    pub fn new(registry: Registry, options: Options) -> Program {
        let mut program = Program {
            registry,
            sites: None,
            options,
            socks: Socks::new(),
            static_cores: FxHashMap::default(),
            functions: Vec::new(),
            direct: FxHashMap::default(),
            variants: FxHashMap::default(),
            batteries: FxHashMap::default(),
            surveys: FxHashMap::default(),
            routines: Vec::new(),
            routine_ids: FxHashMap::default(),
            fresh_formulas: 0,
            foresight: 0,
            stats: AnalysisStats::default(),
        };
        for entry in Entry::ALL.into_iter().cycle().take(INTERPRETER_ENTRIES as usize) {
            program.declare(Source::Interpreter(entry));
        }
        program
    }

    /// How many functions have been named.
    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// How many parameters `function` has.
    pub fn arity(&self, function: FuncId) -> usize {
        self.functions[function.index()].arity
    }

    /// The formula that `function` runs, unless it stands for the interpreter.
    pub fn formula(&self, function: FuncId) -> Option<Noun> {
        match self.functions[function.index()].source {
            Source::Interpreter(_) => None,
            Source::Entry { formula, .. } | Source::Direct { formula, .. } => Some(formula),
        }
    }

    /// The function that a dynamic call reaches. Native code works this out for itself.
    #[inline(always)]
    pub fn dynamic_target(heap: &Heap, formula: Noun, entry: Entry) -> FuncId {
        FuncId(if formula.is_interned() { heap.note(formula) } else { 0 } + entry.offset())
    }

    /// The kind of entry that `function` is, if it has no body and stands for the interpreter.
    pub fn interpreter_entry(function: FuncId) -> Option<Entry> {
        (function.0 < INTERPRETER_ENTRIES).then_some(Entry::ALL[function.index() % 4])
    }

    /// Counts a call of `formula`, and gives its function for `entry` once it deserves one.
    pub fn enter(
        &mut self,
        heap: &Heap,
        formula: Noun,
        entry: Entry,
    ) -> Result<Option<FuncId>, OutOfMemory> {
        if formula.is_atom() {
            return Ok(None);
        }
        let mut formula = heap.oldest(formula);
        if !formula.is_interned() {
            let calls = heap.note(formula);
            let patience = INTERPRETED_CALLS + self.fresh_formulas / FRESH_FORMULAS_PER_CALL;
            if self.options.interpret_first && calls < patience {
                heap.set_note(formula, calls + 1);
                return Ok(None);
            }
            self.fresh_formulas += 1;
            formula = heap.intern(formula)?;
        } else if heap.note(formula) + 4 < INTERPRETER_ENTRIES && self.options.interpret_first {
            heap.set_note(formula, heap.note(formula) + 4);
            return Ok(None);
        }
        if heap.note(formula) < INTERPRETER_ENTRIES {
            if self.functions.len() > MOST_FUNCTIONS {
                return Ok(None);
            }
            let [first, ..] =
                Entry::ALL.map(|entry| self.declare(Source::Entry { formula, entry, rank: 0 }));
            heap.set_note(formula, first.0);
        }
        Ok(Some(FuncId(heap.note(formula) + entry.offset())))
    }

    /// Analyses `function`, which is being called for the first time, with `args`.
    pub fn analyse(
        &mut self,
        heap: &Heap,
        function: FuncId,
        args: &[Noun],
    ) -> Result<Function, OutOfMemory> {
        let declaration = &mut self.functions[function.index()];
        if let Some(body) = declaration.early.take() {
            return Ok(body);
        }
        declaration.product = Some(SockId::ANY);
        let (source, unroll) = (declaration.source.clone(), self.options.unroll);
        let mut build =
            |unroll| Builder::new(self, heap, function, unroll).build(source.clone(), args);
        let Built { body, read_params, product, .. } = match build(unroll)? {
            built if built.strands_garbage => build(false)?,
            built => built,
        };
        debug_assert_eq!(verify(self, &body), Vec::<String>::new(), "{body}");
        let declaration = &mut self.functions[function.index()];
        (declaration.read_params, declaration.product) = (read_params, Some(product));
        self.stats.functions += 1;
        self.stats.instructions += body.size() as u64;
        Ok(body)
    }

    /// The routine that `id` names.
    #[inline(always)]
    pub fn routine(&self, id: RoutineId) -> Routine {
        self.routines[id.index()]
    }

    /// The analysis done so far.
    pub fn stats(&self) -> AnalysisStats {
        self.stats
    }

    pub(crate) fn routine_id(&mut self, routine: Routine) -> RoutineId {
        *self.routine_ids.entry(routine).or_insert_with(|| {
            let id = RoutineId::after(&self.routines);
            self.routines.push(routine);
            id
        })
    }

    pub(crate) fn survey(&mut self, heap: &Heap, formula: Noun) -> Arc<Survey> {
        self.surveys.entry(formula).or_insert_with(|| Arc::new(Survey::of(heap, formula))).clone()
    }

    /// Whether `noun` is a registered battery, or looks like one.
    pub(crate) fn is_code(&mut self, heap: &Heap, noun: Noun) -> bool {
        if noun.is_atom() || !noun.is_interned() {
            // Code is interned for ever, which a core that holds data must not be.
            return is_battery(heap, noun) && ends_in_formula(heap, noun);
        }
        *self.batteries.entry(noun).or_insert_with(|| is_battery(heap, noun))
            || self.registry.path(heap, noun).is_some()
    }

    /// What is known of the product of `function`, which is analysed now if it may hold a core.
    pub(crate) fn product(&mut self, heap: &Heap, function: FuncId) -> Result<SockId, OutOfMemory> {
        if let Declaration { source: Source::Direct { formula, .. }, product: None, .. } =
            self.functions[function.index()]
            && self.foresight < DEEPEST_FORESIGHT
            && self.foresees(heap, formula)
        {
            self.foresight += 1;
            let body = self.analyse(heap, function, &[]);
            self.foresight -= 1;
            self.functions[function.index()].early = Some(body?);
        }
        Ok(self.functions[function.index()].product.unwrap_or(SockId::ANY))
    }

    pub(crate) fn foresees(&mut self, heap: &Heap, formula: Noun) -> bool {
        self.options.foresee && self.survey(heap, formula).hands_back_core
    }

    pub(crate) fn reads_param(&self, function: FuncId, position: usize) -> bool {
        self.functions[function.index()].read_params >> position & 1 == 1
    }

    /// The function for `formula` on `shape`, unless that would be new and it has `most` already.
    pub(crate) fn variant(
        &mut self,
        formula: Noun,
        shape: &[Part],
        traced: bool,
        most: u32,
    ) -> Option<FuncId> {
        let source = Source::Direct { formula, shape: shape.into(), traced };
        if let Some(&function) = self.direct.get(&source) {
            return Some(function);
        }
        let variants = self.variants.entry(formula).or_default();
        if *variants >= most {
            return None;
        }
        *variants += 1;
        let function = self.declare(source.clone());
        self.direct.insert(source, function);
        Some(function)
    }

    pub(crate) fn declare(&mut self, source: Source) -> FuncId {
        let arity = match &source {
            Source::Interpreter(entry) | Source::Entry { entry, .. } => entry.arity(),
            Source::Direct { shape, .. } => {
                shape.iter().filter(|part| matches!(part, Part::Param(_))).count()
            }
        };
        let function = FuncId::after(&self.functions);
        self.functions.push(Declaration {
            source,
            arity,
            read_params: u32::MAX,
            product: None,
            early: None,
        });
        function
    }
}
