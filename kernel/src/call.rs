//! The ways in which a host enters Nock. Each is one top-level computation.

use fletch_noun::Noun;
use fletch_vm::Vm;

use crate::Crash;

/// The product of `formula` on `subject`.
pub fn evaluate(vm: &mut Vm, subject: Noun, formula: Noun) -> Result<Noun, Crash> {
    vm.run(subject, formula).map_err(|failure| Crash::explain(vm, failure))
}

/// The product of a trap's one arm.
pub fn kick(vm: &mut Vm, trap: Noun) -> Result<Noun, Crash> {
    let formula = vm.heap().tuple(&[9, 2, 0, 1].map(Noun::direct))?;
    evaluate(vm, trap, formula)
}

/// The product of `gate` on `sample`.
pub fn slam(vm: &mut Vm, gate: Noun, sample: Noun) -> Result<Noun, Crash> {
    slam_found(vm, gate, &[0, 2].map(Noun::direct), sample)
}

/// The product, on `sample`, of the gate that the arm at `axis` of `core` makes.
pub(crate) fn slam_arm(vm: &mut Vm, core: Noun, axis: u64, sample: Noun) -> Result<Noun, Crash> {
    slam_found(vm, core, &[9, axis, 0, 2].map(Noun::direct), sample)
}

/// Runs `[9 2 10 [6 0 3] find]` on `[holder sample]`.
fn slam_found(vm: &mut Vm, holder: Noun, find: &[Noun], sample: Noun) -> Result<Noun, Crash> {
    let heap = vm.heap();
    let edit = heap.tuple(&[6, 0, 3].map(Noun::direct))?;
    let formula = heap.tuple(&[Noun::direct(10), edit, heap.tuple(find)?])?;
    let formula = heap.prepend(&[9, 2].map(Noun::direct), formula)?;
    let subject = heap.cons(holder, sample)?;
    evaluate(vm, subject, formula)
}
