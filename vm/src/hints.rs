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
        if let Some((priority, tank)) = self.heap.cell(clue).filter(|_| self.may_print())
            && let Some(priority) = priority.as_direct()
        {
            self.console.slog(&self.heap, priority, tank);
        }
    }

    pub(crate) fn print_trace(&mut self) {
        if self.may_print() {
            self.console.trace(&self.heap, self.scope.trace);
        }
    }

    /// The nanoseconds since the VM was made.
    pub(crate) fn clock(&self) -> Noun {
        Noun::direct(self.started.elapsed().as_nanos() as u64 & Noun::DIRECT_MAX)
    }

    pub(crate) fn report_time(&mut self, start: Noun) {
        if let (Some(start), true) = (start.as_direct(), self.may_print()) {
            self.console.bout(self.started.elapsed().saturating_sub(Duration::from_nanos(start)));
        }
    }

    fn may_print(&mut self) -> bool {
        self.printing_hints += 1;
        !self.muted
    }

    /// How many hints have printed, or would have if they had not been muted.
    pub fn printing_hints(&self) -> u64 {
        self.printing_hints
    }

    /// Runs `replay`, whose printing has been done once already.
    pub fn muted<T>(&mut self, replay: impl FnOnce(&mut Vm) -> T) -> T {
        let was_muted = std::mem::replace(&mut self.muted, true);
        let result = replay(self);
        self.muted = was_muted;
        result
    }
}
