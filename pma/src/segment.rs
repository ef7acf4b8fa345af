//! A file of nouns, the code or the arena: appending to it, and reading it from the front.

use std::sync::Arc;

use fletch_noun::layout::{ARENA_START, CODE_START};

use crate::Error;
use crate::directory::{Directory, segment_name};
use crate::disk::DiskFile;
use crate::format::{Extent, HEADER_BYTES, Header, Kind, extend_checksum};

/// How much is read or written at once.
pub(crate) const CHUNK_WORDS: usize = 64 << 10;

/// No more than this waits to be synced, so that an event's sync never queues behind much.
const MOST_UNSYNCED_BYTES: u64 = 16 << 20;

/// A file as far as some commit. Those bytes never change, so any thread may read them.
#[derive(Clone)]
pub(crate) struct Segment {
    pub file: Arc<DiskFile>,
    pub kind: Kind,
    pub extent: Extent,
}

impl Segment {
    pub fn open(
        directory: &Directory,
        kind: Kind,
        identity: u64,
        extent: Extent,
    ) -> Result<Segment, Error> {
        let file = directory.open(&segment_name(kind, extent.generation))?;
        let len = file.len()?;
        if len < extent.len || (kind == Kind::Code && len > extent.len) {
            return Err(file.wrong_length(len, extent.len));
        }
        let mut header = [0; HEADER_BYTES as usize];
        file.read(0, &mut header)?;
        if header != bytemuck::bytes_of(&Header::new(kind, identity, extent.generation)) {
            return Err(file.damaged("its header is not the one that the root names"));
        }
        Ok(Segment { file: file.into(), kind, extent })
    }

    pub fn name(&self) -> String {
        segment_name(self.kind, self.extent.generation)
    }

    /// The offset in a heap of the file's first byte.
    pub fn origin(&self) -> u64 {
        if self.kind == Kind::Code { CODE_START - HEADER_BYTES } else { ARENA_START }
    }

    /// Fills `nouns` with all that follows the header, and verifies it.
    pub fn read_nouns(&self, nouns: &mut [u8]) -> Result<(), Error> {
        let mut header = [0; HEADER_BYTES as usize];
        self.file.read(0, &mut header)?;
        self.file.read(HEADER_BYTES, nouns)?;
        self.expect_checksum(extend_checksum(extend_checksum(0, &header), nouns))
    }

    pub fn verify(&self) -> Result<(), Error> {
        Reader::after(self, Extent::default()).finish()
    }

    fn expect_checksum(&self, checksum: u64) -> Result<(), Error> {
        match checksum == self.extent.checksum {
            true => Ok(()),
            false => Err(self.file.damaged("it fails its checksum")),
        }
    }
}

/// Adds words to a segment.
pub(crate) struct Appender {
    written: Segment,
    synced_len: u64,
    buffer: Vec<u64>,
}

impl Appender {
    /// Starts a new file.
    pub fn create(
        directory: &Directory,
        kind: Kind,
        identity: u64,
        generation: u64,
    ) -> Result<Appender, Error> {
        let file = directory.create(&segment_name(kind, generation))?.into();
        let extent = Extent { generation, ..Extent::default() };
        let mut appender = Appender::after(Segment { file, kind, extent });
        appender.push(bytemuck::cast_slice(&[Header::new(kind, identity, generation)]))?;
        Ok(appender)
    }

    pub fn after(segment: Segment) -> Appender {
        Appender { synced_len: segment.extent.len, written: segment, buffer: Vec::new() }
    }

    /// The length that the file will have.
    pub fn len(&self) -> u64 {
        self.written.extent.len + size_of_val(&*self.buffer) as u64
    }

    #[inline(always)]
    pub fn push(&mut self, words: &[u64]) -> Result<(), Error> {
        if self.buffer.len() + words.len() > CHUNK_WORDS {
            return self.push_chunks(words);
        }
        self.buffer.extend_from_slice(words);
        Ok(())
    }

    /// Makes all that was pushed durable, and gives the segment that holds it.
    pub fn sync(&mut self) -> Result<Segment, Error> {
        self.flush()?;
        if self.synced_len < self.len() {
            self.written.file.sync()?;
            self.synced_len = self.len();
        }
        Ok(self.written.clone())
    }

    #[cold]
    fn push_chunks(&mut self, words: &[u64]) -> Result<(), Error> {
        for chunk in words.chunks(CHUNK_WORDS) {
            self.flush()?;
            if self.len() - self.synced_len >= MOST_UNSYNCED_BYTES {
                self.sync()?;
            }
            self.buffer.extend_from_slice(chunk);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let (Segment { file, extent, .. }, bytes) =
            (&mut self.written, bytemuck::cast_slice(&self.buffer));
        if !bytes.is_empty() {
            file.write(extent.len, bytes)?;
            extent.len += bytes.len() as u64;
            extent.checksum = extend_checksum(extent.checksum, bytes);
            self.buffer.clear();
        }
        Ok(())
    }
}

/// Reads a segment's words in order, and verifies them at the end.
pub(crate) struct Reader<'a> {
    segment: &'a Segment,
    /// What has been put in the buffer.
    fetched: Extent,
    buffer: Vec<u64>,
    taken: usize,
}

impl<'a> Reader<'a> {
    /// Reads what `segment` has beyond an `earlier` extent of it.
    pub fn after(segment: &'a Segment, earlier: Extent) -> Reader<'a> {
        Reader { segment, fetched: earlier, buffer: Vec::new(), taken: 0 }
    }

    /// The place in the file of the next word.
    #[inline(always)]
    pub fn position(&self) -> u64 {
        self.fetched.len - (self.buffer.len() - self.taken) as u64 * 8
    }

    /// The next `count` words, which must be at most a chunk.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Result<&[u64], Error> {
        if self.taken + count > self.buffer.len() {
            self.fetch()?;
            if count > self.buffer.len() {
                return Err(self.segment.file.damaged("its last noun runs past its end"));
            }
        }
        self.taken += count;
        Ok(&self.buffer[self.taken - count..self.taken])
    }

    /// Reads whatever is left, and verifies the whole.
    pub fn finish(mut self) -> Result<(), Error> {
        while self.fetched.len < self.segment.extent.len {
            self.taken = self.buffer.len();
            self.fetch()?;
        }
        self.segment.expect_checksum(self.fetched.checksum)
    }

    #[cold]
    fn fetch(&mut self) -> Result<(), Error> {
        let kept = self.buffer.len() - self.taken;
        let more = (self.segment.extent.len - self.fetched.len).div_ceil(8) as usize;
        self.buffer.copy_within(std::mem::take(&mut self.taken).., 0);
        self.buffer.resize(kept + more.min(CHUNK_WORDS), 0);
        let bytes = bytemuck::cast_slice_mut(&mut self.buffer[kept..]);
        self.segment.file.read(self.fetched.len, bytes)?;
        self.fetched.len += bytes.len() as u64;
        self.fetched.checksum = extend_checksum(self.fetched.checksum, bytes);
        Ok(())
    }
}
