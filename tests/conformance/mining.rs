//! A chain mined offline, by the code of the example `mine`.

use std::time::{Duration, SystemTime};

use fletch::{App, Program};

use crate::corpus::{checkout, kernel};
use crate::fakenet::{Block, Miner, Node};

/// The kernel `name`, with a clock that gains a second at each event, and seeded entropy.
fn start(name: &str) -> App {
    let mut now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
    let mut rng = fastrand::Rng::with_seed(1);
    let builder = App::builder(Program::read(kernel(name)).unwrap()).console(|_| {});
    let clock = move || {
        now += Duration::from_secs(1);
        now
    };
    builder.clock(clock).entropy(move || rng.u64(..)).start().unwrap()
}

/// Twenty blocks, and how many proofs they took.
fn chain() -> (Vec<Block>, u64) {
    let mut node = Node::mining(start("dumbnet"), &checkout()).unwrap();
    let mut miner = Miner::new(start("miner"));
    let blocks: Vec<_> = (0..20).map(|_| node.mine(&mut miner).unwrap()).collect();
    assert!(blocks.iter().map(|block| block.height).eq(1..=20));
    assert!(node.tip().unwrap() == blocks[19]);
    (blocks, miner.proofs)
}

#[test]
fn a_second_node_accepts_a_mined_chain_and_a_second_run_repeats_it() {
    let (blocks, proofs) = chain();
    let second = Node::following(start("dumbnet"), &checkout()).unwrap();
    assert!(second.hear(&blocks[1]).is_err(), "it took a block without its parent");
    for block in &blocks {
        second.hear(block).unwrap();
    }
    assert!(second.tip().unwrap() == blocks[19]);
    assert!(chain() == (blocks, proofs));
}
