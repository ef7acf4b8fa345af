//! The command line's grammar.

use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use fletch::{Engine, Mode};
use fletch_vm::Stage;

/// Slowest first.
pub const ENGINES: [(&str, Engine); 3] =
    [("reference", Engine::Reference), ("bytecode", Engine::Bytecode), ("jit", Engine::Jit)];

const STAGES: [(&str, Stage); 3] =
    [("ssa", Stage::Ssa), ("bytecode", Stage::Bytecode), ("native", Stage::Native)];

const LEAST_MEMORY: u64 = 4 << 20;
const USUAL_CACHE_SIZE: &str = "2G";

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
    /// Kick a trap: a jam, or a .nock, .nasm or .hoon file
    Run(Run),
    /// Build Hoon with the native compiler
    Build(Build),
    /// Print the value of a Hoon expression
    Eval(Eval),
    /// Type Hoon, and see each value
    Repl(Repl),
    /// Run the test- arms of Hoon files
    Test(Test),
    /// Look at the build cache, or empty it
    Cache(Cache),
    /// Build Hoon by running Nockchain's own compiler kernel
    Hoonc(Hoonc),
    /// Apply events to a kernel, and print each one's effects
    Poke(Poke),
    /// Read from a kernel
    Peek(Peek),
    /// Run a kernel with the HTTP, file, timer, markdown and exit drivers
    Serve(Serve),
    /// Look after a data directory
    #[command(subcommand)]
    State(crate::state::State),
    /// Time a program on each engine, and check that they agree
    Bench(Bench),
    /// Sample a run or a poke, and say which arms and lines the time went to
    Profile(Profile),
    /// Serve an editor, over standard input and output
    Lsp(Lsp),
    /// Say where two nouns differ, and in which lines of the source
    Diff(crate::diff::Diff),
    /// Turn Nock assembly into a jam, or a jam into Nock assembly
    Asm(crate::asm::Asm),
    /// Print a script that completes commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the manual pages
    Manual {
        /// Where they go, such as ~/.local/share/man/man1
        dir: PathBuf,
    },
}

#[derive(Args)]
pub struct Nock {
    /// A noun
    pub subject: String,
    /// A noun
    pub formula: String,
    /// Write the product's jam here instead of printing it
    #[arg(long, short, alias = "output", value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Call {
    /// A jammed trap, or a .nock, .nasm or .hoon file
    pub file: PathBuf,
    /// Slam the trap's product with this noun; for a .nasm formula, the subject
    #[arg(long, value_name = "NOUN")]
    pub arg: Option<String>,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
pub struct Run {
    /// Write the product's jam here instead of printing it
    #[arg(long, short, alias = "output", value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub call: Call,
}

#[derive(Args)]
#[command(override_usage = "fletch build [OPTIONS] <ENTRY>... [DIR]")]
pub struct Build {
    /// The Hoon files to build, then the tree that they import from [default: hoon]
    #[arg(required = true, value_name = "ENTRY")]
    pub paths: Vec<PathBuf>,
    /// Build any noun, not a kernel
    #[arg(long, group = "mode")]
    pub arbitrary: bool,
    /// Write only the entry's formula, as [%noun [1 formula] 0]
    #[arg(long, group = "mode")]
    pub dynock: bool,
    /// The same, with its type in place of %noun
    #[arg(long, group = "mode")]
    pub dynock_typed: bool,
    /// The file to write, once for each entry, or a directory [default: out.jam]
    #[arg(long, short, alias = "out", value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// Leave the places of the source out, so that a crash has no trace
    #[arg(long)]
    pub no_dbug: bool,
    /// The entry's name in the output [default: its path inside DIR]
    #[arg(long, value_name = "PATH", value_parser = key)]
    pub entry_key: Option<String>,
    /// Write a rule for Make that lists every file that was read
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    #[command(flatten)]
    pub compiling: Compiling,
}

impl Build {
    pub fn mode(&self) -> Mode {
        match () {
            _ if self.arbitrary => Mode::Arbitrary,
            _ if self.dynock => Mode::Dynock,
            _ if self.dynock_typed => Mode::DynockTyped,
            _ => Mode::Standard,
        }
    }
}

#[derive(Args)]
pub struct Eval {
    /// Hoon, which may start with imports; - reads it from standard input
    #[arg(value_name = "EXPR")]
    pub expression: String,
    /// Print its type instead
    #[arg(long)]
    pub r#type: bool,
    #[command(flatten)]
    pub place: Importing,
}

#[derive(Args)]
pub struct Repl {
    /// Keep the history here, or nowhere if it is empty [default: ~/.local/state/fletch/history]
    #[arg(long, value_name = "FILE", env = "FLETCH_HISTORY")]
    pub history: Option<OsString>,
    #[command(flatten)]
    pub place: Importing,
}

#[derive(Args)]
pub struct Importing {
    /// Where imports are found [default: the nearest hoon, else the working directory]
    #[arg(long, value_name = "DIR")]
    pub tree: Option<PathBuf>,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
pub struct Test {
    /// Hoon files, or directories to look for them in
    #[arg(default_value = ".", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run only the tests whose names hold this; repeat it for more
    #[arg(long, short, value_name = "TEXT")]
    pub filter: Vec<String>,
    /// Show what tests print even when they pass
    #[arg(long)]
    pub show_output: bool,
    /// Where imports are found [default: the nearest hoon above a file, else its directory]
    #[arg(long, value_name = "DIR")]
    pub tree: Option<PathBuf>,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
#[command(next_help_heading = "Building Hoon")]
pub struct Compiling {
    /// Use the built-in toolchain, even if there is a checkout
    #[arg(long, conflicts_with = "nockchain")]
    pub built_in: bool,
    /// Compile this file as the standard library
    #[arg(long, value_name = "FILE")]
    pub prelude: Option<PathBuf>,
    /// The most threads to compile on [default: the cores, up to 3]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Use the cache only for the toolchain
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub cache: CachePlace,
}

#[derive(Args)]
pub struct CachePlace {
    /// Where the cache is [default: ~/.cache/fletch]
    #[arg(long, global = true, value_name = "DIR", env = "FLETCH_CACHE_DIR")]
    pub cache_dir: Option<OsString>,
    /// The most that it may hold
    #[arg(long, global = true, value_name = "SIZE", env = "FLETCH_CACHE_SIZE")]
    #[arg(default_value = USUAL_CACHE_SIZE, value_parser = cache_size)]
    pub cache_size: u64,
}

#[derive(Args)]
pub struct Cache {
    #[command(subcommand)]
    pub action: CacheAction,
    #[command(flatten)]
    pub place: CachePlace,
}

#[derive(Clone, Copy, Subcommand)]
pub enum CacheAction {
    /// Print where it is and how much it holds
    Info,
    /// Remove all that it holds
    Clean,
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
    #[arg(long, short, alias = "out", value_name = "FILE", default_value = "out.jam")]
    pub output: PathBuf,
    /// Compile the prelude from its text, instead of loading the prewarm state
    #[arg(long)]
    pub no_prewarm: bool,
}

#[derive(Args)]
pub struct Kernel {
    /// A kernel jam, a .nock file or a .hoon entry file
    #[arg(value_name = "KERNEL")]
    pub file: PathBuf,
    /// Keep the kernel's state here [default: in memory, for this one command]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct Poke {
    #[command(flatten)]
    pub kernel: Kernel,
    /// Nouns; - reads one a line from standard input
    #[arg(required = true, value_name = "CAUSE")]
    pub causes: Vec<String>,
    /// SOURCE/TAG/... for [%poke %SOURCE 1 %TAG ... ~], or a whole wire in brackets
    #[arg(long, default_value = "sys")]
    pub wire: String,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
pub struct Peek {
    #[command(flatten)]
    pub kernel: Kernel,
    /// A path such as /heavy, or any noun
    pub path: String,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub kernel: Kernel,
    /// Rebuild the kernel whenever its source is saved, and upgrade to it through +load
    #[arg(long)]
    pub watch: bool,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value = "127.0.0.1", value_parser = host)]
    pub host: IpAddr,
    /// The port to listen on; 0 picks a free one [default: HTTP_PORT, else 8080]
    #[arg(long)]
    pub port: Option<u16>,
    /// Do not listen at all
    #[arg(long)]
    pub no_http: bool,
    /// Refuse a request whose body is larger
    #[arg(long, value_name = "SIZE", default_value = "16M", value_parser = body)]
    pub max_body: usize,
    /// How long a client has to send a request, and the kernel to answer it
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = time)]
    pub request_timeout: Duration,
    /// Apply this event first, on every start; it may be repeated
    #[arg(long, value_name = "CAUSE")]
    pub poke: Vec<String>,
    /// The wire of those events, as for `poke`
    #[arg(long, default_value = "sys", requires = "poke")]
    pub wire: String,
    /// Poke the kernel at once, and then this often
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub timer: Option<Duration>,
    /// What the timer pokes
    #[arg(long, value_name = "CAUSE", default_value = "[%timer ~]", requires = "timer")]
    pub timer_cause: String,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
pub struct Lsp {
    /// The tree that the files inside it import from [default: found for each file]
    pub dir: Option<PathBuf>,
    /// Give up on a file that takes longer than this to compile
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = time)]
    pub check_timeout: Duration,
    /// Use the built-in toolchain, even if there is a checkout
    #[arg(long, conflicts_with = "nockchain")]
    pub built_in: bool,
    /// Compile this file as the standard library
    #[arg(long, value_name = "FILE")]
    pub prelude: Option<PathBuf>,
    /// Ignored; some editors add it
    #[arg(long)]
    pub stdio: bool,
    #[command(flatten)]
    pub cache: CachePlace,
}

#[derive(Args)]
pub struct Bench {
    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub call: Call,
}

#[derive(Args)]
pub struct Profile {
    #[command(flatten)]
    pub profiling: Profiling,
    #[command(subcommand)]
    pub command: Profiled,
}

#[derive(Subcommand)]
pub enum Profiled {
    /// Kick a trap
    Run(Run),
    /// Apply events to a kernel
    Poke(Poke),
}

#[derive(Args)]
pub struct Profiling {
    /// Where the flame graph goes
    #[arg(long, global = true, value_name = "FILE", default_value = "profile.svg")]
    pub flame_graph: PathBuf,
    /// How many arms, and how many lines, to list
    #[arg(long, global = true, value_name = "N", default_value_t = 15)]
    pub top: usize,
    /// Also name the native code for perf, in /tmp/perf-PID.map
    #[arg(long, global = true)]
    pub perf_map: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// What runs the Nock [default: jit]
    #[arg(long, global = true, value_parser = one_of(ENGINES))]
    pub engine: Option<Engine>,
    /// The Nockchain checkout [default: NOCKCHAIN_DIR, else the one that holds the entry]
    #[arg(long, global = true, value_name = "DIR")]
    pub nockchain: Option<PathBuf>,
    /// The most memory to use, such as 512M [default: 3/4 of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<u64>,
    /// Stop the command after this long, such as 500ms or 2m
    #[arg(long, global = true, value_name = "TIME", value_parser = time)]
    pub timeout: Option<Duration>,
    /// Switch off an optimisation, a jet family or a jet
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Run each jet's Nock too, and fail if they differ; or only that of these families and jets
    #[arg(long, global = true, value_name = "NAME", num_args = 0.., require_equals = true, value_delimiter = ',')]
    pub check_jets: Option<Vec<String>>,
    /// Print the work counters, and the hinted arms that ran without a jet
    #[arg(long, global = true)]
    pub stats: bool,
    /// Compile each function on its first call, and print its code at this stage
    #[arg(long, global = true, value_name = "STAGE", value_parser = one_of(STAGES))]
    pub emit: Option<Stage>,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: [(&'static str, T); 3],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |given| {
        choices.iter().find(|(name, _)| *name == given).expect("a possible value").1
    })
}

fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes.map_err(|_| "expected a size such as 512M or 8G")
}

/// A variable that is set to nothing is as good as unset.
fn cache_size(text: &str) -> Result<u64, String> {
    size(if text.is_empty() { USUAL_CACHE_SIZE } else { text })
        .map_err(|expected| format!("{expected}, here or in FLETCH_CACHE_SIZE"))
}

fn host(text: &str) -> Result<IpAddr, &'static str> {
    let address = if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() };
    address.map_err(|_| "expected localhost, or an address such as 0.0.0.0")
}

fn memory(text: &str) -> Result<u64, &'static str> {
    Some(size(text)?).filter(|&bytes| bytes >= LEAST_MEMORY).ok_or("the least is 4M")
}

fn body(text: &str) -> Result<usize, &'static str> {
    Some(size(text)? as usize).filter(|&bytes| bytes <= 1 << 30).ok_or("the most is 1G")
}

fn key(text: &str) -> Result<String, &'static str> {
    let is_key = text.starts_with('/') && text.ends_with(".hoon");
    is_key.then(|| text.into()).ok_or("expected an absolute path that ends in .hoon")
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    (seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|time| !time.is_zero()))
        .ok_or("expected a time above zero, such as 500ms, 30s or 2m")
}
