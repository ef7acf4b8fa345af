//! The memory that native code runs from. No page of it is writable and executable at once.
#![allow(unsafe_code)]

use std::io;

use fletch_noun::Mapping;
use fletch_vm::native::Code;

use crate::abi::Place;
use crate::assembler::CAPACITY;

/// A multiple of every page size in use.
const PAGE: u64 = 64 << 10;

pub struct Executable {
    mapping: Mapping,
    len: u64,
}

impl Executable {
    /// Fails where the system forbids executable memory.
    pub fn new() -> io::Result<Executable> {
        let mapping = Mapping::reserve(CAPACITY.into())?;
        mapping.open(0, PAGE)?;
        // SAFETY: nothing is being written.
        unsafe { mapping.seal(0, PAGE)? };
        Ok(Executable { mapping, len: 0 })
    }

    pub fn address(&self, place: Place) -> Code {
        Code(self.mapping.base() as usize + place.0 as usize)
    }

    pub fn end(&self) -> Code {
        self.address(Place(self.len as u32))
    }

    /// Adds `bytes` at the end.
    ///
    /// # Safety
    /// No thread may be running code from here, though it may be waiting to return to some.
    pub unsafe fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (start, end) = (self.len, self.len + bytes.len() as u64);
        let first_page = start / PAGE * PAGE;
        let span = end.next_multiple_of(PAGE) - first_page;
        self.mapping.open(first_page, span)?;
        // SAFETY: the pages were just opened, and are not written again until they next are.
        unsafe {
            let target = self.mapping.base().add(start as usize);
            target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.mapping
                .seal(first_page, span)
                .expect("code that was executable can be made so again");
            #[cfg(target_arch = "aarch64")]
            __clear_cache(target, target.add(bytes.len()));
        }
        self.len = end;
        Ok(())
    }
}

#[cfg(target_arch = "aarch64")]
unsafe extern "C" {
    /// Makes instruction fetch see what was written. The C runtime provides it.
    fn __clear_cache(start: *mut u8, end: *mut u8);
}
