//! `+open:ap`: one step of macro expansion.

use fletch_noun::Noun;

use super::cores::{self, one_arm};
use super::skins::grip;
use super::{
    BUC, COMMA, CRASH, NULL, axis_limb, example, factory, loobean, reel, reel_onto_last, sail,
    slot, tuple_axes, turn, unpushed, weld,
};
use crate::ast::Hoon;
use crate::{Problem, Result, Store};

const HOON_VERSION: u64 = 138;

/// `v=.`, which lets a macro push names of its own that its operands do not see.
pub(super) const SAVED_SUBJECT: (&str, &str, Noun, u64) = ("ktts", "v", BUC, 1);

/// `=>(v hoon)`
pub(super) fn in_saved_subject(hoon: Noun) -> (&'static str, (&'static str, &'static str), Noun) {
    ("tsgr", ("limb", "v"), hoon)
}

/// `+open:ap`: what `hoon` is short for, or itself if it is primitive.
pub fn open(store: &Store, hoon: Noun) -> Result {
    macro_rules! hoon {
        ($($field:expr),+) => { store.noun(($($field),+)) };
    }
    let cons = |head, tail| Ok(store.cons(head, tail));
    let any_atom = ("base", "atom", BUC);
    let whole_subject = [axis_limb(1)];
    Ok(match store.view(hoon)? {
        Hoon::Axis(axis) => hoon!("cnts", [axis_limb(axis)], ()),
        Hoon::Limb(name) => hoon!("cnts", [name], ()),
        Hoon::Wing(wing) => hoon!("cnts", wing, ()),
        Hoon::Base(_) | Hoon::Leaf(..) => factory(store, hoon)?,
        Hoon::Bust(base) => example(store, hoon!("base", base))?,
        Hoon::Dbug(_, body) | Hoon::Note(_, body) => body,
        Hoon::Eror(tape) => return Err(message(store, tape).into()),
        Hoon::Knit(pieces) => sail::tape(store, pieces)?,
        Hoon::Tell(hoons) => hoon!("cncl", ("limb", "noah"), [("zpgr", "cltr", hoons)]),
        Hoon::Yell(hoons) => hoon!("cncl", ("limb", "cain"), [("zpgr", "cltr", hoons)]),
        Hoon::Xray(manx) => sail::element(store, manx)?,

        Hoon::Brbc(names, spec) => cores::mold_builder(store, names, spec)?,
        Hoon::Brcb(sample, aliases, chapters) => cores::door(store, sample, aliases, chapters)?,
        Hoon::Brcl(sample, body) => hoon!("tsls", sample, ("brdt", body)),
        Hoon::Brdt(body) => hoon!("brcn", (), one_arm(body)),
        Hoon::Brkt(body, chapters) => cores::cork(store, body, chapters)?,
        Hoon::Brhp(body) => hoon!("tsgl", ("limb", BUC), ("brdt", body)),
        Hoon::Brsg(sample, body) => hoon!("ktbr", ("brts", sample, body)),
        Hoon::Brtr(sample, body) => hoon!("tsls", ("kttr", sample), ("brpt", (), one_arm(body))),
        Hoon::Brts(sample, body) => hoon!("brcb", sample, (), one_arm(body)),
        Hoon::Brwt(body) => hoon!("ktwt", "brdt", body),

        Hoon::Clhp(head, tail) | Hoon::Clcb(tail, head) => hoon!(head, tail),
        Hoon::Clls(p, q, r) => hoon!(p, q, r),
        Hoon::Clkt(p, q, r, s) => hoon!(p, q, r, s),
        Hoon::Clsg(hoons) => reel(store, hoons, NULL, cons)?,
        Hoon::Cltr(hoons) => {
            reel_onto_last(store, hoons, Ok, cons)?.unwrap_or_else(|| store.noun(CRASH))
        }

        Hoon::Cncb(wing, changes) => hoon!("ktls", ("wing", wing), ("cnts", wing, changes)),
        Hoon::Cnhp(gate, p) | Hoon::Cndt(p, gate) => hoon!("cncl", gate, [p]),
        Hoon::Cnls(gate, p, q) => hoon!("cncl", gate, [p, q]),
        Hoon::Cnkt(gate, p, q, r) => hoon!("cncl", gate, [p, q, r]),
        Hoon::Cncl(gate, samples) => hoon!("cnsg", [BUC], gate, samples),
        Hoon::Cnsg(wing, door, samples) => {
            let placed = tuple_axes(store, samples, Noun::direct(6))?;
            let changes = placed.iter().rfold(Noun::ZERO, |rest, &(sample, axis)| {
                hoon!(((COMMA, [axis_limb(axis)]), sample), rest)
            });
            hoon!("cntr", wing, door, changes)
        }
        Hoon::Cntr(wing, subject, Noun::ZERO) => hoon!("tsgr", subject, ("wing", wing)),
        Hoon::Cntr(wing, subject, changes) => {
            let changes = turn(store, changes, |change| {
                let [wing, value] = store.parts(change)?;
                Ok((wing, unpushed(value)))
            })?;
            hoon!("tsls", subject, ("cnts", weld(store, wing, [axis_limb(2)]), changes))
        }

        Hoon::Ktcl(spec) => factory(store, spec)?,
        Hoon::Ktdt(gate, body) => hoon!("ktls", ("cncl", gate, [body]), body),
        Hoon::Kthp(spec, body) => hoon!("ktls", example(store, spec)?, body),
        Hoon::Kttr(spec) => hoon!("ktsg", example(store, spec)?),
        Hoon::Ktts(skin, body) => grip(store, skin, body, Noun::ZERO)?,

        Hoon::Sgbr(message, body) => hoon!("sggr", ("mean", trace_entry(store, message)?), body),
        Hoon::Sgcb(tank, body) => hoon!("sggr", ("mean", "brdt", tank), body),
        Hoon::Sgcn(chum, parent, hooks, body) => {
            let hooks = turn(store, hooks, |hook| {
                let [name, formula] = store.parts(hook)?;
                Ok((("rock", BUC, name), ("zpts", formula)))
            })?;
            let clue = ("clls", ("rock", BUC, chum), ("zpts", parent), ("clsg", hooks));
            hoon!("sggl", ("fast", clue), body)
        }
        Hoon::Sgfs(chum, body) => hoon!("sgcn", chum, slot(7), (), body),
        Hoon::Sggl(hint, body) => hoon!("tsgl", ("sggr", hint, slot(1)), body),
        Hoon::Sgbc(name, body) => hoon!("sggr", ("live", "rock", BUC, name), body),
        Hoon::Sgls(size, body) => hoon!("sggr", ("memo", "rock", BUC, size), body),
        Hoon::Sgpm(priority, message, body) => {
            hoon!("sggr", ("slog", ("sand", BUC, priority), printed(store, message)), body)
        }
        Hoon::Sgts(p, body) => hoon!("sggr", ("germ", p), body),
        Hoon::Sgwt(priority, test, message, body) => {
            let (null, body) = (("bust", "null"), unpushed(body));
            let logged = ("sgpm", priority, slot(5), body);
            hoon!(
                "tsls",
                ("wtdt", test, null, (null, message)),
                ("wtsg", [axis_limb(2)], body, logged)
            )
        }

        Hoon::Mcts(marl) => sail::nodes(store, marl)?,
        Hoon::Mcfs(tape) => sail::text(store, tape),
        Hoon::Mccl(gate, hoons) => fold_with_gate(store, gate, hoons)?,
        Hoon::Mcgl(spec, bind, value, body) => {
            hoon!("cnls", ("cnhp", bind, ("ktcl", spec)), value, ("brts", spec, unpushed(body)))
        }
        Hoon::Mcsg(glue, hoons) => compose(store, glue, hoons)?,
        Hoon::Mcmc(spec, body) => hoon!("cnhp", factory(store, spec)?, body),

        Hoon::Tsbr(spec, body) => hoon!("tsls", example(store, spec)?, body),
        Hoon::Tstr(name, mut alias, body) => {
            let [name, spec] = store.parts(name)?;
            if let Some(spec) = store.tail(spec) {
                alias = hoon!("kthp", spec, alias);
            }
            let unit = (if name.is_cell() { name } else { Noun::ZERO }, alias);
            hoon!("tsgl", body, ("tune", ((store.unplaced(name), unit), (), ()), ()))
        }
        Hoon::Tscl(changes, body) => hoon!("tsgr", ("cncb", whole_subject, changes), body),
        Hoon::Tsfs(skin, value, body) => hoon!("tsls", ("ktts", skin, value), body),
        Hoon::Tsmc(skin, body, value) => hoon!("tsfs", skin, value, body),
        Hoon::Tsdt(wing, value, body) => {
            hoon!("tsgr", ("cncb", whole_subject, [(wing, value)]), body)
        }
        Hoon::Tswt(wing, test, value, body) => {
            hoon!("tsdt", wing, ("wtcl", test, value, ("wing", wing)), body)
        }
        Hoon::Tskt(skin, wing, value, body) => {
            let part = |axis| ("tsgl", slot(axis), ("limb", "a"));
            let pushed = (("ktts", ("over", ["v"], skin), part(2)), ("limb", "v"));
            let changed = ("tsdt", weld(store, wing, ["v"]), part(3), ("tsgr", pushed, body));
            hoon!("tsgr", SAVED_SUBJECT, ("tsls", ("ktts", "a", in_saved_subject(value)), changed))
        }
        Hoon::Tsgl(body, subject) => hoon!("tsgr", subject, body),
        Hoon::Tsls(value, body) => hoon!("tsgr", (value, slot(1)), body),
        Hoon::Tshp(body, value) => hoon!("tsls", value, body),
        Hoon::Tssg(hoons) => {
            reel_onto_last(store, hoons, Ok, |subject, body| Ok(hoon!("tsgr", subject, body)))?
                .unwrap_or_else(|| store.noun(slot(1)))
        }

        Hoon::Wtbr(tests) => reel(store, tests, loobean(false), |test, rest| {
            Ok(hoon!("wtcl", test, loobean(true), rest))
        })?,
        Hoon::Wtpm(tests) => reel(store, tests, loobean(true), |test, rest| {
            Ok(hoon!("wtcl", test, rest, loobean(false)))
        })?,
        Hoon::Wtdt(test, no, yes) => hoon!("wtcl", test, yes, no),
        Hoon::Wtgl(test, body) => hoon!("wtcl", test, CRASH, body),
        Hoon::Wtgr(test, body) => hoon!("wtcl", test, body, CRASH),
        Hoon::Wtpt(wing, atom, cell) | Hoon::Wtkt(wing, cell, atom) => {
            hoon!("wtcl", ("wtts", any_atom, wing), atom, cell)
        }
        Hoon::Wtsg(wing, null, other) => {
            hoon!("wtcl", ("wtts", ("base", "null"), wing), null, other)
        }
        Hoon::Wthp(wing, cases) => reel(store, cases, ("lost", "wing", wing), |case, rest| {
            let [spec, body] = store.parts(case)?;
            Ok(hoon!("wtcl", ("wtts", spec, wing), body, rest))
        })?,
        Hoon::Wtls(wing, default, cases) => {
            hoon!("wthp", wing, weld(store, cases, [(("base", "noun"), default)]))
        }
        Hoon::Wtts(spec, wing) => hoon!("fits", example(store, spec)?, wing),
        Hoon::Wtzp(test) => hoon!("wtcl", test, loobean(false), loobean(true)),

        Hoon::Zpgr(body) => {
            hoon!("cncl", ("limb", "onan"), [("zpmc", ("kttr", "bcmc", "limb", "abel"), body)])
        }
        Hoon::Zpwt(versions, body) => {
            let (highest, lowest) = store.cell(versions).unwrap_or((versions, Noun::ZERO));
            let kelvin = |version: Noun| version.as_direct().unwrap_or(u64::MAX);
            if !(kelvin(lowest)..=kelvin(highest)).contains(&HOON_VERSION) {
                return Err(Problem::Crash("hoon-version").into());
            }
            body
        }

        _ => hoon,
    })
}

fn message(store: &Store, tape: Noun) -> Problem {
    let bytes: Vec<u8> = store.items(tape).filter_map(Noun::as_direct).map(|c| c as u8).collect();
    Problem::Message(String::from_utf8_lossy(&bytes).into_owned())
}

/// `(cain !>(hoon))`
fn printed(store: &Store, hoon: Noun) -> Noun {
    store.noun(("cncl", ("limb", "cain"), [("zpgr", hoon)]))
}

/// What `~|` puts in a trace: a term as it is (`+feck`), or else a trap that prints the value.
fn trace_entry(store: &Store, message: Noun) -> Result {
    let mut bare = message;
    while let Hoon::Dbug(_, body) = store.view(bare)? {
        bare = body;
    }
    Ok(match store.view(bare)? {
        Hoon::Sand(aura, term) if aura == Noun::term("tas") && term.is_atom() => {
            store.noun(Hoon::Rock(aura, term))
        }
        _ => store.noun(("brdt", printed(store, store.noun(unpushed(message))))),
    })
}

/// `;:`
fn fold_with_gate(store: &Store, gate: Noun, hoons: Noun) -> Result {
    if let Some((only, Noun::ZERO)) = store.cell(hoons) {
        return Ok(only);
    }
    let calls = reel_onto_last(
        store,
        hoons,
        |last| Ok(store.noun(unpushed(last))),
        |hoon, rest| Ok(store.noun(("cncl", slot(2), (unpushed(hoon), [rest])))),
    )?;
    Ok(calls.map_or_else(|| store.noun(CRASH), |calls| store.noun(("tsls", gate, calls))))
}

/// `;~`
fn compose(store: &Store, glue: Noun, hoons: Noun) -> Result {
    let sample = (COMMA, [axis_limb(6)]);
    let (b, c) = (("limb", "b"), ("limb", "c"));
    let composed = reel_onto_last(
        store,
        hoons,
        |last| Ok(store.noun(in_saved_subject(last))),
        |first, rest| {
            let call =
                ("cnls", in_saved_subject(glue), ("cncl", b, [c]), ("cnts", ["a"], [(sample, c)]));
            let gate = ("tsls", ("ktts", "c", ("tsgl", ("wing", sample), b)), ("brdt", call));
            let with_first = ("tsls", ("ktts", "b", in_saved_subject(first)), gate);
            Ok(store.noun(("tsls", ("ktts", "a", rest), with_first)))
        },
    )?;
    Ok(store.noun(("tsgr", SAVED_SUBJECT, composed.ok_or(Problem::Crash("open-mcsg"))?)))
}
