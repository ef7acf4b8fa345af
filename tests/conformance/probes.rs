//! Small programs for the compiler's corners get hoonc's verdicts.

use crate::corpus::{self, Build, Row};

fn probes() -> (Vec<Row>, Vec<Row>) {
    let rows = corpus::table("tests/conformance/probes/expected.tsv");
    rows.into_iter().partition(|row| row["sha256"] != "reject")
}

fn build(row: &Row) -> Build {
    let key = format!("probes/{}.hoon", row["name"]);
    Build::alone(&corpus::in_repository("tests/conformance").join(&key), &key)
}

fn natively(row: &Row) -> Build {
    build(row).natively(&["--no-cache"])
}

#[track_caller]
fn accepted_probes_have_their_digests(build: fn(&Row) -> Build) {
    let (accepted, _) = probes();
    assert_eq!(accepted.len(), 78);
    let is_wrong = |row: &&Row| {
        let mut build = build(row);
        build.run().is_err() || build.digest() != row["sha256"]
    };
    let wrong: Vec<_> = accepted.iter().filter(is_wrong).map(|row| &row["name"]).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

/// Each rejected probe fails, writes nothing, and gives a log that `has` its fault.
#[track_caller]
fn rejected_probes_fail(build: fn(&Row) -> Build, has: fn(&str, &str, &str) -> bool) {
    let (_, rejected) = probes();
    assert_eq!(rejected.len(), 26);
    let fault = |row: &Row| {
        let (name, mut build) = (&row["name"], build(row));
        let log = build.run().expect_err(name);
        assert!(!build.output().exists(), "{name}");
        (!has(&log, name, &row["fault_line"])).then(|| format!("{name}:\n{log}\n"))
    };
    let faults: String = rejected.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_native_compiler_accepts_as_hoonc_does() {
    accepted_probes_have_their_digests(natively);
}

#[test]
fn the_native_compiler_rejects_at_the_fault_line() {
    rejected_probes_fail(natively, |log, name, line| log.contains(&format!("{name}.hoon:{line}:")));
}

#[test]
fn hoonc_on_our_engine_accepts() {
    accepted_probes_have_their_digests(build);
}

#[test]
fn hoonc_on_our_engine_rejects() {
    rejected_probes_fail(build, |log, name, line| {
        // The table has the line that is at fault. For a block of text, hoonc names its opener.
        let line = if name == "reject-syntax-block-indent" { "3" } else { line };
        log.contains("error: the build failed") && log.contains(&format!("[{line} "))
    });
}
