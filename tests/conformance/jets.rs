//! The jets against the real hoon-138.

mod cases;
mod shapes;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fletch::{Engine, Fault, Noun, Settings, Vm};
use fletch_jets::HOON;
use fletch_vm::{Body, Jet, Refusal};

use self::cases::{Case, cases};
use self::shapes::{Damage, GATES, Maker};
use crate::prelude::{compile, kick};

/// Gives the trap that an arm such as `+tap` makes, which the arm itself kicks at once.
const UNKICKED: &str = "
=/  unkicked
  |=  [door=* pull=*]
  ?>  ?=([%9 @ *] pull)
  =/  arm  .*(door [0 +<.pull])
  ?>  ?=([%7 * %9 %2 %0 %1] arm)
  .*(door +<.arm)
";

/// `[gates cores]`: the lists of [`GATES`], and of the core behind each case.
static LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let list = |items: Vec<&str>| format!("^-  (list)\n:~  {}\n==", items.join("\n"));
    let cases = cases();
    let cores = list(cases.iter().map(|case| &*case.core).collect());
    compile(&format!("{UNKICKED}:-  {}\n{cores}\n", list(GATES.to_vec())))
});

/// A VM that has the library.
struct Machine {
    vm: Vm,
    gates: Vec<Noun>,
    cores: Vec<Noun>,
}

impl Machine {
    fn new(engine: Engine, disabled: &[&str]) -> Machine {
        let disabled = disabled.iter().copied().map(String::from).collect();
        let mut vm = Settings { engine, disabled, ..Settings::default() }.vm().unwrap();
        let library = kick(&mut vm, &LIBRARY);
        let (gates, cores) = vm.heap().cell(library).unwrap();
        let [gates, cores] = [gates, cores].map(|list| vm.heap().items(list).collect());
        Machine { vm, gates, cores }
    }

    /// The core of case `index`, holding the arguments that `seed` stands for.
    fn prepare(&self, index: usize, case: &Case, seed: u64) -> Noun {
        let heap = self.vm.heap();
        // A cell in place of an atom makes `+dec` loop, so only a jet that can be asked first gets one.
        let worst = if pure(case.jet).is_some() { Damage::Graft } else { Damage::Prune };
        let args = Maker::new(heap, &self.gates, seed).arguments(case.shapes, worst);
        case.jet.args.iter().zip(args).fold(self.cores[index], |core, (&axis, arg)| {
            heap.edit(core, Noun::direct(axis), arg).unwrap().expect("the core has that axis")
        })
    }

    fn arguments(&self, jet: &Jet, core: Noun) -> Vec<Noun> {
        jet.args
            .iter()
            .map(|&axis| self.vm.heap().slot(core, Noun::direct(axis)).unwrap())
            .collect()
    }

    /// The product of the core's arm as text, or nothing for a crash.
    fn outcome(&mut self, core: Noun) -> Option<String> {
        match fletch::kick(&mut self.vm, core) {
            Ok(product) => Some(self.vm.heap().print(product, 1 << 20).text),
            Err(crash) if crash.fault == Fault::Exit => None,
            Err(crash) => panic!("{crash}"),
        }
    }

    fn calls(&self, jet: &Jet) -> u64 {
        self.vm.stats().jet_calls.iter().find(|(path, _)| *path == jet.path).map_or(0, |jet| jet.1)
    }
}

fn pure(jet: &Jet) -> Option<fn(&fletch::Heap, &[Noun]) -> fletch_vm::JetResult> {
    if let Body::Pure(run) | Body::Inline(_, run) | Body::Blocks(_, run) = jet.body {
        Some(run)
    } else {
        None
    }
}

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
    let mut jetted = [Engine::Reference, Engine::Jit].map(|engine| Machine::new(engine, &[]));
    for (index, case) in cases().iter().enumerate() {
        let (jet, mut products) = (case.jet, 0);
        let mut plain = Machine::new(Engine::Reference, &[jet.path]);
        let calls_before = jetted[0].calls(jet);
        for seed in 0..case.rounds {
            let core = plain.prepare(index, case, seed);
            let args = plain.arguments(jet, core);
            if pure(jet).is_some_and(|run| run(plain.vm.heap(), &args) == Err(Refusal::Decline)) {
                continue;
            }
            let shown: Vec<_> =
                args.iter().map(|&arg| plain.vm.heap().print(arg, 400).text).collect();
            let expected = plain.outcome(core);
            products += u64::from(expected.is_some());
            for machine in &mut jetted {
                let core = machine.prepare(index, case, seed);
                assert_eq!(machine.outcome(core), expected, "{} on {shown:?}", jet.path);
            }
        }
        assert!(products >= case.rounds / 5, "{} gave only {products} products", jet.path);
        assert!(jetted[0].calls(jet) >= calls_before + products, "{} is not bound", jet.path);
    }
}

/// What each of the traps in `source` gives on a VM with jets, and on one without those `named`.
fn with_and_without(named: &[&str], source: &str) -> [Vec<Result<String, String>>; 2] {
    let jam = compile(source);
    let paths = named.iter().map(|name| cases::jet(name).path.to_owned());
    [Vec::new(), paths.collect()].map(|disabled| {
        let mut vm = Settings { disabled, ..Settings::default() }.vm().unwrap();
        let traps = kick(&mut vm, &jam);
        let traps: Vec<Noun> = vm.heap().items(traps).collect();
        let outcome = |trap| match fletch::kick(&mut vm, trap) {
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
