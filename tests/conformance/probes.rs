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

#[test]
fn accepted_probes_have_their_digests() {
    let (accepted, _) = probes();
    assert_eq!(accepted.len(), 78);
    let is_wrong = |row: &&Row| {
        let mut build = build(row);
        build.run().is_err() || build.digest() != row["sha256"]
    };
    let wrong: Vec<_> = accepted.iter().filter(is_wrong).map(|row| &row["name"]).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn rejected_probes_fail_at_their_lines_and_write_nothing() {
    let (_, rejected) = probes();
    assert_eq!(rejected.len(), 26);
    for row in rejected {
        let (name, mut build) = (&row["name"], build(&row));
        let log = build.run().expect_err(name);
        assert!(log.contains("error: the build failed"), "{name}: {log}");
        // The table has the line that is at fault. For a block of text, hoonc names its opener.
        let line = if name == "reject-syntax-block-indent" { "3" } else { &row["fault_line"] };
        assert!(log.contains(&format!("[{line} ")), "{name}: {log}");
        assert!(!build.output().exists(), "{name}");
    }
}
