//! One thread's compiler state: a store, and the VM whose code space that is.
#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;
use std::thread::{Builder, Scope, ScopedJoinHandle};

use fletch_vm::Vm;

use crate::Store;

/// The compiler recurses as deep as its input nests. Only what it touches of this is resident.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// What is left for the frames between one check and the next.
const STACK_MARGIN: usize = 8 << 20;

/// A store and a VM that share their interned nouns. It stays on the thread that it was made for.
pub struct Workspace<'a> {
    /// Where the compiler's nouns are.
    pub store: &'a Store,
    /// What runs them.
    pub vm: &'a mut Vm,
    this_thread: PhantomData<*const ()>,
}

impl Workspace<'_> {
    /// Runs `work` on a thread of its own, whose stack is deep enough for the compiler.
    pub fn spawn<'scope, T: Send + 'scope>(
        scope: &'scope Scope<'scope, '_>,
        vm: &'scope mut Vm,
        work: impl FnOnce(Workspace) -> T + Send + 'scope,
    ) -> io::Result<ScopedJoinHandle<'scope, T>> {
        Builder::new().name("fletch-compile".into()).stack_size(STACK_BYTES).spawn_scoped(
            scope,
            move || {
                // SAFETY: the store is dropped on this thread before the VM can leave it, and it borrows
                // only from interned nouns, which are never collected.
                let store = Store::new(unsafe { vm.heap().alias() }, STACK_BYTES - STACK_MARGIN);
                work(Workspace { store: &store, vm, this_thread: PhantomData })
            },
        )
    }

    /// The same, waiting for the result.
    pub fn run<T: Send>(vm: &mut Vm, work: impl FnOnce(Workspace) -> T + Send) -> io::Result<T> {
        std::thread::scope(|scope| {
            let finished = Workspace::spawn(scope, vm, work)?.join();
            Ok(finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}
