//! One SSA function to CLIF.
//!
//! A function never calls the collector. At a safe point that has something to do, it tail-calls a
//! stub with all that is live, so no stack map is needed and the fast path spills nothing.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use fletch_noun::Noun;
use fletch_noun::layout::{
    CELL_BYTES, CELL_TAG, CODE_END, HEAD_OFFSET, NOTE_OFFSET, TAG_MASK, TAIL_OFFSET,
};
use fletch_ska::ssa::{BlockData, Exit, Function, Inst, Operand, Operation, Target, Test};
use fletch_ska::{BeltOp, FIELD_MODULUS, FuncId, RoutineId};
use fletch_vm::native;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::abi::{
    CEILING, CRAMPED_AT, Callee, DYNAMIC_CALLS, Emitter, Place, REGISTER_ARGS, STACK_FLOOR, Shape,
    TOP, Values, arg_offset,
};
use crate::arithmetic::Number;
use crate::stubs::Stubs;

/// The code that a new function can call directly.
pub struct Links {
    pub stubs: Stubs,
    pub functions: FxHashMap<FuncId, Place>,
}

/// Emits `function`, which will lie at `place`.
pub fn lower(
    code: &mut Emitter,
    params: &[Value],
    place: Place,
    function: &Function,
    links: &Links,
) {
    let fail = code.cold_block();
    let is_bare_crash = |block: &BlockData| {
        block.exit == Exit::Crash && block.insts.is_empty() && block.params.is_empty()
    };
    let blocks = function.blocks.iter().enumerate();
    let blocks = blocks.map(|(index, block)| {
        let width = |&param| if function.widths.is_wide(param) { I128 } else { I64 };
        match index > 0 && is_bare_crash(block) {
            true => fail,
            false => code.typed_block(block.params.iter().map(width)),
        }
    });
    let mut operations =
        function.blocks.iter().flat_map(|block| &block.insts).map(|inst| inst.operation);
    let mut lowering = Lowering {
        blocks: blocks.collect(),
        values: vec![params[0]; function.value_count],
        mark: params[0],
        is_leaf: !operations.any(|operation| {
            matches!(operation, Operation::Call(_) | Operation::Runtime(_) | Operation::Recall)
        }),
        epilogue: function.safe_points().returns.then(|| code.block(1)),
        top: None,
        code,
        function,
        links,
        place,
        fail,
    };
    lowering.prologue(params);
    for (index, block) in function.blocks.iter().enumerate() {
        if lowering.blocks[index] != fail {
            lowering.block(lowering.blocks[index], block);
        }
    }
    lowering.epilogue();
}

pub struct Lowering<'a, 'f> {
    pub code: &'a mut Emitter<'f>,
    pub function: &'a Function,
    links: &'a Links,
    place: Place,
    blocks: Vec<Block>,
    pub values: Vec<Value>,
    mark: Value,
    is_leaf: bool,
    /// Returns a failure.
    fail: Block,
    /// Returns its parameter by way of a safe point, if the function has one there.
    epilogue: Option<Block>,
    /// The top of the stack as last read, and how much has been allocated above it since.
    top: Option<(Value, u64)>,
}

impl Lowering<'_, '_> {
    fn prologue(&mut self, params: &[Value]) {
        let checks = self.function.safe_points().entry || self.function.widths.any();
        let cramped = checks.then(|| self.code.cold_block());
        if let Some(cramped) = cramped {
            let (pointer, floor) =
                (self.code.builder.ins().get_stack_pointer(I64), self.code.get(STACK_FLOOR));
            let too_deep = self.code.compare(IntCC::UnsignedLessThan, pointer, floor);
            self.code.leave_if(too_deep, cramped);
            let (top, ceiling) = (self.code.get(TOP), self.code.get(CEILING));
            let too_high = self.code.compare(IntCC::UnsignedGreaterThan, top, ceiling);
            self.code.leave_if(too_high, cramped);
        }
        let in_context = (REGISTER_ARGS..self.function.params().len())
            .map(|position| self.code.get(arg_offset(position)));
        let mut args: Values = params[1..].iter().copied().chain(in_context).collect();
        for (arg, &param) in args.iter_mut().zip(self.function.params()) {
            if self.function.widths.is_wide(param) {
                *arg = self.code.widen(*arg);
            }
        }
        self.code.jump(self.blocks[0], &args);
        if let Some(cramped) = cramped {
            self.code.enter(cramped);
            let pointer = self.code.builder.ins().get_stack_pointer(I64);
            self.code.set(CRAMPED_AT, pointer);
            self.restart(params);
        }
    }

    /// Calls this function again by way of the VM, which makes room and collects.
    fn restart(&mut self, args: &[Value]) {
        let id = self.code.word(self.function.id.0.into());
        self.code.set_callee(id);
        self.code.tail_call(Callee::Near(self.links.stubs.leave), args);
    }

    /// Gives the block that control leaves for if a collection may be due.
    fn safe_point(&mut self) -> Block {
        let late = self.code.cold_block();
        self.code.leave_if_late(self.mark, !self.is_leaf, late);
        late
    }

    fn epilogue(&mut self) {
        if let Some(epilogue) = self.epilogue {
            let product = self.code.enter(epilogue)[0];
            let late = self.safe_point();
            self.code.give(&[product]);
            self.code.enter(late);
            self.code.tail_call(Callee::Near(self.links.stubs.late_return), &[self.mark, product]);
        }
        self.code.enter(self.fail);
        let failure = self.code.word(Noun::NONE.bits());
        self.code.give(&[failure]);
    }

    fn block(&mut self, start: Block, block: &BlockData) {
        for (param, value) in block.params.iter().zip(self.code.enter(start)) {
            self.values[param.index()] = value;
        }
        let tested = self.tested_attempt(block);
        for inst in &block.insts[..block.insts.len() - usize::from(tested.is_some())] {
            if !matches!(
                inst.operation,
                Operation::Cons
                    | Operation::Head
                    | Operation::Tail
                    | Operation::Belt(_)
                    | Operation::Track(_)
            ) {
                self.store_top();
            }
            self.values[inst.result.index()] = self.inst(inst);
        }
        self.store_top();
        let Some((attempt, missing, found)) = tested else {
            return self.exit(&block.exit, &block.args);
        };
        self.code.builder.set_cold_block(missing);
        self.values[attempt.result.index()] = self.usual_result(attempt, missing);
        self.code.jump(found, &[]);
    }

    /// The attempt that ends `block`, if the exit only asks whether it failed; and where that leads.
    fn tested_attempt<'b>(&self, block: &'b BlockData) -> Option<(&'b Inst, Block, Block)> {
        let last = block.insts.last().filter(|inst| self.is_arithmetic(inst))?;
        let Exit::Branch(Test::Same, missing, found) = block.exit else { return None };
        (block.args[..] == [Operand::Value(last.result), Operand::Const(Noun::NONE)])
            .then(|| (last, self.blocks[missing.index()], self.blocks[found.index()]))
    }

    /// Whether `inst` has a usual case, which is done inline, and others.
    fn is_arithmetic(&self, inst: &Inst) -> bool {
        match inst.operation {
            Operation::Prim(..) | Operation::Try(_) | Operation::Cut(_) => true,
            Operation::Float(_) => self.function.widths.is_wide(inst.result),
            _ => false,
        }
    }

    /// The result of such an instruction in its usual case. Any other goes to `slow`.
    fn usual_result(&mut self, inst: &Inst, slow: Block) -> Value {
        match inst.operation {
            Operation::Prim(prim, _) | Operation::Try(prim)
                if !self.function.widths.is_wide(inst.result) =>
            {
                let numbers = numbers(&inst.args, &self.operands(&inst.args));
                self.code.require_direct(&numbers, slow);
                self.code.arithmetic(prim, &numbers, slow)
            }
            Operation::Cut(bits) => {
                let numbers = numbers(&inst.args, &self.operands(&inst.args));
                self.code.require_direct(&numbers[1..], slow);
                self.code.cut(numbers[0].word, numbers[1].word, bits, slow)
            }
            _ => self.wide_result(inst, slow),
        }
    }

    fn arithmetic(&mut self, inst: &Inst) -> Value {
        let is_wide = self.function.widths.is_wide(inst.result);
        let slow = self.code.cold_block();
        let done = self.code.typed_block([if is_wide { I128 } else { I64 }]);
        let result = self.usual_result(inst, slow);
        self.code.jump(done, &[result]);
        self.code.enter(slow);
        let result = match inst.operation {
            Operation::Prim(_, routine) => {
                let noun = self.slow_primitive(routine, &inst.args);
                if is_wide { self.code.widen(noun) } else { noun }
            }
            _ if is_wide => self.code.wide_none(),
            _ => self.code.word(Noun::NONE.bits()),
        };
        self.code.jump(done, &[result]);
        self.code.enter(done)[0]
    }

    fn inst(&mut self, inst: &Inst) -> Value {
        if self.is_arithmetic(inst) {
            return self.arithmetic(inst);
        }
        let args = self.operands(&inst.args);
        match inst.operation {
            Operation::Cons => self.cons(args[0], args[1]),
            Operation::Head => self.field(args[0], HEAD_OFFSET),
            Operation::Tail => self.field(args[0], TAIL_OFFSET),
            Operation::Tag => {
                let (atom, none, done) =
                    (self.is_atom(args[0]), self.code.word(Noun::NONE.bits()), self.code.block(1));
                self.code.skip_if(atom, done, none);
                let head = self.field(args[0], HEAD_OFFSET);
                self.code.jump(done, &[head]);
                self.code.enter(done)[0]
            }
            Operation::CheckCell => {
                let atom = self.is_atom(args[0]);
                self.code.leave_if(atom, self.fail);
                args[0]
            }
            Operation::Float(_) => self.code.word(Noun::NONE.bits()),
            Operation::Prim(..) | Operation::Try(_) | Operation::Cut(_) => {
                unreachable!("it is arithmetic")
            }
            Operation::Belt(BeltOp::Unbox) => {
                match inst.args[0].constant().and_then(Noun::as_direct) {
                    Some(value) => self.code.word(value),
                    None => self.code.unbox(args[0]),
                }
            }
            Operation::Belt(BeltOp::Box) => {
                let (top, offset) = self.top.unwrap_or_else(|| (self.code.get(TOP), 0));
                let top = self.code.builder.ins().iadd_imm_u(top, offset as i64);
                let (atom, top) = self.code.box_word(args[0], top);
                self.top = Some((top, 0));
                atom
            }
            Operation::Belt(BeltOp::Add) => self.code.field_add(args[0], args[1]),
            Operation::Belt(BeltOp::Sub) => self.code.field_subtract(args[0], args[1]),
            Operation::Belt(BeltOp::Mul) => self.code.field_multiply(args[0], args[1]),
            Operation::Track(track) => {
                self.code.track(track);
                self.mark
            }
            Operation::Recall => {
                let key = [self.code.spill(&args), self.code.word(args.len() as u64)];
                self.code.call_helper(native::recall as *const (), &key)
            }
            Operation::Runtime(routine) => {
                let args = [
                    self.code.word(routine.0.into()),
                    self.code.spill(&args),
                    self.code.word(args.len() as u64),
                ];
                let result = self.code.call_helper(native::routine as *const (), &args);
                self.unless_failed(result)
            }
            Operation::Call(target) => {
                let mark = self.code.get(TOP);
                let id = self.callee_id(target, &args);
                let (passed, callee) = (self.pass(mark, &args), self.callee(target, id));
                let product = self.code.call(callee, Shape::function(args.len()), &passed);
                self.unless_failed(product)
            }
        }
    }

    fn exit(&mut self, exit: &Exit, operands: &[Operand]) {
        let takes_nouns = !matches!(exit, Exit::Jump(_) | Exit::Branch(..) | Exit::Repeat);
        let args = if takes_nouns { self.operands(operands) } else { Values::new() };
        match *exit {
            Exit::Jump(to) => self.jump(to.index(), operands),
            Exit::Branch(test, yes, no) => {
                self.branch(test, operands, self.blocks[yes.index()], self.blocks[no.index()])
            }
            Exit::Switch(ref cases, default) => {
                self.switch(args[0], cases, self.blocks[default.index()])
            }
            Exit::Return => match self.epilogue {
                Some(epilogue) => self.code.jump(epilogue, &args),
                None => self.code.give(&args),
            },
            Exit::TailCall(target) => {
                let (id, passed) = (self.callee_id(target, &args), self.pass(self.mark, &args));
                let late = self.safe_point();
                let callee = self.callee(target, id);
                self.code.tail_call(callee, &passed);
                self.code.enter(late);
                self.code.set_callee(id);
                self.code.tail_call(Callee::Near(self.links.stubs.late_tail_call), &passed);
            }
            Exit::Repeat => {
                let (late, collect) = (self.safe_point(), self.code.cold_block());
                self.jump(0, operands);
                self.code.enter(late);
                self.code.leave_if_due(self.mark, collect);
                self.jump(0, operands);
                self.code.enter(collect);
                let args = self.operands(operands);
                let passed = self.pass(self.mark, &args);
                self.restart(&passed);
            }
            Exit::Crash => self.code.jump(self.fail, &[]),
        }
    }

    /// Goes to a block, whose parameters may be wide.
    fn jump(&mut self, to: usize, operands: &[Operand]) {
        let Function { blocks, widths, .. } = self.function;
        let convert = |(&operand, &param)| match widths.is_wide(param) {
            true => self.wide_operand(operand).value,
            false => self.operand(operand),
        };
        let args: Values = operands.iter().zip(&blocks[to].params).map(convert).collect();
        self.code.jump(self.blocks[to], &args);
    }

    fn branch(&mut self, test: Test, operands: &[Operand], yes: Block, no: Block) {
        if !self.wide_branch(test, operands, yes, no) {
            return;
        }
        let args = self.operands(operands);
        let holds = match test {
            Test::IsCell => {
                let atom = self.is_atom(args[0]);
                return self.code.branch(atom, no, yes);
            }
            Test::IsBelt => self.code.builder.ins().icmp_imm_s(
                IntCC::UnsignedLessThan,
                args[0],
                FIELD_MODULUS as i64,
            ),
            Test::Same => self.code.compare(IntCC::Equal, args[0], args[1]),
            Test::Equal => {
                let (same, slow) =
                    (self.code.compare(IntCC::Equal, args[0], args[1]), self.code.cold_block());
                self.code.leave_if(same, yes);
                let both = self.code.builder.ins().band(args[0], args[1]);
                let both_references = self.code.builder.ins().band_imm_u(both, 1);
                self.code.branch(both_references, slow, no);
                self.code.enter(slow);
                let args = self.operands(operands);
                if operands[1].constant().is_some() {
                    let interned = self.code.builder.ins().icmp_imm_u(
                        IntCC::UnsignedLessThan,
                        args[0],
                        CODE_END as i64,
                    );
                    self.code.leave_if(interned, no);
                    // A core that was built at run time is linked to its twin by the first comparison.
                    let meta = self.code.address(args[0]);
                    let meta = self.code.builder.ins().band_imm_s(meta, !TAG_MASK as i64);
                    let link = self.code.load(meta, 0);
                    let linked = self.code.compare(IntCC::Equal, link, args[1]);
                    self.code.leave_if(linked, yes);
                }
                // A plain call is cheaper to make, but would cost a leaf its registers.
                match self.is_leaf {
                    true => self.code.call(
                        Callee::Near(self.links.stubs.equal),
                        Shape::preserving(2),
                        &args,
                    ),
                    false => self.code.call_helper(native::equal as *const (), &args),
                }
            }
            Test::Compare(prim, routine) => {
                let slow = self.code.cold_block();
                self.code.require_direct(&numbers(operands, &args), slow);
                let holds = self.code.comparison(prim, args[0], args[1]);
                self.code.branch(holds, yes, no);
                self.code.enter(slow);
                let flag = self.slow_primitive(routine, operands);
                self.code.is_word(flag, Noun::YES.bits())
            }
        };
        self.code.branch(holds, yes, no);
    }

    /// A binary search of `cases`.
    fn switch(&mut self, noun: Value, cases: &[(Noun, fletch_ska::Block)], default: Block) {
        if cases.len() <= 3 {
            for &(atom, to) in cases {
                let found = self.code.is_word(noun, atom.bits());
                self.code.leave_if(found, self.blocks[to.index()]);
            }
            return self.code.jump(default, &[]);
        }
        let ((low, high), upper) = (cases.split_at(cases.len() / 2), self.code.block(0));
        let is_high = self.code.builder.ins().icmp_imm_u(
            IntCC::UnsignedGreaterThanOrEqual,
            noun,
            high[0].0.bits() as i64,
        );
        self.code.leave_if(is_high, upper);
        self.switch(noun, low, default);
        self.code.enter(upper);
        self.switch(noun, high, default);
    }

    fn slow_primitive(&mut self, routine: RoutineId, operands: &[Operand]) -> Value {
        let operands = self.operands(operands);
        let (routine, count) =
            (self.code.word(routine.0.into()), self.code.word(operands.len() as u64));
        let args = [routine, count, operands[0], operands[operands.len() - 1]];
        let result =
            self.code.call(Callee::Near(self.links.stubs.routine), Shape::preserving(4), &args);
        self.unless_failed(result)
    }

    /// The function that a call is for. A dynamic one is named by its formula's note.
    fn callee_id(&mut self, target: Target, args: &[Value]) -> Value {
        let entry = match target {
            Target::Direct(function) => return self.code.word(function.0.into()),
            Target::Dynamic(entry) => entry,
        };
        let calls = self.code.get(DYNAMIC_CALLS);
        let calls = self.code.builder.ins().iadd_imm_u(calls, 1);
        self.code.set(DYNAMIC_CALLS, calls);

        // One test for both "a cell" and "in the code space".
        let untagged = self.code.builder.ins().bxor_imm_u(args[0], CELL_TAG as i64);
        let foreign =
            self.code.builder.ins().band_imm_u(untagged, (!(CODE_END - 1) | TAG_MASK) as i64);
        let (unknown, known) = (self.code.word(0), self.code.block(1));
        self.code.skip_if(foreign, known, unknown);
        let cell = self.code.address(args[0]);
        let note = self.code.builder.ins().uload32(
            MemFlagsData::trusted(),
            cell,
            (NOTE_OFFSET - CELL_TAG) as i32,
        );
        self.code.jump(known, &[note]);
        let note = self.code.enter(known)[0];
        self.code.builder.ins().iadd_imm_u(note, i64::from(entry.offset()))
    }

    /// Native code is called directly if it exists yet, and otherwise through the table.
    fn callee(&mut self, target: Target, id: Value) -> Callee {
        let place = match target {
            Target::Direct(function) if function == self.function.id => Some(self.place),
            Target::Direct(function) => self.links.functions.get(&function).copied(),
            Target::Dynamic(_) => None,
        };
        place.map(Callee::Near).unwrap_or_else(|| {
            self.code.set_callee(id);
            Callee::Address(match target {
                Target::Direct(function) => {
                    self.code.get(native::TABLE_START as i32 + 8 * function.0 as i32)
                }
                Target::Dynamic(_) => self.code.table_entry(id),
            })
        })
    }

    /// Puts in the context the arguments that go there, and gives what goes in registers.
    fn pass(&mut self, mark: Value, args: &[Value]) -> Values {
        args.iter()
            .enumerate()
            .skip(REGISTER_ARGS)
            .for_each(|(position, &arg)| self.code.set(arg_offset(position), arg));
        [mark].into_iter().chain(args.iter().copied().take(REGISTER_ARGS)).collect()
    }

    fn cons(&mut self, head: Value, tail: Value) -> Value {
        let (top, offset) = self.top.unwrap_or_else(|| (self.code.get(TOP), 0));
        self.top = Some((top, offset + CELL_BYTES));
        let (address, meta) = (self.code.address(top), self.code.word(0));
        for (word, field) in [(meta, 0), (head, HEAD_OFFSET), (tail, TAIL_OFFSET)] {
            self.code.store(word, address, (offset + field) as i32);
        }
        self.code.builder.ins().iadd_imm_u(top, (offset + CELL_TAG) as i64)
    }

    fn store_top(&mut self) {
        if let Some((top, allocated)) = self.top.take() {
            let top = self.code.builder.ins().iadd_imm_u(top, allocated as i64);
            self.code.set(TOP, top);
        }
    }

    fn field(&mut self, cell: Value, offset: u64) -> Value {
        let address = self.code.address(cell);
        self.code.load(address, (offset - CELL_TAG) as i32)
    }

    /// Not zero for an atom.
    fn is_atom(&mut self, noun: Value) -> Value {
        let untagged = self.code.builder.ins().iadd_imm_s(noun, -(CELL_TAG as i64));
        self.code.builder.ins().band_imm_u(untagged, TAG_MASK as i64)
    }

    fn unless_failed(&mut self, result: Value) -> Value {
        let failed = self.code.is_word(result, Noun::NONE.bits());
        self.code.leave_if(failed, self.fail);
        result
    }

    fn operands(&mut self, operands: &[Operand]) -> Values {
        operands.iter().map(|&operand| self.operand(operand)).collect()
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Value(value) if self.function.widths.is_wide(value) => {
                self.store_top();
                self.code.narrow(self.values[value.index()])
            }
            Operand::Value(value) => self.values[value.index()],
            Operand::Const(noun) => self.code.word(noun.bits()),
        }
    }
}

fn numbers(operands: &[Operand], words: &[Value]) -> SmallVec<[Number; 2]> {
    operands
        .iter()
        .zip(words)
        .map(|(operand, &word)| Number { word, constant: operand.constant() })
        .collect()
}
