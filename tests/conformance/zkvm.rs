//! The jets for Nockchain's libraries, against those libraries.

mod base_field;
mod binding;
mod constraints;
mod cryptography;
mod hashes;
mod polynomials;
mod zoon;

use std::collections::BTreeSet;
use std::fs;

use fletch_jets::ZKVM;

use crate::corpus::{Build, checkout};
use crate::jet_checks::assert_agreement;
use crate::jet_checks::cases::{Case, jet};
use crate::jet_checks::shapes::Shape::{self, *};

/// An element of the base field, often at an edge of it or of a direct atom.
const BELT: Shape = Either(
    &Made(|maker| maker.heap.atom(maker.rng.u64(..0xffff_ffff_0000_0001)).unwrap()),
    &OneOf("0 1 2 0xffffffff 0x7fffffffffffffff 0x8000000000000000 0xffffffff00000000"),
);

/// The same, or now and then an atom just outside the field.
const NEAR_BELT: Shape = Either(
    &BELT,
    &Either(
        &BELT,
        &Either(&BELT, &OneOf("0xffffffff00000001 0xffffffff00000002 0x10000000000000000")),
    ),
);

/// The cases of every family.
const CASES: &[fn() -> Vec<Case>] = &[
    base_field::cases,
    constraints::cases,
    cryptography::cases,
    hashes::cases,
    polynomials::cases,
    zoon::cases,
];

/// The case of the jet whose path ends with `name`, whose core the Hoon `core` gives.
fn case(name: &str, core: &str, shapes: &'static [Shape], rounds: u64) -> Case {
    Case { jet: jet(name), core: core.into(), shapes, rounds }
}

/// The jammed trap for a file that may import from the checkout's `common` and `dat`.
fn compile(source: &str) -> Vec<u8> {
    let (tree, hoon) = (tempfile::tempdir().unwrap(), checkout().root().join("hoon"));
    for folder in ["common", "dat", "jams"] {
        std::os::unix::fs::symlink(hoon.join(folder), tree.path().join(folder)).unwrap();
    }
    let entry = tree.path().join("test.hoon");
    fs::write(&entry, source).unwrap();
    let mut build = Build::in_tree(&entry, tree.path()).natively(&["--arbitrary"]);
    build.run().unwrap_or_else(|log| panic!("{log}"));
    fs::read(build.output()).unwrap()
}

/// Checks `cases`, whose cores are written in the scope of the `imports`.
fn check(imports: &str, cases: &[Case]) {
    assert_agreement(cases, |source| compile(&format!("{imports}\n{source}")));
}

#[test]
fn every_jet_has_a_case() {
    let jets = ZKVM.iter().flat_map(|family| family.jets).map(|jet| jet.path);
    // It differs from its Hoon by design, and has a test of its own.
    let jets = jets.filter(|path| !path.ends_with("/argon2"));
    let tested = BTreeSet::from_iter(CASES.iter().flat_map(|cases| cases()).map(|it| it.jet.path));
    assert_eq!(Vec::from_iter(jets.filter(|path| !tested.contains(path))), [""; 0]);
}
