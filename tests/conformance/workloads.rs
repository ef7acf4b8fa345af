//! Hoon programs give their known products.

use std::process::Command;

use crate::corpus::{self, Build, Row};

fn product(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

fn check(folder: &str, rows: &[Row], engines: &[&str]) {
    for row in rows {
        let mut build = Build::benchmark(folder, &row["name"]);
        build.run().unwrap_or_else(|log| panic!("{log}"));
        for engine in engines {
            let mut run = corpus::fletch();
            run.arg("run").arg(build.output());
            run.args(["--arg", &row["argument"], "--engine", engine]);
            assert_eq!(product(&mut run), row["product"], "{} on {engine}", row["name"]);
        }
    }
}

#[test]
fn every_workload_on_every_engine() {
    let workloads = corpus::workloads();
    assert_eq!(workloads.len(), 18);
    check("workloads", &workloads, &["reference", "bytecode", "jit"]);
}

/// Their products are the reference interpreter's.
#[test]
fn every_other_benchmark_on_the_compiling_engines() {
    let programs = corpus::unseen();
    assert_eq!(programs.len(), 12);
    check("unseen", &programs, &["bytecode", "jit"]);
}

#[test]
fn run_builds_a_hoon_file() {
    let mut run = corpus::fletch();
    run.arg("run").arg(corpus::in_repository("examples/primes.hoon")).args(["--arg", "20"]);
    run.arg("--nockchain").arg(corpus::checkout().root());
    assert_eq!(product(&mut run), "[2 3 5 7 11 13 17 19 0]");
}
