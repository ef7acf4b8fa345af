//! The contract between the VM and native code.
//!
//! A native function takes its memory frame's [`Mark`] and then its arguments, and returns a noun,
//! or [`Noun::NONE`] for a failure. It finds everything else at fixed offsets from the heap's base.
//! Every function has an address in the table at [`TABLE_START`]; for one that is not native, that
//! is [`Gateway::leave`].
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use fletch_noun::layout::{CLIENT_START, CODE_START};
use fletch_noun::{Mark, Noun};
use fletch_ska::ssa::Function;
use fletch_ska::{FuncId, MAX_ARGS, RoutineId};

use crate::profile::Whereabouts;
use crate::tier::Step;
use crate::{Fault, Vm};

/// Where the [`Context`] is.
pub const CONTEXT_START: u64 = CLIENT_START;
/// Where the table of function addresses is.
pub const TABLE_START: u64 = 2048;
pub(crate) const MOST_FUNCTIONS: usize = (CODE_START - TABLE_START) as usize / size_of::<Code>();
const _: () = assert!(CONTEXT_START + size_of::<Context>() as u64 <= TABLE_START);

/// What [`resume`] gives when the call goes on at [`Context::next`]. It is not a noun.
pub const CONTINUE: u64 = 7;

/// The state that the VM shares with native code.
#[repr(C)]
pub struct Context {
    /// A function that finds the native stack below this must go by [`Gateway::leave`].
    pub stack_floor: AtomicU64,
    /// Its stack pointer then, or 0. Its frame may be far larger than that of [`resume`].
    pub cramped_at: Cell<u64>,
    /// The function that a call through the table is for.
    pub callee: Cell<u32>,
    pub(crate) interrupted: AtomicBool,
    /// How many dynamic calls have been made.
    pub dynamic_calls: Cell<u64>,
    /// Where [`resume`] wants the call to go on.
    pub next: Cell<Code>,
    /// A word that native code may use as it likes.
    pub scratch: Cell<u64>,
    vm: Cell<*mut Vm>,
    /// The arguments of a call between tiers.
    pub args: Cell<[Noun; MAX_ARGS]>,
    /// What a profile samples.
    pub whereabouts: Whereabouts,
}

/// The address of some native code.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Code(pub usize);

/// The ways into and out of native code.
#[derive(Clone, Copy)]
pub struct Gateway {
    /// Given the heap's base, a native function and a mark, calls it with [`Context::args`].
    pub enter: unsafe extern "C" fn(*mut u8, Code, Mark) -> Noun,
    /// A native function that puts its arguments in [`Context::args`] and calls [`resume`].
    pub leave: Code,
}

/// A maker of native code.
///
/// # Safety
/// The code must do what its SSA says, keep to this module's contract, and last as long as `self`.
pub unsafe trait NativeCompiler: Send {
    /// Says that there will soon be work, so that it can get ready meanwhile.
    fn prepare(&mut self);
    /// Asks for `function` to be compiled. It may never be.
    fn submit(&mut self, function: Function);
    /// Says that a submitted function is still being run.
    fn hurry(&mut self, function: FuncId);
    /// Makes finished functions runnable, after waiting for all of them if `wait` is set. No native
    /// code of this compiler runs during the call.
    fn install(&mut self, wait: bool) -> Vec<(FuncId, Code)>;
    /// The gateway, once any function has been installed.
    fn gateway(&self) -> Option<Gateway>;
    /// The time spent compiling what has been installed.
    fn time(&self) -> Duration;
    /// Where the code that has been installed ends, if there is any.
    fn end(&self) -> Option<Code>;
    /// Asks, before anything is submitted, for the text of each function's instructions to be kept.
    fn keep_listings(&mut self);
    /// That text, for a function that has been installed.
    fn listing(&self, function: FuncId) -> Option<&str>;
}

impl Context {
    pub(crate) fn at(base: *mut u8) -> *const Context {
        base.wrapping_add(CONTEXT_START as usize).cast()
    }

    #[inline(always)]
    pub(crate) fn set_args(&self, args: &[Noun]) {
        self.args.as_array_of_cells().iter().zip(args).for_each(|(slot, &arg)| slot.set(arg));
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn context(&self) -> &Context {
        // SAFETY: the heap leaves this zeroed area to us, and zero is a valid context.
        unsafe { &*Context::at(self.heap.base()) }
    }

    pub(crate) fn set_native_address(&self, function: FuncId, code: Code) {
        assert!(function.index() < MOST_FUNCTIONS);
        // SAFETY: the table lies in the area that the heap leaves to us.
        unsafe {
            self.heap
                .base()
                .add(TABLE_START as usize)
                .cast::<Code>()
                .add(function.index())
                .write(code)
        }
    }

    /// Calls a function that has native code.
    #[inline(always)]
    pub(crate) fn run_native(&mut self, function: FuncId, mark: Mark) -> Result<Noun, Fault> {
        let (gateway, code) = self.tiers.native(function).expect("the function is native");
        let base = self.heap.base();
        // SAFETY: the compiler's promise. Until it returns, `self` is reached only through the context.
        let product = unsafe {
            let vm = &(*Context::at(base)).vm;
            let outer = vm.replace(self);
            let product = (gateway.enter)(base, code, mark);
            vm.set(outer);
            product
        };
        if product == Noun::NONE {
            Err(self.native_fault.take().unwrap_or(Fault::Exit))
        } else {
            Ok(product)
        }
    }

    /// # Safety
    /// The caller must be a helper that native code called, with the heap's base.
    #[inline(always)]
    unsafe fn behind<'a>(base: *mut u8) -> &'a mut Vm {
        // SAFETY: `run_native` left its borrow there.
        unsafe { &mut *(*Context::at(base)).vm.get() }
    }

    #[inline(always)]
    fn for_native(&mut self, result: Result<Noun, Fault>) -> Noun {
        result.unwrap_or_else(|fault| {
            self.native_fault = Some(fault);
            Noun::NONE
        })
    }
}

/// Makes room, collects if that is due, and runs [`Context::callee`] until it ends or needs native
/// code. Gives its product, a failure, or [`CONTINUE`].
///
/// # Safety
/// Only for native code, whose frame must have nothing live but the arguments.
pub unsafe extern "C" fn resume(base: *mut u8, mark: Mark) -> u64 {
    // SAFETY: the caller's promise.
    let vm = unsafe { Vm::behind(base) };
    let function = FuncId(vm.context().callee.get());
    let room = match vm.context().cramped_at.take() {
        0 => vm.check_room(),
        deepest => vm.make_room(deepest),
    };
    // SAFETY: the caller's promise.
    let ready = room.and_then(|()| unsafe { vm.retain_args(function, mark) });
    let result = match ready.and_then(|()| vm.run_bytecode(function, mark)) {
        Ok(Step::Call(native)) => {
            vm.context().next.set(vm.tiers.native(native).expect("the function is native").1);
            return CONTINUE;
        }
        Ok(Step::Done(product)) => Ok(product),
        Err(fault) => Err(fault),
    };
    vm.for_native(result).bits()
}

/// Collects the frame of a function that is returning `product`. Gives that, or a failure.
///
/// # Safety
/// Only for native code, whose frame must have nothing else live.
pub unsafe extern "C" fn collect(base: *mut u8, mark: Mark, product: Noun) -> Noun {
    let mut roots = [product];
    // SAFETY: the caller's promise.
    let vm = unsafe { Vm::behind(base) };
    // SAFETY: the caller's promise.
    let collected = unsafe { vm.collect(mark, &mut roots) };
    vm.for_native(collected.map(|()| roots[0]))
}

/// Runs a routine on `count` operands. Gives its result, or a failure.
///
/// # Safety
/// Only for native code. The operands must stay where they are until the call returns.
pub unsafe extern "C" fn routine(
    base: *mut u8,
    id: RoutineId,
    operands: *const Noun,
    count: usize,
) -> Noun {
    // SAFETY: the caller's promise.
    let (vm, operands) = unsafe { (Vm::behind(base), std::slice::from_raw_parts(operands, count)) };
    let result = vm.routine(id, operands);
    vm.for_native(result)
}

/// Looks up a memo key of `count` parts. Gives the product, or [`Noun::NONE`].
///
/// # Safety
/// As for [`routine`].
pub unsafe extern "C" fn recall(base: *mut u8, key: *const Noun, count: usize) -> Noun {
    // SAFETY: the caller's promise.
    let (vm, key) = unsafe { (Vm::behind(base), std::slice::from_raw_parts(key, count)) };
    vm.memo.recall(&vm.heap, key).unwrap_or(Noun::NONE)
}

/// Gives 1 if the nouns are equal, and else 0.
///
/// # Safety
/// Only for native code.
pub unsafe extern "C" fn equal(base: *mut u8, a: Noun, b: Noun) -> u64 {
    // SAFETY: the caller's promise.
    unsafe { Vm::behind(base) }.heap.equal(a, b).into()
}
