//! What `%fast` has registered, for a host that keeps it between processes.

use fletch_noun::{Noun, OutOfMemory};

use crate::Vm;

impl Vm {
    /// How many cores are registered. It never falls.
    pub fn registration_count(&self) -> usize {
        self.program.registry.core_count()
    }

    /// The registrations, as an interned noun that names no jet.
    pub fn save_registrations(&self) -> Result<Noun, OutOfMemory> {
        self.program.registry.save(&self.heap)
    }

    /// Gives this VM the registrations that another saved.
    pub fn restore_registrations(&mut self, saved: Noun) -> Result<(), OutOfMemory> {
        self.program.registry.restore(&self.heap, saved)
    }
}
