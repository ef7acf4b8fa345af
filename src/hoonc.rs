//! Building Hoon by running Nockchain's own compiler kernel.

use fletch_kernel::{Core, Crash, ExportedState, Frame, HasVm, Poke, Trace, files};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Fault, Vm};

use crate::program::cue;
use crate::sources::read_hoon;
use crate::{Checkout, Error, Mode, Sources};

/// Where the compiler gets its standard library. The two give different bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prelude {
    /// Ready built, from the checkout's prewarm state, as hoonc does by default.
    Prewarmed,
    /// Compiled from the checkout's `hoon-138.hoon`.
    FromText,
}

/// The compiler kernel, ready to build.
pub struct Hoonc<'vm> {
    vm: &'vm mut Vm,
    core: Core,
}

impl<'vm> Hoonc<'vm> {
    /// Boots the compiler of `checkout` on a [`Machine`](crate::Machine).
    pub fn boot(
        machine: &'vm mut impl HasVm,
        checkout: &Checkout,
        prelude: Prelude,
    ) -> Result<Self, Error> {
        let vm = machine.vm_mut();
        // This compiler is what the native one is checked against.
        vm.refuse_shortcuts();
        let path = checkout.compiler();
        let trap = cue(vm.heap(), &path, &files::read(&path)?)?;
        let mut hoonc = Hoonc { core: Core::boot(vm, trap)?, vm };
        match prelude {
            Prelude::Prewarmed => {
                let path = checkout.prewarm();
                let file = files::read(&path)?;
                let invalid = |why| Error::invalid(&path, why);
                let saved = ExportedState::read(&file).map_err(invalid)?;
                let state = saved.state(hoonc.vm.heap()).map_err(invalid)?;
                hoonc.core = hoonc.core.load(hoonc.vm, state, saved.event)?;
            }
            Prelude::FromText => {
                let heap = hoonc.vm.heap();
                let text = heap.atom_from_bytes(&read_hoon(&checkout.prelude())?)?;
                hoonc.poke(heap.cons(Noun::term("boot"), text)?)?;
            }
        }
        Ok(hoonc)
    }

    /// The jammed trap that `sources` make, padded as hoonc writes it.
    ///
    /// The compiler caches by contents and not by path, so a later build of a renamed file carries
    /// the old name. For hoonc's exact bytes, boot afresh.
    pub fn build(&mut self, sources: &Sources, mode: Mode) -> Result<Vec<u8>, Error> {
        if matches!(mode, Mode::Dynock | Mode::DynockTyped) {
            return Err(Error::invalid(sources.entry_key.as_ref(), "hoonc has no dynock modes"));
        }
        let heap = self.vm.heap();
        let mut others = Noun::ZERO;
        for (key, contents) in &sources.others {
            let key = heap.atom_from_bytes(key.as_bytes())?;
            others = heap.cons(heap.cons(key, heap.atom_from_bytes(contents)?)?, others)?;
        }
        let cause = heap.tuple(&[
            Noun::term("build"),
            heap.atom_from_bytes(sources.entry_key.as_bytes())?,
            heap.atom_from_bytes(&sources.entry)?,
            others,
            Noun::flag(mode == Mode::Arbitrary),
            Noun::term("out.jam"),
        ])?;
        let effects = self.poke(cause)?;
        let heap = self.vm.heap();
        let jam = heap.items(effects).find_map(|effect| written(heap, effect));
        jam.ok_or(Error::Rejected(Trace::default()))
    }

    fn poke(&mut self, cause: Noun) -> Result<Noun, Error> {
        let wire = Poke::wire(self.vm.heap(), "one-punch", &[])?;
        let step =
            self.core.poke(self.vm, Poke::new(wire, cause)).map_err(|crash| match crash {
                // A syntax error or a missing import. Places inside the compiler would only bury it.
                Crash { fault: Fault::Exit, mut trace } => {
                    trace.0.retain(|frame| matches!(frame, Frame::Message(_)));
                    Error::Rejected(trace)
                }
                crash => crash.into(),
            })?;
        self.core = step.next;
        Ok(step.effects)
    }
}

/// The contents of a `[%file %write path contents]` effect.
fn written(heap: &Heap, effect: Noun) -> Option<Vec<u8>> {
    let [tag, verb, _path, contents] = heap.fields(effect)?;
    let contents = heap.words(contents)?;
    ([tag, verb] == ["file", "write"].map(Noun::term)).then(|| files::padded(&contents))
}
