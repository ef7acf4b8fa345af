//! Running the compiler on files, and remembering what it said until one changes.
//!
//! The requests are methods of [`Analyst`], each in a file of its own.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use fletch_compiler::build::{Builder, Checker, Error, Origin, import_keys};
use fletch_vm::Fault;
use lsp_server::ErrorCode;
use lsp_types::{TextDocumentPositionParams, Uri};

use crate::analysis::Analysis;
use crate::files::{FileId, Files, Open, Overlay, path_of};
use crate::queue::Queue;
use crate::text::{Drift, Text};
use crate::wire::Refusal;
use crate::{Host, Library, Root};

pub struct Analyst<'a> {
    host: &'a dyn Host,
    queue: &'a Queue,
    checkers: HashMap<Library, Checker<'a>>,
    /// For each open file, its last text that parsed.
    last_parsed: HashMap<FileId, Arc<Text>>,
    pub moment: Moment,
}

/// A tree, and the path of a file that imports from it.
type InTree = (PathBuf, PathBuf);

/// The files as they are at one moment, and what follows from that.
pub struct Moment {
    pub files: Files,
    analyses: HashMap<FileId, Result<Rc<Analysis>, String>>,
    imports: HashMap<InTree, Vec<PathBuf>>,
}

impl Moment {
    pub fn new(files: Files) -> Moment {
        Moment { files, analyses: HashMap::new(), imports: HashMap::new() }
    }

    /// The Hoon that a file imports directly.
    fn imports_of(&mut self, file: &InTree) -> &[PathBuf] {
        let (files, (root, path)) = (&self.files, file);
        self.imports.entry(file.clone()).or_insert_with(|| {
            let choices = files.text_at(path).map(|text| import_keys(&text.bytes));
            let found = |keys: Vec<String>| {
                let paths = keys.into_iter().filter(|key| key.contains(".hoon"));
                let mut paths = paths.map(|key| Overlay { files, root }.path(&key));
                paths.find(|path| files.text_at(path).is_some())
            };
            choices.into_iter().flatten().filter_map(found).collect()
        })
    }
}

impl<'a> Analyst<'a> {
    pub fn new(host: &'a dyn Host, queue: &'a Queue) -> Analyst<'a> {
        let moment = Moment::new(Files::new(Arc::default()));
        Analyst { host, queue, checkers: HashMap::new(), last_parsed: HashMap::new(), moment }
    }

    pub fn see(&mut self, open: Arc<Open>) {
        if !Arc::ptr_eq(&open, &self.moment.files.open) {
            self.last_parsed.retain(|id, _| open.buffers.contains_key(id));
            self.moment = Moment::new(Files::new(open));
        }
    }

    /// Reads the disk again, for an editor that does not say when it changes.
    pub fn refresh(&mut self) {
        self.moment = Moment::new(Files::new(self.moment.files.open.clone()));
    }

    /// Keeps nothing that a panic may have left half done.
    pub fn abandon(&mut self) {
        self.checkers.values_mut().for_each(Checker::abandon);
        self.refresh();
    }

    pub fn files(&self) -> &Files {
        &self.moment.files
    }

    /// The analysis of the present text of the file at `path`.
    pub fn analysis(&mut self, path: &Path) -> Result<Rc<Analysis>, Refusal> {
        let id = self.files().id(path);
        if !self.moment.analyses.contains_key(&id) {
            let text =
                self.files().text(&id).map_err(|error| Refusal::because(error.to_string()))?;
            let text = text
                .ok_or_else(|| Refusal::because(format!("there is no file {}", path.display())))?;
            let analysis = self.analyse(path, text.clone(), text, false);
            self.heed_queue()?;
            self.moment.analyses.insert(id.clone(), analysis.map(Rc::new).map_err(|it| it.1));
        }
        self.moment.analyses[&id].clone().map_err(Refusal::because)
    }

    /// Notes that the editor had `analysis`'s text, to fall back on if the next does not parse.
    pub fn remember(&mut self, analysis: &Analysis) {
        if analysis.checked.report.names.is_some()
            && self.files().open.buffers.contains_key(&analysis.id)
        {
            self.last_parsed.insert(analysis.id.clone(), analysis.text.clone());
        }
    }

    /// The latest analysis of a file that has its names, if any has.
    pub fn named(&mut self, path: &Path) -> Result<Rc<Analysis>, Refusal> {
        let present = self.analysis(path)?;
        self.remember(&present);
        match self.last_parsed.get(&present.id).filter(|_| present.checked.report.names.is_none()) {
            Some(older) => {
                self.analyse(path, older.clone(), present.current.clone(), false).map(Rc::new)
            }
            None => Ok(present),
        }
    }

    pub fn document(&mut self, uri: &Uri) -> Result<Rc<Analysis>, Refusal> {
        self.named(&path_of(uri).ok_or(Refusal::because("only a `file:` URI has a tree"))?)
    }

    /// A document, and the offset of a cursor in it.
    pub fn cursor(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Result<(Rc<Analysis>, usize), Refusal> {
        let analysis = self.document(&place.text_document.uri)?;
        let offset = analysis.current.offset_of_cursor(place.position);
        Ok((analysis, offset))
    }

    /// Checks `text` in place of the file at `path`, whose own text is `current`.
    pub fn analyse(
        &mut self,
        path: &Path,
        text: Arc<Text>,
        current: Arc<Text>,
        wants_types: bool,
    ) -> Result<Analysis, Refusal> {
        let root = self.root(path);
        let library = self.host.library(path, &root).map_err(Refusal::because)?;
        if !self.checkers.contains_key(&library) {
            let toolchain = self.host.toolchain(path, &root).map_err(Refusal::because)?;
            let builder = self.host.builder();
            // There is one for each toolchain, and it lasts as long as the server.
            let host = Box::leak(Box::new(self.queue.watch(builder.host)));
            self.checkers
                .insert(library.clone(), Checker::new(Builder { host, ..builder }, toolchain));
        }
        let tree = Overlay { files: &self.moment.files, root: &root.path };
        let entry = tree.entry(path, &text);
        let checker = self.checkers.get_mut(&library).expect("it was made");
        let checked = checker.check(&tree, &entry, wants_types);
        let checked = self.outcome(checked)?;
        let (id, drift) = (self.files().id(path), Drift::between(&text.bytes, &current.bytes));
        Ok(Analysis {
            id,
            path: path.into(),
            key: entry.key,
            root,
            library,
            checked,
            text,
            current,
            drift,
        })
    }

    /// The types of some of a file's names, each given with whether it is a mold.
    pub fn describe(
        &mut self,
        analysis: &Analysis,
        names: &[(usize, bool)],
        width: usize,
    ) -> Result<Vec<Option<String>>, Refusal> {
        let types = self.with_types(analysis)?.describe(&analysis.checked, names, width);
        self.outcome(types)
    }

    /// What could have been written for the first of `names` that the compiler looked up.
    pub fn scope(
        &mut self,
        analysis: &Analysis,
        names: &[usize],
    ) -> Result<Vec<(Arc<str>, Origin)>, Refusal> {
        let scope = self.with_types(analysis)?.scope(&analysis.checked, names);
        self.outcome(scope)
    }

    fn with_types(&mut self, analysis: &Analysis) -> Result<&mut Checker<'a>, Refusal> {
        if !self.checkers[&analysis.library].has_types(&analysis.checked) {
            self.analyse(&analysis.path, analysis.text.clone(), analysis.current.clone(), true)?;
        }
        Ok(self.checkers.get_mut(&analysis.library).expect("it made the analysis"))
    }

    fn outcome<T>(&self, outcome: Result<T, Error>) -> Result<T, Refusal> {
        self.heed_queue()?;
        outcome.map_err(|error| {
            Refusal::because(match error {
                Error::Fault(Fault::Interrupted) => format!(
                    "this file or an import took over {:?} to compile; a `^~` or a bunt may never end",
                    self.queue.patience
                ),
                Error::Fault(Fault::OutOfMemory) => format!("{error}; --memory sets the limit"),
                error => error.to_string(),
            })
        })
    }

    /// Fails if the job is to stop. Nobody hears of that failure.
    pub fn heed_queue(&self) -> Result<(), Refusal> {
        match self.queue.must_stop() {
            true => Err(Refusal(ErrorCode::ServerCancelled, "the job was stopped".into())),
            false => Ok(()),
        }
    }

    fn root(&self, path: &Path) -> Root {
        let folders = self.files().open.folders.iter().filter(|folder| path.starts_with(folder));
        self.host.tree(path, folders.min().map(PathBuf::as_path))
    }

    /// Every Hoon file that is open, in the tree of one that is, or in one of the editor's folders.
    pub fn all_files(&self) -> Vec<PathBuf> {
        let open = &self.files().open;
        let mut paths: Vec<_> = open.buffers.values().map(|buffer| buffer.path.clone()).collect();
        paths.sort();
        let roots: Vec<_> = paths.iter().map(|path| self.root(path)).collect();
        let mut walked = open.folders.clone();
        for root in roots {
            if root.is_whole {
                walked.push(root.path);
            } else {
                let siblings =
                    root.path.read_dir().into_iter().flatten().flatten().map(|it| it.path());
                paths.extend(siblings.filter(|it| it.extension().is_some_and(|it| it == "hoon")));
            }
        }
        walked.sort();
        walked.dedup();
        paths.extend(walked.iter().flat_map(|directory| self.host.list(directory)));
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(self.files().id(path)));
        paths
    }

    /// Takes from `paths` each file that is one of `wanted`, or imports one at any depth.
    pub fn take_users(&mut self, paths: &mut Vec<PathBuf>, wanted: &[FileId]) -> Vec<PathBuf> {
        let starts = Vec::from_iter(paths.iter().map(|path| (self.root(path).path, path.clone())));
        let mut importers: HashMap<InTree, Vec<InTree>> =
            starts.iter().map(|start| (start.clone(), Vec::new())).collect();
        let (mut unread, mut found) = (starts.clone(), Vec::new());
        while let Some(file) = unread.pop() {
            if wanted.contains(&self.files().id(&file.1)) {
                found.push(file);
                continue;
            }
            for import in self.moment.imports_of(&file) {
                let entry = importers.entry((file.0.clone(), import.clone()));
                if let Entry::Vacant(vacant) = &entry {
                    unread.push(vacant.key().clone());
                }
                entry.or_default().push(file.clone());
            }
        }
        while let Some(user) = found.pop() {
            found.extend(importers.remove(&user).into_iter().flatten());
        }
        let mut are_users = starts.iter().map(|start| !importers.contains_key(start));
        paths.extract_if(.., |_| are_users.next() == Some(true)).collect()
    }
}
