//! Entries: how a caller that did not know its callee gets into code that knows its subject.

use fletch_noun::{Noun, OutOfMemory};

use super::knowledge::Detail;
use super::{Builder, Dest};
use crate::Block;
use crate::ids::{SockId, Sym};
use crate::program::Source;
use crate::sock::Sock;
use crate::ssa::{Entry, Exit, Routine, Target, Test};

/// The link of this rank checks nothing, and so ends a formula's inline cache.
const LAST_RANK: u32 = 12;

impl Builder<'_> {
    /// Builds an entry that expects the code it finds in `args`, those of its first call.
    pub(super) fn build_entry(
        &mut self,
        formula: Noun,
        entry: Entry,
        rank: u32,
        args: &[Noun],
    ) -> Result<(), OutOfMemory> {
        let params: Vec<Sym> = (0..args.len())
            .map(|position| self.symbols.unknown(self.graph.param(position)))
            .collect();
        let mismatch = self.graph.block();
        let (checked, seen) =
            (params[params.len() - 1], self.symbols.constant(args[args.len() - 1]));
        let sock = match (rank, entry.slam) {
            (LAST_RANK, _) => SockId::ANY,
            (_, true) => self.knowledge(seen, Detail::SPINE),
            // A loop repays the cost of checking the gates and doors that it was handed, too.
            (0, false)
                if self.program.options.specialise
                    && self.program.survey(self.heap, formula).recursive =>
            {
                self.knowledge_for(formula, seen, Detail::GATES)
            }
            (_, false) => self.knowledge_for(formula, seen, Detail::SPINE),
        };
        self.symbols.check_memory()?;
        self.guard(checked, sock, mismatch);
        self.subject = self.symbols.assume(checked, sock, &self.program.socks);
        if entry.slam {
            let halves =
                (self.symbols.constant(formula), self.symbols.pair((params[1], self.subject)));
            self.subject = self.symbols.pair(halves);
        }
        match self.jet_for(formula, self.subject) {
            Some(binding) => self.call_jet(binding, formula, self.subject, Dest::Return),
            None if self.may_have_jet(formula) => {
                let args = [self.subject, self.symbols.constant(formula)];
                let unit = self.runtime(Routine::TryJet, &args);
                self.unit_or_else(unit, Dest::Return, |builder| {
                    builder.call_nock(formula, builder.subject, Dest::Return)
                })
            }
            None => self.call_nock(formula, self.subject, Dest::Return),
        };
        if self.graph.enter(mismatch) {
            let next = self.program.declare(Source::Entry { formula, entry, rank: rank + 1 });
            self.exit(Exit::TailCall(Target::Direct(next)), &params);
        }
        Ok(())
    }

    /// Goes to `mismatch` unless `sym` fits `sock`.
    fn guard(&mut self, sym: Sym, sock: SockId, mismatch: Block) {
        match self.program.socks.get(sock) {
            Sock::Any => {}
            Sock::Known(noun) => {
                let expected = self.symbols.constant(noun);
                self.require(Test::Equal, &[sym, expected], mismatch);
            }
            Sock::Cell(head_sock, tail_sock) => {
                self.require(Test::IsCell, &[sym], mismatch);
                let (head, tail) = self.symbols.halves_of_cell(sym);
                self.guard(head, head_sock, mismatch);
                self.guard(tail, tail_sock, mismatch);
            }
        }
    }
}
