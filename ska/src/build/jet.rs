//! Calls to jetted arms.

use fletch_noun::Noun;

use super::{Builder, Dest, Product};
use crate::ids::Sym;
use crate::registry::View;
use crate::ssa::{Exit, Operation, Routine, Test};
use crate::{Binding, Block, JetSpec, Lowering};

impl Builder<'_> {
    /// The jet for `*[subject formula]`, if that is the one arm of a registered core.
    pub(super) fn jet_for(&mut self, formula: Noun, subject: Sym) -> Option<Binding> {
        let (battery, _) = self.symbols.halves(subject)?;
        self.symbols.quoted(battery).filter(|&battery| battery == formula)?;
        self.program.registry.bind_in(self.heap, &mut self.symbols, subject)
    }

    /// Whether some core with this battery has a jet, or will have been registered by now. Without
    /// its jet an arm may never finish, so such a call is left to an entry, which sees the real core.
    pub(super) fn may_have_jet(&self, battery: Noun) -> bool {
        self.program.registry.has_jet(self.heap, battery)
            || self.late_batteries.contains(&Some(battery))
    }

    pub(super) fn call_jet(
        &mut self,
        binding: Binding,
        battery: Noun,
        core: Sym,
        dest: Dest,
    ) -> Product {
        let spec = self.program.registry.jet(binding.jet);
        if spec.lowering == Lowering::Nock {
            return self.call_nock(battery, core, dest);
        }
        if let Lowering::Shortcut { .. } = spec.lowering {
            let unit = self.runtime(Routine::Shortcut(binding.jet), &[core]);
            return self.unit_or_else(unit, dest, |builder| match binding.otherwise {
                Some(jet) => builder.call_jet(
                    Binding { jet, otherwise: None, ..binding },
                    battery,
                    core,
                    dest,
                ),
                None => builder.call_nock(battery, core, dest),
            });
        }
        let (well_shaped, ill_shaped) = (self.graph.block(), self.graph.block());
        let args: Option<Vec<Sym>> =
            spec.args.iter().map(|&axis| self.slot_or(core, axis, ill_shaped)).collect();
        self.exit(Exit::Jump(if args.is_some() { well_shaped } else { ill_shaped }), &[]);
        self.either(well_shaped, ill_shaped, |builder, well_shaped| {
            match args.as_ref().filter(|_| well_shaped) {
                Some(args) => builder.lower_jet(binding, spec, (battery, core), args.clone(), dest),
                None => builder.call_out_of_line(battery, core, dest),
            }
        })
    }

    /// The value in `unit`, unless that is `~`.
    pub(super) fn unit_or_else(
        &mut self,
        unit: Sym,
        dest: Dest,
        mut otherwise: impl FnMut(&mut Self) -> Product,
    ) -> Product {
        let (some, none) = (self.graph.block(), self.graph.block());
        self.exit(Exit::Branch(Test::IsCell, some, none), &[unit]);
        self.either(some, none, |builder, is_some| {
            let (_, value) = builder.symbols.halves_of_cell(unit);
            if is_some { builder.deliver(value, dest) } else { otherwise(builder) }
        })
    }

    /// The part of `sym` at `axis`, going to `otherwise` if a cell on the way turns out an atom.
    fn slot_or(&mut self, sym: Sym, axis: u64, otherwise: Block) -> Option<Sym> {
        self.heap.path(Noun::direct(axis))?.try_fold(sym, |sym, side| {
            match self.symbols.is_cell(sym, &self.graph) {
                Some(true) => {}
                Some(false) => return None,
                None => {
                    self.require(Test::IsCell, &[sym], otherwise);
                    self.symbols.learn_cell(sym, self.graph.current());
                }
            }
            Some(side.of(self.symbols.halves_of_cell(sym)))
        })
    }

    fn lower_jet(
        &mut self,
        binding: Binding,
        spec: JetSpec,
        arm: (Noun, Sym),
        mut args: Vec<Sym>,
        dest: Dest,
    ) -> Product {
        let (battery, core) = arm;
        if let Lowering::Memo { key_len } = spec.lowering {
            args.insert(0, self.symbols.constant(binding.tag));
            let remember = Routine::RememberFor(binding.jet);
            let product = self.memoised(&args, 1 + key_len, remember, |builder| {
                builder.call_nock(battery, core, Dest::Value)
            })?;
            return self.deliver(product, dest);
        }
        let template =
            self.template(core, 1, spec.args).map(|template| self.symbols.intern(template));
        let routine = self.program.routine_id(Routine::Jet(binding.jet, template));
        let inline = template.is_some() && self.program.options.inline_jets;
        args.extend(template.is_none().then_some(core));
        let call = |builder: &mut Self| Some(builder.emit(Operation::Runtime(routine), &args));
        let product = match spec.lowering {
            Lowering::Inline(prim) if inline && prim.is_comparison() => {
                return self.test(Test::Compare(prim, routine), &args, dest);
            }
            Lowering::Inline(prim) if inline => self.arithmetic(prim, routine, &args),
            Lowering::Field(arm) if inline => {
                return self.field_arithmetic(arm, routine, &args, dest);
            }
            Lowering::Blocks(op) if inline && let Some(attempt) = self.try_blocks(op, &args) => {
                self.or_else(attempt, call)?
            }
            Lowering::Float(arm) if inline && matches!(arm.bits, 32 | 64) => {
                let operands = [args[0], args[args.len() - 2], args[args.len() - 1]];
                let attempt = self.emit(Operation::Float(arm), &operands);
                self.or_else(attempt, call)?
            }
            Lowering::Division if inline => self.divide(&args, call)?,
            _ => call(self)?,
        };
        self.deliver(product, dest)
    }

    /// The part of a core at `axis` with zeros for the jet's arguments, if all the rest is known.
    fn template(&mut self, sym: Sym, axis: u64, args: &[u64]) -> Option<Sym> {
        if args.contains(&axis) {
            return Some(self.symbols.constant(Noun::ZERO));
        }
        if !args.iter().any(|&arg| arg > axis && arg >> (arg.ilog2() - axis.ilog2()) == axis) {
            return self.symbols.is_constant(sym).then_some(sym);
        }
        let (head, tail) = self.symbols.halves_of_cell(sym);
        let halves =
            (self.template(head, 2 * axis, args)?, self.template(tail, 2 * axis + 1, args)?);
        Some(self.symbols.pair(halves))
    }
}
