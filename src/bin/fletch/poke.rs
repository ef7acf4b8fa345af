//! `fletch poke`: events in, effects out.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::ControlFlow::{self, Break, Continue};

use fletch::{Heap, Kernel, KernelError, Mode, Noun, Poke, Poked, files, log};

use crate::commands::argument;
use crate::session::{Session, describe};
use crate::{Stop, args, output};

pub fn poke(session: &mut Session, args: &args::Poke) -> Result<u8, Stop> {
    let program = session.program(&args.kernel, Mode::Standard, &args.compiling)?;
    let kernel = program.as_kernel(|jam| Kernel::boot(session.setup(), jam))?;
    let mut host = Host { kernel, wire: &args.wire, failed: false };
    let status = host.apply_all(&args.causes);
    session.report_stats_of(host.kernel.vm());
    Ok(status?.max(host.failed.into()))
}

fn wire(heap: &Heap, text: &str) -> Result<Noun, Stop> {
    if text.starts_with('[') {
        return argument(heap, "--wire", text);
    }
    let knots: Vec<_> = text.trim_matches('/').split('/').collect();
    Ok(Poke::wire(heap, knots[0], &knots[1..])?)
}

struct Host<'args> {
    kernel: Kernel,
    wire: &'args str,
    /// Whether a poke has crashed or a write has failed. No `%exit` turns that into success.
    failed: bool,
}

impl Host<'_> {
    fn apply_all(&mut self, causes: &[String]) -> Result<u8, Stop> {
        // All are read first, so that a typing mistake applies no event.
        for text in causes.iter().filter(|&text| text != "-") {
            argument(self.kernel.heap(), "CAUSE", text)?;
        }
        wire(self.kernel.heap(), self.wire)?;
        for text in causes {
            let flow = match text.as_str() {
                "-" => self.apply_lines(io::stdin().lock())?,
                text => self.apply(argument(self.kernel.heap(), "CAUSE", text)?)?,
            };
            if let Break(status) = flow {
                return Ok(status);
            }
        }
        Ok(0)
    }

    fn apply_lines(&mut self, mut input: impl BufRead) -> Result<ControlFlow<u8>, Stop> {
        for number in 1u64.. {
            let stop = |problem| Stop::Message(format!("standard input:{number}:{problem}"));
            let mut line = String::new();
            match input.by_ref().take(files::MOST_BYTES).read_line(&mut line) {
                Ok(0) => break,
                Ok(len) if (len as u64) < files::MOST_BYTES => {}
                Ok(_) => return Err(stop(" a line must be shorter than 1 GiB".into())),
                Err(error) => return Err(stop(format!(" {error}"))),
            }
            let text = line.trim_start_matches('\u{feff}').trim();
            if text.is_empty() || text.starts_with("::") {
                continue;
            }
            let cause = fletch::parse_noun(self.kernel.heap(), line.trim_end())
                .map_err(|error| stop(format!("{}: {}", error.column, error.problem)))?;
            if let Break(status) = self.apply(cause)? {
                return Ok(Break(status));
            }
        }
        Ok(Continue(()))
    }

    /// Applies `cause`, then the replies to its effects, and theirs. Breaks on `%exit`.
    fn apply(&mut self, cause: Noun) -> Result<ControlFlow<u8>, Stop> {
        let mut queue = VecDeque::from([Poke::new(wire(self.kernel.heap(), self.wire)?, cause)]);
        while let Some(poke) = queue.pop_front() {
            let event = self.kernel.event() + 1;
            let blame = |crash| format!("event {event}: {}", describe(&crash));
            let Poked { effects, crash } = self.kernel.poke(poke).map_err(|error| match error {
                KernelError::Crash(crash) => Stop::Message(blame(crash)),
                error => error.into(),
            })?;
            let heap = self.kernel.heap();
            let reaction = fletch::perform(heap, effects)?;
            let failed_writes = reaction.failed_writes.iter().map(ToString::to_string);
            for failure in crash.map(blame).into_iter().chain(failed_writes) {
                log(format_args!("error: {failure}"));
                self.failed = true;
            }
            output::print(output::text(heap, effects))?;
            if let Some(status) = reaction.exit {
                return Ok(Break(status));
            }
            queue.extend(reaction.replies);
        }
        #[allow(unsafe_code)]
        // SAFETY: the queue is empty, so no noun is held.
        unsafe { self.kernel.reclaim() }?;
        Ok(Continue(()))
    }
}
