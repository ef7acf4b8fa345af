//! Hoon that has been parsed.

use std::sync::Arc;

use fletch_compiler::Store;
use fletch_compiler::build::clean;
use fletch_compiler::diagnostic::Source;
use fletch_compiler::parse::{self, Dialect};

use super::Hoon;
use super::memory::Held;
use crate::{Error, Value};

/// What text that has no path is called in errors and traces.
const NAMELESS: &str = "/input";

/// A `$hoon`, from [`Hoon::ream`]. It keeps its text, so that errors can show it.
#[derive(Clone)]
pub struct Syntax {
    pub(super) hoon: Hoon,
    pub(super) tree: Held,
    pub(super) text: Arc<Text>,
}

impl Syntax {
    /// The noun that `+ream` gives.
    pub fn to_value(&self) -> Result<Value, Error> {
        self.hoon.export(&self.tree)
    }
}

/// An expression: its text, or its [`Syntax`].
pub trait IntoSyntax {
    /// The syntax, in the session `hoon`.
    fn into_syntax(self, hoon: &Hoon) -> Result<Syntax, Error>;
}

impl IntoSyntax for &Syntax {
    fn into_syntax(self, hoon: &Hoon) -> Result<Syntax, Error> {
        hoon.require_same(&self.hoon).map(|()| self.clone())
    }
}

impl<T: AsRef<str>> IntoSyntax for T {
    fn into_syntax(self, hoon: &Hoon) -> Result<Syntax, Error> {
        hoon.ream(self.as_ref())
    }
}

/// Source text, and the path that `%` stands for in it.
pub(super) struct Text {
    path: String,
    pub source: Source,
}

impl Text {
    pub fn new(path: &str, text: &str) -> Text {
        let path: String = knots(path).flat_map(|knot| ["/", knot]).collect();
        let name = if path.is_empty() { NAMELESS } else { &path }.into();
        Text { path, source: Source { name, text: clean(text.as_bytes()) } }
    }

    /// The path that [`Text::parse_with_spots`] gives its spots.
    pub fn spot_path(&self) -> &str {
        &self.source.name
    }

    pub fn parse(&self, store: &Store) -> fletch_compiler::Result {
        self.parse_as(store, &self.path, false)
    }

    pub fn parse_with_spots(&self, store: &Store) -> fletch_compiler::Result {
        self.parse_as(store, self.spot_path(), true)
    }

    fn parse_as(&self, store: &Store, path: &str, debug: bool) -> fletch_compiler::Result {
        let path = store.list(&Vec::from_iter(knots(path).map(|knot| store.noun(knot))));
        let tree = parse::ream(store, &self.source.text, Dialect { path, debug, docs: true })?;
        store.check().map(|()| tree)
    }
}

fn knots(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|knot| !knot.is_empty())
}
