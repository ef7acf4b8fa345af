//! `fletch asm` and `fletch diff` on whole kernels.

use std::fs;

use fletch_kernel::files;
use fletch_noun::Heap;
use walkdir::WalkDir;

use crate::corpus::{self, Build};

#[test]
fn every_kernel_comes_back_from_its_assembly() {
    let kernels = ["roswell", "dumbnet", "miner", "wallet", "peek", "bridge"].map(corpus::kernel);
    let hoonc = corpus::checkout().root().join("crates/hoonc/bootstrap/hoonc.jam");
    for path in kernels.iter().chain([&hoonc]) {
        let text = corpus::fletch().arg("asm").arg(path).output().unwrap().stdout;
        let heap = Heap::new(1 << 30).unwrap();
        let noun = fletch_nasm::assemble(&heap, str::from_utf8(&text).unwrap()).unwrap();
        assert!(files::padded(&heap.jam(noun).unwrap()) == fs::read(path).unwrap(), "{path:?}");
    }
}

#[test]
fn diff_names_the_one_constant_that_two_nodes_differ_by() {
    let (original, tree) = (corpus::checkout().root().join("hoon"), tempfile::tempdir().unwrap());
    for entry in WalkDir::new(&original).follow_links(true).into_iter().map(Result::unwrap) {
        let copy = tree.path().join(entry.path().strip_prefix(&original).unwrap());
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy).unwrap(),
            false => fs::write(copy, fs::read(entry.path()).unwrap()).unwrap(),
        }
    }
    // This one is folded into constants elsewhere, and its new length moves the spots around it.
    let edited = tree.path().join("common/tx-engine-0.hoon");
    let text = fs::read_to_string(&edited).unwrap();
    let line = text.lines().position(|line| line.ends_with("min-past-blocks=11")).unwrap() + 1;
    fs::write(&edited, text.replacen("min-past-blocks=11", "min-past-blocks=110", 1)).unwrap();
    let entry = tree.path().join("apps/dumbnet/outer.hoon");
    let mut build = Build::in_tree(&entry, tree.path()).natively(&[]);
    build.run().unwrap();

    let jams = [corpus::kernel("dumbnet"), build.output()];
    let output = corpus::fletch().arg("diff").args(jams).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(report.starts_with(&format!("/common/tx-engine-0.hoon:{line}:")), "{report}");
    assert!(report.contains("\n  - [%sand %ud 11]\n  + [%sand %ud 110]\n"), "{report}");
}
