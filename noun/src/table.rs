//! A value for each interned noun, found without hashing.

use std::ops::{Index, IndexMut};

use crate::layout::{CELL_BYTES, CODE_START};
use crate::{Heap, Noun};

/// Indexed by the cells and indirect atoms that were interned when it was made.
pub struct Table<T>(Vec<T>);

impl<T: Clone> Table<T> {
    /// Gives each noun the value `blank`. If that is all zeros, only the part in use takes memory.
    pub fn new(heap: &Heap, blank: T) -> Table<T> {
        Table(vec![blank; (heap.interned_bytes() / CELL_BYTES) as usize + 1])
    }

    /// The value of any interned `noun`, unless it is direct or is younger than the table.
    pub fn get(&self, noun: Noun) -> Option<&T> {
        if noun.is_direct() { None } else { self.0.get(place(noun)) }
    }
}

/// Nothing in the code space is smaller than a cell, so no two nouns share a place.
#[inline(always)]
fn place(noun: Noun) -> usize {
    debug_assert!(!noun.is_direct());
    ((noun.offset() - CODE_START) / CELL_BYTES) as usize
}

impl<T> Index<Noun> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, noun: Noun) -> &T {
        &self.0[place(noun)]
    }
}

impl<T> IndexMut<Noun> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, noun: Noun) -> &mut T {
        &mut self.0[place(noun)]
    }
}
