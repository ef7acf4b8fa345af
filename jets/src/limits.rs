//! Bounds on the memory that one call of a jet may take.

use std::ops::{Deref, DerefMut};

use fletch_noun::layout::CELL_BYTES;
use fletch_noun::{Heap, OutOfMemory};
use smallvec::SmallVec;

/// Fails if there is no room outside the heap for `count` things of `size` bytes.
#[inline]
pub fn afford(heap: &Heap, count: u64, size: u64) -> Result<(), OutOfMemory> {
    (count.saturating_mul(size) <= heap.budget().remaining()).then_some(()).ok_or(OutOfMemory)
}

/// Fails at once if `count` cells can never fit, rather than after filling memory with them.
#[inline]
pub fn afford_cells(heap: &Heap, count: u64) -> Result<(), OutOfMemory> {
    (count.saturating_mul(CELL_BYTES) <= heap.budget().limit()).then_some(()).ok_or(OutOfMemory)
}

/// A working vector that starts on the native stack and grows only within the memory limit.
pub struct Scratch<T>(SmallVec<[T; 64]>);

impl<T> Scratch<T> {
    /// An empty vector.
    #[inline(always)]
    pub fn new() -> Self {
        Scratch(SmallVec::new())
    }

    /// Appends `item`.
    #[inline(always)]
    pub fn push(&mut self, heap: &Heap, item: T) -> Result<(), OutOfMemory> {
        if self.0.len() == self.0.capacity() {
            self.reserve(heap, self.0.len())?;
        }
        self.0.push(item);
        Ok(())
    }

    /// Removes the last item.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    /// Cuts the vector to `len` items, or pads it to that with `filler`.
    #[inline]
    pub fn resize(&mut self, heap: &Heap, len: usize, filler: T) -> Result<(), OutOfMemory>
    where
        T: Copy,
    {
        if len > self.0.capacity() {
            self.reserve(heap, len - self.0.len())?;
        }
        self.0.resize(len, filler);
        Ok(())
    }

    #[cold]
    fn reserve(&mut self, heap: &Heap, more: usize) -> Result<(), OutOfMemory> {
        afford(heap, self.0.len().saturating_add(more) as u64, size_of::<T>() as u64)?;
        self.0.try_reserve_exact(more).map_err(|_| OutOfMemory)
    }
}

impl<T> Deref for Scratch<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
