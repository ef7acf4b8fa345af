//! Which of the machine's means a computation may use. No choice changes a result.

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
