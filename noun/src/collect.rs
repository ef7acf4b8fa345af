//! Amortised 2stackz: collecting one memory frame, and deciding when that is worth it.
//!
//! A collection copies what its roots reach above some height to the far stack, then moves that
//! back down in one piece, called a run. It is due once a frame holds a nursery's worth of nouns
//! that no collection has seen. It takes in earlier runs too when the whole is several times the
//! largest of them, so a noun is copied only a logarithmic number of times.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::atom::ATOM_HEADER_BYTES;
use crate::heap::State;
use crate::layout::{CELL_BYTES, TAG_MASK};
use crate::{Heap, Mark, Noun, OutOfMemory, Region};

const LARGEST_NURSERY: u64 = 2 << 20;
const SMALLEST_NURSERY: u64 = 256;

/// Frames below the nursery size are left alone, so a deep recursion can strand garbage at every
/// level. The nursery halves each time this much more lies outside any run.
const STRANDED_PER_HALVING: u64 = 8 << 20;

/// A run is collected again once it is this small a fraction of what would be collected.
const MERGE_RATIO: u64 = 3;

/// Runs that could be collected together no longer wait for a full nursery once there are this
/// many of them, or they span this much.
const OVERDUE_RUNS: u32 = 24;
const OVERDUE_BYTES: u64 = 16 << 20;

/// How much unused memory a stack may keep for next time. Touching fresh pages is dear, so that
/// doubles each time the stack has to give some back, up to this many times.
const KEPT_BYTES: u64 = 32 << 20;
const MOST_KEPT_DOUBLINGS: u32 = 3;

/// Set in a link that leads to a noun's new place, rather than to an older twin.
const MOVED: u64 = 4;

/// The collector's work so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CollectorStats {
    /// Bytes ever allocated on the stack.
    pub allocated_bytes: u64,
    /// Collections run.
    pub collections: u64,
    /// Bytes that they copied.
    pub copied_bytes: u64,
}

#[derive(Default)]
pub(crate) struct Collector {
    stack_start: u64,
    runs: Vec<Run>,
    run_bytes: u64,
    stress: bool,
    freed_bytes: u64,
    kept_doublings: u32,
    stats: CollectorStats,
    /// Slots on the far stack that still hold an old reference. Kept for its capacity.
    pending: Vec<*mut u64>,
}

#[derive(Clone, Copy)]
struct Run {
    start: u64,
    end: u64,
}

impl Collector {
    pub fn new(stack_start: u64) -> Collector {
        Collector { stack_start, ..Collector::default() }
    }

    /// Where the nouns that no collection has seen begin.
    fn unseen(&self) -> u64 {
        self.runs.last().map_or(self.stack_start, |run| run.end)
    }

    fn push_run(&mut self, start: u64, end: u64) {
        if end > start {
            self.runs.push(Run { start, end });
            self.run_bytes += end - start;
        }
    }

    fn drop_runs_above(&mut self, floor: u64) {
        while let Some(run) = self.runs.pop_if(|run| run.end > floor) {
            self.run_bytes -= run.end - run.start;
            self.push_run(run.start, floor);
        }
    }
}

impl Heap {
    /// Whether the frame above `mark` should be collected.
    #[inline(always)]
    pub fn collection_due(&self, mark: Mark) -> bool {
        let (header, top) = (self.header(), self.mark().0);
        let is_full = top >= header.collect_at.load(Relaxed)
            && top - mark.0 >= header.least_frame.load(Relaxed);
        is_full || mark.0 < header.merge_below.get()
    }

    /// The height, at or above `mark`, that a collection of that frame should start from.
    pub fn collection_floor(&self, mark: Mark) -> Mark {
        let collector = self.state.collector.borrow();
        let top = self.mark().0;
        if collector.stress && top - mark.0 < Region::STEP / 64 {
            return mark;
        }
        // Copying needs room, so dead runs must be found before memory is nearly gone.
        let tight = self.budget().remaining() < 2 * (top - mark.0);
        let mut floor = collector.unseen().max(mark.0);
        let mut largest = 0;
        for (index, run) in
            collector.runs.iter().enumerate().rev().take_while(|(_, run)| run.start >= mark.0)
        {
            largest = largest.max(run.end - run.start);
            let below =
                index.checked_sub(1).map_or(mark.0, |below| collector.runs[below].end.max(mark.0));
            let worthwhile = if tight { largest + largest / 2 } else { largest * MERGE_RATIO };
            if top - below >= worthwhile && largest < self.budget().remaining() {
                floor = below;
            }
        }
        Mark(floor)
    }

    /// Frees all above `floor` that `roots` do not reach, and updates them.
    ///
    /// # Safety
    /// `floor` must be a mark taken since anything below it was last collected or released, or the
    /// [`collection_floor`](Heap::collection_floor) of one. Afterwards no handle or mark from above
    /// it may be used, other than `roots`. After an error, those too are lost, and the caller must
    /// [`release`](Heap::release) the frame.
    pub unsafe fn collect(
        &mut self,
        floor: Mark,
        roots: &mut [&mut [Noun]],
    ) -> Result<(), OutOfMemory> {
        let State { far_stack, far_start, mapping, budget, collector, .. } = &*self.state;
        let mut evacuation = Evacuation {
            heap: self,
            floor: floor.0,
            next: floor.0,
            end: floor.0 + far_stack.granted(),
            to_far: far_start - floor.0,
            pending: std::mem::take(&mut collector.borrow_mut().pending),
        };
        for root in roots.iter_mut().flat_map(|roots| roots.iter_mut()) {
            if evacuation.moves(root.0) {
                // SAFETY: the root is a live noun, by the caller's promise.
                unsafe { evacuation.evacuate(&raw mut root.0)? };
            }
        }
        let Evacuation { next: top, pending, .. } = evacuation;
        let copied = top - floor.0;
        // SAFETY: the survivors fit where they came from, and then the far stack holds nothing.
        unsafe {
            self.word(floor.0).copy_from_nonoverlapping(self.word(*far_start), copied as usize / 8);
            far_stack.shrink(mapping, budget, self.kept_bytes(0));
        }
        let mut collector = collector.borrow_mut();
        collector.pending = pending;
        collector.stats.collections += 1;
        collector.stats.copied_bytes += copied;
        collector.drop_runs_above(floor.0);
        collector.push_run(floor.0, top);
        drop(collector);
        // SAFETY: all that is live is now below `top`.
        unsafe { self.release(Mark(top)) };
        self.raise_ceiling(0)
    }

    /// Frees everything above `mark`.
    ///
    /// # Safety
    /// As for [`Heap::collect`], with no roots.
    pub unsafe fn release(&mut self, mark: Mark) {
        let State { stack, stack_start, mapping, budget, collector, .. } = &*self.state;
        let header = self.header();
        let freed = header.top.replace(mark.0) - mark.0;
        let mut collector = collector.borrow_mut();
        collector.freed_bytes += freed;
        collector.drop_runs_above(mark.0);
        // SAFETY: the caller has given up all above `mark`.
        unsafe {
            if collector.stress {
                // A stale handle now reads as a wild cell, and fails at once.
                self.word(mark.0).write_bytes(0xdd, freed as usize / 8);
            }
            let (height, kept) = (mark.0 - stack_start, self.kept_bytes(collector.kept_doublings));
            if stack.granted() > height + 2 * kept {
                stack.shrink(mapping, budget, height + kept);
                collector.kept_doublings = (collector.kept_doublings + 1).min(MOST_KEPT_DOUBLINGS);
            }
        }
        header.ceiling.set(header.ceiling.get().min(stack_start + stack.granted()));
        drop(collector);
        self.schedule_collection();
    }

    /// Counts all that is on the stack as having survived, as a computation's inputs will.
    pub fn settle(&self) {
        let mut collector = self.state.collector.borrow_mut();
        let start = collector.unseen();
        collector.push_run(start, self.mark().0);
        drop(collector);
        self.schedule_collection();
    }

    /// Makes a collection due at every safe point, and overwrites what is freed. For tests.
    pub fn set_stress(&self, stress: bool) {
        self.state.collector.borrow_mut().stress = stress;
        self.schedule_collection();
    }

    /// The collector's work so far.
    pub fn collector_stats(&self) -> CollectorStats {
        let collector = self.state.collector.borrow();
        CollectorStats {
            allocated_bytes: collector.freed_bytes + self.stack_bytes(),
            ..collector.stats
        }
    }

    fn schedule_collection(&self) {
        let (collect_at, nursery) = self.schedule();
        self.header().merge_below.set(self.overdue_run().map_or(0, |start| start + 1));
        self.header().collect_at.store(collect_at, Relaxed);
        self.header().least_frame.store(nursery, SeqCst);
    }

    /// The start of the newest run from which a collection would be both worthwhile and overdue.
    fn overdue_run(&self) -> Option<u64> {
        let (collector, budget) = (self.state.collector.borrow(), self.budget());
        let mut largest = 0;
        let overdue = collector.runs.iter().rev().zip(1..=OVERDUE_RUNS).find(|&(run, count)| {
            largest = largest.max(run.end - run.start);
            let bytes = collector.unseen() - run.start;
            let piled_up = count == OVERDUE_RUNS || bytes >= OVERDUE_BYTES.min(budget.limit() / 8);
            piled_up && bytes >= largest * MERGE_RATIO && largest < budget.remaining()
        });
        overdue.map(|(run, _)| run.start)
    }

    /// Lowers the limits as the stack grows. It never raises them, so it cannot hide an interrupt.
    pub(crate) fn hasten_collection(&self) {
        let (collect_at, nursery) = self.schedule();
        self.header().collect_at.fetch_min(collect_at, Relaxed);
        self.header().least_frame.fetch_min(nursery, Relaxed);
    }

    /// The height at which the next collection may be due, and the size of the nursery.
    fn schedule(&self) -> (u64, u64) {
        let collector = self.state.collector.borrow();
        let stranded = self.stack_bytes() - collector.run_bytes;
        let limit = self.budget().limit();
        let halvings = (stranded / STRANDED_PER_HALVING.min(limit / 32 + 1)).min(32);
        let nursery = (LARGEST_NURSERY.min(limit / 32) >> halvings).max(SMALLEST_NURSERY);
        let nursery = if collector.stress { 0 } else { nursery };
        (collector.unseen() + nursery, nursery)
    }

    fn kept_bytes(&self, doublings: u32) -> u64 {
        (KEPT_BYTES << doublings).min(self.budget().limit() / 16)
    }
}

/// One collection's copying. Offsets are those that survivors will have once they are moved back.
struct Evacuation<'heap> {
    heap: &'heap Heap,
    floor: u64,
    next: u64,
    end: u64,
    to_far: u64,
    pending: Vec<*mut u64>,
}

impl Evacuation<'_> {
    #[inline(always)]
    fn moves(&self, word: u64) -> bool {
        word & 1 == 1 && word >= self.floor
    }

    /// Copies all that `slot` reaches, depth first and tails in a row, and redirects `slot`.
    ///
    /// # Safety
    /// `slot` must hold a live noun that [`moves`](Evacuation::moves).
    #[inline(always)]
    unsafe fn evacuate(&mut self, mut slot: *mut u64) -> Result<(), OutOfMemory> {
        // SAFETY: every word read is part of a live noun, and `reserve` grants every word written.
        unsafe {
            loop {
                let noun = Noun(*slot);
                let old = self.heap.word(noun.offset());
                let meta = *old;
                if meta & 1 == 1 {
                    *slot = meta & !MOVED;
                    if meta & MOVED == 0 && self.moves(meta) {
                        continue;
                    }
                } else {
                    let bytes = if noun.is_cell() {
                        CELL_BYTES
                    } else {
                        ATOM_HEADER_BYTES + *old.add(1) * 8
                    };
                    let offset = self.reserve(bytes)?;
                    let new = self.heap.word(offset + self.to_far);
                    *slot = offset | noun.0 & TAG_MASK;
                    *old = *slot | MOVED;
                    if noun.is_cell() {
                        let (head, tail) = (*old.add(1), *old.add(2));
                        new.cast::<[u64; 3]>().write([meta, head, tail]);
                        match (self.moves(head), self.moves(tail)) {
                            (false, false) => {}
                            (true, false) => {
                                slot = new.add(1);
                                continue;
                            }
                            (head_moves, true) => {
                                if head_moves {
                                    self.pending.push(new.add(1));
                                }
                                slot = new.add(2);
                                continue;
                            }
                        }
                    } else {
                        new.copy_from_nonoverlapping(old, bytes as usize / 8);
                        *new = meta;
                    }
                }
                match self.pending.pop() {
                    Some(next) => slot = next,
                    None => return Ok(()),
                }
            }
        }
    }

    #[inline(always)]
    fn reserve(&mut self, bytes: u64) -> Result<u64, OutOfMemory> {
        let offset = self.next;
        self.next += bytes;
        if self.next > self.end {
            let State { far_stack, mapping, budget, .. } = &*self.heap.state;
            far_stack.grant(mapping, budget, self.next - self.floor)?;
            self.end = self.floor + far_stack.granted();
        }
        Ok(offset)
    }
}
