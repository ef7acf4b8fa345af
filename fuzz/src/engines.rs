//! The engines give the same product, or the same crash and trace, and print the same.
//!
//! An input is a seed for the tests' generator, and then grafts that make its formula one that the
//! generator would never give. Only what the reference interpreter finishes is compared.

#[allow(dead_code)]
#[path = "../../tests/common/formulas.rs"]
mod formulas;
#[allow(dead_code)]
#[path = "../../tests/engines/machine.rs"]
mod machine;

use fletch::{Engine, Fault};
use fletch_noun::{Heap, Noun};
use fletch_vm::Config;

use self::formulas::{Generator, LIBRARY, ONE, TWO, jetted};
use self::machine::Machine;
use crate::nouns::with_heap;
use crate::watchdog::within;

const GRAFT_BYTES: usize = 5;
const MOST_GRAFTS: usize = 12;
const LONGEST_FORMULA: usize = 16 << 10;

pub fn seeds() -> Vec<Vec<u8>> {
    (0..100).map(|seed| vec![seed, seed, 0, 0]).collect()
}

pub fn check(input: &[u8]) {
    let Some((&seed, grafts)) = input.split_first_chunk() else { return };
    let mut generator = Generator::new(u32::from_le_bytes(seed).into(), true);
    let formula = generator.formula();
    let formula = with_heap(|heap| {
        let grafts = grafts.as_chunks().0.iter().take(MOST_GRAFTS);
        let formula = grafts.fold(heap.parse(&formula).unwrap(), |it, &how| graft(heap, it, how));
        heap.print(formula, LONGEST_FORMULA)
    });
    if !formula.complete {
        return;
    }
    let subjects = [(); 4].map(|()| generator.subject());
    let compare = |preamble: &str| disagreement(seed[0], preamble, &subjects, &formula.text);
    // A graft may spoil a `%fast` hint. Which gates then get jets is up to each engine, and their
    // Nock is only a stand-in. So it is excused if the engines agree once all are registered.
    if let Some(report) = compare("[0 1]") {
        assert!(grafts.len() >= GRAFT_BYTES && compare(&registrations()).is_none(), "{report}");
    }
}

fn disagreement(mode: u8, preamble: &str, subjects: &[String], formula: &str) -> Option<String> {
    let [stress, is_eager] = [1, 2].map(|bit| mode & bit != 0);
    let roomy = |config: &mut Config| (config.memory, config.stress) = (256 << 20, stress);
    let mut oracle = Machine::new(Engine::Reference, |config| config.memory = 16 << 20);
    let mut machines = [
        if is_eager { Machine::eager } else { Machine::new }(Engine::Bytecode, roomy),
        Machine::eager(Engine::Jit, roomy),
    ];
    for machine in machines.iter_mut().chain([&mut oracle]) {
        let formula = machine.vm.heap().parse(preamble).unwrap();
        machine.vm.run(Noun::ZERO, formula).unwrap();
    }
    for subject in subjects {
        let expected = within(30, oracle.vm.interrupter(), || oracle.run(subject, formula));
        if let Err((Fault::Interrupted | Fault::OutOfMemory | Fault::TooDeep, _)) = expected.result
        {
            break;
        }
        for machine in &mut machines {
            let (outcome, name) = (machine.run(subject, formula), &machine.name);
            if outcome != expected {
                return Some(format!("{name}: {outcome:?}, not {expected:?}: {subject} {formula}"));
            }
        }
    }
    None
}

/// A formula that registers every gate that the generator may call.
fn registrations() -> String {
    let two = format!("[7 {LIBRARY} 11 [%fast 1 %two [0 3] 0] [1 4 0 15] 0 1]");
    let ones = ONE.iter().chain(&["catch"]).map(|name| jetted(name, LIBRARY));
    let gates = ones.chain(TWO.iter().map(|name| jetted(name, &two)));
    format!("[{}]", Vec::from_iter(gates).join(" "))
}

/// `formula`, with one of its parts replaced by something made of that part and another.
fn graft(heap: &Heap, formula: Noun, [how, a, b, c, d]: [u8; GRAFT_BYTES]) -> Noun {
    // What comes before the body makes the library that the jets bind under.
    let [_, _, body] = heap.fields(formula).unwrap();
    let (mut parts, mut pending) = (Vec::new(), vec![(7u128, body)]);
    while let Some((axis, noun)) = pending.pop().filter(|_| parts.len() < LONGEST_FORMULA) {
        parts.push((axis, noun));
        if let Some((head, tail)) = heap.cell(noun).filter(|_| axis.leading_zeros() > 0) {
            pending.extend([(2 * axis + 1, tail), (2 * axis, head)]);
        }
    }
    let pick = |bytes| parts[usize::from(u16::from_le_bytes(bytes)) % parts.len()];
    let ((axis, old), (_, other), small) = (pick([a, b]), pick([c, d]), Noun::direct(c.into()));
    let with = |opcode: u8, operands: &[Noun]| {
        heap.prepend(&[Noun::direct(opcode.into())], heap.tuple(operands).unwrap()).unwrap()
    };
    let new = match how % 16 {
        _ if old.is_atom() && how < 224 => Noun::direct(u64::from(c) >> (d % 8)),
        opcode @ (0 | 1) => with(opcode, &[small]),
        opcode @ (3 | 4) => with(opcode, &[old]),
        opcode @ (2 | 5 | 7 | 8) => with(opcode, &[other, old]),
        6 => with(6, &[with(3, &[other]), old, other]),
        9 => with(9, &[Noun::direct(u64::from(c % 8)), old]),
        10 => with(10, &[heap.cons(Noun::direct(u64::from(d % 32)), other).unwrap(), old]),
        11 => with(2, &[with(0, &[Noun::direct(1)]), with(1, &[old])]),
        12 => heap.cons(old, other).unwrap(),
        _ => other,
    };
    let axis = heap.atom_from_bytes(&axis.to_le_bytes()).unwrap();
    heap.edit(formula, axis, new).unwrap().unwrap()
}
