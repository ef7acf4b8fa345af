//! Maps and sets that are ordered by hashes. Most trees here are in no order, which the Hoon allows.

use fletch_noun::Noun;

use super::*;
use crate::jet_checks::shapes::Maker;

const Z_KEY: Shape = Either(&Below(6), &Either(&Below(3), &Cell(&Below(2), &NEAR_BELT)));
const Z_ENTRY: Shape = Cell(&Z_KEY, &Below(3));
const Z_SET: Shape = Tree(&Z_KEY);
const Z_MAP: Shape = Tree(&Z_ENTRY);

const DIGEST: Shape =
    OneOf("[0,0,0,0,1] [1,0,0,0,0] [1,0,0,0,1] [0,0xffffffff00000000,0,0,0] [2,1,0,2,0]");
const H_KEY: Shape = Made(|maker| {
    let kind = maker.rng.u8(..40);
    maker.make(match kind {
        0 => &List(&DIGEST),
        1 => &OneOf("[0xffffffff00000001,0,0,0,0]"),
        2..20 => &DIGEST,
        20..35 => &Cell(&DIGEST, &Cell(&DIGEST, &Below(1))),
        _ => &Cell(&DIGEST, &Cell(&DIGEST, &List(&DIGEST))),
    })
});
const H_ENTRY: Shape = Cell(&H_KEY, &Below(3));
const H_SET: Shape = Made(|maker| h_tree(maker, &H_KEY, "hset", 3));
const H_MAP: Shape = Made(|maker| h_tree(maker, &H_ENTRY, "hmap", 3));

/// A key that is seldom made twice.
const NAME: Shape = Either(&hashes::DIGEST, &Cell(&DIGEST, &Cell(&hashes::DIGEST, &Below(1))));
const NAMED: Shape = Tree(&Cell(&NAME, &Below(3)));
const NESTED: Shape = Fixed(&Tree(&Cell(&NAME, &NAMED)));

fn h_tree(maker: &mut Maker, item: &Shape, empty: &str, depth: u32) -> Noun {
    if maker.rng.u32(..=depth) == 0 {
        return Noun::term(empty);
    }
    let [left, right] = [(); 2].map(|()| h_tree(maker, item, empty, depth - 1));
    maker.heap.tuple(&[maker.make(item), left, right]).unwrap()
}

/// The arms of a pair of doors, with the shapes of their keys, entries, sets and maps.
macro_rules! doors {
    ($in:literal, $by:literal, $key:expr, $entry:expr, $set:expr, $map:expr) => {
        [
            ($in, "bif del has put", &[$key, $set]),
            ($in, "dif int uni", &[$set, $set]),
            ($in, "gas", &[List(&$key), $set]),
            ($by, "bif del get has", &[$key, $map]),
            ($by, "dif int uni", &[$map, $map]),
            ($by, "gas", &[List(&$entry), $map]),
            ($by, "gut put", &[$key, Below(3), $map]),
            ($by, "mar", &[$key, Unit(&Below(3)), $map]),
        ]
    };
}

pub fn cases() -> Vec<Case> {
    const Z: [(&str, &str, &[Shape]); 8] = doors!("z-in", "z-by", Z_KEY, Z_ENTRY, Z_SET, Z_MAP);
    const H: [(&str, &str, &[Shape]); 8] = doors!("h-in", "h-by", H_KEY, H_ENTRY, H_SET, H_MAP);
    let arm = |name, shapes| case(name, name, shapes, 200);
    let mut cases = vec![
        arm("dor-tip", &[Any, Any]),
        arm("gor-tip", &[Z_KEY, Z_KEY]),
        arm("mor-tip", &[Z_KEY, Z_KEY]),
        arm("gor-hip", &[H_KEY, H_KEY]),
        arm("mor-hip", &[H_KEY, H_KEY]),
        case("z-in/dig", "dig:z-in", &[Z_KEY, Z_SET], 200),
        case("z-by/dig", "dig:z-by", &[Z_KEY, Z_MAP], 200),
        arm("zh-silt", &[Tree(&NAME)]),
        arm("zh-molt", &[NAMED]),
        arm("zh-jult", &[Fixed(&Tree(&Cell(&NAME, &Tree(&NAME))))]),
        arm("zh-milt", &[NESTED]),
        arm("zh-balmilt", &[NESTED]),
        case(
            "z-by/got",
            "~(got z-by (z-malt (turn (gulf 0 7) |=(a=@ [a +(a)]))))",
            &[Below(9)],
            50,
        ),
        case("h-by/got", "~(got h-by (h-malt ~[[[0 0 0 0 1] 1] [[1 0 0 0 0] 2]]))", &[DIGEST], 50),
    ];
    for (door, arms, shapes) in Z.into_iter().chain(H) {
        for arm in arms.split(' ') {
            cases.push(case(&format!("{door}/{arm}"), &format!("{arm}:{door}"), shapes, 200));
        }
    }
    cases
}

#[test]
fn jets_agree_with_the_hoon() {
    check("/=  *  /common/h-zoon", &cases());
}
