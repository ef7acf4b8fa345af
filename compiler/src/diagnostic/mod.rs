//! Errors as a person needs them.
//!
//! A [`Diagnostic`] is made on the compiler's thread, where the types are. It holds only text and
//! positions, so it can be rendered anywhere, by whoever has the source files.

mod explain;
mod names;
mod render;
mod span;
mod syntax;
mod types;

pub use names::visible_names;
pub use render::Source;
pub use span::{Position, Span};
pub(crate) use types::arms;
pub use types::{describe, describe_within};

/// What is wrong with some Hoon, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    /// Hoon's own name for the error, such as `nest-fail`.
    pub code: Option<&'static str>,
    /// What is wrong, in plain words.
    pub message: String,
    /// The expressions that were being compiled, innermost first.
    pub spans: Vec<Span>,
    /// Details and advice, a line each.
    pub notes: Vec<String>,
    /// The spot path of the file that was being compiled.
    pub file: Option<String>,
    /// Where the parser stopped in that file, for a syntax error.
    pub stopped_at: Option<Position>,
}

impl Diagnostic {
    /// An error of the caller's own, such as a missing import.
    pub fn at(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), spans: vec![span], ..Diagnostic::default() }
    }

    /// A syntax error. Its cause is read from the text when it is rendered, so it needs
    /// [`Diagnostic::in_file`].
    pub fn syntax(position: Position) -> Diagnostic {
        let message = "syntax error".into();
        Diagnostic { message, stopped_at: Some(position), ..Diagnostic::default() }
    }

    /// The same, having arisen in the file with this spot path. That places a syntax error, or a
    /// failure that has no spots.
    pub fn in_file(self, path: impl Into<String>) -> Diagnostic {
        Diagnostic { file: Some(path.into()), ..self }
    }

    /// The same, with one more note.
    pub fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }
}
