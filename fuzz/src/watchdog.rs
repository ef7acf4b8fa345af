//! Ends Nock that may never end by itself.

use std::sync::{Mutex, Once};
use std::thread;
use std::time::{Duration, Instant};

use fletch_vm::Interrupter;

const TICK: Duration = Duration::from_millis(10);

static WATCHED: Mutex<Option<(Instant, Interrupter)>> = Mutex::new(None);

/// Runs `work`, and interrupts it after about `millis`.
pub fn within<T>(millis: u64, interrupter: Interrupter, work: impl FnOnce() -> T) -> T {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| _ = thread::spawn(watch));
    let deadline = Instant::now() + Duration::from_millis(millis);
    *WATCHED.lock().unwrap() = Some((deadline, interrupter.clone()));
    let result = work();
    *WATCHED.lock().unwrap() = None;
    interrupter.withdraw();
    result
}

fn watch() {
    loop {
        thread::sleep(TICK);
        if let Some((deadline, interrupter)) = &*WATCHED.lock().unwrap()
            && Instant::now() > *deadline
        {
            interrupter.interrupt();
        }
    }
}
