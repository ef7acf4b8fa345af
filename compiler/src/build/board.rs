//! Which thread does what next.
//!
//! Any thread may compile a file whose imports are compiled. Only the leading thread runs files and
//! links, so their products, which can be far larger than any formula, never change heaps.

use std::sync::{Condvar, Mutex, MutexGuard};

use super::Error;
use super::plan::{FileId, Kind, Plan, Want};

/// About how many bytes of data a file can digest in the time that a byte of Hoon takes to compile.
const DATA_PER_SOURCE_BYTE: usize = 50;

#[derive(Clone, Copy)]
pub(super) enum Job {
    Compile(FileId),
    Run(FileId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Lead,
    Help,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Waiting,
    Compiling,
    /// It needs no compiling, but one of its imports may.
    Cached,
    Compiled,
    /// Nothing more is wanted of it.
    Done,
}

pub(super) struct Board<'a> {
    plan: &'a Plan,
    wanted: Vec<Option<Want>>,
    /// For each file, the work on the longest way from it to an entry.
    urgency: Vec<usize>,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    stages: Vec<Stage>,
    /// The earliest file that has failed. Those before it go on, so that it is the same every time.
    failure: Option<(FileId, Error)>,
}

impl<'a> Board<'a> {
    pub fn new(
        plan: &'a Plan,
        wanted: Vec<Option<Want>>,
        is_cached: impl Fn(FileId) -> bool,
    ) -> Board<'a> {
        let mut urgency = vec![0; plan.files.len()];
        for (id, file) in plan.files.iter().enumerate().rev() {
            urgency[id] += file.source.text.len();
            for &(_, import) in &file.imports {
                if plan.files[import].kind == Kind::Data {
                    urgency[id] += plan.files[import].source.text.len() / DATA_PER_SOURCE_BYTE;
                }
            }
            for &(_, import) in &file.imports {
                urgency[import] = urgency[import].max(urgency[id]);
            }
        }
        let stage = |id: FileId| match () {
            _ if wanted[id].is_none() || plan.files[id].kind == Kind::Data => Stage::Done,
            _ if is_cached(id) => Stage::Cached,
            _ => Stage::Waiting,
        };
        let state = State { stages: (0..plan.files.len()).map(stage).collect(), failure: None };
        Board { plan, wanted, urgency, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Records how a thread's `last` job went, and waits for its next. Both are one step, so that a
    /// chain of files stays on the thread that has their types already.
    pub fn next(&self, role: Role, last: Option<(Job, Result<(), Error>)>) -> Option<Job> {
        let mut state = self.lock();
        match last {
            Some((Job::Compile(id), Ok(()))) => state.stages[id] = Stage::Cached,
            Some((Job::Run(id), Ok(()))) => state.stages[id] = Stage::Done,
            Some((Job::Compile(id) | Job::Run(id), Err(error))) => state.fail(id, error),
            None => {}
        }
        self.changed.notify_all();
        loop {
            if let Some(job) = self.choose(&mut state, role) {
                return Some(job);
            }
            let last_stage = if role == Role::Lead { Stage::Compiled } else { Stage::Waiting };
            if state.stages[..state.end()].iter().all(|&stage| stage > last_stage) {
                return None;
            }
            state = self.changed.wait(state).expect("no holder panics");
        }
    }

    /// Ends the work, and gives the reason if a file has failed.
    pub fn close(&self) -> Option<Error> {
        let mut state = self.lock();
        state.stages.fill(Stage::Done);
        self.changed.notify_all();
        state.failure.take().map(|(_, error)| error)
    }

    fn choose(&self, state: &mut State, role: Role) -> Option<Job> {
        let (mut to_compile, mut to_run, mut to_evaluate) = (None, None, None);
        for (id, file) in self.plan.files[..state.end()].iter().enumerate() {
            let stages = &mut state.stages;
            if stages[id] == Stage::Done
                || file.imports.iter().any(|it| stages[it.1] < Stage::Compiled)
            {
                continue;
            }
            if stages[id] == Stage::Cached {
                let is_run = self.wanted[id] == Some(Want::Product);
                stages[id] = if is_run { Stage::Compiled } else { Stage::Done };
            }
            match stages[id] {
                Stage::Waiting => to_compile = to_compile.max(Some((self.urgency[id], id))),
                Stage::Compiled if file.kind == Kind::Evaluated => {
                    to_evaluate = to_evaluate.or(Some(id))
                }
                Stage::Compiled => to_run = to_run.or(Some(id)),
                _ => {}
            }
        }
        match (role, to_evaluate, to_compile) {
            (Role::Lead, Some(id), _) => Some(Job::Run(id)),
            (_, _, Some((_, id))) => {
                state.stages[id] = Stage::Compiling;
                Some(Job::Compile(id))
            }
            (Role::Lead, ..) => to_run.map(Job::Run),
            (Role::Help, ..) => None,
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

impl State {
    /// No file from this one on matters any more.
    fn end(&self) -> FileId {
        self.failure.as_ref().map_or(self.stages.len(), |(id, _)| *id)
    }

    fn fail(&mut self, id: FileId, error: Error) {
        if id < self.end() {
            self.failure = Some((id, error));
        }
    }
}
