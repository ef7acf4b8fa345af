//! Hoon's tagged unions, as Rust enums that view one level of a noun.

/// Declares an enum with a variant for each `[%tag fields...]`, which [`Store::view`] reads and
/// [`Store::noun`] writes. A field's name is only documentation. `Cell` may stand for a noun whose
/// head is a cell, and `Atom` for an atom.
///
/// [`Store::view`]: crate::Store::view
/// [`Store::noun`]: crate::Store::noun
macro_rules! tagged {
    (
        $(#[$doc:meta])*
        pub enum $name:ident {
            $(cell $cell:ident;)?
            $(atom $atom:ident;)?
            $($tag:literal $variant:ident($($field:ident),+),)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $(
                /// `[head tail]`, where the head is a cell.
                $cell(fletch_noun::Noun, fletch_noun::Noun),
            )?
            $(
                /// An atom.
                $atom(fletch_noun::Noun),
            )?
            $(
                #[doc = concat!("`[%", $tag, $(" ", stringify!($field),)+ "]`")]
                $variant($(tagged!(@noun $field)),+),
            )*
        }

        impl $crate::store::View for $name {
            #[inline(always)]
            #[allow(non_upper_case_globals)]
            fn read(heap: &fletch_noun::Heap, noun: fletch_noun::Noun) -> Option<$name> {
                $(const $variant: fletch_noun::Noun = fletch_noun::Noun::term($tag);)*
                $(if noun.is_atom() {
                    return Some($name::$atom(noun));
                })?
                let (tag, rest) = heap.cell(noun)?;
                match tag {
                    $($variant => heap.fields(rest).map(|[$($field),+]| $name::$variant($($field),+)),)*
                    $(_ if tag.is_cell() => Some($name::$cell(tag, rest)),)?
                    _ => None,
                }
            }
        }

        impl $crate::IntoNoun for $name {
            #[inline(always)]
            fn into_noun(self, store: &$crate::Store) -> fletch_noun::Noun {
                match self {
                    $($name::$cell(head, tail) => store.cons(head, tail),)?
                    $($name::$atom(atom) => atom,)?
                    $($name::$variant($($field),+) => store.tuple(&[const { fletch_noun::Noun::term($tag) }, $($field),+]),)*
                }
            }
        }
    };
    (@noun $field:ident) => { fletch_noun::Noun };
}
