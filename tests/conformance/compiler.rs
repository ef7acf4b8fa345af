//! Our macro expansion and type checker against the real `+ap`, `+ax` and `+ut`.
//!
//! For a longer campaign, set `FLETCH_SEEDS` to a count and `FLETCH_FIRST_SEED` to where it starts.

mod jets;
pub mod molds;
mod mutations;
mod oracle;
mod programs;
mod trees;

use std::collections::HashSet;
use std::ops::Range;

use fastrand::Rng;
use fletch_compiler::ast::Hoon;
use fletch_compiler::{Result, Store, desugar};
use fletch_noun::Noun;

use self::molds::{Mold, NAMES, pick};
use self::oracle::{Compilers, Real, Verdict};
use self::programs::Programs;
use self::trees::Trees;
use crate::corpus;

fn seeds(usual: u64) -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse().unwrap());
    let first = setting("FLETCH_FIRST_SEED").unwrap_or(0);
    first..first + setting("FLETCH_SEEDS").unwrap_or(usual)
}

/// The probes and the workloads.
fn real_programs() -> Vec<String> {
    let files = ["tests/conformance/probes", "benches/workloads"].map(corpus::in_repository);
    let files = files.iter().flat_map(|directory| directory.read_dir().unwrap());
    let mut files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "hoon"));
    files.sort();
    files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// The parts of `root` that are not in `seen` and look like expressions, other than cells.
fn expressions(store: &Store, root: Noun, seen: &mut HashSet<Noun>) -> Vec<Noun> {
    let (mut waiting, mut found) = (vec![root], Vec::new());
    while let Some(noun) = waiting.pop() {
        if let Some((head, tail)) = store.cell(noun).filter(|_| seen.insert(noun)) {
            waiting.extend([head, tail]);
            found.extend((head.is_atom() && store.view::<Hoon>(noun).is_ok()).then_some(noun));
        }
    }
    found
}

/// What `+mole` would make of `result`.
fn unit(store: &Store, result: Result<impl fletch_compiler::IntoNoun>) -> Noun {
    store.noun(result.ok())
}

/// A disagreement counts unless `is_excused` says otherwise.
fn check_expansions(
    compilers: &mut Compilers,
    hoons: &[Noun],
    is_excused: fn(&mut Compilers, Noun) -> bool,
) {
    let store = compilers.store;
    let real = compilers.real(Real::Ap, store.list(hoons)).unwrap();
    assert_eq!(store.items(real).count(), hoons.len());
    for (&hoon, real) in hoons.iter().zip(store.items(real)) {
        let ours = [
            unit(store, desugar::open(store, hoon)),
            unit(store, desugar::flay(store, hoon)),
            unit(store, desugar::reek(store, hoon)),
            unit(store, desugar::name(store, hoon)),
        ];
        let what = || format!("[open flay reek name ~] of {}", store.print(hoon, 400));
        if real != store.noun(ours) && !is_excused(compilers, hoon) {
            compilers.check(Verdict::Accepted(real), Verdict::Accepted(store.noun(ours)), what);
        }
    }
}

#[test]
fn every_real_expression_opens_to_the_same_noun() {
    let library = std::fs::read(corpus::checkout().root().join("hoon/common/hoon.hoon")).unwrap();
    Compilers::compare(|compilers| {
        let store = compilers.store;
        let mut trees = vec![compilers.parse(&library, true).unwrap()];
        trees.extend(
            real_programs().iter().filter_map(|text| compilers.parse(text.as_bytes(), false)),
        );
        let (mut seen, mut count) = (HashSet::new(), 0);
        // What an expression opens to has more of them.
        while !trees.is_empty() {
            let hoons = expressions(store, store.list(&trees), &mut seen);
            // A spec, or an arm named `yell`, can look like an expression.
            check_expansions(compilers, &hoons, |compilers, noun| {
                compilers.real(Real::IsHoon, noun).unwrap() == Noun::NO
            });
            trees = hoons.iter().filter_map(|&hoon| desugar::open(store, hoon).ok()).collect();
            count += hoons.len();
        }
        println!("{count} expressions");
        assert!(count > 100_000, "{count}");
    });
}

#[test]
fn random_trees_expand_to_the_same_nouns() {
    Compilers::compare(|compilers| {
        let store = compilers.store;
        for seed in seeds(100) {
            let mut trees = Trees { store, rng: Rng::with_seed(seed) };
            check_expansions(
                compilers,
                &Vec::from_iter((0..100).map(|at| trees.hoon(1 + at % 3))),
                |_, _| false,
            );
            for spec in (0..30).map(|at| trees.spec(1 + at % 5)) {
                let ours = [
                    unit(store, desugar::example(store, spec)),
                    unit(store, desugar::factory(store, spec)),
                    unit(store, desugar::autoname(store, spec)),
                ];
                let real =
                    compilers.real(Real::Ax, spec).map_or(Verdict::Endless, Verdict::Accepted);
                let what = || format!("[example factory autoname ~] of {}", store.print(spec, 400));
                compilers.check(real, Verdict::Accepted(store.noun(ours)), what);
            }
        }
    });
}

#[derive(Debug, Default)]
struct Tally {
    unparsed: u64,
    accepted: u64,
    rejected: u64,
    endless: u64,
}

impl Tally {
    /// Compiles `text` both ways, and gives its tree and type if it is accepted.
    fn compile(
        &mut self,
        compilers: &mut Compilers,
        subject: Noun,
        text: &str,
        docs: bool,
        what: impl Fn() -> String,
    ) -> Option<(Noun, Noun)> {
        let Some(hoon) = compilers.parse(text.as_bytes(), docs) else {
            self.unparsed += 1;
            return None;
        };
        match compilers.compile(subject, hoon, &what) {
            Verdict::Accepted(typed) => {
                self.accepted += 1;
                return Some((hoon, compilers.store.head(typed)?));
            }
            Verdict::Rejected => self.rejected += 1,
            Verdict::Endless => self.endless += 1,
        }
        None
    }

    /// Agreement means little unless both verdicts are common.
    fn assert_varied(&self) {
        println!("{self:?}");
        let total = self.unparsed + self.accepted + self.rejected + self.endless;
        assert!(
            self.accepted.min(self.rejected) > total / 8 && self.endless <= total / 100,
            "{self:?}"
        );
    }
}

/// Each seed makes a series of expressions. Those that compile are named in the subject of the rest.
#[test]
fn generated_programs_compile_to_the_same_nouns() {
    let (tally, unused) = Compilers::compare(|compilers| {
        let (store, mut tally) = (compilers.store, Tally::default());
        let (mut seen, mut tags) = (HashSet::new(), HashSet::new());
        for seed in seeds(150) {
            let mut programs = Programs { rng: Rng::with_seed(seed), scope: Vec::new() };
            let (mut subject, mut earlier) = (compilers.library, String::new());
            for step in 0..16 {
                let (mold, name) =
                    (Mold::random(&mut programs.rng, 2), pick(&mut programs.rng, &NAMES));
                let mold = if step > 2 && programs.rng.u8(..5) < 2 { Mold::Any } else { mold };
                let depth = if step < 3 { 0 } else { pick(&mut programs.rng, &[1, 1, 1, 2, 2, 3]) };
                let mut text = programs.expression(&mold, depth);
                if step < 3 || programs.rng.u8(..4) == 0 {
                    text = format!("^-  {}  {text}", mold.spec(&mut programs.rng));
                }
                let what = || format!("seed {seed}:\n{earlier}{text}");
                let Some((hoon, ty)) =
                    tally.compile(compilers, subject, &text, seed % 2 == 0, what)
                else {
                    continue;
                };
                tags.extend(
                    expressions(store, hoon, &mut seen).iter().map(|&hoon| store.head(hoon)),
                );
                if ty != fletch_compiler::ty::VOID {
                    subject = store.noun(("cell", ("face", name, ty), subject));
                    earlier += &format!("=/  {name}  {text}\n");
                    programs.scope.push((name, mold));
                }
            }
        }
        let runes = trees::HOONS.split(' ').filter_map(|row| row.split(':').next());
        let unused: Vec<_> = runes.filter(|&tag| !tags.contains(&Some(store.noun(tag)))).collect();
        (tally, unused)
    });
    tally.assert_varied();
    let only_made_by_expansion = ["eror", "hand", "fits", "limb", "lost", "tune"];
    assert!(unused.iter().all(|tag| only_made_by_expansion.contains(tag)), "{unused:?}");
}

#[test]
fn real_programs_and_their_mutations_compile_to_the_same_nouns() {
    let tally = Compilers::compare(|compilers| {
        let (programs, mut tally) = (real_programs(), Tally::default());
        for text in &programs {
            tally.compile(compilers, compilers.library, text, false, || text.clone());
        }
        for seed in seeds(400) {
            let mut rng = Rng::with_seed(seed);
            let original = &programs[rng.usize(..programs.len())];
            let text = mutations::mutate(original, &mut rng);
            let what = || {
                let new = text.lines().filter(|line| !original.lines().any(|old| old == *line));
                format!(
                    "seed {seed}:\n{}\n{}",
                    original.lines().next().unwrap(),
                    String::from_iter(new)
                )
            };
            tally.compile(compilers, compilers.library, &text, false, what);
        }
        tally
    });
    tally.assert_varied();
}
