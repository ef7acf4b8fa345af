//! The standard file and exit effects.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use fletch_value::Value;

use crate::files::{self, FileError};

/// The wire `[%poke source 1 tags... ~]` that is written `source/tag/...`.
pub fn wire(text: &str) -> Value {
    let mut knots = text.trim_matches('/').split('/');
    ("poke", knots.next().unwrap_or_default(), 1u64, Value::list(knots)).into()
}

/// The status that an `%exit` asks for. A code above 255 becomes 1, so that it is still a failure.
pub fn exit_status(effect: &Value) -> Option<u8> {
    match effect.to::<(&str, &[u8])>().ok()? {
        ("exit", []) => Some(0),
        ("exit", &[status]) => Some(status),
        ("exit", _) => Some(1),
        _ => None,
    }
}

/// The poke that a kernel is owed for a `%file` effect.
#[derive(Debug)]
pub struct FileReply {
    /// `file/VERB`.
    pub wire: Value,
    /// What came of the effect.
    pub cause: Value,
    /// The writes that failed. The cause tells the kernel too.
    pub failed_writes: Vec<FileError>,
}

/// Carries out `effect`, if it is a `%file` effect.
pub fn perform_file(effect: &Value) -> Option<FileReply> {
    let ("file", verb, request) = effect.to::<(&str, &str, &Value)>().ok()? else { return None };
    let mut failed_writes = Vec::new();
    let mut write = |request: &Value| {
        let (name, contents) = request.as_cell()?;
        let written = write_atom(as_path(name)?, contents.as_bytes()?);
        let ok = written.map_err(|failure| failed_writes.push(failure)).is_ok();
        Some(Value::from((name, contents, ok)))
    };
    let answer = match verb {
        "read" => files::read(as_path(request)?).ok().into(),
        "write" => write(request)?,
        "batch-write" => Value::list(request.items().filter_map(write)),
        _ => return None,
    };
    let (wire, cause) = (wire(&format!("file/{verb}")), ("file", verb, answer).into());
    Some(FileReply { wire, cause, failed_writes })
}

fn as_path(cord: &Value) -> Option<&Path> {
    Some(OsStr::from_bytes(cord.as_bytes()?).as_ref())
}

/// NockVM pads every file, which damages text. Jams alone must match it byte for byte.
fn write_atom(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if path.extension() != Some("jam".as_ref()) {
        return files::write(path, bytes);
    }
    files::write(path, &[bytes, &[0; 8][..bytes.len().wrapping_neg() % 8]].concat())
}
