//! What guards a state against the wrong kernel: a label that says whose it is, and whole copies.

use std::fs;
use std::path::PathBuf;

use super::Store;
use crate::Error;
use crate::directory::{DRAFT_ROOT, Directory, LOG, ROOT};
use crate::disk::DiskFile;
use crate::segment::CHUNK_WORDS;

/// It starts with a dot, so a directory with nothing else in it is still empty.
const LABEL: &str = ".kernel";

impl Store {
    /// Whether [`Store::set_label`] last gave it this `label`.
    pub fn has_label(&self, label: &[u8]) -> bool {
        let read = |file: DiskFile| file.read_exactly(label.len() as u64);
        self.directory.open(LABEL).and_then(read).is_ok_and(|found| found == label)
    }

    /// Durably gives it a `label`, or none. After an error or a power cut, it may have none.
    pub fn set_label(&self, label: Option<&[u8]>) -> Result<(), Error> {
        if self.directory.path.join(LABEL).exists() {
            self.directory.remove(LABEL)?;
        }
        if let Some(label) = label {
            let file = self.directory.create(LABEL)?;
            file.write(0, label).and_then(|()| file.sync())?;
        }
        self.directory.sync()
    }

    /// Durably copies all that was last committed to a new data directory inside this one, and
    /// gives that one's name. No earlier copy is touched.
    pub fn back_up(&self) -> Result<PathBuf, Error> {
        let mut names = (1u64..).map(|number| PathBuf::from(format!("backup-{number}")));
        let is_free = |name: &PathBuf| self.directory.path.join(name).symlink_metadata().is_err();
        let name = names.find(is_free).expect("there is no last number");
        let path = self.directory.path.join(&name);
        let backup = Directory::make(&path, self.root_file.disk.clone())?;
        self.copy_to(&backup).inspect_err(|_| _ = fs::remove_dir_all(&path))?;
        Ok(name)
    }

    /// As when a store is created, the root gets its name last.
    fn copy_to(&self, backup: &Directory) -> Result<(), Error> {
        copy(&self.root_file, &backup.create(DRAFT_ROOT)?)?;
        backup.sync()?;
        for name in [LOG.into(), self.code.name(), self.arena.name()] {
            copy(&self.directory.open(&name)?, &backup.create(&name)?)?;
        }
        backup.sync()?;
        backup.rename(DRAFT_ROOT, ROOT)?;
        backup.sync()
    }
}

fn copy(from: &DiskFile, to: &DiskFile) -> Result<(), Error> {
    let (len, mut buffer) = (from.len()?, vec![0; CHUNK_WORDS * 8]);
    for offset in (0..len).step_by(buffer.len()) {
        let size = buffer.len().min((len - offset) as usize);
        from.read(offset, &mut buffer[..size])?;
        to.write(offset, &buffer[..size])?;
    }
    to.sync()
}
