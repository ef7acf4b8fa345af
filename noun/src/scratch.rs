//! Working vectors that respect the memory limit.

use crate::{Heap, OutOfMemory};

impl Heap {
    /// Pushes onto a short-lived vector, unless growing it would pass what is left of the budget.
    #[inline(always)]
    pub fn push_scratch<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), OutOfMemory> {
        if items.len() == items.capacity() {
            self.grow_scratch(items)?;
        }
        items.push(item);
        Ok(())
    }

    #[cold]
    pub(crate) fn grow_scratch<T>(&self, items: &mut Vec<T>) -> Result<(), OutOfMemory> {
        if size_of_val(items.as_slice()) as u64 > self.budget().remaining() {
            return Err(OutOfMemory);
        }
        // Room that is not used is never touched, so a small vector saves most of its moves.
        let more =
            if size_of_val(items.as_slice()) < 1 << 17 { 7 * items.len() } else { items.len() };
        items.try_reserve(more.max(64)).map_err(|_| OutOfMemory)
    }
}
