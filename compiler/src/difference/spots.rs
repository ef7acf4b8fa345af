//! The places of the source that a noun carries: seeing them, shedding them, and finding them.

use fletch_noun::{Heap, Noun, OutOfMemory, Side, Table};
use rustc_hash::FxHashMap;

use super::Axis;
use crate::diagnostic::Span;

/// The syntax `[%dbug spot body]`, or the formula `[11 [%spot 1 spot] body]`.
#[derive(Clone, Copy)]
pub(super) struct Spotted {
    pub is_syntax: bool,
    pub spot: Noun,
    /// The spot's path, and its first line and column.
    pub file: Noun,
    pub start: Noun,
    pub body: Noun,
}

impl Spotted {
    pub fn read(heap: &Heap, noun: Noun) -> Option<Spotted> {
        const DBUG: Noun = Noun::term("dbug");
        const HINT: [Noun; 3] = [Noun::direct(11), Noun::term("spot"), Noun::direct(1)];
        let tag = heap.head(noun).filter(|&tag| tag == DBUG || tag == HINT[0])?;
        let [_, mut spot, body] = heap.fields(noun)?;
        if tag != DBUG {
            let [hint, constant, clue] = heap.fields(spot)?;
            spot = ([tag, hint, constant] == HINT).then_some(clue)?;
        }
        let [file, start, end] = heap.fields(spot)?;
        let is_position = |it| heap.cell(it).is_some_and(|(a, b)| a.is_direct() && b.is_direct());
        let spotted = Spotted { is_syntax: tag == DBUG, spot, file, start, body };
        (is_position(start) && is_position(end)).then_some(spotted)
    }
}

/// What each part of some interned nouns is without its spots.
pub(super) struct Bare(Table<Option<Noun>>);

impl Bare {
    pub fn new(heap: &Heap, roots: [Noun; 2]) -> Result<Bare, OutOfMemory> {
        let (mut bare, mut pending) = (Bare(Table::new(heap, None)), roots.to_vec());
        while let Some(&noun) = pending.last() {
            let Some((head, tail)) = heap.cell(noun) else {
                pending.pop();
                continue;
            };
            let body = Spotted::read(heap, noun).map(|spotted| spotted.body);
            let needed = body.map_or([head, tail], |body| [body; 2]);
            if let Some(&part) = needed.iter().find(|&&it| it.is_cell() && bare.0[it].is_none()) {
                heap.push_scratch(&mut pending, part)?;
                continue;
            }
            bare.0[noun] = Some(match needed.map(|part| bare.of(part)) {
                [inside, _] if body.is_some() => inside,
                halves if halves == [head, tail] => noun,
                [head, tail] => heap.intern_cell(head, tail)?,
            });
            pending.pop();
        }
        Ok(bare)
    }

    pub fn of(&self, noun: Noun) -> Noun {
        if noun.is_cell() { self.0[noun].unwrap_or(noun) } else { noun }
    }
}

/// A part of a noun that has a spot on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The spot.
    pub spot: Span,
    /// Whether the part is syntax, as types hold it, and not a formula.
    pub is_syntax: bool,
    /// The first axis that has the part.
    pub axis: Axis,
}

/// The distinct parts of `noun` whose spots start on `line` of a file whose path ends in the
/// segments of `file`: the first `most` of them, and the number of the others.
pub fn find_spots(
    heap: &Heap,
    noun: Noun,
    (file, line): (&str, u64),
    most: usize,
) -> Result<(Vec<Sighting>, usize), OutOfMemory> {
    let (mut sightings, mut others) = (Vec::new(), 0);
    let mut pending = vec![(heap.intern(noun)?, 0, None)];
    let (mut seen, mut way) = (Table::new(heap, false), Vec::new());
    let mut is_the_file = FxHashMap::default();
    let ends_right = |span: Span| match file.is_empty() {
        true => span.path.is_empty(),
        false => std::path::Path::new(&span.path).ends_with(file),
    };
    while let Some((noun, depth, side)) = pending.pop() {
        let Some((head, tail)) = heap.cell(noun).filter(|_| !seen[noun]) else { continue };
        seen[noun] = true;
        way.truncate(depth);
        way.extend(side);
        if let Some(Spotted { is_syntax, spot, file, start, .. }) = Spotted::read(heap, noun)
            && heap.head(start).and_then(Noun::as_direct) == Some(line)
            && *is_the_file
                .entry(file)
                .or_insert_with(|| Span::read(heap, spot).is_some_and(ends_right))
        {
            match (sightings.len() < most).then(|| Span::read(heap, spot)).flatten() {
                Some(spot) => sightings.push(Sighting { spot, is_syntax, axis: Axis(way.clone()) }),
                None => others += 1,
            }
        }
        heap.push_scratch(&mut pending, (tail, way.len(), Some(Side::Tail)))?;
        heap.push_scratch(&mut pending, (head, way.len(), Some(Side::Head)))?;
    }
    Ok((sightings, others))
}
