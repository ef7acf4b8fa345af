//! How soon `fletch lsp` answers in two of dumbnet's files, and what a long session does to its memory.
//!
//! `NOCKCHAIN_DIR=... cargo bench --bench lsp -- [--edits N]`

#[path = "../tests/common/corpus.rs"]
#[allow(dead_code)]
mod corpus;
#[path = "../tests/common/editor.rs"]
mod editor;

use std::time::{Duration, Instant};

use clap::Parser;

use crate::editor::Editor;

const FILES: [&str; 2] = ["miner.hoon", "inner.hoon"];

/// On a busy machine only the second means much.
const CLOCKS: [&str; 2] = ["elapsed", "CPU"];

/// How many names are asked about after each edit.
const QUESTIONS: usize = 3;

#[derive(Parser)]
struct Options {
    /// How many edits to make in each file
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(10..))]
    edits: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The milliseconds that something took each time, by each of [`CLOCKS`].
type Times = [Vec<f64>; 2];

/// The processor time that the server has used.
#[allow(unsafe_code)]
fn cpu_time(editor: &Editor) -> Duration {
    let (mut clock, mut now) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call writes only through the pointer that it is given.
    unsafe {
        assert_eq!(libc::clock_getcpuclockid(editor.server.id() as i32, &mut clock), 0);
        assert_eq!(libc::clock_gettime(clock, &mut now), 0);
    }
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

fn timed<T>(times: &mut Times, editor: &mut Editor, work: impl FnOnce(&mut Editor) -> T) -> T {
    let (used, start) = (cpu_time(editor), Instant::now());
    let product = work(editor);
    for (times, time) in times.iter_mut().zip([start.elapsed(), cpu_time(editor) - used]) {
        times.push(time.as_secs_f64() * 1e3);
    }
    product
}

/// The median, the 99th percentile and the worst.
fn spread(times: &mut [f64]) -> String {
    times.sort_by(f64::total_cmp);
    [50, 99, 100].map(|rank| format!("{:.1}", times[(times.len() - 1) * rank / 100])).join(" / ")
}

/// The server's resident size now.
fn mebibytes(editor: &Editor) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", editor.server.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
}

/// A cursor on each name in `text` that is called, outside comments and quotes.
fn calls(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.contains("::") && !line.contains(['"', '\'']));
    let call = |line: &str| {
        let (before, after) = line.split_once("  (")?;
        after.starts_with(char::is_lowercase).then(|| format!("\n{before}  (‸{after}\n"))
    };
    lines.filter_map(call).collect()
}

fn measure(name: &str, edits: usize) {
    let file = &format!("hoon/apps/dumbnet/{name}");
    let mut editor = Editor::start(corpus::fletch().arg("lsp"), corpus::checkout().root());
    let [mut opening, mut checks, mut hovers, mut definitions]: [Times; 4] = Default::default();
    assert!(timed(&mut opening, &mut editor, |editor| editor.open(file)).is_empty());
    let (original, mut rng) = (editor.text(file), fastrand::Rng::with_seed(0));
    let (body, calls, mut sizes) = (
        original.find("\n=").into_iter().chain(original.find("\n|%")).min().unwrap(),
        calls(&original),
        Vec::new(),
    );
    for edit in 1..=edits {
        // Every line moves to where it never was, so that nothing of the file is seen twice.
        let is_wrong = edit % 2 == 0;
        let last = if is_wrong { "=+  |.(unknown)  =>  +\n" } else { "" };
        let (header, body) = original.split_at(body);
        let text = format!("{header}{}{last}{body}", "\n".repeat(edit));
        let found = timed(&mut checks, &mut editor, |editor| editor.edit(file, &text));
        assert_eq!(found.len(), usize::from(is_wrong), "{found:?}");
        for _ in 0..QUESTIONS {
            let cursor = editor.cursor(file, rng.choice(&calls).unwrap());
            let hover = timed(&mut hovers, &mut editor, |editor| {
                editor.ask("textDocument/hover", cursor.clone())
            });
            let found = timed(&mut definitions, &mut editor, |editor| {
                editor.ask("textDocument/definition", cursor.clone())
            });
            assert!(hover.is_object() && found[0].is_object(), "{cursor}: {hover} {found}");
        }
        sizes.push(mebibytes(&editor));
    }
    let most = |sizes: &[u64]| sizes.iter().copied().max().unwrap();
    let [early, late] = [&sizes[edits / 10..edits / 5], &sizes[edits - edits / 10..]].map(most);
    for (index, clock) in CLOCKS.iter().enumerate() {
        let spreads = [&mut checks, &mut hovers, &mut definitions].map(|it| spread(&mut it[index]));
        let (opening, spreads) = (opening[index][0], spreads.join(" | "));
        println!("| {name} | {clock} | {opening:.0} | {spreads} | {early} | {late} |");
    }
}

fn main() {
    let edits = Options::parse().edits as usize;
    println!(
        "| file | clock | open ms | edit to diagnostics ms | hover ms | definition ms | early MiB | late MiB |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    FILES.iter().for_each(|name| measure(name, edits));
}
