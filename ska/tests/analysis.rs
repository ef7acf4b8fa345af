//! What analysis makes of small formulas, so that a lost optimisation fails a test; and that the
//! verifier notices broken functions.

use fletch_noun::Heap;
use fletch_ska::ssa::{Entry, Exit, Function, Operand, Target};
use fletch_ska::{Block, JetSpec, Lowering, Options, Prim, Program, Value, verify};

const ONE: &str =
    "[7 [11 [%fast 1 [%k 138] [1 0] 0] 1 [0 3] 138] 11 [%fast 1 %one [0 3] 0] [1 4 0 7] 0 1]";

/// The function for `formula`, or for the first one that it tail-calls if `follow` is set.
fn analyse(formula: &str, follow: bool) -> (Program, Function) {
    let heap = Heap::new(64 << 20).unwrap();
    let add =
        JetSpec { path: "k.138/one/add", args: &[12, 13], lowering: Lowering::Inline(Prim::Add) };
    let options = Options {
        inline: true,
        unroll: false,
        registerise: true,
        specialise: true,
        foresee: true,
        inline_jets: true,
        interpret_first: false,
    };
    let mut program = Program::new(fletch_ska::Registry::new(vec![add], &[]), options);
    let args = [formula, "0"].map(|text| heap.parse(text).unwrap());
    let entry = program.enter(&heap, args[0], Entry::ALL[0]).unwrap().unwrap();
    let mut function = program.analyse(&heap, entry, &args).unwrap();
    if follow {
        let Exit::TailCall(Target::Direct(callee)) = function.blocks[0].exit else {
            panic!("{function}")
        };
        function = program.analyse(&heap, callee, &[]).unwrap();
    }
    assert_eq!(verify(&program, &function), [""; 0]);
    (program, function)
}

#[track_caller]
fn check(formula: &str, follow: bool, expected: &str) {
    let printed = analyse(formula, follow).1.to_string();
    let lines = |text: &str| {
        text.lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(&printed), lines(expected), "{printed}");
}

#[test]
fn a_cell_is_checked_once_and_spots_cost_nothing() {
    check(
        "[11 [%spot 1 1 2] 8 [0 2] [0 7] 11 [%mean [1 0] 0 1] 0 2]",
        false,
        "
    fn12:
    b0 v0 v1
      CheckCell v1
      v3 = Head v1
      v4 = Tail v1
      v5 = Cons v4 v3
      Return v5",
    );
}

#[test]
fn a_jetted_gate_is_never_built() {
    let add = format!("[7 {ONE} 7 [8 [1 0 0] [1 4 0 6] 0 1] 11 [%fast 1 %add [0 7] 0] 0 1]");
    check(
        &format!("[9 2 10 [6 [0 1] 1 3] {add}]"),
        false,
        "
    fn12:
    b0 v0 v1
      v2 = Prim(Add, rt0) v1 #3
      Return v2",
    );
}

#[test]
fn a_trap_that_calls_itself_is_a_loop_on_registers() {
    check(
        "[8 [1 0] 8 [1 6 [5 [0 7] 4 0 6] [0 6] 9 2 10 [6 4 0 6] 0 1] 9 2 0 1]",
        true,
        "
    fn16:
    b0 v0 v1
      v2 = Prim(Inc, rt0) v0
      Branch(Equal, b1, b2) v1 v2
    b1
      Return v0
    b2
      Repeat v2 v1",
    );
}

#[test]
fn tests_on_a_tag_become_a_switch() {
    let case = |tag, rest| format!("[6 [6 [3 0 1] [5 [1 {tag}] 0 2] 1 1] [1 {tag}] {rest}]");
    check(
        &(1..5).fold("[0 0]".into(), |rest: String, tag| case(tag, rest)),
        false,
        "
    fn12:
    b0 v0 v1
      v2 = Tag v1
      Switch([(1, b4), (2, b3), (3, b2), (4, b1)], b5) v2
    b1
      Return #4
    b2
      Return #3
    b3
      Return #2
    b4
      Return #1
    b5
      Crash",
    );
}

#[test]
fn the_verifier_names_each_broken_rule() {
    let (program, sound) = analyse("[4 6 [3 0 1] [0 2] 0 1]", false);
    let complaints = |damage: fn(&mut Function)| {
        let mut function = sound.clone();
        damage(&mut function);
        verify(&program, &function).join("; ")
    };
    assert!(
        complaints(|function| function.blocks[0].args.clear())
            .contains("b0: wrong number of operands")
    );
    assert!(
        complaints(|function| function.blocks[1].exit = Exit::Jump(Block(0)))
            .contains("b1: edge to no later block")
    );
    assert!(
        complaints(|function| function.blocks[1].insts[0].result = Value(0))
            .contains("b1: v0 is defined twice")
    );
    let misplaced = complaints(|function| {
        function.blocks[2].args[0] = Operand::Value(function.blocks[1].insts[0].result)
    });
    assert!(
        misplaced.starts_with("b2: v") && misplaced.ends_with("is not available here"),
        "{misplaced}"
    );
}
