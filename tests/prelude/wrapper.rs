//! The kernel wrapper, around the counter example.

use fletch::Settings;
use fletch_kernel::{Kernel, Poke, Poked, Wiring, files};
use fletch_noun::Heap;

use crate::{assert_is, built_in, read};

/// Runs `test` on the kernel that `source` makes for the build hash 7.
fn with_kernel(source: &str, test: impl FnOnce(&mut Kernel)) {
    let heap = Heap::new(1 << 30).unwrap();
    let slam = heap.parse("[9 2 10 [6 1 7] 9 2 0 3]").unwrap();
    let trap = heap.cons(slam, heap.cue(&built_in::compile(source)).unwrap()).unwrap();
    let jam = files::padded(&heap.jam(trap).unwrap());
    test(&mut Kernel::boot(Settings::default().setup(), &jam).unwrap());
}

/// The exported state at event 3 that holds the noun `text`.
fn exported(kernel: &Kernel, text: &str) -> Vec<u8> {
    let jam = files::padded(&kernel.heap().jam(kernel.heap().parse(text).unwrap()).unwrap());
    [&b"\xfdEXPJAM\0\0\0"[..], &[0; 32], &[3, jam.len() as u8], &jam].concat()
}

fn poke(kernel: &mut Kernel, wire: &str, cause: &str) -> Poked {
    let [wire, cause] = [wire, cause].map(|text| kernel.heap().parse(text).unwrap());
    kernel.poke(Poke::new(wire, cause)).unwrap()
}

const WIRE: &str = "[%poke %sys 1 ~]";

#[test]
fn it_pokes_peeks_and_loads() {
    with_kernel(&read("examples/counter.hoon"), |kernel| {
        kernel.import(&exported(kernel, "[0 [~ 6] 0 40]")).unwrap();
        let effects = poke(kernel, WIRE, "[%add 2]").effects;
        assert_is(kernel.heap(), effects, "[[%count 42] ~]");
        assert_is(kernel.heap(), kernel.state().unwrap(), "[0 [~ 7] 0 42]");
        for (path, answer) in [("/count", "[~ ~ 42]"), ("/other", "~"), ("[[1 2] 3]", "~")] {
            let path = kernel.heap().parse(path).unwrap();
            let given = kernel.peek(path).unwrap();
            assert_is(kernel.heap(), given, answer);
        }
        let later_version = exported(kernel, "[1 [~ 6] 0 40]");
        assert!(kernel.import(&later_version).is_err());
    });
}

#[test]
fn a_bad_event_keeps_the_state_and_exits_only_if_asked_to() {
    for (flag, after_crash) in [("|", "~"), ("&", "[[%exit 0] ~]")] {
        let source = read("examples/counter.hoon").replace("(moat |)", &format!("(moat {flag})"));
        with_kernel(&source, |kernel| {
            poke(kernel, WIRE, "%inc");
            let crashed = poke(kernel, WIRE, "%unknown");
            assert!(crashed.crash.unwrap().to_string().contains("unknown cause"));
            assert_is(kernel.heap(), crashed.effects, after_crash);
            for (wire, effects) in [("[%other ~]", after_crash), ("[%poke [1 2] ~]", "~")] {
                let given = poke(kernel, wire, "%inc").effects;
                assert_is(kernel.heap(), given, effects);
            }
            assert_is(kernel.heap(), kernel.state().unwrap(), "[0 [~ 7] 0 1]");
        });
    }
}
