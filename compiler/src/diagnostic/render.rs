//! A diagnostic as text, with its source lines.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Position, Span, syntax};

/// How many of the places that led to an error are shown, besides its own.
const MOST_CALLERS: usize = 3;

const OUTDENTED: &str = "this line of a block of text is indented less than its opening quotes";

/// How much of a line is shown from the start of a span.
const MOST_CHARACTERS: usize = 100;

/// One of the user's files.
#[derive(Clone, Debug)]
pub struct Source {
    /// What the user calls it.
    pub name: String,
    /// The text that was parsed.
    pub text: Vec<u8>,
}

/// A span's first line, fit to print.
struct Excerpt {
    name: String,
    number: usize,
    line: String,
    marked: Range<usize>,
}

impl Source {
    /// The text before `position`, and the rest.
    fn split(&self, (line, column): Position) -> (&[u8], &[u8]) {
        let mut lines = self.text.split_inclusive(|&byte| byte == b'\n');
        let start: usize =
            lines.by_ref().take(line.saturating_sub(1) as usize).map(<[u8]>::len).sum();
        let width = lines.next().map_or(0, |line| line.strip_suffix(b"\n").unwrap_or(line).len());
        self.text.split_at(start + width.min(column.saturating_sub(1) as usize))
    }

    fn excerpt(&self, span: &Span) -> Excerpt {
        let is_break = |byte: &u8| *byte == b'\n';
        let (mut before, mut rest) = self.split(span.start);
        // The end of a file is shown at the end of its last line.
        if rest.is_empty() {
            (before, rest) = self.text.split_at(before.trim_ascii_end().len());
        }
        let front = before.rsplit(is_break).next().unwrap_or_default();
        let back = rest.split(is_break).next().unwrap_or_default();
        let length = self.split(span.end).0.len().saturating_sub(before.len());
        let (marked, back) = back.split_at(length.min(back.len()));
        let [front, marked, back] =
            [front, marked, back].map(|part| printable(&String::from_utf8_lossy(part)));
        let mut rest: String = marked.chars().chain(back.chars()).take(MOST_CHARACTERS).collect();
        let marked_range = front.len()..front.len() + marked.len().min(rest.len());
        if rest.len() < marked.len() + back.len() {
            rest += "...";
        }
        Excerpt {
            name: printable(&self.name),
            number: before.iter().filter(|byte| is_break(byte)).count() + 1,
            marked: marked_range,
            line: front + &rest + "\n",
        }
    }
}

impl Excerpt {
    fn snippet(&self, kind: AnnotationKind) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        let snippet = Snippet::source(&self.line).path(&self.name).line_start(self.number);
        snippet.annotation(kind.span(self.marked.clone()))
    }
}

/// `text`, with a visible character in place of each one that a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    let picture = |character: char| match character {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(character),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    };
    text.chars().map(picture).collect()
}

impl Diagnostic {
    /// The whole report, with no final line break. `source` gives one of the user's files by its
    /// spot path, and nothing for the prelude.
    pub fn render(&self, source: impl Fn(&str) -> Option<Source>) -> String {
        let file = self.file.as_deref().and_then(&source);
        if let Some(file) = file.as_ref().filter(|_| self.stopped_at.is_some()) {
            return self.clone().with_cause(file).render_with(Some(file.clone()), source);
        }
        self.render_with(file, source)
    }

    /// This diagnostic, with the cause and the place of a syntax error read from its `file`.
    pub fn with_cause(mut self, file: &Source) -> Diagnostic {
        let Some(position) = self.stopped_at.take() else { return self };
        let (before, rest) = file.split(position);
        let (cause, position) = match syntax::outdented_line(before, rest) {
            Some((below, column)) => (OUTDENTED.into(), (position.0 + below, column)),
            None => (syntax::cause(before, rest), position),
        };
        self.message = format!("{}: {cause}", self.message);
        self.notes.extend(syntax::advice(before, rest).map(String::from));
        self.spans = vec![Span::at(self.file.clone().unwrap_or_default(), position)];
        self
    }

    fn render_with(&self, file: Option<Source>, source: impl Fn(&str) -> Option<Source>) -> String {
        let excerpts = self.excerpts(&source);
        let mut title = Level::ERROR.primary_title(printable(&self.message));
        if let Some(code) = self.code {
            title = title.id(code);
        }
        let mut error = Group::with_title(title);
        if let Some(excerpt) = excerpts.first() {
            error = error.element(excerpt.snippet(AnnotationKind::Primary));
        } else if let Some(place) = self.bare_place(file) {
            error = error.element(Origin::path(printable(&place)));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.no_name().message(printable(note)));
        let callers = excerpts.iter().skip(1).map(|excerpt| {
            let title = Level::NOTE.secondary_title("reached from here");
            title.element(excerpt.snippet(AnnotationKind::Primary))
        });
        let report: Vec<_> = [error.elements(notes)].into_iter().chain(callers).collect();
        Renderer::plain().render(&report)
    }

    /// The innermost span that is the user's, then each use elsewhere that led the compiler to it.
    fn excerpts(&self, source: impl Fn(&str) -> Option<Source>) -> Vec<Excerpt> {
        let (mut excerpts, mut shown) = (Vec::new(), Vec::<&Span>::new());
        let mut foreign = Vec::new();
        for span in &self.spans {
            if foreign.contains(&&span.path) || shown.iter().any(|inner| span.contains(inner)) {
                continue;
            }
            let Some(file) = source(&span.path) else {
                foreign.push(&span.path);
                continue;
            };
            excerpts.push(file.excerpt(span));
            shown.push(span);
            if shown.len() > MOST_CALLERS {
                break;
            }
        }
        excerpts
    }

    /// What is known of the place when no source line can be shown.
    fn bare_place(&self, file: Option<Source>) -> Option<String> {
        match (&self.file, self.stopped_at) {
            (Some(path), Some(position)) => Some(Span::at(path, position).to_string()),
            (None, Some((line, column))) => Some(format!("line {line}, column {column}")),
            (path, None) => file
                .map(|file| file.name)
                .or_else(|| self.spans.first().map(Span::to_string))
                .or_else(|| path.clone()),
        }
    }
}
