//! `serve` and its drivers.

use std::io::{BufRead, BufReader, Read};

use fletch::Value;

use crate::server::Server;
use crate::{Ran, SERVANT, Scratch, jam};

const WEB_COUNTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/web-counter.hoon");

fn serve(dir: &Scratch, flags: &[&str]) -> Server {
    Server::start(dir.command(&["serve", SERVANT]).args(flags))
}

fn without_http(dir: &Scratch, flags: &[&str]) -> Ran {
    dir.fletch(&[&["serve", SERVANT, "--no-http"], flags].concat())
}

fn prints(server: &mut Server, expected: &str) {
    let mut line = String::new();
    BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line.trim_end(), expected);
}

#[test]
fn the_example_counts_on_loopback_and_no_page_is_stale() {
    let dir = Scratch::new();
    let server = Server::start(&mut dir.command(&["serve", WEB_COUNTER]));
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(server.get("/").text(), (200, "0"));
    assert_eq!(server.connect().ask("POST", "/increment", b"").text(), (200, "1"));
    let page = server.get("/");
    assert_eq!(page.text(), (200, "1"));
    assert!(page.head.contains("content-type: text/plain\r\ncache-control: no-cache\r\n"));
    assert_eq!(server.get("/other").text(), (404, "not found"));

    let port = server.address.rsplit(':').next().unwrap();
    dir.fletch(&["serve", WEB_COUNTER, "--port", port]).fails("cannot listen on 127.0.0.1:");
}

#[test]
fn a_request_reaches_the_kernel_whole() {
    let dir = Scratch::new();
    let server = serve(&dir, &[]);
    let mut client = server.connect();
    let shown = Value::cue(&client.ask("PUT", "/show?a=b", b"").body).unwrap();
    let expected = "['/show?a=b' 'PUT' ['content-length' '0'] ['host' 'x'] ~]";
    assert_eq!(shown, expected.parse().unwrap());
    for body in [vec![], vec![0; 3], b"text\0\0".to_vec(), [0xff, 0].repeat(1 << 20)] {
        assert!(client.ask("POST", "/echo", &body).body == body);
    }
    client.write(
        "POST /echo HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\n\r\n",
    );
    assert_eq!(client.receive().text(), (200, "ab"));
}

#[test]
fn a_bad_response_cannot_break_the_protocol() {
    let dir = Scratch::new();
    let mut server = serve(&dir, &[]);
    let mut client = server.connect();
    for (response, problem) in [
        ("[99 ~ ~]", "99 is not a final status"),
        ("[101 ~ ~]", "101 is not a final status"),
        (r"[200 [['a' 'b\0d\0aset-cookie: c'] ~] ~]", "header value"),
        ("[200 ~ ~ 0x100.0000.0000 1]", "longer than 1 GiB"),
        ("[200 ~]", "expected a cell"),
    ] {
        assert_eq!(client.ask("POST", "/as-told", &jam(response)).status, 500);
        assert!(server.logs("POST /as-told: the kernel's response is bad").contains(problem));
    }
    let lie = "[201 [['Content-Length' '1'] ['transfer-encoding' 'chunked'] ~] ~ 3 'abcd']";
    assert_eq!(client.ask("POST", "/as-told", &jam(lie)).text(), (201, "abc"));
    assert_eq!(client.ask("GET", "/no-id", b"").status, 400);
}

#[test]
fn a_crash_is_logged_and_not_shown_and_its_exit_is_a_failure() {
    let dir = Scratch::new();
    let mut server = serve(&dir, &[]);
    assert_eq!(server.get("/crash").text(), (500, "500 Internal Server Error"));
    server.logs("the secret reason");
    assert_eq!(server.child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_later_event_may_answer() {
    let dir = Scratch::new();
    let mut server = serve(&dir, &[]);
    let mut patient = server.connect();
    patient.send("GET", "/wait", b"");
    prints(&mut server, "waiting");
    assert_eq!(server.get("/wake").status, 200);
    assert_eq!(patient.receive().text(), (200, "awake"));
}

#[test]
fn nobody_waits_for_ever() {
    let dir = Scratch::new();
    let mut server = serve(&dir, &["--request-timeout", "1s"]);
    let [mut idle, mut slow_head, mut slow_body] = [(); 3].map(|()| server.connect());
    slow_head.write("GET / HTT");
    slow_body.write("POST /echo HTTP/1.1\r\ncontent-length: 2\r\n\r\na");
    assert_eq!(server.get("/wait").status, 504);
    assert_eq!(slow_body.receive().status, 408);
    for client in [&mut idle, &mut slow_head] {
        assert_eq!(client.0.read(&mut [0]).unwrap(), 0);
    }
    // An endless event is cancelled even though its client has gone.
    server.connect().send("GET", "/loop", b"");
    server.logs("GET /loop: no response within 1s");
    assert_eq!(server.get("/count").text(), (200, "0"));
}

#[test]
fn large_requests_are_refused() {
    let dir = Scratch::new();
    let server = serve(&dir, &["--max-body", "4"]);
    assert_eq!(server.connect().ask("POST", "/echo", b"1234").status, 200);
    for (rest, status) in [
        ("content-length: 99999999999\r\n\r\n".into(), 413),
        ("transfer-encoding: chunked\r\n\r\n3\r\n123\r\n2\r\n45\r\n".into(), 413),
        (format!("a: {}\r\n\r\n", "b".repeat(64 << 10)), 431),
        ("nonsense\r\n\r\n".into(), 400),
    ] {
        let response = server.connect().write(format!("POST /inc HTTP/1.1\r\n{rest}")).receive();
        assert_eq!(response.status, status);
    }
    assert_eq!(server.get("/count").text(), (200, "0"));
}

#[test]
fn many_clients_each_get_their_own_answers() {
    let dir = Scratch::new();
    let server = serve(&dir, &[]);
    std::thread::scope(|scope| {
        for (name, mut client) in (0..20).map(|name| (name, server.connect())) {
            scope.spawn(move || {
                for text in (0..25).map(|turn| format!("{name} {turn}")) {
                    assert_eq!(client.ask("POST", "/echo", text.as_bytes()).text(), (200, &*text));
                    assert_eq!(client.ask("POST", "/inc", b"").status, 200);
                }
            });
        }
    });
    assert_eq!(server.get("/count").text(), (200, "500"));
}

#[test]
fn a_signal_stops_it_cleanly_even_in_an_endless_event() {
    for signal in ["TERM", "INT"] {
        let dir = Scratch::new();
        let mut server = serve(&dir, &[]);
        let (mut client, _idle) = (server.connect(), server.connect());
        client.send("GET", "/loop", b"");
        server.logs("looping");
        assert_eq!(server.signal(signal), Some(0));
        assert_eq!(client.receive().status, 503);
    }
}

#[test]
fn the_timer_ticks_after_the_first_pokes_and_exit_sets_the_status() {
    let dir = Scratch::new();
    without_http(&dir, &["--timer", "1ms"]).ends(3, &[]);
    without_http(&dir, &["--timer", "1h", "--poke", "%inc", "--poke", "%inc"]).ends(3, &[]);
    without_http(&dir, &["--poke", "%loop", "--timeout", "1s"]).fails("timed out after 1s");
}

#[test]
fn effects_before_an_exit_are_carried_out_and_markdown_is_only_text() {
    let dir = Scratch::new();
    let effects =
        r"[%emit [%file %write 'a/b' 'text'] [%markdown '# é\1b[2J\0d\c2\9b'] [%exit 0] ~]";
    let ran = without_http(&dir, &["--poke", effects]);
    assert_eq!((ran.status, ran.out.lines().next()), (0, Some(r"# é\1b[2J\0d\c2\9b")));
    assert_eq!(dir.read("a/b"), b"text");
}
