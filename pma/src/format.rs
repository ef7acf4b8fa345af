//! Format 1: the header of every file, the root, and checksummed sectors.

use bytemuck::{Pod, Zeroable};
use fletch_noun::layout::{ARENA_START, CELL_BYTES, CELL_TAG, CODE_START, INDIRECT_TAG};

use crate::disk::DiskFile;
use crate::{Damage, Error};

/// The format that is written, and the latest that is read.
pub const FORMAT: u64 = 1;

const _: () = assert!(
    CODE_START == 1 << 25
        && ARENA_START == 1 << 31
        && CELL_BYTES == 24
        && CELL_TAG == 1
        && INDIRECT_TAG == 3,
    "stored nouns hold these figures, so a change to one is a new format"
);

/// What the disk writes whole or not at all.
pub(crate) const SECTOR_BYTES: usize = 512;
pub(crate) const HEADER_BYTES: u64 = size_of::<Header>() as u64;

const CHECKED_BYTES: usize = SECTOR_BYTES - size_of::<u32>();
/// The root's copies are a page apart, so that one bad page of the disk spares the other.
const ROOT_COPY_BYTES: usize = 4096;

/// The kinds of file, by the last letter of their magic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Root = b'r' as isize,
    Log = b'l' as isize,
    Code = b'c' as isize,
    Arena = b'a' as isize,
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    magic: [u8; 8],
    format: u64,
    pub identity: u64,
    generation: u64,
}

impl Header {
    pub fn new(kind: Kind, identity: u64, generation: u64) -> Header {
        let mut magic = *b"fletch:?";
        magic[7] = kind as u8;
        Header { magic, format: FORMAT, identity, generation }
    }
}

/// The part of a code or arena file that counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Extent {
    pub generation: u64,
    pub len: u64,
    pub checksum: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Root {
    pub header: Header,
    pub epoch: u64,
    pub event: u64,
    pub noun: u64,
    pub code: Extent,
    pub arena: Extent,
    pub log_bytes: u64,
    pub live_bytes: u64,
    pub surveyed_epoch: u64,
    pub kernel_hash: [u8; 32],
}

impl Root {
    pub fn read(file: &DiskFile, damage: Damage) -> Result<Root, Error> {
        // A later format's root may have any length, so the header is looked at first.
        let mut header = Header::zeroed();
        if file.len()? >= HEADER_BYTES {
            file.read(0, bytemuck::bytes_of_mut(&mut header))?;
        }
        let is_newer =
            header.magic == Header::new(Kind::Root, 0, 0).magic && header.format > FORMAT;
        if is_newer && damage == Damage::Refuse {
            return Err(Error::Newer(file.path.clone(), header.format));
        }
        let bytes = file.read_exactly(2 * ROOT_COPY_BYTES as u64)?;
        let copies: Vec<Root> = bytes.chunks(ROOT_COPY_BYTES).filter_map(Root::decode).collect();
        match copies.iter().max_by_key(|root| root.epoch) {
            Some(&root) if copies.len() == 2 || damage == Damage::Salvage => Ok(root),
            Some(_) => Err(file.damaged(format!("one of its two copies is corrupt; {SALVAGE}"))),
            None if is_newer => Err(Error::Newer(file.path.clone(), header.format)),
            None => Err(file.damaged("both of its copies are corrupt")),
        }
    }

    /// Overwrites both copies, and syncs them.
    pub fn write(&self, file: &DiskFile) -> Result<(), Error> {
        file.write(0, &self.encode().repeat(2))?;
        file.sync()
    }

    fn encode(&self) -> Vec<u8> {
        let mut copy = bytemuck::bytes_of(self).to_vec();
        copy.resize(ROOT_COPY_BYTES, 0);
        seal(&mut copy[..SECTOR_BYTES], &[]);
        copy
    }

    fn decode(copy: &[u8]) -> Option<Root> {
        let root: Root = bytemuck::pod_read_unaligned(&copy[..size_of::<Root>()]);
        let header = Header::new(Kind::Root, root.header.identity, 0);
        (root.header == header && root.encode() == copy).then_some(root)
    }
}

pub(crate) const SALVAGE: &str = "`fletch state export --salvage` saves what is intact";

/// Ends `sector` with the checksum of `context` and the rest of it.
pub(crate) fn seal(sector: &mut [u8], context: &[u64]) {
    let checksum = checksum(sector, context);
    sector[CHECKED_BYTES..].copy_from_slice(&checksum);
}

pub(crate) fn is_sealed(sector: &[u8], context: &[u64]) -> bool {
    sector[CHECKED_BYTES..] == checksum(sector, context)
}

fn checksum(sector: &[u8], context: &[u64]) -> [u8; 4] {
    let context = extend_checksum(0, bytemuck::cast_slice(context));
    (extend_checksum(context, &sector[..CHECKED_BYTES]) as u32).to_le_bytes()
}

/// The checksum of some bytes whose checksum is `so_far`, followed by `more`.
pub(crate) fn extend_checksum(so_far: u64, more: &[u8]) -> u64 {
    let mut hasher = crc32fast::Hasher::new_with_initial(so_far as u32);
    hasher.update(more);
    hasher.finalize().into()
}
