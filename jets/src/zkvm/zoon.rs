//! Nockchain's maps and sets. Those of `zoon` are ordered by the Tip5 hashes of their keys. Those of
//! `h-zoon` have keys that are already hashes. The last argument of a door's arm is its tree.

use std::cmp::Ordering::{Equal, Less};

use fletch_noun::order::depth_order;
use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::Decline;
use fletch_vm::{Family, JetResult, Vm};

use super::hasher::Hasher;
use super::orders::{ByDigest, ByTip};
use super::reorder::{reorder, reorder_nested};
use crate::containers::{MAP, SET, bif, del, gas, get, has, put, value};
use crate::operands::{uncons, unit};
use crate::treap::{Order, Treaps};

pub static ZOON: Family = family!("zoon",
    [ENGINE "zoon"] {
        "dor-tip" [12, 13] Pure => |heap, [a, b]: [Noun; 2]| {
            Ok(Noun::flag(depth_order(heap, a, b).is_le()))
        },
        "gor-tip" [12, 13] Calling => |vm, keys| Ok(Noun::flag(z::<SET>(vm).gor(keys)?.is_le())),
        "mor-tip" [12, 13] Calling => |vm, keys| Ok(Noun::flag(z::<SET>(vm).mor(keys)?.is_le())),
    },
    [ENGINE "zoon/z-by"] {
        "bif" [6, 30] Calling => |vm, args| bif(z::<MAP>(vm), args),
        "del" [6, 30] Calling => |vm, args| del(z::<MAP>(vm), args),
        "dif" [6, 30] Calling => |vm, [b, a]: [Noun; 2]| z::<MAP>(vm).difference(a, b),
        "dig" [6, 30] Calling => |vm, args| dig(z::<MAP>(vm), args),
        "gas" [6, 30] Calling => |vm, args| gas(z::<MAP>(vm), args),
        "get" [6, 30] Calling => |vm, args| get(z(vm), args),
        "got" [6, 30] Calling => |vm, args| value(&mut z(vm), args)?.ok_or(Decline),
        "gut" [12, 13, 30] Calling => |vm, args| gut(z(vm), args),
        "has" [6, 30] Calling => |vm, args| has(z::<MAP>(vm), args),
        "int" [6, 30] Calling => |vm, [b, a]: [Noun; 2]| z::<MAP>(vm).intersection(a, b),
        "mar" [12, 13, 30] Calling => |vm, args| mar(z(vm), args),
        "put" [12, 13, 30] Calling => |vm, args| put(z(vm), args),
        "uni" [6, 30] Calling => |vm, [b, a]: [Noun; 2]| z::<MAP>(vm).union(a, b),
    },
    [ENGINE "zoon/z-in"] {
        "bif" [6, 30] Calling => |vm, args| bif(z::<SET>(vm), args),
        "del" [6, 30] Calling => |vm, args| del(z::<SET>(vm), args),
        "dif" [6, 30] Calling => |vm, [b, a]: [Noun; 2]| z::<SET>(vm).difference(a, b),
        "dig" [6, 30] Calling => |vm, args| dig(z::<SET>(vm), args),
        "gas" [6, 30] Calling => |vm, args| gas(z::<SET>(vm), args),
        "has" [6, 30] Calling => |vm, args| has(z::<SET>(vm), args),
        "int" [6, 30] Calling => |vm, [b, a]: [Noun; 2]| z::<SET>(vm).intersection(a, b),
        "put" [6, 30] Calling => |vm, [item, set]: [Noun; 2]| z::<SET>(vm).put(set, item),
        "uni" [6, 30] Calling => |vm, [b, a]: [Noun; 2]| z::<SET>(vm).union(a, b),
    }
);

/// No call to `+dig` of these doors passes the type checker, so it has no jet.
pub static H_ZOON: Family = family!("h-zoon",
    [ENGINE "h-zoon"] {
        "gor-hip" [12, 13] Pure => |heap, keys| Ok(Noun::flag(h::<SET>(heap).gor(keys)?.is_lt())),
        "mor-hip" [12, 13] Pure => |heap, keys| Ok(Noun::flag(h::<SET>(heap).mor(keys)?.is_le())),
        "zh-silt" [6] Pure => |heap, [set]: [Noun; 1]| reorder::<SET>(heap, set, Ok),
        "zh-molt" [6] Pure => |heap, [map]: [Noun; 1]| reorder::<MAP>(heap, map, Ok),
        "zh-jult" [6] Pure => reorder_nested::<SET>,
        "zh-milt" [6] Pure => reorder_nested::<MAP>,
        "zh-balmilt" [13] Pure => reorder_nested::<MAP>,
    },
    [ENGINE "h-zoon/h-by"] {
        "bif" [6, 30] Pure => |heap, args| bif(h::<MAP>(heap), args),
        "del" [6, 30] Pure => |heap, args| del(h::<MAP>(heap), args),
        "dif" [6, 30] Pure => |heap, [b, a]: [Noun; 2]| h::<MAP>(heap).difference(a, b),
        "gas" [6, 30] Pure => |heap, args| gas(h::<MAP>(heap), args),
        "get" [6, 30] Pure => |heap, args| get(h(heap), args),
        "got" [6, 30] Pure => |heap, args| value(&mut h(heap), args)?.ok_or(Decline),
        "gut" [12, 13, 30] Pure => |heap, args| gut(h(heap), args),
        "has" [6, 30] Pure => |heap, args| has(h::<MAP>(heap), args),
        "int" [6, 30] Pure => |heap, [b, a]: [Noun; 2]| h::<MAP>(heap).intersection(a, b),
        "mar" [12, 13, 30] Pure => |heap, args| mar(h(heap), args),
        "put" [12, 13, 30] Pure => |heap, args| put(h(heap), args),
        "uni" [6, 30] Pure => |heap, [b, a]: [Noun; 2]| h::<MAP>(heap).union(a, b),
    },
    [ENGINE "h-zoon/h-in"] {
        "bif" [6, 30] Pure => |heap, args| bif(h::<SET>(heap), args),
        "del" [6, 30] Pure => |heap, args| del(h::<SET>(heap), args),
        "dif" [6, 30] Pure => |heap, [b, a]: [Noun; 2]| h::<SET>(heap).difference(a, b),
        "gas" [6, 30] Pure => |heap, args| gas(h::<SET>(heap), args),
        "has" [6, 30] Pure => |heap, args| has(h::<SET>(heap), args),
        "int" [6, 30] Pure => |heap, [b, a]: [Noun; 2]| h::<SET>(heap).intersection(a, b),
        "put" [6, 30] Pure => |heap, [item, set]: [Noun; 2]| h::<SET>(heap).put(set, item),
        "uni" [6, 30] Pure => |heap, [b, a]: [Noun; 2]| h::<SET>(heap).union(a, b),
    }
);

#[inline(always)]
fn z<const KIND: bool>(vm: &mut Vm) -> Treaps<'_, KIND, ByTip<'_>> {
    let hasher = Hasher::new(vm);
    Treaps::ordered(hasher.heap, ByTip(hasher))
}

#[inline(always)]
fn h<const KIND: bool>(heap: &Heap) -> Treaps<'_, KIND, ByDigest<KIND>> {
    Treaps::ordered(heap, ByDigest)
}

/// The axis of the item with that key, if there is one.
fn dig<const KIND: bool>(
    mut walk: Treaps<KIND, impl Order>,
    [key, mut tree]: [Noun; 2],
) -> JetResult {
    let (key, mut axis) = (walk.probe(key)?, 1u128);
    while let Some(node) = walk.root(tree)? {
        let side = walk.locate(key, node)?;
        if side == Equal {
            return unit(walk.heap, Some(walk.heap.atom_from_bytes(&(2 * axis).to_le_bytes())?));
        }
        if axis.leading_zeros() < 3 {
            return Err(Decline);
        }
        (tree, axis) = (node.toward(side), 4 * axis + if side == Less { 2 } else { 3 });
    }
    Ok(Noun::ZERO)
}

fn gut(mut walk: Treaps<MAP, impl Order>, [key, default, map]: [Noun; 3]) -> JetResult {
    Ok(value(&mut walk, [key, map])?.unwrap_or(default))
}

fn mar(walk: Treaps<MAP, impl Order>, [key, value, map]: [Noun; 3]) -> JetResult {
    match uncons(walk.heap, value)? {
        Some((_, value)) => put(walk, [key, value, map]),
        None => del(walk, [key, map]),
    }
}
