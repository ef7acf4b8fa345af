//! The names that can be written at the cursor.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use fletch_compiler::build::Origin;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionTextEdit,
    TextDocumentPositionParams, TextEdit,
};

use crate::analysis::Analysis;
use crate::analyst::Analyst;
use crate::hover;
use crate::text::{Text, is_in_name};
use crate::wire::Refusal;

const HERE: &str = "this file";

impl Analyst<'_> {
    pub fn complete(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Result<Vec<CompletionItem>, Refusal> {
        let (analysis, cursor) = self.cursor(place)?;
        let text = analysis.current.clone();
        let word = text.bytes[..cursor].iter().rev().take_while(|&&byte| is_in_name(byte)).count();
        let start = (cursor - word..cursor)
            .find(|&at| text.bytes[at].is_ascii_lowercase())
            .unwrap_or(cursor);
        let names = match self.sought_at(&analysis, start, cursor)? {
            Some((analysis, index)) => self.sources(&analysis, &[index])?,
            None => self.guess(&analysis, start)?,
        };
        let (range, mut seen) = (text.range(start..cursor), HashSet::new());
        let item = |(rank, (label, source)): (usize, (String, String))| CompletionItem {
            kind: Some(if source == HERE {
                CompletionItemKind::VARIABLE
            } else {
                CompletionItemKind::FUNCTION
            }),
            label_details: Some(CompletionItemLabelDetails {
                detail: None,
                description: Some(source.clone()),
            }),
            detail: Some(source),
            sort_text: Some(format!("{rank:05}")),
            // Editors do not take a hyphen to be part of a word.
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, label.clone()))),
            label,
            ..CompletionItem::default()
        };
        Ok(names.into_iter().filter(|it| seen.insert(it.0.clone())).enumerate().map(item).collect())
    }

    /// An analysis in which the compiler has looked up the word at the cursor, and that word's
    /// index. Where nothing is typed yet, a letter stands in.
    fn sought_at(
        &mut self,
        analysis: &Rc<Analysis>,
        start: usize,
        cursor: usize,
    ) -> Result<Option<(Rc<Analysis>, usize)>, Refusal> {
        let analysis = if start == cursor {
            let text = Arc::new(analysis.current.edited(&[(cursor..cursor, "x".into())]));
            Rc::new(self.analyse(&analysis.path, text.clone(), text, true)?)
        } else {
            analysis.clone()
        };
        let is_sought = |&index: &usize| {
            let name = &analysis.names()[index];
            name.is_sought && analysis.site(name).is_some_and(|site| site.range.contains(&start))
        };
        Ok(analysis.name_at(start).filter(is_sought).map(|index| (analysis.clone(), index)))
    }

    /// With no word of the compiler's on the cursor: what is bound earlier in its arm, what the
    /// nearest name there could see, and the arms of the file.
    fn guess(
        &mut self,
        analysis: &Rc<Analysis>,
        cursor: usize,
    ) -> Result<Vec<(String, String)>, Refusal> {
        let (text, names) = (&analysis.current, analysis.names());
        let arm = text.arms().iter().rfind(|arm| arm.range.start <= cursor);
        let earlier = analysis.names_up_to(arm.map_or(0, |arm| arm.range.start))
            ..analysis.names_up_to(cursor);
        let is_plain = |&index: &usize| {
            analysis.site(&names[index]).is_some_and(|it| is_in_subject(text, it.range.end))
        };
        let nearest: Vec<_> = earlier.clone().rev().filter(is_plain).collect();
        let bound = names[earlier].iter().rev().filter(|name| analysis.binds(name));
        let own = bound
            .map(|name| name.spelling.to_string())
            .chain(text.arms().iter().map(|it| it.name.clone()));
        let mut found: Vec<_> = own.map(|name| (name, HERE.into())).collect();
        found.extend(self.sources(analysis, &nearest)?);
        Ok(found)
    }

    fn sources(
        &mut self,
        analysis: &Analysis,
        names: &[usize],
    ) -> Result<Vec<(String, String)>, Refusal> {
        let source = |origin: &Origin| match origin {
            Origin::Unknown => "face".into(),
            _ => hover::source(analysis, origin).unwrap_or(HERE.into()),
        };
        Ok(self
            .scope(analysis, names)?
            .iter()
            .map(|(name, it)| (name.to_string(), source(it)))
            .collect())
    }
}

/// Whether the name that ends at `end` is sought in the subject, and not in what follows it.
fn is_in_subject(text: &Text, end: usize) -> bool {
    !matches!(text.bytes.get(end), Some(b'.' | b':'))
}
