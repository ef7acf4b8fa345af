//! The syntax of Nock: one level of a formula, taken apart.

use crate::{Heap, Noun};

/// The outermost operation of a formula. Operands are listed in the order they are evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Op {
    /// `[[a b] c]`
    Cons { head: Noun, tail: Noun },
    /// `[0 axis]`. The axis is an atom other than 0, here and below.
    Slot { axis: Noun },
    /// `[1 noun]`
    Quote(Noun),
    /// `[2 subject formula]`
    Eval { subject: Noun, formula: Noun },
    /// `[3 a]`
    IsCell(Noun),
    /// `[4 a]`
    Increment(Noun),
    /// `[5 a b]`
    Equal(Noun, Noun),
    /// `[6 test yes no]`
    If { test: Noun, yes: Noun, no: Noun },
    /// `[7 subject body]`
    Compose { subject: Noun, body: Noun },
    /// `[8 value body]`
    Push { value: Noun, body: Noun },
    /// `[9 axis core]`. This axis may be 0: the core is evaluated before that is noticed.
    Arm { core: Noun, axis: Noun },
    /// `[10 [axis part] target]`
    Edit { target: Noun, part: Noun, axis: Noun },
    /// `[11 tag body]` or `[11 [tag clue] body]`
    Hint { tag: Noun, clue: Option<Noun>, body: Noun },
    /// `[12 reference path]`
    Scry { reference: Noun, path: Noun },
    /// Anything else. It crashes before evaluating any operand.
    Crash,
}

impl Op {
    /// Takes `formula` apart, accepting exactly what Hoon's `+mink` does.
    #[inline(always)]
    pub fn decode(heap: &Heap, formula: Noun) -> Op {
        Op::well_formed(heap, formula).unwrap_or(Op::Crash)
    }

    #[inline(always)]
    fn well_formed(heap: &Heap, formula: Noun) -> Option<Op> {
        let (opcode, rest) = heap.cell(formula)?;
        if opcode.is_cell() {
            return Some(Op::Cons { head: opcode, tail: rest });
        }
        let is_axis = |axis: Noun| axis.is_atom() && axis != Noun::ZERO;
        Some(match (opcode.as_direct()?, heap.cell(rest)) {
            (0, _) if is_axis(rest) => Op::Slot { axis: rest },
            (1, _) => Op::Quote(rest),
            (2, Some((subject, formula))) => Op::Eval { subject, formula },
            (3, _) => Op::IsCell(rest),
            (4, _) => Op::Increment(rest),
            (5, Some((a, b))) => Op::Equal(a, b),
            (6, Some((test, arms))) => heap.cell(arms).map(|(yes, no)| Op::If { test, yes, no })?,
            (7, Some((subject, body))) => Op::Compose { subject, body },
            (8, Some((value, body))) => Op::Push { value, body },
            (9, Some((axis, core))) if axis.is_atom() => Op::Arm { core, axis },
            (10, Some((change, target))) => {
                let (axis, part) = heap.cell(change).filter(|&(axis, _)| is_axis(axis))?;
                Op::Edit { target, part, axis }
            }
            (11, Some((hint, body))) => match heap.cell(hint) {
                None => Op::Hint { tag: hint, clue: None, body },
                Some((tag, clue)) if tag.is_atom() => Op::Hint { tag, clue: Some(clue), body },
                Some(_) => return None,
            },
            (12, Some((reference, path))) => Op::Scry { reference, path },
            _ => return None,
        })
    }

    /// The formulas among the operands.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Noun> {
        let operands = match self {
            Op::Slot { .. } | Op::Quote(_) | Op::Crash => [None; 3],
            Op::IsCell(a) | Op::Increment(a) | Op::Arm { core: a, .. } => [Some(a), None, None],
            Op::Cons { head: a, tail: b }
            | Op::Eval { subject: a, formula: b }
            | Op::Equal(a, b)
            | Op::Compose { subject: a, body: b }
            | Op::Push { value: a, body: b }
            | Op::Edit { target: a, part: b, .. }
            | Op::Scry { reference: a, path: b } => [Some(a), Some(b), None],
            Op::If { test, yes, no } => [Some(test), Some(yes), Some(no)],
            Op::Hint { clue, body, .. } => [clue, Some(body), None],
        };
        operands.into_iter().flatten()
    }
}

/// What a hint asks of the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// `%spot`, `%mean`, `%hunk`, `%hand`, `%lose`: `[tag clue]` is on the trace during the body.
    Trace,
    /// `%fast`: the product is a core to register.
    Fast,
    /// `%memo`: the product is remembered by subject and body.
    Memo,
    /// `%slog`: the clue is printed before the body runs.
    Slog,
    /// `%bout`: the body is timed.
    Bout,
    /// `%hela`: the trace so far is printed.
    Hela,
    /// Nothing. A clue is still evaluated, and may crash.
    Inert,
}

impl Hint {
    /// The meaning of `tag`, with or without a clue.
    #[inline]
    pub fn classify(tag: Noun, has_clue: bool) -> Hint {
        const SPOT: Noun = Noun::term("spot");
        const MEAN: Noun = Noun::term("mean");
        const HUNK: Noun = Noun::term("hunk");
        const HAND: Noun = Noun::term("hand");
        const LOSE: Noun = Noun::term("lose");
        const FAST: Noun = Noun::term("fast");
        const MEMO: Noun = Noun::term("memo");
        const SLOG: Noun = Noun::term("slog");
        const BOUT: Noun = Noun::term("bout");
        const HELA: Noun = Noun::term("hela");
        match tag {
            SPOT | MEAN | HUNK | HAND | LOSE if has_clue => Hint::Trace,
            FAST if has_clue => Hint::Fast,
            SLOG if has_clue => Hint::Slog,
            MEMO => Hint::Memo,
            BOUT => Hint::Bout,
            HELA => Hint::Hela,
            _ => Hint::Inert,
        }
    }
}
