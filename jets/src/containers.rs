//! The arms of `+in` and `+by` that take no gate. The last argument of each is the door's tree.

use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal};

use crate::operands::{fold, pair, uncons, unit};
use crate::treap::{Maps, Order, Sets, Treaps, Turn};
use fletch_noun::order::Key;

pub const SET: bool = false;
pub const MAP: bool = true;

pub static SETS: Family = family!("sets",
    "k.138/one/two/in" {
        "apt" [12, 13, 30] Pure => apt::<SET>,
        "bif" [6, 30] Pure => |heap, args| bif(Sets::new(heap), args),
        "del" [6, 30] Pure => |heap, args| del(Sets::new(heap), args),
        "dif" [6, 30] Pure => dif::<SET>,
        "gas" [6, 30] Pure => |heap, args| gas(Sets::new(heap), args),
        "has" [6, 30] Pure => |heap, args| has(Sets::new(heap), args),
        "int" [6, 30] Pure => int::<SET>,
        "put" [6, 30] Pure => |heap, [item, set]: [Noun; 2]| Sets::new(heap).put(set, item),
        "tap" [6, 30] Pure => tap,
        "uni" [6, 30] Pure => uni::<SET>,
        "wyt" [14] Pure => wyt,
    }
);

pub static MAPS: Family = family!("maps",
    "k.138/one/two/by" {
        "apt" [12, 13, 30] Pure => apt::<MAP>,
        "bif" [6, 30] Pure => |heap, args| bif(Maps::new(heap), args),
        "del" [6, 30] Pure => |heap, args| del(Maps::new(heap), args),
        "dif" [6, 30] Pure => dif::<MAP>,
        "gas" [6, 30] Pure => |heap, args| gas(Maps::new(heap), args),
        "get" [6, 30] Pure => |heap, args| get(Maps::new(heap), args),
        "has" [6, 30] Pure => |heap, args| has(Maps::new(heap), args),
        "int" [6, 30] Pure => int::<MAP>,
        "key" [6, 30] Pure => key,
        "put" [12, 13, 30] Pure => |heap, args| put(Maps::new(heap), args),
        "tap" [6, 30] Pure => tap,
        "uni" [6, 30] Pure => uni::<MAP>,
        "wyt" [14] Pure => wyt,
    }
);

fn apt<const KIND: bool>(heap: &Heap, [below, above, tree]: [Noun; 3]) -> JetResult {
    let bound = |unit| Ok::<_, Refusal>(uncons(heap, unit)?.map(|(_, key)| Key::new(heap, key)));
    Ok(Noun::flag(Treaps::<KIND>::new(heap).is_sound(tree, bound(above)?, bound(below)?)?))
}

pub fn bif<const KIND: bool>(
    mut walk: Treaps<KIND, impl Order>,
    [key, tree]: [Noun; 2],
) -> JetResult {
    let key = walk.probe(key)?;
    let (before, after) = walk.split(tree, key)?;
    Ok(walk.heap.cons(before, after)?)
}

pub fn del<const KIND: bool>(
    mut walk: Treaps<KIND, impl Order>,
    [key, tree]: [Noun; 2],
) -> JetResult {
    let key = walk.probe(key)?;
    walk.delete(tree, key)
}

fn dif<const KIND: bool>(heap: &Heap, [other, tree]: [Noun; 2]) -> JetResult {
    Treaps::<KIND>::new(heap).difference(tree, other)
}

pub fn gas<const KIND: bool>(
    mut walk: Treaps<KIND, impl Order>,
    [items, tree]: [Noun; 2],
) -> JetResult {
    fold(walk.heap, items, tree, |tree, item| walk.put(tree, item))
}

#[inline(always)]
pub fn has<const KIND: bool>(
    mut walk: Treaps<KIND, impl Order>,
    [key, tree]: [Noun; 2],
) -> JetResult {
    Ok(Noun::flag(walk.get(tree, key)?.is_some()))
}

fn int<const KIND: bool>(heap: &Heap, [other, tree]: [Noun; 2]) -> JetResult {
    Treaps::<KIND>::new(heap).intersection(tree, other)
}

fn uni<const KIND: bool>(heap: &Heap, [other, tree]: [Noun; 2]) -> JetResult {
    Treaps::<KIND>::new(heap).union(tree, other)
}

fn tap(heap: &Heap, [list, tree]: [Noun; 2]) -> JetResult {
    Sets::new(heap).fold(tree, Turn::Between, list, &mut |list, item| Ok(heap.cons(item, list)?))
}

fn wyt(heap: &Heap, [tree]: [Noun; 1]) -> JetResult {
    Sets::new(heap).fold(tree, Turn::First, 0, &mut |size, _| Ok(size + 1)).map(Noun::direct)
}

#[inline(always)]
pub fn value(
    walk: &mut Treaps<MAP, impl Order>,
    [key, map]: [Noun; 2],
) -> Result<Option<Noun>, Refusal> {
    Ok(walk.get(map, key)?.and_then(|item| walk.heap.tail(item)))
}

#[inline(always)]
pub fn get(mut walk: Treaps<MAP, impl Order>, args: [Noun; 2]) -> JetResult {
    unit(walk.heap, value(&mut walk, args)?)
}

#[inline(always)]
pub fn put(mut walk: Treaps<MAP, impl Order>, [key, value, map]: [Noun; 3]) -> JetResult {
    walk.put(map, walk.heap.cons(key, value)?)
}

fn key(heap: &Heap, [set, map]: [Noun; 2]) -> JetResult {
    let mut add_key = |set, item| Sets::new(heap).put(set, pair(heap, item)?.0);
    Maps::new(heap).fold(map, Turn::First, set, &mut add_key)
}
