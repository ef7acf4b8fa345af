//! Ending the command on Ctrl-C or when its time is up.

use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use fletch::{Interrupter, log};

const TICK: Duration = Duration::from_millis(100);
const TICKS_OF_GRACE: u32 = 10;

static VMS: Mutex<Vec<Interrupter>> = Mutex::new(Vec::new());
static REASON: OnceLock<String> = OnceLock::new();

pub fn start(timeout: Option<Duration>) {
    // Without a handler, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(|| stop("interrupted".into()));
    if let Some(timeout) = timeout {
        thread::spawn(move || {
            thread::sleep(timeout);
            stop(format!("timed out after {}", humantime::format_duration(timeout)));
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

/// Why the VM was interrupted, if it was.
pub fn reason() -> Option<&'static str> {
    REASON.get().map(String::as_str)
}

/// Interrupts the VM, so that the command can report where it was. A command that is busy outside
/// Nock, waiting for input say, is ended from here after a moment.
fn stop(reason: String) {
    let reason = REASON.get_or_init(|| reason);
    for _ in 0..TICKS_OF_GRACE {
        VMS.lock().expect("no holder panics").iter().for_each(Interrupter::interrupt);
        thread::sleep(TICK);
    }
    log(format_args!("error: {reason}"));
    std::process::exit(1);
}
