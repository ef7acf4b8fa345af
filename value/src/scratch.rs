//! What a [`Value`] borrows from the heap: text, jam and cue, the mug, and equality of graphs.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use fletch_noun::{Budget, CueError, Heap, Noun, ParseError, Printed};

use crate::value::Repr;
use crate::{Value, from_noun, to_noun};

/// The most text that `Display` writes. A shared noun can spell more than any machine holds.
const MOST_DISPLAYED: usize = 1 << 20;

/// The cells that equality compares in place, before it turns to the heap, which minds sharing.
const MOST_GLANCED: u32 = 256;

/// A thread keeps its scratch heap until that has used this much.
const MOST_KEPT_BYTES: u64 = 16 << 20;

fn with_heap<T>(work: impl FnOnce(&Heap) -> T) -> T {
    thread_local!(static KEPT: Cell<Option<Heap>> = const { Cell::new(None) });
    let kept = KEPT.try_with(Cell::take).ok().flatten();
    let mut heap = kept.unwrap_or_else(|| {
        Heap::new(Budget::default_limit()).expect("there is address space for a scratch heap")
    });
    let mark = heap.mark();
    let result = work(&heap);
    if heap.budget().peak() <= MOST_KEPT_BYTES {
        #[allow(unsafe_code)]
        // SAFETY: no caller in this module lets a noun out of `work`.
        unsafe {
            heap.release(mark)
        };
        _ = KEPT.try_with(|kept| kept.set(Some(heap)));
    }
    result
}

impl Value {
    /// The noun that `jam` spells. Any number of zero bytes may follow it.
    pub fn cue(jam: &[u8]) -> Result<Value, CueError> {
        with_heap(|heap| heap.cue(jam).map(|noun| from_noun(heap, noun)))
    }

    /// The noun that `text` spells, where `@NAME` stands for whatever `load` gives for `NAME`.
    /// [`str::parse`] refuses those.
    pub fn parse_with(
        text: &str,
        mut load: impl FnMut(&str) -> Result<Value, String>,
    ) -> Result<Value, ParseError> {
        with_heap(|heap| {
            let noun = heap.parse_with(text, |name| Ok(load(name)?.copy(heap)))?;
            Ok(from_noun(heap, noun))
        })
    }

    /// The bytes of `+jam`, padded with zeros to a multiple of eight as Nockchain's files are.
    pub fn jam(&self) -> Vec<u8> {
        let words = with_heap(|heap| heap.jam(self.copy(heap))).expect("the jam fits in memory");
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Hoon's `+mug`. It is not cached.
    pub fn mug(&self) -> u32 {
        with_heap(|heap| heap.mug(self.copy(heap)))
    }

    /// The noun as decimal atoms in brackets, cut short within `limit` bytes. `Display` is this
    /// with a limit of 1 MiB.
    pub fn print(&self, limit: usize) -> Printed {
        with_heap(|heap| heap.print(self.copy(heap), limit))
    }

    fn copy(&self, heap: &Heap) -> Noun {
        to_noun(heap, self).expect("a noun is no larger in a heap than it already is")
    }

    /// Whether the two are equal, unless that takes more than `fuel` cells to tell.
    fn glance(&self, other: &Value, fuel: &mut u32) -> Option<bool> {
        let (Repr::Cell(this), Repr::Cell(that)) = (&self.0, &other.0) else {
            return Some(self.as_bytes() == other.as_bytes());
        };
        *fuel = fuel.checked_sub(1)?;
        let is_same = Arc::ptr_eq(this, that);
        Some(is_same || (this.0.glance(&that.0, fuel)? && this.1.glance(&that.1, fuel)?))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.glance(other, &mut { MOST_GLANCED }).unwrap_or_else(|| {
            // One copy of both keeps what they share with each other.
            let both = Value::cell(self, other);
            with_heap(|heap| heap.cell(both.copy(heap)).is_some_and(|(a, b)| heap.equal(a, b)))
        })
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.as_bytes() {
            Some(bytes) => bytes.hash(state),
            None => self.mug().hash(state),
        }
    }
}

/// Reads noun text, such as `[1 2.000 0xff %tas 'cord' "tape" /a/path ~]`.
impl FromStr for Value {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Value, ParseError> {
        with_heap(|heap| heap.parse(text).map(|noun| from_noun(heap, noun)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(MOST_DISPLAYED).fmt(f)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
