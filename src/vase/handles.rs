//! Vases, and the traps that give them.

use std::fmt;

use fletch_compiler::print;
use fletch_noun::Noun;

use super::desk::Desk;
use super::memory::Held;
use super::{Hoon, IntoSyntax, Syntax, Tank, Type};
use crate::{Error, FromValue, ShapeError, Value};

/// A value with its type. A clone shares both.
///
/// ```
/// let hoon = fletch::Hoon::built_in()?;
/// let library = hoon.eval("|%  ++  twice  |=(n=@ud ^-(@ud (mul 2 n)))  --")?;
/// let subject = hoon.eval("limit=3")?.slop(&library)?;
///
/// let doubled = subject.slap("(turn (gulf 1 limit) twice)")?;
/// assert_eq!(doubled.text()?, "~[2 4 6]");
/// assert_eq!(doubled.extract::<Vec<u64>>(&hoon.mold("(list @ud)")?)?, [2, 4, 6]);
/// assert!(doubled.extract::<String>(&hoon.mold("@t")?).is_err());
///
/// let twice = library.slap("twice")?;
/// assert_eq!(twice.slam(&hoon.eval("1.000")?)?.text()?, "2.000");
/// assert!(twice.slam(&hoon.eval("'text'")?).is_err());
/// # Ok::<(), fletch::Error>(())
/// ```
#[derive(Clone)]
pub struct Vase {
    ty: Type,
    value: Held,
}

impl Hoon {
    /// The vase of the interned type and the value that `make` gives.
    pub(super) fn vase(
        &self,
        make: impl FnOnce(&mut Desk) -> Result<[Noun; 2], Error> + Send + 'static,
    ) -> Result<Vase, Error> {
        let parts = self.call(|desk| Ok(make(desk)?.map(|noun| desk.hold(noun))))?;
        Ok(Vase::from_parts(self, parts))
    }
}

impl Vase {
    fn from_parts(hoon: &Hoon, [noun, value]: [Held; 2]) -> Vase {
        Vase { ty: Type { hoon: hoon.clone(), noun }, value }
    }

    /// The vase that `make` gives for this one's type and value.
    fn map(
        &self,
        make: impl FnOnce(&mut Desk, [Noun; 2]) -> Result<[Noun; 2], Error> + Send + 'static,
    ) -> Result<Vase, Error> {
        let this = self.clone();
        self.hoon().vase(move |desk| make(desk, this.nouns()))
    }

    fn nouns(&self) -> [Noun; 2] {
        [self.ty.noun.get(), self.value.get()]
    }

    /// The session that it belongs to.
    pub fn hoon(&self) -> &Hoon {
        &self.ty.hoon
    }

    /// Its type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// A copy of its value.
    pub fn value(&self) -> Result<Value, Error> {
        self.hoon().export(&self.value)
    }

    /// Its value as a `T`, if it has that shape, whatever its type.
    pub fn to<T: for<'a> FromValue<'a>>(&self) -> Result<T, Error> {
        Ok(self.value()?.to()?)
    }

    /// `!<`: the same, but only if its type nests in `ty`.
    pub fn extract<T: for<'a> FromValue<'a>>(&self, ty: &Type) -> Result<T, Error> {
        ty.require_nest(&self.ty).and_then(|()| self.to())
    }

    /// The cell of its type and its value, which is a `$vase` to a running program.
    pub fn to_value(&self) -> Result<Value, Error> {
        Ok(Value::cell(self.ty.to_value()?, self.value()?))
    }

    /// `+slap`: the product of `code`, with this as its subject.
    pub fn slap(&self, code: impl IntoSyntax) -> Result<Vase, Error> {
        let Syntax { tree, text, .. } = code.into_syntax(self.hoon())?;
        self.map(move |desk, [subject, value]| {
            let [ty, formula] = desk.mint(subject, tree.get(), Some(&text))?;
            Ok([ty, desk.run(value, formula, Some((subject, &text)))?])
        })
    }

    /// The product of the arm, or the leg, that is called `name`.
    pub fn limb(&self, name: &str) -> Result<Vase, Error> {
        let name = name.to_owned();
        self.map(move |desk, vase| desk.limb(vase, &name))
    }

    /// `+slop`: the cell of this and `tail`.
    pub fn slop(&self, tail: &Vase) -> Result<Vase, Error> {
        self.pair(tail, |_, pair| Ok(pair))
    }

    /// `+slam`: the product of this gate on `sample`, whose type must fit.
    pub fn slam(&self, sample: &Vase) -> Result<Vase, Error> {
        self.pair(sample, |desk, [subject, value]| {
            let call = desk.store().noun(("cnsg", [""], ("", 2), [("", 3)]));
            let [ty, _] = desk.mint(subject, call, None)?;
            let slum = desk.store().noun((9, 2, 10, (6, 0, 3), (0, 2)));
            Ok([ty, desk.run(value, slum, None)?])
        })
    }

    fn pair(
        &self,
        tail: &Vase,
        then: fn(&mut Desk, [Noun; 2]) -> Result<[Noun; 2], Error>,
    ) -> Result<Vase, Error> {
        let tail = self.hoon().require_same(tail.hoon()).map(|()| tail.clone())?;
        self.map(move |desk, [head_type, head]| {
            let [tail_type, tail] = tail.nouns();
            let ty = desk.ask(|ut| Ok(ut.store().noun(("cell", head_type, tail_type))))?;
            then(desk, [ty, desk.heap().cons(head, tail)?])
        })
    }

    /// `+slym`: the product of this gate on `sample`, which is taken to be of the right type.
    pub fn slym(&self, sample: impl Into<Value>) -> Result<Vase, Error> {
        let sample = sample.into();
        self.map(move |desk, [ty, gate]| {
            let (heap, sample) = (desk.heap(), desk.import(&sample)?);
            let [battery, _, context] =
                heap.fields(gate).ok_or(ShapeError { expected: "a gate" })?;
            desk.limb([ty, heap.tuple(&[battery, sample, context])?], "")
        })
    }

    /// `+slew`: the part at `axis`, if the value has one.
    ///
    /// ```
    /// let triple = fletch::Hoon::built_in()?.eval("[1 'two' 0x3]")?;
    /// assert_eq!(triple.slew(7)?.unwrap().text()?, "0x3");
    /// assert!(triple.slew(4)?.is_none());
    /// # Ok::<(), fletch::Error>(())
    /// ```
    pub fn slew(&self, axis: u64) -> Result<Option<Vase>, Error> {
        let this = self.clone();
        self.hoon().call(move |desk| {
            let ([ty, value], axis) = (this.nouns(), desk.store().noun(axis));
            let Some(part) = desk.heap().slot(value, axis) else { return Ok(None) };
            let ty = desk.ask(|ut| ut.part(ty, axis))?;
            Ok(Some(Vase::from_parts(this.hoon(), [desk.hold(ty), desk.hold(part)])))
        })
    }

    /// `+swat`: compiles `code` now, and leaves it to be run later with this as its subject.
    pub fn swat(&self, code: impl IntoSyntax) -> Result<Trap, Error> {
        Trap { subject: self.clone(), steps: Vec::new(), ty: self.ty.clone() }.swat(code)
    }

    /// `+sell`: the value as a tank, in the form that its type gives it.
    pub fn sell(&self) -> Result<Tank, Error> {
        let (ty, value) = (self.ty.noun.clone(), self.value.clone());
        self.hoon().tank(move |ut, prelude| print::sell(ut, prelude, ty.get(), value.get()))
    }

    /// `+text`: the same on one line, which is also what `Display` writes. Past about 1 MiB it is
    /// cut short with `...`.
    pub fn text(&self) -> Result<String, Error> {
        self.sell()?.ram()
    }

    /// The tanks of a `$tang`. It is an error if the type is not that.
    pub fn tang(&self) -> Result<Vec<Tank>, Error> {
        let this = self.clone();
        self.hoon().call(move |desk| {
            let mold = desk.store().noun(("kttr", "like", ["tang"], ()));
            let [tang, _] = desk.mint(desk.session.prelude[0], mold, None)?;
            desk.require_nest(tang, this.ty.noun.get())?;
            let tanks = desk.heap().items(this.value.get());
            Ok(tanks
                .map(|tank| Tank { hoon: this.hoon().clone(), noun: desk.hold(tank) })
                .collect())
        })
    }
}

impl Desk<'_> {
    fn limb(&mut self, [subject, value]: [Noun; 2], name: &str) -> Result<[Noun; 2], Error> {
        let [ty, formula] = self.mint(subject, self.store().noun(("limb", name)), None)?;
        Ok([ty, self.run(value, formula, None)?])
    }
}

impl fmt::Display for Vase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::tank::display(self.sell(), f)
    }
}

impl fmt::Debug for Vase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A `(trap vase)`: code that has been compiled, and has yet to be run.
///
/// ```
/// let hoon = fletch::Hoon::built_in()?;
/// let trap = hoon.prelude()?.swat("a=(dec 0)")?.swat("[a a]")?;
/// assert_eq!(trap.ty().to_string(), "[@ @]");
/// assert!(matches!(trap.kick(), Err(fletch::Error::Crash(_))));
/// # Ok::<(), fletch::Error>(())
/// ```
#[derive(Clone)]
pub struct Trap {
    subject: Vase,
    steps: Vec<Syntax>,
    ty: Type,
}

impl Trap {
    /// The type of the vase that it will give.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// `+swat`: a trap for `code`, with this one's product as its subject.
    pub fn swat(&self, code: impl IntoSyntax) -> Result<Trap, Error> {
        let code = code.into_syntax(&self.ty.hoon)?;
        let steps = self.steps.iter().cloned().chain([code.clone()]).collect();
        Ok(Trap { subject: self.subject.clone(), steps, ty: self.ty.type_of(&code)? })
    }

    /// Runs it.
    pub fn kick(&self) -> Result<Vase, Error> {
        self.steps.iter().try_fold(self.subject.clone(), |subject, code| subject.slap(code))
    }
}
