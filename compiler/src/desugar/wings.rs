//! The wing or the name that an expression stands for.

use fletch_noun::Noun;

use super::axis_limb;
use crate::ast::Hoon;
use crate::placed::PLACE;
use crate::{Problem, Result, Store};

/// `+reek:ap`: the wing that `hoon` is, if it is one.
pub fn reek(store: &Store, mut hoon: Noun) -> Result<Option<Noun>> {
    loop {
        return Ok(match store.view(hoon)? {
            Hoon::Axis(axis) => Some(store.noun([axis_limb(axis)])),
            Hoon::Limb(name) => Some(store.noun([name])),
            Hoon::Wing(wing) | Hoon::Cnts(wing, Noun::ZERO) => Some(wing),
            Hoon::Dbug(_, body) => {
                hoon = body;
                continue;
            }
            _ => None,
        });
    }
}

/// `+rake:ap`: the wing that `hoon` must be.
pub fn rake(store: &Store, hoon: Noun) -> Result {
    reek(store, hoon)?.ok_or_else(|| Problem::Crash("rake-hoon").into())
}

/// `+name:ap`: the name that `hoon` ends by looking up, if any.
pub fn name(store: &Store, mut hoon: Noun) -> Result<Option<Noun>> {
    loop {
        hoon = match store.view(hoon)? {
            Hoon::Wing(wing) => return wing_name(store, wing),
            Hoon::Limb(name) => return Ok(Some(name)),
            Hoon::Dbug(_, body) | Hoon::Tsgl(body, _) | Hoon::Tsgr(_, body) => body,
            _ => return Ok(None),
        }
    }
}

/// The name in the first limb of `wing`, if it has one.
pub(super) fn wing_name(store: &Store, wing: Noun) -> Result<Option<Noun>> {
    let Some(limb) = store.head(wing) else { return Ok(None) };
    Ok(match store.head(limb) {
        None | Some(PLACE) => Some(limb),
        Some(Noun::YES) => None,
        Some(_) => store.tail(store.parts::<3>(limb)?[2]),
    })
}
