//! What the compiler remembers.
//!
//! The tables for `+crop`, `+fish`, `+fuse`, `+mint`, `+mull`, `+nest`, `+redo` and `+rest` have the
//! keys and lifetime of hoonc's memo jets. Those keys leave out the holds being expanded, which
//! could change an answer; but hoonc's answer is the one to give. The rest cache pure functions.

use std::hash::Hash;
use std::rc::Rc;

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use super::battery::Arms;
use super::{Context, Typed, Ut};
use crate::Result;

/// A table that can be switched off.
pub(crate) struct Cache<K, V> {
    entries: FxHashMap<K, V>,
    enabled: bool,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(name: &str, disabled: &[String]) -> Self {
        debug_assert!(SWITCHES.contains(&name));
        Cache {
            entries: FxHashMap::default(),
            enabled: !disabled.iter().any(|switch| switch == name),
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).cloned()
    }

    #[inline(always)]
    pub fn put(&mut self, key: K, value: V) {
        if self.enabled {
            self.entries.insert(key, value);
        }
    }

    /// Takes time in proportion to what it held, however large it once was.
    pub fn clear(&mut self) {
        let held = self.entries.len();
        self.entries.clear();
        self.entries.shrink_to(4 * held);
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

            pub fn forget(&mut self) {
                $(self.$name.clear();)*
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
        play: (Noun, Noun, Context) => Noun,
    }
    lasting {
        open: Noun => Noun,
        example: Noun => Noun,
        burp: Noun => Noun,
        /// By a core's chapters.
        arms: Noun => Rc<Arms>,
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
        table(&mut self.caches).put(key, value.clone());
        Ok(value)
    }
}
