//! A session's thread, and the way to it.

use std::io;
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard};

use fletch_compiler::Workspace;
use fletch_compiler::build::{Cache, Session, Toolchain};
use fletch_vm::{Interrupter, Vm};

use super::desk::{Desk, Records};
use super::memory::{Memory, Removal};
use crate::settings::with_other_switches;
use crate::{Compiler, Error, Observer, Settings, log};

/// The most that is captured of what Nock prints.
const MOST_CAPTURED: usize = 1 << 20;

/// It is done at the desk, and gives the way to deliver its answer.
type Job = Box<dyn FnOnce(&mut Desk) -> Box<dyn FnOnce()> + Send>;

/// What both ends of a [`Link`] can see.
pub(super) struct Shared {
    pub toolchain: Toolchain,
    settings: Settings,
    cache: Option<Cache>,
    threads: NonZero<usize>,
    debug: bool,
    /// The VMs of the job in hand.
    busy: Mutex<Vec<Interrupter>>,
    /// What Nock has printed, while that is being captured.
    captured: Arc<Mutex<Option<String>>>,
}

/// The thread ends when its last link is dropped.
pub(super) struct Link {
    pub shared: Arc<Shared>,
    jobs: Sender<Job>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

impl Link {
    pub fn start(compiler: &Compiler, toolchain: Toolchain) -> Result<Link, Error> {
        let shared = Arc::new(Shared {
            toolchain,
            settings: compiler.settings.clone(),
            cache: compiler.cache.cloned(),
            threads: compiler.threads,
            debug: compiler.debug,
            busy: Mutex::default(),
            captured: Arc::default(),
        });
        let (jobs, queue) = mpsc::channel();
        let link = Link { shared: shared.clone(), jobs };
        let thread = std::thread::Builder::new().name("fletch-hoon".into());
        let thread = thread.spawn(move || shared.serve(queue)).map_err(Error::System)?;
        match link.call(|_| Ok(())) {
            Ok(()) => Ok(link),
            Err(ended) => Err(thread.join().ok().and_then(Result::err).unwrap_or(ended)),
        }
    }

    /// Does `work` on the session's thread, after any that other threads have asked for.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Desk) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, answer) = mpsc::sync_channel(1);
        _ = self.jobs.send(Box::new(move |desk| {
            let result = work(desk);
            Box::new(move || _ = reply.send(result))
        }));
        let ended = || io::Error::other("the Hoon session has ended, for want of memory");
        answer.recv().map_err(|_| Error::System(ended()))?
    }
}

impl Shared {
    pub fn compiler(&self) -> Compiler<'_> {
        let Shared { threads, debug, .. } = *self;
        let (settings, cache) = (self.settings.clone(), self.cache.as_ref());
        Compiler { settings, cache, threads, debug, observer: self }
    }

    pub fn is_enabled(&self, switch: &str) -> bool {
        !self.settings.disabled.iter().any(|name| name == switch)
    }

    pub fn interrupt(&self) {
        lock(&self.busy).iter().for_each(Interrupter::interrupt);
    }

    /// Starts or stops capturing, and gives what had been captured.
    pub fn capture(&self, from_now: Option<String>) -> Option<String> {
        std::mem::replace(&mut lock(&self.captured), from_now)
    }

    /// Does each job, in one VM after another.
    fn serve(&self, mut queue: Receiver<Job>) -> Result<(), Error> {
        let (mut records, mut removal) = (Records::default(), None);
        loop {
            let (queue, records) = (&mut queue, &mut records);
            let work = move |it: Workspace| self.serve_in(it, queue, records, removal);
            removal = Workspace::run(&mut self.vm()?, work).map_err(Error::System)??;
            if removal.is_none() {
                return Ok(());
            }
        }
    }

    /// Moves in, and does jobs until there are no more or it is time to move out.
    fn serve_in(
        &self,
        workspace: Workspace,
        queue: &mut Receiver<Job>,
        records: &mut Records,
        arrival: Option<Removal>,
    ) -> Result<Option<Removal>, Error> {
        let interrupter = workspace.vm.interrupter();
        let mut session = Session::open(&self.toolchain, workspace, &self.settings.disabled)?;
        let memory = Memory::move_in(&mut session, arrival)?;
        let mut desk = Desk::new(self, session, memory, records);
        for job in queue.iter() {
            lock(&self.busy).push(interrupter.clone());
            let reply = job(&mut desk);
            lock(&self.busy).clear();
            interrupter.withdraw();
            reply();
            if let Some(removal) = desk.tidy()? {
                return Ok(Some(removal));
            }
        }
        Ok(None)
    }

    fn vm(&self) -> Result<Vm, Error> {
        let captured = self.captured.clone();
        let config = self.settings.config_with(move |line| match &mut *lock(&captured) {
            Some(text) if text.len() > MOST_CAPTURED => {}
            Some(text) if text.len() + line.len() >= MOST_CAPTURED => {
                text.extend([line, "\n...\n"]);
            }
            Some(text) => text.extend([line, "\n"]),
            None => log(line),
        });
        Ok(Vm::new(config).map_err(with_other_switches)?)
    }
}

impl Observer for Shared {
    fn uses(&self, interrupter: Interrupter) {
        lock(&self.busy).push(interrupter);
    }
}
