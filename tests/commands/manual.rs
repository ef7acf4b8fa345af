//! The manual, held to the product: its links, its flags and its list of optimisations.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};
use walkdir::WalkDir;

use crate::fletch;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const OPTIMISATIONS: &str = include_str!("../../docs/optimisations.md");
const TESTING: &str = include_str!("../../docs/testing.md");

/// The path and text of each of the repository's files with this extension.
fn files(extension: &str) -> Vec<(PathBuf, String)> {
    let is_ours = |name: &str| name != "target" && !name.starts_with('.');
    let walk = WalkDir::new(ROOT).min_depth(1).into_iter();
    let walk = walk.filter_entry(|found| found.file_name().to_str().is_some_and(is_ours));
    let paths = walk.map(|found| found.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let spell = |line: &str| {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && spell(line) == anchor)
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The words of `text` that start as flags do.
fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.starts_with("--") && !word.ends_with('-')).collect()
}

/// The cells of each row of the tables in `page`.
fn rows(page: &str) -> impl Iterator<Item = Vec<&str>> {
    let rows = page.lines().filter_map(|line| line.strip_prefix("| "));
    rows.map(|row| row.split(" | ").collect())
}

#[test]
fn every_link_leads_somewhere() {
    let mut count = 0;
    for (page, text) in files("md") {
        for event in Parser::new(&text) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there =
                || target.exists() && (anchor.is_empty() || has_heading(&target, anchor));
            assert!(file.starts_with("https:") || is_there(), "{page:?}: {dest_url}");
            count += 1;
        }
    }
    assert!(count > 50);
}

#[test]
fn every_flag_is_described() {
    let script = fletch(&["completions", "bash"]).out;
    let manual = String::from_iter(files("md").into_iter().map(|(_, text)| text));
    let missing = &flags(&script) - &flags(&manual);
    assert!(flags(&script).len() > 40 && missing.is_empty(), "{missing:?}");
}

#[test]
fn the_table_of_optimisations_has_every_switch_and_no_other() {
    let log = fletch(&["nock", "0", "0", "--disable", "?"]).log;
    let switches = BTreeSet::from_iter(log.split_once("one of: ").unwrap().1.trim().split(", "));
    let names = rows(OPTIMISATIONS).flat_map(|row| code_spans(row[0]));
    let listed = BTreeSet::from_iter(names.filter(|name| !name.contains(' ')));
    let (unlisted, unknown) = (&switches - &listed, &listed - &switches);
    assert!(
        unlisted.is_empty() && unknown.is_empty(),
        "no row: {unlisted:?}; no switch: {unknown:?}"
    );
}

#[test]
fn every_test_that_a_table_names_exists() {
    let sources = String::from_iter(files("rs").into_iter().map(|(_, text)| text));
    let is_item = |name: &str| {
        sources.contains(&format!("mod {name};")) || sources.contains(&format!("fn {name}()"))
    };
    let exists = |name: &&str| match name.contains('/') {
        true => Path::new(ROOT).join(name).exists(),
        false => name.split("::").all(is_item),
    };
    let failures = TESTING.split("\n## ").find(|it| it.starts_with("Failures seen")).unwrap();
    let rows = rows(OPTIMISATIONS).chain(rows(failures));
    let named = Vec::from_iter(rows.flat_map(|row| code_spans(row[row.len() - 1])));
    let missing = Vec::from_iter(named.iter().filter(|name| !exists(name)));
    assert!(named.len() > 30 && missing.is_empty(), "{missing:?}");
}
