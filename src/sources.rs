//! The files of one build, gathered and named as hoonc does.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use fletch_kernel::files::{self, FileError};
use walkdir::{DirEntry, WalkDir};

use crate::Error;

const SKIPPED_DIRECTORIES: [&str; 4] = ["packages", "node_modules", ".git", "target"];
const EXTENSIONS: [&str; 10] =
    ["hoon", "jock", "txt", "jam", "html", "css", "js", "jpg", "png", "gif"];

/// An entry file and the tree that it imports from. A file's key is its path inside the tree, such
/// as `/common/zeke.hoon`. Keys are part of what is built.
#[derive(Clone, Debug)]
pub struct Sources {
    pub(crate) entry_key: String,
    pub(crate) entry: Vec<u8>,
    pub(crate) others: BTreeMap<String, Vec<u8>>,
}

impl Sources {
    /// The file `entry`, with nothing to import, under `key`.
    pub fn single(entry: &Path, key: &str) -> Result<Sources, Error> {
        if !has_extension(entry, "hoon") {
            return Err(Error::invalid(entry, "the name of a Hoon file must end in .hoon"));
        }
        // The compiler crashes on any other character, and the entry's name is ours to choose.
        let entry_key = key.replace(|c: char| !in_key(c.to_ascii_lowercase()), "-");
        Ok(Sources { entry_key, entry: read_hoon(entry)?, others: BTreeMap::new() })
    }

    /// The file `entry`, and all that hoonc would take from `tree`. An entry outside the tree is
    /// keyed by its absolute path.
    pub fn tree(entry: &Path, tree: &Path) -> Result<Sources, Error> {
        let unreadable = |path| move |cause| FileError::reading(path, cause);
        tree.read_dir().map_err(unreadable(tree))?;
        let key = entry_key(entry, tree).map_err(unreadable(entry))?;
        let mut sources = Sources::single(entry, &key)?;
        let wanted = |found: &DirEntry| {
            found.depth() == 0 || !SKIPPED_DIRECTORIES.iter().any(|name| found.file_name() == *name)
        };
        for found in WalkDir::new(tree).follow_links(true).into_iter().filter_entry(wanted) {
            let found = found.map_err(|error| Error::invalid(tree, error))?;
            let path = found.path();
            let other = key_within(path, tree).expect("the walk stays under its root");
            let taken = EXTENSIONS.iter().any(|extension| has_extension(path, extension));
            if !taken || !found.file_type().is_file() || other == key {
                continue;
            }
            if !other.chars().all(in_key) {
                return Err(Error::invalid(path, "hoonc allows only a-z 0-9 - . ~ _ in a path"));
            }
            let is_hoon = has_extension(path, "hoon");
            let contents = if is_hoon { read_hoon(path)? } else { files::read(path)? };
            sources.others.insert(other, contents);
        }
        Ok(sources)
    }

    /// The file `entry` in the nearest directory above it that is named `hoon`, or else by itself.
    pub fn around(entry: &Path) -> Result<Sources, Error> {
        let path = resolve_directory(entry).map_err(|cause| FileError::reading(entry, cause))?;
        match path.ancestors().find(|directory| directory.ends_with("hoon")) {
            Some(tree) => Sources::tree(entry, tree),
            None => {
                let name = entry.file_name().unwrap_or_default();
                Sources::single(entry, &format!("/{}", name.display()))
            }
        }
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

fn in_key(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '-' | '.' | '~' | '_' | '/')
}

fn key_within(path: &Path, tree: &Path) -> Option<String> {
    let inner = path.strip_prefix(tree).ok()?;
    inner
        .components()
        .all(|part| part != Component::ParentDir)
        .then(|| format!("/{}", inner.display()))
}

fn entry_key(entry: &Path, tree: &Path) -> io::Result<String> {
    let (written, resolved) = (std::path::absolute(entry)?, resolve_directory(entry)?);
    Ok(key_within(&written, &std::path::absolute(tree)?)
        .or(key_within(&resolved, &tree.canonicalize()?))
        .unwrap_or_else(|| resolved.display().to_string()))
}

/// The canonical path of `file`, except that the file itself may be a link, as the prelude is.
fn resolve_directory(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let directory = file.parent().unwrap_or(&file).canonicalize()?;
    Ok(directory.join(file.file_name().unwrap_or_default()))
}

/// Hoon source without a byte-order mark or CRLF line ends, both of which are syntax errors.
pub(crate) fn read_hoon(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = files::read(path)?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let mut clean = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(line) => clean.extend(line.iter().chain(b"\n")),
            None => clean.extend(line),
        }
    }
    // The compiler never returns from an empty file, and cannot show the other two.
    let problem = match () {
        _ if clean.is_empty() => "the file is empty",
        _ if clean.contains(&0) => "the file holds zero bytes; save it as UTF-8, not UTF-16",
        _ if clean.contains(&b'\r') => "the file holds a bare carriage return; end lines with LF",
        _ => return Ok(clean),
    };
    Err(Error::invalid(path, problem))
}
