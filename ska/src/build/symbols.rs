//! Symbolic nouns. A cell is built, and a half is loaded, only where something needs it.
//!
//! What is learned of a symbol at run time is recorded with the block that learned it, and holds
//! wherever that block dominates.

use fletch_noun::{Heap, Noun, OutOfMemory, Side};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::graph::Graph;
use crate::ids::{SockId, Sym};
use crate::registry::View;
use crate::sock::{Sock, Socks};
use crate::ssa::{Operand, Operation};
use crate::{BeltOp, Block, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A known noun. Only an entry, looking at a real subject, sees one that is not interned.
    Const(Noun),
    /// A cell that may never be built, and whether all of it is known.
    Pair {
        constant: bool,
    },
    Value(Value),
    Half(Sym, Side),
    /// An atom that may never be made, of this bare word.
    Boxed(Sym),
}

struct Symbol {
    kind: Kind,
    halves: Option<(Sym, Sym)>,
    /// Where it was found to be a cell.
    cell_in: Option<Block>,
    /// Where it was last built or loaded.
    held: Option<(Block, Operand)>,
    /// Where its [`Operation::Tag`] was last taken.
    tag: Option<(Block, Sym)>,
    /// Where it was last found to be a belt, and its bare word.
    word: Option<(Block, Sym)>,
    /// Whether it is a cell by construction, rather than by a check.
    structural: bool,
    /// At most how many cells it would take to build.
    unbuilt: u32,
}

pub(super) struct Symbols<'heap> {
    heap: &'heap Heap,
    symbols: Vec<Symbol>,
    constants: FxHashMap<Noun, Sym>,
    /// Set when interning fails. The walk goes on, and its result is thrown away.
    out_of_memory: bool,
}

impl<'heap> Symbols<'heap> {
    pub fn new(heap: &'heap Heap) -> Symbols<'heap> {
        Symbols { heap, symbols: Vec::new(), constants: FxHashMap::default(), out_of_memory: false }
    }

    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    pub fn constant(&mut self, noun: Noun) -> Sym {
        let noun = if noun.is_interned() { noun } else { self.heap.oldest(noun) };
        if let Some(&sym) = self.constants.get(&noun) {
            return sym;
        }
        let sym = self.add(Kind::Const(noun), noun.is_cell());
        self.constants.insert(noun, sym);
        sym
    }

    pub fn pair(&mut self, (head, tail): (Sym, Sym)) -> Sym {
        let sym = self
            .add(Kind::Pair { constant: self.is_constant(head) && self.is_constant(tail) }, true);
        let unbuilt = if self.is_constant(sym) {
            0
        } else {
            self.unbuilt_cells(head).saturating_add(self.unbuilt_cells(tail)).saturating_add(1)
        };
        let symbol = &mut self.symbols[sym.index()];
        (symbol.halves, symbol.unbuilt) = (Some((head, tail)), unbuilt);
        sym
    }

    pub fn unbuilt_cells(&self, sym: Sym) -> u32 {
        self.symbols[sym.index()].unbuilt
    }

    /// Builds a pair that has just been made, so that it is at hand wherever it can be used.
    pub fn build(&mut self, pair: Sym, graph: &mut Graph) {
        self.operand(pair, graph);
        self.symbols[pair.index()].unbuilt = 0;
    }

    pub fn unknown(&mut self, value: Value) -> Sym {
        self.add(Kind::Value(value), false)
    }

    pub fn boxed(&mut self, word: Sym) -> Sym {
        self.add(Kind::Boxed(word), false)
    }

    /// The bare word of `sym`, if it is known here to be a belt.
    pub fn word(&self, sym: Sym, graph: &Graph) -> Option<Sym> {
        match self.symbols[sym.index()] {
            Symbol { kind: Kind::Boxed(word), .. } => Some(word),
            Symbol { word, .. } => word.filter(|it| graph.dominates(it.0)).map(|(_, word)| word),
        }
    }

    /// Records that `sym` is the belt `word` from `block` on.
    pub fn learn_word(&mut self, sym: Sym, word: Sym, block: Block) {
        self.symbols[sym.index()].word = Some((block, word));
    }

    /// A value that is known to fit `sock`.
    pub fn value(&mut self, value: Value, sock: SockId, socks: &Socks) -> Sym {
        let sym = self.unknown(value);
        self.assume(sym, sock, socks)
    }

    /// The symbol to use for `sym`, now that it is known everywhere to fit `sock`.
    pub fn assume(&mut self, sym: Sym, sock: SockId, socks: &Socks) -> Sym {
        match socks.get(sock) {
            Sock::Any => {}
            Sock::Known(noun) => return self.constant(noun),
            Sock::Cell(head_sock, tail_sock) => {
                let (head, tail) = self.halves_of_cell(sym);
                let halves =
                    (self.assume(head, head_sock, socks), self.assume(tail, tail_sock, socks));
                let symbol = &mut self.symbols[sym.index()];
                (symbol.halves, symbol.structural) = (Some(halves), true);
            }
        }
        sym
    }

    /// The noun, if it was quoted rather than assembled.
    pub fn quoted(&self, sym: Sym) -> Option<Noun> {
        match self.symbols[sym.index()].kind {
            Kind::Const(noun) => Some(noun),
            _ => None,
        }
    }

    pub fn is_constant(&self, sym: Sym) -> bool {
        matches!(self.symbols[sym.index()].kind, Kind::Const(_) | Kind::Pair { constant: true })
    }

    pub fn is_pair(&self, sym: Sym) -> bool {
        matches!(self.symbols[sym.index()].kind, Kind::Pair { .. })
    }

    /// Whether `sym` is a cell here, if that is known.
    pub fn is_cell(&self, sym: Sym, graph: &Graph) -> Option<bool> {
        match &self.symbols[sym.index()] {
            Symbol { structural: true, .. } => Some(true),
            Symbol { kind: Kind::Const(_) | Kind::Boxed(_), .. } => Some(false),
            symbol => symbol.cell_in.is_some_and(|block| graph.dominates(block)).then_some(true),
        }
    }

    /// Records that `sym` is a cell from `block` on.
    pub fn learn_cell(&mut self, sym: Sym, block: Block) {
        self.symbols[sym.index()].cell_in = Some(block);
    }

    /// The halves of `sym`, which may be used only where it is a cell.
    pub fn halves_of_cell(&mut self, sym: Sym) -> (Sym, Sym) {
        if let Some(halves) = self.symbols[sym.index()].halves {
            return halves;
        }
        let halves = match self.quoted(sym).and_then(|noun| self.heap.cell(noun)) {
            Some((head, tail)) => (self.constant(head), self.constant(tail)),
            None => (
                self.add(Kind::Half(sym, Side::Head), false),
                self.add(Kind::Half(sym, Side::Tail), false),
            ),
        };
        self.symbols[sym.index()].halves = Some(halves);
        halves
    }

    /// The head of `sym`, or [`Noun::NONE`] if it is an atom.
    pub fn tag(&mut self, sym: Sym, graph: &mut Graph) -> Sym {
        if let Some((_, tag)) =
            self.symbols[sym.index()].tag.filter(|&(block, _)| graph.dominates(block))
        {
            return tag;
        }
        let operand = self.operand(sym, graph);
        let tag = self.unknown(graph.emit(Operation::Tag, smallvec![operand]));
        self.symbols[sym.index()].tag = Some((graph.current(), tag));
        tag
    }

    /// `sym` in a register or as a constant, emitting whatever that takes.
    pub fn operand(&mut self, sym: Sym, graph: &mut Graph) -> Operand {
        let Symbol { kind, held, .. } = self.symbols[sym.index()];
        if let Some((_, operand)) = held.filter(|&(block, _)| graph.dominates(block)) {
            return operand;
        }
        let value = match kind {
            Kind::Value(value) => value,
            Kind::Const(_) | Kind::Pair { constant: true } => {
                return Operand::Const(self.intern(sym));
            }
            Kind::Pair { constant: false } => {
                let (head, tail) = self.halves_of_cell(sym);
                let tail = self.operand(tail, graph);
                let head = self.operand(head, graph);
                graph.emit(Operation::Cons, smallvec![head, tail])
            }
            Kind::Boxed(word) => {
                let word = self.operand(word, graph);
                graph.emit(Operation::Belt(BeltOp::Box), smallvec![word])
            }
            Kind::Half(cell, side) => {
                let cell = self.operand(cell, graph);
                graph.emit(side.of((Operation::Head, Operation::Tail)), smallvec![cell])
            }
        };
        self.symbols[sym.index()].held = Some((graph.current(), Operand::Value(value)));
        Operand::Value(value)
    }

    /// The interned noun for a constant symbol.
    pub fn intern(&mut self, sym: Sym) -> Noun {
        let interned = match self.symbols[sym.index()] {
            Symbol { held: Some((_, Operand::Const(noun))), .. } => return noun,
            Symbol { kind: Kind::Const(noun), .. } if noun.is_interned() => return noun,
            Symbol { kind: Kind::Const(noun), .. } => self.heap.intern(noun),
            _ => {
                let (head, tail) = self.halves_of_cell(sym);
                let (head, tail) = (self.intern(head), self.intern(tail));
                self.heap.intern_cell(head, tail)
            }
        };
        let noun = self.allocated(interned).unwrap_or_default();
        self.symbols[sym.index()].held = Some((Graph::ENTRY, Operand::Const(noun)));
        noun
    }

    /// Passes on a result that needed memory, remembering a failure.
    pub fn allocated<T>(&mut self, result: Result<T, OutOfMemory>) -> Option<T> {
        self.out_of_memory |= result.is_err();
        result.ok().filter(|_| !self.out_of_memory)
    }

    pub fn check_memory(&self) -> Result<(), OutOfMemory> {
        if self.out_of_memory { Err(OutOfMemory) } else { Ok(()) }
    }

    fn add(&mut self, kind: Kind, structural: bool) -> Sym {
        let sym = Sym::after(&self.symbols);
        self.symbols.push(Symbol {
            kind,
            halves: None,
            cell_in: None,
            held: None,
            tag: None,
            word: None,
            structural,
            unbuilt: 0,
        });
        sym
    }
}

impl View for Symbols<'_> {
    type Node = Sym;

    fn halves(&mut self, sym: Sym) -> Option<(Sym, Sym)> {
        self.symbols[sym.index()].structural.then(|| self.halves_of_cell(sym))
    }

    fn noun(&mut self, sym: Sym) -> Option<Noun> {
        let noun = self.quoted(sym).or_else(|| self.is_constant(sym).then(|| self.intern(sym)));
        noun.filter(|_| !self.out_of_memory)
    }
}
