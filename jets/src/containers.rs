//! The arms of `+in` and `+by` that take no gate. The last argument of each is the door's tree.

use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal};

use crate::limits::Scratch;
use crate::operands::{fold, gather, pair, uncons, unit};
use crate::treap::bulk::{combine, put_all};
use crate::treap::{Maps, Order, Sets, Treaps, Turn, search};
use fletch_noun::order::Key;

pub const SET: bool = false;
pub const MAP: bool = true;

pub static SETS: Family = family!("sets",
    "k.138/one/two/in" {
        "apt" [12, 13, 30] Pure => apt::<SET>,
        "bif" [6, 30] Pure => |heap, args| bif(Sets::new(heap), args),
        "del" [6, 30] Pure => |heap, [key, tree]: [Noun; 2]| search::delete::<SET>(heap, tree, key),
        "dif" [6, 30] Pure => dif::<SET>,
        "gas" [6, 30] Pure => gas_by_mug::<SET>,
        "has" [6, 30] Pure => has_by_mug::<SET>,
        "int" [6, 30] Pure => int::<SET>,
        "put" [6, 30] Pure => |heap, [item, set]: [Noun; 2]| search::put::<SET>(heap, set, item),
        "tap" [6, 30] Pure => tap,
        "uni" [6, 30] Pure => uni::<SET>,
        "wyt" [14] Pure => wyt,
    }
);

pub static MAPS: Family = family!("maps",
    "k.138/one/two/by" {
        "apt" [12, 13, 30] Pure => apt::<MAP>,
        "bif" [6, 30] Pure => |heap, args| bif(Maps::new(heap), args),
        "del" [6, 30] Pure => |heap, [key, tree]: [Noun; 2]| search::delete::<MAP>(heap, tree, key),
        "dif" [6, 30] Pure => dif::<MAP>,
        "gas" [6, 30] Pure => gas_by_mug::<MAP>,
        "get" [6, 30] Pure => get_by_mug,
        "has" [6, 30] Pure => has_by_mug::<MAP>,
        "int" [6, 30] Pure => int::<MAP>,
        "key" [6, 30] Pure => key,
        "put" [12, 13, 30] Pure => put_by_mug,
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
    combine::<KIND, false>(heap, tree, other)
}

fn uni<const KIND: bool>(heap: &Heap, [other, tree]: [Noun; 2]) -> JetResult {
    combine::<KIND, true>(heap, tree, other)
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
    let mut keys = Scratch::new();
    let mut add_key = |(), item| Ok(keys.push(heap, pair(heap, item)?.0)?);
    Maps::new(heap).fold(map, Turn::First, (), &mut add_key)?;
    put_all::<SET>(heap, set, &keys)
}

fn gas_by_mug<const KIND: bool>(heap: &Heap, [list, tree]: [Noun; 2]) -> JetResult {
    let mut items = Scratch::new();
    gather(heap, list, &mut items)?;
    put_all::<KIND>(heap, tree, &items)
}

fn has_by_mug<const KIND: bool>(heap: &Heap, [key, tree]: [Noun; 2]) -> JetResult {
    Ok(Noun::flag(search::get::<KIND>(heap, tree, key)?.is_some()))
}

fn get_by_mug(heap: &Heap, [key, map]: [Noun; 2]) -> JetResult {
    unit(heap, search::get::<MAP>(heap, map, key)?.and_then(|item| heap.tail(item)))
}

fn put_by_mug(heap: &Heap, [key, value, map]: [Noun; 3]) -> JetResult {
    search::put::<MAP>(heap, map, heap.cons(key, value)?)
}
