//! Making a whole treap at once. A sound treap's shape depends only on its keys, so where the Hoon
//! puts one item after another, these sort the items and build each node once.

use fletch_noun::order::{Key, depth_order};
use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{JetResult, check_interrupt};

use super::{ByMug, Order, Treaps, Turn, search};
use crate::limits::Scratch;

/// Fewer items than this are quicker to put than to sort.
const WORTH_SORTING: usize = 12;

/// A tree is built anew if it has at most this many items for each that is added.
const WORTH_REBUILDING: usize = 2;

/// `tree` with each of `items` put in turn.
pub fn put_all<const MAP: bool>(heap: &Heap, tree: Noun, items: &[Noun]) -> JetResult {
    let one_by_one = || items.iter().try_fold(tree, |to, &item| search::put::<MAP>(heap, to, item));
    if items.len() < WORTH_SORTING {
        return one_by_one();
    }
    let (mut walk, mut keyed) = (Treaps::<MAP>::new(heap), Scratch::new());
    let mut room = items.len() * WORTH_REBUILDING;
    let is_sound = walk
        .fold(tree, Turn::Between, (), &mut |(), item| {
            room = room.checked_sub(1).ok_or(Decline)?;
            Ok(keyed.push(heap, (Treaps::<MAP>::new(heap).key(item)?, item))?)
        })
        .and_then(|()| walk.is_sound(tree, None, None));
    match is_sound {
        Ok(true) => {}
        Ok(false) | Err(Decline) => return one_by_one(),
        Err(refusal) => return Err(refusal),
    }
    for &item in items {
        keyed.push(heap, (walk.key(item)?, item))?;
    }
    let sorted = sorted(heap, &keyed)?;
    build(heap, ByMug, sorted.iter().map(|&index| keyed[index as usize]))
}

/// The indices of `keyed` in the order of `+gor`. Of equal keys, only the last is there.
fn sorted(heap: &Heap, keyed: &[(Key, Noun)]) -> Result<Scratch<u32>, Refusal> {
    let (mut by_mug, mut indices) = (Scratch::new(), Scratch::new());
    for (index, (key, _)) in (0..u32::try_from(keyed.len()).map_err(|_| Decline)?).zip(keyed) {
        by_mug.push(heap, u64::from(key.mug()) << 32 | u64::from(index))?;
    }
    by_mug.sort_unstable();
    let noun = |entry: &u64| keyed[*entry as u32 as usize].0.noun;
    for ties in by_mug.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
        if ties.len() > 1 {
            check_interrupt(heap)?;
            ties.sort_by(|a, b| depth_order(heap, noun(a), noun(b)));
        }
        for equals in ties.chunk_by(|a, b| heap.equal(noun(a), noun(b))) {
            indices.push(heap, equals[equals.len() - 1] as u32)?;
        }
    }
    Ok(indices)
}

/// The treap of items whose keys differ, and are in order from left to right.
pub fn build<O: Order>(
    heap: &Heap,
    mut order: O,
    items: impl Iterator<Item = (O::Key, Noun)>,
) -> JetResult {
    // The nodes that still lack a right child, from the root down, each with its left one.
    let mut spine = Scratch::new();
    let close = |spine: &mut Scratch<(O::Rank, Noun, Noun)>, under: Option<O::Rank>| {
        let mut tree = O::EMPTY;
        while let Some(&(rank, item, left)) = spine.last() {
            if let Some(under) = under
                && O::mor(heap, rank, under)?.is_lt()
            {
                break;
            }
            tree = heap.tuple(&[item, left, tree])?;
            spine.pop();
        }
        Ok::<_, Refusal>(tree)
    };
    for (key, item) in items {
        let rank = order.rank(heap, key)?;
        let left = close(&mut spine, Some(rank))?;
        spine.push(heap, (rank, item, left))?;
    }
    close(&mut spine, None)
}
