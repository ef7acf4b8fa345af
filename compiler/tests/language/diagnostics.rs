//! What a person is told. `errors.txt` holds programs and their reports; set `FLETCH_BLESS` to
//! write the present reports into it.

use fletch_compiler::diagnostic::{Diagnostic, Source, Span, describe};
use fletch_compiler::ty::NOUN;
use fletch_compiler::ut::Ut;
use fletch_noun::Noun;

use crate::{ream, with_compiler};

/// It has spots, but no source to show.
const LIBRARY: &str = "|%
++  list  |$  [item]  $@(~ [i=item t=(list item)])
++  unit  |$  [item]  $@(~ [~ u=item])
++  tree  |$  [node]  $@(~ [n=node l=(tree node) r=(tree node)])
+$  point  [x=@ud y=@ud]
+$  shape  $%([%dot at=point] [%line from=point to=point] [%none ~])
++  increment  |=(n=@ +(n))
++  first  |*(pair=* +(-.pair))
--";

fn library(ut: &mut Ut) -> Noun {
    ut.mint(NOUN, NOUN, ream(ut.store(), Some("library"), LIBRARY).unwrap()).unwrap().0
}

fn render(diagnostic: &Diagnostic, text: &[u8]) -> String {
    diagnostic.render(|path| {
        (path == "/test").then(|| Source { name: "test.hoon".into(), text: text.into() })
    })
}

fn report(ut: &mut Ut, text: &[u8]) -> String {
    let subject = library(ut);
    let result = ream(ut.store(), Some("test"), text).and_then(|hoon| ut.mint(subject, NOUN, hoon));
    render(&Diagnostic::new(ut, &result.unwrap_err()).in_file("/test"), text)
}

#[test]
fn errors_are_reported_as_recorded() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/language/errors.txt");
    let recorded = std::fs::read_to_string(path).unwrap();
    let cases = with_compiler(|ut| {
        let programs = recorded.split("\n====\n").map(|case| case.split("----").next().unwrap());
        Vec::from_iter(
            programs.map(|text| format!("{text}----\n{}\n", report(ut, text.as_bytes()))),
        )
    });
    if std::env::var_os("FLETCH_BLESS").is_some() {
        std::fs::write(path, cases.join("\n====\n")).unwrap();
    }
    assert!(cases.len() > 20);
    for (present, recorded) in cases.iter().zip(recorded.split("\n====\n")) {
        assert!(present == recorded, "{present}\nbut this is recorded:\n{recorded}");
    }
}

#[test]
fn stray_bytes_are_named_and_never_reach_the_terminal() {
    let cases: [(&[u8], &str); 8] = [
        (b":-\t1  2\n", "a tab"),
        (b"::  a\tb\n1\n", "a tab"),
        (b":-  1\r\n2\r\n", "a carriage return"),
        (b"\xef\xbb\xbf1\n", "a byte-order mark"),
        (b"[1 \x1b[2J]\n", "a control character (U+001B)"),
        (b"[1\xc2\xa02]\n", "a character that is not ASCII (U+00A0)"),
        (b"[1 \xff]\n", "a byte that is not UTF-8 (0xff)"),
        (b"", "there is no expression"),
    ];
    with_compiler(|ut| {
        for (text, cause) in cases {
            let report = report(ut, text);
            assert!(report.starts_with(&format!("error: syntax error: {cause}")), "{report}");
            assert!(!report.contains(|it: char| it.is_control() && it != '\n'), "{report}");
        }
    });
}

#[test]
fn any_span_of_any_text_renders_briefly() {
    let pieces: [&[u8]; 10] = [
        b"a",
        b" ",
        b"\n",
        b"\t",
        b"\r",
        b"\xff",
        b"\xc2\x9b",
        "é".as_bytes(),
        "漢".as_bytes(),
        "e\u{301}".as_bytes(),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3_000 {
        let runs = (0..rng.usize(..12)).map(|_| {
            let length = if rng.u8(..4) == 0 { rng.usize(..3_000) } else { rng.usize(..4) };
            pieces[rng.usize(..pieces.len())].repeat(length)
        });
        let text = Vec::from_iter(runs).concat();
        let [start, end] = [(); 2].map(|()| (rng.u64(..4), rng.u64(..4_000) >> rng.u8(..12)));
        let span = Span { path: "/test".into(), start, end };
        let own = Diagnostic::at(span, "\u{1b}[2J").with_note("\u{7}");
        for diagnostic in [own, Diagnostic::syntax(start).in_file("/test")] {
            let report = render(&diagnostic, &text);
            assert!(report.contains("--> test.hoon:") && report.len() < 3_000, "{report}");
            assert!(!report.contains(|it: char| it.is_control() && it != '\n'), "{report}");
        }
    }
}

#[test]
fn types_are_described_as_they_are_written() {
    let same = [
        "[a=@ b=* ? ^ ~ @ud]",
        "?(%a %b %c)",
        "[%.y %1.000 %0xff %'a b']",
        "(list @ud)",
        "(unit (list [point shape]))",
        "?([%a p=@] [%b (list @t)])",
        "$-([a=@ b=@t] (list @))",
    ];
    let others = [
        ("(tree @)", "(set @)"),
        ("(tree [p=@t q=point])", "(map @t point)"),
        ("point", "[x=@ud y=@ud]"),
        ("_|-(?:(=(1 1) 1 [$ $]))", "?(@ud [$ $])"),
        ("_|*(a=@ a)", "|*(a=@ ...)"),
        ("_.", "<core: first increment list point shape tree unit>"),
    ];
    with_compiler(|ut| {
        let subject = library(ut);
        for (spec, expected) in same.map(|spec| (spec, spec)).into_iter().chain(others) {
            let ty =
                ut.play(subject, ream(ut.store(), None, format!("^*({spec})")).unwrap()).unwrap();
            assert_eq!(describe(ut, ty), expected);
        }
    });
}

#[test]
fn huge_and_endless_types_are_described_in_a_line() {
    with_compiler(|ut| {
        let store = ut.store();
        let tags = Vec::from_iter((0..5_000).map(|at| store.noun(("atom", "ud", Some(at)))));
        let types = [
            (0..200).fold(NOUN, |half, _| store.cell_type(half, half)),
            (0..100_000).fold(NOUN, |inner, _| store.face_type(store.noun("a"), inner)),
            store.fork_type(&tags),
            store.noun(("atom", "tas", Some(store.cord(&[b'a'; 100_000])))),
            ut.play(NOUN, ream(store, None, "|-($)").unwrap()).unwrap(),
            ut.play(NOUN, ream(store, None, "=+(f=|*(a=* [a $(a [a a])]) (f 1))").unwrap())
                .unwrap(),
        ];
        for ty in types {
            let text = describe(ut, ty);
            assert!(text.contains("...") && text.len() < 400, "{text}");
        }
    });
}
