//! The jets against the real hoon-138.

use std::collections::BTreeSet;

use fletch::{Fault, Settings};
use fletch_jets::HOON;
use fletch_kernel::Wiring;
use fletch_noun::Noun;
use fletch_vm::Body;

use crate::jet_checks::cases::{self, cases};
use crate::jet_checks::{assert_agreement, kick};
use crate::prelude::compile;

#[test]
fn every_jet_has_a_case() {
    // These run or remember whole computations, and have tests of their own.
    let elsewhere = ["mink", "mole", "mule"];
    let jets = HOON.iter().flat_map(|family| family.jets);
    let untested: BTreeSet<_> = jets
        .filter(|jet| !matches!(jet.body, Body::Memo { .. }))
        .filter(|jet| !elsewhere.iter().any(|name| jet.path.ends_with(name)))
        .map(|jet| jet.path)
        .collect();
    let tested = cases().iter().map(|case| case.jet.path).collect();
    assert_eq!(untested.difference(&tested).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn every_jet_binds_and_agrees_with_its_nock() {
    assert_agreement(&cases(), compile);
}

/// What each of the traps in `source` gives on a VM with jets, and on one without those `named`.
fn with_and_without(named: &[&str], source: &str) -> [Vec<Result<String, String>>; 2] {
    let jam = compile(source);
    let paths = named.iter().map(|name| cases::jet(name).path.to_owned());
    [Vec::new(), paths.collect()].map(|disabled| {
        let mut vm = Settings { disabled, ..Settings::default() }.vm().unwrap();
        let traps = kick(&mut vm, &jam);
        let traps: Vec<Noun> = vm.heap().items(traps).collect();
        let outcome = |trap| match fletch_kernel::kick(&mut vm, trap) {
            Ok(product) => Ok(vm.heap().print(product, 1000).text),
            Err(crash) => Err(crash.to_string()),
        };
        traps.into_iter().map(outcome).collect()
    })
}

fn traps<'a>(expressions: impl Iterator<Item = &'a str>) -> String {
    format!(
        ":~  {}\n==\n",
        Vec::from_iter(expressions.map(|hoon| format!("|.({hoon})"))).join("\n")
    )
}

#[test]
fn calls_that_other_runtimes_get_wrong_give_the_hoons_answer() {
    let answers = [
        ("dor", "(dor [[1 +(1)] 4] [[1 2] 3])", "1"),
        ("fitz", "[(fitz 'udD' 'udE') (fitz 'uAD' 'uBD') (fitz 'D' 'tD')]", "[1 1 0]"),
        ("mug", "(mug 0x6ddb.5cd6)", "69848810"),
        ("find", "(find ~[[1 +(1)]] ~[[0 0] [1 2]])", "[0 1]"),
        ("mul", "=((mul 7 1.317.624.576.693.539.401) 0x7fff.ffff.ffff.ffff)", "0"),
        ("rev", "(rev 7 1 1)", "1"),
        ("weld", "(slum weld [1 ~] [2 3])", "[1 2 3]"),
        ("scag", "(scag (bex 80) `(list)`~[1 2])", "[1 2 0]"),
        ("just/fun", "p:((just (bex 80)) [1 1] (bex 80) ~)", "[1 2]"),
        ("mask/fun", "p:((mask (bex 80) ~) [1 1] (bex 80) ~)", "[1 2]"),
    ];
    let names = answers.map(|answer| answer.0);
    for outcomes in with_and_without(&names, &traps(answers.iter().map(|answer| answer.1))) {
        assert_eq!(outcomes, answers.map(|answer| Ok(answer.2.to_owned())));
    }
}

#[test]
fn bend_follows_its_source_where_the_compiler_dropped_a_branch() {
    let parser = ";~((bend |=([@ @] `(unit @)`~)) low low)";
    let calls = format!("(levy (gulf 1 2.000) |=(@ =('a' (wonk ({parser} [1 1] \"ab\")))))");
    let [jetted, plain] = with_and_without(&["bend/fun"], &traps([&*calls].into_iter()));
    assert_eq!(jetted, [Ok("0".to_owned())]);
    assert!(plain[0].is_err());
}

#[test]
fn a_jet_does_not_turn_an_endless_arm_into_a_crash_that_can_be_caught() {
    let jam = compile("|.((mule |.((rip [0 0] 1))))\n");
    let mut vm = Settings { memory: Some(64 << 20), ..Settings::default() }.vm().unwrap();
    let trap = kick(&mut vm, &jam);
    assert_eq!(fletch_kernel::kick(&mut vm, trap).unwrap_err().fault, Fault::OutOfMemory);
}

#[test]
fn a_failing_jet_leaves_the_hoons_own_trace() {
    let failures = [
        ("dec", "(dec 0)", "decrement-underflow"),
        ("sub", "(sub 2 3)", "subtract-underflow"),
        ("sub", "(sub 2.000 3.000)", "subtract-underflow"),
        ("div", "(div 1 0)", "divide-by-zero"),
        ("mod", "(mod 1 0)", "divide-by-zero"),
        ("dvr", "(dvr 1 0)", "divide-by-zero"),
        ("snag", "(snag 2 `(list)`~[1 2])", "snag-fail"),
        ("muk", "(muk 0 1 0x100)", "subtract-underflow"),
        ("muk", "(muk 0 8 1)", "snag-fail"),
    ];
    let names = failures.map(|failure| failure.0);
    let [jetted, plain] =
        with_and_without(&names, &traps(failures.iter().map(|failure| failure.1)));
    assert_eq!(jetted, plain);
    for (outcome, (_, hoon, message)) in jetted.iter().zip(failures) {
        assert!(
            outcome.as_ref().is_err_and(|trace| trace.contains(message)),
            "{hoon}: {outcome:?}"
        );
    }
}

/// Each arm calls itself on the rest of the list, where its jet must not read all of that again.
#[test]
fn a_long_improper_list_is_read_once() {
    let failures = [
        ("welp", "(slum welp LIST ~)"),
        ("zing", "(slum zing LIST)"),
        ("snip", "(slum snip LIST)"),
        ("rear", "(slum rear LIST)"),
        ("rap", "(slum rap 3 LIST)"),
        ("can", "(slum can 3 LIST)"),
    ];
    let calls = failures.map(|(name, call)| {
        let item = if name == "can" { "[1 1]" } else { "~" };
        let list = format!("(slum weld (reap 100.000 {item}) 7)");
        format!("(mole |.({}))", call.replace("LIST", &list))
    });
    let source = traps(calls.iter().map(String::as_str));
    for outcomes in with_and_without(&failures.map(|failure| failure.0), &source) {
        assert_eq!(outcomes, failures.map(|_| Ok("0".to_owned())));
    }
}
