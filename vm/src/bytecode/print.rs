//! Bytecode as text. An instruction is printed as it is declared, and then any run that it names.

use std::fmt::{self, Display, Formatter};

use super::{Arg, Bytecode, Op};

impl Display for Bytecode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}: arity {}, registers {}", self.id, self.arity, self.registers)?;
        for (label, op) in self.ops.iter().enumerate() {
            write!(f, "{label:>5}  {op:?}")?;
            match *op {
                Op::Recall { args, .. }
                | Op::Runtime { args, .. }
                | Op::Call { args, .. }
                | Op::CallDynamic { args, .. }
                | Op::TailCall { args, .. }
                | Op::TailCallDynamic { args, .. } => {
                    for arg in &self.args[args.start as usize..][..args.len as usize] {
                        match arg {
                            Arg::Reg(register) => write!(f, " {register}")?,
                            Arg::Const(noun) => write!(f, " #{noun:?}")?,
                        }
                    }
                }
                Op::Switch { start, len, .. } => {
                    for (case, label) in &self.cases[start as usize..][..len as usize] {
                        write!(f, " #{case:?} => {label}")?;
                    }
                }
                _ => {}
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
