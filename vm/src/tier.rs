//! Moving code up the tiers, and calling between them.
//!
//! Between tiers a call is a function, a memory frame, and arguments in [`Context::args`]. A tail
//! call to another tier is returned to the caller to make, so that loops take constant space
//! whichever tiers they pass through.
//!
//! [`Context::args`]: crate::native::Context::args

use std::ops::Range;
use std::time::{Duration, Instant};

use fletch_noun::{Mark, Noun};
use fletch_ska::ssa::{Entry, Function};
use fletch_ska::{FuncId, MAX_ARGS, Program, Site, Widths};

use crate::bytecode::Bytecode;
use crate::native::{Code, Gateway, MOST_FUNCTIONS};
use crate::{Config, Engine, Fault, NativeCompiler, Stage, Vm};

/// The calls and repeats between a hot function's looks at whether its native code is ready.
const POLL_INTERVAL: u32 = 64;

/// How far a tier got with a call.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Done(Noun),
    /// The rest is a tail call, whose arguments are in place.
    Call(FuncId),
}

/// What to run for a call.
pub(crate) enum Callee {
    Bytecode(*const Bytecode),
    Native(FuncId),
    Finished(Noun),
}

#[derive(Default)]
struct Compiled {
    /// Never freed, since it may be running.
    bytecode: Option<Box<Bytecode>>,
    native: Option<Code>,
}

pub(crate) struct Tiers {
    engine: Engine,
    functions: Vec<Compiled>,
    compiler: Option<Box<dyn NativeCompiler>>,
    gateway: Option<Gateway>,
    /// How many functions have an address in the native table.
    tabled: usize,
    threshold: u32,
    background: bool,
    widens: bool,
}

impl Tiers {
    pub fn new(config: &mut Config) -> Tiers {
        if let (Some(compiler), Some(Stage::Native)) = (&mut config.native, config.list) {
            compiler.keep_listings();
        }
        Tiers {
            engine: config.engine,
            functions: Vec::new(),
            compiler: config.native.take().filter(|_| config.engine == Engine::Jit),
            gateway: None,
            tabled: 0,
            threshold: config.jit_threshold,
            background: config.jit_threshold > 0 && config.enabled("background-jit"),
            widens: config.enabled("wide-words"),
        }
    }

    pub fn compile_time(&self) -> Duration {
        self.compiler.as_ref().map_or(Duration::ZERO, |compiler| compiler.time())
    }

    pub fn native_functions(&self) -> u64 {
        self.functions.iter().filter(|function| function.native.is_some()).count() as u64
    }

    pub fn native_listing(&self, function: FuncId) -> Option<&str> {
        self.compiler.as_ref()?.listing(function)
    }

    /// The way into native code, and where `function` is, if it is there.
    #[inline(always)]
    pub fn native(&self, function: FuncId) -> Option<(Gateway, Code)> {
        self.gateway.zip(self.functions.get(function.index())?.native)
    }
}

impl Vm {
    /// Has the native compiler get ready on its own thread, while a program is being loaded.
    pub fn prepare_compiler(&mut self) {
        self.tiers.compiler.iter_mut().for_each(|compiler| compiler.prepare());
    }

    /// Calls `function` in the memory frame at `mark`.
    #[inline(always)]
    pub(crate) fn call(&mut self, function: FuncId, mark: Mark) -> Result<Noun, Fault> {
        if self.tiers.native(function).is_some() {
            return self.run_native(function, mark);
        }
        match self.run_bytecode(function, mark)? {
            Step::Done(product) => Ok(product),
            Step::Call(native) => self.run_native(native, mark),
        }
    }

    /// Counts a call that the interpreter met, and sets it up for compiled code if that is due.
    pub(crate) fn promote(
        &mut self,
        subject: Noun,
        formula: Noun,
    ) -> Result<Option<FuncId>, Fault> {
        if self.tiers.engine == Engine::Reference {
            return Ok(None);
        }
        let entry = Entry { slam: false, traced: self.scope.traced };
        let function = self.program.enter(&self.heap, formula, entry)?;
        if function.is_some() {
            self.extend_tables()?;
            self.context().set_args(&[self.heap.oldest(formula), subject]);
        }
        Ok(function)
    }

    /// Sets up a call to a gate without building its core, if its battery has been given entries.
    #[inline(always)]
    pub(crate) fn slam_entry(&self, battery: Noun, sample: Noun, context: Noun) -> Option<FuncId> {
        let entry = Entry { slam: true, traced: self.scope.traced };
        let function = Program::dynamic_target(&self.heap, battery, entry);
        (Program::interpreter_entry(function).is_none() && self.fuel.is_none()).then(|| {
            self.context().set_args(&[battery, sample, context]);
            function
        })
    }

    /// Finds what to run for a call to `function`.
    #[inline(always)]
    pub(crate) fn resolve(&mut self, function: FuncId, mark: Mark) -> Result<Callee, Fault> {
        match self.tiers.functions.get(function.index()) {
            Some(Compiled { native: Some(_), .. }) => Ok(Callee::Native(function)),
            Some(Compiled { bytecode: Some(bytecode), .. }) if !bytecode.warm() => {
                Ok(Callee::Bytecode(&raw const **bytecode))
            }
            _ => self.resolve_slowly(function, mark),
        }
    }

    #[inline(never)]
    fn resolve_slowly(&mut self, mut function: FuncId, mark: Mark) -> Result<Callee, Fault> {
        while let Some(entry) = Program::interpreter_entry(function) {
            let [formula, mut subject, context, ..] = self.context().args.get();
            if entry.slam {
                subject = self.heap.tuple(&[formula, subject, context])?;
            }
            self.check_room()?;
            match self.apply(subject, formula, mark)? {
                Step::Done(product) => return Ok(Callee::Finished(product)),
                Step::Call(next) => function = next,
            }
        }
        if self.tiers.functions[function.index()].bytecode.is_none() {
            self.tracking(Some(Site::Analysis), |vm| vm.compile(function))?;
        }
        let bytecode =
            self.tiers.functions[function.index()].bytecode.as_deref().expect("just compiled");
        let (hot, bytecode) = (bytecode.is_hot(), &raw const *bytecode);
        if hot {
            self.heated(function);
        }
        Ok(if self.tiers.native(function).is_some() {
            Callee::Native(function)
        } else {
            Callee::Bytecode(bytecode)
        })
    }

    fn compile(&mut self, function: FuncId) -> Result<(), Fault> {
        let started = Instant::now();
        let args: [Noun; MAX_ARGS] = self.context().args.get();
        let body =
            self.program.analyse(&self.heap, function, &args[..self.program.arity(function)])?;
        let bytecode = Bytecode::compile(&body);
        self.list(&body, &bytecode);
        if self.tiers.compiler.is_some() {
            bytecode.cool(self.tiers.threshold);
            bytecode.source.set(Some(body));
        }
        self.heap.budget().charge(bytecode.footprint())?;
        self.tiers.functions[function.index()].bytecode = Some(Box::new(bytecode));
        self.counters.analysis_time += started.elapsed();
        self.extend_tables()
    }

    /// Has a hot function compiled, if that has not been asked yet, and takes in what is ready.
    #[cold]
    pub(crate) fn heated(&mut self, function: FuncId) {
        let Tiers { functions, compiler, gateway, background, widens, .. } = &mut self.tiers;
        let bytecode = functions[function.index()].bytecode.as_deref().expect("it has run");
        let Some(compiler) = compiler else { return bytecode.cool(u32::MAX) };
        bytecode.cool(POLL_INTERVAL);
        match bytecode.source.take() {
            Some(body) => {
                let widths =
                    widens.then(|| Widths::of(&self.heap, &body, bytecode.wide_prims.get()));
                compiler.submit(Function { widths: widths.unwrap_or_default(), ..body })
            }
            None => compiler.hurry(function),
        }
        let ready = compiler.install(!*background);
        if !ready.is_empty() {
            *gateway = compiler.gateway();
            self.fill_native_table();
            for (function, code) in ready {
                self.tiers.functions[function.index()].native = Some(code);
                self.set_native_address(function, code);
            }
        }
    }

    /// The addresses of each native function, with its formula.
    pub fn native_code(&self) -> Vec<(Range<usize>, Noun)> {
        let functions = self.tiers.functions.iter().zip((0..).map(FuncId));
        let start =
            |(compiled, id): (&Compiled, _)| Some((compiled.native?.0, self.program.formula(id)?));
        let mut starts = Vec::from_iter(functions.filter_map(start));
        starts.sort_by_key(|&(start, _)| start);
        let end = self.tiers.compiler.as_ref().and_then(|compiler| compiler.end());
        let ends = starts.iter().skip(1).map(|&(start, _)| start).chain(end.map(|end| end.0));
        starts.iter().zip(ends).map(|(&(start, formula), end)| (start..end, formula)).collect()
    }

    /// Makes a place for each function that has been named.
    fn extend_tables(&mut self) -> Result<(), Fault> {
        let count = self.program.function_count();
        if count > self.tiers.functions.len() {
            self.tiers.functions.resize_with(count, Compiled::default);
            self.fill_native_table();
        }
        // Half the table is slack for what one analysis can name, and for formulas' entries.
        if count > MOST_FUNCTIONS / 2 { Err(Fault::OutOfMemory) } else { Ok(()) }
    }

    fn fill_native_table(&mut self) {
        if let Some(gateway) = self.tiers.gateway {
            let count = self.tiers.functions.len().min(MOST_FUNCTIONS);
            (self.tiers.tabled..count)
                .for_each(|index| self.set_native_address(FuncId(index as u32), gateway.leave));
            self.tiers.tabled = count;
        }
    }
}
