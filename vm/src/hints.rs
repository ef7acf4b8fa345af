//! The effects of hints, for every tier.

use std::time::Duration;

use fletch_noun::{Noun, OutOfMemory};

use crate::Vm;

impl Vm {
    pub(crate) fn push_trace(&mut self, tag: Noun, clue: Noun) -> Result<(), OutOfMemory> {
        self.scope.trace = self.heap.cons(self.heap.cons(tag, clue)?, self.scope.trace)?;
        Ok(())
    }

    pub(crate) fn slog(&mut self, clue: Noun) {
        if let Some((priority, tank)) = self.heap.cell(clue).filter(|_| !self.muted)
            && let Some(priority) = priority.as_direct()
        {
            self.console.slog(&self.heap, priority, tank);
        }
    }

    pub(crate) fn print_trace(&mut self) {
        if !self.muted {
            self.console.trace(&self.heap, self.scope.trace);
        }
    }

    /// The nanoseconds since the VM was made.
    pub(crate) fn clock(&self) -> Noun {
        Noun::direct(self.started.elapsed().as_nanos() as u64 & Noun::DIRECT_MAX)
    }

    pub(crate) fn report_time(&mut self, start: Noun) {
        if let (Some(start), false) = (start.as_direct(), self.muted) {
            self.console.bout(self.started.elapsed().saturating_sub(Duration::from_nanos(start)));
        }
    }

    /// Runs `replay`, whose printing has been done once already.
    pub fn muted<T>(&mut self, replay: impl FnOnce(&mut Vm) -> T) -> T {
        let was_muted = std::mem::replace(&mut self.muted, true);
        let result = replay(self);
        self.muted = was_muted;
        result
    }
}
