//! A kernel's core, and the calls that a host makes on its arms.

use std::time::SystemTime;

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::{Fault, Vm};

use crate::call::slam_arm;
use crate::{Crash, Frame, Trace, kick};

const LOAD_AXIS: u64 = 4;
const PEEK_AXIS: u64 = 22;
const POKE_AXIS: u64 = 23;
const STATE_AXIS: Noun = Noun::direct(6);

/// The start of 1970 in the whole seconds of a Hoon date.
const UNIX_EPOCH: u64 = 0x8000_000c_ce9e_0d80;

/// An event from outside.
#[derive(Clone, Copy, Debug)]
pub struct Poke {
    /// Where it comes from: see [`Poke::wire`].
    pub wire: Noun,
    /// What it says.
    pub cause: Noun,
    /// When it happens, as a Hoon date: see [`Poke::date`].
    pub now: u128,
    /// The kernel's `eny`.
    pub entropy: u64,
}

impl Poke {
    /// An event that happens now, with the system's entropy.
    pub fn new(wire: Noun, cause: Noun) -> Poke {
        Poke { wire, cause, now: Poke::date(SystemTime::now()), entropy: Poke::entropy() }
    }

    /// Fresh entropy from the system.
    pub fn entropy() -> u64 {
        getrandom::u64().expect("the system has entropy")
    }

    /// `time` as a Hoon date, in whole milliseconds as NockVM gives it.
    pub fn date(time: SystemTime) -> u128 {
        let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let seconds = UNIX_EPOCH.saturating_add(since.as_secs());
        (u128::from(seconds) << 64) + (u128::from(since.subsec_millis()) << 64) / 1000
    }

    /// The wire `[%poke source 1 tags... ~]`.
    pub fn wire(heap: &Heap, source: &str, tags: &[&str]) -> Result<Noun, OutOfMemory> {
        let mut knots =
            vec![Noun::term("poke"), heap.atom_from_bytes(source.as_bytes())?, Noun::direct(1)];
        for tag in tags {
            knots.push(heap.atom_from_bytes(tag.as_bytes())?);
        }
        heap.list(&knots)
    }

    /// `[eny our now cause]`.
    fn input(&self, heap: &Heap) -> Result<Noun, OutOfMemory> {
        let now = heap.atom_from_bytes(&self.now.to_le_bytes())?;
        heap.tuple(&[heap.atom(self.entropy)?, Noun::ZERO, now, self.cause])
    }
}

/// A kernel as a value, in a VM that someone else owns. No call changes it: each gives the next.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub(crate) noun: Noun,
    pub(crate) event: u64,
}

/// An event that a [`Core`] accepted.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The argument of its poke arm.
    pub job: Noun,
    /// The list of effects.
    pub effects: Noun,
    /// The core after the event.
    pub next: Core,
}

impl Core {
    /// The kernel that `trap` makes, at event 0.
    pub fn boot(vm: &mut Vm, trap: Noun) -> Result<Core, Crash> {
        Core { noun: kick(vm, trap)?, event: 0 }.checked(vm.heap(), "the trap's product")
    }

    /// `noun` at event 0, unless it cannot be a kernel. A gate's battery is one formula, which
    /// usually has an opcode where `+load` would be; a kernel with no use for that arm may have 0.
    pub(crate) fn new(heap: &Heap, noun: Noun) -> Option<Core> {
        let arm = |axis| heap.slot(noun, Noun::direct(axis));
        let (load, poke) = (arm(LOAD_AXIS)?, arm(POKE_AXIS)?);
        (poke.is_cell() && (load.is_cell() || load == Noun::ZERO))
            .then_some(Core { noun, event: 0 })
    }

    /// The state, as `+load` takes it.
    pub fn state(self, heap: &Heap) -> Option<Noun> {
        heap.slot(self.noun, STATE_AXIS)
    }

    /// This kernel, with the `state` that it or an older one had after `event`.
    pub fn load(self, vm: &mut Vm, state: Noun, event: u64) -> Result<Core, Crash> {
        let noun = slam_arm(vm, self.noun, LOAD_AXIS, state)?;
        Core { noun, event }.checked(vm.heap(), "the product of +load")
    }

    /// The answer for `path`: `~` if unknown, `[~ ~]` if empty, or else `[~ ~ value]`.
    pub fn peek(self, vm: &mut Vm, path: Noun) -> Result<Noun, Crash> {
        slam_arm(vm, self.noun, PEEK_AXIS, path)
    }

    /// Applies `poke`.
    pub fn poke(self, vm: &mut Vm, poke: Poke) -> Result<Step, Crash> {
        self.apply(vm, self.job(vm.heap(), poke.wire, poke.input(vm.heap())?)?)
    }

    /// Applies the event that reports how `poke` crashed. It is muted, because kernels answer it
    /// by printing the trace, which the caller has.
    pub(crate) fn report(self, vm: &mut Vm, poke: Poke, crash: &Crash) -> Result<Step, Crash> {
        let heap = vm.heap();
        let mut tang = Noun::ZERO;
        for frame in &crash.trace.0 {
            let leaf = heap.cons(Noun::term("leaf"), heap.tape(frame.to_string().as_bytes())?)?;
            tang = heap.cons(leaf, tang)?;
        }
        let wire = heap.list(&[Noun::ZERO, Noun::term("arvo")])?;
        let body = heap.cons(heap.cons(crash.mote(), tang)?, poke.input(heap)?)?;
        let job = self.job(heap, wire, body)?;
        vm.muted(|vm| self.apply(vm, job))
    }

    /// Calls the poke arm with `job`.
    pub(crate) fn apply(self, vm: &mut Vm, job: Noun) -> Result<Step, Crash> {
        let product = slam_arm(vm, self.noun, POKE_AXIS, job)?;
        let (effects, noun) = (vm.heap().cell(product).filter(|(_, core)| core.is_cell()))
            .ok_or_else(|| broken_contract("the poke's product is not [effects kernel]"))?;
        Ok(Step { job, effects, next: Core { noun, event: self.event.saturating_add(1) } })
    }

    fn job(self, heap: &Heap, wire: Noun, body: Noun) -> Result<Noun, OutOfMemory> {
        heap.tuple(&[heap.atom(self.event.saturating_add(1))?, wire, body])
    }

    fn checked(self, heap: &Heap, what: &str) -> Result<Core, Crash> {
        let refusal = || broken_contract(&format!("{what} is not a kernel"));
        Core::new(heap, self.noun).map(|_| self).ok_or_else(refusal)
    }
}

pub(crate) fn broken_contract(message: &str) -> Crash {
    Crash { fault: Fault::Exit, trace: Trace(vec![Frame::Message(message.into())]) }
}
