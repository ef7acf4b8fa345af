//! Checks what the back ends assume of a function:
//!
//! - every block but the first has a predecessor, and all its predecessors come before it;
//! - every value is defined once, and its definition dominates its uses;
//! - every operation and exit has the right number of operands;
//! - a bare word goes only to what takes one, and nothing else does;
//! - only a jump leads to a block with parameters;
//! - every constant is interned, and a switch's cases are direct atoms in ascending order.

use crate::ssa::{Exit, Function, Operand, Operation, Target, Test};
use crate::{BeltOp, Block, MAX_ARGS, Program, Value};

/// Every broken rule in `function`, each with the block at fault.
pub fn verify(program: &Program, function: &Function) -> Vec<String> {
    let mut verifier = Verifier {
        dominators: vec![None; function.blocks.len()],
        definitions: vec![None; function.value_count],
        words: vec![false; function.value_count],
        here: Block(0),
        errors: Vec::new(),
    };
    let arity = |target| match target {
        Target::Direct(callee) => program.arity(callee),
        Target::Dynamic(entry) => entry.arity(),
    };
    verifier.require(
        function.params().len() == program.arity(function.id),
        "wrong number of parameters",
    );
    for (index, block) in function.blocks.iter().enumerate() {
        verifier.here = Block(index as u32);
        verifier.require(index == 0 || verifier.dominators[index].is_some(), "unreachable");
        block.params.iter().for_each(|&param| verifier.define(param));
        for inst in &block.insts {
            let expected = match inst.operation {
                Operation::Head | Operation::Tail | Operation::Tag | Operation::CheckCell => 1,
                Operation::Track(_) => 0,
                Operation::Float(_) => 3,
                Operation::Belt(BeltOp::Unbox | BeltOp::Box) => 1,
                Operation::Cons | Operation::Cut(_) | Operation::Belt(_) => 2,
                Operation::Prim(prim, _) | Operation::Try(prim) => prim.arity(),
                Operation::Recall | Operation::Runtime(_) => inst.args.len().min(MAX_ARGS),
                Operation::Call(target) => arity(target),
            };
            let belt = if let Operation::Belt(op) = inst.operation { Some(op) } else { None };
            verifier.operands(&inst.args, expected, belt.is_some_and(|op| op != BeltOp::Unbox));
            if let Some(is_word) = verifier.words.get_mut(inst.result.index()) {
                *is_word = belt.is_some_and(|op| op != BeltOp::Box);
            }
            if inst.operation.has_result() {
                verifier.define(inst.result);
            }
        }
        let expected = match &block.exit {
            Exit::Crash => 0,
            Exit::Return | Exit::Branch(Test::IsCell | Test::IsBelt, ..) => 1,
            Exit::Switch(cases, _) => {
                let ascending = cases.is_sorted_by(|a, b| a.0.bits() < b.0.bits());
                verifier
                    .require(ascending && cases.iter().all(|case| case.0.is_direct()), "bad cases");
                1
            }
            Exit::Branch(..) => 2,
            Exit::Jump(to) => function.blocks.get(to.index()).map_or(0, |to| to.params.len()),
            Exit::TailCall(target) => arity(*target),
            Exit::Repeat => function.params().len(),
        };
        let takes_word = matches!(block.exit, Exit::Branch(Test::IsBelt, ..));
        verifier.operands(&block.args, expected, takes_word);
        for to in block.exit.successors() {
            match function.blocks.get(to.index()).filter(|_| to > verifier.here) {
                None => verifier.require(false, "edge to no later block"),
                Some(target) => {
                    let supplied = matches!(block.exit, Exit::Jump(_)) || target.params.is_empty();
                    verifier.require(supplied, "branch to a block with parameters");
                    verifier.edge(to);
                }
            }
        }
    }
    verifier.errors
}

struct Verifier {
    dominators: Vec<Option<Block>>,
    definitions: Vec<Option<Block>>,
    /// Which values are bare words.
    words: Vec<bool>,
    here: Block,
    errors: Vec<String>,
}

impl Verifier {
    fn require(&mut self, holds: bool, complaint: &str) {
        if !holds {
            self.errors.push(format!("{:?}: {complaint}", self.here));
        }
    }

    fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.dominators[later.index()].unwrap_or(Block(0));
        }
        a
    }

    fn edge(&mut self, to: Block) {
        let other = self.dominators[to.index()].unwrap_or(self.here);
        self.dominators[to.index()] = Some(self.common_dominator(other, self.here));
    }

    fn define(&mut self, value: Value) {
        let fresh = self
            .definitions
            .get_mut(value.index())
            .is_some_and(|block| block.replace(self.here).is_none());
        self.require(fresh, &format!("{value:?} is defined twice, or out of range"));
    }

    fn operands(&mut self, args: &[Operand], expected: usize, takes_words: bool) {
        self.require(args.len() == expected, "wrong number of operands");
        for arg in args {
            let available = match *arg {
                Operand::Const(noun) => noun.is_interned(),
                Operand::Value(value) => (self.definitions.get(value.index()).copied().flatten())
                    .is_some_and(|block| self.common_dominator(block, self.here) == block),
            };
            let is_word =
                arg.value().is_some_and(|value| self.words.get(value.index()) == Some(&true));
            if !available || is_word != takes_words {
                self.require(false, &format!("{arg:?} is not available here"));
            }
        }
    }
}
