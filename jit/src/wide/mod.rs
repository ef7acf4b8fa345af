//! The instructions and branches that [`Widths`](fletch_ska::Widths) has made wide. An atom is made
//! only where something else uses the value.

mod floats;
mod words;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Value};
use fletch_noun::Noun;
use fletch_ska::ssa::{Inst, Operand, Operation, Test};
use smallvec::SmallVec;

use self::words::Wide;
use crate::lower::Lowering;

impl Lowering<'_, '_> {
    /// The wide result of an arithmetic instruction, or a jump to `slow`.
    pub fn wide_result(&mut self, inst: &Inst, slow: Block) -> Value {
        let numbers = self.wide_operands(&inst.args, Some(slow));
        match inst.operation {
            Operation::Prim(prim, _) | Operation::Try(prim) => {
                self.code.wide_arithmetic(prim, &numbers, slow)
            }
            Operation::Float(arm) => self.code.float_arithmetic(arm, &numbers, slow),
            operation => unreachable!("{operation:?} is never wide"),
        }
    }

    /// Takes the branch if `test` is wide and its operands are numbers. Says whether other cases
    /// remain, in which event control is left in a cold block for them.
    pub fn wide_branch(&mut self, test: Test, operands: &[Operand], yes: Block, no: Block) -> bool {
        let widths = &self.function.widths;
        let is_wide = match test {
            Test::Compare(prim, _) => widths.widens(prim, operands),
            Test::Same | Test::Equal => widths.any_of(operands),
            Test::IsCell | Test::IsBelt => false,
        };
        if !is_wide {
            return true;
        }
        let slow = (test != Test::Same).then(|| self.code.cold_block());
        let numbers = self.wide_operands(operands, slow);
        let (a, b) = (numbers[0].value, numbers[1].value);
        slow.inspect(|&slow| self.code.require_numbers(&numbers, slow));
        let holds = match test {
            Test::Compare(prim, _) => self.code.comparison(prim, a, b),
            _ => self.code.compare(IntCC::Equal, a, b),
        };
        self.code.branch(holds, yes, no);
        slow.map(|slow| self.code.enter(slow)).is_some()
    }

    pub fn wide_operand(&mut self, operand: Operand) -> Wide {
        let widths = &self.function.widths;
        let constant = widths.constant(operand).filter(|&number| words::fits(number));
        let value = match (constant, operand) {
            (Some(number), _) => self.code.wide_number(number),
            (_, Operand::Const(Noun::NONE)) => self.code.wide_none(),
            (_, Operand::Value(value)) if widths.is_wide(value) => self.values[value.index()],
            _ => {
                let noun = self.operand(operand);
                self.code.widen(noun)
            }
        };
        Wide { value, constant, is_number: constant.is_some() }
    }

    /// If there is a `slow` block, an operand that should be a direct atom and is not goes there.
    fn wide_operands(&mut self, operands: &[Operand], slow: Option<Block>) -> SmallVec<[Wide; 3]> {
        let widen = |&operand| match slow.filter(|_| self.function.widths.is_small(operand)) {
            Some(slow) => {
                let noun = self.operand(operand);
                self.code.widen_direct(noun, slow)
            }
            None => self.wide_operand(operand),
        };
        operands.iter().map(widen).collect()
    }
}
