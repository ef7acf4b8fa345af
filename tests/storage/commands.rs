//! `fletch state`, end to end.

use std::fs;

use fletch_kernel::files;
use fletch_noun::Heap;
use tempfile::TempDir;

use crate::ledger::EDITIONS;
use crate::{fletch, open, setup};

struct Home(TempDir);

impl Home {
    fn new() -> Home {
        let home = Home(tempfile::tempdir().unwrap());
        home.write("ledger.jam", &EDITIONS[0]);
        home.write("counter.nock", include_bytes!("../../examples/counter.nock"));
        home
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Asserts the status, and that the output or the log has `words`.
    #[track_caller]
    fn run(&self, args: &str, status: i32, words: &str) {
        let output = fletch(self.0.path(), args).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && said.contains(words), "{args}: {said}");
    }
}

/// A checkpoint of the counter at 41, after event 300.
fn checkpoint(version: u8) -> Vec<u8> {
    let heap = Heap::new(1 << 30).unwrap();
    let nouns: &[&str] = if version == 2 { &["[0 0 0]", "41"] } else { &["[41 0 0 0]"] };
    let (mut checked, mut jams) = (300u64.to_le_bytes().to_vec(), Vec::new());
    for text in nouns {
        let jam = files::padded(&heap.jam(heap.parse(text).unwrap()).unwrap());
        checked.extend([&(jam.len() as u64).to_le_bytes()[..], &jam].concat());
        jams.extend([&[jam.len() as u8][..], &jam].concat());
    }
    let body = [&[7; 32][..], blake3::hash(&checked).as_bytes(), &[251, 44, 1], &jams].concat();
    let between = &[vec![1], vec![], vec![body.len() as u8]][usize::from(version)];
    [b"\xfdCHKJAM\0\0", &[version][..], between, &body].concat()
}

#[test]
fn a_state_is_kept_checked_collected_and_moved() {
    let home = Home::new();
    home.run("state info --data-dir a", 1, "there is no kernel in a");
    home.run("poke counter.nock --data-dir a %inc %inc", 0, " 2] 0]");
    home.run("poke counter.nock --data-dir a %inc", 0, " 3] 0]");
    home.run("state info --data-dir a", 0, "event          3\nlogged_events  0\n");
    home.run("state check --data-dir a", 0, "intact, at event 3");
    home.run("state collect --data-dir a", 0, "and has 104");
    home.run("state export --data-dir a a.state", 0, "exported event 3");
    assert!(home.read("a.state").starts_with(b"\xfdEXPJAM\0\0\0"));

    home.run("state import --data-dir b a.state", 1, "needs --kernel");
    home.run("state import --data-dir b --kernel ledger.jam a.state", 1, "crashed");
    assert!(!home.0.path().join("b").exists());
    home.run("state import --data-dir b --kernel counter.nock a.state", 0, "imported event 3");
    home.run("poke counter.nock --data-dir b %inc", 0, " 4] 0]");
    home.run("state import --data-dir b a.state", 1, "is at event 4; --replace discards");
    home.run("state import --data-dir b --replace a.state", 0, "imported event 3");
    home.run("state export --data-dir b b.state", 0, "exported event 3");
    assert_eq!(home.read("a.state"), home.read("b.state"));
}

#[test]
fn checkpoints_of_each_version_are_imported() {
    let home = Home::new();
    for version in 0..=2 {
        let (good, import) = (checkpoint(version), format!("state import --data-dir {version}"));
        let import = format!("{import} --kernel counter.nock 0.chkjam");
        let changed = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..]].concat();
        for (bytes, words) in [
            (changed(good.len() - 1, 1), "0.chkjam: the checkpoint is corrupt"),
            (changed(9, 3), "unknown version 3"),
            (good[..good.len() - 1].to_vec(), "truncated or corrupt"),
            ([&good[..], &[0]].concat(), "truncated or corrupt"),
            (EDITIONS[0].clone(), "not an exported state or a checkpoint"),
        ] {
            home.write("0.chkjam", &bytes);
            home.run(&import, 1, words);
        }
        home.write("0.chkjam", &good);
        home.run(&import, 0, "imported event 300");
        home.run(&format!("peek counter.nock --data-dir {version} /count"), 0, "[0 0 41]");
    }
    home.write("1.chkjam", b"torn");
    home.run("state import --data-dir 0 --replace .", 0, "the other checkpoint is taken");

    for directory in ["node/checkpoints", "node/pma"] {
        fs::create_dir_all(home.0.path().join(directory)).unwrap();
    }
    home.write("node/checkpoints/0.chkjam", &checkpoint(2));
    for path in ["node/checkpoints", "node/checkpoints/0.chkjam"] {
        home.run(&format!("state import --data-dir 0 --replace {path}"), 0, "are out of date");
    }
}

#[test]
fn damage_is_reported_and_salvaged() {
    let home = Home::new();
    home.run("poke counter.nock --data-dir a %inc", 0, "");
    let flip = |name: &str, at: usize| {
        let mut bytes = home.read(name);
        bytes[at] ^= 1;
        home.write(name, &bytes);
    };
    flip("a/log", 600);
    home.run("poke counter.nock --data-dir a %inc", 1, "log is damaged: sector 1 fails");
    home.run("state export --data-dir a out", 1, "--salvage");
    home.run("state export --data-dir a --salvage out", 0, "exported event 1");
    flip("a/log", 600);
    flip("a/arena-1", 40);
    home.run("state check --data-dir a", 1, "arena-1 is damaged: it fails its checksum");
    home.run("state export --data-dir a --salvage out", 1, "arena-1 is damaged");
}

#[test]
fn a_second_process_is_refused() {
    let home = Home::new();
    let _held = open(setup(), &home.0.path().join("a"));
    for command in ["peek ledger.jam /digest", "state collect", "state export out"] {
        home.run(&format!("{command} --data-dir a"), 1, "the data directory a is in use");
    }
}
