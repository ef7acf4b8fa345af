//! The calling convention, and the CLIF idioms that functions and stubs share.
//!
//! The pinned register holds the heap's base. A function takes its mark and its first few arguments
//! in registers, and the rest in the context. With nothing on the stack, a tail call is a jump, and
//! one stub can stand in for a function of any arity.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, ExtFuncData, ExternalName, FuncRef, InstBuilder, MemFlagsData,
    SigRef, Signature, StackSlotData, StackSlotKind, Type, UserExternalName, Value,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::FunctionBuilder;
use fletch_noun::layout::Header;
use fletch_ska::MAX_ARGS;
use fletch_vm::native::{CONTEXT_START, Context, TABLE_START};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many arguments follow the mark in registers.
pub const REGISTER_ARGS: usize = 5;

pub const TOP: i32 = offset_of!(Header, top) as i32;
pub const CEILING: i32 = offset_of!(Header, ceiling) as i32;
pub const COLLECT_AT: i32 = offset_of!(Header, collect_at) as i32;
pub const LEAST_FRAME: i32 = offset_of!(Header, least_frame) as i32;
pub const MERGE_BELOW: i32 = offset_of!(Header, merge_below) as i32;
pub const STACK_FLOOR: i32 = in_context(offset_of!(Context, stack_floor));
pub const CRAMPED_AT: i32 = in_context(offset_of!(Context, cramped_at));
pub const CALLEE: i32 = in_context(offset_of!(Context, callee));
pub const DYNAMIC_CALLS: i32 = in_context(offset_of!(Context, dynamic_calls));
pub const NEXT: i32 = in_context(offset_of!(Context, next));
pub const SCRATCH: i32 = in_context(offset_of!(Context, scratch));

pub const fn in_context(offset: usize) -> i32 {
    CONTEXT_START as i32 + offset as i32
}

/// Where the context keeps the argument at `position`.
pub const fn arg_offset(position: usize) -> i32 {
    in_context(offset_of!(Context, args) + 8 * position)
}

/// A place in the executable region, counted from its start.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(pub u32);

/// A signature in which everything is a word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub convention: CallConv,
    pub params: usize,
}

impl Shape {
    /// That of a native function with `arity` arguments.
    pub fn function(arity: usize) -> Shape {
        Shape { convention: CallConv::Tail, params: 1 + arity.min(REGISTER_ARGS) }
    }

    /// That of a stub which changes no register, and leaves its result in [`SCRATCH`].
    pub fn preserving(params: usize) -> Shape {
        Shape { convention: CallConv::PreserveAll, params }
    }

    pub fn signature(self) -> Signature {
        let mut signature = Signature::new(self.convention);
        signature.params.resize(self.params, AbiParam::new(I64));
        signature
            .returns
            .extend((self.convention != CallConv::PreserveAll).then(|| AbiParam::new(I64)));
        signature
    }
}

pub type Values = SmallVec<[Value; 8]>;

/// A function being written.
pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    host: CallConv,
    /// Whether the processor can multiply and add with one rounding.
    pub fuses: bool,
    /// The pinned register, if it has been read in this block since the last call. Holding it for
    /// longer would take a second register.
    base: Option<Value>,
    operand_slot: Option<cranelift_codegen::ir::StackSlot>,
    signatures: FxHashMap<Shape, SigRef>,
    callees: FxHashMap<(Place, Shape), FuncRef>,
}

impl<'a> Emitter<'a> {
    /// Starts on the entry block, and gives its parameters too.
    pub fn new(mut builder: FunctionBuilder<'a>, isa: &dyn TargetIsa) -> (Emitter<'a>, Values) {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let params = builder.block_params(entry).into();
        let (signatures, callees) = Default::default();
        let (host, fuses) = (isa.default_call_conv(), isa.has_native_fma());
        (
            Emitter { builder, host, fuses, base: None, operand_slot: None, signatures, callees },
            params,
        )
    }

    pub fn block(&mut self, params: usize) -> Block {
        self.typed_block((0..params).map(|_| I64))
    }

    pub fn typed_block(&mut self, params: impl IntoIterator<Item = Type>) -> Block {
        let block = self.builder.create_block();
        params.into_iter().for_each(|param| _ = self.builder.append_block_param(block, param));
        block
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.block(0);
        self.builder.set_cold_block(block);
        block
    }

    /// A block to carry on in, which is cold if this one is.
    pub fn continuation(&mut self) -> Block {
        let cold = self
            .builder
            .current_block()
            .is_some_and(|block| self.builder.func.layout.is_cold(block));
        if cold { self.cold_block() } else { self.block(0) }
    }

    /// Goes on in `block`, and gives its parameters.
    pub fn enter(&mut self, block: Block) -> Values {
        self.builder.switch_to_block(block);
        self.base = None;
        self.builder.block_params(block).into()
    }

    pub fn jump(&mut self, to: Block, args: &[Value]) {
        self.builder
            .ins()
            .jump(to, &args.iter().map(|&arg| arg.into()).collect::<SmallVec<[BlockArg; 8]>>());
    }

    pub fn branch(&mut self, condition: Value, yes: Block, no: Block) {
        self.builder.ins().brif(condition, yes, &[], no, &[]);
    }

    /// Goes to `away` if `condition` is not zero, and otherwise carries on.
    pub fn leave_if(&mut self, condition: Value, away: Block) {
        let next = self.continuation();
        self.branch(condition, away, next);
        self.builder.switch_to_block(next);
    }

    /// Goes to `done` with `value` if `condition` is not zero, and otherwise carries on.
    pub fn skip_if(&mut self, condition: Value, done: Block, value: Value) {
        let next = self.continuation();
        self.builder.ins().brif(condition, done, &[value.into()], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn word(&mut self, bits: u64) -> Value {
        self.builder.ins().iconst(I64, bits as i64)
    }

    pub fn compare(&mut self, condition: IntCC, a: Value, b: Value) -> Value {
        self.builder.ins().icmp(condition, a, b)
    }

    pub fn is_word(&mut self, value: Value, bits: u64) -> Value {
        self.builder.ins().icmp_imm_u(IntCC::Equal, value, bits as i64)
    }

    pub fn base(&mut self) -> Value {
        *self.base.get_or_insert_with(|| self.builder.ins().get_pinned_reg(I64))
    }

    /// The address that is `offset` from the heap's base.
    pub fn address(&mut self, offset: Value) -> Value {
        let base = self.base();
        self.builder.ins().iadd(base, offset)
    }

    pub fn load(&mut self, address: Value, offset: i32) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: i32) {
        self.builder.ins().store(MemFlagsData::trusted(), value, address, offset);
    }

    /// Reads a field of the header or the context.
    pub fn get(&mut self, field: i32) -> Value {
        let base = self.base();
        self.load(base, field)
    }

    pub fn set(&mut self, field: i32, value: Value) {
        let base = self.base();
        self.store(value, base, field);
    }

    pub fn set_callee(&mut self, function: Value) {
        let base = self.base();
        self.builder.ins().istore32(MemFlagsData::trusted(), function, base, CALLEE);
    }

    /// The address that the table holds for `function`.
    pub fn table_entry(&mut self, function: Value) -> Value {
        let offset = self.builder.ins().ishl_imm_u(function, 3);
        let address = self.address(offset);
        self.load(address, TABLE_START as i32)
    }

    /// Goes to `late` if a collection may be due. Only a frame that has callees can owe a merge.
    pub fn leave_if_late(&mut self, mark: Value, has_callees: bool, late: Block) {
        let (top, limit) = (self.get(TOP), self.get(COLLECT_AT));
        let past = self.compare(IntCC::UnsignedGreaterThanOrEqual, top, limit);
        self.leave_if(past, late);
        if has_callees {
            self.leave_if_merge_is_owed(mark, late);
        }
    }

    /// Goes to `collect` if a collection that may be due is.
    pub fn leave_if_due(&mut self, mark: Value, collect: Block) {
        let (top, least) = (self.get(TOP), self.get(LEAST_FRAME));
        let size = self.builder.ins().isub(top, mark);
        let large = self.compare(IntCC::UnsignedGreaterThanOrEqual, size, least);
        self.leave_if(large, collect);
        self.leave_if_merge_is_owed(mark, collect);
    }

    fn leave_if_merge_is_owed(&mut self, mark: Value, away: Block) {
        let limit = self.get(MERGE_BELOW);
        let owed = self.compare(IntCC::UnsignedLessThan, mark, limit);
        self.leave_if(owed, away);
    }

    /// Puts `operands` on the native stack, and gives their address.
    pub fn spill(&mut self, operands: &[Value]) -> Value {
        let slot = *self.operand_slot.get_or_insert_with(|| {
            self.builder.create_sized_stack_slot(StackSlotData::new(
                StackSlotKind::ExplicitSlot,
                0,
                3,
            ))
        });
        debug_assert!(operands.len() <= MAX_ARGS);
        let size = &mut self.builder.func.sized_stack_slots[slot].size;
        *size = (*size).max(8 * operands.len() as u32).max(8);
        for (&operand, offset) in operands.iter().zip((0..).step_by(8)) {
            self.builder.ins().stack_store(I64, operand, slot, offset);
        }
        self.builder.ins().stack_addr(I64, slot, 0)
    }

    /// Calls a helper of the VM's, which takes the heap's base before `args`.
    pub fn call_helper(&mut self, helper: *const (), args: &[Value]) -> Value {
        let args: Values = [self.base()].into_iter().chain(args.iter().copied()).collect();
        let helper = self.word(helper as u64);
        self.call(
            Callee::Address(helper),
            Shape { convention: self.host, params: args.len() },
            &args,
        )
    }

    pub fn call(&mut self, callee: Callee, shape: Shape, args: &[Value]) -> Value {
        let call = match callee {
            Callee::Near(place) => {
                let callee = self.import(place, shape);
                self.builder.ins().call(callee, args)
            }
            Callee::Address(address) => {
                let signature = self.signature(shape);
                self.builder.ins().call_indirect(signature, address, args)
            }
        };
        self.base = None;
        self.builder.inst_results(call).first().copied().unwrap_or_else(|| self.get(SCRATCH))
    }

    pub fn tail_call(&mut self, callee: Callee, args: &[Value]) {
        let shape = Shape::function(args.len() - 1);
        match callee {
            Callee::Near(place) => {
                let callee = self.import(place, shape);
                self.builder.ins().return_call(callee, args);
            }
            Callee::Address(address) => {
                let signature = self.signature(shape);
                self.builder.ins().return_call_indirect(signature, address, args);
            }
        }
    }

    pub fn give(&mut self, results: &[Value]) {
        self.builder.ins().return_(results);
    }

    fn signature(&mut self, shape: Shape) -> SigRef {
        *self
            .signatures
            .entry(shape)
            .or_insert_with(|| self.builder.import_signature(shape.signature()))
    }

    /// A callee's name is its place, which is all that linking needs.
    fn import(&mut self, place: Place, shape: Shape) -> FuncRef {
        let signature = self.signature(shape);
        *self.callees.entry((place, shape)).or_insert_with(|| {
            let name = ExternalName::User(
                self.builder.func.declare_imported_user_function(UserExternalName::new(0, place.0)),
            );
            self.builder.import_function(ExtFuncData {
                name,
                signature,
                colocated: true,
                patchable: false,
            })
        })
    }
}

/// Where a call goes.
#[derive(Clone, Copy)]
pub enum Callee {
    Near(Place),
    Address(Value),
}
