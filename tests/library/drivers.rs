//! Drivers under load, and drivers that fail.

use std::sync::mpsc;

use fletch::drivers::Files;
use fletch::{Effects, Error, Handle, Value};

use crate::{count, servant};

fn items(effects: Effects) -> impl Iterator<Item = u64> {
    effects.filter_map(|effect| match effect.noun.to::<(&str, u64)>() {
        Ok(("item", number)) => Some(number),
        _ => None,
    })
}

#[test]
fn drivers_that_are_far_behind_and_poke_back_get_every_effect() {
    let (done, results) = mpsc::channel();
    let mut app = servant();
    for (done, waits) in [true, true, false].map(|waits| (done.clone(), waits)) {
        app = app.driver(move |app: &Handle, effects: Effects| {
            let answer = |_: &u64| match waits {
                true => drop(app.poke("sys", "inc").unwrap()),
                false => app.send("sys", "inc"),
            };
            let seen: Vec<_> = items(effects).inspect(answer).take(6000).collect();
            app.event()?;
            Ok(done.send(seen)?)
        });
    }
    let app = app.start().unwrap();
    (0..2).for_each(|_| app.send("sys", ("burst", 3000u64)));
    // Enough to fill the queue, if the kernel were to wait for a driver.
    (0..10_000).for_each(|_| app.send("sys", "inc"));
    for seen in results.iter().take(3) {
        assert!(seen.into_iter().eq((1..=3000).chain(1..=3000)));
    }
    assert_eq!(count(&app), 28_000);
}

#[test]
fn a_driver_that_is_behind_holds_back_all_but_itself() {
    let ((go, gate), (told, counts)) = (mpsc::channel(), mpsc::channel());
    let app = servant().driver(move |app: &Handle, effects: Effects| {
        gate.recv()?;
        told.send(count(app))?;
        Ok(told.send(items(effects).count() as u64)?)
    });
    let app = app.start().unwrap();
    app.poke("sys", ("burst", 5000u64)).unwrap();
    let held = app.start_poke("sys", "inc");
    go.send(()).unwrap();
    held.wait().unwrap();
    app.close().unwrap();
    assert_eq!(Vec::from_iter(counts), [0, 5000]);
}

#[test]
fn a_driver_that_has_returned_holds_nobody_back() {
    let (go, gate) = mpsc::channel();
    let app = servant().driver(move |_: &Handle, _: Effects| Ok(gate.recv()?)).start().unwrap();
    app.poke("sys", ("burst", 5000u64)).unwrap();
    let held = app.start_poke("sys", "inc");
    go.send(()).unwrap();
    held.wait().unwrap();
}

#[test]
fn a_driver_that_fails_stops_the_app() {
    let app = servant().driver(|_: &Handle, _: Effects| Err("no printer".into())).start().unwrap();
    let handle = app.handle();
    assert_eq!(app.wait().unwrap_err().to_string(), "no printer");
    assert_eq!(handle.event().unwrap_err().to_string(), "the app has stopped: no printer");

    let app = servant().driver(|_: &Handle, _: Effects| panic!("on purpose")).start().unwrap();
    assert!(matches!(app.wait(), Err(Error::Driver(_))));
}

#[test]
fn the_file_driver_answers_in_order() {
    let (dir, (heard, replies)) = (tempfile::tempdir().unwrap(), mpsc::channel());
    let listen =
        move |_: &Handle, mut effects: Effects| Ok(effects.try_for_each(|it| heard.send(it.noun))?);
    let app = servant().driver(Files).driver(listen).start().unwrap();
    let path = Value::from(dir.path().join("a/b").to_str().unwrap());
    let orders = [Value::from(("file", "write", &path, "text")), ("file", "read", &path).into()];
    app.poke("sys", ("emit", Value::list(orders))).unwrap();
    let filed = replies.iter().filter(|effect| matches!(effect.tagged(), Some(("filed", _))));
    let expected: [Value; 2] =
        [("filed", "write", &path, "text", true).into(), ("filed", "read", Some("text")).into()];
    assert!(filed.take(2).eq(expected));
    app.close().unwrap();
}
