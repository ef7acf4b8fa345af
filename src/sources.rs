//! The files of one build, gathered as hoonc gathers them: all at once.

use std::collections::BTreeMap;
use std::path::Path;

use fletch_compiler::build::{clean, defect};
use fletch_kernel::files;

use crate::directory::{has_extension, in_key};
use crate::{Directory, Error};

/// An entry file and the whole tree that it imports from, each by its key.
#[derive(Clone, Debug)]
pub struct Sources {
    pub(crate) entry_key: String,
    pub(crate) entry: Vec<u8>,
    pub(crate) others: BTreeMap<String, Vec<u8>>,
}

impl Sources {
    /// The file `entry`, with nothing to import, under `key`.
    pub fn single(entry: &Path, key: &str) -> Result<Sources, Error> {
        Sources::alone(&Directory::beside(entry), entry, Some(key))
    }

    /// The file `entry`, and all that hoonc would take from `tree`.
    pub fn tree(entry: &Path, tree: &Path) -> Result<Sources, Error> {
        let directory = Directory::open(tree)?;
        let mut sources = Sources::alone(&directory, entry, None)?;
        let own_key = directory.key(entry).ok();
        for key in directory.walk() {
            let key = key.map_err(|error| Error::invalid(tree, error))?;
            let path = directory.path(&key);
            if Some(&key) == own_key.as_ref() {
                continue;
            }
            if !key.chars().all(in_key) {
                return Err(Error::invalid(&path, "hoonc allows only a-z 0-9 - . ~ _ in a path"));
            }
            let is_hoon = has_extension(&path, "hoon");
            let contents = if is_hoon { read_hoon(&path)? } else { files::read(&path)? };
            sources.others.insert(key, contents);
        }
        Ok(sources)
    }

    fn alone(directory: &Directory, path: &Path, key: Option<&str>) -> Result<Sources, Error> {
        let entry = directory.entry(path, key)?;
        let text = sound(path, &entry.text)?;
        Ok(Sources { entry_key: entry.key, entry: text, others: BTreeMap::new() })
    }
}

pub(crate) fn read_hoon(path: &Path) -> Result<Vec<u8>, Error> {
    sound(path, &files::read(path)?)
}

/// The clean text of a Hoon file, unless hoonc would hang on it or could not show its fault.
fn sound(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let text = clean(bytes);
    defect(&text).map_or(Ok(text), |problem| Err(Error::invalid(path, problem)))
}
