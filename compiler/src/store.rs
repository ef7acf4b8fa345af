//! The interned nouns that the compiler works in.

use std::cell::Cell;
use std::ops::Deref;

use fletch_noun::layout::{CELL_BYTES, CODE_START};
use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::{Fault, stack_pointer};

use crate::{Limit, Problem, Result};

/// Makes only interned nouns, so `==` on them is equality. Reading is the [`Heap`]'s.
///
/// Making a noun never fails. Once memory has run out it gives 0 instead, and
/// [`Store::check`] fails from then on, so nothing made since is ever used.
pub struct Store {
    heap: Heap,
    /// The heap of the VM whose interrupts end the work, if that is another.
    host: Option<Heap>,
    exhausted: Cell<bool>,
    stack_floor: u64,
    /// What the budget has been charged for the tables of those who work here.
    table_bytes: Cell<u64>,
}

impl Drop for Store {
    fn drop(&mut self) {
        self.budget().refund(self.table_bytes());
    }
}

/// Nothing in the code space is smaller than a cell, so no two nouns have one place.
pub(crate) fn place(noun: Noun) -> usize {
    ((noun.bits() - CODE_START) / CELL_BYTES) as usize
}

/// One level of a noun, as a Rust enum.
pub trait View: Sized {
    /// The view of `noun`, if it has the shape.
    fn read(heap: &Heap, noun: Noun) -> Option<Self>;
}

impl Deref for Store {
    type Target = Heap;

    #[inline(always)]
    fn deref(&self) -> &Heap {
        &self.heap
    }
}

impl Store {
    /// A store whose users may take `stack_bytes` of this thread's stack.
    pub(crate) fn new(heap: Heap, stack_bytes: usize) -> Store {
        Store {
            heap,
            host: None,
            exhausted: Cell::new(false),
            stack_floor: stack_pointer().saturating_sub(stack_bytes as u64),
            table_bytes: Cell::new(0),
        }
    }

    /// The same store, working for the VM that has the heap `host`.
    pub(crate) fn hosted_by(mut self, host: Heap) -> Store {
        self.host = Some(host);
        self
    }

    /// Accounts for a table that has gone from `old` to `new` bytes.
    #[cold]
    pub(crate) fn resize_table(&self, old: usize, new: usize) {
        // The table may have grown under an earlier store, which has given that back.
        let refund = self.table_bytes().min(old as u64);
        self.budget().refund(refund);
        self.table_bytes.update(|bytes| bytes - refund);
        match self.budget().charge(new as u64) {
            Ok(()) => self.table_bytes.update(|bytes| bytes + new as u64),
            Err(OutOfMemory) => self.exhausted.set(true),
        }
    }

    pub(crate) fn table_bytes(&self) -> u64 {
        self.table_bytes.get()
    }

    /// Fails if the stack or memory has run out, or the VM was interrupted. Every recursion calls
    /// this at each level, and whatever finishes a job calls it last.
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        if self.exhausted.get() {
            Err(Fault::OutOfMemory.into())
        } else if stack_pointer() < self.stack_floor {
            Err(Limit::Stack.into())
        } else {
            Ok(fletch_vm::check_interrupt(self.host.as_ref().unwrap_or(self))?)
        }
    }

    /// `noun` as a [`Hoon`](crate::ast::Hoon), a [`Type`](crate::ty::Type) or the like.
    #[inline(always)]
    pub fn view<V: View>(&self, noun: Noun) -> Result<V> {
        V::read(self, noun).ok_or_else(|| Problem::Malformed.into())
    }

    /// The parts of `noun`, which must be an `N`-tuple.
    #[inline(always)]
    pub fn parts<const N: usize>(&self, noun: Noun) -> Result<[Noun; N]> {
        self.fields(noun).ok_or_else(|| Problem::Malformed.into())
    }

    /// The noun for a Rust value, such as `("tsgr", subject, ("", 2))` for `[%tsgr subject %$ 2]`.
    #[inline(always)]
    pub fn noun(&self, value: impl IntoNoun) -> Noun {
        value.into_noun(self)
    }

    /// `[head tail]`
    #[inline]
    pub fn cons(&self, head: Noun, tail: Noun) -> Noun {
        self.made(self.heap.intern_cell(head, tail))
    }

    /// The tuple of `fields`, of which there is at least one.
    #[inline]
    pub fn tuple(&self, fields: &[Noun]) -> Noun {
        self.prepend(&fields[..fields.len() - 1], fields[fields.len() - 1])
    }

    /// The null-terminated list of `items`.
    pub fn list(&self, items: &[Noun]) -> Noun {
        self.prepend(items, Noun::ZERO)
    }

    /// `items`, followed by `rest`.
    #[inline]
    pub fn prepend(&self, items: &[Noun], rest: Noun) -> Noun {
        items.iter().rev().fold(rest, |tail, &head| self.cons(head, tail))
    }

    /// The atom with these bytes, least significant first.
    #[inline]
    pub fn cord(&self, bytes: &[u8]) -> Noun {
        if bytes.len() < 8 {
            return Noun::direct(
                bytes.iter().rev().fold(0, |atom, &byte| atom << 8 | u64::from(byte)),
            );
        }
        self.keep(self.heap.atom_from_bytes(bytes))
    }

    /// The list of `bytes`.
    pub fn tape(&self, bytes: &[u8]) -> Noun {
        bytes
            .iter()
            .rev()
            .fold(Noun::ZERO, |tail, &byte| self.cons(Noun::direct(byte.into()), tail))
    }

    /// Interns a noun that was made on the heap's stack.
    pub fn keep(&self, noun: Result<Noun, OutOfMemory>) -> Noun {
        self.made(noun.and_then(|noun| self.heap.intern(noun)))
    }

    #[inline(always)]
    fn made(&self, noun: Result<Noun, OutOfMemory>) -> Noun {
        noun.unwrap_or_else(|OutOfMemory| {
            self.exhausted.set(true);
            Noun::ZERO
        })
    }
}

/// A Rust value that stands for a noun: text for a cord, a `bool` for a loobean, `()` for `~`, an
/// option for a unit, a slice for a list, and a tuple for a tuple.
pub trait IntoNoun {
    /// The interned noun.
    fn into_noun(self, store: &Store) -> Noun;
}

macro_rules! into_noun {
    ($([$($generics:tt)*] $ty:ty => |$value:pat_param, $store:pat_param| $noun:expr;)*) => {$(
        impl<$($generics)*> IntoNoun for $ty {
            #[inline(always)]
            fn into_noun(self, $store: &Store) -> Noun {
                let $value = self;
                $noun
            }
        }
    )*};
}

into_noun! {
    [] Noun => |noun, _| noun;
    [] () => |(), _| Noun::ZERO;
    [] bool => |truth, _| Noun::flag(truth);
    [] u64 => |value, store| if value <= Noun::DIRECT_MAX { Noun::direct(value) } else { store.keep(store.atom(value)) };
    [] &str => |text, store| store.cord(text.as_bytes());
    [] &[Noun] => |items, store| store.list(items);
    [T: IntoNoun, const N: usize] [T; N] => |items, store| store.list(&items.map(|item| store.noun(item)));
    [T: IntoNoun] Option<T> => |unit, store| unit.map_or(Noun::ZERO, |value| store.noun(((), value)));
    [A: IntoNoun, B: IntoNoun] (A, B) => |(a, b), store| store.cons(store.noun(a), store.noun(b));
    [A: IntoNoun, B: IntoNoun, C: IntoNoun] (A, B, C) => |(a, b, c), store| store.noun((a, (b, c)));
    [A: IntoNoun, B: IntoNoun, C: IntoNoun, D: IntoNoun] (A, B, C, D) => |(a, b, c, d), store| store.noun((a, (b, c, d)));
    [A: IntoNoun, B: IntoNoun, C: IntoNoun, D: IntoNoun, E: IntoNoun] (A, B, C, D, E)
        => |(a, b, c, d, e), store| store.noun((a, (b, c, d, e)));
}
