//! For each jet, the Hoon that gives its core and the shapes of its arguments.

use fletch_jets::{HOON, ZKVM};
use fletch_vm::Jet;

use super::shapes::Shape::{self, *};

pub struct Case {
    pub jet: &'static Jet,
    pub core: String,
    /// One for each of the jet's axes, in order. Any further axes keep what the core has.
    pub shapes: &'static [Shape],
    pub rounds: u64,
}

/// The jet whose path ends with `name`, and is the shortest that does.
pub fn jet(name: &str) -> &'static Jet {
    let jets = HOON.iter().chain(ZKVM).flat_map(|family| family.jets);
    let named = jets.filter(|jet| jet.path.ends_with(&format!("/{name}")));
    named.min_by_key(|jet| jet.path.len()).unwrap_or_else(|| panic!("no jet is called {name}"))
}

/// Without its jet, arithmetic counts.
const COUNT: Shape = Below(12);
const ATOM: Shape = Bits(200);
const BLOQ: Shape = Below(8);
const BITE: Shape = Either(&BLOQ, &Cell(&BLOQ, &COUNT));
const WIDE_BITE: Shape = Either(&BLOQ, &Cell(&BLOQ, &OneOf("1 2 3 7")));
const LIST: Shape = List(&Either(&Below(2), &Cell(&Below(1), &Below(1))));
const SET: Shape = Treap("in", &Key);
const ENTRY: Shape = Cell(&Key, &Below(3));
const MAP: Shape = Treap("by", &ENTRY);
const BOUND: Shape = Either(&Below(1), &Unit(&Key));

const TYPE: Shape = Either(&Either(&Key, &OneOf("%void")), &Cell(&OneOf("%fork"), &SET));
const AURA: Shape =
    OneOf("0 'u' 'ud' 'ux' 'udD' 'uxE' 'D' 'tas' 'ta' 'uAZ' 0x440075 'unicorn-hornsF'");
const CHAPTER: Shape = Cell(&Key, &Cell(&Below(1), &MAP));

const NUMERIC: Shape = OneOf("%ub %ud %ux %uv %uw %sb %sd %sx %sv %sw");
const TEXTUAL: Shape = OneOf("%t %ta %tas");

const CHARACTER: Shape = OneOf("10 'a' 'a' 'b' 'c' '1'");
const HAIR: Shape = Cell(&Below(3), &Below(3));
const NAIL: Shape = Cell(&HAIR, &List(&CHARACTER));
const EDGE: Shape = Cell(&HAIR, &Unit(&Cell(&Key, &NAIL)));
const RULE: Shape = Gate("rule");
const PAIRING: Shape = Gate("pair");
const RANGE: Shape = Either(&CHARACTER, &Cell(&CHARACTER, &CHARACTER));

/// Jets that share their shapes, each named as Hoon would reach its gate.
const GATES: &[(&str, &[Shape])] = &[
    ("add div dvr gte gth lte lth max min mod mul sub", &[Below(40), COUNT]),
    ("dec bex", &[Below(200)]),
    ("cap mas sqt xeb mat trip fein:ob fynd:ob", &[Either(&Bits(66), &ATOM)]),
    ("peg con dis mix", &[ATOM, ATOM]),
    ("pow", &[ATOM, COUNT]),
    ("can", &[BLOQ, List(&Cell(&COUNT, &ATOM))]),
    ("cat", &[BLOQ, ATOM, ATOM]),
    ("cut", &[BLOQ, COUNT, COUNT, ATOM]),
    ("end lsh rsh rip", &[BITE, ATOM]),
    ("fil rev", &[BLOQ, COUNT, ATOM]),
    ("met swp", &[BLOQ, ATOM]),
    ("rap", &[BLOQ, List(&ATOM)]),
    ("rep", &[BITE, List(&ATOM)]),
    ("sew", &[BLOQ, COUNT, COUNT, ATOM, ATOM]),
    ("mug jam", &[Any]),
    ("aor dor gor mor", &[Either(&Any, &Key), Either(&Any, &Key)]),
    ("muk", &[ATOM, COUNT, Bits(66)]),
    ("cue", &[Either(&Bits(30), &Product("jam", &[Any]))]),
    ("rub", &[COUNT, ATOM]),
    ("fand find weld welp", &[LIST, LIST]),
    ("flop lent rear snip", &[LIST]),
    ("into snap", &[LIST, COUNT, Any]),
    ("oust", &[COUNT, COUNT, LIST]),
    ("reap scag slag snag", &[Below(6), LIST]),
    ("zing", &[List(&LIST)]),
    ("bif:in del:in has:in put:in", &[Key, SET]),
    ("dif:in int:in uni:in", &[SET, SET]),
    ("gas:in", &[List(&Key), SET]),
    ("bif:by del:by get:by has:by", &[Key, MAP]),
    ("dif:by int:by uni:by", &[MAP, MAP]),
    ("gas:by", &[List(&ENTRY), MAP]),
    ("put:by", &[Key, Below(3), MAP]),
    ("fitz", &[AURA, AURA]),
    ("fork", &[List(&TYPE)]),
    ("look", &[Key, MAP]),
    ("loot", &[Key, Treap("by", &CHAPTER)]),
    ("scot scow", &[NUMERIC, ATOM]),
    ("scot scow", &[TEXTUAL, Cord("ab1-.~_ A}\0\n\x7f")]),
    ("ins:po ind:po", &[OneOf("'doz' 'fip' 'zod' 'fes' 'wan' 'sev' 'ozm' 0")]),
    ("tos:po tod:po", &[Below(300)]),
    ("levy lien", &[List(&Below(4)), Gate("test")]),
    ("turn", &[List(&Below(4)), Gate("atom")]),
    ("roll", &[LIST, PAIRING]),
    ("run rut", &[Fixed(&WIDE_BITE), Bits(66), Gate("atom")]),
    ("all:in any:in", &[Gate("test"), SET]),
    ("all:by any:by", &[Gate("test"), MAP]),
    ("rep:in rep:by", &[PAIRING, MAP]),
    ("run:in urn:by", &[Gate("noun"), MAP]),
    ("run:by", &[Gate("atom"), MAP]),
    ("pfix plug pose sfix", &[EDGE, RULE]),
];

/// Arms that make a trap and kick it.
const TRAPS: &[(&str, &[Shape])] = &[
    ("apt:in", &[BOUND, BOUND, SET]),
    ("apt:by", &[BOUND, BOUND, MAP]),
    ("tap:in tap:by", &[LIST, SET]),
    ("wyt:in wyt:by", &[SET]),
    ("key:by", &[SET, MAP]),
];

/// Gates that make a parser.
const PARSERS: &[(&str, &[Shape])] = &[
    ("bend", &[EDGE, RULE, Gate("unit")]),
    ("comp", &[EDGE, RULE, PAIRING]),
    ("glue", &[EDGE, RULE, RULE]),
    ("cold stag", &[NAIL, Any, RULE]),
    ("cook here", &[NAIL, Gate("noun"), RULE]),
    ("easy just", &[NAIL, CHARACTER]),
    ("mask", &[NAIL, List(&CHARACTER)]),
    ("shim", &[NAIL, CHARACTER, CHARACTER]),
    ("stew", &[NAIL, Tree(&Cell(&RANGE, &RULE))]),
    ("stir", &[NAIL, Any, PAIRING, Gate("greedy")]),
];

/// Slow without their jets.
const HASHES: &[(&str, &str, &[Shape])] = &[
    ("shax", "shax", &[Bits(1000)]),
    ("shas", "shas", &[Bits(400), ATOM]),
    ("shay", "shay", &[Below(140), Bits(1000)]),
    ("shal", "shal", &[Below(140), Bits(1000)]),
    ("sha1", "sha-1l:sha", &[Below(140), Bits(1000)]),
];

const SPELLINGS: &[&[Shape]] = &[
    &[OneOf("%ub"), Product("scot", &[OneOf("%ub"), ATOM])],
    &[OneOf("%ud"), Either(&Cord("0119."), &Product("scot", &[OneOf("%ud"), ATOM]))],
    &[OneOf("%ux"), Product("scot", &[OneOf("%ux %ux %uv"), ATOM])],
    &[OneOf("%uv"), Product("scot", &[OneOf("%uv %uv %uw"), ATOM])],
    &[OneOf("%uw"), Product("scot", &[OneOf("%uw"), ATOM])],
    &[OneOf("%sb"), Product("scot", &[OneOf("%sb"), ATOM])],
    &[OneOf("%sd"), Either(&Cord("--01"), &Product("scot", &[OneOf("%sd"), ATOM]))],
    &[OneOf("%sx"), Product("scot", &[OneOf("%sx %sx %ux"), ATOM])],
    &[OneOf("%sv"), Product("scot", &[OneOf("%sv"), ATOM])],
    &[OneOf("%sw"), Product("scot", &[OneOf("%sw"), ATOM])],
    &[TEXTUAL, Product("scot", &[TEXTUAL, Cord("abcdef1-.~_ A}")])],
    &[TEXTUAL, Either(&Cord("aaa1-.~A\0"), &OneOf("'~~' '~.' '~~~7f.' '~~~61.' '~~~2c.abcd'"))],
];

const MODE: Shape = OneOf("%n %u %d %z");

const fn float_arms<const EXPONENT: u32, const FRACTION: u32>()
-> [(&'static str, &'static [Shape]); 3] {
    [
        ("sqt", const { &[Float(EXPONENT, FRACTION), MODE] }),
        (
            "add sub mul div lth lte equ gte gth",
            const { &[Float(EXPONENT, FRACTION), Float(EXPONENT, FRACTION), MODE] },
        ),
        (
            "fma",
            const {
                &[
                    Float(EXPONENT, FRACTION),
                    Float(EXPONENT, FRACTION),
                    Float(EXPONENT, FRACTION),
                    MODE,
                ]
            },
        ),
    ]
}

pub fn cases() -> Vec<Case> {
    let each = |table: &[(&'static str, &'static [Shape])]| -> Vec<_> {
        table
            .iter()
            .flat_map(|&(arms, shapes)| arms.split(' ').map(move |arm| (arm, shapes)))
            .collect()
    };
    let path = |wing: &str| wing.rsplit(':').collect::<Vec<_>>().join("/");
    let mut cases = Vec::new();
    let mut add = |name: &str, core: String, shapes, rounds| {
        cases.push(Case { jet: jet(name), core, shapes, rounds });
    };
    for (wing, shapes) in each(GATES) {
        add(&path(wing), wing.into(), shapes, 300);
    }
    // This gate's default sample is read from the map, which must not be empty.
    add("by/jab", "~(jab by (my [1 1] ~))".into(), &[Key, Gate("noun"), MAP], 300);
    for (wing, shapes) in each(TRAPS) {
        let (arm, door) = wing.split_once(':').unwrap();
        add(&path(wing), format!("(unkicked [. !.(!=({arm}))]:{door})"), shapes, 300);
    }
    for (maker, shapes) in each(PARSERS) {
        add(&format!("{maker}/fun"), format!(".*({maker} [9 2 0 1])"), shapes, 300);
    }
    for &(name, wing, shapes) in HASHES {
        add(name, wing.into(), shapes, 20);
    }
    for shapes in SPELLINGS {
        add("slaw", "slaw".into(), shapes, 100);
    }
    for (door, arms) in [
        ("rh", float_arms::<5, 10>()),
        ("rs", float_arms::<8, 23>()),
        ("rd", float_arms::<11, 52>()),
        ("rq", float_arms::<15, 112>()),
    ] {
        for (arm, shapes) in each(&arms) {
            add(&format!("{door}/{arm}"), format!("{arm}:{door}"), shapes, 300);
        }
    }
    cases
}
