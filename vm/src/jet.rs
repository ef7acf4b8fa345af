//! How a jet is declared.

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_ska::{BlockOp, FieldArm, FloatArm, JetSpec, Lowering, Prim};

use crate::{Fault, Vm};

/// Jets that are turned on and off together.
pub struct Family {
    /// The name that turns them off.
    pub name: &'static str,
    /// The jets.
    pub jets: &'static [Jet],
}

/// Native code for the one arm of a registered core. It gives what the Nock gives, or declines.
pub struct Jet {
    /// The labels from the root core down, such as `k.138/one/add`.
    pub path: &'static str,
    /// The axes of the core that are the arguments, at most eight, none inside another. A call is
    /// fastest when they cover all that varies. A core that lacks one runs its Nock.
    pub args: &'static [u64],
    /// The code.
    pub body: Body,
}

/// The kinds of jet.
#[derive(Clone, Copy)]
pub enum Body {
    /// A function of nouns.
    Pure(fn(&Heap, &[Noun]) -> JetResult),
    /// The same, where compiled code does the direct-atom case itself.
    Inline(Prim, fn(&Heap, &[Noun]) -> JetResult),
    /// The same, for an arm that works in blocks of bits.
    Blocks(BlockOp, fn(&Heap, &[Noun]) -> JetResult),
    /// The same, for an arm of Nockchain's base field.
    Field(FieldArm, fn(&Heap, &[Noun]) -> JetResult),
    /// The same, for an arm of a door for floats.
    Float(FloatArm, fn(&Heap, &[Noun]) -> JetResult),
    /// A function of nouns that reads the VM's switches or its [`Vm::jet_data`], but runs no Nock.
    /// The lowering says which cases compiled code does itself.
    Tuned(Lowering, fn(&mut Vm, &[Noun]) -> JetResult),
    /// A jet that runs Nock, or needs more of the VM than its heap.
    Calling(fn(&mut Vm, &[Noun]) -> JetResult),
    /// A jet that slams a gate it is given. Only the interpreter uses it, and not while tracing:
    /// compiled code does better by specialising the arm to that gate.
    HigherOrder(fn(&mut Vm, &[Noun]) -> JetResult),
    /// A jet for the outermost call of an arm. Its one argument is the core, at axis 1.
    Shortcut(&'static Shortcut),
    /// The arm's own Nock, remembered in the `%memo` table.
    Memo {
        /// How many of the arguments make the key.
        key_len: usize,
        /// Given the product and the arguments after the key, whether to remember it.
        keep: fn(Noun, &[Noun]) -> bool,
    },
}

/// A jet that stands for a great deal of code. If it declines, no shortcut is tried until its Nock
/// has finished: the Nock's own recursive calls would only fail again.
pub struct Shortcut {
    /// The path of the core whose battery holds that code.
    pub library: &'static str,
    /// The first 32 hexadecimal digits of the hash of that code. It binds to no other.
    pub fingerprint: &'static str,
    /// For a gate that has no label, the axis of its battery in its parent's.
    pub unlabelled: Option<u64>,
    /// The jet.
    pub run: fn(&mut Vm, Noun) -> JetResult,
}

/// What a jet gives.
pub type JetResult = Result<Noun, Refusal>;

/// Why a jet gave no product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The Nock decides.
    Decline,
    /// The Nock decides, without this jet. It calls itself on what remains of an argument, and the
    /// jet would read all of that each time only to decline again.
    Withdraw,
    /// The Nock surely crashes, but might take ages to.
    Crash,
    /// The computation is over.
    Fault(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        Refusal::Fault(fault)
    }
}

impl From<OutOfMemory> for Refusal {
    fn from(_: OutOfMemory) -> Refusal {
        Refusal::Fault(Fault::OutOfMemory)
    }
}

impl Jet {
    pub(crate) fn spec(&self) -> JetSpec {
        assert!(self.args.len() <= 8, "{} has too many arguments", self.path);
        let lowering = match self.body {
            Body::Pure(_) | Body::Calling(_) => Lowering::Call,
            Body::Inline(prim, _) => Lowering::Inline(prim),
            Body::Tuned(lowering, _) => lowering,
            Body::Float(arm, _) => Lowering::Float(arm),
            Body::Blocks(op, _) => Lowering::Blocks(op),
            Body::Field(arm, _) => Lowering::Field(arm),
            Body::Shortcut(&Shortcut { library, fingerprint, unlabelled, .. }) => {
                Lowering::Shortcut { library, fingerprint, unlabelled }
            }
            Body::HigherOrder(_) => Lowering::Nock,
            Body::Memo { key_len, .. } => Lowering::Memo { key_len },
        };
        JetSpec { path: self.path, args: self.args, lowering }
    }
}
