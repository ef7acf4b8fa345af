//! Failures, in the words that a person is given.

use fletch_vm::{Fault, Vm};

use super::plan::{File, Obstacle};
use super::{Error, Host, tree};
use crate::diagnostic::{Diagnostic, Source};
use crate::ut::Ut;
use crate::{Failure, Problem};

/// Fails if some Hoon was not saved as text.
pub(super) fn check(source: &Source) -> Result<(), Error> {
    tree::defect(&source.text).map_or(Ok(()), |defect| Err(whole(source, defect, Vec::new())))
}

impl From<Obstacle> for Error {
    fn from(obstacle: Obstacle) -> Error {
        match obstacle {
            Obstacle::Unreadable(error) => error.into(),
            Obstacle::Rejected(it) => {
                Error::Rejected(it.diagnostic.render(|_| Some(it.source.clone())))
            }
        }
    }
}

/// An error of all of `source`.
fn whole(source: &Source, message: &str, notes: Vec<String>) -> Error {
    let diagnostic = Diagnostic { message: message.into(), notes, ..Diagnostic::default() };
    Error::Rejected(diagnostic.in_file("").render(|_| Some(source.clone())))
}

/// `source`, whose spots have `path`, did not compile. It may have failed inside any of `imports`.
pub(super) fn failure(
    ut: &mut Ut,
    failure: &Failure,
    (path, source): (&str, &Source),
    imports: &[File],
) -> Error {
    let find = |wanted: &str| {
        let import = || imports.iter().find(|file| file.path == wanted).map(|file| &file.source);
        (wanted == path).then_some(source).or_else(import).cloned()
    };
    unless_fault(failure, || {
        Error::Rejected(Diagnostic::new(ut, failure).in_file(path).render(find))
    })
}

/// The product of `source` cannot be called with a hash.
pub(super) fn not_a_kernel(failure: &Failure, source: &Source) -> Error {
    let advice = "`fletch run` and `fletch build --arbitrary` take any other file".into();
    unless_fault(failure, || {
        whole(source, "a kernel must be a gate that takes a hash", vec![advice])
    })
}

/// `source` gave no product when it was run.
pub(super) fn crash(
    host: &dyn Host,
    vm: &mut Vm,
    failure: fletch_vm::Failure,
    source: &Source,
) -> Error {
    match failure.fault {
        Fault::Exit => whole(source, "this file crashed when it was run", host.trace(vm, failure)),
        fault => fault.into(),
    }
}

fn unless_fault(failure: &Failure, otherwise: impl FnOnce() -> Error) -> Error {
    match failure.problem() {
        Problem::Fault(fault) => (*fault).into(),
        _ => otherwise(),
    }
}
