//! Budgets on syncs, bytes and disk space.

use std::fs;
use std::time::Duration;

use fletch::Settings;
use fletch_kernel::{Kernel, Setup, Wiring};

use crate::ledger::Talk;
use crate::model::ModelDisk;
use crate::{Files, open, setup};

fn disk_use(directory: &tempfile::TempDir) -> u64 {
    // A collector's file may go between the listing and the look at it.
    let size = |entry: std::io::Result<fs::DirEntry>| Some(entry.ok()?.metadata().ok()?.len());
    fs::read_dir(directory.path()).unwrap().filter_map(size).sum()
}

fn fill(kernel: &mut Kernel, keys: u64) {
    for from in (0..keys).step_by(100) {
        kernel.tell(&format!("[%fill {from} 100 400]")).and_then(|()| kernel.settle()).unwrap();
    }
}

#[test]
fn a_batch_costs_one_sync_and_only_its_sectors() {
    let (directory, disk) = (tempfile::tempdir().unwrap(), ModelDisk::new(&Files::new(), 0));
    let mut kernel = open(disk.under(setup()), directory.path());
    for (events, most_bytes) in [(1, 512), (0, 0), (1, 512), (100, 100 * 64)] {
        (disk.model().syncs, disk.model().written_bytes) = (0, 0);
        (0..events).for_each(|key| kernel.tell(&format!("[%put {key} 1]")).unwrap());
        kernel.settle().unwrap();
        let model = disk.model();
        assert_eq!(model.syncs, events.min(1));
        assert!(model.written_bytes <= most_bytes, "{}", model.written_bytes);
    }
}

#[test]
fn a_restart_and_a_change_cost_the_same_whatever_the_state() {
    for keys in [100, 4000] {
        let (directory, disk) = (tempfile::tempdir().unwrap(), ModelDisk::new(&Files::new(), 0));
        let mut kernel = open(disk.under(setup()), directory.path());
        fill(&mut kernel, keys);
        kernel.close().unwrap();
        (disk.model().read_bytes, disk.model().written_bytes) = (0, 0);
        let mut kernel = open(disk.under(setup()), directory.path());
        let info = kernel.storage().unwrap();
        assert!(info.arena_bytes > keys * 400 * 24);
        kernel.tell("[%put 7 7]").and_then(|()| kernel.settle()).unwrap();
        kernel.close().unwrap();
        let model = disk.model();
        // The root twice, a sector of the log, and a path through the map.
        assert!(model.written_bytes < 20 << 10, "{}", model.written_bytes);
        assert!(model.read_bytes < info.code_bytes + (3 << 20), "{}", model.read_bytes);
    }
}

#[test]
fn overwriting_the_same_keys_leaves_disk_use_flat() {
    let (directory, mut setup) = (tempfile::tempdir().unwrap(), setup());
    (setup.storage.log_bytes, setup.storage.slack_bytes) = (16 << 10, 64 << 10);
    let mut kernel = open(setup, directory.path());
    let (at_first, live) = (disk_use(&directory), 200 * 4 * 24);
    for event in 0..30_000 {
        kernel.tell(&format!("[%put {} {event} 0]", event % 200)).unwrap();
        if event % 100 == 0 {
            kernel.settle().unwrap();
            assert!(disk_use(&directory) <= at_first + 6 * live + 5 * (64 << 10), "at {event}");
        }
    }
}

#[test]
fn a_state_that_shrinks_gives_its_space_back() {
    let (directory, mut setup) = (tempfile::tempdir().unwrap(), setup());
    (setup.storage.slack_bytes, setup.replay_time) = (64 << 10, Duration::ZERO);
    let mut kernel = open(setup, directory.path());
    fill(&mut kernel, 200);
    // SAFETY: no noun is held.
    unsafe { kernel.collect().unwrap() };
    assert!(kernel.storage().unwrap().arena_bytes > 1 << 20);
    (0..10).for_each(|_| kernel.tell("[%clear ~]").and_then(|()| kernel.settle()).unwrap());
    while kernel.is_collecting() {
        kernel.settle().unwrap();
    }
    assert!(kernel.storage().unwrap().arena_bytes < 64 << 10);
}

#[test]
fn a_state_twice_the_memory_limit_pokes_peeks_and_collects() {
    let (directory, limit) = (tempfile::tempdir().unwrap(), 24 << 20);
    let Setup { config, .. } = Settings { memory: Some(limit), ..Settings::default() }.setup();
    let mut kernel = open(Setup { config, ..setup() }, directory.path());
    fill(&mut kernel, 5500);
    kernel.tell("[%put 1 2]").unwrap();
    let mug = kernel.ask("[%mug 5.000 ~]");
    // SAFETY: no noun is held.
    unsafe { kernel.collect().unwrap() };
    assert!(kernel.storage().unwrap().live_bytes > 2 * limit);
    assert_eq!([kernel.ask("[%get 1 ~]"), kernel.ask("[%mug 5.000 ~]")], ["2".into(), mug]);
}
