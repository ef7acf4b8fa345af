//! The compiler as a guest of a running VM: its heap, and what it keeps from call to call.
#![allow(unsafe_code)]

use fletch_noun::layout::{CELL_BYTES, HEADROOM};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Fault, JetResult, Refusal, Vm};

use super::bridge::{Bridge, TOO_DEAR};
use super::molds::Molds;
use crate::ut::{Memory, Ut};
use crate::{Problem, Result, Store};

/// A jet may use this much of the VM's stack unchecked. What nests deeper is left to the Hoon.
const STACK_BYTES: usize = (HEADROOM / 2) as usize;

/// The guest starts afresh once its heap has this much more than twice the host's code in it.
const MOST_GARBAGE: u64 = 8 << 20;

/// Copying a large type in can cost far more than the Hoon would take to answer. So it is paid for,
/// in cells: by this much at first, which covers the standard library,
const FIRST_CREDIT: u64 = 300_000;
/// by one for each this many bytes that the Hoon allocates when it has to answer,
const DECLINED_BYTES_PER_CELL: u64 = 1024;
/// and by this many for each cell that the native compiler makes.
const CREDIT_PER_CELL_MADE: u64 = 4;

/// An import that has failed walks all the way down again before it makes progress, so it is not
/// tried until the Hoon has earned this much.
const CREDIT_TO_RESUME: u64 = 4096;

/// The axis of `+laze` in `+ut`.
const LAZE: u64 = 746;

pub struct Guest {
    heap: Heap,
    bridge: Bridge,
    molds: Molds,
    /// What the compiler remembers, and the computation that last used it.
    memory: Option<(Memory, u64)>,
    /// What the host's budget has been charged for the heap.
    charged: u64,
    /// Whether the last call ran out of credit.
    is_broke: bool,
}

/// One call's view of both sides.
pub struct Host<'a> {
    vm: &'a mut Vm,
    pub store: &'a Store,
    bridge: &'a mut Bridge,
    molds: &'a mut Molds,
    memory: &'a mut Option<(Memory, u64)>,
}

impl Guest {
    fn new(host: &Heap) -> Option<Guest> {
        let heap = Heap::new(host.budget().limit()).ok()?;
        heap.budget().set_limit(host.budget().remaining() / 2);
        let bridge = Bridge::new(host, &heap, FIRST_CREDIT).ok()?;
        Some(Guest {
            heap,
            bridge,
            molds: Molds::default(),
            memory: None,
            charged: 0,
            is_broke: false,
        })
    }

    /// Declines at once, if the guest of `vm` has run out of credit and has yet to earn more.
    pub fn require_credit(vm: &mut Vm) -> Result<(), Refusal> {
        let earned = vm.declined_work() / DECLINED_BYTES_PER_CELL;
        match vm.jet_data::<Option<Box<Guest>>>().1 {
            Some(guest) if guest.is_broke && earned < CREDIT_TO_RESUME => Err(Refusal::Decline),
            _ => Ok(()),
        }
    }

    /// Runs `work` with the guest of `vm`. Any failure but the host's own is a refusal.
    pub fn visit(vm: &mut Vm, work: impl FnOnce(Host) -> Result) -> JetResult {
        let mut guest = match vm.jet_data::<Option<Box<Guest>>>().1.take() {
            Some(guest) => guest,
            None => Box::new(Guest::new(vm.heap()).ok_or(Refusal::Decline)?),
        };
        guest.bridge.credit += vm.take_declined_work() / DECLINED_BYTES_PER_CELL;
        guest.heap.budget().set_limit(guest.charged + vm.heap().budget().remaining() / 2);
        // SAFETY: the store ends with this call. It borrows only from interned nouns, and of the
        // host's heap it reads only whether there is an interrupt.
        let store =
            unsafe { Store::new(guest.heap.alias(), STACK_BYTES).hosted_by(vm.heap().alias()) };
        let Guest { bridge, molds, memory, .. } = &mut *guest;
        let product = work(Host { vm, store: &store, bridge, molds, memory });
        let (healthy, fault) = (store.check().is_ok(), guest.bridge.end_call());
        guest.is_broke = product.as_ref().is_err_and(|failure| *failure.problem() == TOO_DEAR);
        guest.stay(vm, healthy);
        match (product, fault) {
            (_, Some(fault)) => Err(fault.into()),
            (Ok(product), None) => Ok(product),
            (Err(failure), None) if *failure.problem() == Problem::Fault(Fault::Interrupted) => {
                Err(Fault::Interrupted.into())
            }
            (Err(_), None) => Err(Refusal::Decline),
        }
    }

    /// Goes back into `vm` for the next call, unless it is better to start afresh.
    fn stay(mut self: Box<Self>, vm: &mut Vm, healthy: bool) {
        let budget = vm.heap().budget();
        budget.refund(self.charged);
        self.charged = self.heap.budget().peak();
        let is_lean = self.charged < 2 * self.bridge.lasting_bytes() + MOST_GARBAGE;
        if healthy && is_lean && budget.charge(self.charged).is_ok() {
            *vm.jet_data().1 = Some(self);
        }
    }
}

impl Host<'_> {
    /// The store's copy of `noun`, which must fit `mold`.
    pub fn import(&mut self, mold: &str, noun: Noun) -> Result {
        let copy = self.bridge.import(self.vm, self.store, noun)?;
        self.molds.check(self.store, mold, copy).map(|()| copy)
    }

    pub fn export(&mut self, noun: Noun) -> Result {
        self.bridge.export(self.vm, self.store, noun)
    }

    /// Runs `work` on a compiler that stands for the host's `+ut`, which is `door`.
    pub fn with_compiler(
        &mut self,
        door: Noun,
        strict: bool,
        work: impl FnOnce(&mut Ut) -> Result,
    ) -> Result {
        let now = self.vm.computations();
        let (memory, last_used) = match self.memory.take() {
            Some(kept) => kept,
            None => (Memory::new(self.store, Some(self.lazy_gate(door)?), self.vm.disabled()), now),
        };
        let mut ut = Ut::as_guest(self.store, self.vm, self.bridge, memory, strict);
        // Some tables' keys leave context out, as the memo jets' do. So they last no longer than a
        // memo table would, and keep nothing that rested on a check which then failed.
        if last_used != now {
            ut.forget();
        }
        let before = self.store.interned_bytes();
        let product = work(&mut ut).inspect_err(|_| ut.forget());
        *self.memory = Some((ut.into_memory(), now));
        self.bridge.credit +=
            (self.store.interned_bytes() - before) / CELL_BYTES * CREDIT_PER_CELL_MADE;
        self.store.check().and(product)
    }

    /// The gate in what `+laze` makes of a core with no arms.
    fn lazy_gate(&mut self, door: Noun) -> Result {
        let store = self.store;
        let blank = store.noun((10, (6, 1, "noun"), 0, 1));
        let formula = store.noun((9, 2, 10, (6, 1, (), "dry", ()), (9, LAZE, blank)));
        let door = self.bridge.import(self.vm, store, door)?;
        let battery = self.bridge.run(self.vm, store, door, formula)?.ok_or(Problem::Malformed)?;
        let [_lazy, _axis, gate] = store.parts(store.parts::<2>(battery)?[0])?;
        Ok(gate)
    }
}
