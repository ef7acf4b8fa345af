//! How fast `fletch serve` and `fletch poke -` take small events and large ones.
//!
//! `cargo bench --bench hosting [serve] [poke]`

#[path = "../tests/common/server.rs"]
mod server;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::server::Server;

const KERNEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/common/servant.hoon");
const EACH_ROW: Duration = Duration::from_secs(1);

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|name| name != "--bench").collect();
    let is_wanted = |group: &str| names.is_empty() || names.iter().any(|name| name == group);
    println!("| what | state | a second | median ms | 99th percentile ms |\n|---|---|--:|--:|--:|");
    bare_sync();
    for state in ["memory", "disk"] {
        if is_wanted("poke") {
            lone_lines(state);
            stream(state);
        }
        if is_wanted("serve") {
            for (clients, bytes) in
                [(1, 0), (64, 0), (1, 16 << 10), (64, 16 << 10), (1, 1 << 20), (8, 1 << 20)]
            {
                serve(state, clients, bytes);
            }
        }
    }
}

/// A directory on a real disk, which the system's temporary one may not be.
fn scratch() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

fn fletch(command: &str, state: &str, scratch: &TempDir) -> Command {
    let mut fletch = Command::new(env!("CARGO_BIN_EXE_fletch"));
    fletch
        .args([command, KERNEL, "--built-in"])
        .env("FLETCH_CACHE_DIR", scratch.path().join("cache"));
    if state == "disk" {
        fletch.arg("--data-dir").arg(scratch.path().join("data"));
    }
    fletch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    fletch
}

/// Prints the row of `workers` that each repeat their turn, all at once. Gives the number of turns.
fn measure(what: &str, state: &str, workers: Vec<impl FnMut() + Send>) -> usize {
    let start = Instant::now();
    let repeat = |mut turn: Box<dyn FnMut() + Send + '_>| {
        let mut times = Vec::new();
        while start.elapsed() < EACH_ROW {
            let before = Instant::now();
            turn();
            times.push(before.elapsed());
        }
        times
    };
    let mut times: Vec<_> = thread::scope(|scope| {
        let spawn = |turn| scope.spawn(move || repeat(Box::new(turn)));
        let threads: Vec<_> = workers.into_iter().map(spawn).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let rate = times.len() as f64 / start.elapsed().as_secs_f64();
    times.sort();
    let [median, tail] = [50, 99].map(|rank| times[times.len() * rank / 100].as_secs_f64() * 1e3);
    println!("| {what} | {state} | {rate:.0} | {median:.3} | {tail:.3} |");
    times.len()
}

fn bare_sync() {
    let scratch = scratch();
    let mut file = File::create(scratch.path().join("log")).unwrap();
    let append = || file.write_all(&[1; 64]).and_then(|()| file.sync_data()).unwrap();
    measure("a bare append and `fdatasync`", "disk", vec![append]);
}

fn lone_lines(state: &str) {
    let scratch = scratch();
    let mut poke = fletch("poke", state, &scratch).arg("-").spawn().unwrap();
    let mut input = poke.stdin.take().unwrap();
    let mut lines = BufReader::new(poke.stdout.take().unwrap()).lines().zip(1..);
    let mut turn = move || {
        input.write_all(b"%inc\n").unwrap();
        let (line, count) = lines.next().unwrap();
        assert!(line.unwrap().ends_with(&format!(" {count}] 0]")));
    };
    turn();
    measure("`poke -`, a line at a time", state, vec![turn]);
    assert!(poke.wait().unwrap().success());
}

fn stream(state: &str) {
    const EVENTS: usize = 500_000;
    let (scratch, start) = (scratch(), Instant::now());
    let mut poke = fletch("poke", state, &scratch).arg("-").spawn().unwrap();
    let mut input = poke.stdin.take().unwrap();
    thread::spawn(move || input.write_all("%inc\n".repeat(EVENTS).as_bytes()).unwrap());
    let output = poke.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stdout.ends_with(format!(" {EVENTS}] 0]\n").as_bytes())
    );
    let rate = EVENTS as f64 / start.elapsed().as_secs_f64();
    println!("| `poke -`, streamed | {state} | {rate:.0} | | |");
}

/// With no `bytes` each request counts, and otherwise its body is echoed.
fn serve(state: &str, clients: usize, bytes: usize) {
    let scratch = scratch();
    let server = Server::start(&mut fletch("serve", state, &scratch));
    let body: Vec<_> = std::iter::repeat_with(|| fastrand::u8(..)).take(bytes).collect();
    let (uri, expected) = if bytes == 0 { ("/inc", &b"ok"[..]) } else { ("/echo", &body[..]) };
    let client = |_| {
        let (mut client, body) = (server.connect(), &body);
        move || assert!(client.ask("POST", uri, body).body == expected)
    };
    let job = if bytes == 0 { "count".into() } else { format!("echo {} KiB", bytes >> 10) };
    let what = format!("`serve`, {job}, {clients} at once");
    let requests = measure(&what, state, (0..clients).map(client).collect());
    let counted: usize = server.get("/count").text().1.replace('.', "").parse().unwrap();
    assert_eq!(counted, if bytes == 0 { requests } else { 0 });
}
