//! Everything that needs Nockchain's own Hoon.
//!
//! `NOCKCHAIN_DIR=... cargo test --release --test conformance`

#[path = "../common/corpus.rs"]
mod corpus;

mod builds;
mod jets;
mod kernels;
mod prelude;
mod probes;
mod workloads;
