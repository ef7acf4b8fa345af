//! Cells that are the nodes of Hoon's sets and maps: `[item left right]`.
//!
//! A search needs the mug of each node's key, which is up to three loads away or has to be worked
//! out. So a node on the stack keeps it where its note would be. That depends on nothing but the
//! cell's head, so it stays true whoever else uses the cell, and whatever for.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;

use crate::layout::CELL_BYTES;
use crate::memory::prefetch;
use crate::{Heap, Noun, OutOfMemory};

/// Outside the code space, the top half of a meta word is a key's mug if it is at least this. Notes
/// and links stay below it. The one key of a set in 128 whose mug is smaller is just not kept.
pub(crate) const LEAST_KEY_MUG: u32 = 1 << 24;

/// Marks the mug of the item's head, as a map has it, rather than of the item.
const OF_MAP: u32 = 1 << 31;

impl Heap {
    /// The mug of the key in `node`: of its head's head if it is a `MAP`'s, and else of its head.
    #[inline(always)]
    pub fn key_mug<const MAP: bool>(&self, node: Noun) -> Option<u32> {
        let item = self.head(node)?;
        let kept = (self.meta(node) >> 32) as u32;
        let is_kept = if MAP { kept >= OF_MAP } else { kept as i32 >= LEAST_KEY_MUG as i32 };
        if is_kept && !node.is_interned() {
            return Some(if MAP { kept - OF_MAP } else { kept });
        }
        let key = if MAP { self.head(item)? } else { item };
        Some(self.keep_key_mug(node, key, if MAP { OF_MAP } else { 0 }))
    }

    #[inline(never)]
    fn keep_key_mug(&self, node: Noun, key: Noun, kind: u32) -> u32 {
        let (mug, meta) = (self.mug(key), self.meta(node));
        let is_free = meta >> 32 == 0 && meta & 1 == 0;
        if is_free && node.0 >= self.state.stack_start && kind | mug >= LEAST_KEY_MUG {
            self.set_meta(node, u64::from(kind | mug) << 32 | meta);
        }
        mug
    }

    /// A node with the item of `node`, which must be a cell, and other children.
    #[inline(always)]
    pub fn with_children(&self, node: Noun, left: Noun, right: Noun) -> Result<Noun, OutOfMemory> {
        let item = self.head(node).expect("a node is a cell");
        let kept = self.meta(node) >> 32;
        let is_kept = (kept >= u64::from(LEAST_KEY_MUG)) & !node.is_interned();
        let meta = select_unpredictable(is_kept, kept << 32, 0);
        let offset = self.allocate(2 * CELL_BYTES)?;
        // SAFETY: just allocated. The cells are in the order that a collection leaves them in.
        unsafe {
            let children = self.write_cell(offset + CELL_BYTES, 0, left, right);
            Ok(self.write_cell(offset, meta, item, children))
        }
    }

    /// Starts loading `node`, which may be any noun, and its children's cell if that follows it.
    #[inline(always)]
    pub fn prefetch_node(&self, node: Noun) {
        prefetch(self.word(node.0));
        prefetch(self.word(node.0).wrapping_add(5));
    }
}
