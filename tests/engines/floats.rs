//! Floats in native code, against their jets.

use fastrand::Rng;
use fletch::Engine;

use crate::agreement::compare;
use crate::field::layers;
use crate::formulas::jetted;
use crate::machine::Machine;

/// Makes the door called `name`, with `mode` for its sample.
fn door(name: &str, mode: &str) -> String {
    let tri = layers(&["one", "two", "tri"]);
    let door = format!("[7 {tri} 11 [%fast 1 %{name} [0 7] 0] [1 8 [1 %{name}] 4 0 15] [1 0] 0 1]");
    format!("[10 [6 {mode}] {door}]")
}

/// The bits of a float, often one of few digits, or at the edge of a range.
fn float(rng: &mut Rng, is_double: bool) -> String {
    let edges = [0.0, 1.0, 1e-120, 1e120, 1e-38, 3.4e38, 1e-310, f64::MAX, f64::INFINITY, f64::NAN];
    let size = match rng.u8(..40) {
        0 => return rng.choice(["[0 0]", "0x7.0000.0000.3f80.0000.3f80.0000"]).unwrap().into(),
        1..5 => rng.choice(edges).unwrap(),
        5..8 => f64::from_bits(rng.u64(..)),
        8..16 => f64::from(rng.u8(..9)) / 4.0,
        _ => rng.f64() * 2f64.powi(rng.i32(-40..40)),
    };
    let value = if rng.u8(..3) == 0 { -size } else { size };
    if is_double { value.to_bits() } else { (value as f32).to_bits().into() }.to_string()
}

/// A formula on `[door a b mode]`.
fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return format!("[0 {}]", rng.choice([6, 14]).unwrap());
    }
    let [a, b] = [depth - 1, rng.u32(..depth)].map(|depth| expression(rng, depth));
    let call = |name, sample: &str| format!("[9 2 10 [6 {sample}] {}]", jetted(name, "[0 2]"));
    match rng.choice(["add", "sub", "mul", "div", "sqt", "test"]).unwrap() {
        "sqt" => call("sqt", &a),
        "test" => {
            let test = rng.choice(["lth", "lte", "equ", "gte", "gth"]).unwrap();
            format!("[6 {} [0 6] 0 14]", call(test, &format!("{a} {b}")))
        }
        name => call(name, &format!("{a} {b}")),
    }
}

#[test]
fn arithmetic_on_the_processor_gives_what_the_jets_give() {
    let mut oracle = Machine::new(Engine::Reference, |_| {});
    let mut machines = [None, Some("wide-words".to_owned())]
        .map(|off| Machine::eager(Engine::Jit, |config| config.disabled.extend(off)));
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (is_double, mode) = (rng.bool(), rng.choice(["1 %n", "1 %z", "1 %u", "0 7"]).unwrap());
        let results = [1, 2].map(|depth| expression(rng, depth)).join(" ");
        let formula = format!("[8 {} {results}]", door(if is_double { "rd" } else { "rs" }, mode));
        for _ in 0..60 {
            let [a, b] = [(); 2].map(|()| float(rng, is_double));
            let subject = format!("[{a} {b} %{}]", rng.choice(['n', 'z', 'z', 'd', 'x']).unwrap());
            compare(&mut oracle, &mut machines, &subject, &formula);
        }
    }
    let [native, jetted] = machines.map(|machine| machine.counter("jet_calls"));
    assert!(native < jetted * 2 / 3, "{native} jet calls, against {jetted}");
}
