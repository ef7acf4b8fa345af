//! What analysis needs to know of a jet. Its code is the VM's business.

use fletch_noun::Noun;

/// A jet, as analysis sees it.
#[derive(Clone, Copy, Debug)]
pub struct JetSpec {
    /// The labels from the root core down, such as `k.138/one/add`.
    pub path: &'static str,
    /// The axes of the core that are the jet's arguments.
    pub args: &'static [u64],
    /// What a call becomes.
    pub lowering: Lowering,
}

/// A door that is the registered core of its path only while it has this sample. The jets within
/// it may take that for granted.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    /// The door's labels, from the root core down.
    pub path: &'static str,
    /// The sample, a direct atom.
    pub sample: u64,
}

/// What analysis makes of a call to a jetted arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// A call to the jet.
    Call,
    /// An instruction, which calls the jet unless its operands and result are direct atoms.
    Inline(Prim),
    /// Shifts and masks for small atoms, and else a call to the jet.
    Blocks(BlockOp),
    /// Instructions on bare words, for operands in the base field.
    Field(FieldArm),
    /// An attempt on the processor's floats, if they have this width, and else a call to the jet.
    Float(FloatArm),
    /// An attempt at a quotient and a remainder, and else a call to the jet.
    Division,
    /// A memo lookup on the first `key_len` arguments, and the arm's own Nock if that misses.
    Memo {
        /// How many of the arguments make the key.
        key_len: usize,
    },
    /// A call to the jet with the whole core. If it is not the outermost, what the call would have
    /// become without this jet.
    Shortcut {
        /// The path of the core whose battery holds its code.
        library: &'static str,
        /// The fingerprint of the only code that it binds to.
        fingerprint: &'static str,
        /// For a gate that has no label, where its battery lies in its parent's.
        unlabelled: Option<u64>,
    },
    /// The arm's own Nock: it takes a gate, which a jet would hide from analysis.
    Nock,
}

/// The arms of Hoon's that work on an atom in blocks of 2^bloq bits, with their arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockOp {
    /// `bits`
    Bex,
    /// `bloq from count atom`
    Cut,
    /// `bite atom`
    End,
    /// `bite atom`
    Lsh,
    /// `bloq atom`
    Met,
    /// `bite atom`
    Rsh,
}

/// An arm of one of Hoon's doors for floats. Its last argument is the door's rounding mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatArm {
    /// Which arm it is.
    pub op: FloatOp,
    /// The width of the door's floats.
    pub bits: u8,
}

/// What a [`FloatArm`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Sqt,
    Lth,
    Lte,
    Equ,
    Gte,
    Gth,
}

/// The modulus of Nockchain's base field, whose elements are *belts*.
pub const FIELD_MODULUS: u64 = 0xffff_ffff_0000_0001;

/// The arms of the base field that are done inline. Only `Based` ever gives a product for an
/// operand outside the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FieldArm {
    Badd,
    Bsub,
    Bmul,
    Bneg,
    Based,
}

/// An operation on belts as bare words, which are not nouns and so never reach a safe point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BeltOp {
    /// The word for the noun `a`. It is below the modulus only if `a` is a belt.
    Unbox,
    /// The noun for the word `a`.
    Box,
    /// `a + b`
    Add,
    /// `a - b`
    Sub,
    /// `a * b`
    Mul,
}

/// Arithmetic that both back ends do inline on direct atoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Prim {
    Inc,
    Dec,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
    Con,
    Dis,
    Mix,
    Cap,
    Mas,
    Peg,
    /// `a`, shifted left by `b` bits.
    Shl,
    /// `a`, shifted right by `b` bits.
    Shr,
    /// The low `b` bits of `a`.
    Low,
    /// The number of bits in `a`.
    Bits,
    Lth,
    Lte,
    Gth,
    Gte,
}

impl Prim {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        if matches!(self, Prim::Inc | Prim::Dec | Prim::Cap | Prim::Mas | Prim::Bits) {
            1
        } else {
            2
        }
    }

    /// Its result for two nouns, if they and it are direct atoms. Native code may give up sooner.
    #[inline(always)]
    pub fn apply(self, a: Noun, b: Noun) -> Option<Noun> {
        let result = on_words(self, a.as_direct()?, b.as_direct()?)?;
        (result <= Noun::DIRECT_MAX).then(|| Noun::direct(result))
    }

    /// Its result for two numbers, if there is one and it fits.
    pub fn apply_wide(self, a: u128, b: u128) -> Option<u128> {
        on_double_words(self, a, b)
    }

    /// Whether it gives a loobean, and so is a branch rather than an instruction.
    pub fn is_comparison(self) -> bool {
        matches!(self, Prim::Lth | Prim::Lte | Prim::Gth | Prim::Gte)
    }
}

/// The primitives, at one width. The bytecode loop has too few registers for the wider.
macro_rules! primitives {
    ($name:ident, $word:ty) => {
        #[inline(always)]
        fn $name(prim: Prim, a: $word, b: $word) -> Option<$word> {
            let shift = b.min(<$word>::BITS.into()) as u32;
            let low = |atom: $word, bits: u32| atom & !<$word>::MAX.unbounded_shl(bits);
            let shl = |atom: $word, bits: u32| {
                (bits <= atom.leading_zeros()).then(|| atom.unbounded_shl(bits))
            };
            Some(match prim {
                Prim::Inc => a.checked_add(1)?,
                Prim::Dec => a.checked_sub(1)?,
                Prim::Add => a.checked_add(b)?,
                Prim::Sub => a.checked_sub(b)?,
                Prim::Mul => a.checked_mul(b)?,
                Prim::Div => a.checked_div(b)?,
                Prim::Mod => a.checked_rem(b)?,
                Prim::Min => a.min(b),
                Prim::Max => a.max(b),
                Prim::Con => a | b,
                Prim::Dis => a & b,
                Prim::Mix => a ^ b,
                Prim::Cap => a >> a.checked_ilog2()?.checked_sub(1)?,
                Prim::Mas => {
                    a.checked_ilog2()?.checked_sub(1).map(|depth| 1 << depth | low(a, depth))?
                }
                Prim::Peg => shl(a.checked_sub(1)?, b.checked_ilog2()?)?.checked_add(b)?,
                Prim::Shl => shl(a, shift)?,
                Prim::Shr => a.unbounded_shr(shift),
                Prim::Low => low(a, shift),
                Prim::Bits => (<$word>::BITS - a.leading_zeros()).into(),
                Prim::Lth => (a >= b).into(),
                Prim::Lte => (a > b).into(),
                Prim::Gth => (a <= b).into(),
                Prim::Gte => (a < b).into(),
            })
        }
    };
}

primitives!(on_words, u64);
primitives!(on_double_words, u128);
