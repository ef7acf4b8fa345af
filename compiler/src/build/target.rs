//! An artifact that is wanted.

use std::io;
use std::sync::Mutex;

use super::cache::Key;
use super::plan::{Found, Plan};
use super::tree::{self, Entry, Tree};
use super::{Error, Mode};

pub(super) struct Target<'a> {
    tree: &'a dyn Tree,
    plan: &'a Plan,
    pub entry: &'a Entry,
    pub found: &'a Found,
    pub mode: Mode,
    /// The keys of the files that it depends on, in order.
    pub inputs: Vec<String>,
    hash: Mutex<Option<u32>>,
}

impl<'a> Target<'a> {
    pub fn new(
        tree: &'a dyn Tree,
        plan: &'a Plan,
        entry: &'a Entry,
        found: &'a Found,
        mode: Mode,
    ) -> io::Result<Target<'a>> {
        let mut inputs = if mode == Mode::Standard { tree.try_list()? } else { Vec::new() };
        inputs.extend(found.read.keys().cloned());
        inputs.sort();
        inputs.dedup();
        let hash = Mutex::new((mode != Mode::Standard).then_some(0));
        Ok(Target { tree, plan, entry, found, mode, inputs, hash })
    }

    /// The hash that a kernel is given, or 0 for anything else.
    pub fn hash(&self) -> Result<u32, Error> {
        let known = |key: &str| Some(&self.plan.files[*self.found.read.get(key)?].source.text[..]);
        let mut kept = self.hash.lock().expect("no holder panics");
        let hash = kept.map_or_else(|| tree::hash(self.tree, &self.inputs, known), Ok)?;
        Ok(*kept.insert(hash))
    }

    pub fn key(&self) -> Result<Key, Error> {
        let (file, hash) = (self.plan.files[self.found.file].key, self.hash()?.to_le_bytes());
        Ok(Key::new("artifact", &[file.bytes(), &[self.mode as u8], &hash]))
    }
}
