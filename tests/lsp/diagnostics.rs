//! Errors follow what is typed, saved or not.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::{MAIN, SHAPES, TALLY, editing, editing_main};

/// What each diagnostic covers, and the first line of what it says.
fn errors(editor: &Editor, file: &str, diagnostics: &[Value]) -> Vec<String> {
    let show = |it: &Value| {
        let message = it["message"].as_str().unwrap().lines().next().unwrap();
        format!("{}: {message}", editor.covered(file, &it["range"]))
    };
    diagnostics.iter().map(show).collect()
}

fn errors_of(editor: &mut Editor, text: &str) -> Vec<String> {
    let diagnostics = editor.edit(MAIN, text);
    errors(editor, MAIN, &diagnostics)
}

#[test]
fn each_kind_of_error_is_marked_where_it_is() {
    let (_project, mut editor) = editing_main();
    for (text, expected) in [
        ("(add 1 nope)\n", "nope: `nope` is not in the subject"),
        ("^-  @\n[1 2]\n", "[1 2]: a value does not have the type that is needed"),
        ("(add 1 2]\n", "]: syntax error: unexpected `]`"),
        ("/+  shapes, nope\n1\n", "nope: cannot find this import"),
        ("!.\n|%\n++  quiet  nope\n--\n", "quiet: `nope` is not in the subject"),
        ("|%\n++  a  1\n++  a  2\n--\n", "|%: duplicate arm: +a"),
        ("", ": the file is empty"),
    ] {
        assert_eq!(errors_of(&mut editor, text), [expected]);
    }
    assert!(errors_of(&mut editor, "(add 1 2)\n").is_empty());
}

#[test]
fn every_broken_arm_is_reported_once_and_the_rest_still_answer() {
    let (_project, mut editor) = editing_main();
    let text = "|%\n++  a  one\n++  b  (add a 1)\n++  c  |=(n=@ two)\n++  d  |=(m=@t m)\n--\n";
    let expected = ["one: `one` is not in the subject", "two: `two` is not in the subject"];
    assert_eq!(errors_of(&mut editor, text), expected);
    assert!(editor.hover(MAIN, "@t ‸m").contains("m=@t"));
}

#[test]
fn an_unsaved_import_counts_until_it_is_closed() {
    let (_project, mut editor) = editing_main();
    let renamed = editor.text(TALLY).replace("total", "sum");
    assert!(editor.edit(TALLY, &renamed).is_empty());
    let found = editor.diagnostics(MAIN);
    assert_eq!(errors(&editor, MAIN, &found), ["total:tally: `total` is not in the subject"]);
    editor.close(TALLY);
    assert!(editor.diagnostics(MAIN).is_empty());
    assert!(editor.diagnostics(TALLY).is_empty());
}

#[test]
fn a_broken_import_is_marked_in_the_header_with_a_link() {
    let (project, mut editor) = editing_main();
    project.save(SHAPES, &editor.text(SHAPES).replace("(mul", "(mull"));
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    let found = editor.diagnostics(MAIN);
    let said = "/lib/shapes.hoon has an error: `mull` is not in the subject";
    assert_eq!(
        errors(&editor, MAIN, &found),
        [format!("shapes: {said}"), format!("tally: {said}")]
    );
    let link = &found[0]["relatedInformation"][0]["location"];
    assert_eq!(link["uri"], editor.uri(SHAPES));
    assert_eq!(editor.covered(SHAPES, &link["range"]), "mull");
}

#[test]
fn keeping_what_was_compiled_changes_no_answer() {
    let project = crate::Project::new();
    let session = |flags: &[&str]| {
        let mut editor = project.editor(flags);
        let (main, shapes) = (editor.open(MAIN), editor.text(SHAPES));
        editor.edit(SHAPES, &shapes.replace("x=@ud", "across=@ud"));
        let broken = editor.diagnostics(MAIN);
        editor.edit(SHAPES, &shapes);
        (main, broken, editor.hover(MAIN, "‸x.at"), editor.references(MAIN, "‸x.at"))
    };
    assert_eq!(session(&[]), session(&["--disable", "cache-files"]));
}

#[test]
fn an_import_cycle_is_an_error() {
    let (_project, mut editor) = editing_main();
    let found = editor.edit(SHAPES, "/+  tally\n1\n");
    assert_eq!(
        errors(&editor, SHAPES, &found),
        ["tally: /lib/tally.hoon has an error: import cycle"]
    );
}

#[test]
fn nothing_is_run() {
    let (project, mut editor) = editing_main();
    project.save("dat/endless.hoon", "|-(^-(@ $))\n");
    project.save("data.txt", "text");
    assert!(
        errors_of(&mut editor, "/*  d  %txt  /data/txt\n/#  endless\n[+(endless) p.d]\n")
            .is_empty()
    );
}

#[test]
fn positions_are_right_in_any_text() {
    let text = "\u{feff}=/  a  ['é𝄞語' b=1]\r\n=/  c  ['𝄞𝄞' b.a]\r\n['語' c]\r\n";
    let (_project, mut editor) = editing(MAIN, text);
    assert_eq!(editor.definition(MAIN, "' ‸b.a"), ["main.hoon: \u{feff}=/  a  ['é𝄞語' «b»=1]"]);
    assert_eq!(editor.references(MAIN, "=/  ‸a"), ["main.hoon: =/  c  ['𝄞𝄞' b.«a»]"]);
    let renamed = editor.rename(MAIN, "‸b=1", "bee").unwrap();
    assert_eq!(renamed[MAIN], text.replace('b', "bee"));
    assert_eq!(errors_of(&mut editor, &text.replace("b.a", "d")), ["d: `d` is not in the subject"]);
}

/// Each edit leaves megabytes of types behind, so this starts several fresh heaps. `--memory` is
/// far less than they hold between them.
#[test]
fn a_long_session_stays_within_its_memory() {
    let project = crate::Project::new();
    let mut editor = project.editor(&["--memory", "96M"]);
    let arms =
        String::from_iter((0..400).map(|n| format!("+$  m{n}  $%([%a a=@ b=@] [%b c=@])\n")));
    for edit in 0..60 {
        let text =
            format!("/+  shapes, tally\n{}|%\n{arms}++  z  total:tally\n--\n", "\n".repeat(edit));
        assert_eq!(errors_of(&mut editor, &text), [""; 0], "edit {edit}");
    }
    assert!(editor.hover(MAIN, "‸total:").contains("total=$-(all=(list shape) @)"));
    assert_eq!(editor.definition(MAIN, "‸total:"), ["lib/tally.hoon: ++  «total»"]);
}
