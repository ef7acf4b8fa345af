//! Address space, committed as it is needed and charged to one budget.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::ptr::NonNull;

use crate::layout::HEADROOM;

/// The memory limit was reached, or the system had no more to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of memory")]
pub struct OutOfMemory;

/// How much memory a heap and its VM may use between them, and how much they do.
#[derive(Debug)]
pub struct Budget {
    limit: Cell<u64>,
    used: Cell<u64>,
    peak: Cell<u64>,
}

impl Budget {
    pub(crate) fn new(limit: u64) -> Budget {
        Budget { limit: Cell::new(limit), used: Cell::new(0), peak: Cell::new(0) }
    }

    /// Three quarters of what the machine, or the container, has.
    pub fn default_limit() -> u64 {
        // SAFETY: `sysconf` only reads configuration.
        let [pages, page] =
            [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        let container = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
        let container = container.and_then(|text| text.trim().parse().ok()).unwrap_or(u64::MAX);
        (pages as u64).saturating_mul(page as u64).min(container) / 4 * 3
    }

    /// Takes `bytes` from the budget.
    pub fn charge(&self, bytes: u64) -> Result<(), OutOfMemory> {
        if bytes > self.remaining() {
            return Err(OutOfMemory);
        }
        self.used.set(self.used.get() + bytes);
        self.peak.set(self.peak.get().max(self.used.get()));
        Ok(())
    }

    /// Gives back `bytes` that were charged.
    pub fn refund(&self, bytes: u64) {
        self.used.set(self.used.get() - bytes);
    }

    /// What may still be charged.
    pub fn remaining(&self) -> u64 {
        self.limit.get().saturating_sub(self.used.get())
    }

    /// The limit in force.
    pub fn limit(&self) -> u64 {
        self.limit.get()
    }

    /// Changes the limit. Regions still end where they were reserved to.
    pub fn set_limit(&self, limit: u64) {
        self.limit.set(limit);
    }

    /// The most that was ever charged at once.
    pub fn peak(&self) -> u64 {
        self.peak.get()
    }
}

/// Reserved address space. It costs nothing, under any overcommit setting, until it is opened.
#[derive(Debug)]
pub struct Mapping {
    raw: NonNull<u8>,
    raw_len: usize,
    base: NonNull<u8>,
}

// SAFETY: a mapping is only an address range; whoever dereferences it answers for the access.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

pub(crate) const HUGE_PAGE: u64 = 2 << 20;

impl Mapping {
    /// Reserves `bytes`, aligned for huge pages.
    pub fn reserve(bytes: u64) -> io::Result<Mapping> {
        let raw_len = (bytes + HUGE_PAGE) as usize;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a fresh anonymous mapping aliases nothing.
        let raw =
            unsafe { libc::mmap(std::ptr::null_mut(), raw_len, libc::PROT_NONE, flags, -1, 0) };
        let raw = NonNull::new(raw.cast::<u8>()).filter(|_| raw != libc::MAP_FAILED);
        let raw = raw.ok_or_else(io::Error::last_os_error)?;
        // SAFETY: the mapping is one huge page longer than asked.
        let base = unsafe { raw.add(raw.align_offset(HUGE_PAGE as usize)) };
        Ok(Mapping { raw, raw_len, base })
    }

    /// The address of offset 0.
    pub fn base(&self) -> *mut u8 {
        self.base.as_ptr()
    }

    /// Makes whole pages readable and writable.
    pub fn open(&self, offset: u64, bytes: u64) -> io::Result<()> {
        // SAFETY: granting access invalidates no reference.
        unsafe { self.protect(offset, bytes, libc::PROT_READ | libc::PROT_WRITE) }
    }

    /// Makes whole pages executable and no longer writable.
    ///
    /// # Safety
    /// Nothing may write to them until they are opened again.
    pub unsafe fn seal(&self, offset: u64, bytes: u64) -> io::Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.protect(offset, bytes, libc::PROT_READ | libc::PROT_EXEC) }
    }

    /// Shows `file`, read-only, in place of whole pages. It may be shorter than they are.
    ///
    /// # Safety
    /// Nothing that was there may still be wanted.
    pub(crate) unsafe fn map_file(&self, offset: u64, bytes: u64, file: &File) -> io::Result<()> {
        let (start, flags) = (self.range(offset, bytes), libc::MAP_SHARED | libc::MAP_FIXED);
        // SAFETY: the range is inside this mapping, and the caller answers for its users.
        let mapped = unsafe {
            libc::mmap(start, bytes as usize, libc::PROT_READ, flags, file.as_raw_fd(), 0)
        };
        if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    unsafe fn protect(&self, offset: u64, bytes: u64, access: i32) -> io::Result<()> {
        // SAFETY: the range is inside this mapping, and the caller answers for its users.
        match unsafe { libc::mprotect(self.range(offset, bytes), bytes as usize, access) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    /// # Safety
    /// With `MADV_DONTNEED`, the range must hold nothing that is still wanted.
    unsafe fn advise(&self, offset: u64, bytes: u64, advice: i32) {
        // SAFETY: the caller's promise. Advice that is refused costs only speed or residency.
        unsafe { libc::madvise(self.range(offset, bytes), bytes as usize, advice) };
    }

    fn range(&self, offset: u64, bytes: u64) -> *mut libc::c_void {
        assert!(offset + bytes + HUGE_PAGE <= self.raw_len as u64, "range outside its mapping");
        self.base().wrapping_add(offset as usize).cast()
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `reserve` mapped, and its owner is going away.
        unsafe { libc::munmap(self.raw.as_ptr().cast(), self.raw_len) };
    }
}

/// The direction in which a [`Region`] fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// From low addresses to high.
    Up,
    /// From high addresses to low, like the native stack.
    Down,
}

/// A part of a [`Mapping`] that is granted to its user bit by bit. Beyond the grant, a further
/// [`HEADROOM`] is always accessible, so that checks can be few.
#[derive(Debug)]
pub struct Region {
    start: u64,
    span: u64,
    growth: Growth,
    small_pages: u64,
    granted: Cell<u64>,
    opened: Cell<u64>,
}

impl Region {
    /// Grants grow and shrink by multiples of this.
    pub const STEP: u64 = 256 << 10;

    /// The address space that a region needs in order to hold `bytes`.
    pub fn span_for(bytes: u64) -> u64 {
        (bytes + HEADROOM).next_multiple_of(HEADROOM)
    }

    /// The `span` bytes at `start`. The first `small_pages` of them never use huge pages, which
    /// would cost a short run more to clear than they save.
    pub fn new(start: u64, span: u64, growth: Growth, small_pages: u64) -> Region {
        Region { start, span, growth, small_pages, granted: Cell::new(0), opened: Cell::new(0) }
    }

    /// How many bytes may be used.
    #[inline]
    pub fn granted(&self) -> u64 {
        self.granted.get()
    }

    /// Extends the grant to at least `bytes`.
    pub fn grant(&self, mapping: &Mapping, budget: &Budget, bytes: u64) -> Result<(), OutOfMemory> {
        if bytes > self.span - HEADROOM {
            return Err(OutOfMemory);
        }
        let granted = bytes.next_multiple_of(Region::STEP).max(self.granted());
        let more = granted - self.granted();
        budget.charge(more)?;
        let (opened, wanted) = (self.opened.get(), Region::span_for(granted));
        if wanted > opened {
            if mapping.open(self.offset(opened, wanted), wanted - opened).is_err() {
                budget.refund(more);
                return Err(OutOfMemory);
            }
            #[cfg(target_os = "linux")]
            {
                let huge = opened.max(self.small_pages);
                // SAFETY: this advice changes no contents.
                unsafe {
                    mapping.advise(self.offset(huge, wanted), wanted - huge, libc::MADV_HUGEPAGE)
                };
            }
            self.opened.set(wanted);
        }
        self.granted.set(granted);
        Ok(())
    }

    /// Returns all but about `bytes` to the budget and the system.
    ///
    /// # Safety
    /// Nothing past the first `bytes` may be read again before it is written.
    pub unsafe fn shrink(&self, mapping: &Mapping, budget: &Budget, bytes: u64) {
        let kept = bytes.next_multiple_of(HUGE_PAGE);
        if kept < self.granted() {
            let opened = self.opened.get();
            // SAFETY: the caller's promise.
            unsafe {
                mapping.advise(self.offset(kept, opened), opened - kept, libc::MADV_DONTNEED)
            };
            budget.refund(self.granted.replace(kept) - kept);
        }
    }

    /// The lowest offset of the bytes that are filled `from`th to `to`th.
    fn offset(&self, from: u64, to: u64) -> u64 {
        match self.growth {
            Growth::Up => self.start + from,
            Growth::Down => self.start + self.span - to,
        }
    }
}

/// Starts to bring `address` into the cache. It need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
