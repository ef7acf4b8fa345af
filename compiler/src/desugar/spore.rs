//! The loop of `+spore:ax`: the value that a spec has by default.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use super::specs::{base_example, named_mold};
use super::{BUC, Items, NULL, slot};
use crate::ast::Spec;
use crate::{Problem, Result, Store};

/// An expression for the default value of `spec`, whose type does not matter.
pub(super) fn default_value(store: &Store, spec: Noun) -> Result {
    Scope { store, specs: FxHashMap::default(), values: FxHashMap::default() }.value(spec)
}

/// The names that the `$$`s around a spec have bound.
struct Scope<'a> {
    store: &'a Store,
    specs: FxHashMap<Noun, Noun>,
    /// The default values of those names that have been used.
    values: FxHashMap<Noun, Noun>,
}

impl Scope<'_> {
    fn value(&mut self, spec: Noun) -> Result {
        use Spec::*;
        let store = self.store;
        store.check()?;
        Ok(match store.view(spec)? {
            Base(base) if base != Noun::term("void") => base_example(store, base)?,
            Base(_) | Bccb(_) | Bchp(..) | Bcdt(..) | Bcfs(..) | Bctc(..) | Bczp(..) => {
                store.noun(NULL)
            }
            Leaf(aura, atom) => store.noun(("rock", aura, atom)),
            Dbug(spot, inner) => store.noun(("dbug", spot, self.value(inner)?)),
            Bcls(stud, inner) => store.noun(("note", ("know", stud), self.value(inner)?)),
            Bcts(skin, inner) => store.noun(("ktts", skin, self.value(inner)?)),
            Bcsg(default, inner) => store.noun(("kthp", inner, default)),
            Gist(_, inner) | Made(_, inner) | Name(_, inner) | Over(_, inner) => {
                self.value(inner)?
            }
            Bcbr(first, _) | Bcpm(first, _) | Bcpt(first, _) => self.value(first)?,
            Bcgl(_, last) | Bcgr(_, last) | Bckt(_, last) => self.value(last)?,
            Bccn(options) | Bcwt(options) => {
                self.value(store.items(options).last().ok_or(Problem::Malformed)?)?
            }
            view @ (Like(..) | Make(..) | Bcmc(_)) => {
                store.noun(("tsgl", slot(6), named_mold(store, view)?))
            }
            Bccl(fields) => {
                let values = store.items(fields).map(|field| self.value(field));
                let values = values.collect::<Result<Items>>()?;
                if values.is_empty() {
                    return Err(Problem::Malformed.into());
                }
                store.tuple(&values)
            }
            Bcbc(body, named) => {
                let mut specs = self.specs.clone();
                specs.extend(store.tap(named).filter_map(|pair| store.cell(pair)));
                specs.insert(BUC, body);
                Scope { store, specs, values: FxHashMap::default() }.value(body)?
            }
            Loop(name) => {
                if let Some(&known) = self.values.get(&name) {
                    return Ok(known);
                }
                let value = self.value(*self.specs.get(&name).ok_or(Problem::Crash("loop"))?)?;
                self.values.insert(name, value);
                value
            }
        })
    }
}
