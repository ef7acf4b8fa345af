//! `hoonc`, against a checkout whose compiler only writes out what it was given.

use std::os::unix::fs::symlink;

use crate::{Ran, Scratch, jam};

/// Keeps `[%boot text]` as its state. Answers `[%build key text files arbitrary out]` with the
/// effects that `formula` makes of the poke gate.
fn compiler(formula: &str) -> Vec<u8> {
    jam(&format!(
        "[[1 [[[1 10 [6 0 6] 0 7] [1 0] 0 1] [0 0] [0 0]
              [1 6 [5 [1 %boot] 0 446] [[1 ~] 10 [6 0 447] 0 7] {formula} 0 7] [1 0] 0 1]
            0 0] 0]"
    ))
}

const KEY: &str = "[0 894]";
const TEXT: &str = "[0 1790]";
const STATE: &str = "[0 30]";

fn checkout(effects: &str) -> Scratch {
    let (dir, state) = (Scratch::new(), jam("%warm"));
    dir.write("chain/crates/hoonc/bootstrap/hoonc.jam", compiler(effects));
    let header = [&b"\xfdEXPJAM\0\0\0"[..], &[7; 32], &[251, 0, 1, state.len() as u8]].concat();
    dir.write("chain/crates/hoonc/bootstrap/hoonc-prewarm.jam", [header, state].concat());
    dir.write("chain/crates/hoonc/hoon/hoon-138.hoon", "prelude");
    dir.write("chain/hoon/app/main.hoon", "one\ntwo\n");
    dir
}

fn writing(field: &str) -> Scratch {
    checkout(&format!("[[[1 %file] [1 %write] [1 %x] {field}] 1 ~]"))
}

fn build(dir: &Scratch, flags: &[&str]) -> Ran {
    dir.fletch(&[&["hoonc", "chain/hoon/app/main.hoon", "chain/hoon"], flags].concat())
}

#[track_caller]
fn assert_wrote(dir: &Scratch, ran: Ran, file: &str, text: &str) {
    ran.ends(0, &[]);
    let mut padded = text.as_bytes().to_vec();
    padded.resize(text.len().next_multiple_of(8), 0);
    assert_eq!(dir.read(file), padded, "{}", String::from_utf8_lossy(&dir.read(file)));
}

#[test]
fn the_entry_is_keyed_by_its_path_in_the_tree() {
    let dir = writing(KEY);
    assert_wrote(&dir, build(&dir, &[]), "out.jam", "/app/main.hoon");
    symlink("../crates/hoonc/hoon/hoon-138.hoon", dir.path("chain/hoon/link.hoon")).unwrap();
    let ran = dir.fletch(&["hoonc", "chain/hoon/app/../link.hoon", "./chain/hoon/"]);
    assert_wrote(&dir, ran, "out.jam", "/link.hoon");
}

#[test]
fn the_whole_output_path_is_honoured() {
    let dir = writing(STATE);
    assert_wrote(&dir, build(&dir, &["--output", "a/b/c.jam"]), "a/b/c.jam", "warm");
    assert_wrote(&dir, build(&dir, &["--output", "a"]), "a/out.jam", "warm");
    assert_wrote(&dir, build(&dir, &["--output", "new/"]), "new/out.jam", "warm");
}

#[test]
fn the_prelude_can_come_from_its_text() {
    let dir = writing(STATE);
    assert_wrote(&dir, build(&dir, &["--no-prewarm"]), "out.jam", "prelude");
}

#[test]
fn the_tree_is_listed_as_hoonc_lists_it() {
    let files = r"[['/d/data.txt' 'a\0d\0a'] ~]";
    let dir = writing(&format!("[6 [5 [1 {files}] 0 3582] [1 %same] 1 %other]"));
    for name in ["d/data.txt", "notes.md", "target/x.hoon", "d/.git/x.txt"] {
        dir.write(&format!("chain/hoon/{name}"), "a\r\n");
    }
    assert_wrote(&dir, build(&dir, &[]), "out.jam", "same");
    dir.write("chain/hoon/READ ME.txt", "a");
    build(&dir, &[]).fails("READ ME.txt: hoonc allows only");
}

#[test]
fn source_saved_on_windows_is_cleaned_or_its_fault_is_named() {
    let dir = writing(TEXT);
    dir.write("chain/hoon/app/main.hoon", "\u{feff}one\r\ntwo\r\n");
    assert_wrote(&dir, build(&dir, &[]), "out.jam", "one\ntwo\n");
    for (text, words) in [(&b"\xff\xfe1\0"[..], "UTF-16"), (b"1\r2", "carriage"), (b"", "empty")] {
        dir.write("chain/hoon/app/main.hoon", text);
        build(&dir, &[]).fails(words);
    }
}

#[test]
fn a_failed_build_has_status_1_and_writes_nothing() {
    for (effects, words) in [
        ("[1 [%exit 1] ~]", "error: the build failed\n"),
        ("[11 [%spot 1 /c [1 1] 1 1] 11 [%mean 1 %syntax] 0 0]", "the build failed\n  syntax\n"),
    ] {
        let dir = checkout(effects);
        build(&dir, &[]).fails(words);
        assert!(!dir.path("out.jam").exists());
    }
}

#[test]
fn the_checkout_is_found_in_order() {
    let dir = writing(STATE);
    dir.write("hoon/lone.hoon", "1");
    let with_variable = |root: &str, args: &[&str]| {
        Ran::of(dir.command(args).env("NOCKCHAIN_DIR", root).spawn().unwrap())
    };
    dir.fletch(&["hoonc", "hoon/lone.hoon"]).fails("needs a Nockchain checkout");
    with_variable("chain", &["hoonc", "hoon/lone.hoon"]).ends(0, &[]);
    with_variable("hoon", &["hoonc", "hoon/lone.hoon", "--nockchain", "chain"]).ends(0, &[]);
    with_variable("hoon", &["hoonc", "chain/hoon/app/main.hoon"]).fails("not a Nockchain checkout");
}

#[test]
fn a_compiler_of_another_shape_gives_no_toolchain() {
    let dir = writing("[1 2]");
    dir.fletch(&["build", "chain/hoon/app/main.hoon"]).fails("only `fletch hoonc` can build");
}

#[test]
fn a_damaged_prewarm_is_named() {
    let (dir, file) = (writing(STATE), "chain/crates/hoonc/bootstrap/hoonc-prewarm.jam");
    let whole = dir.read(file);
    for (len, words) in [(3, "not an exported state"), (43, "truncated"), (50, "truncated")] {
        dir.write(file, &whole[..len]);
        build(&dir, &[]).fails(words);
    }
}
