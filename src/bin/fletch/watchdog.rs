//! Ending the command on Ctrl-C, on SIGTERM or when its time is up.

use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use fletch::{Handle, Hoon, Interrupter, log};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

const TICK: Duration = Duration::from_millis(100);
const TICKS_OF_GRACE: u32 = 10;

static VMS: Mutex<Vec<Interrupter>> = Mutex::new(Vec::new());
static APP: Mutex<Option<Handle>> = Mutex::new(None);
static HOON: Mutex<Option<Hoon>> = Mutex::new(None);
/// Once Ctrl-C only cancels the work in hand, how that work stands.
static WORK: Mutex<Option<Stage>> = Mutex::new(None);
static REASON: OnceLock<String> = OnceLock::new();

pub fn start(timeout: Option<Duration>) {
    // Without a handler, a signal still ends the process.
    if let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) {
        let handle = |signal| {
            if !(signal == SIGINT && cancel()) {
                stop("interrupted".into(), 0);
            }
        };
        thread::spawn(move || signals.forever().for_each(handle));
    }
    if let Some(timeout) = timeout {
        thread::spawn(move || {
            thread::sleep(timeout);
            stop(format!("timed out after {}", humantime::format_duration(timeout)), 1);
        });
    }
}

/// Names the VM to interrupt.
pub fn guard(vm: Interrupter) {
    *VMS.lock().expect("no holder panics") = vec![vm];
}

/// Names one more.
pub fn guard_also(vm: Interrupter) {
    VMS.lock().expect("no holder panics").push(vm);
}

/// Names none, so that their memory can go.
pub fn guard_none() {
    VMS.lock().expect("no holder panics").clear();
}

/// Names an app to stop instead. It may take its time, unless a second signal comes.
pub fn guard_app(app: Handle) {
    *APP.lock().expect("no holder panics") = Some(app);
}

/// Names a session to interrupt as well.
pub fn guard_hoon(hoon: Hoon) {
    *HOON.lock().expect("no holder panics") = Some(hoon);
}

/// From now on, Ctrl-C interrupts that session during a piece of [`Work`], and does nothing else.
pub fn cancel_only() {
    *WORK.lock().expect("no holder panics") = Some(Stage::Idle);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Idle,
    Running,
    Cancelled,
}

/// A piece of work that Ctrl-C may cancel. It lasts until this is dropped.
pub struct Work(());

impl Work {
    pub fn start() -> Work {
        Work::enter(Stage::Running);
        Work(())
    }

    pub fn is_cancelled(&self) -> bool {
        *WORK.lock().expect("no holder panics") == Some(Stage::Cancelled)
    }

    fn enter(stage: Stage) {
        WORK.lock().expect("no holder panics").iter_mut().for_each(|now| *now = stage);
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        Work::enter(Stage::Idle);
    }
}

/// Interrupts each call of the work in hand until it is over, unless Ctrl-C is to end the command.
fn cancel() -> bool {
    let mut work = WORK.lock().expect("no holder panics");
    work.iter_mut().filter(|stage| **stage == Stage::Running).for_each(|it| *it = Stage::Cancelled);
    while *work == Some(Stage::Cancelled) {
        interrupt_hoon();
        drop(work);
        thread::sleep(TICK / 10);
        work = WORK.lock().expect("no holder panics");
    }
    work.is_some()
}

fn interrupt_hoon() {
    HOON.lock().expect("no holder panics").iter().for_each(Hoon::interrupt);
}

/// Why the VM was interrupted, if it was.
pub fn reason() -> Option<&'static str> {
    REASON.get().map(String::as_str)
}

/// Interrupts the VM, so that the command can report where it was. A command that is busy outside
/// Nock, waiting for input say, is ended from here after a moment.
fn stop(reason: String, app_status: u8) {
    let reason = REASON.get_or_init(|| reason);
    for _ in 0..TICKS_OF_GRACE {
        VMS.lock().expect("no holder panics").iter().for_each(Interrupter::interrupt);
        interrupt_hoon();
        if let Some(app) = APP.lock().expect("no holder panics").take() {
            log(format_args!("stopping: {reason}"));
            return app.stop(app_status);
        }
        thread::sleep(TICK);
    }
    log(format_args!("error: {reason}"));
    std::process::exit(1);
}
