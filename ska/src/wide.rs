//! Which values native code should hold as bare 128-bit numbers.
//!
//! Hashes, generators and modular products keep leaving the range of a direct atom. Bytecode notes
//! which primitives did, and from those and any floats the choice spreads to all that is computed from them. A
//! wide value can still stand for any noun, so a wrong choice costs only speed.

use fletch_noun::{Heap, Noun};
use rustc_hash::FxHashMap;

use crate::ssa::{Exit, Function, Operand, Operation};
use crate::{Prim, Value};

/// Each use of a wide value may make an atom, with no check for room. This keeps that bounded.
const LARGEST_FUNCTION: usize = 5_000;

/// The primitives of a function that have been seen to need more than 63 bits, but at most 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WidePrims(u32);

impl WidePrims {
    /// Adds `prim`, if these operands, which it could not take as direct atoms, show it to be one.
    pub fn observing(self, heap: &Heap, prim: Prim, operands: [Noun; 2]) -> WidePrims {
        let number =
            |noun| Some(noun).filter(|&it| it != Noun::NONE).and_then(|it| heap.as_u128(it));
        let fits = || prim.apply_wide(number(operands[0])?, number(operands[1])?);
        let is_new = !self.has(prim) && fits().is_some();
        WidePrims(self.0 | u32::from(is_new) << prim as u32)
    }

    fn has(self, prim: Prim) -> bool {
        self.0 >> prim as u32 & 1 == 1
    }
}

/// What is expected of a value. Where paths join, the later kind prevails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    #[default]
    Unknown,
    /// It comes from arithmetic that has only ever given direct atoms.
    Small,
    Wide,
}

/// The wide values of a function. By default it has none.
#[derive(Clone, Debug, Default)]
pub struct Widths {
    prims: WidePrims,
    values: Vec<Width>,
    /// The values of its constants of 2^63 or more, which the compiler's thread cannot read.
    constants: FxHashMap<Noun, u128>,
}

impl Widths {
    /// The widths for `function`, given what its bytecode has seen.
    pub fn of(heap: &Heap, function: &Function, prims: WidePrims) -> Widths {
        let mut insts = function.blocks.iter().flat_map(|block| &block.insts);
        let has_floats = insts.any(|inst| matches!(inst.operation, Operation::Float(_)));
        if (prims == WidePrims::default() && !has_floats) || function.size() > LARGEST_FUNCTION {
            return Widths::default();
        }
        let operands = function
            .blocks
            .iter()
            .flat_map(|block| block.insts.iter().flat_map(|inst| &inst.args).chain(&block.args));
        let constants = operands
            .filter_map(|operand| operand.constant())
            .filter(|&noun| !noun.is_direct() && noun != Noun::NONE)
            .filter_map(|noun| Some((noun, heap.as_u128(noun)?)))
            .collect();
        let mut widths =
            Widths { prims, values: vec![Width::Unknown; function.value_count], constants };
        while widths.spread(function) || widths.widen_invariants(function) {}
        widths
    }

    /// Whether any arithmetic is wide.
    pub fn any(&self) -> bool {
        !self.values.is_empty()
    }

    /// Whether `value` is wide.
    pub fn is_wide(&self, value: Value) -> bool {
        self.width(Operand::Value(value)) == Width::Wide
    }

    /// Whether `operand` is a value that is nearly sure to be a direct atom.
    pub fn is_small(&self, operand: Operand) -> bool {
        self.width(operand) == Width::Small
    }

    /// Whether any of `operands` is a wide value.
    pub fn any_of(&self, operands: &[Operand]) -> bool {
        operands.iter().filter_map(|operand| operand.value()).any(|value| self.is_wide(value))
    }

    /// Whether `prim` on `operands` is done on wide values.
    pub fn widens(&self, prim: Prim, operands: &[Operand]) -> bool {
        let is_for_axes = matches!(prim, Prim::Cap | Prim::Mas | Prim::Peg);
        !is_for_axes && (self.prims.has(prim) || self.any_of(operands))
    }

    /// The value of `operand`, if it is a constant atom of at most 128 bits.
    pub fn constant(&self, operand: Operand) -> Option<u128> {
        let noun = operand.constant()?;
        noun.as_direct().map(u128::from).or_else(|| self.constants.get(&noun).copied())
    }

    fn width(&self, operand: Operand) -> Width {
        operand
            .value()
            .and_then(|value| self.values.get(value.index()).copied())
            .unwrap_or_default()
    }

    /// Makes one pass, and says whether it changed a parameter of the function.
    fn spread(&mut self, function: &Function) -> bool {
        let mut again = false;
        for block in &function.blocks {
            for inst in &block.insts {
                self.values[inst.result.index()] = match inst.operation {
                    Operation::Prim(prim, _) | Operation::Try(prim) => {
                        if self.widens(prim, &inst.args) { Width::Wide } else { Width::Small }
                    }
                    Operation::Cut(_) => Width::Small,
                    Operation::Float(_) => Width::Wide,
                    _ => Width::Unknown,
                };
            }
            let params = match block.exit {
                Exit::Jump(to) => &function.blocks[to.index()].params,
                Exit::Repeat => function.params(),
                _ => continue,
            };
            for (param, &arg) in params.iter().zip(&block.args) {
                if self.width(arg) > self.values[param.index()] {
                    self.values[param.index()] = self.width(arg);
                    again |= block.exit == Exit::Repeat;
                }
            }
        }
        again
    }

    /// Widens, once before a loop, the parameters that its wide arithmetic would at every turn.
    /// Says whether there were any.
    fn widen_invariants(&mut self, function: &Function) -> bool {
        let loops = function.blocks.iter().any(|block| block.exit == Exit::Repeat);
        let insts = function.blocks.iter().flat_map(|block| &block.insts);
        let params: Vec<Value> = insts
            .filter(|inst| loops && self.is_wide(inst.result))
            .flat_map(|inst| inst.args.iter().filter_map(|operand| operand.value()))
            .filter(|value| self.values[value.index()] == Width::Unknown)
            .filter(|value| function.params().contains(value))
            .collect();
        params.iter().for_each(|param| self.values[param.index()] = Width::Wide);
        !params.is_empty()
    }
}
