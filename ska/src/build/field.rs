//! Arithmetic in Nockchain's base field. Half of its elements are too large for a direct atom, so a
//! result stays a bare word until something needs the noun.

use fletch_noun::Noun;

use super::{Builder, Dest, Product};
use crate::ids::Sym;
use crate::ssa::{Exit, Operation, Test};
use crate::{BeltOp, Block, FIELD_MODULUS, FieldArm, RoutineId};

impl Builder<'_> {
    /// A call to `arm`, whose jet is the routine `slow`.
    pub(super) fn field_arithmetic(
        &mut self,
        arm: FieldArm,
        slow: RoutineId,
        args: &[Sym],
        dest: Dest,
    ) -> Product {
        let (inside, outside) = (self.graph.block(), self.graph.block());
        let zero = self.symbols.constant(Noun::ZERO);
        let operands = if arm == FieldArm::Bneg { &[zero, args[0]] } else { args };
        let words: Vec<Sym> = operands.iter().map(|&atom| self.unbox(atom, outside)).collect();
        self.exit(Exit::Jump(inside), &[]);
        self.either(outside, inside, |builder, outside| {
            let product = match (arm, outside) {
                (FieldArm::Based, true) => builder.emit(Operation::Runtime(slow), args),
                (FieldArm::Based, false) => builder.symbols.constant(Noun::YES),
                // The Nock runs only to leave its trace.
                (_, true) => {
                    builder.emit(Operation::Runtime(slow), args);
                    return builder.exit(Exit::Crash, &[]);
                }
                (FieldArm::Badd, _) => builder.belt(BeltOp::Add, &words),
                (FieldArm::Bsub | FieldArm::Bneg, _) => builder.belt(BeltOp::Sub, &words),
                (FieldArm::Bmul, _) => builder.belt(BeltOp::Mul, &words),
            };
            builder.deliver(product, dest)
        })
    }

    /// The bare word for `atom`, going to `outside` unless that is in the field.
    fn unbox(&mut self, atom: Sym, outside: Block) -> Sym {
        if let Some(word) = self.symbols.word(atom, &self.graph) {
            return word;
        }
        let word = self.emit(Operation::Belt(BeltOp::Unbox), &[atom]);
        let constant = self.symbols.quoted(atom).and_then(|noun| self.heap.as_u64(noun));
        if constant.is_none_or(|value| value >= FIELD_MODULUS) {
            self.require(Test::IsBelt, &[word], outside);
        }
        self.symbols.learn_word(atom, word, self.graph.current());
        word
    }

    fn belt(&mut self, op: BeltOp, words: &[Sym]) -> Sym {
        let word = self.emit(Operation::Belt(op), words);
        self.symbols.boxed(word)
    }
}
