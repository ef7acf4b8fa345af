//! The routines that bytecode and native code both call.

use fletch_noun::Noun;
use fletch_ska::RoutineId;
use fletch_ska::ssa::Routine;

use crate::{Fault, Vm};

impl Vm {
    /// Runs a routine. One that has nothing to give gives 0.
    #[inline(always)]
    pub(crate) fn routine(&mut self, id: RoutineId, args: &[Noun]) -> Result<Noun, Fault> {
        match self.program.routine(id) {
            Routine::Jet(jet, template) => self.call_jet(jet, template, args),
            _ => self.builtin(id, args),
        }
    }

    fn unit(&self, value: Option<Noun>) -> Result<Noun, Fault> {
        Ok(value.map_or(Ok(Noun::ZERO), |value| self.heap.cons(Noun::ZERO, value))?)
    }

    #[inline(never)]
    /// Looks the routine up again, so that a call to a jet does not wait for a copy of it.
    fn builtin(&mut self, id: RoutineId, args: &[Noun]) -> Result<Noun, Fault> {
        let (routine, trace) = (self.program.routine(id), self.scope.trace);
        match (routine, args) {
            (Routine::Increment, &[operand]) => {
                return self.heap.increment(operand)?.ok_or(Fault::Exit);
            }
            (Routine::Scry, &[reference, path]) => return self.scry(reference, path),
            (Routine::Interpret, &[subject, formula]) => return self.eval(subject, formula),
            (Routine::TryJet, &[subject, formula]) => {
                return self.try_jet(subject, formula).and_then(|product| self.unit(product));
            }
            (Routine::Shortcut(jet), &[core]) => {
                return self.take_shortcut(jet, core).and_then(|product| self.unit(product));
            }
            (Routine::StartClock, []) => return Ok(self.clock()),
            (Routine::GetTrace, []) => return Ok(trace),
            (Routine::PushTrace, &[tag, clue]) => {
                return Ok(self.push_trace(tag, clue).map(|()| trace)?);
            }
            (Routine::SetTrace, &[trace]) => self.scope.trace = trace,
            (Routine::Remember, [key @ .., product]) => {
                self.memo.remember(&self.heap, key, *product)?
            }
            (Routine::RememberFor(jet), _) => self.remember_for(jet, args)?,
            (Routine::Register, &[clue, core]) => {
                self.program.registry.register(&self.heap, clue, core)?
            }
            (Routine::Slog, &[clue]) => self.slog(clue),
            (Routine::StopClock, &[start]) => self.report_time(start),
            (Routine::PrintTrace, _) => self.print_trace(),
            _ => unreachable!("{routine:?} was given {} operands", args.len()),
        }
        Ok(Noun::ZERO)
    }
}
