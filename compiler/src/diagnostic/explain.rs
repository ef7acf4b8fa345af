//! From the compiler's failures to plain words.

use fletch_noun::Noun;
use rustc_hash::FxHashSet;

use super::names::{Names, limb_name, wing_text};
use super::types::{MOST_ITEMS, MOST_WRAPPERS, abridged, describe, shape, unwrap, word};
use super::{Diagnostic, Span};
use crate::ty::Type;
use crate::ut::Ut;
use crate::{Failure, Limit, Problem, Store};

impl Diagnostic {
    /// Explains a failure whose nouns are in the store of `ut`.
    pub fn new(ut: &mut Ut, failure: &Failure) -> Diagnostic {
        let store = ut.store();
        let diagnostic = match *failure.problem() {
            Problem::Syntax { line, column } => Diagnostic::syntax((line, column)),
            Problem::Nest { need, have } => mismatch(ut, need, have),
            Problem::Find { wing, subject } => unknown_wing(ut, wing, subject),
            Problem::Lost { missing } => missing_cases(ut, missing),
            Problem::Crash(code) => coded(code, meaning(code)),
            Problem::Message(ref message) => plain(message),
            Problem::Malformed => plain("a noun is used as syntax or as a type, and is neither"),
            Problem::TooDeep(limit @ Limit::Stack) => plain(limit.to_string())
                .with_note(
                    "an alias, a mold or a default value that is defined by itself never ends",
                )
                .with_note("each item of a list, or of a tape after a `{`, is a level"),
            Problem::TooDeep(limit) => plain(limit.to_string()),
            Problem::Fault(ref fault) => plain(fault.to_string()),
        };
        // A recursion passes through the same few spots a great many times.
        let mut seen = FxHashSet::default();
        let spots = failure.spots().iter().filter(|&&spot| seen.insert(spot));
        Diagnostic {
            spans: spots.filter_map(|&spot| Span::read(store, spot)).collect(),
            ..diagnostic
        }
    }
}

fn plain(message: impl Into<String>) -> Diagnostic {
    Diagnostic { message: message.into(), ..Diagnostic::default() }
}

fn coded(code: &'static str, message: impl Into<String>) -> Diagnostic {
    Diagnostic { code: Some(code), ..plain(message) }
}

/// What one of the crashes of Hoon's compiler means.
fn meaning(code: &str) -> &'static str {
    match code {
        "mint-vain" => "this code can never run, given the tests that lead to it",
        "mint-lost" => "this switch does not cover every case",
        "nest-fail" => "a value does not have the type that is needed",
        "axis-zero" => "there is no axis 0",
        "bad-literal" => "this constant is not a value of its aura",
        "find-fork" => {
            "this wing is in only some of the forms that the value may have; test which it has first"
        }
        "fend-fragment" => "only a leg can be tested here, and this wing is an arm or an alias",
        "change-synthetic" | "tack" => {
            "this wing is an alias for an expression, so it cannot be changed"
        }
        "mate" => {
            "the parts that are changed are at different axes in the forms that this core may have"
        }
        "fire-core" => "an arm is called on a value that may not be a core",
        "fish-core" => "a pattern cannot test for a core",
        "fish-loop" => {
            "a pattern cannot test for a recursive mold; test its outer shape, or use `;;`"
        }
        "fuse-loop" | "crop-loop" => "a recursive type cannot be narrowed by this pattern",
        "atom-mismatch" => "the aura of this pattern does not fit the value's",
        "rest-loop" => {
            "the type of this depends on itself; cast the product of the recursion with `^-`"
        }
        "payload-block" => "the variance of this core hides that part of it",
        "wrap" => "only a gold core can be made iron or zinc, and only a core can be made lead",
        "redo-match" => {
            "the faces of a wet gate's sample cannot be put on this argument in just one way"
        }
        "mull-none" | "mull-skip" => {
            "with this argument, the wet gate reaches code that was ruled out"
        }
        "core-nice"
        | "core-number-of-chapters"
        | "core-number-of-arms"
        | "unexpected-chapter"
        | "unexpected-arm" => {
            "this core does not have the chapters and arms of the one that it is cast to"
        }
        "hoon-version" => "this asks for a version of Hoon other than 138",
        "rake-hoon" => "a wing is needed here",
        "open-mcsg" => "`;~` needs at least one rule",
        "cove" => "a wet gate can test only a leg, and this wing is an arm or an alias",
        "loop" => "this name is not bound by a `$$`",
        _ if code.starts_with("mull-") => {
            "with this argument, the wet gate would compile to different code"
        }
        _ => "this does not compile",
    }
}

fn mismatch(ut: &mut Ut, need: Noun, have: Noun) -> Diagnostic {
    let (need, have) = changed_part(ut.store(), need, have);
    let (needed, found) = (name_and_describe(ut, need), name_and_describe(ut, have));
    let mut diagnostic = coded("nest-fail", meaning("nest-fail"))
        .with_note(format!("need: {needed}"))
        .with_note(format!("have: {found}"));
    let (mut parts, mut is_inside) = ((need, have), false);
    for _ in 0..MOST_WRAPPERS {
        let Some(inner) = mismatched_part(ut, parts) else { break };
        (parts, is_inside) = (inner, true);
    }
    if is_inside {
        let (need, have) = (describe(ut, parts.0), describe(ut, parts.1));
        diagnostic = diagnostic.with_note(format!("within those, {have} does not fit {need}"));
    }
    diagnostic
}

/// A call or a `=.` is checked by comparing two whole subjects. This leaves out what they share.
fn changed_part(store: &Store, mut need: Noun, mut have: Noun) -> (Noun, Noun) {
    let halves = |ty| match store.view(ty) {
        Ok(Type::Cell(head, tail)) => Some((head, tail)),
        _ => None,
    };
    let last = std::iter::successors(Some(need), |&ty| Some(halves(ty)?.1)).last();
    if let Some(Ok(Type::Core(..))) = last.map(|ty| store.view(ty)) {
        while let Some(((a, b), (c, d))) = halves(need).zip(halves(have)) {
            if b == d {
                return (a, c);
            } else if a != c {
                break;
            }
            (need, have) = (b, d);
        }
    }
    (need, have)
}

fn name_and_describe(ut: &mut Ut, ty: Noun) -> String {
    let text = describe(ut, ty);
    match unwrap(ut, ty).and_then(|it| it.name) {
        Some(name) => format!("{}, which is {text}", word(ut.store(), name)),
        None => text,
    }
}

/// A smaller pair of types to blame, where `have` does not nest in `need`.
fn mismatched_part(ut: &mut Ut, (need, have): (Noun, Noun)) -> Option<(Noun, Noun)> {
    let store = ut.store();
    let candidates: Vec<_> = match (shape(ut, need)?, shape(ut, have)?) {
        (_, Type::Fork(options)) => store.tap(options).map(|option| (need, option)).collect(),
        (Type::Cell(a, b), Type::Cell(c, d)) => vec![(a, c), (b, d)],
        (Type::Fork(options), Type::Cell(tag, _)) => {
            let cells: Vec<_> = (store.tap(options))
                .filter_map(|option| match shape(ut, option)? {
                    Type::Cell(head, _) => Some((option, head)),
                    _ => None,
                })
                .collect();
            let mut meant = cells
                .iter()
                .filter(|cell| cells.len() == 1 || ut.nest(cell.1, tag).unwrap_or(false));
            let only = meant.next().filter(|_| meant.next().is_none())?;
            vec![(only.0, have)]
        }
        _ => return None,
    };
    candidates.into_iter().find(|&(need, have)| !ut.nest(need, have).unwrap_or(true))
}

fn missing_cases(ut: &mut Ut, missing: Noun) -> Diagnostic {
    let store = ut.store();
    let (mut cases, mut waiting) = (Vec::new(), vec![missing]);
    let mut unions = FxHashSet::default();
    while let Some(ty) = waiting.pop() {
        match shape(ut, ty) {
            Some(Type::Fork(options)) if unions.len() < MOST_WRAPPERS => {
                waiting.extend(
                    unions.insert(options).then(|| store.tap(options)).into_iter().flatten(),
                );
            }
            view => cases.push(view.map_or(ty, |view| store.noun(view))),
        }
    }
    let shown = cases.iter().take(MOST_ITEMS).map(|&case| describe(ut, case)).collect();
    coded("mint-lost", meaning("mint-lost"))
        .with_note(format!("not covered: {}", abridged(shown, cases.len(), ", ")))
}

fn unknown_wing(ut: &mut Ut, wing: Noun, mut subject: Noun) -> Diagnostic {
    let store = ut.store();
    let limbs: Vec<Noun> = store.items(wing).collect();
    // Limbs are found from the last to the first.
    let mut at = limbs.len().saturating_sub(1);
    while at > 0
        && let Ok(inner) = ut.play(subject, store.noun(("wing", [limbs[at]])))
    {
        (subject, at) = (inner, at - 1);
    }
    let Some((skips, name)) = limbs.get(at).and_then(|&limb| limb_name(store, limb)) else {
        return coded("find", format!("`{}` is not in the subject", wing_text(store, &limbs)));
    };
    let (limb, outer) = (wing_text(store, &limbs[at..=at]), &limbs[at + 1..]);
    let faceless = shape(ut, subject).map_or(subject, |view| store.noun(view));
    if name == Noun::ZERO && skips == 0 && outer == [store.noun((true, 2))] {
        return coded("find", "this calls something that is not a gate")
            .with_note(format!("it has no arm `$`, since its type is {}", describe(ut, faceless)));
    }

    let mut diagnostic = if outer.is_empty() {
        coded("find", format!("`{limb}` is not in the subject"))
    } else {
        let outer = wing_text(store, outer);
        coded("find", format!("`{limb}` is not in `{outer}`"))
            .with_note(format!("the type of `{outer}` is {}", describe(ut, subject)))
    };
    let names = Names::of(ut, subject);
    let (count, near) =
        (names.visible.iter().filter(|&&it| it == name).count(), names.near(store, name));
    if skips > 0 && count > 0 {
        let name = word(store, name);
        diagnostic.notes.push(format!("each `^` skips one `{name}`, and there are not that many"));
    } else if names.hidden.contains(&name) {
        diagnostic
            .notes
            .push(format!("`{limb}` is in a part of a core that the core's variance hides"));
    } else if !near.is_empty() {
        diagnostic.notes.push(format!("did you mean `{}`?", near.join("` or `")));
    }
    diagnostic
}
