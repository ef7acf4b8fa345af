//! The notation in which jets are listed.

use fletch_noun::Noun;

/// A [`Family`](fletch_vm::Family), as groups of jets under their parent's path.
///
/// A row reads `"label" [axes] Kind => function`. The function takes one noun for each of those
/// axes of the core, as an array. `Kind` is a variant of [`Body`](fletch_vm::Body).
macro_rules! family {
    ($name:literal $(, $parent:literal {
        $($label:literal $axes:tt $kind:ident $(($inline:expr))? => $function:expr,)*
    })*) => {
        fletch_vm::Family {
            name: $name,
            jets: &[$($(fletch_vm::Jet {
                path: concat!($parent, "/", $label),
                args: &$axes,
                body: fletch_vm::Body::$kind($({
                    #[allow(unused_imports)]
                    use fletch_vm::{BlockOp::*, Prim::*};
                    $inline
                },)? |context, args| {
                    $function(context, $crate::table::one_for_each($axes, args))
                }),
            },)*)*],
        }
    };
}

/// `args` as an array, so that a row whose function has the wrong arity does not compile.
#[inline(always)]
pub fn one_for_each<const N: usize>(_axes: [u64; N], args: &[Noun]) -> [Noun; N] {
    *args.first_chunk().expect("the VM passes a noun for each axis")
}
