//! Hoon, from its header to its printed value or error. The dialect never decides whether a text
//! parses, a syntax error is inside the text, and a report is short and safe for a terminal.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{LazyLock, Mutex};
use std::thread;

use fletch::Settings;
use fletch_compiler::diagnostic::{Diagnostic, Source, describe};
use fletch_compiler::parse::{self, Dialect};
use fletch_compiler::prelude::{PRELUDE, TEST, WRAPPER};
use fletch_compiler::ty::NOUN;
use fletch_compiler::ut::Ut;
use fletch_compiler::{Failure, Problem, Workspace, print};
use fletch_kernel::{Wiring, render_tank};
use fletch_noun::Noun;
use fletch_vm::{Config, Engine, Vm};

use crate::seeds::{file, literals};
use crate::watchdog::within;

const MEMORY: u64 = 1 << 30;
const LONGEST_REPORT: usize = 8 << 10;

pub fn seeds() -> Vec<Vec<u8>> {
    let tests = [
        "compiler/tests/language/parse.rs",
        "compiler/tests/language/desugar.rs",
        "tests/conformance/parser/texts.rs",
        "tests/conformance/compiler/programs.rs",
        "tests/prelude/printing.rs",
    ];
    let mut texts = Vec::from(["calculator", "counter", "primes", "primes-test"].map(example));
    let errors = file("compiler/tests/language/errors.txt");
    texts.extend(
        errors.split("\n====\n").filter_map(|case| Some(case.split_once("----")?.0.into())),
    );
    // Each arm of the prelude, as a core of its own.
    let arms = [PRELUDE, WRAPPER, TEST].into_iter().flat_map(|text| text.split("\n++  ").skip(1));
    let arms = arms.map(|arm| arm.split("\n--").next().unwrap_or(arm)).filter(|it| it.len() < 500);
    texts.extend(arms.map(|arm| format!("|%\n++  {arm}\n--\n")));
    texts.into_iter().map(String::into_bytes).chain(tests.into_iter().flat_map(literals)).collect()
}

fn example(name: &str) -> String {
    file(&format!("examples/{name}.hoon"))
}

/// The compiler needs a thread of its own, and the prelude is too slow to compile for each input.
pub fn check(input: &[u8]) {
    type Ends = (Sender<Vec<u8>>, Receiver<()>);
    static COMPILER: LazyLock<Mutex<Ends>> = LazyLock::new(|| {
        let ((submit, inputs), (finish, finished)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || serve(inputs, &finish));
        Mutex::new((submit, finished))
    });
    let (submit, finished) = &*COMPILER.lock().unwrap();
    submit.send(input.into()).unwrap();
    finished.recv().expect("the compiler's thread has panicked");
}

fn serve(mut inputs: Receiver<Vec<u8>>, finish: &Sender<()>) {
    let settings =
        Settings { engine: Engine::Bytecode, memory: Some(MEMORY), ..Settings::default() };
    loop {
        let mut vm = Vm::new(Config { console: Box::new(()), ..settings.config() }).unwrap();
        let inputs = &mut inputs;
        let serve_until_full = move |workspace: Workspace| {
            let mut ut = Ut::new(workspace, None, &[]);
            let prelude = Prelude::new(&mut ut);
            while ut.store().check().is_ok() && ut.store().budget().remaining() > MEMORY / 8 * 7 {
                examine(&mut ut, &prelude, &inputs.recv().unwrap());
                finish.send(()).unwrap();
            }
        };
        Workspace::run(&mut vm, serve_until_full).unwrap();
    }
}

struct Prelude {
    ty: Noun,
    value: Noun,
}

impl Prelude {
    fn new(ut: &mut Ut) -> Prelude {
        let (store, dialect) = (ut.store(), Dialect { path: Noun::ZERO, debug: false, docs: true });
        let hoon = parse::ream(store, PRELUDE.as_bytes(), dialect).unwrap();
        let (ty, formula) = ut.mint(NOUN, NOUN, hoon).unwrap();
        Prelude { ty, value: ut.vm().run_interned(Noun::ZERO, formula).unwrap().unwrap() }
    }
}

fn examine(ut: &mut Ut, prelude: &Prelude, text: &[u8]) {
    let store = ut.store();
    let dialect = |debug, docs| Dialect { path: store.noun(["fuzz"]), debug, docs };
    let parsed = parse::file(store, text, dialect(true, false));
    assert!(parse::imports(text).is_ok() || parsed.is_err());
    assert_eq!(parse::file(store, text, dialect(false, false)).is_ok(), parsed.is_ok());
    // Doc comments have a grammar of their own, so with them it may go either way.
    let documented = parse::file(store, text, dialect(true, true));
    for failure in [&parsed, &documented].into_iter().filter_map(|it| it.as_ref().err()) {
        match *failure.problem() {
            Problem::Syntax { line, .. } => {
                assert!((1..=text.split(|&byte| byte == b'\n').count() as u64).contains(&line));
            }
            Problem::Fault(fault) => panic!("the parser met {fault}"),
            _ => {}
        }
    }
    let hoon = if text.len().is_multiple_of(4) { documented } else { parsed };
    if let Err(failure) = hoon.and_then(|hoon| evaluate(ut, prelude, hoon)) {
        report(ut, &failure, text);
    }
}

fn evaluate(ut: &mut Ut, prelude: &Prelude, hoon: Noun) -> Result<(), Failure> {
    ut.forget();
    let interrupter = ut.vm().interrupter();
    let (ty, formula) = within(300, interrupter.clone(), || ut.mint(prelude.ty, NOUN, hoon))?;
    ut.store().check()?;
    assert!(describe(ut, ty).len() < LONGEST_REPORT);
    within(100, interrupter, || {
        let Some(value) = ut.vm().run_interned(prelude.value, formula)? else { return Ok(()) };
        let tank = print::sell(ut, prelude.value, ty, value)?;
        assert!(render_tank(ut.store(), tank).is_some());
        Ok(())
    })
}

fn report(ut: &mut Ut, failure: &Failure, text: &[u8]) {
    let source = |path: &str| {
        (path == "/fuzz").then(|| Source { name: "fuzz.hoon".into(), text: text.into() })
    };
    let report = Diagnostic::new(ut, failure).in_file("/fuzz").render(source);
    assert!(report.starts_with("error") && report.contains("fuzz.hoon"), "{report}");
    assert!(report.len() < LONGEST_REPORT + 4 * text.len(), "{report}");
    assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
}
