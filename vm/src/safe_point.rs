//! Where running code stops to grow its stacks, collect, or notice an interrupt.
//!
//! Each check is a compare against a limit. An interrupt is delivered by spoiling the limits, so it
//! costs nothing until it comes.
#![allow(unsafe_code)]

use std::io;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use fletch_noun::layout::Header;
use fletch_noun::{Budget, Growth, Heap, Mapping, Mark, Noun, Region};
use fletch_ska::{FuncId, Site};

use crate::native::Context;
use crate::{Fault, Refusal, Vm};

/// A call stack that can grow as far as the memory limit.
pub(crate) struct CallStack {
    mapping: Mapping,
    region: Region,
    span: u64,
    /// The most that is granted, whatever the budget has left.
    pub most: u64,
}

impl CallStack {
    /// Most runs never leave this much, so it is kept, and is not worth a huge page.
    const SHALLOW: u64 = 2 << 20;

    pub fn new(budget: &Budget, growth: Growth) -> io::Result<CallStack> {
        let span = Region::span_for(budget.limit());
        let stack = CallStack {
            mapping: Mapping::reserve(span)?,
            region: Region::new(0, span, growth, CallStack::SHALLOW),
            span,
            most: u64::MAX,
        };
        stack.grant(budget, 0).map_err(io::Error::other)?;
        Ok(stack)
    }

    pub fn start(&self) -> *mut u8 {
        self.mapping.base()
    }

    pub fn granted(&self) -> u64 {
        self.region.granted()
    }

    /// Grants somewhat more than `bytes`.
    pub fn grant(&self, budget: &Budget, bytes: u64) -> Result<(), Fault> {
        if bytes > self.most {
            return Err(Fault::TooDeep);
        }
        Ok(self.region.grant(&self.mapping, budget, bytes + Region::STEP)?)
    }

    /// # Safety
    /// The stack must be empty.
    pub unsafe fn shrink(&self, budget: &Budget) {
        // SAFETY: the caller's promise.
        unsafe { self.region.shrink(&self.mapping, budget, CallStack::SHALLOW) }
    }

    fn end_address(&self) -> u64 {
        self.start() as u64 + self.span
    }
}

/// Ends a VM's computation from another thread, or from a signal handler.
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<Mapping>);

impl Interrupter {
    /// Makes the running computation, or else the next one, fail with [`Fault::Interrupted`].
    pub fn interrupt(&self) {
        let (header, context) = (self.0.base().cast::<Header>(), Context::at(self.0.base()));
        // SAFETY: the mapping is kept alive by `self`, and only atomics are touched.
        unsafe {
            (*context).interrupted.store(true, SeqCst);
            (*context).stack_floor.store(u64::MAX, SeqCst);
            (*header).collect_at.store(0, SeqCst);
            (*header).least_frame.store(0, SeqCst);
        }
    }

    /// Takes back an interrupt that no computation has met yet.
    pub fn withdraw(&self) {
        // SAFETY: as above. The limits are set afresh when a computation starts.
        unsafe { (*Context::at(self.0.base())).interrupted.store(false, SeqCst) };
    }
}

/// Fails if the VM that owns `heap` has been interrupted. For a jet that may run for long.
#[inline(always)]
pub fn check_interrupt(heap: &Heap) -> Result<(), Fault> {
    // SAFETY: every heap leaves this zeroed area to its owner, and zero is a valid context.
    let interrupted = unsafe { &(*Context::at(heap.base())).interrupted };
    if interrupted.load(Relaxed) { Err(Fault::Interrupted) } else { Ok(()) }
}

/// Roughly how far down the native stack the caller is.
#[inline(always)]
pub fn stack_pointer() -> u64 {
    let marker = 0u8;
    &raw const marker as u64
}

impl Vm {
    /// A handle that can end this VM's computations.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.heap.mapping().clone())
    }

    /// A safe point: if it is worth it, frees all above `mark` that `roots` do not reach.
    ///
    /// # Safety
    /// `mark` must have been taken from this VM's heap after every earlier mark that is still to be
    /// used. Afterwards no noun or mark from above it may be used, other than the updated `roots`;
    /// and after [`Fault::OutOfMemory`], not those either.
    #[inline(always)]
    pub unsafe fn retain(&mut self, mark: Mark, roots: &mut [Noun]) -> Result<(), Fault> {
        // SAFETY: the caller's promise.
        if self.heap.collection_due(mark) { unsafe { self.collect(mark, roots) } } else { Ok(()) }
    }

    /// Between computations, frees all above `mark` that `roots` do not reach. [`Vm::retain`] will
    /// not, because each computation takes what came before it to be live.
    ///
    /// # Safety
    /// As for [`Vm::retain`].
    pub unsafe fn sweep(&mut self, mark: Mark, roots: &mut [Noun]) -> Result<(), Fault> {
        assert!(!self.computing, "a computation has roots of its own");
        // SAFETY: the caller's promise. Between computations the VM holds only interned nouns.
        unsafe { self.heap.collect(mark, &mut [roots]).inspect_err(|_| self.heap.release(mark))? };
        Ok(())
    }

    /// The safe point before a tail call, whose arguments are in the context.
    ///
    /// # Safety
    /// As for [`Vm::retain`], with those as the roots.
    #[inline(always)]
    pub(crate) unsafe fn retain_args(&mut self, function: FuncId, mark: Mark) -> Result<(), Fault> {
        if self.heap.collection_due(mark) {
            let mut args = self.context().args.get();
            // SAFETY: the caller's promise.
            unsafe { self.collect(mark, &mut args[..self.program.arity(function)])? };
            self.context().args.set(args);
        }
        Ok(())
    }

    /// Spares all that has been made from the next collection. For a jet whose product is large and
    /// will last, so that collecting would only copy it.
    pub fn settle(&self) -> Result<(), Fault> {
        self.heap.settle();
        self.poll()
    }

    /// A jet's loop, which may run for long and make garbage. `step` must keep no noun that the
    /// loop made, except in the state that it returns.
    pub fn fold<const N: usize>(
        &mut self,
        mut state: [Noun; N],
        mut step: impl FnMut(&mut Vm, [Noun; N]) -> Result<ControlFlow<[Noun; N], [Noun; N]>, Refusal>,
    ) -> Result<[Noun; N], Refusal> {
        let mark = self.heap.mark();
        loop {
            match step(self, state)? {
                ControlFlow::Break(last) => return Ok(last),
                ControlFlow::Continue(next) => state = next,
            }
            // SAFETY: the state is all that `step` hands on.
            unsafe { self.retain(mark, &mut state)? };
        }
    }

    /// # Safety
    /// As for [`Vm::retain`].
    #[cold]
    pub(crate) unsafe fn collect(&mut self, mark: Mark, roots: &mut [Noun]) -> Result<(), Fault> {
        // SAFETY: the caller's promise.
        self.tracking(Some(Site::Collection), |vm| unsafe {
            vm.collect_with_own_roots(mark, roots)
        })
    }

    /// # Safety
    /// As for [`Vm::retain`].
    unsafe fn collect_with_own_roots(
        &mut self,
        mark: Mark,
        roots: &mut [Noun],
    ) -> Result<(), Fault> {
        let Vm { heap, memo, scope, foreseen_crash, .. } = self;
        let floor = heap.collection_floor(mark);
        memo.with_roots(floor, |memo| {
            let mut roots = [
                roots,
                std::slice::from_mut(&mut scope.trace),
                foreseen_crash.as_mut_slice(),
                memo,
            ];
            // SAFETY: with the caller's roots, these are all the nouns that the VM holds of a frame.
            unsafe { heap.collect(floor, &mut roots) }.map(|()| heap.mark()).inspect_err(|_| {
                // SAFETY: the fault ends the computation, and nothing above the mark is looked at again.
                unsafe { heap.release(mark) }
            })
        })?;
        if self.computing { self.poll() } else { Ok(()) }
    }

    /// Makes sure of room on the native stack and in the heap.
    #[inline(always)]
    pub(crate) fn check_room(&mut self) -> Result<(), Fault> {
        let cramped =
            stack_pointer() < self.context().stack_floor.load(Relaxed) || self.heap.needs_room();
        if cramped { self.make_room(stack_pointer()) } else { Ok(()) }
    }

    /// Makes room in the heap, and on the native stack down to `deepest`.
    #[cold]
    #[inline(never)]
    pub(crate) fn make_room(&mut self, deepest: u64) -> Result<(), Fault> {
        assert!(self.computing, "Nock runs only inside `Vm::run`");
        self.native_stack.grant(
            self.heap.budget(),
            self.native_stack.end_address() - deepest.min(stack_pointer()),
        )?;
        self.reset_stack_floor();
        if self.heap.needs_room() {
            self.heap.make_room()?;
        }
        self.poll()
    }

    fn reset_stack_floor(&self) {
        self.context()
            .stack_floor
            .store(self.native_stack.end_address() - self.native_stack.granted(), SeqCst);
    }

    /// Must follow every change to a limit, which may have hidden an interrupt.
    pub(crate) fn poll(&self) -> Result<(), Fault> {
        if self.context().interrupted.load(SeqCst) { Err(Fault::Interrupted) } else { Ok(()) }
    }

    /// Runs `compute` on the VM's own native stack.
    pub(crate) fn on_own_stack<T>(
        &mut self,
        compute: impl FnOnce(&mut Vm) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        assert!(!self.computing, "a jet calls `Vm::eval`, not `Vm::run`");
        self.computing = true;
        self.heap.settle();
        self.reset_stack_floor();
        let (start, span) = (self.native_stack.start(), self.native_stack.span as usize);
        let guarded =
            || panic::catch_unwind(AssertUnwindSafe(|| self.poll().and_then(|()| compute(self))));
        // SAFETY: the stack is page-aligned and otherwise unused, `check_room` opens it ahead of
        // need, and no panic crosses the switch.
        let result = unsafe { psm::on_stack(start, span, guarded) };
        let result = result.unwrap_or_else(|panic| panic::resume_unwind(panic));
        self.computing = false;
        // SAFETY: the computation is over.
        unsafe {
            self.native_stack.shrink(self.heap.budget());
            self.registers.stack.shrink(self.heap.budget());
        }
        self.context().stack_floor.store(u64::MAX, SeqCst);
        if result.as_ref().is_err_and(|&fault| fault == Fault::Interrupted) {
            self.context().interrupted.store(false, SeqCst);
        }
        result
    }
}
