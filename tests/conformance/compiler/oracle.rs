//! The real compiler and ours, side by side in one store.

use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fletch::Fault;
use fletch_compiler::difference::{Options, compare};
use fletch_compiler::parse::{self, Dialect};
use fletch_compiler::ut::Ut;
use fletch_compiler::{Problem, Store, Workspace};
use fletch_noun::Noun;
use fletch_vm::Vm;

use crate::prelude;

/// Random programs can make either compiler loop for ever. Nothing that ends takes near this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// A gate of `oracle.hoon`.
#[derive(Clone, Copy)]
pub enum Real {
    Ream,
    IsHoon,
    Ap,
    Ax,
    Mint,
    Play,
}

/// How a compiler ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted(Noun),
    Rejected,
    Endless,
}

pub struct Compilers<'a> {
    pub store: &'a Store,
    pub ut: Ut<'a>,
    /// The type of hoon-138.
    pub library: Noun,
    gates: [Noun; 6],
    /// Every disagreement so far.
    faults: Vec<String>,
}

impl Compilers<'_> {
    /// Runs `test`, and fails if the compilers disagreed in it.
    pub fn compare<T: Send>(test: impl FnOnce(&mut Compilers) -> T + Send) -> T {
        static JAM: LazyLock<Vec<u8>> =
            LazyLock::new(|| prelude::compile(include_str!("oracle.hoon")));
        let mut vm = crate::prelude::quiet_vm(1 << 30);
        let oracle = prelude::kick(&mut vm, &JAM);
        let [library, lazy, gates @ ..] =
            vm.heap().fields::<8>(vm.heap().intern(oracle).unwrap()).unwrap();
        let lazy_gate = vm.heap().slot(lazy, Noun::direct(11));
        let ended = Workspace::run(&mut vm, |workspace| {
            let (store, ut) = (workspace.store, Ut::new(workspace, lazy_gate, &[]));
            let mut compilers = Compilers { store, ut, library, gates, faults: Vec::new() };
            (test(&mut compilers), compilers.faults)
        });
        let (result, mut faults) = ended.unwrap();
        faults.sort_by_key(String::len);
        assert!(
            faults.is_empty(),
            "{} disagree:\n\n{}",
            faults.len(),
            faults[..faults.len().min(12)].join("\n\n")
        );
        result
    }

    /// The product of one of the real gates, unless it runs out of time or memory.
    pub fn real(&mut self, gate: Real, sample: Noun) -> Result<Noun, Fault> {
        let (store, gate) = (self.store, self.gates[gate as usize]);
        let slam = store.noun((9, 2, 10, (6, 0, 3), (0, 2)));
        self.ut.vm().run_interned(store.cons(gate, sample), slam)?.ok_or(Fault::Exit)
    }

    /// Checks the tree of `text`, with docs or else with spots, and gives the real one.
    pub fn parse(&mut self, text: &[u8], docs: bool) -> Option<Noun> {
        let sample = self.store.noun((docs, self.store.cord(text)));
        // The real parser takes exponential time to reject some texts.
        let tree = self.patiently(|this| this.real(Real::Ream, sample)).ok();
        let tree = tree.and_then(|unit| self.store.tail(unit));
        let path = if docs { Noun::ZERO } else { self.store.noun(["test"]) };
        let ours = parse::ream(self.store, text, Dialect { path, debug: !docs, docs }).ok();
        let [real, ours] = [tree, ours].map(|it| it.map_or(Verdict::Rejected, Verdict::Accepted));
        self.check(real, ours, || format!("+ream of {:.2000}", String::from_utf8_lossy(text)));
        tree
    }

    /// Notes a disagreement, unless the two are equal.
    pub fn check(&mut self, real: Verdict, ours: Verdict, what: impl FnOnce() -> String) {
        let how = match (real, ours) {
            _ if real == ours => return,
            (Verdict::Accepted(real), Verdict::Accepted(ours)) => {
                compare(self.store, [real, ours], Options::default()).unwrap().unwrap().to_string()
            }
            _ => format!("the real compiler: {real:?}; ours: {ours:?}"),
        };
        self.faults.push(format!("{}\n{how}", what()));
    }

    /// Checks `+play` and `+mint` of `hoon`, and gives the verdict of the real `+mint`.
    pub fn compile(&mut self, subject: Noun, hoon: Noun, what: impl Fn() -> String) -> Verdict {
        let played = self.both(Real::Play, subject, hoon, &what, |ut| ut.play(subject, hoon));
        if played == Verdict::Endless {
            return played;
        }
        self.both(Real::Mint, subject, hoon, &what, |ut| {
            let typed = ut.mint(subject, fletch_compiler::ty::NOUN, hoon)?;
            Ok(ut.store().noun(typed))
        })
    }

    fn both(
        &mut self,
        gate: Real,
        subject: Noun,
        hoon: Noun,
        what: impl Fn() -> String,
        ours: impl FnOnce(&mut Ut) -> fletch_compiler::Result,
    ) -> Verdict {
        let store = self.store;
        let real = match self.patiently(|this| this.real(gate, store.cons(subject, hoon))) {
            Ok(unit) => store.tail(unit).map_or(Verdict::Rejected, Verdict::Accepted),
            Err(_) => Verdict::Endless,
        };
        self.ut.forget();
        let result = self.patiently(|this| ours(&mut this.ut));
        let verdict = match result.as_ref().map_err(|failure| failure.problem()) {
            Ok(&product) => Verdict::Accepted(product),
            Err(Problem::TooDeep(_) | Problem::Fault(_)) => Verdict::Endless,
            // We notice some endless loops, and say what they are.
            Err(Problem::Message(_)) if real == Verdict::Endless => Verdict::Endless,
            Err(_) => Verdict::Rejected,
        };
        // Explaining a failure is a use of the type checker too, and must be safe with any.
        let explained = result.err().map(|failure| {
            self.patiently(|this| {
                fletch_compiler::diagnostic::Diagnostic::new(&mut this.ut, &failure)
                    .render(|_| None)
            })
        });
        let arm = if matches!(gate, Real::Mint) { "mint" } else { "play" };
        self.check(real, verdict, || {
            format!("+{arm} of {}\n{}", what(), explained.unwrap_or_default())
        });
        real
    }

    fn patiently<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        within(PATIENCE, self, |this| this.ut.vm(), work)
    }
}

/// Runs `work`, interrupting the VM of `owner` once `limit` has passed.
pub fn within<O, T>(
    limit: Duration,
    owner: &mut O,
    vm: fn(&mut O) -> &mut Vm,
    work: impl FnOnce(&mut O) -> T,
) -> T {
    let (interrupter, (finished, watched)) = (vm(owner).interrupter(), mpsc::channel::<()>());
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            if watched.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                interrupter.interrupt();
            }
        });
        let _finished = finished;
        work(owner)
    });
    // An interrupt that came too late must not be left for the next computation.
    let identity = vm(owner).heap().parse("[0 1]").unwrap();
    _ = vm(owner).run(Noun::ZERO, identity);
    result
}
