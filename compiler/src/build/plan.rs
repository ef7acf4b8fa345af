//! Finding the files that a build needs.

use std::collections::HashMap;
use std::io;
use std::sync::OnceLock;

use super::cache::Key;
use super::tree::{self, Entry, Tree};
use crate::diagnostic::{Diagnostic, Position, Source, Span};
use crate::parse::{self, Import, Rune};
use crate::prelude::{TEST, WRAPPER};

/// The longest chain of imports. Nockchain's is under 30.
const MOST_DEPTH: usize = 500;

/// Each hyphen in a name doubles the paths that it may mean.
const MOST_HYPHENS: usize = 12;

/// The key, name and text of each file that stands in where a tree has none.
const BUILT_IN: [[&str; 3]; 2] = [
    ["/common/wrapper.hoon", "<built-in wrapper>", WRAPPER],
    ["/common/test.hoon", "<built-in test library>", TEST],
];

/// A file's place in [`Plan::files`].
pub(super) type FileId = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Hoon,
    /// Hoon under `/dat`. The artifact has its product instead of its formula.
    Evaluated,
    Data,
}

/// How much is wanted of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Want {
    Formula,
    /// hoonc runs all that is imported, so a crash there fails the build.
    Product,
}

pub(super) struct File {
    /// Its key in the tree.
    pub path: String,
    pub source: Source,
    pub kind: Kind,
    pub imports: Vec<(Option<String>, FileId)>,
    /// See [`Plan::closure`]. All of them together may be quadratic, so each waits to be asked for.
    closure: OnceLock<Vec<FileId>>,
    /// Covers its path, its contents, its imports' keys and the toolchain.
    pub key: Key,
}

impl File {
    pub fn value_key(&self) -> Key {
        Key::new("value", &[self.key.bytes()])
    }
}

/// An entry, and what stands for each file of the tree that was read for it.
pub(super) struct Found {
    pub file: FileId,
    pub read: HashMap<String, FileId>,
}

/// Some entries and all that they import, read and ready to compile.
pub struct Plan {
    /// In the order in which hoonc compiles them: each after its imports.
    pub(super) files: Vec<File>,
    pub(super) entries: Vec<Found>,
}

/// Why there is no plan.
pub(super) enum Obstacle {
    Unreadable(io::Error),
    Rejected(Box<Rejection>),
}

/// A fault in how a file was saved, or in its header.
pub(super) struct Rejection {
    pub source: Source,
    pub diagnostic: Diagnostic,
    /// The entry's import that leads to that file, unless it is the entry.
    pub through: Option<Position>,
}

impl Obstacle {
    fn new(path: &str, source: &Source, diagnostic: Diagnostic) -> Obstacle {
        let (source, diagnostic) = (source.clone(), diagnostic.in_file(path));
        Obstacle::Rejected(Box::new(Rejection { source, diagnostic, through: None }))
    }

    fn through(mut self, import: Position) -> Obstacle {
        if let Obstacle::Rejected(rejection) = &mut self {
            rejection.through = Some(import);
        }
        self
    }
}

impl Plan {
    pub(super) fn new(
        tree: &dyn Tree,
        entries: &[Entry],
        toolchain: Key,
        debug: bool,
    ) -> Result<Plan, Obstacle> {
        let context = Key::new("context", &[toolchain.bytes(), &[debug.into()]]);
        let mut walk = Walk {
            tree,
            context,
            files: Vec::new(),
            by_key: HashMap::new(),
            by_path: HashMap::new(),
            by_text: HashMap::new(),
            chain: Vec::new(),
        };
        let entries = entries.iter().map(|entry| walk.entry(entry)).collect::<Result<_, _>>()?;
        Ok(Plan { files: walk.files, entries })
    }

    /// The key and text of each Hoon file.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &Source)> {
        let hoon = self.files.iter().filter(|file| file.kind != Kind::Data);
        hoon.map(|file| (&*file.path, &file.source))
    }

    /// The Hoon that `file` imports at any depth, each after its own imports, in an order that
    /// depends on nothing else.
    pub(super) fn closure<'a>(&self, file: &'a File) -> &'a [FileId] {
        file.closure.get_or_init(|| {
            let (mut closure, mut seen) = (Vec::new(), vec![false; self.files.len()]);
            let mut open = vec![(None, file.imports.iter())];
            while let Some((id, imports)) = open.last_mut() {
                let is_new = |&id: &FileId| !seen[id] && self.files[id].kind != Kind::Data;
                if let Some(import) = imports.map(|&(_, id)| id).find(is_new) {
                    seen[import] = true;
                    open.push((Some(import), self.files[import].imports.iter()));
                } else {
                    closure.extend(*id);
                    open.pop();
                }
            }
            closure
        })
    }

    /// What is wanted of each file by `entries`, each of which is given with whether it is run.
    pub(super) fn wanted(
        &self,
        entries: impl Iterator<Item = (FileId, bool)>,
    ) -> Vec<Option<Want>> {
        let mut wanted = vec![None; self.files.len()];
        for (id, is_run) in entries {
            let is_run = is_run || self.files[id].kind == Kind::Evaluated;
            wanted[id] = wanted[id].max(Some(if is_run { Want::Product } else { Want::Formula }));
        }
        for (id, file) in self.files.iter().enumerate().rev() {
            if wanted[id].is_some() {
                file.imports.iter().for_each(|&(_, import)| wanted[import] = Some(Want::Product));
            }
        }
        wanted
    }
}

struct Walk<'a> {
    tree: &'a dyn Tree,
    context: Key,
    files: Vec<File>,
    by_key: HashMap<Key, FileId>,
    // The rest is for one entry.
    by_path: HashMap<String, FileId>,
    /// hoonc caches by contents alone, so of two like files the first stands for both.
    by_text: HashMap<Vec<u8>, FileId>,
    /// The files whose imports are being followed.
    chain: Vec<String>,
}

impl Walk<'_> {
    fn entry(&mut self, entry: &Entry) -> Result<Found, Obstacle> {
        let source = Source { name: entry.name.clone(), text: tree::clean(&entry.text) };
        let file = self.hoon(&entry.key, source)?;
        let mut read = std::mem::take(&mut self.by_path);
        read.retain(|_, id| {
            BUILT_IN.iter().all(|[_, name, _]| self.files[*id].source.name != *name)
        });
        read.insert(entry.key.clone(), file);
        self.by_text.clear();
        Ok(Found { file, read })
    }

    fn hoon(&mut self, path: &str, source: Source) -> Result<FileId, Obstacle> {
        if let Some(&twin) = self.by_text.get(&source.text) {
            return Ok(twin);
        }
        if let Some(defect) = tree::defect(&source.text) {
            let diagnostic = Diagnostic { message: defect.into(), ..Diagnostic::default() };
            return Err(Obstacle::new(path, &source, diagnostic));
        }
        self.chain.push(path.into());
        let mut imports = Vec::new();
        // A header that does not parse is reported when the file is compiled.
        for import in parse::imports(&source.text).unwrap_or_default() {
            imports.push((import.face.clone(), self.import(path, &source, &import)?));
        }
        self.chain.pop();
        let kind = if path.starts_with("/dat/") { Kind::Evaluated } else { Kind::Hoon };
        let text = source.text.clone();
        let id = self.add(path, source, kind, imports);
        self.by_text.insert(text, id);
        Ok(id)
    }

    fn import(&mut self, key: &str, from: &Source, import: &Import) -> Result<FileId, Obstacle> {
        let place = (import.line, import.column);
        let blame = |message: String, notes| {
            let diagnostic = Diagnostic { notes, ..Diagnostic::at(Span::at(key, place), message) };
            Obstacle::new(key, from, diagnostic)
        };
        let Some(paths) = candidates(import) else {
            return Err(blame(
                format!("an import's name may have at most {MOST_HYPHENS} hyphens"),
                Vec::new(),
            ));
        };
        for path in &paths {
            if let Some(&id) = self.by_path.get(path) {
                return Ok(id);
            }
            if let Some(start) = self.chain.iter().position(|open| open == path) {
                let cycle = self.chain[start..].join(" imports ");
                return Err(blame("import cycle".into(), vec![format!("{cycle} imports {path}")]));
            }
            let Some(source) = self.read(path)? else { continue };
            if self.chain.len() >= MOST_DEPTH {
                return Err(blame(
                    format!("imports are nested more than {MOST_DEPTH} deep"),
                    Vec::new(),
                ));
            }
            let id = match tree::is_hoon(path) {
                true => self.hoon(path, source).map_err(|it| it.through(place))?,
                false => self.add(path, source, Kind::Data, Vec::new()),
            };
            self.by_path.insert(path.clone(), id);
            return Ok(id);
        }
        let tried = paths.iter().map(|it| format!("tried {}", self.tree.name(it)));
        Err(blame("cannot find this import".into(), tried.chain(respelling(import)).collect()))
    }

    fn read(&self, path: &str) -> Result<Option<Source>, Obstacle> {
        if path.split('/').skip(1).any(|knot| matches!(knot, "" | "." | "..")) {
            return Ok(None);
        }
        let Some(text) = tree::read(self.tree, path).map_err(Obstacle::Unreadable)? else {
            let built_in = BUILT_IN.into_iter().find(|[key, ..]| *key == path);
            return Ok(
                built_in.map(|[_, name, text]| Source { name: name.into(), text: text.into() })
            );
        };
        Ok(Some(Source { name: self.tree.name(path), text }))
    }

    fn add(
        &mut self,
        path: &str,
        source: Source,
        kind: Kind,
        imports: Vec<(Option<String>, FileId)>,
    ) -> FileId {
        let mut parts = vec![self.context.bytes(), path.as_bytes(), &source.text];
        parts.extend(imports.iter().map(|&(_, id)| self.files[id].key.bytes()));
        let key = Key::new("file", &parts);
        *self.by_key.entry(key).or_insert_with(|| {
            let closure = OnceLock::new();
            self.files.push(File { path: path.into(), source, kind, imports, closure, key });
            self.files.len() - 1
        })
    }
}

/// For each import of `text`, the keys that it may mean. The first that there is counts.
pub fn import_keys(text: &[u8]) -> Vec<Vec<String>> {
    parse::imports(text).unwrap_or_default().iter().filter_map(candidates).collect()
}

/// `+resolve-pile`: the keys that `import` may mean, in the order in which they are tried.
fn candidates(import: &Import) -> Option<Vec<String>> {
    let name = import.path.join("/");
    let directory = match import.rune {
        Rune::Sur => "sur",
        Rune::Lib => "lib",
        Rune::Dat => "dat",
        Rune::Raw => return Some(vec![format!("/{name}.hoon")]),
        Rune::Data => {
            let (stem, extension) = name.rsplit_once('/').unwrap_or(("", &name));
            return Some(vec![format!("/{stem}.{extension}")]);
        }
    };
    Some(segments(&name)?.iter().map(|path| format!("/{directory}/{path}.hoon")).collect())
}

/// How to write the path of `import`, if it has its extension where a file's name would.
fn respelling(import: &Import) -> Option<String> {
    let path = import.path.join("/");
    let meant = match import.rune {
        Rune::Raw => path.strip_suffix(".hoon").or(path.strip_suffix("/hoon"))?.into(),
        Rune::Data => match path.rsplit_once('.')? {
            (_, extension) if extension.contains('/') => return None,
            (stem, extension) => format!("{stem}/{extension}"),
        },
        _ => return None,
    };
    Some(format!("did you mean `/{meant}`?"))
}

/// `+segments`: `name` with each choice of slashes for its hyphens, the first changing fastest.
fn segments(name: &str) -> Option<Vec<String>> {
    let words: Vec<_> = name.split('-').collect();
    if words.contains(&"") {
        return Some(vec![name.into()]);
    }
    let spell = |slashes: usize| {
        let joint = |index: usize| if slashes >> index & 1 == 1 { "/" } else { "-" };
        let rest = words[1..].iter().enumerate().flat_map(|(index, word)| [joint(index), word]);
        std::iter::once(words[0]).chain(rest).collect()
    };
    let hyphens = words.len() - 1;
    (hyphens <= MOST_HYPHENS).then(|| (0..1 << hyphens).map(spell).collect())
}
