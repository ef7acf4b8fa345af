//! Seeds, taken from the repository's own examples and tests.

use std::fs;
use std::path::Path;

/// The text of a file, by its path from the root of the repository.
pub fn file(path: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    fs::read_to_string(root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Roughly, the string literals in a file of Rust.
pub fn literals(path: &str) -> Vec<Vec<u8>> {
    let text = file(path).replace("\\\"", "\0");
    let quoted = text.split('"').skip(1).step_by(2);
    quoted.map(|it| it.replace('\0', "\"").replace("\\n", "\n").into_bytes()).collect()
}
