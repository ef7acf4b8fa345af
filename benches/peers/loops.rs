//! The integer workloads at sizes that take about a second, beside the same algorithms in Rust.

use std::hint::black_box;
use std::time::Instant;
use std::{io, thread};

use crate::measure::{Gate, Usage, best_of};

type Algorithm = fn(u64) -> u64;

const LOOPS: [(&str, &str, u64, Algorithm); 5] = [
    ("workloads", "count", 2_000_000_000, count),
    ("workloads", "ackermann", 12, |n| ackermann(3, n)),
    ("workloads", "fib", 42, fib),
    ("workloads", "queens", 13, |n| queens(n, 0, None)),
    ("unseen", "checksums", 10_000_000, checksums),
];

const STACK_BYTES: usize = 256 << 20;

pub fn report(runs: u32) -> io::Result<()> {
    println!("| program | argument | Rust s | jit s | times Rust's |\n|---|--:|--:|--:|--:|");
    for (folder, name, argument, algorithm) in LOOPS {
        let mut product = 0;
        let rust = best_of(runs, || {
            let start = Instant::now();
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            product =
                worker.spawn(move || algorithm(black_box(argument)))?.join().expect("it ends");
            Ok(Usage { seconds: start.elapsed().as_secs_f64(), mebibytes: 0.0 })
        })?
        .seconds;
        let gate = Gate::built(folder, name)?;
        let ours = best_of(runs, || gate.time("jit", &argument.to_string(), &product.to_string()))?
            .seconds;
        println!("| {name} | {argument} | {rust:.3} | {ours:.3} | {:.1} |", ours / rust);
    }
    println!();
    Ok(())
}

/// Without the barrier, the compiler would replace the loop with a subtraction.
fn count(n: u64) -> u64 {
    let mut i = 0;
    while black_box(i + 1) != n {
        i += 1;
    }
    i
}

fn ackermann(m: u64, n: u64) -> u64 {
    match (m, n) {
        (0, _) => n + 1,
        (_, 0) => ackermann(m - 1, 1),
        _ => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

fn fib(n: u64) -> u64 {
    if n < 2 { n } else { fib(n - 1) + fib(n - 2) }
}

struct Placed<'a> {
    column: u64,
    above: Option<&'a Placed<'a>>,
}

fn queens(n: u64, row: u64, above: Option<&Placed>) -> u64 {
    let is_safe = |&column: &u64| {
        std::iter::successors(above, |queen| queen.above).zip(1..).all(|(queen, gap)| {
            column != queen.column && column != queen.column + gap && queen.column != column + gap
        })
    };
    let below = |column| queens(n, row + 1, Some(&Placed { column, above }));
    if row == n { 1 } else { (0..n).filter(is_safe).map(below).sum() }
}

fn checksums(n: u64) -> u64 {
    let (mut state, mut hash, mut sum) =
        (88_172_645_463_325_252u64, 0xcbf2_9ce4_8422_2325, 0xffff_ffff);
    for _ in 0..n {
        let mut draw = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        draw = (draw ^ draw >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        draw = (draw ^ draw >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        draw = (draw ^ draw >> 31).rotate_left(23);
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        if draw >= hash {
            let step = |sum: u64, _| sum >> 1 ^ if sum & 1 == 0 { 0 } else { 0xedb8_8320 };
            sum = (0..8).fold(sum ^ draw & 0xff, step);
        }
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        hash = draw.to_le_bytes().into_iter().fold(hash, step);
    }
    hash ^ sum
}
