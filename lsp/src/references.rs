//! Every name that the compiler resolves to the same binder.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use fletch_compiler::build::Name;
use lsp_types::{Location, ReferenceParams};

use crate::analysis::{Analysis, Target};
use crate::analyst::Analyst;
use crate::files::{FileId, Files};
use crate::wire::Refusal;

/// Binders that must share a name, because one use finds several of them through a fork.
pub struct Symbol {
    pub spelling: String,
    pub targets: BTreeSet<Target>,
    /// The files that spell it and can see it, and why any of those could not be checked.
    pub files: Vec<(PathBuf, Result<Rc<Analysis>, Refusal>)>,
}

impl Symbol {
    /// The names in `analysis` that bind it or find it.
    pub fn names<'a>(
        &self,
        files: &Files,
        analysis: &'a Analysis,
    ) -> impl Iterator<Item = &'a Name> {
        let is_ours = |target: &Target| *target != Target::Unknown && self.targets.contains(target);
        let alike = analysis.names().iter().filter(|name| *name.spelling == self.spelling);
        alike.filter(move |name| analysis.targets(files, name).iter().any(is_ours))
    }

    pub fn analyses(&self) -> impl Iterator<Item = &Rc<Analysis>> {
        self.files.iter().filter_map(|(_, analysis)| analysis.as_ref().ok())
    }

    /// The files that bind it.
    pub fn homes(&self) -> Vec<FileId> {
        let home = |target: &Target| match target {
            Target::File(file, _) => Some(file.clone()),
            _ => None,
        };
        self.targets.iter().filter_map(home).collect()
    }
}

impl Analyst<'_> {
    pub fn references(&mut self, params: &ReferenceParams) -> Result<Vec<Location>, Refusal> {
        self.refresh();
        let (analysis, offset) = self.cursor(&params.text_document_position)?;
        let Some(index) = analysis.name_at(offset) else { return Ok(Vec::new()) };
        let symbol = self.symbol(&analysis, &analysis.names()[index])?;
        let (files, mut sites) = (self.files(), Vec::new());
        if params.context.include_declaration {
            sites.extend(
                symbol.targets.iter().filter_map(|it| analysis.locate(files, it, &symbol.spelling)),
            );
        }
        for analysis in symbol.analyses() {
            let uses = symbol.names(files, analysis).filter(|name| !analysis.binds(name));
            sites.extend(uses.filter_map(|name| analysis.site(name)));
        }
        Ok(sites.iter().map(|site| site.location(files)).collect())
    }

    /// What `name` stands for. Its text only chooses the files to ask the compiler about.
    pub fn symbol(&mut self, analysis: &Analysis, name: &Name) -> Result<Symbol, Refusal> {
        let targets = analysis.targets(self.files(), name).into_iter().collect();
        let mut symbol = Symbol { spelling: name.spelling.to_string(), targets, files: Vec::new() };
        let mut unasked = self.all_files();
        if !unasked.iter().any(|path| self.files().id(path) == analysis.id) {
            unasked.push(analysis.path.clone());
        }
        unasked
            .retain(|path| self.files().text_at(path).is_some_and(|it| it.spells(&name.spelling)));
        loop {
            let (homes, known) = (symbol.homes(), symbol.targets.len());
            let is_global = symbol.targets.iter().any(|it| matches!(it, Target::Prelude(_)));
            let users = match is_global {
                true => std::mem::take(&mut unasked),
                false => self.take_users(&mut unasked, &homes),
            };
            for path in users {
                let analysis = self.named(&path);
                self.heed_queue()?;
                symbol.files.push((path, analysis));
            }
            let (files, mut found) = (self.files(), Vec::new());
            for analysis in symbol.analyses() {
                found.extend(
                    symbol.names(files, analysis).flat_map(|it| analysis.targets(files, it)),
                );
            }
            symbol.targets.extend(found);
            if symbol.targets.len() == known {
                return Ok(symbol);
            }
        }
    }
}
