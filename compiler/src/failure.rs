//! Why some Hoon does not compile.

use fletch_noun::Noun;
use fletch_vm::Fault;

use crate::parse::MAX_DEPTH;
use crate::print::MOST_WINES;
use crate::workspace::STACK_BYTES;

/// The result of anything that the compiler does.
pub type Result<T = Noun, E = Failure> = std::result::Result<T, E>;

/// A [`Problem`], and where it arose. It is one word, since every step of the compiler may give one.
#[derive(Debug)]
pub struct Failure(Box<(Problem, Vec<Noun>)>);

/// What is wrong. Its nouns are in the store of the compiler that found it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Problem {
    /// The text is not Hoon. Lines and columns count from 1, and columns count bytes.
    Syntax { line: u64, column: u64 },
    /// A value of type `have` is where one of type `need` must be.
    Nest { need: Noun, have: Noun },
    /// `wing` names nothing in the type `subject`.
    Find { wing: Noun, subject: Noun },
    /// A `?-` has no case for values of type `missing`.
    Lost { missing: Noun },
    /// Any other crash of Hoon's compiler, by the name that it gives, such as `mint-vain`.
    Crash(&'static str),
    /// A message that the parser left in the tree, such as for a duplicate arm.
    Message(String),
    /// A noun is not the syntax, type or formula that it is used as.
    Malformed,
    /// The nesting of the source, or the recursion that it causes, is past this limit.
    TooDeep(Limit),
    /// Memory ran out, or the work was interrupted.
    Fault(Fault),
}

/// A bound on depth. It displays as the message for passing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// That of the source's expressions.
    #[error("expressions nest more than {MAX_DEPTH} levels deep")]
    Nesting,
    /// That of `&n` and `|n`.
    #[error("the index after `&` or `|` may be at most {MAX_DEPTH}")]
    Index,
    /// That of the compiler's own recursion.
    #[error("this nests too deeply for the compiler's stack of {} MiB", STACK_BYTES >> 20)]
    Stack,
    /// That of a type that is printed.
    #[error("this type has more than {MOST_WINES} parts, which is too many to print")]
    PrintedType,
    /// No bound would do, since Hoon's compiler recurses for ever.
    #[error("the test for this pattern never ends")]
    Endless,
}

impl Failure {
    /// What is wrong.
    pub fn problem(&self) -> &Problem {
        &self.0.0
    }

    /// The `$spot` of each expression that was being compiled, innermost first.
    pub fn spots(&self) -> &[Noun] {
        &self.0.1
    }

    /// The same failure, having come out through the expression at `spot`.
    #[cold]
    pub fn within(mut self, spot: Noun) -> Failure {
        self.0.1.push(spot);
        self
    }
}

impl From<Problem> for Failure {
    #[cold]
    fn from(problem: Problem) -> Failure {
        Failure(Box::new((problem, Vec::new())))
    }
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Failure {
        Problem::TooDeep(limit).into()
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        Problem::Fault(fault).into()
    }
}
