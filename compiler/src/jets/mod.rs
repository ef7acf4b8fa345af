//! The native compiler, behind the entry points of hoon-138's own.
//!
//! It works in a heap of its own, so that what it interns can be dropped. It takes only what a
//! caller outside `+ut` would ask, and declines all that fails, so that errors have Hoon's traces.

mod bridge;
mod guest;
mod molds;

use fletch_noun::{Heap, Noun};
use fletch_vm::{Body, Family, Jet, JetResult, Refusal, Shortcut, Vm};

pub(crate) use self::bridge::Bridge;
use self::guest::Guest;
use crate::parse::{self, Dialect};
use crate::ut::Ut;
use crate::{Problem, Result};

/// Where `+rain`, which has no label, lies in the battery of `%pen`: its arm is at axis 86 of the
/// core, and quotes the gate's battery at axis 29.
const RAIN: u64 = 54 << 4 | 13;

macro_rules! shortcut {
    ($label:literal, $unlabelled:expr, $run:expr, $fingerprint:literal) => {
        Jet {
            path: concat!("k.138/one/two/tri/qua/pen/", $label),
            args: &[1],
            body: Body::Shortcut(&Shortcut {
                library: "k.138/one/two/tri/qua/pen",
                fingerprint: $fingerprint,
                unlabelled: $unlabelled,
                run: $run,
            }),
        }
    };
}

/// The jets. It must come before any family that has others for the same arms.
pub static FAMILY: Family = Family {
    name: "native-compiler",
    jets: &[
        shortcut!("vest", None, vest, "3777e2c7a14a58407a903f69ccff3a8d"),
        shortcut!("rain", Some(RAIN), rain, "9cb855765be395f488f7d99881bb2929"),
        shortcut!("ut/mint", None, mint, "ab7bfb2a1036856eb516545a42f783a8"),
        shortcut!("ut/play", None, play, "6207eba53828ca9e2c06e269f2dc4f59"),
        shortcut!("ut/nest", None, nest, "4a099b7fd53243e3742757776ad7308a"),
    ],
};

fn fields<const N: usize>(heap: &Heap, noun: Noun) -> Result<[Noun; N], Refusal> {
    heap.fields(noun).ok_or(Refusal::Decline)
}

fn vest(vm: &mut Vm, gate: Noun) -> JetResult {
    let heap = vm.heap();
    let [_, nail, _] = fields(heap, gate)?;
    let [start, mut tape] = fields(heap, nail)?;
    let mut text = Vec::new();
    while tape != Noun::ZERO {
        let [byte, rest] = fields(heap, tape)?;
        text.push(byte.as_direct().and_then(|it| it.try_into().ok()).ok_or(Refusal::Decline)?);
        tape = rest;
    }
    if fields(heap, start)? != [Noun::direct(1); 2] {
        return Err(Refusal::Decline);
    }
    let hoon = parse(vm, &text, Noun::ZERO)?;
    let mut lines = text.split(|&byte| byte == b'\n');
    let end = [lines.clone().count(), 1 + lines.next_back().map_or(0, <[u8]>::len)];
    let heap = vm.heap();
    let end = heap.tuple(&end.map(|count| Noun::direct(count as u64)))?;
    Ok(heap.tuple(&[end, Noun::ZERO, hoon, end, Noun::ZERO])?)
}

fn rain(vm: &mut Vm, gate: Noun) -> JetResult {
    let [_, sample, _] = fields(vm.heap(), gate)?;
    let [path, cord] = fields(vm.heap(), sample)?;
    let text = vm.heap().words(cord).ok_or(Refusal::Decline)?.bytes().to_vec();
    parse(vm, &text, path)
}

fn parse(vm: &mut Vm, text: &[u8], path: Noun) -> JetResult {
    Guest::visit(vm, |mut host| {
        let dialect = Dialect { path: host.import("path", path)?, debug: false, docs: true };
        host.export(parse::ream(host.store, text, dialect)?)
    })
}

fn mint(vm: &mut Vm, gate: Noun) -> JetResult {
    infer(vm, gate, "minting", |ut, subject, sample| {
        let [goal, hoon] = ut.store().parts(sample)?;
        ut.mint(subject, goal, hoon).map(|typed| ut.store().noun(typed))
    })
}

fn play(vm: &mut Vm, gate: Noun) -> JetResult {
    infer(vm, gate, "hoon", |ut, subject, hoon| ut.play(subject, hoon))
}

fn nest(vm: &mut Vm, gate: Noun) -> JetResult {
    infer(vm, gate, "nesting", |ut, need, sample| {
        let [insists, have] = ut.store().parts(sample)?;
        match (ut.nest(need, have)?, insists) {
            (false, Noun::NO) => Ok(Noun::NO),
            (false, _) => Err(Problem::Nest { need, have }.into()),
            (true, _) => Ok(Noun::YES),
        }
    })
}

/// Runs `arm` on the subject type and the sample of one of `+ut`'s gates, if that fits `mold`.
fn infer(vm: &mut Vm, gate: Noun, mold: &str, arm: fn(&mut Ut, Noun, Noun) -> Result) -> JetResult {
    let [_, sample, door] = fields(vm.heap(), gate)?;
    let [_, subject, context, _] = fields(vm.heap(), door)?;
    let [Noun::ZERO, Noun::ZERO, vet] = fields(vm.heap(), context)? else {
        return Err(Refusal::Decline);
    };
    let strict = vet.as_flag().ok_or(Refusal::Decline)?;
    Guest::require_credit(vm)?;
    Guest::visit(vm, |mut host| {
        let (subject, sample) = (host.import("type", subject)?, host.import(mold, sample)?);
        let product = host.with_compiler(door, strict, |ut| arm(ut, subject, sample))?;
        host.export(product)
    })
}
