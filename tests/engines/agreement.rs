//! Random formulas give the same product, or the same crash and trace, and print the same.
//!
//! `FLETCH_SEEDS` makes each test try that many.

use std::ops::Range;

use fletch::Engine;
use fletch_vm::SWITCHES;

use crate::formulas::Generator;
use crate::machine::{Machine, Outcome};

fn seed_count(usual: u64) -> u64 {
    std::env::var("FLETCH_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// What `oracle` gives, which each of `machines` must give too.
#[track_caller]
pub fn compare(
    oracle: &mut Machine,
    machines: &mut [Machine],
    subject: &str,
    formula: &str,
) -> Outcome {
    let expected = oracle.run(subject, formula);
    for machine in machines {
        assert_eq!(
            machine.run(subject, formula),
            expected,
            "{}: {subject} {formula}",
            machine.name
        );
    }
    expected
}

fn agree(machines: &mut [Machine], seeds: Range<u64>) {
    let count = seed_count(seeds.end - seeds.start);
    let mut oracle = Machine::new(Engine::Reference, |_| {});
    let (mut products, mut traces) = (0, 0);
    for seed in seeds.start..seeds.start + count {
        let mut generator = Generator::new(seed, true);
        let formula = generator.formula();
        for subject in [(); 3].map(|()| generator.subject()) {
            let expected = compare(&mut oracle, machines, &subject, &formula);
            products += u64::from(expected.result.is_ok());
            traces += u64::from(expected.result.as_ref().is_err_and(|(_, trace)| trace != "0"));
        }
    }
    assert!(products > count && traces > count / 10, "{products} products and {traces} traces");
}

#[test]
fn bytecode() {
    agree(
        &mut [Machine::eager(Engine::Bytecode, |_| {}), Machine::new(Engine::Bytecode, |_| {})],
        0..3000,
    );
}

#[test]
fn native_code_from_the_first_call() {
    let mut machines = [Machine::eager(Engine::Jit, |_| {})];
    agree(&mut machines, 1_000_000..1_000_600);
    assert!(machines[0].vm.stats().native_functions > 600);
}

#[test]
fn tiers_that_change_in_the_middle_of_loops() {
    let mut machines = [true, false].map(|background| {
        Machine::new(Engine::Jit, |config| {
            config.jit_threshold = 3;
            config.stress = !background;
            config.disabled.extend((!background).then(|| "background-jit".into()));
        })
    });
    agree(&mut machines, 2_000_000..2_000_600);
    assert!(machines[1].vm.stats().native_functions > 100);
}

#[test]
fn collection_at_every_safe_point() {
    let mut machines = [Engine::Reference, Engine::Bytecode, Engine::Jit]
        .map(|engine| Machine::eager(engine, |config| config.stress = true));
    agree(&mut machines, 3_000_000..3_000_500);
    assert!(machines.iter().all(|machine| machine.counter("collections") > 2000));
}

/// The formulas' jets have stand-ins for their Nock, so those stay on.
#[test]
fn each_optimisation_off() {
    let switches = SWITCHES.into_iter().filter(|&switch| switch != "jets");
    let machines = switches.map(|switch| {
        Machine::eager(Engine::Bytecode, |config| config.disabled.push(switch.into()))
    });
    agree(&mut Vec::from_iter(machines), 4_000_000..4_000_500);
}

#[test]
fn code_that_is_being_profiled() {
    let mut machines = [Engine::Reference, Engine::Bytecode, Engine::Jit]
        .map(|engine| Machine::eager(engine, |config| config.profile = true));
    agree(&mut machines, 5_000_000..5_000_300);
}

#[test]
fn inline_arithmetic_and_its_jets() {
    let [mut oracle, mut machines @ ..] = Machine::each_engine();
    for seed in 0..1000 {
        let mut generator = Generator::new(seed, true);
        let formula = generator.arithmetic_formula();
        for subject in [(); 20].map(|()| generator.subject()) {
            compare(&mut oracle, &mut machines, &subject, &formula);
        }
    }
    assert!(machines[1].counter("jet_calls") < oracle.counter("jet_calls") * 3 / 4);
}

#[test]
fn arithmetic_on_wide_words_and_its_jets() {
    let mut oracle = Machine::new(Engine::Reference, |_| {});
    let mut machines = [None, Some("wide-words".to_owned())].map(|off| {
        Machine::eager(Engine::Jit, |config| {
            config.jit_threshold = 16;
            config.disabled.extend(off.into_iter().chain(["background-jit".into()]));
        })
    });
    for seed in 0..seed_count(300) {
        let mut generator = Generator::new(seed, true);
        let formula = generator.arithmetic_loop();
        for subject in [(); 30].map(|()| generator.subject()) {
            compare(&mut oracle, &mut machines, &subject, &formula);
        }
    }
    let [wide, narrow] = machines.map(|machine| machine.counter("jet_calls"));
    assert!(wide < narrow * 9 / 10, "{wide} jet calls, against {narrow}");
}
