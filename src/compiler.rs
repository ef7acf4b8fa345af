//! Building Hoon with the native compiler.

use std::fmt;
use std::num::NonZero;
use std::path::Path;

use fletch_compiler::build::{
    Artifact, Builder, Cache, Entry, Host, Key, Mode, Progress, SAMPLE_TREE, Toolchain, Tree,
};
use fletch_kernel::{Crash, Wiring, files};
use fletch_vm::{Config, Failure, Interrupter, SetupError, Vm};

use crate::{Checkout, Directory, Error, Hoonc, Prelude, Program, Settings, Sources};

/// Each thread holds its own copy of the types that it uses, and few trees are wider than this.
const MOST_USUAL_THREADS: NonZero<usize> = NonZero::new(3).expect("not zero");

/// Files that only Nockchain's own tree has.
const NOCKCHAIN_KEYS: [&str; 2] = ["/common/hoon.hoon", "/common/zeke.hoon"];

/// Where a toolchain comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// This checkout's hoonc, whose bytes the artifacts then are.
    Checkout(Checkout),
    /// fletch's own small standard library.
    BuiltIn,
}

impl Origin {
    /// The checkout that [`Checkout::find`] gives. With none it is the built-in toolchain, unless
    /// `tree` is Nockchain's.
    pub fn find(named: Option<&Path>, entry: &Path, tree: &Directory) -> Result<Origin, Error> {
        match Checkout::find(named, entry) {
            Err(Error::NoCheckout) => {
                match NOCKCHAIN_KEYS
                    .map(|key| tree.path(key))
                    .iter()
                    .find(|it| it.is_symlink() || it.exists())
                {
                    Some(sign) => Err(Error::invalid(
                        sign,
                        format!("this is Nockchain's tree, so {}", Error::NoCheckout),
                    )),
                    None => Ok(Origin::BuiltIn),
                }
            }
            found => found.map(Origin::Checkout),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Checkout(checkout) => {
                write!(f, "Nockchain's, from {}", checkout.root().display())
            }
            Origin::BuiltIn => write!(f, "built-in"),
        }
    }
}

/// Who hears of a build while it runs, from any of its threads.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// The build is about to run Nock, which `interrupter` can end.
    fn uses(&self, interrupter: Interrupter) {}
    /// The build has moved on.
    fn progress(&self, progress: Progress) {}
}

impl Observer for () {}

/// The native compiler.
///
/// ```
/// use fletch::{Compiler, Directory, Mode, Origin};
///
/// let compiler = Compiler::default();
/// let toolchain = compiler.toolchain(&Origin::BuiltIn, None)?;
/// let tree = Directory::open("examples".as_ref())?;
/// let entry = tree.entry("examples/primes.hoon".as_ref(), None)?;
/// let artifacts = compiler.build(&toolchain, &tree, &[entry], Mode::Arbitrary)?;
/// assert_eq!(artifacts[0].inputs, ["/primes.hoon"]);
/// # Ok::<(), fletch::Error>(())
/// ```
pub struct Compiler<'a> {
    /// For each thread's VM. Its switches also name the compiler's caches.
    pub settings: Settings,
    /// Where toolchains and earlier results are kept. By default, nowhere.
    pub cache: Option<&'a Cache>,
    /// The most threads to compile on.
    pub threads: NonZero<usize>,
    /// Whether formulas carry the places of their source, as hoonc's do.
    pub debug: bool,
    /// Who hears of the build.
    pub observer: &'a dyn Observer,
}

impl Default for Compiler<'_> {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let threads = cores.min(MOST_USUAL_THREADS);
        Compiler { settings: Settings::default(), cache: None, threads, debug: true, observer: &() }
    }
}

impl Compiler<'_> {
    /// The toolchain of `origin`, with its own prelude or with the one in the file `prelude`.
    pub fn toolchain(&self, origin: &Origin, prelude: Option<&Path>) -> Result<Toolchain, Error> {
        let builder = self.builder();
        let toolchain = match origin {
            Origin::BuiltIn => builder.built_in_toolchain()?,
            Origin::Checkout(checkout) => {
                let [compiler, prewarm] = checkout.toolchain_files().map(|path| files::read(&path));
                let key = Key::new("checkout", &[&compiler?, &prewarm?]);
                builder.toolchain(key, || self.derive(checkout))?
            }
        };
        let Some(path) = prelude else { return Ok(toolchain) };
        Ok(builder.with_prelude(&toolchain, &path.display().to_string(), &files::read(path)?)?)
    }

    /// The artifact of each of `entries`, which import from `tree`.
    pub fn build(
        &self,
        toolchain: &Toolchain,
        tree: &dyn Tree,
        entries: &[Entry],
        mode: Mode,
    ) -> Result<Vec<Artifact>, Error> {
        Ok(self.builder().build(toolchain, tree, entries, mode)?)
    }

    /// Builds the file `entry` with the toolchain of `origin`: a kernel in [`Mode::Standard`], or a
    /// trap in [`Mode::Arbitrary`]. It imports from the nearest directory above it that is named
    /// `hoon`, or else from its own.
    pub fn program(
        &self,
        origin: &Origin,
        entry: impl AsRef<Path>,
        mode: Mode,
    ) -> Result<Program, Error> {
        let path = entry.as_ref();
        let tree = Directory::around(path);
        let entries = [tree.entry(path, None)?];
        let mut artifacts = self.build(&self.toolchain(origin, None)?, &tree, &entries, mode)?;
        Ok(Program::from_jam(path, artifacts.swap_remove(0).jam))
    }

    pub(crate) fn builder(&self) -> Builder<'_> {
        let Compiler { cache, threads, debug, .. } = *self;
        Builder { host: self, cache, threads, debug, disabled: &self.settings.disabled }
    }

    /// Runs the checkout's hoonc on a small tree, and reads its toolchain off what that makes.
    fn derive(&self, checkout: &Checkout) -> Result<Toolchain, Error> {
        let [entry, others @ ..] = SAMPLE_TREE.map(|(key, text)| (key.into(), text.into()));
        let sources = Sources { entry_key: entry.0, entry: entry.1, others: others.into() };
        let mut vm = Vm::new(Config { console: Box::new(()), ..self.settings.config() })?;
        self.observer.uses(vm.interrupter());
        let mut hoonc = Hoonc::boot(&mut vm, checkout, Prelude::Prewarmed)?;
        let jams = [Mode::Standard, Mode::Arbitrary].map(|mode| hoonc.build(&sources, mode));
        let [standard, arbitrary] =
            jams.map(|jam| crate::program::cue(vm.heap(), &checkout.compiler(), &jam?));
        Toolchain::from_samples(vm.heap(), standard?, arbitrary?)?.ok_or_else(|| {
            let problem = "its artifacts have a shape that only `fletch hoonc` can build";
            Error::invalid(&checkout.compiler(), problem)
        })
    }
}

/// For the language server. A builder leads to a `Vm`, so this library exports no way to name one.
#[doc(hidden)]
impl<'a> From<&'a Compiler<'_>> for Builder<'a> {
    fn from(compiler: &'a Compiler) -> Builder<'a> {
        compiler.builder()
    }
}

#[doc(hidden)]
impl Host for Compiler<'_> {
    fn vm(&self) -> Result<Vm, SetupError> {
        Vm::new(self.settings.config()).inspect(|vm| self.observer.uses(vm.interrupter()))
    }

    fn trace(&self, vm: &mut Vm, failure: Failure) -> Vec<String> {
        let trace = Crash::explain(vm, failure).trace.to_string();
        trace.trim_start().lines().map(|line| line.trim_start().into()).collect()
    }

    fn progress(&self, progress: Progress) {
        self.observer.progress(progress);
    }
}
