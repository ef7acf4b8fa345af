//! A hash table of numbers, for things that are kept and compared elsewhere.

/// A run of slots that neighbouring keys may share: two lines of cache.
const TILE: usize = 16;

/// Set in the hash of a key that has neighbours. The bits below it are the key's place in its tile.
const TILED: u32 = TILE as u32;

const FIRST_CAPACITY: usize = 2 * TILE;

/// The number in a slot whose key was removed.
const REMOVED: u32 = u32::MAX;

/// Open-addressed, and at most half full. Its numbers are neither 0 nor `u32::MAX`.
#[derive(Default)]
pub struct Index {
    /// A hash above a number, or 0.
    slots: Vec<u64>,
    len: usize,
}

/// Where a search of an [`Index`] ended. It lasts until the index changes.
#[derive(Clone, Copy)]
pub struct Place {
    slot: usize,
    hash: u32,
    /// The number that was found, or 0.
    pub number: u32,
}

/// The hash of a key that may lie anywhere, from well mixed `bits`.
#[inline(always)]
pub fn scattered(bits: u64) -> u32 {
    bits as u32 & !TILED
}

/// The hash of a key that lies beside those with the same `bits`, told apart by `lane` below 16.
#[inline(always)]
pub fn tiled(bits: u64, lane: u32) -> u32 {
    (bits as u32 ^ lane) | TILED
}

impl Index {
    /// Looks for a number that has `hash` and `matches`.
    #[inline(always)]
    pub fn find(&self, hash: u32, mut matches: impl FnMut(u32) -> bool) -> Place {
        let capacity = self.slots.len();
        let tile = ((u64::from(hash & !(2 * TILED - 1)) * capacity as u64) >> 32) as usize;
        let mut slot = tile ^ (hash as usize % TILE);
        // Neighbours that find their tile taken move on together.
        let stride = (hash & TILED) as usize + 1;
        while let Some(&word @ 1..) = self.slots.get(slot) {
            let number = word as u32;
            if (word >> 32) as u32 == hash && number != REMOVED && matches(number) {
                return Place { slot, hash, number };
            }
            slot = (slot + stride) & (capacity - 1);
        }
        Place { slot, hash, number: 0 }
    }

    /// Puts `number` at `place`, which was found when the index was not [full](Index::is_full).
    #[inline(always)]
    pub fn set(&mut self, place: Place, number: u32) {
        self.slots[place.slot] = u64::from(place.hash) << 32 | u64::from(number);
        self.len += usize::from(place.number == 0);
    }

    /// Removes `number`, and says whether it was there.
    pub fn remove(&mut self, hash: u32, number: u32) -> bool {
        let place = self.find(hash, |other| other == number);
        if place.number != 0 {
            self.set(place, REMOVED);
        }
        place.number != 0
    }

    /// Whether it must [grow](Index::grow) before anything is added.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len * 2 >= self.slots.len()
    }

    /// Makes room, if `afford` allows that many more bytes. A small index grows by more.
    #[cold]
    pub fn grow<E>(&mut self, afford: impl FnOnce(u64) -> Result<(), E>) -> Result<(), E> {
        let capacity = match self.slots.len() {
            0 => FIRST_CAPACITY,
            old @ ..=0x400 => old * 8,
            old @ ..=0x4_0000 => old * 4,
            old => old * 2,
        };
        afford(((capacity - self.slots.len()) * size_of::<u64>()) as u64)?;
        for word in std::mem::replace(&mut self.slots, vec![0; capacity]) {
            if word != 0 {
                let Place { slot, .. } = self.find((word >> 32) as u32, |_| false);
                self.slots[slot] = word;
            }
        }
        Ok(())
    }
}
