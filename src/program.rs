//! Nouns from files.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use fletch_kernel::{KernelError, Load, files};
use fletch_noun::{Budget, CueError, Heap, Noun, ParseError};
use fletch_value::{Value, from_noun};

use crate::Error;
use crate::directory::has_extension;

/// A file that spells a noun. Usually that is a trap, whose product may be a kernel.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Jam(Vec<u8>),
    Text(String),
    Assembly(String),
}

impl Program {
    /// Reads `path`: noun text if its name ends in `.nock`, Nock assembly if it ends in `.nasm`,
    /// and otherwise a jam. In noun text, `@FILE` is a jam, found from the directory of the text.
    pub fn read(path: impl AsRef<Path>) -> Result<Program, Error> {
        let path = path.as_ref();
        let bytes = files::read(path)?;
        let contents = match path.extension().map(OsStr::to_ascii_lowercase) {
            Some(extension) if extension == "nock" => Contents::Text,
            Some(extension) if extension == "nasm" => Contents::Assembly,
            _ => return Ok(Program::from_jam(path, bytes)),
        };
        let text = String::from_utf8(bytes)
            .map_err(|why| Error::invalid(path, format!("not UTF-8 text: {why}")))?;
        Ok(Program { path: path.into(), contents: contents(text) })
    }

    /// A jam that is already in memory. Errors are blamed on `path`.
    pub fn from_jam(path: impl Into<PathBuf>, jam: Vec<u8>) -> Program {
        Program { path: path.into(), contents: Contents::Jam(jam) }
    }

    /// The file that it came from, or that errors are blamed on.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is Nock assembly.
    pub fn is_assembly(&self) -> bool {
        matches!(self.contents, Contents::Assembly(_))
    }

    /// The noun.
    pub fn value(&self) -> Result<Value, Error> {
        let heap = Heap::new(Budget::default_limit()).map_err(Error::System)?;
        Ok(from_noun(&heap, self.load(&heap)?))
    }
}

#[doc(hidden)]
impl Load for Program {
    type Error = Error;

    fn as_kernel<T>(
        &self,
        start: impl FnOnce(&[u8]) -> Result<T, KernelError>,
    ) -> Result<T, Error> {
        let jam = match &self.contents {
            Contents::Jam(jam) => Cow::Borrowed(&jam[..]),
            _ => Cow::Owned(self.value()?.jam()),
        };
        start(&jam).map_err(|error| match error {
            KernelError::Jam(error) => blame(&self.path, error),
            KernelError::NotAKernel => Error::invalid(&self.path, error),
            error => error.into(),
        })
    }

    fn is_formula(&self, heap: &Heap, noun: Noun) -> bool {
        // A trap starts with a formula, which is a cell.
        matches!(&self.contents, Contents::Assembly(text)
            if fletch_nasm::declares_subject(text) || heap.head(noun).is_some_and(Noun::is_atom))
    }

    fn load_code(&self, heap: &Heap) -> Result<Noun, Error> {
        match &self.contents {
            Contents::Jam(jam) => heap.cue_code(jam).map_err(|why| blame(&self.path, why)),
            _ => self.load(heap),
        }
    }

    fn load(&self, heap: &Heap) -> Result<Noun, Error> {
        let load = |name: &str| {
            let path = self.path.parent().unwrap_or(&self.path).join(name);
            cue(heap, &path, &files::read(&path)?)
        };
        let parsed = match &self.contents {
            Contents::Jam(jam) => return cue(heap, &self.path, jam),
            Contents::Text(text) => {
                heap.parse_with(text, |name| load(name).map_err(|error| error.to_string()))
            }
            Contents::Assembly(text) => fletch_nasm::assemble(heap, text),
        };
        parsed.map_err(|ParseError { line, column, problem }| {
            Error::invalid(format!("{}:{line}:{column}", self.path.display()).as_ref(), problem)
        })
    }
}

pub(crate) fn cue(heap: &Heap, path: &Path, jam: &[u8]) -> Result<Noun, Error> {
    heap.cue(jam).map_err(|why| blame(path, why))
}

fn blame(path: &Path, error: CueError) -> Error {
    match error {
        _ if has_extension(path, "hoon") => Error::invalid(path, "this is Hoon, so build it first"),
        CueError::OutOfMemory(_) | CueError::Empty => Error::invalid(path, error),
        _ if has_extension(path, "jam") => Error::invalid(path, error),
        _ => Error::invalid(path, format!("{error} (its name made it be read as a jam)")),
    }
}
