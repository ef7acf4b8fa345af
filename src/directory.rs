//! A tree of source files on disk, named as hoonc names them.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use fletch_compiler::build::{Entry, Tree};
use fletch_kernel::files::{self, FileError};
use walkdir::{DirEntry, WalkDir};

use crate::Error;

const SKIPPED_DIRECTORIES: [&str; 4] = ["packages", "node_modules", ".git", "target"];
const EXTENSIONS: [&str; 10] =
    ["hoon", "jock", "txt", "jam", "html", "css", "js", "jpg", "png", "gif"];

/// The directory that imports are found in. A file's key is its path inside it, such as
/// `/common/zeke.hoon`. Keys are part of what is built.
#[derive(Clone, Debug)]
pub struct Directory {
    root: PathBuf,
    /// Whether it is meant as a source tree, so that a kernel's hash covers all of it.
    is_whole: bool,
}

impl Directory {
    /// The source tree at `root`.
    pub fn open(root: &Path) -> Result<Directory, Error> {
        root.read_dir().map_err(|cause| FileError::reading(root, cause))?;
        Ok(Directory { root: root.into(), is_whole: true })
    }

    /// The nearest directory above `entry` that is named `hoon`.
    pub fn above(entry: &Path) -> Option<Directory> {
        let is_hoon = |directory: &&Path| directory.ends_with("hoon");
        let resolved = resolve_directory(entry).ok()?;
        let root = resolved.ancestors().find(is_hoon)?;
        // Messages are shorter with the path as it was written.
        let is_same = |written: &&Path| written.canonicalize().is_ok_and(|path| path == root);
        Directory::open(entry.ancestors().find(is_same).unwrap_or(root)).ok()
    }

    /// The directory that holds `entry`. It may hold anything else too, so it is never walked.
    pub fn beside(entry: &Path) -> Directory {
        Directory { root: entry.parent().unwrap_or(entry).into(), is_whole: false }
    }

    /// The tree that `entry` imports from when none is named: the one above it, else beside it.
    pub fn around(entry: &Path) -> Directory {
        Directory::above(entry).unwrap_or_else(|| Directory::beside(entry))
    }

    /// Reads the file at `path`, to be built under `key`, or else under its path in here, or else,
    /// if it is outside, under its absolute path.
    pub fn entry(&self, path: &Path, key: Option<&str>) -> Result<Entry, Error> {
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("hoon")) {
            return Err(Error::invalid(path, "the name of a Hoon file must end in .hoon"));
        }
        let text = files::read(path)?;
        let key = key.map_or_else(|| self.key(path), |key| Ok(key.into()));
        let key = key.map_err(|cause| FileError::reading(path, cause))?;
        // hoonc crashes on any other character, and the entry's name is ours to choose.
        let key = key.replace(|c: char| !in_key(c.to_ascii_lowercase()), "-");
        Ok(Entry { key, name: path.display().to_string(), text })
    }

    /// Where the file at `key` would be.
    pub fn path(&self, key: &str) -> PathBuf {
        self.root.join(key.trim_start_matches('/'))
    }

    /// Whether a file at `path` would count in a kernel's hash.
    pub fn would_hash(&self, path: &Path) -> bool {
        let is_skipped = |key: &str| key.split('/').any(|name| SKIPPED_DIRECTORIES.contains(&name));
        let key = self.key_inside(path).ok().flatten();
        self.is_whole && is_taken(path) && key.is_some_and(|key| !is_skipped(&key))
    }

    /// The key of each file that hoonc would take.
    pub(crate) fn walk(&self) -> impl Iterator<Item = walkdir::Result<String>> {
        let is_wanted = |found: &DirEntry| {
            found.depth() == 0 || !SKIPPED_DIRECTORIES.iter().any(|name| found.file_name() == *name)
        };
        let key = |found: DirEntry| {
            let is_source = found.file_type().is_file() && is_taken(found.path());
            key_within(found.path(), &self.root).filter(|_| is_source)
        };
        let walk = WalkDir::new(&self.root).follow_links(true).into_iter().filter_entry(is_wanted);
        walk.filter_map(move |found| found.map(key).transpose())
    }

    /// A link to a directory that cannot be read, which a walk reports without its path.
    fn barred_link(&self) -> PathBuf {
        let paths = WalkDir::new(&self.root).into_iter().flatten().map(DirEntry::into_path);
        let mut links = paths.filter(|path| path.is_symlink() && path.is_dir());
        links.find(|link| link.read_dir().is_err()).unwrap_or_else(|| self.root.clone())
    }

    pub(crate) fn key(&self, path: &Path) -> io::Result<String> {
        let outside = || Ok(resolve_directory(path)?.display().to_string());
        self.key_inside(path)?.map_or_else(outside, Ok)
    }

    fn key_inside(&self, path: &Path) -> io::Result<Option<String>> {
        let root = Path::new(".").join(&self.root);
        match key_within(&std::path::absolute(path)?, &std::path::absolute(&root)?) {
            None => Ok(key_within(&resolve_directory(path)?, &root.canonicalize()?)),
            key => Ok(key),
        }
    }
}

impl Tree for Directory {
    fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.path(key);
        match path.metadata() {
            Ok(found) if !found.is_file() => Ok(None),
            Err(error) if error.kind() != ErrorKind::PermissionDenied => Ok(None),
            _ => files::read(&path).map(Some).map_err(io::Error::other),
        }
    }

    fn list(&self) -> Vec<String> {
        if self.is_whole { self.walk().flatten().collect() } else { Vec::new() }
    }

    fn try_list(&self) -> io::Result<Vec<String>> {
        let describe = |error: walkdir::Error| {
            let path = error.path().map_or_else(|| self.barred_link(), Path::to_owned);
            let cause = error.into_io_error().expect("a loop hides nothing");
            io::Error::other(FileError::reading(&path, cause))
        };
        let found = self.is_whole.then(|| self.walk()).into_iter().flatten();
        let found = found.filter(|key| !key.as_ref().is_err_and(hides_nothing));
        found.map(|key| key.map_err(describe)).collect()
    }

    fn name(&self, key: &str) -> String {
        self.path(key).display().to_string()
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub(crate) fn in_key(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '-' | '.' | '~' | '_' | '/')
}

fn is_taken(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Whether a walk met only a link that leads nowhere or back up, or something that has just gone.
fn hides_nothing(error: &walkdir::Error) -> bool {
    let dangles = error.path().is_some_and(|path| path.is_symlink() && !path.exists());
    error.io_error().is_none_or(|cause| match cause.kind() {
        ErrorKind::NotFound => true,
        ErrorKind::PermissionDenied => false,
        _ => dangles,
    })
}

fn key_within(path: &Path, tree: &Path) -> Option<String> {
    let inner = path.strip_prefix(tree).ok()?;
    inner
        .components()
        .all(|part| part != Component::ParentDir)
        .then(|| format!("/{}", inner.display()))
}

/// The canonical path of `file`, except that the file itself may be a link, as the prelude is.
fn resolve_directory(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let directory = file.parent().unwrap_or(&file).canonicalize()?;
    Ok(directory.join(file.file_name().unwrap_or_default()))
}
