//! The kernel in `ledger.hoon`, and ways to talk to a kernel in text.

use std::sync::LazyLock;

use fletch::{Compiler, Directory, KernelError, Mode, Origin};
use fletch_kernel::{Kernel, Poke};

const SOURCE: &str = include_str!("ledger.hoon");

/// Two kernels whose `+load` stamps the state with their number, and one whose `+load` crashes.
pub static EDITIONS: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let compiler = Compiler::default();
    let toolchain = compiler.toolchain(&Origin::BuiltIn, None).unwrap();
    ["++  edition  1", "++  edition  2", "++  edition  `@ud`~|('cannot load' !!)"].map(|arm| {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("ledger.hoon");
        std::fs::write(&path, SOURCE.replace("++  edition  1", arm)).unwrap();
        let tree = Directory::open(directory.path()).unwrap();
        let entries = [tree.entry(&path, None).unwrap()];
        let built = compiler.build(&toolchain, &tree, &entries, Mode::Standard);
        built.unwrap_or_else(|error| panic!("{error}")).remove(0).jam
    })
});

pub trait Talk {
    /// Applies an event whose time and entropy depend only on its number.
    fn tell(&mut self, cause: &str) -> Result<(), KernelError>;

    /// Syncs and reclaims, as a host does after a batch.
    fn settle(&mut self) -> Result<(), KernelError>;

    /// The value at `path`, as text.
    fn ask(&mut self, path: &str) -> String;

    /// The kernel's hash, its event number and its state, as one file.
    fn exported(&mut self) -> Vec<u8>;
}

impl Talk for Kernel {
    fn tell(&mut self, cause: &str) -> Result<(), KernelError> {
        let (wire, cause) =
            (Poke::wire(self.heap(), "sys", &[])?, self.heap().parse(cause).unwrap());
        let (now, entropy) = (u128::from(self.event()) << 70, !self.event());
        self.poke(Poke { wire, cause, now, entropy }).map(drop)
    }

    #[allow(unsafe_code)]
    fn settle(&mut self) -> Result<(), KernelError> {
        self.sync()?;
        // SAFETY: these methods hand out no noun.
        unsafe { self.reclaim() }
    }

    fn ask(&mut self, path: &str) -> String {
        let answer = self.peek(self.heap().parse(path).unwrap()).unwrap();
        let [_, _, value] = self.heap().fields(answer).expect("the path has a value");
        self.heap().print(value, 200).text
    }

    fn exported(&mut self) -> Vec<u8> {
        let mut file = Vec::new();
        self.export(&mut file).unwrap();
        file
    }
}
