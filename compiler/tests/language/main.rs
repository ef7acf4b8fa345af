//! Parsing, macro expansion and diagnostics, on Hoon of our own.

mod desugar;
mod diagnostics;
mod difference;
mod forks;
mod parse;

use fletch_compiler::parse::Dialect;
use fletch_compiler::ut::Ut;
use fletch_compiler::{Result, Store, Workspace};
use fletch_vm::{Config, Vm};

fn with_compiler<T: Send>(test: impl FnOnce(&mut Ut) -> T + Send) -> T {
    let mut vm = Vm::new(Config::default()).unwrap();
    Workspace::run(&mut vm, |workspace| test(&mut Ut::new(workspace, None, &[]))).unwrap()
}

/// The tree of `text`, with spots if it is given a file name.
fn ream(store: &Store, file: Option<&str>, text: impl AsRef<[u8]>) -> Result {
    let dialect =
        Dialect { path: store.noun([file.unwrap_or("")]), debug: file.is_some(), docs: false };
    fletch_compiler::parse::ream(store, text.as_ref(), dialect)
}
