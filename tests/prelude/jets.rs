//! Each hinted arm has a jet, and computes what the jet does.

use fletch_compiler::prelude::PRELUDE;
use fletch_noun::Noun;
use fletch_vm::Vm;

use crate::formulas::Generator;
use crate::jet_checks::cases::{Case, cases, jet};
use crate::{assert_is, boot, built_in, jet_checks, show};

/// The hinted cores that only hold arms.
const PARENTS: [&str; 8] = ["k.138", "one", "two", "tri", "qua", "pen", "in", "by"];

/// These run whole computations, so they have no case.
const VIRTUALISERS: [&str; 3] = ["mink", "mole", "mule"];

/// The label of each hinted arm, in order.
fn hinted_labels() -> Vec<&'static str> {
    let hints = ["~/", "~%"].into_iter().flat_map(|rune| PRELUDE.split(rune).skip(1));
    let labels = hints.map(|hint| {
        let label = hint.trim_start_matches([' ', '(']).strip_prefix('%').unwrap();
        label.split_whitespace().next().unwrap()
    });
    let mut labels: Vec<_> = labels.filter(|label| !PARENTS.contains(label)).collect();
    labels.sort();
    labels
}

fn hinted_cases() -> Vec<Case> {
    let labels = hinted_labels();
    let is_hinted = |case: &Case| {
        let mut path = case.jet.path.rsplit('/');
        labels.contains(&path.next().unwrap()) && path.all(|parent| PARENTS.contains(&parent))
    };
    cases().into_iter().filter(is_hinted).collect()
}

#[test]
fn every_hinted_arm_is_tested() {
    let mut paths: Vec<_> = hinted_cases().iter().map(|case| case.jet.path).collect();
    paths.sort();
    paths.dedup();
    let labels = paths.iter().map(|path| path.rsplit('/').next().unwrap());
    let mut tested: Vec<_> = labels.chain(VIRTUALISERS).collect();
    tested.sort();
    assert_eq!(tested, hinted_labels());
}

#[test]
fn every_jet_binds_and_agrees_with_its_nock() {
    jet_checks::assert_agreement(&hinted_cases(), built_in::compile);
}

/// The gate `source` in a VM with every jet, and in one without those `named`.
fn with_and_without(named: &[&str], source: &str) -> [(Vm, Noun); 2] {
    let paths = Vec::from_iter(named.iter().map(|name| jet(name).path));
    [boot(source, &[]), boot(source, &paths)]
}

fn call((vm, gate): &mut (Vm, Noun), sample: &str) -> String {
    let sample = vm.heap().parse(sample).unwrap();
    let product = fletch_kernel::slam(vm, *gate, sample).unwrap();
    show(vm.heap(), product)
}

fn has_run(vm: &Vm, name: &str) -> bool {
    vm.stats().jet_calls.iter().any(|&(path, _)| path == jet(name).path)
}

/// Each formula is run on `[1 2]`.
const ODD_FORMULAS: &str = "5 [0 0] [0 4] [0 1 1] [2 5] [4 0 1] [5 0] [6 [1 2] [1 3] 1 4] \
    [6 [1 0] [1 3] 5] [9 0 0 1] [9 [1 1] 0 1] [10 [0 1 3] 0 1] [10 [1 1 3] 0 1] [10 [4 1 3] 0 1] \
    [10 2 0 1] [11 %spot 0 0] [11 [%spot 0 0] 1 3] [11 [%hand 0 2] 11 [%lose 0 3] 0 0] \
    [11 [%other 0 2] 0 0] [11 [[1 2] 0 2] 1 3] [12 [1 7] 1 0] [12 [1 7] 1 1] [12 [1 7] 1 2] \
    [12 5] [13 0 1] [[0 2] 5] [[12 [1 7] 1 0] 0 0] [5 [12 [1 7] 1 0] 0 0]";

#[test]
fn mink_agrees_with_its_jet() {
    let [mut jetted, mut plain] = with_and_without(
        &["mink"],
        "|=(code=^ (mink code |=([a=* b=*] ?+(b ``[a b] %0 ~, %1 [~ ~]))))\n",
    );
    let odd = jetted.0.heap().parse(&format!("[{ODD_FORMULAS} 0]")).unwrap();
    let odd = jetted.0.heap().items(odd).map(|formula| show(jetted.0.heap(), formula));
    let odd: Vec<_> = odd.map(|formula| format!("[[1 2] {formula}]")).collect();
    let seeded = (0..300).map(|seed| {
        let mut generator = Generator::new(seed, false);
        let formula = generator.formula();
        format!("[{} {formula}]", generator.subject())
    });
    for code in odd.into_iter().chain(seeded) {
        assert_eq!(call(&mut plain, &code), call(&mut jetted, &code), "{code}");
    }
    assert!(has_run(&jetted.0, "mink") && !has_run(&plain.0, "mink"));
}

#[test]
fn mole_and_mule_agree_with_their_jets() {
    let [mut jetted, mut plain] = with_and_without(
        &["mole", "mule"],
        "|=  n=*
        =/  work  |.(~|([%given n] (sub 1 ;;(@ n))))
        [(mole work) (mule work) (mule |.([(mule work) (mole work) (work)])) (mack n 0 2)]\n",
    );
    for sample in ["0", "1", "2", "[1 2]"] {
        assert_eq!(call(&mut plain, sample), call(&mut jetted, sample), "{sample}");
    }
    assert!(has_run(&jetted.0, "mole") && has_run(&jetted.0, "mule"));
}

#[test]
fn arithmetic_rests_on_no_jet() {
    let families: Vec<_> = fletch_jets::HOON.iter().map(|family| family.name).collect();
    let source = "[(dvr 100 7) (sqt 50) (mix 12 10) (mat 2) (peg 3 6)]\n";
    let (vm, product) = boot(source, &families);
    assert_is(vm.heap(), product, "[[14 2] [7 1] 6 [6 36] 14]");
    assert_eq!(vm.stats().jet_calls, []);
}
