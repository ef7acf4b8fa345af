//! A file's errors, each at the innermost expression that is in it.

use std::ops::Range;
use std::path::Path;

use fletch_compiler::diagnostic::{self, Span};
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};

use crate::analysis::{Analysis, Site};
use crate::analyst::Analyst;
use crate::files::Files;
use crate::text::{Text, is_in_name};
use crate::wire::Refusal;

impl Analyst<'_> {
    pub fn diagnostics(&mut self, path: &Path) -> Result<Vec<Diagnostic>, Refusal> {
        let analysis = self.analysis(path)?;
        self.remember(&analysis);
        let (files, text) = (self.files(), &analysis.text);
        let imports = analysis.checked.broken_imports.iter().map(|(import, error)| {
            let start = text.offset(*import);
            let rest = &text.bytes[start..text.line(text.line_of(start)).end];
            let length = rest.split(|&byte| matches!(byte, b',' | b':')).next().unwrap_or(rest);
            let file = error.file.as_deref().unwrap_or_default();
            Diagnostic {
                range: text.range(start..start + length.trim_ascii_end().len()),
                related_information: related(files, &analysis, error.spans.iter(), "the error"),
                ..of_whole(format!("{file} has an error: {}", message(error)))
            }
        });
        let own = analysis.checked.report.errors.iter().map(|error| {
            let inner = error.spans.iter().take_while(|span| span.path != analysis.key);
            let span = error.spans.iter().find(|span| span.path == analysis.key);
            Diagnostic {
                range: text.range(span.map_or(text.line(0), |span| first_line(text, span))),
                code: error.code.map(|code| NumberOrString::String(code.into())),
                related_information: related(files, &analysis, inner, "it fails here"),
                ..of_whole(message(error))
            }
        });
        Ok(imports.chain(own).collect())
    }
}

/// An error that has no better place than the start of its file.
pub fn of_whole(message: String) -> Diagnostic {
    let (severity, source) = (Some(DiagnosticSeverity::ERROR), Some("fletch".into()));
    Diagnostic { message, severity, source, ..Diagnostic::default() }
}

fn message(error: &diagnostic::Diagnostic) -> String {
    error.notes.iter().fold(error.message.clone(), |message, note| message + "\n" + note)
}

/// A tall form may run to the end of its file, so only its first line is marked. A span of no
/// length marks the word or the character there.
fn first_line(text: &Text, span: &Span) -> Range<usize> {
    let start = text.offset(span.start);
    let line_end = text.line(text.line_of(start)).end;
    let rest = &text.bytes[start..line_end];
    let word = rest.iter().take_while(|&&byte| is_in_name(byte)).count();
    let character = rest.utf8_chunks().next().and_then(|it| it.valid().chars().next());
    let least = word.max(character.map_or(0, char::len_utf8));
    start..text.offset(span.end).clamp(start + least, line_end)
}

/// The first of `spans` that is in a file of the tree.
fn related<'a>(
    files: &Files,
    analysis: &Analysis,
    mut spans: impl Iterator<Item = &'a Span>,
    message: &str,
) -> Option<Vec<DiagnosticRelatedInformation>> {
    let span = spans.find(|span| !span.path.is_empty())?;
    let file = analysis.file(files, &span.path);
    let text = files.text(&file).ok()??;
    let location = Site { file, range: first_line(&text, span), text }.location(files);
    Some(vec![DiagnosticRelatedInformation { location, message: message.into() }])
}
