//! What the commands print.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fletch::{Stats, log};
use fletch_kernel::files;
use fletch_noun::{Heap, Noun};
use fletch_pma::Store;

use crate::Stop;

/// The most text that one noun is printed as.
const MOST_PRINTED: usize = 1 << 20;

/// The extensions of files that people write.
pub const SOURCES: [&str; 3] = ["hoon", "nock", "nasm"];

/// Writes a line to standard output.
pub fn print(line: impl Display) -> Result<(), Stop> {
    write(format!("{line}\n").as_bytes())
}

/// Writes whole lines to standard output.
pub fn write(lines: &[u8]) -> Result<(), Stop> {
    io::stdout().write_all(lines).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::OutputClosed,
        _ => Stop::Message(format!("cannot write to standard output: {error}")),
    })
}

/// `noun` as text, within the bound.
pub fn text(heap: &Heap, noun: Noun) -> String {
    let printed = heap.print(noun, MOST_PRINTED);
    if !printed.complete {
        log("note: a noun with more than 1 MiB of text is cut short");
    }
    printed.text
}

/// Writes the jam of `product` to `file`, or else prints it.
pub fn deliver(heap: &Heap, product: Noun, file: Option<&Path>) -> Result<(), Stop> {
    match file {
        Some(file) => Ok(files::write(file, &files::padded(&heap.jam(product)?))?),
        None => print(text(heap, product)),
    }
}

/// Fails unless a jam can be written to `file`. A name that is kept for text is likely a source.
pub fn check_jam_file(file: &Path) -> Result<(), Stop> {
    check_file(file, &SOURCES, "a jam")
}

/// Fails unless `file` can be written, is no part of a data directory, and has a name that ends in
/// none of the `wrong` extensions.
pub fn check_file(file: &Path, wrong: &[&str], contents: &str) -> Result<(), Stop> {
    let is_named = |name: &&&str| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let why = match wrong.iter().find(is_named) {
        Some(wrong) => format!("that is the name of a .{wrong} file"),
        None if file == Path::new("-") => "standard output is /dev/stdout".into(),
        None if Store::owns(file) => "it is part of a data directory".into(),
        None => return Ok(files::check_writable(file)?),
    };
    Err(Stop::Message(format!("will not write {contents} to {}: {why}", file.display())))
}

/// Whether `--output` names a directory, which need not exist yet.
pub fn is_directory(given: &Path) -> bool {
    given.is_dir() || given.as_os_str().as_encoded_bytes().ends_with(b"/")
}

/// The file that `--output` means.
pub fn file(given: &Path) -> PathBuf {
    if is_directory(given) { given.join("out.jam") } else { given.into() }
}

/// The counters, the calls to each jet, and the arms that had none.
pub fn stats(stats: &Stats) -> String {
    let mut lines = Vec::new();
    let mut line = |name: &str, value: &dyn Display| lines.push(format!("{name:<40} {value:>14}"));
    for (name, count) in stats.counters() {
        line(name, &count);
    }
    line("native_functions", &stats.native_functions);
    line("peak_bytes", &stats.peak_bytes);
    line("analysis_time", &format!("{:.1?}", stats.analysis_time));
    line("compile_time", &format!("{:.1?}", stats.compile_time));
    for (path, calls) in &stats.jet_calls {
        line(&format!("jet {path}"), calls);
    }
    lines.extend(stats.unjetted.iter().map(|path| format!("unjetted {path}")));
    lines.join("\n")
}
