//! The host's contract, against a kernel that has Nockchain's real wrapper.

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
