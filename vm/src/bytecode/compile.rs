//! SSA to bytecode. Control only ever moves forward through the blocks, so one pass can allocate
//! registers: a value's is free again after its last use.

use std::cell::Cell;

use fletch_ska::ssa::{BlockData, Exit, Function, Inst, Operand, Operation, Target, Test};
use fletch_ska::{Block, Value};

use super::{Arg, Args, Bytecode, Label, Op, Reg};

impl Bytecode {
    pub fn compile(function: &Function) -> Bytecode {
        let arity = function.params().len();
        let mut compiler = Compiler {
            function,
            ops: Vec::new(),
            args: Vec::new(),
            cases: Vec::new(),
            registers: vec![None; function.value_count],
            uses_left: vec![0; function.value_count],
            free: Vec::new(),
            scratch: [arity as Reg, arity as Reg + 1],
            register_count: arity + 2,
        };
        for block in &function.blocks {
            let operands = block.insts.iter().flat_map(|inst| &inst.args).chain(&block.args);
            operands
                .filter_map(|operand| operand.value())
                .for_each(|value| compiler.uses_left[value.index()] += 1);
        }
        for (register, param) in (0..).zip(function.params()) {
            compiler.registers[param.index()] = Some(register);
        }
        let mut starts = Vec::with_capacity(function.blocks.len());
        for (index, block) in (0..).zip(&function.blocks) {
            starts.push(compiler.ops.len() as Label);
            block.insts.iter().for_each(|inst| compiler.inst(inst));
            compiler.exit(block, Block(index + 1));
        }

        // Until now a label has been the number of a block.
        let Compiler { mut ops, args, mut cases, register_count, .. } = compiler;
        let labels = ops.iter_mut().filter_map(|op| match op {
            Op::Jump { label }
            | Op::IsCell { otherwise: label, .. }
            | Op::IsBelt { otherwise: label, .. }
            | Op::IsConst { otherwise: label, .. }
            | Op::Equal { otherwise: label, .. }
            | Op::Compare { otherwise: label, .. } => Some(label),
            _ => None,
        });
        labels
            .chain(cases.iter_mut().map(|case| &mut case.1))
            .for_each(|label| *label = starts[*label as usize]);
        Bytecode {
            id: function.id,
            ops: ops.into(),
            args: args.into(),
            cases: cases.into(),
            arity,
            registers: register_count,
            safe_points: function.safe_points(),
            countdown: Cell::new(u32::MAX),
            wide_prims: Cell::default(),
            source: Cell::new(None),
        }
    }
}

struct Compiler<'a> {
    function: &'a Function,
    ops: Vec<Op>,
    args: Vec<Arg>,
    cases: Vec<(fletch_noun::Noun, Label)>,
    registers: Vec<Option<Reg>>,
    uses_left: Vec<u32>,
    free: Vec<Reg>,
    /// For constant operands, and to break a cycle of moves.
    scratch: [Reg; 2],
    register_count: usize,
}

impl Compiler<'_> {
    fn inst(&mut self, inst: &Inst) {
        let op = match inst.operation {
            Operation::Recall | Operation::Runtime(_) | Operation::Call(_) => {
                let (args, to) = (self.arg_list(&inst.args), self.define(inst.result));
                match inst.operation {
                    Operation::Runtime(routine) => Op::Runtime { to, routine, args },
                    Operation::Call(Target::Direct(callee)) => Op::Call { to, callee, args },
                    Operation::Call(Target::Dynamic(entry)) => Op::CallDynamic { to, entry, args },
                    _ => Op::Recall { to, args },
                }
            }
            Operation::Float(_) => {
                self.arg_list(&inst.args);
                Op::Const { to: self.define(inst.result), noun: fletch_noun::Noun::NONE }
            }
            Operation::Track(track) => Op::Track(track),
            operation => {
                let ([a, b], to) = (self.in_registers(&inst.args), self.define(inst.result));
                match operation {
                    Operation::Cons => Op::Cons { to, head: a, tail: b },
                    Operation::Head => Op::Head { to, cell: a },
                    Operation::Tail => Op::Tail { to, cell: a },
                    Operation::Tag => Op::Tag { to, noun: a },
                    Operation::Prim(prim, slow) => Op::Arithmetic { prim, to, a, b, slow },
                    Operation::Try(prim) => Op::Try { prim, to, a, b },
                    Operation::Cut(bits) => Op::Cut { bits, to, atom: a, from: b },
                    Operation::Belt(op) => Op::Belt { op, to, a, b },
                    _ => Op::CheckCell { noun: a },
                }
            }
        };
        self.ops.push(op);
    }

    fn exit(&mut self, block: &BlockData, next: Block) {
        let (op, then) = match (&block.exit, &*block.args) {
            (&Exit::Jump(to), args) => {
                let params = self.function.blocks[to.index()]
                    .params
                    .iter()
                    .map(|&param| self.define(param))
                    .collect();
                self.assign(params, args);
                (None, Some(to))
            }
            (&Exit::Branch(Test::Same, yes, no), &[a, Operand::Const(b)]) => {
                (Some(Op::IsConst { a: self.in_registers(&[a])[0], b, otherwise: no.0 }), Some(yes))
            }
            (&Exit::Branch(test, yes, no), args) => {
                let ([a, b], otherwise) = (self.in_registers(args), no.0);
                let op = match test {
                    Test::IsCell => Op::IsCell { noun: a, otherwise },
                    Test::IsBelt => Op::IsBelt { word: a, otherwise },
                    Test::Equal => Op::Equal { a, b, otherwise },
                    Test::Compare(prim, slow) => Op::Compare { prim, a, b, slow, otherwise },
                    Test::Same => unreachable!("words are only compared with constants"),
                };
                (Some(op), Some(yes))
            }
            (Exit::Switch(cases, default), args) => {
                let start = self.cases.len() as u32;
                self.cases.extend(cases.iter().map(|&(atom, to)| (atom, to.0)));
                (
                    Some(Op::Switch {
                        noun: self.in_registers(args)[0],
                        start,
                        len: cases.len() as u32,
                    }),
                    Some(*default),
                )
            }
            (Exit::Return, args) => {
                (Some(Op::Return { product: self.in_registers(args)[0] }), None)
            }
            (&Exit::TailCall(Target::Direct(callee)), args) => {
                (Some(Op::TailCall { callee, args: self.arg_list(args) }), None)
            }
            (&Exit::TailCall(Target::Dynamic(entry)), args) => {
                (Some(Op::TailCallDynamic { entry, args: self.arg_list(args) }), None)
            }
            (Exit::Repeat, args) => {
                self.assign((0..args.len() as Reg).collect(), args);
                (Some(Op::Repeat), None)
            }
            (Exit::Crash, _) => (Some(Op::Crash), None),
        };
        self.ops.extend(op);
        self.ops.extend(then.filter(|&to| to != next).map(|to| Op::Jump { label: to.0 }));
    }

    /// Sets each of `targets` to its operand, as if all at once.
    fn assign(&mut self, targets: Vec<Reg>, operands: &[Operand]) {
        let mut moves: Vec<(Reg, Arg)> =
            targets.into_iter().zip(operands.iter().map(|&from| self.read(from))).collect();
        moves.retain(|&(to, from)| from != Arg::Reg(to));
        while let Some(&(blocked, _)) = moves.first() {
            match moves
                .iter()
                .position(|&(to, _)| moves.iter().all(|&(_, from)| from != Arg::Reg(to)))
            {
                Some(ready) => {
                    let (to, from) = moves.swap_remove(ready);
                    self.load(to, from);
                }
                None => {
                    self.load(self.scratch[0], Arg::Reg(blocked));
                    let readers = moves.iter_mut().filter(|(_, from)| *from == Arg::Reg(blocked));
                    readers.for_each(|(_, from)| *from = Arg::Reg(self.scratch[0]));
                }
            }
        }
    }

    fn load(&mut self, to: Reg, from: Arg) {
        self.ops.push(match from {
            Arg::Reg(from) => Op::Move { to, from },
            Arg::Const(noun) => Op::Const { to, noun },
        });
    }

    /// The registers of one or two operands. With one, both are the same.
    fn in_registers(&mut self, operands: &[Operand]) -> [Reg; 2] {
        let mut registers = self.scratch;
        for (index, &operand) in operands.iter().enumerate() {
            match self.read(operand) {
                Arg::Reg(register) => registers[index] = register,
                constant => self.load(registers[index], constant),
            }
        }
        [registers[0], registers[operands.len() - 1]]
    }

    fn arg_list(&mut self, operands: &[Operand]) -> Args {
        let start = self.args.len() as u32;
        for &operand in operands {
            let arg = self.read(operand);
            self.args.push(arg);
        }
        Args { start, len: operands.len() as u32 }
    }

    fn read(&mut self, operand: Operand) -> Arg {
        let value = match operand {
            Operand::Const(noun) => return Arg::Const(noun),
            Operand::Value(value) => value,
        };
        let register = self.registers[value.index()].expect("a value is defined before it is used");
        self.uses_left[value.index()] -= 1;
        if self.uses_left[value.index()] == 0 {
            self.free.push(register);
        }
        Arg::Reg(register)
    }

    fn define(&mut self, value: Value) -> Reg {
        if self.uses_left[value.index()] == 0 {
            return self.scratch[0];
        }
        *self.registers[value.index()].get_or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.register_count += 1;
                Reg::try_from(self.register_count - 1)
                    .expect("analysis bounds the size of a function")
            })
        })
    }
}
