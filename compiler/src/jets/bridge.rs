//! Copying nouns between a running VM and the store of the compiler that is its guest.
//!
//! What the host has interned never moves, so it is copied once and known in both directions from
//! then on. A small code space is copied whole, and its nouns need no translation. Anything else is
//! known only until the call ends.

use fletch_noun::layout::{CELL_BYTES, CODE_START};
use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::{Fault, Handler, Tone, Vm};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::store::place;
use crate::{Problem, Result, Store};

/// A part of a noun this large is worth interning in the host, if it keeps coming.
const LARGE_CELLS: u32 = 2048;

/// The host never frees what it interns, so for each this many parts that it has been given, the
/// next must have come once more often.
const PARTS_PER_SIGHTING: u32 = 64;

/// What it costs to import a cell that is not interned, where one that is costs 1.
const PASSING_COST: u64 = 4;

/// How an import fails for want of credit.
pub const TOO_DEAR: Problem = Problem::Crash("too-dear");

#[derive(Default)]
pub struct Bridge {
    /// What imports may still cost. One that would cost more fails, though not without progress.
    pub credit: u64,
    /// How much of the start of the code space is the same in both.
    common_bytes: u64,
    /// The host's other interned nouns, each with its copy. They are numbered from 1.
    lasting: Vec<(Noun, Noun)>,
    /// Those numbers, by a noun's place in the host. A copy has its number as its note.
    numbers: Vec<u32>,
    /// For the rest: by the host's noun, and by the store's.
    imported: FxHashMap<Noun, Noun>,
    exported: FxHashMap<Noun, Noun>,
    /// How often each large part has come, by its mug.
    sightings: FxHashMap<u32, u32>,
    interned_parts: u32,
    /// What ended the host's computation during this call.
    fault: Option<Fault>,
}

/// What has been made of a noun's halves, unless it is an atom.
type Halves<T> = Option<(T, T)>;

/// What `make` makes of `root`, from the bottom up, going no further than what is `known`.
#[inline(always)]
fn rebuild<S, T: Copy>(
    heap: &Heap,
    root: Noun,
    state: &mut S,
    known: impl Fn(&S, Noun) -> Option<T>,
    make: impl Fn(&mut S, Noun, Halves<T>) -> Result<T>,
) -> Result<T> {
    let (mut noun, mut above) = (root, SmallVec::<[(Noun, Option<T>); 32]>::new());
    loop {
        noun = heap.oldest(noun);
        let mut made = match (known(state, noun), heap.head(noun)) {
            (Some(made), _) => made,
            (None, None) => make(state, noun, None)?,
            (None, Some(head)) => {
                above.push((std::mem::replace(&mut noun, head), None));
                continue;
            }
        };
        loop {
            match above.last_mut() {
                None => return Ok(made),
                Some((cell, head @ None)) => {
                    (*head, noun) = (Some(made), heap.tail(*cell).expect("only cells are above"));
                    break;
                }
                Some(&mut (cell, Some(head))) => made = make(state, cell, Some((head, made)))?,
            }
            above.pop();
        }
    }
}

fn copy_atom(from: &Heap, to: &Heap, atom: Noun) -> Result<Noun, OutOfMemory> {
    to.atom_from_words(&from.words(atom).expect("it has no halves"))
}

impl Bridge {
    /// A bridge to the new heap `guest`. If `credit` covers all that `host` has interned, that is
    /// copied now, which is several times faster than picking out the standard library's type.
    pub fn new(host: &Heap, guest: &Heap, credit: u64) -> Result<Bridge, OutOfMemory> {
        if host.interned_bytes() <= credit * CELL_BYTES {
            guest.copy_code_space(host)?;
        }
        Ok(Bridge { credit, common_bytes: guest.interned_bytes(), ..Bridge::default() })
    }

    #[inline(always)]
    fn is_common(&self, noun: Noun) -> bool {
        noun.is_direct() || noun.bits() < CODE_START + self.common_bytes
    }

    /// The store's copy of the host's `noun`.
    pub fn import(&mut self, vm: &Vm, store: &Store, noun: Noun) -> Result {
        let host = vm.heap();
        self.cover(host);
        // Each copy comes with how many cells had to be made for it that will be again next time.
        let known = |bridge: &Bridge, noun: Noun| {
            let copy = match noun {
                _ if bridge.is_common(noun) => Some(noun),
                _ if noun.is_interned() => {
                    bridge.numbered(bridge.numbers[place(noun)]).map(|it| it.1)
                }
                _ => bridge.imported.get(&noun).copied(),
            };
            copy.map(|copy| (copy, 0))
        };
        let make = |bridge: &mut Bridge, noun: Noun, halves: Halves<(Noun, u32)>| {
            let (copy, cells) = match halves {
                Some((head, tail)) => (store.cons(head.0, tail.0), head.1 + tail.1 + 1),
                None => (store.keep(copy_atom(host, store, noun)), 1),
            };
            store.check()?;
            let cost = if noun.is_interned() { 1 } else { PASSING_COST };
            bridge.credit = bridge.credit.checked_sub(cost).ok_or(TOO_DEAR)?;
            if noun.is_interned() {
                bridge.lasting.push((noun, copy));
                bridge.numbers[place(noun)] = bridge.lasting.len() as u32;
                if copy.is_cell() {
                    store.set_note(copy, bridge.lasting.len() as u32);
                }
                return Ok((copy, 0));
            }
            bridge.imported.insert(noun, copy);
            bridge.exported.insert(copy, noun);
            Ok((copy, if cells < LARGE_CELLS { cells } else { bridge.sight(host, noun) }))
        };
        rebuild(host, noun, self, known, make).map(|(copy, _)| copy)
    }

    fn numbered(&self, number: u32) -> Option<(Noun, Noun)> {
        number.checked_sub(1).map(|index| self.lasting[index as usize])
    }

    /// Makes a place in `numbers` for all that the host has interned.
    fn cover(&mut self, host: &Heap) {
        let places = (host.interned_bytes() / CELL_BYTES) as usize + 1;
        if self.numbers.is_empty() {
            // Unlike growing it, this touches no page.
            self.numbers = vec![0; 2 * places];
        } else if self.numbers.len() < places {
            self.numbers.resize(places, 0);
        }
    }

    /// Counts a large `part`, and gives 0.
    fn sight(&mut self, host: &Heap, part: Noun) -> u32 {
        let sightings = self.sightings.entry(host.mug(part)).or_default();
        *sightings += 1;
        if *sightings > 2 + self.interned_parts / PARTS_PER_SIGHTING && host.intern(part).is_ok() {
            self.interned_parts += 1;
        }
        self.cover(host);
        0
    }

    /// The host's copy of the store's `noun`.
    pub fn export(&mut self, vm: &Vm, store: &Store, noun: Noun) -> Result {
        store.check()?;
        let host = vm.heap();
        let known = |bridge: &Bridge, noun: Noun| match store.note(noun) {
            _ if bridge.is_common(noun) => Some(noun),
            0 => bridge.exported.get(&noun).copied(),
            number => bridge.numbered(number).map(|it| it.0),
        };
        let make = |bridge: &mut Bridge, noun: Noun, halves: Halves<Noun>| {
            let copy = match halves {
                Some((head, tail)) => host.cons(head, tail),
                None => copy_atom(store, host, noun),
            };
            let copy = copy.map_err(|OutOfMemory| Fault::OutOfMemory)?;
            bridge.exported.insert(noun, copy);
            bridge.imported.insert(copy, noun);
            Ok(copy)
        };
        rebuild(store, noun, self, known, make)
    }

    /// `+mack`, run by the host. It is a failure to print, since the Hoon might do so more often.
    pub fn run(
        &mut self,
        vm: &mut Vm,
        store: &Store,
        subject: Noun,
        formula: Noun,
    ) -> Result<Option<Noun>> {
        let knows_nothing = store.noun(((1, ()), (), ()));
        let job = self.export(vm, store, store.noun((subject, formula, knows_nothing)))?;
        let [subject, formula, scry] = vm.heap().fields(job).expect("it is a triple");
        let printed = vm.printing_hints();
        match vm.muted(|vm| vm.virtualise_untraced(subject, formula, Handler::Gate(scry))) {
            Err(fault) => Err((*self.fault.insert(fault)).into()),
            Ok(_) if vm.printing_hints() > printed => Err(Problem::Crash("printed").into()),
            Ok(Tone::Product(product)) => {
                let credit = std::mem::replace(&mut self.credit, u64::MAX);
                (self.import(vm, store, product).map(Some), self.credit = credit).0
            }
            Ok(Tone::Block(_) | Tone::Crash(_)) => Ok(None),
        }
    }

    /// Forgets the nouns that may move, and tells what ended the host's computation, if anything.
    pub fn end_call(&mut self) -> Option<Fault> {
        for copies in [&mut self.imported, &mut self.exported] {
            let held = copies.len();
            copies.clear();
            copies.shrink_to((4 * held).max(LARGE_CELLS as usize));
        }
        self.fault.take()
    }

    /// About how much of the store is copies of interned nouns.
    pub fn lasting_bytes(&self) -> u64 {
        2 * (self.common_bytes + self.lasting.len() as u64 * CELL_BYTES)
    }
}
