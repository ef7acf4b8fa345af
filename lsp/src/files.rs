//! The editor's buffers, laid over the file system.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use fletch_compiler::build::{Entry, Tree};
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::text::Text;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

/// A file, by the one path that has no links in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(Arc<Path>);

impl FileId {
    /// The file need not be saved yet.
    pub fn of(path: &Path) -> FileId {
        let in_directory = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        FileId(path.canonicalize().ok().or_else(in_directory).unwrap_or_else(|| path.into()).into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// The path of a `file:` URI.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file"));
    let bytes: Vec<u8> = percent_decode_str(uri.path().as_str()).collect();
    is_file.then(|| OsStr::from_bytes(&bytes).into())
}

#[derive(Clone)]
pub struct Buffer {
    pub uri: Uri,
    /// As the editor spells it.
    pub path: PathBuf,
    pub version: i32,
    pub text: Arc<Text>,
}

/// What the editor has open.
#[derive(Clone, Default)]
pub struct Open {
    pub buffers: HashMap<FileId, Buffer>,
    pub folders: Vec<PathBuf>,
}

impl Open {
    pub fn buffer(&self, uri: &Uri) -> Option<&Buffer> {
        self.buffers.get(&FileId::of(&path_of(uri)?))
    }
}

/// Every file at one moment: each is read at most once.
pub struct Files {
    pub open: Arc<Open>,
    texts: Mutex<HashMap<FileId, Arc<Text>>>,
    ids: Mutex<HashMap<PathBuf, FileId>>,
}

impl Files {
    pub fn new(open: Arc<Open>) -> Files {
        let texts = open.buffers.iter().map(|(id, buffer)| (id.clone(), buffer.text.clone()));
        Files { texts: Mutex::new(texts.collect()), ids: Mutex::default(), open }
    }

    /// These files, as they would be with other texts for some.
    pub fn with(&self, changed: impl Iterator<Item = (FileId, Arc<Text>)>) -> Files {
        let mut texts = self.texts.lock().expect("no holder panics").clone();
        texts.extend(changed);
        Files { texts: Mutex::new(texts), ..Files::new(self.open.clone()) }
    }

    pub fn id(&self, path: &Path) -> FileId {
        let mut ids = self.ids.lock().expect("no holder panics");
        ids.entry(path.into()).or_insert_with(|| FileId::of(path)).clone()
    }

    pub fn text(&self, id: &FileId) -> io::Result<Option<Arc<Text>>> {
        let mut texts = self.texts.lock().expect("no holder panics");
        if !texts.contains_key(id) && id.path().is_file() {
            let blame =
                |cause| io::Error::other(format!("cannot read {}: {cause}", id.path().display()));
            texts.insert(id.clone(), Text::saved(&fs::read(id.path()).map_err(blame)?).into());
        }
        Ok(texts.get(id).cloned())
    }

    /// The text at `path`, if it can be read.
    pub fn text_at(&self, path: &Path) -> Option<Arc<Text>> {
        self.text(&self.id(path)).ok()?
    }

    pub fn uri(&self, id: &FileId) -> Uri {
        let encoded = percent_encode(id.path().as_os_str().as_bytes(), ESCAPED);
        let unopened = || format!("file://{encoded}").parse().expect("the path is escaped");
        self.open.buffers.get(id).map_or_else(unopened, |buffer| buffer.uri.clone())
    }
}

/// The files under `root`, for the compiler.
pub struct Overlay<'a> {
    pub files: &'a Files,
    pub root: &'a Path,
}

impl Overlay<'_> {
    /// Where the file at `key` would be.
    pub fn path(&self, key: &str) -> PathBuf {
        self.root.join(key.trim_start_matches('/'))
    }

    pub fn entry(&self, path: &Path, text: &Text) -> Entry {
        let key = format!("/{}", path.strip_prefix(self.root).unwrap_or(path).display());
        Entry { key, name: path.display().to_string(), text: text.bytes.clone() }
    }
}

impl Tree for Overlay<'_> {
    fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.path(key);
        // The type of a `/*` import owes nothing to its bytes.
        if !key.contains(".hoon") {
            return Ok(path.is_file().then(Vec::new));
        }
        Ok(self.files.text(&self.files.id(&path))?.map(|text| text.bytes.clone()))
    }

    fn list(&self) -> Vec<String> {
        Vec::new()
    }

    fn name(&self, key: &str) -> String {
        self.path(key).display().to_string()
    }
}
