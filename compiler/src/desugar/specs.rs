//! `+ax`: a spec's example, its mold and its name.

use std::cell::RefCell;

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use super::cores::one_chapter;
use super::spore::default_value;
use super::wings::wing_name;
use super::{
    BUC, CRASH, NULL, axis_limb, change_values, name, reel, reel_onto_last, slot, turn, weld,
};
use crate::ast::Spec;
use crate::{IntoNoun, Problem, Result, Store};

/// `+example:ax`: an expression for the default value of `spec`, with its type.
pub fn example(store: &Store, spec: Noun) -> Result {
    Expansion::new(store, &RefCell::default()).example(spec)
}

/// `+factory:ax`: an expression for the gate that normalizes a noun to `spec`.
pub fn factory(store: &Store, spec: Noun) -> Result {
    Expansion::new(store, &RefCell::default()).factory(spec)
}

/// `+autoname:ax`: the face that `=spec` gives, if any.
pub fn autoname(store: &Store, mut spec: Noun) -> Result<Option<Noun>> {
    use Spec::*;
    loop {
        spec = match store.view(spec)? {
            Base(base) => {
                return Ok(store
                    .tail(base)
                    .map(|aura| if aura == BUC { Noun::term("atom") } else { aura }));
            }
            Leaf(name, _) | Loop(name) => return Ok(Some(name)),
            Like(wing, _) => return wing_name(store, wing),
            Make(hoon, _) | Bccb(hoon) | Bcmc(hoon) => return name(store, hoon),
            Bcdt(..) | Bcfs(..) | Bctc(..) | Bczp(..) => return Ok(None),
            Bccl(specs) | Bccn(specs) | Bcwt(specs) => store.parts::<2>(specs)?[0],
            Bcbc(first, _) | Bcbr(first, _) | Bchp(first, _) | Bcpm(first, _) => first,
            Dbug(_, inner) | Gist(_, inner) | Made(_, inner) | Name(_, inner) | Over(_, inner) => {
                inner
            }
            Bcgl(_, last) | Bcgr(_, last) | Bckt(_, last) | Bcpt(_, last) => last,
            Bcls(_, inner) | Bcsg(_, inner) | Bcts(_, inner) => inner,
        }
    }
}

/// Examples by `[depth, home, spec]`.
type Examples = RefCell<FxHashMap<[Noun; 3], Noun>>;

/// What `+ax` carries down through a spec.
#[derive(Clone, Copy)]
pub(super) struct Expansion<'a> {
    pub store: &'a Store,
    options: &'a Examples,
    /// The axis of the original subject, under whatever has been pushed.
    depth: Noun,
    /// The wing, within that, at which the spec's expressions are read.
    home: Noun,
    /// The list of spots that are yet to be attached, innermost first.
    spots: Noun,
    /// The note that is yet to be attached.
    note: Option<Noun>,
    /// The default value that a `$~` has set.
    pub default: Option<Noun>,
}

impl<'a> Expansion<'a> {
    fn new(store: &'a Store, options: &'a Examples) -> Self {
        let (depth, home, spots) = (Noun::direct(1), Noun::ZERO, Noun::ZERO);
        Expansion { store, options, depth, home, spots, note: None, default: None }
    }

    /// `+clear`
    pub fn clear(self) -> Self {
        Expansion { spots: Noun::ZERO, note: None, default: None, ..self }
    }

    /// `+descend`
    pub fn descend(self, axis: u64) -> Result<Self> {
        Ok(Expansion { depth: self.store.peg(Noun::direct(axis), self.depth)?, ..self })
    }

    /// The same, inside `$~(default spec)`.
    pub fn with_default(self, default: Noun, spec: Noun) -> Self {
        Expansion { default: Some(self.store.noun(("kthp", spec, default))), ..self }
    }

    /// Takes in the annotations around `spec`, and gives what is inside them.
    pub fn annotated(mut self, mut spec: Noun) -> Result<(Self, Noun)> {
        let store = self.store;
        store.check()?;
        loop {
            let view = store.view(spec)?;
            match view {
                Spec::Dbug(spot, inner) => {
                    (self.spots, spec) = (store.cons(spot, self.spots), inner)
                }
                Spec::Gist(help, inner) => (self.note, spec) = (Some(help), inner),
                Spec::Name(name, inner) => {
                    (self.note, spec) = (Some(store.noun(("made", name, ()))), inner)
                }
                Spec::Made(origin, inner) => {
                    let [name, arguments] = store.parts(origin)?;
                    let wings = turn(store, arguments, |argument| Ok([argument]))?;
                    (self.note, spec) = (Some(store.noun(("made", name, Some(wings)))), inner);
                }
                Spec::Over(wing, inner) => (self.home, spec) = (wing, inner),
                _ => return Ok((self, spec)),
            }
        }
    }

    /// `+home`: `hoon`, against the subject that the spec was written for.
    pub fn at_home(self, hoon: impl IntoNoun) -> Noun {
        let store = self.store;
        let wing = match self.depth.as_direct() {
            Some(1) => self.home,
            _ => weld(store, self.home, [axis_limb(self.depth)]),
        };
        if wing == Noun::ZERO {
            store.noun(hoon)
        } else {
            store.noun(("tsgr", ("wing", wing), hoon))
        }
    }

    /// `+decorate`
    pub fn decorate(self, hoon: impl IntoNoun) -> Result {
        let store = self.store;
        let hoon =
            reel(store, self.spots, hoon, |spot, body| Ok(store.noun(("dbug", spot, body))))?;
        Ok(self.note.map_or(hoon, |note| store.noun(("note", note, hoon))))
    }

    /// `+spore`: the default value, with no type.
    fn spore(self, spec: Noun) -> Result {
        let value = self.default.map_or_else(|| default_value(self.store, spec), Ok)?;
        Ok(self.store.noun(("ktls", ("bust", "noun"), self.decorate(self.at_home(value))?)))
    }

    /// `+example`
    pub fn example(self, spec: Noun) -> Result {
        let (this, spec) = self.annotated(spec)?;
        let (store, plain) = (this.store, this.clear());
        match store.view(spec)? {
            Spec::Base(base) => this.decorate(base_example(store, base)?),
            Spec::Leaf(aura, atom) => this.decorate(("rock", aura, atom)),
            Spec::Loop(name) => Ok(store.noun(("limb", name))),
            view @ (Spec::Like(..) | Spec::Make(..) | Spec::Bcmc(_)) => {
                this.decorate(this.at_home(("tsgl", ("limb", BUC), named_mold(store, view)?)))
            }
            Spec::Bccb(hoon) => this.decorate(this.at_home(hoon)),
            Spec::Bccl(specs) => {
                let field = |spec| plain.example(spec);
                let tuple = reel_onto_last(store, specs, field, |spec, rest| {
                    Ok(store.cons(field(spec)?, rest))
                })?;
                this.decorate(tuple.ok_or(Problem::Malformed)?)
            }
            Spec::Bchp(sample, product) => this.decorate(this.function(sample, product)?),
            Spec::Bcsg(default, spec) => {
                Ok(store.noun(("ktls", this.example(spec)?, this.at_home(default))))
            }
            Spec::Bcls(stud, spec) => this.decorate(("note", ("know", stud), this.example(spec)?)),
            Spec::Bcts(skin, spec) => this.decorate(("ktts", skin, plain.example(spec)?)),
            Spec::Bcdt(payload, arms) => this.interface(None, payload, arms),
            Spec::Bcfs(payload, arms) => this.interface(Some("ktbr"), payload, arms),
            Spec::Bczp(payload, arms) => this.interface(Some("ktwt"), payload, arms),
            Spec::Bctc(payload, arms) => this.interface(Some("ktpm"), payload, arms),
            _ => Ok(store.noun((
                "tsls",
                this.spore(spec)?,
                this.descend(3)?.normalize(spec, Noun::direct(2))?,
            ))),
        }
    }

    /// The example of one option of a union. An option is expanded both to test for it and to
    /// build it, so without this table nested unions would take exponential time.
    pub fn option_example(self, spec: Noun) -> Result {
        let key = [self.depth, self.home, spec];
        if let Some(&known) = self.options.borrow().get(&key) {
            return Ok(known);
        }
        let example = self.clear().example(spec)?;
        self.options.borrow_mut().insert(key, example);
        Ok(example)
    }

    /// `+factory`
    fn factory(mut self, mut spec: Noun) -> Result {
        let store = self.store;
        loop {
            match store.view(spec)? {
                Spec::Dbug(spot, inner) => {
                    (self.spots, spec) = (store.cons(spot, self.spots), inner)
                }
                Spec::Bcsg(default, inner) => {
                    (self, spec) = (self.with_default(default, inner), inner)
                }
                view @ (Spec::Bcmc(_) | Spec::Like(..) | Spec::Loop(_) | Spec::Make(..))
                    if self.default.is_none() =>
                {
                    return self.decorate(self.at_home(named_mold(store, view)?));
                }
                _ => break,
            }
        }
        let product = self.descend(7)?.normalize(spec, Noun::direct(6))?;
        // Comparing the product with the sample lets a runtime share their memory.
        let body = ("tsls", product, ("tsls", ("dtts", slot(14), slot(2)), slot(6)));
        Ok(store.noun(("brcl", ("ktsg", self.spore(spec)?), body)))
    }

    /// `+function`: an iron gate.
    pub fn function(self, sample: Noun, product: Noun) -> Result {
        let context = (self.clear().example(sample)?, self.clear().example(product)?);
        Ok(self.store.noun(("tsgr", context, ("ktbr", ("brcl", slot(2), slot(15))))))
    }

    /// `+interface`, at home and decorated. A core that is not gold has the rune for its variance.
    fn interface(self, variance: Option<&str>, payload: Noun, arms: Noun) -> Result {
        let (store, plain) = (self.store, self.clear());
        let arms = change_values(store, arms, &mut |spec| plain.example(spec))?;
        let core = store.noun(("tsgr", plain.example(payload)?, ("brcn", (), one_chapter(arms))));
        self.decorate(self.at_home(variance.map_or(core, |rune| store.noun((rune, core)))))
    }
}

/// The expression for the mold that a spec only refers to (`+unreel` and `+unfold`).
pub(super) fn named_mold(store: &Store, spec: Spec) -> Result {
    match spec {
        Spec::Bcmc(gate) => Ok(gate),
        Spec::Loop(name) => Ok(store.noun(("limb", name))),
        Spec::Like(wing, Noun::ZERO) => Ok(store.noun(("wing", wing))),
        Spec::Like(wing, wings) => {
            let last = |wing| Ok(store.noun(("wing", wing)));
            let within = |wing, rest| Ok(store.noun(("tsgl", ("wing", wing), rest)));
            within(wing, reel_onto_last(store, wings, last, within)?.ok_or(Problem::Malformed)?)
        }
        Spec::Make(builder, specs) => {
            Ok(store.noun(("cncl", builder, turn(store, specs, |spec| Ok(("ktcl", spec)))?)))
        }
        _ => Err(Problem::Malformed.into()),
    }
}

/// `$base`
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Atom(Noun),
    Noun,
    Cell,
    Flag,
    Null,
    Void,
}

impl Base {
    pub fn read(store: &Store, base: Noun) -> Result<Base> {
        const NAMED: [(Noun, Base); 5] = [
            (Noun::term("noun"), Base::Noun),
            (Noun::term("cell"), Base::Cell),
            (Noun::term("flag"), Base::Flag),
            (Noun::term("null"), Base::Null),
            (Noun::term("void"), Base::Void),
        ];
        let named = || NAMED.iter().find(|named| named.0 == base).map(|named| named.1);
        store.tail(base).map(Base::Atom).or_else(named).ok_or_else(|| Problem::Malformed.into())
    }
}

/// `+basal`
pub(super) fn base_example(store: &Store, base: Noun) -> Result {
    /// `~2000.1.1`
    const DEFAULT_DATE: u128 = 0x8000_000d_070b_5100 << 64;
    let zero = ("rock", BUC, 0);
    // Nothing is known about the product of raw Nock, so it has the type of every noun.
    let any_noun = ("ktls", ("dttr", zero, zero, ("rock", BUC, 1)), zero);
    Ok(match Base::read(store, base)? {
        Base::Atom(aura) if aura == Noun::term("da") => {
            store.noun(("sand", aura, store.cord(&DEFAULT_DATE.to_le_bytes())))
        }
        Base::Atom(aura) => store.noun(("sand", aura, 0)),
        Base::Noun => store.noun(any_noun),
        Base::Cell => store.noun((any_noun, any_noun)),
        Base::Flag => store.noun(("ktls", ("dtts", zero, zero), zero)),
        Base::Null => store.noun(NULL),
        Base::Void => store.noun(CRASH),
    })
}
