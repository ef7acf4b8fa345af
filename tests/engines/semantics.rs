//! Particular formulas, with the answers that Hoon's `+mink` gives.

use fletch::{Engine, Fault};

use crate::formulas::jetted;
use crate::machine::Machine;

const ONE: &str =
    "[7 [11 [%fast 1 [%k 138] [1 0] 0] 1 [0 3] 138] 11 [%fast 1 %one [0 3] 0] [1 4 0 7] 0 1]";

#[track_caller]
fn check(subject: &str, formula: &str, expected: Result<&str, &str>, log: &[&str]) {
    for mut machine in Machine::each_engine() {
        let outcome = machine.run(subject, formula);
        let expected = expected
            .map(|noun| machine.show(noun))
            .map_err(|trace| (Fault::Exit, machine.show(trace)));
        assert_eq!(outcome.result, expected, "{}", machine.name);
        assert_eq!(outcome.log, log, "{}", machine.name);
    }
}

/// `body` under `+mink`, with a scry handler whose battery is `handler`.
fn virtualised(body: &str, handler: &str) -> String {
    format!("[9 2 10 [6 1 [0 {body}] {handler} 0 0] {}]", jetted("catch", ONE))
}

#[test]
fn a_scry_is_answered_blocked_or_refused() {
    let scry = "[11 [%spot 1 7] 12 [1 8] 1 9]";
    check("0", &virtualised(scry, "[[1 0] [1 0] 0 6]"), Ok("[0 8 9]"), &[]);
    check("0", &virtualised(scry, "[1 0]"), Ok("[1 9]"), &[]);
    check("0", &virtualised(scry, "[1 0 0]"), Ok("[2 [%hunk 8 9] [%spot 7] 0]"), &[]);
    check("0", scry, Err("[[%spot 7] 0]"), &[]);
}

#[test]
fn a_crash_in_a_handler_belongs_to_the_caller_of_mink() {
    let inner = virtualised("[11 [%spot 1 1] 12 [1 8] 1 9]", "[11 [%spot 1 2] 0 0]");
    check("0", &format!("[11 [%spot 1 3] {inner}]"), Err("[[%spot 2] [%spot 3] 0]"), &[]);
    check("0", &virtualised(&inner, "[1 0]"), Ok("[2 [%spot 2] 0]"), &[]);
}

#[test]
fn a_handler_scries_to_the_handler_outside() {
    let inner = virtualised("[12 [1 8] 1 9]", "[[1 0] [1 0] 12 [0 12] 4 0 13]");
    check("0", &virtualised(&inner, "[[1 0] [1 0] 0 13]"), Ok("[0 0 10]"), &[]);
    check("0", &virtualised(&inner, "[1 0]"), Ok("[1 10]"), &[]);
}

#[test]
fn bad_edits_and_malformed_formulas_crash_with_their_trace() {
    for formula in [
        "[10 [0 1 1] 0 1]",
        "[10 [6 1 1] 0 1]",
        "[13 0 1]",
        "7",
        "[6 0 1]",
        "[0 1 2]",
        "[9 [1 2] 0 1]",
    ] {
        check("[1 2]", &format!("[11 [%spot 1 5] {formula}]"), Err("[[%spot 5] 0]"), &[]);
    }
}

#[test]
fn an_edit_computes_its_target_first() {
    check("0", "[10 [2 11 [%slog 1 0 1] 1 7] 11 [%slog 1 0 2] 1 8 9]", Ok("[7 9]"), &["2", "1"]);
}

#[test]
fn a_static_trace_hint_neither_pushes_nor_pops() {
    check("0", "[11 [%spot 1 5] 7 [11 %spot 1 0] 7 [11 %mean 1 0] 0 2]", Err("[[%spot 5] 0]"), &[]);
}

#[test]
fn a_memo_hit_skips_the_body_but_not_the_clue() {
    let body = "[11 [%slog 1 0 1] 4 0 1]";
    check("4", &format!("[[11 %memo {body}] 11 %memo {body}]"), Ok("[5 5]"), &["1"]);
    check("4", &format!("[[11 [%memo 1 0] {body}] 11 [%memo 0 0] {body}]"), Err("0"), &["1"]);
}

#[test]
fn a_virtualisation_has_a_memo_table_of_its_own() {
    let memo = "[11 %memo 11 [%slog 1 0 1] 4 0 1]";
    check(
        "0",
        &format!("[{memo} {} {memo}]", virtualised(memo, "[1 0]")),
        Ok("[1 [0 1] 1]"),
        &["1", "1"],
    );
}

#[test]
fn a_loop_traces_every_turn_and_prints_once() {
    let turn = "[11 [%spot 0 3] 11 [%slog [1 0] 0 3] 6 [5 [1 2] 0 3] [0 0] 9 2 [0 2] 4 0 3]";
    check(
        &format!("[{turn} 0]"),
        "[9 2 0 1]",
        Err("[[%spot 2] [%spot 1] [%spot 0] 0]"),
        &["0", "1", "2"],
    );
}

#[test]
fn axes_of_any_size() {
    for depth in [63, 64, 700] {
        let subject = format!("[{}7]", "1 ".repeat(depth));
        let axis = format!("0x{}{}", ["1", "3", "7", "f"][depth % 4], "f".repeat(depth / 4));
        check(&subject, &format!("[7 [10 [{axis} 4 0 {axis}] 0 1] 0 {axis}]"), Ok("8"), &[]);
    }
}

#[test]
fn formulas_too_deep_or_too_wide_for_one_function() {
    check("0", &format!("[{}0 1]", "4 ".repeat(5000)), Ok("5000"), &[]);
    // 2^17 increments, in a formula of a few dozen cells.
    let doubled = (0..17)
        .fold("[1 4 0 1]".to_string(), |formula, _| format!("[7 {formula} [1 7] [0 1] 0 1]"));
    check("0", &format!("[2 [0 1] {doubled}]"), Ok("131072"), &[]);
}

#[test]
fn a_subject_that_holds_a_great_deal_of_code() {
    let gate = |tag| format!("[[4 1 {tag}] {}[4 0 1] 0]", "0 ".repeat(150));
    let subject: String =
        (0..350).map(|tag| format!("[{} {}] ", gate(tag), gate(tag + 1000))).collect();
    let formula =
        format!("[9 2 [1 6 [5 [1 2] 0 6] [1 42] 9 2 10 [6 4 0 6] 0 1] [1 0] 1 {subject}0]");
    check("0", &formula, Ok("42"), &[]);
}

#[test]
fn a_jet_binds_only_under_its_registered_parents() {
    let call = |parent: &str| format!("[9 2 10 [6 1 2 3] {}]", jetted("add", parent));
    check("0", &call(ONE), Ok("5"), &[]);
    check(
        "0",
        &format!("[8 {} {}]", call(ONE), call("[1 [4 0 7] [0 3] 139]")),
        Err("[[%mean %add] 0]"),
        &[],
    );
    let moved = format!("[9 2 10 [31 1 139] 10 [6 1 2 3] {}]", jetted("add", ONE));
    check("0", &moved, Err("[[%mean %add] 0]"), &[]);
}

#[test]
fn checking_jets_catches_a_false_label() {
    for engine in [Engine::Reference, Engine::Bytecode, Engine::Jit] {
        let mut machine = Machine::eager(engine, |config| config.check_jets = true);
        let decrement = "[8 [1 0] 8 [1 6 [5 [0 30] 4 0 6] [0 6] 9 2 10 [6 4 0 6] 0 1] 9 2 0 1]";
        let dec =
            format!("[7 {ONE} 7 [8 [1 0] [1 {decrement}] 0 1] 11 [%fast 1 %dec [0 7] 0] 0 1]");
        for (sample, product) in [("9", "8"), ("1000000000", "999999999")] {
            assert_eq!(
                machine.run(sample, &format!("[9 2 10 [6 0 1] {dec}]")).result,
                Ok(machine.show(product))
            );
        }
        assert_eq!(machine.counter("jet_checks"), 1);
        let outcome = machine.run("0", &format!("[9 2 10 [6 1 2 3] {}]", jetted("add", ONE)));
        assert_eq!(outcome.result.unwrap_err().0, Fault::JetMismatch("k.138/one/add"));
    }
}
