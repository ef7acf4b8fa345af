//! `fletch poke`: events in, effects out.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::ControlFlow::{self, Break, Continue};

use fletch::{Heap, Kernel, Mode, Noun, Poke, Poked, files, log};

use crate::commands::argument;
use crate::session::{Session, describe};
use crate::{Stop, args, output};

pub fn poke(session: &mut Session, args: &args::Poke) -> Result<u8, Stop> {
    let program = session.program(&args.kernel, Mode::Standard, &args.compiling)?;
    let vm = session.vm()?;
    let heap = vm.heap();
    // All are read before the boot, so that a typing mistake applies no event.
    let cause = |text: &String| (text != "-").then(|| argument(heap, "CAUSE", text)).transpose();
    let causes = args.causes.iter().map(cause).collect::<Result<Vec<_>, _>>()?;
    let (wire, trap) = (wire(heap, &args.wire)?, program.load(heap)?);
    let mut host = Host { kernel: Kernel::boot(vm, trap)?, wire, failed: false };
    for cause in causes {
        let flow = match cause {
            Some(cause) => host.apply(cause)?,
            None => host.apply_lines(io::stdin().lock())?,
        };
        if let Break(status) = flow {
            return Ok(status.max(host.failed.into()));
        }
    }
    Ok(host.failed.into())
}

fn wire(heap: &Heap, text: &str) -> Result<Noun, Stop> {
    if text.starts_with('[') {
        return argument(heap, "--wire", text);
    }
    let knots: Vec<_> = text.trim_matches('/').split('/').collect();
    Ok(Poke::wire(heap, knots[0], &knots[1..])?)
}

struct Host<'vm> {
    kernel: Kernel<'vm>,
    /// Made before the boot, so it outlasts every event.
    wire: Noun,
    /// Whether a poke has crashed or a write has failed. No `%exit` turns that into success.
    failed: bool,
}

impl Host<'_> {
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
        let mut queue = VecDeque::from([Poke { wire: self.wire, cause }]);
        while let Some(poke) = queue.pop_front() {
            let event = self.kernel.event() + 1;
            let blame = |crash| format!("event {event}: {}", describe(&crash));
            let Poked { effects, crash } =
                self.kernel.poke(poke).map_err(|crash| Stop::Message(blame(crash)))?;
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
        // SAFETY: the queue is empty, and the wire and any later causes are older than the boot.
        unsafe { self.kernel.reclaim() }?;
        Ok(Continue(()))
    }
}
