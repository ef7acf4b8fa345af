//! The Hoon that needs a Nockchain checkout, and what it must give. The benchmarks use it too.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Mutex;

use fletch::Checkout;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// The checkout in `NOCKCHAIN_DIR`.
pub fn checkout() -> Checkout {
    let root =
        std::env::var_os("NOCKCHAIN_DIR").expect("set NOCKCHAIN_DIR to a Nockchain checkout");
    Checkout::open(root.as_ref()).unwrap_or_else(|error| panic!("NOCKCHAIN_DIR: {error}"))
}

/// The binary under test, with a cache that is not the user's.
pub fn fletch() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fletch"));
    command.env("FLETCH_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

/// A file of this repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A line of a table, by column name.
pub type Row = HashMap<String, String>;

/// The rows of a tab-separated file of this repository.
pub fn table(path: &str) -> Vec<Row> {
    let text = fs::read_to_string(in_repository(path)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let columns = lines.next().expect("a header");
    lines.map(|cells| columns.clone().zip(cells).collect()).collect()
}

/// The rows of the workloads' table.
pub fn workloads() -> Vec<Row> {
    table("benches/workloads/expected.tsv")
}

/// The rows of the table of programs that have no recorded peer.
pub fn unseen() -> Vec<Row> {
    table("benches/unseen/expected.tsv")
}

/// The rows of the table of Nockchain's own builds.
pub fn builds() -> Vec<Row> {
    table("benches/builds.tsv")
}

/// The jam of Nockchain's kernel of that `name` in [`builds`], which the native compiler builds once
/// in each process.
pub fn kernel(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("jam");
    let mut built = BUILT.lock().expect("another test failed to build a kernel");
    if built.insert(path.clone()) {
        let row = builds().into_iter().find(|row| row["name"] == name).expect("no such kernel");
        let mut build = Build::nockchain(&row).natively(&[]);
        build.run().unwrap_or_else(|log| panic!("{log}"));
        fletch_kernel::files::write(&path, &fs::read(build.output()).unwrap()).unwrap();
    }
    path
}

/// The rows of the table of Roswell's jobs.
pub fn roswell_jobs() -> Vec<Row> {
    table("benches/roswell.tsv")
}

/// The command that runs a row of [`roswell_jobs`].
pub fn roswell(job: &Row) -> Command {
    let mut command = fletch();
    command.arg("poke").arg(kernel("roswell")).arg(&job["cause"]);
    command
}

/// Checks how `job` ended against its row, and gives the names of the tests that failed.
pub fn check_roswell(job: &Row, status: ExitStatus, log: &str) -> Vec<String> {
    let named =
        |verdict| log.lines().filter_map(move |line| Some(line.strip_prefix(verdict)?.trim()));
    let ending = (status.code().map(|code| code.to_string()), named("OK ").count().to_string());
    assert_eq!(
        ending,
        (Some(job["exit"].clone()), job["passing"].clone()),
        "{}: {log}",
        job["name"]
    );
    named("FAILED ").chain(named("CRASHED ")).map(String::from).collect()
}

/// Roswell's recorded proof of that `version`.
pub fn proof(version: u64) -> PathBuf {
    checkout().root().join(format!("crates/roswell/tests/fixtures/proof-v{version}-len1.jam"))
}

/// One run of `fletch hoonc` or `fletch build`, with a scratch directory for its tree and output.
pub struct Build {
    /// The command, to which more flags may be added.
    pub command: Command,
    scratch: TempDir,
}

impl Build {
    /// An arbitrary build of a tree that holds only `source`, at `key`.
    pub fn alone(source: &Path, key: &str) -> Build {
        let mut build = Build::new();
        let tree = build.scratch.path().join("tree");
        let entry = tree.join(key);
        fs::create_dir_all(entry.parent().unwrap()).unwrap();
        fs::copy(source, &entry).unwrap();
        build.command.arg("--arbitrary").args([entry, tree]);
        build
    }

    /// The build of the program `name` in a `folder` of `benches`.
    pub fn benchmark(folder: &str, name: &str) -> Build {
        let key = format!("{folder}/{name}.hoon");
        Build::alone(&in_repository("benches").join(&key), &key)
    }

    /// The build that a row of [`builds`] has the digest of.
    pub fn nockchain(row: &Row) -> Build {
        let tree = checkout().root().join("hoon");
        let entry = tree.join(&row["entry"]);
        if row["mode"] == "standard" {
            return Build::in_tree(&entry, &tree);
        }
        let mut build = Build::alone(&entry, &row["entry"]);
        build.command.args(row["name"].ends_with("text-prelude").then_some("--no-prewarm"));
        build
    }

    /// The build of the kernel `entry` in `tree`.
    pub fn in_tree(entry: &Path, tree: &Path) -> Build {
        let mut build = Build::new();
        build.command.args([entry, tree]);
        build
    }

    /// The same build by the native compiler, with more `flags`.
    pub fn natively(self, flags: &[&str]) -> Build {
        let mut command = fletch();
        for arg in self.command.get_args() {
            match arg.to_str() {
                Some("hoonc") => command.arg("build"),
                Some("--no-prewarm") => command.arg("--prelude").arg(checkout().prelude()),
                _ => command.arg(arg),
            };
        }
        command.args(flags);
        Build { command, ..self }
    }

    fn new() -> Build {
        let (mut command, scratch) = (fletch(), TempDir::new().unwrap());
        command.args(["hoonc", "--nockchain"]).arg(checkout().root());
        command.arg("--output").arg(scratch.path());
        Build { command, scratch }
    }

    /// Runs the command, and gives its log as the error if it exits with status 1.
    pub fn run(&mut self) -> Result<(), String> {
        let output = self.command.output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(0) => Ok(()),
            Some(1) => Err(log),
            _ => panic!("{:?} ended with {}:\n{log}", self.command, output.status),
        }
    }

    /// Where the jam is written.
    pub fn output(&self) -> PathBuf {
        self.scratch.path().join("out.jam")
    }

    /// The SHA-256 of the output, in hexadecimal.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        std::io::copy(&mut fs::File::open(self.output()).unwrap(), &mut hash).unwrap();
        format!("{:x}", hash.finalize())
    }
}
