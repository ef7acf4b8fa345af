//! One file as the compiler saw it, in the terms of the text that the editor has now.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use fletch_compiler::build::{Checked, Name, Origin};
use fletch_compiler::diagnostic::Position;
use lsp_types::Location;

use crate::files::{FileId, Files, Overlay};
use crate::text::{Drift, Text};
use crate::{Library, Root};

pub struct Analysis {
    pub id: FileId,
    pub path: PathBuf,
    pub key: String,
    pub root: Root,
    pub library: Library,
    pub checked: Checked,
    /// What was checked. While a file does not parse, that may be its last text that did.
    pub text: Arc<Text>,
    pub current: Arc<Text>,
    pub drift: Drift,
}

/// An [`Origin`], as every tree would name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    File(FileId, Position),
    Prelude(u64),
    Unknown,
}

/// A stretch of a file's present text.
pub struct Site {
    pub file: FileId,
    pub text: Arc<Text>,
    pub range: Range<usize>,
}

impl Site {
    pub fn location(&self, files: &Files) -> Location {
        Location { uri: files.uri(&self.file), range: self.text.range(self.range.clone()) }
    }
}

/// What stands for the name `spelling` at `position`: itself, or else the `=` that implies it.
pub fn extent(text: &Text, position: Position, spelling: &str) -> Range<usize> {
    let start = text.offset(position);
    let is_spelled = text.bytes[start..].starts_with(spelling.as_bytes());
    start..text.bytes.len().min(start + if is_spelled { spelling.len() } else { 1 })
}

impl Analysis {
    pub fn names(&self) -> &[Name] {
        self.checked.report.names.as_deref().unwrap_or_default()
    }

    pub fn is_sound(&self) -> bool {
        self.checked.report.errors.is_empty() && self.checked.broken_imports.is_empty()
    }

    /// Whether `name` is being bound, rather than looked up.
    pub fn binds(&self, name: &Name) -> bool {
        matches!(&name.origins[..], [Origin::File(key, at)] if **key == self.key && *at == name.at)
    }

    /// Where `name` is now, unless it has been edited since.
    pub fn site(&self, name: &Name) -> Option<Site> {
        self.own_site(extent(&self.text, name.at, &name.spelling))
    }

    fn own_site(&self, range: Range<usize>) -> Option<Site> {
        let range = self.drift.forward(range)?;
        Some(Site { file: self.id.clone(), text: self.current.clone(), range })
    }

    /// How many names start at or before `offset` of the present text.
    pub fn names_up_to(&self, offset: usize) -> usize {
        let position = self.text.position(self.drift.back(offset));
        self.names().partition_point(|name| name.at <= position)
    }

    /// The index of the name that `offset` is in, or is just after.
    pub fn name_at(&self, offset: usize) -> Option<usize> {
        let index = self.names_up_to(offset).checked_sub(1)?;
        let range = self.site(&self.names()[index])?.range;
        (range.start..=range.end).contains(&offset).then_some(index)
    }

    /// The file that the compiler calls `key`.
    pub fn file(&self, files: &Files, key: &str) -> FileId {
        if key == self.key {
            return self.id.clone();
        }
        let id = files.id(&Overlay { files, root: &self.root.path }.path(key));
        let is_missing = key == "/common/wrapper.hoon" && matches!(files.text(&id), Ok(None));
        if is_missing { files.id(&self.library.wrapper) } else { id }
    }

    pub fn targets(&self, files: &Files, name: &Name) -> Vec<Target> {
        let target = |origin: &Origin| match origin {
            Origin::File(key, at) => Target::File(self.file(files, key), *at),
            Origin::Prelude(core) => Target::Prelude(*core),
            Origin::Unknown => Target::Unknown,
        };
        name.origins.iter().map(target).collect()
    }

    /// Where `target` binds the name `spelling`.
    pub fn locate(&self, files: &Files, target: &Target, spelling: &str) -> Option<Site> {
        match target {
            Target::File(file, at) if *file == self.id => {
                self.own_site(extent(&self.text, *at, spelling))
            }
            Target::File(file, at) => {
                let text = files.text(file).ok()??;
                Some(Site { file: file.clone(), range: extent(&text, *at, spelling), text })
            }
            Target::Prelude(core) => {
                let file = files.id(&self.library.prelude);
                let text = files.text(&file).ok()??;
                let arms = text.arms().iter().filter(|arm| arm.name == spelling);
                let range =
                    arms.min_by_key(|arm| (arm.core != *core, arm.parent))?.name_range.clone();
                Some(Site { file, text, range })
            }
            Target::Unknown => None,
        }
    }
}
