//! Hover, definition, references, completion, symbols and lenses.

use serde_json::{Value, json};

use crate::{MAIN, SHAPES, TALLY, editing, editing_main};

#[test]
fn hover_gives_the_type_the_source_and_the_comment() {
    let (_project, mut editor) = editing_main();
    assert_eq!(
        editor.hover(MAIN, "(‸area:"),
        "```hoon\n::  /lib/shapes.hoon\narea=$-(shape=shape @ud)\n```\n\n```text\nhow much a shape covers\n```"
    );
    assert!(editor.hover(MAIN, "‸x.at").ends_with("x=@ud\n```\n\n```text\neastward\n```"));
    assert!(editor.hover(MAIN, "box ‸x]").contains("x=@t\n"));
    assert_eq!(editor.hover(MAIN, "'a‸rea'"), "");
    editor.open(SHAPES);
    assert!(editor.hover(SHAPES, "at=po‸int").contains("+$  point  [x=@ud y=@ud]\n"));
    assert!(editor.hover(SHAPES, "side.‸shape").contains("shape=[%box at=point side=@ud]"));
}

#[test]
fn a_comment_cannot_leave_its_code_block() {
    let comment = "```` ![a](b) <img src=c>";
    let (_project, mut editor) = editing(MAIN, &format!("|%\n::  {comment}\n++  a  1\n--\n"));
    assert!(editor.hover(MAIN, "++  ‸a").ends_with(&format!("\n`````text\n{comment}\n`````")));
}

#[test]
fn definition_crosses_imports_and_enters_the_prelude() {
    let (_project, mut editor) = editing_main();
    assert_eq!(editor.definition(MAIN, "(‸area:"), ["lib/shapes.hoon: ++  «area»"]);
    assert_eq!(editor.definition(MAIN, "‸x.at"), ["lib/shapes.hoon: $:  «x»=@ud  ::  eastward"]);
    assert_eq!(editor.definition(MAIN, "area:‸shapes"), ["lib/shapes.hoon: «»|%"]);
    editor.open(TALLY);
    assert_eq!(editor.definition(TALLY, "*sha‸pes"), ["lib/shapes.hoon: «»|%"]);
    let [turn] = &editor.definition(TALLY, "(‸turn")[..] else { panic!() };
    assert!(turn.ends_with("/built-in/prelude.hoon: ++  «turn»"), "{turn}");
    editor.open(SHAPES);
    let forms =
        ["lib/shapes.hoon: $%  [%dot «at»=point ~]", "lib/shapes.hoon: [%box «at»=point side=@ud]"];
    assert_eq!(editor.definition(SHAPES, "x.‸at.s"), forms);
}

#[test]
fn arms_of_one_name_in_the_prelude_are_told_apart() {
    let (_project, mut editor) =
        editing(MAIN, "[(~(put in *(set @)) 1) (~(put by *(map @ @)) 1 2)]\n");
    let [set, map] = ["‸put in", "‸put by"].map(|it| editor.cursor(MAIN, it));
    let [set, map] = [set, map].map(|cursor| editor.ask("textDocument/definition", cursor));
    let prelude = set[0]["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    let text = editor.text(prelude);
    let door = |found: &Value| {
        let above =
            text.lines().take(found[0]["range"]["start"]["line"].as_u64().unwrap() as usize);
        above.filter(|line| line.starts_with("++")).last().unwrap()
    };
    assert_eq!([door(&set), door(&map)], ["++  in", "++  by"]);
}

#[test]
fn every_way_to_bind_a_name_is_followed() {
    let (_project, mut editor) = editing_main();
    for (text, expected) in [
        ("=/  a  1  =/  a  2  ‸^a", "=/  «a»  1  =/  a  2  ^a"),
        ("=/  a  1  =/  a  ‸a  a", "=/  «a»  1  =/  a  a  a"),
        ("=+  [a b]=[1 2]  ‸b", "=+  [a «b»]=[1 2]  b"),
        ("=*  a  [1 2]  ‸a", "=*  «a»  [1 2]  a"),
        ("=/  a  1  =*  b  a  =.(‸b 2 a)", "=/  a  1  =*  «b»  a  =.(b 2 a)"),
        ("=/  s  1  =^  a  s  [1 2]  ‸a", "=/  s  1  =^  «a»  s  [1 2]  a"),
        ("=/  c  [a=1 b=2]  =,  c  ‸b", "=/  c  [a=1 «b»=2]  =,  c  b"),
        ("=/  c  [a=1 b=2]  c(‸b 3)", "=/  c  [a=1 «b»=2]  c(b 3)"),
        ("?~(u=`(unit @)`~ 0 u.‸u)", "?~(«u»=`(unit @)`~ 0 u.u)"),
        ("|_  a=@  +*  this  .  ++  b  ‸this  --", "|_  a=@  +*  «this»  .  ++  b  this  --"),
        ("|_  a=@  +*  this  .  ++  b  ‸b  --", "|_  a=@  +*  this  .  ++  «b»  b  --"),
        ("|$  [item]  (list ‸item)", "|$  [«item»]  (list item)"),
        ("|*  a=*  ‸a", "|*  «a»=*  a"),
        ("|=  $=(a @)  \"{<‸a>}\"", "|=  $=(«a» @)  \"{<a>}\""),
        (
            "|=(l=(list [k=@]) (turn l |=(e=_?>(?=(^ l) i.l) ‸k.e)))",
            "|=(l=(list [«k»=@]) (turn l |=(e=_?>(?=(^ l) i.l) k.e)))",
        ),
    ] {
        let text = text.replace("‸^", "^‸");
        assert!(editor.edit(MAIN, &text.replace('‸', "")).is_empty(), "{text}");
        assert_eq!(editor.definition(MAIN, &text), [format!("main.hoon: {expected}")]);
    }
}

#[test]
fn references_are_what_resolves_and_not_what_is_spelled_alike() {
    let (_project, mut editor) = editing_main();
    let expected = [
        "lib/tally.hoon: (roll (turn all «area») add)",
        "main.hoon: [(«area»:shapes box) (total:tally ~[box box]) x.at.box x]",
    ];
    assert_eq!(editor.references(MAIN, "(‸area:"), expected);
    editor.open(SHAPES);
    assert_eq!(
        editor.references(SHAPES, "(‸mul"),
        ["lib/shapes.hoon: %box  («mul» side.shape side.shape)"]
    );
}

#[test]
fn completion_says_where_each_name_comes_from() {
    let (_project, mut editor) =
        editing(TALLY, "/+  *shapes\n|=  p=point\n=/  near  1\n(add 1 2)\n");
    let mut complete = |code: &str| {
        let code = format!("/+  *shapes\n|=  p=point\n=/  near  1\n{code}\n");
        editor.put(TALLY, &code.replace('‸', ""));
        editor.completion(TALLY, &code)
    };
    for code in ["(add 1 ne‸)", "(add 1 ‸)"] {
        let names = complete(code);
        let sources = ["near", "area", "turn"].map(|name| &names[name]);
        assert_eq!(sources, ["this file", "/lib/shapes.hoon", "prelude"]);
    }
    for code in ["e‸.p", "‸.p"] {
        let mut fields = Vec::from_iter(complete(code).into_keys());
        fields.sort();
        assert_eq!(fields, ["x", "y"]);
    }
}

#[test]
fn broken_syntax_still_gives_symbols_completion_and_hover() {
    let (_project, mut editor) = editing_main();
    editor.open(TALLY);
    let broken =
        editor.text(TALLY).replace("(roll (turn all area) add)", "(roll (tu\n++  new  '++  no'");
    assert_eq!(editor.edit(TALLY, &broken).len(), 1);
    let names = editor.completion(TALLY, "(tu‸");
    let sources = ["all", "new", "area", "turn"].map(|name| &names[name]);
    assert_eq!(sources, ["this file", "this file", "/lib/shapes.hoon", "prelude"]);
    assert!(editor.hover(TALLY, "+(‸area)").contains("area=@ud"));
    let symbols = editor.ask("textDocument/documentSymbol", editor.document(TALLY));
    let names: Vec<_> = symbols.as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["total", "new", "other"]);

    editor.edit("never-parsed.hoon", "/+  *shapes\n|%\n++  a  (ar");
    let names = editor.completion("never-parsed.hoon", "(ar‸");
    assert_eq!(["a", "area"].map(|name| &names[name]), ["this file", "/lib/shapes.hoon"]);
}

#[test]
fn symbols_nest_and_are_found_in_files_that_are_not_open() {
    let text = "|%\n++  door\n  |_  a=@\n  ++  in\n    '''\n    ++  no\n    '''\n  --\n::  ++  no\n+$  m  @\n--\n";
    let (_project, mut editor) = editing(MAIN, text);
    let symbols = editor.ask("textDocument/documentSymbol", editor.document(MAIN));
    assert_eq!(symbols.as_array().unwrap().len(), 2);
    assert!(editor.covered(MAIN, &symbols[0]["range"]).ends_with("'''\n  --"));
    assert_eq!(symbols[0]["children"].as_array().unwrap().len(), 1);
    assert_eq!(editor.covered(MAIN, &symbols[0]["children"][0]["selectionRange"]), "in");
    assert_eq!(editor.covered(MAIN, &symbols[1]["range"]), "+$  m  @");

    let found = editor.ask("workspace/symbol", json!({ "query": "ttl" }));
    assert_eq!(found.as_array().unwrap().len(), 1);
    assert_eq!(found[0]["location"]["uri"], editor.uri(TALLY));
    assert_eq!(editor.covered(TALLY, &found[0]["location"]["range"]), "total");
}

#[test]
fn lenses_give_each_arms_type_and_uses() {
    let (_project, mut editor) = editing_main();
    editor.open(SHAPES);
    let lenses = editor.ask("textDocument/codeLens", editor.document(SHAPES));
    let of = |arm| {
        let own = lenses
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| editor.covered(SHAPES, &it["range"]) == arm);
        Vec::from_iter(own.map(|lens| lens["command"]["title"].as_str().unwrap()))
    };
    assert_eq!(of("area"), ["$-(shape=shape @ud)", "2 references"]);
    assert_eq!(of("east"), ["$-(s=shape @ud)", "0 references"]);
    assert_eq!(of("point"), ["[x=@ud y=@ud]", "2 references"]);
}
