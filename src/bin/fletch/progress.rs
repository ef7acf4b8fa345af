//! A build's progress: a bar on a terminal, and a line for each step with `--stats`.

use std::sync::Mutex;

use fletch::{Interrupter, Observer, Progress, Step, log};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::watchdog;

pub struct Display {
    bar: ProgressBar,
    running: Mutex<Vec<String>>,
    lists_steps: bool,
}

impl Display {
    pub fn new(lists_steps: bool) -> Display {
        let style = ProgressStyle::with_template("[{bar:20}] {pos}/{len} {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Display { bar, running: Mutex::default(), lists_steps }
    }
}

impl Observer for Display {
    fn uses(&self, interrupter: Interrupter) {
        watchdog::guard_also(interrupter);
    }

    fn progress(&self, progress: Progress) {
        let mut running = self.running.lock().expect("no holder panics");
        match progress {
            Progress::Planned(steps) => self.bar.set_length(steps as u64),
            Progress::Started(step) => running.push(describe(step)),
            Progress::Finished(step, time) => {
                let step = describe(step);
                running.retain(|other| *other != step);
                self.bar.inc(1);
                if self.lists_steps {
                    let milliseconds = time.as_secs_f64() * 1e3;
                    self.bar.suspend(|| log(format_args!("{step:<56} {milliseconds:>9.1} ms")));
                }
            }
        }
        self.bar.set_message(running.join(", "));
    }
}

fn describe(step: Step) -> String {
    match step {
        Step::Compile(key) => format!("compile {key}"),
        Step::Evaluate(key) => format!("evaluate {key}"),
        Step::Link(key) => format!("link {key}"),
    }
}
