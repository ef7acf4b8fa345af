//! A running kernel: a core whose arms take events, and whose state is in memory.

use std::time::SystemTime;

use fletch_noun::{Heap, Mark, Noun, OutOfMemory};
use fletch_vm::{Fault, Vm};

use crate::call::slam_arm;
use crate::{Crash, Frame, Trace, kick};

const LOAD_AXIS: u64 = 4;
const PEEK_AXIS: u64 = 22;
const POKE_AXIS: u64 = 23;
const STATE_AXIS: Noun = Noun::direct(6);

const LEAST_RECLAIMED: u64 = 256 << 10;

/// The start of 1970 in the whole seconds of a Hoon date.
const UNIX_EPOCH: u64 = 0x8000_000c_ce9e_0d80;

/// An event from outside.
#[derive(Clone, Copy, Debug)]
pub struct Poke {
    /// Where it comes from: see [`Poke::wire`].
    pub wire: Noun,
    /// What it says.
    pub cause: Noun,
}

impl Poke {
    /// The wire `[%poke source 1 tags... ~]`.
    pub fn wire(heap: &Heap, source: &str, tags: &[&str]) -> Result<Noun, OutOfMemory> {
        let mut knots =
            vec![Noun::term("poke"), heap.atom_from_bytes(source.as_bytes())?, Noun::direct(1)];
        for tag in tags {
            knots.push(heap.atom_from_bytes(tag.as_bytes())?);
        }
        heap.list(&knots)
    }
}

/// An event that the kernel accepted.
#[derive(Debug)]
pub struct Poked {
    /// The list of effects.
    pub effects: Noun,
    /// How the poke crashed, if it did. What was accepted is then the crash event.
    pub crash: Option<Crash>,
}

/// A kernel, running in a VM that it borrows.
pub struct Kernel<'vm> {
    vm: &'vm mut Vm,
    core: Noun,
    event: u64,
    floor: Mark,
    /// The count of bytes ever allocated at which [`Kernel::reclaim`] next does anything.
    reclaim_at: u64,
}

impl<'vm> Kernel<'vm> {
    /// Starts, at event 0, the kernel that `trap` makes.
    pub fn boot(vm: &'vm mut Vm, trap: Noun) -> Result<Self, Crash> {
        let core = kick(vm, trap)?;
        if vm.heap().slot(core, Noun::direct(POKE_AXIS)).is_none() {
            return Err(broken_contract("the trap's product is not a kernel: it has no poke arm"));
        }
        let reclaim_at = vm.heap().collector_stats().allocated_bytes + LEAST_RECLAIMED;
        Ok(Kernel { floor: vm.heap().mark(), vm, core, event: 0, reclaim_at })
    }

    /// The heap that holds the kernel, its causes and its effects.
    pub fn heap(&self) -> &Heap {
        self.vm.heap()
    }

    /// The number of the last event accepted.
    pub fn event(&self) -> u64 {
        self.event
    }

    /// The state, as `+load` takes it.
    pub fn state(&self) -> Option<Noun> {
        self.heap().slot(self.core, STATE_AXIS)
    }

    /// Resumes from the `state` that this or an older kernel had after `event`.
    pub fn load(&mut self, state: Noun, event: u64) -> Result<(), Crash> {
        self.core = slam_arm(self.vm, self.core, LOAD_AXIS, state)?;
        self.event = event;
        Ok(())
    }

    /// The kernel's answer for `path`: `~` if unknown, `[~ ~]` if empty, or else `[~ ~ value]`.
    pub fn peek(&mut self, path: Noun) -> Result<Noun, Crash> {
        slam_arm(self.vm, self.core, PEEK_AXIS, path)
    }

    /// Applies `poke`. If that crashes, the crash event is applied in its place. That is muted,
    /// because kernels answer it by printing the trace, which the caller is given.
    ///
    /// An error means that nothing changed: the poke was interrupted, or both crashed.
    pub fn poke(&mut self, poke: Poke) -> Result<Poked, Crash> {
        let input = self.input(poke.cause)?;
        let crash = match self.apply(poke.wire, input) {
            Ok(effects) => return Ok(Poked { effects, crash: None }),
            Err(crash) if matches!(crash.fault, Fault::Interrupted) => return Err(crash),
            Err(crash) => crash,
        };
        match self.apply_crash(&crash, input) {
            Ok(effects) => Ok(Poked { effects, crash: Some(crash) }),
            Err(second) if matches!(second.fault, Fault::Interrupted) => Err(second),
            Err(_) => Err(crash),
        }
    }

    /// Applies `poke` and gives its effects. A crash changes nothing, and the kernel is not told.
    pub fn attempt(&mut self, poke: Poke) -> Result<Noun, Crash> {
        self.apply(poke.wire, self.input(poke.cause)?)
    }

    /// Frees what earlier events left behind, when there is enough to be worth it.
    ///
    /// # Safety
    /// No noun made since the kernel booted may be used afterwards. After an error, nor may the
    /// kernel.
    #[allow(unsafe_code)]
    pub unsafe fn reclaim(&mut self) -> Result<(), Crash> {
        let before = self.heap().collector_stats();
        if before.allocated_bytes < self.reclaim_at {
            return Ok(());
        }
        // SAFETY: the caller has given up everything above the floor but the core.
        unsafe { self.vm.sweep(self.floor, std::slice::from_mut(&mut self.core))? };
        // Waiting until as much again is allocated makes the copying linear in the events' work.
        let live = self.heap().collector_stats().copied_bytes - before.copied_bytes;
        self.reclaim_at = before.allocated_bytes + live.max(LEAST_RECLAIMED);
        Ok(())
    }

    /// `[eny our now cause]`.
    fn input(&self, cause: Noun) -> Result<Noun, Crash> {
        let heap = self.heap();
        let entropy = getrandom::u64().map_err(|_| broken_contract("the system has no entropy"))?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let fraction = (u128::from(now.subsec_millis()) << 64) / 1000;
        let now = heap.atom_from_words(&[fraction as u64, UNIX_EPOCH + now.as_secs()])?;
        Ok(heap.tuple(&[heap.atom(entropy)?, Noun::ZERO, now, cause])?)
    }

    fn apply(&mut self, wire: Noun, body: Noun) -> Result<Noun, Crash> {
        let product = slam_arm(self.vm, self.core, POKE_AXIS, self.job(wire, body)?)?;
        self.accept(product)
    }

    fn job(&self, wire: Noun, body: Noun) -> Result<Noun, OutOfMemory> {
        self.heap().tuple(&[self.heap().atom(self.event.saturating_add(1))?, wire, body])
    }

    fn accept(&mut self, product: Noun) -> Result<Noun, Crash> {
        let (effects, core) = (self.heap().cell(product).filter(|(_, core)| core.is_cell()))
            .ok_or_else(|| broken_contract("the poke's product is not [effects kernel]"))?;
        (self.core, self.event) = (core, self.event.saturating_add(1));
        Ok(effects)
    }

    fn apply_crash(&mut self, crash: &Crash, input: Noun) -> Result<Noun, Crash> {
        let heap = self.heap();
        let mut tang = Noun::ZERO;
        for frame in &crash.trace.0 {
            let leaf = heap.cons(Noun::term("leaf"), heap.tape(frame.to_string().as_bytes())?)?;
            tang = heap.cons(leaf, tang)?;
        }
        let wire = heap.list(&[Noun::ZERO, Noun::term("arvo")])?;
        let job = self.job(wire, heap.cons(heap.cons(crash.mote(), tang)?, input)?)?;
        let product = self.vm.muted(|vm| slam_arm(vm, self.core, POKE_AXIS, job))?;
        self.accept(product)
    }
}

fn broken_contract(message: &str) -> Crash {
    Crash { fault: Fault::Exit, trace: Trace(vec![Frame::Message(message.into())]) }
}
