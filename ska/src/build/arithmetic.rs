//! Arithmetic on symbols: folding constants, and Hoon's block operations as shifts and masks.

use fletch_noun::Noun;

use super::{Builder, Product};
use crate::ids::Sym;
use crate::registry::View;
use crate::ssa::{LONGEST_CUT, Operation};
use crate::{BlockOp, Prim, RoutineId};

/// Larger blocks do not fit even a wide value.
const LARGEST_BLOQ: u64 = 7;

impl Builder<'_> {
    /// The result of `prim`, if its operands are known, and they and it have at most 128 bits.
    fn fold(&mut self, prim: Prim, args: &[Sym]) -> Option<Sym> {
        let number = |sym| self.heap.as_u128(self.symbols.quoted(sym)?);
        let result = prim.apply_wide(number(args[0])?, number(args[args.len() - 1])?)?;
        let atom = self.heap.atom_from_words(&[result as u64, (result >> 64) as u64]);
        let atom = self.symbols.allocated(atom.and_then(|atom| self.heap.intern(atom)))?;
        Some(self.symbols.constant(atom))
    }

    /// The result of `prim`. Where it has been worked out on the way here, it is not again.
    pub(super) fn arithmetic(&mut self, prim: Prim, slow: RoutineId, args: &[Sym]) -> Sym {
        let key = (prim, slow, [args[0], args[args.len() - 1]]);
        let earlier = self.results.get(&key).filter(|&&(block, _)| self.graph.dominates(block));
        earlier.map(|&(_, result)| result).or_else(|| self.fold(prim, args)).unwrap_or_else(|| {
            let result = self.emit(Operation::Prim(prim, slow), args);
            self.results.insert(key, (self.graph.current(), result));
            result
        })
    }

    /// The product of `op` for small atoms, and else perhaps [`Noun::NONE`]. There is none if the
    /// block size is known to be too large.
    pub(super) fn try_blocks(&mut self, op: BlockOp, args: &[Sym]) -> Option<Sym> {
        let one = self.symbols.constant(Noun::direct(1));
        let (prim, atom, bits) = match (op, args) {
            (BlockOp::Bex, &[bits]) => (Prim::Shl, one, bits),
            (BlockOp::End, &[bite, atom]) => (Prim::Low, atom, self.bite_bits(bite, one)?),
            (BlockOp::Lsh, &[bite, atom]) => (Prim::Shl, atom, self.bite_bits(bite, one)?),
            (BlockOp::Rsh, &[bite, atom]) => (Prim::Shr, atom, self.bite_bits(bite, one)?),
            (BlockOp::Cut, &[bloq, from, count, atom]) => {
                let (from, count) = (self.block_bits(bloq, from)?, self.block_bits(bloq, count)?);
                let bits = self.symbols.quoted(count).and_then(Noun::as_direct);
                if let Some(bits @ ..=LONGEST_CUT) = bits {
                    return Some(self.emit(Operation::Cut(bits as u8), &[atom, from]));
                }
                (Prim::Low, self.attempt(Prim::Shr, &[atom, from]), count)
            }
            (BlockOp::Met, &[bloq, atom]) => {
                let block = self.block_bits(bloq, one)?;
                let (bits, slack) =
                    (self.attempt(Prim::Bits, &[atom]), self.attempt(Prim::Dec, &[block]));
                (Prim::Shr, self.attempt(Prim::Add, &[bits, slack]), bloq)
            }
            _ => return None,
        };
        Some(self.attempt(prim, &[atom, bits]))
    }

    /// The product of `+dvr`, as a cell that need not be built.
    pub(super) fn divide(&mut self, args: &[Sym], slow: impl Fn(&mut Self) -> Product) -> Product {
        let quotient = self.attempt(Prim::Div, args);
        let whole = self.attempt(Prim::Mul, &[quotient, args[1]]);
        let remainder = self.attempt(Prim::Sub, &[args[0], whole]);
        let pair = self.symbols.pair((quotient, remainder));
        self.unless_none(remainder, pair, |builder| {
            let halves = slow(builder).and_then(|product| builder.open(product))?;
            Some(builder.symbols.pair(halves))
        })
    }

    fn bite_bits(&mut self, bite: Sym, one: Sym) -> Option<Sym> {
        let (bloq, count) = self.symbols.halves(bite).unwrap_or((bite, one));
        self.block_bits(bloq, count)
    }

    fn block_bits(&mut self, bloq: Sym, count: Sym) -> Option<Sym> {
        match self.symbols.quoted(bloq).map(Noun::as_direct) {
            Some(Some(0)) => Some(count),
            None | Some(Some(..=LARGEST_BLOQ)) => Some(self.attempt(Prim::Shl, &[count, bloq])),
            Some(_) => None,
        }
    }

    fn attempt(&mut self, prim: Prim, args: &[Sym]) -> Sym {
        self.fold(prim, args).unwrap_or_else(|| self.emit(Operation::Try(prim), args))
    }
}
