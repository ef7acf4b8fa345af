//! The built-in prelude, its kernel wrapper and the examples. Nothing needs a Nockchain checkout.

#[path = "../common/built_in.rs"]
mod built_in;
#[allow(dead_code)]
#[path = "../common/formulas.rs"]
mod formulas;
#[path = "../common/jets/mod.rs"]
mod jet_checks;

mod jets;
mod printing;
mod programs;
mod wrapper;

use fletch::Settings;
use fletch_kernel::Wiring;
use fletch_noun::{Heap, Noun};
use fletch_vm::{Config, Vm};

/// A silent VM without the jets that are `disabled`, and the product of `source` in it.
fn boot(source: &str, disabled: &[&str]) -> (Vm, Noun) {
    let disabled = disabled.iter().copied().map(String::from).collect();
    let config = Settings { disabled, ..Settings::default() }.config();
    let mut vm = Vm::new(Config { console: Box::new(()), ..config }).unwrap();
    let product = jet_checks::kick(&mut vm, &built_in::compile(source));
    (vm, product)
}

/// The text of a file in this repository.
fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn show(heap: &Heap, noun: Noun) -> String {
    heap.print(noun, 1 << 20).text
}

/// Asserts that `noun` is the one that `text` spells.
#[track_caller]
fn assert_is(heap: &Heap, noun: Noun, text: &str) {
    assert_eq!(show(heap, noun), show(heap, heap.parse(text).unwrap()), "it should be {text}");
}
