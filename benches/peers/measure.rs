//! The time and memory that a command takes.

use std::fs;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Instant;

use wait4::Wait4;

use crate::corpus::{self, Build};

pub struct Usage {
    pub seconds: f64,
    pub mebibytes: f64,
}

/// Runs `command`, which must succeed, and gives what it used and printed.
pub fn measure(command: &mut Command) -> io::Result<(Usage, String)> {
    measure_checking(command, |status, log| assert!(status.success(), "{status}\n{log}"))
}

/// The same, where `check` judges the status and the log.
pub fn measure_checking(
    command: &mut Command,
    check: impl FnOnce(ExitStatus, &str),
) -> io::Result<(Usage, String)> {
    let [mut printed, mut log] = [tempfile::tempfile()?, tempfile::tempfile()?];
    command.stdout(printed.try_clone()?).stderr(log.try_clone()?);
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let read = |file: &mut fs::File| file.rewind().and_then(|()| io::read_to_string(file));
    check(ended.status, &read(&mut log)?);
    let mebibytes = ended.rusage.maxrss as f64 / f64::from(1 << 20);
    Ok((Usage { seconds, mebibytes }, read(&mut printed)?))
}

/// The least time and the most memory of several runs.
pub fn best_of(runs: u32, mut run: impl FnMut() -> io::Result<Usage>) -> io::Result<Usage> {
    (1..runs).try_fold(run()?, |best, _| {
        let Usage { seconds, mebibytes } = run()?;
        Ok(Usage { seconds: best.seconds.min(seconds), mebibytes: best.mebibytes.max(mebibytes) })
    })
}

/// A gate in `benches`, built as hoonc builds it.
pub struct Gate(PathBuf);

impl Gate {
    /// The one called `name` in `folder`. Its jam is kept until the source changes.
    pub fn built(folder: &str, name: &str) -> io::Result<Gate> {
        let jam = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.jam"));
        let source = corpus::in_repository(&format!("benches/{folder}/{name}.hoon"));
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        if modified(&jam) < modified(&source) {
            let mut build = Build::benchmark(folder, name);
            build.run().map_err(io::Error::other)?;
            fs::copy(build.output(), &jam)?;
        }
        Ok(Gate(jam))
    }

    /// Calls it, and checks what it gives.
    pub fn time(&self, engine: &str, argument: &str, product: &str) -> io::Result<Usage> {
        let mut command = corpus::fletch();
        command.arg("run").arg(&self.0).args(["--engine", engine, "--arg", argument]);
        let (usage, printed) = measure(&mut command)?;
        assert_eq!(printed.trim_end(), product, "{command:?}");
        Ok(usage)
    }
}
