//! Keeping the site known, in code that is being profiled.

use fletch_noun::Noun;
use smallvec::SmallVec;

use super::Builder;
use crate::ids::Sym;
use crate::ssa::{Operation, Target};
use crate::{Site, SiteId, Sites, Track};

impl Builder<'_> {
    /// Walks `body` at the site that `next` makes of the present one, if there is a profile.
    pub(super) fn at_site<T>(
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
