//! Whole-process time and memory of the release binary, against the recorded times of its peers.
//!
//! `NOCKCHAIN_DIR=... cargo bench --bench peers -- --scale "$(benches/yardstick)" [NAME...]`

#[path = "../../tests/common/corpus.rs"]
mod corpus;
mod loops;
mod measure;

use std::time::Instant;
use std::{fs, io};

use clap::Parser;
use fletch::{App, Program, Value};

use crate::corpus::{Build, Row};
use crate::measure::{Gate, Usage, best_of, measure, measure_checking};

const GROUPS: [&str; 8] =
    ["workloads", "loops", "unseen", "builds", "rebuilds", "hoonc", "roswell-jobs", "proofs"];

/// The builds that are short enough to run hoonc on.
const USUAL_BUILDS: [&str; 4] = ["self-mint", "miner", "dumbnet", "roswell"];

/// What NockVM took to verify a recorded proof, after it had booted.
const NOCKVM_VERIFIES_S: f64 = 0.55;

#[derive(Parser)]
struct Options {
    /// Names of workloads, builds or jobs, or the groups `workloads`, `loops`, `unseen`, `builds`
    /// (natively), `rebuilds`, `hoonc` (on our engine), `roswell-jobs` and `proofs` [default: every group]
    names: Vec<String>,
    /// How many times slower this machine is than the peers' was, as benches/yardstick prints it
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The engines to time [default: all for the workloads, and jit for the builds]
    #[arg(long, value_delimiter = ',')]
    engine: Vec<String>,
    /// Each time but hoonc's is the best of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn wants_group(&self, group: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|given| given == group)
    }

    /// Those of `rows` that are named, or that are in a wanted `group` by being its `members`.
    fn select(&self, rows: &[Row], group: &str, members: impl Fn(&str) -> bool) -> Vec<Row> {
        let is_wanted =
            |name| self.names.contains(name) || self.wants_group(group) && members(name);
        rows.iter().filter(|row| is_wanted(&row["name"])).cloned().collect()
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

fn time_build(row: &Row, mut build: Build, runs: u32) -> io::Result<Usage> {
    best_of(runs, || {
        let (usage, _) = measure(&mut build.command)?;
        assert_eq!(build.digest(), row["sha256"], "{}", row["name"]);
        Ok(usage)
    })
}

fn time_roswell(job: &Row, engine: &str, runs: u32) -> io::Result<Usage> {
    let mut command = corpus::roswell(job);
    command.args(["--engine", engine]);
    let check = |status, log: &str| drop(corpus::check_roswell(job, status, log));
    best_of(runs, || Ok(measure_checking(&mut command, check)?.0))
}

/// Times the programs that have no peer, each at two sizes.
fn report_unseen(runs: u32) -> io::Result<()> {
    println!("| program | argument | bytecode s | jit s | MiB | larger argument | jit s | MiB |");
    println!("|---{}|", "|--:".repeat(7));
    for row in corpus::unseen() {
        let gate = Gate::built("unseen", &row["name"])?;
        let time = |engine, argument: &str, product: &str| {
            best_of(runs, || gate.time(engine, &row[argument], &row[product]))
        };
        let bytecode = time("bytecode", "argument", "product")?.seconds;
        let [small, large] =
            [["argument", "product"], ["larger", "larger_product"]].map(|[argument, product]| {
                let Usage { seconds, mebibytes } = time("jit", argument, product)?;
                io::Result::Ok(format!("{seconds:.3} | {mebibytes:.0}"))
            });
        let [name, argument, larger] = ["name", "argument", "larger"].map(|column| &row[column]);
        println!("| {name} | {argument} | {bytecode:.3} | {} | {larger} | {} |", small?, large?);
    }
    println!();
    Ok(())
}

/// Times the first and second verification of each recorded proof by a kernel that has booted.
fn report_proofs(options: &Options) -> Result<(), Box<dyn std::error::Error>> {
    let peer = NOCKVM_VERIFIES_S * options.scale;
    println!("| proof | NockVM s | first s | x | again s | x |\n|---|--:|--:|--:|--:|--:|");
    for version in 0..3 {
        let proof = Value::cue(&fs::read(corpus::proof(version))?)?;
        let (cause, mut best) = (Value::from(("verify-proof", (), (), proof)), [f64::INFINITY; 2]);
        for _ in 0..options.runs {
            let app =
                App::builder(Program::read(corpus::kernel("roswell"))?).console(|_| {}).start()?;
            for best in &mut best {
                let start = Instant::now();
                let effects = app.poke("sys", cause.clone())?;
                *best = best.min(start.elapsed().as_secs_f64());
                assert_eq!(effects, [Value::from(("exit", 0u64))]);
            }
        }
        let [first, again] = best.map(|seconds| format!("{seconds:.3} | {:.1}", peer / seconds));
        println!("| version {version} | {peer:.3} | {first} | {again} |");
    }
    println!();
    Ok(())
}

/// Times dumbnet from an empty cache, with nothing changed, and after edits to its entry.
fn report_rebuilds(row: &Row, runs: u32) -> io::Result<()> {
    let (scratch, tree) = (tempfile::tempdir()?, corpus::checkout().root().join("hoon"));
    let (cache, edited) = (scratch.path().join("cache"), scratch.path().join("entry.hoon"));
    let (cache, key) = (cache.to_str().expect("a UTF-8 path"), format!("/{}", row["entry"]));
    let build = |flags: &[&str]| {
        Build::in_tree(&edited, &tree)
            .natively(&[&["--cache-dir", cache, "--entry-key", &key], flags].concat())
    };
    let print = |name: &str, usage: Usage| {
        println!("| {name} | {:.3} | {:.0} |", usage.seconds, usage.mebibytes);
    };
    println!("| {} | s | MiB |\n|---|--:|--:|", row["name"]);

    fs::write(&edited, "1\n")?;
    print("deriving the toolchain", measure(&mut build(&["--dynock"]).command)?.0);
    let mut text = fs::read_to_string(tree.join(&row["entry"]))?;
    fs::write(&edited, &text)?;
    print("filling the cache", time_build(row, build(&[]), 1)?);
    print("nothing changed", time_build(row, build(&[]), runs)?);
    let mut incremental = build(&[]);
    let edit = || {
        text.insert(0, '\n');
        fs::write(&edited, &text)?;
        Ok(measure(&mut incremental.command)?.0)
    };
    print("the entry edited", best_of(runs, edit)?);
    let mut fresh = build(&["--no-cache"]);
    fresh.run().map_err(io::Error::other)?;
    assert_eq!(incremental.digest(), fresh.digest());
    println!();
    Ok(())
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
    let (workloads, mut builds) = (corpus::workloads(), corpus::builds());
    let jobs = corpus::roswell_jobs();
    for name in &options.names {
        let known = workloads.iter().chain(&builds).chain(&jobs).any(|row| row["name"] == *name);
        assert!(known || GROUPS.contains(&&**name), "no benchmark is named {name}");
    }
    builds.sort_by_key(|row| row["hoonc_s"].parse::<u32>().ok());
    report(
        &["workload", "fastest peer s"],
        &options.select(&workloads, "workloads", |_| true),
        &options.engines(&["reference", "bytecode", "jit"]),
        |row| (options.peer_seconds(row, &["nockvm_s", "vere_s", "vere_no_spots_s"]), Vec::new()),
        |row, engine| {
            let gate = Gate::built("workloads", &row["name"])?;
            best_of(options.runs, || gate.time(engine, &row["argument"], &row["product"]))
        },
    )?;
    if options.wants_group("loops") {
        loops::report(options.runs)?;
    }
    if options.wants_group("unseen") {
        report_unseen(options.runs)?;
    }
    let heading = ["build", "hoonc s", "MiB"];
    let hoonc =
        |row: &Row| (options.peer_seconds(row, &["hoonc_s"]), vec![row["hoonc_mib"].clone()]);
    // The prelude is a part of the toolchain, so after one run there would be nothing to time.
    let is_timed = |name: &str| !name.ends_with("text-prelude");
    report(
        &heading,
        &options.select(&builds, "builds", is_timed),
        &["native"],
        hoonc,
        |row, _| time_build(row, Build::nockchain(row).natively(&["--no-cache"]), options.runs),
    )?;
    if options.wants_group("rebuilds") {
        let dumbnet =
            builds.iter().find(|row| row["name"] == "dumbnet").expect("it is in the table");
        report_rebuilds(dumbnet, options.runs)?;
    }
    report(
        &["Roswell job", "NockVM s"],
        &options.select(&jobs, "roswell-jobs", |_| true),
        &options.engines(&["jit", "bytecode"]),
        |job| (options.peer_seconds(job, &["nockvm_s"]), Vec::new()),
        |job, engine| time_roswell(job, engine, options.runs),
    )?;
    if options.wants_group("proofs") {
        report_proofs(&options).map_err(|error| io::Error::other(error.to_string()))?;
    }
    let rows = options.select(&builds, "hoonc", |name| USUAL_BUILDS.contains(&name));
    report(&heading, &rows, &options.engines(&["jit"]), hoonc, |row, engine| {
        let mut build = Build::nockchain(row);
        build.command.args(["--engine", engine]);
        time_build(row, build, 1)
    })
}
