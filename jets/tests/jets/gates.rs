//! Jets that take gates, on cores whose own Nock only crashes, and with collection forced.

use fletch_jets::HOON;
use fletch_noun::Noun;
use fletch_vm::{Config, Engine, Vm};

use crate::bench::jet;

const INCREMENT: &str = "[[4 0 6] 0 0]";
const IS_ONE: &str = "[[5 [1 1] 0 6] 0 0]";
const SAME: &str = "[[0 6] [0 0] 0]";
const MAP: &str = "[[1 1] [[2 2] 0 0] [3 3] 0 0]";

/// A rule that takes any character, and moves one column on.
const ANY: &str =
    "[[6 [3 0 13] [8 [[0 24] 4 0 25] [0 2] [1 0] [0 58] [0 2] 0 59] [0 12] 1 0] [[1 1] 0] 0]";

/// The product of the jet `name`, or nothing if it declines or crashes.
fn product(name: &str, args: &[&str]) -> Option<String> {
    let config = Config {
        engine: Engine::Reference,
        jets: HOON.to_vec(),
        stress: true,
        ..Config::default()
    };
    let (mut vm, jet) = (Vm::new(config).unwrap(), jet(name));
    let root = "[11 [%fast 1 [%k 138] [1 0] 0] 1 [1 0] 138]".to_owned();
    let core = jet.path.split('/').skip(1).fold(root, |parent, label| {
        format!("[11 [%fast 1 %{label} [0 7] 0] [1 11 %{label} 0 0] [1 0 0 0] {parent}]")
    });
    let edits = jet.args.iter().zip(args);
    let core = edits.fold(core, |core, (axis, arg)| format!("[10 [{axis} 1 {arg}] {core}]"));
    let formula = vm.heap().parse(&format!("[9 2 {core}]")).unwrap();
    let product = vm.run(Noun::ZERO, formula).ok()?;
    Some(vm.heap().print(product, 1000).text)
}

#[track_caller]
fn expect(name: &str, args: &[&str], expected: &str) {
    assert_eq!(product(name, args).as_deref(), Some(expected));
}

#[test]
fn lists_are_walked_from_the_front() {
    expect("turn", &["[1 2 3 0]", INCREMENT], "[2 3 4 0]");
    expect("roll", &["[1 2 3 0]", SAME], "[3 2 1 0]");
    expect("levy", &["[1 2 3]", IS_ONE], "1");
    expect("lien", &["[2 1 3]", IS_ONE], "0");
    expect("run", &["3", "0x10203", INCREMENT], "131844");
    assert_eq!(product("turn", &["[1 2 3]", INCREMENT]), None);
    assert_eq!(product("levy", &["[2 0]", INCREMENT]), None);
}

#[test]
fn trees_are_walked_from_the_root() {
    expect("by/rep", &[SAME, MAP], "[[3 3] [2 2] [1 1] 0]");
    expect("by/run", &[INCREMENT, MAP], "[[1 2] [[2 3] 0 0] [3 4] 0 0]");
    expect("by/jab", &["1", INCREMENT, MAP], "[[1 2] [[2 2] 0 0] [3 3] 0 0]");
    expect("by/all", &[IS_ONE, MAP], "1");
    expect("by/any", &[IS_ONE, MAP], "0");
}

#[test]
fn just_and_mask_compare_by_value() {
    let (nail, taken) = ("[[1 1] [7 7] 0]", "[[1 2] 0 [7 7] [1 2] 0]");
    expect("just/fun", &[nail, "[7 7]"], taken);
    expect("mask/fun", &[nail, "[1 [7 7] 0]"], taken);
    expect("just/fun", &[nail, "[7 8]"], "[[1 1] 0]");
}

#[test]
fn combinators_keep_the_farthest_place() {
    expect("plug", &["[[1 9] 0 5 [1 1] 6 0]", ANY], "[[1 9] 0 [5 6] [1 2] 0]");
    expect("pose", &["[[2 1] 0]", ANY], "[[2 1] 0]");
    expect("stir/fun", &["[[1 1] 5 6 7 0]", "0", SAME, ANY], "[[1 4] 0 [5 6 7 0] [1 4] 0]");
}
