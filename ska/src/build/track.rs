//! Keeping the site known, in code that is being profiled.

use fletch_noun::Noun;
use fletch_noun::formula::Op;
use smallvec::SmallVec;

use super::Builder;
use crate::ids::Sym;
use crate::ssa::{Operation, Target};
use crate::{Site, SiteId, Sites, Track};

impl Builder<'_> {
    /// Walks `body` at the site that `next` makes of the present one, if there is a profile.
    fn at_site<T>(
        &mut self,
        next: impl FnOnce(&mut Sites, Option<SiteId>) -> SiteId,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.site;
        self.site = self.program.sites.as_mut().map(|sites| next(sites, outer));
        (body(self), self.site = outer).0
    }

    /// Walks `body` as the arm `formula`, inlined here or the function's own.
    pub(super) fn in_arm<T>(&mut self, formula: Noun, body: impl FnOnce(&mut Self) -> T) -> T {
        self.at_site(
            |sites, inlined_at| sites.id(Site::Code { formula, spot: Noun::ZERO, inlined_at }),
            body,
        )
    }

    /// Walks `body` at the place that a hint names, if it is a `%spot`.
    pub(super) fn under_hint<T>(
        &mut self,
        tag: Noun,
        clue: Option<Noun>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_wanted = self.site.is_some() && tag == Noun::term("spot");
        match clue.filter(|_| is_wanted).map(|clue| Op::decode(self.heap, clue)) {
            Some(Op::Quote(spot)) => {
                self.at_site(|sites, site| sites.at_spot(site.unwrap_or_default(), spot), body)
            }
            _ => body(self),
        }
    }

    /// Says where the code is, unless that has been said on every way here.
    pub(super) fn show_site(&mut self) {
        if let Some(site) = self.site.filter(|&site| self.graph.show(Some(site)) != Some(site)) {
            self.graph.emit(Operation::Track(Track::At(site)), SmallVec::new());
        }
    }

    /// Emits a call. One to this same function is not tracked: a profile folds recursion anyway.
    pub(super) fn emit_call(&mut self, target: Target, args: &[Sym]) -> Sym {
        let site = self.site.filter(|_| target != Target::Direct(self.function));
        let args = self.operands(args);
        site.map(|site| self.graph.emit(Operation::Track(Track::Push(site)), SmallVec::new()));
        let product = self.graph.emit(Operation::Call(target), args);
        site.map(|_| self.graph.emit(Operation::Track(Track::Pop), SmallVec::new()));
        self.graph.show(None);
        self.symbols.unknown(product)
    }
}
