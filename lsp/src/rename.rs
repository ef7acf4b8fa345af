//! Renaming, which is tried before it is offered.
//!
//! The edits are made to a copy of the files, and all that can see the name is checked again. They
//! are offered only if what compiled still does, and every name means what it meant.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use fletch_compiler::build::Name;
use fletch_compiler::desugar::IMPLIED_NAMES;
use fletch_compiler::diagnostic::Position;
use fletch_compiler::parse::{self, Rune};
use lsp_types::{RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use crate::analysis::{Analysis, Target, extent};
use crate::analyst::{Analyst, Moment};
use crate::files::{FileId, Files};
use crate::references::Symbol;
use crate::text::{Text, is_in_name};
use crate::wire::Refusal;

/// The changes to one file. None crosses a line.
struct Patch {
    text: Arc<Text>,
    edits: Vec<(Range<usize>, String)>,
}

type Patches = BTreeMap<FileId, Patch>;

macro_rules! refuse {
    ($($reason:tt)*) => { return Err(Refusal::because(format!($($reason)*))) };
}

impl Analyst<'_> {
    pub fn prepare_rename(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Result<Option<lsp_types::PrepareRenameResponse>, Refusal> {
        let (analysis, index) = self.renameable(place)?;
        let name = &analysis.names()[index];
        Ok(analysis.site(name).map(|site| lsp_types::PrepareRenameResponse::RangeWithPlaceholder {
            range: site.text.range(site.range),
            placeholder: name.spelling.to_string(),
        }))
    }

    pub fn rename(&mut self, params: &RenameParams) -> Result<WorkspaceEdit, Refusal> {
        self.refresh();
        let ((analysis, index), new) =
            (self.renameable(&params.text_document_position)?, &params.new_name);
        let old = &*analysis.names()[index].spelling;
        if !(new.starts_with(|it: char| it.is_ascii_lowercase()) && new.bytes().all(is_in_name)) {
            refuse!("a name is a lower-case letter, and then any of those, digits and hyphens");
        }
        if let Some(name) = IMPLIED_NAMES.iter().find(|&&name| name == old || name == new) {
            refuse!("some runes look up `{name}` without spelling it");
        }
        let symbol = self.symbol(&analysis, &analysis.names()[index])?;
        require_own(self.files(), &analysis, symbol.targets.iter(), old)?;
        let mut patches = Patches::new();
        for (path, _) in &symbol.files {
            let Ok(user) = self.analysis(path).and_then(require_sound) else {
                refuse!(
                    "{} spells `{old}` and does not compile, so its uses are not known",
                    path.display()
                );
            };
            require_resolved(&user, old)?;
            let edits = edits(self.files(), &symbol, &user, new)?;
            if !edits.is_empty() {
                patches.insert(user.id.clone(), Patch { text: user.text.clone(), edits });
            }
        }
        if let Some(home) = symbol.homes().iter().find(|home| !patches.contains_key(home)) {
            refuse!(
                "`{old}` is bound in {}, which is outside the editor's folders",
                home.path().display()
            );
        }
        self.rehearse(&symbol, new, &patches)?;
        let changes = patches.into_iter().map(|(file, Patch { text, edits })| {
            let edits = edits.into_iter().map(|(range, new)| TextEdit::new(text.range(range), new));
            (self.files().uri(&file), edits.collect())
        });
        Ok(WorkspaceEdit::new(changes.collect()))
    }

    /// The name at `place`, unless it is plain at once that it cannot be renamed.
    fn renameable(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Result<(Rc<Analysis>, usize), Refusal> {
        let (analysis, offset) = self.cursor(place)?;
        self.analysis(&analysis.path).and_then(require_sound)?;
        let Some(index) = analysis.name_at(offset) else { refuse!("there is no name here") };
        let (name, files) = (&analysis.names()[index], self.files());
        require_resolved(&analysis, &name.spelling)?;
        require_own(files, &analysis, analysis.targets(files, name).iter(), &name.spelling)?;
        Ok((analysis, index))
    }

    /// Fails unless the tree means the same with `patches` made.
    fn rehearse(&mut self, symbol: &Symbol, new: &str, patches: &Patches) -> Result<(), Refusal> {
        let affected = self.take_users(&mut self.all_files(), &symbol.homes());
        let mut before = Vec::<(PathBuf, Rc<Analysis>)>::new();
        for path in affected {
            let analysis = self.analysis(&path).and_then(require_sound);
            self.heed_queue()?;
            before.extend(analysis.map(|analysis| (path, analysis)));
        }
        let texts =
            patches.iter().map(|(file, it)| (file.clone(), it.text.edited(&it.edits).into()));
        let rehearsal = Moment::new(self.files().with(texts));
        let present = std::mem::replace(&mut self.moment, rehearsal);
        let outcome = before.iter().try_for_each(|(path, before)| {
            let after = self.analysis(path)?;
            let imported = after.checked.broken_imports.iter().map(|(_, error)| error);
            if let Some(error) = imported.chain(&after.checked.report.errors).next() {
                let file = error.file.as_deref().unwrap_or_default();
                let line = error.spans.iter().find(|it| it.path == file).map_or(1, |it| it.start.0);
                refuse!("with `{new}`, {file}:{line} would not compile: {}", error.message);
            }
            require_same_meaning(self.files(), patches, before, &after, new)
        });
        self.moment = present;
        outcome
    }
}

fn describe(analysis: &Analysis, (line, _): Position) -> String {
    format!("{}:{line}", analysis.key)
}

fn require_sound(analysis: Rc<Analysis>) -> Result<Rc<Analysis>, Refusal> {
    if !analysis.is_sound() {
        refuse!("{} does not compile, so its names are not all known", analysis.key);
    }
    Ok(analysis)
}

fn require_resolved(analysis: &Analysis, spelling: &str) -> Result<(), Refusal> {
    let is_unresolved = |name: &&Name| *name.spelling == *spelling && name.origins.is_empty();
    if let Some(name) = analysis.names().iter().find(is_unresolved) {
        refuse!("the compiler never resolves the `{spelling}` at {}", describe(analysis, name.at));
    }
    Ok(())
}

fn require_own<'a>(
    files: &Files,
    analysis: &Analysis,
    targets: impl Iterator<Item = &'a Target>,
    name: &str,
) -> Result<(), Refusal> {
    let library = [&analysis.library.prelude, &analysis.library.wrapper].map(|path| files.id(path));
    for target in targets {
        match target {
            Target::File(file, _) if !library.contains(file) => {}
            Target::Unknown => refuse!("`{name}` is a face that the prelude or a wet gate puts on"),
            _ => refuse!("`{name}` belongs to the prelude"),
        }
    }
    Ok(())
}

/// The edits to one file. Where one word both binds a face and names something else, as in `=mold`
/// and `/+  lib`, the face is spelled out.
fn edits(
    files: &Files,
    symbol: &Symbol,
    analysis: &Analysis,
    new: &str,
) -> Result<Vec<(Range<usize>, String)>, Refusal> {
    let (text, old, names) = (&analysis.text, &symbol.spelling, analysis.names());
    let imports = parse::imports(&text.bytes).unwrap_or_default();
    let implied_face = |name: &Name| {
        let range = extent(text, name.at, old);
        (*name.spelling == **old && text.bytes[range.clone()] == *b"=").then_some(range.start)
    };
    let mut edits = Vec::new();
    for name in symbol.names(files, analysis) {
        let range = extent(text, name.at, old);
        let import = imports.iter().find(|import| (import.line, import.column) == name.at);
        let is_by_name = import.is_some_and(|it| !matches!(it.rune, Rune::Raw | Rune::Data));
        if let Some(sign) = implied_face(name) {
            edits.push((sign..sign, new.into()));
        } else if text.bytes[range.clone()] != *old.as_bytes() {
            refuse!("the place of the `{old}` at {} is not known", describe(analysis, name.at));
        } else if is_by_name && text.bytes.get(range.end) != Some(&b'=') {
            edits.push((range, format!("{new}={old}")));
        } else {
            let before = names[..names.partition_point(|other| other.at < name.at)].last();
            edits.extend(before.and_then(implied_face).map(|sign| (sign..sign, old.clone())));
            edits.push((range, new.into()));
        }
    }
    edits.dedup_by_key(|(range, _)| range.clone());
    Ok(edits)
}

fn require_same_meaning(
    files: &Files,
    patches: &Patches,
    before: &Analysis,
    after: &Analysis,
    new: &str,
) -> Result<(), Refusal> {
    let moved = |target| match target {
        Target::File(file, at) if let Some(patch) = patches.get(&file) => {
            Target::File(file, patch.moved(at))
        }
        target => target,
    };
    if before.names().len() != after.names().len() {
        refuse!("with `{new}`, {} would be read differently", before.key);
    }
    for (was, is) in before.names().iter().zip(after.names()) {
        let mut meant: Vec<_> = before.targets(files, was).into_iter().map(moved).collect();
        let mut means = after.targets(files, is);
        meant.sort();
        means.sort();
        if meant != means {
            let place = describe(before, was.at);
            refuse!("`{new}` clashes: the `{}` at {place} would mean something else", was.spelling);
        }
    }
    Ok(())
}

impl Patch {
    /// Where the name that starts at `position` will start.
    fn moved(&self, position: Position) -> Position {
        let (line, offset) = (self.text.offset((position.0, 1)), self.text.offset(position));
        let [first, last] =
            [line, offset].map(|it| self.edits.partition_point(|edit| edit.0.start < it));
        let moved = |column, (old, new): &(Range<usize>, String)| {
            column + new.len() as u64 - old.len() as u64
        };
        (position.0, self.edits[first..last].iter().fold(position.1, moved))
    }
}
