//! Copies between a [`Value`] and a heap.

use std::num::NonZero;
use std::sync::Arc;

use fletch_noun::layout::CELL_BYTES;
use fletch_noun::{Heap, Noun, OutOfMemory};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Value;
use crate::value::Repr;

type Identity = NonZero<u64>;

/// A copy of `value` in `heap`.
pub fn to_noun(heap: &Heap, value: &Value) -> Result<Noun, OutOfMemory> {
    to_noun_with(heap, value, &mut FxHashMap::default(), Ok)
}

/// The same, where some parts are `built` already, and each new one is passed through `finish`.
#[inline(always)]
fn to_noun_with(
    heap: &Heap,
    value: &Value,
    built: &mut FxHashMap<Identity, Noun>,
    finish: impl Fn(Noun) -> Result<Noun, OutOfMemory>,
) -> Result<Noun, OutOfMemory> {
    rebuild(
        value,
        built,
        |value| match &value.0 {
            Repr::Word(_) => None,
            Repr::Long(bytes) => address_if_shared(bytes),
            Repr::Cell(halves) => address_if_shared(halves),
        },
        Value::as_cell,
        |atom| match &atom.0 {
            Repr::Word(word) => finish(heap.atom(u64::from_le_bytes(*word))?),
            _ => finish(heap.atom_from_bytes(atom.as_bytes().expect("not a cell"))?),
        },
        |head, tail| finish(heap.cons(head, tail)?),
    )
}

fn address_if_shared<T>(node: &Arc<T>) -> Option<Identity> {
    NonZero::new(Arc::as_ptr(node) as u64).filter(|_| Arc::strong_count(node) > 1)
}

/// A copy of `noun`, which is in `heap`.
pub fn from_noun(heap: &Heap, noun: Noun) -> Value {
    let shared = shared_parts(heap, noun, |_| false);
    from_noun_with(heap, noun, &mut FxHashMap::default(), |noun| shared.contains(&noun))
}

/// The same, where a part that `recurs` is looked for in `built`, and added to it.
#[inline(always)]
fn from_noun_with(
    heap: &Heap,
    noun: Noun,
    built: &mut FxHashMap<Identity, Value>,
    recurs: impl Fn(Noun) -> bool,
) -> Value {
    let Ok(value) = rebuild::<_, _, std::convert::Infallible>(
        noun,
        built,
        |noun| NonZero::new(noun.bits()).filter(|_| recurs(noun)),
        |noun| heap.cell(noun),
        |atom| match atom.as_direct() {
            Some(number) => Ok(number.into()),
            None => Ok(heap.words(atom).expect("not a cell").bytes().into()),
        },
        |head, tail| Ok(Value::cell(head, tail)),
    );
    value
}

/// The copies that have been made between values and one heap's interned nouns, which never move.
/// With it, a part that many nouns share is copied once in each direction.
#[derive(Default)]
pub struct Copies {
    values: FxHashMap<Identity, Value>,
    nouns: FxHashMap<Identity, Noun>,
    /// The values whose parts are in `nouns`, so that their addresses are not used again.
    kept: Vec<Value>,
}

impl Copies {
    /// A copy of `noun`, which need not be interned.
    pub fn value(&mut self, heap: &Heap, noun: Noun) -> Value {
        let shared = shared_parts(heap, noun, Noun::is_interned);
        let recurs = |it: Noun| !it.is_direct() && (it.is_interned() || shared.contains(&it));
        let value = from_noun_with(heap, noun, &mut self.values, recurs);
        // The stack's addresses will be used again.
        for part in shared.iter().filter_map(|part| NonZero::new(part.bits())) {
            self.values.remove(&part);
        }
        value
    }

    /// An interned copy of `value`.
    pub fn interned(&mut self, heap: &Heap, value: &Value) -> Result<Noun, OutOfMemory> {
        let known = self.nouns.len();
        let noun = to_noun_with(heap, value, &mut self.nouns, |noun| heap.intern(noun));
        self.kept.extend((self.nouns.len() > known).then(|| value.clone()));
        noun
    }

    /// About how much memory it keeps.
    pub fn bytes(&self) -> u64 {
        64 * (self.values.len() + self.nouns.len()) as u64
    }
}

/// The parts of `root` that it reaches twice, but for those to `skip`.
/// Finding them first costs a bit for each part, where
/// remembering every copy would cost more than the copies.
fn shared_parts(heap: &Heap, root: Noun, skip: impl Fn(Noun) -> bool) -> FxHashSet<Noun> {
    let (mut seen, mut shared) = (FxHashMap::<u64, u64>::default(), FxHashSet::default());
    let mut pending = SmallVec::<[_; 16]>::from_iter(Some(root).filter(|root| root.is_cell()));
    while let Some(noun) = pending.pop() {
        if skip(noun) {
            continue;
        }
        // Nothing in the heap is smaller than a cell, so no two parts share an index.
        let index = noun.bits() / CELL_BYTES;
        let (bits, bit) = (seen.entry(index / 64).or_default(), 1 << (index % 64));
        if *bits & bit != 0 {
            shared.insert(noun);
        } else if let Some((head, tail)) = heap.cell(noun) {
            pending.extend([tail, head].into_iter().filter(|half| !half.is_direct()));
        }
        *bits |= bit;
    }
    shared
}

/// Builds a noun of another kind from the leaves up. A node with an `identity` is built once.
#[inline(always)]
fn rebuild<Old: Copy, New: Clone, E>(
    mut node: Old,
    built: &mut FxHashMap<Identity, New>,
    identity: impl Fn(Old) -> Option<Identity>,
    halves: impl Fn(Old) -> Option<(Old, Old)>,
    atom: impl Fn(Old) -> Result<New, E>,
    cell: impl Fn(New, New) -> Result<New, E>,
) -> Result<New, E> {
    enum Open<Old, New> {
        InHead { tail: Old },
        InTail { head: New },
    }
    let mut open = SmallVec::<[_; 16]>::new();
    loop {
        let mut id = identity(node);
        let mut new = match (id.and_then(|id| built.get(&id)), halves(node)) {
            (Some(new), _) => {
                id = None;
                new.clone()
            }
            (None, Some((head, tail))) => {
                open.push((id, Open::InHead { tail }));
                node = head;
                continue;
            }
            (None, None) => atom(node)?,
        };
        node = loop {
            let Some((parent, stage)) = open.pop() else { return Ok(new) };
            if let Some(id) = id {
                built.insert(id, new.clone());
            }
            match stage {
                Open::InHead { tail } => {
                    open.push((parent, Open::InTail { head: new }));
                    break tail;
                }
                Open::InTail { head } => (id, new) = (parent, cell(head, new)?),
            }
        };
    }
}
