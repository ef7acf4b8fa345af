//! A directory of things that were built, each under the digest of all that it was built from.
//!
//! An entry is its payload, its whole key, and a checksum of both. It is renamed into place and
//! checked whenever it is read, so nothing needs a lock or a sync: whatever a kill, a power cut or
//! another build leaves behind is either right or a miss, and a miss is written afresh.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::SystemTime;

use blake3::{Hasher, OUT_LEN};

const ENTRY_SUFFIX: &str = ".fletch";
const DRAFT_SUFFIX: &str = ".fletch-draft";

/// Listing the entries takes longer than a small build. So it is done about this often in writing as
/// many bytes as the bound, by lot, which needs no count that builds would have to share.
const TRIMS_PER_BOUND: u64 = 256;

/// A trim leaves this fraction of the bound free. The next comes too late once in e^16 times.
const SPARE_FRACTION: u64 = 16;

/// Tells this compiler from any other, even between releases.
static COMPILER: LazyLock<String> = LazyLock::new(|| {
    let program = std::env::current_exe().ok();
    let file = program.as_ref().and_then(|path| path.metadata().ok());
    let stamp = file.map(|file| (file.len(), file.modified().ok()));
    format!("{} {program:?} {stamp:?}", env!("CARGO_PKG_VERSION"))
});

/// The BLAKE3 digest of everything that a result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u8; OUT_LEN]);

impl Key {
    /// The key of a `kind` of result that this compiler makes from `parts`.
    pub fn new(kind: &str, parts: &[&[u8]]) -> Key {
        let mut hasher = Hasher::new();
        for part in [COMPILER.as_bytes(), kind.as_bytes()].iter().chain(parts) {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        Key(hasher.finalize().into())
    }

    /// The digest, as a part of another key.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// What a cache holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// How many entries, with any that a kill left unfinished.
    pub entries: usize,
    /// Their size.
    pub bytes: u64,
}

/// The build cache.
#[derive(Clone, Debug)]
pub struct Cache {
    directory: PathBuf,
    most_bytes: u64,
    name_mask: u64,
    is_due: Arc<AtomicBool>,
    trouble: Arc<Mutex<Option<io::Error>>>,
}

impl Cache {
    /// The cache in `directory`, which is made when it is first written to.
    pub fn new(directory: PathBuf, most_bytes: u64) -> Cache {
        let (is_due, trouble) = Default::default();
        Cache { directory, most_bytes, name_mask: u64::MAX, is_due, trouble }
    }

    /// The same, with only eight names for its entries, so that their keys collide.
    #[doc(hidden)]
    pub fn with_weak_names(self) -> Cache {
        Cache { name_mask: 7, ..self }
    }

    /// Where it is.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The size that [`Cache::trim`] keeps it to.
    pub fn most_bytes(&self) -> u64 {
        self.most_bytes
    }

    /// What was put under `key`, if it is still there and whole.
    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.path(key)).ok()?, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        let (rest, sum) = bytes.split_last_chunk::<OUT_LEN>()?;
        let payload = rest.strip_suffix(key.bytes())?;
        if checksum(key, payload) != *sum {
            return None;
        }
        // This marks it as recently used. A cache that is only readable works without.
        _ = file.set_modified(SystemTime::now());
        bytes.truncate(payload.len());
        Some(bytes)
    }

    /// Keeps `payload` under `key`. A failure fails no build: [`Cache::trim`] reports it.
    pub fn put(&self, key: Key, payload: &[u8]) {
        let lot = u64::from_le_bytes(*key.0.last_chunk().expect("a key is longer"));
        let bytes = (payload.len() + 2 * OUT_LEN) as u64;
        let is_drawn = lot % (self.most_bytes / TRIMS_PER_BOUND + 1) < bytes;
        self.is_due.fetch_or(is_drawn, Ordering::Relaxed);
        let write = || {
            fs::create_dir_all(&self.directory)?;
            let mut draft =
                tempfile::Builder::new().suffix(DRAFT_SUFFIX).tempfile_in(&self.directory)?;
            draft.write_all(payload)?;
            draft.write_all(&[key.0, checksum(key, payload)].concat())?;
            // Another build may have trimmed the draft away.
            unless_gone(draft.persist(self.path(key)).map_err(|failed| failed.error))
        };
        if let Err(error) = write() {
            *self.trouble.lock().expect("no holder panics") = Some(error);
        }
    }

    /// If enough has been put, removes the entries that were used longest ago until the rest fit well
    /// inside the bound. Fails if that does, or if an earlier [`Cache::put`] did.
    pub fn trim(&self) -> io::Result<()> {
        if self.is_due.swap(false, Ordering::Relaxed) {
            self.shrink_to(self.most_bytes - self.most_bytes / SPARE_FRACTION)?;
        }
        self.trouble.lock().expect("no holder panics").take().map_or(Ok(()), Err)
    }

    /// Removes every entry and no other file, and gives what there was.
    pub fn clean(&self) -> io::Result<Usage> {
        let usage = self.usage()?;
        self.entries()?.iter().try_for_each(|entry| unless_gone(fs::remove_file(&entry.path)))?;
        Ok(usage)
    }

    /// What it holds now.
    pub fn usage(&self) -> io::Result<Usage> {
        let entries = self.entries()?;
        Ok(Usage { entries: entries.len(), bytes: entries.iter().map(|entry| entry.bytes).sum() })
    }

    fn shrink_to(&self, most_bytes: u64) -> io::Result<()> {
        let (mut entries, mut kept) = (self.entries()?, 0);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        for entry in entries {
            if kept + entry.bytes <= most_bytes {
                kept += entry.bytes;
            } else {
                unless_gone(fs::remove_file(entry.path))?;
            }
        }
        Ok(())
    }

    fn entries(&self) -> io::Result<Vec<Entry>> {
        let listing = match fs::read_dir(&self.directory) {
            Ok(listing) => listing,
            error => return unless_gone(error).map(|()| Vec::new()),
        };
        let entry = |found: fs::DirEntry| {
            let name = found.file_name().into_string().ok()?;
            let is_ours = name.ends_with(ENTRY_SUFFIX) || name.ends_with(DRAFT_SUFFIX);
            let file = found.metadata().ok().filter(|file| is_ours && file.is_file())?;
            Some(Entry { path: found.path(), bytes: file.len(), used: file.modified().ok()? })
        };
        listing.filter_map(|found| found.map(entry).transpose()).collect()
    }

    fn path(&self, key: Key) -> PathBuf {
        let name = u64::from_le_bytes(*key.0.first_chunk().expect("a key is longer"));
        self.directory.join(format!("{:016x}{ENTRY_SUFFIX}", name & self.name_mask))
    }
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    used: SystemTime,
}

fn checksum(key: Key, payload: &[u8]) -> [u8; OUT_LEN] {
    blake3::keyed_hash(&key.0, payload).into()
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_entries_keep_to_the_bound_and_are_seldom_listed() {
        let directory = tempfile::tempdir().unwrap();
        let (cache, mut rng) =
            (Cache::new(directory.path().into(), 4 << 20), fastrand::Rng::with_seed(1));
        let mut trims = 0;
        for written in 0..1200 {
            let key = Key(std::array::from_fn(|_| rng.u8(..)));
            cache.put(key, &vec![0; if written < 30 { 128 << 10 } else { 500 }]);
            trims += usize::from(written >= 30 && cache.is_due.load(Ordering::Relaxed));
            cache.trim().unwrap();
            assert!(written % 50 != 0 || cache.usage().unwrap().bytes <= cache.most_bytes());
        }
        assert!((10..100).contains(&trims), "{trims}");
    }
}
