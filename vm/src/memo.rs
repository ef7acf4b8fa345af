//! The `%memo` table. Nothing is evicted, and each virtualisation has a table of its own.
//!
//! Keys with the same body are mostly alike: they share their batteries and their context. So the
//! first is kept whole, as the *model* of a group, and every key is hashed and stored only as the
//! fields in which it differs from that.
//!
//! Models and entries lie in one vector in the order they were made, so those that can refer to a
//! memory frame are a suffix of it. They are roots when that frame is collected, and cost nothing
//! before.

use std::convert::Infallible;

use fletch_noun::index::{Index, Place, scattered, tiled};
use fletch_noun::{Heap, Mark, Noun, OutOfMemory, WEAK_HASH_MASK};
use fletch_ska::ssa::MEMO_FIELDS;

const LONGEST_KEY: usize = 1 + MEMO_FIELDS;

#[derive(Default)]
pub(crate) struct Memo {
    /// For every open table, each model, and each entry: its product, the header of its
    /// [`Difference`], and the fields that differ.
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

/// An index of the words from `start` on.
#[derive(Default)]
pub(crate) struct Table {
    groups: Vec<Group>,
    /// One more than each group's place in `groups`.
    group_numbers: Index,
    /// The place of the group that was last used.
    recent: usize,
    /// Where each entry is in the words.
    entries: Index,
    start: usize,
    charged_bytes: u64,
}

/// The keys of one length that have the same body, or the same memo jet's tag.
struct Group {
    /// Where its model is in the words.
    model: usize,
    len: usize,
    /// A bit for each field that is hashed by its mug. Until a field has held a noun that is not
    /// interned, its word will do, and a kernel's worth of code need not be mugged.
    mugged: u32,
    /// The hash and position of each entry that was hashed by such a word.
    by_address: Vec<(u32, u32)>,
}

/// How a key differs from its model.
#[derive(Clone, Copy)]
struct Difference {
    /// The model's position, above a bit for each field that is not the same.
    header: u64,
    hash: u32,
    has_address: bool,
}

const FIELD_BITS: u32 = 16;

/// The index of each of the fields in a header.
#[inline(always)]
fn fields(header: u64) -> impl Iterator<Item = usize> {
    let mut rest = header as u16;
    std::iter::from_fn(move || {
        let index = std::num::NonZero::new(rest)?.trailing_zeros();
        rest &= rest - 1;
        Some(index as usize)
    })
}

/// `key`, with as many fields as a `%memo` key can have. A memo jet's is as it was given.
#[inline(always)]
fn canonical<'a>(
    heap: &Heap,
    key: &'a [Noun],
    expanded: &'a mut Option<[Noun; LONGEST_KEY]>,
) -> &'a [Noun] {
    let mut len = key.len();
    if key[0].is_direct() || len == LONGEST_KEY {
        return key;
    }
    let fields = expanded.insert([Noun::ZERO; _]);
    fields[..len].copy_from_slice(key);
    while let Some(halves) = heap.cell(fields[len - 1]).filter(|_| len < LONGEST_KEY) {
        (fields[len - 1], fields[len]) = halves;
        len += 1;
    }
    &fields[..len]
}

#[inline(always)]
fn mix(hash: u64, part: u64) -> u64 {
    let product = u128::from(hash ^ part) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Group {
    /// Compares `key` with the model. It fails with the index of a field that must be mugged first.
    #[inline(always)]
    fn compare(&self, heap: &Heap, words: &[Noun], key: &[Noun]) -> Result<Difference, usize> {
        let model = &words[self.model..][..key.len()];
        let differing = |key: &[Noun], model: &[Noun]| {
            key.iter().zip(model).rfold(0, |bits, (a, b)| bits << 1 | u64::from(a != b))
        };
        // Most keys are of full length, and then the loop is unrolled.
        let bits = match key.len() {
            LONGEST_KEY => differing(&key[..LONGEST_KEY], &model[..LONGEST_KEY]),
            _ => differing(key, model),
        };
        let mut header = (self.model as u64) << FIELD_BITS | bits & !1;
        let (mut hash, mut has_address, mut is_numbers) = (0x243f_6a88_85a3_08d3, false, true);
        let (mut lane, mut lane_bits) = (0, 0);
        for index in fields(header) {
            let (field, usual) = (key[index], model[index]);
            let part = match field.as_direct() {
                // A recursion on numbers asks for keys near those that it has just asked for.
                Some(value) if lane_bits < 4 => {
                    (lane, lane_bits) = (lane << 2 | value as u32 & 3, lane_bits + 2);
                    value >> 2
                }
                Some(value) => value,
                None => {
                    let mug = (self.mugged >> index & 1 == 1).then(|| heap.mug(field));
                    let may_be_usual =
                        !usual.is_direct() && mug.is_none_or(|it| it == heap.mug(usual));
                    if may_be_usual && heap.equal(field, usual) {
                        header ^= 1 << index;
                        continue;
                    } else if mug.is_none() && !(field.is_interned() && usual.is_interned()) {
                        return Err(index);
                    }
                    (has_address, is_numbers) = (has_address || mug.is_none(), false);
                    mug.map_or(field.bits(), u64::from)
                }
            };
            hash = mix(hash, part);
        }
        let hash = mix(hash, header);
        let hash = if is_numbers { tiled(hash, lane) } else { scattered(hash ^ u64::from(lane)) };
        Ok(Difference { header, hash, has_address })
    }
}

impl Memo {
    pub fn new(full_hashes: bool) -> Memo {
        Memo { hash_mask: if full_hashes { u32::MAX } else { WEAK_HASH_MASK }, ..Memo::default() }
    }

    /// The group of `key`, or else where its number belongs.
    #[inline(always)]
    fn group(&mut self, heap: &Heap, key: &[Noun]) -> Result<usize, Place> {
        let table = &mut self.table;
        let is_same = |group: &Group| group.len == key.len() && self.words[group.model] == key[0];
        if !table.groups.get(table.recent).is_some_and(is_same) {
            let body = key[0].as_direct().unwrap_or_else(|| heap.mug(key[0]).into());
            let hash = scattered(mix(body, (key.len() as u64) << 32)) & self.hash_mask;
            let place = table.group_numbers.find(hash, |number| {
                let group = &table.groups[number as usize - 1];
                group.len == key.len() && heap.equal(self.words[group.model], key[0])
            });
            table.recent = place.number.checked_sub(1).ok_or(place)? as usize;
        }
        Ok(table.recent)
    }

    /// Looks for the entry with `key`, which is in `group`.
    #[inline(always)]
    fn find(&mut self, heap: &Heap, group: usize, key: &[Noun]) -> (Difference, Place) {
        let mut difference = loop {
            match self.table.groups[group].compare(heap, &self.words, key) {
                Ok(difference) => break difference,
                Err(field) => self.start_mugging(heap, group, field),
            }
        };
        difference.hash &= self.hash_mask;
        let place = self.table.entries.find(difference.hash, |position| {
            let entry = &self.words[position as usize..];
            entry[1] == Noun::direct(difference.header)
                && fields(difference.header)
                    .zip(&entry[2..])
                    .all(|(at, &it)| heap.equal(key[at], it))
        });
        (difference, place)
    }

    /// Indexes the entry at `position`, in place of any other with its key.
    #[inline(always)]
    fn index(&mut self, heap: &Heap, group: usize, key: &[Noun], position: u32) -> Difference {
        let (difference, place) = self.find(heap, group, key);
        self.table.entries.set(place, position);
        if difference.has_address {
            self.table.groups[group].by_address.push((difference.hash, position));
        }
        difference
    }

    /// Hashes `field` by its mug from now on, and indexes anew the entries that this may move.
    #[cold]
    fn start_mugging(&mut self, heap: &Heap, group: usize, field: usize) {
        let Table { groups, entries, .. } = &mut self.table;
        let Group { model, len, ref mut mugged, ref mut by_address } = groups[group];
        *mugged |= 1 << field;
        let mut moved = std::mem::take(by_address);
        moved.retain(|&(hash, position)| entries.remove(hash, position));
        for (_, position) in moved {
            let mut key = self.words[model..][..len].to_vec();
            let entry = &self.words[position as usize..];
            let header = entry[1].as_direct().expect("a header is a small atom");
            fields(header).zip(&entry[2..]).for_each(|(index, &field)| key[index] = field);
            self.index(heap, group, &key, position);
            if self.table.entries.is_full() {
                // A lookup cannot fail, so this one growth may go uncharged.
                let Ok(()) = self.table.entries.grow(|_| Ok::<_, Infallible>(()));
            }
        }
    }

    #[inline]
    pub fn recall(&mut self, heap: &Heap, key: &[Noun]) -> Option<Noun> {
        let mut expanded = None;
        let key = canonical(heap, key, &mut expanded);
        let position =
            self.group(heap, key).map_or(0, |group| self.find(heap, group, key).1.number);
        *if position != 0 { &mut self.hits } else { &mut self.misses } += 1;
        (position != 0).then(|| self.words[position as usize])
    }

    pub fn remember(
        &mut self,
        heap: &Heap,
        key: &[Noun],
        product: Noun,
    ) -> Result<(), OutOfMemory> {
        let mut expanded = None;
        let key = canonical(heap, key, &mut expanded);
        if self.words.len() + 2 * (LONGEST_KEY + 1) > self.charged_words {
            self.grow_words(heap)?;
        }
        if self.table.entries.is_full() || self.table.group_numbers.is_full() {
            self.table.grow(heap)?;
        }
        self.note_height(heap.mark(), self.words.len());
        let group = self.group(heap, key).or_else(|place| self.add_group(heap, key, place))?;
        let difference = self.index(heap, group, key, self.words.len() as u32);
        self.words.extend([product, Noun::direct(difference.header)]);
        fields(difference.header).for_each(|index| self.words.push(key[index]));
        if difference.has_address {
            charge(heap, &mut self.table.charged_bytes, size_of::<(u32, u32)>() as u64)?;
        }
        Ok(())
    }

    #[cold]
    fn add_group(&mut self, heap: &Heap, key: &[Noun], place: Place) -> Result<usize, OutOfMemory> {
        let Table { groups, group_numbers, charged_bytes, .. } = &mut self.table;
        charge(heap, charged_bytes, size_of::<Group>() as u64)?;
        let (model, len) = (self.words.len(), key.len());
        groups.push(Group { model, len, mugged: 0, by_address: Vec::new() });
        group_numbers.set(place, groups.len() as u32);
        self.words.extend_from_slice(key);
        Ok(groups.len() - 1)
    }

    /// Starts an empty table, and gives the one that it hides.
    pub fn open_table(&mut self) -> Table {
        std::mem::replace(&mut self.table, Table { start: self.words.len(), ..Table::default() })
    }

    /// Forgets the current table, and goes back to `outer`.
    pub fn close_table(&mut self, heap: &Heap, outer: Table) {
        let Table { charged_bytes, start, .. } = std::mem::replace(&mut self.table, outer);
        heap.budget().refund(charged_bytes);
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
    fn grow_words(&mut self, heap: &Heap) -> Result<(), OutOfMemory> {
        let len = self.words.len();
        let words = len + len / 8 + 1024;
        u32::try_from(words).map_err(|_| OutOfMemory)?;
        heap.budget()
            .charge((words.saturating_sub(self.charged_words) * size_of::<Noun>()) as u64)?;
        self.charged_words = self.charged_words.max(words);
        if words > self.words.capacity() {
            // Room that is not used is never touched, but each move touches it all again.
            let more = (7 * len).min(len / 2 + (1 << 24)) + 1024;
            self.words.try_reserve_exact(more).map_err(|_| OutOfMemory)?;
        }
        Ok(())
    }
}

/// Takes `bytes` from the budget, and adds them to `total`.
fn charge(heap: &Heap, total: &mut u64, bytes: u64) -> Result<(), OutOfMemory> {
    heap.budget().charge(bytes).map(|()| *total += bytes)
}

impl Table {
    #[cold]
    fn grow(&mut self, heap: &Heap) -> Result<(), OutOfMemory> {
        let full =
            [&mut self.entries, &mut self.group_numbers].into_iter().filter(|it| it.is_full());
        for index in full {
            index.grow(|bytes| charge(heap, &mut self.charged_bytes, bytes))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keys come in every spelling: interned or not, whole or in fields. They start out interned,
    /// so that entries are indexed by address, and then again by mug.
    #[test]
    fn a_key_is_found_by_its_value_alone() {
        for seed in 0..60 {
            let (heap, mut rng) = (Heap::new(1 << 30).unwrap(), fastrand::Rng::with_seed(seed));
            let (mut memo, mut model) =
                (Memo::new(seed % 2 == 0), std::collections::HashMap::new());
            for turn in 0..400 {
                let len = [2, 3, 4, LONGEST_KEY + 1][rng.usize(..4)];
                let kinds: Vec<u64> =
                    (0..len).map(|index| rng.u64(..if index % 9 < 3 { 4 } else { 1 })).collect();
                let spell = |(index, &kind): (usize, &u64)| {
                    let noun = match kind {
                        3 if index > 0 => Noun::direct(kind),
                        _ if index == len - 1 => heap.atom_from_words(&[kind, 1]).unwrap(),
                        _ => heap.cons(Noun::direct(kind), Noun::ZERO).unwrap(),
                    };
                    if turn < 200 || rng.u8(..20) > 0 { heap.intern(noun).unwrap() } else { noun }
                };
                let mut key: Vec<Noun> = kinds.iter().enumerate().map(spell).collect();
                let rest = key.split_off(rng.usize(1..len.min(LONGEST_KEY)));
                let rest = heap.tuple(&rest).unwrap();
                key.push(if turn < 200 { heap.intern(rest).unwrap() } else { rest });
                assert_eq!(memo.recall(&heap, &key), model.get(&kinds).copied());
                if rng.bool() {
                    memo.remember(&heap, &key, Noun::direct(turn)).unwrap();
                    model.insert(kinds, Noun::direct(turn));
                }
            }
        }
    }
}
