//! Jets whose work is out of all proportion to their arguments notice an interrupt.

use fletch_noun::Noun;
use fletch_vm::{Body, Config, Fault, Vm};

use crate::bench::{jet, small};

#[test]
fn endless_jets_can_be_interrupted() {
    let mut vm = Vm::new(Config::default()).unwrap();
    let heap = vm.heap();
    let shared = (0..100).fold(Noun::ZERO, |tree, _| heap.tuple(&[small(1), tree, tree]).unwrap());
    let zeros = heap.list(&[Noun::ZERO; 1000]).unwrap();
    let long = heap.atom_from_bytes(&vec![0xff; 300 << 10]).unwrap();
    vm.interrupter().interrupt();
    for (name, args) in [
        ("in/wyt", &[shared][..]),
        ("in/dif", &[shared, Noun::ZERO]),
        ("fand", &[zeros, zeros]),
        ("sqt", &[long]),
        ("mul", &[long, long]),
        ("scot", &[Noun::term("ud"), long]),
    ] {
        let result = match jet(name).body {
            Body::Pure(run) => run(vm.heap(), args),
            Body::Tuned(_, run) => run(&mut vm, args),
            _ => panic!("{name} runs Nock"),
        };
        assert_eq!(result, Err(Fault::Interrupted.into()), "{name}");
    }
}
