//! What analysis needs to know of a jet. Its code is the VM's business.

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

/// What analysis makes of a call to a jetted arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// A call to the jet.
    Call,
    /// An instruction, which calls the jet unless its operands and result are direct atoms.
    Inline(Prim),
    /// A memo lookup on the first `key_len` arguments, and the arm's own Nock if that misses.
    Memo {
        /// How many of the arguments make the key.
        key_len: usize,
    },
    /// The arm's own Nock: it takes a gate, which a jet would hide from analysis.
    Nock,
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
    Con,
    Dis,
    Mix,
    Lth,
    Lte,
    Gth,
    Gte,
}

impl Prim {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        if matches!(self, Prim::Inc | Prim::Dec) { 1 } else { 2 }
    }

    /// Whether it gives a loobean, and so is a branch rather than an instruction.
    pub fn is_comparison(self) -> bool {
        matches!(self, Prim::Lth | Prim::Lte | Prim::Gth | Prim::Gte)
    }
}
