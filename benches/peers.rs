//! Whole-process time and memory of the release binary, against the recorded times of its peers.
//!
//! `NOCKCHAIN_DIR=... cargo bench --bench peers -- --scale "$(benches/yardstick)" [NAME...]`

#[path = "../tests/common/corpus.rs"]
mod corpus;

use std::fs;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use wait4::Wait4;

use crate::corpus::{Build, Row};

const USUAL_BUILDS: [&str; 3] = ["self-mint", "miner", "dumbnet"];

#[derive(Parser)]
struct Options {
    /// Names of workloads or builds, or `workloads` or `builds` for the usual ones [default: both]
    names: Vec<String>,
    /// How many times slower this machine is than the peers' was, as benches/yardstick prints it
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The engines to time [default: all for the workloads, and jit for the builds]
    #[arg(long, value_delimiter = ',')]
    engine: Vec<String>,
    /// Each workload's time is the best of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn wants(&self, row: &Row, group: Option<&str>) -> bool {
        let named = |name: &str| self.names.iter().any(|given| given == name);
        named(&row["name"]) || group.is_some_and(|group| self.names.is_empty() || named(group))
    }

    fn engines<'a>(&'a self, usual: &[&'a str]) -> Vec<&'a str> {
        let given = self.engine.iter().map(String::as_str);
        if self.engine.is_empty() { usual.into() } else { given.collect() }
    }

    /// The least of the recorded times in `columns`, as it would be on this machine.
    fn peer_seconds(&self, row: &Row, columns: &[&str]) -> f64 {
        let times = columns.iter().filter_map(|column| row[*column].parse().ok());
        times.fold(f64::INFINITY, f64::min) * self.scale
    }
}

struct Usage {
    seconds: f64,
    mebibytes: f64,
}

/// Runs `command`, which must succeed, and gives what it used and printed.
fn measure(command: &mut Command) -> io::Result<(Usage, String)> {
    let [mut printed, mut log] = [tempfile::tempfile()?, tempfile::tempfile()?];
    command.stdout(printed.try_clone()?).stderr(log.try_clone()?);
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let read = |file: &mut fs::File| file.rewind().and_then(|()| io::read_to_string(file));
    assert!(ended.status.success(), "{command:?}: {}\n{}", ended.status, read(&mut log)?);
    let mebibytes = ended.rusage.maxrss as f64 / f64::from(1 << 20);
    Ok((Usage { seconds, mebibytes }, read(&mut printed)?))
}

/// The workload's jam. It does not depend on the engine, so it is kept until the source changes.
fn built(row: &Row) -> io::Result<PathBuf> {
    let jam = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.jam", row["name"]));
    let source = corpus::in_repository(&format!("benches/workloads/{}.hoon", row["name"]));
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if modified(&jam) < modified(&source) {
        let mut build = Build::workload(row);
        build.run().map_err(io::Error::other)?;
        fs::copy(build.output(), &jam)?;
    }
    Ok(jam)
}

fn time_workload(row: &Row, engine: &str, runs: u32) -> io::Result<Usage> {
    let mut command = corpus::fletch();
    command.arg("run").arg(built(row)?).args(["--engine", engine, "--arg", &row["argument"]]);
    let mut best = Usage { seconds: f64::INFINITY, mebibytes: 0.0 };
    for _ in 0..runs {
        let (usage, product) = measure(&mut command)?;
        assert_eq!(product.trim_end(), row["product"], "{} on {engine}", row["name"]);
        best.seconds = best.seconds.min(usage.seconds);
        best.mebibytes = best.mebibytes.max(usage.mebibytes);
    }
    Ok(best)
}

fn time_build(row: &Row, engine: &str) -> io::Result<Usage> {
    let mut build = Build::nockchain(row);
    let (usage, _) = measure(build.command.args(["--engine", engine]))?;
    assert_eq!(build.digest(), row["sha256"], "{} on {engine}", row["name"]);
    Ok(usage)
}

/// Prints a Markdown table, a row at a time. `peer` gives a row's time and its further cells.
fn report(
    heading: &[&str],
    rows: &[Row],
    engines: &[&str],
    peer: impl Fn(&Row) -> (f64, Vec<String>),
    time: impl Fn(&Row, &str) -> io::Result<Usage>,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let print = |cells: Vec<String>| println!("| {} |", cells.join(" | "));
    let mut header: Vec<_> = heading.iter().map(ToString::to_string).collect();
    header.extend(engines.iter().flat_map(|name| [format!("{name} s"), "MiB".into(), "x".into()]));
    let rule = format!("|---{}|", "|--:".repeat(header.len() - 1));
    print(header);
    println!("{rule}");
    let mut log_sums = vec![0.0; engines.len()];
    for row in rows {
        let (peer_seconds, more) = peer(row);
        let mut cells = [vec![row["name"].clone(), format!("{peer_seconds:.3}")], more].concat();
        for (engine, log_sum) in engines.iter().zip(&mut log_sums) {
            let Usage { seconds, mebibytes } = time(row, engine)?;
            let ratio = peer_seconds / seconds;
            *log_sum += ratio.ln();
            cells.extend([
                format!("{seconds:.3}"),
                format!("{mebibytes:.0}"),
                format!("{ratio:.1}"),
            ]);
        }
        print(cells);
    }
    let mut cells = vec![String::new(); heading.len()];
    cells[0] = "geometric mean".into();
    for log_sum in log_sums {
        let mean = format!("**{:.1}**", (log_sum / rows.len() as f64).exp());
        cells.extend([String::new(), String::new(), mean]);
    }
    print(cells);
    println!();
    Ok(())
}

fn main() -> io::Result<()> {
    let options = Options::parse();
    let (mut workloads, mut builds) = (corpus::workloads(), corpus::builds());
    for name in &options.names {
        let known = workloads.iter().chain(&builds).any(|row| row["name"] == *name);
        assert!(known || name == "workloads" || name == "builds", "no benchmark is named {name}");
    }
    workloads.retain(|row| options.wants(row, Some("workloads")));
    builds.retain(|row| {
        options.wants(row, USUAL_BUILDS.contains(&&*row["name"]).then_some("builds"))
    });
    builds.sort_by_key(|row| row["hoonc_s"].parse::<u32>().ok());
    report(
        &["workload", "fastest peer s"],
        &workloads,
        &options.engines(&["reference", "bytecode", "jit"]),
        |row| (options.peer_seconds(row, &["nockvm_s", "vere_s", "vere_no_spots_s"]), Vec::new()),
        |row, engine| time_workload(row, engine, options.runs),
    )?;
    report(
        &["build", "hoonc s", "MiB"],
        &builds,
        &options.engines(&["jit"]),
        |row| (options.peer_seconds(row, &["hoonc_s"]), vec![row["hoonc_mib"].clone()]),
        time_build,
    )
}
