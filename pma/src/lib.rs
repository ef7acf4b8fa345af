//! The persistent arena and the event log. It knows no Nock.
//!
//! A [`Store`] keeps one noun in a directory, and a log of the records that have come since that
//! noun was committed. `docs/storage.md` gives the bytes, the order of writes and what is assumed
//! of the [`Disk`].

mod collection;
mod copy;
mod directory;
mod disk;
mod error;
mod format;
mod log;
mod marks;
mod segment;
mod store;

pub use disk::{Disk, SystemDisk};
pub use error::Error;
pub use format::FORMAT;
pub use store::{Damage, Info, Options, Snapshot, Store, Successor};
