//! Which of the machine's means a computation may use. No choice changes a result.

use rayon::prelude::*;

/// The widest vector instructions that may be used, where the processor has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vectors {
    /// None.
    Portable,
    /// Four words at a time.
    Avx2,
    /// Eight words at a time.
    #[default]
    Avx512,
}

/// What a large computation may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// The vector instructions.
    pub vectors: Vectors,
    /// Whether it may be shared among threads.
    pub threads: bool,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning { vectors: Vectors::default(), threads: true }
    }
}

impl Tuning {
    /// Does `work` on each of `jobs`, on several threads if their `size`, in field elements, is
    /// enough to repay waking those.
    pub fn share<Job: Send>(
        self,
        size: usize,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job) + Send + Sync,
    ) {
        if self.threads && size >= 1 << 16 {
            Vec::from_iter(jobs).into_par_iter().for_each(work);
        } else {
            jobs.for_each(work);
        }
    }
}
