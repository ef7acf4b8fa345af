//! Type inference and code generation: `+ut`.
//!
//! Hoon's `sut` is the `subject` argument throughout, and its `fan`, `rib` and `vet` are the
//! `Context`.

mod battery;
mod change;
mod find;
mod fire;
mod memo;
mod mint;
mod mull;
mod narrow;
mod nest;
mod observe;
mod play;
mod redo;
mod skin;
mod structure;
mod vases;

use fletch_noun::Noun;
use fletch_vm::Vm;
use smallvec::SmallVec;

pub(crate) use self::battery::Coil;
pub(crate) use self::memo::Cache;
use self::memo::Caches;
pub use self::memo::SWITCHES;
use self::observe::Observer;
pub(crate) use self::observe::{Binder, Sighting};
pub use self::structure::Access;
use crate::jets::Bridge;
use crate::musk::Musk;
use crate::ty::{FEW_MEMBERS, Type, VOID, WIDE_FORK};
use crate::{Problem, Result, Store, Workspace, desugar};

/// A type, and a formula that makes a noun of that type.
pub type Typed = (Noun, Noun);

/// Hoon's compiler, with what it remembers.
pub struct Ut<'a> {
    pub(crate) store: &'a Store,
    pub(crate) vm: &'a mut Vm,
    /// The way to the VM's heap, if the store is in another.
    pub(crate) bridge: Option<&'a mut Bridge>,
    pub(crate) context: Context,
    pub(crate) musk: Musk,
    caches: Caches,
    lazy_gate: battery::Template,
    /// The aliases being resolved, each with its subject.
    aliases: Vec<(Noun, Noun)>,
    /// Only a check for an editor has one.
    observer: Option<Observer>,
    /// `?`, `@` and `^`
    flag: Noun,
    any_atom: Noun,
    any_cell: Noun,
}

/// What a compiler remembers, apart from the compiler.
pub(crate) struct Memory {
    musk: Musk,
    caches: Caches,
    lazy_gate: battery::Template,
}

impl Memory {
    pub fn new(store: &Store, lazy_gate: Option<Noun>, disabled: &[String]) -> Memory {
        let lazy_gate = battery::Template::new(store, lazy_gate);
        Memory { musk: Musk::new(disabled), caches: Caches::new(disabled), lazy_gate }
    }
}

/// What an inference is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    /// `fan`: the `[subject hoon]` of each hold that is being expanded, as a list.
    pub expanding: Noun,
    /// `rib`: each wet call that is being checked, as a list.
    pub checking: Noun,
    /// `vet`: whether types must nest.
    pub strict: bool,
}

impl Context {
    /// That of `~(arm ut subject)`.
    const FRESH: Context = Context { expanding: Noun::ZERO, checking: Noun::ZERO, strict: true };
}

impl<'a> Ut<'a> {
    /// A compiler with the caches in `disabled` off.
    ///
    /// While a core is compiled, its type holds a gate that closes over Hoon's own compiler, and
    /// the mug of that type can decide the order of a fork. Given any one such `lazy_gate`, ours are
    /// the same nouns as that compiler's.
    pub fn new(workspace: Workspace<'a>, lazy_gate: Option<Noun>, disabled: &[String]) -> Ut<'a> {
        let Workspace { store, vm, .. } = workspace;
        Ut::remembering(store, vm, Memory::new(store, lazy_gate, disabled))
    }

    /// A compiler for a jet of `vm`, with `vet` as `strict` says.
    pub(crate) fn as_guest(
        store: &'a Store,
        vm: &'a mut Vm,
        bridge: &'a mut Bridge,
        memory: Memory,
        strict: bool,
    ) -> Ut<'a> {
        let context = Context { strict, ..Context::FRESH };
        Ut { bridge: Some(bridge), context, ..Ut::remembering(store, vm, memory) }
    }

    pub(crate) fn into_memory(self) -> Memory {
        Memory { musk: self.musk, caches: self.caches, lazy_gate: self.lazy_gate }
    }

    fn remembering(store: &'a Store, vm: &'a mut Vm, memory: Memory) -> Ut<'a> {
        let Memory { musk, caches, lazy_gate } = memory;
        Ut {
            store,
            vm,
            bridge: None,
            context: Context::FRESH,
            musk,
            caches,
            lazy_gate,
            aliases: Vec::new(),
            observer: None,
            flag: store
                .fork_type(&[true, false].map(|truth| store.noun(("atom", "f", Some(truth))))),
            any_atom: store.noun(("atom", "", ())),
            any_cell: store.noun(("cell", "noun", "noun")),
        }
    }

    /// Where its nouns are.
    pub fn store(&self) -> &'a Store {
        self.store
    }

    /// The VM that folds its constants.
    pub fn vm(&mut self) -> &mut Vm {
        self.vm
    }

    /// Empties the tables that hoonc keeps for one file only.
    pub fn forget(&mut self) {
        self.caches.forget(self.store);
        self.musk.forget(self.store);
    }

    /// One level of a type. Every recursion on types comes through here, so it is checked here.
    #[inline(always)]
    pub(crate) fn view(&self, ty: Noun) -> Result<Type> {
        self.store.check()?;
        self.store.view(ty)
    }

    #[inline(always)]
    pub(crate) fn within<T>(&mut self, context: Context, infer: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = infer(self);
        self.context = outer;
        result
    }

    /// Runs `infer` with `vet` off.
    #[inline(always)]
    fn leniently<T>(&mut self, infer: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { strict: false, ..self.context }, infer)
    }

    /// `+nice`: `ty`, which must nest under `goal`.
    fn nice(&mut self, goal: Noun, ty: Noun) -> Result {
        if self.context.strict {
            self.require_nest(goal, ty)?;
        }
        Ok(ty)
    }

    /// Fails unless `have` nests in `need`.
    pub fn require_nest(&mut self, need: Noun, have: Noun) -> Result<()> {
        if self.nest(need, have)? { Ok(()) } else { Err(Problem::Nest { need, have }.into()) }
    }

    /// `+open:ap`
    fn open(&mut self, hoon: Noun) -> Result {
        self.cached(|caches| &mut caches.open, hoon, |ut| desugar::open(ut.store, hoon))
    }

    /// `+open:ap`, for a rune that has no meaning of its own.
    fn expand(&mut self, hoon: Noun, complaint: &'static str) -> Result {
        Some(self.open(hoon)?)
            .filter(|&opened| opened != hoon)
            .ok_or_else(|| Problem::Crash(complaint).into())
    }

    /// The type of `+example:ax`.
    fn play_example(&mut self, subject: Noun, spec: Noun) -> Result {
        let example =
            self.cached(|caches| &mut caches.example, spec, |ut| desugar::example(ut.store, spec))?;
        self.play(subject, example)
    }

    /// The fork of what `each` makes of the members of `set`.
    fn map_fork(&mut self, set: Noun, mut each: impl FnMut(&mut Self, Noun) -> Result) -> Result {
        let store = self.store;
        let types = store.tap(set).map(|member| each(self, member));
        let types = types.collect::<Result<SmallVec<[Noun; 8]>>>()?;
        if types.len() > WIDE_FORK + FEW_MEMBERS {
            let stays = |ty| ty != VOID && !matches!(store.view(ty), Ok(Type::Fork(_)));
            let changes =
                store.tap(set).zip(&types).filter(|&(old, &new)| old != new || !stays(new));
            let changes = SmallVec::<[_; 8]>::from_iter(changes.take(FEW_MEMBERS + 1));
            if changes.len() <= FEW_MEMBERS {
                let rest =
                    changes.iter().try_fold(set, |set, change| store.without(set, change.0))?;
                let types =
                    changes.iter().map(|change| *change.1).chain([store.noun(Type::Fork(rest))]);
                return Ok(store.fork_type(&SmallVec::<[Noun; 8]>::from_iter(types)));
            }
        }
        Ok(store.fork_type(&types))
    }
}

/// Fails as Hoon's compiler does, by the name that it gives.
pub(crate) fn crash<T>(name: &'static str) -> Result<T> {
    Err(Problem::Crash(name).into())
}

/// The holds, or pairs of types, that a recursion is inside. It lives on the native stack.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a, T = Noun>(Option<&'a (T, Seen<'a, T>)>);

impl<T: Copy + PartialEq> Seen<'_, T> {
    pub const NONE: Self = Seen(None);

    fn is_empty(self) -> bool {
        self.0.is_none()
    }

    fn has(self, item: T) -> bool {
        std::iter::successors(self.0, |link| link.1.0).any(|link| link.0 == item)
    }

    fn with<R>(self, item: T, inside: impl FnOnce(Seen<T>) -> R) -> R {
        inside(Seen(Some(&(item, self))))
    }

    /// Runs `inside` with `item` seen too, unless it has been already.
    pub fn visit<R>(self, item: T, inside: impl FnOnce(Seen<T>) -> R) -> Option<R> {
        (!self.has(item)).then(|| self.with(item, inside))
    }
}
