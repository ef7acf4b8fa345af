//! Calling a jet, falling back to its Nock, and checking one against the other.

use std::mem;

use fletch_noun::Noun;
use fletch_ska::{Binding, JetId, MAX_ARGS, Site};
use smallvec::SmallVec;

use crate::{Body, Fault, Handler, Jet, JetResult, Refusal, Tone, Vm};

/// A jet that knows its Nock will crash still lets it run when the trace is wanted, since each turn
/// of the Nock's loop adds entries. After this many turns the trace so far has to do.
const MOST_DOOMED_TURNS: u32 = 1 << 16;

/// The calls that a jet's Nock may make while it is checked. `(dec n)` alone takes `n`.
const CHECK_FUEL: u32 = 20_000;

/// Once a jet's Nock has run out of fuel this often, ever fewer of its calls are checked.
const PATIENCE: u64 = 1_000;

/// An enabled jet.
pub(crate) struct JetState {
    pub jet: &'static Jet,
    /// The jet's body, or one that declines while the jet has withdrawn.
    body: Body,
    pub calls: u64,
    pub is_checked: bool,
    unfinished_checks: u64,
    next_check: u64,
}

impl JetState {
    pub fn new(jet: &'static Jet, is_checked: bool) -> JetState {
        JetState { jet, body: jet.body, calls: 0, is_checked, unfinished_checks: 0, next_check: 0 }
    }
}

impl Vm {
    /// The product of `formula`, if that is the one arm of `core` and a jet gives it.
    pub(crate) fn try_jet(&mut self, core: Noun, formula: Noun) -> Result<Option<Noun>, Fault> {
        if !self.heap.head(core).is_some_and(|battery| self.heap.equal(battery, formula)) {
            return Ok(None);
        }
        let Some(Binding { jet: mut id, tag, otherwise }) =
            self.program.registry.bind(&self.heap, core)
        else {
            return Ok(None);
        };
        if let Body::Shortcut(_) = self.jets[id.index()].jet.body {
            match (self.take_shortcut(id, core)?, otherwise) {
                (None, Some(next)) => id = next,
                (product, _) => return Ok(product),
            }
        }
        let jet = self.jets[id.index()].jet;
        let args = jet.args.iter().map(|&axis| self.heap.slot(core, Noun::direct(axis)));
        let Some(mut args) = args.collect::<Option<SmallVec<[Noun; MAX_ARGS]>>>() else {
            return Ok(None);
        };
        match jet.body {
            Body::HigherOrder(_) if self.scope.traced => Ok(None),
            Body::Memo { key_len, .. } => {
                args.insert(0, tag);
                if let Some(product) = self.memo.recall(&self.heap, &args[..=key_len]) {
                    return Ok(Some(product));
                }
                let product = self.run_arm(core)?;
                args.push(product);
                self.remember_for(id, &args)?;
                Ok(Some(product))
            }
            _ => {
                let result = self.apply_jet(id, &args);
                self.settle_jet(id, result, |_| Ok(core))
            }
        }
    }

    /// Runs [`Routine::Jet`](fletch_ska::ssa::Routine::Jet).
    #[inline(always)]
    pub(crate) fn call_jet(
        &mut self,
        id: JetId,
        template: Option<Noun>,
        operands: &[Noun],
    ) -> Result<Noun, Fault> {
        // Matched in place: a wide copy of a result that was stored by words stalls the processor.
        match &self.apply_jet(id, &operands[..operands.len() - usize::from(template.is_none())]) {
            &Ok(product) if !self.check_jets => Ok(product),
            result => self.finish_jet_call(id, template, operands, result),
        }
    }

    #[cold]
    fn finish_jet_call(
        &mut self,
        id: JetId,
        template: Option<Noun>,
        operands: &[Noun],
        result: &JetResult,
    ) -> Result<Noun, Fault> {
        let core = |vm: &Vm| {
            let Some(template) = template else { return Ok(operands[operands.len() - 1]) };
            vm.jets[id.index()].jet.args.iter().zip(operands).try_fold(
                template,
                |core, (&axis, &arg)| {
                    Ok(vm
                        .heap
                        .edit(core, Noun::direct(axis), arg)?
                        .expect("the template has every argument's axis"))
                },
            )
        };
        match self.settle_jet(id, *result, core)? {
            Some(product) => Ok(product),
            None => self.run_arm(core(self)?),
        }
    }

    /// Runs [`Routine::RememberFor`](fletch_ska::ssa::Routine::RememberFor).
    pub(crate) fn remember_for(&mut self, id: JetId, operands: &[Noun]) -> Result<(), Fault> {
        let state = &mut self.jets[id.index()];
        state.calls += 1;
        let (Body::Memo { key_len, keep }, [args @ .., product]) = (state.jet.body, operands)
        else {
            unreachable!("only memo jets remember")
        };
        let (key, rest) = args.split_at(1 + key_len);
        if keep(*product, rest) {
            self.memo.remember(&self.heap, key, *product)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn apply_jet(&mut self, id: JetId, args: &[Noun]) -> JetResult {
        self.jets[id.index()].calls += 1;
        if self.sampler.is_some() { self.run_tracked(id, args) } else { self.run_body(id, args) }
    }

    #[cold]
    #[inline(never)]
    fn run_tracked(&mut self, id: JetId, args: &[Noun]) -> JetResult {
        self.tracking(Some(Site::Jet(id)), |vm| vm.run_body(id, args))
    }

    #[inline(always)]
    fn run_body(&mut self, id: JetId, args: &[Noun]) -> JetResult {
        match self.jets[id.index()].body {
            Body::Pure(run)
            | Body::Inline(_, run)
            | Body::Blocks(_, run)
            | Body::Field(_, run)
            | Body::Float(_, run) => run(&self.heap, args),
            Body::Tuned(_, run) | Body::Calling(run) | Body::HigherOrder(run) => run(self, args),
            Body::Shortcut(shortcut) => (shortcut.run)(self, args[0]),
            Body::Memo { .. } => unreachable!("a memo jet has no code"),
        }
    }

    /// Acts on what a jet said. `None` means that its Nock must run.
    fn settle_jet(
        &mut self,
        id: JetId,
        result: JetResult,
        core: impl Fn(&Vm) -> Result<Noun, Fault>,
    ) -> Result<Option<Noun>, Fault> {
        let claim = match result {
            Ok(product) => Some(product),
            Err(Refusal::Crash) => None,
            Err(Refusal::Decline) => return Ok(None),
            Err(Refusal::Withdraw) => return self.run_without(id, core(self)?).map(Some),
            Err(Refusal::Fault(fault)) => return Err(fault),
        };
        if self.jets[id.index()].is_checked && self.fuel.is_none() {
            self.check_jet(id, core(self)?, claim)?;
        }
        if claim.is_none() && self.scope.traced && self.doomed_turns < MOST_DOOMED_TURNS {
            self.doomed_turns += 1;
            return Ok(None);
        }
        claim.map(Some).ok_or(Fault::Exit)
    }

    /// Fails if the Nock of `core` finishes, and not as claimed. A claim of `None` is a crash.
    fn check_jet(&mut self, id: JetId, core: Noun, claim: Option<Noun>) -> Result<(), Fault> {
        let JetState { jet, calls, next_check, .. } = self.jets[id.index()];
        if calls < next_check {
            return Ok(());
        }
        let (scope, battery) = (self.scope, self.heap.head(core).expect("a core is a cell"));
        self.fuel = Some(CHECK_FUEL);
        let tone = self.muted(|vm| vm.attempt(core, battery, Handler::Outer, false));
        let fuel = self.fuel.take();
        let agrees = match (tone, claim) {
            (Err(Fault::Interrupted), _) if fuel == Some(0) => {
                self.scope = scope;
                let state = &mut self.jets[id.index()];
                state.unfinished_checks += 1;
                state.next_check = calls + state.unfinished_checks.saturating_sub(PATIENCE);
                return Ok(());
            }
            (Err(fault), _) => return Err(fault),
            (Ok(Tone::Product(product)), Some(claim)) => self.heap.equal(product, claim),
            (Ok(tone), _) => claim.is_none() && matches!(tone, Tone::Crash(_)),
        };
        self.counters.jet_checks += 1;
        if agrees { Ok(()) } else { Err(Fault::JetMismatch(jet.path)) }
    }

    fn run_without(&mut self, id: JetId, core: Noun) -> Result<Noun, Fault> {
        let declining = Body::Pure(|_, _| Err(Refusal::Decline));
        let body = mem::replace(&mut self.jets[id.index()].body, declining);
        let product = self.run_arm(core);
        self.jets[id.index()].body = body;
        product
    }

    /// Runs the Nock of a core's one arm, whether or not it has a jet.
    fn run_arm(&mut self, core: Noun) -> Result<Noun, Fault> {
        self.eval(core, self.heap.head(core).expect("a core is a cell"))
    }
}
