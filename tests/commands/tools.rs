//! `diff`, `asm`, `--emit`, completions and manual pages.

use crate::{DECREMENT, Scratch, fletch, jam};

#[test]
fn diff_names_the_line_that_changed() {
    let scratch = Scratch::new();
    for (output, limit) in [("a.jam", 20), ("b.jam", 21)] {
        scratch.write("hoon/a.hoon", format!("|%\n++  small\n  |=(n=@ (lth n {limit}))\n--\n"));
        scratch.fletch(&["build", "--arbitrary", "--output", output, "hoon/a.hoon"]).ends(0, &[]);
    }
    scratch.fletch(&["diff", "a.jam", "a.jam"]).ends(0, &[]);
    let ran = scratch.fletch(&["diff", "a.jam", "b.jam"]);
    let lines = Vec::from_iter(ran.out.lines());
    assert_eq!((ran.status, lines[0]), (1, "/a.hoon:3:17"), "{ran:?}");
    assert_eq!(lines[2..], ["  - [%sand %ud 20]", "  + [%sand %ud 21]"]);

    let axis = lines[1].strip_prefix("  axis ").unwrap();
    scratch.fletch(&["diff", "b.jam", "--extract", axis]).gives("21");
    scratch.fletch(&["diff", "a.jam", "--extract", axis, "--out", "part.jam"]).ends(0, &[]);
    assert_eq!(scratch.read("part.jam"), jam("20"));
    scratch.fletch(&["diff", "part.jam", "--extract", "2"]).fails("part.jam has no such axis");

    let found = scratch.fletch(&["diff", "a.jam", "--find", "a.hoon:3"]).out;
    assert!(found.contains("/a.hoon:3:17 to 3:19: code at axis "), "{found}");
    scratch.fletch(&["diff", "a.jam", "--find", "a.hoon:9"]).fails("no spot starts on line 9");
}

#[test]
fn diff_can_ignore_spots_and_refuses_bad_input() {
    let scratch = Scratch::new();
    scratch.write("a.nock", "[11 [%spot 1 /a [1 1] 1 2] 0 1]");
    scratch.write("b.nasm", "(%self)");
    scratch.write("cut.jam", [1]);
    assert_eq!(scratch.fletch(&["diff", "a.nock", "b.nasm"]).status, 1);
    scratch.fletch(&["diff", "--ignore-spots", "a.nock", "b.nasm"]).ends(0, &[]);
    scratch.fletch(&["diff", "a.nock", "cut.jam"]).fails("cut.jam: the jam is truncated");
    for usage in [&["diff", "a.nock"][..], &["diff", "a.nock", "b.nasm", "--extract", "1"]] {
        assert_eq!(scratch.fletch(usage).status, 2);
    }
}

#[test]
fn asm_goes_both_ways() {
    let scratch = Scratch::new();
    scratch.write("a.nasm", "\u{feff}:subject {.a .b}\r\n(%inc .b)\r\n");
    scratch.fletch(&["asm", "a.nasm"]).ends(0, &[]);
    assert_eq!(scratch.read("out.jam"), jam("[4 0 3]"));
    assert_eq!(scratch.fletch(&["asm", "out.jam"]).out, "(%inc (%slot 3))\n");
    scratch.fletch(&["asm", "--form", "dag", "--output", "b.nasm", "a.nasm"]).ends(0, &[]);
    assert_eq!(scratch.read("b.nasm"), b":nockasm-dag 1\n@0 slot 3\n@1 inc @0\n@root @1\n");

    scratch.write("bad.nasm", "(%inc\n  .b)");
    scratch.fletch(&["asm", "bad.nasm"]).fails("bad.nasm:2:3: no `:subject` or `#let` names `.b`");
    assert_eq!(scratch.read("out.jam"), jam("[4 0 3]"));
}

#[test]
fn run_takes_an_assembled_formula_or_trap() {
    let scratch = Scratch::new();
    scratch.write("next.nasm", "(%inc (%self))");
    scratch.fletch(&["run", "next.nasm"]).gives("1");
    scratch.fletch(&["nock", "8", "@next.nasm"]).gives("9");
    scratch.write("swap.nasm", ":subject {.a .b} [.b .a]");
    scratch.fletch(&["run", "swap.nasm", "--arg", "[1 2]"]).gives("[2 1]");
    scratch.fletch(&["asm", "--output", "trap.nasm", DECREMENT]).ends(0, &[]);
    scratch.fletch(&["run", "trap.nasm", "--arg", "43"]).gives("42");
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/length.nasm");
    scratch.fletch(&["run", example, "--arg", "\"four\""]).gives("4");
}

#[test]
fn emit_lists_each_stage_after_the_product() {
    for (stage, code) in [("ssa", "  Repeat v"), ("bytecode", "  Repeat\n"), ("native", "block1:")]
    {
        let ran = fletch(&["run", DECREMENT, "--arg", "10", "--emit", stage]);
        assert!(
            ran.status == 0 && ran.out.starts_with("9\n; ") && ran.out.contains(code),
            "{ran:?}"
        );
    }
    let scratch = Scratch::new();
    scratch.write("next.nasm", "(%inc (%self))");
    let ran = scratch.fletch(&["asm", "--emit", "ssa", "next.nasm"]);
    assert!(ran.out.starts_with("; [4 0 1]\n") && ran.out.contains(" = Increment\n"), "{ran:?}");
    assert_eq!(fletch(&["nock", "0", "[0 1]", "--emit=native", "--engine=bytecode"]).status, 2);
    assert_eq!(fletch(&["cache", "info", "--emit=ssa"]).status, 2);
}

#[test]
fn completions_and_manual_pages_follow_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(fletch(&["completions", shell]).out.contains("ignore-spots"), "{shell}");
    }
    let scratch = Scratch::new();
    scratch.fletch(&["manual", "man1"]).ends(0, &[]);
    for (page, words) in [
        ("fletch.1", r"fletch\-diff(1)"),
        ("fletch-diff.1", r"\-\-ignore\-spots"),
        ("fletch-state-import.1", r"\-\-replace"),
    ] {
        let text = String::from_utf8(scratch.read(&format!("man1/{page}"))).unwrap();
        assert!(text.contains(words), "{text}");
    }
}
