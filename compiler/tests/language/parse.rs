//! The parser, on texts whose trees and errors are spelled out.

use fletch_compiler::parse::{self, Dialect, Import, MAX_DEPTH, Rune};
use fletch_compiler::{Limit, Problem, Result, Store};

use crate::with_compiler;

fn with_store(test: impl FnOnce(&Store) + Send) {
    with_compiler(|ut| test(ut.store()));
}

fn plain(store: &Store) -> Dialect {
    Dialect { path: store.noun(["x", "y"]), debug: false, docs: false }
}

fn ream(store: &Store, text: &str) -> Result {
    parse::ream(store, text.as_bytes(), plain(store))
}

fn problem(store: &Store, text: &str) -> Problem {
    ream(store, text).expect_err(text).problem().clone()
}

/// In each tree, a capital stands for the wing of that letter.
fn assert_trees(dialect: fn(&Store) -> Dialect, cases: &[(&str, &str)]) {
    with_store(|store| {
        for &(text, tree) in cases {
            let tree = ["a", "b", "c"].iter().fold(tree.to_string(), |tree, name| {
                tree.replace(&name.to_uppercase(), &format!("[%wing %{name} 0]"))
            });
            let expected = store.intern(store.parse(&tree).unwrap()).unwrap();
            let parsed = parse::ream(store, text.as_bytes(), dialect(store)).expect(text);
            assert!(parsed == expected, "{text}: {}", store.print(parsed, 1000).text);
        }
    });
}

#[test]
fn runes_have_their_trees() {
    assert_trees(
        plain,
        &[
            ("?:  a  b  c", "[%wtcl A B C]"),
            ("?:(a b c)", "[%wtcl A B C]"),
            (":~  a\n  b  ::  two\n==", "[%clsg A B 0]"),
            ("|=(a=@ud a)", "[%brts [%bcts %a %base %atom %ud] A]"),
            ("%=  a  b  c  ==", "[%cnts [%a 0] [[%b 0] C] 0]"),
            ("=/  a=*  b  c", "[%tsfs [%name %a %spec [%base %noun] %base %noun] B C]"),
            ("~&  >>  a  b", "[%sgpm 2 A B]"),
            ("?~  a  b  c", "[%wtsg [%a 0] B C]"),
            ("?@((a) b c)", "[%tsls [%cncl A 0] %wtpt [[0 2] 0] [%tsgr [0 3] B] %tsgr [0 3] C]"),
            ("$@(~ ^)", "[%ktcl %bcpt [%base %null] %base %cell]"),
            ("|%\n++  a  b\n--", "[%brcn 0 [0 0 [%a B] 0 0] 0 0]"),
            (
                "|%  ++  a  b  ++  a  c  --",
                r#"[%brcn 0 [0 0 [%a %eror "duplicate arm: +a"] 0 0] 0 0]"#,
            ),
        ],
    );
}

#[test]
fn irregular_forms_have_their_trees() {
    assert_trees(
        plain,
        &[
            ("(a b c)", "[%cncl A B C 0]"),
            ("a=b", "[%ktts %a B]"),
            ("a:b^c", "[%tsgl A B C]"),
            ("a(b c)", "[%cnts [%a 0] [[%b 0] C] 0]"),
            ("a/b", "[[%rock %tas %a] B]"),
            ("[a b]~", "[%clsg [%cltr A B 0] 0]"),
            ("`@ux`a", "[%ktls [%sand %ux 0] %ktls [%sand 0 0] A]"),
            ("!=(a b)", "[%wtzp %dtts A B]"),
            ("^^a.+>-.&3", "[%wing [1 2 0 %a] [0 14] [0 14] 0]"),
            ("\"x{a}\"", "[%knit 120 [0 %cltr A 0] 0]"),
            // An inner block leaves its margin on the empty lines after it.
            (
                "\"\"\"\n{'''\n x\n '''}\n\ny\n\"\"\"",
                "[%knit [0 %cltr [%sand %t 'x'] 0] 10 32 10 121 0]",
            ),
            ("/=/0xaB", "[%clsg [%sand %ta %x] [%sand %ta '0xab'] 0]"),
            ("%%/z", "[%clsg [%sand %ta %x] [%sand %tas %z] 0]"),
            (";p: x", r#"[%xray [%p 0] [[0 [0 "x"] 0] 0] 0]"#),
            (
                ";>\n*x*\n",
                r#"[%xray [%div 0] [[%p 0] [[%b 0] [[0 [0 "x"] 0] 0] 0] [[0 [0 " "] 0] 0] 0] 0]"#,
            ),
        ],
    );
}

#[test]
fn literals_have_their_values() {
    assert_trees(
        plain,
        &[
            ("1.000.\n  000", "[%sand %ud 1000000]"),
            ("-0b11", "[%sand %sb 5]"),
            ("0x1.0000.0000.0000.0000", "[%sand %ux 0x10000000000000000]"),
            ("0c1111111111111111111114oLvT2", "[%sand %uc 0]"),
            (".127.0.0.1", "[%sand %if 0x7f000001]"),
            (".~~1.5", "[%sand %rh 0x3e00]"),
            (".-0.1", "[%sand %rs 0xbdcccccd]"),
            (".~5e-324", "[%sand %rd 1]"),
            (".~~~1", "[%sand %rq 0x3fff0000000000000000000000000000]"),
            ("~1970.1.1", "[%sand %da 0x8000000cce9e0d800000000000000000]"),
            ("~m1.s1..8000", "[%sand %dr 0x3d8000000000000000]"),
            ("~sampel-palnet", "[%sand %p 1624961343]"),
            ("~~a.~21.", "[%sand %t 'a !']"),
            ("%~04hh", "[%rock 0 1 2]"),
            ("._1_a__", "[%cltr [%sand %ud 1] [%sand %tas %a] 0]"),
            ("  '''\n  x\n\n   y\n  '''", "[%sand %t 0x79200a0a78]"),
        ],
    );
}

#[test]
fn a_doc_comment_moves_a_spot_even_with_docs_off() {
    assert_trees(
        |store| Dialect { debug: true, ..plain(store) },
        &[
            ("|.\n::  plain\na", "[%dbug [/x/y [1 1] 3 2] %brdt %dbug [/x/y [3 1] 3 2] A]"),
            ("|.\n::    doc\na", "[%dbug [/x/y [1 1] 3 2] %brdt %dbug [/x/y [2 1] 3 2] A]"),
            ("!.  a", "[%dbug [/x/y [1 1] 1 6] A]"),
        ],
    );
}

#[test]
fn docs_become_notes() {
    assert_trees(
        |store| Dialect { docs: true, ..plain(store) },
        &[
            ("a  ::  beside", "[%note [%help 0 'beside' 0] A]"),
            (
                "|.\n::    top\n::\n::  prose\n::      code\na",
                "[%brdt %note [%help 0 'top' [[0 'prose'] [1 'code'] 0] 0] A]",
            ),
            (
                "|%\n::  +a: arm\n++  a  b\n--",
                "[%brcn 0 [0 0 [%a %note [%help [[%funk %a] 0] 'arm' 0] B] 0 0] 0 0]",
            ),
        ],
    );
}

#[test]
fn a_syntax_error_is_where_the_parser_came_furthest() {
    with_store(|store| {
        for (text, line, column) in [
            ("", 1, 1),
            ("::  nothing\n", 2, 1),
            ("1000", 1, 4),
            ("(a  b)", 1, 4),
            ("=/  a  1\n[a 'é' ]", 2, 9),
            ("a\r\n", 1, 2),
            ("~0-.1.1", 1, 8),
        ] {
            assert_eq!(problem(store, text), Problem::Syntax { line, column }, "{text}");
        }
    });
}

#[test]
fn a_file_has_imports_and_a_body() {
    let text = b"::  top\n/+  *a, b=c\n/=  d  /e/f\n/*  g  %jam  /h/jam\na  b\n";
    let import = |rune, face: Option<&str>, path: &str, line, column| {
        let path = path.split('/').map(String::from).collect();
        Import { rune, face: face.map(String::from), path, line, column }
    };
    assert_eq!(
        parse::imports(text).unwrap(),
        [
            import(Rune::Lib, None, "a", 2, 5),
            import(Rune::Lib, Some("b"), "c", 2, 9),
            import(Rune::Raw, Some("d"), "e/f", 3, 5),
            import(Rune::Data, Some("g"), "h/jam", 4, 5),
        ]
    );
    let misplaced = parse::imports(b"/=  a  /b\n/+  c\n~").unwrap_err();
    assert_eq!(*misplaced.problem(), Problem::Syntax { line: 2, column: 2 });
    with_store(|store| {
        let body = store.noun(("tssg", [("wing", ["a"]), ("wing", ["b"])]));
        assert_eq!(parse::file(store, text, plain(store)).unwrap(), body);
    });
}

/// Each of these would never finish if a level were parsed twice for each time that its parent is.
#[test]
fn backtracking_does_not_compound() {
    with_store(|store| {
        for (open, close) in [("!=(", " a)"), ("`(", ")"), ("~[", "]"), ("|.\n::    doc\n", "")] {
            let (open, close) = (open.repeat(2000), close.repeat(2000));
            assert!(ream(store, &format!("{open}a{close}")).is_ok());
            assert!(matches!(problem(store, &format!("{open}\t")), Problem::Syntax { .. }));
        }
        for open in ["?~(a=", "=(", ";p:(a:(", ";p:\";{a \"", ";div\n", "[  "] {
            assert!(matches!(problem(store, &open.repeat(2000)), Problem::Syntax { .. }));
        }
    });
}

#[test]
fn long_lists_and_atoms_are_no_trouble() {
    with_store(|store| {
        let list = ream(store, &format!("~[{}1]", "1 ".repeat(199_999))).unwrap();
        assert_eq!(store.items(list).skip(1).count(), 200_000);
        let number = ream(store, &format!("0x1{}", ".0000".repeat(100_000))).unwrap();
        let [_, _, atom] = store.parts(number).unwrap();
        assert_eq!(store.words(atom).unwrap().bit_len(), 1_600_001);
        for (text, same) in [(".1e99999999999999999999", ".inf"), (".-1e-99999999999", ".-0")] {
            assert_eq!(ream(store, text).unwrap(), ream(store, same).unwrap());
        }
    });
}

#[test]
fn nesting_has_a_limit() {
    with_store(|store| {
        let nested = |depth: usize| format!("{}a", "=+  a  ".repeat(depth - 1));
        assert!(ream(store, &nested(MAX_DEPTH)).is_ok());
        assert_eq!(problem(store, &nested(MAX_DEPTH + 1)), Problem::TooDeep(Limit::Nesting));
        assert_eq!(problem(store, &"[".repeat(1_000_000)), Problem::TooDeep(Limit::Nesting));
        assert_eq!(problem(store, "&99999999999999999999"), Problem::TooDeep(Limit::Index));
    });
}
