//! Work counters.

use std::time::Duration;

use crate::Vm;

/// The counters that no other part of the VM keeps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub replays: u64,
    pub jet_checks: u64,
    pub analysis_time: Duration,
}

/// What a VM has done since it was made.
#[derive(Clone, Debug)]
pub struct Stats {
    counters: Vec<(&'static str, u64)>,
    /// Time spent on analysis and making bytecode.
    pub analysis_time: Duration,
    /// Time spent making native code, mostly on another thread.
    pub compile_time: Duration,
    /// Functions that now run as native code. This depends on timing.
    pub native_functions: u64,
    /// The most memory that counted against the limit at once.
    pub peak_bytes: u64,
    /// Each jet that ran and how often, most first. Arithmetic done inline is not counted.
    pub jet_calls: Vec<(&'static str, u64)>,
    /// The paths of the jets that some registered core has, in order.
    pub bound_jets: Vec<&'static str>,
    /// The paths of the hinted arms that calls reached and that have no jet, in order.
    pub unjetted: Vec<String>,
}

impl Stats {
    /// The work counters, by name. They repeat exactly from run to run.
    pub fn counters(&self) -> Vec<(&'static str, u64)> {
        self.counters.clone()
    }

    /// The work counter called `name`, if there is one.
    pub fn counter(&self, name: &str) -> Option<u64> {
        self.counters.iter().find(|counter| counter.0 == name).map(|counter| counter.1)
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(items))
}

impl Vm {
    /// A measure of what this VM will never free: its interned nouns and its compiled code. It
    /// repeats exactly from run to run.
    pub fn lasting_bytes(&self) -> u64 {
        const BYTES_PER_INSTRUCTION: u64 = 64;
        self.heap.interned_bytes() + BYTES_PER_INSTRUCTION * self.program.stats().instructions
    }

    /// What this VM has done since it was made.
    pub fn stats(&self) -> Stats {
        let (collector, analysis) = (self.heap.collector_stats(), self.program.stats());
        let mut jet_calls: Vec<_> =
            self.jets.iter().map(|state| (state.jet.path, state.calls)).collect();
        jet_calls.retain(|&(_, calls)| calls > 0);
        jet_calls.sort_by_key(|&(path, calls)| (std::cmp::Reverse(calls), path));
        Stats {
            counters: vec![
                ("allocated_bytes", collector.allocated_bytes),
                ("collections", collector.collections),
                ("copied_bytes", collector.copied_bytes),
                ("interned_bytes", self.heap.interned_bytes()),
                ("analysed_functions", analysis.functions),
                ("analysed_instructions", analysis.instructions),
                ("indirect_calls", self.context().dynamic_calls.get()),
                ("jet_calls", jet_calls.iter().map(|jet| jet.1).sum()),
                ("jet_checks", self.counters.jet_checks),
                ("memo_hits", self.memo.hits),
                ("memo_misses", self.memo.misses),
                ("replays", self.counters.replays),
            ],
            analysis_time: self.counters.analysis_time,
            compile_time: self.tiers.compile_time(),
            native_functions: self.tiers.native_functions(),
            peak_bytes: self.heap.budget().peak(),
            jet_calls,
            bound_jets: sorted(
                self.program.registry.bound().map(|jet| self.jets[jet.index()].jet.path),
            ),
            unjetted: sorted(self.program.registry.unjetted().map(str::to_owned)),
        }
    }
}
