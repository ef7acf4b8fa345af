//! The arms of `+in` and `+by` that take no gate. The last argument of each is the door's tree.

use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult, Refusal};

use crate::operands::{fold, pair, uncons, unit};
use crate::treap::{Maps, Sets, Treaps, Turn};
use fletch_noun::order::Key;

const SET: bool = false;
const MAP: bool = true;

pub static SETS: Family = family!("sets",
    "k.138/one/two/in" {
        "apt" [12, 13, 30] Pure => apt::<SET>,
        "bif" [6, 30] Pure => bif::<SET>,
        "del" [6, 30] Pure => del::<SET>,
        "dif" [6, 30] Pure => dif::<SET>,
        "gas" [6, 30] Pure => gas::<SET>,
        "has" [6, 30] Pure => has::<SET>,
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
        "bif" [6, 30] Pure => bif::<MAP>,
        "del" [6, 30] Pure => del::<MAP>,
        "dif" [6, 30] Pure => dif::<MAP>,
        "gas" [6, 30] Pure => gas::<MAP>,
        "get" [6, 30] Pure => get,
        "has" [6, 30] Pure => has::<MAP>,
        "int" [6, 30] Pure => int::<MAP>,
        "key" [6, 30] Pure => key,
        "put" [12, 13, 30] Pure => put,
        "tap" [6, 30] Pure => tap,
        "uni" [6, 30] Pure => uni::<MAP>,
        "wyt" [14] Pure => wyt,
    }
);

fn apt<const KIND: bool>(heap: &Heap, [below, above, tree]: [Noun; 3]) -> JetResult {
    let bound = |unit| Ok::<_, Refusal>(uncons(heap, unit)?.map(|(_, key)| Key::new(heap, key)));
    Ok(Noun::flag(Treaps::<KIND>::new(heap).is_sound(tree, bound(above)?, bound(below)?)?))
}

fn bif<const KIND: bool>(heap: &Heap, [key, tree]: [Noun; 2]) -> JetResult {
    let (before, after) = Treaps::<KIND>::new(heap).split(tree, Key::new(heap, key))?;
    Ok(heap.cons(before, after)?)
}

fn del<const KIND: bool>(heap: &Heap, [key, tree]: [Noun; 2]) -> JetResult {
    Treaps::<KIND>::new(heap).delete(tree, Key::new(heap, key))
}

fn dif<const KIND: bool>(heap: &Heap, [other, tree]: [Noun; 2]) -> JetResult {
    Treaps::<KIND>::new(heap).difference(tree, other)
}

fn gas<const KIND: bool>(heap: &Heap, [items, tree]: [Noun; 2]) -> JetResult {
    fold(heap, items, tree, |tree, item| Treaps::<KIND>::new(heap).put(tree, item))
}

fn has<const KIND: bool>(heap: &Heap, [key, tree]: [Noun; 2]) -> JetResult {
    Ok(Noun::flag(Treaps::<KIND>::new(heap).get(tree, key)?.is_some()))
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

fn get(heap: &Heap, [key, map]: [Noun; 2]) -> JetResult {
    unit(heap, Maps::new(heap).get(map, key)?.and_then(|item| heap.tail(item)))
}

fn put(heap: &Heap, [key, value, map]: [Noun; 3]) -> JetResult {
    Maps::new(heap).put(map, heap.cons(key, value)?)
}

fn key(heap: &Heap, [set, map]: [Noun; 2]) -> JetResult {
    let mut add_key = |set, item| Sets::new(heap).put(set, pair(heap, item)?.0);
    Maps::new(heap).fold(map, Turn::First, set, &mut add_key)
}
