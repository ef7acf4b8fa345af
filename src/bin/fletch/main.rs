//! The `fletch` command.

mod args;
mod asm;
mod bench;
mod build;
mod commands;
mod diff;
mod eval;
mod lsp;
mod manual;
mod output;
mod poke;
mod profile;
mod progress;
mod repl;
mod serve;
mod session;
mod state;
mod test;
mod usage;
mod watch;
mod watchdog;

use crate::args::{Cli, Command, Profiled};
use crate::session::Session;

/// Why a command stopped early. The exit status is then 1.
enum Stop {
    Error(fletch::Error),
    Message(String),
    /// Nobody is reading the products any more, so there is nothing to say.
    OutputClosed,
}

impl<E: Into<fletch::Error>> From<E> for Stop {
    fn from(error: E) -> Stop {
        Stop::Error(error.into())
    }
}

fn main() {
    let Cli { command, shared } = usage::read();
    let mut session = Session::start(shared);
    let outcome = match command {
        Command::Nock(args) => commands::nock(&mut session, &args).map(|()| 0),
        Command::Run(args) => commands::run(&mut session, &args).map(|()| 0),
        Command::Build(args) => build::build(&session, &args).map(|()| 0),
        Command::Eval(args) => eval::eval(&session, &args).map(|()| 0),
        Command::Repl(args) => repl::repl(&session, &args),
        Command::Test(args) => test::test(&session, &args),
        Command::Cache(args) => build::cache(&session, &args).map(|()| 0),
        Command::Hoonc(args) => commands::hoonc(&mut session, &args).map(|()| 0),
        Command::Poke(args) => poke::poke(&session, &args),
        Command::Peek(args) => poke::peek(&session, &args).map(|()| 0),
        Command::Serve(args) => serve::serve(&session, &args),
        Command::State(command) => state::state(&session, &command).map(|()| 0),
        Command::Profile(args) => {
            session.profile(args.profiling).and_then(|()| match args.command {
                Profiled::Run(args) => commands::run(&mut session, &args).map(|()| 0),
                Profiled::Poke(args) => poke::poke(&session, &args),
            })
        }
        Command::Lsp(args) => lsp::lsp(&session, &args),
        Command::Diff(args) => diff::diff(&session, &args),
        Command::Asm(args) => asm::asm(&mut session, &args).map(|()| 0),
        Command::Completions { shell } => manual::completions(shell).map(|()| 0),
        Command::Manual { dir } => manual::manual(&dir).map(|()| 0),
        Command::Bench(args) => bench::bench(&mut session, &args).map(|()| 0),
    };
    // Exiting from here skips tearing the VM down, which the system does faster.
    std::process::exit(session.finish(outcome).into());
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
