//! SSA as text.

use std::fmt::{self, Debug, Display, Formatter};

use crate::Block;
use crate::ssa::{Function, Operand};

impl Debug for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Operand::Value(value) => value.fmt(f),
            Operand::Const(noun) => write!(f, "#{noun:?}"),
        }
    }
}

fn line(f: &mut Formatter<'_>, what: &dyn Debug, args: &[impl Debug]) -> fmt::Result {
    write!(f, "{what:?}")?;
    args.iter().try_for_each(|arg| write!(f, " {arg:?}"))?;
    writeln!(f)
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}:", self.id)?;
        for (index, block) in self.blocks.iter().enumerate() {
            line(f, &Block(index as u32), &block.params)?;
            for inst in &block.insts {
                match inst.operation.has_result() {
                    false => write!(f, "  ")?,
                    true => write!(f, "  {:?} = ", inst.result)?,
                }
                line(f, &inst.operation, &inst.args)?;
            }
            write!(f, "  ")?;
            line(f, &block.exit, &block.args)?;
        }
        Ok(())
    }
}
