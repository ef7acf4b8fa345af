//! Reading a jet's arguments. Each reader declines on a shape that the Hoon's types rule out.

use fletch_noun::{Heap, Noun, Words};
use fletch_vm::JetResult;
use fletch_vm::Refusal::{self, Decline};

use crate::limits::Scratch;

/// The words of an atom.
#[inline(always)]
pub fn words(heap: &Heap, atom: Noun) -> Result<Words<'_>, Refusal> {
    heap.words(atom).ok_or(Decline)
}

/// The values of two atoms, if both are below 2^128.
#[inline(always)]
pub fn both_wide(heap: &Heap, a: Noun, b: Noun) -> Option<(u128, u128)> {
    Some((heap.as_u128(a)?, heap.as_u128(b)?))
}

/// The head and tail of a cell.
#[inline(always)]
pub fn pair(heap: &Heap, cell: Noun) -> Result<(Noun, Noun), Refusal> {
    heap.cell(cell).ok_or(Decline)
}

/// The items of a tuple of `N`.
#[inline(always)]
pub fn fields<const N: usize>(heap: &Heap, tuple: Noun) -> Result<[Noun; N], Refusal> {
    heap.fields(tuple).ok_or(Decline)
}

/// An atom below 2^63.
#[inline(always)]
pub fn direct(atom: Noun) -> Result<u64, Refusal> {
    atom.as_direct().ok_or(Decline)
}

/// An atom that counts things in memory, where all from 2^63 up are alike in being too many.
#[inline(always)]
pub fn count(atom: Noun) -> Result<u64, Refusal> {
    if atom.is_cell() { Err(Decline) } else { Ok(atom.as_direct().unwrap_or(u64::MAX)) }
}

/// The head and tail of `list`, or nothing if it is empty.
#[inline(always)]
pub fn uncons(heap: &Heap, list: Noun) -> Result<Option<(Noun, Noun)>, Refusal> {
    if list == Noun::ZERO { Ok(None) } else { pair(heap, list).map(Some) }
}

/// Folds `step` over the items of a proper list.
#[inline(always)]
pub fn fold<T>(
    heap: &Heap,
    mut list: Noun,
    mut state: T,
    mut step: impl FnMut(T, Noun) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    while let Some((item, rest)) = uncons(heap, list)? {
        (state, list) = (step(state, item)?, rest);
    }
    Ok(state)
}

/// Appends the items of a proper list to `items`.
#[inline(always)]
pub fn gather(heap: &Heap, list: Noun, items: &mut Scratch<Noun>) -> Result<(), Refusal> {
    fold(heap, list, (), |(), item| Ok(items.push(heap, item)?))
}

/// The jet of an arm that calls itself by its own gate for the rest of a list.
#[inline(always)]
pub fn recursive<Args>(
    jet: impl Fn(&Heap, Args) -> JetResult,
) -> impl Fn(&Heap, Args) -> JetResult {
    move |heap, args| match jet(heap, args) {
        Ok(product) => Ok(product),
        Err(Decline) => Err(Refusal::Withdraw),
        Err(refusal) => Err(refusal),
    }
}

/// The `(unit)` of `value`.
#[inline(always)]
pub fn unit(heap: &Heap, value: Option<Noun>) -> Result<Noun, Refusal> {
    Ok(value.map_or(Ok(Noun::ZERO), |value| heap.cons(Noun::ZERO, value))?)
}
