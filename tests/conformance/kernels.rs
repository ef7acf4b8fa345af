//! The host's contract, against a kernel that has Nockchain's real wrapper.

use std::fs;

use fletch_kernel::ExportedState;

use crate::corpus;

/// The status, output and log of `command` on the compiler kernel.
fn on_compiler(command: &str, noun: &str) -> (Option<i32>, String, String) {
    let kernel = corpus::checkout().root().join("crates/hoonc/bootstrap/hoonc.jam");
    let output = corpus::fletch().arg(command).arg(kernel).arg(noun).output().unwrap();
    let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code(), out, log)
}

/// `[[%exit 0] ~]`.
const EXIT_0: &str = "[[1953069157 0] 0]\n";

#[test]
fn a_fresh_compiler_has_not_booted() {
    assert_eq!(on_compiler("peek", "/booted"), (Some(0), "[0 0 1]\n".into(), String::new()));
}

#[test]
fn a_poke_gives_its_effects() {
    assert_eq!(on_compiler("poke", "[%clear ~]"), (Some(0), EXIT_0.into(), String::new()));
}

/// The wrapper answers the crash event with `[%exit 0]`, which NockVM takes for success.
#[test]
fn a_crash_fails_and_is_told_once() {
    let (status, out, log) = on_compiler("poke", "%nonsense");
    assert_eq!((status, &*out), (Some(1), EXIT_0));
    assert!(log.contains("error: event 1: crashed\n  at /"), "{log}");
    assert_eq!(log.matches("hoonc.hoon:162:5").count(), 1, "{log}");
}

#[test]
fn a_hoon_kernel_is_built_from_the_tree_around_it() {
    let (scratch, checkout) = (tempfile::tempdir().unwrap(), corpus::checkout());
    let tree = scratch.path().join("hoon");
    fs::create_dir_all(tree.join("common")).unwrap();
    let wrapper = "common/wrapper.hoon";
    fs::copy(checkout.root().join("hoon").join(wrapper), tree.join(wrapper)).unwrap();
    fs::copy(corpus::in_repository("tests/conformance/sum.hoon"), tree.join("sum.hoon")).unwrap();
    let mut poke = corpus::fletch();
    poke.arg("poke").arg(tree.join("sum.hoon")).args(["2", "[1 1]", "3"]);
    let output = poke.output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "[2 0]\n0\n[5 0]\n", "{log}");
    assert!(log.contains("error: event 2: crashed") && log.contains("'not a number'"), "{log}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn the_prewarm_state_is_imported_and_exported_unchanged() {
    let (scratch, checkout) = (tempfile::tempdir().unwrap(), corpus::checkout());
    let bootstrap = checkout.root().join("crates/hoonc/bootstrap");
    let (kernel, prewarm) = (bootstrap.join("hoonc.jam"), bootstrap.join("hoonc-prewarm.jam"));
    let run = |args: &[&dyn AsRef<std::ffi::OsStr>]| {
        let mut command = corpus::fletch();
        command.args(args).args(["--data-dir", "data"]).current_dir(scratch.path());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run(&[&"state", &"import", &prewarm, &"--kernel", &kernel]);
    run(&[&"state", &"collect"]);
    assert_eq!(run(&[&"peek", &kernel, &"/booted"]), "[0 0 0]\n");
    run(&[&"state", &"export", &"out"]);

    let files = [prewarm, scratch.path().join("out")].map(|path| fs::read(path).unwrap());
    let [before, after] = files.each_ref().map(|file| ExportedState::read(file).unwrap());
    assert_eq!(after.kernel_hash, blake3::hash(&fs::read(kernel).unwrap()).as_bytes());
    assert_eq!(after.event, before.event);
    let heap = fletch_noun::Heap::new(1 << 30).unwrap();
    assert!(heap.equal(before.state(&heap).unwrap(), after.state(&heap).unwrap()));
}

#[test]
fn all_six_of_nockchains_kernels_boot() {
    for name in ["dumbnet", "miner", "wallet", "peek", "bridge", "roswell"] {
        let program = fletch::Program::read(corpus::kernel(name)).unwrap();
        let app = fletch::App::builder(program).console(|_| {}).start();
        let app = app.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(app.event().unwrap(), 0, "{name}");
        app.close().unwrap();
    }
}
