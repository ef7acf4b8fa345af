//! The arms of one file, and of them all. These need no compiler.
#![allow(deprecated, reason = "a symbol cannot be made without its old field `deprecated`")]

use lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind, Uri,
    WorkspaceSymbolParams,
};

use crate::analyst::Analyst;
use crate::files::Buffer;
use crate::outline::Arm;
use crate::text::Text;

const MOST_SYMBOLS: usize = 256;

/// Arms that are nested deeper than this are given flat, since JSON is written by recursion.
const MOST_DEPTH: usize = 32;

pub fn of_buffer(Buffer { uri, text, .. }: &Buffer, nested: bool) -> DocumentSymbolResponse {
    let arms = text.arms();
    let is_deep = |arm: &Arm| {
        std::iter::successors(arm.parent, |&it| arms[it].parent).nth(MOST_DEPTH).is_some()
    };
    if !nested || arms.iter().any(is_deep) {
        return DocumentSymbolResponse::Flat(arms.iter().map(|arm| flat(uri, text, arm)).collect());
    }
    // By parent, with the top level last.
    let mut families = vec![Vec::new(); arms.len() + 1];
    for (index, arm) in arms.iter().enumerate().rev() {
        let children: Vec<_> = families[index].drain(..).rev().collect();
        families[arm.parent.unwrap_or(arms.len())].push(DocumentSymbol {
            name: arm.name.clone(),
            detail: None,
            kind: kind(arm),
            tags: None,
            deprecated: None,
            range: text.range(arm.range.clone()),
            selection_range: text.range(arm.name_range.clone()),
            children: Some(children),
        });
    }
    DocumentSymbolResponse::Nested(families[arms.len()].drain(..).rev().collect())
}

impl Analyst<'_> {
    /// The arms whose names have the query's letters in order, the closest first.
    pub fn symbols(&mut self, params: &WorkspaceSymbolParams) -> Vec<SymbolInformation> {
        self.refresh();
        let (files, query, mut found) =
            (self.files(), params.query.to_ascii_lowercase(), Vec::new());
        let matches = |arm: &&Arm| {
            let mut letters = arm.name.chars();
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        for path in self.all_files() {
            let (uri, Some(text)) = (files.uri(&files.id(&path)), files.text_at(&path)) else {
                continue;
            };
            found.extend(text.arms().iter().filter(matches).map(|arm| flat(&uri, &text, arm)));
        }
        found.sort_by_key(|it| {
            (!it.name.starts_with(&query), !it.name.contains(&query), it.name.len())
        });
        found.truncate(MOST_SYMBOLS);
        found
    }
}

fn flat(uri: &Uri, text: &Text, arm: &Arm) -> SymbolInformation {
    SymbolInformation {
        name: arm.name.clone(),
        kind: kind(arm),
        tags: None,
        deprecated: None,
        location: Location { uri: uri.clone(), range: text.range(arm.name_range.clone()) },
        container_name: arm.parent.map(|parent| text.arms()[parent].name.clone()),
    }
}

fn kind(arm: &Arm) -> SymbolKind {
    if arm.is_mold { SymbolKind::STRUCT } else { SymbolKind::FUNCTION }
}
