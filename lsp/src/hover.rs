//! What the name under the cursor is, and where it comes from.

use fletch_compiler::build::Origin;
use fletch_compiler::diagnostic::Position;
use fletch_compiler::parse;
use lsp_types::{
    Hover, HoverContents, Location, MarkupContent, MarkupKind, TextDocumentPositionParams,
};

use crate::analysis::{Analysis, Target};
use crate::analyst::Analyst;
use crate::outline;
use crate::wire::Refusal;

/// How many bytes a type may take.
const TYPE_WIDTH: usize = 480;

impl Analyst<'_> {
    pub fn hover(
        &mut self,
        place: &TextDocumentPositionParams,
        markdown: bool,
    ) -> Result<Option<Hover>, Refusal> {
        let (analysis, offset) = self.cursor(place)?;
        let Some(index) = analysis.name_at(offset) else { return Ok(None) };
        let (name, files) = (&analysis.names()[index], self.files());
        let targets = analysis.targets(files, name);
        let site = targets.iter().find_map(|it| analysis.locate(files, it, &name.spelling));
        let is_mold = site
            .as_ref()
            .and_then(|it| it.text.arm_at(it.range.start))
            .is_some_and(|arm| arm.is_mold);
        let Some(ty) = self.describe(&analysis, &[(index, is_mold)], TYPE_WIDTH)?.swap_remove(0)
        else {
            return Ok(None);
        };
        let mut signature = match is_mold {
            true => format!("+$  {}  {ty}", name.spelling),
            false => format!("{}={ty}", name.spelling),
        };
        if let Some(source) = name.origins.first().and_then(|it| source(&analysis, it)) {
            signature = format!("::  {source}\n{signature}");
        }
        let doc = site.map(|site| outline::doc(&site.text, site.range.start)).unwrap_or_default();
        let parts =
            [("hoon", signature), ("text", doc)].into_iter().filter(|part| !part.1.is_empty());
        let parts: Vec<_> = parts
            .map(|(language, text)| if markdown { fenced(language, &text) } else { text })
            .collect();
        let kind = if markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        Ok(Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind, value: parts.join("\n\n") }),
            range: analysis.site(name).map(|site| site.text.range(site.range)),
        }))
    }

    /// An import, and the face that it gives, lead to the file that is imported.
    pub fn definition(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Result<Vec<Location>, Refusal> {
        let (analysis, offset) = self.cursor(place)?;
        let (files, imports) =
            (self.files(), parse::imports(&analysis.text.bytes).unwrap_or_default());
        let imported = |(line, column): Position| {
            let index = imports.iter().rposition(|it| it.line == line && it.column <= column)?;
            let file = analysis.file(files, analysis.checked.imports.get(index)?);
            Some(Location { uri: files.uri(&file), range: lsp_types::Range::default() })
        };
        let Some(name) = analysis.name_at(offset).map(|index| &analysis.names()[index]) else {
            return Ok(Vec::from_iter(imported(
                analysis.text.position(analysis.drift.back(offset)),
            )));
        };
        let locate = |target: &Target| match target {
            Target::File(file, at)
                if *file == analysis.id
                    && let Some(file) = imported(*at) =>
            {
                Some(file)
            }
            _ => Some(analysis.locate(files, target, &name.spelling)?.location(files)),
        };
        Ok(analysis.targets(files, name).iter().filter_map(locate).collect())
    }
}

/// Where a name comes from, unless that is this file or is not known.
pub fn source(analysis: &Analysis, origin: &Origin) -> Option<String> {
    match origin {
        Origin::File(key, _) if **key != analysis.key => Some(key.to_string()),
        Origin::Prelude(_) => Some("prelude".into()),
        _ => None,
    }
}

/// `text` in a Markdown code block that nothing in it can close.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
