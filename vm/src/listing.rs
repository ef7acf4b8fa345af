//! What the engine has made of each function, as text for people.

use std::collections::BTreeSet;
use std::fmt::Write;

use fletch_noun::Noun;
use fletch_ska::FuncId;
use fletch_ska::ssa::{Exit, Function, Operand, Operation, Routine, Test};

use crate::bytecode::Bytecode;
use crate::{Fault, Vm};

/// How much of a constant is shown.
const SHOWN_BYTES: usize = 60;

/// A form that code takes on its way from Nock to the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// What analysis gives.
    Ssa,
    /// The register bytecode that is made from that.
    Bytecode,
    /// The machine instructions that are made from it, for a function that gets hot.
    Native,
}

/// One function at one [`Stage`].
#[derive(Clone, Debug)]
pub struct Listing {
    /// The formula that it computes. A formula may have several functions.
    pub formula: Noun,
    /// Its name and its code, and then what its constants and routines are.
    pub text: String,
}

impl Vm {
    /// The functions that have reached the stage in [`Config::list`](crate::Config::list), in the
    /// order of their first calls.
    pub fn listings(&self) -> Vec<Listing> {
        let Some((stage, listed)) = &self.listed else { return Vec::new() };
        let listing = |(id, text): &(FuncId, String)| {
            let text = match stage {
                Stage::Native => format!("{id:?}:\n{}{text}", self.tiers.native_listing(*id)?),
                _ => text.clone(),
            };
            Some(Listing { formula: self.program.formula(*id)?, text })
        };
        listed.iter().filter_map(listing).collect()
    }

    /// `formula`; or, if code is being listed, a call to it, since only what is called is compiled.
    pub(crate) fn listable(&self, formula: Noun) -> Result<Noun, Fault> {
        if self.listed.is_none() {
            return Ok(formula);
        }
        let [zero, one, two] = [0, 1, 2].map(Noun::direct);
        Ok(self.heap.tuple(&[two, self.heap.cons(zero, one)?, one, formula])?)
    }

    /// Keeps what is to be listed of a function that has just been compiled to bytecode.
    pub(crate) fn list(&mut self, body: &Function, bytecode: &Bytecode) {
        let text = match self.listed {
            None => return,
            Some((Stage::Ssa, _)) => body.to_string() + &self.legend(body),
            Some((Stage::Bytecode, _)) => bytecode.to_string() + &self.legend(body),
            Some((Stage::Native, _)) => String::new(),
        };
        if let Some((_, listed)) = &mut self.listed {
            listed.push((body.id, text));
        }
    }

    fn legend(&self, body: &Function) -> String {
        let (mut routines, mut constants) = (BTreeSet::new(), Vec::new());
        for block in &body.blocks {
            for inst in &block.insts {
                if let Operation::Prim(_, routine) | Operation::Runtime(routine) = inst.operation {
                    routines.insert(routine);
                }
            }
            if let Exit::Branch(Test::Compare(_, routine), ..) = block.exit {
                routines.insert(routine);
            }
            let operands = block.insts.iter().flat_map(|inst| &inst.args).chain(&block.args);
            constants.extend(operands.copied().filter_map(Operand::constant));
        }
        constants.retain(|&noun| !noun.is_direct() && noun != Noun::NONE);
        constants.sort_by_key(|noun| noun.bits());
        constants.dedup();

        let mut legend = String::new();
        for id in routines {
            _ = match self.program.routine(id) {
                Routine::Jet(jet, _) => {
                    writeln!(legend, "; {id:?} = jet {}", self.jets[jet.index()].jet.path)
                }
                routine => writeln!(legend, "; {id:?} = {routine:?}"),
            };
        }
        for noun in constants {
            _ = writeln!(legend, "; {noun:?} = {}", self.heap.print(noun, SHOWN_BYTES));
        }
        legend
    }
}
