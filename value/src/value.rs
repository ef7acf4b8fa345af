//! The noun itself: making one, and taking one apart.

use std::mem;
use std::sync::Arc;

use smallvec::SmallVec;

/// A noun that owns its memory: an atom of any size, or a cell of two nouns.
///
/// A clone shares it, and it can be sent to any thread and given to any kernel. A shared subtree
/// is visited once by every operation, and none is limited by the depth of a noun.
///
/// | Rust | Noun |
/// |---|---|
/// | `u16`, `u32`, `u64`, `u128`, `usize` | an atom |
/// | `bool` | `%.y` for `true`, which is 0 |
/// | `&str`, `String` | a cord or a term |
/// | `&[u8]`, `Vec<u8>` | an atom, least significant byte first, so trailing zeros are lost |
/// | `()` | `~` |
/// | `(A, B, C)` | `[a b c]` |
/// | `Option<T>` | a unit: `~` or `[~ t]` |
/// | `Vec<T>` | a list |
///
/// ```
/// # use fletch_value::Value;
/// let effect = Value::from(("count", 42u64, vec![true, false]));
/// assert_eq!(effect, "[%count 42 %.y %.n ~]".parse()?);
/// assert_eq!(effect, Value::cue(&effect.jam())?);
///
/// if let Ok(("count", count, flags)) = effect.to::<(&str, u64, Vec<bool>)>() {
///     assert_eq!((count, flags.len()), (42, 2));
/// }
/// match effect.tagged() {
///     Some(("count", rest)) => assert_eq!(rest.to_string(), "[42 0 1 0]"),
///     _ => unreachable!(),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Value(pub(crate) Repr);

#[derive(Clone)]
pub(crate) enum Repr {
    /// Least significant byte first.
    Word([u8; 8]),
    /// More than eight bytes, the last of which is not zero.
    Long(Arc<Box<[u8]>>),
    Cell(Arc<Halves>),
}

pub(crate) struct Halves(pub Value, pub Value);

impl Value {
    /// The atom 0, which is also `~`.
    pub const NULL: Value = Value(Repr::Word([0; 8]));

    /// The cell `[head tail]`.
    pub fn cell(head: impl Into<Value>, tail: impl Into<Value>) -> Value {
        Value(Repr::Cell(Arc::new(Halves(head.into(), tail.into()))))
    }

    /// The null-terminated list of `items`.
    pub fn list(items: impl IntoIterator<Item: Into<Value>>) -> Value {
        let items: SmallVec<[Value; 8]> = items.into_iter().map(Into::into).collect();
        items.into_iter().rfold(Value::NULL, |tail, head| Value::cell(head, tail))
    }

    pub(crate) fn atom(bytes: impl AsRef<[u8]> + Into<Vec<u8>>) -> Value {
        let significant = without_high_zeros(bytes.as_ref());
        let (len, mut word) = (significant.len(), [0; 8]);
        if let Some(low) = word.get_mut(..len) {
            low.copy_from_slice(significant);
            return Value(Repr::Word(word));
        }
        let mut bytes = bytes.into();
        bytes.truncate(len);
        Value(Repr::Long(Arc::new(bytes.into())))
    }

    /// The head and tail, if this is a cell.
    pub fn as_cell(&self) -> Option<(&Value, &Value)> {
        if let Repr::Cell(halves) = &self.0 { Some((&halves.0, &halves.1)) } else { None }
    }

    /// The bytes, if this is an atom: least significant first, and without high zeros.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match &self.0 {
            Repr::Word(word) => Some(without_high_zeros(word)),
            Repr::Long(bytes) => Some(bytes),
            Repr::Cell(_) => None,
        }
    }

    /// The tag and the rest, if this is a cell whose head is text, as causes and effects are.
    pub fn tagged(&self) -> Option<(&str, &Value)> {
        let (tag, rest) = self.as_cell()?;
        Some((str::from_utf8(tag.as_bytes()?).ok()?, rest))
    }

    /// The items of a list, up to whichever atom ends it.
    pub fn items(&self) -> impl Iterator<Item = &Value> + Clone {
        let mut list = self;
        std::iter::from_fn(move || {
            let item;
            (item, list) = list.as_cell()?;
            Some(item)
        })
    }
}

fn without_high_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

impl Default for Value {
    fn default() -> Value {
        Value::NULL
    }
}

impl Halves {
    /// Empties both halves, and keeps those cells that nothing else refers to.
    fn give_up(&mut self, orphans: &mut SmallVec<[Halves; 4]>) {
        for half in [&mut self.1, &mut self.0] {
            if let Repr::Cell(cell) = mem::take(half).0 {
                Arc::into_inner(cell).into_iter().for_each(|halves| orphans.push(halves));
            }
        }
    }
}

/// The compiler's own would recurse as deep as the noun.
impl Drop for Halves {
    fn drop(&mut self) {
        let mut orphans = SmallVec::new();
        self.give_up(&mut orphans);
        while let Some(mut halves) = orphans.pop() {
            halves.give_up(&mut orphans);
            mem::forget(halves);
        }
    }
}
