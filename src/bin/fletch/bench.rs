//! `fletch bench`: one program on each engine.

use std::time::{Duration, Instant};

use fletch::{Mode, Program, Stats};
use serde_json::{Map, Value, json};

use crate::args::{self, ENGINES};
use crate::commands::Job;
use crate::session::Session;
use crate::{Stop, output};

const PHASES: [&str; 5] = ["load", "analyse", "compile", "run", "total"];

struct Measurement {
    engine: &'static str,
    /// In the order of [`PHASES`].
    times: [Duration; 5],
    stats: Stats,
    product: String,
    product_jam: Vec<u64>,
}

pub fn bench(session: &mut Session, args: &args::Bench) -> Result<(), Stop> {
    let program = session.program(&args.call.file, Mode::Arbitrary, &args.call.compiling)?;
    let mut results: Vec<Measurement> = Vec::new();
    for (name, engine) in ENGINES {
        if session.flags.engine.is_some_and(|only| only != engine) {
            continue;
        }
        session.settings.engine = engine;
        let this = measure(session, name, &program, args.call.arg.as_deref())?;
        if let Some(first) = results.first().filter(|first| first.product_jam != this.product_jam) {
            return Err(Stop::Message(format!(
                "the engines disagree: {} gives {}, and {name} gives {}",
                first.engine, first.product, this.product
            )));
        }
        results.push(this);
    }
    output::print(if args.json { json(&results).to_string() } else { table(&results) })
}

fn measure(
    session: &mut Session,
    engine: &'static str,
    program: &Program,
    arg: Option<&str>,
) -> Result<Measurement, Stop> {
    // Otherwise compilation has a thread of its own, and overlaps the running.
    let compiles_in_turn = session.settings.disabled.iter().any(|name| name == "background-jit");
    let start = Instant::now();
    let vm = session.vm()?;
    let job = Job::load(vm.heap(), program, arg)?;
    let load = start.elapsed();
    let product = job.run(vm)?;
    let (total, stats) = (start.elapsed(), vm.stats());
    let waited_to_compile = if compiles_in_turn { stats.compile_time } else { Duration::ZERO };
    let run = total.saturating_sub(load + stats.analysis_time + waited_to_compile);
    let measurement = Measurement {
        engine,
        times: [load, stats.analysis_time, stats.compile_time, run, total],
        stats,
        product: vm.heap().print(product, 200).text,
        product_jam: vm.heap().jam(product)?,
    };
    session.retire_vm();
    Ok(measurement)
}

fn table(results: &[Measurement]) -> String {
    let row = |name: &str, cells: [String; 5]| {
        format!("{name:<10}{}\n", cells.map(|cell| format!("{cell:>12}")).concat())
    };
    let mut table = row("engine", PHASES.map(|phase| format!("{phase} ms")));
    for result in results {
        let milliseconds = result.times.map(|time| format!("{:.2}", time.as_secs_f64() * 1e3));
        table += &row(result.engine, milliseconds);
    }
    table + "product: " + &results[0].product
}

fn json(results: &[Measurement]) -> Value {
    let engines = results.iter().map(|result| {
        let counters = result.stats.counters().into_iter();
        let counters: Map<_, _> = counters.map(|(name, n)| (name.into(), n.into())).collect();
        let mut fields = json!({ "engine": result.engine, "counters": counters });
        for (phase, time) in PHASES.iter().zip(result.times) {
            fields[format!("{phase}_seconds")] = time.as_secs_f64().into();
        }
        fields
    });
    json!({ "product": results[0].product, "engines": engines.collect::<Vec<_>>() })
}
