//! Reading the command line, and saying what is wrong with it.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches};
use fletch::Engine;
use fletch_vm::Stage;

use crate::args::{Cli, Command};

/// The command line, or else an exit with a message about its usage.
pub fn read() -> Cli {
    let cli = parse().unwrap_or_else(|error| clarify(error).exit());
    match (cli.shared.emit, cli.shared.engine, &cli.command) {
        (None, ..) => cli,
        (_, Some(Engine::Reference), _) | (Some(Stage::Native), Some(Engine::Bytecode), _) => {
            misuse("this --engine makes no code at the stage that --emit names")
        }
        (.., Command::Nock(_) | Command::Run(_) | Command::Bench(_) | Command::Asm(_))
        | (.., Command::Poke(_) | Command::Peek(_) | Command::Profile(_)) => cli,
        _ => misuse("--emit goes with nock, run, poke, peek, bench or asm"),
    }
}

/// Exits with `message`, and the usage of the command that was given.
pub fn misuse(message: &str) -> ! {
    invoked().error(ErrorKind::ArgumentConflict, message).exit()
}

/// Hoon may start with hyphens, as `-5`, `--5` and `-:!>(5)` do, but only a flag has a letter next.
fn parse() -> Result<Cli, clap::Error> {
    let is_hoon = |word: &str| {
        word.starts_with('-') && !word.trim_start_matches('-').starts_with(char::is_alphabetic)
    };
    let allow_hyphens =
        |eval: clap::Command| eval.mut_arg("expression", |arg| arg.allow_hyphen_values(true));
    let matches = match Cli::command().try_get_matches() {
        Err(error) if unexpected(&error).is_some_and(is_hoon) => {
            Cli::command().mut_subcommand("eval", allow_hyphens).try_get_matches()
        }
        matches => matches,
    };
    Cli::from_arg_matches_mut(&mut matches?)
}

/// The word that `error` has no place for.
fn unexpected(error: &clap::Error) -> Option<&str> {
    match (error.kind(), error.get(ContextKind::InvalidArg)?) {
        (ErrorKind::UnknownArgument, ContextValue::String(word)) => Some(word),
        _ => None,
    }
}

/// Clap's usage line has the flags that it saw, even in the environment, as if they were required.
fn clarify(mut error: clap::Error) -> clap::Error {
    if error.get(ContextKind::Usage).is_none() {
        return error;
    }
    let mut command = invoked();
    error.insert(ContextKind::Usage, ContextValue::StyledStr(command.render_usage()));
    let tip = match command.get_name() {
        _ if unexpected(&error).is_none_or(|word| word.starts_with('-')) => return error,
        "eval" => "put the whole expression in quotes, as in '(add 2 2)'",
        "run" | "bench" => "a gate's sample follows --arg, in quotes if it is a cell",
        _ => return error,
    };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

/// The innermost command that was named.
fn invoked() -> clap::Command {
    let matches = Cli::command().ignore_errors(true).try_get_matches().unwrap_or_default();
    let mut root = Cli::command();
    root.build();
    let named = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    named.fold(&root, |outer, (name, _)| outer.find_subcommand(name).unwrap_or(outer)).clone()
}
