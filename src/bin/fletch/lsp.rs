//! `fletch lsp`: the language server, with trees and toolchains found as a build finds them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fletch::{Compiler, Directory, Origin, Toolchain, Tree, log};
use fletch_compiler::build::Builder;
use fletch_compiler::prelude::{PRELUDE, WRAPPER};
use fletch_kernel::files;
use fletch_lsp::{Host, Library, Root};

use crate::session::Session;
use crate::{Stop, args, build};

/// A directory that has one of these is the top of a tree.
const IMPORTED_DIRECTORIES: [&str; 4] = ["lib", "sur", "dat", "common"];

pub fn lsp(session: &Session, args: &args::Lsp) -> Result<u8, Stop> {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
    args.dir.as_deref().map(Directory::open).transpose()?;
    let cache = build::open_cache(session, &args.cache);
    let settings = session.settings.clone();
    let editor = Editor {
        compiler: Compiler { settings, cache: cache.as_ref(), ..Compiler::default() },
        built_in: args.built_in,
        nockchain: session.flags.nockchain.as_deref().map(absolute),
        prelude: args.prelude.as_deref().map(absolute),
        tree: args.dir.as_deref().map(absolute),
        sources: OnceLock::new(),
    };
    let was_shut_down =
        fletch_lsp::serve(&editor, io::stdin().lock(), io::stdout(), args.check_timeout);
    Ok(u8::from(!was_shut_down))
}

struct Editor<'a> {
    compiler: Compiler<'a>,
    built_in: bool,
    nockchain: Option<PathBuf>,
    prelude: Option<PathBuf>,
    tree: Option<PathBuf>,
    sources: OnceLock<[PathBuf; 2]>,
}

impl Editor<'_> {
    fn origin(&self, file: &Path, root: &Root) -> Result<Origin, String> {
        if self.built_in {
            return Ok(Origin::BuiltIn);
        }
        // The file may not be saved yet.
        let saved = file.ancestors().find(|path| path.exists()).unwrap_or(file);
        let tree = Directory::open(&root.path).unwrap_or_else(|_| Directory::beside(file));
        Origin::find(self.nockchain.as_deref(), saved, &tree).map_err(|error| error.to_string())
    }

    /// The built-in prelude and wrapper, written out beside the cache for an editor to open.
    fn sources(&self) -> [PathBuf; 2] {
        let write = |(name, text): (&str, &str)| {
            let Some(cache) = self.compiler.cache else { return PathBuf::new() };
            let path = cache.directory().join("built-in").join(name);
            if !files::read(&path).is_ok_and(|old| old == text.as_bytes())
                && let Err(error) = files::write(&path, text.as_bytes())
            {
                log(format_args!("warning: {error}"));
            }
            path
        };
        let sources = [("prelude.hoon", PRELUDE), ("wrapper.hoon", WRAPPER)];
        self.sources.get_or_init(|| sources.map(write)).clone()
    }
}

impl Host for Editor<'_> {
    fn builder(&self) -> Builder<'_> {
        Builder::from(&self.compiler)
    }

    fn tree(&self, file: &Path, folder: Option<&Path>) -> Root {
        let above = || file.ancestors().skip(1);
        let is_top = |directory: &&Path| {
            folder.is_some_and(|folder| directory.starts_with(folder))
                && IMPORTED_DIRECTORIES.iter().any(|name| directory.join(name).is_dir())
        };
        let top = (self.tree.as_deref().filter(|tree| file.starts_with(tree)))
            .or_else(|| above().find(|directory| directory.ends_with("hoon")))
            .or_else(|| above().find(is_top));
        Root { path: top.or(file.parent()).unwrap_or(file).into(), is_whole: top.is_some() }
    }

    fn list(&self, directory: &Path) -> Vec<PathBuf> {
        let Ok(tree) = Directory::open(directory) else { return Vec::new() };
        let mut paths: Vec<_> = tree.list().iter().map(|key| tree.path(key)).collect();
        paths.retain(|path| build::is_hoon(path));
        paths.sort();
        paths
    }

    fn library(&self, file: &Path, root: &Root) -> Result<Library, String> {
        let (origin, [built_in, wrapper]) = (self.origin(file, root)?, self.sources());
        let own = match &origin {
            Origin::Checkout(checkout) => checkout.prelude(),
            Origin::BuiltIn => built_in,
        };
        Ok(Library {
            name: origin.to_string(),
            prelude: self.prelude.clone().unwrap_or(own),
            wrapper,
        })
    }

    fn toolchain(&self, file: &Path, root: &Root) -> Result<Toolchain, String> {
        let origin = self.origin(file, root)?;
        log(format_args!("toolchain: {origin}"));
        self.compiler.toolchain(&origin, self.prelude.as_deref()).map_err(|error| error.to_string())
    }
}
