//! A running `fletch serve`, and a plain HTTP client for it.
#![allow(dead_code)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};

pub struct Server {
    pub child: Child,
    pub address: String,
    log: BufReader<ChildStderr>,
}

impl Server {
    /// Runs `serve`, which is that command with its kernel, and waits until it listens.
    pub fn start(serve: &mut Command) -> Server {
        let mut child = serve.args(["--port", "0"]).stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut server = Server { child, address: String::new(), log };
        server.address = server.logs("listening on http://");
        server
    }

    /// Waits for `words` in the log, and gives the rest of their line.
    pub fn logs(&mut self, words: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(words) {
            assert_ne!(self.log.read_line(&mut seen).unwrap(), 0, "no {words:?} in:\n{seen}");
        }
        seen.split_once(words).unwrap().1.trim().into()
    }

    /// Waits for the next line of the log.
    pub fn next_line(&mut self) -> String {
        self.log.by_ref().lines().next().unwrap().unwrap()
    }

    pub fn connect(&self) -> Client {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_nodelay(true).unwrap();
        Client(BufReader::new(stream))
    }

    pub fn get(&self, uri: &str) -> Response {
        self.connect().ask("GET", uri, b"")
    }

    /// Sends the signal of this name, and gives the exit status.
    pub fn signal(&mut self, name: &str) -> Option<i32> {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

pub struct Client(pub BufReader<TcpStream>);

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Response {
    pub fn text(&self) -> (u16, &str) {
        (self.status, str::from_utf8(&self.body).unwrap().trim_end())
    }
}

impl Client {
    /// A server that refuses a request may close before it is all sent.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> &mut Client {
        _ = self.0.get_mut().write_all(bytes.as_ref());
        self
    }

    pub fn send(&mut self, method: &str, uri: &str, body: &[u8]) -> &mut Client {
        let len = body.len();
        self.write(format!("{method} {uri} HTTP/1.1\r\nhost: x\r\ncontent-length: {len}\r\n\r\n"));
        if body.is_empty() { self } else { self.write(body) }
    }

    pub fn receive(&mut self) -> Response {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "closed after {head:?}");
        }
        let len = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; len.unwrap().parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        Response { status: head[9..12].parse().unwrap(), head, body }
    }

    pub fn ask(&mut self, method: &str, uri: &str, body: &[u8]) -> Response {
        self.send(method, uri, body).receive()
    }
}
