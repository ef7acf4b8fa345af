//! Turning a `z-map` or a `z-set` into an `h-map` or an `h-set`.
//!
//! These sort the items and build each node once: a node's whole balance is converted in this way.

use std::cmp::Ordering::Equal;
use std::collections::HashMap;

use fletch_noun::{Heap, Noun};
use fletch_vm::JetResult;
use fletch_vm::Refusal::Decline;

use super::orders::ByDigest;
use crate::containers::MAP;
use crate::limits::Scratch;
use crate::operands::pair;
use crate::treap::bulk::build;
use crate::treap::{Order, Sets, Turn};

/// The `h-map` or `h-set` of what `change` makes of the items of `tree`, whose keys must differ.
pub fn reorder<const KIND: bool>(
    heap: &Heap,
    tree: Noun,
    mut change: impl FnMut(Noun) -> JetResult,
) -> JetResult {
    let mut items = Scratch::new();
    Sets::new(heap).fold(tree, Turn::First, (), &mut |(), item| {
        let key = if KIND == MAP { pair(heap, item)?.0 } else { item };
        let key = ByDigest::<KIND>.key(heap, key)?.checked(heap)?;
        Ok(items.push(heap, (key, change(item)?))?)
    })?;
    let gor = |a, b| ByDigest::<KIND>::gor(heap, a, b).expect("the keys were checked");
    items.sort_unstable_by(|a, b| gor(a.0, b.0));
    if items.windows(2).any(|pair| gor(pair[0].0, pair[1].0) == Equal) {
        return Err(Decline);
    }
    build(heap, ByDigest::<KIND>, items.iter().copied(), |item, left, right| {
        Ok(heap.tuple(&[item, left, right])?)
    })
}

/// The `h-map` for a `z-map` whose values are maps or sets. Values that are shared stay so.
pub fn reorder_nested<const INNER: bool>(heap: &Heap, [map]: [Noun; 1]) -> JetResult {
    let mut converted = HashMap::new();
    reorder::<MAP>(heap, map, |item| {
        let (key, inner) = pair(heap, item)?;
        let value = match converted.get(&inner) {
            Some(&value) => value,
            None => reorder::<INNER>(heap, inner, Ok)?,
        };
        converted.insert(inner, value);
        Ok(heap.cons(key, value)?)
    })
}
