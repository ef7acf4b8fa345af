//! Macro expansion: `+ap`, `+ax` and `+ah`.
//!
//! Everything here is a pure function from syntax to syntax, and gives the very noun that Hoon's
//! does. Hoon's recursions over lists are loops here, from the last item to the first.

mod cores;
mod normalize;
mod open;
mod sail;
mod skins;
mod specs;
mod spore;
mod tiki;
mod wings;

use fletch_noun::Noun;
use smallvec::SmallVec;

use crate::axis::{HEAD, TAIL};
use crate::{IntoNoun, Result, Store};

pub use open::open;
pub(crate) use sail::tape_front;
pub use skins::flay;
pub use specs::{autoname, example, factory};
pub use tiki::Tiki;
pub use wings::{name, rake, reek};

/// The arms that expansions look up by name in the subject.
pub const IMPLIED_NAMES: [&str; 6] = ["abel", "cain", "levi", "noah", "onan", "ruth"];

/// `%$`, the empty name.
const BUC: Noun = Noun::ZERO;
/// `!!`
const CRASH: (&str, ()) = ("zpzp", ());
/// `~`
const NULL: (&str, &str, ()) = ("rock", "n", ());
/// The limb `,`, which strips a face.
const COMMA: (bool, u64, ()) = (false, 0, ());

/// `+axis`, as an expression.
fn slot(axis: u64) -> (Noun, u64) {
    (BUC, axis)
}

/// `+axis`, as a limb.
fn axis_limb<A: IntoNoun>(axis: A) -> (bool, A) {
    (true, axis)
}

/// `=>(+ hoon)`: `hoon` against the subject as it was before one value was pushed.
fn unpushed(hoon: Noun) -> (&'static str, (Noun, u64), Noun) {
    ("tsgr", slot(3), hoon)
}

/// `%.y` or `%.n`, as an expression.
fn loobean(truth: bool) -> (&'static str, &'static str, bool) {
    ("rock", "f", truth)
}

type Items = SmallVec<[Noun; 8]>;

/// Wraps `last` in each item of `list`, so that the first item is outermost.
fn reel(
    store: &Store,
    list: Noun,
    last: impl IntoNoun,
    wrap: impl FnMut(Noun, Noun) -> Result,
) -> Result {
    reel_items(&store.items(list).collect::<Items>(), store.noun(last), wrap)
}

/// The same, where the last item stands for itself. A list of none gives nothing.
fn reel_onto_last(
    store: &Store,
    list: Noun,
    last: impl FnOnce(Noun) -> Result,
    wrap: impl FnMut(Noun, Noun) -> Result,
) -> Result<Option<Noun>> {
    let items: Items = store.items(list).collect();
    let Some((&item, others)) = items.split_last() else { return Ok(None) };
    reel_items(others, last(item)?, wrap).map(Some)
}

fn reel_items(items: &[Noun], last: Noun, mut wrap: impl FnMut(Noun, Noun) -> Result) -> Result {
    items.iter().try_rfold(last, |rest, &item| wrap(item, rest))
}

/// `+turn`
fn turn<T: IntoNoun>(
    store: &Store,
    list: Noun,
    mut change: impl FnMut(Noun) -> Result<T>,
) -> Result {
    reel(store, list, (), |item, rest| Ok(store.noun((change(item)?, rest))))
}

/// `+weld`
fn weld(store: &Store, front: Noun, back: impl IntoNoun) -> Noun {
    store.prepend(&store.items(front).collect::<Items>(), store.noun(back))
}

/// `+run:by`
fn change_values(store: &Store, map: Noun, change: &mut impl FnMut(Noun) -> Result) -> Result {
    if map.is_atom() {
        return Ok(map);
    }
    store.check()?;
    let [pair, left, right] = store.parts(map)?;
    let [key, value] = store.parts(pair)?;
    let pair = (key, change(value)?);
    Ok(store.noun((
        pair,
        change_values(store, left, change)?,
        change_values(store, right, change)?,
    )))
}

/// Each item of `list`, with its axis in the tuple of them all at `axis`.
fn tuple_axes(store: &Store, list: Noun, mut axis: Noun) -> Result<SmallVec<[(Noun, Noun); 8]>> {
    let mut placed = SmallVec::new();
    let mut items = store.items(list).peekable();
    while let Some(item) = items.next() {
        if items.peek().is_some() {
            placed.push((item, store.peg(axis, HEAD)?));
            axis = store.peg(axis, TAIL)?;
        } else {
            placed.push((item, axis));
        }
    }
    Ok(placed)
}
