//! The memo jets of `+ut`, without which no compilation finishes.
//!
//! These are the one place where a jet may differ from its Hoon: the keys leave out `fan`, `rib`
//! and more. They are NockVM's keys, because its compiler's output is what we must reproduce.

use fletch_noun::Noun;
use fletch_vm::{Body, Family, Jet};

/// The subject type and `vet`, as axes of one of `+ut`'s gates.
const SUT: u64 = 30;
const VET: u64 = 251;

const fn always(path: &'static str, args: &'static [u64]) -> Jet {
    Jet { path, args, body: Body::Memo { key_len: args.len(), keep: |_, _| true } }
}

pub static FAMILY: Family = Family {
    name: "compiler-memo",
    jets: &[
        always("k.138/one/two/tri/qua/pen/ut/crop", &[SUT, VET, 6]),
        always("k.138/one/two/tri/qua/pen/ut/fish", &[SUT, VET, 6]),
        always("k.138/one/two/tri/qua/pen/ut/fuse", &[SUT, VET, 6]),
        always("k.138/one/two/tri/qua/pen/ut/redo", &[SUT, VET, 6]),
        always("k.138/one/two/tri/qua/pen/ut/rest", &[SUT, VET, 6]),
        always("k.138/one/two/tri/qua/pen/ut/mint", &[SUT, VET, 12, 13]),
        always("k.138/one/two/tri/qua/pen/ut/mull", &[SUT, VET, 12, 26, 27]),
        Jet {
            path: "k.138/one/two/tri/qua/pen/ut/nest/nest-in/nest-dext",
            // `sut`, `vet` and `ref`; then `seg` and `reg`.
            args: &[254, 2043, 125, 28, 58],
            body: Body::Memo { key_len: 3, keep: is_unconditional },
        },
    ],
};

/// A yes may rest on the assumptions in `reg`, and a no on those in `seg`.
fn is_unconditional(nests: Noun, assumptions: &[Noun]) -> bool {
    matches!((nests, assumptions), (Noun::YES, [_, Noun::ZERO]) | (Noun::NO, [Noun::ZERO, _]))
}
