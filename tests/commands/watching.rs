//! `serve --watch`.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::Scratch;
use crate::server::Server;

const WEB_COUNTER: &str = include_str!("../../examples/web-counter.hoon");

/// The example, answering an unknown page with what `words.hoon` holds.
fn with_import() -> String {
    WEB_COUNTER.replace("=>  |%", "/=  words  /words\n=>  |%").replace("\"not found\"", "words")
}

#[test]
fn a_save_keeps_the_state_and_loses_no_request() {
    for flags in [&[][..], &["--data-dir", "data"]] {
        let dir = Scratch::new();
        dir.write("app.hoon", WEB_COUNTER);
        let mut server = Server::start(dir.command(&["serve", "app.hoon", "--watch"]).args(flags));
        let (mut client, saving) = (server.connect(), AtomicBool::new(true));
        std::thread::scope(|scope| {
            let counting = scope.spawn(|| {
                for count in (1..).take_while(|_| saving.load(Relaxed)) {
                    let response = client.ask("POST", "/increment", b"");
                    assert_eq!(
                        (response.status, response.text().1.replace('.', "")),
                        (200, count.to_string())
                    );
                }
            });
            for version in 0..3 {
                dir.write("app.hoon", WEB_COUNTER.replace("not found", &format!("v{version}")));
                server.logs("reloaded in");
                assert_eq!(server.get("/other").text(), (404, &*format!("v{version}")));
            }
            saving.store(false, Relaxed);
            counting.join().unwrap();
        });
        assert_eq!(server.signal("TERM"), Some(0));
    }
}

#[test]
fn a_mistake_leaves_the_old_kernel_serving() {
    let dir = Scratch::new();
    dir.write("app.hoon", WEB_COUNTER);
    let mut server =
        Server::start(&mut dir.command(&["serve", "app.hoon", "--watch", "--request-timeout=3s"]));
    server.connect().ask("POST", "/increment", b"");
    let mistakes = [
        (WEB_COUNTER.replace("(reply id", "(replay id"), "replay"),
        (WEB_COUNTER.replace("state old)", "state `state`~|('no way' !!))"), "no way"),
        (WEB_COUNTER.replace("state old)", "state `state`|-($))"), "interrupted"),
        (with_import(), "/words"),
    ];
    for (source, complaint) in mistakes {
        dir.write("app.hoon", source);
        server.logs(complaint);
        server.logs("the old kernel is still serving");
        assert_eq!(server.get("/").text(), (200, "1"));
    }
    for words in ["first", "again"] {
        dir.write("new.tmp", format!("\"{words}\"\n"));
        std::fs::rename(dir.path("new.tmp"), dir.path("words.hoon")).unwrap();
        server.logs("reloaded in");
        assert_eq!(server.get("/other").text(), (404, words));
        assert_eq!(server.get("/").text(), (200, "1"));
    }
}

#[test]
fn a_reload_is_one_line() {
    let dir = Scratch::new();
    dir.write("app.hoon", WEB_COUNTER);
    let mut server = Server::start(&mut dir.command(&["serve", "app.hoon", "--watch"]));
    dir.write("app.hoon", WEB_COUNTER.replace("not found", "lost"));
    let line = server.next_line();
    assert!(line.starts_with("reloaded in"), "{line}");
}

#[test]
fn only_source_can_be_watched() {
    let ran = Scratch::new().fletch(&["serve", crate::COUNTER, "--watch"]);
    ran.ends(2, &[]);
    ran.says("--watch needs");
}
