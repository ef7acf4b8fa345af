//! Sampling what the VM is doing, from a thread of its own.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::io;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use fletch_noun::{Heap, Mapping, Noun};
use fletch_ska::{Site, SiteId, Track};

use crate::Vm;
use crate::native::Context;

const INTERVAL: Duration = Duration::from_micros(500);

/// Calls that are nested deeper than this are not told apart.
pub const MOST_CALLERS: usize = 255;

/// Where the VM is, as it lies in the [`Context`]. The sampler may see it half changed, which
/// misplaces one sample.
#[repr(C)]
pub struct Whereabouts {
    /// The present [`SiteId`].
    pub site: AtomicU32,
    /// How many calls are open.
    pub depth: AtomicU32,
    /// Their sites, outermost first. The last place takes all that have no other.
    pub callers: [AtomicU32; MOST_CALLERS + 1],
}

impl Whereabouts {
    #[inline(always)]
    pub(crate) fn track(&self, track: Track) {
        let depth = self.depth.load(Relaxed);
        match track {
            Track::At(site) => self.site.store(site.0, Relaxed),
            Track::Push(site) => {
                self.callers[(depth as usize).min(MOST_CALLERS)].store(site.0, Relaxed);
                self.depth.store(depth + 1, Relaxed);
            }
            Track::Pop => self.depth.store(depth - 1, Relaxed),
        }
    }

    fn stack(&self) -> Vec<SiteId> {
        let callers = &self.callers[..(self.depth.load(Relaxed) as usize).min(MOST_CALLERS)];
        callers.iter().chain([&self.site]).map(|site| SiteId(site.load(Relaxed))).collect()
    }
}

/// The time spent in each stack of sites. Its thread ends when it is dropped.
pub(crate) struct Sampler(Arc<Mutex<HashMap<Vec<SiteId>, Duration>>>);

impl Sampler {
    pub fn start(heap: &Heap) -> io::Result<Sampler> {
        let sampler = Sampler(Arc::default());
        let (times, mapping): (_, Arc<Mapping>) =
            (Arc::downgrade(&sampler.0), heap.mapping().clone());
        std::thread::Builder::new().name("fletch-profile".into()).spawn(move || {
            // SAFETY: the mapping is kept alive, and only atomics are read.
            let whereabouts = unsafe { &(*Context::at(mapping.base())).whereabouts };
            let mut last = Instant::now();
            while let Some(times) = (std::thread::sleep(INTERVAL), times.upgrade()).1 {
                let (stack, now) = (whereabouts.stack(), Instant::now());
                let mut times = times.lock().unwrap_or_else(PoisonError::into_inner);
                *times.entry(stack).or_default() += now - std::mem::replace(&mut last, now);
            }
        })?;
        Ok(sampler)
    }
}

/// One level of a sampled stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    /// Nock, in the arm `formula` and under the hint `spot`. Each is interned, or 0 if unknown.
    #[allow(missing_docs)]
    Code { formula: Noun, spot: Noun },
    /// The jet with this path.
    Jet(&'static str),
    /// Collecting garbage.
    Collection,
    /// Analysing a formula, and making its bytecode.
    Analysis,
}

impl Vm {
    /// The time spent so far in each stack, outermost level first, if
    /// [`Config::profile`](crate::Config::profile) was set. Outside Nock the stack is empty.
    pub fn profile(&self) -> Vec<(Vec<Activity>, Duration)> {
        let Some((sampler, sites)) = self.sampler.as_ref().zip(self.program.sites.as_ref()) else {
            return Vec::new();
        };
        let inliner = |&id: &SiteId| match sites.get(id) {
            Site::Code { inlined_at, .. } => inlined_at,
            _ => None,
        };
        let activity = |id| match sites.get(id) {
            Site::Outside => None,
            Site::Code { formula, spot, .. } => Some(Activity::Code { formula, spot }),
            Site::Jet(jet) => Some(Activity::Jet(self.jets[jet.index()].jet.path)),
            Site::Collection => Some(Activity::Collection),
            Site::Analysis => Some(Activity::Analysis),
        };
        let times = sampler.0.lock().unwrap_or_else(PoisonError::into_inner);
        let stacks = times.iter().map(|(stack, &time)| {
            let inward =
                stack.iter().rev().flat_map(|&id| std::iter::successors(Some(id), inliner));
            let mut stack = Vec::from_iter(inward.filter_map(activity));
            stack.reverse();
            (stack, time)
        });
        stacks.collect()
    }

    /// The battery and path of every registered core.
    pub fn labelled_batteries(&self) -> impl Iterator<Item = (Noun, &str)> {
        self.program.registry.labelled_batteries()
    }

    /// Runs `work` as a call from the present site: to `site`, or to code that will say where it is.
    #[inline(always)]
    pub(crate) fn tracking<T>(&mut self, site: Option<Site>, work: impl FnOnce(&mut Vm) -> T) -> T {
        let outer = self.sampler.is_some().then(|| self.push_site(site));
        let result = work(self);
        if let Some([site, depth]) = outer {
            // A crash leaves without popping.
            self.context().whereabouts.depth.store(depth, Relaxed);
            self.context().whereabouts.site.store(site, Relaxed);
        }
        result
    }

    #[cold]
    fn push_site(&mut self, site: Option<Site>) -> [u32; 2] {
        let site = site.zip(self.program.sites.as_mut()).map(|(site, sites)| sites.id(site));
        let here = &self.context().whereabouts;
        let outer = [&here.site, &here.depth].map(|word| word.load(Relaxed));
        here.track(Track::Push(SiteId(outer[0])));
        here.track(Track::At(site.unwrap_or(SiteId(outer[0]))));
        outer
    }

    /// Tells a profile that the interpreter has come to the arm `formula`, or else to `spot`.
    #[inline(always)]
    pub(crate) fn interpreting(&mut self, formula: Option<Noun>, spot: Noun) {
        if let Some(sites) = &mut self.program.sites {
            // SAFETY: as for `Vm::context`, which would borrow the sites too.
            let here = unsafe { &(*Context::at(self.heap.base())).whereabouts };
            let lasting = |noun| Some(self.heap.oldest(noun)).filter(|it| it.is_interned());
            let spot = lasting(spot).unwrap_or_default();
            here.track(Track::At(match formula.map(|it| lasting(it).unwrap_or_default()) {
                Some(formula) => sites.id(Site::Code { formula, spot, inlined_at: None }),
                None => sites.at_spot(SiteId(here.site.load(Relaxed)), spot),
            }));
        }
    }
}
