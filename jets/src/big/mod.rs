//! Arithmetic on long numbers, which are little-endian words.
//!
//! Only multiplication has methods for each size. Division, roots and decimal digits are all
//! reduced to it, so each costs a few multiplications and can be interrupted between them.

mod decimal;
mod divide;
mod multiply;
mod root;

pub use decimal::DIGITS_IN_WORD;
pub use divide::RecentDivisors;
use fletch_noun::{Heap, OutOfMemory};
use fletch_vm::Vm;
use fletch_zk::Vectors;

use crate::limits::afford;
use crate::x86::{Adx, Ifma};
use crate::zkvm::tuning;

/// A bound on the memory that an operation takes, as a multiple of its operands' size.
pub const WORKING_SPACE: u64 = 10;

/// The means that an operation may use. No choice changes a result.
#[derive(Clone, Copy)]
pub struct Means {
    vectors: Vectors,
    adx: Option<Adx>,
    ifma: Option<Ifma>,
}

impl Means {
    /// What any processor has.
    pub const PORTABLE: Means = Means { vectors: Vectors::Portable, adx: None, ifma: None };

    /// What the processor has, and the switches of `vm` allow.
    #[inline]
    pub fn of(vm: &Vm) -> Means {
        let vectors = tuning(vm).vectors;
        let adx = Adx::find().filter(|_| vectors > Vectors::Portable);
        Means { vectors, adx, ifma: Ifma::find().filter(|_| vectors == Vectors::Avx512) }
    }

    /// A calculator that keeps to the memory limit of `heap`, and notices its interrupts.
    #[inline]
    pub fn on(self, heap: &Heap) -> Calculator<'_> {
        Calculator { heap, means: self }
    }
}

/// The operations. Their operands may have high zeros, unless they say otherwise.
#[derive(Clone, Copy)]
pub struct Calculator<'heap> {
    heap: &'heap Heap,
    means: Means,
}

impl Calculator<'_> {
    /// Fails unless there is working space for operands of so many words.
    fn afford(self, words: usize) -> Result<(), OutOfMemory> {
        afford(self.heap, words as u64, 8 * WORKING_SPACE)
    }
}
