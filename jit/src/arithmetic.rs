//! Primitives on direct atoms, which are their values doubled.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use fletch_noun::Noun;
use fletch_noun::layout::{INDIRECT_TAG, LENGTH_OFFSET, TAG_MASK, WORDS_OFFSET};
use fletch_ska::Prim;

use crate::abi::Emitter;

/// An operand, with its noun if that is a constant.
#[derive(Clone, Copy)]
pub struct Number {
    pub word: Value,
    pub constant: Option<Noun>,
}

impl Emitter<'_> {
    /// Goes to `slow` unless all of `operands` are direct atoms.
    pub fn require_direct(&mut self, operands: &[Number], slow: Block) {
        let doubtful =
            operands.iter().filter(|operand| !operand.constant.is_some_and(Noun::is_direct));
        if let Some(words) =
            doubtful.map(|operand| operand.word).reduce(|a, b| self.builder.ins().bor(a, b))
        {
            let tag = self.builder.ins().band_imm_u(words, 1);
            self.leave_if(tag, slow);
        }
    }

    /// A comparison of two direct atoms, or two wide numbers.
    pub fn comparison(&mut self, prim: Prim, a: Value, b: Value) -> Value {
        let condition = match prim {
            Prim::Lth => IntCC::UnsignedLessThan,
            Prim::Lte => IntCC::UnsignedLessThanOrEqual,
            Prim::Gth => IntCC::UnsignedGreaterThan,
            Prim::Gte => IntCC::UnsignedGreaterThanOrEqual,
            _ => unreachable!("{prim:?} is no comparison"),
        };
        self.compare(condition, a, b)
    }

    /// Any other primitive of direct atoms, going to `slow` unless its result is one too.
    pub fn arithmetic(&mut self, prim: Prim, operands: &[Number], slow: Block) -> Value {
        let a = operands[0].word;
        let b = operands
            .get(1)
            .map_or_else(|| self.word(Noun::direct(1).bits()), |operand| operand.word);
        let (result, failed) = match prim {
            Prim::Inc | Prim::Add => {
                let sum = self.builder.ins().iadd(a, b);
                (sum, self.compare(IntCC::UnsignedLessThan, sum, a))
            }
            Prim::Dec | Prim::Sub => {
                let underflows = self.compare(IntCC::UnsignedLessThan, a, b);
                self.leave_if(underflows, slow);
                return self.builder.ins().isub(a, b);
            }
            Prim::Mul => {
                let value = self.builder.ins().ushr_imm_u(b, 1);
                self.builder.ins().umul_overflow(a, value)
            }
            Prim::Div | Prim::Mod => return self.divide(prim == Prim::Mod, a, operands[1], slow),
            Prim::Min => return self.builder.ins().umin(a, b),
            Prim::Max => return self.builder.ins().umax(a, b),
            Prim::Con => return self.builder.ins().bor(a, b),
            Prim::Dis => return self.builder.ins().band(a, b),
            Prim::Mix => return self.builder.ins().bxor(a, b),
            Prim::Cap | Prim::Mas => {
                let is_root = self.builder.ins().icmp_imm_u(
                    IntCC::UnsignedLessThan,
                    a,
                    Noun::direct(2).bits() as i64,
                );
                self.leave_if(is_root, slow);
                // The top two bits are the first step, and `rest` is the number of those below them.
                let rest = self.below_top(a, 2);
                let step = self.builder.ins().ushr(a, rest);
                if prim == Prim::Cap {
                    return self.builder.ins().iadd(step, step);
                }
                let excess = self.builder.ins().iadd_imm_s(step, -1);
                let excess = self.builder.ins().ishl(excess, rest);
                return self.builder.ins().isub(a, excess);
            }
            Prim::Peg => {
                for axis in [a, b] {
                    let is_zero = self.is_word(axis, 0);
                    self.leave_if(is_zero, slow);
                }
                let (outer, depth) = (self.builder.ins().iadd_imm_s(a, -2), self.below_top(b, 2));
                let shifted = self.shift_left(outer, depth, slow);
                let sum = self.builder.ins().iadd(shifted, b);
                (sum, self.compare(IntCC::UnsignedLessThan, sum, b))
            }
            Prim::Low if operands[1].constant.and_then(Noun::as_direct) >= Some(63) => return a,
            Prim::Shl => {
                let bits = self.bit_count(operands[1], slow);
                return self.shift_left(a, bits, slow);
            }
            Prim::Shr => {
                let bits = self.bit_count(operands[1], slow);
                let shifted = self.builder.ins().ushr(a, bits);
                return self.builder.ins().band_imm_s(shifted, -2);
            }
            Prim::Low => {
                let (bits, ones) = (self.bit_count(operands[1], slow), self.word(!1));
                let high = self.builder.ins().ishl(ones, bits);
                return self.builder.ins().band_not(a, high);
            }
            Prim::Bits => {
                let marked = self.builder.ins().bor_imm_u(a, 1);
                let bits = self.below_top(marked, 1);
                return self.builder.ins().iadd(bits, bits);
            }
            Prim::Lth | Prim::Lte | Prim::Gth | Prim::Gte => unreachable!("{prim:?} is a branch"),
        };
        self.leave_if(failed, slow);
        result
    }

    /// Some `bits` of `atom`, which may be of any size, from the direct atom `from` up.
    pub fn cut(&mut self, atom: Value, from: Value, bits: u8, slow: Block) -> Value {
        let (from, indirect, loaded) =
            (self.builder.ins().ushr_imm_u(from, 1), self.block(0), self.block(2));
        let (is_reference, value) =
            (self.builder.ins().band_imm_u(atom, 1), self.builder.ins().ushr_imm_u(atom, 1));
        self.leave_if(is_reference, indirect);
        self.jump(loaded, &[value, from]);

        self.enter(indirect);
        let offset = self.builder.ins().bxor_imm_u(atom, INDIRECT_TAG as i64);
        let is_cell = self.builder.ins().band_imm_u(offset, TAG_MASK as i64);
        self.leave_if(is_cell, slow);
        // The load starts at the wanted byte, or else at the last word.
        let header = self.address(offset);
        let length = self.load(header, LENGTH_OFFSET as i32);
        let last = self.builder.ins().iadd_imm_s(length, -1);
        let (last, wanted) =
            (self.builder.ins().ishl_imm_u(last, 3), self.builder.ins().ushr_imm_u(from, 3));
        let byte = self.builder.ins().umin(wanted, last);
        let address = self.builder.ins().iadd(header, byte);
        let unaligned = MemFlagsData::new().with_notrap();
        let word = self.builder.ins().load(I64, unaligned, address, WORDS_OFFSET as i32);
        let skipped = self.builder.ins().ishl_imm_u(byte, 3);
        let rest = self.builder.ins().isub(from, skipped);
        self.jump(loaded, &[word, rest]);

        let [word, from] = self.enter(loaded)[..] else { unreachable!("it has two parameters") };
        let (shifted, zero) = (self.builder.ins().ushr(word, from), self.word(0));
        let is_within = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, from, 64);
        let shifted = self.builder.ins().select(is_within, shifted, zero);
        let field = self.builder.ins().band_imm_u(shifted, (1 << bits) - 1);
        self.builder.ins().iadd(field, field)
    }

    /// How many bits of `word` lie below its `top` most significant ones.
    fn below_top(&mut self, word: Value, top: u64) -> Value {
        let (width, zeros) = (self.word(64 - top), self.builder.ins().clz(word));
        self.builder.ins().isub(width, zeros)
    }

    /// The value of `count`, going to `slow` if a word cannot be shifted by it.
    fn bit_count(&mut self, count: Number, slow: Block) -> Value {
        if let Some(bits @ 0..64) = count.constant.and_then(Noun::as_direct) {
            return self.word(bits);
        }
        let too_many = self.builder.ins().icmp_imm_u(
            IntCC::UnsignedGreaterThan,
            count.word,
            Noun::direct(63).bits() as i64,
        );
        self.leave_if(too_many, slow);
        self.builder.ins().ushr_imm_u(count.word, 1)
    }

    fn shift_left(&mut self, word: Value, bits: Value, slow: Block) -> Value {
        let shifted = self.builder.ins().ishl(word, bits);
        let back = self.builder.ins().ushr(shifted, bits);
        let overflowed = self.compare(IntCC::NotEqual, back, word);
        self.leave_if(overflowed, slow);
        shifted
    }

    fn divide(&mut self, wants_remainder: bool, a: Value, b: Number, slow: Block) -> Value {
        let quotient = match b.constant.and_then(Noun::as_direct).filter(|&divisor| divisor > 0) {
            Some(divisor) if divisor.is_power_of_two() && wants_remainder => {
                return self.builder.ins().band_imm_u(a, (2 * divisor - 1) as i64);
            }
            Some(divisor) if divisor.is_power_of_two() => {
                self.builder.ins().ushr_imm_u(a, i64::from(divisor.ilog2() + 1))
            }
            // The dividend has 63 bits, so a reciprocal rounded up at 64 bits is exact for it.
            Some(divisor) => {
                let bits = divisor.ilog2() + 1;
                let reciprocal = self.word((1u128 << (63 + bits)).div_ceil(divisor.into()) as u64);
                let high = self.builder.ins().umulhi(a, reciprocal);
                self.builder.ins().ushr_imm_u(high, i64::from(bits))
            }
            None => {
                let by_zero = self.is_word(b.word, 0);
                self.leave_if(by_zero, slow);
                if wants_remainder {
                    return self.builder.ins().urem(a, b.word);
                }
                self.builder.ins().udiv(a, b.word)
            }
        };
        if !wants_remainder {
            return self.builder.ins().iadd(quotient, quotient);
        }
        let whole = self.builder.ins().imul(quotient, b.word);
        self.builder.ins().isub(a, whole)
    }
}
