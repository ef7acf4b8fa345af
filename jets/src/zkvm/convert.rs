//! Field elements and their arrays, to and from nouns. A reader declines anything but the form
//! that the Hoon itself makes.
//!
//! An array is packed into an atom, a word for each base element, with a last word of 1 that keeps
//! high zeros from being lost.
#![allow(dead_code)]

use fletch_noun::{Heap, Noun};
use fletch_vm::JetResult;
use fletch_vm::Refusal::{self, Decline};
use fletch_zk::{Belt, Felt};

use crate::operands::{direct, pair};

/// The base field element `atom`.
#[inline(always)]
pub fn belt(heap: &Heap, atom: Noun) -> Result<Belt, Refusal> {
    heap.as_u64(atom).and_then(Belt::new).ok_or(Decline)
}

/// The atom for `belt`.
#[inline(always)]
pub fn belt_noun(heap: &Heap, belt: Belt) -> JetResult {
    Ok(heap.atom(belt.get())?)
}

/// The elements that `atom` packs, if there are `len` of them.
#[inline]
pub fn unpack(heap: &Heap, atom: Noun, len: u64) -> Result<&[Belt], Refusal> {
    let words = match heap.large_words(atom) {
        Some([words @ .., 1]) => words,
        None if atom == Noun::direct(1) => &[],
        _ => return Err(Decline),
    };
    (words.len() as u64 == len).then(|| Belt::from_words(words)).flatten().ok_or(Decline)
}

/// The atom that packs `belts`.
#[inline]
pub fn pack(heap: &Heap, belts: &[Belt]) -> JetResult {
    Ok(heap.build_atom(belts.len() + 1, |words| {
        words[..belts.len()].copy_from_slice(Belt::as_words(belts));
        words[belts.len()] = 1;
    })?)
}

/// The extension field element `atom`.
#[inline]
pub fn felt(heap: &Heap, atom: Noun) -> Result<Felt, Refusal> {
    unpack(heap, atom, 3)?.try_into().map(Felt).map_err(|_| Decline)
}

/// The atom for `felt`.
#[inline]
pub fn felt_noun(heap: &Heap, felt: Felt) -> JetResult {
    pack(heap, &felt.0)
}

/// The coefficients of a `$bpoly`. There may be none.
#[inline]
pub fn bpoly(heap: &Heap, bpoly: Noun) -> Result<&[Belt], Refusal> {
    let (len, data) = pair(heap, bpoly)?;
    unpack(heap, data, direct(len)?)
}

/// The `$bpoly` with these coefficients.
pub fn bpoly_noun(heap: &Heap, belts: &[Belt]) -> JetResult {
    Ok(heap.cons(Noun::direct(belts.len() as u64), pack(heap, belts)?)?)
}
