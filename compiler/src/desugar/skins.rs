//! Skins: reading an expression as one, and applying one to an expression.

use fletch_noun::Noun;

use super::{COMMA, open, reek, slot, weld};
use crate::ast::{Hoon, Skin};
use crate::{Problem, Result, Store};

const ANY: (&str, &str) = ("base", "noun");

/// `+flay:ap`: the skin that `hoon` spells, if it spells one.
pub fn flay(store: &Store, hoon: Noun) -> Result<Option<Noun>> {
    store.check()?;
    let wrapped = |tag: &str, field: Noun, inner: Noun| {
        Ok(flay(store, inner)?.map(|skin| store.noun((tag, field, skin))))
    };
    let lone_name = |wing| match store.cell(wing) {
        Some((limb, Noun::ZERO)) if store.unplaced(limb).is_atom() => Some(limb),
        _ => None,
    };
    match store.view(hoon)? {
        Hoon::Cell(head, tail) => {
            let halves = flay(store, head)?.zip(flay(store, tail)?);
            Ok(halves.map(|(head, tail)| store.noun(Skin::Cell(head, tail))))
        }
        Hoon::Base(_) => Ok(Some(hoon)),
        Hoon::Rock(aura, noun) => Ok(noun.is_atom().then(|| store.noun(Skin::Leaf(aura, noun)))),
        Hoon::Cnts(wing, Noun::ZERO) => Ok(lone_name(wing)),
        Hoon::Tsgr(subject, body) => match reek(store, subject)? {
            Some(wing) => wrapped("over", wing, body),
            None => Ok(None),
        },
        Hoon::Limb(name) => Ok(Some(name)),
        Hoon::Note(note, body) if store.head(note) == Some(Noun::term("help")) => {
            wrapped("help", store.parts::<2>(note)?[1], body)
        }
        // Hoon does not count the commas, so the depth is always 0.
        Hoon::Wing(wing) => Ok(lone_name(wing).or_else(|| {
            let comma = store.noun(COMMA);
            store.items(wing).all(|limb| limb == comma).then(|| store.noun(("wash", 0)))
        })),
        Hoon::Kttr(spec) => Ok(Some(store.noun(("spec", spec, ANY)))),
        Hoon::Ktts(face, body) => match store.view(face)? {
            Skin::Term(_) | Skin::Placed(..) => wrapped("name", face, body),
            Skin::Name(name, inner) if inner == store.noun(ANY) => wrapped("name", name, body),
            _ => flay(store, body).map(|_| None),
        },
        _ => match open(store, hoon)? {
            opened if opened == hoon => Ok(None),
            opened => flay(store, opened),
        },
    }
}

/// `+grip:ap`: `hoon`, named and cast as `skin` says. The skin's specs are read at the wing `home`.
pub(super) fn grip(store: &Store, skin: Noun, hoon: Noun, home: Noun) -> Result {
    store.check()?;
    let inner = |skin| grip(store, skin, hoon, home);
    Ok(match store.view(skin)? {
        Skin::Term(_) | Skin::Placed(..) => store.noun(("tsgl", ("tune", skin), hoon)),
        Skin::Base(base) if base == Noun::term("noun") => hoon,
        Skin::Base(_) | Skin::Leaf(..) => store.noun(("kthp", skin, hoon)),
        Skin::Cell(head, tail) => {
            let pair = |(left, right)| -> Result {
                Ok(store.cons(grip(store, head, left, home)?, grip(store, tail, right, home)?))
            };
            match half(store, hoon)? {
                Some(halves) => pair(halves)?,
                None => {
                    store.noun(("tsls", hoon, pair((store.noun(slot(4)), store.noun(slot(5))))?))
                }
            }
        }
        Skin::Dbug(spot, skin) => store.noun(("dbug", spot, inner(skin)?)),
        Skin::Help(help, skin) => store.noun(("note", ("help", help), inner(skin)?)),
        Skin::Name(name, skin) => store.noun(("tsgl", ("tune", name), inner(skin)?)),
        Skin::Over(wing, skin) => grip(store, skin, hoon, weld(store, wing, home))?,
        Skin::Spec(spec, skin) => {
            let spec = if home == Noun::ZERO { spec } else { store.noun(("over", home, spec)) };
            store.noun(("kthp", spec, inner(skin)?))
        }
        Skin::Wash(depth) => {
            let mut commas = Noun::ZERO;
            for _ in 0..depth.as_direct().ok_or(Problem::Malformed)? {
                store.check()?;
                commas = store.noun((COMMA, commas));
            }
            store.noun(("tsgl", ("wing", commas), hoon))
        }
    })
}

/// `+half:ap`: the head and the tail of an expression that is plainly a cell.
fn half(store: &Store, mut hoon: Noun) -> Result<Option<(Noun, Noun)>> {
    loop {
        let split = |rune: &str, (head, rest): (Noun, Noun)| (head, store.noun((rune, rest)));
        hoon = match store.view(hoon)? {
            Hoon::Dbug(_, body) => body,
            Hoon::Cell(head, tail) | Hoon::Clhp(head, tail) | Hoon::Clcb(tail, head) => {
                return Ok(Some((head, tail)));
            }
            Hoon::Clkt(p, q, r, s) => return Ok(Some((p, store.noun(Hoon::Clls(q, r, s))))),
            Hoon::Clsg(hoons) => return Ok(store.cell(hoons).map(|list| split("clsg", list))),
            Hoon::Cltr(hoons) => match store.cell(hoons) {
                Some((only, Noun::ZERO)) => only,
                list => return Ok(list.map(|list| split("cltr", list))),
            },
            _ => return Ok(None),
        }
    }
}
