//! What a build needs besides its tree: a compiled prelude, and the traps that wrap each file.

use std::sync::OnceLock;

use fletch_noun::{Heap, Noun};

use super::cache::Key;
use super::parcel::{ParcelId, Shelf};
use super::report;
use super::session::Session;
use super::traps::Traps;
use super::{Builder, Error, tree};
use crate::Workspace;
use crate::diagnostic::Source;
use crate::parse::{self, Dialect};
use crate::prelude::PRELUDE;
use crate::ty::NOUN;
use crate::ut::Ut;

/// The toolchain's place on every shelf.
pub(super) const PARCEL: ParcelId = 0;

/// A prelude and the traps that go with it. It belongs to no heap.
#[derive(Clone)]
pub struct Toolchain {
    pub(super) parcel: Vec<u8>,
    key: OnceLock<Key>,
}

impl Toolchain {
    /// The toolchain of a hoonc, read off its standard and arbitrary artifacts of
    /// [`SAMPLE_TREE`](super::SAMPLE_TREE), unless they have a shape that is not known here.
    #[doc(hidden)]
    pub fn from_samples(
        heap: &Heap,
        standard: Noun,
        arbitrary: Noun,
    ) -> Result<Option<Toolchain>, Error> {
        let traps = Traps::from_samples(heap, heap.intern(standard)?, heap.intern(arbitrary)?);
        traps.map(|traps| Toolchain::pack(heap, traps)).transpose()
    }

    fn pack(heap: &Heap, traps: Traps) -> Result<Toolchain, Error> {
        let roots = traps.roots().into_iter().map(|root| heap.intern(root));
        let roots = roots.collect::<Result<Vec<_>, _>>()?;
        Ok(Toolchain::from_parcel(Shelf::default().pack(heap, PARCEL, &[], &roots)))
    }

    fn from_parcel(parcel: Vec<u8>) -> Toolchain {
        Toolchain { parcel, key: OnceLock::new() }
    }

    pub(super) fn key(&self) -> Key {
        *self.key.get_or_init(|| Key::new("toolchain", &[&self.parcel]))
    }
}

impl Builder<'_> {
    /// The toolchain that the cache has under `key`, or else the one that `derive` makes.
    pub fn toolchain<E>(
        &self,
        key: Key,
        derive: impl FnOnce() -> Result<Toolchain, E>,
    ) -> Result<Toolchain, E> {
        let Some(cache) = self.cache_unless("cache-toolchain") else { return derive() };
        match cache.get(key) {
            Some(parcel) => Ok(Toolchain::from_parcel(parcel)),
            None => derive().inspect(|toolchain| cache.put(key, &toolchain.parcel)),
        }
    }

    /// The toolchain that needs no checkout.
    pub fn built_in_toolchain(&self) -> Result<Toolchain, Error> {
        let heap = Heap::new(1 << 24)?;
        let bare = Toolchain::pack(&heap, Traps::built_in(&heap).expect("its text is a noun"))?;
        self.with_prelude(&bare, "<built-in prelude>", PRELUDE.as_bytes())
    }

    /// `toolchain`, with a prelude compiled from `text`. Messages call that `name`.
    pub fn with_prelude(
        &self,
        toolchain: &Toolchain,
        name: &str,
        text: &[u8],
    ) -> Result<Toolchain, Error> {
        let source = Source { name: name.into(), text: tree::clean(text) };
        report::check(&source)?;
        let compile = |workspace: Workspace| {
            let store = workspace.store;
            let Session { mut ut, mut traps, .. } =
                Session::open(toolchain, workspace, self.disabled)?;
            let dialect = Dialect { path: Noun::ZERO, debug: false, docs: true };
            let compiled = parse::ream(store, &source.text, dialect)
                .and_then(|hoon| mint(&mut ut, traps.empty_type(store), hoon))
                .map_err(|failure| report::failure(&mut ut, &failure, ("", &source), &[]))?;
            let vm = ut.vm();
            let product = vm.muted(|vm| vm.run(Noun::ZERO, compiled[1]));
            product.map_err(|failure| report::crash(self.host, vm, failure, &source))?;
            traps.prelude = traps.file(store, compiled, traps.empty)?;
            Toolchain::pack(store, traps)
        };
        let key = Key::new("prelude", &[toolchain.key().bytes(), &source.text]);
        self.toolchain(key, || Workspace::run(&mut self.host.vm()?, compile)?)
    }
}

/// The type and formula of `hoon`, which owe nothing to what was compiled before.
pub(super) fn mint(ut: &mut Ut, subject: Noun, hoon: Noun) -> crate::Result<[Noun; 2]> {
    ut.forget();
    let minted = ut.mint(subject, NOUN, hoon)?;
    ut.store().check()?;
    Ok(minted.into())
}
