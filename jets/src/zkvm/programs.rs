//! Compiling constraints from their nouns, and remembering the programs.

use std::sync::Arc;

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Vm, check_interrupt};
use fletch_zk::constraints::{Builder, Monomial, Product, Program, Symbol};
use fletch_zk::{Belt, Field};

use super::convert::{belt, bpoly};
use crate::limits::{Scratch, afford};
use crate::operands::{direct, fold, pair};
use crate::treap::Node;

/// The lists of constraints that a VM remembers. Each version of the protocol has ten.
const MOST_REMEMBERED: usize = 64;
/// Twenty times the largest that Nockchain has.
const MOST_BYTES: usize = 128 << 20;
/// The terms between two looks at the limits.
const STRIDE: usize = 1 << 10;

/// Some `$mp-ultra`s, compiled.
pub struct Compiled {
    pub program: Program,
    /// The degree that is claimed for each output, where claims were given.
    pub degrees: Vec<u64>,
    /// Whether each output has no terms. The Hoon then gives a single zero in place of a column.
    pub is_empty: Vec<bool>,
    /// Whether a term has such a polynomial for a factor, which the Hoon cannot multiply by.
    pub has_empty_factor: bool,
}

impl Compiled {
    /// Compiles one `$mp-ultra`.
    pub fn one(heap: &Heap, constraint: Noun) -> Result<Compiled, Refusal> {
        let mut reader = Reader::new(heap);
        reader.constraint(constraint)?;
        Ok(reader.finish(Vec::new()))
    }

    /// Compiles a `(list constraint-data)`.
    fn list(heap: &Heap, list: Noun) -> Result<Compiled, Refusal> {
        let (mut reader, mut degrees) = (Reader::new(heap), Scratch::new());
        fold(heap, list, (), |(), data| {
            let (constraint, claims) = pair(heap, data)?;
            reader.constraint(constraint)?;
            fold(heap, claims, (), |(), claim| Ok(degrees.push(heap, direct(claim)?)?))?;
            (degrees.len() == reader.is_empty.len()).then_some(()).ok_or(Decline)
        })?;
        Ok(reader.finish(degrees.to_vec()))
    }
}

/// Programs, by the interned lists that they were compiled from.
#[derive(Default)]
struct Remembered(Vec<(Noun, Arc<Compiled>)>);

/// The program for a `(list constraint-data)`.
pub fn compiled(vm: &mut Vm, list: Noun) -> Result<Arc<Compiled>, Refusal> {
    let capacity = if vm.is_enabled("constraint-cache") { MOST_REMEMBERED } else { 0 };
    let (heap, Remembered(remembered)) = vm.jet_data();
    let key = heap.find_interned(list);
    if let Some((_, compiled)) = remembered.iter().find(|(known, _)| Some(*known) == key) {
        return Ok(compiled.clone());
    }
    let compiled = Arc::new(Compiled::list(heap, list)?);
    // Nothing is evicted, since an interned noun is never freed.
    if remembered.len() < capacity {
        remembered.push((heap.intern(list)?, compiled.clone()));
    }
    Ok(compiled)
}

struct Reader<'a> {
    heap: &'a Heap,
    builder: Builder,
    /// For each dependency of the constraint in hand, its name and whether it has no terms.
    dependencies: Vec<(u64, bool)>,
    is_empty: Vec<bool>,
    has_empty_factor: bool,
    /// The keys of the last polynomial, in order, and their products.
    recent: Vec<(Noun, Product)>,
    /// Items that are still to be read, each after a subtree.
    pending: Scratch<(Noun, Noun)>,
    steps: usize,
}

impl Reader<'_> {
    fn new(heap: &Heap) -> Reader<'_> {
        Reader {
            heap,
            builder: Builder::default(),
            dependencies: Vec::new(),
            is_empty: Vec::new(),
            has_empty_factor: false,
            recent: Vec::new(),
            pending: Scratch::new(),
            steps: 0,
        }
    }

    fn finish(self, degrees: Vec<u64>) -> Compiled {
        let Reader { builder, is_empty, has_empty_factor, .. } = self;
        Compiled { program: builder.finish(), degrees, is_empty, has_empty_factor }
    }

    /// Reads an `$mp-ultra`.
    fn constraint(&mut self, constraint: Noun) -> Result<(), Refusal> {
        let (heap, (tag, body)) = (self.heap, pair(self.heap, constraint)?);
        if tag == Noun::term("mega") {
            return self.output(body);
        }
        let (inner, outer) =
            heap.cell(body).filter(|_| tag == Noun::term("comp")).ok_or(Decline)?;
        self.dependencies = fold(heap, inner, Vec::new(), |mut dependencies, polynomial| {
            let is_empty = self.terms(polynomial)?;
            dependencies.push((self.builder.define().ok_or(Decline)?, is_empty));
            Ok(dependencies)
        })?;
        fold(heap, outer, (), |(), polynomial| self.output(polynomial))?;
        // A key that names a dependency would mean something else in another constraint.
        self.recent.clear();
        self.dependencies.clear();
        Ok(())
    }

    fn output(&mut self, polynomial: Noun) -> Result<(), Refusal> {
        let is_empty = self.terms(polynomial)?;
        self.is_empty.push(is_empty);
        self.builder.output();
        self.step()
    }

    /// Reads an `$mp-mega`, and says whether it has no terms. Interned nouns lie in memory as they
    /// end in their text, so the walk goes from right to left, and the processor can read ahead.
    fn terms(&mut self, mut tree: Noun) -> Result<bool, Refusal> {
        let (heap, mut count) = (self.heap, 0);
        loop {
            while let Some(Node { item, left, right, .. }) = Node::root(heap, tree)? {
                self.pending.push(heap, (item, left))?;
                tree = right;
            }
            let Some((item, left)) = self.pending.pop() else { return Ok(count == 0) };
            if left != Noun::ZERO {
                self.pending.push(heap, (item, Noun::ZERO))?;
                tree = left;
                continue;
            }
            let (key, coefficient) = pair(heap, item)?;
            let coefficient = belt(heap, coefficient)?;
            if coefficient != Belt::ZERO {
                let product = self.product(count, key)?;
                self.builder.term(coefficient, product);
                count += 1;
            }
            self.step()?;
        }
    }

    /// The product for the `key` of a polynomial's term. The three coordinates of a constraint over
    /// the extension field follow one another, and mostly have the very same keys.
    #[inline(always)]
    fn product(&mut self, term: usize, key: Noun) -> Result<Product, Refusal> {
        if let Some(&(_, product)) = self.recent.get(term).filter(|recent| recent.0 == key) {
            return Ok(product);
        }
        let monomial = self.monomial(bpoly(self.heap, key)?).ok_or(Decline)?;
        let product = self.builder.product(monomial);
        match self.recent.get_mut(term) {
            Some(recent) => *recent = (key, product),
            None => self.recent.push((key, product)),
        }
        Ok(product)
    }

    /// Each factor packs its type in 3 bits, its index in 10 and its exponent in 30.
    #[inline(always)]
    fn monomial(&mut self, factors: &[Belt]) -> Option<Monomial> {
        Belt::as_words(factors).iter().try_fold(Monomial::default(), |monomial, &factor| {
            let (index, exponent) = (factor >> 3 & 0x3ff, factor >> 13 & 0x3fff_ffff);
            match factor & 7 {
                0 => Some(monomial),
                kind @ 1..=3 => {
                    let symbols = [Symbol::Column, Symbol::Challenge, Symbol::Terminal];
                    monomial.times(symbols[kind as usize - 1], index, exponent)
                }
                4 => {
                    let &(name, is_empty) = self.dependencies.get(index as usize)?;
                    self.has_empty_factor |= is_empty;
                    monomial.times(Symbol::Defined, name, exponent)
                }
                _ => None,
            }
        })
    }

    #[inline(always)]
    fn step(&mut self) -> Result<(), Refusal> {
        self.steps += 1;
        if self.steps.is_multiple_of(STRIDE) {
            check_interrupt(self.heap)?;
            let bytes = Some(self.builder.bytes()).filter(|&it| it < MOST_BYTES).ok_or(Decline)?;
            afford(self.heap, bytes as u64, 2)?;
        }
        Ok(())
    }
}
