//! An artifact that is wanted.

use std::sync::OnceLock;

use fletch_vm::Fault;

use super::Mode;
use super::cache::Key;
use super::plan::{Found, Plan};
use super::tree::{self, Entry, Tree};

pub(super) struct Target<'a> {
    tree: &'a dyn Tree,
    plan: &'a Plan,
    pub entry: &'a Entry,
    pub found: &'a Found,
    pub mode: Mode,
    /// The keys of the files that it depends on, in order.
    pub inputs: Vec<String>,
    hash: OnceLock<Result<u32, Fault>>,
}

impl<'a> Target<'a> {
    pub fn new(
        tree: &'a dyn Tree,
        plan: &'a Plan,
        entry: &'a Entry,
        found: &'a Found,
        mode: Mode,
    ) -> Target<'a> {
        let mut inputs = if mode == Mode::Standard { tree.list() } else { Vec::new() };
        inputs.extend(found.read.keys().cloned());
        inputs.sort();
        inputs.dedup();
        Target { tree, plan, entry, found, mode, inputs, hash: OnceLock::new() }
    }

    /// The hash that a kernel is given, or 0 for anything else.
    pub fn hash(&self) -> Result<u32, Fault> {
        let known = |key: &str| Some(&self.plan.files[*self.found.read.get(key)?].source.text[..]);
        *self.hash.get_or_init(|| match self.mode {
            Mode::Standard => tree::hash(self.tree, &self.inputs, known),
            _ => Ok(0),
        })
    }

    pub fn key(&self) -> Result<Key, Fault> {
        let (file, hash) = (self.plan.files[self.found.file].key, self.hash()?.to_le_bytes());
        Ok(Key::new("artifact", &[file.bytes(), &[self.mode as u8], &hash]))
    }
}
