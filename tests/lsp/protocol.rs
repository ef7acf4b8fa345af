//! The server outlives bad messages and endless compiles, and leaves when it is told to.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::{MAIN, Project, SHAPES, editing_main};

const ENDLESS: &str = "=/  a  ^~(=/(n 0 |-(^-(@ $(n +(n))))))\na\n";

#[test]
fn the_exit_status_says_whether_it_was_shut_down() {
    let project = Project::new();
    let mut editor = Editor::spawn(&mut project.fletch(&["lsp"]), project.0.path());
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));

    let mut editor = project.editor(&["--stdio"]);
    editor.put(MAIN, ENDLESS);
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "" }))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn a_malformed_message_is_answered_and_passed_over() {
    let (_project, mut editor) = editing_main();
    let deep = "[".repeat(100_000);
    for (body, code) in
        [(&b"{"[..], -32700), (b"\xff", -32700), (deep.as_bytes(), -32700), (b"7", -32600)]
    {
        editor.frame(body);
        assert_eq!(editor.wait(|it| it.get("id") == Some(&Value::Null))["error"]["code"], code);
    }
    editor
        .write(b"junk\r\n\r\nContent-Length: many\r\n\r\n{}Content-Length: 99999999999\r\n\r\n{}");
    editor.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    editor.wait(|it| it["method"] == "window/logMessage");
    assert_eq!(editor.request("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);

    let mut far = editor.document(MAIN);
    far["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(editor.ask("textDocument/hover", far.clone()), Value::Null);
    far["textDocument"]["uri"] = editor.uri("absent.hoon").into();
    assert_eq!(editor.request("textDocument/hover", far)["error"]["code"], -32803);
    assert!(editor.hover(MAIN, "(‸area:").contains("area="));
}

#[test]
fn an_endless_compile_gives_way_to_everything() {
    let project = Project::new();
    let mut editor = project.editor(&["--check-timeout", "1h"]);
    editor.open(SHAPES);
    editor.put(MAIN, ENDLESS);
    assert!(editor.hover(SHAPES, "++  ‸area").contains("area="));

    let cancelled = editor.send("textDocument/hover", editor.cursor(MAIN, "‸a  ^~"));
    assert_eq!(editor.ask("textDocument/documentSymbol", editor.document(MAIN)), json!([]));
    editor.notify("$/cancelRequest", json!({ "id": cancelled }));
    assert_eq!(editor.response(cancelled)["error"]["code"], -32800);

    let outdated = editor.send("textDocument/hover", editor.cursor(MAIN, "‸a  ^~"));
    assert_eq!(editor.edit(MAIN, "nope\n").len(), 1);
    assert_eq!(editor.response(outdated)["error"]["code"], -32801);
}

#[test]
fn a_compile_that_passes_a_limit_is_a_diagnostic() {
    let project = Project::new();
    let greedy = "^~((met 3 (bex 8.000.000.000)))\n";
    for (flags, text, said) in [
        (["--check-timeout", "2s"], ENDLESS, "took over 2s to compile"),
        (["--memory", "128M"], greedy, "--memory sets the limit"),
        (["--memory", "1G"], "=*  a  a\na\n", "defined in terms of itself"),
    ] {
        let mut editor = project.editor(&flags);
        let found = editor.edit(MAIN, text);
        assert!(found[0]["message"].as_str().unwrap().contains(said), "{found:?}");
        assert!(editor.edit(MAIN, "/+  tally\ntotal:tally\n").is_empty());
    }
}

#[test]
fn damaged_text_never_makes_a_request_fail_by_a_bug() {
    let (_project, mut editor) = editing_main();
    let (original, mut rng) = (editor.text(SHAPES), fastrand::Rng::with_seed(1));
    editor.open(SHAPES);
    for _ in 0..150 {
        let mut text = original.clone();
        let at = rng.usize(..text.len());
        let scraps = ["", "é", "\r", "\n--\n", "++  ", "'''\n", "\"", "=", "|%  ", "a", "::", "\\"];
        text.replace_range(at..text.len().min(at + rng.usize(..12)), rng.choice(scraps).unwrap());
        let found = editor.edit(SHAPES, &text);
        assert!(!json!(found).to_string().contains("bug"), "{text}");
        let mut params = editor.document(SHAPES);
        params["position"] = json!({ "line": rng.u32(..24), "character": rng.u32(..24) });
        (params["newName"], params["context"]) =
            ("new".into(), json!({ "includeDeclaration": true }));
        for method in [
            "hover",
            "definition",
            "references",
            "rename",
            "completion",
            "codeLens",
            "documentSymbol",
        ] {
            let response = editor.request(&format!("textDocument/{method}"), params.clone());
            assert_ne!(response["error"]["code"], -32603, "{method} {params}\n{text}");
        }
    }
}

#[test]
fn a_toolchain_that_cannot_be_had_is_a_diagnostic() {
    let project = Project::new();
    let found = project.editor(&["--nockchain", "lib"]).open(MAIN);
    assert!(found[0]["message"].as_str().unwrap().contains("not a Nockchain checkout"));
}

#[test]
fn the_tree_can_be_named() {
    let project = Project::new();
    project.save("src/parts/a.hoon", "/=  b  /parts/b\n+(b)\n");
    project.save("src/parts/b.hoon", "1\n");
    assert_eq!(project.editor(&[]).open("src/parts/a.hoon").len(), 1);
    assert!(project.editor(&["src"]).open("src/parts/a.hoon").is_empty());
}
