//! Line editing, history and completion.

use std::path::{Path, PathBuf};

use fletch::{Type, log};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::scope::{Scope, is_in_name};
use super::{Input, Source};
use crate::Stop;

const MOST_REMEMBERED: usize = 10_000;

pub struct Terminal {
    editor: Editor<Names, FileHistory>,
    history: Option<PathBuf>,
}

impl Terminal {
    /// Keeps its history in the file that is `named`, in none if that is empty, or in the usual one.
    pub fn open(named: Option<&std::ffi::OsStr>) -> Result<Terminal, Stop> {
        let config = Config::builder().completion_type(CompletionType::List);
        let config = config.max_history_size(MOST_REMEMBERED).map_err(blame)?.build();
        let mut editor = Editor::with_config(config).map_err(blame)?;
        let usual = || Some(dirs::state_dir().or_else(dirs::data_dir)?.join("fletch/history"));
        let history = named.map(PathBuf::from).or_else(usual).filter(|path| path != Path::new(""));
        // A file that cannot be read is left as it is.
        let history =
            history.filter(|path| !path.exists() || warn(path, editor.load_history(path)));
        Ok(Terminal { editor, history })
    }
}

impl Source for Terminal {
    fn read(&mut self, scope: &Scope, is_continued: bool) -> Result<Input, Stop> {
        self.editor.set_helper(Some(Names(scope.subject().ty().clone())));
        match self.editor.readline(if is_continued { ". " } else { "> " }) {
            Ok(lines) => Ok(Input::Lines(lines)),
            Err(ReadlineError::Interrupted) => Ok(Input::Cancel),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(error) => Err(blame(error)),
        }
    }

    fn remember(&mut self, entry: &str) {
        let editor = &mut self.editor;
        if entry.trim().is_empty() || !editor.add_history_entry(entry).unwrap_or(false) {
            return;
        }
        self.history.take_if(|path| {
            _ = path.parent().map(std::fs::create_dir_all);
            !warn(path, editor.append_history(path))
        });
    }
}

/// Whether it went well.
fn warn(path: &Path, result: rustyline::Result<()>) -> bool {
    let complain = |error: &_| {
        log(format_args!("warning: cannot keep a history in {}: {error}", path.display()))
    };
    result.inspect_err(complain).is_ok()
}

fn blame(error: ReadlineError) -> Stop {
    Stop::Message(format!("cannot read from the terminal: {error}"))
}

/// Completes the names in a subject of this type.
struct Names(Type);

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (before, after) = line.split_at(at);
        let start = before.trim_end_matches(is_in_name).len();
        // In `put:by` and `p.pair`, what is to the right says where to look.
        let is_in_wing = |letter| is_in_name(letter) || letter == '.' || letter == ':';
        let outer =
            after.strip_prefix(['.', ':']).and_then(|it| it.split(|it| !is_in_wing(it)).next());
        let ty = outer.map_or_else(|| Ok(self.0.clone()), |outer| self.0.type_of(outer));
        let mut names = ty.and_then(|ty| ty.names()).unwrap_or_default();
        names.retain(|name| name.starts_with(&before[start..]));
        names.sort();
        Ok((start, names))
    }
}

impl rustyline::hint::Hinter for Names {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Names {}
impl rustyline::validate::Validator for Names {}
impl rustyline::Helper for Names {}
