//! A session, and the ways to start from text or from a file.

use std::sync::Arc;

use fletch_compiler::Problem;
use fletch_compiler::ty::NOUN;
use fletch_vm::Stats;

use super::desk::Desk;
use super::memory::Held;
use super::syntax::Text;
use super::thread::Link;
use super::{IntoSyntax, Syntax, Type, Vase};
use crate::{Compiler, Entry, Error, Origin, Toolchain, Tree, Value};

/// A session in which Hoon is compiled and run, with no file and no other process.
///
/// Every [`Vase`] and [`Type`] belongs to one session, and keeps it alive. They may be cloned, kept
/// for as long as you like, and used from any thread; the session does one call at a time. It frees
/// whatever no handle holds, compiled code included. After an error it is as good as before.
///
/// ```
/// let hoon = fletch::Hoon::built_in()?;
/// assert_eq!(hoon.eval("(gulf 1 3)")?.text()?, "~[1 2 3]");
///
/// let square = hoon.eval("|=(n=@ud (mul n n))")?;
/// assert_eq!(square.slym(12u64)?.to::<u64>()?, 144);
///
/// let error = hoon.eval("(add 1 [2 3])").unwrap_err();
/// assert!(error.to_string().starts_with("error[nest-fail]"));
/// # Ok::<(), fletch::Error>(())
/// ```
#[derive(Clone)]
pub struct Hoon(Arc<Link>);

impl Hoon {
    /// A session with the built-in standard library.
    pub fn built_in() -> Result<Hoon, Error> {
        let compiler = Compiler::default();
        Hoon::new(&compiler, compiler.toolchain(&Origin::BuiltIn, None)?)
    }

    /// A session with the standard library of `toolchain`. It keeps the settings, cache and threads
    /// of `compiler`, but not its observer.
    ///
    /// ```no_run
    /// use fletch::{Checkout, Compiler, Hoon, Origin};
    ///
    /// let compiler = Compiler::default();
    /// let origin = Origin::Checkout(Checkout::open("nockchain".as_ref())?);
    /// let hoon = Hoon::new(&compiler, compiler.toolchain(&origin, None)?)?;
    /// assert_eq!(hoon.eval("(scot %p 0)")?.text()?, "~.~zod");
    /// # Ok::<(), fletch::Error>(())
    /// ```
    pub fn new(compiler: &Compiler, toolchain: Toolchain) -> Result<Hoon, Error> {
        Ok(Hoon(Arc::new(Link::start(compiler, toolchain)?)))
    }

    /// The standard library, which is the usual subject.
    pub fn prelude(&self) -> Result<Vase, Error> {
        self.vase(|desk| Ok(desk.session.prelude))
    }

    /// The product of `code`, with the standard library as its subject.
    pub fn eval(&self, code: impl IntoSyntax) -> Result<Vase, Error> {
        self.prelude()?.slap(code)
    }

    /// The type that `spec` names in the standard library, such as `(list @ud)`.
    pub fn mold(&self, spec: &str) -> Result<Type, Error> {
        self.prelude()?.ty().mold(spec)
    }

    /// `+ream`: parses one expression.
    pub fn ream(&self, text: &str) -> Result<Syntax, Error> {
        self.rain("", text)
    }

    /// `+rain`: the same, for text at a path such as `/lib/a`. Errors and traces call it that.
    pub fn rain(&self, path: &str, text: &str) -> Result<Syntax, Error> {
        let text = Arc::new(Text::new(path, text));
        let (hoon, source) = (self.clone(), text.clone());
        self.call(move |desk| match source.parse(desk.store()) {
            Ok(tree) => Ok(Syntax { hoon, tree: desk.hold(tree), text }),
            Err(failure) => Err(desk.explain(&failure, Some(&source))),
        })
    }

    /// Whether `lines` are the start of an expression that needs more lines.
    ///
    /// ```
    /// let hoon = fletch::Hoon::built_in()?;
    /// assert!(hoon.is_unfinished("%+  add  1")?);
    /// assert!(!hoon.is_unfinished("%+  add  1\n2")? && !hoon.is_unfinished("(add 1")?);
    /// # Ok::<(), fletch::Error>(())
    /// ```
    pub fn is_unfinished(&self, lines: &str) -> Result<bool, Error> {
        let text = Text::new("", &format!("{lines}\n"));
        let last = lines.split('\n').count() as u64;
        self.call(move |desk| {
            let is_at_end =
                |problem: &Problem| matches!(*problem, Problem::Syntax { line, .. } if line > last);
            Ok(text.parse(desk.store()).is_err_and(|failure| is_at_end(failure.problem())))
        })
    }

    /// `+make`: the formula of `code`, for a subject of which nothing is known.
    ///
    /// ```
    /// let formula = fletch::Hoon::built_in()?.make("[+3 +2]")?;
    /// assert_eq!(formula.to_string(), "[[0 3] 0 2]");
    /// # Ok::<(), fletch::Error>(())
    /// ```
    pub fn make(&self, code: impl IntoSyntax) -> Result<Value, Error> {
        Ok(self.ty(|_| Ok(NOUN))?.mint(code)?.1)
    }

    /// The product of the file `entry`, which imports from `tree` as in a build. A file that the
    /// session or the cache has compiled is not compiled again.
    ///
    /// ```
    /// let tree = fletch::Directory::open("examples".as_ref())?;
    /// let entry = tree.entry("examples/primes.hoon".as_ref(), None)?;
    /// let primes = fletch::Hoon::built_in()?.load(&tree, &entry)?;
    /// assert_eq!(primes.slym(10u64)?.to::<Vec<u64>>()?, [2, 3, 5, 7]);
    /// # Ok::<(), fletch::Error>(())
    /// ```
    pub fn load(&self, tree: &dyn Tree, entry: &Entry) -> Result<Vase, Error> {
        let shared = &self.0.shared;
        let plan = shared.compiler().builder().plan(&shared.toolchain, tree, entry)?;
        self.vase(move |desk| {
            let file = desk.load(&plan)?;
            Ok([file.ty, desk.run(file.subject, file.formula, None)?])
        })
    }

    /// The type that `noun` is, as [`Type::to_value`] or a running program's `!>` gives it. Only its
    /// top is checked here; a fault further in fails whatever comes to it.
    pub fn type_from(&self, noun: &Value) -> Result<Type, Error> {
        let noun = noun.clone();
        self.ty(move |desk| {
            let ty = desk.intern(&noun)?;
            desk.ask(|ut| ut.store().view::<fletch_compiler::ty::Type>(ty)).map(|_| ty)
        })
    }

    /// The vase that `noun` is: a cell of a type and a value.
    pub fn vase_from(&self, noun: &Value) -> Result<Vase, Error> {
        let (ty, value): (&Value, &Value) = noun.to()?;
        self.type_from(ty)?.vase(value)
    }

    /// Makes the call that is in progress, on whichever thread, fail with
    /// [`Fault::Interrupted`](crate::Fault::Interrupted). With none, it does nothing.
    pub fn interrupt(&self) {
        self.0.shared.interrupt();
    }

    /// Runs `work`, and gives the first 1 MiB of what the session printed meanwhile, by `~&` for
    /// one. At other times that goes to standard error.
    pub fn capture<T>(&self, work: impl FnOnce() -> T) -> (T, String) {
        let outer = self.0.shared.capture(Some(String::new()));
        (work(), self.0.shared.capture(outer).unwrap_or_default())
    }

    /// What the session's present VM has done.
    pub fn stats(&self) -> Result<Stats, Error> {
        self.call(|desk| Ok(desk.session.ut.vm().stats()))
    }

    /// How often the session has moved to a fresh VM, to be rid of the code that it has compiled.
    pub fn renewals(&self) -> Result<u64, Error> {
        self.call(|desk| Ok(desk.records.renewals))
    }

    pub(super) fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Desk) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.0.call(work)
    }

    pub(super) fn export(&self, held: &Held) -> Result<Value, Error> {
        let held = held.clone();
        self.call(move |desk| Ok(desk.export(held.get())))
    }

    pub(super) fn require_same(&self, other: &Hoon) -> Result<(), Error> {
        Arc::ptr_eq(&self.0, &other.0).then_some(()).ok_or(Error::OtherSession)
    }
}
