//! `fletch poke` and `fletch peek`.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use fletch::{Mode, Value, log};
use fletch_kernel::effects::{self, FileReply};
use fletch_kernel::{Batch, Kernel, KernelError, Load, Poke, Poked, Setup, Wiring, files};
use fletch_noun::Noun;
use fletch_value::{from_noun, to_noun};

use crate::commands::{parse_noun, value_argument};
use crate::session::{Session, describe};
use crate::{Stop, args, output};

/// As much as a pipe holds.
const READ_AHEAD: usize = 64 << 10;

pub fn poke(session: &Session, args: &args::Poke) -> Result<u8, Stop> {
    // All are read first, so that a typing mistake applies no event.
    let cause = |text: &String| (text != "-").then(|| value_argument("CAUSE", text)).transpose();
    let causes = args.causes.iter().map(cause).collect::<Result<Vec<_>, _>>()?;
    let wire = wire(&args.wire)?;
    let kernel = open(session, &args.kernel, &args.compiling, |setup, jam, directory| {
        Kernel::open(setup, Some(jam), directory)
    })?;
    let shares_syncs = args.kernel.data_dir.is_some() && session.settings.shares_syncs();
    let mut host = Host { kernel, wire, shares_syncs, held: String::new(), failed: false };
    let status = host.apply_all(&causes);
    // Whatever ended the command, the events before it stand.
    let released = host.release();
    session.report_stats_of(host.kernel.vm());
    let closed = host.kernel.close();
    let status = status?;
    released?;
    closed?;
    Ok(status.max(host.failed.into()))
}

pub fn peek(session: &Session, args: &args::Peek) -> Result<(), Stop> {
    let path = value_argument("PATH", &args.path)?;
    let mut kernel = open(session, &args.kernel, &args.compiling, Kernel::visit)?;
    let answer = kernel.peek(to_noun(kernel.heap(), &path)?);
    session.report_stats_of(kernel.vm());
    output::deliver(kernel.heap(), answer?, None)
}

fn open(
    session: &Session,
    args: &args::Kernel,
    flags: &args::Compiling,
    resume: fn(Setup, &[u8], &Path) -> Result<Kernel, KernelError>,
) -> Result<Kernel, Stop> {
    let program = session.program(&args.file, Mode::Standard, flags)?;
    let setup = Setup { file: Some(args.file.clone()), ..session.setup() };
    Ok(program.as_kernel(|jam| match &args.data_dir {
        Some(directory) => resume(setup, jam, directory),
        None => Kernel::boot(setup, jam),
    })?)
}

pub fn wire(text: &str) -> Result<Value, Stop> {
    if text.starts_with('[') { value_argument("--wire", text) } else { Ok(effects::wire(text)) }
}

struct Host {
    kernel: Kernel,
    wire: Value,
    shares_syncs: bool,
    /// The lines of the events that are not yet durable.
    held: String,
    /// Whether a poke has crashed or a write has failed. No `%exit` turns that into success.
    failed: bool,
}

impl Host {
    /// Applies `causes`, where `None` stands for standard input.
    fn apply_all(&mut self, causes: &[Option<Value>]) -> Result<u8, Stop> {
        for cause in causes {
            let flow = match cause {
                Some(cause) => self.apply(to_noun(self.kernel.heap(), cause)?)?,
                None => self.apply_lines(BufReader::with_capacity(READ_AHEAD, io::stdin()))?,
            };
            if let Break(status) = flow {
                return Ok(status);
            }
            self.release()?;
        }
        Ok(0)
    }

    fn apply_lines(&mut self, mut input: BufReader<impl Read>) -> Result<ControlFlow<u8>, Stop> {
        let (mut line, mut batch) = (String::new(), Batch::begin(false));
        for number in 1u64.. {
            // Without a whole line at hand, reading may wait, and the sender may be waiting too.
            let is_last = batch.is_full() || !input.buffer().contains(&b'\n');
            if is_last {
                self.release()?;
            }
            let stop = |problem| Stop::Message(format!("standard input:{number}:{problem}"));
            line.clear();
            match input.by_ref().take(files::MOST_BYTES).read_line(&mut line) {
                Ok(0) => break,
                Ok(len) if (len as u64) < files::MOST_BYTES => {}
                Ok(_) => return Err(stop(" a line must be shorter than 1 GiB".into())),
                Err(error) => return Err(stop(format!(" {error}"))),
            }
            if is_last {
                batch = Batch::begin(self.shares_syncs);
            }
            let text = line.trim_start_matches('\u{feff}').trim();
            if text.contains('\r') {
                return Err(stop(" a bare carriage return; end lines with LF".into()));
            }
            if text.is_empty() || text.starts_with("::") {
                continue;
            }
            let cause = parse_noun(self.kernel.heap(), line.trim_end())
                .map_err(|error| stop(format!("{}: {}", error.column, error.problem)))?;
            if let Break(status) = self.apply(cause)? {
                return Ok(Break(status));
            }
        }
        Ok(Continue(()))
    }

    /// Applies `cause`, then the replies to its effects, and theirs. Breaks on `%exit`.
    fn apply(&mut self, cause: Noun) -> Result<ControlFlow<u8>, Stop> {
        let mut orders = self.event(to_noun(self.kernel.heap(), &self.wire)?, cause)?;
        let mut replies = VecDeque::new();
        loop {
            if !orders.is_empty() {
                self.kernel.sync()?;
                replies.extend(orders.iter().filter_map(|order| self.perform(order)));
                self.release()?;
            }
            if let Some(status) = orders.iter().find_map(effects::exit_status) {
                return Ok(Break(status));
            }
            let Some((wire, cause)) = replies.pop_front() else { return Ok(Continue(())) };
            let heap = self.kernel.heap();
            orders = self.event(to_noun(heap, &wire)?, to_noun(heap, &cause)?)?;
        }
    }

    /// Applies one event, and gives its `%file` and `%exit` effects.
    fn event(&mut self, wire: Noun, cause: Noun) -> Result<Vec<Value>, Stop> {
        let event = self.kernel.event().saturating_add(1);
        let blame = |crash| format!("event {event}: {}", describe(&crash));
        let poked = self.kernel.poke(Poke::new(wire, cause));
        let Poked { effects, crash } = poked.map_err(|error| match error {
            KernelError::Crash(crash) => Stop::Message(blame(crash)),
            error => error.into(),
        })?;
        crash.into_iter().for_each(|crash| self.fail(blame(crash)));
        let heap = self.kernel.heap();
        self.held.extend([&output::text(heap, effects), "\n"]);
        let tags = [Noun::term("file"), Noun::term("exit")];
        let is_order = |&effect: &Noun| heap.head(effect).is_some_and(|tag| tags.contains(&tag));
        Ok(heap.items(effects).filter(is_order).map(|order| from_noun(heap, order)).collect())
    }

    fn perform(&mut self, order: &Value) -> Option<(Value, Value)> {
        let FileReply { wire, cause, failed_writes } = effects::perform_file(order)?;
        failed_writes.into_iter().for_each(|failure| self.fail(failure));
        Some((wire, cause))
    }

    fn fail(&mut self, failure: impl std::fmt::Display) {
        log(format_args!("error: {failure}"));
        self.failed = true;
    }

    /// Makes the events so far durable, prints their lines, and frees their nouns.
    fn release(&mut self) -> Result<(), Stop> {
        let lines = std::mem::take(&mut self.held);
        let Some(lines) = lines.strip_suffix('\n') else { return Ok(()) };
        self.kernel.sync()?;
        output::print(lines)?;
        #[allow(unsafe_code)]
        // SAFETY: what is kept between events is a `Value`.
        Ok(unsafe { self.kernel.reclaim() }?)
    }
}
