//! The Cheetah curve, base 58 and Argon2.

use fletch::Settings;
use fletch_kernel::Wiring;
use fletch_noun::Noun;
use fletch_zk::cheetah::{self, Point, Signature};
use fletch_zk::{Belt, Tuning};

use super::*;
use crate::jet_checks::kick;
use crate::jet_checks::shapes::Maker;

/// Small coefficients often make the Hoon's division go wrong.
const SEXTIC: Shape = Made(|maker| {
    let shape = if maker.rng.bool() { &BELT } else { &Below(3) };
    let belts = [(); 6].map(|()| maker.make(shape));
    maker.heap.tuple(&belts).unwrap()
});
const POINT: Shape = Made(|maker| {
    let secret = maker.rng.choice([1, 2, 0xfeed_f00d]).unwrap();
    public_key(maker, secret)
});
const PACKED_POINT: Shape = Product("ser-a-pt", &[POINT]);
const SCALAR: Shape = Either(
    &Bits(20),
    &Either(
        &Bits(300),
        &OneOf("0 0x7af2599b3b3f22d0563fbf0f990a37b5327aa72330157722d443623eaed4accf"),
    ),
);
const MESSAGE: Shape = Cell(&BELT, &Cell(&BELT, &Cell(&BELT, &Cell(&BELT, &NEAR_BELT))));
const SECRET: Shape = Cell(&Bits(33), &List(&Bits(32)));
const DIGIT: Shape = OneOf("'1' '1' '9' 'A' 'H' 'J' 'N' 'P' 'Z' 'a' 'k' 'm' 'z' 'l'");

fn tuple(maker: &Maker, words: impl IntoIterator<Item = u64>) -> Noun {
    let atoms = words.into_iter().map(|word| maker.heap.atom(word).unwrap());
    maker.heap.tuple(&Vec::from_iter(atoms)).unwrap()
}

fn public_key(maker: &Maker, secret: u32) -> Noun {
    let point = Point::GENERATOR.times(&[secret.into()]).unwrap();
    let [x, y] = point.coordinates().map(|it| tuple(maker, it.0.map(Belt::get)));
    maker.heap.tuple(&[x, y, Noun::flag(false)]).unwrap()
}

/// The signature by the key 5 of the message `[7 7 7 7 7]`.
fn signature() -> Signature {
    cheetah::sign(&[5], [Belt::wrapping(7); 5], Tuning::default()).unwrap()
}

/// The parts of that claim, with each number written by `write`. Now and then one is wrong.
fn claim(maker: &mut Maker, write: fn(&Maker, [u64; 4]) -> Noun) -> [Noun; 4] {
    let Signature { challenge, mut response } = signature();
    let fault = maker.rng.u8(..12);
    response[0] *= u64::from(fault != 0);
    let key = public_key(maker, if fault == 1 { 6 } else { 5 });
    [key, tuple(maker, [7; 5]), write(maker, challenge), write(maker, response)]
}

fn whole(maker: &Maker, words: [u64; 4]) -> Noun {
    maker.heap.atom_from_words(&words).unwrap()
}

fn in_limbs(maker: &Maker, words: [u64; 4]) -> Noun {
    tuple(maker, words.into_iter().flat_map(|word| [word & 0xffff_ffff, word >> 32]))
}

const fn part<const AT: usize>() -> Shape {
    Made(|maker| claim(maker, whole)[AT])
}

pub fn cases() -> Vec<Case> {
    const CLAIM: Shape = Made(|maker| maker.heap.tuple(&claim(maker, whole)).unwrap());
    const CLAIM_IN_LIMBS: Shape = Made(|maker| maker.heap.tuple(&claim(maker, in_limbs)).unwrap());
    let curve = |path: &str, shapes, rounds| {
        let wing = Vec::from_iter(path.rsplit('/')).join(":");
        case(path, &format!("{wing}:cheetah:zeke"), shapes, rounds)
    };
    vec![
        curve("f6-div", &[SEXTIC, SEXTIC], 300),
        curve("curve/affine/ch-scal", &[SCALAR, POINT], 16),
        curve("ser-a-pt", &[POINT], 20),
        curve("de-a-pt", &[Either(&PACKED_POINT, &Bits(900))], 30),
        curve("schnorr/affine/sign", &[SECRET, MESSAGE], 60),
        curve(
            "schnorr/affine/verify",
            const { &[part::<0>(), part::<1>(), part::<2>(), part::<3>()] },
            40,
        ),
        curve("schnorr/affine/batch-verify", &[List(&CLAIM)], 40),
        curve("belt-schnorr/affine/batch-verify", &[List(&CLAIM_IN_LIMBS)], 40),
        case("en-base58", "en-base58:zeke", &[Bits(800)], 100),
        case("de-base58", "de-base58:zeke", &[List(&DIGIT)], 100),
    ]
}

#[test]
fn jets_agree_with_the_hoon() {
    check("/=  zeke  /common/zeke", &cases());
}

/// The jet follows NockVM's, whose hash is the Hoon's backwards.
#[test]
fn argon2_gives_the_hoons_bytes_in_reverse() {
    let jam = compile("/=  zose  /common/zose\nargon2:argon2:crypto:zose");
    let hashes = |disabled: &[&str]| {
        let disabled = disabled.iter().copied().map(String::from).collect();
        let mut vm = Settings { disabled, ..Settings::default() }.vm().unwrap();
        let maker = kick(&mut vm, &jam);
        let all_settings = [
            "[32 %d 0x13 2 17 2 [0 0] 0 0]",
            "[70 %id 0x13 1 8 1 [2 0x105] 1 9]",
            "[4 %i 0x10 1 12 2 [0 0] 0 0]",
        ];
        all_settings.map(|settings| {
            let inputs = "[[3 'abc'] 9 'some salt and more']";
            let [settings, inputs] = [settings, inputs].map(|text| vm.heap().parse(text).unwrap());
            let gate = fletch_kernel::slam(&mut vm, maker, settings).unwrap();
            let hash = fletch_kernel::slam(&mut vm, gate, inputs).unwrap();
            vm.heap().words(hash).unwrap().bytes().to_vec()
        })
    };
    let backwards = hashes(&["argon2"]).map(|hash| Vec::from_iter(hash.into_iter().rev()));
    assert_eq!(hashes(&[]), backwards);
}
