//! Bounds on the memory and time that one call of a jet may take.

use std::ops::{Deref, DerefMut};

use fletch_noun::layout::CELL_BYTES;
use fletch_noun::{Heap, OutOfMemory};
use fletch_vm::Refusal;
use smallvec::SmallVec;

/// Fails at once if `count` things of `size` bytes cannot fit, rather than after filling memory.
#[inline]
pub fn afford(heap: &Heap, count: u64, size: u64) -> Result<(), OutOfMemory> {
    // The heap is charged ahead of its use, so what remains says nothing about small requests.
    const ALWAYS_TRIED: u64 = 64 << 10;
    let bytes = count.saturating_mul(size);
    if bytes > ALWAYS_TRIED && bytes > heap.budget().remaining() {
        Err(OutOfMemory)
    } else {
        Ok(())
    }
}

/// [`afford`] for cells.
#[inline]
pub fn afford_cells(heap: &Heap, count: u64) -> Result<(), OutOfMemory> {
    afford(heap, count, CELL_BYTES)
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

/// The steps left to a walk that sharing could make far longer than its arguments are large.
///
/// A jet cannot be interrupted, so such a walk declines after about a second. The Nock can be.
pub struct Fuel(u32);

impl Fuel {
    /// What a call starts with.
    pub const FULL: Fuel = Fuel(1 << 26);

    /// Takes one step.
    #[inline(always)]
    pub fn burn(&mut self) -> Result<(), Refusal> {
        self.0 = self.0.checked_sub(1).ok_or(Refusal::Decline)?;
        Ok(())
    }
}
