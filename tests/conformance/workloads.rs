//! Hoon programs give their known products.

use std::process::Command;

use crate::corpus::{self, Build};

fn product(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

#[test]
fn every_workload_on_every_engine() {
    let workloads = corpus::workloads();
    assert_eq!(workloads.len(), 18);
    for row in workloads {
        let mut build = Build::workload(&row);
        build.run().unwrap_or_else(|log| panic!("{log}"));
        for engine in ["reference", "bytecode", "jit"] {
            let mut run = corpus::fletch();
            run.arg("run").arg(build.output()).args([
                "--arg",
                &row["argument"],
                "--engine",
                engine,
            ]);
            assert_eq!(product(&mut run), row["product"], "{} on {engine}", row["name"]);
        }
    }
}

#[test]
fn run_builds_a_hoon_file() {
    let mut run = corpus::fletch();
    run.arg("run").arg(corpus::in_repository("examples/primes.hoon")).args(["--arg", "20"]);
    run.arg("--nockchain").arg(corpus::checkout().root());
    assert_eq!(product(&mut run), "[2 3 5 7 11 13 17 19 0]");
}
