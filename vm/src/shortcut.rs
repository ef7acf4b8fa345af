//! Shortcuts: jets for the outermost call of a recursive arm.

use fletch_noun::Noun;
use fletch_ska::JetId;

use crate::{Fault, Handler, Refusal, Tone, Vm};

impl Vm {
    /// Keeps every [`Shortcut`](crate::Shortcut) from binding to a core that has not yet been called.
    pub fn refuse_shortcuts(&mut self) {
        self.program.registry.refuse_shortcuts();
    }

    /// The bytes that Nock has allocated in calls that shortcuts declined.
    pub fn declined_work(&self) -> u64 {
        self.declined_work
    }

    /// The same, and the count starts again.
    pub fn take_declined_work(&mut self) -> u64 {
        std::mem::take(&mut self.declined_work)
    }

    /// The product of the one arm of `core`, unless this call is within another of a shortcut.
    pub(crate) fn take_shortcut(&mut self, id: JetId, core: Noun) -> Result<Option<Noun>, Fault> {
        if std::mem::replace(&mut self.in_shortcut, true) {
            return Ok(None);
        }
        let product = self.outermost_call(id, core);
        self.in_shortcut = false;
        product.map(Some)
    }

    fn outermost_call(&mut self, id: JetId, core: Noun) -> Result<Noun, Fault> {
        let pull = self.heap.tuple(&[9, 2, 0, 1].map(Noun::direct))?;
        self.check_room()?;
        match self.apply_jet(id, &[core]) {
            Ok(product) if self.jets[id.index()].is_checked && self.fuel.is_none() => {
                self.counters.jet_checks += 1;
                match self.muted(|vm| vm.attempt(core, pull, Handler::Outer, false))? {
                    Tone::Product(expected) if self.heap.equal(product, expected) => Ok(product),
                    _ => Err(Fault::JetMismatch(self.jets[id.index()].jet.path)),
                }
            }
            Ok(product) => Ok(product),
            Err(Refusal::Fault(fault)) => Err(fault),
            Err(Refusal::Decline | Refusal::Withdraw | Refusal::Crash) => {
                let before = self.heap.collector_stats().allocated_bytes;
                let product = self.eval(core, pull);
                self.declined_work +=
                    self.heap.collector_stats().allocated_bytes.saturating_sub(before);
                product
            }
        }
    }
}
