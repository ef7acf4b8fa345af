//! Data directories: what survives, what is refused, and what it costs.
#![allow(unsafe_code)]

#[path = "../common/ledger.rs"]
mod ledger;

mod commands;
mod costs;
mod damage;
mod failures;
mod fixture;
mod kills;
mod model;
mod resuming;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use fletch::Settings;
use fletch_kernel::{Kernel, Setup, Wiring};

use crate::ledger::EDITIONS;

/// The contents of a directory, by name.
type Files = BTreeMap<String, Vec<u8>>;

fn read_files(directory: &Path) -> Files {
    let entries = fs::read_dir(directory).unwrap().map(Result::unwrap);
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap()))
        .collect()
}

fn write_files(files: &Files) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(directory.path().join(name), bytes).unwrap());
    directory
}

/// The defaults, except that no commit depends on time, and any warning but that of an upgrade
/// fails the test.
fn setup() -> Setup {
    let settings = Settings { memory: Some(1 << 30), ..Settings::default() };
    let warn = Box::new(|warning: &str| assert!(warning.contains("took over"), "{warning}"));
    Setup { replay_time: Duration::MAX, warn, ..settings.setup() }
}

/// A log of 15 sectors, and an arena that is collected after a few events.
fn cramped() -> Setup {
    let mut setup = setup();
    (setup.storage.log_bytes, setup.storage.slack_bytes) = (8 << 10, 4 << 10);
    setup
}

fn open(setup: Setup, directory: &Path) -> Kernel {
    Kernel::open(setup, Some(&EDITIONS[0]), directory).unwrap_or_else(|error| panic!("{error}"))
}

/// Why `directory` does not open.
fn refusal(directory: &Path) -> String {
    Kernel::open(setup(), Some(&EDITIONS[0]), directory).err().expect("it opened").to_string()
}

fn fletch(directory: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fletch"));
    command.args(args.split(' ')).current_dir(directory).env_remove("NOCKCHAIN_DIR");
    command
}

/// How many rounds a random test runs, unless the variable `name` says otherwise.
fn rounds(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}
