//! `fletch test`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use fletch::{Directory, Error, Hoon, Tree, Vase};
use fletch_kernel::{files, harmless};

use crate::build::{Tools, is_hoon};
use crate::session::{Session, report};
use crate::{Stop, args, eval, output, watchdog};

const PREFIX: &str = "test-";

/// The width that a failure's tanks are laid out in, inside their indent.
const WIDTH: usize = 100;

/// Gives the exit status.
pub fn test(session: &Session, args: &args::Test) -> Result<u8, Stop> {
    let (mut paths, mut seen) = (Vec::new(), HashSet::new());
    for path in &args.paths {
        let is_new = |file: &PathBuf| seen.insert(file.clone());
        paths.extend(Vec::from_iter(test_files(path)?.into_iter().filter(is_new)));
    }
    let mut run = Run { args, passed: 0, failed: 0, broken: 0, left_out: 0 };
    if let Some(first) = paths.first() {
        let tools = Tools::new(session, &args.compiling, first, &run.tree(first)?)?;
        tools.announce();
        eval::with_hoon(session, &tools, |hoon| {
            paths.iter().try_for_each(|it| run.file(hoon, it))
        })?;
    }
    run.conclude()
}

/// `path`, or each Hoon file under it that has an arm whose name is a test's.
fn test_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(files::read(path).map(|_| vec![path.into()])?);
    }
    let (directory, mut found) = (Directory::open(path)?, Vec::new());
    let keys = directory.try_list().map_err(Error::System)?;
    for file in keys.iter().map(|key| directory.path(key)).filter(|it| is_hoon(it)) {
        let text = files::read(&file)?;
        let is_test = |rest: &str| rest.trim_start().starts_with(PREFIX);
        found.extend(
            String::from_utf8_lossy(&text).split("++").skip(1).any(is_test).then_some(file),
        );
    }
    found.sort();
    Ok(found)
}

struct Run<'a> {
    args: &'a args::Test,
    passed: usize,
    failed: usize,
    /// The files that did not build.
    broken: usize,
    /// The tests that no filter names.
    left_out: usize,
}

impl Run<'_> {
    fn tree(&self, file: &Path) -> Result<Directory, Error> {
        self.args.tree.as_deref().map_or_else(|| Ok(Directory::around(file)), Directory::open)
    }

    fn file(&mut self, hoon: &Hoon, path: &Path) -> Result<(), Stop> {
        let (tree, title) = (self.tree(path)?, path.display().to_string());
        let load = |entry| hoon.load(&tree, &entry).and_then(|core| Ok((core.ty().sloe()?, core)));
        let (mut names, core) = match unless_stopped(tree.entry(path, None).and_then(load))? {
            Ok(loaded) => loaded,
            Err(report) => {
                self.broken += 1;
                show(0, &title)?;
                return show(2, "BROKEN").and_then(|()| show(6, &report));
            }
        };
        names.retain(|name| name.starts_with(PREFIX));
        let (all, filters) = (names.len(), &self.args.filter);
        names.retain(|name| filters.is_empty() || filters.iter().any(|part| name.contains(part)));
        names.sort();
        self.left_out += all - names.len();
        match (all, names.len()) {
            (0, _) => {
                fletch::log(format_args!("warning: the product of {title} has no {PREFIX} arm"))
            }
            (_, 0) => {}
            _ => show(0, &title)?,
        }
        names.iter().try_for_each(|name| self.arm(&core, name))
    }

    fn arm(&mut self, core: &Vase, name: &str) -> Result<(), Stop> {
        let complaints = || -> Result<Vec<String>, Error> {
            core.limb(name)?.tang()?.iter().map(|tank| tank.wash(WIDTH)).collect()
        };
        let (outcome, printed) = core.hoon().capture(complaints);
        let is_crash = matches!(outcome, Err(Error::Crash(_)));
        let outcome = unless_stopped(outcome)
            .or_else(|stop| show(2, &format!("STOPPED  {name}")).and(Err(stop)))?;
        let (verdict, details) = match outcome {
            Ok(complaints) if complaints.is_empty() => ("ok", String::new()),
            Ok(complaints) => ("FAILED", complaints.join("\n")),
            Err(report) if is_crash => ("CRASHED", report),
            Err(report) => ("FAILED", format!("a test must give a tang\n{report}")),
        };
        let is_pass = verdict == "ok";
        *(if is_pass { &mut self.passed } else { &mut self.failed }) += 1;
        show(2, &format!("{verdict:8} {name}"))?;
        show(6, &details)?;
        if !printed.is_empty() && (!is_pass || self.args.show_output) {
            show(6, "it printed:").and_then(|()| show(8, &printed))?;
        }
        Ok(())
    }

    fn conclude(&self) -> Result<u8, Stop> {
        let Run { passed, failed, broken, left_out, .. } = *self;
        if passed + failed + broken == 0 {
            return Err(Stop::Message(match left_out {
                0 => {
                    format!("no tests were found; a test is an arm whose name starts with {PREFIX}")
                }
                _ => format!("the filter leaves out every test, of which there are {left_out}"),
            }));
        }
        let files = if broken == 1 { "file" } else { "files" };
        let mut counts = vec![format!("{passed} passed"), format!("{failed} failed")];
        counts.extend((broken > 0).then(|| format!("{broken} {files} did not build")));
        counts.extend((left_out > 0).then(|| format!("{left_out} left out")));
        output::print(counts.join(", "))?;
        Ok(u8::from(failed + broken > 0))
    }
}

/// An error is one failure, and is put into words, unless the whole command has been stopped.
fn unless_stopped<T>(result: Result<T, Error>) -> Result<Result<T, String>, Stop> {
    match watchdog::reason() {
        Some(reason) => Err(Stop::Message(reason.into())),
        None => Ok(result.map_err(|error| report(&error))),
    }
}

fn show(indent: usize, text: &str) -> Result<(), Stop> {
    text.lines()
        .try_for_each(|line| output::print(format_args!("{:indent$}{}", "", harmless(line))))
}
