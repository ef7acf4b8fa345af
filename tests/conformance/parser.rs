//! The native parser against `+vast`: the same tree, or a syntax error at the same place.
//!
//! Each number in `FLETCH_PARSER_SEED` gives other generated texts.

mod texts;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use fletch::Fault;
use fletch_compiler::difference::{self, Options};
use fletch_compiler::parse::{self, Dialect, Import, Rune};
use fletch_compiler::{Problem, Store, Workspace};
use fletch_noun::{Heap, Noun};
use fletch_vm::Vm;
use walkdir::WalkDir;

use crate::corpus::{self, checkout};
use crate::prelude::{compile, kick};

/// Gives a verdict on each text: `[%& imports hoon]` or `[%| hair]`. An import is `[rune face path]`.
const GATE: &str = "
=<  |=  cases=(list [? ? ? path tape])
    (turn cases verdict)
|%
++  verdict
|=  [file=? bug=? doc=? pax=path tex=tape]
^-  *
|^  ?.  file
      =+  vex=((full (ifix [gay gay] tall:(vang [bug doc] pax))) [1 1] tex)
      ?~(q.vex [%| p.vex] [%& ~ p.u.q.vex])
    =+  vex=((pile-rule pax) [1 1] tex)
    ?~  q.vex  [%| p.vex]
    =/  [sur=(list taut) lib=(list taut) raw=(list [* *]) bar=(list [* * *]) hax=(list taut) gen=*]
      p.u.q.vex
    :+  %&
      ^-  (list)
      ;:  welp
        (turn sur |=(taut [%sur face pax ~]))
        (turn lib |=(taut [%lib face pax ~]))
        (turn raw |=(a=* [%raw a]))
        (turn bar |=([a=* * b=*] [%data `a b]))
        (turn hax |=(taut [%dat face pax ~]))
      ==
    gen
+$  taut  [face=(unit term) pax=term]
";

/// The gate, with the rule for whole files taken from the checkout's hoonc.
static REAL_PARSER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let hoonc = fs::read_to_string(checkout().root().join("hoon/apps/hoonc/hoonc.hoon")).unwrap();
    let rules = &hoonc[hoonc.find("++  pile-rule").unwrap()..hoonc.find("++  segments").unwrap()];
    compile(&format!("{GATE}{}--\n--\n", rules.replace("[& |]", "[bug doc]")))
});

#[derive(Clone, Copy, Debug)]
struct Mode {
    file: bool,
    debug: bool,
    docs: bool,
}

struct Case {
    name: String,
    text: Vec<u8>,
    mode: Mode,
}

/// The real parser builds its tables anew in each run, so it is given many texts at once.
const BATCH_BYTES: usize = 10_000;

fn import_noun(store: &Store, import: &Import) -> Noun {
    let rune = match import.rune {
        Rune::Sur => "sur",
        Rune::Lib => "lib",
        Rune::Raw => "raw",
        Rune::Data => "data",
        Rune::Dat => "dat",
    };
    let path: Vec<_> = import.path.iter().map(|knot| store.noun(&**knot)).collect();
    store.noun((rune, import.face.as_deref(), &path[..]))
}

/// What [`GATE`] should give, or nothing for a failure that is no syntax error.
fn ours(store: &Store, text: &[u8], file: bool, dialect: Dialect) -> Option<Noun> {
    let imports = if file { parse::imports(text) } else { Ok(Vec::new()) };
    let parse = if file { parse::file } else { parse::ream };
    match imports.and_then(|imports| Ok((imports, parse(store, text, dialect)?))) {
        Ok((imports, hoon)) => {
            let imports: Vec<_> = imports.iter().map(|it| import_noun(store, it)).collect();
            Some(store.noun((true, &imports[..], hoon)))
        }
        Err(failure) => match *failure.problem() {
            Problem::Syntax { line, column } => Some(store.noun((false, line, column))),
            _ => None,
        },
    }
}

/// The real parser's verdict on each of `cases`, or nothing where it crashes.
fn real(vm: &mut Vm, gate: Noun, path: Noun, cases: &[Case]) -> Vec<Option<Noun>> {
    let heap = vm.heap();
    let sample = |Case { text, mode, .. }: &Case| {
        let [file, debug, docs] = [mode.file, mode.debug, mode.docs].map(Noun::flag);
        heap.tuple(&[file, debug, docs, path, heap.tape(text).unwrap()]).unwrap()
    };
    let samples = heap.list(&cases.iter().map(sample).collect::<Vec<_>>()).unwrap();
    match fletch_kernel::slam(vm, gate, samples) {
        Ok(verdicts) => vm.heap().items(verdicts).map(|it| vm.heap().intern(it).ok()).collect(),
        Err(crash) if crash.fault != Fault::Exit => panic!("{crash}"),
        Err(_) if cases.len() == 1 => vec![None],
        Err(_) => {
            let parts = cases.chunks(cases.len().div_ceil(4));
            parts.flat_map(|part| real(vm, gate, path, part)).collect()
        }
    }
}

fn accepts(heap: &Heap, verdict: Option<Noun>) -> bool {
    verdict.and_then(|verdict| heap.head(verdict)) == Some(Noun::YES)
}

fn difference(heap: &Heap, real: Option<Noun>, ours: Option<Noun>) -> Option<String> {
    match (real, ours) {
        // A crash has no position.
        (None, _) if !accepts(heap, ours) => None,
        (Some(real), Some(ours)) => difference::compare(heap, [real, ours], Options::default())
            .unwrap()
            .map(|it| it.to_string()),
        _ => Some(format!("only one crashes, and the real parser gives {real:?}")),
    }
}

/// Checks that the parsers agree, and gives how many texts they accept and reject.
fn compare(cases: impl Iterator<Item = Case> + Send) -> (usize, usize) {
    let mut vm = crate::prelude::quiet_vm(4 << 30);
    let gate = kick(&mut vm, &REAL_PARSER);
    let gate = vm.heap().intern(gate).unwrap();
    let (mut accepted, mut rejected, mut differences) = (0, 0, Vec::new());
    Workspace::run(&mut vm, |Workspace { store, vm, .. }| {
        let (path, mut cases) = (store.noun(["one", "two", "hoon"]), cases.peekable());
        while cases.peek().is_some() {
            let mut bytes = 0;
            let mut fits = |case: &Case| {
                bytes += case.text.len() + 20;
                bytes - case.text.len() < BATCH_BYTES
            };
            let batch: Vec<_> = std::iter::from_fn(|| cases.next_if(&mut fits)).collect();
            for (real, Case { name, text, mode }) in
                real(vm, gate, path, &batch).into_iter().zip(&batch)
            {
                let Mode { file, debug, docs } = *mode;
                let ours = ours(store, text, file, Dialect { path, debug, docs });
                *if accepts(vm.heap(), real) { &mut accepted } else { &mut rejected } += 1;
                if let Some(difference) = difference(vm.heap(), real, ours) {
                    differences.push(format!("{name}\n{mode:?}: {difference}"));
                }
            }
        }
    })
    .unwrap();
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(10)].join("\n\n");
    assert!(differences.is_empty(), "{} differences:\n{shortest}", differences.len());
    (accepted, rejected)
}

/// Compares `rounds` of a thousand texts, each in some mode.
fn compare_generated(rounds: u64, text: impl Fn(&mut Rng) -> Vec<u8> + Sync) {
    let first = std::env::var("FLETCH_PARSER_SEED").map_or(0, |seed| seed.parse().unwrap());
    for round in first * rounds..(first + 1) * rounds {
        let cases = (1000 * round..1000 * (round + 1)).map(|seed| {
            let rng = &mut Rng::with_seed(seed);
            let mode = Mode { file: rng.bool(), debug: rng.u8(..4) > 0, docs: rng.bool() };
            let text = text(rng);
            Case { name: String::from_utf8_lossy(&text).into(), text, mode }
        });
        let (accepted, rejected) = compare(cases.filter(|it| !texts::is_slow_in_hoon(&it.text)));
        assert!(accepted.min(rejected) > 100, "{accepted} accepted and {rejected} rejected");
    }
}

/// The name and text of each Hoon file under `root`.
fn sources(root: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "hoon"))
        .map(|entry| (entry.path().display().to_string(), fs::read(entry.path()).unwrap()))
        .collect()
}

fn probes() -> Vec<(String, Vec<u8>)> {
    sources(&corpus::in_repository("tests/conformance/probes"))
}

fn compare_files(files: &[(String, Vec<u8>)]) -> (usize, usize) {
    compare(files.iter().flat_map(|(name, text)| {
        let case = |docs| Case {
            name: name.clone(),
            text: text.clone(),
            mode: Mode { file: true, debug: true, docs },
        };
        [false, true].map(case)
    }))
}

#[test]
fn every_file_of_the_checkout_has_the_real_tree() {
    let (accepted, _) = compare_files(&sources(checkout().root()));
    assert!(accepted > 200, "{accepted}");
}

#[test]
fn every_probe_has_the_real_verdict() {
    let (_, rejected) = compare_files(&probes());
    assert_eq!(rejected, 2 * 9);
}

#[test]
fn the_prelude_has_the_real_tree_without_spots() {
    let text = fs::read(checkout().root().join("hoon/common/hoon.hoon")).unwrap();
    let mode = Mode { file: false, debug: false, docs: true };
    assert_eq!(compare([Case { name: "hoon.hoon".into(), text, mode }].into_iter()), (1, 0));
}

#[test]
fn what_crashes_the_real_parser_is_rejected() {
    let texts =
        ["~0-.1.1", "~292277024402-.1.1", "~s1..0000.0000.0000.0000.0000", "~-~9.", "/~~~1f."];
    let mode = Mode { file: false, debug: false, docs: false };
    let cases = texts.map(|text| Case { name: text.into(), text: text.into(), mode });
    assert_eq!(compare(cases.into_iter()), (0, texts.len()));
}

#[test]
fn damaged_arms_have_the_real_verdicts() {
    let files = sources(checkout().root());
    let mut pieces: Vec<_> = files.iter().flat_map(|(_, text)| texts::short_arms(text)).collect();
    pieces.extend(files.iter().filter_map(|(_, text)| texts::header(text)));
    compare_generated(2, |rng| texts::damaged(rng, &pieces));
}

#[test]
fn damaged_probes_have_the_real_verdicts() {
    let texts = probes().into_iter().map(|(_, text)| text).filter(|text| text.len() < 1500);
    let texts: Vec<_> = texts.collect();
    compare_generated(1, |rng| texts::damaged(rng, &texts));
}

#[test]
fn generated_literals_have_the_real_verdicts() {
    compare_generated(3, |rng| texts::generate(rng, "literal-use"));
}

#[test]
fn generated_expressions_have_the_real_verdicts() {
    compare_generated(5, |rng| texts::generate(rng, "file"));
}

#[test]
fn generated_sail_has_the_real_verdicts() {
    compare_generated(3, |rng| texts::generate(rng, "page"));
}
