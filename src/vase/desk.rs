//! Where a session's jobs are done: compiling, running, and explaining what went wrong.

use std::collections::HashMap;

use fletch_compiler::build::{Loaded, Plan, Session};
use fletch_compiler::diagnostic::{Diagnostic, Source};
use fletch_compiler::ut::Ut;
use fletch_compiler::{Failure, Problem, Store};
use fletch_noun::{Heap, Noun};
use fletch_value::{Copies, Value};

use super::memory::{self, Held, Memory, Removal};
use super::syntax::Text;
use super::thread::Shared;
use super::{MEMO, RENEWAL};
use crate::{Crash, Error};

/// What outlasts a VM, besides what is held.
#[derive(Default)]
pub(super) struct Records {
    /// The latest text of each file that has been loaded, by its key.
    sources: HashMap<String, Source>,
    pub renewals: u64,
}

pub(super) struct Desk<'a> {
    pub session: Session<'a>,
    pub records: &'a mut Records,
    shared: &'a Shared,
    memory: Memory,
    /// The type and formula of some syntax, by its subject and itself.
    minted: HashMap<[Noun; 2], [Noun; 2]>,
    copies: Copies,
}

impl<'a> Desk<'a> {
    pub fn new(
        shared: &'a Shared,
        session: Session<'a>,
        memory: Memory,
        records: &'a mut Records,
    ) -> Desk<'a> {
        Desk { session, records, shared, memory, minted: HashMap::new(), copies: Copies::default() }
    }

    pub fn store(&self) -> &'a Store {
        self.session.ut.store()
    }

    pub fn heap(&self) -> &'a Heap {
        self.store()
    }

    pub fn hold(&mut self, noun: Noun) -> Held {
        self.memory.hold(noun)
    }

    /// Frees memory between jobs, and gives what to take along if it is time for a fresh VM.
    pub fn tidy(&mut self) -> Result<Option<Removal>, Error> {
        if !self.shared.is_enabled(MEMO) {
            (self.minted, self.copies) = Default::default();
        }
        let (is_stuck, vm) = (memory::is_exhausted(self.store()), self.session.ut.vm());
        self.memory.sweep(vm)?;
        let is_due = self.memory.is_overgrown(vm, self.copies.bytes());
        if !(is_stuck || is_due && self.shared.is_enabled(RENEWAL)) {
            return Ok(None);
        }
        match self.memory.move_out(&mut self.session) {
            Ok(removal) => {
                self.records.renewals += 1;
                Ok(Some(removal))
            }
            Err(error) if is_stuck => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Asks the compiler something that no source text is to blame for.
    pub fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Ut) -> fletch_compiler::Result<T>,
    ) -> Result<T, Error> {
        let answer = question(&mut self.session.ut);
        let answer = answer.and_then(|answer| self.store().check().map(|()| answer));
        answer.map_err(|failure| self.explain(&failure, None))
    }

    /// Fails, comparing the two, unless `have` nests in `need`.
    pub fn require_nest(&mut self, need: Noun, have: Noun) -> Result<(), Error> {
        self.ask(|ut| ut.require_nest(need, have))
    }

    /// The type and formula of `hoon`, which was read from `text` if it has one.
    pub fn mint(
        &mut self,
        subject: Noun,
        hoon: Noun,
        text: Option<&Text>,
    ) -> Result<[Noun; 2], Error> {
        if let Some(&minted) = self.minted.get(&[subject, hoon]) {
            return Ok(minted);
        }
        let failure = match self.session.mint(subject, hoon) {
            Ok(minted) => return Ok(*self.minted.entry([subject, hoon]).or_insert(minted)),
            Err(failure) => failure,
        };
        let placed = text.filter(|_| !matches!(failure.problem(), Problem::Fault(_)));
        let placed = placed.and_then(|text| self.mint_with_spots(subject, text).err());
        Err(self.explain(&placed.unwrap_or(failure), text))
    }

    /// Spots would change what `+ream` and `+mint` give, so they are added only to place a failure.
    fn mint_with_spots(&mut self, subject: Noun, text: &Text) -> fletch_compiler::Result {
        let hoon = text.parse_with_spots(self.store())?;
        Ok(self.session.mint(subject, hoon)?[1])
    }

    pub fn explain(&mut self, failure: &Failure, text: Option<&Text>) -> Error {
        if let Problem::Fault(fault) = *failure.problem() {
            return Crash::from(fault).into();
        }
        let diagnostic = Diagnostic::new(&mut self.session.ut, failure);
        let file = text.map(|text| text.spot_path().to_owned());
        let find = |path: &str| match text {
            Some(text) if path == text.spot_path() => Some(text.source.clone()),
            _ => self.records.sources.get(path).cloned(),
        };
        Error::Hoon(Diagnostic { file, ..diagnostic }.render(find))
    }

    /// The product of `formula`. If `origin` is the subject's type and the text that the formula
    /// was compiled from, a crash has its places.
    pub fn run(
        &mut self,
        subject: Noun,
        formula: Noun,
        origin: Option<(Noun, &Text)>,
    ) -> Result<Noun, Error> {
        let product = self.session.ut.vm().run_untraced(subject, formula);
        if let Some(product) = product.map_err(Crash::from)? {
            return Ok(product);
        }
        let placed = origin.and_then(|(ty, text)| self.mint_with_spots(ty, text).ok());
        let vm = self.session.ut.vm();
        let failure = vm.trace_crash(subject, placed.unwrap_or(formula));
        Err(Crash::explain(vm, failure).into())
    }

    pub fn load(&mut self, plan: &Plan) -> Result<Loaded, Error> {
        let sources = plan.sources().map(|(key, source)| (key.to_owned(), source.clone()));
        self.records.sources.extend(sources);
        Ok(self.session.load(&self.shared.compiler().builder(), plan)?)
    }

    /// A copy of `noun`. The library's code and types are copied only once.
    pub fn export(&mut self, noun: Noun) -> Value {
        self.copies.value(self.store(), noun)
    }

    /// A copy of `value` on the stack.
    pub fn import(&self, value: &Value) -> Result<Noun, Error> {
        Ok(fletch_value::to_noun(self.store(), value)?)
    }

    /// An interned copy of `value`.
    pub fn intern(&mut self, value: &Value) -> Result<Noun, Error> {
        Ok(self.copies.interned(self.store(), value)?)
    }
}
