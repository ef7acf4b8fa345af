//! Nockchain's base field, on bare words. Whether an element is a direct atom is a coin toss, so
//! nothing here branches on it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use fletch_noun::layout::{INDIRECT_TAG, LENGTH_OFFSET, TAG_MASK, WORDS_OFFSET};
use fletch_ska::FIELD_MODULUS;

use crate::abi::Emitter;

/// 2^64, in the field. 2^96 is -1.
const WRAP: i64 = FIELD_MODULUS.wrapping_neg() as i64;

impl Emitter<'_> {
    /// The value of an atom of one word, and all ones for any other noun.
    pub fn unbox(&mut self, noun: Value) -> Value {
        let (zero, outside) = (self.word(0), self.word(u64::MAX));
        let is_reference = self.builder.ins().band_imm_u(noun, 1);
        // Every reference has three words to read. For a direct atom, the header stands in.
        let offset = self.builder.ins().band_imm_s(noun, !TAG_MASK as i64);
        let offset = self.builder.ins().select(is_reference, offset, zero);
        let address = self.address(offset);
        let [length, word] = [LENGTH_OFFSET, WORDS_OFFSET].map(|at| self.load(address, at as i32));
        let tag = self.builder.ins().band_imm_u(noun, TAG_MASK as i64);
        let is_atom = self.is_word(tag, INDIRECT_TAG);
        let word = self.builder.ins().select(is_atom, word, outside);
        let is_short = self.is_word(length, 1);
        let indirect = self.builder.ins().select(is_short, word, outside);
        let direct = self.builder.ins().ushr_imm_u(noun, 1);
        self.builder.ins().select(is_reference, indirect, direct)
    }

    /// The atom for `word`, and the top of the stack, which was `top`.
    pub fn box_word(&mut self, word: Value, top: Value) -> (Value, Value) {
        let (address, meta, length) = (self.address(top), self.word(0), self.word(1));
        for (value, at) in [(meta, 0), (length, LENGTH_OFFSET), (word, WORDS_OFFSET)] {
            self.store(value, address, at as i32);
        }
        let is_large = self.builder.ins().sshr_imm_u(word, 63);
        let size = self.builder.ins().band_imm_u(is_large, WORDS_OFFSET as i64 + 8);
        let indirect = self.builder.ins().bor_imm_u(top, INDIRECT_TAG as i64);
        let direct = self.builder.ins().iadd(word, word);
        (self.builder.ins().select(is_large, indirect, direct), self.builder.ins().iadd(top, size))
    }

    /// `a + b`, as `a - (p - b)`.
    pub fn field_add(&mut self, a: Value, b: Value) -> Value {
        let modulus = self.word(FIELD_MODULUS);
        let negated = self.builder.ins().isub(modulus, b);
        self.field_subtract(a, negated)
    }

    /// `a - b`, where `b` is at most the modulus. The result is below the modulus if `a` is.
    pub fn field_subtract(&mut self, a: Value, b: Value) -> Value {
        let difference = self.builder.ins().isub(a, b);
        let wrapped = self.builder.ins().iadd_imm_s(difference, -WRAP);
        let borrows = self.compare(IntCC::UnsignedLessThan, a, b);
        self.builder.ins().select(borrows, wrapped, difference)
    }

    /// `a * b`: the low word, less the top half of the high word, plus `WRAP` times its other half.
    pub fn field_multiply(&mut self, a: Value, b: Value) -> Value {
        let (low, high) = (self.builder.ins().imul(a, b), self.builder.ins().umulhi(a, b));
        let top = self.builder.ins().ushr_imm_u(high, 32);
        let middle = self.builder.ins().band_imm_u(high, WRAP);
        let middle = self.builder.ins().imul_imm_u(middle, WRAP);
        let difference = self.field_subtract(low, top);
        // The difference may pass the modulus, but by less than `middle` falls short of it.
        self.field_add(difference, middle)
    }
}
