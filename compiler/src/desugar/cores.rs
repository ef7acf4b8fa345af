//! The runes that make cores.

use fletch_noun::Noun;

use super::{BUC, change_values, reel, turn};
use crate::ast::Spec;
use crate::{IntoNoun, Problem, Result, Store};

/// The chapters of a core whose `arms` are all in one, with no name.
pub(super) fn one_chapter(arms: impl IntoNoun) -> impl IntoNoun {
    ((BUC, (), arms), (), ())
}

/// The chapters of a core whose only arm is `$`.
pub(super) fn one_arm(body: impl IntoNoun) -> impl IntoNoun {
    one_chapter(((BUC, body), (), ()))
}

/// `|$`: a wet gate that takes a mold for each of `names`.
pub(super) fn mold_builder(store: &Store, names: Noun, mut spec: Noun) -> Result {
    if names.is_atom() {
        return Err(Problem::Malformed.into());
    }
    let any = ("base", "noun");
    let sample = turn(store, names, |name| Ok(("bcts", name, ("bcsg", any, ("bchp", any, any)))))?;
    let mut notes = Vec::new();
    while let Spec::Gist(note, inner) = store.view(spec)? {
        notes.push(note);
        spec = inner;
    }
    let mold = store.noun(("ktcl", spec));
    let body = notes.iter().rfold(mold, |body, &note| store.noun(("note", note, body)));
    Ok(store.noun(("brtr", ("bccl", sample), body)))
}

/// `|_`: every arm gets every alias.
pub(super) fn door(store: &Store, sample: Noun, aliases: Noun, mut chapters: Noun) -> Result {
    if aliases.is_cell() {
        chapters = change_values(store, chapters, &mut |chapter| {
            let [summary, arms] = store.parts(chapter)?;
            let arms = change_values(store, arms, &mut |arm| {
                reel(store, aliases, arm, |alias, body| {
                    let [name, value] = store.parts(alias)?;
                    Ok(store.noun(("tstr", (name, ()), value, body)))
                })
            })?;
            Ok(store.cons(summary, arms))
        })?;
    }
    Ok(store.noun(("tsls", ("kttr", sample), ("brcn", (), chapters))))
}

/// `|^`: `body` joins the chapters as the arm `$`, and runs.
pub(super) fn cork(store: &Store, body: Noun, chapters: Noun) -> Result {
    let [summary, arms] =
        store.get(chapters, BUC).map_or(Ok([Noun::ZERO; 2]), |it| store.parts(it))?;
    let chapter = store.cons(summary, put(store, arms, BUC, body));
    Ok(store.noun(("tsgl", ("limb", BUC), ("brcn", (), put(store, chapters, BUC, chapter)))))
}

/// `+put:by`
fn put(store: &Store, map: Noun, key: Noun, value: Noun) -> Noun {
    let pairs = store.tap(map).filter_map(|pair| store.cell(pair));
    store.map(&pairs.chain([(key, value)]).collect::<Vec<_>>())
}
