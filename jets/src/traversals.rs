//! The arms that apply a gate to each item of a list, a set or a map.

use std::ops::ControlFlow::{self, Break, Continue};

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};

use self::Items::{List, Tree, Values};
use crate::bits::{rep, rip};
use crate::lists::flop;
use crate::operands::{pair, uncons};
use crate::treap::{DEPTH_LIMIT, Maps, Node, Sets};
use fletch_noun::order::Key;

pub static FAMILY: Family = family!("traversals",
    "k.138/one/two" {
        "levy" [12, 13] HigherOrder => |vm, [list, gate]: [Noun; 2]| seek(vm, List(list), gate, false),
        "lien" [12, 13] HigherOrder => |vm, [list, gate]: [Noun; 2]| seek(vm, List(list), gate, true),
        "roll" [12, 13] HigherOrder => |vm, [list, gate]: [Noun; 2]| roll(vm, List(list), gate),
        "run" [12, 26, 27] HigherOrder => run,
        "rut" [12, 26, 27] HigherOrder => rut,
        "turn" [12, 13] HigherOrder => turn,
    },
    "k.138/one/two/in" {
        "all" [6, 30] HigherOrder => |vm, [gate, set]: [Noun; 2]| seek(vm, Tree(set), gate, false),
        "any" [6, 30] HigherOrder => |vm, [gate, set]: [Noun; 2]| seek(vm, Tree(set), gate, true),
        "rep" [6, 30] HigherOrder => |vm, [gate, set]: [Noun; 2]| roll(vm, Tree(set), gate),
        "run" [6, 30] HigherOrder => run_set,
    },
    "k.138/one/two/by" {
        "all" [6, 30] HigherOrder => |vm, [gate, map]: [Noun; 2]| seek(vm, Values(map), gate, false),
        "any" [6, 30] HigherOrder => |vm, [gate, map]: [Noun; 2]| seek(vm, Values(map), gate, true),
        "jab" [12, 13, 30] HigherOrder => |vm, [key, gate, map]: [Noun; 3]| jab(vm, map, key, gate, 0),
        "rep" [6, 30] HigherOrder => |vm, [gate, map]: [Noun; 2]| roll(vm, Tree(map), gate),
        "run" [6, 30] HigherOrder => revalue(|_item, value| value),
        "urn" [6, 30] HigherOrder => revalue(|item, _value| item),
    }
);

/// What to walk. A tree gives its root, then its left side, then its right.
#[derive(Clone, Copy)]
enum Items {
    List(Noun),
    Tree(Noun),
    Values(Noun),
}

impl Items {
    /// The place before the first item: a list of items, or of the trees that are left.
    fn start(self, heap: &Heap) -> JetResult {
        match self {
            List(list) => Ok(list),
            Tree(tree) | Values(tree) => Ok(heap.list(&[tree])?),
        }
    }

    /// The item at `place`, and the place after it.
    fn next(self, heap: &Heap, mut place: Noun) -> Result<Option<(Noun, Noun)>, Refusal> {
        while let Some((first, rest)) = uncons(heap, place)? {
            if let List(_) = self {
                return Ok(Some((first, rest)));
            }
            if let Some(node) = Node::root(heap, first)? {
                let item = if let Values(_) = self { pair(heap, node.item)?.1 } else { node.item };
                return Ok(Some((item, heap.prepend(&[node.left, node.right], rest)?)));
            }
            place = rest;
        }
        Ok(None)
    }

    /// Folds `step` over the items, collecting garbage on the way.
    fn fold(
        self,
        vm: &mut Vm,
        state: Noun,
        step: impl Fn(&mut Vm, Noun, Noun) -> Result<ControlFlow<Noun, Noun>, Refusal>,
    ) -> JetResult {
        let [_, state] = vm.fold([self.start(vm.heap())?, state], |vm, [place, state]| {
            let Some((item, place)) = self.next(vm.heap(), place)? else {
                return Ok(Break([place, state]));
            };
            let flow = step(vm, state, item)?;
            Ok(flow.map_break(|state| [place, state]).map_continue(|state| [place, state]))
        })?;
        Ok(state)
    }
}

/// `wanted` if `gate` gives that for any item, and otherwise its opposite.
fn seek(vm: &mut Vm, items: Items, gate: Noun, wanted: bool) -> JetResult {
    items.fold(vm, Noun::flag(!wanted), |vm, _, item| {
        let answer = vm.slam(gate, item)?;
        Ok(if answer.as_flag().ok_or(Decline)? == wanted {
            Break(answer)
        } else {
            Continue(answer)
        })
    })
}

/// Folds `gate` over the items, starting from the tail of its own sample.
fn roll(vm: &mut Vm, items: Items, gate: Noun) -> JetResult {
    let start = vm.heap().slot(gate, Noun::direct(13)).ok_or(Decline)?;
    items.fold(vm, start, |vm, state, item| {
        Ok(Continue(vm.slam(gate, vm.heap().cons(item, state)?)?))
    })
}

fn turn(vm: &mut Vm, [list, gate]: [Noun; 2]) -> JetResult {
    let reversed = List(list).fold(vm, Noun::ZERO, |vm, done, item| {
        let product = vm.slam(gate, item)?;
        Ok(Continue(vm.heap().cons(product, done)?))
    })?;
    flop(vm.heap(), [reversed])
}

fn rut(vm: &mut Vm, [bite, atom, gate]: [Noun; 3]) -> JetResult {
    turn(vm, [rip(vm.heap(), [bite, atom])?, gate])
}

fn run(vm: &mut Vm, [bite, atom, gate]: [Noun; 3]) -> JetResult {
    let blocks = rut(vm, [bite, atom, gate])?;
    rep(vm.heap(), [bite, blocks])
}

fn run_set(vm: &mut Vm, [gate, set]: [Noun; 2]) -> JetResult {
    Tree(set).fold(vm, Noun::ZERO, |vm, done, item| {
        let product = vm.slam(gate, item)?;
        Sets::new(vm.heap()).put(done, product).map(Continue)
    })
}

/// Replaces each value of a map by a gate's product. `sample` chooses between item and value.
fn revalue(sample: fn(Noun, Noun) -> Noun) -> impl Fn(&mut Vm, [Noun; 2]) -> JetResult {
    fn walk(
        vm: &mut Vm,
        map: Noun,
        gate: Noun,
        sample: fn(Noun, Noun) -> Noun,
        depth: u32,
    ) -> JetResult {
        let Some(node) = Node::root(vm.heap(), map)? else { return Ok(map) };
        let (key, value) = pair(vm.heap(), node.item)?;
        let depth = deeper(depth)?;
        let value = vm.slam(gate, sample(node.item, value))?;
        let left = walk(vm, node.left, gate, sample, depth)?;
        let right = walk(vm, node.right, gate, sample, depth)?;
        Ok(vm.heap().tuple(&[vm.heap().cons(key, value)?, left, right])?)
    }
    move |vm, [gate, map]| walk(vm, map, gate, sample, 0)
}

fn jab(vm: &mut Vm, map: Noun, key: Noun, gate: Noun, depth: u32) -> JetResult {
    let heap = vm.heap();
    let node = Node::root(heap, map)?.ok_or(Decline)?;
    let side = Maps::new(heap).locate(Key::new(heap, key), node)?;
    if side.is_eq() {
        let value = vm.slam(gate, pair(heap, node.item)?.1)?;
        return node.with_item(vm.heap(), vm.heap().cons(key, value)?);
    }
    let child = jab(vm, node.toward(side), key, gate, deeper(depth)?)?;
    node.with_child(vm.heap(), side, child)
}

fn deeper(depth: u32) -> Result<u32, Refusal> {
    if depth < DEPTH_LIMIT { Ok(depth + 1) } else { Err(Decline) }
}
