//! How nouns lie in memory. Native code relies on every figure here, and data directories on most.
//!
//! A heap is one reservation of address space, and a reference is an offset from its base. So a
//! read is one load wherever the noun lives, and no noun depends on where the heap is mapped.
//!
//! ```text
//! 0         CLIENT_START   CODE_START   CODE_END
//! | header  | the VM's own | code space | the arena, if any | the stack --> | the far stack --> |
//!
//! word      ...value 0     a direct atom
//!           ..offset 01    a cell:           [meta, head, tail]
//!           ..offset 11    an indirect atom: [meta, length in words, words...]
//!
//! meta      note:32 mug:31 0     either may be 0, for "none yet"
//!           key:32  mug:31 0     on the stack, a treap's node may have its key's mug for a note
//!           a reference          a link to an equal noun at a lower offset
//! ```
//!
//! Lower offsets are older. A noun refers only to nouns that any collection which spares it also
//! spares, so the roots of a memory frame are just the values that leave it.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;

/// The bits of a word that tell a cell from an indirect atom.
pub const TAG_MASK: u64 = 3;
/// The tag of a cell.
pub const CELL_TAG: u64 = 1;
/// The tag of an atom of 2^63 or more.
pub const INDIRECT_TAG: u64 = 3;

/// The size of a cell.
pub const CELL_BYTES: u64 = 24;
/// Where a cell keeps the note that [`Heap::note`](crate::Heap::note) reads.
pub const NOTE_OFFSET: u64 = 4;
/// Where a cell keeps its head.
pub const HEAD_OFFSET: u64 = 8;
/// Where a cell keeps its tail.
pub const TAIL_OFFSET: u64 = 16;

/// Where an indirect atom keeps its length.
pub const LENGTH_OFFSET: u64 = 8;
/// Where its words start.
pub const WORDS_OFFSET: u64 = 16;

/// The start of the zeroed area that the heap leaves to its owner.
pub const CLIENT_START: u64 = 128;
/// The start of the code space, which holds interned nouns.
pub const CODE_START: u64 = 32 << 20;
/// The end of the code space. It is a power of two, and every interned reference fits a 32-bit
/// immediate.
pub const CODE_END: u64 = 2 << 30;
/// Where the first byte of the arena's file is mapped.
pub const ARENA_START: u64 = CODE_END;

/// How far past [`Header::ceiling`] the stack may be written before anyone checks.
pub const HEADROOM: u64 = 32 << 20;

/// The allocator's state, at offset 0.
#[repr(C)]
pub struct Header {
    /// Where the next noun goes.
    pub top: Cell<u64>,
    /// Once `top` passes this, [`Heap::make_room`](crate::Heap::make_room) must be called.
    pub ceiling: Cell<u64>,
    /// No collection is due while `top` is below this. Another thread may zero it.
    pub collect_at: AtomicU64,
    /// No collection is due in a frame smaller than this. Another thread may zero it.
    pub least_frame: AtomicU64,
    /// Whatever those say, a collection is due in a frame that starts below this. Its callees may
    /// have collected all that was new, and left it with runs that have died since.
    pub merge_below: Cell<u64>,
}
