//! Nouns in transit, between threads or to and from the cache.
//!
//! A parcel is a program for a stack machine, in 32-bit words, that rebuilds its roots from the
//! leaves up. It is packed against a *basis* of earlier parcels, and refers to their nouns instead
//! of repeating them. Its bytes depend only on its roots and that basis, so a parcel that is lost
//! and made again still fits those that were packed against it.

use fletch_noun::layout::CELL_BYTES;
use fletch_noun::{Heap, Noun};

use super::Error;
use crate::store::place;

/// The low bits of a word say what to push. The others are its operand.
const OPCODE_BITS: u32 = 3;
/// The cell of the top two.
const CONS: u32 = 0;
/// The operand.
const SMALL: u32 = 1;
/// The atom in the next two words.
const DIRECT: u32 = 2;
/// The atom in the next `2 * operand` words.
const INDIRECT: u32 = 3;
/// This parcel's noun of that number. Cells and indirect atoms are numbered as they are made.
const OWN: u32 = 4;
/// From the parcel at that position in the basis, the noun whose number is in the next word.
const BORROWED: u32 = 5;

/// Names a parcel within one build.
pub(super) type ParcelId = usize;

/// The parcels that one heap holds.
#[derive(Default)]
pub(super) struct Shelf {
    parcels: Vec<Contents>,
    /// By a noun's place in the code space, one more than the index of its latest listing.
    latest: Vec<u32>,
    listings: Vec<Listing>,
}

#[derive(Default)]
struct Contents {
    nouns: Vec<Noun>,
    is_listed: bool,
}

/// Says that a parcel has a noun. Parcels that know nothing of each other may have the same one.
#[derive(Clone, Copy)]
struct Listing {
    parcel: u32,
    number: u32,
    earlier: u32,
}

fn emit(bytes: &mut Vec<u8>, opcode: u32, operand: u32) {
    bytes.extend_from_slice(&(operand << OPCODE_BITS | opcode).to_le_bytes());
}

impl Shelf {
    /// The parcel of the interned `roots`. The shelf holds it from now on, as `id`.
    pub fn pack(
        &mut self,
        heap: &Heap,
        id: ParcelId,
        basis: &[ParcelId],
        roots: &[Noun],
    ) -> Vec<u8> {
        self.latest.resize((heap.interned_bytes() / CELL_BYTES) as usize + 1, 0);
        *self.contents(id) = Contents::default();
        let mut positions = vec![None; self.parcels.len()];
        for (position, &parcel) in basis.iter().chain([&id]).enumerate() {
            positions[parcel] = Some(position as u32);
            self.list_all(parcel);
        }
        let (own, mut bytes) = (basis.len() as u32, Vec::new());
        // Each noun that is still to be written, and whether its halves have been.
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((noun, has_halves)) = pending.pop() {
            if has_halves {
                emit(&mut bytes, CONS, 0);
                self.add(id, noun);
            } else if let Some(value) = noun.as_direct() {
                if value <= u64::from(u32::MAX >> OPCODE_BITS) {
                    emit(&mut bytes, SMALL, value as u32);
                } else {
                    emit(&mut bytes, DIRECT, 0);
                    bytes.extend_from_slice(&value.to_le_bytes());
                }
            } else if let Some((position, number)) = self.find(noun, &positions) {
                if position == own {
                    emit(&mut bytes, OWN, number);
                } else {
                    emit(&mut bytes, BORROWED, position);
                    bytes.extend_from_slice(&number.to_le_bytes());
                }
            } else if let Some((head, tail)) = heap.cell(noun) {
                pending.extend([(noun, true), (tail, false), (head, false)]);
            } else {
                let words = heap.words(noun).expect("it is not a cell");
                emit(&mut bytes, INDIRECT, words.len() as u32);
                bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
                self.add(id, noun);
            }
        }
        bytes
    }

    /// The `N` roots of a parcel, interned. The shelf must hold its basis, and now holds it as `id`.
    pub fn unpack<const N: usize>(
        &mut self,
        heap: &Heap,
        id: ParcelId,
        basis: &[ParcelId],
        mut bytes: &[u8],
    ) -> Result<[Noun; N], Error> {
        let (mut nouns, mut stack) = (Vec::with_capacity(bytes.len() / 8), Vec::new());
        while let Some(word) = take(&mut bytes).map(u32::from_le_bytes) {
            let operand = (word >> OPCODE_BITS) as usize;
            let mut numbered = |noun| *nouns.push_mut(noun);
            let noun = match word & ((1 << OPCODE_BITS) - 1) {
                CONS => match (stack.pop(), stack.pop()) {
                    (Some(tail), Some(head)) => Some(numbered(heap.intern_cell(head, tail)?)),
                    _ => None,
                },
                SMALL => Some(Noun::direct(operand as u64)),
                DIRECT => (take(&mut bytes).map(u64::from_le_bytes))
                    .and_then(|value| (value <= Noun::DIRECT_MAX).then(|| Noun::direct(value))),
                INDIRECT => match bytes.split_off(..operand * 8) {
                    Some(atom) => Some(numbered(heap.intern(heap.atom_from_bytes(atom)?)?)),
                    None => None,
                },
                OWN => nouns.get(operand).copied(),
                BORROWED => {
                    basis.get(operand).zip(take(&mut bytes)).and_then(|(&parcel, number)| {
                        self.parcels[parcel].nouns.get(u32::from_le_bytes(number) as usize).copied()
                    })
                }
                _ => None,
            };
            let Some(noun) = noun else { return Err(damaged()) };
            stack.push(noun);
        }
        *self.contents(id) = Contents { nouns, is_listed: false };
        stack.try_into().map_err(|_| damaged())
    }

    /// Whether one of `parcels` has the interned `noun`. They have just been packed, or packed against.
    pub fn has(&self, parcels: &[ParcelId], noun: Noun) -> bool {
        noun.is_direct() || self.listings_of(noun).any(|it| parcels.contains(&(it.parcel as usize)))
    }

    #[inline]
    fn listings_of(&self, noun: Noun) -> impl Iterator<Item = &Listing> {
        let listing = |link: u32| self.listings.get((link as usize).wrapping_sub(1));
        std::iter::successors(listing(self.latest[place(noun)]), move |found| {
            listing(found.earlier)
        })
    }

    fn contents(&mut self, id: ParcelId) -> &mut Contents {
        self.parcels.resize_with(self.parcels.len().max(id + 1), Contents::default);
        &mut self.parcels[id]
    }

    /// The earliest position of a parcel that has `noun`, and its number there.
    #[inline]
    fn find(&self, noun: Noun, positions: &[Option<u32>]) -> Option<(u32, u32)> {
        self.listings_of(noun)
            .filter_map(|found| Some((positions[found.parcel as usize]?, found.number)))
            .min()
    }

    #[inline]
    fn add(&mut self, id: ParcelId, noun: Noun) {
        self.parcels[id].nouns.push(noun);
        self.list(id, self.parcels[id].nouns.len() - 1);
    }

    #[inline]
    fn list(&mut self, id: ParcelId, number: usize) {
        let latest = &mut self.latest[place(self.parcels[id].nouns[number])];
        self.listings.push(Listing { parcel: id as u32, number: number as u32, earlier: *latest });
        *latest = self.listings.len() as u32;
    }

    /// Only packing needs listings, so they are made late.
    fn list_all(&mut self, id: ParcelId) {
        if !std::mem::replace(&mut self.parcels[id].is_listed, true) {
            (0..self.parcels[id].nouns.len()).for_each(|number| self.list(id, number));
        }
    }
}

#[cold]
fn damaged() -> Error {
    let message = "the cache holds an entry that no build wrote; `fletch cache clean` empties it";
    std::io::Error::other(message).into()
}

#[inline(always)]
fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (&first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heap() -> Heap {
        Heap::new(1 << 30).unwrap()
    }

    /// A random graph that is made of `parts` and of atoms of every size.
    fn graph(heap: &Heap, seed: u64, parts: &[Noun]) -> Noun {
        let (mut rng, mut made) = (fastrand::Rng::with_seed(seed), parts.to_vec());
        for words in [[1, 0], [1 << 29, 0], [1 << 63, 0], [seed, 1]] {
            made.push(heap.intern(heap.atom_from_words(&words).unwrap()).unwrap());
        }
        for _ in 0..300 {
            let (latest, other) = (made[made.len() - 1], made[rng.usize(..made.len())]);
            let (head, tail) = if rng.bool() { (latest, other) } else { (other, latest) };
            made.push(heap.intern_cell(head, tail).unwrap());
        }
        heap.intern(heap.list(&made).unwrap()).unwrap()
    }

    #[test]
    fn a_parcel_is_the_same_whatever_else_its_shelf_holds() {
        for seed in 0..20 {
            let (here, mut shelf) = (heap(), Shelf::default());
            let left = graph(&here, seed, &[]);
            let right = graph(&here, seed + 1, &[left]);
            let top = graph(&here, seed + 2, &[left, right]);
            let siblings =
                [(0, left), (1, right)].map(|(id, it)| shelf.pack(&here, id, &[], &[it]));
            shelf.pack(&here, 2, &[], &[top]);
            let parcel = shelf.pack(&here, 3, &[0, 1], &[top]);

            let (there, mut shelf) = (heap(), Shelf::default());
            shelf.unpack::<1>(&there, 0, &[], &siblings[1]).unwrap();
            shelf.unpack::<1>(&there, 1, &[], &siblings[0]).unwrap();
            let [copy] = shelf.unpack(&there, 2, &[1, 0], &parcel).unwrap();
            assert_eq!(there.jam(copy), here.jam(top));
            assert_eq!(shelf.pack(&there, 3, &[1, 0], &[copy]), parcel);
        }
    }

    #[test]
    fn what_the_basis_has_is_not_repeated() {
        let (heap, mut shelf) = (heap(), Shelf::default());
        let large = graph(&heap, 1, &[]);
        shelf.pack(&heap, 0, &[], &[large]);
        let pair = heap.intern_cell(large, large).unwrap();
        assert_eq!(shelf.pack(&heap, 1, &[0], &[pair]).len(), 20);
    }

    #[test]
    fn a_parcel_that_is_cut_short_is_refused() {
        let (heap, mut shelf) = (heap(), Shelf::default());
        let parcel = shelf.pack(&heap, 0, &[], &[graph(&heap, 1, &[])]);
        assert!(shelf.unpack::<1>(&heap, 1, &[], &parcel[..parcel.len() - 4]).is_err());
    }
}
