//! Values as text, and vases.

use crate::{assert_is, boot};

const CONTEXT: &str = "
=/  table  (malt ~[[1 'a'] [3 'b']])
=>  |%
    +$  shape  $~([%dot ~] $%([%dot ~] [%box wide=@ud high=@ux] [%many all=(list shape)]))
    ++  cast  |=(n=@ `shape`[%many ~[[%dot ~] [%box n n]]])
    ++  uncast  |=(n=@ ?:(=(0 n) [%none ~] [%some (scot %ud n) (gulf 1 n)]))
    ++  doubled  |=(n=@ ^-(* ?:(=(0 n) 0 =/(half $(n (dec n)) [half half]))))
    --
";

const SPELLINGS: &[(&str, &str)] = &[
    ("[1.000 0x2 0b11 -1 --2 `@`5]", "[1.000 0x2 0b11 -1 --2 5]"),
    ("[%a %$ %5 ~ & | ~.b]", "[%a %$ %5 ~ %.y %.n ~.b]"),
    ("[~2024.2.29..01.02.03..8000 ~h1.s5]", "[~2024.2.29..01.02.03..8000 ~h1.s5]"),
    ("[~zod .1]", "[`@p`0x0 `@rs`0x3f80.0000]"),
    (r#"['a\'\0a' "b\"\{"]"#, r#"['a\'\0a' "b\"\{"]"#),
    ("[a=1 b=[c=2 d=3]]", "[a=1 b=[c=2 d=3]]"),
    (
        "[`path`/a/b `(list @ux)`~[0x1 0x2] `(list)`~ `(unit @t)``'a']",
        "[/a/b ~[0x1 0x2] ~ [~ 'a']]",
    ),
    ("[table (silt ~[1 2])]", "[{[p=3 q='b'] [p=1 q='a']} {2 1}]"),
    ("[`*`[%a [1 2] 3] add]", "[[97 [1 2] 3] <core>]"),
    ("(cast 5)", "[%many all=~[[%dot ~] [%box wide=5 high=0x5]]]"),
    ("[(uncast 0) (uncast 2)]", "[[%none ~] %some ~.2 ~[1 2]]"),
    ("[(add 1 2) (lth 1 2) (crip \"a\") (flop \"ab\") (snag 0 \"c\")]", "[3 %.y 'a' \"ba\" 'c']"),
    ("(turn (gulf 1 2) |=(a=@ [a `@ux`a]))", "~[[1 0x1] [2 0x2]]"),
    ("[(~(got by table) 1) ~(key by table) (~(get by table) 3)]", "['a' {3 1} [~ 'b']]"),
    ("[(scan \"12\" dem) (rush 'ab' sym)]", "[12 [~ %ab]]"),
];

#[test]
fn values_are_spelled_by_their_types() {
    let cords = SPELLINGS.iter().map(|(hoon, _)| format!("(crip <{hoon}>)"));
    let (vm, cords) = boot(&format!("{CONTEXT}~[{}]\n", Vec::from_iter(cords).join(" ")), &[]);
    let text = |cord| String::from_utf8(vm.heap().words(cord).unwrap().bytes().into()).unwrap();
    let spelled: Vec<_> = vm.heap().items(cords).map(text).collect();
    assert_eq!(spelled, Vec::from_iter(SPELLINGS.iter().map(|spelling| spelling.1)));
}

#[test]
fn a_noun_that_is_huge_as_a_tree_is_cut_short() {
    let hoon = "=/(text <(doubled 100)> [(lth (lent text) 1.000.000) =(~ (find \"...\" text))])";
    let (vm, product) = boot(&format!("{CONTEXT}{hoon}\n"), &[]);
    assert_is(vm.heap(), product, "[%.y %.n]");
}

#[test]
fn a_vase_opens_only_as_a_type_that_it_nests_in() {
    let attempts = [
        ("tape", "\"a\"", true),
        ("@ud", "(add 1 2)", true),
        ("shape", "(cast 1)", true),
        ("shape", "[%box 1 0x1]", true),
        ("(unit (list *))", "`~[1 2]", true),
        ("(map @ @t)", "table", true),
        ("@uxE", "`@uxD`1", true),
        ("@uxD", "`@uxE`1", false),
        ("@t", "5", false),
        ("tape", "5", false),
        ("shape", "[%box 1 1]", false),
        ("(list @)", "`*`~", false),
        ("(list @)", "(welp ~[1 [2 3]] ~)", false),
        ("(map @ @ux)", "table", false),
    ];
    let opens = attempts.map(|(mold, hoon, _)| format!("?=(^ (mole |.(!<({mold} !>({hoon})))))"));
    let (vm, opened) = boot(&format!("{CONTEXT}~[{}]\n", opens.join(" ")), &[]);
    let opened: Vec<_> = vm.heap().items(opened).map(|flag| flag.as_flag().unwrap()).collect();
    assert_eq!(opened, attempts.map(|attempt| attempt.2));
}
