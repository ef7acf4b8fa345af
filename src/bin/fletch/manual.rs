//! Shell completions and manual pages, made from the command line's grammar.

use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use fletch_kernel::files;

use crate::args::Cli;
use crate::{Stop, output};

pub fn completions(shell: Shell) -> Result<(), Stop> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "fletch", &mut script);
    output::write(&script)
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
