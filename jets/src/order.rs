//! `+mug`, and the four total orders on nouns.

use std::cmp::Ordering;

use fletch_noun::order::{Key, alphabetical, depth_order};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Family, JetResult};

pub static FAMILY: Family = family!("order",
    "k.138/one/two" {
        "mug" [6] Pure => |heap: &Heap, [noun]: [Noun; 1]| Ok(Noun::direct(heap.mug(noun).into())),
        "aor" [12, 13] Pure => in_order(alphabetical),
        "dor" [12, 13] Pure => in_order(depth_order),
        "gor" [12, 13] Pure => in_order(|heap, a, b| Key::new(heap, a).gor(heap, Key::new(heap, b))),
        "mor" [12, 13] Pure => in_order(|heap, a, b| {
            Key::new(heap, a).rank().mor(heap, Key::new(heap, b).rank())
        }),
    }
);

fn in_order(
    order: impl Fn(&Heap, Noun, Noun) -> Ordering,
) -> impl Fn(&Heap, [Noun; 2]) -> JetResult {
    move |heap, [a, b]| Ok(Noun::flag(order(heap, a, b).is_le()))
}
