//! Folding a tree from its leaves up, in time that is linear in the graph that holds it.

use fletch_noun::{Heap, Noun};
use fletch_vm::{Refusal, check_interrupt};
use rustc_hash::FxHashMap;

use crate::limits::{Scratch, afford};

/// What a fold has made of some cells. It must not outlive a jet's call, since they may move.
pub struct Summaries<T> {
    known: FxHashMap<Noun, T>,
    /// A cell is remembered if it took this many forks to fold.
    worth: u32,
}

impl<T: Copy> Summaries<T> {
    /// Remembers a cell once folding it again would take `worth` forks.
    pub fn new(worth: u32) -> Self {
        Summaries { known: FxHashMap::default(), worth }
    }

    /// What `leaf` and `fork` make of `tree`. They must be the same in every call.
    #[inline]
    pub fn of(
        &mut self,
        heap: &Heap,
        mut tree: Noun,
        leaf: impl Fn(Noun) -> Result<T, Refusal>,
        fork: impl Fn(T, T) -> T,
    ) -> Result<T, Refusal> {
        // The unfinished cells, each with its tail, and with its head's summary and cost once known.
        let mut above = Scratch::<(Noun, Noun, Option<(T, u32)>)>::new();
        loop {
            let (mut summary, mut cost) = match heap.cell(tree) {
                None => (leaf(tree)?, 0),
                Some(_) if let Some(&known) = self.known.get(&tree) => (known, 0),
                Some((head, tail)) => {
                    above.push(heap, (std::mem::replace(&mut tree, head), tail, None))?;
                    continue;
                }
            };
            while let Some(&(cell, _, Some((head, head_cost)))) = above.last() {
                above.pop();
                (summary, cost) = (fork(head, summary), head_cost + cost + 1);
                if cost >= self.worth {
                    check_interrupt(heap)?;
                    afford(heap, self.known.len() as u64, 4 * size_of::<(Noun, T)>() as u64)?;
                    self.known.insert(cell, summary);
                    cost = 0;
                }
            }
            let Some((_, tail, head)) = above.last_mut() else { return Ok(summary) };
            (*head, tree) = (Some((summary, cost)), *tail);
        }
    }
}
