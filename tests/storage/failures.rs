//! Power cuts, full disks and I/O errors at every operation of a kernel's life.
//!
//! Whatever happens, the directory must hold exactly the state of a kernel in memory that has had
//! the same steps: all that were acknowledged, and perhaps some that were only begun.

use std::path::Path;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use fletch::KernelError;
use fletch_kernel::{Kernel, Setup};
use fletch_pma::Error as StorageError;

use crate::ledger::{EDITIONS, Talk};
use crate::model::{Cut, Fault, ModelDisk, Progress};
use crate::{Files, cramped, rounds, setup, write_files};

const ENOSPC: i32 = 28;
const EIO: i32 = 5;

enum Change {
    Poke(String),
    Upgrade(usize),
    /// Of the state after this many steps.
    Import(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Then {
    GoOn,
    Settle,
    Collect,
    /// Settle, and open again without closing.
    Restart,
    Close,
}

struct Script {
    seed: u64,
    steps: Vec<(Change, Then)>,
    /// The export of a kernel in memory before each step, and after the last.
    states: Vec<Vec<u8>>,
}

impl Script {
    fn new(seed: u64) -> Script {
        let mut rng = Rng::with_seed(seed);
        let step = |index| {
            let change = match (index, rng.u8(..12)) {
                (13, _) => Change::Upgrade(1),
                (20, _) => Change::Import(9),
                (_, 0) => Change::Poke("[%crash ~]".into()),
                (_, 1) => Change::Poke("[%stamp ~]".into()),
                (_, 2) => Change::Poke("[%keep ~]".into()),
                (_, 3..=6) => Change::Poke(format!("[%fill {} 4 30]", rng.u8(..4))),
                // From a part of one sector to more than the log holds.
                _ => {
                    let text = "x".repeat([9, 700, 2_000, 5_000, 9_000][rng.usize(..5)]);
                    Change::Poke(format!("[%put {} '{index}{text}']", rng.u8(..2)))
                }
            };
            let then = match (index, rng.u8(..12)) {
                (25, _) | (_, 0) => Then::Collect,
                (7, _) | (_, 1) => Then::Restart,
                (31, _) | (_, 2) => Then::Close,
                (_, 3..=5) => Then::GoOn,
                _ => Then::Settle,
            };
            (change, then)
        };
        let mut kernel = Kernel::boot(setup(), &EDITIONS[0]).unwrap();
        let (steps, states) = ((0..32).map(step).collect(), vec![kernel.exported()]);
        let mut script = Script { seed, steps, states };
        for index in 0..script.steps.len() {
            script.change(&mut kernel, index).unwrap();
            script.states.push(kernel.exported());
        }
        script
    }

    fn change(&self, kernel: &mut Kernel, index: usize) -> Result<(), KernelError> {
        match &self.steps[index].0 {
            Change::Poke(cause) => kernel.tell(cause),
            // SAFETY: no noun is held.
            Change::Upgrade(edition) => unsafe { kernel.upgrade(&EDITIONS[*edition]) },
            Change::Import(steps) => kernel.import(&self.states[*steps]),
        }
    }

    /// How many steps `kernel` has had, which must be as many as `progress` allows.
    fn place(&self, kernel: &mut Kernel, progress: Progress) -> usize {
        // Not an export, which would sync.
        let jam = kernel.heap().jam(kernel.state().unwrap()).unwrap();
        let matches = |&steps: &usize| {
            let saved = fletch_kernel::ExportedState::read(&self.states[steps]).unwrap();
            (*saved.kernel_hash, saved.event) == (kernel.hash(), kernel.event())
                && self.states[steps].ends_with(&fletch_kernel::files::padded(&jam))
        };
        (progress.acknowledged.unwrap_or(0)..=progress.begun).find(matches).unwrap_or_else(|| {
            panic!("seed {}: event {} is no state within {progress:?}", self.seed, kernel.event())
        })
    }

    /// Opens `directory`, checks its state, and takes up to `most` more steps.
    fn resume(
        &self,
        directory: &Path,
        disk: &Arc<ModelDisk>,
        setup: impl Fn() -> Setup,
        most: usize,
    ) -> Result<(), KernelError> {
        let open = |jam| Kernel::open(disk.under(setup()), jam, directory);
        let progress = disk.model().progress;
        let mut kernel = match open(None) {
            Err(KernelError::Storage(StorageError::Vacant(_)))
                if progress.acknowledged.is_none() =>
            {
                open(Some(&EDITIONS[0]))?
            }
            opened => opened?,
        };
        let first = self.place(&mut kernel, progress);
        disk.model().progress.acknowledged.get_or_insert(0);
        for (index, &(_, then)) in self.steps.iter().enumerate().skip(first).take(most) {
            let begun = disk.model().progress.begun;
            disk.model().progress.begun = begun.max(index + 1);
            self.change(&mut kernel, index)?;
            if then == Then::GoOn {
                continue;
            }
            if let Err(error) = kernel.sync() {
                let refusal = kernel.tell("[%stamp ~]").unwrap_err().to_string();
                assert_eq!(refusal, format!("the kernel has stopped: {error}"));
                return Err(error);
            }
            disk.model().progress = Progress { acknowledged: Some(index + 1), begun: index + 1 };
            kernel.settle()?;
            match then {
                // SAFETY: no noun is held.
                Then::Collect => unsafe { kernel.collect()? },
                Then::Restart | Then::Close => {
                    Some(kernel).filter(|_| then == Then::Close).map(Kernel::close).transpose()?;
                    kernel = open(None)?;
                }
                Then::GoOn | Then::Settle => {}
            }
        }
        Ok(())
    }

    /// Takes up to `most` steps from what `cut` left. Gives a cut for each operation on the way.
    fn recover(&self, cut: &Cut, most: usize, seed: u64) -> Vec<Cut> {
        let (directory, disk) = (write_files(&cut.files), ModelDisk::new(&cut.files, seed));
        disk.model().progress = cut.progress;
        disk.model().cuts = (most > 0).then(Vec::new);
        let resumed = self.resume(directory.path(), &disk, cramped, most);
        resumed.unwrap_or_else(|why| panic!("seed {}, {:?}: {why}", self.seed, cut.progress));
        disk.model().cuts.take().unwrap_or_default()
    }
}

fn nothing() -> Cut {
    Cut { files: Files::new(), progress: Progress::default() }
}

#[test]
fn a_power_cut_at_any_operation_loses_nothing_acknowledged() {
    let mut count = 0;
    for seed in 0..rounds("FLETCH_SEEDS", 1) {
        let (script, mut rng) = (Script::new(seed), Rng::with_seed(seed));
        let cuts = script.recover(&nothing(), usize::MAX, seed);
        let has = |name| cuts.iter().any(|cut| cut.files.contains_key(name));
        assert!(has("root.new") && has("arena-4"), "it creates and collects");
        for cut in &cuts {
            // And again, while recovering from that one or just after.
            let again = script.recover(cut, 2, rng.u64(..));
            script.recover(rng.choice(&again).unwrap(), 0, 0);
            count += 2;
        }
    }
    println!("{count} power cuts");
}

fn each_operation_fails(errno: i32, lasts: bool, words: &str) {
    let mut count = 0;
    for seed in 0..rounds("FLETCH_SEEDS", 1) {
        let script = Script::new(seed);
        // The usual run shares the operations out among the tests, to be quick.
        let stride = if seed == 0 { 2 } else { 1 };
        for at in (u64::from(lasts)..).step_by(stride) {
            let (directory, disk) = (write_files(&Files::new()), ModelDisk::new(&Files::new(), at));
            disk.model().fault = Some(Fault { at, errno, lasts });
            let said = Arc::new(Mutex::new(Vec::new()));
            let listening = || {
                let said = said.clone();
                let warn = Box::new(move |warning: &str| said.lock().unwrap().push(warning.into()));
                Setup { warn, ..cramped() }
            };
            let failure = script.resume(directory.path(), &disk, listening, usize::MAX).err();
            if disk.model().operations <= at {
                assert!(failure.is_none());
                break;
            }
            // Only a fault in a collection that was then dropped goes unmentioned.
            let mut said = said.lock().unwrap();
            said.extend(failure.map(|error| error.to_string()));
            for message in said.iter() {
                let place = directory.path().to_str().unwrap();
                assert!(message.contains(words) && message.contains(place), "{message}");
            }
            count += said.len().min(1);

            // The disk is mended, the kernel goes on a little, and then the power is cut.
            disk.model().fault = None;
            let resumed = script.resume(directory.path(), &disk, cramped, 3);
            resumed.unwrap_or_else(|why| panic!("seed {seed}, operation {at}: {why}"));
            let cut = disk.model().cut();
            script.recover(&cut, 0, 0);
        }
    }
    assert!(count > 50);
    println!("{count} faults");
}

#[test]
fn a_disk_that_fills_at_any_operation_loses_nothing_acknowledged() {
    each_operation_fails(ENOSPC, true, "No space left on device");
}

#[test]
fn one_error_at_any_operation_loses_nothing_acknowledged() {
    each_operation_fails(EIO, false, "Input/output error");
}
