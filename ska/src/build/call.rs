//! Calls: inlined, direct or dynamic.

use fletch_noun::Noun;

use super::knowledge::Detail;
use super::{Builder, Dest, Product};
use crate::ids::{SockId, Sym};
use crate::registry::View;
use crate::sock::Part;
use crate::ssa::{Entry, Exit, Routine, Target};

/// The largest arm that is inlined, by its survey, and how deep such arms may nest.
const SMALL_ARM: u32 = 48;
const DEEPEST_INLINING: usize = 6;

/// The same for an arm that makes a core, since calling it would lose the core's code.
const CORE_MAKING_ARM: u32 = 200;
const DEEPEST_CORE_MAKING: usize = 16;

/// The largest arm that is inlined into itself.
const SMALL_RECURSION: u32 = 100;

/// A function this large inlines only the tiny arms that make gates.
const INLINING_BUDGET: usize = 4_000;
const GATE_MAKING_ARM: u32 = 12;

/// What a callee is told, until its formula has this many variants. After the last it is told
/// nothing, which ends any regress.
const DETAILS: [(Detail, u32); 3] =
    [(Detail::NESTED_GATES, 100), (Detail::GATES, 200), (Detail::SPINE, 300)];

impl Builder<'_> {
    /// `*[subject formula]`
    pub(super) fn call(&mut self, formula: Sym, subject: Sym, dest: Dest) -> Product {
        // A formula that was assembled is never called directly, or analysis could go on for ever.
        let Some(known) = self.symbols.quoted(formula) else {
            return self.call_dynamic(formula, subject, dest);
        };
        if let Some(binding) = self.jet_for(known, subject) {
            return self.call_jet(binding, known, subject, dest);
        }
        if self.may_have_jet(known) || !(self.knows_context(subject) || self.should_inline(known)) {
            return self.call_dynamic(formula, subject, dest);
        }
        self.call_nock(known, subject, dest)
    }

    /// Runs a known formula, jetted or not.
    pub(super) fn call_nock(&mut self, formula: Noun, subject: Sym, dest: Dest) -> Product {
        if self.should_unroll(formula, dest) {
            self.is_unrolled = true;
        } else if !self.should_inline(formula) {
            return self.call_out_of_line(formula, subject, dest);
        }
        self.inlining.push(formula);
        let product = self.in_arm(formula, |builder| builder.eval(formula, subject, dest));
        self.inlining.pop();
        product
    }

    fn should_inline(&mut self, formula: Noun) -> bool {
        let survey = self.program.survey(self.heap, formula);
        let (largest, deepest) = match (survey.makes_core, self.size() < INLINING_BUDGET) {
            (true, true) => (CORE_MAKING_ARM, DEEPEST_CORE_MAKING),
            (true, false) => (GATE_MAKING_ARM, DEEPEST_CORE_MAKING),
            (false, true) => (SMALL_ARM, DEEPEST_INLINING),
            (false, false) => return false,
        };
        let fits = survey.size <= largest && self.inlining.len() <= deepest;
        self.program.options.inline
            && fits
            && !survey.recursive
            && !self.inlining.contains(&formula)
    }

    /// Whether this is a small function's call to itself. Inlining one level halves its calls.
    fn should_unroll(&mut self, formula: Noun, dest: Dest) -> bool {
        self.may_unroll && dest != Dest::Return && self.inlining == [formula] && {
            let survey = self.program.survey(self.heap, formula);
            survey.recursive && survey.size <= SMALL_RECURSION
        }
    }

    /// Whether as much is known of `subject` as an entry would find out by looking at it.
    fn knows_context(&mut self, subject: Sym) -> bool {
        let mut outline = |mut sym: Sym| {
            let battery = self.symbols.halves(sym).map(|(battery, _)| battery);
            while let Some((_, tail)) =
                self.symbols.halves(sym).filter(|_| !self.symbols.is_constant(sym))
            {
                sym = tail;
            }
            (battery, sym)
        };
        let ((battery, end), (own_battery, own_end)) = (outline(subject), outline(self.subject));
        let rootless_sibling = battery == own_battery && !self.symbols.is_constant(own_end);
        self.symbols.is_constant(end) || end == own_end || rootless_sibling
    }

    pub(super) fn call_out_of_line(&mut self, formula: Noun, subject: Sym, dest: Dest) -> Product {
        let survey = self.program.survey(self.heap, formula);
        let specialises = self.program.options.specialise;
        for (detail, most) in DETAILS.into_iter().filter(|it| specialises || it.0 == Detail::SPINE)
        {
            let sock = self.knowledge_for(formula, subject, detail);
            let mut split = self.split(subject, sock, &survey);
            if let Some(callee) = self.program.variant(formula, &split.shape, self.traced, most) {
                for (position, arg) in split.args.iter_mut().enumerate() {
                    if !self.program.reads_param(callee, position) {
                        *arg = self.symbols.constant(Noun::ZERO);
                    }
                }
                return self.invoke(Target::Direct(callee), &split.args, dest);
            }
        }
        let blind =
            self.program.variant(formula, &[Part::Param(SockId::ANY)], self.traced, u32::MAX);
        self.invoke(Target::Direct(blind.expect("there is no limit")), &[subject], dest)
    }

    fn call_dynamic(&mut self, formula: Sym, subject: Sym, dest: Dest) -> Product {
        let traced = self.traced;
        if self.symbols.is_pair(subject)
            && let Some((battery, payload)) = self.symbols.halves(subject)
            && battery == formula
            && self.symbols.is_pair(payload)
            && let Some((sample, context)) = self.symbols.halves(payload)
        {
            return self.invoke(
                Target::Dynamic(Entry { slam: true, traced }),
                &[battery, sample, context],
                dest,
            );
        }
        self.invoke(Target::Dynamic(Entry { slam: false, traced }), &[formula, subject], dest)
    }

    fn product_of(&mut self, target: Target) -> SockId {
        match target {
            // A callee that is analysed before a core is registered would miss its jet.
            Target::Direct(callee) if self.late_batteries.is_empty() => self
                .symbols
                .allocated(self.program.product(self.heap, callee))
                .unwrap_or(SockId::ANY),
            _ => SockId::ANY,
        }
    }

    fn invoke(&mut self, target: Target, args: &[Sym], dest: Dest) -> Product {
        if dest == Dest::Return {
            if target == Target::Direct(self.function) {
                return self.exit(Exit::Repeat, args);
            }
            self.may_give(|builder| builder.product_of(target));
            return self.exit(Exit::TailCall(target), args);
        }
        // Hints in the callee's tail position are still on the trace when it returns.
        let trace = self.traced.then(|| self.runtime(Routine::GetTrace, &[]));
        let product = self.emit_call(target, args);
        let sock = if dest == Dest::Value { self.product_of(target) } else { SockId::ANY };
        let product = self.symbols.assume(product, sock, &self.program.socks);
        if let Some(trace) = trace {
            self.runtime(Routine::SetTrace, &[trace]);
        }
        self.deliver(product, dest)
    }
}
