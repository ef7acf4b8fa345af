//! `fletch repl`.

mod scope;
mod terminal;

use std::io::{self, BufRead, IsTerminal};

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
            return repl.run(&mut io::stdin().lock()).map(|()| repl.has_failed.into());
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
            for line in lines.split('\n').take_while(|_| !work.is_cancelled()) {
                self.entry.extend((!self.entry.is_empty()).then_some('\n'));
                self.entry.push_str(line.trim_end_matches('\r'));
                match Request::read(&self.entry) {
                    Request::Quit => return Ok(()),
                    request if self.scope.needs_more(&request) => {}
                    _ => self.finish_entry(source)?,
                }
            }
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

impl Source for io::StdinLock<'_> {
    fn read(&mut self, _: &Scope, _: bool) -> Result<Input, Stop> {
        let line = eval::read_input(self, |input, line| input.read_line(line))?;
        let lines = || Input::Lines(line.trim_end_matches('\n').into());
        Ok(if line.is_empty() { Input::End } else { lines() })
    }
}
