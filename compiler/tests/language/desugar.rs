//! What macros expand to, and at what cost.

use fletch_compiler::ty::NOUN;
use fletch_compiler::{Limit, Problem, desugar};
use fletch_noun::Noun;

use crate::{ream, with_compiler};

#[test]
fn a_rune_opens_to_what_it_is_short_for() {
    let pairs = [
        ("=<(a b)", "=>(b a)"),
        ("=-(a b)", "=+(b a)"),
        ("=;(n a b)", "=/(n b a)"),
        ("=?(n a b c)", "=.(n ?:(a b n) c)"),
        ("?.(a b c)", "?:(a c b)"),
        ("?<(a b)", "?:(a !! b)"),
        ("&(a b)", "?:(a ?:(b %.y %.n) %.n)"),
        ("?+(n a %x b)", "?-(n %x b, * a)"),
        ("%^(f a b c)", "(f a b c)"),
        ("%.(a f)", "(f a)"),
        ("^.(f a)", "^+((f a) a)"),
        ("|~(@ a)", "^|(|=(@ a))"),
        ("|=(@ a)", "|_  @  ++  $  a  --"),
        (";:(f a)", "a"),
        ("!?(138 a)", "a"),
        // These are primitive.
        ("?:(a b c)", "?:(a b c)"),
        ("a(b c)", "a(b c)"),
    ];
    with_compiler(|ut| {
        let store = ut.store();
        for (short, long) in pairs {
            let opened = desugar::open(store, ream(store, None, short).unwrap()).unwrap();
            assert_eq!(opened, ream(store, None, long).unwrap(), "{short}");
        }
    });
}

#[test]
fn expansions_compute_what_they_should() {
    let cases = [
        ("*[@ ? ~ ?(%a %b) $~(7 @) $@(%z ^)]", Some("[0 0 0 %b 7 %z]")),
        (";;($%([%a @] [%b ? *]) [%b 1 2 3])", Some("[%b 1 2 3]")),
        (";;($%([%a @] [%b ? *]) [%b 2 2 3])", None),
        (";;($^([^ @] [@ %x]) [[1 2] 3])", Some("[[1 2] 3]")),
        (";;($<(%a $%([%a @] [%b @])) [%a 1])", None),
        (";;($|(@ |=(n=@ =(n 3))) 4)", None),
        (";;($&(@ |=(@ 5)) 4)", Some("5")),
        ("=+([a b c]=[1 2 3] [c b a])", Some("[3 2 1]")),
        ("=/(s 1 =^(out s [s +(s)] [out s]))", Some("[1 2]")),
        ("=/(v \"b\" \"a{v}c\")", Some("[97 98 99 0]")),
        (";p(id \"x\"):\"y\"", Some("[[%p [%id 120 0] 0] [[0 [0 121 0] 0] 0] 0]")),
        (";=  ;*  ~[1 2]  ;+  3  ==", Some("[1 2 3 0]")),
    ];
    with_compiler(|ut| {
        let store = ut.store();
        for (text, expected) in cases {
            let (_, formula) = ut.mint(NOUN, NOUN, ream(store, None, text).unwrap()).expect(text);
            let expected = expected.map(|noun| store.keep(Ok(store.parse(noun).unwrap())));
            assert_eq!(ut.vm().run_interned(Noun::ZERO, formula).unwrap(), expected, "{text}");
        }
    });
}

#[test]
fn what_cannot_be_expanded_says_why() {
    with_compiler(|ut| {
        let store = ut.store();
        let endless = ("bcbc", ("loop", ""), ());
        let cases = [
            (store.noun(("eror", store.tape(b"twice"))), Problem::Message("twice".into())),
            (store.noun(("zpwt", 137, "zpzp", ())), Problem::Crash("hoon-version")),
            (store.noun(("mcsg", ("limb", "a"), ())), Problem::Crash("open-mcsg")),
            (store.noun(("ktcl", "bcts", "a", "loop", "b")), Problem::Crash("loop")),
            (store.noun(("ktcl", endless)), Problem::TooDeep(Limit::Stack)),
            (store.noun(("kttr", "bccl", ())), Problem::Malformed),
            (store.noun(("what", 1)), Problem::Malformed),
        ];
        for (hoon, problem) in cases {
            assert_eq!(*desugar::open(store, hoon).unwrap_err().problem(), problem);
        }
    });
}

#[test]
fn unions_within_unions_do_not_take_exponential_time() {
    with_compiler(|ut| {
        let store = ut.store();
        let spec = (0..60).fold(store.noun(("base", "null")), |inner, depth| {
            store.noun(("bcwt", inner, [("leaf", "ud", depth)]))
        });
        let before = store.interned_bytes();
        desugar::factory(store, spec).unwrap();
        assert!(store.interned_bytes() - before < 16 << 20);
    });
}

#[test]
fn long_lists_take_room_in_proportion() {
    const ITEMS: u64 = 20_000;
    with_compiler(|ut| {
        let store = ut.store();
        let list = |item: &dyn Fn(u64) -> Noun| store.list(&Vec::from_iter((0..ITEMS).map(item)));
        let hoons = list(&|at| store.noun(("sand", "ud", at)));
        let gate = ("limb", "gate");
        let long = [
            store.noun(("clsg", hoons)),
            store.noun(("cltr", hoons)),
            store.noun(("wtpm", hoons)),
            store.noun(("tssg", hoons)),
            store.noun(("mccl", gate, hoons)),
            store.noun(("mcsg", gate, hoons)),
            store.noun(("knit", list(&Noun::direct))),
            store.noun(("wthp", ["a"], list(&|at| store.noun((("leaf", "ud", at), gate))))),
            store.noun(("ktcl", "bcwt", list(&|at| store.noun(("leaf", "ud", at))))),
        ];
        for hoon in long {
            let before = store.interned_bytes();
            desugar::open(store, hoon).unwrap();
            assert!(
                (ITEMS..2_000 * ITEMS).contains(&(store.interned_bytes() - before)),
                "{}",
                store.print(hoon, 40)
            );
        }
    });
}
