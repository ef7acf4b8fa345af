//! SSA to native code through Cranelift, for x86-64 and AArch64.
//!
//! A worker thread compiles hot functions to bytes. The VM's own thread copies them into place at
//! a moment when no native code is running, so no page is ever both writable and executable.

mod abi;
mod arithmetic;
mod assembler;
mod compiler;
mod executable;
mod field;
mod lower;
mod queue;
mod stubs;
mod track;
mod wide;

pub use compiler::Cranelift;
