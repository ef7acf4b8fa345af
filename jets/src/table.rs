//! The notation in which jets are listed.

use fletch_noun::Noun;

/// A path of labels: a literal, the name of a layer of Nockchain's library, or `[those joined]`.
macro_rules! path {
    ($labels:literal) => { $labels };
    ([$first:tt $($rest:tt)*]) => { concat!(path!($first) $(, "/", path!($rest))*) };
    (PEN) => { "k.138/one/two/tri/qua/pen" };
    (ZEKE) => { path!([PEN "zeke"]) };
    (EXT_FIELD) => { path!([ZEKE "ext-field"]) };
    (MISC) => { path!([EXT_FIELD "misc-lib"]) };
    (PROOF) => { path!([MISC "proof-lib"]) };
    (UTILS) => { path!([PROOF "utils"]) };
    (FRI) => { path!([UTILS "fri"]) };
    (TABLES) => { path!([FRI "table-lib"]) };
    (STARK) => { path!([TABLES "stark-core"]) };
    (FOCK) => { path!([STARK "fock-core"]) };
    (ENGINE) => { path!([FOCK "pow/stark-engine"]) };
    (VERIFIER) => { path!([ENGINE "stark-verifier/verify-door"]) };
}

/// A [`Family`](fletch_vm::Family), as groups of jets under their parent's path.
///
/// A row reads `"label" [axes] Kind => function`. The function takes one noun for each of those
/// axes of the core, as an array. `Kind` is a variant of [`Body`](fletch_vm::Body).
macro_rules! family {
    ($name:literal $(, $parent:tt {
        $($label:literal $axes:tt $kind:ident $(($inline:expr))? => $function:expr,)*
    })*) => {
        fletch_vm::Family {
            name: $name,
            jets: &[$($(fletch_vm::Jet {
                path: path!([$parent $label]),
                args: &$axes,
                body: fletch_vm::Body::$kind($({
                    #[allow(unused_imports)]
                    use fletch_vm::{BlockOp::*, FieldArm::*, Lowering::*, Prim::*};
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
