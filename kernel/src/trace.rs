//! Stack traces as text. This is the job of Hoon's `+mook`, done without needing a prelude.

use std::fmt;

use fletch_noun::{Heap, Noun};

use crate::tank::{render_cord, render_path};

/// How many entries are kept at the outer end of a long trace, and at the end where it crashed.
const KEPT: (usize, usize) = (16, 48);

/// A stack trace, outermost frame first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace(pub Vec<Frame>);

/// One entry of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame {
    /// A place in the source, as `file:line:column`.
    Spot(String),
    /// What the program said, which may take several lines.
    Message(String),
    /// This many entries were left out.
    Skipped(usize),
}

/// A trace whose `%mean` traps have yet to be run.
pub(crate) struct Outline(Vec<Entry>);

enum Entry {
    Ready(Frame),
    Trap(Noun),
}

impl Trace {
    /// Renders a list of `[tag clue]`, innermost first, without running any Nock.
    #[doc(hidden)]
    pub fn read(heap: &Heap, trace: Noun) -> Trace {
        Trace::outline(heap, trace).render(|_| None)
    }

    pub(crate) fn outline(heap: &Heap, trace: Noun) -> Outline {
        let (outer, inner) = KEPT;
        let skipped = heap.items(trace).count().saturating_sub(outer + inner);
        let mut items = heap.items(trace);
        let mut entries: Vec<_> = items.by_ref().take(inner).map(|it| entry(heap, it)).collect();
        entries.extend((skipped > 0).then_some(Entry::Ready(Frame::Skipped(skipped))));
        entries.extend(items.skip(skipped).map(|item| entry(heap, item)));
        Outline(entries)
    }
}

impl Outline {
    pub(crate) fn render(self, mut run_trap: impl FnMut(Noun) -> Option<String>) -> Trace {
        let frames = self.0.into_iter().rev().map(|entry| match entry {
            Entry::Ready(frame) => frame,
            Entry::Trap(trap) => {
                Frame::Message(run_trap(trap).unwrap_or_else(|| "(no message)".into()))
            }
        });
        Trace(frames.collect())
    }
}

fn entry(heap: &Heap, item: Noun) -> Entry {
    const SPOT: Noun = Noun::term("spot");
    const MEAN: Noun = Noun::term("mean");
    const LOSE: Noun = Noun::term("lose");
    const HUNK: Noun = Noun::term("hunk");
    const HAND: Noun = Noun::term("hand");
    let frame = match heap.cell(item) {
        Some((MEAN, trap)) if trap.is_cell() => return Entry::Trap(trap),
        Some((SPOT, spot)) => render_spot(heap, spot).map(Frame::Spot),
        Some((MEAN | LOSE, cord)) => render_cord(heap, cord).map(Frame::Message),
        Some((HUNK, scry)) => heap
            .tail(scry)
            .and_then(|path| render_path(heap, path))
            .map(|path| Frame::Message(format!("no value at {path}"))),
        Some((HAND, any)) => Some(Frame::Message(format!("mug {:#x}", heap.mug(any)))),
        _ => None,
    };
    let malformed = || Frame::Message(format!("(malformed entry {})", heap.print(item, 60)));
    Entry::Ready(frame.unwrap_or_else(malformed))
}

fn render_spot(heap: &Heap, spot: Noun) -> Option<String> {
    let [path, start, _end] = heap.fields(spot)?;
    let (line, column) = heap.cell(start)?;
    // The standard library is parsed without a path.
    let file = if path == Noun::ZERO { "<prelude>".into() } else { render_path(heap, path)? };
    Some(format!("{file}:{}:{}", line.as_direct()?, column.as_direct()?))
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Frame::Spot(place) => write!(f, "at {place}"),
            Frame::Message(message) => f.write_str(message),
            Frame::Skipped(count) => write!(f, "[{count} more]"),
        }
    }
}

/// Starts each line with a line break and an indent, so that it can follow a headline.
impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for run in self.0.chunk_by(|a, b| a == b) {
            run[0].to_string().lines().try_for_each(|line| write!(f, "\n  {line}"))?;
            if run.len() > 1 {
                write!(f, " ({} times)", run.len())?;
            }
        }
        Ok(())
    }
}
