//! The numbers that define the permutation.

use super::{ROUNDS, WIDTH};

/// How many elements of the state go through [`LOOKUP`]. The rest are raised to the seventh power.
pub const LOOKED_UP: usize = 4;

/// The map on bytes: (x + 1)^3 - 1, modulo 257. It fixes 0 and 255, so a word stays in the field.
pub const LOOKUP: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = ((byte + 1).pow(3) % 257 - 1) as u8;
        byte += 1;
    }
    table
};

/// The first column of the circulant matrix that mixes the state.
pub const COLUMN: [u64; WIDTH] = [
    61402, 1108, 28750, 33823, 7454, 43244, 53865, 12034, 56951, 27521, 41351, 40901, 12021, 59689,
    26798, 17845,
];

/// What each round adds to the state, in Montgomery form.
#[rustfmt::skip]
pub const ROUND_CONSTANTS: [[u64; WIDTH]; ROUNDS] = [
    [
        0x5e8caa078ef4b766, 0x845e2b1b9527aaa0, 0x72b98fd0dc61a27f, 0x8ea94dc99dd6176b,
        0xdfef38a090a906a0, 0xa2125ec1503b8d24, 0xfc427968019c2a98, 0x763a4f578003d32b,
        0xd409acf8b5afdd3f, 0x4dc9116f9a3e7df0, 0x2d53725dcfe7d045, 0xeb9af8d4eb30664c,
        0x07fcb48ee1b42d6e, 0xc2667fbe52129136, 0xeb4283153f0104c1, 0x947d63eba6bcbeef,
    ],
    [
        0xe1da01d9f5aadb38, 0xe1e423e5d2235ad0, 0xd7d22e81dded7e4a, 0xf61d69faa2af4800,
        0x9395d901be0f8562, 0xc5647bf290645a32, 0x8a1b22641b58a7e2, 0xba1bbf7532a0d699,
        0xd72a3d09fe832c16, 0xdb1bc1d2dc60cfc6, 0x6494083a0b199141, 0xd7bdf271ccfcdf05,
        0x64b7350ce811bcf7, 0x2488f27e4c866bb5, 0x4be59c81fff564e4, 0x2f4c4b49c8769036,
    ],
    [
        0x58ec16d5fdfd3114, 0x922ae5b85b941248, 0x8a422b85f75a9215, 0xd0204131f372b9f3,
        0x73d7894911b1b106, 0x1976334d18fc78dc, 0x7bc71ad9186870c6, 0xf924c6eadfe47edc,
        0x90afbcebeba52b04, 0x318ef6f613bfe2d2, 0x9b6293e298c1e090, 0xf777e9bb287cc053,
        0x668089abc2c826d7, 0x00aee9aa0f4b8b91, 0xdac2be2454519e44, 0x61bbddc24f09d975,
    ],
    [
        0xcf223188abb1e7a1, 0x4fa0fe6bcb1926f7, 0x54d270c63507a0d3, 0x6270c5c1278d583d,
        0xb37dfa74ca05b03c, 0x0ba9d02d7cc83607, 0x23fdf8a37086dcff, 0x0b2dd3f82cb627be,
        0x0932a7ff868540ab, 0x0f062476193576ce, 0x1f5faab4f0562037, 0xfc0bba0f790f50e1,
        0x9eb5701498566743, 0x7f130725c49d81ea, 0xbdff0c1faf44465a, 0xe44c031949dd3d53,
    ],
    [
        0x2fc820ba9f6f8bc7, 0xbb87aa923544c0e2, 0xb1280a4504f7c55d, 0xe9f229d450ed29d9,
        0x3d1d816f161f909e, 0xe29816025b902a6c, 0x85919154ac823dfd, 0xa3bb714d9de350d9,
        0x42b358c9ecae4096, 0xbf5db42e8189c579, 0x6fb10ee6a35a9147, 0xd5a40ec83f64a3da,
        0x4ab010603c3fa911, 0x3f19325ab8b3b56d, 0xefe4ca382925b66b, 0xeb0ac21e80583a6a,
    ],
    [
        0x99988bd3b53a433e, 0x4d1b2a120f66b54c, 0x35a735e7c8c6ae7f, 0x1e8b8e99644752ef,
        0x96012c533c31ee2c, 0x813e5d8dcd167030, 0xf10c6f400295defa, 0xb3c462396f08c04d,
        0xe5e081bded27e86f, 0x54e4040b726341fb, 0x210746ff46964550, 0x8966248a7a06c5cb,
        0xc64de784d637dbe0, 0xa7ff55526e04ed1f, 0xc3dd6725867ff63c, 0xba88b74c0411eb86,
    ],
    [
        0x73d5a463a96e002d, 0xb5ee504135e071ed, 0xe148d4a0d8fe2170, 0x339570a14b80d45f,
        0x37e66a8f45a221a3, 0xeaef8d626fa5e21b, 0x06c07a56bf557e53, 0xf64746013091212c,
        0x3aba48c2ec31e3f4, 0x9e39b3444e4690b6, 0xa6987c8f2ef3136f, 0x1a17f217cfa1e749,
        0x682d5c8234ce76bc, 0x16fcda7f98901603, 0x6b66c06c2ff63504, 0xf90a9d15c79834df,
    ],
];
