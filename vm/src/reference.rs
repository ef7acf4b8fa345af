//! The reference interpreter: Nock as written. It is the oracle for the other tiers, and runs the
//! formulas that are not worth analysing.
#![allow(unsafe_code)]

use fletch_noun::formula::{Hint, Op};
use fletch_noun::{Mark, Noun};

use crate::tier::Step;
use crate::{Fault, Vm};

impl Vm {
    /// `*[subject formula]`, for a jet. Nouns made before the call stay where they are.
    pub fn eval(&mut self, subject: Noun, formula: Noun) -> Result<Noun, Fault> {
        self.in_frame(|vm, mark| vm.interpret(subject, formula, mark))
    }

    /// The product of `gate` for `sample`, for a jet.
    pub fn slam(&mut self, gate: Noun, sample: Noun) -> Result<Noun, Fault> {
        let [battery, _, context] = self.heap.fields(gate).ok_or(Fault::Exit)?;
        self.in_frame(|vm, mark| match vm.slam_entry(battery, sample, context) {
            Some(function) => Ok(Step::Call(function)),
            None => vm.apply(vm.heap.tuple(&[battery, sample, context])?, battery, mark),
        })
    }

    /// Runs `start` and whatever it tail-calls in a memory frame of their own.
    #[inline(always)]
    fn in_frame(
        &mut self,
        start: impl FnOnce(&mut Vm, Mark) -> Result<Step, Fault>,
    ) -> Result<Noun, Fault> {
        let (mark, trace) = (self.heap.mark(), self.scope.trace);
        self.check_room()?;
        let mut product = [self.tracking(
            None,
            #[inline(always)]
            |vm| match start(vm, mark)? {
                Step::Done(product) => Ok(product),
                Step::Call(function) => vm.call(function, mark),
            },
        )?];
        self.scope.trace = trace;
        // SAFETY: only the product leaves the frame.
        unsafe { self.retain(mark, &mut product)? };
        Ok(product[0])
    }

    /// Calls `formula` as opcodes 2 and 9 do, as the last act of the frame at `mark`.
    pub(crate) fn apply(
        &mut self,
        subject: Noun,
        formula: Noun,
        mark: Mark,
    ) -> Result<Step, Fault> {
        match self.dispatch(subject, formula)? {
            Some(step) => Ok(step),
            None => self.interpret(subject, formula, mark),
        }
    }

    /// Gives a call to compiled code or to a jet, if either will take it.
    #[inline(never)]
    fn dispatch(&mut self, subject: Noun, formula: Noun) -> Result<Option<Step>, Fault> {
        if let Some(fuel) = &mut self.fuel {
            *fuel = fuel.checked_sub(1).ok_or(Fault::Interrupted)?;
        } else if let Some(function) = self.promote(subject, formula)? {
            return Ok(Some(Step::Call(function)));
        }
        let product = self.try_jet(subject, formula)?;
        self.interpreting(Some(formula), Noun::ZERO);
        Ok(product.map(Step::Done))
    }

    /// Evaluates `formula`, as the last act of the frame at `mark`.
    fn interpret(
        &mut self,
        mut subject: Noun,
        mut formula: Noun,
        mark: Mark,
    ) -> Result<Step, Fault> {
        let product = loop {
            let op = Op::decode(&self.heap, formula);
            (subject, formula) = match op {
                Op::Crash => return Err(Fault::Exit),
                Op::Quote(noun) => break noun,
                Op::Slot { axis } => break self.heap.slot(subject, axis).ok_or(Fault::Exit)?,
                Op::Cons { head, tail } => {
                    let (head, tail) = (self.eval(subject, head)?, self.eval(subject, tail)?);
                    break self.heap.cons(head, tail)?;
                }
                Op::Eval { subject: inner, formula } => {
                    (self.eval(subject, inner)?, self.eval(subject, formula)?)
                }
                Op::IsCell(operand) => break Noun::flag(self.eval(subject, operand)?.is_cell()),
                Op::Increment(operand) => {
                    let operand = self.eval(subject, operand)?;
                    break self.heap.increment(operand)?.ok_or(Fault::Exit)?;
                }
                Op::Equal(a, b) => {
                    let (a, b) = (self.eval(subject, a)?, self.eval(subject, b)?);
                    break Noun::flag(self.heap.equal(a, b));
                }
                Op::If { test, yes, no } => {
                    let truth = self.eval(subject, test)?.as_flag().ok_or(Fault::Exit)?;
                    (subject, if truth { yes } else { no })
                }
                Op::Compose { subject: first, body } => (self.eval(subject, first)?, body),
                Op::Push { value, body } => {
                    let value = self.eval(subject, value)?;
                    (self.heap.cons(value, subject)?, body)
                }
                Op::Arm { core, axis } => {
                    let core = self.eval(subject, core)?;
                    (core, self.heap.slot(core, axis).ok_or(Fault::Exit)?)
                }
                Op::Edit { target, part, axis } => {
                    let (target, part) = (self.eval(subject, target)?, self.eval(subject, part)?);
                    break self.heap.edit(target, axis, part)?.ok_or(Fault::Exit)?;
                }
                Op::Hint { tag, clue, body } => {
                    match self.interpret_hint(subject, tag, clue, body)? {
                        Some(product) => break product,
                        None => (subject, body),
                    }
                }
                Op::Scry { reference, path } => {
                    let (reference, path) =
                        (self.eval(subject, reference)?, self.eval(subject, path)?);
                    break self.scry(reference, path)?;
                }
            };
            if matches!(op, Op::Eval { .. } | Op::Arm { .. }) {
                let mut roots = [subject, formula];
                // SAFETY: a tail call needs nothing else of its frame.
                unsafe { self.retain(mark, &mut roots)? };
                [subject, formula] = roots;
                if let Some(step) = self.dispatch(subject, formula)? {
                    return Ok(step);
                }
            }
        };
        Ok(Step::Done(product))
    }

    /// Acts on a hint. It gives the product, unless the body is still to run as a tail call.
    #[inline(never)]
    fn interpret_hint(
        &mut self,
        subject: Noun,
        tag: Noun,
        clue: Option<Noun>,
        body: Noun,
    ) -> Result<Option<Noun>, Fault> {
        let hint = Hint::classify(tag, clue.is_some());
        let clue = clue.map_or(Ok(Noun::ZERO), |clue| self.eval(subject, clue))?;
        if hint == Hint::Memo
            && body.is_cell()
            && let Some(product) = self.memo.recall(&self.heap, &[body, subject])
        {
            return Ok(Some(product));
        }
        if tag == Noun::term("spot") {
            self.interpreting(None, clue);
        }
        match hint {
            Hint::Memo | Hint::Fast | Hint::Bout => {
                let start = if hint == Hint::Bout { self.clock() } else { Noun::ZERO };
                let product = self.eval(subject, body)?;
                match hint {
                    Hint::Memo => self.memo.remember(&self.heap, &[body, subject], product)?,
                    Hint::Fast => self.program.registry.register(&self.heap, clue, product)?,
                    _ => self.report_time(start),
                }
                return Ok(Some(product));
            }
            Hint::Trace if self.scope.traced => self.push_trace(tag, clue)?,
            Hint::Slog => self.slog(clue),
            Hint::Hela => self.print_trace(),
            Hint::Trace | Hint::Inert => {}
        }
        Ok(None)
    }
}
