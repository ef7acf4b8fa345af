//! The public API, as an embedder uses it.

mod apps;
mod drivers;
mod vases;

use std::sync::LazyLock;

use fletch::{App, Builder, Compiler, Error, Fault, Handle, Mode, Origin, Program, Value};

fn kernel(path: &str) -> Program {
    Compiler::default().program(&Origin::BuiltIn, path, Mode::Standard).unwrap()
}

fn servant() -> Builder {
    static SERVANT: LazyLock<Program> = LazyLock::new(|| kernel("tests/common/servant.hoon"));
    App::builder(SERVANT.clone())
}

fn value(text: &str) -> Value {
    text.parse().unwrap()
}

fn count(app: &Handle) -> u64 {
    app.peek(value("/count")).unwrap().to::<((), (), u64)>().unwrap().2
}

#[track_caller]
fn fault<T: std::fmt::Debug>(outcome: Result<T, Error>) -> Fault {
    match outcome {
        Err(Error::Crash(crash)) => crash.fault,
        other => panic!("not a crash: {other:?}"),
    }
}
