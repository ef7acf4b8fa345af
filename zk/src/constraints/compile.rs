//! From sums of terms to straight-line programs.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Op, Register};
use crate::{Belt, Field};

/// The bits of a factor: from the top, which of two symbols it is, its index and its exponent.
const FACTOR_BITS: u32 = 16;
const INDEX_BITS: u32 = 10;
const EXPONENT_BITS: u32 = 5;

/// What a factor is a power of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// A column of this row or of the next.
    Column,
    /// An earlier polynomial, counting those given to [`Builder::define`].
    Defined,
    /// A challenge of the verifier's.
    Challenge,
    /// A value that the prover claims for the end of a table.
    Terminal,
}

/// A product of powers. Each half is a stack of factors, so that a prefix is a shift away.
#[derive(Clone, Copy, Debug, Default)]
pub struct Monomial {
    varying: u128,
    fixed: u128,
}

impl Monomial {
    /// This times a power. Each half holds eight, of an index below 1,024 and an exponent from 1
    /// to 31.
    #[inline(always)]
    pub fn times(self, symbol: Symbol, index: u64, exponent: u64) -> Option<Monomial> {
        let is_fixed = matches!(symbol, Symbol::Challenge | Symbol::Terminal);
        let is_second = matches!(symbol, Symbol::Defined | Symbol::Terminal);
        let factor = (u64::from(is_second) << INDEX_BITS | index) << EXPONENT_BITS | exponent;
        let stack = select_unpredictable(is_fixed, self.fixed, self.varying);
        let pushed = stack << FACTOR_BITS | u128::from(factor);
        let fits = stack >> (u128::BITS - FACTOR_BITS) == 0
            && index < 1 << INDEX_BITS
            && (1..1 << EXPONENT_BITS).contains(&exponent);
        fits.then_some(Monomial {
            varying: select_unpredictable(is_fixed, self.varying, pushed),
            fixed: select_unpredictable(is_fixed, pushed, self.fixed),
        })
    }
}

/// A monomial that one [`Builder`] has the operations for.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    fixed: Register,
    varying: Register,
}

/// Operations that make products, each once.
#[derive(Default)]
struct Products {
    ops: Vec<Op>,
    made: FxHashMap<u128, Register>,
}

impl Products {
    fn push(&mut self, op: Op) -> Register {
        self.ops.push(op);
        (self.ops.len() - 1) as Register
    }

    #[inline(always)]
    fn of(&mut self, stack: u128) -> Register {
        self.made.get(&stack).copied().unwrap_or_else(|| self.make(stack))
    }

    /// Recurs once for each factor and each unit of an exponent, so at most 39 deep.
    #[cold]
    fn make(&mut self, stack: u128) -> Register {
        let (prefix, last) = (stack >> FACTOR_BITS, stack % (1 << FACTOR_BITS));
        let op = match (prefix, last % (1 << EXPONENT_BITS)) {
            (0, 0) => Op::One,
            (0, 1) => Op::Input((last >> EXPONENT_BITS) as u32),
            (0, exponent) => Op::Product(self.of(last - 1), self.of(last - exponent + 1)),
            _ => Op::Product(self.of(prefix), self.of(last)),
        };
        let register = self.push(op);
        self.made.insert(stack, register);
        register
    }
}

/// A share of the coefficient of one of a circuit's summands.
struct Term {
    coefficient: Belt,
    /// Its product of challenges and terminals.
    fixed: Register,
    summand: u32,
}

/// Takes polynomials a term at a time.
#[derive(Default)]
pub struct Builder {
    fixed: Products,
    varying: Products,
    terms: Vec<Term>,
    summands: Vec<Register>,
    outputs: Vec<Register>,
    /// The first summand of the polynomial in hand.
    start: u32,
    /// For each register, one more than the last summand that read it.
    last_read: Vec<u32>,
    defined: u64,
}

impl Builder {
    /// Roughly the memory that it holds. It can number its parts while that is below 2^32.
    pub fn bytes(&self) -> usize {
        let ops = self.fixed.ops.len() + self.varying.ops.len();
        size_of_val(&self.terms[..]) + ops * size_of::<(Op, u128, Register)>()
    }

    /// Finds or adds the operations that make `monomial`.
    #[inline(always)]
    pub fn product(&mut self, monomial: Monomial) -> Product {
        Product { fixed: self.fixed.of(monomial.fixed), varying: self.varying.of(monomial.varying) }
    }

    /// Adds a term to the polynomial in hand.
    #[inline(always)]
    pub fn term(&mut self, coefficient: Belt, Product { fixed, varying }: Product) {
        if varying as usize >= self.last_read.len() {
            self.last_read.resize(self.varying.ops.len(), 0);
        }
        let last_read = &mut self.last_read[varying as usize];
        if *last_read <= self.start {
            self.summands.push(varying);
            *last_read = self.summands.len() as u32;
        }
        self.terms.push(Term { coefficient, fixed, summand: *last_read - 1 });
    }

    fn sum(&mut self) -> Register {
        let end = self.summands.len() as u32;
        self.varying.push(Op::Sum(std::mem::replace(&mut self.start, end), end))
    }

    /// Ends the polynomial in hand, as the next output.
    pub fn output(&mut self) {
        let sum = self.sum();
        self.outputs.push(sum);
    }

    /// Ends the polynomial in hand, and gives its index as a [`Symbol::Defined`].
    pub fn define(&mut self) -> Option<u64> {
        let name = Monomial::default().times(Symbol::Defined, self.defined, 1)?;
        let sum = self.sum();
        self.varying.made.insert(name.varying, sum);
        self.defined += 1;
        Some(self.defined - 1)
    }

    /// The program for the outputs so far.
    pub fn finish(self) -> Program {
        let Builder { fixed, varying, terms, summands, outputs, .. } = self;
        Program { fixed: fixed.ops, terms, ops: varying.ops, summands, outputs }
    }
}

/// Polynomials in columns, challenges and terminals.
pub struct Program {
    fixed: Vec<Op>,
    terms: Vec<Term>,
    ops: Vec<Op>,
    summands: Vec<Register>,
    outputs: Vec<Register>,
}

impl Program {
    /// The same polynomials in columns alone, if every challenge and terminal is given.
    pub fn bind(&self, challenges: &[Belt], terminals: &[Belt]) -> Option<Circuit> {
        let mut fixed: Vec<Belt> = Vec::with_capacity(self.fixed.len());
        for &op in &self.fixed {
            fixed.push(match op {
                Op::Input(input) => {
                    let symbols = if input >> INDEX_BITS == 0 { challenges } else { terminals };
                    *symbols.get(input as usize % (1 << INDEX_BITS))?
                }
                Op::Product(a, b) => fixed[a as usize] * fixed[b as usize],
                Op::One | Op::Sum(..) => Belt::ONE,
            });
        }
        let mut summands = Vec::from_iter(self.summands.iter().map(|&from| (Belt::ZERO, from)));
        for term in &self.terms {
            let (total, _) = &mut summands[term.summand as usize];
            *total = *total + term.coefficient * fixed[term.fixed as usize];
        }
        Some(Circuit { ops: self.ops.clone(), summands, outputs: self.outputs.clone() })
    }
}
