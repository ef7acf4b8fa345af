//! A rename leaves a tree that builds and gives the same product, or is refused with the reason.

use crate::{MAIN, Project, SHAPES, TALLY, editing, editing_main};

/// Renames in a fresh tree, saves that, and gives the files that changed with their texts.
#[track_caller]
fn renamed(file: &str, context: &str, new: &str) -> std::collections::HashMap<String, String> {
    let project = Project::new();
    let (product, mut editor) = (project.run(), project.editor(&[]));
    editor.open(file);
    let changed = editor.rename(file, context, new).unwrap();
    changed.iter().for_each(|(file, text)| project.save(file, text));
    assert_eq!(project.run(), product);
    changed
}

#[test]
fn an_arm_is_renamed_in_files_that_are_not_open() {
    let changed = renamed(SHAPES, "++  ‸area", "extent");
    assert!(changed[SHAPES].contains("++  extent\n"));
    assert!(changed[TALLY].contains("(turn all extent) add)\n++  other  =/(area 7 +(area))"));
    assert!(changed[MAIN].contains("'area'  ::  area\n[(extent:shapes box)"));
}

#[test]
fn a_field_is_renamed_in_every_form_that_a_use_finds() {
    let changed = renamed(MAIN, "x.‸at", "corner");
    assert!(changed[SHAPES].contains("[%dot corner=point ~]\n      [%box corner=point"));
    assert!(changed[MAIN].contains("x.corner.box"));
    assert!(renamed(MAIN, "‸x.at", "across")[MAIN].ends_with("across.at.box x]\n"));
}

#[test]
fn a_face_that_is_only_implied_is_spelled_out() {
    let mold = &renamed(SHAPES, "+$  ‸shape", "figure")[SHAPES];
    assert!(mold.contains("|=  shape=figure\n") && mold.contains("side.shape"), "{mold}");
    let face = &renamed(SHAPES, "-.‸shape", "it")[SHAPES];
    assert!(face.contains("|=  it=shape\n") && face.contains("side.it side.it"), "{face}");
    assert!(
        renamed(MAIN, "area:‸shapes", "sh")[MAIN]
            .starts_with("/+  sh=shapes, tally\n=/  box=shape:sh ")
    );
}

#[test]
fn a_rename_that_is_not_safe_is_refused_with_the_reason() {
    let (_project, mut editor) = editing_main();
    editor.open(SHAPES);
    for (context, new, reason) in [
        ("++  ‸area", "east", "would not compile: duplicate arm: +east"),
        ("++  ‸area", "all", "with `all`, /lib/tally.hoon:5 would not compile"),
        ("‸y=@ud", "Y", "a name is a lower-case letter"),
        ("++  ‸east", "cain", "some runes look up `cain`"),
        ("(‸mul", "times", "`mul` belongs to the prelude"),
        ("::  ‸eastward", "a", "there is no name here"),
    ] {
        let refusal = editor.rename(SHAPES, context, new).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_capture_is_refused_even_though_it_compiles() {
    let (project, mut editor) = editing(MAIN, "=/  a  1\n=/  b  2\n[a b]\n");
    let refusal = editor.rename(MAIN, "‸b  2", "a").unwrap_err();
    assert_eq!(refusal, "`a` clashes: the `a` at /main.hoon:3 would mean something else");

    project.save("lib/two.hoon", "|%\n++  two  |=([a=@ b=@] 2)\n--\n");
    project.save("user.hoon", "/+  *two\n(add 1 2)\n");
    editor.open("lib/two.hoon");
    let refusal = editor.rename("lib/two.hoon", "++  ‸two", "add").unwrap_err();
    assert_eq!(refusal, "`add` clashes: the `add` at /user.hoon:2 would mean something else");
}

#[test]
fn a_use_that_the_compiler_does_not_resolve_is_refused() {
    let (project, mut editor) = editing(MAIN, "=/  a  1\n=*  unused  a\n=/  l  *(lest @)\ni.l\n");
    let refusal = editor.rename(MAIN, "‸a  1", "b").unwrap_err();
    assert_eq!(refusal, "the compiler never resolves the `a` at /main.hoon:2");
    assert!(editor.rename(MAIN, "‸i.l", "b").unwrap_err().contains("a face that the prelude"));

    project.save("broken.hoon", "/+  shapes\n(area:shapes\n");
    editor.open(SHAPES);
    let refusal = editor.rename(SHAPES, "++  ‸area", "extent").unwrap_err();
    assert!(refusal.contains("broken.hoon spells `area` and does not compile"), "{refusal}");
    assert!(editor.rename(SHAPES, "++  ‸east", "right").is_ok());
}

#[test]
fn an_arm_that_an_interface_needs_keeps_its_name() {
    let text = "=/  face  ^?  |%  ++  go  0  --\n^+  face\n|%  ++  go  1  --\n";
    let (_project, mut editor) = editing(MAIN, text);
    assert!(editor.rename(MAIN, "‸go  1", "run").unwrap_err().contains("would not compile"));
}

#[test]
fn a_file_with_two_paths_is_edited_once() {
    let (project, mut editor) = editing_main();
    std::os::unix::fs::symlink("main.hoon", project.0.path().join("link.hoon")).unwrap();
    let mut changed = Vec::from_iter(editor.rename(MAIN, "‸total:", "sum").unwrap().into_keys());
    changed.sort();
    assert_eq!(changed, [TALLY, MAIN]);
}
