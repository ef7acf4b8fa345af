//! The registrations as a noun, so that they can outlive the process.
//!
//! It is a list, newest first, of `[battery chum 0 core]` for a root and `[battery chum axis parent]`
//! for the others, where `parent` is a later item. Data directories hold this, so it cannot change.

use fletch_noun::{Heap, Noun, OutOfMemory};
use rustc_hash::FxHashMap;

use super::{Parent, Registry};

impl Registry {
    /// How many cores are registered.
    pub fn core_count(&self) -> usize {
        self.cores.len()
    }

    /// The interned list of the registrations.
    pub fn save(&self, heap: &Heap) -> Result<Noun, OutOfMemory> {
        let mut items: Vec<Noun> = Vec::with_capacity(self.cores.len());
        self.cores.iter().try_fold(Noun::ZERO, |list, core| {
            let parent = match core.parent {
                Parent::Root(root) => heap.intern_cell(Noun::ZERO, root)?,
                Parent::At(axis, parent) => heap.intern_cell(axis, items[parent.index()])?,
            };
            let item = heap.intern_cell(core.battery, heap.intern_cell(core.chum, parent)?)?;
            items.push(item);
            heap.intern_cell(item, list)
        })
    }

    /// Registers the items that [`Registry::save`] gave, but for any whose parent is not among them.
    pub fn restore(&mut self, heap: &Heap, list: Noun) -> Result<(), OutOfMemory> {
        let mut ids = FxHashMap::default();
        for item in Vec::from_iter(heap.items(heap.intern(list)?)).into_iter().rev() {
            let Some([battery, chum, axis, above]) = heap.fields(item) else { continue };
            let parent = match (axis, ids.get(&above)) {
                (Noun::ZERO, _) => Parent::Root(above),
                (_, Some(&id)) => Parent::At(axis, id),
                (_, None) => continue,
            };
            if self.find(heap, battery, chum, parent).is_none() {
                self.add(heap, battery, chum, parent)?;
            }
            ids.extend(self.find(heap, battery, chum, parent).map(|id| (item, id)));
        }
        Ok(())
    }
}
