//! Conversions between nouns and Rust values.

use crate::Value;
use crate::value::Repr;

/// A noun that does not have the shape that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}")]
pub struct ShapeError {
    /// What should have been there, such as "a cell".
    pub expected: &'static str,
}

/// A type that can be read from a noun, and may borrow from it.
///
/// ```
/// # use fletch_value::{FromValue, ShapeError, Value};
/// struct Point { x: u32, y: u32 }
///
/// impl FromValue<'_> for Point {
///     fn from_value(value: &Value) -> Result<Point, ShapeError> {
///         value.to().map(|(x, y)| Point { x, y })
///     }
/// }
///
/// let points: Vec<Point> = "[[1 2] [3 4] ~]".parse::<Value>()?.to()?;
/// assert_eq!((points[0].x, points[1].y), (1, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait FromValue<'a>: Sized {
    /// Reads `value`.
    fn from_value(value: &'a Value) -> Result<Self, ShapeError>;
}

impl Value {
    /// The noun as a `T`, if it has that shape.
    pub fn to<'a, T: FromValue<'a>>(&'a self) -> Result<T, ShapeError> {
        T::from_value(self)
    }
}

fn expect<T>(found: Option<T>, expected: &'static str) -> Result<T, ShapeError> {
    found.ok_or(ShapeError { expected })
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

impl<'a> FromValue<'a> for &'a Value {
    fn from_value(value: &'a Value) -> Result<Self, ShapeError> {
        Ok(value)
    }
}

impl FromValue<'_> for Value {
    fn from_value(value: &Value) -> Result<Self, ShapeError> {
        Ok(value.clone())
    }
}

/// There is none for `u8`, so that a `Vec<u8>` is an atom and never a list.
macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Value {
                match u64::try_from(number) {
                    Ok(word) => Value(Repr::Word(word.to_le_bytes())),
                    _ => Value::atom(number.to_le_bytes()),
                }
            }
        }

        impl FromValue<'_> for $number {
            fn from_value(value: &Value) -> Result<Self, ShapeError> {
                let mut bytes = [0; size_of::<$number>()];
                let fits = value.as_bytes().filter(|found| found.len() <= bytes.len());
                let found = expect(fits, concat!("an atom that fits in a ", stringify!($number)))?;
                bytes[..found.len()].copy_from_slice(found);
                Ok(<$number>::from_le_bytes(bytes))
            }
        }
    )*};
}

numbers!(u16, u32, u64, u128, usize);

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        u64::from(!truth).into()
    }
}

impl FromValue<'_> for bool {
    fn from_value(value: &Value) -> Result<Self, ShapeError> {
        expect(value.to::<u64>().ok().filter(|&flag| flag <= 1).map(|flag| flag == 0), "%.y or %.n")
    }
}

impl From<()> for Value {
    fn from((): ()) -> Value {
        Value::NULL
    }
}

impl FromValue<'_> for () {
    fn from_value(value: &Value) -> Result<Self, ShapeError> {
        expect(matches!(value.as_bytes(), Some([])).then_some(()), "~")
    }
}

macro_rules! atoms {
    ($($bytes:ty),*) => {$(
        impl From<$bytes> for Value {
            fn from(bytes: $bytes) -> Value {
                Value::atom(bytes)
            }
        }
    )*};
}

atoms!(&[u8], Vec<u8>, &str, String);

impl<'a> FromValue<'a> for &'a [u8] {
    fn from_value(value: &'a Value) -> Result<Self, ShapeError> {
        expect(value.as_bytes(), "an atom")
    }
}

impl FromValue<'_> for Vec<u8> {
    fn from_value(value: &Value) -> Result<Self, ShapeError> {
        value.to().map(<[u8]>::to_vec)
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: &'a Value) -> Result<Self, ShapeError> {
        expect(value.as_bytes().and_then(|bytes| str::from_utf8(bytes).ok()), "a cord of UTF-8")
    }
}

impl FromValue<'_> for String {
    fn from_value(value: &Value) -> Result<Self, ShapeError> {
        value.to().map(str::to_owned)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(unit: Option<T>) -> Value {
        unit.map_or(Value::NULL, |item| Value::cell((), item))
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: &'a Value) -> Result<Self, ShapeError> {
        let (null, item) = value.as_cell().map_or((value, None), |(null, it)| (null, Some(it)));
        expect(null.to::<()>().ok(), "a unit")?;
        item.map(Value::to).transpose()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::list(items)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(mut list: &'a Value) -> Result<Self, ShapeError> {
        let mut items = Vec::new();
        while let Some((item, rest)) = list.as_cell() {
            items.push(item.to()?);
            list = rest;
        }
        expect(list.to().ok().map(|()| items), "a list")
    }
}

/// Each tuple is its first field and a shorter tuple.
macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        #[allow(non_snake_case, unused_parens)]
        impl<$first: Into<Value>, $($rest: Into<Value>),+> From<($first, $($rest),+)> for Value {
            fn from(($first, $($rest),+): ($first, $($rest),+)) -> Value {
                Value::cell($first, ($($rest),+))
            }
        }

        #[allow(non_snake_case, unused_parens)]
        impl<'a, $first: FromValue<'a>, $($rest: FromValue<'a>),+> FromValue<'a> for ($first, $($rest),+) {
            fn from_value(value: &'a Value) -> Result<Self, ShapeError> {
                let (head, tail) = expect(value.as_cell(), "a cell")?;
                let ($first, ($($rest),+)) = (head.to()?, tail.to::<($($rest),+)>()?);
                Ok(($first, $($rest),+))
            }
        }

        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I J K L);
