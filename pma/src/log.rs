//! The event log: a file of fixed length that each epoch overwrites from its start.
//!
//! Every sector always has a valid checksum, so a torn batch is one with sectors of an earlier
//! epoch, and a wrong checksum can only be damage.

use bytemuck::{Pod, Zeroable};

use crate::disk::DiskFile;
use crate::format::{Header, Kind, Root, SALVAGE, SECTOR_BYTES, is_sealed, seal};
use crate::{Damage, Error};

/// How a sector starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Label {
    epoch: u64,
    first_sector: u32,
    batch_bytes: u32,
}

const CONTENT_BYTES: usize = SECTOR_BYTES - size_of::<Label>() - size_of::<u32>();
const PAGE_BYTES: usize = 4096;

pub(crate) struct Log {
    pub file: DiskFile,
    identity: u64,
    sectors: usize,
    epoch: u64,
    /// Where the next batch goes, unless the epoch can take no more.
    next_sector: Option<usize>,
    /// The records that wait for a sync, each after its length.
    batch: Vec<u8>,
}

impl Log {
    /// Fills an empty file with unused sectors, and syncs it.
    pub fn create(file: &DiskFile, identity: u64, len: u64) -> Result<(), Error> {
        let mut bytes = header_sector(identity);
        for number in 1..len as usize / SECTOR_BYTES {
            push_sector(&mut bytes, identity, number, Label::default(), &[]);
        }
        // One large write would be cached as large pages, which each small sync then writes whole.
        for (page, offset) in bytes.chunks(PAGE_BYTES).zip((0..).step_by(PAGE_BYTES)) {
            file.write(offset, page)?;
        }
        file.sync()
    }

    /// Gives the log, and the records that were written under `root`.
    pub fn open(file: DiskFile, root: &Root, damage: Damage) -> Result<(Log, Vec<Vec<u8>>), Error> {
        let mut log = Log {
            file,
            identity: root.header.identity,
            sectors: root.log_bytes as usize / SECTOR_BYTES,
            epoch: root.epoch,
            next_sector: None,
            batch: Vec::new(),
        };
        let mut records = Vec::new();
        match log.scan(&mut records) {
            Ok(is_unused) => log.next_sector = is_unused.then_some(1),
            Err(Error::Damaged(..)) if damage == Damage::Salvage => {}
            Err(Error::Damaged(path, problem)) => {
                let event = root.event.saturating_add(records.len() as u64);
                let problem = format!("{problem}, after event {event}; {SALVAGE}");
                return Err(Error::Damaged(path, problem));
            }
            Err(error) => return Err(error),
        }
        Ok((log, records))
    }

    /// Adds the `records` of each whole batch, and tells whether the epoch has written nothing.
    fn scan(&self, records: &mut Vec<Vec<u8>>) -> Result<bool, Error> {
        let (len, expected) = (self.file.len()?, (self.sectors * SECTOR_BYTES) as u64);
        let mut bytes = vec![0; len.min(expected) as usize];
        self.file.read(0, &mut bytes)?;
        let (mut first, mut batch, mut is_unused) = (1, Vec::new(), true);
        for (number, sector) in bytes.chunks_exact(SECTOR_BYTES).enumerate().skip(1) {
            let damaged = |problem| Err(self.file.damaged(format!("sector {number} {problem}")));
            let (label, contents) = sector.split_at(size_of::<Label>());
            let label: Label = bytemuck::pod_read_unaligned(label);
            if !is_sealed(sector, &[self.identity, number as u64]) {
                return damaged("fails its checksum");
            } else if label.epoch > self.epoch {
                return damaged("is newer than the root");
            } else if label.epoch < self.epoch {
                continue;
            } else if label.first_sector as usize != first {
                return damaged("follows a gap");
            }
            is_unused = false;
            batch.extend(&contents[..CONTENT_BYTES]);
            // A batch that lacks a sector never comes to its length.
            if let Some(whole) = batch.get(..label.batch_bytes as usize) {
                let Some(whole) = split_records(whole) else { return damaged("ends a bad batch") };
                records.extend(whole);
                (first, batch) = (number + 1, Vec::new());
            }
        }
        if len != expected {
            Err(self.file.wrong_length(len, expected))
        } else if !bytes.starts_with(&header_sector(self.identity)) {
            Err(self.file.damaged("its header is wrong"))
        } else {
            Ok(is_unused)
        }
    }

    /// Whether the log can take every record that has been queued.
    pub fn has_room(&self) -> bool {
        self.next_sector.is_some()
    }

    /// Whether the epoch has no record, written or queued.
    pub fn is_unused(&self) -> bool {
        self.next_sector == Some(1) && self.batch.is_empty()
    }

    pub fn queue(&mut self, record: &[u8]) {
        let sectors = (self.batch.len() + size_of::<u32>() + record.len()).div_ceil(CONTENT_BYTES);
        self.next_sector = self.next_sector.filter(|next| next + sectors <= self.sectors);
        if self.has_room() {
            self.batch.extend((record.len() as u32).to_le_bytes());
            self.batch.extend(record);
        }
    }

    /// Makes the queued records durable. There must be room.
    pub fn write_batch(&mut self) -> Result<(), Error> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let first = self.next_sector.take().expect("there is room");
        let (first_sector, batch_bytes) = (first as u32, self.batch.len() as u32);
        let (label, mut bytes) = (Label { epoch: self.epoch, first_sector, batch_bytes }, vec![]);
        for (contents, number) in self.batch.chunks(CONTENT_BYTES).zip(first..) {
            push_sector(&mut bytes, self.identity, number, label, contents);
        }
        self.file.write((first * SECTOR_BYTES) as u64, &bytes)?;
        self.file.sync()?;
        self.next_sector = Some(first + bytes.len() / SECTOR_BYTES);
        self.batch.clear();
        Ok(())
    }

    /// Forgets every record, now that a root of this `epoch` is durable.
    pub fn restart(&mut self, epoch: u64) {
        (self.epoch, self.next_sector) = (epoch, Some(1));
        self.batch.clear();
    }
}

fn header_sector(identity: u64) -> Vec<u8> {
    let mut sector = bytemuck::bytes_of(&Header::new(Kind::Log, identity, 0)).to_vec();
    sector.resize(SECTOR_BYTES, 0);
    sector
}

fn push_sector(bytes: &mut Vec<u8>, identity: u64, number: usize, label: Label, contents: &[u8]) {
    let start = bytes.len();
    bytes.extend(bytemuck::bytes_of(&label));
    bytes.extend(contents);
    bytes.resize(start + SECTOR_BYTES, 0);
    seal(&mut bytes[start..], &[identity, number as u64]);
}

fn split_records(mut batch: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut records = Vec::new();
    while let Some((len, rest)) = batch.split_first_chunk() {
        let record;
        (record, batch) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        records.push(record.to_vec());
    }
    batch.is_empty().then_some(records)
}
