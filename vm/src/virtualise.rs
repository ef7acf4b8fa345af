//! Virtualisation and opcode 12.
//!
//! Fast code keeps no trace. When a computation crashes and its trace is wanted, it is run again,
//! muted, in functions that do keep one. Nock is deterministic and each attempt starts with an
//! empty memo table, so the replay crashes in the same way.
#![allow(unsafe_code)]

use fletch_noun::Noun;

use crate::{Fault, Vm};

/// Who answers opcode 12 inside a virtualisation.
#[derive(Clone, Copy, Debug)]
pub enum Handler {
    /// This gate, as for `+mink`.
    Gate(Noun),
    /// Whoever answers it outside, as for `+mule`.
    Outer,
}

/// How a virtualised computation ended.
#[derive(Clone, Copy, Debug)]
pub enum Tone {
    /// With this product.
    Product(Noun),
    /// Blocked on this path.
    Block(Noun),
    /// With a crash, and this trace if one was asked for.
    Crash(Noun),
}

/// The virtualisation whose code is running. A fault leaves this as it was, so that the one which
/// owns the fault can tell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    /// One more than its place in [`Vm::levels`], or 0 outside them all.
    level: usize,
    pub traced: bool,
    pub trace: Noun,
}

/// A virtualisation in progress.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    handler: Handler,
    caller: Scope,
}

impl Vm {
    /// Runs `*[subject formula]` as `+mink` does, for a jet.
    pub fn virtualise(
        &mut self,
        subject: Noun,
        formula: Noun,
        handler: Handler,
    ) -> Result<Tone, Fault> {
        if let Some(trace) = self.foreseen_crash.take() {
            return Ok(Tone::Crash(trace));
        }
        // Inside a replay, trying the fast way first would double the cost at every level.
        if self.scope.traced {
            return self.attempt(subject, formula, handler, true);
        }
        match self.virtualise_untraced(subject, formula, handler)? {
            Tone::Crash(_) => self.replay(subject, formula, handler),
            tone => Ok(tone),
        }
    }

    /// The same, where a crash needs no trace.
    pub fn virtualise_untraced(
        &mut self,
        subject: Noun,
        formula: Noun,
        handler: Handler,
    ) -> Result<Tone, Fault> {
        self.attempt(subject, formula, handler, false)
    }

    /// Makes the next [`Vm::virtualise`] crash at once with `trace`. A jet that has seen a crash
    /// can then decline, and leave its Hoon to render the trace without running the code again.
    pub fn foresee_crash(&mut self, trace: Noun) {
        self.foreseen_crash = Some(trace);
    }

    pub(crate) fn replay(
        &mut self,
        subject: Noun,
        formula: Noun,
        handler: Handler,
    ) -> Result<Tone, Fault> {
        self.counters.replays += 1;
        self.muted(|vm| vm.attempt(subject, formula, handler, true))
    }

    pub(crate) fn attempt(
        &mut self,
        subject: Noun,
        formula: Noun,
        handler: Handler,
        traced: bool,
    ) -> Result<Tone, Fault> {
        let (caller, mark, outer_memo) = (self.scope, self.heap.mark(), self.memo.open_table());
        self.levels.push(Level { handler, caller });
        let level = self.levels.len();
        self.scope = Scope { level, traced, trace: Noun::ZERO };
        let result = self.eval(subject, formula);
        self.levels.pop();
        self.memo.close_table(&self.heap, outer_memo);
        let tone = match result {
            Ok(product) => Tone::Product(product),
            Err(Fault::Exit) if self.scope.level == level => Tone::Crash(self.scope.trace),
            Err(Fault::Blocked(path)) if self.scope.level == level => Tone::Block(path),
            Err(fault) => return Err(fault),
        };
        self.scope = caller;
        if let Tone::Crash(trace) = tone {
            self.doomed_turns = 0;
            if trace == Noun::ZERO {
                // SAFETY: nothing of the failed computation is handed on.
                unsafe { self.heap.release(mark) };
                self.poll()?;
            }
        }
        Ok(tone)
    }

    /// Opcode 12. The handler runs as code of the virtualisation's caller, crashes included.
    pub(crate) fn scry(&mut self, reference: Noun, path: Noun) -> Result<Noun, Fault> {
        self.check_room()?;
        let inner = self.scope;
        let Level { handler, caller } =
            self.levels[inner.level.checked_sub(1).ok_or(Fault::Exit)?];
        if caller.level == 0 {
            return Err(Fault::Exit);
        }
        self.scope = caller;
        let question = self.heap.cons(reference, path)?;
        let unit = |vm: &Vm, unit: Noun| match unit {
            Noun::ZERO => Ok(None),
            _ => vm.heap.tail(unit).map(Some).ok_or(Fault::Exit),
        };
        let answer = match handler {
            Handler::Outer => Some(Some(self.scry(reference, path)?)),
            Handler::Gate(gate) => {
                let answer = self.slam(gate, question)?;
                unit(self, answer)?.map(|known| unit(self, known)).transpose()?
            }
        };
        self.scope = inner;
        match answer.ok_or(Fault::Blocked(path))? {
            Some(value) => Ok(value),
            None => {
                if inner.traced {
                    self.push_trace(Noun::term("hunk"), question)?;
                }
                Err(Fault::Exit)
            }
        }
    }
}
