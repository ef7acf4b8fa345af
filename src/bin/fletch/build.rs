//! `fletch build` and `fletch cache`, and the building that other commands need.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use fletch::{
    Artifact, Cache, Compiler, Directory, Error, Mode, Origin, Toolchain, Tree, Usage, log,
};
use fletch_kernel::{Wiring, files};
use indicatif::HumanBytes;

use crate::args::{self, CacheAction};
use crate::progress::Display;
use crate::session::Session;
use crate::usage::misuse;
use crate::{Stop, output};

pub fn build(session: &Session, args: &args::Build) -> Result<(), Stop> {
    let (entries, tree) = match args.paths.split_last() {
        Some((tree, entries)) if !entries.is_empty() && !is_hoon(tree) => {
            (entries, Directory::open(tree)?)
        }
        _ => {
            let (first, usual) = (&args.paths[0], || Directory::open("hoon".as_ref()).ok());
            let tree = Directory::above(first).or_else(usual);
            (&args.paths[..], tree.unwrap_or_else(|| Directory::beside(first)))
        }
    };
    if args.entry_key.is_some() && entries.len() > 1 {
        misuse("--entry-key names one entry, but there are several");
    }
    let (outputs, mode) = (outputs(entries, &args.output), args.mode());
    let mut written = HashSet::new();
    for output in outputs.iter().chain(&args.depfile) {
        if !written.insert(std::path::absolute(output).map_err(Error::System)?) {
            let output = output.display();
            misuse(&format!("two files would be written to {output}; give an --output for each"));
        }
        output::check_jam_file(output)?;
        if mode == Mode::Standard && tree.would_hash(output) {
            let output = output.display();
            log(format_args!(
                "warning: {output} is in the tree, so it changes the next kernel's hash"
            ));
        }
    }
    let order = Order {
        entries,
        tree: &tree,
        files: &tree,
        mode,
        entry_key: args.entry_key.as_deref(),
        debug: !args.no_dbug,
    };
    let (origin, artifacts) = order.fill(session, &args.compiling)?;
    for ((entry, output), artifact) in entries.iter().zip(&outputs).zip(&artifacts) {
        if let Some(problem) = no_kernel(entry, mode, artifact) {
            log(format_args!("warning: {problem}; --arbitrary builds it for `fletch run`"));
        }
        files::write(output, &artifact.jam)?;
    }
    let Some(path) = &args.depfile else { return Ok(()) };
    let mut shared: Vec<_> = args.compiling.prelude.iter().cloned().collect();
    if let Origin::Checkout(checkout) = origin {
        shared.extend(checkout.toolchain_files());
    }
    let rule = |(index, artifact): (usize, &Artifact)| {
        let imports = artifact.inputs.iter().map(|key| tree.path(key)).filter(|it| it.exists());
        let inputs = std::iter::once(entries[index].clone()).chain(imports).chain(shared.clone());
        make_rule(&outputs[index], inputs)
    };
    let rules: String = artifacts.iter().enumerate().map(rule).collect();
    Ok(files::write(path, rules.as_bytes())?)
}

pub fn is_hoon(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hoon"))
}

/// The artifact of a Hoon `file` that another command is to run.
pub fn artifact(
    session: &Session,
    file: &Path,
    mode: Mode,
    flags: &args::Compiling,
) -> Result<Vec<u8>, Stop> {
    let tree = Directory::around(file);
    Ok(one(session, file, (&tree, &tree), mode, flags)?.jam)
}

/// Builds `file`, in a `tree` that is read through `files`.
pub fn one(
    session: &Session,
    file: &Path,
    (tree, files): (&Directory, &dyn Tree),
    mode: Mode,
    flags: &args::Compiling,
) -> Result<Artifact, Stop> {
    let order = Order { entries: &[file.into()], tree, files, mode, entry_key: None, debug: true };
    let artifact = order.fill(session, flags)?.1.swap_remove(0);
    // To boot it would be to call its gate with the tree's hash, which may never return.
    let refusal = |problem| Stop::Message(format!("{problem}; `fletch run --arg` calls a gate"));
    no_kernel(file, mode, &artifact).map(refusal).map_or(Ok(artifact), Err)
}

/// What is wrong, if `file` was to be a kernel and its type shows that it is none.
fn no_kernel(file: &Path, mode: Mode, artifact: &Artifact) -> Option<String> {
    let problem = "not a kernel, since its gate gives no core with load, peek and poke arms";
    (mode == Mode::Standard && !artifact.may_be_kernel)
        .then(|| format!("{}: {problem}", file.display()))
}

struct Order<'a> {
    entries: &'a [PathBuf],
    tree: &'a Directory,
    files: &'a dyn Tree,
    mode: Mode,
    entry_key: Option<&'a str>,
    debug: bool,
}

impl Order<'_> {
    fn fill(
        &self,
        session: &Session,
        flags: &args::Compiling,
    ) -> Result<(Origin, Vec<Artifact>), Stop> {
        let entries = self.entries.iter().map(|path| self.tree.entry(path, self.entry_key));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let tools = Tools::new(session, flags, &self.entries[0], self.tree)?;
        tools.announce();
        let artifacts = tools.with_compiler(self.debug, |compiler, toolchain| {
            compiler.build(&toolchain, self.files, &entries, self.mode)
        })?;
        Ok((tools.origin.clone(), artifacts))
    }
}

/// The toolchain and the cache that a command's flags ask for. Dropping it trims the cache.
pub struct Tools<'a> {
    session: &'a Session,
    flags: &'a args::Compiling,
    origin: Origin,
    cache: Option<Cache>,
}

impl<'a> Tools<'a> {
    pub fn new(
        session: &'a Session,
        flags: &'a args::Compiling,
        entry: &Path,
        tree: &Directory,
    ) -> Result<Tools<'a>, Error> {
        let origin = match flags.built_in {
            true => Origin::BuiltIn,
            false => Origin::find(session.flags.nockchain.as_deref(), entry, tree)?,
        };
        Ok(Tools { session, flags, origin, cache: open_cache(session, &flags.cache) })
    }

    /// Names the toolchain on standard error, unless it is the one that was named last.
    pub fn announce(&self) {
        let prelude = self.flags.prelude.as_ref();
        let prelude = prelude.map(|path| format!(", with the prelude {}", path.display()));
        let line = format!("toolchain: {}{}", self.origin, prelude.unwrap_or_default());
        if self.session.announced.replace(line.clone()) != line {
            log(line);
        }
    }

    /// Does `work` with the compiler and its toolchain, showing their progress.
    pub fn with_compiler<T>(
        &self,
        debug: bool,
        work: impl FnOnce(&Compiler, Toolchain) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut settings = self.session.settings.clone();
        if !settings.disabled.is_empty() {
            // Only a VM knows every switch, and a build that is cached makes none.
            settings.vm()?;
        }
        if self.flags.no_cache {
            settings.disabled.extend(["cache-artifacts", "cache-files"].map(String::from));
        }
        let compiler = Compiler {
            settings,
            cache: self.cache.as_ref(),
            threads: self.flags.jobs.unwrap_or(Compiler::default().threads),
            debug,
            observer: &Display::new(self.session.flags.stats),
        };
        work(&compiler, compiler.toolchain(&self.origin, self.flags.prelude.as_deref())?)
    }
}

impl Drop for Tools<'_> {
    fn drop(&mut self) {
        if let Some((cache, Err(error))) = self.cache.as_ref().map(|cache| (cache, cache.trim())) {
            let directory = cache.directory().display();
            log(format_args!("warning: cannot keep a cache in {directory}: {error}"));
        }
    }
}

/// The file to write for each of `entries`.
fn outputs(entries: &[PathBuf], given: &[PathBuf]) -> Vec<PathBuf> {
    let in_directory = |directory: &Path| {
        let name =
            |entry: &PathBuf| entry.with_extension("jam").file_name().map(|it| directory.join(it));
        entries.iter().filter_map(name).collect()
    };
    let outputs: Vec<_> = match (entries, given) {
        ([_], []) => vec![output::file("out.jam".as_ref())],
        (_, []) => in_directory("".as_ref()),
        ([_, _, ..], [directory]) if output::is_directory(directory) => in_directory(directory),
        _ => given.iter().map(|path| output::file(path)).collect(),
    };
    if outputs.len() != entries.len() {
        misuse("give one --output for each entry, or one directory, ending in /, for all");
    }
    outputs
}

/// Make's rule for `output`. Each input has an empty one too, so that deleting it is no error.
fn make_rule(output: &Path, inputs: impl Iterator<Item = PathBuf>) -> String {
    let escape = |path: &Path| {
        let text = path.display().to_string().replace('$', "$$");
        [" ", "#", ":"]
            .iter()
            .fold(text, |text, special| text.replace(special, &format!("\\{special}")))
    };
    let mut inputs: Vec<_> = inputs.map(|path| escape(&path)).collect();
    inputs.sort();
    inputs.dedup();
    let empty_rules: String = inputs.iter().map(|input| format!("{input}:\n")).collect();
    format!("{}: \\\n  {}\n{empty_rules}", escape(output), inputs.join(" \\\n  "))
}

pub fn open_cache(session: &Session, flags: &args::CachePlace) -> Option<Cache> {
    let usual = || Some(dirs::cache_dir()?.join("fletch"));
    let named = flags.cache_dir.as_ref().filter(|name| !name.is_empty()).map(PathBuf::from);
    let cache = Cache::new(named.or_else(usual)?, flags.cache_size);
    let is_weak = session.settings.disabled.iter().any(|name| name == "cache-names");
    Some(if is_weak { cache.with_weak_names() } else { cache })
}

pub fn cache(session: &Session, args: &args::Cache) -> Result<(), Stop> {
    let cache = open_cache(session, &args.place)
        .ok_or_else(|| Stop::Message("there is no home directory; give --cache-dir".into()))?;
    let directory = cache.directory().display();
    let blame = |error| Stop::Message(format!("{directory}: {error}"));
    output::print(match args.action {
        CacheAction::Info => {
            let Usage { entries, bytes } = cache.usage().map_err(blame)?;
            let (size, bound) = (HumanBytes(bytes), HumanBytes(cache.most_bytes()));
            format!("directory: {directory}\nentries: {entries}\nsize: {size}\nbound: {bound}")
        }
        CacheAction::Clean => {
            let Usage { entries, bytes } = cache.clean().map_err(blame)?;
            format!("removed {entries} entries, {}", HumanBytes(bytes))
        }
    })
}
