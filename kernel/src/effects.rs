//! The standard file and exit effects.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use fletch_noun::{Heap, Noun, OutOfMemory, Words};

use crate::Poke;
use crate::files::{self, FileError};

const EXIT: Noun = Noun::term("exit");
const FILE: Noun = Noun::term("file");
const READ: Noun = Noun::term("read");
const WRITE: Noun = Noun::term("write");
const BATCH_WRITE: &str = "batch-write";

/// What came of one event's effects.
#[derive(Debug, Default)]
pub struct Reaction {
    /// The answers that the kernel is owed, in order.
    pub replies: Vec<Poke>,
    /// The status of the first `%exit`. A code above 255 becomes 1, so that it is still a failure.
    pub exit: Option<u8>,
    /// The writes that failed. The replies tell the kernel too.
    pub failed_writes: Vec<FileError>,
}

/// Carries out the `%file` and `%exit` items of a list of `effects`, and passes over the rest.
pub fn perform(heap: &Heap, effects: Noun) -> Result<Reaction, OutOfMemory> {
    let mut reaction = Reaction::default();
    for effect in heap.items(effects) {
        match heap.cell(effect).map(|(tag, body)| (tag, body, heap.cell(body))) {
            Some((EXIT, code, None)) => {
                let status = code.as_direct().and_then(|code| code.try_into().ok());
                reaction.exit.get_or_insert(status.unwrap_or(1));
            }
            Some((FILE, _, Some((verb, request)))) => reaction.file(heap, verb, request)?,
            _ => {}
        }
    }
    Ok(reaction)
}

fn as_path<'a>(cord: &'a Words) -> &'a Path {
    OsStr::from_bytes(cord.bytes()).as_ref()
}

impl Reaction {
    fn file(&mut self, heap: &Heap, verb: Noun, request: Noun) -> Result<(), OutOfMemory> {
        let is_batch = heap.words(verb).is_some_and(|verb| verb.bytes() == BATCH_WRITE.as_bytes());
        let (wire, answer) = match (verb, heap.words(request)) {
            (READ, Some(path)) => match files::read(as_path(&path)) {
                Ok(bytes) => ("read", heap.cons(Noun::ZERO, heap.atom_from_bytes(&bytes)?)?),
                Err(_) => ("read", Noun::ZERO),
            },
            (WRITE, None) => match self.write(heap, request)? {
                Some(answer) => ("write", answer),
                None => return Ok(()),
            },
            _ if is_batch => {
                let answers = heap.items(request).filter_map(|it| self.write(heap, it).transpose());
                (BATCH_WRITE, heap.list(&answers.collect::<Result<Vec<_>, _>>()?)?)
            }
            _ => return Ok(()),
        };
        let wire = Poke::wire(heap, "file", &[wire])?;
        self.replies.push(Poke::new(wire, heap.tuple(&[FILE, verb, answer])?));
        Ok(())
    }

    /// Writes `[path contents]` and gives `[path contents ok]`, unless it has another shape.
    fn write(&mut self, heap: &Heap, request: Noun) -> Result<Option<Noun>, OutOfMemory> {
        let Some((name, contents)) = heap.cell(request) else { return Ok(None) };
        let Some((path, words)) = heap.words(name).zip(heap.words(contents)) else {
            return Ok(None);
        };
        // NockVM pads every file, which damages text. Jams alone must match it byte for byte.
        let written = match as_path(&path) {
            path if path.extension() == Some("jam".as_ref()) => {
                files::write(path, &files::padded(&words))
            }
            path => files::write(path, words.bytes()),
        };
        let ok = Noun::flag(written.is_ok());
        self.failed_writes.extend(written.err());
        heap.tuple(&[name, contents, ok]).map(Some)
    }
}
