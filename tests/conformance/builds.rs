//! Nockchain's own programs build to hoonc's bytes.

use crate::corpus::{self, Build};

fn has_its_digest(name: &str) {
    let row = corpus::builds().into_iter().find(|row| row["name"] == name).unwrap();
    let mut build = Build::nockchain(&row);
    build.run().unwrap_or_else(|log| panic!("{log}"));
    assert_eq!(build.digest(), row["sha256"]);
}

#[test]
fn self_mint() {
    has_its_digest("self-mint");
}

#[test]
fn trivial_text_prelude() {
    has_its_digest("trivial-text-prelude");
}

#[test]
fn miner() {
    has_its_digest("miner");
}

#[test]
fn dumbnet() {
    has_its_digest("dumbnet");
}
