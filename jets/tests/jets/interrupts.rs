//! Jets whose work is out of all proportion to their arguments notice an interrupt.

use fletch_noun::Noun;
use fletch_vm::{Body, Config, Fault, Vm};

use crate::bench::{jet, small};

#[test]
fn endless_jets_can_be_interrupted() {
    let vm = Vm::new(Config::default()).unwrap();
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
    ] {
        let Body::Pure(run) = jet(name).body else { panic!("{name} is not pure") };
        assert_eq!(run(heap, args), Err(Fault::Interrupted.into()), "{name}");
    }
}
