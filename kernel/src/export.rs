//! The exported state file: a bincode record of a magic number, a version, the kernel's hash, an
//! event number and the state's jam.

/// `EXPJAM` as a 64-bit varint.
const MAGIC: &[u8] = b"\xfdEXPJAM\0\0";

/// A kernel's state as NockVM exports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExportedState<'file> {
    /// The BLAKE3 hash of the kernel file that it came from.
    pub kernel_hash: &'file [u8; 32],
    /// The number of the last event applied.
    pub event: u64,
    /// The jam of the state.
    pub jam: &'file [u8],
}

/// Why a file is not an exported state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    /// It does not start as one.
    #[error("not an exported state")]
    WrongMagic,
    /// It is of a later format.
    #[error("an exported state of unknown version {0}")]
    UnknownVersion(u64),
    /// Its fields do not add up to its length.
    #[error("the exported state is truncated or corrupt")]
    Damaged,
}

impl<'file> ExportedState<'file> {
    /// Finds the fields of `file`.
    pub fn read(file: &'file [u8]) -> Result<Self, ExportError> {
        let rest = file.strip_prefix(MAGIC).ok_or(ExportError::WrongMagic)?;
        let (version, rest) = varint(rest)?;
        if version != 0 {
            return Err(ExportError::UnknownVersion(version));
        }
        let (kernel_hash, rest) = rest.split_first_chunk().ok_or(ExportError::Damaged)?;
        let (event, rest) = varint(rest)?;
        let (len, jam) = varint(rest)?;
        if len != jam.len() as u64 {
            return Err(ExportError::Damaged);
        }
        Ok(ExportedState { kernel_hash, event, jam })
    }
}

fn varint(bytes: &[u8]) -> Result<(u64, &[u8]), ExportError> {
    let (number, rest) = match bytes {
        [0..=250, ..] => bytes.split_at_checked(1),
        [width @ 251..=253, rest @ ..] => rest.split_at_checked(2 << (width - 251)),
        _ => None,
    }
    .ok_or(ExportError::Damaged)?;
    Ok((number.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)), rest))
}
