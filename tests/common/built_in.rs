//! Building with the built-in prelude.

use std::sync::LazyLock;

use fletch::{Compiler, Directory, Mode, Origin, Toolchain};

/// The jammed trap that gives the product of the Hoon `source`.
pub fn compile(source: &str) -> Vec<u8> {
    static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| {
        let toolchain = Compiler::default().toolchain(&Origin::BuiltIn, None);
        toolchain.unwrap_or_else(|error| panic!("{error}"))
    });
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("test.hoon");
    std::fs::write(&path, source).unwrap();
    let tree = Directory::open(directory.path()).unwrap();
    let entries = [tree.entry(&path, None).unwrap()];
    let built = Compiler::default().build(&TOOLCHAIN, &tree, &entries, Mode::Arbitrary);
    built.unwrap_or_else(|error| panic!("{error}")).remove(0).jam
}
