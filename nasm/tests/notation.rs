//! The notation, in both directions.

use fletch_nasm::{assemble, dag_text, declares_subject, disassemble, tree_text};
use fletch_noun::{Heap, Noun};

fn heap() -> Heap {
    Heap::new(1 << 30).unwrap()
}

/// The noun that `text` assembles to, or the error.
fn assembled(text: &str) -> String {
    let heap = heap();
    assemble(&heap, text).map_or_else(|error| error.to_string(), |it| heap.print(it, 1000).text)
}

fn disassembled(noun: &str) -> String {
    let heap = heap();
    disassemble(&heap, heap.parse(noun).unwrap()).unwrap()
}

#[test]
fn each_operation_is_read_and_written() {
    for (text, noun) in [
        ("(%slot 1.000)", "[0 1000]"),
        ("(%const [[1 2] 'ab' 3])", "[1 [1 2] 25185 3]"),
        ("(%eval (%slot 2) (%slot 3))", "[2 [0 2] 0 3]"),
        ("(%isa (%inc (%slot 0)))", "[3 4 0 0]"),
        ("(%if (%eq (%slot 2) (%slot 3)) (%const 4) (%const 5))", "[6 [5 [0 2] 0 3] [1 4] 1 5]"),
        ("(%comp (%slot 2) (%push (%slot 3) (%slot 4)))", "[7 [0 2] 8 [0 3] 0 4]"),
        ("(%call 2 (%edit 6 (%slot 3) (%slot 4)))", "[9 2 10 [6 0 3] 0 4]"),
        ("(%hint 7 (%hintd [1 2] (%slot 3) (%slot 4)))", "[11 7 11 [[1 2] 0 3] 0 4]"),
        ("[(%slot 2) [(%slot 3) (%nock 9)]]", "[[0 2] [0 3] 9]"),
        ("(%inc (%nock [12 [0 1] 0 1]))", "[4 12 [0 1] 0 1]"),
        ("(%nock [6 [0 1] 2 0 1])", "[6 [0 1] 2 0 1]"),
    ] {
        assert_eq!(assembled(text), noun);
        assert_eq!(disassembled(noun), format!("{text}\n"));
    }
}

#[test]
fn shorthands_and_macros_expand() {
    for (text, noun) in [
        ("[(%crash) (%self) (%battery)]", "[[0 0] [0 1] 0 2]"),
        ("[(%payload) (%sample) (%context)]", "[[0 3] [0 6] 0 7]"),
        ("(%arm (%inc 0x1.00)) ; an atom is a constant", "[1 4 1 256]"),
        ("[1_000 '' 'é']", "[1000 0 43459]"),
        (":subject {{.a _} {.b} .c} [.a .b .c]", "[[0 4] [0 6] 0 7]"),
        (
            ":subject .all #let .x = 9 in #let .y = .x in [.all .x .y]",
            "[8 [1 9] 8 [0 2] [0 7] [0 6] 0 2]",
        ),
        ("[#let .x = 1 in .x #let .x = 2 in 3]", "[[8 [1 1] 0 2] 8 [1 2] 1 3]"),
        (
            ":subject {.p .q} [#match .q { [1 2] => .p _ => 7 3 => 4 } .p]",
            "[[8 [0 3] 6 [5 [1 1 2] 0 2] [0 6] 6 [5 [1 3] 0 2] [1 4] 1 7] 0 2]",
        ),
        (
            ":nockasm-dag 1\n@4 slot 1 ; edited\n@9 hint 'a' @4\n@10 scry @4 @9\n@root @10",
            "[12 [0 1] 11 97 0 1]",
        ),
    ] {
        assert_eq!(assembled(text), noun, "{text}");
    }
    assert!(declares_subject("; why\n:subject _ 1") && !declares_subject("(%self)"));
}

#[test]
fn errors_name_their_place() {
    for (text, error) in [
        ("", "1:1: expected an atom, `.name`, `[`, `(`, `#let` or `#match`, but the text ends"),
        ("['é' $]", "1:6: unexpected '$'"),
        (":: why", "1:1: a comment starts with `;`"),
        ("1 2", "1:3: expected nothing after the expression, found `2`"),
        ("(%inc\n  'a)", "2:3: this quote is never closed"),
        ("(%inc\n  [1 2", "2:3: this is never closed by a `]`"),
        ("(%inc [1 2)", "1:11: expected `]`, found `)`"),
        (" [1]", "1:2: a cell needs at least two items"),
        ("(%scry 1 2)", "1:2: there is no operation `%scry`"),
        ("[0 (%if 1 2)]", "1:4: `%if` takes 3 operands, not 2"),
        ("(%slot [1 2])", "1:1: the axis of `%slot` must be an atom"),
        ("(%nock [0 (%self)])", "1:11: expected an atom or `[` inside `%nock`, found `(`"),
        ("[#let .x = 1 in 2 .x]", "1:19: no `:subject` or `#let` names `.x`"),
        (":subject .x #let .x = 1 in 2", "1:18: `.x` already names something here"),
        (":subject {.x .x} 1", "1:14: `.x` already names something here"),
        (":subject {} 1", "1:11: expected a `.name`, `_` or `{` in the subject, found `}`"),
        ("#match 1 { 2 => 3 }", "1:1: a `#match` needs a default, as in `_ => (%crash)`"),
        ("#match 1 { _ => 3 _ => 4 }", "1:19: this `#match` already has a `_`"),
        (":nockasm-dag 2", "1:14: expected version 1 of the DAG form, found `2`"),
        (":nockasm-dag 1\n@0 cell @0 @0", "2:9: no earlier line is @0"),
        (
            ":nockasm-dag 1\n@1 atom 1\n@1 atom 2",
            "3:1: labels must increase, and this one follows @1",
        ),
        (":nockasm-dag 1\n@0 atom 1\n@1 inc @0", "3:8: expected a formula's label, found `@0`"),
        (
            ":nockasm-dag 1\n@0 atom 1",
            "2:10: expected a label, such as `@7`, or `@root`, but the text ends",
        ),
    ] {
        assert_eq!(assembled(text), error);
        assert_eq!(assembled(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), error);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = ":subject _ ; why\n(%const\n  'a\nb')\n";
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(assembled(&format!("\u{feff}{}", text.replace('\n', end))), "[1 6425185]");
    }
}

#[test]
fn what_does_not_fit_a_line_is_indented() {
    let word = |len| format!("'{}'", "x".repeat(len));
    let fits = format!("(%inc (%const {}))\n", word(58));
    assert_eq!((fits.len(), disassembled(&format!("[4 1 {}]", word(58)))), (77, fits));
    let expected = format!("(%inc\n  (%const {}))\n", word(59));
    assert_eq!(disassembled(&format!("[4 1 {}]", word(59))), expected);
    let expected = format!("[ (%const\n    [ 1\n      {}\n      2])\n  (%slot 1)]\n", word(70));
    assert_eq!(disassembled(&format!("[[1 1 {} 2] 0 1]", word(70))), expected);
}

#[test]
fn the_dag_form_has_each_part_once() {
    let heap = heap();
    let noun = heap.parse("[[9 2 0 1] [9 2 0 1] 1 0x1.0000.0000.0000.0000]").unwrap();
    let expected = ":nockasm-dag 1\n@0 slot 1\n@1 call 2 @0\n@2 atom 0x10000000000000000\n\
                    @3 const @2\n@4 cell @1 @3\n@5 cell @1 @4\n@root @5\n";
    assert_eq!(dag_text(&heap, noun).unwrap(), expected);
}

#[test]
fn any_noun_comes_back_from_either_form() {
    let (heap, mut random) = (heap(), fastrand::Rng::with_seed(1));
    for _ in 0..500 {
        let (len, text) = (random.usize(..3000), random.bool());
        let bytes =
            Vec::from_iter((0..len).map(|_| random.u8(if text { 40..=126 } else { 0..=255 })));
        let mut nouns =
            vec![heap.atom_from_bytes(&bytes).unwrap(), heap.atom(random.u64(..)).unwrap()];
        for _ in 0..random.usize(..14) {
            let mut pick = || match random.u8(..3) {
                0 => Noun::direct(random.u64(..14)),
                _ => nouns[nouns.len() - 1 - random.usize(..nouns.len().min(5))],
            };
            nouns.push(heap.cons(pick(), pick()).unwrap());
        }
        let noun = nouns[nouns.len() - 1];
        for text in [tree_text(&heap, noun, usize::MAX).unwrap(), dag_text(&heap, noun).unwrap()] {
            assert!(heap.equal(assemble(&heap, &text).unwrap(), noun), "{text}");
        }
    }
}

#[test]
fn deep_and_shared_nouns_take_the_dag_form() {
    let heap = heap();
    let deep = |wrap: &dyn Fn(Noun) -> Noun| (0..200_000).fold(Noun::ZERO, |it, _| wrap(it));
    for noun in [
        deep(&|it| heap.cons(it, it).unwrap()),
        deep(&|it| heap.cons(it, Noun::ZERO).unwrap()),
        deep(&|it| heap.cons(Noun::direct(4), it).unwrap()),
    ] {
        let text = disassemble(&heap, noun).unwrap();
        assert!(text.starts_with(":nockasm-dag 1\n") && text.lines().count() < 200_010);
        assert!(heap.equal(assemble(&heap, &text).unwrap(), noun));
    }
}

#[test]
fn deep_text_is_read_or_refused_at_a_limit() {
    let nested = "(%inc ".repeat(300_000) + "1" + &")".repeat(300_000);
    assert!(assembled(&nested).starts_with("[4 4 4 "));
    let subject = |holes| format!(":subject {{{} .last}} .last", "_ ".repeat(holes));
    assert!(assembled(&subject(10_000)).starts_with("[0 "));
    assert!(assembled(&subject(10_001)).contains("at most 10000 steps"));
    assert!(assembled(&"9".repeat((1 << 20) + 1)).contains("use hexadecimal"));
    let error = assemble(&Heap::new(4 << 20).unwrap(), &"[".repeat(1 << 20)).unwrap_err();
    assert!(error.problem.contains("memory"), "{error}");
}
