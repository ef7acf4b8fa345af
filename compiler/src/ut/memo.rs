//! What the compiler remembers.
//!
//! The tables for `+crop`, `+fish`, `+fuse`, `+mint`, `+mull`, `+nest`, `+redo` and `+rest` have the
//! keys and lifetime of hoonc's memo jets. Those keys leave out the holds being expanded, which
//! could change an answer; but hoonc's answer is the one to give. The rest change no answer.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use fletch_noun::{Noun, WEAK_HASH_MASK};
use rustc_hash::FxHasher;

use super::battery::Arms;
use super::{Context, Typed, Ut};
use crate::{Result, Store};

/// A table that can be switched off, and counts towards the memory limit.
pub(crate) struct Cache<K, V> {
    entries: HashMap<K, V, Masked>,
    enabled: bool,
    /// The capacity that the memory budget knows of.
    charged: usize,
}

/// A hasher of whose result only some bits count: all, unless a test wants collisions.
#[derive(Clone)]
struct Masked(FxHasher, u64);

impl Hasher for Masked {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    #[inline(always)]
    fn write_u8(&mut self, byte: u8) {
        self.0.write_u8(byte);
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0.write_u64(word);
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.0.write_usize(word);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.finish() & self.1
    }
}

impl BuildHasher for Masked {
    type Hasher = Masked;

    #[inline(always)]
    fn build_hasher(&self) -> Masked {
        self.clone()
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(name: &str, disabled: &[String]) -> Self {
        debug_assert!(SWITCHES.contains(&name));
        let is_on = |name| !disabled.iter().any(|switch| switch == name);
        let mask = if is_on("full-hashes") { u64::MAX } else { WEAK_HASH_MASK.into() };
        Cache {
            entries: HashMap::with_hasher(Masked(FxHasher::default(), mask)),
            enabled: is_on(name),
            charged: 0,
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).cloned()
    }

    #[inline(always)]
    pub fn put(&mut self, store: &Store, key: K, value: V) {
        if self.enabled {
            self.entries.insert(key, value);
            self.account(store);
        }
    }

    /// Takes time in proportion to what it held, however large it once was.
    pub fn clear(&mut self, store: &Store) {
        let held = self.entries.len();
        self.entries.clear();
        self.entries.shrink_to(4 * held);
        self.account(store);
    }

    #[inline(always)]
    fn account(&mut self, store: &Store) {
        let capacity = self.entries.capacity();
        if capacity != self.charged {
            // An eighth of the slots stay empty, and each has a byte of its own.
            let bytes = |capacity: usize| capacity * (size_of::<(K, V)>() + 1) * 8 / 7;
            store.resize_table(bytes(self.charged), bytes(capacity));
            self.charged = capacity;
        }
    }
}

macro_rules! caches {
    (
        per_file { $($(#[$doc:meta])* $name:ident: $key:ty => $value:ty,)* }
        lasting { $($(#[$lasting_doc:meta])* $lasting:ident: $lasting_key:ty => $lasting_value:ty,)* }
    ) => {
        /// The names by which the compiler's caches are switched off.
        pub const SWITCHES: &[&str] = &[
            $(concat!("cache-", stringify!($name)),)*
            $(concat!("cache-", stringify!($lasting)),)*
            "cache-bran",
            "cache-fold",
        ];

        pub(super) struct Caches {
            $($(#[$doc])* pub $name: Cache<$key, $value>,)*
            $($(#[$lasting_doc])* pub $lasting: Cache<$lasting_key, $lasting_value>,)*
        }

        impl Caches {
            pub fn new(disabled: &[String]) -> Caches {
                Caches {
                    $($name: Cache::new(concat!("cache-", stringify!($name)), disabled),)*
                    $($lasting: Cache::new(concat!("cache-", stringify!($lasting)), disabled),)*
                }
            }

            pub fn forget(&mut self, store: &Store) {
                $(self.$name.clear(store);)*
            }
        }
    };
}

// Where a key ends with a `bool`, that is `vet`.
caches! {
    per_file {
        crop: (Noun, Noun, bool) => Noun,
        fish: (Noun, Noun, bool) => Noun,
        fuse: (Noun, Noun, bool) => Noun,
        mint: ([Noun; 3], bool) => Typed,
        mull: ([Noun; 4], bool) => (Noun, Noun),
        nest: (Noun, Noun, bool) => bool,
        redo: (Noun, Noun, bool) => Noun,
        rest: (Noun, bool) => Noun,
        /// Only `+rest` reads more of the context, and it has answered all that this asks again.
        miss: (Noun, Noun, bool) => bool,
        play: (Noun, Noun, Context) => Noun,
    }
    lasting {
        open: Noun => Noun,
        example: Noun => Noun,
        burp: Noun => Noun,
        /// By a core's chapters.
        arms: Noun => Arc<Arms>,
    }
}

impl Ut<'_> {
    /// What `table` holds for `key`, computing it if that is nothing. A failure is not kept.
    #[inline(always)]
    pub(super) fn cached<K: Hash + Eq, V: Clone>(
        &mut self,
        table: impl Fn(&mut Caches) -> &mut Cache<K, V>,
        key: K,
        compute: impl FnOnce(&mut Self) -> Result<V>,
    ) -> Result<V> {
        if let Some(value) = table(&mut self.caches).get(&key) {
            return Ok(value);
        }
        let value = compute(self)?;
        table(&mut self.caches).put(self.store, key, value.clone());
        Ok(value)
    }
}
