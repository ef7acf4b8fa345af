//! What a callee is told of its subject: the code, and none of the data.
//!
//! A Hoon subject is a spine of tails, with batteries, samples and pinned values as its heads,
//! ending in the standard library. Keeping just what looks like code gives every call of an arm the
//! same sock without looking at the arm. A wrong guess costs speed, never correctness: whatever a
//! sock says is true of the noun.

use smallvec::SmallVec;

use fletch_noun::Noun;

use super::Builder;
use crate::ids::{SockId, Sym};
use crate::registry::View;
use crate::sock::{Part, Sock};
use crate::survey::{Place, Survey};

/// How far down a spine code is looked for.
const LONGEST_SPINE: u32 = 400;

/// How many cells of a tuple are searched for cores.
const WIDEST_TUPLE: u32 = 4;

/// The most parameters that a subject is split into.
const MOST_PARAMS: usize = 10;

/// Which code to keep: a spine's own batteries, the cores that hold no data, and this many levels of
/// the gates and doors beside it, each with its own spine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Detail(u32);

impl Detail {
    pub const SPINE: Detail = Detail(0);
    pub const GATES: Detail = Detail(1);
    /// Enough for the gates that `+sort`, `+cork` and their like wrap around other gates.
    pub const NESTED_GATES: Detail = Detail(4);
}

/// A subject taken apart for a call.
#[derive(Default)]
pub(super) struct Split {
    pub shape: SmallVec<[Part; 32]>,
    pub args: SmallVec<[Sym; MOST_PARAMS]>,
    /// How many parameters there will be if nothing more is split.
    params: usize,
}

impl Builder<'_> {
    /// The code in `sym`, taken as a spine.
    pub(super) fn knowledge(&mut self, sym: Sym, detail: Detail) -> SockId {
        self.spine(sym, detail, LONGEST_SPINE)
    }

    /// The code in the subject of a call to `formula`. A battery that is called is code for sure.
    pub(super) fn knowledge_for(&mut self, formula: Noun, subject: Sym, detail: Detail) -> SockId {
        let sock = self.knowledge(subject, detail);
        let Some((head, tail)) = self.symbols.halves(subject) else { return sock };
        if self.program.socks.as_known(sock).is_some() || self.symbols.quoted(head) != Some(formula)
        {
            return sock;
        }
        let halves = (self.program.socks.known(formula), self.knowledge(tail, detail));
        self.join_halves(halves)
    }

    fn spine(&mut self, sym: Sym, detail: Detail, fuel: u32) -> SockId {
        let Some((head, tail)) = self.symbols.halves(sym).filter(|_| fuel > 0) else {
            return SockId::ANY;
        };
        let settled =
            self.symbols.quoted(sym).and_then(|noun| self.program.static_cores.get(&noun));
        if let Some(&sock) = settled.or_else(|| self.knowledge.get(&(sym, detail))) {
            return sock;
        }
        let sock = if self.is_root(sym, head) {
            self.program.socks.known(self.symbols.intern(sym))
        } else {
            let tail = match self.pinned_payload(head, tail) {
                Some((sample, context)) => {
                    let halves =
                        (self.program.socks.known(sample), self.spine(context, detail, fuel - 1));
                    self.join_halves(halves)
                }
                None => self.spine(tail, detail, fuel - 1),
            };
            let head = self.beside_spine(head, detail, WIDEST_TUPLE, fuel / 2);
            self.join_halves((head, tail))
        };
        if let Some(noun) =
            self.program.socks.as_known(sock).filter(|_| self.symbols.check_memory().is_ok())
        {
            self.program.static_cores.insert(noun, sock);
        }
        self.knowledge.insert((sym, detail), sock);
        sock
    }

    /// The sample and context of a door whose sample is as its [`Pin`](crate::Pin) says.
    fn pinned_payload(&mut self, battery: Sym, payload: Sym) -> Option<(Noun, Sym)> {
        let battery = self.symbols.quoted(battery).filter(|battery| battery.is_interned())?;
        let pinned = self.program.registry.pinned_sample(self.heap, battery)?;
        let (sample, context) = self.symbols.halves(payload)?;
        (self.symbols.quoted(sample) == Some(pinned)).then_some((pinned, context))
    }

    fn is_root(&mut self, core: Sym, head: Sym) -> bool {
        let battery = self
            .symbols
            .quoted(head)
            .filter(|battery| battery.is_interned() && self.symbols.is_constant(core));
        battery.is_some_and(|battery| {
            self.program.registry.is_root(self.heap, battery, &mut self.symbols, core)
        })
    }

    fn is_code(&mut self, sym: Sym) -> bool {
        self.symbols.quoted(sym).is_some_and(|noun| self.program.is_code(self.heap, noun))
    }

    /// The code in a head of the spine: a battery, a core, or a tuple with cores in it.
    fn beside_spine(&mut self, sym: Sym, detail: Detail, width: u32, fuel: u32) -> SockId {
        let Some((head, tail)) = self.symbols.halves(sym).filter(|_| fuel > 0) else {
            return SockId::ANY;
        };
        if self.is_code(sym) {
            return self.program.socks.known(self.symbols.intern(sym));
        }
        if self.is_code(head) {
            let core = self.spine(sym, Detail(detail.0.saturating_sub(1)), fuel);
            let is_static = self.program.socks.as_known(core).is_some();
            return if is_static || detail != Detail::SPINE { core } else { SockId::ANY };
        }
        let Some(narrower) = width.checked_sub(1) else { return SockId::ANY };
        let tail = self.beside_spine(tail, detail, narrower, fuel - 1);
        // A file's imports are `[[[~ first] second] third]`, of any length.
        let is_import = self.program.socks.as_known(tail).is_some() && width == WIDEST_TUPLE;
        let head = match self.symbols.quoted(head) {
            Some(Noun::ZERO) if is_import => self.program.socks.known(Noun::ZERO),
            _ => {
                self.beside_spine(head, detail, if is_import { width } else { narrower }, fuel - 1)
            }
        };
        self.join_halves((head, tail))
    }

    fn join_halves(&mut self, (head, tail): (SockId, SockId)) -> SockId {
        let socks = &mut self.program.socks;
        match socks.as_known(head).zip(socks.as_known(tail)) {
            Some((head, tail)) => socks.known(
                self.symbols.allocated(self.heap.intern_cell(head, tail)).unwrap_or_default(),
            ),
            None => socks.cell(head, tail),
        }
    }

    /// Takes `subject` apart: along its spine, and wherever the callee's `survey` finds a tuple.
    pub(super) fn split(&mut self, subject: Sym, sock: SockId, survey: &Survey) -> Split {
        let mut split = Split { params: 1, ..Split::default() };
        self.split_part(subject, sock, (survey, Place::SUBJECT), true, &mut split);
        split
    }

    fn split_part(
        &mut self,
        sym: Sym,
        sock: SockId,
        usage: (&Survey, Place),
        on_spine: bool,
        split: &mut Split,
    ) {
        let (survey, place) = usage;
        let socks = &self.program.socks;
        let (head_sock, tail_sock) = match socks.get(sock) {
            Sock::Known(noun) => return split.shape.push(Part::Known(noun)),
            Sock::Cell(head, tail) => (head, tail),
            Sock::Any => (SockId::ANY, SockId::ANY),
        };
        let unknown_halves =
            [head_sock, tail_sock].iter().filter(|&&half| socks.as_known(half).is_none()).count();
        let params = split.params + unknown_halves - 1;
        let wanted = (on_spine && sock != SockId::ANY) || survey.takes_apart(place);
        match self
            .symbols
            .halves(sym)
            .filter(|_| wanted && params <= MOST_PARAMS && self.program.options.registerise)
        {
            Some((head, tail)) => {
                split.params = params;
                split.shape.push(Part::Split);
                let places = survey.halves(place);
                self.split_part(head, head_sock, (survey, places.0), false, split);
                self.split_part(tail, tail_sock, (survey, places.1), on_spine, split);
            }
            None => {
                split.shape.push(Part::Param(sock));
                split.args.push(sym);
            }
        }
    }
}
