//! NockVM's saved states: the exported state, and checkpoints of versions 0 to 2.
//!
//! Each is a bincode record that starts with a magic number and a version. A checkpoint also has a
//! checksum and NockVM's jet registrations, which it discards on loading, as this does.

use std::io::{self, Write};

use fletch_noun::{CueError, Heap, Noun};

/// `EXPJAM` and `CHKJAM`, as 64-bit varints.
const EXPORT_MAGIC: &[u8] = b"\xfdEXPJAM\0\0";
const CHECKPOINT_MAGIC: &[u8] = b"\xfdCHKJAM\0\0";

/// A kernel's state as NockVM saves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExportedState<'file> {
    /// The BLAKE3 hash of the kernel file that it came from.
    pub kernel_hash: &'file [u8; 32],
    /// The number of the last event applied.
    pub event: u64,
    jam: &'file [u8],
    /// Whether the jam is of `[state registrations]`.
    paired: bool,
}

/// Why a file is not a saved state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    /// It does not start as one.
    #[error("not an exported state or a checkpoint")]
    WrongMagic,
    /// It is of a later format.
    #[error("a saved state of unknown version {0}")]
    UnknownVersion(u64),
    /// Its fields do not add up to its length.
    #[error("the saved state is truncated or corrupt")]
    Damaged,
    /// A checkpoint has changed since it was written.
    #[error("the checkpoint is corrupt: its checksum does not match")]
    WrongChecksum,
    /// The state in it is not a jam, or does not fit in memory.
    #[error(transparent)]
    Jam(#[from] CueError),
}

impl<'file> ExportedState<'file> {
    /// Finds the fields of `file`, which is an exported state or a checkpoint.
    pub fn read(file: &'file [u8]) -> Result<Self, ExportError> {
        let mut fields = Fields(file);
        let saved = match fields.take(EXPORT_MAGIC.len() as u64) {
            Ok(EXPORT_MAGIC) => match fields.varint()? {
                0 => {
                    let (kernel_hash, event) = (fields.hash()?, fields.varint()?);
                    ExportedState { kernel_hash, event, jam: fields.bytes()?, paired: false }
                }
                version => return Err(ExportError::UnknownVersion(version)),
            },
            Ok(CHECKPOINT_MAGIC) => match fields.varint()? {
                // Version 0 also says which of the two files it is.
                0 => fields.take(1).and_then(|_| fields.checkpoint::<1>())?,
                1 => fields.checkpoint::<1>()?,
                2 => {
                    let mut payload = Fields(fields.bytes()?);
                    payload.checkpoint::<2>().and_then(|saved| payload.end(saved))?
                }
                version => return Err(ExportError::UnknownVersion(version)),
            },
            _ => return Err(ExportError::WrongMagic),
        };
        fields.end(saved)
    }

    /// The state, as `+load` takes it.
    pub fn state(&self, heap: &Heap) -> Result<Noun, ExportError> {
        let noun = heap.cue(self.jam)?;
        if self.paired { heap.head(noun).ok_or(ExportError::Damaged) } else { Ok(noun) }
    }
}

/// Writes the exported state whose jam has these `words`.
pub(crate) fn write(
    mut out: impl Write,
    kernel_hash: &[u8; 32],
    event: u64,
    words: &[u64],
) -> io::Result<()> {
    let jam: &[u8] = bytemuck::cast_slice(words);
    let header = [EXPORT_MAGIC, &varint(0), kernel_hash, &varint(event), &varint(jam.len() as u64)];
    out.write_all(&header.concat())?;
    out.write_all(jam)?;
    out.flush()
}

fn varint(value: u64) -> Vec<u8> {
    let (marker, width): (&[u8], _) = match value {
        0..=250 => (&[], 1),
        251..=0xffff => (&[251], 2),
        0x1_0000..=0xffff_ffff => (&[252], 4),
        _ => (&[253], 8),
    };
    [marker, &value.to_le_bytes()[..width]].concat()
}

/// What is left to read of a record.
struct Fields<'file>(&'file [u8]);

impl<'file> Fields<'file> {
    /// A checkpoint's fields from the kernel's hash on. The state is in the last of its jams.
    fn checkpoint<const JAMS: usize>(&mut self) -> Result<ExportedState<'file>, ExportError> {
        let (kernel_hash, checksum, event) = (self.hash()?, self.hash()?, self.varint()?);
        let (mut hasher, mut jam) = (blake3::Hasher::new(), &[][..]);
        hasher.update(&event.to_le_bytes());
        for _ in 0..JAMS {
            jam = self.bytes()?;
            hasher.update(&(jam.len() as u64).to_le_bytes()).update(jam);
        }
        if hasher.finalize() != *checksum {
            return Err(ExportError::WrongChecksum);
        }
        Ok(ExportedState { kernel_hash, event, jam, paired: JAMS == 1 })
    }

    fn take(&mut self, len: u64) -> Result<&'file [u8], ExportError> {
        self.0.split_off(..len as usize).ok_or(ExportError::Damaged)
    }

    fn hash(&mut self) -> Result<&'file [u8; 32], ExportError> {
        Ok(self.take(32)?.try_into().expect("32 bytes"))
    }

    fn bytes(&mut self) -> Result<&'file [u8], ExportError> {
        self.varint().and_then(|len| self.take(len))
    }

    fn varint(&mut self) -> Result<u64, ExportError> {
        let number = match self.take(1)? {
            small @ [0..=250] => small,
            [marker @ 251..=253] => self.take(2 << (marker - 251))?,
            _ => return Err(ExportError::Damaged),
        };
        Ok(number.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn end<T>(self, value: T) -> Result<T, ExportError> {
        if self.0.is_empty() { Ok(value) } else { Err(ExportError::Damaged) }
    }
}
