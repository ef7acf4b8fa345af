//! `+analyze:ax`: the code that checks a noun against a spec, and gives it the spec's type.

use fletch_noun::Noun;

use super::cores::one_chapter;
use super::specs::{Base, Expansion, base_example, named_mold};
use super::{
    BUC, CRASH, NULL, axis_limb, change_values, loobean, reel_onto_last, slot, tuple_axes, unpushed,
};
use crate::ast::Spec;
use crate::axis::HEAD;
use crate::{Problem, Result, Store};

impl Expansion<'_> {
    /// `+relative`: normalizes the noun at `axis` of the subject.
    pub fn normalize(self, spec: Noun, axis: Noun) -> Result {
        let (this, spec) = self.annotated(spec)?;
        let (store, input) = (this.store, (BUC, axis));
        let within = |spec| this.normalize(spec, axis);
        let plainly = |spec| this.clear().normalize(spec, axis);
        // Pushes the product for `spec`, and asserts with `rune` whether its head fits `head`.
        let filter = |rune: &str, head: Noun, spec| -> Result {
            let fits = ("wtts", ("over", [axis_limb(3)], head), [axis_limb(4)]);
            Ok(store.noun(("tsls", plainly(spec)?, (rune, fits, slot(2)))))
        };
        match store.view(spec)? {
            Spec::Base(base) => this.decorate(normalize_base(store, base, axis)?),
            Spec::Leaf(aura, atom) => {
                this.decorate(("wtgr", ("dtts", input, ("rock", BUC, atom)), ("rock", aura, atom)))
            }
            Spec::Loop(name) => this.decorate(("cnhp", ("limb", name), input)),
            Spec::Bccb(hoon) => this.decorate(this.at_home(hoon)),
            Spec::Bccl(fields) => {
                let mut tuple = None;
                for &(field, axis) in tuple_axes(store, fields, axis)?.iter().rev() {
                    let field = this.clear().normalize(field, axis)?;
                    tuple =
                        Some(this.decorate(tuple.map_or(field, |rest| store.cons(field, rest)))?);
                }
                Ok(tuple.ok_or(Problem::Malformed)?)
            }
            Spec::Bccn(options) => {
                let head = [axis_limb(store.peg(axis, HEAD)?)];
                this.union(options, axis, |example| {
                    store.noun(("fits", ("tsgl", slot(2), example), head))
                })
            }
            Spec::Bcwt(options) => this
                .union(options, axis, |example| store.noun(("fits", example, [axis_limb(axis)]))),
            Spec::Bckt(cell, atom) => {
                let head_is_cell = ("dtwt", BUC, store.peg(axis, HEAD)?);
                this.decorate(("wtcl", head_is_cell, plainly(cell)?, plainly(atom)?))
            }
            Spec::Bcpt(atom, cell) => {
                this.decorate(("wtcl", ("dtwt", input), plainly(cell)?, plainly(atom)?))
            }
            Spec::Bcgl(head, spec) => filter("wtgl", head, spec),
            Spec::Bcgr(head, spec) => filter("wtgr", head, spec),
            Spec::Bcbc(body, named) => {
                let in_core = |spec| this.descend(3)?.normalize(spec, axis);
                let arms = change_values(store, named, &mut { in_core })?;
                Ok(store.noun(("brkt", in_core(body)?, one_chapter(arms))))
            }
            Spec::Bcbr(spec, test) => {
                let verified = ("wtgr", ("cnhp", unpushed(test), slot(2)), slot(2));
                Ok(store.noun(("tsls", within(spec)?, verified)))
            }
            Spec::Bcpm(spec, repair) => {
                let repaired = ("cnhp", slot(2), slot(6));
                let unchanged = ("dtts", slot(14), slot(2));
                let stable = ("dtts", slot(2), ("cnhp", slot(6), slot(2)));
                let checked = ("wtgr", ("wtbr", unchanged, stable, ()), slot(2));
                Ok(store.noun((
                    "tsls",
                    within(spec)?,
                    ("tsls", unpushed(repair), ("tsls", repaired, checked)),
                )))
            }
            Spec::Bchp(sample, product) => {
                let gate = this.function(sample, product)?;
                this.decorate(
                    this.default.map_or(gate, |default| store.noun(("ktls", gate, default))),
                )
            }
            Spec::Bcsg(default, spec) => this.with_default(default, spec).normalize(spec, axis),
            Spec::Bcts(skin, spec) => Ok(store.noun(("ktts", skin, within(spec)?))),
            Spec::Bcls(stud, spec) => Ok(store.noun(("note", ("know", stud), within(spec)?))),
            Spec::Bcdt(..) | Spec::Bcfs(..) | Spec::Bczp(..) | Spec::Bctc(..) => this.example(spec),
            named => this.decorate(("cncl", this.at_home(named_mold(store, named)?), [input])),
        }
    }

    /// `+choice` and `+switch`: the first of `options` for whose example `test` holds, or the last.
    fn union(self, options: Noun, axis: Noun, test: impl Fn(Noun) -> Noun) -> Result {
        let build = |option| self.clear().normalize(option, axis);
        let chain = reel_onto_last(self.store, options, build, |option, others| {
            Ok(self.store.noun((
                "wtcl",
                test(self.option_example(option)?),
                build(option)?,
                others,
            )))
        })?;
        self.decorate(chain.ok_or(Problem::Malformed)?)
    }
}

/// `+basic`
fn normalize_base(store: &Store, base: Noun, axis: Noun) -> Result {
    let (input, wing) = ((BUC, axis), [axis_limb(axis)]);
    Ok(match Base::read(store, base)? {
        Base::Atom(aura) => {
            // A subject that has a `+ruth` checks auras with it.
            let by_ruth = ("cnls", ("limb", "ruth"), ("sand", "ta", aura), input);
            let atom =
                ("zppt", [[(false, 0, Some("ruth"))]], by_ruth, ("wtpt", wing, input, CRASH));
            store.noun(("ktls", base_example(store, base)?, atom))
        }
        Base::Cell => {
            let half = |side| ("wing", axis_limb(side), wing);
            store.noun(("ktls", base_example(store, base)?, half(2), half(3)))
        }
        Base::Flag => {
            let is = |truth| ("dtts", ("rock", BUC, truth), input);
            store.noun(("wtcl", is(true), loobean(true), ("wtgr", is(false), loobean(false))))
        }
        Base::Noun => store.noun(input),
        Base::Null => store.noun(("wtgr", ("dtts", ("bust", "noun"), input), NULL)),
        Base::Void => store.noun(CRASH),
    })
}
