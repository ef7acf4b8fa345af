//! What the vase operators ask of a type.

use fletch_noun::Noun;

use super::Ut;
use super::find::Port;
use super::structure::Access;
use crate::diagnostic::arms;
use crate::ty::Type;
use crate::{Problem, Result};

impl Ut<'_> {
    /// The type at `axis`, as `+slew` and `+slot` find it.
    pub fn part(&mut self, ty: Noun, axis: Noun) -> Result {
        self.peek(ty, Access::Free, axis)
    }

    /// `+slab`: whether `name` is a leg or an arm of `ty`, for `access`. An alias is neither.
    pub fn has_limb(&mut self, ty: Noun, access: Access, name: &str) -> Result<bool> {
        match self.find(ty, access, self.store.noun([name])) {
            Err(failure) if matches!(failure.problem(), Problem::Find { .. }) => Ok(false),
            port => Ok(!matches!(port?, Port::Synthetic(_))),
        }
    }

    /// `+sloe`: the names of the arms of `ty`, if it is a core.
    pub fn arm_names(&mut self, ty: Noun) -> Result<Vec<Noun>> {
        match self.view(ty)? {
            Type::Hold(..) | Type::Hint(..) => {
                self.repo(ty).and_then(|inner| self.deeper(|ut| ut.arm_names(inner)))
            }
            Type::Core(_, coil) => Ok(arms(self.store, coil).map(|(name, _)| name).collect()),
            _ => Ok(Vec::new()),
        }
    }
}
