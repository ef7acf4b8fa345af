//! The heap: allocation, and reading what was allocated.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use crate::arena::Arena;
use crate::collect::Collector;
use crate::intern::{ATOM_NOTE, Interner};
use crate::layout::{
    ARENA_START, CELL_BYTES, CELL_TAG, CODE_END, CODE_START, HEAD_OFFSET, Header, TAIL_OFFSET,
};
use crate::memory::HUGE_PAGE;
use crate::node::LEAST_KEY_MUG;
use crate::{Budget, Growth, Mapping, Noun, OutOfMemory, Region};

/// The memory that nouns live in: a code space that never moves, perhaps an arena, and a bump stack.
///
/// Allocation takes `&self` and moves nothing. Only the `unsafe` methods [`Heap::collect`] and
/// [`Heap::release`] end the life of a noun, and only above a [`Mark`].
pub struct Heap {
    base: *mut u8,
    pub(crate) state: Rc<State>,
}

/// Behind a pointer, so that the optimiser sees a `&Heap` as immutable and keeps `base` in a register.
pub(crate) struct State {
    pub mapping: Arc<Mapping>,
    pub budget: Budget,
    pub code: Region,
    pub stack: Region,
    pub far_stack: Region,
    pub stack_start: u64,
    pub far_start: u64,
    pub arena: RefCell<Arena>,
    pub interner: RefCell<Interner>,
    pub collector: RefCell<Collector>,
}

// SAFETY: a heap and its aliases stay on one thread, and own everything that `base` reaches apart
// from the header's atomics.
unsafe impl Send for Heap {}

/// A height of the stack. The nouns allocated since it was taken are its memory frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Mark(pub(crate) u64);

/// A limit above this is taken as this, to bound the address space that is reserved.
const LARGEST_LIMIT: u64 = 4 << 40;

impl Heap {
    /// A heap that may grow to `limit` bytes.
    pub fn new(limit: u64) -> io::Result<Heap> {
        Heap::with_arena(limit, 0)
    }

    /// The same, with address space for an arena of `arena_span` bytes, which `limit` leaves out.
    pub fn with_arena(limit: u64, arena_span: u64) -> io::Result<Heap> {
        let stack_start = ARENA_START + arena_span.next_multiple_of(HUGE_PAGE);
        let limit = limit.min(LARGEST_LIMIT);
        let span = Region::span_for(limit);
        let mapping = Arc::new(Mapping::reserve(stack_start + 2 * span)?);
        mapping.open(0, CODE_START)?;
        let state = State {
            budget: Budget::new(limit),
            code: Region::new(CODE_START, CODE_END - CODE_START, Growth::Up, 0),
            stack: Region::new(stack_start, span, Growth::Up, 0),
            far_stack: Region::new(stack_start + span, span, Growth::Up, 0),
            stack_start,
            far_start: stack_start + span,
            arena: RefCell::default(),
            interner: RefCell::default(),
            collector: RefCell::new(Collector::new(stack_start)),
            mapping,
        };
        let heap = Heap { base: state.mapping.base(), state: Rc::new(state) };
        heap.header().top.set(stack_start);
        heap.make_room().map_err(io::Error::other)?;
        heap.settle();
        Ok(heap)
    }

    /// A second handle to this heap, by which its code space can be used while its owner is busy.
    ///
    /// # Safety
    /// The two must always be on the same thread, and nothing borrowed through one may be held
    /// while the other collects or releases it.
    pub unsafe fn alias(&self) -> Heap {
        Heap { base: self.base, state: self.state.clone() }
    }

    /// The memory budget, which the heap shares with its owner.
    pub fn budget(&self) -> &Budget {
        &self.state.budget
    }

    /// The address space behind the heap.
    pub fn mapping(&self) -> &Arc<Mapping> {
        &self.state.mapping
    }

    /// The address that references are offsets from.
    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.base
    }

    /// The allocator's state.
    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: the first page is open while the heap lives, and zero is a valid header.
        unsafe { &*self.base.cast() }
    }

    /// The present height of the stack.
    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark(self.header().top.get())
    }

    /// The size of everything on the stack.
    pub fn stack_bytes(&self) -> u64 {
        self.mark().0 - self.state.stack_start
    }

    /// The head and tail of `noun`, if it is a cell.
    #[inline(always)]
    pub fn cell(&self, noun: Noun) -> Option<(Noun, Noun)> {
        // SAFETY: it is a cell.
        noun.is_cell().then(|| unsafe { (self.head_unchecked(noun), self.tail_unchecked(noun)) })
    }

    /// The head of `noun`, if it is a cell.
    #[inline(always)]
    pub fn head(&self, noun: Noun) -> Option<Noun> {
        self.cell(noun).map(|(head, _)| head)
    }

    /// The tail of `noun`, if it is a cell.
    #[inline(always)]
    pub fn tail(&self, noun: Noun) -> Option<Noun> {
        self.cell(noun).map(|(_, tail)| tail)
    }

    /// The parts of `noun` as an `N`-tuple, if it is one.
    #[inline(always)]
    pub fn fields<const N: usize>(&self, mut noun: Noun) -> Option<[Noun; N]> {
        let mut fields = [Noun::ZERO; N];
        for field in &mut fields[..N - 1] {
            (*field, noun) = self.cell(noun)?;
        }
        fields[N - 1] = noun;
        Some(fields)
    }

    /// The items of `list`, up to whichever atom ends it.
    #[inline]
    pub fn items(&self, mut list: Noun) -> impl Iterator<Item = Noun> + Clone {
        std::iter::from_fn(move || {
            let item;
            (item, list) = self.cell(list)?;
            Some(item)
        })
    }

    /// The head of a cell.
    ///
    /// # Safety
    /// `cell` must be a cell.
    #[inline(always)]
    pub unsafe fn head_unchecked(&self, cell: Noun) -> Noun {
        debug_assert!(cell.is_cell());
        // SAFETY: the caller's promise.
        Noun(unsafe { *self.word(cell.0 + (HEAD_OFFSET - CELL_TAG)) })
    }

    /// The tail of a cell.
    ///
    /// # Safety
    /// `cell` must be a cell.
    #[inline(always)]
    pub unsafe fn tail_unchecked(&self, cell: Noun) -> Noun {
        debug_assert!(cell.is_cell());
        // SAFETY: the caller's promise.
        Noun(unsafe { *self.word(cell.0 + (TAIL_OFFSET - CELL_TAG)) })
    }

    /// The cell `[head tail]`.
    #[inline(always)]
    pub fn cons(&self, head: Noun, tail: Noun) -> Result<Noun, OutOfMemory> {
        let offset = self.allocate(CELL_BYTES)?;
        // SAFETY: just allocated.
        Ok(unsafe { self.write_cell(offset, 0, head, tail) })
    }

    /// The cell `[head tail]`, taken from the headroom.
    ///
    /// # Safety
    /// Less than [`HEADROOM`](crate::layout::HEADROOM) may be allocated in this way between one
    /// look at [`Heap::needs_room`] and the next.
    #[inline(always)]
    pub unsafe fn cons_unchecked(&self, head: Noun, tail: Noun) -> Noun {
        let top = &self.header().top;
        // SAFETY: the caller's promise.
        unsafe { self.write_cell(top.replace(top.get() + CELL_BYTES), 0, head, tail) }
    }

    /// The tuple of `fields`. That of no fields is `~`.
    #[inline]
    pub fn tuple(&self, fields: &[Noun]) -> Result<Noun, OutOfMemory> {
        match fields.split_last() {
            Some((&last, rest)) => self.prepend(rest, last),
            None => Ok(Noun::ZERO),
        }
    }

    /// The null-terminated list of `items`.
    #[inline]
    pub fn list(&self, items: &[Noun]) -> Result<Noun, OutOfMemory> {
        self.prepend(items, Noun::ZERO)
    }

    /// `items`, followed by `rest`.
    #[inline]
    pub fn prepend(&self, items: &[Noun], rest: Noun) -> Result<Noun, OutOfMemory> {
        items.iter().rev().try_fold(rest, |tail, &head| self.cons(head, tail))
    }

    /// Whether the stack has passed its ceiling.
    #[inline(always)]
    pub fn needs_room(&self) -> bool {
        self.header().top.get() > self.header().ceiling.get()
    }

    /// Raises the ceiling above the top of the stack.
    #[cold]
    pub fn make_room(&self) -> Result<(), OutOfMemory> {
        self.raise_ceiling(0)
    }

    #[cold]
    pub(crate) fn raise_ceiling(&self, bytes: u64) -> Result<(), OutOfMemory> {
        let State { stack, stack_start, mapping, budget, .. } = &*self.state;
        let height = (self.stack_bytes() + Region::STEP).saturating_add(bytes);
        stack.grant(mapping, budget, height)?;
        self.header().ceiling.set(stack_start + height);
        self.hasten_collection();
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn allocate(&self, bytes: u64) -> Result<u64, OutOfMemory> {
        let header = self.header();
        let top = header.top.get();
        if top.saturating_add(bytes) > header.ceiling.get() {
            self.raise_ceiling(bytes)?;
        }
        header.top.set(top + bytes);
        Ok(top)
    }

    /// # Safety
    /// `offset` must have room for a cell.
    #[inline(always)]
    pub(crate) unsafe fn write_cell(&self, offset: u64, meta: u64, head: Noun, tail: Noun) -> Noun {
        // SAFETY: the caller's promise.
        unsafe { self.word(offset).cast::<[u64; 3]>().write([meta, head.0, tail.0]) };
        Noun(offset | CELL_TAG)
    }

    #[inline(always)]
    pub(crate) fn word(&self, offset: u64) -> *mut u64 {
        self.base.wrapping_add(offset as usize).cast()
    }

    #[inline(always)]
    pub(crate) fn meta(&self, noun: Noun) -> u64 {
        debug_assert!(!noun.is_direct());
        // SAFETY: a reference addresses its meta word.
        unsafe { *self.word(noun.offset()) }
    }

    #[inline(always)]
    pub(crate) fn set_meta(&self, noun: Noun, meta: u64) {
        debug_assert!(!noun.is_direct());
        // SAFETY: a reference addresses its meta word, which is never borrowed.
        unsafe { *self.word(noun.offset()) = meta };
    }

    /// As [`Heap::set_meta`], for a reference that may be in the arena.
    #[inline(always)]
    pub(crate) fn set_any_meta(&self, noun: Noun, meta: u64) {
        if self.is_in_arena(noun) {
            self.set_arena_meta(noun, meta)
        } else {
            self.set_meta(noun, meta)
        }
    }

    /// Follows the links from the reference `noun`, and gives their end with its meta word.
    #[inline(always)]
    pub(crate) fn follow(&self, noun: Noun) -> (Noun, u64) {
        let meta = self.meta(noun);
        if meta & 1 == 0 {
            return (noun, meta);
        }
        let (mut from, mut to) = (noun, Noun(meta));
        loop {
            let meta = self.meta(to);
            if meta & 1 == 0 {
                return (to, meta);
            }
            self.set_meta(from, meta);
            (from, to) = (to, Noun(meta));
        }
    }

    /// The oldest noun that `noun` has been found equal to, which may be itself.
    #[inline]
    pub fn oldest(&self, noun: Noun) -> Noun {
        if noun.is_direct() { noun } else { self.follow_all(noun).0 }
    }

    /// A number that the heap's owner keeps with a cell: 0 at first, and for atoms. It lasts for
    /// ever on an interned cell. Any other cell takes the note of an older one found equal to it.
    #[inline(always)]
    pub fn note(&self, noun: Noun) -> u32 {
        if noun.is_atom() {
            return 0;
        }
        let (cell, meta) = self.follow_all(noun);
        let note = (meta >> 32) as u32;
        if cell.is_interned() || note < LEAST_KEY_MUG { note } else { 0 }
    }

    /// Sets the [`note`](Heap::note) of a cell, to anything but `u32::MAX`. Unless the cell is
    /// interned, the note must be below 2^24.
    pub fn set_note(&self, cell: Noun, note: u32) {
        assert!(cell.is_cell());
        let (cell, meta) = self.follow_all(cell);
        assert!(note < if cell.is_interned() { ATOM_NOTE } else { LEAST_KEY_MUG });
        self.set_any_meta(cell, u64::from(note) << 32 | u64::from(meta as u32));
    }
}
