//! `poke` and `peek`.

use std::time::SystemTime;

use crate::{
    COUNTER, DECREMENT, ENGINES, LOOP, PUPPET, RECURSION, Scratch, fletch, on_each_engine,
};

#[test]
fn state_lasts_from_event_to_event() {
    for ran in on_each_engine(&["poke", COUNTER, "%inc", "%inc", "%stop", "%inc"]) {
        ran.ends(0, &["[[%count 1] ~]", "[[%count 2] ~]", "[[%exit 0] ~]"]);
    }
}

#[test]
fn peek_prints_the_whole_answer() {
    for ran in on_each_engine(&["peek", COUNTER, "/count"]) {
        ran.gives("[~ ~ 0]");
    }
    fletch(&["peek", COUNTER, "/other"]).gives("~");
    fletch(&["peek", PUPPET, "[11 [%mean 1 %no] 0 0]"]).fails("crashed\n  no");
}

#[test]
fn an_event_has_its_number_wire_and_time() {
    let (number_and_wire, our_and_now) = ("[[0 12] 0 26]", "[[0 110] 0 222]");
    let both = ["poke", PUPPET, number_and_wire, number_and_wire];
    fletch(&both).ends(0, &["[1 %poke %sys 1 ~]", "[2 %poke %sys 1 ~]"]);
    fletch(&["poke", PUPPET, "[0 26]", "--wire", "miner/mined"]).gives("[%poke %miner 1 %mined ~]");
    fletch(&["poke", PUPPET, "[0 26]", "--wire", "[%poke %x 2 ~]"]).gives("[%poke %x 2 ~]");

    let clock = || u128::from(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs());
    let (before, out, after) = (clock(), fletch(&["poke", PUPPET, our_and_now]).out, clock());
    let now: u128 = out.strip_prefix("[0 ").unwrap().trim_end_matches([']', '\n']).parse().unwrap();
    assert!((before..=after).contains(&((now >> 64) - 0x8000_000c_ce9e_0d80)));
}

#[test]
fn a_crash_is_reported_and_the_kernel_hears_of_it() {
    let crash = "[11 [%mean 1 %oops] 0 0]";
    let told = format!(r#"[[2 [0 %arvo ~] [%exit [%leaf "oops"] ~] {crash}] ~]"#);
    for ran in on_each_engine(&["poke", PUPPET, "[1 ~]", crash, "[[0 12] 0 30]"]) {
        ran.ends(1, &["~", &told, "[3 [1 ~] ~]"]);
        assert_eq!(ran.log, "error: event 2: crashed\n  oops\n");
    }
}

#[test]
fn the_kernel_outlives_running_out_of_memory() {
    let told = format!("[[1 [0 %arvo ~] [%meme ~] {RECURSION}] ~]");
    for ran in on_each_engine(&["poke", PUPPET, RECURSION, "[0 12]", "--memory", "32M"]) {
        ran.ends(1, &[&told, "2"]);
        ran.says("event 1: out of memory");
    }
}

#[test]
fn a_timeout_applies_no_more_events() {
    for ran in on_each_engine(&["poke", PUPPET, LOOP, "[1 ~]", "--timeout", "300ms"]) {
        ran.fails("timed out after 300ms");
    }
}

#[test]
fn exit_sets_the_status_but_cannot_hide_a_failure() {
    fletch(&["poke", PUPPET, "[1 [%exit 7] ~]"]).ends(7, &["[[%exit 7] ~]"]);
    fletch(&["poke", PUPPET, "[1 [%exit 256] ~]"]).ends(1, &["[[%exit 256] ~]"]);
    fletch(&["poke", COUNTER, "%oops", "%stop"]).ends(1, &["~", "[[%exit 0] ~]"]);
}

#[test]
fn file_effects_are_carried_out_and_answered() {
    let dir = Scratch::new();
    for (request, verb, answer) in [
        ("'a/b.txt' 'text'", "write", "'a/b.txt' 'text' %.y"),
        ("['c.jam' 2] ['d' 0] ~", "batch-write", "['c.jam' 2 %.y] ['d' 0 %.y] ~"),
        ("'a/b.txt'", "read", "~ 'text'"),
        ("'absent'", "read", "~"),
    ] {
        let effects = format!("[[%file %{verb} {request}] ~]");
        let reply = format!("[[[%poke %file 1 %{verb} ~] %file %{verb} {answer}] ~]");
        dir.fletch(&["poke", PUPPET, &format!("[1 {effects}]")]).ends(0, &[&effects, &reply]);
    }
    assert_eq!(dir.read("a/b.txt"), b"text");
    assert_eq!(dir.read("c.jam"), [2, 0, 0, 0, 0, 0, 0, 0]);

    let ran = dir.fletch(&["poke", PUPPET, "[1 [%file %write 'd/e' 1] ~]"]);
    let reply = "[[[%poke %file 1 %write ~] %file %write 'd/e' 1 %.n] ~]";
    ran.ends(1, &["[[%file %write 'd/e' 1] ~]", reply]);
    ran.says("cannot write d/e");
}

#[test]
fn causes_come_a_line_at_a_time() {
    let dir = Scratch::new();
    let input = "\u{feff}%inc\r\n\r\n:: a comment\r\n%inc";
    let counts = ["[[%count 1] ~]", "[[%count 2] ~]", "[[%count 3] ~]"];
    dir.feed(&["poke", COUNTER, "-", "%inc"], input).ends(0, &counts);
    let ran = dir.feed(&["poke", COUNTER, "-"], "%inc\n [1\n%inc\n");
    ran.ends(1, &counts[..1]);
    ran.says("standard input:2:2: this '[' is never closed");
    dir.feed(&["poke", COUNTER, "-"], ":: a comment\r%inc\r").fails("a bare carriage return");
}

#[test]
fn many_events_fit_in_little_memory() {
    let input = "%inc\n".repeat(50_000);
    for engine in ENGINES {
        let args = ["poke", COUNTER, "-", "--memory", "8M", "--engine", engine];
        let ran = Scratch::new().feed(&args, &input);
        assert!(ran.status == 0 && ran.out.ends_with(" 50000] 0]\n"), "{engine}: {}", ran.log);
    }
}

#[test]
fn a_typing_mistake_applies_no_event() {
    fletch(&["poke", COUNTER, "%inc", "inc"]).fails("CAUSE:1:1");
}

#[test]
fn what_is_not_a_kernel_is_refused() {
    let dir = Scratch::new();
    dir.write("atom.nock", "[[1 5] 0]");
    dir.write("formula.nock", "[4 0 1]");
    dir.write("endless.hoon", "|=  n=@\n^-  (list @)\n$\n");
    dir.write("curried.hoon", "|=  a=@\n|=  b=@\n(add a b)\n");
    // All but the first refusal of a Hoon file come from the cache.
    for file in ["atom.nock", "formula.nock", DECREMENT, "endless.hoon", "curried.hoon"] {
        for [command, last] in [["poke", "0"], ["peek", "/a"], ["serve", "--no-http"]] {
            dir.fletch(&[command, file, last]).fails(&format!("error: {file}: not a kernel"));
        }
    }
    let ran = dir.fletch(&["build", "endless.hoon"]);
    ran.ends(0, &[]);
    ran.says("warning: endless.hoon: not a kernel");
    dir.write("dud.nock", "[[1 [0 0 0 1 [1 5] 0 0] 0] 0]");
    dir.fletch(&["poke", "dud.nock", "0"]).fails("is not [effects kernel]");
}

#[test]
fn a_kernel_needs_no_wrapper_no_type_and_no_other_arm() {
    let dir = Scratch::new();
    dir.write("bare.nock", "[[1 [0 0 0 [1 [1 7 0] 0 7] [1 0] 0 1] 0 0] 0]");
    dir.write("untyped.hoon", "|=(* `*`[[0 0 0 [1 [1 7 0] 0 7] [1 0] 0 1] 0 0])\n");
    dir.write("raw.hoon", "|=(* [[0 0 0 [1 [1 7 0] 0 7] [1 0] 0 1] 0 0])\n");
    for file in ["bare.nock", "untyped.hoon", "raw.hoon"] {
        dir.fletch(&["poke", file, "0"]).gives("[7 ~]");
    }
}
