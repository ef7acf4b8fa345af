//! The built-in standard library and kernel wrapper, for builds without a Nockchain checkout.

/// A core with one chapter or more from each file, hinted as a child of the core before it.
macro_rules! layer {
    ($label:literal: $($file:literal)*) => {
        concat!("~%  %", $label, "  +  ~\n|%\n", $(include_str!(concat!($file, ".hoon")),)* "--\n")
    };
}

/// The standard library: one expression, to be compiled against the null subject.
///
/// Jets are bound by path, so an arm's layer is the one that its jet names.
#[rustfmt::skip]
pub const PRELUDE: &str = concat!(
    "=>  %138\n",
    "=>  ~%  %k.138  ~  ~\n|%\n++  hoon-version  +\n--\n",
    "=>  ", layer!("one": "arithmetic" "molds"),
    "=>  ", layer!("two": "units" "lists" "bits" "order" "treaps" "containers" "serial"),
    "=>  ", layer!("tri": "signed" "time"),
    "=>  ", layer!("qua": "text" "parsing" "virtual"),
    layer!("pen": "types" "inference" "printing"),
);

/// The file that `/=  *  /common/wrapper` finds.
pub const WRAPPER: &str = include_str!("wrapper.hoon");

/// The file that `/=  *  /common/test` finds.
pub const TEST: &str = include_str!("test.hoon");
