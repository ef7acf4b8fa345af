//! `fletch profile`: where the time went, as a table, a flame graph and a map for `perf`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::error::Error;
use std::fmt::Write;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use fletch_compiler::{ArmNames, Whereabouts};
use fletch_kernel::{files, harmless};
use fletch_vm::{Activity, Vm};
use inferno::flamegraph;

use crate::args::Profiling;

const OUTSIDE: &str = "[loading and output]";

/// A level of a stack, named.
#[derive(Clone, PartialEq)]
struct Level {
    name: String,
    line: Option<String>,
}

type Stacks = Vec<(Vec<Level>, Duration)>;

/// Reports on all that `vm` has run.
pub fn report(vm: &Vm, args: &Profiling) -> Result<(), Box<dyn Error>> {
    let profile = vm.profile();
    let names = ArmNames::read(vm.heap(), vm.labelled_batteries());
    let mut levels = HashMap::new();
    let named = profile.into_iter().map(|(stack, time)| {
        let mut level = |it| levels.entry(it).or_insert_with(|| name(&names, it)).clone();
        (fold(stack.into_iter().filter_map(&mut level)), time)
    });
    let stacks = Stacks::from_iter(named);
    fletch::log(table(&stacks, args.top));
    files::write(&args.flame_graph, &flame_graph(&stacks)?)?;
    fletch::log(format_args!("flame graph: {}", args.flame_graph.display()));
    if args.perf_map {
        let path = PathBuf::from(format!("/tmp/perf-{}.map", std::process::id()));
        files::write(&path, perf_map(vm, &names).as_bytes())?;
        fletch::log(format_args!("perf map: {}", path.display()));
    }
    Ok(())
}

/// Code that has no name is counted as its caller's.
fn name(names: &ArmNames, activity: Activity) -> Option<Level> {
    let (name, line) = match activity {
        Activity::Code { formula, spot } => {
            let spot = if spot.is_cell() { spot } else { names.first_spot(formula) };
            let Whereabouts { arm, line } = names.find(formula, spot);
            let file = line.as_ref().map(|(file, _)| file.rsplit('/').next().unwrap_or_default());
            let name = match (arm, file) {
                (Some(arm), Some(file)) => format!("+{arm} in {file}"),
                (Some(arm), None) => format!("+{arm}"),
                (None, file) => file?.into(),
            };
            (name, line.map(|(file, line)| format!("{file}:{line}")))
        }
        Activity::Jet(path) => {
            let is_layer =
                |label: &&str| ["k.138", "one", "two", "tri", "qua", "pen"].contains(label);
            let wing = Vec::from_iter(
                path.trim_end_matches("/fun").rsplit('/').take(2).filter(|label| !is_layer(label)),
            );
            (format!("[jet] +{}", wing.join(":")), None)
        }
        Activity::Collection => ("[collection]".into(), None),
        Activity::Analysis => ("[analysis]".into(), None),
    };
    // A semicolon or a new line would end a level in the flame graph's input.
    let clean = |text: String| harmless(&text).replace([';', '\n'], "\u{fffd}");
    Some(Level { name: clean(name), line: line.map(clean) })
}

/// `levels` with each recursion cut back to its outermost call, but at its innermost line.
fn fold(levels: impl Iterator<Item = Level>) -> Vec<Level> {
    let mut folded: Vec<Level> = Vec::new();
    for level in levels {
        folded.truncate(folded.iter().position(|it| it.name == level.name).unwrap_or(folded.len()));
        folded.push(level);
    }
    if folded.is_empty() { vec![Level { name: OUTSIDE.into(), line: None }] } else { folded }
}

fn table(stacks: &Stacks, top: usize) -> String {
    let whole: Duration = stacks.iter().map(|(_, time)| *time).sum();
    if whole.is_zero() {
        return "profile: the run was too short to sample".into();
    }
    let (mut arms, mut lines) = (BTreeMap::new(), BTreeMap::new());
    for (stack, time) in stacks {
        for (depth, level) in stack.iter().rev().enumerate() {
            let [own, total]: &mut [Duration; 2] = arms.entry(&level.name).or_default();
            *own += if depth == 0 { *time } else { Duration::ZERO };
            *total += *time;
        }
        // A line answers for the jets and the library code that it calls.
        if let Some(level) = stack.iter().rev().find(|level| level.line.is_some()) {
            *lines.entry((&level.line, &level.name)).or_default() += *time;
        }
    }
    let share = |time: Duration| format!("{:5.1}%", 100.0 * time.div_duration_f64(whole));
    let mut text = format!("profile of {whole:.2?}\n\n   own   total  arm\n");
    let arms = BTreeSet::from_iter(arms.into_iter().map(|(name, times)| (times, name)));
    for &([own, total], name) in arms.iter().rev().take(top) {
        _ = writeln!(text, "{}  {}  {name}", share(own), share(total));
    }
    let lines: BTreeSet<(Duration, _)> =
        lines.into_iter().map(|(line, time)| (time, line)).collect();
    text.push_str(if lines.is_empty() { "" } else { "\n   own  line\n" });
    for &(time, (line, name)) in lines.iter().rev().take(top) {
        let arm = name.split_once(" in ").map_or("", |(arm, _)| arm);
        let row = format!("{}  {}  {arm}", share(time), line.as_deref().unwrap_or_default());
        _ = writeln!(text, "{}", row.trim_end());
    }
    text
}

fn flame_graph(stacks: &Stacks) -> io::Result<Vec<u8>> {
    let line = |(stack, time): &(Vec<Level>, Duration)| {
        let names = Vec::from_iter(stack.iter().map(|level| &*level.name));
        format!("{} {}", names.join(";"), time.as_micros())
    };
    let mut lines = Vec::from_iter(stacks.iter().map(line));
    lines.extend(lines.is_empty().then(|| format!("{OUTSIDE} 1")));
    let (mut options, mut svg) = (flamegraph::Options::default(), Vec::new());
    (options.title, options.count_name) = ("fletch profile".into(), "µs".into());
    (options.name_type, options.deterministic) = ("Arm:".into(), true);
    flamegraph::from_lines(&mut options, lines.iter().map(|line| &**line), &mut svg)?;
    Ok(svg)
}

/// The arm that `formula` is, and its first line, as far as those are known.
pub fn function_name(names: &ArmNames, formula: fletch_noun::Noun) -> Option<String> {
    let level = name(names, Activity::Code { formula, spot: fletch_noun::Noun::ZERO });
    level.map(|Level { name, line }| match line {
        Some(line) => format!("{} {line}", name.split(" in ").next().unwrap_or_default()),
        None => name,
    })
}

fn perf_map(vm: &Vm, names: &ArmNames) -> String {
    let line = |(addresses, formula): (std::ops::Range<usize>, _)| {
        let name = function_name(names, formula).unwrap_or("nock".into());
        format!("{:x} {:x} {name}\n", addresses.start, addresses.len())
    };
    vm.native_code().into_iter().map(line).collect()
}
