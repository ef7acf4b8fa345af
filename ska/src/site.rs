//! Sites: the places in a program that a profile tells apart.
//!
//! Code that is analysed for profiling keeps a word up to date with the site that it is at, and a
//! stack of those of its callers, for another thread to look at.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use crate::JetId;

/// Names a [`Site`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SiteId(pub u32);

impl SiteId {
    /// That of [`Site::Outside`].
    pub const OUTSIDE: SiteId = SiteId(0);
}

/// What the VM is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// Not running Nock.
    Outside,
    /// Running a formula. Its nouns are interned.
    Code {
        /// The arm, or 0 if it was made at run time.
        formula: Noun,
        /// The innermost `%spot` within the arm, or 0.
        spot: Noun,
        /// Where the arm was inlined, if it was.
        inlined_at: Option<SiteId>,
    },
    /// Running a jet.
    Jet(JetId),
    /// Collecting garbage.
    Collection,
    /// Analysing a formula, and making its bytecode.
    Analysis,
}

/// What code does to keep its place known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Track {
    /// Says that it is here.
    At(SiteId),
    /// Pushes this site, before a call.
    Push(SiteId),
    /// Pops it again.
    Pop,
}

/// Every site that has been named.
pub struct Sites {
    sites: Vec<Site>,
    ids: FxHashMap<Site, SiteId>,
}

impl Default for Sites {
    fn default() -> Sites {
        Sites { sites: vec![Site::Outside], ids: FxHashMap::default() }
    }
}

impl Sites {
    /// The name of `site`.
    pub fn id(&mut self, site: Site) -> SiteId {
        *self.ids.entry(site).or_insert_with(|| {
            self.sites.push(site);
            SiteId(self.sites.len() as u32 - 1)
        })
    }

    /// The site that `id` names.
    pub fn get(&self, id: SiteId) -> Site {
        self.sites[id.0 as usize]
    }

    /// The site of `spot` in the same arm as `id`.
    pub fn at_spot(&mut self, id: SiteId, spot: Noun) -> SiteId {
        match self.get(id) {
            Site::Code { formula, inlined_at, .. } => {
                self.id(Site::Code { formula, spot, inlined_at })
            }
            _ => self.id(Site::Code { formula: Noun::ZERO, spot, inlined_at: None }),
        }
    }
}
