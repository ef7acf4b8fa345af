//! The Tip5 hashes of nouns.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Crash, Decline};
use fletch_vm::{Vm, check_interrupt};
use fletch_zk::tip5::{Digest, RATE, Sponge, Tip5};
use fletch_zk::{Belt, Field};

use super::convert::unpack;
use super::digest_cache::{DigestCache, LONGEST};
use super::digests::digest;
use super::shapes::{Mark, is_based, walk};
use super::tuning;
use crate::limits::Scratch;
use crate::operands::{direct, pair, uncons};

/// A tree's kind in the cache is its Dyck word after a leading 1. No Dyck word ends with 0.
const LEAF_KIND: u64 = 1;
const PAIR_KIND: u64 = 2;

const LEAF: Noun = Noun::term("leaf");
const HASH: Noun = Noun::term("hash");
const LIST: Noun = Noun::term("list");
const MARY: Noun = Noun::term("mary");

/// What a jet hashes with.
pub struct Hasher<'vm> {
    pub heap: &'vm Heap,
    pub tip5: Tip5,
    cache: Option<&'vm mut DigestCache>,
}

/// What is left to do for a `$hashable`. Each leaves one digest.
enum Task {
    Hash(Noun),
    /// Hashes the last two digests.
    Pair,
    /// Hashes these items, and then the list of the digests from this one on.
    Items(Noun, usize),
}

impl<'vm> Hasher<'vm> {
    /// The hasher that the switches of `vm` allow.
    #[inline]
    pub fn new(vm: &'vm mut Vm) -> Self {
        let (tip5, caching) = (Tip5::new(tuning(vm)), vm.is_enabled("digest-cache"));
        let (heap, cache) = vm.jet_data();
        Hasher { heap, tip5, cache: caching.then_some(cache) }
    }

    #[inline(always)]
    fn cached(
        &mut self,
        kind: u64,
        message: &[u64],
        hash: impl FnOnce(&Heap, Tip5) -> Result<Digest, Refusal>,
    ) -> Result<Digest, Refusal> {
        match &mut self.cache {
            Some(cache) => cache.get(kind, message, || hash(self.heap, self.tip5)),
            None => hash(self.heap, self.tip5),
        }
    }

    /// `+hash-ten-cell`.
    pub fn pair(&mut self, left: Digest, right: Digest) -> Result<Digest, Refusal> {
        let message = [left.0, right.0];
        let words = Belt::as_words(message.as_flattened());
        self.cached(PAIR_KIND, words, |_, tip5| Ok(tip5.hash_pair(left, right)))
    }

    /// `+hash-noun-varlen` of a small atom.
    pub fn leaf(&mut self, leaf: Belt) -> Result<Digest, Refusal> {
        self.cached(LEAF_KIND, &[leaf.get()], |_, tip5| Ok(tip5.hash_leaf(leaf)))
    }

    /// `+hash-noun-varlen`, which crashes on a leaf outside the field.
    pub fn tree(&mut self, tree: Noun) -> Result<Digest, Refusal> {
        let (heap, mut kind, mut leaves, mut len) = (self.heap, LEAF_KIND, [0; LONGEST], 0);
        let small = walk(heap, tree, |mark| {
            match mark {
                Mark::Letter(letter) => kind = kind << 1 | u64::from(letter),
                Mark::Leaf(leaf) => {
                    *leaves.get_mut(len).ok_or(Decline)? = heap.as_u64(leaf).ok_or(Decline)?;
                    len += 1;
                }
            }
            Ok(())
        });
        match small {
            Ok(()) => self.cached(kind, &leaves[..len], |heap, tip5| hash_tree(heap, tip5, tree)),
            Err(_) => hash_tree(heap, self.tip5, tree),
        }
    }

    /// `+hash-noun-varlen` of the list of `digests`.
    pub fn list(&mut self, digests: &[Digest]) -> Result<Digest, Refusal> {
        /// The letters for the cell that holds a digest.
        const LETTERS: [u64; RATE] = [0, 0, 1, 0, 1, 0, 1, 0, 1, 1];
        let mut message = Scratch::new();
        let size = Belt::wrapping((digests.len() * Digest::LEN + 1) as u64);
        let leaves = digests.iter().flat_map(|digest| digest.0).chain([Belt::ZERO]);
        let letters = digests.iter().flat_map(|_| LETTERS.map(Belt::wrapping));
        [size]
            .into_iter()
            .chain(leaves)
            .chain(letters)
            .try_for_each(|x| message.push(self.heap, x))?;
        hash_belts(self.heap, self.tip5, &message)
    }

    /// The hash of the `%mary` with this step whose `$array` is `array`.
    pub fn array(&mut self, step: u64, array: Noun) -> Result<Digest, Refusal> {
        let (len, data) = pair(self.heap, array)?;
        let len = direct(len)?;
        let size = step.checked_mul(len).filter(|&size| size > 0).ok_or(Decline)?;
        let data = hash_belts(self.heap, self.tip5, unpack(self.heap, data, size)?)?;
        let (step, len) = (self.leaf(Belt::wrapping(step))?, self.leaf(Belt::wrapping(len))?);
        Ok(self.tip5.hash_pair(step, self.tip5.hash_pair(len, data)))
    }

    /// `+hash-hashable`.
    pub fn hashable(&mut self, hashable: Noun) -> Result<Digest, Refusal> {
        let heap = self.heap;
        let (mut tasks, mut done) = (Scratch::new(), Scratch::new());
        let next = |tasks: &mut Scratch<Task>, first: Noun, then: Task| {
            tasks.push(heap, then)?;
            tasks.push(heap, Task::Hash(first))
        };
        tasks.push(heap, Task::Hash(hashable))?;
        while let Some(task) = tasks.pop() {
            check_interrupt(heap)?;
            let digest = match task {
                Task::Hash(hashable) => match pair(heap, hashable)? {
                    (LEAF, tree) => self.tree(tree)?,
                    (HASH, tuple) => match digest(heap, tuple) {
                        // The Hoon would ask this jet again at each level on its way down here.
                        Err(_) if !tasks.is_empty() && !is_based(heap, tuple)? => {
                            return Err(Crash);
                        }
                        digest => digest?,
                    },
                    (MARY, mary) => {
                        let (step, array) = pair(heap, mary)?;
                        self.array(direct(step)?, array)?
                    }
                    (LIST, items) => {
                        tasks.push(heap, Task::Items(items, done.len()))?;
                        continue;
                    }
                    (left, right) => {
                        tasks.push(heap, Task::Pair)?;
                        next(&mut tasks, left, Task::Hash(right))?;
                        continue;
                    }
                },
                Task::Pair => {
                    let (right, left) = done.pop().zip(done.pop()).expect("both were hashed");
                    self.pair(left, right)?
                }
                Task::Items(items, first) => {
                    if let Some((item, rest)) = uncons(heap, items)? {
                        next(&mut tasks, item, Task::Items(rest, first))?;
                        continue;
                    }
                    let digest = self.list(&done[first..])?;
                    done.resize(heap, first, digest)?;
                    digest
                }
            };
            done.push(heap, digest)?;
        }
        Ok(done[0])
    }
}

fn hash_tree(heap: &Heap, tip5: Tip5, tree: Noun) -> Result<Digest, Refusal> {
    let (mut message, mut letters) = (Scratch::new(), Scratch::new());
    message.push(heap, Belt::ZERO)?;
    walk(heap, tree, |mark| match mark {
        Mark::Letter(letter) => Ok(letters.push(heap, letter)?),
        Mark::Leaf(leaf) => {
            Ok(message.push(heap, heap.as_u64(leaf).and_then(Belt::new).ok_or(Crash)?)?)
        }
    })?;
    message[0] = Belt::wrapping(message.len() as u64 - 1);
    letters.iter().try_for_each(|&letter| message.push(heap, Belt::wrapping(letter.into())))?;
    hash_belts(heap, tip5, &message)
}

/// `+hash-belts-list`.
pub fn hash_belts(heap: &Heap, tip5: Tip5, message: &[Belt]) -> Result<Digest, Refusal> {
    let mut sponge = Sponge::new(tip5);
    absorb(heap, &mut sponge, message)?;
    Ok(sponge.digest())
}

/// [`Sponge::absorb`], but open to an interrupt.
pub fn absorb(heap: &Heap, sponge: &mut Sponge, message: &[Belt]) -> Result<(), Refusal> {
    let (blocks, rest) = message.as_chunks();
    for block in blocks {
        check_interrupt(heap)?;
        sponge.absorb_block(block);
    }
    sponge.absorb(rest);
    Ok(())
}
