//! Singles and doubles, rounded to nearest or toward zero. Every other case is the jet's.
//!
//! The processor only rounds to nearest. The error of that can be found exactly, and where its sign
//! is not the result's, the float next toward zero is wanted.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I32, I64, I128};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use fletch_ska::{FloatArm, FloatOp};

use super::words::Wide;
use crate::abi::Emitter;

/// Between these, no product of two doubles, nor its error, leaves the normal range.
const MODERATE: [f64; 2] = [1e-120, 1e120];

impl Emitter<'_> {
    /// The product of `arm` for two floats and a rounding mode, or a jump to `slow`.
    pub fn float_arithmetic(&mut self, arm: FloatArm, operands: &[Wide], slow: Block) -> Value {
        self.require_numbers(&operands[..2], slow);
        let words = [0, 1].map(|at| self.builder.ins().ireduce(I64, operands[at].value));
        let [a, b] = words.map(|word| self.as_double(word, arm.bits));
        let nearest = match arm.op {
            FloatOp::Add => self.builder.ins().fadd(a, b),
            FloatOp::Sub => self.builder.ins().fsub(a, b),
            FloatOp::Mul => self.builder.ins().fmul(a, b),
            FloatOp::Div => self.builder.ins().fdiv(a, b),
            FloatOp::Sqt => self.builder.ins().sqrt(a),
            FloatOp::Lth => return self.float_flag(FloatCC::LessThan, a, b),
            FloatOp::Lte => return self.float_flag(FloatCC::LessThanOrEqual, a, b),
            FloatOp::Equ => return self.float_flag(FloatCC::Equal, a, b),
            FloatOp::Gte => return self.float_flag(FloatCC::GreaterThanOrEqual, a, b),
            FloatOp::Gth => return self.float_flag(FloatCC::GreaterThan, a, b),
        };
        // Doubles have enough bits that rounding twice gives the nearest single.
        let result =
            if arm.bits == 32 { self.builder.ins().fdemote(F32, nearest) } else { nearest };
        let rounded =
            if arm.bits == 32 { self.builder.ins().fpromote(F64, result) } else { nearest };
        let (size, infinity) = (self.builder.ins().fabs(rounded), self.double(f64::INFINITY));
        let is_special =
            self.builder.ins().fcmp(FloatCC::UnorderedOrGreaterThanOrEqual, size, infinity);
        self.leave_if(is_special, slow);
        let bits = self.float_bits(result, arm.bits);

        let (mode, done) = (operands[2], self.block(1));
        if mode.constant.is_none() {
            let is_nearest = self.is_mode(mode, b'n', IntCC::Equal);
            self.skip_if(is_nearest, done, bits);
        }
        if mode.constant == Some(b'n'.into()) {
            self.jump(done, &[bits]);
        } else if !self.fuses {
            // The edge that is never taken gives the code that follows its value.
            let never = self.word(0);
            self.skip_if(never, done, bits);
            self.jump(slow, &[]);
        } else {
            if mode.constant != Some(b'z'.into()) {
                let is_other = self.is_mode(mode, b'z', IntCC::NotEqual);
                self.leave_if(is_other, slow);
            }
            if arm.bits == 64 {
                words.into_iter().for_each(|word| self.require_moderate(word, slow));
            }
            let mut error = self.rounding_error(arm.op, [a, b], nearest);
            if arm.bits == 32 {
                let (second, zero) = (self.builder.ins().fsub(nearest, rounded), self.double(0.0));
                let is_exact = self.builder.ins().fcmp(FloatCC::Equal, second, zero);
                error = self.builder.ins().select(is_exact, error, second);
            }
            let (outward, zero) = (self.times_sign(error, rounded), self.double(0.0));
            let is_too_far = self.builder.ins().fcmp(FloatCC::LessThan, outward, zero);
            let step = self.builder.ins().uextend(I64, is_too_far);
            let bits = self.builder.ins().isub(bits, step);
            self.jump(done, &[bits]);
        }
        let bits = self.enter(done)[0];
        self.builder.ins().uextend(I128, bits)
    }

    /// A number with the sign of the exact result less `nearest`.
    fn rounding_error(&mut self, op: FloatOp, [a, b]: [Value; 2], nearest: Value) -> Value {
        let negated = self.builder.ins().fneg(nearest);
        match op {
            FloatOp::Mul => self.builder.ins().fma(a, b, negated),
            FloatOp::Sqt => self.builder.ins().fma(negated, nearest, a),
            FloatOp::Div => {
                let remainder = self.builder.ins().fma(negated, b, a);
                self.times_sign(remainder, b)
            }
            // Knuth's two-sum.
            _ => {
                let b = if op == FloatOp::Sub { self.builder.ins().fneg(b) } else { b };
                let from_b = self.builder.ins().fsub(nearest, a);
                let from_a = self.builder.ins().fsub(nearest, from_b);
                let [of_a, of_b] = [(a, from_a), (b, from_b)]
                    .map(|(whole, part)| self.builder.ins().fsub(whole, part));
                self.builder.ins().fadd(of_a, of_b)
            }
        }
    }

    /// Goes to `slow` unless the double in `word` is zero, or its size is [`MODERATE`].
    fn require_moderate(&mut self, word: Value, slow: Block) {
        let [least, most] = MODERATE.map(|bound| bound.to_bits() << 1);
        let (size, zero) = (self.builder.ins().ishl_imm_u(word, 1), self.word(0));
        let excess = self.builder.ins().iadd_imm_s(size, least.wrapping_neg() as i64);
        let (excess, span) =
            (self.builder.ins().select(size, excess, zero), self.word(most - least));
        let is_extreme = self.compare(IntCC::UnsignedGreaterThanOrEqual, excess, span);
        self.leave_if(is_extreme, slow);
    }

    fn is_mode(&mut self, mode: Wide, letter: u8, condition: IntCC) -> Value {
        let letter = self.wide_number(letter.into());
        self.compare(condition, mode.value, letter)
    }

    fn float_flag(&mut self, condition: FloatCC, a: Value, b: Value) -> Value {
        let holds = self.builder.ins().fcmp(condition, a, b);
        let flag = self.builder.ins().bxor_imm_u(holds, 1);
        self.builder.ins().uextend(I128, flag)
    }

    fn times_sign(&mut self, value: Value, of: Value) -> Value {
        let one = self.double(1.0);
        let sign = self.builder.ins().fcopysign(one, of);
        self.builder.ins().fmul(value, sign)
    }

    fn double(&mut self, value: f64) -> Value {
        self.builder.ins().f64const(value)
    }

    /// The float in the low `bits` of `word`. The Hoon ignores the rest.
    fn as_double(&mut self, word: Value, bits: u8) -> Value {
        if bits == 64 {
            return self.builder.ins().bitcast(F64, MemFlagsData::new(), word);
        }
        let half = self.builder.ins().ireduce(I32, word);
        let single = self.builder.ins().bitcast(F32, MemFlagsData::new(), half);
        self.builder.ins().fpromote(F64, single)
    }

    fn float_bits(&mut self, float: Value, bits: u8) -> Value {
        if bits == 64 {
            return self.builder.ins().bitcast(I64, MemFlagsData::new(), float);
        }
        let half = self.builder.ins().bitcast(I32, MemFlagsData::new(), float);
        self.builder.ins().uextend(I64, half)
    }
}
