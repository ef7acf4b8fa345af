//! The one seam for I/O, and the files that go through it.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::error::doing;

/// Every read, write and sync of a data directory. Each default does the real thing, and a test
/// overrides them to count, fail or forget. Each `path` is that of the `file` beside it.
#[allow(unused_variables)]
pub trait Disk: Send + Sync {
    /// Makes an empty file to read and write, which must not exist. It is private, since a state
    /// may hold keys.
    fn create(&self, path: &Path) -> io::Result<File> {
        File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
    }

    /// Fills `bytes` from `offset` on.
    fn read(&self, path: &Path, file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        file.read_exact_at(bytes, offset)
    }

    /// Writes all of `bytes` at `offset`.
    fn write(&self, path: &Path, file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    /// Cuts a file short.
    fn truncate(&self, path: &Path, file: &File, len: u64) -> io::Result<()> {
        file.set_len(len)
    }

    /// Makes a file's contents and length durable.
    fn sync(&self, path: &Path, file: &File) -> io::Result<()> {
        file.sync_data()
    }

    /// Makes a directory's entries durable.
    fn sync_directory(&self, path: &Path) -> io::Result<()> {
        File::open(path)?.sync_all()
    }

    /// Gives a file another name in the same directory.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    /// Removes a file's name.
    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }
}

/// The real disk.
pub struct SystemDisk;

impl Disk for SystemDisk {}

/// An open file, whose errors say which it is.
pub(crate) struct DiskFile {
    pub disk: Arc<dyn Disk>,
    pub path: PathBuf,
    pub file: File,
}

impl DiskFile {
    pub fn len(&self) -> Result<u64, Error> {
        Ok(self.file.metadata().map_err(doing("read", &self.path))?.len())
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.disk.read(&self.path, &self.file, offset, bytes).map_err(doing("read", &self.path))
    }

    /// The whole file, which must be `len` bytes long.
    pub fn read_exactly(&self, len: u64) -> Result<Vec<u8>, Error> {
        match self.len()? {
            found if found != len => Err(self.wrong_length(found, len)),
            _ => {
                let mut bytes = vec![0; len as usize];
                self.read(0, &mut bytes).map(|()| bytes)
            }
        }
    }

    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        self.disk.write(&self.path, &self.file, offset, bytes).map_err(doing("write", &self.path))
    }

    pub fn truncate(&self, len: u64) -> Result<(), Error> {
        self.disk.truncate(&self.path, &self.file, len).map_err(doing("truncate", &self.path))
    }

    pub fn sync(&self) -> Result<(), Error> {
        let sync =
            || match self.disk.sync(&self.path, &self.file).and_then(|()| self.file.metadata())? {
                synced if synced.nlink() == 0 => Err(io::Error::other("it has been deleted")),
                _ => Ok(()),
            };
        sync().map_err(doing("sync", &self.path))
    }

    pub fn damaged(&self, problem: impl Into<String>) -> Error {
        Error::Damaged(self.path.clone(), problem.into())
    }

    pub fn wrong_length(&self, found: u64, len: u64) -> Error {
        self.damaged(format!("it has {found} bytes, and should have {len}"))
    }
}
