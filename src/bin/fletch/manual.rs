//! Shell completions and manual pages, made from the command line's grammar.

use std::path::Path;

use clap::{Arg, Command, CommandFactory, ValueHint};
use clap_complete::Shell;
use clap_mangen::Man;
use fletch_kernel::files;

use crate::args::Cli;
use crate::{Stop, output};

pub fn completions(shell: Shell) -> Result<(), Stop> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_hints(Cli::command()), "fletch", &mut script);
    // With the second colon, zsh completes no flag that follows a list of arguments.
    output::write(String::from_utf8_lossy(&script).replace("\n'*::", "\n'*:").as_bytes())
}

/// Unless it is told what a value is, a shell offers files.
fn with_hints(command: Command) -> Command {
    let hint = |arg: Arg| match (arg.get_value_names().and_then(<[_]>::first), arg.get_value_hint())
    {
        (Some(name), _) if name == "DIR" => arg.value_hint(ValueHint::DirPath),
        (Some(name), ValueHint::Unknown) if name != "FILE" && arg.get_action().takes_values() => {
            arg.value_hint(ValueHint::Other)
        }
        _ => arg,
    };
    command.mut_args(hint).mut_subcommands(with_hints)
}

/// Writes a page for `fletch`, and one for each command under it.
pub fn manual(directory: &Path) -> Result<(), Stop> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut pending: Vec<&Command> = vec![&root];
    while let Some(command) = pending.pop() {
        let source = concat!("fletch ", env!("CARGO_PKG_VERSION"));
        let (man, mut page) = (Man::new(command.clone()).source(source), Vec::new());
        man.render(&mut page).expect("a vector takes any bytes");
        files::write(&directory.join(man.get_filename()), &page)?;
        pending.extend(command.get_subcommands());
    }
    Ok(())
}
