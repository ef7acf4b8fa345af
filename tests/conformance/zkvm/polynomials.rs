//! The extension field, arrays, polynomials, their transforms and the prover's steps on them.

use fletch_noun::Noun;

use super::hashes::DIGEST;
use super::*;
use crate::jet_checks::shapes::Maker;

const FELT: Shape = Made(|maker| packed(maker, 3));
/// With parts from -3 to 3, among which are all the ways that `+finv` goes wrong.
const TINY_FELT: Shape = Product("frep", &[Cell(&TINY, &Cell(&TINY, &Cell(&TINY, &Below(1))))]);
const TINY: Shape = Either(&Below(4), &Product("bneg", &[Below(4)]));
const BPOLY: Shape = Made(|maker| array(maker, 1, &[0, 1, 1, 2, 3, 4, 4, 8, 13, 40, 70]));
const FPOLY: Shape = Made(|maker| array(maker, 3, &[0, 1, 1, 2, 3, 4, 4, 8, 13, 30]));
const SHORT_BPOLY: Shape = Made(|maker| array(maker, 1, &[0, 1, 2, 3, 4, 4, 4]));
const SHORT_FPOLY: Shape = Made(|maker| array(maker, 3, &[0, 1, 2, 3, 4, 4, 4]));
const MARY: Shape = Made(|maker| mary(maker, &[1, 1, 3, 3, 3, 4, 6], &[0, 1, 2, 3, 3, 3, 8]));
const STEPPED: Shape = Made(|maker| mary(maker, &[1, 3, 3], &[0, 3, 3, 3]));
const ROW: Shape = Either(&FELT, &Either(&NEAR_BELT, &Made(|maker| packed(maker, 1))));
const ORDER: Shape = OneOf("0 1 2 4 6 8 16 16 32");
const ORDER_FOUR: Shape = OneOf("2 4 4 4 4");
const ROOT: Shape =
    OneOf("1 0xffffffff00000000 0x1000000000000 0xfffeffff00000001 0xfffeffff00000001");
const LIFTED_ROOT: Shape = Product("pelt-lift", &[ROOT]);
const TWO_FELTS: Shape = Cell(&FELT, &Cell(&FELT, &Below(1)));

/// Tables of 11 columns in all.
const TABLES: Shape = Cell(
    &Made(|maker| mary(maker, &[2], &[0, 1, 3, 4, 8])),
    &Cell(&Made(|maker| mary(maker, &[9], &[1, 2, 4, 5])), &Below(1)),
);
/// Their polynomials, 5 in all.
const COLUMNS: Shape = Cell(
    &Made(|maker| mary(maker, &[1, 4, 8, 16], &[2])),
    &Cell(&Made(|maker| mary(maker, &[2, 3, 4], &[3])), &Below(1)),
);
const WEIGHTS: Shape = Made(|maker| array(maker, 3, &[20, 22, 22, 22, 30, 30, 30, 30]));
const PIECE: Shape = Made(|maker| array(maker, 3, &[1, 4, 12]));

const STREAM: Shape = Either(
    &OneOf("[2,0,0,0]"),
    &Cell(
        &Below(3),
        &Cell(
            &Cell(&Cell(&OneOf("%m-root"), &DIGEST), &Below(1)),
            &Cell(&Cell(&DIGEST, &Below(1)), &Below(3)),
        ),
    ),
);
/// For a codeword of 64 values.
const FRI_INPUT: Shape = Cell(
    &BELT,
    &Cell(
        &OneOf("0x8000000000"),
        &Cell(&OneOf("64"), &Cell(&OneOf("1 2 4"), &Cell(&Below(4), &OneOf("2 4 8")))),
    ),
);

/// Packed elements, often with long runs of zeros, and now and then one outside the field.
fn packed(maker: &mut Maker, len: usize) -> Noun {
    let density = maker.rng.choice([1, 4, 8, 8]).unwrap();
    let mut words = vec![0; len];
    for run in words.chunks_mut(3) {
        for word in run.iter_mut().take(if maker.rng.u8(..8) < density { 3 } else { 0 }) {
            *word = maker.heap.as_u64(maker.make(&Fixed(&BELT))).unwrap();
        }
    }
    if len > 0 && maker.rng.u8(..32) == 0 {
        words[maker.rng.usize(..len)] = 0xffff_ffff_0000_0001;
    }
    words.push(1);
    maker.heap.atom_from_words(&words).unwrap()
}

fn array(maker: &mut Maker, step: usize, lens: &[usize]) -> Noun {
    let len = *maker.rng.choice(lens).unwrap();
    maker.heap.cons(Noun::direct(len as u64), packed(maker, step * len)).unwrap()
}

fn mary(maker: &mut Maker, steps: &[usize], lens: &[usize]) -> Noun {
    let step = *maker.rng.choice(steps).unwrap();
    maker.heap.cons(Noun::direct(step as u64), array(maker, step, lens)).unwrap()
}

/// Jets that share their shapes. Each is named by its label, which is its arm's name.
const ARMS: &[(&str, &[Shape])] = &[
    ("fadd fsub fmul fdiv padd psub pmul", &[FELT, FELT]),
    ("fneg frip pneg", &[FELT]),
    ("finv pinv", &[Either(&FELT, &TINY_FELT)]),
    ("fpow ppow", &[FELT, Bits(70)]),
    ("frep", &[Cell(&BELT, &Cell(&BELT, &Cell(&NEAR_BELT, &Below(1))))]),
    ("init-fpoly", &[Either(&TWO_FELTS, &List(&FELT))]),
    ("pelt-lift", &[NEAR_BELT]),
    ("pscal", &[NEAR_BELT, FELT]),
    ("print-pelt", &[FELT, Any]),
    ("compress-pelt", &[TWO_FELTS, Either(&TWO_FELTS, &List(&FELT))]),
    ("range", &[Either(&Below(9), &Cell(&Below(5), &Below(9)))]),
    ("based-noun", &[Either(&Any, &List(&NEAR_BELT))]),
    ("rip-correct", &[Below(8), Either(&Below(2), &Bits(200))]),
    ("init-bpoly lift-to-fpoly", &[List(&NEAR_BELT)]),
    ("mary-to-list transpose-bpolys", &[MARY]),
    ("do-init-mary", &[OneOf("1 3"), Cell(&ROW, &Below(1))]),
    ("zing-bpolys", &[Cell(&SHORT_BPOLY, &Either(&Below(1), &Cell(&SHORT_BPOLY, &Below(1))))]),
    ("zing-fpolys", &[Cell(&SHORT_FPOLY, &Either(&Below(1), &Cell(&SHORT_FPOLY, &Below(1))))]),
    ("bpadd bpsub bpmul bpdvr", &[BPOLY, BPOLY]),
    (
        "bp-hadamard",
        &[
            Fixed(&Made(|maker| array(maker, 1, &[11, 11, 11, 3]))),
            Made(|maker| array(maker, 1, &[11])),
        ],
    ),
    ("bpneg bp-is-zero bpoly-to-list bpoly-to-fpoly bp-fft bp-ifft", &[BPOLY]),
    ("bpscal", &[NEAR_BELT, BPOLY]),
    ("bpeval bp-shift", &[BPOLY, NEAR_BELT]),
    ("bp-decompose bp-shift-by-unity", &[BPOLY, Below(5)]),
    ("fpadd fpsub fpmul fpdiv", &[FPOLY, FPOLY]),
    ("fpneg fp-fft", &[FPOLY]),
    ("fpscal", &[FELT, FPOLY]),
    ("fpeval shift", &[FPOLY, FELT]),
    ("bpeval-lift", &[BPOLY, FELT]),
    ("shift-by-unity", &[FPOLY, Below(5)]),
    ("bp-ntt", &[SHORT_BPOLY, ROOT]),
    ("fp-ntt", &[SHORT_FPOLY, LIFTED_ROOT]),
    ("bp-coseword", &[SHORT_BPOLY, NEAR_BELT, ORDER]),
    ("coseword", &[SHORT_FPOLY, FELT, ORDER]),
    ("bp-intercosate", &[BELT, ORDER_FOUR, Made(|maker| array(maker, 1, &[4]))]),
    ("intercosate", &[FELT, ORDER_FOUR, Made(|maker| array(maker, 3, &[4]))]),
    ("turn-coseword", &[MARY, BELT, ORDER]),
    ("interpolate-table", &[MARY, ORDER]),
    ("precompute-ntts", &[MARY, OneOf("1 3 4 8"), OneOf("1 2 4")]),
    ("compute-lde", &[COLUMNS, OneOf("8 16 32"), OneOf("4 5 5 5 5")]),
    ("compute-codeword-commitments", &[TABLES, OneOf("4 8 16 32"), OneOf("11 11 11 11 12")]),
];

const AVE: &[(&str, &[Shape])] = &[
    ("snag snag-as-bpoly zero-extend transpose", &[Below(4), MARY]),
    ("swag", &[Below(3), Below(5), MARY]),
    ("weld weld-step", &[STEPPED, STEPPED]),
    ("snoc", &[ROW, STEPPED]),
];

fn elements_and_arrays() -> Vec<Case> {
    let each = |arms: &'static [(&str, &[Shape])], door: &'static str| {
        arms.iter().flat_map(move |&(names, shapes)| {
            names.split(' ').map(move |name| match door {
                "" => case(name, &format!("{name}:zeke"), shapes, 150),
                _ => case(&format!("{door}/{name}"), &format!("{name}:{door}:zeke"), shapes, 150),
            })
        })
    };
    let utilities = each(&[("fet lift-elt", &[ROW, Below(4)])], "mary-utils");
    let renamed = case("ifft", "fp-ifft:zeke", &[FPOLY], 150);
    each(ARMS, "").chain(each(AVE, "ave")).chain(utilities).chain([renamed]).collect()
}

pub fn cases() -> Vec<Case> {
    const DENSE: Shape = Product(
        "fadd",
        &[
            Product("pelt-lift", &[BELT]),
            Made(|maker| {
                let words = [maker.rng.u64(..1 << 63), maker.rng.u64(..3), maker.rng.u64(..3), 1];
                maker.heap.atom_from_words(&words).unwrap()
            }),
        ],
    );
    const DEEP: &[Shape] = &[
        Fixed(&COLUMNS),
        WEIGHTS,
        Fixed(&Cell(&PIECE, &Cell(&PIECE, &Below(1)))),
        WEIGHTS,
        WEIGHTS,
        Product("init-fpoly", &[Cell(&DENSE, &Cell(&DENSE, &Below(1)))]),
        Either(&DENSE, &FELT),
        DENSE,
    ];
    const FRI: &[Shape] = &[Made(|maker| array(maker, 3, &[64])), STREAM, FRI_INPUT];
    let mut cases = elements_and_arrays();
    cases.push(case("compute-deep", "compute-deep:zeke", DEEP, 80));
    cases.push(case("fri-door/prove", "prove:fri-door:zeke", FRI, 80));
    cases
}

#[test]
fn jets_agree_with_the_hoon() {
    check("/=  zeke  /common/zeke", &cases());
}
