//! The one intermediate form, from which both bytecode and native code are made.
//!
//! Blocks are in topological order: the only loop is [`Exit::Repeat`]. An operation that fails
//! makes its function fail at once, so failure has no edges. Collection happens only at the three
//! exits that leave no value live but their own operands.

use fletch_noun::Noun;
use smallvec::SmallVec;

use crate::{BeltOp, Block, FloatArm, FuncId, JetId, Prim, RoutineId, Track, Value, Widths};

/// A `%memo` key holds its subject as this many fields, or as many as it has. So a subject that
/// is in registers is never built, yet has the same key as one that is.
pub const MEMO_FIELDS: usize = 10;

/// How many bits one load is sure to hold, from anywhere in its first byte.
pub const LONGEST_CUT: u64 = 57;

/// A function's body. The parameters of block 0 are the function's.
#[derive(Clone, Debug)]
pub struct Function {
    /// Which function this is.
    pub id: FuncId,
    /// The blocks, each after all its predecessors.
    pub blocks: Vec<BlockData>,
    /// One more than the highest value.
    pub value_count: usize,
    /// Advice for native code, which is added once the function has run for a while.
    pub widths: Widths,
}

/// A run of instructions with one exit.
#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// The values that a [`Exit::Jump`] here supplies.
    pub params: Vec<Value>,
    /// The instructions.
    pub insts: Vec<Inst>,
    /// How the block ends.
    pub exit: Exit,
    /// The exit's operands.
    pub args: Operands,
}

/// A value, or an interned noun.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Operand {
    Value(Value),
    Const(Noun),
}

/// The operands of an instruction or exit.
pub type Operands = SmallVec<[Operand; 2]>;

/// `result = operation args`
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Inst {
    pub result: Value,
    pub operation: Operation,
    pub args: Operands,
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `[a b]`
    Cons,
    /// The head of `a`, which is known to be a cell.
    Head,
    /// The tail of `a`, which is known to be a cell.
    Tail,
    /// The head of `a`, or [`Noun::NONE`] if it is an atom.
    Tag,
    /// Crashes unless `a` is a cell. It has no result.
    CheckCell,
    /// Inline arithmetic, with the routine that takes every other case.
    Prim(Prim, RoutineId),
    /// Inline arithmetic that gives [`Noun::NONE`] in every other case, that of such an operand too.
    Try(Prim),
    /// `atom from`: this many of its bits, at most [`LONGEST_CUT`], from that one up. It gives
    /// [`Noun::NONE`] unless `atom` is an atom, of any size, and `from` a direct one.
    Cut(u8),
    /// `a b mode`: arithmetic on singles or doubles. It may give [`Noun::NONE`] for any operands, and
    /// outside native code it always does.
    Float(FloatArm),
    /// Arithmetic in the base field.
    Belt(BeltOp),
    /// What the memo table holds for the operands, or [`Noun::NONE`]. A key is a direct atom and
    /// any parts; or, for `%memo`, the body and then the subject as a tuple of any length up to
    /// [`MEMO_FIELDS`].
    Recall,
    /// Keeps the site known to a profile. It has no result.
    Track(Track),
    /// A runtime routine.
    Runtime(RoutineId),
    /// A call, which opens a memory frame.
    Call(Target),
}

/// Where a call goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// To a known function.
    Direct(FuncId),
    /// To the function that the first operand's note names, plus [`Entry::offset`].
    Dynamic(Entry),
}

/// One of a formula's four ways in for callers that did not know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// Whether the operands are `battery sample context`, rather than `formula subject`.
    pub slam: bool,
    /// Whether the callee keeps the trace.
    pub traced: bool,
}

impl Entry {
    /// Every entry, in order of offset.
    pub const ALL: [Entry; 4] = [
        Entry { slam: false, traced: false },
        Entry { slam: true, traced: false },
        Entry { slam: false, traced: true },
        Entry { slam: true, traced: true },
    ];

    /// This entry's place among a formula's four consecutive functions.
    pub fn offset(self) -> u32 {
        u32::from(self.slam) + 2 * u32::from(self.traced)
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        2 + usize::from(self.slam)
    }
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    /// Goes to a block, with the operands as its parameters.
    Jump(Block),
    /// Goes to the first block if the test holds, and else to the second.
    Branch(Test, Block, Block),
    /// Goes to the block listed for `a`, or to the default. Cases are direct atoms, ascending.
    Switch(Vec<(Noun, Block)>, Block),
    /// Returns `a`.
    Return,
    /// Calls, handing on this function's memory frame.
    TailCall(Target),
    /// Starts this function again, with the operands as its parameters.
    Repeat,
    /// Crashes.
    #[default]
    Crash,
}

/// What a branch asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// Whether `a` is a cell.
    IsCell,
    /// Whether `a` and `b` are the same word.
    Same,
    /// Whether `a` and `b` are the same noun.
    Equal,
    /// Whether the bare word `a` is in the base field.
    IsBelt,
    /// An inline comparison, with the routine that takes every other case.
    Compare(Prim, RoutineId),
}

/// Work that compiled code leaves to the VM. Operands are named in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// `a`: opcode 4, in full.
    Increment,
    /// The jet's arguments. If it declines, its Nock runs on this core with them edited in; or,
    /// with no core here, on the one that follows the arguments.
    Jet(JetId, Option<Noun>),
    /// `key... product`: stores a memo entry.
    Remember,
    /// `tag args... product`: stores a memo entry, if this memo jet wants it.
    RememberFor(JetId),
    /// `clue core`: the `%fast` hint.
    Register,
    /// `clue`: the `%slog` hint.
    Slog,
    /// Gives the time, for `%bout`.
    StartClock,
    /// `start`: reports the time since.
    StopClock,
    /// `clue`: the `%hela` hint.
    PrintTrace,
    /// `reference path`: opcode 12.
    Scry,
    /// Gives the trace.
    GetTrace,
    /// `trace`: puts it back.
    SetTrace,
    /// `tag clue`: extends the trace, and gives it as it was.
    PushTrace,
    /// `subject formula`: the reference interpreter, for what is not worth compiling.
    Interpret,
    /// `subject formula`: the product as a unit, if those are a core and its arm and a jet gives it.
    TryJet,
    /// `core`: its product as a unit, unless this call is within another of a shortcut.
    Shortcut(JetId),
}

impl Operation {
    /// Whether it can be dropped when its result is unused.
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Operation::Cons
                | Operation::Head
                | Operation::Tail
                | Operation::Tag
                | Operation::Try(_)
                | Operation::Cut(_)
                | Operation::Float(_)
                | Operation::Belt(_)
        )
    }

    /// Whether its instruction defines a value.
    pub fn has_result(self) -> bool {
        !matches!(self, Operation::CheckCell | Operation::Track(_))
    }

    /// Whether it takes from the stack without checking for room.
    pub fn allocates(self) -> bool {
        matches!(self, Operation::Cons | Operation::Belt(BeltOp::Box))
    }
}

impl Operand {
    /// The value, unless this is a constant.
    pub fn value(self) -> Option<Value> {
        match self {
            Operand::Value(value) => Some(value),
            Operand::Const(_) => None,
        }
    }

    /// The noun, if this is a constant.
    pub fn constant(self) -> Option<Noun> {
        match self {
            Operand::Value(_) => None,
            Operand::Const(noun) => Some(noun),
        }
    }
}

impl Exit {
    /// The blocks that control may go to.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Exit::Jump(to) => [*to].into_iter().collect(),
            Exit::Branch(_, yes, no) => [*yes, *no].into(),
            Exit::Switch(cases, default) => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Exit::Return | Exit::TailCall(_) | Exit::Repeat | Exit::Crash => SmallVec::new(),
        }
    }

    pub(crate) fn redirect(&mut self, mut to: impl FnMut(Block) -> Block) {
        match self {
            Exit::Jump(block) => *block = to(*block),
            Exit::Branch(_, yes, no) => (*yes, *no) = (to(*yes), to(*no)),
            Exit::Switch(cases, default) => {
                cases
                    .iter_mut()
                    .map(|case| &mut case.1)
                    .chain([default])
                    .for_each(|block| *block = to(*block));
            }
            Exit::Return | Exit::TailCall(_) | Exit::Repeat | Exit::Crash => {}
        }
    }
}

impl Function {
    /// The parameters.
    pub fn params(&self) -> &[Value] {
        &self.blocks[0].params
    }

    /// The number of instructions and exits.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len() + 1).sum()
    }

    /// Which safe points the function needs. Both back ends ask, so that they collect alike.
    pub fn safe_points(&self) -> SafePoints {
        let calls = self.operations().any(|operation| matches!(operation, Operation::Call(_)));
        SafePoints {
            entry: calls || self.operations().any(Operation::allocates),
            returns: calls || self.repeats(),
        }
    }

    /// Whether it is a loop.
    pub(crate) fn repeats(&self) -> bool {
        self.blocks.iter().any(|block| block.exit == Exit::Repeat)
    }

    /// Whether it waits for a routine, or for any function but itself.
    pub(crate) fn calls_others(&self) -> bool {
        self.operations().any(|operation| match operation {
            Operation::Call(target) => target != Target::Direct(self.id),
            operation => matches!(operation, Operation::Runtime(_)),
        })
    }

    fn operations(&self) -> impl Iterator<Item = Operation> {
        self.blocks.iter().flat_map(|block| &block.insts).map(|inst| inst.operation)
    }
}

/// The checks that a function makes, besides the collection before each tail call and repeat.
#[derive(Clone, Copy, Debug)]
pub struct SafePoints {
    /// Whether it checks on entry that both stacks have room.
    pub entry: bool,
    /// Whether it offers to collect before returning. A leaf leaves that to its caller.
    pub returns: bool,
}
