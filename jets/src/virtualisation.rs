//! `+mink` and its family. `+mule` and `+mole` run their trap once, where the Hoon runs a
//! successful one again for its type.

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::{Family, Handler, JetResult, Refusal, Tone, Vm};

pub static FAMILY: Family = family!("virtualisation", "k.138/one/two/tri/qua" {
    "mink" [24, 25, 13] Calling => mink,
    "mole" [6] Calling => mole,
    "mule" [6] Calling => mule,
});

fn mink(vm: &mut Vm, [subject, formula, scry]: [Noun; 3]) -> JetResult {
    let (tag, noun) = match vm.virtualise(subject, formula, Handler::Gate(scry))? {
        Tone::Product(product) => (0, product),
        Tone::Block(path) => (1, path),
        Tone::Crash(trace) => (2, trace),
    };
    Ok(vm.heap().cons(Noun::direct(tag), noun)?)
}

fn mole(vm: &mut Vm, [trap]: [Noun; 1]) -> JetResult {
    match vm.virtualise_untraced(trap, kick(vm.heap())?, Handler::Outer)? {
        Tone::Product(product) => Ok(vm.heap().cons(Noun::ZERO, product)?),
        Tone::Block(_) | Tone::Crash(_) => Ok(Noun::ZERO),
    }
}

fn mule(vm: &mut Vm, [trap]: [Noun; 1]) -> JetResult {
    match vm.virtualise(trap, kick(vm.heap())?, Handler::Outer)? {
        Tone::Product(product) => return Ok(vm.heap().cons(Noun::YES, product)?),
        // The Hoon calls `+mink`, which will give this at once, and renders it with the real `+mook`.
        Tone::Crash(trace) => vm.foresee_crash(trace),
        Tone::Block(_) => {}
    }
    Err(Refusal::Decline)
}

fn kick(heap: &Heap) -> Result<Noun, OutOfMemory> {
    heap.tuple(&[9, 2, 0, 1].map(Noun::direct))
}
