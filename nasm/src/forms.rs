//! The named operations. Both forms of text are read and written from this one table.

use fletch_noun::{Heap, Noun, OutOfMemory};
use smallvec::SmallVec;

use Kind::{Axis, Data, Formula, Tag};

/// What an operand is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An atom.
    Axis,
    /// A static hint. Only an atom is written as one, but any noun is read.
    Tag,
    /// Any noun, taken as it is.
    Data,
    /// A cell. In the tree form, an atom stands for that constant.
    Formula,
}

pub struct Form {
    pub name: &'static str,
    opcode: u64,
    pub kinds: &'static [Kind],
    layout: Layout,
}

#[derive(Clone, Copy)]
enum Layout {
    /// `[opcode a b c]`
    Flat,
    /// `[opcode [a b] c]`
    Paired,
    /// `[opcode axis]`, with no operand.
    Fixed(u64),
}

const fn form(name: &'static str, opcode: u64, kinds: &'static [Kind], layout: Layout) -> Form {
    Form { name, opcode, kinds, layout }
}

/// Of those that fit a noun, the first is written. So the synonyms at the end are only read.
static FORMS: [Form; 21] = [
    form("slot", 0, &[Axis], Layout::Flat),
    form("const", 1, &[Data], Layout::Flat),
    form("eval", 2, &[Formula, Formula], Layout::Flat),
    form("isa", 3, &[Formula], Layout::Flat),
    form("inc", 4, &[Formula], Layout::Flat),
    form("eq", 5, &[Formula, Formula], Layout::Flat),
    form("if", 6, &[Formula, Formula, Formula], Layout::Flat),
    form("comp", 7, &[Formula, Formula], Layout::Flat),
    form("push", 8, &[Formula, Formula], Layout::Flat),
    form("call", 9, &[Axis, Formula], Layout::Flat),
    form("edit", 10, &[Axis, Formula, Formula], Layout::Paired),
    form("hint", 11, &[Tag, Formula], Layout::Flat),
    form("hintd", 11, &[Data, Formula, Formula], Layout::Paired),
    form("scry", 12, &[Formula, Formula], Layout::Flat),
    form("arm", 1, &[Data], Layout::Flat),
    form("crash", 0, &[], Layout::Fixed(0)),
    form("self", 0, &[], Layout::Fixed(1)),
    form("battery", 0, &[], Layout::Fixed(2)),
    form("payload", 0, &[], Layout::Fixed(3)),
    form("sample", 0, &[], Layout::Fixed(6)),
    form("context", 0, &[], Layout::Fixed(7)),
];

/// The name of a formula that is given as a plain noun.
pub const RAW: &str = "nock";

pub type Operands = SmallVec<[(Kind, Noun); 3]>;

impl Form {
    pub fn named(name: &str) -> Option<&'static Form> {
        FORMS.iter().find(|form| form.name == name)
    }

    /// The form of `formula` and its operands, if it is well formed at its top level.
    pub fn of(heap: &Heap, formula: Noun) -> Option<(&'static Form, Operands)> {
        let (opcode, rest) = heap.cell(formula)?;
        let mut forms = FORMS.iter().filter(|form| opcode == Noun::direct(form.opcode));
        forms.find_map(|form| Some((form, form.take_apart(heap, rest)?)))
    }

    /// The tree form is plain Nock 4K, which has no opcode 12.
    pub fn is_in_trees(&self) -> bool {
        self.opcode < 12
    }

    /// The formula with these `operands`, one for each of [`Form::kinds`].
    pub fn build(&self, heap: &Heap, operands: &[Noun]) -> Result<Noun, OutOfMemory> {
        let rest = match self.layout {
            Layout::Flat => heap.tuple(operands)?,
            Layout::Paired => heap.cons(heap.tuple(&operands[..2])?, operands[2])?,
            Layout::Fixed(axis) => Noun::direct(axis),
        };
        heap.cons(Noun::direct(self.opcode), rest)
    }

    fn take_apart(&self, heap: &Heap, rest: Noun) -> Option<Operands> {
        let nouns: &[Noun] = match (self.layout, self.kinds.len()) {
            (Layout::Fixed(_), _) => return None,
            (Layout::Flat, 1) => &[rest],
            (Layout::Flat, 2) => &heap.fields::<2>(rest)?,
            (Layout::Flat, _) => &heap.fields::<3>(rest)?,
            (Layout::Paired, _) => {
                let (pair, last) = heap.cell(rest)?;
                &heap.cell(pair).map(|(first, second)| [first, second, last])?
            }
        };
        let fit = |(&kind, &noun): (&Kind, &Noun)| match kind {
            Axis | Tag => noun.is_atom().then_some((kind, noun)),
            Formula => noun.is_cell().then_some((kind, noun)),
            Data => Some((kind, noun)),
        };
        self.kinds.iter().zip(nouns).map(fit).collect()
    }
}
