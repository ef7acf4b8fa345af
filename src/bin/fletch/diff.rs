//! `fletch diff`: where two nouns differ, and looking into one.

use std::path::PathBuf;

use clap::Args;
use fletch::Program;
use fletch_compiler::difference::{Options, compare, find_spots};
use fletch_kernel::Load;
use fletch_noun::{Heap, Noun};

use crate::commands::argument;
use crate::session::Session;
use crate::{Stop, output};

#[derive(Args)]
pub struct Diff {
    /// A jam, a .nock file or a .nasm file
    a: PathBuf,
    /// The one to compare it with
    #[arg(required_unless_present_any = ["extract", "find"], conflicts_with_all = ["extract", "find"])]
    b: Option<PathBuf>,
    /// Look through the places of the source: %spot hints and %dbug wrappers
    #[arg(long, conflicts_with_all = ["extract", "find"])]
    ignore_spots: bool,
    /// The most to print [default: 5 differences, or 50 spots]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    limit: Option<u16>,
    /// Print the part of A at this axis
    #[arg(long, value_name = "AXIS", conflicts_with = "find")]
    extract: Option<String>,
    /// Write that part's jam here instead
    #[arg(long, short, alias = "output", value_name = "FILE", conflicts_with_all = ["b", "find"])]
    out: Option<PathBuf>,
    /// List the parts of A whose spots start on this line
    #[arg(long, value_name = "FILE:LINE", value_parser = source_line)]
    find: Option<(String, u64)>,
}

fn source_line(text: &str) -> Result<(String, u64), &'static str> {
    let place =
        text.rsplit_once(':').and_then(|(file, line)| Some((file.into(), line.parse().ok()?)));
    place.ok_or("expected a file and a line, such as lib/miner.hoon:12")
}

pub fn diff(session: &Session, args: &Diff) -> Result<u8, Stop> {
    args.out.as_deref().map(output::check_jam_file).transpose()?;
    let heap = session.heap()?;
    let load = |file| Program::read(file)?.load_code(&heap);
    let (noun, most) = (load(&args.a)?, args.limit.map(usize::from));
    match (&args.b, &args.extract, &args.find) {
        (Some(other), ..) => {
            let most = most.unwrap_or(Options::default().most);
            let options = Options { ignore_spots: args.ignore_spots, most };
            let comparison = compare(&heap, [noun, load(other)?], options)?;
            comparison.map_or(Ok(0), |comparison| output::print(comparison).map(|()| 1))
        }
        (_, Some(axis), _) => {
            let part = heap.slot(noun, argument(&heap, "--extract", axis)?);
            let missing = || Stop::Message(format!("{} has no such axis", args.a.display()));
            output::deliver(&heap, part.ok_or_else(missing)?, args.out.as_deref()).map(|()| 0)
        }
        (.., Some((file, line))) => {
            find(&heap, noun, (file, *line), most.unwrap_or(50)).map(|()| 0)
        }
        _ => unreachable!("B is required without those flags"),
    }
}

fn find(heap: &Heap, noun: Noun, (file, line): (&str, u64), most: usize) -> Result<(), Stop> {
    let (sightings, others) = find_spots(heap, noun, (file, line), most)?;
    if sightings.is_empty() {
        return Err(Stop::Message(format!("no spot starts on line {line} of {file:?}")));
    }
    sightings.iter().try_for_each(output::print)?;
    if others > 0 { output::print(format_args!("and {others} more")) } else { Ok(()) }
}
