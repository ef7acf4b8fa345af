//! `fletch repl`.

mod scope;
mod terminal;

use std::io::{self, BufRead, BufReader, IsTerminal};

use fletch::{Error, log};
use fletch_kernel::harmless;

use self::scope::{Request, Scope};
use self::terminal::Terminal;
use crate::build::Tools;
use crate::session::{Session, report};
use crate::{Stop, args, eval, output, watchdog};

const HELP: &str = "\
EXPR           print its value; a tall form may take several lines
? EXPR         print its type, without running it
=name EXPR     give its value a name
=name          forget that name
/=  a  /b/c    import a file, as any of /- /+ /= /* /# does in a header
:help, :quit   show this; leave, as Ctrl-D does
Tab completes a name, and Ctrl-C cancels a line.";

/// Past this many bytes, an entry is parsed once for many lines.
const LONG_ENTRY: usize = 4096;
const MARKDOWN: &str = ";>";

/// What comes from the user.
enum Input {
    /// One line, or several that were pasted or recalled.
    Lines(String),
    /// Ctrl-C.
    Cancel,
    End,
}

/// Where it comes from.
trait Source {
    /// Reads on, after the first lines of an entry if `is_continued`.
    fn read(&mut self, scope: &Scope, is_continued: bool) -> Result<Input, Stop>;
    /// Hears of a whole entry.
    fn remember(&mut self, _entry: &str) {}
}

/// Gives the exit status. On a pipe that tells whether any entry failed.
pub fn repl(session: &Session, args: &args::Repl) -> Result<u8, Stop> {
    let tree = eval::tree(args.place.tree.as_deref())?;
    let tools = Tools::new(session, &args.place.compiling, &tree.path("."), &tree)?;
    tools.announce();
    eval::with_hoon(session, &tools, |hoon| {
        let mut repl =
            Repl { scope: Scope::new(hoon, tree)?, entry: String::new(), has_failed: false };
        if !io::stdin().is_terminal() {
            return repl
                .run(&mut BufReader::with_capacity(1 << 16, io::stdin()))
                .map(|()| repl.has_failed.into());
        }
        log("Type :help for help.");
        watchdog::cancel_only();
        repl.run(&mut Terminal::open(args.history.as_deref())?).map(|()| 0)
    })
}

struct Repl {
    scope: Scope,
    /// The lines of an entry that is not finished.
    entry: String,
    has_failed: bool,
}

impl Repl {
    fn run(&mut self, source: &mut dyn Source) -> Result<(), Stop> {
        loop {
            let lines = match source.read(&self.scope, !self.entry.is_empty())? {
                Input::Lines(lines) => lines,
                Input::Cancel => {
                    self.entry.clear();
                    continue;
                }
                Input::End if self.entry.is_empty() => return Ok(()),
                Input::End => return self.finish_entry(source),
            };
            let work = watchdog::Work::start();
            let lines = Vec::from_iter(lines.split('\n').map(|line| line.trim_end_matches('\r')));
            let mut rest = &lines[..];
            while !rest.is_empty() && !work.is_cancelled() {
                let next;
                (next, rest) = rest.split_at(self.lines_to_take(rest));
                self.entry.extend((!self.entry.is_empty()).then_some('\n'));
                self.entry.push_str(&next.join("\n"));
                match Request::read(&self.entry) {
                    Request::Quit => return Ok(()),
                    request if self.scope.needs_more(&request) => {}
                    _ => self.finish_entry(source)?,
                }
            }
        }
    }

    /// How many of `lines` go into the entry before it is worth parsing again. A long one would take
    /// quadratic time if that were always one.
    fn lines_to_take(&self, lines: &[&str]) -> usize {
        // Only Markdown can be whole, and then unfinished again a few lines on.
        if self.entry.len() < LONG_ENTRY || self.entry.contains(MARKDOWN) {
            return 1;
        }
        let is_unfinished = |&count: &usize| {
            let entry = format!("{}\n{}", self.entry, lines[..count].join("\n"));
            !entry.contains(MARKDOWN) && self.scope.needs_more(&Request::read(&entry))
        };
        match is_unfinished(&lines.len()) {
            true => lines.len(),
            false => 1 + Vec::from_iter(1..lines.len()).partition_point(is_unfinished),
        }
    }

    fn finish_entry(&mut self, source: &mut dyn Source) -> Result<(), Stop> {
        let entry = std::mem::take(&mut self.entry);
        source.remember(&entry);
        match self.answer(Request::read(&entry)) {
            Ok(answer) => answer.map_or(Ok(()), output::print),
            Err(error) if watchdog::reason().is_some() => Err(error.into()),
            Err(error) => {
                self.has_failed = true;
                log(report(&error));
                Ok(())
            }
        }
    }

    fn answer(&mut self, request: Request) -> Result<Option<String>, Error> {
        let scope = &mut self.scope;
        match request {
            Request::Nothing | Request::Quit => Ok(None),
            Request::Help => Ok(Some(HELP.into())),
            Request::Unknown(command) => Err(Error::Hoon(format!(
                "error: unknown command `{}`; the commands are :help and :quit",
                harmless(command)
            ))),
            Request::Value(code) => eval::lay_out(&scope.value(code)?.sell()?).map(Some),
            Request::Type(code) => eval::lay_out(&scope.type_of(code)?.skol()?).map(Some),
            Request::Bind(name, code) => scope.bind(name, code).map(|()| None),
            Request::Unbind(name) => scope.unbind(name).map(|()| None),
            Request::Import(header) => scope.import(header).map(|()| None),
        }
    }
}

impl Source for BufReader<io::Stdin> {
    fn read(&mut self, _: &Scope, is_continued: bool) -> Result<Input, Stop> {
        let mut text = eval::read_input(&mut *self, |input, line| input.read_line(line))?;
        if is_continued && let Some(waiting) = self.buffer().utf8_chunks().next() {
            let whole = waiting.valid().rfind('\n').map_or(0, |last| last + 1);
            text.push_str(&waiting.valid()[..whole]);
            self.consume(whole);
        }
        let lines = || Input::Lines(text.strip_suffix('\n').unwrap_or(&text).into());
        Ok(if text.is_empty() { Input::End } else { lines() })
    }
}
