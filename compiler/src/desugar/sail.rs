//! Text with expressions in it: interpolated tapes, and Sail's XML.

use fletch_noun::Noun;

use super::cores::one_arm;
use super::open::{SAVED_SUBJECT, in_saved_subject};
use super::{BUC, Items, axis_limb, reel, slot, turn};
use crate::{Problem, Result, Store};

const EMPTY: (&str, &str) = ("bust", "null");

/// `%knit`: a loop welds each interpolated tape to what follows it.
pub(super) fn tape(store: &Store, pieces: Noun) -> Result {
    let (recur, a) = (("limb", BUC), ("limb", "a"));
    let text = reel(store, pieces, EMPTY, |piece, rest| {
        let Some(hoon) = store.tail(piece) else {
            return Ok(store.noun((("sand", "tD", piece), rest)));
        };
        let operands =
            (("ktts", "a", ("ktls", recur, in_saved_subject(hoon))), ("ktts", "b", rest));
        let copy_one = (("tsgl", slot(2), a), ("cnts", [BUC], [(["a"], ("tsgl", slot(3), a))]));
        Ok(store.noun(("tsls", operands, ("brhp", ("wtpt", ["a"], ("limb", "b"), copy_one)))))
    })?;
    Ok(store.noun(("tsgr", SAVED_SUBJECT, ("brhp", ("ktls", any_tape(store), text)))))
}

/// An example of the type that every tape is cast to.
fn any_tape(store: &Store) -> Noun {
    let link = (("ktts", "i", ("sand", "tD", 0)), ("ktts", "t", ("limb", BUC)));
    store.noun(("brhp", ("wtcl", ("bust", "flag"), EMPTY, link)))
}

/// The bytes that the `body` of a cast to `example` starts with, and what follows them, if that
/// cast is a tape's. Bytes always fit it, so they need no check that recurses once for each.
pub(crate) fn tape_front(store: &Store, example: Noun, mut body: Noun) -> Option<(Items, Noun)> {
    const SAND: Noun = Noun::term("sand");
    const BYTE: Noun = Noun::term("tD");
    let split = |hoon: Noun| {
        let (first, rest) = store.cell(hoon)?;
        let [SAND, BYTE, byte] = store.fields(first)? else { return None };
        byte.is_atom().then_some((byte, rest))
    };
    split(body).filter(|_| example == any_tape(store))?;
    let mut bytes = Items::new();
    while let Some((byte, rest)) = split(body) {
        bytes.push(byte);
        body = rest;
    }
    Some((bytes, body))
}

/// `%xray`: an element, with its attributes and its children.
pub(super) fn element(store: &Store, manx: Noun) -> Result {
    let [tag, children] = store.parts(manx)?;
    let [name, attributes] = store.parts(tag)?;
    let attributes = turn(store, attributes, |attribute| {
        let [name, value] = store.parts(attribute)?;
        Ok((xml_name(store, name), "knit", value))
    })?;
    Ok(store.noun(((xml_name(store, name), "clsg", attributes), "mcts", children)))
}

/// `+open-mane`
fn xml_name(store: &Store, name: Noun) -> Noun {
    match store.cell(name) {
        Some((space, name)) => store.noun((("rock", "tas", space), ("rock", "tas", name))),
        None => store.noun(("rock", "tas", name)),
    }
}

/// `;=`: a list of nodes.
pub(super) fn nodes(store: &Store, marl: Noun) -> Result {
    const MANX: Noun = Noun::term("manx");
    const TAPE: Noun = Noun::term("tape");
    const CALL: Noun = Noun::term("call");
    const MARL: Noun = Noun::term("marl");
    reel(store, marl, EMPTY, |node, rest| {
        Ok(match store.parts(node)? {
            [tag, _] if tag.is_cell() => store.noun((("xray", node), rest)),
            [MANX, hoon] => store.cons(hoon, rest),
            [TAPE, hoon] => store.noun((("mcfs", hoon), rest)),
            [CALL, gate] => store.noun(("cncl", gate, [rest])),
            [MARL, hoon] => store.noun(("cndt", (hoon, rest), welder(store))),
            _ => return Err(Problem::Malformed.into()),
        })
    })
}

/// A wet gate that welds two lists, and needs no library.
fn welder(store: &Store) -> Noun {
    let front = [axis_limb(12)];
    let done = ("cnts", front, [([axis_limb(1)], slot(13))]);
    let more = ("cnts", front, [([axis_limb(3)], ("cnts", [BUC], [(front, slot(25))]))]);
    store.noun(("tsbr", ("base", "cell"), ("brpt", (), one_arm(("wtsg", front, done, more)))))
}

/// `;/`: a text node.
pub(super) fn text(store: &Store, tape: Noun) -> Noun {
    let unnamed = ("rock", "ta", BUC);
    store.noun(("clsg", [(unnamed, ("clsg", [(unnamed, tape)]))]))
}
