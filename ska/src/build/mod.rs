//! The analysis of one function: a walk of its formula that emits SSA as it goes.

mod arithmetic;
mod call;
mod entry;
mod eval;
mod field;
mod graph;
mod hint;
mod jet;
mod knowledge;
mod symbols;
mod track;

use fletch_noun::{Heap, Noun, OutOfMemory};
use rustc_hash::FxHashMap;

use self::graph::Graph;
use self::knowledge::Detail;
use self::symbols::Symbols;
use crate::ids::{SockId, Sym};
use crate::program::Source;
use crate::sock::Part;
use crate::ssa::{Exit, Function, Operand, Operands, Operation, Routine, Test};
use crate::{Block, FuncId, Prim, Program, RoutineId, SiteId};

pub(crate) struct Builder<'a> {
    program: &'a mut Program,
    heap: &'a Heap,
    graph: Graph,
    symbols: Symbols<'a>,
    function: FuncId,
    traced: bool,
    /// The function's own subject, whose knowledge some entry took from a real one.
    subject: Sym,
    /// The function's formula, then those being inlined into it.
    inlining: Vec<Noun>,
    /// Whether the function may be inlined into itself, and whether it has been.
    may_unroll: bool,
    is_unrolled: bool,
    /// How many symbols it took to describe the subject.
    received: usize,
    /// How many operations have been walked.
    steps: usize,
    /// What [`Builder::knowledge`] has found.
    knowledge: FxHashMap<(Sym, Detail), SockId>,
    /// The arithmetic so far, with the block that did it.
    results: FxHashMap<(Prim, RoutineId, [Sym; 2]), (Block, Sym)>,
    /// What holds of every product so far, if there has been one.
    product: Option<SockId>,
    /// Where in the program the walk is, if that is being profiled.
    site: Option<SiteId>,
    /// How deep in the formula the walk is.
    depth: u32,
    /// For each `%fast` hint so far that was left to run time, its battery if that is known.
    late_batteries: Vec<Option<Noun>>,
}

/// What analysis makes of a function.
pub(crate) struct Built {
    pub body: Function,
    /// A bit for each parameter that the body reads.
    pub read_params: u32,
    pub product: SockId,
    /// Whether unrolling made a call of a loop's back edge, where what the turn's other calls had
    /// left would have been collected. A deep recursion would hold that at every level.
    pub strands_garbage: bool,
}

/// Where the product of a formula goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dest {
    /// To the formula around it.
    Value,
    /// Out of the function.
    Return,
    /// It is a loobean, which chooses between two blocks.
    Branch(Block, Block),
}

/// The product, if control goes on from here: never for a crash, and only for [`Dest::Value`].
type Product = Option<Sym>;

impl<'a> Builder<'a> {
    pub fn new(
        program: &'a mut Program,
        heap: &'a Heap,
        function: FuncId,
        may_unroll: bool,
    ) -> Builder<'a> {
        let mut symbols = Symbols::new(heap);
        Builder {
            graph: Graph::new(program.arity(function)),
            subject: symbols.constant(Noun::ZERO),
            program,
            heap,
            symbols,
            function,
            traced: false,
            inlining: Vec::new(),
            may_unroll,
            is_unrolled: false,
            received: 0,
            steps: 0,
            knowledge: FxHashMap::default(),
            results: FxHashMap::default(),
            product: Some(SockId::ANY),
            site: None,
            depth: 0,
            late_batteries: Vec::new(),
        }
    }

    pub fn build(mut self, source: Source, args: &[Noun]) -> Result<Built, OutOfMemory> {
        match source {
            Source::Interpreter(_) => unreachable!("the interpreter's entries have no bodies"),
            Source::Entry { formula, entry, rank } => {
                self.traced = entry.traced;
                self.build_entry(formula, entry, rank, args)?;
            }
            Source::Direct { formula, shape, traced } => {
                self.traced = traced;
                self.subject = self.receive(&mut shape.iter().copied(), &mut 0);
                self.received = self.symbols.len();
                self.inlining.push(formula);
                if self.program.foresees(self.heap, formula) {
                    self.product = None;
                }
                self.in_arm(formula, |builder| {
                    builder.eval(formula, builder.subject, Dest::Return)
                });
            }
        }
        self.symbols.check_memory()?;
        let (body, read_params) = self.graph.finish(self.function);
        // A caller that knew of a core before it was registered would miss its jet.
        let product =
            self.product.filter(|_| self.late_batteries.is_empty()).unwrap_or(SockId::ANY);
        let strands_garbage = self.is_unrolled && body.repeats() && body.calls_others();
        Ok(Built { body, read_params, product, strands_garbage })
    }

    /// The subject that `shape` describes, taking parameters from the `next` on.
    fn receive(&mut self, shape: &mut impl Iterator<Item = Part>, next: &mut usize) -> Sym {
        match shape.next().expect("a split has two halves") {
            Part::Known(noun) => self.symbols.constant(noun),
            Part::Split => {
                let halves = (self.receive(shape, next), self.receive(shape, next));
                self.symbols.pair(halves)
            }
            Part::Param(sock) => {
                *next += 1;
                self.symbols.value(self.graph.param(*next - 1), sock, &self.program.socks)
            }
        }
    }

    /// Notes that the function may give a product that fits `sock`, unless that can tell no more.
    fn may_give(&mut self, sock: impl FnOnce(&mut Self) -> SockId) {
        if self.product != Some(SockId::ANY) {
            let sock = sock(self);
            self.product =
                Some(self.product.map_or(sock, |others| self.program.socks.meet(others, sock)));
        }
    }

    fn operand(&mut self, sym: Sym) -> Operand {
        self.symbols.operand(sym, &mut self.graph)
    }

    fn operands(&mut self, syms: &[Sym]) -> Operands {
        syms.iter().map(|&sym| self.operand(sym)).collect()
    }

    fn emit(&mut self, operation: Operation, args: &[Sym]) -> Sym {
        self.show_site();
        let args = self.operands(args);
        let result = self.graph.emit(operation, args);
        self.symbols.unknown(result)
    }

    fn runtime(&mut self, routine: Routine, args: &[Sym]) -> Sym {
        let routine = self.program.routine_id(routine);
        self.emit(Operation::Runtime(routine), args)
    }

    fn exit(&mut self, exit: Exit, args: &[Sym]) -> Product {
        if matches!(exit, Exit::Repeat | Exit::Branch(Test::Equal | Test::Compare(..), ..)) {
            self.show_site();
        }
        let args = self.operands(args);
        self.graph.exit(exit, args);
        None
    }

    /// Goes on in a new block if `test` holds, and to `otherwise` if not.
    fn require(&mut self, test: Test, args: &[Sym], otherwise: Block) {
        let next = self.graph.block();
        self.exit(Exit::Branch(test, next, otherwise), args);
        self.graph.enter(next);
    }
}
