//! Copying what one noun reaches into a new arena.
//!
//! Stored nouns refer only to earlier ones. So one pass backwards marks all that is live, one pass
//! forwards copies it, and a noun's new place is the number of marks before it. Both passes read
//! the files in order, and neither has a stack or a table of forwardings.

use fletch_noun::Stored;
use fletch_noun::layout::{ARENA_START, TAG_MASK};

use crate::Error;
use crate::collection::Cancel;
use crate::directory::Directory;
use crate::format::{Extent, HEADER_BYTES};
use crate::marks::{MarkFile, Marks};
use crate::segment::{Appender, CHUNK_WORDS, Reader, Segment};

/// The segments that are copied from, as they were surveyed. Their words are numbered in a row.
struct Source {
    /// The code, if the copy is for another kernel. Otherwise references to it are kept.
    code: Option<Segment>,
    arena: Segment,
    /// The offset of word 0, and the number of the arena's first word.
    origin: u64,
    arena_index: u64,
}

impl Source {
    /// The number of the word that `word` refers to, if that is copied.
    #[inline(always)]
    fn index(&self, word: u64) -> Option<u64> {
        match Stored::target(word)? {
            offset @ ARENA_START.. => Some(self.arena_index + (offset - ARENA_START) / 8),
            offset => offset.checked_sub(self.origin).map(|bytes| bytes / 8),
        }
    }

    /// Each segment with the number of its first word, oldest first.
    fn segments(&self) -> impl DoubleEndedIterator<Item = (&Segment, u64)> {
        self.code.iter().map(|code| (code, 0)).chain([(&self.arena, self.arena_index)])
    }

    fn words(&self) -> u64 {
        self.arena_index + self.arena.extent.len / 8
    }
}

/// Which nouns are live, and so where each of them goes.
pub(crate) struct Survey {
    source: Source,
    marks: MarkFile,
    live_words: u64,
}

impl Survey {
    /// Marks what `root` reaches.
    pub fn take(
        directory: &Directory,
        (code, arena): (Option<Segment>, Segment),
        root: u64,
        cancel: &Cancel,
    ) -> Result<Survey, Error> {
        let origin = code.as_ref().unwrap_or(&arena).origin();
        let arena_index = code.as_ref().map_or(0, |code| code.extent.len / 8);
        let source = Source { code, arena, origin, arena_index };
        let mut file = MarkFile::new(directory, source.words(), cancel)?;
        let mut marks = file.marks();
        match source.index(root) {
            Some(index) if index >= source.words() => return Err(malformed(&source.arena)),
            index => index.into_iter().for_each(|index| marks.set(index)),
        }
        for (segment, first) in source.segments().rev() {
            mark(&source, &mut marks, segment, first, cancel)?;
        }
        Ok(Survey { live_words: marks.count(), source, marks: file })
    }

    /// The length of an arena that holds only what is live.
    pub fn live_bytes(&self) -> u64 {
        HEADER_BYTES + self.live_words * 8
    }

    /// Copies what is live into `target`, which is a new arena.
    pub fn copy(&mut self, target: &mut Appender, cancel: &Cancel) -> Result<(), Error> {
        let plan = self.plan();
        for (segment, first) in plan.source.segments() {
            let mut reader = Reader::after(segment, Extent::default());
            reader.take(HEADER_BYTES as usize / 8)?;
            plan.copy(segment, first, reader, target, cancel)?;
        }
        Ok(())
    }

    /// Copies all that `arena` has gained since it had the extent `copied`. Events refer only to
    /// what was live before them, so none of it can need a noun that was left behind.
    pub fn copy_more(
        &mut self,
        (arena, copied): (&Segment, Extent),
        target: &mut Appender,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let plan = self.plan();
        plan.copy(arena, plan.source.arena_index, Reader::after(arena, copied), target, cancel)
    }

    /// What `word` becomes in the copy.
    pub fn translate(&mut self, word: u64) -> Result<u64, Error> {
        self.plan().translate(word).ok_or_else(|| malformed(&self.source.arena))
    }

    fn plan(&mut self) -> Plan<'_> {
        let Survey { source, marks, live_words } = self;
        Plan {
            surveyed_words: source.words(),
            live_words: *live_words,
            source,
            marks: marks.marks(),
        }
    }
}

/// Goes down the marks of `segment`. Each is the first word of a live noun, which adds marks below
/// itself for its halves, and above itself for the rest of its words.
fn mark(
    source: &Source,
    marks: &mut Marks,
    segment: &Segment,
    first: u64,
    cancel: &Cancel,
) -> Result<(), Error> {
    // The chunk in hand starts at word `low`, and the last noun seen at `above`.
    let mut above = first + segment.extent.len / 8;
    let (mut chunk, mut low) = (Vec::new(), above);
    while let Some(index) = marks.before(above).filter(|&index| index >= first) {
        if index + 3 > above {
            return Err(malformed(segment));
        }
        if index < low {
            cancel.check(&segment.file)?;
            low = index.saturating_sub(CHUNK_WORDS as u64).max(first);
            chunk.resize((index + 3 - low) as usize, 0);
            segment.file.read((low - first) * 8, bytemuck::cast_slice_mut(&mut chunk))?;
        }
        let words = *chunk[(index - low) as usize..].first_chunk().expect("it was read");
        let stored = Stored::of(words);
        if stored.words() > above - index {
            return Err(malformed(segment));
        }
        if stored == Stored::Cell {
            for half in [words[1], words[2]] {
                match source.index(half) {
                    Some(half) if half >= index => return Err(malformed(segment)),
                    Some(half) => marks.set(half),
                    None => {}
                }
            }
        }
        marks.set_all(index..index + stored.words());
        above = index;
    }
    Ok(())
}

/// A finished survey, in hand. Words that came after it all count as live.
struct Plan<'survey> {
    source: &'survey Source,
    marks: Marks<'survey>,
    surveyed_words: u64,
    live_words: u64,
}

impl Plan<'_> {
    #[inline(always)]
    fn is_live(&self, index: u64) -> bool {
        index >= self.surveyed_words || self.marks.get(index)
    }

    #[inline(always)]
    fn translate(&self, word: u64) -> Option<u64> {
        let Some(index) = self.source.index(word) else { return Some(word) };
        let rank = match index.checked_sub(self.surveyed_words) {
            Some(later) => self.live_words + later,
            None => self.marks.rank(index),
        };
        self.is_live(index).then(|| (ARENA_START + HEADER_BYTES + rank * 8) | word & TAG_MASK)
    }

    fn copy(
        &self,
        segment: &Segment,
        first: u64,
        mut reader: Reader,
        target: &mut Appender,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        while reader.position() < segment.extent.len {
            cancel.check(&segment.file)?;
            let is_live = self.is_live(first + reader.position() / 8);
            let mut words: [u64; 3] = reader.take(3)?.try_into().expect("three were taken");
            let stored = Stored::of(words);
            if is_live {
                for half in words[1..].iter_mut().filter(|_| stored == Stored::Cell) {
                    *half = self.translate(*half).ok_or_else(|| malformed(segment))?;
                }
                target.push(&words)?;
            }
            let mut rest = stored.words() - 3;
            while rest > 0 {
                let words = reader.take(rest.min(CHUNK_WORDS as u64) as usize)?;
                rest -= words.len() as u64;
                if is_live {
                    target.push(words)?;
                }
            }
        }
        reader.finish()
    }
}

#[cold]
fn malformed(segment: &Segment) -> Error {
    segment.file.damaged("it has a reference that leads to no noun")
}
