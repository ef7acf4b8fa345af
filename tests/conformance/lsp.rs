//! The language server, on Nockchain's tree and with its toolchain.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::corpus;
use crate::editor::Editor;

const MINER: &str = "hoon/apps/dumbnet/miner.hoon";

fn editor_in(folder: &std::path::Path) -> Editor {
    Editor::start(corpus::fletch().arg("lsp"), folder)
}

/// Names that know their places change the types that a check makes. They must not change a verdict.
#[test]
fn a_check_gives_hooncs_verdict_on_every_probe() {
    corpus::checkout();
    let mut editor = editor_in(&corpus::in_repository("tests/conformance/probes"));
    for row in corpus::table("tests/conformance/probes/expected.tsv") {
        let file = format!("{}.hoon", row["name"]);
        let line = |it: &Value| (it["range"]["start"]["line"].as_u64().unwrap() + 1).to_string();
        let found = editor.open(&file);
        match row["sha256"] == "reject" {
            true => {
                assert!(found.iter().any(|it| line(it) == row["fault_line"]), "{file}: {found:?}")
            }
            false => assert!(found.is_empty(), "{file}: {found:?}"),
        }
        editor.close(&file);
    }
}

#[test]
fn all_that_hoonc_builds_is_clean() {
    let mut editor = editor_in(corpus::checkout().root());
    for row in corpus::builds() {
        let file = format!("hoon/{}", row["entry"].trim_start_matches('/'));
        assert_eq!(json!(editor.open(&file)), json!([]), "{file}");
        editor.close(&file);
    }
}

#[test]
fn the_miners_names_lead_across_the_tree_and_into_the_prelude() {
    let mut editor = editor_in(corpus::checkout().root());
    assert!(editor.open(MINER).is_empty());
    let [check] = &editor.definition(MINER, "‸check-target:mine")[..] else { panic!() };
    assert!(check.starts_with("hoon/common/pow.hoon: ++  «check-target»"), "{check}");
    let [soft] = &editor.definition(MINER, "((‸soft")[..] else { panic!() };
    assert!(soft.starts_with("crates/hoonc/hoon/hoon-138.hoon: ++  «soft»"), "{soft}");
    assert_eq!(editor.definition(MINER, "dig ‸target.cause").len(), 3);
    assert!(editor.hover(MINER, "‸now=@da").contains("now=@da"));
    let refusal = editor.rename(MINER, "++  ‸poke", "prod").unwrap_err();
    assert!(refusal.contains("would not compile"), "{refusal}");
}

#[test]
fn a_rename_across_the_tree_leaves_kernels_that_build() {
    let (source, copy) = (corpus::checkout().root().join("hoon"), TempDir::new().unwrap());
    let tree = fletch::Directory::open(&source).unwrap();
    for key in fletch::Tree::list(&tree) {
        let path = copy.path().join(format!("hoon{key}"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(tree.path(&key), path).unwrap();
    }
    let mut editor = editor_in(copy.path());
    editor.open(MINER);
    let changed = editor.rename(MINER, "‸check-target:mine", "meets-target").unwrap();
    assert!(changed.len() >= 3, "{:?}", changed.keys());
    changed.iter().for_each(|(file, text)| fs::write(copy.path().join(file), text).unwrap());
    let entries = [MINER, "hoon/apps/dumbnet/outer.hoon"];
    let mut build = corpus::fletch();
    let built =
        build.args(["build", "--no-cache"]).args(entries).current_dir(&copy).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}
