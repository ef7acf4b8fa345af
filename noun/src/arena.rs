//! The arena: nouns in a file that is mapped, read-only, between the code space and the stack.
//!
//! Each has its mug already. What else a meta word would have kept, a link or a note, goes in a
//! table that may be forgotten between computations. So reading a state never dirties its pages.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use rustc_hash::FxHashMap;

use crate::layout::{ARENA_START, CELL_BYTES};
use crate::mug::cached;
use crate::{Heap, Noun, OutOfMemory};

/// Two nouns are linked only if comparing them again would take this many steps. Equality is still
/// linear, and the table is that much smaller than what was compared.
const STEPS_WORTH_A_LINK: u64 = 64;

/// The table of meta words is forgotten at a commit once it is this large.
const MOST_KEPT_METAS: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Arena {
    /// The meta words that differ from the file's.
    metas: FxHashMap<Noun, u64>,
    /// Where the arena has each interned noun that the image lacks.
    copies: FxHashMap<Noun, Noun>,
    /// The arena may refer to the code space below this, which is on disk.
    pub image_end: u64,
}

impl Heap {
    /// How many bytes of arena this heap can map.
    pub fn arena_span(&self) -> u64 {
        self.state.stack_start - ARENA_START
    }

    /// Makes `file` the arena, along with all that is appended to it later.
    ///
    /// # Safety
    /// No noun of an earlier arena may be used afterwards, nor any that refers to one. The nouns
    /// that are used of `file` must be well formed, and must never change.
    pub unsafe fn map_arena(&self, file: &File) -> io::Result<()> {
        self.forget_arena_links();
        // SAFETY: the caller's promise.
        unsafe { self.mapping().map_file(ARENA_START, self.arena_span(), file) }
    }

    /// Forgets every way to reach a noun of the arena other than through its parents.
    pub fn forget_arena_links(&self) {
        let mut arena = self.state.arena.borrow_mut();
        *arena = Arena { image_end: arena.image_end, ..Arena::default() };
    }

    /// Gives `write` the words that, added to the `len` bytes of the arena, make it hold `root`.
    ///
    /// # Safety
    /// Until the words are in the file, neither the result may be used nor this be called again.
    pub unsafe fn append_to_arena<E: From<OutOfMemory>>(
        &self,
        root: Noun,
        len: u64,
        mut write: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<Noun, E> {
        let Arena { metas, copies, image_end } = &mut *self.state.arena.borrow_mut();
        if metas.len() > MOST_KEPT_METAS {
            *metas = FxHashMap::default();
        }
        // By its place on the stack, where each noun has gone, or 0. A link in the noun itself
        // would dangle if a write failed.
        let mut moved = vec![0; (self.stack_bytes() / CELL_BYTES) as usize];
        let place = |noun: Noun| ((noun.offset() - self.state.stack_start) / CELL_BYTES) as usize;
        // The cells above `noun`, each with its stored head, or NONE while `noun` is in that head.
        let mut above: Vec<(Noun, Noun)> = Vec::new();
        let (mut noun, mut end) = (root, ARENA_START + len);
        loop {
            if !noun.is_direct() {
                noun = self.follow(noun).0;
            }
            let known = if noun.is_direct() || noun.0 < *image_end || self.is_in_arena(noun) {
                Some(noun)
            } else if noun.is_interned() {
                copies.get(&noun).copied()
            } else {
                Some(Noun(moved[place(noun)])).filter(|copy| !copy.is_direct())
            };
            let mut store = |noun: Noun, halves| {
                let stored = self.store(noun, halves, &mut write)?;
                let copy = stored.at(end);
                end += stored.words() * 8;
                match noun.is_interned() {
                    true => _ = copies.insert(noun, copy),
                    false => moved[place(noun)] = copy.0,
                }
                Ok::<_, E>(copy)
            };
            let mut stored = match (known, noun.is_cell()) {
                (Some(stored), _) => stored,
                (None, false) => store(noun, None)?,
                (None, true) => {
                    self.push_scratch(&mut above, (noun, Noun::NONE))?;
                    noun = self.head(noun).expect("it is a cell");
                    continue;
                }
            };
            noun = loop {
                match above.last_mut() {
                    None => return Ok(stored),
                    Some((cell, head @ Noun::NONE)) => {
                        *head = stored;
                        break self.tail(*cell).expect("only cells are above");
                    }
                    Some(&mut (cell, head)) => {
                        stored = store(cell, Some((head, stored)))?;
                        above.pop();
                    }
                }
            };
        }
    }

    #[inline(always)]
    pub(crate) fn is_in_arena(&self, reference: Noun) -> bool {
        reference.0 >= ARENA_START && reference.0 < self.state.stack_start
    }

    /// As [`Heap::follow`], and on through the links of the arena.
    #[inline(always)]
    pub(crate) fn follow_all(&self, reference: Noun) -> (Noun, u64) {
        let (noun, meta) = self.follow(reference);
        if self.is_in_arena(noun) { self.follow_in_arena(noun) } else { (noun, meta) }
    }

    #[inline(never)]
    fn follow_in_arena(&self, mut noun: Noun) -> (Noun, u64) {
        let metas = &mut self.state.arena.borrow_mut().metas;
        let mut from = None;
        loop {
            let meta = metas.get(&noun).copied().unwrap_or_else(|| self.follow(noun).1);
            if meta & 1 == 0 {
                return (noun, meta);
            }
            if let Some(from) = from.replace(noun) {
                metas.insert(from, meta);
            }
            noun = Noun(meta);
        }
    }

    #[inline(never)]
    pub(crate) fn set_arena_meta(&self, noun: Noun, meta: u64) {
        self.state.arena.borrow_mut().metas.insert(noun, meta);
    }

    /// Whether two references that are below the stack are equal.
    #[inline(never)]
    pub(crate) fn equal_in_arena(&self, mut a: Noun, mut b: Noun) -> bool {
        // The pairs of cells above, each with the steps that its heads took, or 0 while in them.
        let mut above: Vec<(Noun, Noun, u64)> = Vec::new();
        let linked = |a: Noun, b: Noun, steps: u64| {
            if steps < STEPS_WORTH_A_LINK {
                return steps;
            }
            self.set_arena_meta(Noun(a.0.max(b.0)), a.0.min(b.0));
            1
        };
        loop {
            let mut steps = 1;
            if a != b {
                if a.is_direct() || b.is_direct() {
                    return false;
                }
                let ends = [a, b].map(|noun| self.follow_all(noun));
                [a, b] = ends.map(|(noun, _)| noun);
                let mugs = ends.map(|(_, meta)| cached(meta));
                let mugs_differ = mugs[0] != mugs[1] && !mugs.contains(&0);
                match (self.head(a), self.head(b)) {
                    _ if a == b => {}
                    _ if mugs_differ || (a.is_interned() && b.is_interned()) => return false,
                    (Some(a_head), Some(b_head)) => {
                        above.push((a, b, 0));
                        (a, b) = (a_head, b_head);
                        continue;
                    }
                    (None, None) if self.indirect_words(a) == self.indirect_words(b) => {
                        steps = linked(a, b, 1 + self.indirect_words(a).len() as u64 / 8);
                    }
                    _ => return false,
                }
            }
            (a, b) = loop {
                match above.last_mut() {
                    None => return true,
                    Some((a, b, in_heads @ 0)) => {
                        *in_heads = steps;
                        break self.tail(*a).zip(self.tail(*b)).expect("only cells are above");
                    }
                    Some(&mut (a, b, in_heads)) => {
                        steps = linked(a, b, 1 + in_heads + steps);
                        above.pop();
                    }
                }
            };
        }
    }
}
