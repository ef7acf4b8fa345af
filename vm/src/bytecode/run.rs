//! The bytecode interpreter. Calls between bytecode functions stay inside its loop.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::slice;

use fletch_noun::{Mark, Noun};
use fletch_ska::ssa::Entry;
use fletch_ska::{BeltOp, FIELD_MODULUS, FuncId, MAX_ARGS, Prim, Program, RoutineId};

use super::{Arg, Args, Bytecode, Op, Reg};
use crate::safe_point::CallStack;
use crate::tier::{Callee, Step};
use crate::{Fault, Vm};

/// The stack of bytecode frames: each is its caller's [`Frame`], then its own registers.
pub(crate) struct Registers {
    pub stack: CallStack,
    /// How many bytes are in use, whenever control is outside the loop.
    used: usize,
}

impl Registers {
    pub fn new(stack: CallStack) -> Registers {
        Registers { stack, used: 0 }
    }
}

/// A running bytecode function.
#[derive(Clone, Copy)]
struct Frame {
    code: *const Bytecode,
    next: *const Op,
    registers: *mut Noun,
    mark: Mark,
}

/// What the loop does next, other than run an instruction.
enum Transfer {
    /// Enters a function whose frame starts at [`Frame::registers`].
    Enter(FuncId),
    Return(Noun),
}

// SAFETY, for all of `Frame`: the compiler numbers registers, labels and argument runs within their
// tables; `Vm::enter` has made room for the registers; and bytecode is never freed.
impl Frame {
    #[inline(always)]
    fn code(&self) -> &Bytecode {
        // SAFETY: see above.
        unsafe { &*self.code }
    }

    #[inline(always)]
    fn get(&self, register: Reg) -> Noun {
        // SAFETY: see above.
        unsafe { *self.registers.add(register.into()) }
    }

    #[inline(always)]
    fn set(&self, register: Reg, noun: Noun) {
        // SAFETY: see above.
        unsafe { *self.registers.add(register.into()) = noun }
    }

    #[inline(always)]
    fn set_word(&self, register: Reg, word: u64) {
        // SAFETY: see above. The verifier keeps a bare word from being used as a noun.
        unsafe { *self.registers.add(register.into()).cast() = word }
    }

    #[inline(always)]
    fn fetch(&mut self) -> &'static Op {
        // SAFETY: see above. Every function ends with an exit.
        unsafe {
            self.next = self.next.add(1);
            &*self.next.sub(1)
        }
    }

    #[inline(always)]
    fn jump_unless(&mut self, holds: bool, label: u32) {
        if !holds {
            // SAFETY: see above.
            self.next = unsafe { self.code().ops.as_ptr().add(label as usize) };
        }
    }

    /// Writes the operands `args` to `out`, which has room for [`MAX_ARGS`].
    #[inline(always)]
    fn gather<'a>(&self, args: Args, out: *mut Noun) -> &'a [Noun] {
        // SAFETY: see above.
        unsafe {
            let args = slice::from_raw_parts(
                self.code().args.as_ptr().add(args.start as usize),
                args.len as usize,
            );
            for (index, &arg) in args.iter().enumerate() {
                *out.add(index) = match arg {
                    Arg::Reg(register) => self.get(register),
                    Arg::Const(noun) => noun,
                };
            }
            slice::from_raw_parts(out, args.len())
        }
    }

    /// Becomes the frame that called this one, with `product` delivered.
    #[inline(always)]
    fn return_to_caller(&mut self, product: Noun) {
        // SAFETY: a call saves its frame just below its callee's registers, having been fetched.
        let call = unsafe {
            *self = self.registers.cast::<Frame>().sub(1).read();
            &*self.next.sub(1)
        };
        if let Op::Call { to, .. } | Op::CallDynamic { to, .. } = *call {
            self.set(to, product);
        }
    }

    /// Where the next frame goes.
    #[inline(always)]
    fn end(&self) -> *mut Frame {
        self.registers.wrapping_add(self.code().registers).cast()
    }
}

impl Vm {
    /// Runs `function` until it ends, or tail-calls native code.
    pub(crate) fn run_bytecode(&mut self, function: FuncId, mark: Mark) -> Result<Step, Fault> {
        let used = self.registers.used;
        let result = self.run_frames(function, mark);
        self.registers.used = used;
        result
    }

    #[inline(always)]
    fn run_frames(&mut self, function: FuncId, mark: Mark) -> Result<Step, Fault> {
        let first: *mut Noun =
            self.registers.stack.start().wrapping_add(self.registers.used).cast();
        let mut frame =
            Frame { code: std::ptr::null(), next: std::ptr::null(), registers: first, mark };
        let mut transfer = Transfer::Enter(function);
        loop {
            let product = match transfer {
                Transfer::Return(product) => Some(product),
                Transfer::Enter(function) => {
                    self.publish(frame.registers.cast());
                    match self.resolve(function, frame.mark)? {
                        Callee::Finished(product) => Some(product),
                        Callee::Native(function) if frame.registers == first => {
                            return Ok(Step::Call(function));
                        }
                        Callee::Native(function) => Some(self.run_native(function, frame.mark)?),
                        Callee::Bytecode(code) => self.enter(&mut frame, code).map(|()| None)?,
                    }
                }
            };
            match product {
                Some(product) if frame.registers == first => return Ok(Step::Done(product)),
                Some(product) => frame.return_to_caller(product),
                None => {}
            }
            transfer = self.execute(&mut frame)?;
        }
    }

    #[inline(always)]
    fn enter(&mut self, frame: &mut Frame, code: *const Bytecode) -> Result<(), Fault> {
        frame.code = code;
        frame.next = frame.code().ops.as_ptr();
        let (stack, code) = (&self.registers.stack, frame.code());
        let used = frame.end() as u64 - stack.start() as u64;
        if used > stack.granted() {
            stack.grant(self.heap.budget(), used)?;
        }
        for (register, arg) in (0..).zip(&self.context().args.as_array_of_cells()[..code.arity]) {
            // Volatile, so that these few words are not copied by a call to `memcpy`.
            // SAFETY: it is a live `Cell`.
            frame.set(register, unsafe { arg.as_ptr().read_volatile() });
        }
        if code.safe_points.entry { self.check_room() } else { Ok(()) }
    }

    /// Runs instructions until the function calls or returns.
    #[inline(always)]
    fn execute(&mut self, frame: &mut Frame) -> Result<Transfer, Fault> {
        let outgoing: *mut Noun = self.context().args.as_ptr().cast();
        let mut operands = MaybeUninit::<[Noun; MAX_ARGS]>::uninit();
        let operands: *mut Noun = operands.as_mut_ptr().cast();
        loop {
            match *frame.fetch() {
                Op::Const { to, noun } => frame.set(to, noun),
                Op::Move { to, from } => frame.set(to, frame.get(from)),
                // SAFETY: a function that allocates checks for room on entry, and is of bounded size.
                Op::Cons { to, head, tail } => frame
                    .set(to, unsafe { self.heap.cons_unchecked(frame.get(head), frame.get(tail)) }),
                Op::Head { to, cell } => {
                    // SAFETY: analysis reads only what it knows to be a cell.
                    frame.set(to, unsafe { self.heap.head_unchecked(frame.get(cell)) })
                }
                Op::Tail { to, cell } => {
                    // SAFETY: as above.
                    frame.set(to, unsafe { self.heap.tail_unchecked(frame.get(cell)) })
                }
                Op::Tag { to, noun } => {
                    frame.set(to, self.heap.head(frame.get(noun)).unwrap_or(Noun::NONE))
                }
                Op::CheckCell { noun } if frame.get(noun).is_cell() => {}
                Op::CheckCell { .. } | Op::Crash => return Err(Fault::Exit),
                Op::Arithmetic { prim, to, a, b, slow } => {
                    frame.set(to, self.primitive(frame, prim, [a, b], slow)?)
                }
                Op::Try { prim, to, a, b } => {
                    let (a, b) = (frame.get(a), frame.get(b));
                    let result = prim.apply(a, b);
                    if result.is_none() {
                        frame.code().observe(&self.heap, prim, [a, b]);
                    }
                    frame.set(to, result.unwrap_or(Noun::NONE))
                }
                Op::Cut { bits, to, atom, from } => frame.set(
                    to,
                    self.cut(frame.get(atom), frame.get(from), bits).unwrap_or(Noun::NONE),
                ),
                Op::Belt { op, to, a, b } => {
                    frame.set_word(to, self.belt_operation(op, frame.get(a), frame.get(b))?)
                }
                Op::Track(track) => self.context().whereabouts.track(track),
                Op::Recall { to, args } => {
                    frame.set(
                        to,
                        self.memo
                            .recall(&self.heap, frame.gather(args, operands))
                            .unwrap_or(Noun::NONE),
                    );
                }
                Op::Runtime { to, routine, args } => {
                    frame.set(
                        to,
                        self.routine_from(frame.end(), routine, frame.gather(args, operands))?,
                    );
                }
                Op::Call { callee, args, .. } => {
                    frame.gather(args, outgoing);
                    return Ok(self.push_frame(frame, callee));
                }
                Op::CallDynamic { entry, args, .. } => {
                    let callee = self.dynamic_callee(frame.gather(args, outgoing), entry);
                    return Ok(self.push_frame(frame, callee));
                }

                Op::Jump { label } => frame.jump_unless(false, label),
                Op::IsCell { noun, otherwise } => {
                    frame.jump_unless(frame.get(noun).is_cell(), otherwise)
                }
                Op::IsBelt { word, otherwise } => {
                    frame.jump_unless(frame.get(word).bits() < FIELD_MODULUS, otherwise)
                }
                Op::IsConst { a, b, otherwise } => frame.jump_unless(frame.get(a) == b, otherwise),
                Op::Equal { a, b, otherwise } => {
                    frame.jump_unless(self.heap.equal(frame.get(a), frame.get(b)), otherwise)
                }
                Op::Compare { prim, a, b, slow, otherwise } => {
                    let holds = self.primitive(frame, prim, [a, b], slow)? == Noun::YES;
                    frame.jump_unless(holds, otherwise);
                }
                Op::Switch { noun, start, len } => {
                    let cases = &frame.code().cases[start as usize..][..len as usize];
                    if let Ok(found) =
                        cases.binary_search_by_key(&frame.get(noun).bits(), |case| case.0.bits())
                    {
                        frame.jump_unless(false, cases[found].1);
                    }
                }
                Op::Return { product } => {
                    let mut product = [frame.get(product)];
                    if frame.code().safe_points.returns {
                        // SAFETY: only the product leaves the frame.
                        unsafe { self.retain(frame.mark, &mut product)? };
                    }
                    return Ok(Transfer::Return(product[0]));
                }
                Op::TailCall { callee, args } => {
                    frame.gather(args, outgoing);
                    return self.tail_call(frame, callee);
                }
                Op::TailCallDynamic { entry, args } => {
                    let callee = self.dynamic_callee(frame.gather(args, outgoing), entry);
                    return self.tail_call(frame, callee);
                }
                Op::Repeat => {
                    let code = frame.code();
                    // SAFETY: the parameters' registers are set, and nothing else is live.
                    let params = unsafe { slice::from_raw_parts_mut(frame.registers, code.arity) };
                    // SAFETY: as above.
                    unsafe { self.retain(frame.mark, params)? };
                    if code.warm() {
                        // A loop's state is its parameters, so native code can take it over here.
                        self.context().set_args(params);
                        return Ok(Transfer::Enter(code.id));
                    }
                    frame.jump_unless(false, 0);
                }
            }
        }
    }

    #[inline(always)]
    fn primitive(
        &mut self,
        frame: &Frame,
        prim: Prim,
        operands: [Reg; 2],
        slow: RoutineId,
    ) -> Result<Noun, Fault> {
        let (a, b) = (frame.get(operands[0]), frame.get(operands[1]));
        match prim.apply(a, b) {
            Some(result) => Ok(result),
            None => {
                frame.code().observe(&self.heap, prim, [a, b]);
                self.routine_from(frame.end(), slow, &[a, b][..prim.arity()])
            }
        }
    }

    #[inline(never)]
    fn cut(&self, atom: Noun, from: Noun, bits: u8) -> Option<Noun> {
        let (words, from) = (self.heap.words(atom)?, from.as_direct()?);
        let word = |index: u64| u128::from(*words.get(index as usize).unwrap_or(&0));
        let window = (word(from / 64 + 1) << 64 | word(from / 64)) >> (from % 64);
        Some(Noun::direct(window as u64 & ((1 << bits) - 1)))
    }

    #[inline(never)]
    fn belt_operation(&self, op: BeltOp, a: Noun, b: Noun) -> Result<u64, Fault> {
        let [x, y, modulus] = [a.bits(), b.bits(), FIELD_MODULUS].map(u128::from);
        Ok(match op {
            BeltOp::Unbox => self.heap.as_u64(a).unwrap_or(u64::MAX),
            BeltOp::Box => self.heap.atom(a.bits())?.bits(),
            BeltOp::Add => ((x + y) % modulus) as u64,
            BeltOp::Sub => ((x + modulus - y) % modulus) as u64,
            BeltOp::Mul => (x * y % modulus) as u64,
        })
    }

    #[inline(never)]
    fn routine_from(
        &mut self,
        frame_end: *mut Frame,
        routine: RoutineId,
        args: &[Noun],
    ) -> Result<Noun, Fault> {
        self.publish(frame_end);
        self.routine(routine, args)
    }

    /// Lets bytecode that is called from outside the loop use the stack from `end` on.
    #[inline(always)]
    fn publish(&mut self, end: *mut Frame) {
        self.registers.used = end as usize - self.registers.stack.start() as usize;
    }

    #[inline(always)]
    fn dynamic_callee(&self, args: &[Noun], entry: Entry) -> FuncId {
        self.context().dynamic_calls.update(|calls| calls + 1);
        Program::dynamic_target(&self.heap, args[0], entry)
    }

    #[inline(always)]
    fn push_frame(&self, frame: &mut Frame, callee: FuncId) -> Transfer {
        let saved = frame.end();
        // SAFETY: the headroom beyond a granted frame holds far more than this.
        unsafe { saved.write(*frame) };
        (frame.registers, frame.mark) = (saved.wrapping_add(1).cast(), self.heap.mark());
        Transfer::Enter(callee)
    }

    #[inline(always)]
    fn tail_call(&mut self, frame: &Frame, callee: FuncId) -> Result<Transfer, Fault> {
        // SAFETY: a tail call needs nothing else of its frame.
        unsafe { self.retain_args(callee, frame.mark)? };
        Ok(Transfer::Enter(callee))
    }
}
