//! `fletch eval`, and what it shares with `repl` and `test`.

use std::fmt::Display;
use std::io::{self, IsTerminal, Read, Take};
use std::path::Path;

use fletch::{Directory, Entry, Error, Hoon, Tank, Vase, log};
use fletch_kernel::{files, harmless};

use crate::build::Tools;
use crate::session::Session;
use crate::{Stop, args, output, watchdog};

/// What typed text is called in errors and traces.
pub const INPUT: &str = "/input";

pub fn eval(session: &Session, args: &args::Eval) -> Result<(), Stop> {
    let text = match &*args.expression {
        "-" => read_input(io::stdin(), Read::read_to_string)?,
        text => text.into(),
    };
    let tree = tree(args.place.tree.as_deref())?;
    let tools = Tools::new(session, &args.place.compiling, &tree.path("."), &tree)?;
    let tank = with_hoon(session, &tools, |hoon| {
        let tank = match (has_imports(&text), args.r#type) {
            (true, true) => load(hoon, &tree, &text)?.ty().skol(),
            (true, false) => load(hoon, &tree, &text)?.sell(),
            (false, true) => hoon.prelude()?.ty().type_of(&hoon.rain(INPUT, &text)?)?.skol(),
            (false, false) => hoon.eval(&hoon.rain(INPUT, &text)?)?.sell(),
        };
        Ok(lay_out(&tank?)?)
    });
    // Which library it was matters only when something is missing from it.
    output::print(tank.inspect_err(|_| tools.announce())?)
}

/// The text that `read` takes from standard input, within the limit on a file.
pub fn read_input<R: Read>(
    input: R,
    read: impl FnOnce(&mut Take<R>, &mut String) -> io::Result<usize>,
) -> Result<String, Stop> {
    let (mut input, mut text) = (input.take(files::MOST_BYTES + 1), String::new());
    let blame = |why: &dyn Display| Stop::Message(format!("cannot read standard input: {why}"));
    read(&mut input, &mut text).map_err(|why| blame(&why))?;
    match input.limit() {
        0 => Err(blame(&"it is larger than the limit of 1 GiB")),
        _ => Ok(text.trim_start_matches('\u{feff}').into()),
    }
}

/// Does `work` in a session that the watchdog guards.
pub fn with_hoon<T>(
    session: &Session,
    tools: &Tools,
    work: impl FnOnce(&Hoon) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let hoon = tools.with_compiler(true, Hoon::new)?;
    watchdog::guard_hoon(hoon.clone());
    let result = work(&hoon);
    if session.flags.stats {
        log(output::stats(&hoon.stats()?));
    }
    result
}

/// The tree that is `named`, else the nearest `hoon` around or in the working directory, else that.
pub fn tree(named: Option<&Path>) -> Result<Directory, Error> {
    let usual =
        || Directory::above("input".as_ref()).or_else(|| Directory::open("hoon".as_ref()).ok());
    match named {
        Some(root) => Directory::open(root),
        None => usual().map_or_else(|| Directory::open(".".as_ref()), Ok),
    }
}

/// Whether `text` starts as a file's header does, after any comments.
pub fn has_imports(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("::")).unwrap_or_default();
    matches!(first.as_bytes(), [b'/', b'-' | b'+' | b'=' | b'*' | b'#' | b'?', b' ', ..])
}

/// The product of `text`, as a file in `tree`.
pub fn load(hoon: &Hoon, tree: &Directory, text: &str) -> Result<Vase, Error> {
    hoon.load(tree, &Entry { key: INPUT.into(), name: INPUT.into(), text: text.into() })
}

/// `tank` in lines that fit a terminal, or else on one line, exactly as `+text` gives it.
pub fn lay_out(tank: &Tank) -> Result<String, Error> {
    if !io::stdout().is_terminal() {
        return tank.ram();
    }
    let (_, columns) = console::Term::stdout().size();
    Ok(harmless(&tank.wash(columns.into())?))
}
