//! Nockchain's own apps, kept on disk.

use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use fletch::{App, Builder, Program};

use crate::corpus;
use crate::fakenet::{Miner, Node};
use crate::server::Server;

fn curl(server: &Server, flags: &[&str], path: &str) -> String {
    let url = format!("http://{}{path}", server.address);
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--noproxy", "*", "--write-out", "%{http_code}"]).args(flags).arg(url);
    String::from_utf8(curl.output().expect("this test needs curl").stdout).unwrap()
}

#[test]
fn the_http_template_answers_curl_and_keeps_its_count() {
    let data = tempfile::tempdir().unwrap();
    let entry =
        corpus::checkout().root().join("crates/nockup/templates/http-server/hoon/app/app.hoon");
    let serve = || {
        Server::start(corpus::fletch().arg("serve").arg(&entry).arg("--data-dir").arg(data.path()))
    };
    let shows = |page: String, count: u32| {
        assert!(
            page.contains(&format!("Count: {count}\n")) && page.ends_with("</html>200"),
            "{page}"
        );
    };
    for (count, signal) in [(0, "TERM"), (1, "KILL"), (2, "INT")] {
        let mut server = serve();
        shows(curl(&server, &[], "/"), count);
        shows(curl(&server, &["--request", "POST"], "/increment"), count + 1);
        assert!(curl(&server, &["--data", "a=b"], "/crashes").ends_with("500"));
        assert_eq!(curl(&server, &["--request", "PUT"], "/"), "400");
        shows(curl(&server, &[], "/"), count + 1);
        server.signal(signal);
    }
}

/// The kernel `name`, at a time and with entropy that no restart changes.
fn frozen(name: &str) -> Builder {
    let app = App::builder(Program::read(corpus::kernel(name)).unwrap()).console(|_| {});
    app.clock(|| SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000)).entropy(|| 7)
}

#[test]
fn a_node_that_is_restarted_and_moved_reaches_the_tip_of_one_left_running() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name);
    let start = |name: &str| frozen("dumbnet").data_dir(path(name)).start().unwrap();
    let mut miner = Miner::new(frozen("miner").start().unwrap());
    let [mut steady, mut moved] = [frozen("dumbnet").start().unwrap(), start("first")]
        .map(|app| Node::mining(app, &corpus::checkout()).unwrap());
    let mut both_mine = |moved: &mut Node| {
        for _ in 0..2 {
            assert!(moved.mine(&mut miner).unwrap() == steady.mine(&mut miner).unwrap());
        }
    };
    both_mine(&mut moved);

    moved.app.close().unwrap();
    moved.app = start("first");
    both_mine(&mut moved);

    // A copy of a directory that is in use is what a kill would leave.
    fs::create_dir(path("killed")).unwrap();
    for file in fs::read_dir(path("first")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), path("killed").join(file.file_name())).unwrap();
    }
    moved.app = start("killed");
    both_mine(&mut moved);

    moved.app.export(path("state")).unwrap();
    moved.app = start("imported");
    moved.app.import(path("state")).unwrap();
    both_mine(&mut moved);

    moved.app.close().unwrap();
    moved.app = start("imported");
    let tip = moved.tip().unwrap();
    assert!(tip.height == 8 && tip == steady.tip().unwrap());
    assert_eq!(moved.app.event().unwrap(), steady.app.event().unwrap());
}
