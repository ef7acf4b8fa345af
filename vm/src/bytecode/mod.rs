//! Register bytecode: a function's SSA, with its values packed into a frame of registers.

mod compile;
mod print;
mod run;

use std::cell::Cell;

use fletch_noun::{Heap, Noun};
use fletch_ska::ssa::{Entry, Function, SafePoints};
use fletch_ska::{BeltOp, FuncId, Prim, RoutineId, Track, WidePrims};

pub(crate) use run::Registers;

/// A register of the current frame. The parameters arrive in the first few.
type Reg = u16;

/// The index of an instruction.
type Label = u32;

/// A run of [`Bytecode::args`].
#[derive(Clone, Copy, Debug)]
struct Args {
    start: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Arg {
    Reg(Reg),
    Const(Noun),
}

/// The instruction set. Each is what the SSA operation of its name is, unless its line says more.
#[derive(Clone, Copy, Debug)]
enum Op {
    /// `to = noun`
    Const {
        to: Reg,
        noun: Noun,
    },
    /// `to = from`
    Move {
        to: Reg,
        from: Reg,
    },
    Cons {
        to: Reg,
        head: Reg,
        tail: Reg,
    },
    Head {
        to: Reg,
        cell: Reg,
    },
    Tail {
        to: Reg,
        cell: Reg,
    },
    Tag {
        to: Reg,
        noun: Reg,
    },
    CheckCell {
        noun: Reg,
    },
    /// A [`Prim`] that is not a comparison. A unary one ignores `b`.
    Arithmetic {
        prim: Prim,
        to: Reg,
        a: Reg,
        b: Reg,
        slow: RoutineId,
    },
    Cut {
        bits: u8,
        to: Reg,
        atom: Reg,
        from: Reg,
    },
    Try {
        prim: Prim,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Belt {
        op: BeltOp,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Track(Track),
    Recall {
        to: Reg,
        args: Args,
    },
    Runtime {
        to: Reg,
        routine: RoutineId,
        args: Args,
    },
    Call {
        to: Reg,
        callee: FuncId,
        args: Args,
    },
    CallDynamic {
        to: Reg,
        entry: Entry,
        args: Args,
    },

    Jump {
        label: Label,
    },
    /// The tests fall through when they hold, and otherwise jump.
    IsCell {
        noun: Reg,
        otherwise: Label,
    },
    IsBelt {
        word: Reg,
        otherwise: Label,
    },
    IsConst {
        a: Reg,
        b: Noun,
        otherwise: Label,
    },
    Equal {
        a: Reg,
        b: Reg,
        otherwise: Label,
    },
    Compare {
        prim: Prim,
        a: Reg,
        b: Reg,
        slow: RoutineId,
        otherwise: Label,
    },
    /// Jumps by a run of [`Bytecode::cases`], or falls through.
    Switch {
        noun: Reg,
        start: u32,
        len: u32,
    },
    Return {
        product: Reg,
    },
    TailCall {
        callee: FuncId,
        args: Args,
    },
    TailCallDynamic {
        entry: Entry,
        args: Args,
    },
    /// Starts again. The parameters' registers have been set.
    Repeat,
    Crash,
}

const _: () = assert!(size_of::<Op>() == 16);

/// One function's bytecode.
pub(crate) struct Bytecode {
    id: FuncId,
    ops: Box<[Op]>,
    args: Box<[Arg]>,
    cases: Box<[(Noun, Label)]>,
    arity: usize,
    registers: usize,
    safe_points: SafePoints,
    /// The calls and repeats left until it is hot.
    countdown: Cell<u32>,
    /// What its arithmetic has shown so far.
    pub wide_prims: Cell<WidePrims>,
    /// The SSA, until the native compiler takes it.
    pub source: Cell<Option<Function>>,
}

impl Bytecode {
    /// Counts a call or a repeat, and tells whether the function is hot.
    #[inline(always)]
    pub fn warm(&self) -> bool {
        self.countdown.set(self.countdown.get().saturating_sub(1));
        self.is_hot()
    }

    #[inline(always)]
    pub fn is_hot(&self) -> bool {
        self.countdown.get() == 0
    }

    pub fn cool(&self, countdown: u32) {
        self.countdown.set(countdown);
    }

    /// Notes, for native code, operands that `prim` could not take as direct atoms.
    #[cold]
    #[inline(never)]
    pub fn observe(&self, heap: &Heap, prim: Prim, operands: [Noun; 2]) {
        self.wide_prims.update(|prims| prims.observing(heap, prim, operands));
    }

    /// Roughly the memory that the function takes, with its SSA and native code.
    pub fn footprint(&self) -> u64 {
        512 + 128 * self.ops.len() as u64
    }
}
