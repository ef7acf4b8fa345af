//! The `%memo` table. Nothing is evicted, and each virtualisation has a table of its own.
//!
//! Entries lie in one vector in the order they were made, so those that can refer to a memory
//! frame are a suffix of it. They are roots when that frame is collected, and cost nothing before.

use fletch_noun::{Heap, Mark, Noun, OutOfMemory, WEAK_HASH_MASK};
use fletch_ska::ssa::MEMO_FIELDS;

const FIRST_CAPACITY: usize = 16;

#[derive(Default)]
pub(crate) struct Memo {
    /// Each entry's key, then its product, for every open table.
    words: Vec<Noun>,
    /// For each stack height at which entries were made, where they start in `words`.
    heights: Vec<(Mark, usize)>,
    table: Table,
    charged_words: usize,
    /// The bits of a hash that count.
    hash_mask: u32,
    pub hits: u64,
    pub misses: u64,
}

/// An open-addressed index of the entries from `start` on.
#[derive(Default)]
pub(crate) struct Table {
    slots: Vec<Slot>,
    /// The position and key length of each entry that is not in `slots` yet.
    unindexed: Vec<(u32, u32)>,
    len: usize,
    start: usize,
}

/// Vacant while its hash is 0.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    position: u32,
}

/// `key`, with as many fields as a `%memo` key can have. A memo jet's is as it was given.
#[inline(always)]
fn canonical<'a>(
    heap: &Heap,
    key: &'a [Noun],
    fields: &'a mut [Noun; 1 + MEMO_FIELDS],
) -> &'a [Noun] {
    let mut len = key.len();
    if key[0].is_direct() || len == fields.len() {
        return key;
    }
    fields[..len].copy_from_slice(key);
    while let Some(halves) = heap.cell(fields[len - 1]).filter(|_| len < fields.len()) {
        (fields[len - 1], fields[len]) = halves;
        len += 1;
    }
    &fields[..len]
}

/// The low four bits are the length of the key, so equal hashes mean keys of equal length.
#[inline(always)]
fn hash(heap: &Heap, key: &[Noun], mask: u32) -> u32 {
    let mixed = key.iter().fold(0u64, |hash, &part| {
        let part = part.as_direct().unwrap_or_else(|| heap.mug(part).into());
        (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (mixed >> 32) as u32 & mask & !15 | key.len() as u32
}

impl Table {
    /// The slot that has `hash` and `matches`, or else the vacant one where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u32, matches: impl Fn(usize) -> bool) -> usize {
        let mut index = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        loop {
            let slot = self.slots[index];
            if slot.hash == 0 || (slot.hash == hash && matches(slot.position as usize)) {
                return index;
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self, heap: &Heap) -> Result<(), OutOfMemory> {
        let capacity = (self.slots.len() * 2).max(FIRST_CAPACITY);
        heap.budget().charge(((capacity - self.slots.len()) * size_of::<Slot>()) as u64)?;
        for slot in std::mem::replace(&mut self.slots, vec![Slot::default(); capacity]) {
            if slot.hash != 0 {
                let index = self.probe(slot.hash, |_| false);
                self.slots[index] = slot;
            }
        }
        Ok(())
    }
}

impl Memo {
    pub fn new(full_hashes: bool) -> Memo {
        Memo { hash_mask: if full_hashes { u32::MAX } else { WEAK_HASH_MASK }, ..Memo::default() }
    }

    #[inline(always)]
    fn find(&self, heap: &Heap, hash: u32, key: &[Noun]) -> usize {
        self.table
            .probe(hash, |at| self.words[at..].iter().zip(key).all(|(&a, &b)| heap.equal(a, b)))
    }

    #[inline]
    pub fn recall(&mut self, heap: &Heap, key: &[Noun]) -> Option<Noun> {
        let mut fields = [Noun::ZERO; _];
        let key = canonical(heap, key, &mut fields);
        self.index_new_entries(heap);
        let slot = (self.table.len > 0)
            .then(|| self.table.slots[self.find(heap, hash(heap, key, self.hash_mask), key)]);
        let product = slot
            .filter(|slot| slot.hash != 0)
            .map(|slot| self.words[slot.position as usize + key.len()]);
        *if product.is_some() { &mut self.hits } else { &mut self.misses } += 1;
        product
    }

    pub fn remember(
        &mut self,
        heap: &Heap,
        key: &[Noun],
        product: Noun,
    ) -> Result<(), OutOfMemory> {
        let mut fields = [Noun::ZERO; _];
        let key = canonical(heap, key, &mut fields);
        if self.table.len * 2 >= self.table.slots.len() {
            self.table.grow(heap)?;
        }
        let position = u32::try_from(self.words.len()).map_err(|_| OutOfMemory)?;
        if self.words.len() + key.len() >= self.charged_words {
            self.charge_words(heap, self.words.len() + self.words.len() / 8 + 1024)?;
        }
        self.note_height(heap.mark(), self.words.len());
        self.words.extend_from_slice(key);
        self.words.push(product);
        self.table.unindexed.push((position, key.len() as u32));
        self.table.len += 1;
        Ok(())
    }

    /// Hashing waits for a lookup, which for the outermost entries of a computation never comes.
    #[inline(always)]
    fn index_new_entries(&mut self, heap: &Heap) {
        for index in 0..self.table.unindexed.len() {
            let (position, len) = self.table.unindexed[index];
            let key = &self.words[position as usize..][..len as usize];
            let hash = hash(heap, key, self.hash_mask);
            let slot = self.find(heap, hash, key);
            self.table.slots[slot] = Slot { hash, position };
        }
        self.table.unindexed.clear();
    }

    /// Starts an empty table, and gives the one that it hides.
    pub fn open_table(&mut self) -> Table {
        std::mem::replace(&mut self.table, Table { start: self.words.len(), ..Table::default() })
    }

    /// Forgets the current table, and goes back to `outer`.
    pub fn close_table(&mut self, heap: &Heap, outer: Table) {
        let Table { slots, start, .. } = std::mem::replace(&mut self.table, outer);
        heap.budget().refund(size_of_val(&*slots) as u64);
        self.words.truncate(start);
        while self.heights.pop_if(|&mut (_, position)| position >= start).is_some() {}
        if self.charged_words > 2 * start + (1 << 16) {
            heap.budget().refund(((self.charged_words - start) * size_of::<Noun>()) as u64);
            self.charged_words = start;
            self.words.shrink_to_fit();
        }
    }

    /// Lets `collect` update the entries that may refer above `floor`. It gives the new height.
    pub fn with_roots<E>(
        &mut self,
        floor: Mark,
        collect: impl FnOnce(&mut [Noun]) -> Result<Mark, E>,
    ) -> Result<(), E> {
        let mut start = self.words.len();
        while let Some((_, position)) = self.heights.pop_if(|&mut (height, _)| height > floor) {
            start = position;
        }
        let height = collect(&mut self.words[start..])?;
        if start < self.words.len() {
            self.note_height(height, start);
        }
        Ok(())
    }

    fn note_height(&mut self, height: Mark, position: usize) {
        if self.heights.last().is_none_or(|&(last, _)| last < height) {
            self.heights.push((height, position));
        }
    }

    #[cold]
    fn charge_words(&mut self, heap: &Heap, words: usize) -> Result<(), OutOfMemory> {
        heap.budget().charge(((words - self.charged_words) * size_of::<Noun>()) as u64)?;
        self.charged_words = words;
        Ok(())
    }
}
