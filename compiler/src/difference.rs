//! Where two nouns first differ, and the source that the place came from.

use std::fmt;

use fletch_noun::{Heap, Noun, Side};
use rustc_hash::FxHashSet;

use crate::diagnostic::Span;

/// How much of each differing part, and of the way to it, is printed.
const SHOWN_BYTES: usize = 200;
const SHOWN_STEPS: usize = 256;

/// The first place, heads before tails, at which two nouns are unequal and not both cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The way to it from the roots.
    pub path: Vec<Side>,
    /// What each noun has there.
    pub parts: [Noun; 2],
    /// The pair of cells around those, unless they are the roots.
    pub parents: Option<[Noun; 2]>,
    /// The innermost `%spot` hint or `%dbug` of the first noun that the place is in.
    pub spot: Option<Span>,
}

/// Compares two nouns of `heap`, in time that follows their size as graphs.
pub fn first_difference(heap: &Heap, left: Noun, right: Noun) -> Option<Difference> {
    // Nouns have no cycles, so a pair that is met again was finished, and found equal.
    let mut met = FxHashSet::default();
    let mut above: Vec<(Side, [Noun; 2])> = Vec::new();
    let mut parts = [left, right];
    loop {
        let [left, right] = parts;
        if left != right {
            match heap.head(left).zip(heap.head(right)) {
                Some(heads) if met.insert(parts) => {
                    above.push((Side::Head, parts));
                    parts = heads.into();
                    continue;
                }
                Some(_) => {}
                None if heap
                    .words(left)
                    .zip(heap.words(right))
                    .is_some_and(|(a, b)| a[..] == b[..]) => {}
                None => break,
            }
        }
        let cells = std::iter::from_fn(|| above.pop()).find(|step| step.0 == Side::Head)?.1;
        above.push((Side::Tail, cells));
        parts = [heap.tail(cells[0])?, heap.tail(cells[1])?];
    }
    Some(Difference {
        path: above.iter().map(|step| step.0).collect(),
        parts,
        parents: above.last().map(|step| step.1),
        spot: above.iter().rev().find_map(|step| spot_of(heap, step.1[0])),
    })
}

/// The spot of `[%dbug spot hoon]` or of `[11 [%spot 1 spot] formula]`.
fn spot_of(heap: &Heap, noun: Noun) -> Option<Span> {
    let [tag, mut spot, _] = heap.fields(noun)?;
    if tag != Noun::term("dbug") {
        let [hint, constant, clue] = heap.fields(spot)?;
        spot = ([tag, hint, constant] == [Noun::direct(11), Noun::term("spot"), Noun::direct(1)])
            .then_some(clue)?;
    }
    Span::read(heap, spot)
}

impl Difference {
    /// The axis: a number if it fits in 64 bits, and otherwise its steps, as in `-<+>`.
    pub fn axis(&self) -> String {
        let steps = self.path.iter().map(|&side| side == Side::Tail);
        if self.path.len() < 64 {
            return steps.fold(1, |axis: u64, is_tail| axis << 1 | u64::from(is_tail)).to_string();
        }
        let lark =
            |(at, is_tail): (usize, bool)| [['-', '+'], ['<', '>']][at % 2][usize::from(is_tail)];
        steps.enumerate().map(lark).collect()
    }

    /// A few lines on the place and what is there, given the heap that was compared in.
    pub fn display(&self, heap: &Heap) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            match self.axis() {
                axis if axis.len() <= SHOWN_STEPS => write!(f, "first difference at axis {axis}")?,
                axis => write!(
                    f,
                    "first difference at axis {}... ({} steps)",
                    &axis[..SHOWN_STEPS],
                    axis.len()
                )?,
            }
            if let Some(spot) = &self.spot {
                write!(f, ", in the code of {spot}")?;
            }
            for (at, side) in ["left: ", "right:"].into_iter().enumerate() {
                write!(f, "\n  {side} {}", heap.print(self.parts[at], SHOWN_BYTES))?;
                if let Some(parents) = self.parents {
                    write!(f, ", in {}", heap.print(parents[at], SHOWN_BYTES))?;
                }
            }
            Ok(())
        })
    }
}
