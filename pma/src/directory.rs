//! A data directory that this process holds, and the names in it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::DiskFile;
use crate::error::doing;
use crate::format::Kind;
use crate::{Disk, Error};

pub(crate) const ROOT: &str = "root";
/// Is made first and renamed last, so it marks a directory whose making was cut short.
pub(crate) const DRAFT_ROOT: &str = "root.new";
pub(crate) const LOG: &str = "log";
pub(crate) const MARKS: &str = "marks";

pub(crate) fn segment_name(kind: Kind, generation: u64) -> String {
    format!("{}-{generation}", if kind == Kind::Code { "code" } else { "arena" })
}

/// Whether a store could have made a file of this name.
pub(crate) fn is_ours(name: &str) -> bool {
    match name.split_once('-') {
        Some(("code" | "arena", generation)) => generation.parse::<u64>().is_ok(),
        _ => [ROOT, DRAFT_ROOT, LOG, MARKS].contains(&name),
    }
}

pub(crate) struct Directory {
    disk: Arc<dyn Disk>,
    pub path: PathBuf,
    lock: File,
}

impl Directory {
    pub fn hold(path: &Path, disk: Arc<dyn Disk>) -> Result<Directory, Error> {
        let lock = File::open(path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::Vacant(path.into()),
            _ => doing("open", path)(cause),
        })?;
        lock.try_lock().map_err(|refusal| match refusal {
            TryLockError::WouldBlock => Error::InUse(path.into()),
            TryLockError::Error(cause) => doing("lock", path)(cause),
        })?;
        // The host may change its working directory while the kernel runs.
        let path = std::path::absolute(path).map_err(doing("open", path))?;
        Ok(Directory { disk, path, lock })
    }

    /// Makes the directory, and any above it, durably.
    pub fn make(path: &Path, disk: Arc<dyn Disk>) -> Result<Directory, Error> {
        let whole = std::path::absolute(path).map_err(doing("create", path))?;
        let missing = whole.ancestors().take_while(|ancestor| !ancestor.exists()).count();
        fs::create_dir_all(path).map_err(doing("create", path))?;
        for parent in whole.ancestors().skip(1).take(missing) {
            disk.sync_directory(parent).map_err(doing("sync", parent))?;
        }
        Directory::hold(path, disk)
    }

    /// Whether there is a root. If not, there must be nothing else that anyone could want.
    pub fn has_root(&self) -> Result<bool, Error> {
        let names = self.names()?;
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let is_harmless = |name: &str| {
            name.starts_with('.') || name == "lost+found" || (has(DRAFT_ROOT) && is_ours(name))
        };
        match names.iter().find(|name| !is_harmless(name)) {
            _ if has(ROOT) => Ok(true),
            None => Ok(false),
            Some(name) if name.starts_with("arena-") && is_ours(name) => {
                Err(Error::Damaged(self.path.clone(), "its root is missing".into()))
            }
            Some(name) => Err(Error::Foreign(self.path.clone(), name.clone())),
        }
    }

    pub fn open(&self, name: &str) -> Result<DiskFile, Error> {
        self.open_with(name, File::options().read(true))
    }

    pub fn open_to_write(&self, name: &str) -> Result<DiskFile, Error> {
        self.open_with(name, File::options().read(true).write(true))
    }

    fn open_with(&self, name: &str, access: &OpenOptions) -> Result<DiskFile, Error> {
        let path = self.path.join(name);
        let file = access.open(&path).map_err(doing("open", &path))?;
        Ok(DiskFile { disk: self.disk.clone(), path, file })
    }

    pub fn create(&self, name: &str) -> Result<DiskFile, Error> {
        let path = self.path.join(name);
        let file = self.disk.create(&path).map_err(doing("create", &path))?;
        Ok(DiskFile { disk: self.disk.clone(), path, file })
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<(), Error> {
        let from = self.path.join(from);
        self.disk.rename(&from, &self.path.join(to)).map_err(doing("rename", &from))
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        self.disk.remove(&path).map_err(doing("remove", &path))
    }

    /// Removes the files that a store could have made, other than the `kept` ones.
    pub fn remove_all_but(&self, kept: &[&str]) -> Result<(), Error> {
        let mut strays = self.names()?;
        strays.retain(|name| is_ours(name) && !kept.contains(&name.as_str()));
        strays.iter().try_for_each(|name| self.remove(name))
    }

    pub fn sync(&self) -> Result<(), Error> {
        self.disk.sync_directory(&self.path).map_err(doing("sync", &self.path))
    }

    fn names(&self) -> Result<Vec<String>, Error> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        let names = fs::read_dir(&self.path)
            .and_then(|entries| entries.map(|entry| entry.map(name)).collect());
        let mut names: Vec<String> = names.map_err(doing("list", &self.path))?;
        names.sort();
        Ok(names)
    }
}

impl Drop for Directory {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned has a copy of the descriptor.
        _ = self.lock.unlock();
    }
}
