//! The files that a build reads. A file's key is its path in the tree, such as `/lib/map.hoon`.

use std::io;

use fletch_noun::{Budget, Heap, Noun, mug_of_bytes, mug_of_cell};
use fletch_vm::Fault;

use super::Error;
use crate::Store;

/// Where a build's imports come from.
pub trait Tree: Sync {
    /// The contents of the file at `key`, if there is one.
    fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>>;
    /// The keys that a kernel's hash covers, besides those of the files that it imports.
    fn list(&self) -> Vec<String>;
    /// The same, or why some of them cannot be found. This is the one that a build calls.
    fn try_list(&self) -> io::Result<Vec<String>> {
        Ok(self.list())
    }
    /// What to call the file at `key` in a message.
    fn name(&self, key: &str) -> String;
}

/// A file to build. It need not be in the tree.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its path in traces and in the artifact.
    pub key: String,
    /// What to call it in a message.
    pub name: String,
    /// Its contents.
    pub text: Vec<u8>,
}

/// Hoon source without a byte-order mark or CRLF line ends, both of which are syntax errors.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if !text.contains(&b'\r') {
        return text.into();
    }
    let mut clean = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(line) => clean.extend(line.iter().chain(b"\n")),
            None => clean.extend(line),
        }
    }
    clean
}

/// What is wrong with how a [`clean`] text was saved, where a syntax error would not show it.
pub fn defect(text: &[u8]) -> Option<&'static str> {
    Some(match () {
        _ if text.is_empty() => "the file is empty",
        _ if text.contains(&0) => "the text holds zero bytes; save it as UTF-8, not UTF-16",
        _ if text.contains(&b'\r') => "the text holds a bare carriage return; end lines with LF",
        _ => return None,
    })
}

/// `+is-hoon`
pub(super) fn is_hoon(key: &str) -> bool {
    key.rsplit('/').next().is_some_and(|name| name.contains(".hoon"))
}

/// The contents of `key` as hoonc would have to be given them.
pub(super) fn read(tree: &dyn Tree, key: &str) -> io::Result<Option<Vec<u8>>> {
    Ok(tree.read(key)?.map(|bytes| if is_hoon(key) { clean(&bytes) } else { bytes }))
}

/// The `$path` of `key`.
pub(super) fn path(store: &Store, key: &str) -> Noun {
    store.list(&key.split('/').skip(1).map(|knot| store.noun(knot)).collect::<Vec<_>>())
}

/// The mug of the map from the path of each of `keys` to its contents. Those that are not `known`
/// are read one at a time, and only their mugs are kept.
pub(super) fn hash<'a>(
    tree: &dyn Tree,
    keys: &[String],
    known: impl Fn(&str) -> Option<&'a [u8]>,
) -> Result<u32, Error> {
    let heap = Heap::new(Budget::default_limit()).map_err(|_| Fault::OutOfMemory)?;
    let store = Store::new(heap, usize::MAX);
    let mut pairs = Vec::new();
    for key in keys {
        let mug = match known(key) {
            Some(contents) => Some(mug_of_bytes(contents)),
            None => read(tree, key)?.as_deref().map(mug_of_bytes),
        };
        pairs.extend(mug.map(|mug| (path(&store, key), Noun::direct(mug.into()))));
    }
    let mugs = store.map(&pairs);
    store.check().map_err(|_| Fault::OutOfMemory)?;
    Ok(mug_of_map(&store, mugs))
}

/// The mug of a map, from the one that has its values' mugs instead. A treap is shallow.
fn mug_of_map(heap: &Heap, mugs: Noun) -> u32 {
    let Some([pair, left, right]) = heap.fields(mugs) else { return heap.mug(mugs) };
    let (key, mug) =
        heap.cell(pair).and_then(|(key, mug)| Some((key, mug.as_direct()?))).expect("a pair");
    let sides = mug_of_cell(mug_of_map(heap, left), mug_of_map(heap, right));
    mug_of_cell(mug_of_cell(heap.mug(key), mug as u32), sides)
}
