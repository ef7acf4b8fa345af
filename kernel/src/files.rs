//! Whole files: read within a limit, and written all at once or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The largest file that is read. The largest kernels are a fortieth of this.
pub const MOST_BYTES: u64 = 1 << 30;

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    cause: io::Error,
}

impl FileError {
    /// `path` could not be read.
    pub fn reading(path: &Path, cause: io::Error) -> FileError {
        FileError { action: "read", path: path.into(), cause }
    }

    fn writing(path: &Path, cause: io::Error) -> FileError {
        FileError { action: "write", path: path.into(), cause }
    }
}

/// The contents of `path`.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let read = || {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        if len <= MOST_BYTES {
            // A pipe or a device claims no length.
            let mut bytes = Vec::with_capacity(len as usize);
            if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MOST_BYTES {
                return Ok(bytes);
            }
        }
        Err(io::Error::other("it is larger than the limit of 1 GiB"))
    };
    read().map_err(|cause| FileError::reading(path, cause))
}

/// The contents of a saved state, which may be of any size.
pub fn read_state(path: &Path) -> Result<Vec<u8>, FileError> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::read(path).map_err(|why| FileError::reading(path, why)),
        _ => read(path),
    }
}

/// Replaces `path` by `bytes` in one step, making any directories that it needs.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_with_mode(path, bytes, 0o666)
}

/// The same, for a kernel's state. That may hold keys, so only its owner can read a new file.
pub fn write_state(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_with_mode(path, bytes, 0o600)
}

fn write_with_mode(path: &Path, bytes: &[u8], mode: u32) -> Result<(), FileError> {
    let write = || {
        let permissions = match fs::metadata(path) {
            // Renaming would replace /dev/null itself.
            Ok(old) if !old.is_file() => return fs::write(path, bytes),
            Ok(old) => old.permissions(),
            Err(_) => Permissions::from_mode(mode),
        };
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let directory = path.parent().unwrap_or(&path);
        fs::create_dir_all(directory)?;
        let mut draft = tempfile::Builder::new().permissions(permissions).tempfile_in(directory)?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|cause| FileError::writing(path, cause))
}

/// Fails if [`write()`] surely would, so that a long job need not be run to find out.
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    let check = || {
        let path = std::path::absolute(path)?;
        match path.ancestors().find(|ancestor| ancestor.exists()) {
            Some(directory) if directory != path => tempfile::tempfile_in(directory).map(drop),
            _ => Ok(()),
        }
    };
    check().map_err(|cause| FileError::writing(path, cause))
}

/// An atom's `words` as bytes. Nockchain's tools write jams so: padded to a multiple of eight.
pub fn padded(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
