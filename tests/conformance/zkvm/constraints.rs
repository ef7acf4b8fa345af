//! Constraints, the prover's tables and the verifier's inner arms.

#[path = "../../../jets/tests/jets/zkvm/inputs.rs"]
#[allow(dead_code, reason = "the definitions in the jets' own tests read the rest")]
mod inputs;

use fletch_noun::Noun;
use fletch_zk::tip5::{Digest, Tip5};
use fletch_zk::{Belt, Tuning};

use self::inputs::*;
use super::*;
use crate::jet_checks::shapes::Maker;

/// The noun whose text is made from the seeded `rng`.
macro_rules! text {
    (|$rng:ident| $text:expr) => {
        Made(|maker| {
            let $rng = &mut maker.rng;
            maker.heap.parse(&$text).unwrap()
        })
    };
}

const IMPORTS: &str = "
/=  zeke  /common/zeke
/=  verifier  /common/stark/verifier
/=  compute-v0-v1  /common/v0-v1/table/prover/compute
/=  compute-v2  /common/v2/table/prover/compute
/=  memory-v0-v1  /common/v0-v1/table/prover/memory
/=  memory-v2  /common/v2/table/prover/memory";

const CONSTRAINT: Shape = text!(|rng| Constraint::new(rng).text());
const VALUES: Shape = text!(|rng| bpoly(&belts(rng, SYMBOLS)));
const ROW: Shape = Either(&VALUES, &text!(|rng| fpoly(&felts(rng, SYMBOLS))));
const COLUMNS: Shape = text!(|rng| bpoly(&belts(rng, 8 * SYMBOLS)));
const FIRST_ROUND: Shape = text!(|rng| list(felts(rng, 14).as_flattened()));
const SECOND_ROUND: Shape = text!(|rng| list(felts(rng, 26).as_flattened()));
const RUN: Shape = text!(|rng| run(rng));
const TABLE: Shape = text!(|rng| format!("[0 1 {} 0]", rng.u32(6..13)));
const MEMORY_TABLE: Shape = text!(|rng| {
    let height = rng.usize(1..6);
    format!("[0 47 {height} {}]", packed(&memory_rows(rng, height, 47)))
});

/// Claims about trees of two leaves, nearly all true.
fn claims(maker: &mut Maker) -> Noun {
    let claim = |_| {
        let halves = [(); 2].map(|()| belts(&mut maker.rng, 5).try_into().unwrap());
        let [left, right] = halves.map(|half: [u64; 5]| Digest(half.map(Belt::wrapping)));
        let root = Tip5::new(Tuning::default()).hash_pair(left, right);
        let [left, right, root] = [left, right, root].map(|digest| {
            maker.heap.tuple(&digest.0.map(|belt| maker.heap.atom(belt.get()).unwrap())).unwrap()
        });
        let axis = if maker.rng.u8(..4) == 0 { maker.rng.u64(..6) } else { 2 };
        let path = maker.heap.list(&[right]).unwrap();
        maker.heap.tuple(&[left, Noun::direct(axis), root, path]).unwrap()
    };
    let claims = Vec::from_iter((0..3).map(claim));
    maker.heap.list(&claims).unwrap()
}

pub fn cases() -> Vec<Case> {
    let door = |name, arm, shapes| case(name, &format!("{arm}:verify-door:verifier"), shapes, 40);
    let mut cases = vec![
        case(
            "mpeval-ultra",
            "mpeval-ultra:zeke",
            &[OneOf("%base %ext"), CONSTRAINT, ROW, VALUES, VALUES],
            200,
        ),
        case(
            "mp-substitute-ultra",
            "mp-substitute-ultra:zeke",
            &[CONSTRAINT, COLUMNS, OneOf("1 2 2 3"), VALUES, VALUES],
            100,
        ),
        case(
            "compute-composition-poly",
            "do-compute-composition-poly:zeke",
            &[text!(|rng| System::new(rng, 2).for_prover())],
            60,
        ),
        case(
            "build-tree-data",
            "build-tree-data:constraint-util:zeke",
            &[text!(|rng| noun(rng, 4)), text!(|rng| packed(&felts(rng, 1)[0]))],
            60,
        ),
        door(
            "eval-composition-poly",
            "do-eval-composition-poly",
            &[text!(|rng| System::new(rng, 4).for_verifier())],
        ),
        door("evaluate-deep", "do-evaluate-deep", &[text!(|rng| Spot::new(rng).text())]),
        door("verify-merk-proofs", "verify-merk-proofs", &[Made(claims), Bits(200)]),
    ];
    let arms: [(_, _, &[Shape]); 4] = [
        ("compute", "extend", &[TABLE, FIRST_ROUND, RUN]),
        ("compute", "mega-extend", &[TABLE, SECOND_ROUND, RUN]),
        ("memory", "extend", &[TABLE, FIRST_ROUND, RUN]),
        ("memory", "mega-extend", &[MEMORY_TABLE, SECOND_ROUND, RUN]),
    ];
    for version in ["v0-v1", "v2"] {
        cases.extend(arms.map(|(table, arm, shapes)| {
            let name = format!("{table}-table-{version}/funcs/{arm}");
            case(&name, &format!("{arm}:funcs:{table}-{version}"), shapes, 20)
        }));
    }
    cases
}

#[test]
fn jets_agree_with_the_hoon() {
    check(IMPORTS.trim_start(), &cases());
}
