//! Directories that earlier versions wrote. They are never written again.

use std::path::Path;

use fletch_kernel::Kernel;

use crate::ledger::{EDITIONS, Talk};
use crate::{read_files, setup, write_files};

/// An earlier `ledger.hoon` after an upgrade and a collection. Its arena has large atoms and a core
/// that an event registered, and its log has a crash event and a batch of several sectors.
#[test]
fn format_1_opens() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/storage/format-1");
    let directory = write_files(&read_files(&fixture));
    for jam in [None, Some(&*EDITIONS[0])] {
        let mut kernel = Kernel::open(setup(), jam, directory.path()).unwrap();
        assert_eq!(kernel.event(), 7);
        let answers = ["[%get 1 ~]", "[%get 2 ~]", "[%get 11 ~]", "[%call 1.000.000.000.000 ~]"];
        let expected = ["18446744073709551616", "[3 4]", "[11 12 13 0]", "1000000000007"];
        assert_eq!(answers.map(|path| kernel.ask(path)), expected);
        assert_eq!(kernel.ask("/digest"), "716177300");
        // SAFETY: no noun is held.
        unsafe { kernel.collect().unwrap() };
    }
}
