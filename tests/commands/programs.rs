//! `nock`, `run` and `bench`, and the files that they read and write.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::{DECREMENT, ENGINES, RANGE, Ran, Scratch, fletch, jam, on_each_engine};

#[test]
fn nock_prints_the_product() {
    for ran in on_each_engine(&["nock", "[0xffff.ffff.ffff.ffff %a]", "[[4 0 2] [0 3] 1 1 2]"]) {
        assert_eq!((&*ran.out, &*ran.log), ("[18446744073709551616 97 1 2]\n", ""));
    }
}

#[test]
fn the_examples_do_as_they_say() {
    for ran in on_each_engine(&["run", DECREMENT, "--arg", "100.000"]) {
        ran.gives("99999");
    }
    for ran in on_each_engine(&["run", DECREMENT, "--arg", "0"]) {
        ran.fails("error: crashed\n  decrement-underflow\n");
    }
    for ran in on_each_engine(&["run", RANGE, "--arg", "4"]) {
        ran.gives("[0 1 2 3 ~]");
    }
}

#[test]
fn jams_go_out_and_come_back() {
    let dir = Scratch::new();
    dir.fletch(&["nock", "[[4 0 3] 6]", "[0 1]", "--out", "new/trap.jam"]).ends(0, &[]);
    assert_eq!(dir.read("new/trap.jam"), jam("[[4 0 3] 6]"));
    dir.fletch(&["run", "new/trap.jam"]).gives("7");
    dir.write("new/text.nock", "[[0 3] @trap.jam]");
    dir.fletch(&["run", "new/text.nock"]).gives("[[4 0 3] 6]");
    dir.fletch(&["nock", "[@new/trap.jam @new/text.nock]", "[[0 5] 0 6]"]).gives("[6 0 3]");
}

#[test]
fn output_goes_through_a_link() {
    let dir = Scratch::new();
    dir.write("real.jam", "old");
    symlink("real.jam", dir.path("link.jam")).unwrap();
    dir.fletch(&["nock", "5", "[0 1]", "--out", "link.jam"]).ends(0, &[]);
    assert_eq!(dir.read("real.jam"), jam("5"));
}

#[test]
fn a_failure_leaves_the_old_output_and_nothing_else() {
    let dir = Scratch::new();
    dir.write("out.jam", "old");
    dir.fletch(&["nock", "0", "[0 0]", "--out", "out.jam"]).fails("crashed");
    dir.fletch(&["nock", "0", "[0 1]", "--out", "out.jam/x"]).fails("cannot write out.jam/x");
    assert_eq!(dir.read("out.jam"), b"old");
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 1);
}

#[test]
fn text_saved_on_windows_is_read_or_its_fault_is_named() {
    let (dir, text) = (Scratch::new(), fs::read_to_string(DECREMENT).unwrap());
    dir.write("crlf.nock", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    dir.fletch(&["run", "crlf.nock", "--arg", "5"]).gives("4");
    let wide = "\u{feff}[[1 1] 0]".encode_utf16().flat_map(u16::to_le_bytes);
    dir.write("wide.nock", wide.collect::<Vec<_>>());
    dir.fletch(&["run", "wide.nock"]).fails("wide.nock: not UTF-8 text");
}

#[test]
fn bad_input_is_named() {
    let dir = Scratch::new();
    dir.write("open.nock", ":: a trap\n[[1 2] 0");
    dir.write("text.txt", "[[1 2] 0]");
    dir.fletch(&["nock", "[1 2", "0"]).fails("SUBJECT:1:1: this '[' is never closed");
    dir.fletch(&["nock", "0", "[1 @absent]"]).fails("FORMULA:1:4: cannot read absent");
    dir.fletch(&["run", DECREMENT, "--arg", "1.5"]).fails("--arg:1:1: dots");
    dir.fletch(&["run", "open.nock"]).fails("open.nock:2:1: this '['");
    dir.fletch(&["run", "text.txt"]).fails("read as a jam");
    dir.fletch(&["run", "."]).fails("cannot read .");
    dir.fletch(&["nock", "0", "[0 1]", "--disable", "nonesuch"]).fails("nonesuch");
}

#[test]
fn a_closed_output_ends_the_command_quietly() {
    let dir = Scratch::new();
    // More than a pipe holds, so the write fails whenever the reader goes.
    let mut child = dir.spawn(&["run", RANGE, "--arg", "100.000"]);
    drop(child.stdout.take());
    let ran = Ran::of(child);
    assert_eq!((ran.status, &*ran.log), (1, ""));
}

#[test]
fn bench_times_each_engine() {
    let ran = fletch(&["bench", DECREMENT, "--arg", "1000", "--json"]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["product"], "999");
    for (index, engine) in ENGINES.into_iter().enumerate() {
        let row = &report["engines"][index];
        assert_eq!(row["engine"], engine);
        for phase in ["load", "analyse", "compile", "run", "total"] {
            assert!(row[format!("{phase}_seconds")].is_f64(), "{row}");
        }
    }
    let table = fletch(&["bench", DECREMENT, "--arg", "1000", "--engine", "bytecode"]).out;
    let first_words: Vec<_> = table.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(first_words, ["engine", "bytecode", "product:"]);
}

#[test]
fn jets_are_checked_all_or_by_name() {
    let dir = Scratch::new();
    dir.write("a.hoon", "[(add 2 3) (lent (gulf 1 5))]\n");
    let checks = |flag| {
        let ran = dir.fletch(&["run", flag, "a.hoon", "--stats"]);
        ran.gives("[5 5]");
        let line = ran.log.lines().rev().find_map(|line| line.strip_prefix("jet_checks"));
        line.unwrap().trim().parse::<u64>().unwrap()
    };
    assert_eq!(checks("--check-jets=k.138/one/two/lent,floats"), 1);
    assert!(checks("--check-jets") > 1);
    dir.fletch(&["run", "a.hoon", "--check-jets=inline"]).fails("`inline` is not");
}

#[test]
fn stats_count_each_jets_calls_and_list_the_hinted_arms_without_one() {
    let dir = Scratch::new();
    let core = "|%\n++  used  ~/  %used  |=(a=(list) (lent a))\n++  idle  ~/  %idle  |=(@ 0)\n--";
    dir.write("a.hoon", format!("=>  ~%  %mine  ..add  ~\n{core}\n[(used ~[1]) (used ~[1 2])]\n"));
    for ran in dir.on_each_engine(&["run", "a.hoon", "--stats"]) {
        ran.gives("[1 2]");
        let rows = |start| Vec::from_iter(ran.log.lines().filter_map(|it| it.strip_prefix(start)));
        assert_eq!(rows("jet k.138/one/two/lent").concat().trim(), "2", "{}", ran.log);
        assert_eq!(rows("unjetted k.138/one/mine/"), ["used"], "{}", ran.log);
    }
}
