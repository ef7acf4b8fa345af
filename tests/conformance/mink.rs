//! The engines against hoon-138's own `+mink`, and the jets of its family against their Hoon.

use fletch::{Engine, Settings};
use fletch_kernel::Wiring;
use fletch_vm::Vm;

use crate::formulas::Generator;
use crate::prelude::{compile, kick};

/// The jam of what the jammed `gate` gives for each sample.
fn products(engine: Engine, disabled: &str, gate: &[u8], samples: &[String]) -> Vec<Vec<u64>> {
    let mut config =
        Settings { engine, disabled: vec![disabled.into()], ..Settings::default() }.config();
    (config.console, config.jit_threshold) = (Box::new(()), 2);
    let mut vm = Vm::new(config).unwrap();
    let gate = kick(&mut vm, gate);
    let product = |sample: &String| {
        let sample = vm.heap().parse(sample).unwrap();
        let product = fletch_kernel::slam(&mut vm, gate, sample).unwrap();
        vm.heap().jam(product).unwrap()
    };
    samples.iter().map(product).collect()
}

fn jets_agree_with_hoon(source: &str, samples: &[String]) {
    let gate = compile(source);
    let expected = products(Engine::Jit, "virtualisation", &gate, samples);
    for engine in [Engine::Reference, Engine::Bytecode, Engine::Jit] {
        let actual = products(engine, "interpret-first", &gate, samples);
        let differing = (0..samples.len()).find(|&index| actual[index] != expected[index]);
        assert_eq!(differing.map(|index| &samples[index]), None, "{engine:?}");
    }
}

#[test]
fn random_formulas_give_the_tones_that_hoon_gives() {
    let sample = |seed| {
        let mut generator = Generator::new(seed, false);
        format!("[{} {} {}]", seed % 3, generator.subject(), generator.formula())
    };
    let source = "|=  [answer=@ subject=* formula=*]\n\
                  %+  mink  [subject formula]\n\
                  |=(question=^ ?+(answer ``question %0 ~, %1 `~))\n";
    jets_agree_with_hoon(source, &Vec::from_iter((0..3000).map(sample)));
}

#[test]
fn traces_are_rendered_as_hoon_renders_them() {
    let source = "|=  [depth=@ hint=*]\n\
                  =/  again  [%6 [%5 [%1 depth] %0 3] [%0 0] %11 hint %9 2 [%0 2] %4 %0 3]\n\
                  =/  work  |.(.*([again 0] [%9 2 %0 1]))\n\
                  [(mule work) (mole work) (mule |.(depth)) (mole |.(depth))]\n";
    let hints = [
        "[%spot 1 /a/b [1 2] 3 4]",
        "[%spot 1 7]",
        "[%mean 1 'cord']",
        "[%mean 1 [1 %leaf \"trap\"] 0]",
        "[%mean 1 [0 0] 0]",
        "[%mean 1 [1 1 2] 0]",
        "[%hand 0 3]",
        "[%lose 1 'lost']",
        "[%lose 1 1 2]",
        "[%hunk 1 0 /a]",
        "[%hunk 1 5]",
    ];
    let samples =
        hints.iter().flat_map(|hint| [0, 2, 1100].map(|depth| format!("[{depth} {hint}]")));
    jets_agree_with_hoon(source, &Vec::from_iter(samples));
}
