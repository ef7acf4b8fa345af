//! Everything that needs Nockchain's own Hoon.
//!
//! `NOCKCHAIN_DIR=... cargo test --release --test conformance`

#[path = "../common/built_in.rs"]
mod built_in;
#[path = "../common/corpus.rs"]
mod corpus;
#[path = "../common/editor.rs"]
mod editor;
#[path = "../../examples/fakenet/mod.rs"]
mod fakenet;
#[path = "../common/formulas.rs"]
#[allow(dead_code)]
mod formulas;
#[path = "../common/jets/mod.rs"]
mod jet_checks;
#[path = "../common/server.rs"]
mod server;

mod builds;
mod builtin;
mod compiler;
mod hosting;
mod jets;
mod kernels;
mod lsp;
mod memo_jets;
mod mining;
mod mink;
mod parser;
mod prelude;
mod probes;
mod proofs;
mod roswell;
mod tools;
mod vases;
mod wallet;
mod workloads;
mod zkvm;
