//! Nockchain's own programs build to hoonc's bytes.

use std::fs;
use std::path::Path;

use crate::corpus::{self, Build, Row};

fn row(name: &str) -> Row {
    corpus::builds().into_iter().find(|row| row["name"] == name).unwrap()
}

#[track_caller]
fn digest(build: &mut Build) -> String {
    build.run().unwrap_or_else(|log| panic!("{log}"));
    build.digest()
}

#[test]
fn every_build_has_its_digest_natively() {
    let rows = corpus::builds();
    assert_eq!(rows.len(), 8);
    let is_wrong =
        |row: &&Row| digest(&mut Build::nockchain(row).natively(&["--no-cache"])) != row["sha256"];
    let wrong: Vec<_> = rows.iter().filter(is_wrong).map(|row| &row["name"]).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

/// It imports two files with the same text, and one that is evaluated.
#[test]
fn miner_is_the_same_on_any_threads_and_from_the_cache() {
    let row = row("miner");
    let mut alone = Build::nockchain(&row).natively(&["--no-cache", "--jobs", "1"]);
    assert_eq!(digest(&mut alone), row["sha256"]);
    let mut cached =
        Build::nockchain(&row).natively(&["--jobs", "5", "--disable", "cache-artifacts"]);
    for _cold_then_warm in 0..2 {
        assert_eq!(digest(&mut cached), row["sha256"]);
    }
}

#[test]
fn hoonc_on_our_engine_has_the_same_digests() {
    for row in ["self-mint", "trivial-text-prelude", "miner", "dumbnet"].map(row) {
        assert_eq!(digest(&mut Build::nockchain(&row)), row["sha256"], "{}", row["name"]);
    }
}

const TREE: [(&str, &str); 10] = [
    (
        "app/main.hoon",
        "/?  310\n/-  one, *two-b\n/+  second=twin-b, twin-a\n/=  *  /dat/raw\n\
         /*  data  %any  /a/data/txt\n/*  same  %txt  /a/same/txt\n/#  named=value\n\
         |=(hash=@uvI [hash one two second twin-a raw !>(data) same named])\n",
    ),
    ("sur/one.hoon", "$%([%a ~] [%b @])\n"),
    ("sur/two/b.hoon", "two=2\n"),
    ("lib/twin-a.hoon", "/-  one\n|.(*one)\n"),
    ("lib/twin/b.hoon", "/-  one\n|.(*one)\n"),
    ("dat/raw.hoon", "raw=(add 1 2)\n"),
    ("dat/value.hoon", "/+  twin-a\n/*  data  %txt  /a/data/txt\n[twin-a p.data]\n"),
    ("a/data.txt", "data\r\n\0\0"),
    ("a/same.txt", "data\r\n\0\0"),
    ("unused.css", ""),
];

#[test]
fn every_kind_of_import_has_hooncs_bytes() {
    let scratch = tempfile::tempdir().unwrap();
    let tree = scratch.path().join("tree");
    for (name, text) in TREE {
        fs::create_dir_all(tree.join(name).parent().unwrap()).unwrap();
        fs::write(tree.join(name), text).unwrap();
    }
    let (inside, outside) = (tree.join(TREE[0].0), scratch.path().join("outside.hoon"));
    fs::write(&outside, TREE[0].1).unwrap();
    let build = |entry: &Path, flags: &[&str]| {
        let mut build = Build::in_tree(entry, &tree);
        build.command.args(flags);
        build
    };
    for entry in [&inside, &outside, &tree.join("dat/value.hoon")] {
        let expected = digest(&mut build(entry, &["--arbitrary"]));
        assert_eq!(digest(&mut build(entry, &["--arbitrary"]).natively(&[])), expected);
    }
    assert_eq!(digest(&mut build(&inside, &[]).natively(&[])), digest(&mut build(&inside, &[])));
    let key = outside.canonicalize().unwrap();
    let mut rekeyed = build(&inside, &["--entry-key", key.to_str().unwrap()]).natively(&[]);
    assert_eq!(digest(&mut rekeyed), digest(&mut build(&outside, &[])));
}
