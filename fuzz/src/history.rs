//! A data directory whose true history is known, and the ways in which a disk may spoil it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use fletch_kernel::{Kernel, Poke, Setup};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Config, Engine};
use tempfile::TempDir;

pub const SECTOR: usize = 512;

/// The events up to this one are in the arena.
pub const COMMITTED: u64 = 6;
/// The last event of each batch in the log.
pub const BATCH_ENDS: [u64; 4] = [7, 10, 11, LAST];
pub const LAST: u64 = 13;

/// A kernel whose state is the list of its causes, newest first.
pub static KERNEL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let [load, poke] = ["10 [6 0 6] 0 7", "[1 0] 10 [6 [0 223] 0 30] 0 7"]
        .map(|body| format!("[[1 {body}] [1 0] 0 1]"));
    let heap = Heap::new(1 << 24).unwrap();
    let trap = heap.parse(&format!("[[1 [{load} [0 0] [0 0] {poke}] 0 0] 0]")).unwrap();
    bytemuck::cast_slice(&heap.jam(trap).unwrap()).into()
});

pub fn setup() -> Setup {
    let config = || Config { engine: Engine::Bytecode, memory: 64 << 20, ..Config::default() };
    let mut setup = Setup { replay_time: Duration::MAX, ..Setup::new(config) };
    setup.storage.log_bytes = 16 * SECTOR as u32;
    setup
}

/// Some causes fill several sectors.
fn cause(heap: &Heap, event: u64) -> Noun {
    let text = "x".repeat([3, 20, 700, 0][event as usize % 4]);
    heap.parse(&format!("[{event} '{text}' /a/path]")).unwrap()
}

/// Asserts that `kernel` has the state that its event number should have.
pub fn assert_true(kernel: &Kernel) {
    let heap = kernel.heap();
    let causes = Vec::from_iter((1..=kernel.event()).rev().map(|event| cause(heap, event)));
    assert!(heap.equal(kernel.state().unwrap(), heap.list(&causes).unwrap()), "a wrong state");
}

/// A directory's files, by name.
#[derive(Clone, PartialEq)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn read(directory: &Path) -> Files {
        let entries = fs::read_dir(directory).unwrap().map(Result::unwrap);
        let file = |it: fs::DirEntry| (it.file_name().into_string().unwrap(), fs::read(it.path()));
        Files(entries.map(file).map(|(name, bytes)| (name, bytes.unwrap())).collect())
    }

    pub fn write(&self) -> TempDir {
        let directory = tempfile::tempdir().unwrap();
        self.0.iter().for_each(|(name, it)| fs::write(directory.path().join(name), it).unwrap());
        directory
    }

    pub fn file(&mut self, name: &str) -> &mut Vec<u8> {
        self.0.get_mut(name).unwrap()
    }
}

/// The directory just before its last commit, and at the end.
pub static STAGES: LazyLock<[Files; 2]> = LazyLock::new(|| {
    let directory = tempfile::tempdir().unwrap();
    let live = |ends: &[u64]| {
        let mut kernel = Kernel::open(setup(), Some(&KERNEL), directory.path()).unwrap();
        for event in kernel.event() + 1..=ends[ends.len() - 1] {
            let cause = cause(kernel.heap(), event);
            kernel.poke(Poke { wire: Noun::ZERO, cause, now: 0, entropy: 0 }).unwrap();
            if ends.contains(&event) {
                kernel.sync().unwrap();
            }
        }
        (Files::read(directory.path()), kernel)
    };
    let (earlier, kernel) = live(&[1, 2, 3, COMMITTED]);
    kernel.close().unwrap();
    [earlier, live(&BATCH_ENDS).0]
});

/// One accident to a file.
pub type Accident = [u8; 4];

/// Changes `bytes`, which were once `earlier`. Tells whether that was to lose a write, which is
/// the one accident that leaves every checksum right.
pub fn spoil(bytes: &mut Vec<u8>, earlier: &[u8], [kind, low, high, value]: Accident) -> bool {
    let Some(at) = usize::from(u16::from_le_bytes([low, high])).checked_rem(bytes.len()) else {
        return false;
    };
    let (len, start) = (bytes.len(), at / SECTOR * SECTOR);
    let sector = start..len.min(start + SECTOR);
    match kind % 16 {
        0 => bytes.truncate(at),
        1 => bytes.resize(len + at, value),
        2 => bytes[sector].fill(value),
        3 => bytes.copy_within(sector, (usize::from(value) * SECTOR).min(start)),
        4 => bytes[at..len.min(at + 8)].fill(value),
        5 => bytes[at] = bytes[at].wrapping_add(value),
        6 | 7 if sector.end <= earlier.len() => {
            bytes[sector.clone()].copy_from_slice(&earlier[sector]);
            return true;
        }
        // The fields are at the start of a sector.
        8..12 => bytes[start + at % 24 % sector.len()] ^= value,
        _ => bytes[at] ^= value,
    }
    false
}

/// Gives `sector` the checksum that it would have if it had been written so.
pub fn forge(sector: &mut [u8], context: &[u8]) {
    let (contents, checksum) = sector.split_at_mut(SECTOR - 4);
    checksum.copy_from_slice(&crc32fast::hash(&[context, contents].concat()).to_le_bytes());
}
