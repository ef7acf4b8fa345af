//! Hoon's compiler with the native one behind it, against the same without.

use std::sync::LazyLock;
use std::time::Duration;

use fastrand::Rng;
use fletch::Settings;
use fletch_noun::{Heap, Noun};
use fletch_vm::Vm;

use super::molds::Mold;
use super::programs::Programs;
use super::{mutations, oracle, real_programs, seeds};
use crate::prelude;

/// The gates of `jets.hoon` that take any text, and the others.
const ON_TEXT: usize = 6;
const MINT_ANYTHING: usize = 6;
const TYPE_AND_TREE: usize = 7;
const CYCLES: usize = 8;

const SUBJECTS: [&str; 3] = ["?:(& [%a 1] ~)", "=>([a=1 b='b'] |=(c=@ [a c]))", "[a=1 |.(2)]"];
const USES: [&str; 5] = [".", "[. 1]", "?@(. 1 2)", "=/(x=* . ^-(* [x %y]))", "|=(x=@ [+> +(x)])"];

struct Machine {
    vm: Vm,
    gates: Vec<Noun>,
}

impl Machine {
    fn new(mut vm: Vm) -> Machine {
        static JAM: LazyLock<Vec<u8>> =
            LazyLock::new(|| prelude::compile(include_str!("jets.hoon")));
        let gates = prelude::kick(&mut vm, &JAM);
        Machine { gates: vm.heap().items(gates).collect(), vm }
    }

    fn with_and_without() -> [Machine; 2] {
        let settings = Settings { memory: Some(2 << 30), ..Settings::default() };
        [prelude::quiet(settings), prelude::quiet_vm(2 << 30)].map(Machine::new)
    }

    fn slam(&mut self, gate: usize, sample: impl FnOnce(&Heap) -> Noun) -> Noun {
        let sample = sample(self.vm.heap());
        fletch_kernel::slam(&mut self.vm, self.gates[gate], sample).unwrap()
    }

    /// The mug of the product and how it starts, unless it seems that there will be none.
    fn outcome(
        &mut self,
        gate: usize,
        sample: impl FnOnce(&Heap) -> Noun,
    ) -> Option<(u32, String)> {
        let (gate, sample) = (self.gates[gate], sample(self.vm.heap()));
        let slam = |vm: &mut Vm| fletch_kernel::slam(vm, gate, sample).ok();
        let product = oracle::within(Duration::from_millis(250), &mut self.vm, |vm| vm, slam)?;
        Some((self.vm.heap().mug(product), self.vm.heap().print(product, 200).text))
    }

    fn type_and_tree(&mut self, text: &str) -> (Noun, Noun) {
        let unit = self.slam(TYPE_AND_TREE, |heap| heap.atom_from_bytes(text.as_bytes()).unwrap());
        self.vm.heap().cell(self.vm.heap().tail(unit).unwrap()).unwrap()
    }

    fn calls(&self, label: &str) -> u64 {
        let calls = self.vm.stats().jet_calls;
        calls.iter().filter(|(path, _)| path.ends_with(label)).map(|jet| jet.1).sum()
    }
}

fn generated(seed: u64) -> String {
    let mut programs = Programs { rng: Rng::with_seed(seed), scope: Vec::new() };
    let mold = Mold::random(&mut programs.rng, 2);
    programs.expression(&mold, 2)
}

#[test]
fn products_and_traces_are_the_same() {
    let (mut machines, real) = (Machine::with_and_without(), real_programs());
    let mutated = |seed| {
        let mut rng = Rng::with_seed(seed);
        mutations::mutate(&real[rng.usize(..real.len())], &mut rng)
    };
    let odd =
        ["", " 1", "1\n\n", "\n1 ::é\n", "1\r\n", "'\u{0}'", "^~(~&(%once 1))", "^~(.^(@ /a))"];
    let texts = seeds(30).flat_map(|seed| [generated(seed), mutated(seed)]);
    let mut verdicts = [0, 0];
    for text in texts.chain(odd.map(String::from)) {
        for gate in 0..ON_TEXT {
            let cord = |heap: &Heap| heap.atom_from_bytes(text.as_bytes()).unwrap();
            let [native, real] = machines.each_mut().map(|machine| machine.outcome(gate, cord));
            let Some((native, real)) = native.zip(real) else { break };
            assert_eq!(native, real, "gate {gate} on {text}");
            verdicts[usize::from(real.1.starts_with("[0 "))] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
    for label in ["pen/vest", "pen/rain", "ut/play", "ut/nest"] {
        assert!(machines[0].calls(label) > 40 && machines[1].calls(label) == 0, "{label}");
    }
    assert!(machines[0].calls("ut/mint") < machines[1].calls("ut/mint"));
}

/// `noun`, with one part replaced by a small atom or by another part.
fn damaged(heap: &Heap, noun: Noun, rng: &mut Rng) -> Noun {
    let mut part = || {
        let (mut axis, mut part) = (1, noun);
        while let Some(halves) = heap.cell(part).filter(|_| axis < 1 << 40 && rng.u8(..8) > 0) {
            axis = 2 * axis + rng.u64(..2);
            part = if axis % 2 == 0 { halves.0 } else { halves.1 };
        }
        (Noun::direct(axis), part)
    };
    let ((axis, _), (_, other)) = (part(), part());
    let graft = if rng.bool() { other } else { Noun::direct(rng.u64(..3)) };
    heap.edit(noun, axis, graft).unwrap().unwrap()
}

#[test]
fn what_is_not_a_type_or_a_tree_is_left_to_the_hoon() {
    let mut machines = Machine::with_and_without().map(|mut machine| {
        let subjects = SUBJECTS.map(|text| machine.type_and_tree(text).0);
        let hoons = USES.map(|text| machine.type_and_tree(text).1);
        (machine, subjects, hoons)
    });
    let mut verdicts = [0, 0];
    for seed in seeds(300) {
        let [native, real] = machines.each_mut().map(|(machine, subjects, hoons)| {
            let rng = &mut Rng::with_seed(seed);
            let (subject, hoon) = (rng.choice(*subjects).unwrap(), rng.choice(*hoons).unwrap());
            machine.outcome(MINT_ANYTHING, |heap| {
                damaged(heap, heap.cons(subject, hoon).unwrap(), rng)
            })
        });
        let Some((native, real)) = native.zip(real) else { continue };
        assert_eq!(native, real, "seed {seed}");
        verdicts[usize::from(real.1 == "0")] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn compiling_leaves_nothing_in_the_code_space() {
    let [mut machine, _] = Machine::with_and_without();
    let mut cycle = |cycles: u64| {
        let sum = machine.slam(CYCLES, |_| Noun::direct(cycles));
        assert_eq!(sum, Noun::direct(cycles * (cycles + 1) / 2 + 3 * cycles));
        [machine.vm.heap().interned_bytes(), machine.vm.heap().budget().peak()]
    };
    let (before, after) = (cycle(999), cycle(999));
    assert!(
        after[0] - before[0] < 256 << 10 && after[1] - before[1] < 16 << 20,
        "{before:?} {after:?}"
    );
}
