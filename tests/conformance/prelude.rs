//! The real standard library, booted.

use std::sync::LazyLock;

use fletch::Settings;
use fletch_kernel::Wiring;
use fletch_noun::Noun;
use fletch_vm::Vm;

use crate::corpus::Build;
pub use crate::jet_checks::kick;

/// A VM for running Hoon's own parser and compiler, with no help from ours.
pub fn quiet_vm(memory: u64) -> Vm {
    let disabled = vec!["native-compiler".into()];
    quiet(Settings { memory: Some(memory), disabled, ..Settings::default() })
}

/// A VM that prints nothing. Hoon's compiler has a great deal to say about bad input.
pub fn quiet(settings: Settings) -> Vm {
    Vm::new(fletch_vm::Config { console: Box::new(()), ..settings.config() }).unwrap()
}

/// The jammed trap that hoonc makes of the Hoon `source`.
pub fn compile(source: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    let mut build = Build::alone(file.path(), "test.hoon");
    build.run().unwrap_or_else(|log| panic!("{log}"));
    std::fs::read(build.output()).unwrap()
}

/// hoon-138's outermost core, `%pen`, registered with `vm`.
pub fn prelude(vm: &mut Vm) -> Noun {
    static JAM: LazyLock<Vec<u8>> = LazyLock::new(|| compile("..ut\n"));
    kick(vm, &JAM)
}

#[test]
fn the_prelude_is_rooted_in_kelvin_138() {
    let mut vm = Settings::default().vm().unwrap();
    let core = prelude(&mut vm);
    let root = std::iter::successors(Some(core), |&core| vm.heap().tail(core)).last();
    assert_eq!(root, Some(Noun::direct(138)));
}
