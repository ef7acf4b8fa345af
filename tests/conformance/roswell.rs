//! Roswell's own suites.

use crate::corpus;

/// The tests that fail at the pinned revision, on any runtime.
const FAILING: [&str; 5] = [
    "test-base-block-withdrawal-ack-commits-and-clears-pending",
    "test-base-block-withdrawal-batch-stages-pending-before-ack",
    "test-burn-for-withdrawal-enters-state-and-emits-request",
    "test-hashed-singleton-list-rejected-by-normalizer",
    "test-v1-mempool-reject-oversize-tx",
];

fn check_every_job(flags: &[&str]) {
    let mut failing = Vec::new();
    for job in corpus::roswell_jobs() {
        let output = corpus::roswell(&job).args(flags).output().unwrap();
        failing.extend(corpus::check_roswell(
            &job,
            output.status,
            &String::from_utf8_lossy(&output.stderr),
        ));
    }
    failing.sort();
    assert_eq!(failing, FAILING);
}

#[test]
fn every_job_gives_its_recorded_result() {
    check_every_job(&[]);
}

#[test]
fn so_it_does_in_bytecode_and_with_the_native_compiler_checked() {
    check_every_job(&["--engine", "bytecode", "--check-jets=native-compiler"]);
}
