//! The shape of an artifact: a tree of traps, each of which gives a vase when it is kicked.

use fletch_noun::{Heap, Noun, OutOfMemory};

type Made = Result<Noun, OutOfMemory>;

/// Declares [`Traps`], and its conversions to and from the roots of a parcel.
macro_rules! traps {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// What a toolchain supplies, in one heap. Those without a word of their own are batteries.
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Traps {
            $($(#[$doc])* pub $field: Noun,)*
        }

        const FIELDS: usize = [$(stringify!($field)),*].len();

        impl Traps {
            pub fn from_roots([$($field),*]: [Noun; FIELDS]) -> Traps {
                Traps { $($field),* }
            }

            pub fn roots(&self) -> [Noun; FIELDS] {
                [$(self.$field),*]
            }
        }
    };
}

traps! {
    /// The trap of the standard library.
    prelude,
    /// The trap of the vase of `~`, which is the subject of the prelude.
    empty,
    /// The type of a `/*` import.
    data_type,
    /// The type of the hash that a kernel is given.
    hash_type,
    /// The gate of a `%lazy` battery, or `~`.
    lazy_gate,
    file,
    pair,
    face,
    data,
    value,
    hash,
    call,
    arbitrary,
    standard,
}

/// The built-in toolchain's [`Traps`], in order. Its prelude is `empty` until one is compiled.
const BUILT_IN: &str = "[
    [[0 3] [%atom %n ~ 0] 0]
    [[0 3] [%atom %n ~ 0] 0]
    [%cell [%face %p %atom %ud ~] %face %q %atom %$ ~]
    [%atom 'uvI' ~]
    ~
    [11 [%memo 1 0] [0 12] 2 [7 [9 2 0 7] 0 3] 0 13]
    [8 [[9 2 0 6] 9 2 0 7] [[1 %cell] [0 8] 0 10] [0 9] 0 11]
    [8 [9 2 0 6] [[1 %face] [0 15] 0 4] 0 5]
    [0 3]
    [0 3]
    [0 3]
    [[0 6] 7 [[7 [9 2 0 14] 0 3] 7 [9 2 0 15] 0 3] 9 2 10 [6 0 3] 0 2]
    [7 [9 2 0 3] 0 3]
    [7 [9 2 0 3] 0 3]
]";

/// A tree whose artifacts hold every kind of trap. The first is the entry. A scry inside an arm
/// quotes the type of its unfinished core, and so leaves a `%lazy` battery in the formula.
pub const SAMPLE_TREE: [(&str, &str); 3] = [
    ("/sample.hoon", "/*  data  %txt  /data/txt\n/#  value\n|=(* .^((list @t) %gx /a))\n"),
    ("/data.txt", "data"),
    ("/dat/value.hoon", "1\n"),
];

impl Traps {
    pub fn built_in(heap: &Heap) -> Option<Traps> {
        heap.fields(heap.parse(BUILT_IN).ok()?).map(Traps::from_roots)
    }

    /// Reads them off hoonc's two artifacts of [`SAMPLE_TREE`], which are interned.
    pub fn from_samples(heap: &Heap, standard: Noun, arbitrary: Noun) -> Option<Traps> {
        let [standard, call, _, entry, hash, hash_type, _] = heap.fields(standard)?;
        let [arbitrary, same_entry] = heap.fields(arbitrary)?;
        let [file, compiled, pair, imports, prelude] = heap.fields(entry)?;
        let [_, first_import, face, value, value_face] = heap.fields(imports)?;
        let [_, empty, _, data, data_face] = heap.fields(first_import)?;
        let [data, data_type, _] = heap.fields(data)?;
        let [value, _, one] = heap.fields(value)?;
        let expected = [entry, Noun::term("data"), Noun::term("value"), Noun::direct(1)];
        let traps = Traps {
            prelude,
            empty,
            data_type,
            hash_type,
            lazy_gate: find_lazy_gate(heap, heap.tail(compiled)?)?,
            file,
            pair,
            face,
            data,
            value,
            hash,
            call,
            arbitrary,
            standard,
        };
        let is_known = [same_entry, data_face, value_face, one] == expected;
        (is_known && traps.compiled_prelude(heap).is_some()).then_some(traps)
    }

    /// The type of `~`, as the toolchain writes it.
    pub fn empty_type(&self, heap: &Heap) -> Noun {
        heap.fields(self.empty).map_or(crate::ty::NOUN, |[_, ty, _]| ty)
    }

    /// The prelude's type, and its formula, whose subject is `~`.
    pub fn compiled_prelude(&self, heap: &Heap) -> Option<[Noun; 2]> {
        let [_, compiled, _] = heap.fields(self.prelude).filter(|_| self.prelude != self.empty)?;
        heap.fields(compiled)
    }

    /// `+swet`: a file's type and formula, over the trap of its subject.
    pub fn file(&self, heap: &Heap, compiled: [Noun; 2], subject: Noun) -> Made {
        heap.tuple(&[self.file, heap.tuple(&compiled)?, subject])
    }

    /// `+shot`, inside the outermost trap of a kernel: the call of `gate` on `hash`.
    pub fn kernel(&self, heap: &Heap, ty: Noun, gate: Noun, hash: u32) -> Made {
        let hash = Noun::direct(hash.into());
        heap.tuple(&[self.standard, self.call, ty, gate, self.hash, self.hash_type, hash])
    }
}

/// The three things that a subject is made of in step: its imports in turn, and then the prelude.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aspect {
    Type,
    Value,
    Trap,
}

impl Aspect {
    /// `+slat`
    pub fn pair(self, heap: &Heap, traps: &Traps, head: Noun, tail: Noun) -> Made {
        match self {
            Aspect::Type => heap.intern(heap.tuple(&[Noun::term("cell"), head, tail])?),
            Aspect::Value => heap.cons(head, tail),
            Aspect::Trap => heap.tuple(&[traps.pair, head, tail]),
        }
    }

    /// `+label-vase`
    pub fn face(self, heap: &Heap, traps: &Traps, face: Noun, inner: Noun) -> Made {
        match self {
            Aspect::Type => heap.intern(heap.tuple(&[Noun::term("face"), face, inner])?),
            Aspect::Value => Ok(inner),
            Aspect::Trap => heap.tuple(&[traps.face, inner, face]),
        }
    }
}

/// The gate of the outermost `[%lazy 1 gate]` in `formula`.
fn find_lazy_gate(heap: &Heap, formula: Noun) -> Option<Noun> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending = std::collections::VecDeque::from([formula]);
    while let Some(noun) = pending.pop_front() {
        if let Some([tag, axis, gate]) = heap.fields(noun)
            && [tag, axis] == [Noun::term("lazy"), Noun::direct(1)]
            && matches!(heap.fields(gate), Some([_, Noun::ZERO, _]))
        {
            return Some(gate);
        }
        let halves = heap.cell(noun).into_iter().flat_map(<[Noun; 2]>::from);
        pending.extend(halves.filter(|&half| seen.insert(half)));
    }
    None
}
