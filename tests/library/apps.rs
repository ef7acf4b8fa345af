//! Pokes, cancellation, and moving state.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, SystemTime};

use fletch::{App, Error, Fault, Machine, Program, Settings, Value};

use crate::{count, fault, kernel, servant, value};

#[test]
fn kernels_in_one_process_share_values_and_no_state() {
    let apps = [(); 3].map(|()| servant().start().unwrap());
    thread::scope(|scope| {
        for (app, pokes) in apps.iter().zip(1..) {
            scope.spawn(move || (0..pokes).for_each(|_| drop(app.poke("sys", "inc").unwrap())));
        }
    });
    assert_eq!(apps.each_ref().map(|app| count(app)), [1, 2, 3]);
    let [first, second, _] = apps;
    let effects = first.poke("sys", ("burst", 3u64)).unwrap();
    drop(first);
    assert_eq!(second.poke("sys", ("emit", effects.clone())).unwrap(), effects);
}

#[test]
fn time_and_entropy_are_the_embedders() {
    let mut entropy = 7..;
    let app = servant().clock(|| SystemTime::UNIX_EPOCH + Duration::from_millis(1500));
    let app = app.entropy(move || entropy.next().unwrap()).start().unwrap();
    let now = "0x8000.000c.ce9e.0d81.8000.0000.0000.0000";
    let expected = |wire, eny| [value(&format!("[{wire} {now} {eny}]"))];
    assert_eq!(app.poke("a/b", "senses").unwrap(), expected("[%poke %a 1 %b ~]", 7));
    assert_eq!(app.poke(value("/poke/c"), "senses").unwrap(), expected("/poke/c", 8));
}

#[test]
fn a_crash_is_an_error_and_the_kernel_goes_on() {
    let app = servant().start().unwrap();
    assert!(app.poke("sys", "oops").unwrap_err().to_string().contains("unknown cause"));
    assert_eq!(app.poke("sys", "inc").unwrap(), [value("[%count 1]")]);
    assert_eq!(app.event().unwrap(), 2);
}

#[test]
fn another_thread_cancels_only_what_is_running() {
    let (line, lines) = mpsc::channel();
    let app = servant().console(move |text| line.send(text.to_owned()).unwrap()).start().unwrap();
    app.cancel();
    let [before, endless, withdrawn, after] =
        ["inc", "loop", "inc", "inc"].map(|cause| app.start_poke("sys", cause));
    assert!(lines.recv().unwrap().contains("looping"));
    before.cancel();
    withdrawn.cancel();
    let handle = app.handle();
    thread::spawn(move || handle.cancel());
    assert_eq!([fault(endless.wait()), fault(withdrawn.wait())], [Fault::Interrupted; 2]);
    assert!(before.wait().is_ok() && after.wait().is_ok());
    let late = app.start_poke("sys", "loop").wait_within(Duration::from_millis(10));
    assert_eq!((fault(late), count(&app)), (Fault::Interrupted, 2));
}

#[test]
fn a_cancellation_that_comes_too_late_hits_nothing_else() {
    let (app, mut random, mut applied) =
        (servant().start().unwrap(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let [doomed, next] = [(); 2].map(|()| app.start_poke("sys", "inc"));
        (0..random.u32(..2000)).for_each(|_| std::hint::spin_loop());
        doomed.cancel();
        next.wait().unwrap();
        applied += 1 + u64::from(doomed.wait().is_ok());
    }
    assert_eq!(count(&app), applied);
}

#[test]
fn a_cancellation_at_any_moment_leaves_the_event_whole_or_absent() {
    let (dir, ledger) = (tempfile::tempdir().unwrap(), kernel("tests/common/ledger.hoon"));
    let start = || App::builder(ledger.clone()).data_dir(dir.path().join("data")).start().unwrap();
    let (app, undisturbed) = (start(), App::builder(ledger.clone()).start().unwrap());
    let (mut random, mut cancelled) = (fastrand::Rng::with_seed(1), 0);
    // This follows the time that an event takes, so that about half are cut short on any machine.
    let mut delay = Duration::from_millis(1);
    for _ in 0..150 {
        let cause = value(&format!("[%fill {} 100 500]", random.u32(..200)));
        let poke = app.start_poke("sys", cause.clone());
        thread::sleep(delay.mul_f64(2.0 * random.f64()));
        poke.cancel();
        match poke.wait() {
            Ok(effects) => {
                assert_eq!(effects, undisturbed.poke("sys", cause).unwrap());
                delay = delay * 3 / 4;
            }
            outcome => {
                assert_eq!(fault(outcome), Fault::Interrupted);
                (delay, cancelled) = (delay * 4 / 3 + Duration::from_micros(1), cancelled + 1);
            }
        }
    }
    app.close().unwrap();
    let [found, expected] = [start(), undisturbed].map(|app| {
        app.export(dir.path().join("state")).unwrap();
        std::fs::read(dir.path().join("state")).unwrap()
    });
    assert!(found == expected && (1..150).contains(&cancelled), "{cancelled}");
}

#[test]
fn a_handle_outlives_its_app_harmlessly() {
    let app = servant().start().unwrap();
    let (handle, waiting) = (app.handle(), ["loop", "inc"].map(|it| app.start_poke("sys", it)));
    drop(app);
    handle.cancel();
    for outcome in waiting.map(|it| it.wait()).into_iter().chain([handle.poke("sys", "inc")]) {
        assert!(matches!(outcome, Err(Error::Stopped(None))), "{outcome:?}");
    }
}

#[test]
fn a_running_kernel_exports_and_another_imports() {
    let dir = tempfile::tempdir().unwrap();
    let (file, [from, to]) =
        (dir.path().join("state"), [(); 2].map(|()| servant().start().unwrap()));
    from.poke("sys", "inc").unwrap();
    from.export(&file).unwrap();
    from.poke("sys", "inc").unwrap();
    to.import(&file).unwrap();
    assert!(to.import("Cargo.toml").is_err());
    assert_eq!((count(&from), count(&to), to.event().unwrap()), (2, 1, 1));
}

#[test]
fn an_upgrade_keeps_the_state_and_a_failed_one_keeps_the_kernel() {
    let app = App::builder(kernel("examples/counter.hoon")).start().unwrap();
    app.poke("sys", ("add", 41u64)).unwrap();
    let error = app.upgrade(Program::from_jam("atom.jam", value("5").jam()));
    assert!(error.unwrap_err().to_string().starts_with("atom.jam: not a kernel"));
    app.poke("sys", "inc").unwrap();
    app.upgrade(kernel("examples/web-counter.hoon")).unwrap();
    let effects = app.poke("http/req", value("[%req 1 '/increment' 'POST' ~ ~]")).unwrap();
    assert_eq!((effects[0].tagged().unwrap().0, count(&app)), ("res", 43));
}

#[test]
fn what_cannot_start_says_why() {
    let error = App::builder(Program::from_jam("empty.jam", vec![])).start().err().unwrap();
    assert_eq!(error.to_string(), "empty.jam: the jam is empty");
}

#[test]
fn a_machine_keeps_nothing_from_call_to_call() {
    let settings = Settings { memory: Some(16 << 20), ..Settings::default() };
    let mut machine = Machine::new(&settings).unwrap();
    let range = machine.run(&Program::read("examples/range.nock").unwrap()).unwrap();
    for _ in 0..200 {
        assert_eq!(machine.slam(&range, 10_000u64).unwrap().items().count(), 10_000);
    }
    assert_eq!(fault(machine.evaluate(&Value::NULL, &value("[0 2]"))), Fault::Exit);
    machine.interrupter().interrupt();
    let endless = value("[8 [1 9 2 0 1] 9 2 0 1]");
    assert_eq!(fault(machine.evaluate(&Value::NULL, &endless)), Fault::Interrupted);
}

#[test]
fn a_data_directory_has_one_app_at_a_time_and_keeps_an_upgrade() {
    let dir = tempfile::tempdir().unwrap();
    let start = |path| App::builder(kernel(path)).data_dir(dir.path()).start();
    let app = start("examples/counter.hoon").unwrap();
    let pokes: Vec<_> = (0..5000).map(|_| app.start_poke("sys", "inc")).collect();
    assert!(pokes.into_iter().all(|poke| poke.wait().is_ok()));
    assert!(start("examples/counter.hoon").is_err());
    app.upgrade(kernel("examples/web-counter.hoon")).unwrap();
    app.poke("http/req", value("[%req 1 '/increment' 'POST' ~ ~]")).unwrap();
    drop(app);
    assert_eq!(count(&start("examples/web-counter.hoon").unwrap()), 5001);
}
