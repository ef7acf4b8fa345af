//! A language server for Hoon, on the native compiler.
//!
//! One thread reads messages and keeps the open texts (`server`). Another takes jobs from a `queue`
//! and runs the compiler (`analyst`). The first interrupts the second, so no compile, however long,
//! keeps the server from hearing an edit.

mod analysis;
mod analyst;
mod completion;
mod diagnostics;
mod files;
mod hover;
mod lenses;
mod outline;
mod queue;
mod references;
mod rename;
mod server;
mod symbols;
mod text;
mod wire;
mod worker;

use std::path::{Path, PathBuf};

use fletch_compiler::build::{Builder, Toolchain};

pub use server::serve;

/// What the server needs of the program that it is part of. An error is shown to the user.
pub trait Host: Sync {
    /// Where VMs come from, and which of the compiler's caches are off.
    fn builder(&self) -> Builder<'_>;
    /// The tree that `file` imports from. The editor has `folder` open around it.
    fn tree(&self, file: &Path, folder: Option<&Path>) -> Root;
    /// The Hoon files that a build would see under `directory`.
    fn list(&self, directory: &Path) -> Vec<PathBuf>;
    /// Which toolchain `file` is built with.
    fn library(&self, file: &Path, root: &Root) -> Result<Library, String>;
    /// That toolchain. It is asked for once for each library.
    fn toolchain(&self, file: &Path, root: &Root) -> Result<Toolchain, String>;
}

/// The top of a tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    /// The directory.
    pub path: PathBuf,
    /// Whether it is meant as a source tree. If not, it may hold anything, and is never walked.
    pub is_whole: bool,
}

/// A toolchain's name, and its sources as files that an editor can open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Library {
    /// What tells it from other toolchains.
    pub name: String,
    /// The standard library.
    pub prelude: PathBuf,
    /// What stands in for a missing `/common/wrapper.hoon`.
    pub wrapper: PathBuf,
}
