//! Nockchain's own apps, kept on disk.

use std::process::Command;

use crate::corpus;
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
