//! Directories that are damaged, foreign, newer or in use.

use std::fs;
use std::os::unix::fs::FileExt;

use fletch_kernel::Kernel;
use fletch_pma::{Damage, Error as StorageError, Options, Store};

use crate::ledger::{EDITIONS, Talk};
use crate::{Files, cramped, open, read_files, refusal, setup, write_files};

const SECTOR: usize = 512;

/// Event 1 is in the arena. The log has 2 in sector 1, 3 in sector 2, and 4 in sectors 3 to 5.
fn sample() -> Files {
    let directory = tempfile::tempdir().unwrap();
    let mut kernel = open(cramped(), directory.path());
    kernel.tell("[%fill 0 3 3]").unwrap();
    kernel.close().unwrap();
    let mut kernel = open(cramped(), directory.path());
    for cause in ["[%stamp ~]", "[%put 1 2]", &format!("[%put 2 '{}']", "x".repeat(1200))] {
        kernel.tell(cause).and_then(|()| kernel.sync()).unwrap();
    }
    drop(kernel);
    read_files(directory.path())
}

fn changed(name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Files {
    let mut files = sample();
    change(files.get_mut(name).unwrap());
    files
}

#[track_caller]
fn is_refused_untouched(files: &Files, words: &str) {
    let directory = write_files(files);
    let refusal = refusal(directory.path());
    assert!(refusal.contains(words), "{refusal}");
    assert!(read_files(directory.path()) == *files);
}

fn event(files: &Files, damage: Damage) -> u64 {
    Kernel::read(setup(), write_files(files).path(), damage).unwrap().event()
}

#[test]
fn every_changed_byte_is_found() {
    let files = sample();
    let directory = write_files(&files);
    let open = || Store::open(directory.path(), &Options::default(), Damage::Refuse);
    for (name, bytes) in &files {
        let file = fs::File::options().write(true).open(directory.path().join(name)).unwrap();
        let stride = if name == "code-1" { 4999 } else { 1 };
        for (at, &byte) in bytes.iter().enumerate().step_by(stride) {
            // Zero is what an unwritten byte might be taken to be.
            let wrong = if at % 2 == 0 && byte != 0 { 0 } else { byte ^ 1 << (at % 7) };
            file.write_all_at(&[wrong], at as u64).unwrap();
            let found = match &**name {
                "root" | "log" => open().err(),
                _ => open().and_then(|store| store.verify()).err(),
            };
            match found {
                Some(StorageError::Damaged(path, _)) => assert!(path.ends_with(name)),
                Some(StorageError::Newer(..)) => assert!(name == "root" && (8..16).contains(&at)),
                other => panic!("byte {at} of {name}: {other:?}"),
            }
            file.write_all_at(&[byte], at as u64).unwrap();
        }
    }
    open().unwrap().verify().unwrap();
}

#[test]
fn a_torn_batch_ends_the_log_and_a_lost_one_does_not() {
    let unwritten = |sector: usize| {
        let directory = tempfile::tempdir().unwrap();
        let mut kernel = open(cramped(), directory.path());
        let before = fs::read(directory.path().join("log")).unwrap();
        for cause in ["[%stamp ~]", &format!("[%put 2 '{}']", "x".repeat(1200))] {
            kernel.tell(cause).and_then(|()| kernel.sync()).unwrap();
        }
        let (mut files, range) =
            (read_files(directory.path()), sector * SECTOR..(sector + 1) * SECTOR);
        files.get_mut("log").unwrap()[range.clone()].copy_from_slice(&before[range]);
        files
    };
    is_refused_untouched(&unwritten(1), "sector 2 follows a gap, after event 0");
    assert_eq!([2, 3, 4, 5].map(|sector| event(&unwritten(sector), Damage::Refuse)), [1, 1, 1, 2]);
}

#[test]
fn damage_is_refused_and_what_precedes_it_can_be_salvaged() {
    for (files, words, intact) in [
        (changed("log", |log| log[5 * SECTOR + 20] ^= 1), "fails its checksum, after event 3", 3),
        (changed("log", |log| log[3 * SECTOR..].fill(0)), "sector 3 fails its checksum", 3),
        (changed("log", |log| log.truncate(2 * SECTOR)), "should have 8192, after event 2", 2),
        (changed("log", Vec::clear), "it has 0 bytes", 1),
        (changed("log", |log| *log = sample().remove("log").unwrap()), "sector 1 fails", 1),
        (changed("root", |root| root[..SECTOR].fill(0)), "one of its two copies is corrupt", 4),
    ] {
        is_refused_untouched(&files, words);
        assert_eq!(event(&files, Damage::Salvage), intact);
    }
}

#[test]
fn damage_to_the_nouns_is_refused() {
    is_refused_untouched(&changed("arena-1", |arena| arena[99] ^= 4), "arena-1 is damaged");
    is_refused_untouched(&changed("arena-1", |arena| arena.truncate(40)), "it has 40 bytes");
    is_refused_untouched(&changed("code-1", |code| code[9999] ^= 4), "code-1 is damaged");
    is_refused_untouched(&changed("root", Vec::clear), "root is damaged");
}

#[test]
fn a_collection_does_not_launder_damage() {
    let files = sample();
    for at in (32..files["arena-1"].len()).step_by(13) {
        let directory = write_files(&files);
        let mut kernel = open(setup(), directory.path());
        // This commits, so that only the collector reads what is damaged next.
        kernel.sync().unwrap();
        let arena = fs::File::options().write(true).open(directory.path().join("arena-1")).unwrap();
        arena.write_all_at(&[files["arena-1"][at] ^ 0x90], at as u64).unwrap();
        // SAFETY: no noun is held.
        let error = unsafe { kernel.collect() }.unwrap_err().to_string();
        assert!(error.contains("arena-1 is damaged"), "{error}");
    }
}

#[test]
fn a_missing_file_is_never_taken_for_a_new_directory() {
    for name in sample().keys() {
        let mut files = sample();
        files.remove(name);
        let words = format!("{name}: No such file");
        is_refused_untouched(&files, if name == "root" { "its root is missing" } else { &words });
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let mut files = changed("root", |root| *root = [&root[..8], &[2], &[0; 99]].concat());
    files.insert("arena-7".into(), vec![1]);
    is_refused_untouched(&files, "is of format 2, and this fletch reads only format 1");
}

#[test]
fn a_directory_of_other_things_is_refused_untouched() {
    for name in ["event-log.sqlite3", "log"] {
        is_refused_untouched(&Files::from([(name.into(), vec![1])]), "is not empty");
    }
    open(setup(), write_files(&Files::from([(".keep".into(), vec![])])).path());
}

#[test]
fn a_kernel_that_does_not_boot_leaves_no_directory() {
    let scratch = tempfile::tempdir().unwrap();
    let truncated = &EDITIONS[0][..1000];
    assert!(Kernel::open(setup(), Some(truncated), &scratch.path().join("data")).is_err());
    assert_eq!(read_files(scratch.path()), Files::new());
}

#[test]
fn one_kernel_at_a_time_holds_a_directory() {
    let directory = tempfile::tempdir().unwrap();
    let first = open(setup(), directory.path());
    assert!(refusal(directory.path()).contains("is in use"));
    drop(first);
    open(setup(), directory.path());
}
