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

use self::formulas::Generator;
use self::machine::Machine;
use crate::nouns::with_heap;
use crate::watchdog::within;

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
    let [stress, is_eager] = [1, 2].map(|bit| seed[0] & bit != 0);
    let roomy = |config: &mut Config| (config.memory, config.stress) = (256 << 20, stress);
    let mut oracle = Machine::new(Engine::Reference, |config| config.memory = 16 << 20);
    let mut machines = [
        if is_eager { Machine::eager } else { Machine::new }(Engine::Bytecode, roomy),
        Machine::eager(Engine::Jit, roomy),
    ];
    for subject in [(); 4].map(|()| generator.subject()) {
        let expected = within(30, oracle.vm.interrupter(), || oracle.run(&subject, &formula.text));
        if let Err((Fault::Interrupted | Fault::OutOfMemory | Fault::TooDeep, _)) = expected.result
        {
            return;
        }
        for machine in &mut machines {
            let outcome = machine.run(&subject, &formula.text);
            assert_eq!(outcome, expected, "{}: {subject} {formula}", machine.name);
        }
    }
}

/// `formula`, with one of its parts replaced by something made of that part and another.
fn graft(heap: &Heap, formula: Noun, [how, a, b, c, d]: [u8; 5]) -> Noun {
    let (mut parts, mut pending) = (Vec::new(), vec![(1u128, formula)]);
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
