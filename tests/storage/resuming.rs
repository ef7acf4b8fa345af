//! What a restart, an upgrade and an import keep.

use std::time::Duration;

use fletch::KernelError;
use fletch_kernel::{Kernel, Setup};
use fletch_pma::Damage;

use crate::ledger::{EDITIONS, Talk};
use crate::{cramped, open, read_files, setup};

fn names(directory: &tempfile::TempDir) -> Vec<String> {
    read_files(directory.path()).into_keys().collect()
}

#[test]
fn a_restart_runs_nothing_and_keeps_every_registration() {
    let directory = tempfile::tempdir().unwrap();
    let mut kernel = open(setup(), directory.path());
    kernel.tell("[%fill 0 50 5]").unwrap();
    let before = kernel.vm().registration_count();
    kernel.tell("[%keep ~]").unwrap();
    let (registered, bound) = (kernel.vm().registration_count(), kernel.vm().stats().bound_jets);
    assert!(registered > before && !bound.is_empty());
    let state = kernel.exported();
    kernel.close().unwrap();

    let mut kernel = open(setup(), directory.path());
    assert_eq!(kernel.heap().collector_stats().allocated_bytes, 0);
    assert_eq!(kernel.vm().registration_count(), registered);
    assert_eq!(kernel.vm().stats().bound_jets, bound);
    assert_eq!(kernel.ask("[%call 1.000.000.000.000 ~]"), "1000000000007");
    assert!(kernel.exported() == state);
}

#[test]
fn replay_has_the_time_the_entropy_and_the_crashes() {
    let directory = tempfile::tempdir().unwrap();
    let mut kernel = open(setup(), directory.path());
    ["[%stamp ~]", "[%crash ~]", "[%stamp ~]"].iter().for_each(|cause| kernel.tell(cause).unwrap());
    let state = kernel.exported();
    kernel.tell("[%put %never %synced]").unwrap();
    drop(kernel);
    let mut kernel = open(setup(), directory.path());
    assert_eq!((kernel.event(), kernel.storage().unwrap().committed_event), (3, 0));
    assert!(kernel.exported() == state);
}

#[test]
fn slow_events_are_committed_so_that_replay_stays_short() {
    let directory = tempfile::tempdir().unwrap();
    let mut kernel = open(Setup { replay_time: Duration::ZERO, ..setup() }, directory.path());
    kernel.tell("[%stamp ~]").and_then(|()| kernel.settle()).unwrap();
    assert_eq!(kernel.storage().unwrap().committed_event, 1);
}

#[test]
fn a_changed_kernel_loads_what_the_old_one_replayed() {
    let directory = tempfile::tempdir().unwrap();
    let mut kernel = open(setup(), directory.path());
    ["[%put 1 2]", "[%keep ~]"].iter().for_each(|cause| kernel.tell(cause).unwrap());
    kernel.sync().unwrap();
    drop(kernel);

    let refused = Kernel::open(setup(), Some(&EDITIONS[2]), directory.path()).err().unwrap();
    assert!(matches!(refused, KernelError::Upgrade(_)), "{refused}");
    assert!(refused.to_string().contains("cannot load"), "{refused}");
    assert_eq!(names(&directory), ["arena-1", "code-1", "log", "root"]);
    assert_eq!(open(setup(), directory.path()).ask("/edition"), "0");

    for jam in [Some(&*EDITIONS[1]), None] {
        let mut kernel = Kernel::open(setup(), jam, directory.path()).unwrap();
        let answers = ["/edition", "[%get 1 ~]", "[%call 1.000.000.000.000 ~]"];
        assert_eq!(answers.map(|path| kernel.ask(path)), ["2", "2", "1000000000007"]);
        assert_eq!(kernel.event(), 2);
    }
    assert_eq!(names(&directory), ["arena-2", "code-2", "log", "root"]);
}

#[test]
fn a_running_kernel_outlives_a_failed_upgrade() {
    let directory = tempfile::tempdir().unwrap();
    let in_memory = Kernel::boot(setup(), &EDITIONS[0]).unwrap();
    let states = [open(cramped(), directory.path()), in_memory].map(|mut kernel| {
        kernel.tell("[%fill 0 50 50]").unwrap();
        for jam in [&EDITIONS[2], &EDITIONS[1][..999]] {
            // SAFETY: no noun is held.
            assert!(unsafe { kernel.upgrade(jam) }.is_err());
            kernel.tell("[%stamp ~]").and_then(|()| kernel.settle()).unwrap();
        }
        // SAFETY: no noun is held.
        unsafe { kernel.upgrade(&EDITIONS[1]).unwrap() };
        kernel.tell("[%stamp ~]").and_then(|()| kernel.settle()).unwrap();
        assert_eq!(kernel.ask("/edition"), "2");
        kernel.exported()
    });
    let stored = Kernel::read(setup(), directory.path(), Damage::Refuse).unwrap().exported();
    assert!(states == [stored.clone(), stored]);
}

#[test]
fn several_kernels_collect_while_their_events_go_on() {
    let directories = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let roomless = || Setup { replay_time: Duration::ZERO, ..cramped() };
    let mut kernels: Vec<_> = directories.iter().map(|it| open(roomless(), it.path())).collect();
    kernels.push(Kernel::boot(setup(), &EDITIONS[0]).unwrap());
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..150 {
        let cause = match rng.u8(..10) {
            0 => "[%keep ~]".into(),
            1 => format!("[%put {} '{}']", rng.u8(..40), "large".repeat(rng.usize(..999))),
            _ => format!("[%fill {} 5 100]", rng.u8(..40)),
        };
        for kernel in &mut kernels {
            kernel.tell(&cause).and_then(|()| kernel.settle()).unwrap();
        }
    }
    let expected = kernels.pop().unwrap().exported();
    for (mut kernel, directory) in kernels.into_iter().zip(&directories) {
        assert!(kernel.exported() == expected);
        kernel.close().unwrap();
        assert_ne!(names(directory)[0], "arena-1");
        assert!(open(setup(), directory.path()).exported() == expected);
    }
}
