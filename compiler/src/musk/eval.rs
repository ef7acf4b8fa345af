//! Nock, on partly known nouns.

use fletch_noun::formula::Op;
use fletch_noun::{Noun, Path};
use fletch_vm::Fault;

use super::partial::{Compound, Partial};
use crate::axis::{HEAD, ROOT, Steps, TAIL};
use crate::ut::Ut;
use crate::{Problem, Result};

/// Room for over 100,000 nested calls. Past it the build fails, so it never decides a fold.
const MOST_STACK: u64 = 32 << 20;
const ENDLESS: &str = "a bunt or `^~` here recurses past its stack of 32 MiB, so it likely never \
                       ends; give the mold a default with `$~`";

/// `$result`: `None` where the formula crashes.
type Outcome = Result<Option<Partial>>;

/// The value of an [`Outcome`], or else returns its crash.
macro_rules! value {
    ($outcome:expr) => {
        match $outcome? {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

/// `+require`: the noun of an [`Outcome`], or else returns that the product is unknown too.
macro_rules! known {
    ($ut:ident, $outcome:expr) => {{
        let partial = value!($outcome);
        match $ut.complete(partial)? {
            Some(noun) => noun,
            None => return Ok(Some(Partial::Unknown)),
        }
    }};
}

impl Ut<'_> {
    /// `+araw`, remembered.
    pub(super) fn call(&mut self, subject: Partial, formula: Noun) -> Outcome {
        if let Some(product) = self.musk.calls.get(&(subject, formula)) {
            return Ok(product);
        }
        let product = self.araw(subject, formula)?;
        self.musk.calls.put(self.store, (subject, formula), product);
        Ok(product)
    }

    fn araw(&mut self, subject: Partial, formula: Noun) -> Outcome {
        let store = self.store;
        store.check()?;
        Ok(Some(match Op::decode(store, formula) {
            Op::Crash | Op::Scry { .. } => return Ok(None),
            Op::Cons { head, tail } => {
                let (head, tail) =
                    (value!(self.araw(subject, head)), value!(self.araw(subject, tail)));
                self.musk.partials.combine(store, head, tail)
            }
            Op::Slot { axis } => return self.fragment(subject, store.steps(axis)?),
            Op::Quote(noun) => Partial::Known(noun),
            Op::Eval { subject: inner, formula } => {
                let formula = known!(self, self.araw(subject, formula));
                let inner = value!(self.araw(subject, inner));
                return self.call(inner, formula);
            }
            Op::IsCell(operand) => {
                Partial::Known(Noun::flag(known!(self, self.araw(subject, operand)).is_cell()))
            }
            Op::Increment(operand) => {
                match store.increment(known!(self, self.araw(subject, operand))).transpose() {
                    Some(sum) => Partial::Known(store.keep(sum)),
                    None => return Ok(None),
                }
            }
            Op::Equal(a, b) => Partial::Known(Noun::flag(
                known!(self, self.araw(subject, a)) == known!(self, self.araw(subject, b)),
            )),
            Op::If { test, yes, no } => match known!(self, self.araw(subject, test)).as_flag() {
                Some(truth) => return self.araw(subject, if truth { yes } else { no }),
                None => return Ok(None),
            },
            Op::Compose { subject: first, body } => {
                let subject = value!(self.araw(subject, first));
                return self.araw(subject, body);
            }
            Op::Push { value, body } => {
                let value = value!(self.araw(subject, value));
                let subject = self.musk.partials.combine(store, value, subject);
                return self.araw(subject, body);
            }
            Op::Arm { core, axis } => match value!(self.araw(subject, core)) {
                Partial::Known(core) => return self.run(core, axis),
                core => {
                    let arm = known!(self, self.fragment(core, store.steps(axis)?));
                    return self.call(core, arm);
                }
            },
            Op::Edit { target, part, axis } => {
                let (target, part) =
                    (value!(self.araw(subject, target)), value!(self.araw(subject, part)));
                return self.mutate(target, store.steps(axis)?, part);
            }
            Op::Hint { clue, body, .. } => {
                if let Some(clue) = clue {
                    value!(self.araw(subject, clue));
                }
                return self.araw(subject, body);
            }
        }))
    }

    /// `+mack`, for the arm at `axis` of `core`.
    fn run(&mut self, core: Noun, axis: Noun) -> Outcome {
        let key = (Partial::Known(core), self.store.noun((9, axis, 0, ROOT)));
        if let Some(product) = self.musk.calls.get(&key) {
            return Ok(product);
        }
        let product = match &mut self.bridge {
            Some(bridge) => bridge.run(self.vm, self.store, core, key.1)?,
            None => match self.vm.within_depth(MOST_STACK, |vm| vm.run_interned(core, key.1)) {
                Err(Fault::TooDeep) => return Err(Problem::Message(ENDLESS.into()).into()),
                product => product?,
            },
        };
        let product = product.map(Partial::Known);
        self.musk.calls.put(self.store, key, product);
        Ok(product)
    }

    /// `+fragment`
    fn fragment(&mut self, mut whole: Partial, mut path: Path) -> Outcome {
        let store = self.store;
        loop {
            let halves = match whole {
                _ if path.len() == 0 => return Ok(Some(whole)),
                Partial::Unknown => return Ok(Some(whole)),
                Partial::Known(noun) => {
                    return Ok(path
                        .try_fold(noun, |noun, side| Some(side.of(store.cell(noun)?)))
                        .map(Partial::Known));
                }
                Partial::Compound(id) => match self.musk.partials.get(id) {
                    Compound::Cell(head, tail) => (head, tail),
                    Compound::Lazy { axis, gate } => {
                        let axis = store.axis(&store.steps(axis)?.chain(path).collect::<Steps>());
                        return Ok(Some(
                            self.musk.partials.intern(store, Compound::Lazy { axis, gate }),
                        ));
                    }
                },
            };
            whole = path.next().map_or(whole, |side| side.of(halves));
        }
    }

    /// `+mutate`
    fn mutate(&mut self, whole: Partial, mut path: Path, part: Partial) -> Outcome {
        let store = self.store;
        store.check()?;
        let Some(side) = path.next() else { return Ok(Some(part)) };
        let head = value!(self.fragment(whole, store.steps(HEAD)?));
        let tail = value!(self.fragment(whole, store.steps(TAIL)?));
        let (head, tail) =
            side.replace((head, tail), value!(self.mutate(side.of((head, tail)), path, part)));
        Ok(Some(self.musk.partials.combine(store, head, tail)))
    }

    /// `+complete`: the noun, if it is known once its lazy arms are compiled.
    fn complete(&mut self, partial: Partial) -> Result<Option<Noun>> {
        self.resolve(partial, |arm| arm)
    }

    /// `+abet`. It leaves a 0 wherever there was a lazy arm, as Hoon's does.
    pub(super) fn abet(&mut self, partial: Partial) -> Result<Option<Noun>> {
        self.resolve(partial, |_| Noun::ZERO)
    }

    fn resolve(&mut self, partial: Partial, stand_in: fn(Noun) -> Noun) -> Result<Option<Noun>> {
        let store = self.store;
        let compound = match partial {
            Partial::Known(noun) => return Ok(Some(noun)),
            Partial::Compound(id) if self.musk.partials.is_pending(partial) => {
                self.musk.partials.get(id)
            }
            _ => return Ok(None),
        };
        store.check()?;
        match compound {
            Compound::Cell(head, tail) => {
                let (head, tail) = (self.resolve(head, stand_in)?, self.resolve(tail, stand_in)?);
                Ok(head.zip(tail).map(|(head, tail)| store.cons(head, tail)))
            }
            Compound::Lazy { .. } if self.musk.resolving.contains(&partial) => {
                Err(Problem::Message("a bunt or `^~` here needs its own value, so it never ends; give the mold a default with `$~`".into()).into())
            }
            Compound::Lazy { axis, gate } => {
                self.musk.resolving.push(partial);
                let arm = self.resolve_lazy(gate, axis);
                self.musk.resolving.pop();
                Ok(arm?.map(stand_in))
            }
        }
    }
}
