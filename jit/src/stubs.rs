//! The few routines that are written once and shared by all native functions.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use fletch_vm::native::{self, CONTINUE};

use crate::abi::{
    CALLEE, Callee, Emitter, NEXT, Place, REGISTER_ARGS, SCRATCH, Shape, Values, arg_offset,
};
use crate::assembler::Assembler;

/// Where each stub is.
#[derive(Clone, Copy)]
pub struct Stubs {
    /// See [`Gateway::enter`](native::Gateway::enter).
    pub enter: Place,
    /// See [`Gateway::leave`](native::Gateway::leave).
    pub leave: Place,
    /// Finishes a tail call to [`CALLEE`] that is past the collection point.
    pub late_tail_call: Place,
    /// `mark product`: finishes a return that is past the collection point.
    pub late_return: Place,
    /// `routine count a b`: [`native::routine`], preserving every register.
    pub routine: Place,
    /// `a b`: [`native::equal`], preserving every register.
    pub equal: Place,
}

impl Stubs {
    pub fn assemble(assembler: &mut Assembler) -> Option<Stubs> {
        let any_function = Shape::function(REGISTER_ARGS);
        let enter = assembler.assemble(
            Shape { convention: assembler.host(), params: 3 },
            |code, params, _| {
                let outer = code.builder.ins().get_pinned_reg(I64);
                code.builder.ins().set_pinned_reg(params[0]);
                let args = context_args(code, params[2]);
                let product = code.call(Callee::Address(params[1]), any_function, &args);
                code.builder.ins().set_pinned_reg(outer);
                code.give(&[product]);
            },
        )?;
        let leave = assembler.assemble(any_function, |code, params, _| {
            params[1..]
                .iter()
                .enumerate()
                .for_each(|(position, &arg)| code.set(arg_offset(position), arg));
            let product = code.call_helper(native::resume as *const (), &params[..1]);
            let (continues, onward) = (code.is_word(product, CONTINUE), code.block(0));
            code.leave_if(continues, onward);
            code.give(&[product]);
            code.enter(onward);
            let (next, args) = (code.get(NEXT), context_args(code, params[0]));
            code.tail_call(Callee::Address(next), &args);
        })?;
        let late_tail_call = assembler.assemble(any_function, |code, params, _| {
            let collect = code.block(0);
            code.leave_if_due(params[0], collect);
            let base = code.base();
            let callee = code.builder.ins().uload32(MemFlagsData::trusted(), base, CALLEE);
            let address = code.table_entry(callee);
            code.tail_call(Callee::Address(address), params);
            code.enter(collect);
            code.tail_call(Callee::Near(leave), params);
        })?;
        let late_return = assembler.assemble(Shape::function(1), |code, params, _| {
            let collect = code.block(0);
            code.leave_if_due(params[0], collect);
            code.give(&params[1..]);
            code.enter(collect);
            let product = code.call_helper(native::collect as *const (), params);
            code.give(&[product]);
        })?;
        let routine = assembler.assemble(Shape::preserving(4), |code, params, _| {
            let operands = code.spill(&params[2..]);
            call_into_scratch(
                code,
                native::routine as *const (),
                &[params[0], operands, params[1]],
            );
        })?;
        let equal = assembler.assemble(Shape::preserving(2), |code, params, _| {
            call_into_scratch(code, native::equal as *const (), params);
        })?;
        Some(Stubs { enter, leave, late_tail_call, late_return, routine, equal })
    }
}

/// `mark`, and the arguments that go in registers, read from the context.
fn context_args(code: &mut Emitter, mark: Value) -> Values {
    [mark]
        .into_iter()
        .chain((0..REGISTER_ARGS).map(|position| code.get(arg_offset(position))))
        .collect()
}

fn call_into_scratch(code: &mut Emitter, helper: *const (), args: &[Value]) {
    let result = code.call_helper(helper, args);
    code.set(SCRATCH, result);
    code.give(&[]);
}
