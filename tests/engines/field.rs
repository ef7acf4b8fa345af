//! Inline arithmetic in the base field, against its jets.

use fastrand::Rng;
use fletch::Engine;

use crate::agreement::compare;
use crate::formulas::jetted;
use crate::machine::Machine;

/// Makes a core that is registered as the last of `labels`, each of which is within the one before.
pub fn layers(labels: &[&str]) -> String {
    let root = "[11 [%fast 1 [%k 138] [1 0] 0] 1 [0 3] 138]".to_owned();
    labels.iter().fold(root, |parent, label| {
        format!("[7 {parent} 11 [%fast 1 %{label} [0 3] 0] [1 8 [1 %{label}] 4 0 7] 0 1]")
    })
}

fn zeke() -> String {
    layers(&["one", "two", "tri", "qua", "pen", "zeke"])
}

/// Slams a gate that is labelled `name` within the core at `parent`, and whose own Nock crashes.
fn call(name: &str, parent: &str, sample: &str) -> String {
    format!("[9 2 10 [6 {sample}] {}]", jetted(name, &format!("[{parent}]")))
}

fn number(rng: &mut Rng) -> String {
    const P: u128 = 0xffff_ffff_0000_0001;
    let edges = [0, 1, (1 << 32) - 1, 1 << 32, (1 << 63) - 1, 1 << 63, P - 2, P - 1];
    match rng.u8(..60) {
        0 => rng.choice([P, P + 1, (1 << 64) - 1, 1 << 64, (1 << 64) + 1]).unwrap().to_string(),
        1 => rng.choice(["[0 0]", "[1 1]"]).unwrap().into(),
        2..30 => rng.choice(edges).unwrap().to_string(),
        _ => rng.u128(..P).to_string(),
    }
}

/// A formula on `[zeke a b c]`.
fn expression(rng: &mut Rng, depth: u32) -> String {
    let kind = if depth == 0 { rng.u8(..4) } else { rng.u8(2..12) };
    let mut operand = || expression(rng, depth - 1);
    match kind {
        0 => format!("[1 {}]", number(rng)),
        1..4 => format!("[0 {}]", [6, 14, 15][usize::from(kind - 1)]),
        4 => call("bneg", "0 2", &operand()),
        5 => format!("[6 {} {} {}]", call("based", "0 2", &operand()), operand(), operand()),
        _ => {
            let name = ["badd", "bsub", "bmul"][usize::from(kind % 3)];
            call(name, "0 2", &format!("{} {}", operand(), operand()))
        }
    }
}

#[test]
fn unboxed_arithmetic_gives_what_the_jets_give() {
    let [mut oracle, mut machines @ ..] = Machine::each_engine();
    let mut products = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let results = [(); 2].map(|()| expression(rng, 3)).join(" ");
        let formula = format!("[8 {} {results}]", zeke());
        for _ in 0..20 {
            let subject = format!("[{}]", [(); 3].map(|()| number(rng)).join(" "));
            let expected = compare(&mut oracle, &mut machines, &subject, &formula);
            products += u64::from(expected.result.is_ok());
        }
    }
    assert!((4000..5900).contains(&products), "{products}");
    assert!(machines[1].counter("jet_calls") < oracle.counter("jet_calls") / 10);
}

#[test]
fn only_the_last_of_a_chain_of_products_is_boxed() {
    let chain = (0..30).fold("[0 3]".to_owned(), |x, _| call("bmul", "0 2", &format!("{x} 0 3")));
    for engine in [Engine::Bytecode, Engine::Jit] {
        let mut machine = Machine::eager(engine, |_| {});
        let heap = machine.vm.heap();
        let subject = heap.parse("0xffff.fffe.1234.5678").unwrap();
        let formula = heap.parse(&format!("[2 [0 1] 1 8 {} {chain}]", zeke())).unwrap();
        let before = machine.counter("allocated_bytes");
        machine.vm.run(subject, formula).unwrap();
        assert!(machine.counter("allocated_bytes") - before <= 24);
    }
}
