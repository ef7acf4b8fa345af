//! The commands, end to end, on Nock and Hoon written here. Nothing needs a Nockchain checkout.

mod budgets;
mod building;
mod caching;
mod data_dirs;
mod hoon;
mod hoonc;
mod kernels;
mod limits;
mod manual;
mod profiling;
mod programs;
#[path = "../common/server.rs"]
mod server;
mod serving;
mod terminal;
mod tools;
mod traces;
mod usage;
mod watching;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use fletch_noun::Heap;
use tempfile::TempDir;

const ENGINES: [&str; 3] = ["reference", "bytecode", "jit"];

const DECREMENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/decrement.nock");
const RANGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/range.nock");
const COUNTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/counter.nock");
const SERVANT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/common/servant.hoon");
const PUPPET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/puppet.nock");

/// A formula that loops for ever in constant space.
const LOOP: &str = "[8 [1 9 2 0 1] 9 2 0 1]";
/// A formula that recurses for ever.
const RECURSION: &str = "[8 [1 4 9 2 0 1] 9 2 0 1]";

/// A directory to run commands in.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Scratch {
        Scratch(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fletch"));
        command.args(args).current_dir(self.0.path()).env_remove("NOCKCHAIN_DIR");
        command.env("FLETCH_CACHE_DIR", self.path("cache")).env_remove("FLETCH_CACHE_SIZE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn spawn(&self, args: &[&str]) -> Child {
        self.command(args).spawn().unwrap()
    }

    fn fletch(&self, args: &[&str]) -> Ran {
        Ran::of(self.spawn(args))
    }

    /// Runs a command that files' modes bind even if the user is root: it gets no capabilities.
    #[allow(unsafe_code)]
    fn unprivileged(&self, args: &[&str]) -> Ran {
        // SAFETY: these calls take only numbers.
        let renounce = || match unsafe {
            libc::geteuid() != 0
                || libc::prctl(libc::PR_SET_SECUREBITS, libc::SECBIT_NOROOT as libc::c_ulong) == 0
        } {
            true => Ok(()),
            false => Err(std::io::Error::last_os_error()),
        };
        let mut command = self.command(args);
        // SAFETY: `renounce` neither allocates nor locks.
        Ran::of(unsafe { command.pre_exec(renounce) }.spawn().unwrap())
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    fn feed(&self, args: &[&str], input: &str) -> Ran {
        let mut child = self.spawn(args);
        let (mut pipe, input) = (child.stdin.take().unwrap(), input.to_owned());
        std::thread::spawn(move || pipe.write_all(input.as_bytes()));
        Ran::of(child)
    }

    fn on_each_engine(&self, args: &[&str]) -> [Ran; 3] {
        ENGINES.map(|engine| self.fletch(&[args, &["--engine", engine]].concat()))
    }
}

fn fletch(args: &[&str]) -> Ran {
    Scratch::new().fletch(args)
}

fn on_each_engine(args: &[&str]) -> [Ran; 3] {
    Scratch::new().on_each_engine(args)
}

/// A command that has exited, and not by a signal.
#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    log: String,
}

impl Ran {
    fn of(child: Child) -> Ran {
        let output = child.wait_with_output().unwrap();
        let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let status = output.status.code().unwrap_or_else(|| panic!("{}: {log}", output.status));
        Ran { status, out, log }
    }

    /// Asserts the status, and that the lines printed are these nouns.
    #[track_caller]
    fn ends(&self, status: i32, nouns: &[&str]) {
        let heap = Heap::new(1 << 30).unwrap();
        let plain = |text: &&str| heap.print(heap.parse(text).unwrap(), usize::MAX).text + "\n";
        let out: String = nouns.iter().map(plain).collect();
        assert_eq!((self.status, &self.out), (status, &out), "{}", self.log);
    }

    #[track_caller]
    fn gives(&self, noun: &str) {
        self.ends(0, &[noun]);
    }

    #[track_caller]
    fn says(&self, words: &str) {
        assert!(self.log.contains(words), "no {words:?} in:\n{}", self.log);
    }

    #[track_caller]
    fn fails(&self, words: &str) {
        self.ends(1, &[]);
        self.says(words);
    }
}

/// The padded jam of the noun that `text` spells.
fn jam(text: &str) -> Vec<u8> {
    let heap = Heap::new(1 << 30).unwrap();
    fletch_kernel::files::padded(&heap.jam(heap.parse(text).unwrap()).unwrap())
}
