//! Shapes, Tip5, Merkle trees and the hashes of proofs.

use fletch_noun::Noun;

use super::*;
use crate::jet_checks::shapes::Maker;

pub const DIGEST: Shape = Cell(&BELT, &Cell(&BELT, &Cell(&BELT, &Cell(&BELT, &BELT))));
const NEAR_DIGEST: Shape = Cell(&NEAR_BELT, &OneOf("[1,2,3,4]"));
const TREE: Shape = Either(&Any, &Either(&List(&NEAR_BELT), &List(&DIGEST)));
const BELTS: Shape = Either(&List(&NEAR_BELT), &Made(|maker| any_belts(maker, 32)));
const STATE: Shape = Made(|maker| belts(maker, 16));
const BPOLY: Shape = Made(|maker| array(maker, 1, 12));
const FPOLY: Shape = Made(|maker| array(maker, 3, 12));
const HEAP: Shape = Cell(&OneOf("5"), &Made(|maker| array(maker, 5, 30)));

const HASHABLE: Shape = Made(|maker| match maker.rng.u8(..7) {
    0 | 1 => maker.make(&Cell(&OneOf("%leaf"), &Either(&NEAR_BELT, &List(&BELT)))),
    2 => maker.make(&Cell(&OneOf("%hash"), &Either(&DIGEST, &Either(&DIGEST, &NEAR_DIGEST)))),
    3 => maker.make(&Cell(
        &OneOf("%mary"),
        &Either(&Cell(&OneOf("1"), &BPOLY), &Cell(&OneOf("3"), &FPOLY)),
    )),
    4 => {
        let items = Vec::from_iter((0..maker.rng.u8(..3)).map(|_| maker.make(&HASHABLE_AGAIN)));
        maker.heap.cons(Noun::term("list"), maker.heap.list(&items).unwrap()).unwrap()
    }
    _ => maker.heap.cons(maker.make(&HASHABLE_AGAIN), maker.make(&HASHABLE_AGAIN)).unwrap(),
});
static HASHABLE_AGAIN: Shape = HASHABLE;

const OBJECT: Shape = Made(|maker| {
    let kind = maker.rng.u8(..8);
    maker.make(match kind {
        0 => &Cell(&OneOf("%m-root"), &DIGEST),
        1 => &Cell(&OneOf("%puzzle"), &Cell(&DIGEST, &Cell(&DIGEST, &Cell(&BELT, &List(&BELT))))),
        2 => &Cell(&OneOf("%codeword %evals"), &FPOLY),
        3 => &Cell(&OneOf("%terms %poly"), &BPOLY),
        4 => &Cell(&OneOf("%m-path"), &Cell(&FPOLY, &List(&DIGEST))),
        5 => &Cell(&OneOf("%m-pathbf"), &Cell(&BPOLY, &List(&DIGEST))),
        6 => &Cell(&OneOf("%comp-m"), &Cell(&DIGEST, &NEAR_BELT)),
        _ => &Cell(&OneOf("%heights"), &List(&NEAR_BELT)),
    })
});

fn belts(maker: &mut Maker, len: u64) -> Noun {
    let belts = Vec::from_iter((0..len).map(|_| maker.make(&Fixed(&BELT))));
    maker.heap.list(&belts).unwrap()
}

fn any_belts(maker: &mut Maker, most: u64) -> Noun {
    let len = maker.rng.u64(..=most);
    belts(maker, len)
}

fn packed(maker: &mut Maker, len: u64) -> Noun {
    let (heap, belts) = (maker.heap, belts(maker, len));
    let words = heap.items(belts).map(|belt| heap.as_u64(belt).unwrap()).chain([1]);
    heap.atom_from_words(&Vec::from_iter(words)).unwrap()
}

fn array(maker: &mut Maker, step: u64, most: u64) -> Noun {
    let len = maker.rng.u64(..=most);
    maker.heap.cons(Noun::direct(len), packed(maker, step * len)).unwrap()
}

const TABLE: Shape = Made(|maker| {
    let (width, rows) = (maker.rng.u64(1..25), 1 << maker.rng.u8(..6));
    maker
        .heap
        .tuple(&[Noun::direct(width), Noun::direct(rows), packed(maker, width * rows)])
        .unwrap()
});

/// The leaf, root and path that prove axis 5, as the Hoon computes them.
const OPENING: &str = "=/  d  hash-leaf:tip5:zeke  =/  h  hash-ten-cell:tip5:zeke
    =/  gate  verify-merk-proof:merkle:zeke
    gate(+< [(d 5) 5 (h (h (d 4) (d 5)) (d 3)) (d 4) (d 3) ~])";

pub fn cases() -> Vec<Case> {
    let arm = |core: &str, name, shapes| case(name, &format!("{name}:{core}"), shapes, 100);
    let tip5 = |name, shapes| arm("tip5:zeke", name, shapes);
    let door = |door: &str, name: &str, shapes| {
        let core = format!("{name}:~(. {door}:tip5:zeke (gulf 1 16))");
        case(&format!("{door}/{name}"), &core, shapes, 30)
    };
    vec![
        arm("shape:zeke", "dyck", &[TREE]),
        arm("shape:zeke", "leaf-sequence", &[TREE]),
        arm("shape:zeke", "num-of-leaves", &[TREE]),
        arm("zeke", "montify", &[NEAR_BELT]),
        arm("zeke", "montiply", &[NEAR_BELT, NEAR_BELT]),
        arm("zeke", "mont-reduction", &[Either(&NEAR_BELT, &Bits(130))]),
        Case { rounds: 8, ..tip5("permutation", &[STATE]) },
        tip5("hash-10", &[Made(|maker| belts(maker, 10))]),
        tip5("hash-varlen", &[BELTS]),
        tip5("hash-belts-list", &[BELTS]),
        tip5("hash-ten-cell", &[DIGEST, DIGEST]),
        tip5("hash-noun-varlen", &[TREE]),
        tip5("hash-hashable", &[HASHABLE]),
        tip5("hash-felt", &[Made(|maker| packed(maker, 3))]),
        tip5("hash-pairs", &[List(&Made(|maker| belts(maker, 5)))]),
        tip5("list-to-tuple", &[List(&Any)]),
        tip5("digest-to-atom", &[DIGEST]),
        tip5("atom-to-digest", &[Bits(330)]),
        tip5("snag-as-digest", &[HEAP, Below(20)]),
        door("sponge", "absorb", &[BELTS]),
        door("sponge", "permute", &[STATE]),
        door("sponge", "squeeze", &[]),
        door("tog", "belts", &[Either(&Below(25), &OneOf("0 10 20"))]),
        door("tog", "felt", &[]),
        door("tog", "felts", &[Below(12)]),
        door("tog", "index", &[Below(100)]),
        door("tog", "indices", &[Below(8), OneOf("8 13 1024"), Below(20)]),
        arm("merkle:zeke", "bp-build-merk-heap", &[TABLE]),
        case("build-merk-heap", "do-build-merk-heap:merkle:zeke", &[TABLE], 50),
        arm("merkle:zeke", "build-merk-proof", &[DIGEST, HEAP, Below(20)]),
        arm("merkle:zeke", "verify-merk-proof", &[DIGEST, Below(9), DIGEST, List(&DIGEST)]),
        case("verify-merk-proof", OPENING, &[], 5),
        arm("zeke", "hash-proof-data", &[OBJECT]),
        arm("zeke", "hash-proof", &[Cell(&Below(3), &Cell(&List(&OBJECT), &OneOf("[0,0]")))]),
    ]
}

#[test]
fn jets_agree_with_the_hoon() {
    check("/=  zeke  /common/zeke", &cases());
}
