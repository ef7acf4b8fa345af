//! The cores that `%fast` has registered, and the jets bound to them.
//!
//! A registration is a fact about code, so it outlives the computation that made it, even one that
//! crashed. Analysis registers and identifies symbolic cores by the same rules as the interpreter
//! does real ones.

mod saved;

use std::fmt::Write;

use fletch_noun::formula::Op;
use fletch_noun::{Heap, Noun, OutOfMemory};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::fingerprint::Library;
use crate::ids::CoreId;
use crate::{JetId, JetSpec, Lowering, Pin};

/// A core whose path would be longer than this is not registered.
const LONGEST_PATH: usize = 1024;

/// Nor is one whose battery this many cores have already.
const MOST_CORES_PER_BATTERY: usize = 256;

/// A way to look inside a noun that may be only partly known.
pub(crate) trait View {
    type Node: Copy;

    /// The head and tail, if it is known to be a cell.
    fn halves(&mut self, node: Self::Node) -> Option<(Self::Node, Self::Node)>;

    /// The noun, if it is wholly known.
    fn noun(&mut self, node: Self::Node) -> Option<Noun>;

    fn part(&mut self, heap: &Heap, node: Self::Node, axis: Noun) -> Option<Self::Node> {
        heap.path(axis)?.try_fold(node, |node, side| Some(side.of(self.halves(node)?)))
    }

    fn battery(&mut self, core: Self::Node) -> Option<Noun> {
        let (battery, _) = self.halves(core)?;
        self.noun(battery)
    }
}

impl View for &Heap {
    type Node = Noun;

    fn halves(&mut self, noun: Noun) -> Option<(Noun, Noun)> {
        self.cell(noun)
    }

    fn noun(&mut self, noun: Noun) -> Option<Noun> {
        Some(noun)
    }
}

/// A jet, and the registered core that it is bound to.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// The jet.
    pub jet: JetId,
    /// An atom that stands for the core's code in memo keys.
    pub tag: Noun,
    /// For a shortcut, the next jet that has the same path.
    pub otherwise: Option<JetId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Parent {
    /// The core is a root, and is exactly this noun.
    Root(Noun),
    At(Noun, CoreId),
}

struct Core {
    battery: Noun,
    chum: Noun,
    parent: Parent,
    path: String,
    /// The sample that it must have, if it is a pinned door.
    sample: Option<Noun>,
    jet: Option<JetId>,
    called: bool,
}

/// What came of a `%fast` hint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The core is registered, or never can be.
    Settled,
    /// The parent is known, and is not a registered core.
    Orphan,
    /// Too little of the core is known to tell.
    Unknown,
}

/// Every registered core.
pub struct Registry {
    jets: Vec<JetSpec>,
    jets_by_path: FxHashMap<&'static str, JetId>,
    pins: &'static [Pin],
    allows_shortcuts: bool,
    /// The path of each gate that has a shortcut but no label, and where its battery is.
    unlabelled: Vec<(&'static str, u64)>,
    /// The library that a shortcut was last found in.
    library: Option<(CoreId, Library)>,
    cores: Vec<Core>,
    by_battery: FxHashMap<Noun, SmallVec<[CoreId; 2]>>,
}

impl Registry {
    /// A registry with no cores yet, which will bind the first of `jets` that has a core's path.
    pub fn new(jets: Vec<JetSpec>, pins: &'static [Pin]) -> Registry {
        let ids = (0..jets.len() as u32).rev().map(JetId);
        let jets_by_path = ids.map(|id| (jets[id.index()].path, id)).collect();
        let unlabelled = Vec::from_iter(jets.iter().filter_map(|jet| match jet.lowering {
            Lowering::Shortcut { unlabelled, .. } => Some((jet.path, unlabelled?)),
            _ => None,
        }));
        Registry {
            jets,
            jets_by_path,
            unlabelled,
            pins,
            allows_shortcuts: true,
            library: None,
            cores: Vec::new(),
            by_battery: FxHashMap::default(),
        }
    }

    /// Keeps shortcuts from binding to any core that has not yet been called.
    pub fn refuse_shortcuts(&mut self) {
        self.allows_shortcuts = false;
    }

    /// Acts on a `%fast` hint. One that is malformed, or has no registered parent, does nothing.
    pub fn register(&mut self, mut heap: &Heap, clue: Noun, core: Noun) -> Result<(), OutOfMemory> {
        self.register_in(heap, &mut heap, clue, core).map(drop)
    }

    /// The jet for the one arm of `core`, which is about to be called.
    pub fn bind(&mut self, mut heap: &Heap, core: Noun) -> Option<Binding> {
        self.bind_in(heap, &mut heap, core)
    }

    /// The paths of the registered arms that calls have reached and that have no jet.
    pub fn unjetted(&self) -> impl Iterator<Item = &str> {
        self.cores.iter().filter(|core| core.called && core.jet.is_none()).map(|core| &*core.path)
    }

    /// The battery and path of every core.
    pub fn labelled_batteries(&self) -> impl Iterator<Item = (Noun, &str)> {
        self.cores.iter().map(|core| (core.battery, &*core.path))
    }

    /// The jets that some registered core has.
    pub fn bound(&self) -> impl Iterator<Item = JetId> {
        self.cores.iter().filter_map(|core| core.jet)
    }

    /// The path of some core that was registered with this battery.
    pub fn path(&self, heap: &Heap, battery: Noun) -> Option<&str> {
        self.with_battery(heap, battery).next().map(|id| &*self.cores[id.index()].path)
    }

    fn find(&self, heap: &Heap, battery: Noun, chum: Noun, parent: Parent) -> Option<CoreId> {
        let is_this = |core: &Core| core.parent == parent && heap.equal(core.chum, chum);
        self.with_battery(heap, battery).find(|id| is_this(&self.cores[id.index()]))
    }

    pub(crate) fn jet(&self, id: JetId) -> JetSpec {
        self.jets[id.index()]
    }

    pub(crate) fn has_jet(&self, heap: &Heap, battery: Noun) -> bool {
        let mut jets = self.with_battery(heap, battery).filter_map(|id| self.cores[id.index()].jet);
        jets.any(|jet| self.jet(jet).lowering != Lowering::Nock)
    }

    /// The sample that a door with this battery must have, if it is pinned.
    pub(crate) fn pinned_sample(&self, heap: &Heap, battery: Noun) -> Option<Noun> {
        self.with_battery(heap, battery).find_map(|id| self.cores[id.index()].sample)
    }

    pub(crate) fn is_root<V: View>(
        &self,
        heap: &Heap,
        battery: Noun,
        view: &mut V,
        core: V::Node,
    ) -> bool {
        let mut roots = self
            .with_battery(heap, battery)
            .filter(|id| matches!(self.cores[id.index()].parent, Parent::Root(_)));
        roots.any(|id| self.matches(heap, view, core, id) == Some(true))
    }

    pub(crate) fn bind_in<V: View>(
        &mut self,
        heap: &Heap,
        view: &mut V,
        core: V::Node,
    ) -> Option<Binding> {
        let id = self.identify(heap, view, core)?;
        if !std::mem::replace(&mut self.cores[id.index()].called, true) {
            self.vet_shortcut(heap, id);
        }
        let jet = self.cores[id.index()].jet?;
        Some(Binding { jet, tag: Noun::direct(id.0.into()), otherwise: self.after_shortcut(jet) })
    }

    /// Unbinds a core's shortcut unless its code is known. Hashing that waits for the first call.
    #[cold]
    fn vet_shortcut(&mut self, heap: &Heap, id: CoreId) {
        if let Some(jet) = self.cores[id.index()].jet
            && let Lowering::Shortcut { library, fingerprint, .. } = self.jet(jet).lowering
            && !(self.allows_shortcuts
                && self.fingerprint(heap, id, library).is_some_and(|it| it == fingerprint))
        {
            self.cores[id.index()].jet = self.after_shortcut(jet);
        }
    }

    fn after_shortcut(&self, jet: JetId) -> Option<JetId> {
        let JetSpec { path, lowering: Lowering::Shortcut { .. }, .. } = self.jet(jet) else {
            return None;
        };
        (jet.0 + 1..self.jets.len() as u32).map(JetId).find(|&next| self.jet(next).path == path)
    }

    /// That of the core `id`, which lies within the core whose path is `library`.
    fn fingerprint(&mut self, heap: &Heap, mut id: CoreId, library: &str) -> Option<String> {
        let mut cores = Vec::new();
        while self.cores[id.index()].path != library {
            let Core { battery, parent: Parent::At(axis, parent), .. } = self.cores[id.index()]
            else {
                return None;
            };
            cores.push((battery, axis));
            id = parent;
        }
        if self.library.as_ref().is_none_or(|(hashed, _)| *hashed != id) {
            self.library = Some((id, Library::new(heap, self.lineage(heap, id).ok()?)));
        }
        self.library.as_ref()?.1.fingerprint(&cores)
    }

    /// `[battery axis battery axis ... root]`. The recursion is no deeper than a path is long.
    fn lineage(&self, heap: &Heap, id: CoreId) -> Result<Noun, OutOfMemory> {
        match self.cores[id.index()] {
            Core { parent: Parent::Root(root), .. } => Ok(root),
            Core { battery, parent: Parent::At(axis, parent), .. } => {
                heap.intern_cell(battery, heap.intern_cell(axis, self.lineage(heap, parent)?)?)
            }
        }
    }

    pub(crate) fn register_in<V: View>(
        &mut self,
        heap: &Heap,
        view: &mut V,
        clue: Noun,
        core: V::Node,
    ) -> Result<Outcome, OutOfMemory> {
        let Some((chum, parent_axis)) = parse_clue(heap, clue) else { return Ok(Outcome::Settled) };
        let Some(battery) = view.battery(core) else { return Ok(Outcome::Unknown) };
        if self.with_battery(heap, battery).count() >= MOST_CORES_PER_BATTERY {
            return Ok(Outcome::Settled);
        }
        let parent = match parent_axis {
            None => match view.noun(core) {
                Some(root) => Parent::Root(heap.intern(root)?),
                None => return Ok(Outcome::Unknown),
            },
            Some(axis) => {
                let Some(parent) = view.part(heap, core, axis) else { return Ok(Outcome::Unknown) };
                match self.identify(heap, view, parent) {
                    Some(id) => Parent::At(heap.intern(axis)?, id),
                    None => {
                        let stranger = view
                            .battery(parent)
                            .is_some_and(|battery| self.path(heap, battery).is_none());
                        return Ok(if stranger { Outcome::Orphan } else { Outcome::Unknown });
                    }
                }
            }
        };
        if self.find(heap, battery, chum, parent).is_none() {
            self.add(heap, battery, chum, parent)?;
        }
        Ok(Outcome::Settled)
    }

    fn add(
        &mut self,
        heap: &Heap,
        battery: Noun,
        chum: Noun,
        parent: Parent,
    ) -> Result<(), OutOfMemory> {
        let mut path = match parent {
            Parent::Root(_) => String::new(),
            Parent::At(_, parent) => format!("{}/", self.cores[parent.index()].path),
        };
        if write_chum(heap, chum, &mut path).is_none() || path.len() > LONGEST_PATH {
            return Ok(());
        }
        // A second battery under the same label and parent is not the code the jet stands for.
        let unclaimed = |&jet: &JetId| {
            !self.cores.iter().any(|core| core.jet == Some(jet) && core.parent == parent)
        };
        let jet = self.jets_by_path.get(&*path).copied().filter(unclaimed);
        let (battery, chum) = (heap.intern(battery)?, heap.intern(chum)?);
        let id = CoreId::after(&self.cores);
        self.by_battery.entry(battery).or_default().push(id);
        let sample =
            self.pins.iter().find(|pin| pin.path == path).map(|pin| Noun::direct(pin.sample));
        self.cores.push(Core { battery, chum, parent, path, sample, jet, called: false });
        self.adopt_unlabelled_gates(heap, id)
    }

    /// Registers the gates of the core `id` that have shortcuts but no `%fast` hints.
    fn adopt_unlabelled_gates(&mut self, heap: &Heap, id: CoreId) -> Result<(), OutOfMemory> {
        for index in 0..self.unlabelled.len() {
            let ((path, axis), core) = (self.unlabelled[index], &self.cores[id.index()]);
            if let Some((_, label)) =
                path.rsplit_once('/').filter(|(parent, _)| *parent == core.path)
                && let Some(battery) =
                    heap.slot(core.battery, Noun::direct(axis)).filter(|it| it.is_cell())
            {
                self.add(heap, battery, Noun::term(label), Parent::At(Noun::direct(7), id))?;
            }
        }
        Ok(())
    }

    fn with_battery(&self, heap: &Heap, battery: Noun) -> impl Iterator<Item = CoreId> {
        let cores = heap.find_interned(battery).and_then(|battery| self.by_battery.get(&battery));
        cores.map_or(&[][..], |cores| cores).iter().copied()
    }

    fn identify<V: View>(&self, heap: &Heap, view: &mut V, core: V::Node) -> Option<CoreId> {
        self.with_battery(heap, view.battery(core)?)
            .find(|&id| self.matches(heap, view, core, id) == Some(true))
    }

    fn matches<V: View>(
        &self,
        heap: &Heap,
        view: &mut V,
        mut core: V::Node,
        mut id: CoreId,
    ) -> Option<bool> {
        loop {
            let expected = &self.cores[id.index()];
            if !heap.equal(view.battery(core)?, expected.battery) {
                return Some(false);
            }
            if let Some(pinned) = expected.sample {
                let sample = view.part(heap, core, Noun::direct(6))?;
                if view.noun(sample)? != pinned {
                    return Some(false);
                }
            }
            match expected.parent {
                Parent::Root(root) => return Some(heap.equal(view.noun(core)?, root)),
                Parent::At(axis, parent) => (core, id) = (view.part(heap, core, axis)?, parent),
            }
        }
    }
}

/// The chum, and the parent's axis unless the core is a root.
fn parse_clue(heap: &Heap, clue: Noun) -> Option<(Noun, Option<Noun>)> {
    let [chum, mut parent, _hooks] = heap.fields(clue)?;
    loop {
        match Op::decode(heap, parent) {
            Op::Hint { body, .. } => parent = body,
            Op::Quote(Noun::ZERO) => return Some((chum, None)),
            Op::Slot { axis } => return Some((chum, Some(axis))),
            _ => return None,
        }
    }
}

/// Spells a chum as its terms and any final version number, joined by dots.
fn write_chum(heap: &Heap, chum: Noun, path: &mut String) -> Option<()> {
    let write_term = |term: Noun, path: &mut String| {
        let words = heap.words(term).filter(|words| words.bytes().len() <= LONGEST_PATH)?;
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
        words.bytes().iter().try_for_each(|byte| match is_plain(byte) {
            true => path.write_char(char::from(*byte)).ok(),
            false => write!(path, "%{byte:02x}").ok(),
        })
    };
    if chum.is_atom() {
        return write_term(chum, path);
    }
    let mut rest = chum;
    for _ in 0..3 {
        let Some((term, more)) = heap.cell(rest) else { break };
        write_term(term, path)?;
        path.push('.');
        rest = more;
    }
    write!(path, "{}", rest.as_direct()?).ok()
}
