//! Opcode 11.

use fletch_noun::Noun;
use fletch_noun::formula::Hint;

use super::{Builder, Dest, Product};
use crate::ids::Sym;
use crate::registry::{Outcome, View};
use crate::ssa::{MEMO_FIELDS, Operation, Routine};

impl Builder<'_> {
    pub(super) fn hint(
        &mut self,
        tag: Noun,
        clue: Option<Noun>,
        body: Noun,
        subject: Sym,
        dest: Dest,
    ) -> Product {
        let hint = Hint::classify(tag, clue.is_some());
        // A clue that nothing uses costs only the checks by which it might crash.
        let clue = match clue {
            Some(clue) => self.value(clue, subject)?,
            None => self.symbols.constant(Noun::ZERO),
        };
        if hint == Hint::Memo && body.is_cell() {
            let mut key = vec![self.symbols.constant(body), subject];
            while let Some((head, tail)) =
                self.symbols.halves(key[key.len() - 1]).filter(|_| key.len() <= MEMO_FIELDS)
            {
                key.splice(key.len() - 1.., [head, tail]);
            }
            let product = self.memoised(&key, key.len(), Routine::Remember, |builder| {
                builder.value(body, subject)
            })?;
            return self.deliver(product, dest);
        }
        let (before, after) = match hint {
            Hint::Trace if self.traced => {
                let tag = self.symbols.constant(tag);
                let outer = self.runtime(Routine::PushTrace, &[tag, clue]);
                if dest == Dest::Return {
                    return self.eval(body, subject, dest);
                }
                (outer, Routine::SetTrace)
            }
            Hint::Bout => (self.runtime(Routine::StartClock, &[]), Routine::StopClock),
            Hint::Fast => {
                let core = self.value(body, subject)?;
                self.register(clue, core);
                return self.deliver(core, dest);
            }
            Hint::Slog | Hint::Hela => {
                self.runtime(
                    if hint == Hint::Slog { Routine::Slog } else { Routine::PrintTrace },
                    &[clue],
                );
                return self.eval(body, subject, dest);
            }
            Hint::Trace | Hint::Memo | Hint::Inert => return self.eval(body, subject, dest),
        };
        let product = self.value(body, subject)?;
        self.runtime(after, &[before]);
        self.deliver(product, dest)
    }

    /// Registers `core` now if enough of it is known, and otherwise when the code runs.
    fn register(&mut self, clue: Sym, core: Sym) {
        let outcome = self.symbols.quoted(clue).and_then(|clue| {
            let outcome =
                self.program.registry.register_in(self.heap, &mut self.symbols, clue, core);
            self.symbols.allocated(outcome)
        });
        match outcome {
            Some(Outcome::Settled) => {}
            Some(Outcome::Orphan) if self.late_batteries.is_empty() => {}
            _ => {
                self.late_batteries.push(self.symbols.battery(core));
                self.runtime(Routine::Register, &[clue, core]);
            }
        }
    }

    /// Recalls the first `key_len` of `args`; failing that, computes and calls `remember`.
    pub(super) fn memoised(
        &mut self,
        args: &[Sym],
        key_len: usize,
        remember: Routine,
        mut compute: impl FnMut(&mut Self) -> Product,
    ) -> Product {
        let recalled = self.emit(Operation::Recall, &args[..key_len]);
        self.or_else(recalled, |builder| {
            let product = compute(builder)?;
            let entry: Vec<Sym> = args.iter().copied().chain([product]).collect();
            builder.runtime(remember, &entry);
            Some(product)
        })
    }
}
