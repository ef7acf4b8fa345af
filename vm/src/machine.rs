//! The VM itself, and its one way in.
#![allow(unsafe_code)]

use std::any::Any;
use std::time::Instant;

use fletch_noun::{Growth, Heap, Noun};
use fletch_ska::{FuncId, Program, Registry, Sites};

use crate::bytecode::Registers;
use crate::jet_call::JetState;
use crate::memo::Memo;
use crate::profile::Sampler;
use crate::safe_point::CallStack;
use crate::stats::Counters;
use crate::tier::Tiers;
use crate::virtualise::{Level, Scope};
use crate::{Config, Console, Failure, Fault, Handler, SetupError, Stage, Tone};

/// A loop's trace grows with every turn. Beyond twice what the computation itself needed and this
/// much more, a crash is reported without it.
const TRACE_ALLOWANCE: u64 = 1 << 30;

/// A Nock machine, with its heap and all the code it has compiled.
pub struct Vm {
    pub(crate) heap: Heap,
    pub(crate) program: Program,
    pub(crate) tiers: Tiers,
    pub(crate) jets: Vec<JetState>,
    pub(crate) memo: Memo,
    pub(crate) console: Box<dyn Console>,
    pub(crate) native_stack: CallStack,
    pub(crate) registers: Registers,
    pub(crate) counters: Counters,
    pub(crate) sampler: Option<Sampler>,
    pub(crate) listed: Option<(Stage, Vec<(FuncId, String)>)>,
    pub(crate) started: Instant,
    pub(crate) check_jets: bool,
    disabled: Vec<String>,
    /// What jets keep between calls, at most one of each type.
    jet_data: Vec<Box<dyn Any + Send>>,

    /// How many top-level computations have begun.
    computations: u64,
    /// Whether [`Vm::run`] is in progress.
    pub(crate) computing: bool,
    pub(crate) scope: Scope,
    pub(crate) levels: Vec<Level>,
    /// Whether the printing hints are ignored.
    pub(crate) muted: bool,
    /// How many of them there have been, ignored or not.
    pub(crate) printing_hints: u64,
    /// Whether a shortcut, or the Nock that it left its call to, is running.
    pub(crate) in_shortcut: bool,
    /// See [`Vm::take_declined_work`].
    pub(crate) declined_work: u64,
    /// See [`Vm::foresee_crash`].
    pub(crate) foreseen_crash: Option<Noun>,
    /// How often a jet has let Nock that must crash run on, for the sake of its trace.
    pub(crate) doomed_turns: u32,
    /// While a jet is being checked, the calls that its Nock has left.
    pub(crate) fuel: Option<u32>,
    /// Why native code is returning [`Noun::NONE`], unless it simply crashed.
    pub(crate) native_fault: Option<Fault>,
}

impl Vm {
    /// A VM with an empty heap.
    pub fn new(mut config: Config) -> Result<Vm, SetupError> {
        config.check_switches()?;
        let heap = Heap::with_arena(config.memory, config.arena_span)?;
        heap.set_stress(config.stress);
        let full_hashes = config.enabled("full-hashes");
        if !full_hashes {
            heap.weaken_hashes();
        }
        let jets = config.enabled_jets();
        let mut vm = Vm {
            program: Program::new(
                Registry::new(jets.iter().map(|state| state.jet.spec()).collect(), config.pins),
                config.analysis_options(),
            ),
            tiers: Tiers::new(&mut config),
            jets,
            memo: Memo::new(full_hashes),
            console: config.console,
            native_stack: CallStack::new(heap.budget(), Growth::Down)?,
            registers: Registers::new(CallStack::new(heap.budget(), Growth::Up)?),
            counters: Counters::default(),
            sampler: config.profile.then(|| Sampler::start(&heap)).transpose()?,
            listed: config.list.map(|stage| (stage, Vec::new())),
            started: Instant::now(),
            check_jets: config.check_jets,
            disabled: config.disabled,
            jet_data: Vec::new(),
            computations: 0,
            computing: false,
            scope: Scope::default(),
            levels: Vec::new(),
            muted: false,
            printing_hints: 0,
            in_shortcut: false,
            declined_work: 0,
            foreseen_crash: None,
            doomed_turns: 0,
            fuel: None,
            native_fault: None,
            heap,
        };
        vm.program.sites = config.profile.then(Sites::default);
        vm.context().stack_floor.store(u64::MAX, std::sync::atomic::Ordering::Relaxed);
        Ok(vm)
    }

    /// The heap that this VM's nouns live in.
    #[inline(always)]
    pub fn heap(&self) -> &Heap {
        &self.heap
    }

    /// Whether the switch of this name is on.
    pub fn is_enabled(&self, name: &str) -> bool {
        !self.disabled.iter().any(|disabled| disabled == name)
    }

    /// How many top-level computations have begun.
    pub fn computations(&self) -> u64 {
        self.computations
    }

    /// The switches that are off.
    pub fn disabled(&self) -> &[String] {
        &self.disabled
    }

    /// This VM's one `T`, in which jets keep what they have worked out. It lasts as long as the VM,
    /// so the only nouns that it may hold are interned ones.
    pub fn jet_data<T: Any + Default + Send>(&mut self) -> (&Heap, &mut T) {
        if !self.jet_data.iter().any(|data| data.is::<T>()) {
            self.jet_data.push(Box::<T>::default());
        }
        let data = self.jet_data.iter_mut().find_map(|data| data.downcast_mut());
        (&self.heap, data.expect("it was added"))
    }

    /// Computes `*[subject formula]`, with an empty memo table. Nouns made before the call stay
    /// where they are, and the VM is as good as new after any failure.
    pub fn run(&mut self, subject: Noun, formula: Noun) -> Result<Noun, Failure> {
        let product = self.run_untraced(subject, formula);
        let product = product.map_err(|fault| Failure { fault, trace: Noun::ZERO })?;
        product.ok_or_else(|| self.trace_crash(subject, formula))
    }

    /// The first half of [`Vm::run`], in which a crash gives `None`.
    pub fn run_untraced(&mut self, subject: Noun, formula: Noun) -> Result<Option<Noun>, Fault> {
        let formula = self.listable(formula)?;
        match self.top_level(|vm| vm.attempt(subject, formula, Handler::Outer, false))? {
            Tone::Product(product) => Ok(Some(product)),
            Tone::Block(_) | Tone::Crash(_) => Ok(None),
        }
    }

    /// The second half: runs a computation that has crashed again, muted, for its trace.
    pub fn trace_crash(&mut self, subject: Noun, formula: Noun) -> Failure {
        let (limit, peak) = (self.heap.budget().limit(), self.heap.budget().peak());
        self.heap.budget().set_limit(limit.min(2 * peak + TRACE_ALLOWANCE));
        let replayed = self.top_level(|vm| vm.replay(subject, formula, Handler::Outer));
        self.heap.budget().set_limit(limit);
        match replayed {
            Ok(Tone::Crash(trace)) => Failure { fault: Fault::Exit, trace },
            // Whoever asked for a stop must not find that the crash is then handled.
            Err(fault @ Fault::Interrupted) => Failure { fault, trace: Noun::ZERO },
            _ => Failure { fault: Fault::Exit, trace: Noun::ZERO },
        }
    }

    /// [`Vm::run`], for a caller that keeps the product for good and has no use for a trace. The
    /// product is interned, a crash gives `None`, and nothing is left on the stack.
    pub fn run_interned(&mut self, subject: Noun, formula: Noun) -> Result<Option<Noun>, Fault> {
        let mark = self.heap.mark();
        let product =
            self.run_untraced(subject, formula)?.map(|it| self.heap.intern(it)).transpose();
        // SAFETY: only an interned noun is handed on.
        unsafe { self.heap.release(mark) };
        Ok(product?)
    }

    /// Runs `work`, in which calls that fill more than `bytes` of a stack give [`Fault::TooDeep`].
    pub fn within_depth<T>(&mut self, bytes: u64, work: impl FnOnce(&mut Vm) -> T) -> T {
        let outer = self.native_stack.most;
        (self.native_stack.most, self.registers.stack.most) = (bytes, bytes);
        let result = work(self);
        (self.native_stack.most, self.registers.stack.most) = (outer, outer);
        result
    }

    fn top_level(
        &mut self,
        compute: impl FnOnce(&mut Vm) -> Result<Tone, Fault>,
    ) -> Result<Tone, Fault> {
        let mark = self.heap.mark();
        self.computations += 1;
        let result = self.on_own_stack(compute);
        (self.scope, self.foreseen_crash, self.doomed_turns) = (Scope::default(), None, 0);
        if result.is_err() {
            // SAFETY: a fault that gets this far holds no noun.
            unsafe { self.heap.release(mark) };
        }
        result
    }
}
