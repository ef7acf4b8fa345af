//! The JIT, as the VM sees it.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::time::Duration;

use fletch_noun::{Mark, Noun};
use fletch_ska::FuncId;
use fletch_ska::ssa::Function;
use fletch_vm::NativeCompiler;
use fletch_vm::native::{Code, Gateway};
use rustc_hash::FxHashMap;

use crate::executable::Executable;
use crate::queue::Queue;

/// Cranelift's stack use grows with the function.
const WORKER_STACK: usize = 64 << 20;

/// A [`NativeCompiler`] built on Cranelift. It costs nothing until a function gets hot. Where
/// threads or executable memory cannot be had, it compiles nothing.
#[derive(Default)]
pub struct Cranelift {
    started: bool,
    /// Present while compilation is possible.
    queue: Option<Arc<Queue>>,
    executable: Option<Executable>,
    gateway: Option<Gateway>,
    time: Duration,
    /// Present if they are wanted.
    listings: Option<FxHashMap<FuncId, String>>,
}

impl Cranelift {
    /// A compiler for one VM.
    pub fn new() -> Cranelift {
        Cranelift::default()
    }

    fn start(&mut self) -> std::io::Result<()> {
        self.executable = Some(Executable::new()?);
        let queue = Arc::<Queue>::default();
        let (worker, lists) = (queue.clone(), self.listings.is_some());
        std::thread::Builder::new()
            .name("fletch-jit".into())
            .stack_size(WORKER_STACK)
            .spawn(move || worker.work(lists))?;
        self.queue = Some(queue);
        Ok(())
    }

    fn stop(&mut self) {
        self.queue.take().inspect(|queue| queue.close());
    }
}

// SAFETY: `lower` and `stubs` keep to the contract, and `executable` lives as long as `self`.
unsafe impl NativeCompiler for Cranelift {
    fn prepare(&mut self) {
        if !std::mem::replace(&mut self.started, true) {
            self.start().ok();
        }
    }

    fn submit(&mut self, function: Function) {
        self.prepare();
        self.queue.as_ref().inspect(|queue| queue.submit(function));
    }

    fn hurry(&mut self, function: FuncId) {
        self.queue.as_ref().inspect(|queue| queue.hurry(function));
    }

    fn install(&mut self, wait: bool) -> Vec<(FuncId, Code)> {
        let output = self.queue.as_ref().and_then(|queue| queue.take(wait));
        let Some((output, executable)) = output.zip(self.executable.as_mut()) else {
            return Vec::new();
        };
        // SAFETY: the VM runs none of our code during this call.
        if unsafe { executable.append(&output.bytes) }.is_err() {
            self.stop();
            return Vec::new();
        }
        self.time += output.time;
        if let Some(listings) = &mut self.listings {
            listings.extend(output.listings);
        }
        self.gateway = output.stubs.map(|stubs| Gateway {
            // SAFETY: the stub was assembled with this signature.
            enter: unsafe {
                std::mem::transmute::<Code, unsafe extern "C" fn(*mut u8, Code, Mark) -> Noun>(
                    executable.address(stubs.enter),
                )
            },
            leave: executable.address(stubs.leave),
        });
        output
            .functions
            .into_iter()
            .map(|(function, place)| (function, executable.address(place)))
            .collect()
    }

    fn gateway(&self) -> Option<Gateway> {
        self.gateway
    }

    fn time(&self) -> Duration {
        self.time
    }

    fn end(&self) -> Option<Code> {
        self.executable.as_ref().map(Executable::end)
    }

    fn keep_listings(&mut self) {
        self.listings = Some(FxHashMap::default());
    }

    fn listing(&self, function: FuncId) -> Option<&str> {
        self.listings.as_ref()?.get(&function).map(String::as_str)
    }
}

impl Drop for Cranelift {
    fn drop(&mut self) {
        self.stop();
    }
}
