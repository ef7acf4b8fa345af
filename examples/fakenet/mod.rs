//! Nockchain's test network, with function calls in place of the network.

use std::fmt;

use fletch::{App, Checkout, Value};
use ibig::UBig;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The size of the puzzle that each proof solves. The main network's is 64.
const PUZZLE_LENGTH: u32 = 2;
/// One proof in two to this power makes a block.
const LOG_DIFFICULTY: usize = 1;

/// The hash of the message in the genesis block.
const GENESIS_SEAL: &str = "3WNP3WtcQJYtP5PCvFHDQVEeiZEznsULEY5Lc4vUKV64Ge8feBxAkYp";
/// Where the rewards go: the address of the checkout's public test phrase.
const REWARD_ADDRESS: &str = "9phXGACnW4238oqgvn2gpwaUjG3RAqcxq2Ash2vaKp8KjzSd3MQ56Jt";
/// The kernel insists on a key in the older form as well.
const REWARD_KEY: &str = "2cPnE4Z9RevhTv9is9Hmc1amFubEFbUxzCV2Fxb9GxevJstV5VG92oYt6Sai3d3NjLFcsuVXSLx9\
                          hikMbD1agv9M267TVw3hV9MCpMfEnGo5LYtjJ7jPyHg8SERPjJRCWTgZ";

/// The prime of the base field. A hash is five numbers below it.
const PRIME: u64 = 0xffff_ffff_0000_0001;

/// A node, which runs the kernel `dumbnet`.
pub struct Node {
    pub app: App,
    /// The puzzle of the next block, if this node mines.
    puzzle: Option<Value>,
}

impl Node {
    /// Starts a chain on which `app` makes the blocks.
    pub fn mining(app: App, checkout: &Checkout) -> Result<Node> {
        Node::start(app, checkout, true)
    }

    /// Starts a chain on which `app` only checks blocks.
    pub fn following(app: App, checkout: &Checkout) -> Result<Node> {
        Node::start(app, checkout, false)
    }

    fn start(app: App, checkout: &Checkout, mines: bool) -> Result<Node> {
        app.poke("sys", ("command", "set-constants", constants()?))?;
        app.poke("sys", ("command", "set-genesis-seal", 0u64, GENESIS_SEAL))?;
        app.poke("sys", ("command", "btc-data", ()))?;
        if mines {
            let shares = format!("[[[1 1 '{REWARD_KEY}' ~] ~] [1 '{REWARD_ADDRESS}'] ~]");
            let shares: Value = shares.parse()?;
            app.poke("miner/setpubkey", ("command", "set-mining-key-advanced", shares))?;
        }
        app.poke("miner/enable", ("command", "enable-mining", mines))?;
        app.poke("sys", ("command", "born", ()))?;

        let name = format!("fakenet-genesis-pow-{PUZZLE_LENGTH}-bex-{LOG_DIFFICULTY}.jam");
        let genesis = std::fs::read(checkout.root().join("crates/nockchain/jams").join(name))?;
        let effects = app.poke("sys", ("fact", 0u64, "heard-block", Value::cue(&genesis)?))?;
        Ok(Node { puzzle: effect(&effects, "mine").cloned(), app })
    }

    /// Has `miner` solve the node's puzzle, and gives the block that the node would then gossip.
    pub fn mine(&mut self, miner: &mut Miner) -> Result<Block> {
        let solution = miner.solve(self.puzzle.as_ref().ok_or("the node has nothing to mine")?)?;
        let effects = self.app.poke("miner/mined", solution)?;
        self.puzzle = effect(&effects, "mine").cloned();
        let gossip = effect(&effects, "gossip").ok_or("the node refused its miner's proof")?;
        let (_version, _heard_block, page): (u64, &str, &Value) = gossip.to()?;
        Block::read(page)
    }

    /// Tells the node of a peer's `block`, which must become its tip.
    pub fn hear(&self, block: &Block) -> Result<()> {
        let fact = ("fact", 0u64, "heard-block", &block.page);
        self.app.poke("libp2p/gossip/peer-id/first", fact)?;
        if self.tip()? == *block { Ok(()) } else { Err(format!("the node refused {block}").into()) }
    }

    /// The last block of the node's heaviest chain.
    pub fn tip(&self) -> Result<Block> {
        let answer = self.app.peek(Value::list(["heaviest-block"]))?;
        let page: Option<Option<&Value>> = answer.to()?;
        Block::read(page.flatten().ok_or("the node has no chain")?)
    }
}

/// A miner, which runs the kernel `miner`.
pub struct Miner {
    app: App,
    /// How many proofs it has made, of which only some were lucky.
    pub proofs: u64,
}

impl Miner {
    pub fn new(app: App) -> Miner {
        Miner { app, proofs: 0 }
    }

    /// Makes proofs until one's hash meets the target, and gives the command that submits it.
    fn solve(&mut self, puzzle: &Value) -> Result<Value> {
        let (version, commitment, target_and_length): (u64, &Value, &Value) = puzzle.to()?;
        let mut nonce: Value = "[0 0 0 0 0]".parse()?;
        loop {
            let attempt = (version, commitment, &nonce, target_and_length);
            let effects = self.app.poke("miner/candidate", attempt)?;
            self.proofs += 1;
            match effect(&effects, "mine-result").ok_or("the miner refused its puzzle")?.to()? {
                (true, hit) => return Ok(Value::to::<(&Value, Value)>(&hit)?.1),
                (false, hash) => nonce = hash,
            }
        }
    }
}

/// A block, with its proof.
#[derive(PartialEq)]
pub struct Block {
    pub height: u64,
    /// Its hash, in base 58.
    pub id: String,
    pub page: Value,
}

impl Block {
    fn read(page: &Value) -> Result<Block> {
        // A page of the first version starts with its id; a later one has a version before that.
        let mut fields = page.items().skip_while(|field| field.as_cell().is_none());
        let (id, height) = fields.next().zip(fields.nth(8)).ok_or("the block is cut short")?;
        let (a, b, c, d, e): (u64, u64, u64, u64, u64) = id.to()?;
        let id = [e, d, c, b, a].iter().fold(UBig::from(0u8), |sum, digit| sum * PRIME + digit);
        let id = bs58::encode(id.to_be_bytes()).into_string();
        Ok(Block { height: height.to()?, id, page: page.clone() })
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block {:>2} {:>55}", self.height, self.id)
    }
}

/// The rest of the first of `effects` that has this `tag`.
fn effect<'a>(effects: &'a [Value], tag: &str) -> Option<&'a Value> {
    effects.iter().filter_map(Value::tagged).find(|effect| effect.0 == tag).map(|effect| effect.1)
}

/// The rules of the chain: the kernel's `$blockchain-constants`, as Nockchain sets them for fakenet.
fn constants() -> Result<Value> {
    let easiest = UBig::from(PRIME).pow(5) - 1u8;
    let target = &easiest >> LOG_DIFFICULTY;
    let (five_minutes, anchor_target) = (300u128 << 64, UBig::from(1u8) << 291);
    let first_version = format!(
        "[16000000 2016 1209600 {five_minutes} 7200 11 {target} {easiest} 0 1 {PUZZLE_LENGTH} 2 0]"
    );
    let retargeting = format!("65500 65499 {anchor_target} 150 43200 9223372093639027842");
    Ok(format!("[1 1 [2048 256] 128 4 {first_version} {retargeting}]").parse()?)
}
