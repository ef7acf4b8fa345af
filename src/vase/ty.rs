//! Types.

use std::fmt;

use fletch_compiler::diagnostic::visible_names;
use fletch_compiler::print;
use fletch_noun::Noun;

use super::desk::Desk;
use super::memory::Held;
use super::{Access, Hoon, IntoSyntax, Syntax, Tank, Vase};
use crate::{Error, Value};

/// A `$type`: a set of nouns, with the names of their parts.
///
/// ```
/// let hoon = fletch::Hoon::built_in()?;
/// let (numbers, pair) = (hoon.mold("(list @ud)")?, hoon.eval("[a=1 b=~]")?);
/// assert_eq!(pair.ty().skol()?.ram()?, "[a=@ud b=%~]");
/// assert!(numbers.nest(pair.ty())? && !pair.ty().nest(&numbers)?);
///
/// let (product, formula) = pair.ty().mint("+(a)")?;
/// assert_eq!((product.to_string(), formula.to_string()), ("@".into(), "[4 0 2]".into()));
/// # Ok::<(), fletch::Error>(())
/// ```
#[derive(Clone)]
pub struct Type {
    pub(super) hoon: Hoon,
    /// It is interned.
    pub(super) noun: Held,
}

impl Hoon {
    /// The type that `make` gives.
    pub(super) fn ty(
        &self,
        make: impl FnOnce(&mut Desk) -> Result<Noun, Error> + Send + 'static,
    ) -> Result<Type, Error> {
        let noun = self.call(|desk| make(desk).map(|ty| desk.hold(ty)))?;
        Ok(Type { hoon: self.clone(), noun })
    }
}

impl Type {
    /// `+mint`: the type and the formula of `code`, for a subject of this type.
    pub fn mint(&self, code: impl IntoSyntax) -> Result<(Type, Value), Error> {
        let (ty, formula) = self.compile(&code.into_syntax(&self.hoon)?)?;
        Ok((ty, self.hoon.export(&formula)?))
    }

    /// The type of `code`, which is checked but not run.
    pub fn type_of(&self, code: impl IntoSyntax) -> Result<Type, Error> {
        Ok(self.compile(&code.into_syntax(&self.hoon)?)?.0)
    }

    fn compile(&self, code: &Syntax) -> Result<(Type, Held), Error> {
        let (subject, code) = (self.noun.clone(), code.clone());
        self.hoon.call(move |desk| {
            let [ty, formula] = desk.mint(subject.get(), code.tree.get(), Some(&code.text))?;
            Ok((Type { hoon: code.hoon, noun: desk.hold(ty) }, desk.hold(formula)))
        })
    }

    /// The type that `spec` names, with the molds of a subject of this type.
    pub fn mold(&self, spec: &str) -> Result<Type, Error> {
        self.type_of(format!("^*  {spec}"))
    }

    /// `+nest`: whether every value of type `other` is one of this type.
    pub fn nest(&self, other: &Type) -> Result<bool, Error> {
        self.hoon.require_same(&other.hoon)?;
        let (need, have) = (self.noun.clone(), other.noun.clone());
        self.hoon.call(move |desk| desk.ask(|ut| ut.nest(need.get(), have.get())))
    }

    /// The same, where the answer no is an error that compares the two.
    pub(super) fn require_nest(&self, other: &Type) -> Result<(), Error> {
        self.hoon.require_same(&other.hoon)?;
        let (need, have) = (self.noun.clone(), other.noun.clone());
        self.hoon.call(move |desk| desk.require_nest(need.get(), have.get()))
    }

    /// `+slab`: whether a value of this type has a leg or an arm called `name`, that allows `access`.
    pub fn slab(&self, access: Access, name: &str) -> Result<bool, Error> {
        let (ty, name) = (self.noun.clone(), name.to_owned());
        self.hoon.call(move |desk| desk.ask(|ut| ut.has_limb(ty.get(), access, &name)))
    }

    /// `+sloe`: the names of a core's own arms. Any other type has none.
    pub fn sloe(&self) -> Result<Vec<String>, Error> {
        self.terms(|desk, ty| desk.ask(|ut| ut.arm_names(ty)))
    }

    /// The faces and arms that a wing can start with in a subject of this type, nearest first.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        self.terms(|desk, ty| desk.ask(|ut| Ok(visible_names(ut, ty))))
    }

    fn terms(
        &self,
        find: fn(&mut Desk, Noun) -> Result<Vec<Noun>, Error>,
    ) -> Result<Vec<String>, Error> {
        let ty = self.noun.clone();
        self.hoon.call(move |desk| {
            let (store, terms) = (desk.store(), find(desk, ty.get())?);
            let words = terms.into_iter().filter_map(|term| store.words(term));
            Ok(words.map(|words| String::from_utf8_lossy(words.bytes()).into_owned()).collect())
        })
    }

    /// `+skol`: the type as a tank. `Display` writes it on one line.
    pub fn skol(&self) -> Result<Tank, Error> {
        let ty = self.noun.clone();
        self.hoon.tank(move |ut, prelude| print::skol(ut, prelude, ty.get()))
    }

    /// A vase of this type. As in Hoon, nothing checks that `value` is of it.
    pub fn vase(&self, value: impl Into<Value>) -> Result<Vase, Error> {
        let (ty, value) = (self.noun.clone(), value.into());
        self.hoon.vase(move |desk| Ok([ty.get(), desk.import(&value)?]))
    }

    /// The type as a noun. Most types hold that of the standard library, which is copied once and
    /// then shared.
    pub fn to_value(&self) -> Result<Value, Error> {
        self.hoon.export(&self.noun)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::tank::display(self.skol(), f)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
