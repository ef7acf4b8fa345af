//! Mines a chain with Nockchain's own kernels, in one process and with no network:
//! `NOCKCHAIN_DIR=... cargo run --release --example mine [BLOCKS]`.

mod fakenet;

use std::process::ExitCode;
use std::time::Instant;

use fakenet::{Miner, Node, Result};
use fletch::{App, Cache, Checkout, Compiler, Mode, Origin, Program};

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0).into()
}

fn run() -> Result<()> {
    let blocks = std::env::args().nth(1).map_or(Ok(20), |count| count.parse::<u64>());
    let blocks = blocks.map_err(|_| "usage: mine [BLOCKS]")?;
    let root =
        std::env::var_os("NOCKCHAIN_DIR").ok_or("set NOCKCHAIN_DIR to a Nockchain checkout")?;
    let checkout = Checkout::open(root.as_ref())?;
    let dumbnet = build(&checkout, "hoon/apps/dumbnet/outer.hoon")?;
    let miner = build(&checkout, "hoon/apps/dumbnet/miner.hoon")?;

    let quietly = |kernel: &Program| App::builder(kernel.clone()).console(|_| {}).start();
    let mut first = Node::mining(quietly(&dumbnet)?, &checkout)?;
    let second = Node::following(quietly(&dumbnet)?, &checkout)?;
    let mut miner = Miner::new(quietly(&miner)?);

    for _ in 0..blocks {
        let start = Instant::now();
        let block = first.mine(&mut miner)?;
        second.hear(&block)?;
        println!("{block}  {:>3} proofs so far  {:.0?}", miner.proofs, start.elapsed());
    }
    println!("\nthe first node's tip:  {}", first.tip()?);
    println!("the second node's tip: {}", second.tip()?);
    Ok(())
}

/// Builds one of the checkout's kernels, by way of the cache that the `fletch` command uses.
fn build(checkout: &Checkout, entry: &str) -> Result<Program> {
    eprintln!("building {entry}, unless it is cached");
    let cache = dirs::cache_dir().map(|caches| Cache::new(caches.join("fletch"), 2 << 30));
    let compiler = Compiler { cache: cache.as_ref(), ..Compiler::default() };
    let (origin, entry) = (Origin::Checkout(checkout.clone()), checkout.root().join(entry));
    Ok(compiler.program(&origin, entry, Mode::Standard)?)
}
