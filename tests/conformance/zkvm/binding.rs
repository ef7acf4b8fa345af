//! That the jets bind in Nockchain's kernels as they are built. A gate is registered only when its
//! arm is pulled, and no job pulls them all, so this does.

use std::collections::{HashMap, HashSet};

use fletch::Settings;
use fletch_kernel::Wiring;
use fletch_noun::{Heap, Noun};
use fletch_vm::Vm;

use super::*;
use crate::corpus;

const PEN: &str = "k.138/one/two/tri/qua/pen/";

/// The path of each jet, from below the standard library.
fn paths() -> impl Iterator<Item = &'static str> {
    ZKVM.iter().flat_map(|family| family.jets).map(|jet| &jet.path[PEN.len()..])
}

/// The labels that follow `path` on the way to a jet.
fn labels_after(path: &str) -> impl Iterator<Item = &'static str> {
    paths().filter_map(move |jet| jet.strip_prefix(path)?.strip_prefix('/')?.split('/').next())
}

/// Each distinct cell in `noun`, with its head and tail.
fn cells(heap: &Heap, noun: Noun) -> impl Iterator<Item = [Noun; 3]> {
    let (mut waiting, mut seen) = (vec![noun], HashSet::from([noun]));
    std::iter::from_fn(move || {
        let cell = waiting.pop()?;
        let (head, tail) = heap.cell(cell)?;
        waiting.extend([head, tail].into_iter().filter(|&it| it.is_cell() && seen.insert(it)));
        Some([cell, head, tail])
    })
}

/// The atoms in the clues of the `%fast` hints in `code`. Their labels are among them.
fn labels_in(heap: &Heap, code: Noun) -> HashSet<Vec<u8>> {
    let clues = cells(heap, code).filter(|&[_, head, _]| head == Noun::term("fast"));
    let parts = clues.flat_map(|[.., clue]| cells(heap, clue)).flatten();
    parts.filter_map(|part| Some(heap.words(part)?.bytes().to_vec())).collect()
}

/// The axes of the arms of `core`, which is at `path`, that lead to jets.
fn arms_to_pull(heap: &Heap, core: Noun, path: &str) -> Vec<u64> {
    let (mut waiting, mut arms) = (vec![(2, heap.head(core).unwrap())], Vec::new());
    while let Some((axis, code)) = waiting.pop() {
        if let Some((head, tail)) = heap.cell(code).filter(|(head, _)| head.is_cell()) {
            waiting.extend([(2 * axis, head), (2 * axis + 1, tail)]);
            continue;
        }
        // Argon2's gate is made by a call, which another arm of its core makes.
        let labels = labels_in(heap, code);
        if path.ends_with("/argon") || labels_after(path).any(|it| labels.contains(it.as_bytes())) {
            arms.push(axis);
        }
    }
    arms
}

/// The paths of the registered cores that have jets within them, by their batteries.
fn parents(vm: &Vm) -> HashMap<Noun, String> {
    let cores = vm.labelled_batteries();
    let cores = cores.filter_map(|(battery, path)| Some((battery, path.strip_prefix(PEN)?)));
    let cores = cores.filter(|(_, path)| labels_after(path).next().is_some());
    cores.map(|(battery, path)| (battery, path.to_owned())).collect()
}

/// Pulls every arm that leads to a jet, in the cores that `kernel` holds and those that they make.
fn register_all(vm: &mut Vm, kernel: Noun) {
    let (kernel, layers) = (vm.heap().intern(kernel).unwrap(), parents(vm));
    let cores = cells(vm.heap(), kernel).map(|[core, battery, _]| (battery, core));
    let cores = HashMap::<_, _>::from_iter(cores.filter(|core| layers.contains_key(&core.0)));
    let mut cores = Vec::from_iter(cores.into_iter().map(|(it, core)| (core, layers[&it].clone())));
    while let Some((core, path)) = cores.pop() {
        let mut products = Vec::new();
        for arm in arms_to_pull(vm.heap(), core, &path) {
            let pull = vm.heap().tuple(&[9, arm, 0, 1].map(Noun::direct)).unwrap();
            products.extend(vm.run(core, pull));
        }
        let (heap, parents) = (vm.heap(), parents(vm));
        cores.extend(products.into_iter().filter_map(|product| {
            match parents.get(&heap.find_interned(heap.head(product)?)?) {
                Some(inner) => Some((product, inner.clone())),
                // `+crypto` has no label, but the Argon2 core within it has.
                None => path.ends_with("/zose").then(|| (product, path.clone())),
            }
        }));
    }
}

#[test]
fn no_jet_that_should_bind_is_left_unbound() {
    let mut unbound = BTreeSet::new();
    let mut in_no_kernel = BTreeSet::from_iter(paths());
    for name in ["dumbnet", "wallet", "roswell"] {
        let mut vm = Settings::default().vm().unwrap();
        let trap = vm.heap().cue(&fs::read(corpus::kernel(name)).unwrap()).unwrap();
        let labels = labels_in(vm.heap(), trap);
        let kernel = fletch_kernel::kick(&mut vm, trap).unwrap();
        register_all(&mut vm, kernel);
        let bound = vm.stats().bound_jets;
        for path in paths().filter(|path| path.split('/').all(|it| labels.contains(it.as_bytes())))
        {
            in_no_kernel.remove(path);
            if !bound.iter().any(|jet| jet.strip_prefix(PEN) == Some(path)) {
                unbound.insert((name, path));
            }
        }
    }
    assert_eq!((unbound, in_no_kernel), Default::default());
}
