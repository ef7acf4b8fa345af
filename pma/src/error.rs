//! What can go wrong with a data directory.

use std::io;
use std::path::{Path, PathBuf};

use fletch_noun::OutOfMemory;

use crate::FORMAT;

/// Why a data directory could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused an operation.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was being done.
        action: &'static str,
        /// To which file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// It is held already.
    #[error("the data directory {} is in use by another kernel or command", .0.display())]
    InUse(PathBuf),
    /// It is missing or empty.
    #[error("there is no kernel in {}", .0.display())]
    Vacant(PathBuf),
    /// It was to be new, and is not.
    #[error("there is a kernel in {} already", .0.display())]
    Occupied(PathBuf),
    /// It has files, and no root.
    #[error("{} is not a fletch data directory, and is not empty: it holds {:?}", .0.display(), .1)]
    Foreign(PathBuf, String),
    /// It is of this later format.
    #[error("{} is of format {}, and this fletch reads only format {FORMAT}", .0.display(), .1)]
    Newer(PathBuf, u64),
    /// A file is not as it was written, in this way.
    #[error("{} is damaged: {}", .0.display(), .1)]
    Damaged(PathBuf, String),
    /// The arena is larger than the heap can map.
    #[error("the arena has outgrown the address space that was reserved; a restart reserves more")]
    Outgrown,
    /// The memory limit was reached.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Says what was being done when the system refused.
pub(crate) fn doing(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { action, path: path.into(), cause }
}
