//! The built-in prelude against the real hoon-138.
//!
//! Hinted arms are held to the same jets in both. `builtin.hoon` calls the other arms, and the
//! hinted ones where their jets decline.

use std::collections::BTreeSet;

use fletch::Settings;
use fletch_kernel::Wiring;
use fletch_noun::Noun;

use crate::jet_checks::kick;
use crate::{built_in, prelude};

const SEEDS: u64 = 300;

/// For each seed, the name and outcome of each call. A crash is `0`.
fn outcomes(compile: fn(&str) -> Vec<u8>) -> Vec<(u64, String, String)> {
    let mut vm = Settings::default().vm().unwrap();
    let gate = kick(&mut vm, &compile(include_str!("builtin.hoon")));
    let mut outcomes = Vec::new();
    for seed in 0..SEEDS {
        let calls = fletch_kernel::slam(&mut vm, gate, Noun::direct(seed)).unwrap();
        let heap = vm.heap();
        outcomes.extend(heap.items(calls).map(|call| {
            let (name, outcome) = heap.cell(call).unwrap();
            let name = String::from_utf8(heap.words(name).unwrap().bytes().into()).unwrap();
            (seed, name, heap.print(outcome, 1 << 20).text)
        }));
    }
    outcomes
}

#[test]
fn the_same_calls_give_the_same_results() {
    let [ours, real] = [built_in::compile, prelude::compile].map(outcomes);
    assert_eq!(ours.len(), real.len());
    for (ours, real) in ours.iter().zip(&real) {
        assert_eq!(ours, real);
    }
    let called = BTreeSet::from_iter(real.iter().map(|call| &call.1));
    let answered = real.iter().filter(|call| call.2 != "0").map(|call| &call.1).collect();
    assert_eq!(called, answered, "a call that always crashes shows nothing");
}
