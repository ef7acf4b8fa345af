//! What a data directory costs, at full size.
//!
//! `cargo bench --bench storage -- [--dir DIR] [--bytes SIZE] [sync|stream|large]...`

#[path = "../tests/common/ledger.rs"]
#[allow(dead_code)]
mod ledger;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;
use fletch::Settings;
use fletch_kernel::{Kernel, Wiring};
use fletch_pma::{Disk, SystemDisk};
use wait4::Wait4;

use crate::ledger::{EDITIONS, Talk};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// A key's value is a list of one more than this, so that an entry takes 4 KiB.
const ITEMS: u64 = 166;
const ENTRY_BYTES: u64 = 24 * (ITEMS + 4);

#[derive(Parser)]
struct Options {
    /// Which of `sync`, `stream` and `large` to run [default: all]
    names: Vec<String>,
    /// A directory on the disk to measure, with room for three times --bytes
    #[arg(long, default_value = env!("CARGO_TARGET_TMPDIR"))]
    dir: PathBuf,
    /// The size of the large state
    #[arg(long, default_value = "10GB", value_parser = |text: &str| parse_size::parse_size(text))]
    bytes: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome {
    let options = Options::parse();
    let scratch = tempfile::tempdir_in(&options.dir)?;
    std::env::set_current_dir(scratch.path())?;
    fs::write("ledger.jam", &EDITIONS[0])?;
    let wants = |name| options.names.is_empty() || options.names.iter().any(|it| it == name);
    wants("sync").then(sync).transpose()?;
    wants("stream").then(stream).transpose()?;
    for bytes in [1_000_000, options.bytes].into_iter().filter(|_| wants("large")) {
        state_of(bytes)?;
    }
    Ok(())
}

#[derive(Default)]
struct Counter {
    bytes: AtomicU64,
    syncs: AtomicU64,
}

impl Disk for Counter {
    fn write(&self, path: &Path, file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.bytes.fetch_add(bytes.len() as u64, Relaxed);
        SystemDisk.write(path, file, offset, bytes)
    }

    fn sync(&self, path: &Path, file: &File) -> io::Result<()> {
        self.syncs.fetch_add(1, Relaxed);
        SystemDisk.sync(path, file)
    }
}

/// The kernel in `directory`, and what it writes from now on.
fn counted(directory: &str) -> (Kernel, Arc<Counter>) {
    let (mut setup, counter) = (Settings::default().setup(), Arc::new(Counter::default()));
    setup.storage.disk = counter.clone();
    let kernel = Kernel::open(setup, Some(&EDITIONS[0]), directory.as_ref()).unwrap();
    [&counter.bytes, &counter.syncs].iter().for_each(|count| count.store(0, Relaxed));
    (kernel, counter)
}

/// Events one at a time, in turn with bare appends.
fn sync() -> Outcome {
    const EVENTS: u32 = 10_000;
    let ((mut kernel, counter), mut bare) = (counted("sync"), File::create("bare")?);
    let (mut ours, mut theirs) = (Duration::ZERO, Duration::ZERO);
    for event in 0..EVENTS {
        let start = Instant::now();
        kernel.tell(&format!("[%put {} {event}]", event % 1000)).and_then(|()| kernel.settle())?;
        ours += start.elapsed();
        let start = Instant::now();
        bare.write_all(&[1; 64]).and_then(|()| bare.sync_data())?;
        theirs += start.elapsed();
    }
    let syncs = counter.syncs.load(Relaxed) as f64 / f64::from(EVENTS);
    let ratio = ours.div_duration_f64(theirs);
    println!("a small event: {:.0?} and {syncs:.3} syncs", ours / EVENTS);
    println!("a bare append and fdatasync: {:.0?}; the event takes {ratio:.2}x", theirs / EVENTS);
    Ok(())
}

fn fletch(args: &[&str]) -> io::Result<Child> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fletch"));
    command.args(args).args(["--data-dir", "data", "--memory", "256MiB"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
}

/// Streams `causes` through `fletch poke -`, and calls `acknowledged` with the number of each.
fn poke(causes: impl Iterator<Item = String> + Send, mut acknowledged: impl FnMut(u64)) -> Outcome {
    let mut child = fletch(&["poke", "ledger.jam", "-"])?;
    let mut input = BufWriter::new(child.stdin.take().unwrap());
    thread::scope(|scope| {
        scope.spawn(move || causes.for_each(|cause| writeln!(input, "{cause}").unwrap()));
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.zip(1..).for_each(|(_, number)| acknowledged(number));
    });
    assert!(child.wait()?.success());
    Ok(())
}

fn megabytes_on_disk() -> f64 {
    let size = |entry: io::Result<fs::DirEntry>| Some(entry.ok()?.metadata().ok()?.len());
    fs::read_dir("data").unwrap().filter_map(size).sum::<u64>() as f64 / 1e6
}

/// A million events that overwrite ten thousand keys.
fn stream() -> Outcome {
    const EVENTS: u64 = 1_000_000;
    let (start, mut peaks) = (Instant::now(), [0f64; 5]);
    let causes = (0..EVENTS).map(|event| format!("[%put {} {event}]", event % 10_000));
    poke(causes, |number| {
        let peak = &mut peaks[((number - 1) * 5 / EVENTS) as usize];
        *peak = peak.max(if number % 500 == 0 { megabytes_on_disk() } else { 0.0 });
    })?;
    println!("streamed: {:.0} events a second", EVENTS as f64 / start.elapsed().as_secs_f64());
    println!("most MB on disk in each fifth of a million: {peaks:.1?}");
    Ok(fs::remove_dir_all("data")?)
}

/// Runs a command, prints what it cost, and gives its output.
fn timed(what: &str, args: &[&str]) -> io::Result<String> {
    let (start, mut child) = (Instant::now(), fletch(args)?);
    let output = io::read_to_string(child.stdout.take().unwrap())?;
    let ended = child.wait4()?;
    assert!(ended.status.success());
    println!("  {what}: {:.3?}, {} MiB", start.elapsed(), ended.rusage.maxrss >> 20);
    Ok(output)
}

fn state_of(bytes: u64) -> Outcome {
    let (keys, start) = (bytes.div_ceil(ENTRY_BYTES * 250) * 250, Instant::now());
    println!("a state of {} MB, with --memory 256MiB", keys * ENTRY_BYTES / 1_000_000);
    let (mut last, mut longest, mut peak) = (start, Duration::ZERO, 0f64);
    poke((0..keys).step_by(250).map(|from| format!("[%fill {from} 250 {ITEMS}]")), |_| {
        (longest, peak) = (longest.max(last.elapsed()), peak.max(megabytes_on_disk()));
        last = Instant::now();
    })?;
    println!("  filling: {:.1?}, waits of at most {longest:.0?}, {peak:.0} MB", start.elapsed());

    let path = format!("[%get {} ~]", keys / 3);
    let peek = |what| timed(what, &["peek", "ledger.jam", &path]);
    let answer = peek("restart and peek")?;
    assert!(answer.starts_with(&format!("[0 0 {} {} ", keys / 3, keys / 3 + 1)));
    timed("restart and poke", &["poke", "ledger.jam", "[%put 0 0]"])?;
    print!("  {}", timed("collect", &["state", "collect"])?);
    timed("check", &["state", "check"])?;
    assert_eq!(peek("restart and peek")?, answer);

    let (mut kernel, counter) = counted("data");
    for event in 0..100 {
        let key = fastrand::Rng::with_seed(event).u64(..keys);
        kernel.tell(&format!("[%put {key} {event}]")).and_then(|()| kernel.settle())?;
    }
    kernel.close()?;
    let written = counter.bytes.load(Relaxed) / 100;
    println!("  written for each of 100 small events, with their commit: {written} bytes");
    Ok(fs::remove_dir_all("data")?)
}
