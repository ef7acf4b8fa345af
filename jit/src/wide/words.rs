//! Primitives on wide values.
//!
//! A wide value is a number of 128 bits. If its high word is [`BOXED`], it stands instead for the
//! noun in its low word, which is none that it could have held as a number.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use fletch_noun::Noun;
use fletch_noun::layout::{INDIRECT_TAG, LENGTH_OFFSET, TAG_MASK, WORDS_OFFSET};
use fletch_ska::Prim;

use crate::abi::{Emitter, TOP};
use crate::arithmetic::Number;

const BOXED: u64 = u64::MAX;

/// An operand, with its number if that is a constant.
#[derive(Clone, Copy)]
pub struct Wide {
    pub value: Value,
    pub constant: Option<u128>,
    /// Whether it is known not to stand for a noun.
    pub is_number: bool,
}

/// Whether a wide value can hold `number`.
pub fn fits(number: u128) -> bool {
    (number >> 64) as u64 != BOXED
}

/// The low word of a quotient.
extern "C" fn divide(_base: *mut u8, low: u64, high: u64, divisor: u64) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) / u128::from(divisor)) as u64
}

impl Emitter<'_> {
    pub fn wide_number(&mut self, number: u128) -> Value {
        let (low, high) = (self.word(number as u64), self.word((number >> 64) as u64));
        self.builder.ins().iconcat(low, high)
    }

    /// The wide value that stands for [`Noun::NONE`].
    pub fn wide_none(&mut self) -> Value {
        self.wide_number(u128::from(BOXED) << 64 | u128::from(Noun::NONE.bits()))
    }

    /// The wide value for `noun`. Whether that is direct is a coin toss, so there is no branch.
    pub fn widen(&mut self, noun: Value) -> Value {
        let (zero, boxed) = (self.word(0), self.word(BOXED));
        let tag = self.builder.ins().band_imm_u(noun, TAG_MASK as i64);
        let is_indirect = self.is_word(tag, INDIRECT_TAG);
        // For any other noun the header stands in, whose ceiling is far too large a length.
        let offset = self.builder.ins().bxor(noun, tag);
        let offset = self.builder.ins().select(is_indirect, offset, zero);
        let atom = self.address(offset);
        let [length, first] = [LENGTH_OFFSET, WORDS_OFFSET].map(|at| self.load(atom, at as i32));
        let [has_one, has_two] = [1, 2].map(|words| self.is_word(length, words));
        let further = self.builder.ins().iadd_imm_u(atom, 8);
        let last = self.builder.ins().select(has_two, further, atom);
        let last = self.load(last, WORDS_OFFSET as i32);
        let high = self.builder.ins().select(has_two, last, boxed);
        let high = self.builder.ins().select(has_one, zero, high);
        let is_boxed = self.is_word(high, BOXED);
        let low = self.builder.ins().select(is_boxed, noun, first);

        let is_reference = self.builder.ins().band_imm_u(noun, 1);
        let direct = self.builder.ins().ushr_imm_u(noun, 1);
        let low = self.builder.ins().select(is_reference, low, direct);
        let high = self.builder.ins().select(is_reference, high, zero);
        self.builder.ins().iconcat(low, high)
    }

    /// The same, going to `slow` unless `noun` is a direct atom.
    pub fn widen_direct(&mut self, noun: Value, slow: Block) -> Wide {
        self.require_direct(&[Number { word: noun, constant: None }], slow);
        let value = self.builder.ins().ushr_imm_u(noun, 1);
        Wide { value: self.builder.ins().uextend(I128, value), constant: None, is_number: true }
    }

    /// The noun for a wide value, which may take four words of the stack.
    pub fn narrow(&mut self, wide: Value) -> Value {
        let ((low, high), top) = (self.builder.ins().isplit(wide), self.get(TOP));
        let [zero, one, two] = [0, 1, 2].map(|word| self.word(word));
        let (atom, length) = (self.address(top), self.builder.ins().select(high, two, one));
        for (word, at) in [zero, length, low, high].into_iter().zip((0..).step_by(8)) {
            self.store(word, atom, at);
        }
        let top_bit = self.builder.ins().ushr_imm_u(low, 63);
        let is_large = self.builder.ins().bor(high, top_bit);
        let size = self.builder.ins().ishl_imm_u(length, 3);
        let size = self.builder.ins().iadd_imm_u(size, WORDS_OFFSET as i64);
        let size = self.builder.ins().select(is_large, size, zero);
        let end = self.builder.ins().iadd(top, size);
        self.set(TOP, end);

        let indirect = self.builder.ins().bor_imm_u(top, INDIRECT_TAG as i64);
        let direct = self.builder.ins().iadd(low, low);
        let number = self.builder.ins().select(is_large, indirect, direct);
        let is_boxed = self.is_word(high, BOXED);
        self.builder.ins().select(is_boxed, low, number)
    }

    /// Goes to `slow` unless all of `operands` are numbers.
    pub fn require_numbers(&mut self, operands: &[Wide], slow: Block) {
        for operand in operands.iter().filter(|operand| !operand.is_number) {
            self.require_number(operand.value, slow);
        }
    }

    /// A primitive that is no comparison, going to `slow` unless it takes and gives numbers.
    pub fn wide_arithmetic(&mut self, prim: Prim, operands: &[Wide], slow: Block) -> Value {
        self.require_numbers(operands, slow);
        let one = || Wide { value: self.wide_number(1), constant: Some(1), is_number: true };
        let (a, b) = (operands[0], operands.get(1).copied().unwrap_or_else(one));
        let power = b.constant.filter(|divisor| divisor.is_power_of_two()).map(u128::ilog2);
        let result = match (prim, power) {
            (Prim::Inc | Prim::Add, _) => {
                let sum = self.builder.ins().iadd(a.value, b.value);
                let overflows = self.compare(IntCC::UnsignedLessThan, sum, a.value);
                self.leave_if(overflows, slow);
                sum
            }
            (Prim::Dec | Prim::Sub, _) => {
                let underflows = self.compare(IntCC::UnsignedLessThan, a.value, b.value);
                self.leave_if(underflows, slow);
                return self.builder.ins().isub(a.value, b.value);
            }
            (Prim::Mul, _) => {
                let [a, b] = [a, b].map(|factor| {
                    let word = self.one_word(factor, slow);
                    self.builder.ins().uextend(I128, word)
                });
                return self.builder.ins().imul(a, b);
            }
            (Prim::Div, Some(bits)) => return self.shift_right_by(a.value, bits.into()),
            (Prim::Mod, Some(bits)) => return self.low_bits(a.value, bits.into()),
            (Prim::Div | Prim::Mod, _) => return self.wide_divide(prim, a.value, b, slow),
            (Prim::Min | Prim::Max, _) => {
                let is_less = self.compare(IntCC::UnsignedLessThan, a.value, b.value);
                let (yes, no) = if prim == Prim::Min { (a, b) } else { (b, a) };
                return self.builder.ins().select(is_less, yes.value, no.value);
            }
            (Prim::Con, _) => self.builder.ins().bor(a.value, b.value),
            (Prim::Dis, _) => return self.builder.ins().band(a.value, b.value),
            (Prim::Mix, _) => self.builder.ins().bxor(a.value, b.value),
            (Prim::Shl, _) => {
                let word = self.one_word(a, slow);
                if let Some(bits @ 1..64) = b.constant {
                    let low = self.builder.ins().ishl_imm_u(word, bits as i64);
                    let high = self.builder.ins().ushr_imm_u(word, 64 - bits as i64);
                    return self.builder.ins().iconcat(low, high);
                }
                let bits = self.count_up_to(64, b, slow);
                self.builder.ins().ishl(a.value, bits)
            }
            (Prim::Shr, _) if let Some(bits) = b.constant => {
                return self.shift_right_by(a.value, bits);
            }
            (Prim::Shr, _) => {
                let bits = self.count_up_to(127, b, slow);
                return self.builder.ins().ushr(a.value, bits);
            }
            (Prim::Low, _) if let Some(bits) = b.constant => return self.low_bits(a.value, bits),
            (Prim::Low, _) => {
                let (bits, ones) = (self.count_up_to(127, b, slow), self.wide_number(u128::MAX));
                let high = self.builder.ins().ishl(ones, bits);
                let low = self.builder.ins().bxor(high, ones);
                return self.builder.ins().band(a.value, low);
            }
            (Prim::Bits, _) => {
                let (width, zeros) = (self.wide_number(128), self.builder.ins().clz(a.value));
                return self.builder.ins().isub(width, zeros);
            }
            _ => unreachable!("{prim:?} is never wide"),
        };
        self.require_number(result, slow);
        result
    }

    fn require_number(&mut self, wide: Value, slow: Block) {
        let (_, high) = self.builder.ins().isplit(wide);
        let is_boxed = self.is_word(high, BOXED);
        self.leave_if(is_boxed, slow);
    }

    /// The low word of `number`, going to `slow` if it has another.
    fn one_word(&mut self, number: Wide, slow: Block) -> Value {
        let (low, high) = self.builder.ins().isplit(number.value);
        if number.constant.is_none_or(|constant| constant >> 64 != 0) {
            self.leave_if(high, slow);
        }
        low
    }

    fn count_up_to(&mut self, most: i64, count: Wide, slow: Block) -> Value {
        let count = self.one_word(count, slow);
        let too_many = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, count, most);
        self.leave_if(too_many, slow);
        count
    }

    fn shift_right_by(&mut self, number: Value, bits: u128) -> Value {
        let ((low, high), zero) = (self.builder.ins().isplit(number), self.word(0));
        let (low, high) = match bits {
            0 => (low, high),
            1..64 => {
                let kept = self.builder.ins().ushr_imm_u(low, bits as i64);
                let carried = self.builder.ins().ishl_imm_u(high, 64 - bits as i64);
                let high = self.builder.ins().ushr_imm_u(high, bits as i64);
                (self.builder.ins().bor(kept, carried), high)
            }
            64..128 => (self.builder.ins().ushr_imm_u(high, bits as i64 - 64), zero),
            _ => (zero, zero),
        };
        self.builder.ins().iconcat(low, high)
    }

    fn low_bits(&mut self, number: Value, bits: u128) -> Value {
        match bits {
            64 => {
                let low = self.builder.ins().ireduce(I64, number);
                self.builder.ins().uextend(I128, low)
            }
            128.. => number,
            _ => {
                let mask = self.wide_number((1 << bits) - 1);
                self.builder.ins().band(number, mask)
            }
        }
    }

    fn wide_divide(&mut self, prim: Prim, dividend: Value, divisor: Wide, slow: Block) -> Value {
        let divisor = self.one_word(divisor, slow);
        let by_zero = self.is_word(divisor, 0);
        self.leave_if(by_zero, slow);
        let (low, high) = self.builder.ins().isplit(dividend);
        let quotient = self.call_helper(divide as *const (), &[low, high, divisor]);
        if prim == Prim::Div {
            let above = self.builder.ins().udiv(high, divisor);
            return self.builder.ins().iconcat(quotient, above);
        }
        let whole = self.builder.ins().imul(quotient, divisor);
        let remainder = self.builder.ins().isub(low, whole);
        self.builder.ins().uextend(I128, remainder)
    }
}
