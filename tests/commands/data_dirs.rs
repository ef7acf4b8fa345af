//! `--data-dir`, for `poke`, `peek` and `serve`.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::server::Server;
use crate::{COUNTER, LOOP, PUPPET, SERVANT, Scratch};

fn with_data<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [args, &["--data-dir", "data"]].concat()
}

fn count(dir: &Scratch) -> u64 {
    let ran = dir.fletch(&with_data(&["peek", COUNTER, "/count"]));
    let answer: fletch::Value = ran.out.parse().expect(&ran.log);
    answer.to::<((), (), u64)>().unwrap().2
}

#[test]
fn state_lasts_from_command_to_command() {
    let dir = Scratch::new();
    dir.fletch(&with_data(&["poke", COUNTER, "%inc"])).gives("[[%count 1] ~]");
    let ran = dir.feed(&with_data(&["poke", COUNTER, "-"]), "%inc\n%stop\n%inc\n");
    ran.ends(0, &["[[%count 2] ~]", "[[%exit 0] ~]"]);
    let ran = dir.feed(&with_data(&["poke", COUNTER, "-"]), "%inc\n[\n%inc\n");
    ran.ends(1, &["[[%count 3] ~]"]);
    assert_eq!(count(&dir), 3);
}

#[test]
fn a_read_only_directory_serves_every_command_that_writes_nothing() {
    let dir = Scratch::new();
    dir.write("counter.nock", std::fs::read(COUNTER).unwrap());
    dir.fletch(&with_data(&["poke", "counter.nock", "%inc"])).gives("[[%count 1] ~]");
    for name in ["root", "log", "code-1", "arena-1", ".kernel"] {
        dir.set_mode(&format!("data/{name}"), 0o400);
    }
    dir.set_mode("data", 0o500);
    let run = |args: &[&str]| dir.unprivileged(&with_data(args));
    let poke = run(&["poke", "counter.nock", "%inc"]);
    let peek = run(&["peek", "counter.nock", "/count"]);
    let states = [&["info"][..], &["check"], &["export", "a"], &["export", "b", "--salvage"]]
        .map(|args| run(&[&["state"], args].concat()));
    dir.set_mode("data", 0o700);
    poke.fails("root: Permission denied");
    peek.gives("[0 0 1]");
    for ran in states {
        assert!(ran.status == 0 && ran.out.contains(" 1\n"), "{ran:?}");
    }
}

#[test]
fn a_lone_line_is_answered_at_once_and_its_answer_survives_a_kill() {
    let dir = Scratch::new();
    let mut poke = dir.spawn(&with_data(&["poke", COUNTER, "-"]));
    let mut lines = BufReader::new(poke.stdout.take().unwrap()).lines();
    for (input, count) in ["%inc\n", "%inc\n\n:: a comment\n", "%inc\n%in", "c\n"].iter().zip(1..) {
        poke.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        assert!(lines.next().unwrap().unwrap().ends_with(&format!(" {count}] 0]")));
    }
    dir.fletch(&with_data(&["peek", COUNTER, "/count"])).fails("in use");
    poke.kill().and_then(|()| poke.wait()).unwrap();
    assert_eq!(count(&dir), 4);
}

#[test]
fn what_a_stream_has_printed_survives_a_kill() {
    let dir = Scratch::new();
    let mut poke = dir.spawn(&with_data(&["poke", COUNTER, "-"]));
    let mut input = poke.stdin.take().unwrap();
    std::thread::spawn(move || while input.write_all(&b"%inc\n".repeat(999)).is_ok() {});
    let mut lines = BufReader::new(poke.stdout.take().unwrap()).lines();
    lines.nth(19_999).unwrap().unwrap();
    poke.kill().and_then(|()| poke.wait()).unwrap();
    assert!(count(&dir) >= 20_000 + lines.count() as u64);
}

#[test]
fn sharing_syncs_changes_nothing_that_is_printed() {
    let input = "[0 12]\n[1 [%file %write 'a' 1] ~]\n[0 12]\n[0 0]\n[1 [%exit 5] ~]\n[0 12]\n";
    let poke = ["poke", PUPPET, "-"];
    let apart = [&poke[..], &["--disable", "shared-syncs"]].concat();
    let runs = [poke.to_vec(), with_data(&poke), with_data(&apart)];
    let [in_memory, shared, apart] = runs.map(|args| Scratch::new().feed(&args, input));
    assert_eq!((in_memory.status, in_memory.out.lines().count()), (5, 6));
    for ran in [shared, apart] {
        assert_eq!((ran.status, &ran.out, &ran.log), (5, &in_memory.out, &in_memory.log));
    }
}

#[test]
fn a_timeout_keeps_the_events_before_it() {
    let dir = Scratch::new();
    let args = with_data(&["poke", PUPPET, "-", "--timeout", "2s"]);
    dir.feed(&args, &format!("[0 12]\n{LOOP}\n")).ends(1, &["1"]);
    dir.fletch(&with_data(&["poke", PUPPET, "[0 12]"])).gives("2");
}

#[test]
fn a_server_keeps_what_it_answered_however_it_ends() {
    let dir = Scratch::new();
    for (signal, status, before) in
        [("KILL", None, "0"), ("TERM", Some(0), "20"), ("INT", Some(0), "40")]
    {
        let mut server = Server::start(&mut dir.command(&with_data(&["serve", SERVANT])));
        assert_eq!(server.get("/count").text(), (200, before));
        let mut clients = [(); 20].map(|()| server.connect());
        clients.iter_mut().for_each(|client| _ = client.send("POST", "/inc", b""));
        assert!(clients.iter_mut().all(|client| client.receive().status == 200));
        clients[0].send("GET", "/loop", b"");
        server.logs("looping");
        assert_eq!(server.signal(signal), status);
    }
    dir.fletch(&with_data(&["peek", SERVANT, "/count"])).gives("[~ ~ 60]");
}

/// `args`, where writes past the first 8 KiB of a file fail: a few syncs fit in the log.
fn on_a_failing_disk(dir: &Scratch, args: &[&str]) -> Command {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 16; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_fletch"),
    ]);
    shell.args(with_data(args)).current_dir(dir.path(""));
    shell
}

#[test]
fn poke_prints_nothing_that_is_not_durable() {
    let dir = Scratch::new();
    dir.feed(&with_data(&["poke", COUNTER, "-"]), "").ends(0, &[]);
    let output = on_a_failing_disk(&dir, &["poke", COUNTER]).args(["%inc"; 40]).output().unwrap();
    let printed = output.stdout.lines().count() as u64;
    assert!(output.status.code() == Some(1) && (1..40).contains(&printed), "{output:?}");
    assert_eq!(count(&dir), printed);
}

#[test]
fn serve_answers_nothing_that_is_not_durable() {
    let dir = Scratch::new();
    dir.fletch(&["build", SERVANT]).ends(0, &[]);
    let peek = || dir.fletch(&with_data(&["peek", "out.jam", "/count"]));
    dir.feed(&with_data(&["poke", "out.jam", "-"]), "").ends(0, &[]);
    let mut server = Server::start(&mut on_a_failing_disk(&dir, &["serve", "out.jam"]));
    let mut client = server.connect();
    let statuses = (0..40).map(|_| client.ask("POST", "/inc", b"").status);
    let (answered, refusal) = statuses.enumerate().find(|(_, status)| *status != 200).unwrap();
    assert!(answered > 0 && refusal == 503);
    server.logs("File too large");
    assert_eq!(server.child.wait().unwrap().code(), Some(1));
    peek().gives(&format!("[~ ~ {answered}]"));
}

/// A directory with the Hoon counter at 9, and `forgetful.hoon`, whose `+load` drops the state.
fn at_nine() -> Scratch {
    let (dir, source) = (Scratch::new(), include_str!("../../examples/counter.hoon"));
    dir.write("counter.hoon", source);
    dir.write("forgetful.hoon", source.replace("|=(old=state old)", "|=(old=state *state)"));
    dir.fletch(&with_data(&["poke", "counter.hoon", "[%add 9]"])).gives("[[%count 9] ~]");
    dir
}

fn peeks(dir: &Scratch, kernel: &str, count: u64) {
    dir.fletch(&with_data(&["peek", kernel, "/count"])).gives(&format!("[~ ~ {count}]"));
}

#[test]
fn a_peek_makes_no_directory_and_upgrades_none() {
    let dir = at_nine();
    peeks(&dir, "forgetful.hoon", 0);
    peeks(&dir, "counter.hoon", 9);
    dir.fletch(&["peek", "counter.hoon", "/count", "--data-dir", "typo"])
        .fails("no kernel in typo");
    assert!(!dir.path("typo").exists());
}

#[test]
fn the_wrong_kernel_loses_no_state() {
    let poke = ["poke", "forgetful.hoon", "%stop"];
    let serve = ["serve", "forgetful.hoon", "--no-http", "--poke", "%stop"];
    for mistake in [&poke[..], &serve] {
        let dir = at_nine();
        let ran = dir.fletch(&with_data(mistake));
        ran.says("took over its state at event 1\n  If that is a mistake, data/backup-1 is");
        // Going back to the right kernel is a takeover too, and spares the first backup.
        dir.fletch(&with_data(&["poke", "counter.hoon", "%inc"])).says("data/backup-2");
        let ran = dir.fletch(&["poke", "counter.hoon", "%inc", "--data-dir", "data/backup-1"]);
        ran.gives("[[%count 10] ~]");
        assert_eq!(ran.log, "toolchain: built-in\n");
        assert_eq!(dir.path("data/backup-1/arena-1").metadata().unwrap().mode() & 0o077, 0);
    }
}

#[test]
fn no_backup_is_left_by_an_edit_a_move_or_a_refusal() {
    let (dir, source) = (at_nine(), include_str!("../../examples/counter.hoon"));
    let poke = |kernel| dir.fletch(&with_data(&["poke", kernel, "%inc"]));
    dir.write("picky.hoon", source.replace("state old)", "state `state`!!)"));
    poke("picky.hoon").fails("the old kernel is kept");
    dir.write("counter.hoon", format!("::  edited\n{source}"));
    poke("./counter.hoon").says("took over its state at event 1\n");
    dir.write("moved/counter.hoon", dir.read("counter.hoon"));
    poke("moved/counter.hoon").gives("[[%count 11] ~]");
    dir.write("moved/counter.hoon", source);
    poke("moved/counter.hoon").gives("[[%count 12] ~]");
    assert!(!dir.path("data/backup-1").exists());
}

#[test]
fn an_import_with_a_kernel_is_whole_or_nothing() {
    let dir = at_nine();
    dir.fletch(&["poke", COUNTER, "%inc", "%inc", "--data-dir", "other"]);
    dir.fletch(&["state", "export", "other.state", "--data-dir", "other"]);
    let import = |kernel| {
        dir.fletch(&with_data(&["state", "import", "other.state", "--replace", "--kernel", kernel]))
    };
    dir.fletch(&["state", "import", "other", "--data-dir", "new"]).fails("is a data directory");
    import("forgetful.hoon").fails("crashed");
    peeks(&dir, "counter.hoon", 9);
    assert_eq!(import(COUNTER).out, "imported event 2\n");
    dir.fletch(&with_data(&["poke", COUNTER, "%inc"])).gives("[[%count 3] ~]");
    assert_eq!(dir.fletch(&with_data(&["state", "check"])).out, "intact, at event 3\n");
}

#[test]
fn an_export_is_private_and_spares_the_directory() {
    let dir = at_nine();
    for file in ["data/root", "data/log", "data/arena-1"] {
        dir.fletch(&with_data(&["state", "export", file])).fails("part of a data directory");
    }
    assert_eq!(dir.fletch(&with_data(&["state", "export", "root"])).status, 0);
    assert_eq!(dir.path("root").metadata().unwrap().mode() & 0o077, 0);
    peeks(&dir, "counter.hoon", 9);
}

#[test]
fn no_event_is_acknowledged_once_the_directory_is_gone() {
    let dir = Scratch::new();
    let mut child = dir.spawn(&with_data(&["poke", COUNTER, "-"]));
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "%inc").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    std::fs::remove_dir_all(dir.path("data")).unwrap();
    writeln!(input, "%inc").unwrap();
    drop(input);
    crate::Ran::of(child).fails("it has been deleted");
}

#[test]
fn an_output_never_replaces_a_source_a_state_or_another_output() {
    let dir = at_nine();
    dir.write("a.nasm", "[0 1]");
    dir.fletch(&["build", "counter.hoon", "--output", "counter.hoon"])
        .fails("will not write a jam");
    dir.fletch(&["asm", "a.nasm", "--output", "a.nasm"]).fails("will not write a jam");
    dir.fletch(&["nock", "0", "[0 1]", "--out", "a.nock"]).fails("will not write a jam");
    dir.fletch(&["diff", "a.nasm", "--extract", "1", "--out", "counter.hoon"])
        .fails("will not write a jam");
    dir.fletch(&with_data(&["state", "export", "counter.hoon"])).fails("will not write a state");
    dir.fletch(&["nock", "0", "[0 1]", "--out", "data/root"]).fails("part of a data directory");
    for more in [&["--depfile", "./a.jam"][..], &["forgetful.hoon", "--output", "./a.jam"]] {
        let ran = dir.fletch(&[&["build", "--output", "a.jam", "counter.hoon"], more].concat());
        ran.ends(2, &[]);
        ran.says("two files would be written to ./a.jam");
    }
    peeks(&dir, "counter.hoon", 9);
}
