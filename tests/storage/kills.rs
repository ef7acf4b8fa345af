//! The real command, killed at random moments.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use fletch_kernel::Kernel;
use fletch_pma::{Damage, Options, Store};

use crate::ledger::{EDITIONS, Talk};
use crate::{fletch, open, rounds, setup};

/// A process is given no more events than this, and then waits.
const MOST_EVENTS: u64 = 400;

/// The cause of event `number`. None uses the time, which the command does not let a test choose.
fn cause(number: u64) -> String {
    let mut rng = Rng::with_seed(number);
    match rng.u8(..40) {
        0 => "[%crash ~]".into(),
        1 => "[%keep ~]".into(),
        2..20 => format!("[%fill {} 10 100]", rng.u32(..500)),
        _ => format!("[%put {} '{}']", rng.u32(..500), "x".repeat(rng.usize(..2000))),
    }
}

fn count_files(directory: &Path, prefix: &str) -> usize {
    let names = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_str().unwrap().starts_with(prefix)).count()
}

/// Sends the events from `first` on, in bursts.
fn feed(child: &mut Child, first: u64) {
    let mut input = child.stdin.take().unwrap();
    thread::spawn(move || {
        for number in first..first + MOST_EVENTS {
            input.write_all((cause(number) + "\n").as_bytes())?;
            thread::sleep(Duration::from_micros(if number % 3 == 0 { 200 } else { 0 }));
        }
        std::io::Result::Ok(())
    });
}

#[test]
fn a_kill_at_any_moment_loses_nothing_acknowledged() {
    let (scratch, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let (home, data) = (scratch.path(), scratch.path().join("data"));
    (0..2).for_each(|it| fs::write(home.join(format!("{it}.jam")), &EDITIONS[it]).unwrap());
    open(setup(), &data).close().unwrap();
    let (mut reference, mut edition) = (Kernel::boot(setup(), &EDITIONS[0]).unwrap(), 0);
    let mut start_up = Duration::from_millis(20);
    let mut moments = BTreeMap::<_, u64>::new();
    while moments.values().sum::<u64>() < rounds("FLETCH_KILLS", 40) {
        let (task, before) = (rng.u8(..10), reference.event());
        let wanted = edition ^ usize::from(task < 2);
        let args = match task {
            2 => "state collect --data-dir data".into(),
            _ => format!("poke {wanted}.jam --data-dir data --memory 64MiB -"),
        };
        let mut command = fletch(home, &args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(fs::File::create(home.join("errors")).unwrap());
        let (mut child, started) = (command.spawn().unwrap(), Instant::now());
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        feed(&mut child, before + 1);

        let mut acknowledged = 0;
        match (task, rng.u8(..3)) {
            (_, 0) => thread::sleep(start_up.mul_f64(rng.f64())),
            (0..=3, _) => {
                // Until a collection or an upgrade is under way.
                while count_files(&data, "arena") < 2 && child.try_wait().unwrap().is_none() {
                    thread::sleep(Duration::from_micros(100));
                }
            }
            _ => {
                acknowledged += lines.by_ref().take(1).count() as u64;
                start_up = started.elapsed();
                acknowledged += lines.by_ref().take(rng.usize(..300)).count() as u64;
            }
        }
        thread::sleep(Duration::from_micros(rng.u64(..3000)));
        child.kill().unwrap();
        let was_killed = child.wait().unwrap().signal() == Some(9);
        acknowledged += lines.count() as u64 * u64::from(task != 2);
        let errors = fs::read_to_string(home.join("errors")).unwrap();
        let usual = ["error: event", " ", "warning: data had another kernel"];
        let is_odd = |line: &&str| !usual.iter().any(|start| line.starts_with(start));
        assert_eq!(errors.lines().find(is_odd), None);

        // Only read, so that the next process has the recovery to do.
        let info = Store::open(&data, &Options::default(), Damage::Refuse).unwrap().info();
        let mut found = Kernel::read(setup(), &data, Damage::Refuse).unwrap();
        assert!(found.event() >= before + acknowledged);
        if found.hash() != reference.hash() || (acknowledged > 0 && wanted != edition) {
            // SAFETY: no noun is held.
            unsafe { reference.upgrade(&EDITIONS[wanted]).unwrap() };
            edition = wanted;
        }
        while reference.event() < found.event() {
            reference.tell(&cause(reference.event() + 1)).unwrap();
            reference.settle().unwrap();
        }
        assert!(found.exported() == reference.exported(), "at event {}", found.event());

        // An upgrade from the other file leaves a backup, which is whole or else is no directory.
        let backup = data.join("backup-1");
        match Kernel::read(setup(), &backup, Damage::Refuse) {
            Ok(kept) => assert_eq!(kept.event(), before),
            Err(error) => assert!(error.to_string().contains("there is no kernel"), "{error}"),
        }
        _ = fs::remove_dir_all(backup);

        let arenas = fs::read_dir(&data).unwrap().map(Result::unwrap);
        let mut arenas = arenas.filter(|it| it.file_name().to_str().unwrap().starts_with("arena"));
        let moment = match (count_files(&data, "code"), count_files(&data, "arena")) {
            (2.., _) => "in an upgrade",
            (_, 2..) => "in a collection",
            _ if arenas.any(|it| it.metadata().unwrap().len() > info.arena_bytes) => "in a commit",
            _ if found.event() == before => "before the first event",
            _ => "among events",
        };
        *moments.entry(moment).or_default() += u64::from(was_killed);
    }
    assert!(reference.event() > 0);
    println!("{} events; killed {moments:?}", reference.event());
}
