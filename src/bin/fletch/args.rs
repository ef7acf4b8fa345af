//! The command line's grammar.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use fletch::Engine;

/// Slowest first.
pub const ENGINES: [(&str, Engine); 3] =
    [("reference", Engine::Reference), ("bytecode", Engine::Bytecode), ("jit", Engine::Jit)];

const LEAST_MEMORY: u64 = 4 << 20;

/// A fast Nock runtime for Nockchain kernels.
#[derive(Parser)]
#[command(
    version,
    after_help = "A noun is typed as [1 2.000 0xff %tas 'cord' \"tape\" /a/path ~ @FILE]."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Evaluate a formula on a subject
    Nock(Nock),
    /// Kick a trap: a jam, a .nock file of noun text, or a .hoon file
    Run(Run),
    /// Build Hoon by running Nockchain's own compiler kernel
    Hoonc(Hoonc),
    /// Apply events to a kernel, and print each one's effects
    Poke(Poke),
    /// Read from a kernel
    Peek(Peek),
    /// Time a program on each engine, and check that they agree
    Bench(Bench),
}

#[derive(Args)]
pub struct Nock {
    /// A noun
    pub subject: String,
    /// A noun
    pub formula: String,
    /// Write the product's jam here instead of printing it
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Call {
    /// A jammed trap, a .nock file or a .hoon file
    pub file: PathBuf,
    /// Slam the trap's product with this noun
    #[arg(long, value_name = "NOUN")]
    pub arg: Option<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub call: Call,
    /// Write the product's jam here instead of printing it
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Hoonc {
    /// The Hoon file to build
    pub entry: PathBuf,
    /// The tree that it imports from
    #[arg(default_value = "hoon")]
    pub dir: PathBuf,
    /// Build any noun, not a kernel
    #[arg(long)]
    pub arbitrary: bool,
    /// The file to write, or a directory to write out.jam in
    #[arg(long, value_name = "FILE", default_value = "out.jam")]
    pub output: PathBuf,
    /// Compile the prelude from its text, instead of loading the prewarm state
    #[arg(long)]
    pub no_prewarm: bool,
}

#[derive(Args)]
pub struct Poke {
    /// A kernel jam, a .nock file or a .hoon entry file
    pub kernel: PathBuf,
    /// Nouns; - reads one a line from standard input
    #[arg(required = true, value_name = "CAUSE")]
    pub causes: Vec<String>,
    /// SOURCE/TAG/... for [%poke %SOURCE 1 %TAG ... ~], or a whole wire in brackets
    #[arg(long, default_value = "sys")]
    pub wire: String,
}

#[derive(Args)]
pub struct Peek {
    /// A kernel jam, a .nock file or a .hoon entry file
    pub kernel: PathBuf,
    /// A path such as /heavy, or any noun
    pub path: String,
}

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    pub call: Call,
    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// What runs the Nock [default: jit]
    #[arg(long, global = true, value_parser = engine())]
    pub engine: Option<Engine>,
    /// The Nockchain checkout [default: NOCKCHAIN_DIR, else the one that holds the entry]
    #[arg(long, global = true, value_name = "DIR")]
    pub nockchain: Option<PathBuf>,
    /// The most memory to use, such as 512M [default: 3/4 of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Stop the command after this long, such as 500ms or 2m
    #[arg(long, global = true, value_name = "TIME", value_parser = time)]
    pub timeout: Option<Duration>,
    /// Switch off an optimisation, a jet family or a jet
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Run each jet's Nock too, and fail if they differ
    #[arg(long, global = true)]
    pub check_jets: bool,
    /// Print the work counters, and the hinted arms that ran without a jet
    #[arg(long, global = true)]
    pub stats: bool,
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(ENGINES.map(|(name, _)| name))
        .map(|given| ENGINES.iter().find(|(name, _)| *name == given).expect("a possible value").1)
}

fn size(text: &str) -> Result<u64, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= LEAST_MEMORY => Ok(bytes),
        Ok(_) => Err("the least is 4M"),
        Err(_) => Err("expected a size such as 512M or 8G"),
    }
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    (seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|time| !time.is_zero()))
        .ok_or("expected a time above zero, such as 500ms, 30s or 2m")
}
